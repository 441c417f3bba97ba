//! The dashboard's period, and dates that roll on with the data.

use chalkline_spec::api::ResultsRequest;
use chalkline_spec::{Against, Clause, Dimension, Grain, Period, Repeats, Selected, Selection, Source, Span, Table};

use crate::built::{Built, DRAFT, csv, daily_sales, day};
use crate::desk::Desk;

async fn first_table(desk: &Desk, request: ResultsRequest) -> Table {
    desk.service.results(&desk.id, &request).await.unwrap().widgets.remove(0).table.unwrap()
}

/// The first headline, and what it is compared with.
async fn both(desk: &Desk, period: Option<Period>) -> (f64, Option<f64>) {
    let table = first_table(desk, ResultsRequest { period, ..ResultsRequest::default() }).await;
    (table.figure().unwrap(), table.compared.and_then(|compared| compared.earlier.figure()))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_figure_and_its_change_cover_the_period_that_the_viewer_chooses() {
    // To 30 June 2023, which is 181 days into the year.
    let desk = Desk::with(&[("sales.csv", &daily_sales(0..546))]).await;
    desk.act(DRAFT).await;
    assert_eq!(both(&desk, None).await, (2172.0, Some(1810.0)));
    let june = Span::Whole { count: 1, grain: Grain::Month };
    assert_eq!(both(&desk, Some(Period { span: june, against: Against::Previous })).await, (360.0, Some(372.0)));
    assert_eq!(both(&desk, Some(Period { span: june, against: Against::YearBefore })).await, (360.0, Some(300.0)));
    assert_eq!(both(&desk, Some(Period::ALL_DATES)).await, (5822.0, None));

    desk.update(&daily_sales(546..730), Some(Repeats::Refuse)).await.unwrap();
    assert_eq!(both(&desk, None).await, (4380.0, Some(3650.0)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pick_on_a_second_date_leaves_no_change_to_show() {
    let rows = csv("Order ID,Order Date,Ship Date,Sales", 0..730, |n| format!("A{n},{},{},10", day(n), day(n + 3)));
    let desk = Desk::with(&[("sales.csv", &rows)]).await;
    desk.act(DRAFT).await;
    let clause = Clause::one_of(
        Dimension::period("Ship Date", Grain::Year),
        vec!["2023-01-01".parse::<chrono::NaiveDate>().map(chalkline_spec::Value::Date).unwrap()],
    );
    let pick = Selected { source: Source::Filter("f9".into()), dataset: desk.state().datasets[0].id.clone(), clause };
    let table = first_table(&desk, ResultsRequest { selection: Selection(vec![pick]), ..Default::default() }).await;
    assert_eq!((table.figure(), table.compared), (Some(3620.0), None));
}

#[test]
fn words_set_the_period_and_a_change_on_few_rows_is_not_shown() {
    let asked = |words| Built::of("sales.csv", &daily_sales(0..730), &[DRAFT, words]).widgets()[0].clone();
    let quarter = asked("set the period to Q3 2023 against the year before");
    assert_eq!(quarter["rows"][0][0], 92 * 12);
    assert!(quarter["change"].as_str().unwrap().starts_with("▲ 20.0%"), "{quarter}");
    let week = asked("set the period to last week");
    assert_eq!(week["rows"][0][0], 7 * 12);
    assert!(!week["change"].to_string().contains('%'), "{week}");
}

#[tokio::test(flavor = "multi_thread")]
async fn last_month_rolls_on_with_new_rows_and_in_a_recipe() {
    // To 10 April 2022, then to 9 June.
    let desk = Desk::with(&[("sales.csv", &daily_sales(0..100))]).await;
    let hash = desk.plan("total sales last month").await.hash;
    desk.approve().await;
    let recipe = desk.service.save_recipe(&desk.id, &hash, "Monthly").unwrap().recipe;
    assert_eq!(desk.figures().await, [Some(310.0)]);
    desk.update(&daily_sales(100..130), Some(Repeats::Refuse)).await.unwrap();
    assert_eq!(
        (desk.figures().await, desk.titles()[0].contains("April 2022")),
        (vec![Some(300.0)], true),
        "{:?}",
        desk.titles()
    );

    // To 15 March 2023.
    let later = Desk::with(&[("later.csv", &daily_sales(365..439))]).await;
    later.service.run_recipe(&later.id, recipe, Default::default()).unwrap().finished().await;
    later.approve().await;
    assert_eq!(later.figures().await, [Some(28.0 * 12.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_carries_the_period_and_the_summary() {
    let desk = Desk::with(&[("sales.csv", &daily_sales(0..730))]).await;
    let hash = desk.plan(DRAFT).await.hash;
    desk.approve().await;
    let recipe = desk.service.save_recipe(&desk.id, &hash, "Yearly").unwrap().recipe;
    let later = Desk::with(&[("later.csv", &daily_sales(365..1096))]).await;
    later.service.run_recipe(&later.id, recipe, Default::default()).unwrap().finished().await;
    later.approve().await;
    assert_eq!(both(&later, None).await, (366.0 * 15.0, Some(4380.0)));
    assert_eq!((later.titles(), later.report().unresolved), (desk.titles(), Vec::new()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_period_needs_no_permission_and_takes_off_a_target_for_the_old_one() {
    let desk = Desk::with(&[("sales.csv", &daily_sales(0..730))]).await;
    desk.act(DRAFT).await;
    desk.act("set the sales target to 4000").await;
    assert!(desk.state().dashboard.widgets[0].has_fixed_target());
    desk.act("set the period to Q3 2023").await;
    assert!(desk.state().pending.is_none() && !desk.state().dashboard.widgets[0].has_fixed_target());
    assert_eq!(both(&desk, None).await.0, 92.0 * 12.0);
}
