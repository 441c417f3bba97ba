use std::sync::Arc;

use chalkline::Service;
use chalkline_spec::api::{Activity, ResultsRequest};
use chalkline_spec::{Dashboard, Outcome};

use crate::command::Scratch;
use crate::desk::{Desk, HeldUp};

#[tokio::test(flavor = "multi_thread")]
async fn data_dashboards_conversations_and_plans_survive_a_restart() {
    let desk = Desk::new().await;
    desk.act("total sales").await;
    desk.plan("profit margin by region").await;
    let before = (desk.state(), desk.entries());
    std::fs::remove_file(desk.scratch.path("orders.csv")).unwrap();

    let desk = desk.restarted();
    assert_eq!((desk.state(), desk.entries()), before);
    desk.approve().await;
    let results = desk.service.results(&desk.id, &ResultsRequest::default()).await.unwrap();
    assert_eq!(results.widgets[0].table.as_ref().unwrap().figure(), Some(4650.0));

    desk.service.undo(&desk.id).await.unwrap();
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.state().dashboard, Dashboard::default());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_cut_off_by_a_crash_says_so_and_waits_to_be_resumed() {
    let planner = Arc::new(HeldUp::default());
    let desk = Desk::new().await.planned_by(planner.clone());
    let pending = desk.plan("a pie chart of sales by city").await;
    desk.service.approve(&desk.id, &pending.hash).unwrap();
    planner.arrived.notified().await;

    // A copy taken mid-run is what a crash would leave on disk.
    let scratch = Scratch::empty();
    for file in ["chalkline.sqlite", "chalkline.sqlite-wal"] {
        std::fs::copy(desk.scratch.path("data").join(file), scratch.path(file)).unwrap();
    }
    let after = Desk { service: Service::open(Some(&scratch.path(""))).unwrap(), id: desk.id, scratch };
    let state = after.state();
    assert_eq!((state.activity, state.pending, state.dashboard), (Activity::Idle, None, pending.preview));
    assert_eq!((after.report().outcome, state.can_resume), (Outcome::Stopped, true));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unreadable_file_changes_nothing() {
    let desk = Desk::new().await;
    let stored_files = || std::fs::read_dir(desk.scratch.path("data/datasets")).unwrap().count();
    let before = (desk.state(), stored_files());
    desk.scratch.write("broken.xlsx", b"PK\x03\x04 cut short");

    let refusal = desk.service.import(&desk.id, &desk.scratch.path("broken.xlsx"), "broken.xlsx").await.unwrap_err();
    assert!(refusal.code() == "unreadable_file" && refusal.to_string().contains("broken.xlsx"));
    assert_eq!((desk.state(), stored_files()), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_same_file_is_loaded_once_and_a_namesake_is_kept_apart() {
    let desk = Desk::new().await;
    let path = desk.scratch.path("orders.csv");
    desk.service.import(&desk.id, &path, "orders.csv").await.unwrap();
    desk.scratch.write("orders.csv", "Region,Sales\nNorth,1\nSouth,2\n");
    desk.service.import(&desk.id, &path, "orders.csv").await.unwrap();

    let loaded: Vec<_> = desk.state().datasets.into_iter().map(|dataset| (dataset.name, dataset.rows)).collect();
    assert_eq!(loaded, [("orders".to_owned(), 30), ("orders (2)".to_owned(), 2)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn serving_a_file_reopens_its_dashboard_and_leaves_others_alone() {
    let desk = Desk::new().await;
    desk.scratch.write("other.csv", "Team,Score\nRed,1\n");
    assert_ne!(desk.service.dashboard_for(&[desk.scratch.path("other.csv")]).unwrap(), desk.id);
    assert_eq!(desk.service.dashboard_for(&[desk.scratch.path("orders.csv")]).unwrap(), desk.id);
    assert_eq!(desk.service.dashboards().unwrap()[0].id, desk.id);
}
