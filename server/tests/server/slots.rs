//! Files that a request names before they are loaded.

use chalkline::Arrival;
use chalkline_spec::api::Approval;
use chalkline_spec::{BlockKind, Status};

use crate::desk::Desk;

const REQUEST: &str = "total sales; total quota by team from quotas.csv";

#[tokio::test(flavor = "multi_thread")]
async fn an_unbound_slot_blocks_a_plan_until_its_risk_is_accepted() {
    let desk = Desk::new().await;
    desk.act(REQUEST).await;
    let pending = desk.pending();
    assert_eq!((pending.blocks[0].kind, desk.state().plans[0].status), (BlockKind::Unbound, Status::Drafting));
    assert_eq!(desk.service.approve(&desk.id, &pending.hash).err().unwrap().code(), "plan_blocked");

    let accepting = Approval { accept_unbound: true, ..Approval::default() };
    desk.service.approve_with(&desk.id, &pending.hash, accepting).unwrap().finished().await;
    assert_eq!(desk.titles(), ["Total sales"]);
    assert_eq!(
        desk.report().unmet,
        ["“quotas.csv” is not bound to any data, so this is left out: “total quota by team from quotas.csv”."]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn binding_a_file_of_any_name_plans_the_words_that_waited_and_keeps_the_feedback() {
    let desk = Desk::new().await;
    desk.plan(REQUEST).await;
    let hash = desk.revise("add a region filter").await.hash;
    desk.scratch.write("upload", "Team,Quota\nRed,100\nBlue,250\nRed,5\n");
    let file = Arrival { path: &desk.scratch.path("upload"), name: "goals.csv" };
    desk.service.bind_file(&desk.id, &hash, "quotas.csv", file).await.unwrap().finished().await;

    let pending = desk.pending();
    assert_eq!((pending.plan.version, pending.blocks, pending.plan.unmet), (3, vec![], vec![]));
    assert_eq!(
        (desk.shown(&pending.preview.widgets[1]).await.as_str(), pending.preview.filters.len()),
        ("Blue 250; Red 105", 1)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_loaded_file_or_a_value_that_looks_like_one_is_no_slot() {
    let desk =
        Desk::with(&[("web log.csv", "Page,Hits\nprices.csv,3\nhttps://shop.example/a,4\nprices.csv,2\n")]).await;
    desk.assert_answers(&[
        ("total hits from Web Log.csv", "9"),
        ("total hits for prices.csv", "5"),
        ("total hits for https://shop.example/a", "4"),
    ])
    .await;
}
