//! Questions that lean on the answer before.

use chalkline_agents::Intent;
use chalkline_spec::api::TextRequest;
use chalkline_spec::{Answer, Entry, Mode, Outcome};

use crate::desk::Desk;

/// 2023 sells 30: North 10 and South 20. 2024 sells 700: North 300 and South 400.
const SALES: &str = "Date,Region,Sales,Profit\n\
    2023-01-05,North,10,1\n2023-12-09,South,20,2\n2024-01-05,North,300,4\n2024-12-31,South,400,8\n";

async fn asked(desk: &Desk, question: &str) -> Answer {
    desk.send(question).await;
    match desk.entries().pop() {
        Some(Entry::Answer(answer)) => answer,
        other => panic!("{question}: {other:?}"),
    }
}

#[track_caller]
fn assert_ends(answer: &Answer, ending: &str) {
    assert!(matches!(&answer.facts[..], [fact] if fact.sentence.ends_with(ending)), "{answer:?}");
    assert!(answer.unmet.is_empty() && answer.is_checked, "{answer:?}");
}

#[test]
fn a_fragment_is_a_question_only_straight_after_an_answer() {
    for fragment in ["what about North?", "and by region", "only North", "same for profit", "and last year"] {
        assert_eq!(Intent::of(fragment), Intent::Request, "{fragment}");
        assert_eq!(Intent::after_an_answer(fragment), Intent::Question(fragment));
    }
    for request in ["sales by region", "and add a pie of profit", "what about a chart of profit?", "make it a pie"] {
        assert_eq!(Intent::after_an_answer(request), Intent::Request, "{request}");
    }
    assert_eq!(Intent::after_an_answer("and undo that"), Intent::Undo);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_follow_on_keeps_what_it_does_not_change_and_can_be_added() {
    let desk = Desk::with(&[("sales.csv", SALES)]).await;
    assert_ends(&asked(&desk, "total sales in 2024?").await, ": 700.");
    let last = asked(&desk, "what about North?").await;
    assert_ends(&last, ": 300.");
    assert_ends(&asked(&desk, "what about South?").await, ": 400.");
    assert!(desk.state().pending.is_none() && desk.titles().is_empty());

    desk.switch_to(Mode::Act);
    let adding = TextRequest { builds: true, ..last.question.as_str().into() };
    desk.service.send(&desk.id, adding).unwrap().finished().await;
    let widgets = desk.state().dashboard.widgets;
    assert_eq!((widgets.len(), &*desk.shown(&widgets[0]).await), (1, "300"));
    assert_eq!(desk.report().outcome, Outcome::Done, "{:?}", desk.report());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follow_on_may_change_the_period_or_the_grouping_of_an_average() {
    let desk = Desk::with(&[("sales.csv", SALES)]).await;
    assert_ends(&asked(&desk, "average sales in 2024?").await, ": 350.");
    assert_ends(&asked(&desk, "what about 2023?").await, ": 15.");
    assert!(asked(&desk, "what about zzyzx?").await.facts.is_empty());
    assert_ends(&asked(&desk, "and by region?").await, "South is highest, at 20.");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_whole_question_stands_alone_even_if_it_is_the_same_one() {
    let desk = Desk::with(&[("sales.csv", SALES)]).await;
    asked(&desk, "total sales in 2024?").await;
    for _ in 0..2 {
        let answer = asked(&desk, "what is the total profit?").await;
        assert_ends(&answer, ": 15.");
        assert_eq!(answer.question, "what is the total profit?");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_ends_the_thread_and_a_selected_widget_outranks_it() {
    let desk = Desk::with(&[("sales.csv", SALES)]).await;
    asked(&desk, "total sales in 2024?").await;
    desk.act("total profit").await;
    desk.act("only North").await;
    let widget = desk.state().dashboard.widgets.remove(0);
    assert_eq!(desk.shown(&widget).await, "5");

    asked(&desk, "total sales in 2024?").await;
    let selected = TextRequest { widget: Some(widget.id), .."only South".into() };
    desk.service.send(&desk.id, selected).unwrap().finished().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "10");
}
