use chalkline_spec::{Correction, Definition, NamedMeasure, NumberFormat};

use crate::desk::Desk;
use crate::planner::SHOP;

/// The years bring 100, 150 and 120. North's bring 60, 90 and 45.
const HALVES: &str = "\
Date,Region,Sales
2021-01-01,North,60
2021-12-31,South,40
2022-03-10,North,90
2022-09-10,South,60
2023-02-01,North,45
2023-12-31,South,75
";

#[tokio::test(flavor = "multi_thread")]
async fn changes_and_running_totals_are_taken_between_the_periods_that_are_named() {
    let cases = [
        ("sales growth by year", "2021 -; 2022 50.0%; 2023 −20.0%"),
        ("change in sales by year", "2021 -; 2022 50; 2023 −30"),
        ("sales by year | make it cumulative", "2021 100; 2022 250; 2023 370"),
        ("running total of sales by year | only North", "2021 60; 2022 150; 2023 195"),
        ("% change in sales, 2023 vs 2021", "20.0%"),
        ("how did sales change from 2021 to 2022", "50"),
        ("sales growth in 2022", "50.0%"),
        ("year over year sales growth by region", "South 25.0%; North −50.0%"),
        ("difference in sales between North and South", "20"),
    ];
    let desk = Desk::with(&[("halves.csv", HALVES)]).await;
    desk.assert_answers(&cases).await;
    desk.assert_refusals(&[
        ("sales growth in 2021", "no rows"),
        ("cumulative average sales by year", "does not add up"),
    ])
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_year_that_has_not_ended_is_set_against_the_same_days() {
    let desk =
        Desk::with(&[("part.csv", "Date,Sales\n2022-01-02,10\n2022-03-15,30\n2022-10-01,900\n2023-03-15,50\n")]).await;
    desk.assert_answers(&[("sales growth, 2023 vs 2022", "25.0%")]).await;
    assert!(desk.report().assumptions.concat().contains("same days of 2022"));
}

#[tokio::test(flavor = "multi_thread")]
async fn percentiles_and_arithmetic_follow_the_words() {
    let cases = [
        ("90th percentile of sales", "250"),
        ("lower quartile of sales", "112.50"),
        ("sales minus profit", "850"),
        ("(sales minus profit) divided by sales", "0.85"),
        ("sales divided by (sales minus profit)", "1.18"),
        ("sales times 1.2", "1,200"),
    ];
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.assert_answers(&cases).await;
    desk.assert_refusals(&[
        ("sales minus profit divided by sales", "brackets"),
        ("percentile of sales", "which percentile"),
    ])
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_balance_is_read_at_its_last_date_and_never_added_over_time() {
    let rows = "Month,Account,Balance\n2024-02-29,Cash,10\n2024-02-29,Bank,100\n2024-03-31,Cash,20\n2024-03-31,Bank,200\n2024-04-30,Cash,5\n2024-04-30,Bank,300\n";
    let cases = [
        ("total balance", "305"),
        ("balance by account", "Bank 300; Cash 5"),
        ("closing balance by quarter", "Q1 2024 220; Q2 2024 305"),
        ("average balance for Bank", "200"),
    ];
    Desk::with(&[("books.csv", rows)]).await.assert_answers(&cases).await;
    let accounts = "Customer Name,Joined,Balance\nAda,2024-01-05,10\nBo,2024-02-09,20\nCy,2024-03-01,40\n";
    Desk::with(&[("accounts.csv", accounts)]).await.assert_answers(&[("total balance", "70")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_persons_own_names_synonyms_and_measures_are_understood() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let dataset = desk.state().datasets[0].id.clone();
    let correction = Correction {
        name: Some("Patch".into()),
        synonyms: vec!["turf".into()],
        ..Correction::of(dataset.clone(), "Region")
    };
    desk.define(Definition::Correction(correction)).await;
    let margin = |formula: &str| {
        Definition::Measure(NamedMeasure {
            dataset: dataset.clone(),
            name: "Margin".into(),
            formula: formula.into(),
            format: NumberFormat::Plain,
        })
    };
    desk.define(margin("SUM([Profit]) - 1")).await;
    let by_patch = "South 400; North 300; (blank) 300";
    desk.assert_answers(&[("sales by patch", by_patch), ("sales by turf", by_patch), ("sales by region", by_patch)])
        .await;

    desk.act("margin").await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "149");
    desk.define(margin("SUM([Profit]) * 2")).await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "300");
}
