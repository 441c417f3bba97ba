//! Words that have a plausible wrong reading, each with the right figure.

use crate::desk::Desk;

const VISITS: &str = "\
Visit,Day,Fitter,Grade ID,Grade Desc,Met deadline,Hourly price,Rental income,Spend
V1,2024-01-03,Asha,1,Junior,yes,10,100,7
V2,2024-01-09,Asha,2,Senior,no,30,200,11
V3,2024-02-04,Asha,1,Junior,yes,14,350,13
V4,2024-02-18,Bo,2,Senior,yes,12,420,17
V5,2024-03-02,Bo,1,Junior,no,40,510,19
V6,2024-03-21,Bo,1,Junior,yes,8,630,23
";

async fn visits() -> Desk {
    Desk::with(&[("visits.csv", VISITS)]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_word_opposite_to_a_flags_name_denies_it() {
    let cases = [
        ("how many visits met the deadline", "4"),
        ("how many visits missed the deadline", "2"),
        ("spend by fitter | only the ones that missed the deadline", "Bo 19; Asha 11"),
    ];
    visits().await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_code_is_shown_by_the_column_that_spells_it_out() {
    visits().await.assert_answers(&[("spend by grade", "Junior 62; Senior 28")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_participle_tests_each_row_and_not_the_averages() {
    let case = ("average hourly price by fitter | leave out anything priced above 25", "Asha 12; Bo 10");
    visits().await.assert_answers(&[case]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_breakdown_may_be_named_before_its_place() {
    let desk = visits().await;
    let whole = desk.answer(&["spend by fitter and grade"]).await;
    let cases = ["spend by fitter | add grade as a second breakdown", "spend by fitter | add grade to the legend"];
    desk.assert_answers(&cases.map(|case| (case, &*whole))).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_income_of_a_business_adds_up() {
    visits().await.assert_answers(&[("rental income by fitter", "Bo 1,560; Asha 650")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_part_of_a_term_or_a_word_for_a_look_is_no_answer() {
    let desk = Desk::with(&[("leads.csv", "Lead,Channel,Spend\nL1,Web,5\nL2,Post,7\nL3,Web,11\n")]).await;
    desk.assert_refusals(&[
        ("return on ad spend by channel", "sales divided by cost"),
        ("leads per vertical", "vertical"),
    ])
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_word_for_a_control_may_be_something_to_group_by() {
    let desk = Desk::with(&[("picks.csv", "Operator,Boxes\nAsha,5\nBo,7\nAsha,11\n")]).await;
    let answer = desk.answer(&["boxes for each picker"]).await;
    assert!(!answer.contains("filter"), "{answer}");
}

#[tokio::test(flavor = "multi_thread")]
async fn both_sides_of_a_versus_are_shown_though_each_is_in_its_own_table() {
    let desk = Desk::with(&[
        ("teams.csv", "team_id,team\n1,Red\n2,Blue\n"),
        ("actuals.csv", "team_id,actual_amount\n1,5.5\n1,7.5\n2,3.25\n2,4.75\n"),
        ("budget.csv", "team_id,budget_amount\n1,10.5\n1,9.5\n2,6.25\n2,2.75\n"),
    ])
    .await;
    desk.assert_answers(&[("budget vs actual by team", "Red 20 13; Blue 9 8")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_product_in_a_term_is_never_one_column_with_a_like_name() {
    let csv = "Lawyer,Hours,Rate ($/hr),Outcome\nAsha,2,100,Declined\nBo,3,150,Accepted\nAsha,4,120,Accepted\n";
    let cases = [("fees by lawyer", "Asha 680; Bo 450"), ("hours by lawyer | only the declined ones", "Asha 2")];
    Desk::with(&[("work.csv", csv)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thing_with_several_rows_is_counted_once() {
    let row = |n: u32| format!("S-{},{},{}.5\n", n.min(27), ["Air", "Sea"][usize::from(n > 20)], n * 7 % 31);
    let csv = (1..=30).map(row).fold("Shipment ID,Mode,Weight\n".to_owned(), |text, row| text + &row);
    let cases = [("how many shipments", "27"), ("shipments by mode", "Air 20; Sea 7"), ("how many rows", "30")];
    Desk::with(&[("shipments.csv", &csv)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn what_happened_to_a_thing_is_not_looked_for_in_its_name() {
    let row = |n: u32| format!("{} {n},{n}.5\n", if n < 3 { "The Man Who Borrowed Time" } else { "Field Notes" });
    let csv = (1..=70).map(row).fold("Title,Price\n".to_owned(), |text, row| text + &row);
    let desk = Desk::with(&[("books.csv", &csv)]).await;
    desk.assert_refusals(&[("how many books have never been borrowed", "borrowed")]).await;
    desk.assert_answers(&[("how many books have a title containing borrowed", "2")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_term_is_said_of_each_groups_total_and_uses_the_column_that_holds_it() {
    let csv = "Stall,Sales,Delivery cost,Profit\nFish,9.5,2,-7.5\nFish,8,1,3\nVeg,4,6.5,-1\nVeg,7,1,5\nTea,3,1,-2\n";
    let cases =
        ["which stalls are losing money?", "which stalls are unprofitable"].map(|ask| (ask, "Fish −4.50; Tea −2"));
    Desk::with(&[("market.csv", csv)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_best_are_those_who_bring_in_most_money() {
    let csv = "Client,Sales,Freight\nAsha,1.5,2\nAsha,2.5,1\nAsha,3,4.5\nBo,40.5,3\nCy,9,1\nCy,8,2\n";
    let cases = [
        ("top 2 clients", "Bo 40.50; Cy 17"),
        ("best clients", "Bo 40.50; Cy 17; Asha 7"),
        ("worst clients", "Asha 7; Cy 17; Bo 40.50"),
    ];
    Desk::with(&[("work.csv", csv)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_average_basket_is_a_whole_order_and_the_biggest_orders_are_no_date() {
    let csv = "Order ID,Order Date,Sales\nA1,2024-01-03,1.5\nA1,2024-01-03,2.5\nA1,2024-01-03,6\nB2,2024-02-09,20\n";
    let desk = Desk::with(&[("lines.csv", csv)]).await;
    desk.assert_answers(&[("average basket", "15")]).await;
    let answer = desk.answer(&["biggest orders"]).await;
    assert!(!answer.contains("2024"), "{answer}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_term_that_ends_in_value_is_not_the_largest_amount() {
    let csv = "Aisle,Stock Qty,Unit Price,Sales\nA,2,1.5,700\nA,10,2.5,800\nB,4,3.25,950\n";
    Desk::with(&[("shelves.csv", csv)]).await.assert_answers(&[("stock value by aisle", "A 28; B 13")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_column_named_like_a_row_groups_and_a_converted_number_passes_review() {
    let csv = "Line,Wait seconds\nA,100\nA,2000\nB,1700\nB,2500\nB,30\n";
    let desk = Desk::with(&[("calls.csv", csv)]).await;
    desk.assert_answers(&[("number of calls by line where wait is over 30 minutes", "A 1; B 1")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_grouping_that_only_the_files_name_has_is_not_dropped() {
    let desk = Desk::with(&[("big_depot_orders.csv", "Region,Sales\nNorth,5.5\nSouth,7\nNorth,11\n")]).await;
    desk.assert_refusals(&[("sales by depot", "depot")]).await;
}
