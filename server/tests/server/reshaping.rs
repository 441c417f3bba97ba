use crate::desk::Desk;

const WIDE: &str = "Team,2021,2022,Interim,2023,Total\nRed,1,2,50,4,7\nBlue,10,20,60,40,70\n";

#[tokio::test(flavor = "multi_thread")]
async fn years_as_columns_are_unpivoted_in_a_step_before_the_chart() {
    let desk = Desk::with(&[("spend.csv", WIDE)]).await;
    let pending = desk.plan("spend by year").await;
    assert!(pending.plan.steps[0].title.contains("into rows of Year and Spend"), "{:?}", pending.plan.steps[0]);
    assert_eq!((pending.plan.steps.len(), pending.derived[0].rows), (2, 6));
    assert!(pending.plan.assumptions.concat().contains("“Interim” is left out"));
    assert_eq!(desk.state().datasets.len(), 1);

    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "2021 11; 2022 22; 2023 44");
    assert_eq!(desk.state().suggestions, []);
    desk.service.undo(&desk.id).await.unwrap();
    let cases = [
        ("total spend for 2022", "22"),
        ("2023 spend by team", "Blue 40; Red 4"),
        ("spend growth from 2021 to 2023", "300.0%"),
    ];
    desk.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reshaping_leaves_the_plan_with_the_last_chart_that_needs_it() {
    let desk = Desk::with(&[("spend.csv", WIDE)]).await;
    desk.plan("spend by year").await;
    assert_eq!(desk.revise("remove the line chart").await.plan.steps, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn files_that_look_alike_are_stacked_unless_one_is_named_or_they_repeat_each_other() {
    let files = [
        ("leeds.csv", "Product,Sales\nTea,1\nJam,2\n"),
        ("york.csv", "Product,Sales\nTea,10\nJam,20\n"),
        ("all shops.csv", "Product,Sales\nTea,11\nJam,22\n"),
    ];
    let cases = [
        ("sales by file", "york 30; leeds 3"),
        ("sales by product", "Jam 22; Tea 11"),
        ("total sales in York", "30"),
        ("sales by product in York | same for Leeds", "Jam 2; Tea 1"),
        ("sales by product | only Leeds", "Jam 2; Tea 1"),
    ];
    Desk::with(&files).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_forecast_is_never_added_to_the_actuals() {
    let desk =
        Desk::with(&[("plan.csv", "Team,Cost\nRed,5\nBlue,7\n"), ("actual.csv", "Team,Cost\nRed,6\nBlue,9\n")]).await;
    desk.assert_refusals(&[("total cost", "must not be added together")]).await;
    desk.assert_answers(&[("cost, actual vs plan", "actual 15; plan 12")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_year_and_a_month_make_a_date() {
    let desk =
        Desk::with(&[("visits.csv", "Year,Month,Visitors\n2023,Nov,5\n2023,Dec,7\n2024,Jan,9\n2024,Feb,4\n")]).await;
    let monthly = "November 2023 5; December 2023 7; January 2024 9; February 2024 4";
    let cases = [
        ("visitors over time", monthly),
        ("visitors by month", monthly),
        ("visitors by quarter", "Q4 2023 12; Q1 2024 13"),
        ("total visitors in 2024", "13"),
    ];
    desk.assert_answers(&cases).await;
}
