//! Everyday ways of putting things, on data that the other planner tests do not use.

use crate::desk::Desk;

const VISITS: &str = "\
Patient ID,Seen On,Sex,Age,Wait Minutes,Fee,Year Joined,Length of Stay
P1,2024-01-10,F,70,10,100,1999,1
P1,2024-03-20,F,70,20,200,1999,2
P2,2024-04-05,M,30,60,400,2015,3
P3,2024-05-30,F,41,30,900,2020,10
P2,2024-12-02,M,30,5,1600,2015,14
";

#[tokio::test(flavor = "multi_thread")]
async fn everyday_phrases_keep_the_rows_and_the_measure_that_they_name() {
    let cases = [
        ("average fee for female patients", "400"),
        ("total fee for patients over 65", "300"),
        ("total fee between March and May", "1,500"),
        ("total fee from December to January", "1,700"),
        ("average wait time by sex", "M 32.50; F 20"),
        ("total fee revenue", "3,200"),
        ("how many visits over 500", "2"),
        ("total fee where joined before 2016", "2,300"),
        ("average LOS", "6"),
    ];
    Desk::with(&[("visits.csv", VISITS)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_column_that_counts_things_outranks_a_file_named_for_them() {
    let desk = Desk::with(&[("loaves.csv", "Oven,Loaves\nA,120\nA,75\nB,310\n")]).await;
    desk.assert_answers(&[("how many loaves in total?", "505")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn days_between_a_moment_and_a_date_are_whole() {
    let rows = "Ref,Booked,Arrived\nA,2024-01-01 18:00:00,2024-01-03\nB,2024-01-02 06:00:00,2024-01-08\n";
    let desk = Desk::with(&[("stays.csv", rows)]).await;
    desk.assert_answers(&[("average days from booked to arrived", "4 days")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_column_with_a_vague_name_is_not_lost_to_another_table() {
    let sales = "Sale ID,Shop ID,Amount\n1,S1,10\n2,S1,20\n3,S2,40\n4,S3,80\n";
    let desk = Desk::with(&[
        ("sales.csv", sales),
        ("shops.csv", "Shop ID,Country,Staff\nS1,Wales,3\nS2,Wales,5\nS3,France,9\n"),
    ])
    .await;
    desk.act("total amount; total staff by country").await;
    let widgets = desk.state().dashboard.widgets;
    assert_eq!([desk.shown(&widgets[0]).await, desk.shown(&widgets[1]).await], ["150", "France 9; Wales 8"]);
}
