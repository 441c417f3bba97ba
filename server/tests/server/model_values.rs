//! A model that sees no values names one by a guess, which is matched here and never sent back.

use std::sync::Arc;
use std::time::Duration;

use chalkline_spec::{Answers, Outcome, Provider};
use serde_json::{Value as Json, json};

use crate::desk::Desk;
use crate::provider::{Line, Script, calls, submit};

/// Three promises are violated, which cost 70, and four are kept.
const JOBS: &str = "Promise,Depot,Cost
Promise Violated,Quartz,10
Promise Violated,Quartz,20
Promise Violated,Onyx,40
Within Promise,Onyx,1
Within Promise,Onyx,2
Within Promise,Jasper,3
Within Promise,Jasper,4
";

fn counting(column: &str, value: &str) -> Json {
    json!({"measures": [{"aggregate": "rows"}], "only": [{"column": column, "test": "is", "values": [value]}]})
}

async fn scripted(desk: Desk, lines: Vec<Line>) -> (Desk, Arc<Script>) {
    let script = Script::serving(&desk, Provider::OpenAi, |llm| llm.reviewing_model = "judge".into(), lines).await;
    (desk, script)
}

async fn jobs() -> Desk {
    Desk::with(&[("jobs.csv", JOBS)]).await
}

fn assert_private(script: &Script) {
    let sent = script.heard().iter().map(|it| it.body.to_string().to_lowercase()).collect::<String>();
    for value in ["violated", "within promise", "quartz", "onyx", "jasper"] {
        assert!(!sent.contains(value), "{value} in {}", &sent[sent.find(value).unwrap().saturating_sub(200)..][..300]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guess_is_matched_shown_and_kept_from_the_model_in_every_later_request() {
    let kept = json!({"step": "w1", "measures": [{"aggregate": "sum", "column": "Cost"}], "only": counting("Promise", "‹value 1›")["only"]});
    let lines = vec![
        calls([("set_widget", counting("Promise", "Breached")), ("read_dashboard", json!({}))]),
        submit(),
        calls([("set_widget", kept)]),
        submit(),
        Line::Says(json!({"problems": []}).to_string()),
    ];
    let (desk, script) = scripted(jobs().await, lines).await;
    let first = desk.plan("combien en retard").await;
    assert!(script.heard()[0].body["messages"][0]["content"].to_string().contains("not shown the values"));
    assert_eq!(desk.shown(&first.preview.widgets[0]).await, "3");
    assert_eq!(first.plan.assumptions, ["“Breached” is taken as “Promise Violated” in Promise."]);
    assert_eq!(first.plan.choices[0].options, ["Promise Violated", "Within Promise", "None of these"]);
    assert!(first.plan.read_as[0].line().ends_with("Promise Violated (a guess)") && first.plan.guesses.len() == 1);
    assert!(script.told(1).contains("Promise is Breached"), "{}", script.told(1));

    let second = desk.revise("leur coût").await;
    assert_eq!(desk.shown(&second.preview.widgets[0]).await, "70");
    desk.approve().await;
    assert_eq!((desk.report().outcome, script.heard().len()), (Outcome::Done, 5));
    assert_private(&script);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guess_is_matched_in_a_rate_and_in_every_formula() {
    let test = r#"[Promise] = "breach""#;
    let definitions = json!({
        "datasets": [{"name": "late", "from": "jobs", "steps": [{"step": "filter", "formula": test}]}],
        "columns": [{"dataset": "jobs", "name": "Fine", "formula": format!("IF({test}, [Cost], 0)")}],
        "measures": [{"dataset": "jobs", "name": "Lapses", "formula": format!("COUNTROWS({test})")}],
    });
    let measures = json!([
        {"aggregate": "rate", "column": "Promise", "equals": "Missed"},
        {"formula": format!("MAX([Cost], {test})")},
        {"aggregate": "min", "column": "Cost", "only": [{"formula": test}]},
        {"aggregate": "sum", "column": "Fine"},
        {"aggregate": "named", "column": "Lapses"},
        {"aggregate": "rows", "dataset": "late"},
    ]);
    let steps = [
        ("define", definitions),
        ("set_widget", json!({"dataset": "jobs", "measures": measures})),
        ("read_dashboard", json!({})),
    ];
    let (desk, script) =
        scripted(jobs().await, vec![calls(steps), submit(), Line::Says(json!({"problems": []}).to_string())]).await;
    desk.plan("les retards").await;
    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "42.9% 40 10 70 3 3");
    assert_private(&script);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_person_picks_where_no_value_is_clear() {
    let desk = jobs().await;
    let desk = Desk { service: desk.service.with_answer_window(Duration::from_secs(60)), ..desk };
    let (desk, script) =
        scripted(desk, vec![calls([("set_widget", counting("Depot", "Head office"))]), submit()]).await;
    let job = desk.service.send(&desk.id, "combien au siège").unwrap();
    let asked = loop {
        match desk.state().asking {
            Some(mut asking) => break asking.choices.remove(0),
            None => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    };
    assert_eq!((&*asked.options[0], asked.options.len()), ("None of these", 4));
    desk.service.reply(&desk.id, Answers::from([(asked.subject, "Jasper".to_owned())])).unwrap();
    job.finished().await;
    let pending = desk.pending();
    assert_eq!((&*desk.shown(&pending.preview.widgets[0]).await, pending.plan.guesses.len()), ("2", 0));
    assert_private(&script);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_match_is_changed_on_the_plan() {
    let plan = calls([("set_widget", counting("Promise", "Breached")), ("submit", json!({}))]);
    let (desk, script) = scripted(jobs().await, vec![plan.clone(), plan]).await;
    let first = desk.plan("combien").await;
    let answers = Answers::from([(first.plan.choices[0].subject.clone(), "Within Promise".to_owned())]);
    desk.service.choose(&desk.id, &first.hash, answers).unwrap().finished().await;
    assert_eq!(desk.shown(&desk.pending().preview.widgets[0]).await, "4");
    assert!(script.told(1).contains("“Breached” of Promise"));
    assert_private(&script);
}

#[tokio::test(flavor = "multi_thread")]
async fn with_nobody_to_pick_nothing_is_built_and_the_values_are_offered() {
    let (desk, script) =
        scripted(jobs().await, vec![calls([("set_widget", counting("Depot", "Quarts"))]), submit()]).await;
    desk.send("chart the jobs at head office").await;
    let report = desk.report();
    assert!(report.outcome == Outcome::Declined && report.unmet[0].contains("such as “Quartz”, "), "{report:?}");
    assert!(report.offers[0].ask.ends_with(" (“Quarts” means “Quartz” in Depot)"));
    assert_private(&script);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_that_finds_nothing_is_told_to_the_person_and_not_to_the_model() {
    let search = json!({"measures": [{"aggregate": "rows"}], "only": [{"column": "Depot", "test": "starts_with", "values": ["Z"]}]});
    let (desk, script) = scripted(jobs().await, vec![calls([("set_widget", search)]), submit()]).await;
    assert!(desk.plan("combien").await.plan.unmet[0].starts_with("There is no row where Depot"));
    assert!(!script.told(1).contains("error"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_person_can_pick_a_value_that_looks_nothing_like_the_guess() {
    let bays: String = (1..=40).map(|bay| format!("Bay {bay},{bay}\n")).collect();
    let desk = Desk::with(&[("jobs.csv", &format!("Depot,Cost\n{bays}Quartz,500\nQuartz,600\n"))]).await;
    let plan = calls([("set_widget", counting("Depot", "Bay no 7")), ("submit", json!({}))]);
    let (desk, _) = scripted(desk, vec![plan]).await;
    let answers = Answers::from([("The value “Bay no 7” of Depot".to_owned(), "Quartz".to_owned())]);
    let desk = Desk { service: desk.service.with_answer_window(Duration::from_secs(60)), ..desk };
    let job = desk.service.send(&desk.id, "combien au quai").unwrap();
    while desk.state().asking.is_none() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    desk.service.reply(&desk.id, answers).unwrap();
    job.finished().await;
    assert_eq!(desk.shown(&desk.pending().preview.widgets[0]).await, "2");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guess_may_stand_for_several_values_where_there_is_room_for_them() {
    let desk = jobs().await;
    let desk = Desk { service: desk.service.with_answer_window(Duration::from_secs(60)), ..desk };
    let by_formula = json!({"measures": [{"formula": r#"SUM([Cost], [Depot] = "Coastal")"#}]});
    let steps = [("set_widget", counting("Depot", "Coastal")), ("set_widget", by_formula)];
    let (desk, script) = scripted(desk, vec![calls(steps), submit()]).await;
    let job = desk.service.send(&desk.id, "combien sur la côte").unwrap();
    while desk.state().asking.is_none() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    let answer = |values: &str| Answers::from([("The value “Coastal” of Depot".to_owned(), values.to_owned())]);
    assert!(desk.service.reply(&desk.id, answer("Onyx or Agate")).is_err());
    desk.service.reply(&desk.id, answer("Onyx or Jasper")).unwrap();
    job.finished().await;
    let pending = desk.pending();
    assert_eq!((&*desk.shown(&pending.preview.widgets[0]).await, pending.preview.widgets.len()), ("5", 1));
    assert_eq!(pending.plan.assumptions, ["“Coastal” is taken as “Onyx” or “Jasper” in Depot."]);
    assert!(script.told(1).contains("stands for several values"));
    assert_private(&script);
}
