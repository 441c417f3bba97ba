//! Downloads, from a server of the test's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Router;
use axum::routing::get;
use chalkline_spec::{BlockKind, Outcome, WriteKind};
use tokio::net::TcpListener;

use crate::desk::Desk;

/// Its address, and how often its table has been asked for.
async fn site() -> (String, Arc<AtomicUsize>) {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let table = async move || {
        counter.fetch_add(1, Ordering::SeqCst);
        "Team,Quota,Sales\nRed,100,7\nBlue,250,8\nRed,5,9\n"
    };
    let routes =
        Router::new().route("/quotas.csv", get(table)).route("/login", get(async || "<!DOCTYPE html><p>Sign in"));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    (address, visits)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_download_is_declared_and_happens_only_once_allowed_and_approved() {
    let ((site, visits), desk) = (site().await, Desk::new().await);
    let pending =
        desk.plan(&format!("fetch {site}/quotas.csv?v=2 (licence: CC BY 4.0) and show total quota by team")).await;
    let fetch = pending.plan.fetches().next().unwrap();
    assert_eq!(
        (&fetch.url, &*fetch.file, fetch.licence.as_deref()),
        (&format!("{site}/quotas.csv?v=2"), "quotas.csv", Some("CC BY 4.0"))
    );
    assert_eq!(
        (pending.blocks[0].kind, &*pending.blocks[0].reason),
        (BlockKind::Denied, "127.0.0.1 is a private address.")
    );
    assert_eq!(desk.service.approve(&desk.id, &pending.hash).err().unwrap().code(), "plan_blocked");

    desk.set(|settings| settings.private_addresses = true);
    assert_eq!((desk.pending().blocks.len(), visits.load(Ordering::SeqCst)), (0, 0));
    desk.approve().await;
    assert_eq!((visits.load(Ordering::SeqCst), desk.titles().len(), desk.pending().plan.version), (1, 0, 2));
    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[0]).await, "Blue 250; Red 105");
}

#[tokio::test(flavor = "multi_thread")]
async fn words_about_an_address_are_planned_on_its_data_and_not_on_what_was_loaded() {
    let ((site, _), desk) = (site().await, Desk::new().await);
    desk.set(|settings| settings.private_addresses = true);
    desk.plan(&format!("total sales from {site}/quotas.csv")).await;
    desk.approve().await;
    assert_eq!(desk.shown(&desk.pending().preview.widgets[0]).await, "24");
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_data_asks_first_names_its_impact_and_can_be_undone() {
    let ((site, visits), desk) = (site().await, Desk::new().await);
    desk.set(|settings| settings.private_addresses = true);
    desk.act("total sales").await;
    desk.act(&format!("replace orders with {site}/quotas.csv")).await;
    let plan = desk.pending().plan;
    assert_eq!((plan.asks_permission, plan.writes), (true, vec![WriteKind::ReplaceData, WriteKind::Fetch]));
    assert_eq!(plan.impact, ["The data in “orders” changes. Built on it: “Total sales”."]);
    assert_eq!(visits.load(Ordering::SeqCst), 0);

    desk.approve().await;
    let figure = desk.state().dashboard.widgets.remove(0);
    assert_eq!((&*desk.shown(&figure).await, desk.state().checked.len()), ("24", 1));
    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.shown(&figure).await, "4,650");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_download_that_fails_says_why_and_adds_nothing() {
    let ((site, _), desk) = (site().await, Desk::new().await);
    desk.set(|settings| settings.private_addresses = true);
    for (path, cause) in [("gone.csv", "404 Not Found"), ("login", "a web page")] {
        desk.plan(&format!("load {site}/{path}")).await;
        desk.approve().await;
        let report = desk.report();
        assert!(report.outcome == Outcome::Stopped && report.summary.contains(cause), "{}", report.summary);
        assert_eq!(desk.state().datasets.len(), 1);
    }
}
