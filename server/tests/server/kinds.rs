use chalkline_spec::{Kind, Outcome, Selection, Table, Value, Widget};

use crate::desk::Desk;
use crate::planner::SHOP;

/// Acts on the requests, and gives the one widget with the result that it draws.
async fn built(requests: &[&str]) -> (Widget, Table) {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    for request in requests {
        desk.act(request).await;
        assert_eq!((desk.report().outcome, desk.report().unmet), (Outcome::Done, Vec::new()), "{request}");
    }
    let state = desk.state();
    let [widget] = &state.dashboard.widgets[..] else { panic!("{requests:?} made several widgets") };
    let table = desk.service.query(&desk.id, &widget.drawn_query(&Selection::default())).await.unwrap();
    (widget.clone().with_colours(state.datasets.first()), table)
}

fn numbers(table: &Table) -> Vec<f64> {
    table.rows.iter().flatten().filter_map(Value::as_f64).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_is_built_by_its_name() {
    for (request, kind, expected) in [
        ("funnel of sales by product", Kind::Funnel, &[450.0, 300.0, 250.0][..]),
        ("treemap of sales by product", Kind::Treemap, &[450.0, 300.0, 250.0]),
        ("waterfall of profit by product", Kind::Waterfall, &[80.0, 40.0, 30.0]),
        ("combo chart of sales and profit by year", Kind::Combo, &[500.0, 80.0, 500.0, 70.0]),
        ("box plot of sales", Kind::Box, &[50.0, 112.5, 175.0, 200.0, 300.0]),
    ] {
        let (widget, table) = built(&[request]).await;
        assert_eq!((widget.kind, &numbers(&table)[..]), (kind, expected), "{request}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_histogram_is_added_beside_a_breakdown_of_the_same_column() {
    let rows: String =
        (1..=60).map(|number| format!("{},{}\n", ["Tea", "Jam"][number % 2], number * 37 % 101)).collect();
    for request in ["sales by product; histogram of sales", "sales by product; a histogram of sales"] {
        let desk = Desk::with(&[("shop.csv", &format!("Product,Sales\n{rows}"))]).await;
        desk.act(request).await;
        let kinds: Vec<Kind> = desk.state().dashboard.widgets.iter().map(|widget| widget.kind).collect();
        assert_eq!(kinds, [Kind::Bar, Kind::Histogram], "{request}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_box_plot_stays_one_under_a_follow_up() {
    let (widget, table) = built(&["box plot of sales by product", "only Tea"]).await;
    assert_eq!((widget.kind, numbers(&table)), (Kind::Box, vec![100.0, 125.0, 150.0, 175.0, 200.0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn totals_are_worked_out_from_the_rows() {
    let (_, pivot) = built(&["pivot table of median sales by product and year"]).await;
    assert_eq!(
        pivot.also.iter().map(numbers).collect::<Vec<_>>(),
        [&[125.0, 300.0, 150.0][..], &[125.0, 250.0], &[175.0]]
    );
    // Ticket T3 is under two products, and counts once.
    let (widget, table) = built(&["table of number of tickets by product with totals", "add data bars"]).await;
    assert_eq!(
        (numbers(&table), numbers(&table.also[0]), widget.style.cell_bars),
        (vec![3.0, 2.0, 1.0], vec![5.0], true)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn extras_are_added_by_name() {
    let (stacks, _) = built(&["100% stacked bar chart of sales by product and region"]).await;
    assert!(stacks.style.full_stacks);
    let (bars, _) = built(&["profit margin by product", "add a target line at 15%"]).await;
    assert_eq!(bars.style.references[0].value, 0.15);
    let (figure, table) = built(&["total sales with a target of 1200", "add a sparkline"]).await;
    assert_eq!((figure.style.references[0].value, numbers(&table.also[0]).iter().sum()), (1_200.0, 1_000.0));
    let (other, _) = built(&["sales by product with a reference line at 300", "profit instead"]).await;
    assert_eq!(other.style.references, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn colours_belong_to_every_value_of_the_column_whatever_the_filter() {
    let (pie, _) = built(&["pie of sales by region", "only Tea"]).await;
    assert_eq!(pie.style.colour_keys, ["North".into(), "South".into(), Value::Null]);
}

#[tokio::test(flavor = "multi_thread")]
async fn pies_doughnuts_and_bubbles_are_told_apart() {
    assert!(built(&["pie chart of sales by product", "only 2024"]).await.0.style.solid);
    assert!(!built(&["pie chart of sales by product", "make it a donut"]).await.0.style.solid);
    let desk = Desk::with(&[("firms.csv", "Sector,Sales,Profit,Units\nA,10,1,7\nA,20,2,3\nB,5,4,1\n")]).await;
    desk.act("bubble chart of profit vs sales by sector, sized by units").await;
    let widget = desk.state().dashboard.widgets.remove(0);
    let table = desk.service.query(&desk.id, &widget.query).await.unwrap();
    assert_eq!((widget.kind, numbers(&table)), (Kind::Scatter, vec![30.0, 3.0, 10.0, 5.0, 4.0, 1.0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_list_of_measures_stays_with_its_kind_and_semicolons_part_figures() {
    let (widget, _) = built(&["add a combo chart of sales and profit margin by year"]).await;
    assert_eq!((widget.kind, widget.query.measures.len()), (Kind::Combo, 2));
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.act("total sales with a sparkline; total profit with a target of 200; profit margin").await;
    let targets: Vec<usize> =
        desk.state().dashboard.widgets.iter().map(|widget| widget.style.references.len()).collect();
    assert_eq!(targets, [0, 1, 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_column_listed_beside_a_formula_that_uses_it_is_shown_too() {
    let (_, table) = built(&["table of sales, profit and profit margin by year"]).await;
    assert_eq!(numbers(&table), [500.0, 80.0, 0.16, 500.0, 70.0, 0.14]);
}
