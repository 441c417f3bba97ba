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
