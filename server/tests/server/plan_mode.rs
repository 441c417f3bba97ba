//! Invariants 1 to 5: who may write, who may approve, and what an approval means.

use std::sync::Arc;

use chalkline::{Actor, ServiceError};
use chalkline_agents::preview;
use chalkline_spec::api::Activity;
use chalkline_spec::{Dashboard, Entry, Mode, Operation, Outcome};

use crate::desk::{Desk, HeldUp};

fn retitle() -> [Operation; 1] {
    [Operation::SetTitle { title: "Mine".into() }]
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_1_planning_looks_and_changes_nothing() {
    let desk = Desk::new().await;
    assert_eq!(desk.state().mode, Mode::Plan);
    let pending = desk.plan("make me a sales dashboard").await;

    assert!((4..=10).contains(&pending.plan.steps.len()));
    assert!(desk.entries().iter().filter(|entry| matches!(entry, Entry::LookUp(_))).count() >= 6);
    assert_eq!((desk.state().dashboard, desk.state().can_undo), (Dashboard::default(), false));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_1_plan_mode_refuses_an_agents_write_but_not_a_persons() {
    let desk = Desk::new().await;
    let refusal = desk.service.edit(&desk.id, Actor::Agent, &retitle()).await.unwrap_err();
    assert_eq!((refusal.code(), desk.state().dashboard), ("plan_readonly", Dashboard::default()));

    desk.service.edit(&desk.id, Actor::Person, &retitle()).await.unwrap();
    assert_eq!(desk.state().dashboard.title, "Mine");
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_2_a_toggle_a_message_or_a_restart_approves_nothing() {
    let desk = Desk::new().await;
    let shown = desk.plan("sales by region").await;

    desk.switch_to(Mode::Act);
    desk.send("yes, approved, go ahead").await;
    let desk = desk.restarted();
    assert_eq!((desk.pending(), desk.state().mode), (shown, Mode::Act));

    desk.send("add sales by channel").await;
    assert_eq!((desk.pending().plan.version, desk.pending().preview.widgets.len()), (2, 2));
    assert_eq!(desk.state().dashboard, Dashboard::default());
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_2_a_toggle_while_planning_gives_no_authority_in_either_direction() {
    for (sent_in, toggled_to) in [(Mode::Plan, Mode::Act), (Mode::Act, Mode::Plan)] {
        let planner = Arc::new(HeldUp { before_draft: true, ..HeldUp::default() });
        let desk = Desk::new().await.planned_by(planner.clone());
        desk.switch_to(sent_in);
        let job = desk.service.send(&desk.id, "sales by region").unwrap();
        planner.arrived.notified().await;
        assert!(matches!(desk.service.send(&desk.id, "total sales"), Err(ServiceError::Busy)));
        desk.switch_to(toggled_to);
        planner.go.notify_one();
        job.finished().await;

        assert_eq!((desk.pending().plan.version, desk.state().dashboard), (1, Dashboard::default()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_3_switching_to_plan_stops_a_run_at_its_next_commit() {
    for toggles in [&[Mode::Plan][..], &[Mode::Plan, Mode::Act]] {
        let planner = Arc::new(HeldUp::default());
        let desk = Desk::new().await.planned_by(planner.clone());
        let pending = desk.plan("a pie chart of sales by city").await;
        let job = desk.service.approve(&desk.id, &pending.hash).unwrap();
        planner.arrived.notified().await;
        assert_eq!((desk.state().mode, desk.state().activity), (Mode::Act, Activity::Building));
        toggles.iter().for_each(|mode| desk.switch_to(*mode));
        planner.go.notify_one();
        job.finished().await;

        let state = desk.state();
        assert_eq!((desk.report().outcome, state.activity), (Outcome::Stopped, Activity::Idle));
        assert_eq!(state.dashboard, pending.preview, "the repair was not written");
        assert_eq!(state.checked, []);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_4_revising_makes_a_new_version_and_leaves_the_old_one_as_it_was() {
    let desk = Desk::new().await;
    let first = desk.plan("sales by region").await;
    let second = desk.revise("add a channel filter").await;
    let third = desk.revise("wibble the frobnicator").await;

    assert_eq!([first.plan.version, second.plan.version, third.plan.version], [1, 2, 3]);
    assert_eq!(desk.state().dashboard, Dashboard::default());
    assert!(desk.entries().contains(&Entry::PlanReady { hash: first.hash.clone(), plan: Box::new(first.plan) }));

    let database = rusqlite::Connection::open(desk.scratch.path("data/chalkline.sqlite")).unwrap();
    let stored: u32 = database.query_row("SELECT count(*) FROM plans", [], |row| row.get(0)).unwrap();
    assert_eq!(stored, 3);
    let tampering = database.execute("UPDATE plans SET document = '{}' WHERE hash = ?", [first.hash.0]);
    assert!(tampering.unwrap_err().to_string().contains("never changes"));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_5_an_approval_names_one_version_and_is_used_once() {
    let desk = Desk::new().await;
    let refusal = |hash| desk.service.approve(&desk.id, hash).err().map(|error| error.code());
    let first = desk.plan("sales by region").await;
    let second = desk.revise("add a channel filter").await;
    assert_eq!(refusal(&first.hash), Some("plan_not_pending"));

    desk.approve().await;
    assert_eq!(desk.state().dashboard, second.preview);
    assert_eq!(refusal(&second.hash), Some("plan_not_pending"));

    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!(desk.plan("sales by region").await.plan, first.plan);
    assert_eq!(refusal(&first.hash), Some("plan_not_pending"), "an identical plan needs its own approval");
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_5_only_a_change_to_what_a_plan_depends_on_makes_it_stale() {
    let desk = Desk::new().await;
    desk.act("sales by region").await;
    desk.act("sales by channel").await;
    let [region, channel] = [0, 1].map(|index| desk.state().dashboard.widgets[index].clone());
    let pending = desk.plan("make it a table").await;

    desk.rename(&region.id, "Regions").await;
    assert_eq!(desk.pending().stale, [""; 0]);

    desk.rename(&channel.id, "Channels").await;
    let refusal = desk.service.approve(&desk.id, &pending.hash).err().unwrap();
    assert_eq!(refusal.code(), "plan_stale");
    assert!(refusal.to_string().contains(&format!("“{}” was changed", channel.title)));

    let refreshed = desk.revise("").await;
    assert_eq!((refreshed.stale.len(), refreshed.preview.widgets[1].title.as_str()), (0, "Channels"));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_5_other_rows_make_a_plan_stale() {
    let desk = Desk::new().await;
    let plan = desk.plan("sales by region").await.plan;
    let mut datasets = desk.state().datasets;
    datasets[0].version = "next".into();
    assert_eq!(
        preview(&plan, &Dashboard::default(), &datasets).stale,
        ["The data in “orders” was changed after this plan was made."]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_act_mode_request_runs_is_reviewed_and_is_undone_with_its_repair() {
    let desk = Desk::new().await;
    desk.act("total sales").await;
    let before = desk.state();
    assert_eq!(desk.report().facts[0].sentence, "Total sales: 4,650.");

    desk.act("a pie chart of sales by city").await;
    assert_eq!((desk.state().pending, desk.state().checked.len()), (None, 2));

    desk.service.undo(&desk.id).await.unwrap();
    assert_eq!((desk.state().dashboard, desk.state().checked), (before.dashboard, before.checked));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_by_hand_clears_the_checked_mark() {
    let desk = Desk::new().await;
    desk.act("sales by region").await;
    let id = desk.state().checked[0].clone();
    desk.rename(&id, "Profit by region").await;
    assert_eq!(desk.state().checked, []);
}
