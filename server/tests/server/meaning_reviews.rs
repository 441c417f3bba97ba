//! The Meaning and Request reviewers disagree with whoever made a widget: a person, a file or another planner.

use std::sync::Arc;

use chalkline::Actor;
use chalkline_agents::{Proposal, ProposedPlanner};
use chalkline_spec::meaning::Nature;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Correction, Definition, Dimension, Entry, Fault, Kind, Layout, Mark, Measure,
    Operation, Query, Widget,
};
use serde_json::json;

use crate::desk::Desk;
use crate::meaning::{TOOLS, WITH_A_TOTAL, YIELDS, order_lines, tallies};

fn by_hand(desk: &Desk, function: Aggregate, column: &str, by: &[&str]) -> Widget {
    let measure = Measure::new(column, Calculation::of(function, column), Default::default());
    Widget {
        id: "w1".into(),
        title: "Mine".into(),
        kind: Kind::Table,
        query: Query::new(
            desk.state().datasets[0].id.clone(),
            by.iter().copied().map(Dimension::of).collect(),
            vec![measure],
        ),
        comparison: None,
        style: Default::default(),
        layout: Layout { x: 0, y: 0, w: 12, h: 5 },
    }
}

fn faults(desk: &Desk) -> Vec<Fault> {
    desk.reviews().last().unwrap().failures().filter_map(|finding| finding.fault.clone()).collect()
}

async fn reviewed(desk: &Desk, widget: Widget) -> Vec<Fault> {
    desk.service
        .edit(&desk.id, Actor::Person, &[Operation::AddWidget { widget: Box::new(widget.clone()) }])
        .await
        .unwrap();
    desk.service.review(&desk.id, &[]).unwrap().finished().await;
    assert_eq!(desk.state().dashboard.widgets, [widget], "a review changes nothing");
    faults(desk)
}

