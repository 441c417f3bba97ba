use std::time::Duration;

use chalkline_agents::Intent;
use chalkline_spec::api::{Asking, TextRequest};
use chalkline_spec::{Answer, Answers, Entry, Kind, Mode, Theme};

use crate::desk::Desk;

/// Two prices and two dates. Retail prices average 20 and trade prices 9. Orders are from 2023, and were sent in 2024.
const PRICES: &str = "Order Date,Ship Date,Item,Retail Price,Trade Price,Units\n\
    2023-11-05,2024-01-03,Pen,10,8,1\n2023-12-09,2024-02-04,Ink,30,10,2\n";

fn answers(subject: &str, option: &str) -> Answers {
    [(subject.to_owned(), option.to_owned())].into()
}

async fn asked(desk: &Desk, question: &str) -> Answer {
    desk.send(question).await;
    match desk.entries().pop() {
        Some(Entry::Answer(answer)) => answer,
        other => panic!("{question}: {other:?}"),
    }
}

async fn asking_desk(window: Duration) -> Desk {
    let desk = Desk::with(&[("prices.csv", PRICES)]).await;
    Desk { service: desk.service.with_answer_window(window), ..desk }
}

async fn card(desk: &Desk) -> Asking {
    for _ in 0..3_000 {
        if let Some(asking) = desk.service.state(&desk.id).await.unwrap().asking {
            return asking;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("nothing was asked: {:?}", desk.entries());
}

#[test]
fn questions_are_told_from_polite_requests() {
    for question in [
        "Which team won most?",
        "how many orders",
        "total sales?",
        "OK, what's the median age",
        "Where are sales highest",
    ] {
        assert_eq!(Intent::of(question), Intent::Question(question));
    }
    assert_eq!(Intent::of("/ask sales by region"), Intent::Question("sales by region"));
    for request in [
        "can you make it a pie?",
        "what about profit?",
        "where price is over 20",
        "do the same for North",
        "undo the split by city",
    ] {
        assert_eq!(Intent::of(request), Intent::Request, "{request}");
    }
    for undo in ["undo", "Undo that.", "oops, take that back", "please revert the last change"] {
        assert_eq!(Intent::of(undo), Intent::Undo, "{undo}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_is_answered_in_either_mode_and_changes_nothing() {
    let desk = Desk::new().await;
    for mode in [Mode::Plan, Mode::Act] {
        desk.switch_to(mode);
        let answer = asked(&desk, "which region has the most sales?").await;
        let [fact] = &answer.facts[..] else { panic!("{answer:?}") };
        assert!(fact.sentence.ends_with("South is highest, at 2,400."), "{}", fact.sentence);
        assert!(fact.method.starts_with("Sum of Sales by Region"), "{}", fact.method);
        assert!(answer.is_checked);
        assert!(desk.state().dashboard.widgets.is_empty() && desk.state().pending.is_none());
    }
    let unknown = asked(&desk, "/ask total rainfall").await;
    assert!(unknown.facts.is_empty() && unknown.unmet[0].contains("rainfall"), "{unknown:?}");

    let adding = TextRequest { builds: true, .."what are total sales?".into() };
    desk.service.send(&desk.id, adding).unwrap().finished().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "4,650");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_names_a_tie_and_leaves_a_pending_plan_alone() {
    let desk = Desk::new().await;
    let pending = desk.plan("sales by month").await;
    let answer = asked(&desk, "/ask top 1 region by number of orders").await;
    assert!(answer.facts[0].sentence.ends_with("North and South tie for highest, at 15."), "{answer:?}");
    assert_eq!(desk.pending(), pending);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_close_choice_is_asked_once_and_the_answer_is_followed() {
    let desk = asking_desk(Duration::from_secs(600)).await;
    let job = desk.service.send(&desk.id, "average price").unwrap();
    assert_eq!(card(&desk).await.choices[0].options, ["Retail Price", "Trade Price"]);
    assert!(desk.service.reply(&desk.id, answers("price", "Units")).is_err());
    desk.service.reply(&desk.id, answers("price", "Trade Price")).unwrap();
    job.finished().await;
    assert_eq!(desk.shown(&desk.pending().preview.widgets[0]).await, "9");

    desk.approve().await;
    let answer = asked(&desk, "what is the highest price?").await;
    assert!(answer.facts[0].sentence.ends_with(": 10."), "{answer:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unanswered_card_goes_on_with_the_recommendation_and_approves_nothing() {
    let desk = asking_desk(Duration::from_millis(1)).await;
    let pending = desk.plan("average price").await;
    assert_eq!(desk.shown(&pending.preview.widgets[0]).await, "20");
    assert_eq!(pending.plan.assumptions, ["“price” is read as Retail Price, not Trade Price."]);
    assert!(desk.state().dashboard.widgets.is_empty() && desk.state().asking.is_none());
}

#[tokio::test(flavor = "multi_thread")]
async fn changing_an_assumption_makes_a_version_that_keeps_the_feedback() {
    let desk = Desk::with(&[("prices.csv", PRICES)]).await;
    desk.plan("units by month").await;
    let second = desk.revise("make it a table").await;
    assert_eq!(desk.shown(&second.preview.widgets[0]).await, "November 2023 1; December 2023 2");

    desk.service.choose(&desk.id, &second.hash, answers("time", "Ship Date")).unwrap().finished().await;
    let third = desk.pending();
    assert_eq!((third.plan.version, third.preview.widgets[0].kind), (3, Kind::Table));
    assert_eq!(desk.shown(&third.preview.widgets[0]).await, "January 2024 1; February 2024 2");
    assert_eq!(third.plan.steps[0].id, second.plan.steps[0].id);
    assert!(third.plan.steps[0].change.is_some());
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_that_takes_back_feedback_or_a_change_but_not_in_plan_mode() {
    let desk = Desk::new().await;
    let first = desk.plan("sales by region").await;
    desk.revise("add total profit").await;
    let third = desk.revise("undo that").await;
    assert_eq!((third.plan.version, &third.preview), (3, &first.preview));

    desk.approve().await;
    desk.switch_to(Mode::Plan);
    desk.send("undo that").await;
    assert_eq!(desk.state().dashboard, first.preview);
    desk.act("undo that").await;
    assert!(desk.state().dashboard.widgets.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn this_is_the_selected_widget_and_a_theme_touches_none() {
    let desk = Desk::new().await;
    desk.act("sales by region").await;
    desk.act("sales by channel").await;
    let widget = Some(desk.state().dashboard.widgets[0].id.clone());
    desk.service.send(&desk.id, TextRequest { widget, .."make this a table".into() }).unwrap().finished().await;
    let widgets = desk.state().dashboard.widgets;
    assert_eq!([widgets[0].kind, widgets[1].kind], [Kind::Table, Kind::Bar]);

    for (words, theme) in
        [("dark theme", Theme::Dark), ("switch to light mode", Theme::Light), ("make it dark", Theme::Dark)]
    {
        desk.act(words).await;
        assert_eq!((desk.state().dashboard.theme, &desk.state().dashboard.widgets), (theme, &widgets), "{words}");
        assert!(desk.report().unmet.is_empty(), "{:?}", desk.report());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_closing_finding_quotes_its_own_query() {
    let desk = Desk::new().await;
    desk.act("total sales; total profit; profit by region; sales by quarter").await;
    let facts = desk.report().facts;
    let sentences: Vec<&str> = facts.iter().map(|fact| &*fact.sentence).collect();
    assert_eq!(sentences[..2], ["Total sales: 4,650.", "Profit by region: North is highest, at 75."]);
    assert!(sentences[2].starts_with("Sales by quarter: "), "{sentences:?}");
    assert_eq!(desk.service.query(&desk.id, &facts[0].query).await.unwrap().figure(), Some(4650.0));
}
