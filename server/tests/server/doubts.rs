//! What the reader chose for one file holds for the next, and what it could not settle is shown.

use chalkline_spec::api::Edited;
use chalkline_spec::{CalculatedColumn, DecimalMark, Definition, Reading, Repeats};

use crate::desk::Desk;

const COMMAS: &str = "Item,Amount\nA,\"1.250,00\"\nB,\"2.300,50\"\n";
const EITHER: &str = "Item,Amount\nC,1.250\nD,2.300\n";

impl Desk {
    /// Takes the first doubt's other reading, at 0, or confirms the one that was taken, at 1.
    async fn settle(&self, place: usize) {
        let state = self.state();
        let (doubt, seen) = (&state.doubts[0], state.sources[0].reading.clone());
        let edited = Edited { seen, wanted: doubt.readings[place].reading.clone() };
        self.service.edit_reading(&self.id, &doubt.dataset, &edited).await.unwrap().finished().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_decimal_comma_carries_over_to_later_files_and_to_reading_them_again() {
    for (append, total) in [(Some(Repeats::Refuse), 7100.5), (None, 3550.0)] {
        let desk = Desk::with(&[("first.csv", COMMAS)]).await;
        desk.act("total amount").await;
        desk.update(EITHER, append).await.unwrap();
        assert_eq!((desk.figures().await, desk.state().doubts), (vec![Some(total)], Vec::new()));
        desk.read_as(desk.state().sources[0].reading.clone()).await;
        assert_eq!(desk.figures().await, [Some(total)]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_from_another_locale_is_not_read_like_the_last_in_silence() {
    for (rows, total, doubted) in [
        ("03/15/2024,\"1,250\"\n03/16/2024,\"2,300\"\n", 3550.0, "1,250"),
        ("02/01/2024,\"1,250.50\"\n02/02/2024,\"2,300.25\"\n", 3550.75, "read as 1 February 2024"),
        ("2024-03-15,\"1,250\"\n2024-03-16,800\n", 801.25, "could be 1250"),
    ] {
        let desk = Desk::with(&[("first.csv", "Date;Amount\n13/01/2024;1.250,00\n14/01/2024;2.300,50\n")]).await;
        desk.act("total amount").await;
        desk.update(&format!("Date,Amount\n{rows}"), None).await.unwrap();
        let doubts = desk.state().doubts;
        assert!(matches!(&doubts[..], [only] if only.message.contains(doubted)), "{doubts:?}");
        assert_eq!(desk.figures().await, [Some(total)]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_month_of_small_whole_numbers_does_not_forget_the_mark() {
    let desk = Desk::with(&[("first.csv", COMMAS)]).await;
    desk.act("total amount").await;
    desk.update("Item,Amount\nE,950\nF,20\n", None).await.unwrap();
    desk.update(EITHER, None).await.unwrap();
    assert_eq!(desk.figures().await, [Some(3550.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_shows_another_mark_is_read_by_it_and_the_mark_can_be_overruled() {
    let desk = Desk::with(&[("first.csv", COMMAS)]).await;
    desk.act("total amount").await;
    desk.update("Item,Amount\nC,1.25\nD,2.300\n", None).await.unwrap();
    assert_eq!(desk.figures().await, [Some(3.55)]);
    desk.update(EITHER, None).await.unwrap();
    desk.read_as(Reading { decimal_mark: Some(DecimalMark::Comma), ..Reading::default() }).await;
    assert_eq!(desk.figures().await, [Some(3550.0)]);
}

fn eleven_days() -> String {
    (1..=11).fold("Date,Shop,Sales\n".to_owned(), |text, day| format!("{text}1/{day}/2024,Quay,{day}\n"))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_doubt_is_on_the_plan_and_the_other_reading_plans_again() {
    let desk = Desk::with(&[("days.csv", &eleven_days())]).await;
    let first = desk.plan("total sales; sales over time").await;
    let state = desk.state();
    assert!(first.plan.assumptions.contains(&state.doubts[0].message), "{:?}", first.plan.assumptions);
    assert_eq!(state.doubts[0].widgets, [first.preview.widgets[1].id.clone()]);

    desk.settle(0).await;
    let second = desk.pending();
    assert!(second.blocks.is_empty() && desk.state().doubts.is_empty());
    assert!(second.plan.assumptions.iter().all(|line| !line.contains("could be")));
    desk.approve().await;
    assert!(desk.shown(&desk.state().dashboard.widgets[1]).await.ends_with("11 Jan 2024 11"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_widget_in_doubt_is_not_checked_until_it_is_settled_even_by_way_of_a_formula() {
    let desk = Desk::with(&[("days.csv", &eleven_days())]).await;
    let dataset = desk.state().datasets[0].id.clone();
    let column =
        CalculatedColumn { dataset, name: "Season".into(), formula: "QUARTER([Date])".into(), whole_days: false };
    desk.define(Definition::Column(column)).await;
    desk.act("total sales; sales by season").await;
    let ids: Vec<_> = desk.state().dashboard.widgets.into_iter().map(|widget| widget.id).collect();
    assert_eq!((&desk.state().checked[..], &desk.state().doubts[0].widgets[..]), (&ids[..1], &ids[1..]));
    desk.settle(1).await;
    assert_eq!(desk.state().checked, ids);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stand_in_and_a_possible_total_each_have_their_other_reading() {
    for (file, before, after) in [
        ("Site,Sales\nAyr,10\nBath,-999\nCork,20\n", -969.0, 30.0),
        ("Site,Sales\nAyr,10\nTotal,7\nBath,20\nCork,5\nDeal,6\nEly,8\n", 56.0, 49.0),
    ] {
        let desk = Desk::with(&[("sites.csv", file)]).await;
        desk.act("total sales").await;
        assert_eq!((desk.figures().await, desk.state().checked), (vec![Some(before)], Vec::new()));
        desk.settle(0).await;
        assert_eq!((desk.figures().await, desk.state().doubts), (vec![Some(after)], Vec::new()));
    }
}
