use chalkline_spec::{Kind, Outcome};

use crate::desk::Desk;
use crate::planner::SHOP;

/// Plant n is 10 + n tall and weighs 3n. The odd ones are in the shade.
fn plants() -> String {
    let row = |n: u32| format!("{},{},{}\n", 10 + n, f64::from(n) * 3.0 + 0.5, ["Sun", "Shade"][n as usize % 2]);
    (1..=40).map(row).fold("Height,Mass,Spot\n".to_owned(), |text, row| text + &row)
}

#[tokio::test(flavor = "multi_thread")]
async fn one_quantity_against_another_is_a_scatter_plot_that_later_words_can_change() {
    let desk = Desk::with(&[("plants.csv", &plants())]).await;
    for (request, title, multiples) in [
        ("is there a relationship between height and mass?", "Mass vs height", false),
        ("colour it by spot", "Mass vs height by spot", false),
        ("as small multiples", "Mass vs height by spot", true),
        ("only Shade", "Mass vs height by spot, Shade", true),
    ] {
        desk.act(request).await;
        assert_eq!((desk.report().outcome, desk.report().unmet), (Outcome::Done, Vec::new()), "{request}");
        let [widget] = &desk.state().dashboard.widgets[..] else { panic!("{request}") };
        assert_eq!((widget.kind, &*widget.title, widget.style.multiples), (Kind::Scatter, title, multiples));
    }
    assert!(desk.shown(&desk.state().dashboard.widgets[0]).await.starts_with("11 3.5 Shade 1; 13 9.5 Shade 1;"));
    desk.act("make it a table").await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "Shade 60.50 30");
}

#[tokio::test(flavor = "multi_thread")]
async fn words_about_order_and_about_the_rows_add_no_field() {
    let cases = [
        ("sales by product, order in ascending by the y axis", "Café 250; Jam 300; Tea 450"),
        ("sales by product, and list the names in descending order", "Tea 450; Jam 300; Café 250"),
        ("how many rows for each product, sort the total number from low to high", "Jam 1; Café 2; Tea 3"),
        ("a bar chart of the number of products", "Tea 3; Café 2; Jam 1"),
        ("number of products", "3"),
        ("sales by product | just the rows in the North, by returned instead", "No 300"),
        ("sales per year, 2023-2023", "2023 500"),
        ("total sales handled by South", "400"),
    ];
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.assert_answers(&cases).await;
    desk.assert_refusals(&[("total sales refunded to South", "refunded")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ban_on_pies_holds_in_later_revisions() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    assert_eq!(desk.plan("share of sales by product").await.preview.widgets[0].kind, Kind::Pie);
    desk.revise("no pie charts").await;
    let widgets = desk.revise("add share of sales by region").await.preview.widgets;
    assert_eq!(widgets.iter().map(|widget| widget.kind).collect::<Vec<_>>(), [Kind::Bar, Kind::Bar]);
}
