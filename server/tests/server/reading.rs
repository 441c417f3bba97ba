//! How a message was read: offers, mending, guesses, synonyms and completions.

use std::sync::Arc;

use async_trait::async_trait;
use chalkline::ServiceError;
use chalkline_agents::{Brief, BuiltInPlanner, Draft, Inspector, Planner, PortError};
use chalkline_spec::api::TextRequest;
use chalkline_spec::{Alternative, Answer, Entry, Kind, Mode, Outcome, Phrase, ReadAs, Status, Synonym};
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::{Desk, orders};
use crate::served::Served;

/// The built-in planner, with two words whose reading is fixed here. It guesses that "takings" are Sales and not
/// Profit. It refuses each part that says "zones", and offers four columns for the word.
struct Unsure;

#[async_trait]
impl Planner for Unsure {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        let said = brief.text;
        let instead = |words: &str, column: &str| {
            let dataset = inspector.datasets()[0].id.clone();
            let teaches = Some(Synonym { words: words.to_owned(), dataset, column: column.to_owned() });
            Alternative { label: column.to_owned(), ask: said.replace(words, column), teaches }
        };
        let (refused, followed): (Vec<&str>, Vec<&str>) = said.split("; ").partition(|part| part.contains("zones"));
        let text = followed.join("; ").replace("takings", "Sales");
        let mut draft = match followed[..] {
            [] => Draft { dashboard: brief.dashboard.clone(), ..Draft::default() },
            _ => BuiltInPlanner.draft(Brief { text: &text, ..brief }, inspector).await?,
        };
        let phrase = |part: &str| match part.contains("takings") {
            true => {
                Phrase { text: "Sum of Sales".into(), is_guess: true, alternatives: vec![instead("takings", "Profit")] }
            }
            false => Phrase { text: part.to_owned(), is_guess: false, alternatives: Vec::new() },
        };
        draft.read_as = followed.iter().map(|part| ReadAs { phrases: vec![phrase(part)] }).collect();
        draft.unmet.extend(refused.iter().map(|part| format!("“{part}” is not understood.")));
        let columns = ["Region", "Channel", "City", "Order ID"].into_iter().filter(|_| !refused.is_empty());
        draft.offers = columns.map(|column| instead("zones", column)).collect();
        Ok(draft)
    }
}

async fn desk() -> Desk {
    Desk::new().await.planned_by(Arc::new(Unsure))
}

fn latest_message(desk: &Desk) -> u64 {
    desk.entries().iter().rposition(|entry| matches!(entry, Entry::Message { .. })).unwrap() as u64 + 1
}

/// The latest offers, or else the alternatives of the latest reading.
fn alternatives(desk: &Desk) -> Vec<Alternative> {
    let entries = desk.entries();
    let (read_as, offers) = entries.iter().rev().find_map(Entry::understanding).unwrap();
    let others = read_as.iter().flat_map(|reading| &reading.phrases).flat_map(|phrase| &phrase.alternatives);
    if offers.is_empty() { others.cloned().collect() } else { offers.to_vec() }
}

fn choosing(desk: &Desk, label: &str) -> TextRequest {
    let Alternative { ask, teaches, .. } = alternatives(desk).into_iter().find(|it| it.label == label).unwrap();
    TextRequest { text: ask, mends: Some(latest_message(desk)), teaches, ..TextRequest::default() }
}

async fn send(desk: &Desk, request: TextRequest) {
    desk.service.send(&desk.id, request).unwrap().finished().await;
}

async fn choose(desk: &Desk, label: &str) {
    send(desk, choosing(desk, label)).await;
}

/// What is on show, built or planned.
async fn shown(desk: &Desk) -> Vec<String> {
    let (state, mut all) = (desk.state(), Vec::new());
    for widget in state.pending.map_or(state.dashboard, |pending| pending.preview).widgets {
        all.push(desk.shown(&widget).await);
    }
    all
}

fn answer(desk: &Desk) -> Answer {
    match desk.entries().pop() {
        Some(Entry::Answer(answer)) => answer,
        other => panic!("{other:?}"),
    }
}

fn synonyms(desk: &Desk) -> Vec<String> {
    let columns = desk.state().datasets.remove(0).columns;
    columns.iter().flat_map(|column| column.synonyms.iter().map(|words| format!("{words}: {}", column.name))).collect()
}

