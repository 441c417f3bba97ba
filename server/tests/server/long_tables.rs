//! A table too long to wait for is checked in the background, and work past the memory budget is refused.

use std::time::Duration;

use chalkline_spec::{Aggregate, Calculation, Dimension, Mark, Measure, Outcome, Query, Sort};
use serde_json::json;

use crate::command::Scratch;
use crate::desk::Desk;
use crate::served::Served;

const ROWS: u32 = 1_000_001;

fn tills() -> String {
    let row = |number: u32| format!("{},{}\n", ["Ayr", "Bath"][number as usize % 2], number % 1000);
    format!("Region,Sales\n{}", (0..ROWS).map(row).collect::<String>())
}

#[tokio::test(flavor = "multi_thread")]
async fn the_mark_follows_a_check_of_every_row_that_a_restart_cut_short() {
    let desk = Desk::with(&[("tills.csv", &tills())]).await;
    let desk = Desk { service: desk.service.with_background_checks(), ..desk };
    desk.act("total sales, and add a region filter").await;
    let widget = &"w1".into();
    assert_eq!((desk.report().outcome, desk.reviews()[0].mark(widget)), (Outcome::Done, Mark::Checking));
    assert!(desk.report().summary.contains("being recomputed"));

    let desk = desk.restarted();
    assert_eq!(desk.state().checked, []);
    while desk.state().review.is_some_and(|review| review.mark(widget) == Mark::Checking) {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    assert_eq!((desk.state().checked, desk.reviews()[1].mark(widget)), (vec![widget.clone()], Mark::Checked));
}

#[test]
fn under_a_cap_what_does_not_fit_is_refused_and_the_server_goes_on() {
    let scratch = Scratch::empty();
    let cap = "export POLARS_MAX_THREADS=2 TOKIO_WORKER_THREADS=2 RAYON_NUM_THREADS=2; ulimit -d 600000;";
    let Served { client, .. } = &Served::start_after(&scratch, cap, &["--memory", "100MB"]);
    let id = client.new_dashboard();
    let list = format!("[{}[1,2]]", "[1,2],".repeat(2_000_000));
    client.upload(&id, "list.json", list).assert_refused(422, "the budget is 100 MB");

    let rows: String = (0..400_000).map(|number| format!("Customer {number:06},{}\n", number % 10)).collect();
    assert_eq!(client.upload(&id, "sales.csv", format!("Customer,Sales\n{rows}Total,1800000\n")).status, 200);
    let dataset = &client.state(&id).datasets[0];
    assert_eq!((dataset.rows, dataset.columns[0].profile.distinct), (400_000, 400_000));

    let sales = Calculation::of(Aggregate::Sum, "Sales");
    let sales = Measure::new("Sales", sales, Default::default());
    let mut query = Query::new(dataset.id.clone(), vec![Dimension::of("Customer")], vec![sales]);
    let route = format!("POST /dashboards/{id}/query");
    let median = Measure::new("Median", Calculation::of(Aggregate::Median, "Sales"), Default::default());
    client
        .call(&route, json!(Query { measures: vec![median], ..query.clone() }))
        .assert_refused(400, "larger --memory");
    (query.sort, query.limit) = (Sort::Largest, Some(1));
    let first = client.ok(&route, json!(query));
    assert_eq!((&first["groups"], &first["rows"][0][0]), (&json!(400_000), &json!({"text": "Customer 000009"})));
}

#[test]
fn a_terminal_shows_the_first_of_very_many_groups_and_counts_the_rest() {
    let rows: String = (1..=6_000).map(|number| format!("Shop {number},{}\n", number * 3)).collect();
    let run = Scratch::with("a.csv", format!("Shop,Sales\n{rows}")).run(&["build", "a.csv", "--ask", "sales by shop"]);
    assert!(run.stdout.contains("Shop 6000") && run.stdout.contains("and 5,988 more rows"), "{}", run.stdout);
}

#[test]
fn a_budget_needs_its_unit() {
    let run = Scratch::with("a.csv", "a\n1\n").run(&["inspect", "a.csv", "--memory", "4"]);
    assert!(run.status == 2 && run.stderr.contains("such as 500MB or 4GB"), "{}", run.stderr);
}
