//! Invariant 10: the numbers in the agent's prose.

use chalkline_spec::{Entry, Fact, Value};

use crate::desk::Desk;

fn numbers(text: &str) -> Vec<f64> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit() && letter != '.' && letter != ',');
    runs.filter_map(|run| run.replace(',', "").trim_end_matches('.').parse().ok()).collect()
}

async fn answered(desk: &Desk, question: &str) -> Vec<Fact> {
    desk.send(question).await;
    let Some(Entry::Answer(answer)) = desk.entries().pop() else { panic!("{question} got no answer") };
    answer.facts
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_10_every_number_in_a_sentence_is_in_the_result_of_its_query() {
    let desk = Desk::new().await;
    desk.act("total sales; sales by region; sales by month").await;
    let mut facts = desk.report().facts;
    assert!(numbers(&desk.report().summary).is_empty());
    for question in ["which city sold least?", "what is the median of sales?", "how many orders are in the South?"] {
        facts.extend(answered(&desk, question).await);
    }
    assert_eq!(facts.len(), 6);
    for Fact { sentence, query, .. } in facts {
        let cells: Vec<Value> = desk.service.query(&desk.id, &query).await.unwrap().rows.concat();
        let found: Vec<f64> = cells.iter().flat_map(|cell| numbers(&cell.to_string())).collect();
        let said = numbers(&sentence);
        assert!(!said.is_empty() && said.iter().all(|number| found.contains(number)), "{sentence} from {found:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_10_a_result_that_was_cut_short_says_so() {
    let desk = Desk::new().await;
    let fact = answered(&desk, "what are sales by city?").await.remove(0);
    assert_eq!((fact.table.len() - 1, fact.more_rows), (10, 20));
    for (question, expected) in
        [("what are the top 5 cities by sales?", (5, 0)), ("what are the top 12 cities by sales?", (10, 2))]
    {
        let fact = answered(&desk, question).await.pop().unwrap();
        assert_eq!((fact.table.len() - 1, fact.more_rows), expected, "{question}");
    }

    desk.plan("a table of sales by city").await;
    let lines = desk
        .entries()
        .into_iter()
        .flat_map(|entry| if let Entry::LookUp(look_up) = entry { look_up.result } else { Vec::new() });
    assert!(lines.into_iter().any(|line| line.starts_with("Sales by city: ") && line.ends_with("and 25 more")));
}