fn guesses(desk: &Desk) -> Vec<String> {
    desk.state().guesses.iter().map(|guess| format!("{}: {}", guess.widget, guess.text)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refusal_has_three_offers_and_one_builds_in_its_place() {
    let desk = desk().await;
    desk.act("sales by zones").await;
    let report = desk.report();
    let labels: Vec<&str> = report.offers.iter().map(|offer| &*offer.label).collect();
    assert_eq!((report.outcome, labels), (Outcome::Declined, vec!["Region", "Channel", "City"]));
    choose(&desk, "Region").await;
    assert_eq!(shown(&desk).await, ["South 2,400; North 2,250"]);
    assert_eq!(desk.report().read_as[0].line(), "sales by Region");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_offer_replaces_the_whole_message_so_that_nothing_is_built_twice() {
    let desk = desk().await;
    desk.act("total profit; sales by zones").await;
    assert_eq!(shown(&desk).await, ["45"]);
    choose(&desk, "Region").await;
    assert_eq!(shown(&desk).await, ["45", "South 2,400; North 2,250"]);
    desk.service.undo(&desk.id).await.unwrap();
    assert!(desk.titles().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plan_has_the_offers_and_the_reading_of_its_latest_words_only() {
    let desk = desk().await;
    assert_eq!(desk.plan("total profit; sales by zones").await.plan.offers.len(), 3);
    let second = desk.revise("add a channel filter").await.plan;
    assert_eq!((second.offers.len(), second.unmet.len()), (0, 1));
    assert_eq!(second.read_as.iter().map(ReadAs::line).collect::<Vec<_>>(), ["add a channel filter"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_offer_made_while_a_plan_waits_is_feedback_and_takes_none_back() {
    let desk = desk().await;
    desk.plan("total sales").await;
    desk.revise("add total profit").await;
    desk.send("add sales by zones").await;
    assert!(matches!(desk.entries().pop(), Some(Entry::Reply { offers, .. }) if offers.len() == 3));
    choose(&desk, "Region").await;
    let pending = desk.pending();
    assert_eq!(pending.plan.feedback, ["add total profit", "add sales by Region"]);
    assert!(pending.blocks.is_empty() && pending.plan.assumptions.is_empty(), "{pending:?}");
    assert_eq!(shown(&desk).await.len(), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn mending_a_first_version_replaces_it_and_runs_nothing_even_in_act_mode() {
    let desk = desk().await;
    desk.plan("total takings").await;
    desk.switch_to(Mode::Act);
    choose(&desk, "Profit").await;
    let statuses: Vec<Status> = desk.state().plans.iter().map(|plan| plan.status).collect();
    assert_eq!(statuses, [Status::Archived, Status::Reviewing]);
    assert_eq!((shown(&desk).await, desk.titles().len()), (vec!["45".to_owned()], 0));
    assert_eq!(desk.pending().plan.request, "total Profit");
}

#[tokio::test(flavor = "multi_thread")]
async fn mending_feedback_keeps_the_words_before_it_whether_or_not_the_plan_has_run() {
    for is_approved in [false, true] {
        let desk = desk().await;
        desk.plan("sales by region").await;
        desk.revise("add total takings").await;
        if is_approved {
            desk.approve().await;
        }
        choose(&desk, "Profit").await;
        let mut results = shown(&desk).await;
        results.sort();
        assert_eq!(results, ["45", "South 2,400; North 2,250"]);
        assert_eq!(desk.state().pending.map(|pending| pending.plan.version), (!is_approved).then_some(3));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn mending_an_edit_of_an_approved_plan_replaces_only_the_edit() {
    let desk = desk().await;
    let approved = desk.plan("sales by region").await.hash;
    desk.approve().await;
    desk.service.revise(&desk.id, &approved, "add total takings").unwrap().finished().await;
    choose(&desk, "Profit").await;
    assert_eq!(shown(&desk).await, ["South 2,400; North 2,250", "45"]);
    assert_eq!(desk.pending().plan.feedback, ["add total Profit"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_built_change_is_mended_after_a_restart_but_not_in_plan_mode() {
    let desk = desk().await;
    desk.act("total takings").await;
    let desk = desk.restarted().planned_by(Arc::new(Unsure));
    let seen_in_plan = TextRequest { mode: Some(Mode::Plan), ..choosing(&desk, "Profit") };
    assert!(matches!(desk.service.send(&desk.id, seen_in_plan), Err(ServiceError::Invalid(_))));
    assert_eq!((shown(&desk).await, synonyms(&desk).len()), (vec!["4,650".to_owned()], 0));
    choose(&desk, "Profit").await;
    assert_eq!(shown(&desk).await, ["45"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn mending_takes_back_no_later_edit_and_no_earlier_message() {
    let desk = desk().await;
    desk.act("total takings").await;
    let first = choosing(&desk, "Profit");
    desk.rename(&desk.state().dashboard.widgets[0].id, "Mine").await;
    choose(&desk, "Profit").await;
    assert_eq!((shown(&desk).await, &*desk.titles()[0]), (vec!["4,650".to_owned(), "45".to_owned()], "Mine"));
    let says_so = |entry: &Entry| matches!(entry, Entry::Reply { text, .. } if text.contains("nothing was taken back"));
    assert!(desk.entries().iter().any(says_so));
    assert!(matches!(desk.service.send(&desk.id, first), Err(ServiceError::Invalid(_))));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mended_message_means_the_widget_that_was_selected_for_it() {
    let desk = desk().await;
    desk.act("sales by month; profit by month").await;
    let widget = Some(desk.state().dashboard.widgets[0].id.clone());
    send(&desk, TextRequest { widget, .."split this by zones".into() }).await;
    choose(&desk, "Region").await;
    let groupings: Vec<usize> = desk.state().dashboard.widgets.iter().map(|it| it.query.dimensions.len()).collect();
    assert_eq!(groupings, [2, 1]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mended_question_is_answered_and_leaves_a_waiting_plan_fresh() {
    let desk = desk().await;
    let waiting = desk.plan("sales by region").await;
    desk.send("/ask total takings").await;
    assert_eq!(answer(&desk).guesses, ["Sum of Sales"]);
    choose(&desk, "Profit").await;
    let mended = answer(&desk);
    assert!(mended.facts[0].sentence.ends_with(": 45.") && mended.guesses.is_empty(), "{mended:?}");
    let pending = desk.pending();
    assert_eq!((pending.hash, pending.blocks), (waiting.hash, Vec::new()));
    desk.approve().await;
    assert_eq!(synonyms(&desk), ["takings: Profit"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_synonym_is_said_moves_between_columns_and_can_be_undone() {
    let desk = desk().await;
    for column in ["Region", "Channel"] {
        desk.send("/ask sales by zones").await;
        choose(&desk, column).await;
        assert_eq!(synonyms(&desk), [format!("zones: {column}")]);
        assert_eq!(desk.state().dashboard.model.0.len(), 1);
        let says_so = |entry: &Entry| matches!(entry, Entry::Edited { summary } if summary.contains(&format!("“zones” means {column}")));
        assert!(desk.entries().iter().any(says_so));
    }
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(synonyms(&desk), ["zones: Region"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_blank_synonym_is_refused_and_one_for_no_column_is_not_stored() {
    let desk = desk().await;
    let dataset = desk.state().datasets[0].id.clone();
    let teaching = |words: &str, column: &str| {
        let teaches = Some(Synonym { words: words.to_owned(), dataset: dataset.clone(), column: column.to_owned() });
        TextRequest { teaches, .."total sales".into() }
    };
    assert!(matches!(desk.service.send(&desk.id, teaching(" , ", "Sales")), Err(ServiceError::Invalid(_))));
    send(&desk, teaching("rain", "Weather")).await;
    assert_eq!((desk.state().dashboard.model.0.len(), shown(&desk).await), (0, vec!["4,650".to_owned()]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guess_stays_on_its_own_widget_for_as_long_as_it_bears_on_the_numbers() {
    let desk = desk().await;
    desk.plan("profit by channel; takings by region").await;
    desk.revise("add a channel filter").await;
    assert_eq!(guesses(&desk), ["w2: Sum of Sales"]);
    desk.approve().await;
    let widget = Some(desk.state().dashboard.widgets[1].id.clone());
    send(&desk, TextRequest { widget: widget.clone(), .."make this a table".into() }).await;
    assert_eq!(desk.state().dashboard.widgets[1].kind, Kind::Table);
    assert_eq!(guesses(&desk), ["w2: Sum of Sales"]);
    send(&desk, TextRequest { widget, .."show profit instead".into() }).await;
    assert_eq!(guesses(&desk).len(), 0);
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(guesses(&desk), ["w2: Sum of Sales"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guess_stays_beside_an_answer_that_follows_on() {
    let desk = desk().await;
    desk.send("total takings?").await;
    desk.send("what about North?").await;
    let followed = answer(&desk);
    assert!(followed.facts[0].sentence.ends_with(": 2,250."), "{followed:?}");
    assert_eq!(followed.guesses, ["Sum of Sales"]);
}

#[test]
fn each_offer_on_the_command_line_names_its_request_and_builds() {
    let scratch = Scratch::with("orders.csv", orders());
    let build = |ask: &str| scratch.run(&["build", "orders.csv", "--ask", "total profit", "--ask", ask, "--json"]);
    assert_eq!(build("sales by region").json()["offers"], json!([]));
    assert_eq!(scratch.run(&["plan", "orders.csv", "--ask", "total sales", "--json"]).json()["offers"], json!([]));
    let refused = build("sales by zzyzx").json();
    for offer in refused["offers"].as_array().unwrap() {
        assert_eq!(*offer, json!({"request": 1, "label": offer["label"], "ask": offer["ask"]}));
        assert_eq!(build(offer["ask"].as_str().unwrap()).json()["unmet"], json!([]), "{offer}");
    }
}

#[test]
fn a_completion_is_a_whole_request_that_can_be_planned() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let id = ada.new_dashboard();
    let complete = |typed: &str| -> Vec<String> {
        ada.call(&format!("GET /dashboards/{id}/completions?typed={typed}"), Json::Null).parsed()
    };
    assert!(complete("sales").is_empty());
    ada.upload(&id, "orders.csv", orders()).parsed::<Json>();
    assert!(complete("").is_empty() && complete(&"sales".repeat(100)).is_empty());
    let requests = complete("sales%20b");
    assert!(requests[0].to_lowercase().starts_with("sales by "), "{requests:?}");
    assert_eq!(ada.ask(&id, &requests[0]).pending.unwrap().plan.unmet.len(), 0);
}
