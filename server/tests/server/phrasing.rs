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
        ("the relationship between height and mass", "Mass vs height", false),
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
        ("pie of the share of rows that have sales over 150 by product", "Café 1 33.3%; Jam 1 33.3%; Tea 1 33.3%"),
        ("sales by product | just the rows in the North, by returned instead", "No 300"),
        ("sales per year, 2023-2023", "2023 500"),
        ("total sales handled by South", "400"),
        ("total sales refunded to South", "200"),
    ];
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    desk.assert_answers(&cases).await;
    desk.assert_refusals(&[("total sales rejected by South", "rejected")]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ban_on_pies_holds_in_later_revisions() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    assert_eq!(desk.plan("share of sales by product").await.preview.widgets[0].kind, Kind::Pie);
    desk.revise("no pie charts").await;
    let widgets = desk.revise("add share of sales by region").await.preview.widgets;
    assert_eq!(widgets.iter().map(|widget| widget.kind).collect::<Vec<_>>(), [Kind::Bar, Kind::Bar]);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_chart_can_be_asked_for_by_name() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    for (request, kind, first_row) in [
        ("box plot of sales by product", Kind::Box, "Café 50 87.50 125 162.50 200"),
        ("heatmap of sales by product and returned", Kind::Heatmap, "Café No 50"),
        ("treemap of sales by product", Kind::Treemap, "Tea 450"),
        ("funnel of sales by product", Kind::Funnel, "Tea 450"),
        ("waterfall of profit by year", Kind::Waterfall, "2023 80"),
        ("pivot table of sales by product and year", Kind::Pivot, "Café 2023 250"),
        ("combo chart of sales and profit by year", Kind::Combo, "2023 500 80"),
        ("scatter plot of total sales vs total profit by product", Kind::Scatter, "Café 250 40"),
    ] {
        desk.act(request).await;
        assert_eq!((desk.report().outcome, desk.report().unmet), (Outcome::Done, Vec::new()), "{request}");
        let widget = desk.state().dashboard.widgets.remove(0);
        assert_eq!((widget.kind, desk.shown(&widget).await.split("; ").next()), (kind, Some(first_row)), "{request}");
        desk.service.undo(&desk.id).await.unwrap();
    }
    desk.assert_answers(&[("box plot of sales by product | only Jam | profit instead", "Jam 30 30 30 30 30")]).await;
    desk.assert_refusals(&[("treemap of average sales by product", "adds up"), ("map of sales by region", "map")])
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_with_a_tables_initial_and_no_breaks_is_found_by_its_words() {
    let rows = "b_roomtype,b_payinstruct,b_nightrate,b_note\nroom,card,80,type\nsuite,cash,200,pay\nroom,cash,90,instructions\n";
    for (request, shown) in [
        ("highest night rate by room type", "suite 200; room 90"),
        ("number of rows by pay instruction", "cash 2; card 1"),
    ] {
        let desk = Desk::with(&[("stays.csv", rows)]).await;
        desk.act(request).await;
        assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, shown);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_term_of_several_words_is_read_whole() {
    let csv =
        "Campaign,Media spend,Revenue,Sold on\nAsh,100,150,2024-01-05\nElm,10,40,2024-02-05\nAsh,100,250,2024-03-05\n";
    let desk = Desk::with(&[("ads.csv", csv)]).await;
    desk.assert_answers(&[
        ("return on ad spend by campaign", "Elm 4; Ash 2"),
        ("the best campaign by return on ad spend", "Elm 4; Ash 2"),
    ])
    .await;
}

fn visits() -> String {
    let row = |n: u32| format!("{},{},{},{}\n", 9000 + n, 700 + n % 13, ["Ayr", "Bath", "Cork"][n as usize % 3], n * 3);
    format!("Visit ID,PatientID,Clinic,Fee\n{}", (0..40).map(row).collect::<String>())
}

async fn all_shown_after(requests: &[&str]) -> Vec<String> {
    let (desk, mut shown) = (Desk::with(&[("visits.csv", &visits())]).await, Vec::new());
    for request in requests {
        desk.act(request).await;
    }
    for widget in &desk.state().dashboard.widgets {
        shown.push(desk.shown(widget).await);
    }
    shown
}

#[tokio::test(flavor = "multi_thread")]
async fn a_count_that_is_asked_for_later_stands_beside_the_chart() {
    for (request, expected) in [
        ("number of patients", &["Ayr 819; Cork 780", "13"][..]),
        ("distinct count of patients", &["Ayr 819; Cork 780", "13"]),
        ("count of visits", &["Ayr 819; Cork 780", "40"]),
        ("count visits by clinic", &["Ayr 819; Cork 780", "Ayr 14; Bath 13; Cork 13"]),
        ("by number of visits", &["Ayr 14; Bath 13"]),
        ("number of visits instead", &["Ayr 14; Bath 13"]),
    ] {
        assert_eq!(all_shown_after(&["top 2 clinics by fee", request]).await, expected, "{request}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_later_item_of_a_list_never_takes_the_place_of_an_earlier_one() {
    for (request, expected) in [
        ("top 2 clinics by fee; number of patients", &["13", "Ayr 819; Cork 780"][..]),
        ("average fee; visits by clinic", &["58.50", "Ayr 14; Bath 13; Cork 13"]),
        ("total fee by clinic; visits", &["40", "Ayr 819; Cork 780; Bath 741"]),
        ("total fee; by clinic", &["Ayr 819; Cork 780; Bath 741"]),
    ] {
        assert_eq!(all_shown_after(&[request]).await, expected, "{request}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_and_the_last_of_some_dates_are_figures_of_their_own() {
    let loans = "Branch,Loan Date,Due Date,Fine\nEast,2024-03-09,2024-04-01,2\nEast,2024-01-17,2024-05-20,3\n\
        West,2024-02-02,2024-02-28,7\nEast,2024-02-11,2024-03-03,1\nWest,2024-01-05,2024-03-15,4\n";
    for (request, title, expected) in [
        ("first loan date by branch", "Earliest loan date by branch", vec!["2024-01-17", "2024-01-05"]),
        ("last due date by branch", "Latest due date by branch", vec!["2024-05-20", "2024-03-15"]),
        ("first and last loan date by branch", "", vec!["2024-01-17", "2024-03-09", "2024-01-05", "2024-02-02"]),
        ("earliest and latest due date by branch", "", vec!["2024-03-03", "2024-05-20", "2024-02-28", "2024-03-15"]),
    ] {
        let desk = Desk::with(&[("loans.csv", loans)]).await;
        desk.act("fine by branch").await;
        desk.act(request).await;
        let [fines, dates] = &desk.state().dashboard.widgets[..] else { panic!("{request}: not two widgets") };
        assert_eq!(desk.shown(fines).await, "West 11; East 6");
        let rows = desk.service.query(&desk.id, &dates.query).await.unwrap().rows;
        let shown = rows.iter().flatten().filter_map(|cell| Some(cell.as_date()?.to_string()));
        assert_eq!(Vec::from_iter(shown), expected, "{request}");
        assert!(dates.title.starts_with(title), "{}", dates.title);
    }
}
