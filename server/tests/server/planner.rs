use chalkline_spec::{Dashboard, GRID_COLUMNS, Kind, Outcome};

use crate::desk::Desk;

/// Sales total 1,000 and profit 150. Ticket T3 has two lines.
pub const SHOP: &str = "\
Ticket ID,Date,Region,Product,Sales,Profit,Rating,Returned
T1,2023-01-10,North,Tea,100,10,4.5,No
T2,2023-02-20,South,Café,200,50,3.5,Yes
T3,2023-04-05,North,Café,50,-10,2.5,No
T3,2023-04-05,North,Tea,150,30,4.5,No
T4,2024-01-15,,Jam,300,30,1.5,Yes
T5,2024-04-30,South,Tea,200,40,4.5,
";

fn titles(dashboard: &Dashboard) -> Vec<&str> {
    dashboard.widgets.iter().map(|widget| widget.title.as_str()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn figures_breakdowns_and_trends_give_the_numbers_worked_out_by_hand() {
    let cases = [
        ("what's our total revenue?", "1,000"),
        ("how many tickets", "5"),
        ("rating", "3.50"),
        ("median sales", "175"),
        ("proft by product", "Tea 80; Café 40; Jam 30"),
        ("profit margin by product", "Tea 17.8%; Café 16.0%; Jam 10.0%"),
        ("top 2 products by sales", "Tea 450; Jam 300"),
        ("sales by year", "2023 500; 2024 500"),
        ("quarterly sales in 2023", "Q1 2023 300; Q2 2023 200"),
        ("share of sales by product", "Tea 450 45.0%; Jam 300 30.0%; Café 250 25.0%"),
        ("returned rate", "40.0%"),
    ];
    Desk::with(&[("shop.csv", SHOP)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn conditions_keep_exactly_the_rows_that_they_name() {
    let cases = [
        ("sales of cafe", "250"),
        ("total sales excluding Tea", "550"),
        ("total sales where profit is over 30", "400"),
        ("total sales since April 2023", "700"),
        ("total sales where region is blank", "300"),
        ("sales by region, no blanks", "South 400; North 300"),
    ];
    Desk::with(&[("shop.csv", SHOP)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follow_up_changes_what_it_names_and_keeps_the_rest() {
    let cases = [
        ("sales by product | only North", "Tea 250; Café 50"),
        ("sales by product in 2023 | profit instead", "Café 40; Tea 40"),
        ("monthly sales of Tea | make it yearly", "2023 250; 2024 200"),
        ("sales by product for North | same for South", "Café 200; Tea 200"),
        ("sales by product | by returned instead", "Yes 500; No 300; (blank) 200"),
    ];
    Desk::with(&[("shop.csv", SHOP)]).await.assert_answers(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_9_what_the_data_cannot_answer_is_refused_and_nothing_stands_in() {
    let cases = [
        ("sales by warehouse", "warehouse"),
        ("total sales for Narnia", "Narnia"),
        ("average product", "does not hold quantities"),
        ("total sales in 2019", "no rows"),
        ("forecast sales by month", "forecast"),
        ("make me a churn dashboard", "churn"),
    ];
    Desk::with(&[("shop.csv", SHOP)]).await.assert_refusals(&cases).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn feedback_adds_removes_replaces_and_changes_charts() {
    let desk = Desk::new().await;
    desk.plan("sales by month; sales by region; profit by channel").await;
    for (feedback, expected) in [
        ("make the trend quarterly", ["Sales by quarter", "Sales by region", "Profit by channel"]),
        ("change sales by region to profit", ["Sales by quarter", "Profit by region", "Profit by channel"]),
        ("replace profit by channel with sales by city", ["Sales by quarter", "Profit by region", "Sales by city"]),
        ("group the city chart by channel instead", ["Sales by quarter", "Profit by region", "Sales by channel"]),
        ("remove the region chart and add total profit", ["Total profit", "Sales by quarter", "Sales by channel"]),
    ] {
        let pending = desk.revise(feedback).await;
        assert_eq!((titles(&pending.preview), &pending.plan.unmet), (expected.to_vec(), &Vec::new()), "{feedback}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dashboard_is_designed_for_any_shape_of_data_with_no_holes_and_no_failed_check() {
    let rows = |header: &str, row: fn(usize) -> String| {
        (0..60).map(row).fold(format!("{header}\n"), |all, one| all + &one + "\n")
    };
    let staff = rows("Employee ID,Team,Site,Hourly Rate,Salary,Left", |n| {
        let (team, site, left) =
            (["Red", "Blue", "Green"][n % 3], ["Leeds", "York"][n % 2], ["Yes", "No", "No", "No"][n % 4]);
        format!("{},{team},{site},{},{},{left}", 100 + n, 20 + n % 23, 30_000 + n * 370)
    });
    let poll = rows("Pet,Drink,Season", |n| {
        format!(
            "{},{},{}",
            ["Cat", "Dog", "Dog", "Fish"][n % 4],
            ["Tea", "Tea", "Milk"][n % 3],
            ["Wet", "Dry", "Dry", "Dry", "Wet"][n % 5]
        )
    });
    for (name, contents, figures) in [
        ("orders.csv", crate::desk::orders(), &["Total sales", "Total profit", "Profit margin", "Orders"][..]),
        ("staff.csv", staff, &["Active headcount", "Attrition rate", "Average salary (active)"]),
        ("poll.csv", poll, &["Records"]),
    ] {
        let desk = Desk::with(&[(name, &contents)]).await;
        let steps = desk.plan("Make me a dashboard").await.plan.steps.len();
        assert!((4..=10).contains(&steps), "{name} has {steps} steps");
        desk.approve().await;
        assert_eq!((desk.report().outcome, desk.reviews().len()), (Outcome::Done, 1), "{name}: {:?}", desk.reviews());
        let dashboard = desk.state().dashboard;
        assert_eq!(titles(&dashboard)[..figures.len()], *figures);
        assert!(dashboard.widgets.iter().filter(|widget| widget.kind != Kind::Kpi).count() >= 3, "{name}");
        let cells: u32 = dashboard.widgets.iter().map(|widget| widget.layout.w * widget.layout.h).sum();
        assert_eq!(cells, GRID_COLUMNS * dashboard.bottom(), "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_example_request_builds_on_an_empty_and_on_a_full_dashboard() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    for _ in 0..2 {
        let examples = desk.state().examples;
        assert!(examples.len() >= 3, "{examples:?}");
        for example in examples {
            desk.act(&example).await;
            assert_eq!((desk.report().outcome, desk.report().unmet), (Outcome::Done, Vec::new()), "{example}");
            desk.service.undo(&desk.id).await.unwrap();
        }
        desk.act("Make me a dashboard").await;
    }
}
