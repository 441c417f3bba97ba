use chalkline_spec::api::ResultsRequest;
use chalkline_spec::{Clause, Dimension, Outcome, Selected, Selection, Source};

use crate::desk::Desk;

/// Order 13 has no lines, and Dune has no orders. The lines come to 20, 45, 30, 10 and 40 after discount.
async fn trade() -> Desk {
    Desk::with(&[
        ("clients.csv", "client_id,company_name,country\nC1,Acme,Peru\nC2,Birch,Kenya\nC3,Cobalt,Peru\nC4,Dune,Nepal\n"),
        ("orders.csv", "order_id,client_id,order_date,postage\n10,C1,2024-01-05,7\n11,C2,2024-02-10,5\n12,C1,2024-04-20,3\n13,C3,2024-05-02,11\n"),
        ("goods.csv", "good_id,name,family\nG1,Rope,Hardware\nG2,Nail,Hardware\nG3,Soap,Household\n"),
        ("lines.csv", "order_id,good_id,price,quantity,discount\n10,G1,10,2,0\n10,G2,5,10,0.1\n11,G1,10,3,0\n11,G3,4,5,0.5\n12,G3,4,10,0\n"),
    ])
    .await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_reaches_across_tables_and_no_join_inflates_or_loses_a_figure() {
    let cases = [
        ("quantity by family", "Hardware 15; Household 15"),
        ("top 1 client by quantity", "Acme 22"),
        ("total postage", "26"),
        ("postage by country", "Peru 21; Kenya 5"),
        ("postage by family", "Hardware 12; Household 8"),
        ("how many clients", "4"),
        ("how many clients ordered Soap", "2"),
        ("quantity by quarter", "Q1 2024 20; Q2 2024 10"),
        ("number of orders by quarter | only Peru", "Q1 2024 1; Q2 2024 2"),
        ("number of orders by quarter | just the orders for Peru", "Q1 2024 1; Q2 2024 2"),
        ("number of orders by quarter | only Hardware", "Q1 2024 2"),
    ];
    trade().await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn revenue_is_worked_out_in_each_row_whether_it_is_spelt_out_or_not() {
    let cases = [
        ("price times quantity", "160"),
        ("takings: price x quantity, less the discount", "145"),
        ("sum of price * quantity * (1 - discount)", "145"),
        ("revenue by client", "Acme 105; Birch 40"),
        ("gross revenue", "160"),
        ("sum of line price x quantity by family", "Hardware 100; Household 60"),
    ];
    let desk = trade().await;
    desk.assert_answers(&cases).await;
    desk.act("total revenue").await;
    assert!(desk.report().assumptions.concat().contains("(1 − discount)"), "{:?}", desk.report());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filter_follows_relationships_in_both_directions() {
    let desk = trade().await;
    desk.act("total postage; total quantity; add a family filter").await;
    let filter = desk.state().dashboard.filters.remove(0);
    let clause = Clause::one_of(Dimension::of(&filter.column), vec!["Household".into()]);
    let selection = Selection(vec![Selected { source: Source::Filter(filter.id), dataset: filter.dataset, clause }]);
    let results =
        desk.service.results(&desk.id, &ResultsRequest { selection, ..ResultsRequest::default() }).await.unwrap();
    let figures: Vec<_> = results.widgets.iter().map(|result| result.table.as_ref().unwrap().figure()).collect();
    assert_eq!(figures, [Some(8.0), Some(15.0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dashboard_on_related_tables_leads_with_revenue_and_looks_up_its_groupings() {
    let desk = trade().await;
    desk.act("make me a dashboard").await;
    assert_eq!((desk.report().outcome, desk.report().unmet), (Outcome::Done, Vec::new()));
    let widgets = desk.state().dashboard.widgets;
    assert_eq!(desk.shown(&widgets[0]).await, "145");
    assert!(widgets.iter().any(|widget| widget.query.fields().contains(&"orders.order_date")));
}

#[tokio::test(flavor = "multi_thread")]
async fn tables_with_no_relationship_are_not_combined() {
    let desk =
        Desk::with(&[("rain.csv", "Town,Rainfall\nAyr,5\nEly,7\n"), ("tills.csv", "Clerk,Sales\nJo,1\nMo,2\n")]).await;
    desk.assert_refusals(&[("sales by town", "no relationship")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_participle_before_a_value_names_no_column_and_a_semicolon_parts_two_tables() {
    let parcels = "Courier Name,Courier Town,Destination,Kilos\nAl,Ely,Peru,1\nBo,Ely,Chad,2\nAl,Rye,Peru,4\n";
    let desk = Desk::with(&[("parcels.csv", parcels), ("staff.csv", "Team,Pay\nRed,5\nBlue,6\nRed,7\n")]).await;
    desk.assert_answers(&[("total kilos | only those couriered to Peru", "5")]).await;
    desk.act("total kilos; total pay by team").await;
    assert_eq!((desk.titles().len(), desk.report().unmet), (2, vec![]));
}