async fn repaired(desk: &Desk) -> String {
    desk.approve().await;
    assert_eq!(faults(desk), []);
    desk.shown(&desk.state().dashboard.widgets[0]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_calculation_made_by_hand_is_caught_and_its_repair_offered() {
    let service = "Year,Depot,Service level\n2023,A,90\n2023,B,70\n2024,A,95\n2024,B,85\n";
    let weights = "who,got,in what\nAsh,500,g\nAsh,2,kg\nBox,3,kg\n";
    let (sum, text) = (Aggregate::Sum, |text: &str| text.to_owned());
    let running = Fault::SummedRunningTotal { column: text("zork"), time: text("month"), members: vec![text("site")] };
    let cases = [
        (
            text(service),
            sum,
            "Service level",
            vec!["Year"],
            Fault::Meaningless(text("Service level")),
            "2023 80; 2024 90",
        ),
        (text("Name,Age\nAl,30\nBo,41\nCy,52\n"), sum, "Age", vec![], Fault::Meaningless(text("Age")), "41"),
        (tallies(), sum, "zork", vec![], running, "1,300"),
        (order_lines(), sum, "blip", vec![], Fault::RepeatedAmount { column: text("blip"), key: text("slip") }, "90"),
        (
            text(WITH_A_TOTAL),
            sum,
            "crates",
            vec![],
            Fault::TotalRow { column: text("place"), label: text("Omni") },
            "2,175",
        ),
        (
            text(YIELDS),
            Aggregate::Mean,
            "frob",
            vec![],
            Fault::UnweightedRatio { part: text("good"), whole: text("made") },
            "0.86",
        ),
        (text(weights), sum, "got", vec![], Fault::MixedUnits(text("in what")), "5.50 kg"),
        (
            text(TOOLS),
            sum,
            "Hours",
            vec!["Tools"],
            Fault::UnsplitAnswers(text("Tools")),
            "Axe 102; Drill 92; Saw 83; (blank) 128",
        ),
    ];
    for (csv, function, column, by, fault, right) in cases {
        let desk = Desk::with(&[("table.csv", &csv)]).await;
        assert_eq!(reviewed(&desk, by_hand(&desk, function, column, &by)).await, [fault]);
        assert_eq!(repaired(&desk).await, right);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_reviewer_finds_in_the_widgets_rows_what_the_semantic_model_has_missed() {
    // Only one kind's rows are a running total, and the column as a whole is none.
    let row =
        |n: u32| format!("2024-01-{n:02},Ash,{}\n2024-01-{n:02},Box,{}\n", n * 50 + n % 3 * 20, 900 - n % 4 * 200);
    let desk =
        Desk::with(&[("table.csv", &("day,kind,blips\n".to_owned() + &(1..=20).map(row).collect::<String>()))]).await;
    assert_eq!(desk.state().datasets[0].column("blips").unwrap().meaning.nature(), Some(&Nature::Flow));
    let mut widget = by_hand(&desk, Aggregate::Sum, "blips", &[]);
    widget.query.filters.push(Clause::one_of(Dimension::of("kind"), vec!["Ash".into()]).into());
    assert!(matches!(reviewed(&desk, widget).await[..], [Fault::SummedRunningTotal { .. }]));
    assert_eq!(repaired(&desk).await, "1,040");

    // No columns tell these rows apart, so no member was set against the others.
    let csv = "who,paid\nAsh,10.25\nAsh,7.5\nBox,20.1\nCedar,3.3\nCedar,1.0\nOmni,30.0\nOmni,12.15\nAsh,0\n";
    let desk = Desk::with(&[("table.csv", csv)]).await;
    assert_eq!(desk.state().datasets[0].column("who").unwrap().meaning.totals, None);
    assert!(matches!(reviewed(&desk, by_hand(&desk, Aggregate::Sum, "paid", &[])).await[..], [Fault::TotalRow { .. }]));
    assert_eq!(repaired(&desk).await, "42.15");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_who_says_that_it_adds_up_is_believed() {
    let desk = Desk::with(&[("table.csv", &tallies())]).await;
    let id = desk.state().datasets[0].id.clone();
    desk.define(Definition::Correction(Correction { nature: Some(Nature::Flow.into()), ..Correction::of(id, "zork") }))
        .await;
    assert_eq!(reviewed(&desk, by_hand(&desk, Aggregate::Sum, "zork", &[])).await, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chart_of_very_many_lines_fails() {
    let rows: String =
        (0..49 * 3).map(|n| format!("{},Site {},{}\n", 2020 + n / 49, n % 49, 100 + n * 37 % 91)).collect();
    for multiples in [false, true] {
        let desk = Desk::with(&[("table.csv", &format!("Year,Site,Sales\n{rows}"))]).await;
        let mut widget = Widget { kind: Kind::Line, ..by_hand(&desk, Aggregate::Sum, "Sales", &["Year", "Site"]) };
        widget.style.multiples = multiples;
        assert!(matches!(reviewed(&desk, widget).await[..], [Fault::TooManySeries | Fault::Crowded]));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn words_that_left_no_trace_in_another_planners_query_fail() {
    let untraced = |words: &str| vec![Fault::Untraced(words.to_owned())];
    let figure = |aggregate: &str| json!({"measures": [{"aggregate": aggregate, "column": "Sales"}]});
    let only = |test: &str, column: &str, value: &str| json!({"measures": figure("sum")["measures"], "only": [{"column": column, "test": test, "values": [value]}]});
    let cases = [
        ("sales in 2023", figure("sum"), untraced("2023")),
        ("sales in March", figure("sum"), untraced("march")),
        ("sales by phone", figure("sum"), untraced("Phone")),
        ("sales of orders over 150", only("over", "Sales", "15"), untraced("150")),
        ("sales excluding web", only("is", "Channel", "Web"), untraced("excluding")),
        ("the top city by sales", figure("sum"), untraced("top")),
        ("profit so far", json!({"measures": [{"aggregate": "rows"}]}), untraced("Profit")),
        ("sales", figure("mean"), vec![Fault::UnaskedAverage("Sales".into())]),
        ("sales excluding web", only("is_not", "Channel", "Web"), vec![]),
        ("sales of orders over 0.15k", only("over", "Sales", "150"), vec![]),
        ("sales after 2023", only("at_least", "Date", "2024-01-01"), vec![]),
    ];
    for (request, widget, expected) in cases {
        let proposal: Proposal = serde_json::from_value(json!({"widgets": [widget]})).unwrap();
        let desk = Desk::new().await.planned_by(Arc::new(ProposedPlanner(proposal)));
        desk.act(request).await;
        assert_eq!(faults(&desk), expected, "{request}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_total_of_numbers_that_look_like_keys_is_not_replaced_by_a_count() {
    let rows: String = (0..20).map(|n| format!("Ash,{}\n", 1_500_000_000 + n * 7 % 20 * 10_000_000)).collect();
    let desk = Desk::with(&[("table.csv", &format!("who,zork\n{rows}"))]).await;
    desk.assert_refusals(&[("total zork", "holds identifiers")]).await;

    let desk = Desk::with(&[("table.csv", &format!("who,debt held\n{rows}"))]).await;
    desk.assert_answers(&[("total debt held", "31,900,000,000")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_whose_answer_means_nothing_gets_no_figure() {
    let desk = Desk::with(&[("people.csv", "Name,Age\nAl,30\nBo,41\nCy,52\n")]).await;
    desk.send("what is the total of ages?").await;
    let answer = desk
        .entries()
        .into_iter()
        .find_map(|entry| if let Entry::Answer(answer) = entry { Some(answer) } else { None })
        .unwrap();
    assert!(answer.facts.is_empty() && answer.unmet[0].contains("means nothing"), "{answer:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_looked_up_price_counts_in_every_row_and_near_spellings_can_be_matched() {
    let goods = "product,list price,stock\nBig Pan,100,5\nSmall Jug,10,7\nCup,1,11\n";
    let products = ["Big Pan", "Big Pan", "BigPan", "Small Jug", "Small Jug", "Cup", "Cup", "Cup", "Cup", "Cup"];
    let deals: String = products.iter().zip(1..).map(|(product, n)| format!("D{n},{product},Open\n")).collect();
    let desk = Desk::with(&[("deals.csv", &format!("deal id,product,stage\n{deals}")), ("products.csv", goods)]).await;
    desk.assert_answers(&[("total stock of open deals", "23")]).await;
    desk.act("total list price of open deals").await;
    let (state, said) = (desk.state(), desk.report().assumptions);
    let widget = &state.dashboard.widgets[0];
    assert_eq!(desk.shown(widget).await, "225");
    assert!(said.iter().any(|line| line.contains("counts once for each row of deals")), "{said:?}");
    assert_eq!(desk.reviews().last().unwrap().mark(&widget.id), Mark::PartlyChecked);

    let [doubt] = &state.doubts[..] else { panic!("{:?}", state.doubts) };
    assert_eq!((&doubt.widgets[..], &*doubt.fixes[0].action), (std::slice::from_ref(&widget.id), "Match to “Big Pan”"));
    desk.define(doubt.fixes[0].definition.clone()).await;
    assert_eq!((desk.shown(widget).await, desk.state().doubts), ("325".to_owned(), vec![]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_models_own_sum_of_a_running_total_fails_and_its_usual_summary_passes() {
    for (aggregate, fails, figure) in [("sum", true, "9,284"), ("usual", false, "1,300")] {
        let proposal = json!({"widgets": [{"measures": [{"aggregate": aggregate, "column": "zork"}]}]});
        let planner = Arc::new(ProposedPlanner(serde_json::from_value(proposal).unwrap()));
        let desk = Desk::with(&[("table.csv", &tallies())]).await.planned_by(planner);
        desk.act("total zork").await;
        assert_eq!(matches!(faults(&desk)[..], [Fault::SummedRunningTotal { .. }]), fails);
        assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, figure);
    }
}
