//! A follow-up keeps whatever it does not name in a widget that uses the whole algebra, or is refused.

use chalkline_spec::{Definition, Form, Kind, Mode};
use serde_json::{Value as Json, json};

use crate::analysis::*;
use crate::desk::Desk;

/// The widget's title and numbers as the plan would leave them, or why there is no plan.
async fn after(desk: &Desk, request: &str) -> String {
    desk.switch_to(Mode::Plan);
    desk.send(request).await;
    let Some(pending) = desk.state().pending else { return desk.report().unmet.concat() };
    let widget = pending.preview.widgets.last().unwrap();
    let answer = format!("{}: {}", widget.title, desk.shown(widget).await);
    desk.service.abandon(&desk.id, &pending.hash).unwrap();
    answer
}

const REFUSED: &str = "Choose Edit in its menu";

async fn assert_follows(widget: Json, cases: &[(&str, &str)]) {
    let desk = Desk::with(&FILES[..1]).await;
    desk.build("this", widget).await;
    let mut misses = String::new();
    for (request, expected) in cases {
        let answer = after(&desk, request).await;
        if answer != *expected && !(*expected == REFUSED && answer.contains(REFUSED)) {
            misses += &format!("{request}\n  gave {answer}\n  not  {expected}\n");
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_leaders_in_each_group_stay_so() {
    let cases = [
        ("top 1", "Top customer by sales in each region: North Eve 500; South Cy 360"),
        ("bottom 1", "Bottom customer by sales in each region: North Bob 80; South Fay 20"),
        ("only the South", "Top 2 customers by sales in each region, South: South Cy 360; South Dee 200"),
        (
            "cost instead of sales",
            "Top 2 customers by cost in each region: North Eve 300; North Bob 80; South Dee 210; South Cy 120",
        ),
        ("remove region from it", REFUSED),
    ];
    assert_follows(top_in_each_region(2), &cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ranking_follows_its_grouping_when_a_chart_puts_time_first() {
    let best_month =
        asking(&["Region", "Placed/month"], json!({"kind": "table", "top": {"keep": 1, "within": ["Region"]}}));
    let bars = "Top month by sales in each region: March 2024 North 530; January 2024 South 300";
    assert_follows(best_month, &[("make it a bar chart", bars)]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_threshold_stays_on_its_own_measure() {
    let measures = json!([sales(json!({})), sum("Cost", json!({})), sum("Units", json!({}))]);
    let widget =
        json!({"kind": "table", "measures": measures, "having": [{"measure": "Cost", "test": "over", "value": 150}]});
    let cases = [
        ("remove sales from it", "Cost and units by customer, with cost over 150: Eve 300 5; Dee 210 4"),
        ("remove cost from it", "Sales and units by customer, with cost over 150: Eve 500 5; Dee 200 4"),
        (
            "sort it by units, lowest first",
            "Sales, cost and units by customer, with cost over 150: Dee 200 210 4; Eve 500 300 5",
        ),
        ("top 1", "Top customer by sales, with cost over 150: Eve 500 300 5"),
        ("split it by region", REFUSED),
        ("sales by customer", "Sales by customer: Eve 500; Cy 360; Dee 200; Ann 140; Bob 80; Fay 20"),
    ];
    assert_follows(asking(&["Customer"], widget), &cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn another_kind_or_a_share_keeps_the_groups_that_passed() {
    let widget = asking(&["Placed/month"], json!({"kind": "bar", "having": [{"test": "over", "value": 400}]}));
    let cases = [
        ("make it a line", "Sales by month, with sales over 400: January 2024 450; March 2024 550"),
        ("show it as a share", "Share of sales by month, with sales over 400: January 2024 34.6%; March 2024 42.3%"),
    ];
    assert_follows(widget, &cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_measure_keeps_its_own_window() {
    let measures = json!([sales(json!({})), sales(json!({"show_as": "moving_average", "periods": 2}))]);
    let cases = [
        (
            "add cost to it",
            "Sales, 2-month moving average of sales and cost by month: January 2024 450 - 230; February 2024 300 375 240; March 2024 550 425 325",
        ),
        (
            "make it a table",
            "Sales and 2-month moving average of sales by month: January 2024 450 -; February 2024 300 375; March 2024 550 425",
        ),
        ("by week instead", REFUSED),
        ("cost instead of sales", REFUSED),
        ("make it cumulative", REFUSED),
    ];
    assert_follows(asking(&["Placed/month"], json!({"measures": measures})), &cases).await;
    let ranks = asking(&["Customer"], json!({"measures": [sales(json!({"show_as": "rank"}))]}));
    let desk = Desk::with(&FILES[..1]).await;
    desk.build("this", ranks).await;
    assert!(after(&desk, "top 2").await.ends_with(": Eve 1; Cy 2"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rows_of_some_leaders_stay_theirs() {
    let widget = asking(&["Placed/month"], json!({"among": [{"group_by": by(&["Customer"]), "top": {"keep": 2}}]}));
    let cases = [
        ("by quarter instead", "Sales by quarter, for the top 2 customers by sales: Q1 2024 860"),
        (
            "top 3",
            "Sales by month, for the top 3 customers by sales: January 2024 300; February 2024 260; March 2024 500",
        ),
    ];
    assert_follows(widget, &cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn who_is_new_follows_the_period() {
    let quarter = "Customers by quarter and tenure: Q1 2024 New 6";
    assert_follows(new_and_returning(), &[("by quarter instead", quarter)]).await;
    assert_follows(retention(), &[("by quarter instead", REFUSED)]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_title_that_the_editor_wrote_does_not_go_stale() {
    let desk = Desk::with(&FILES[..1]).await;
    let query = desk.worded(top_in_each_region(2));
    let form = Form {
        kind: Kind::Bar,
        query: query.clone(),
        style: Default::default(),
        comparison: None,
        title: None,
        dated_by: None,
    };
    desk.add(Kind::Bar, &form.title_in(&desk.state().datasets[0]), query).await;
    assert_eq!(after(&desk, "top 1").await, "Top customer by sales in each region: North Eve 500; South Cy 360");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_named_measures_window_is_not_passed_on_to_others() {
    let desk = Desk::with(&FILES[..1]).await;
    let formula = json!({"type": "measure", "dataset": desk.state().datasets[0].id, "name": "So far", "formula": "RUNNINGTOTAL(SUM([Sales]))"});
    desk.define(serde_json::from_value::<Definition>(formula).unwrap()).await;
    desk.build("this", asking(&["Placed/month"], json!({"measures": [{"aggregate": "named", "column": "So far"}]})))
        .await;
    let both = "So far and cost by month: January 2024 450 230; February 2024 750 240; March 2024 1,300 325";
    assert_eq!(after(&desk, "add cost to it").await, both);
}
