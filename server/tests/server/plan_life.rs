//! A plan's document, its statuses, and the ways in which it is answered or stopped.

use std::sync::Arc;

use chalkline_spec::api::{Activity, Approval};
use chalkline_spec::{BlockKind, Dashboard, Entry, Mode, Outcome, PlanHash, Status, StepDifference};
use serde_json::{Value as Json, json};

use crate::desk::{Desk, HeldUp};

fn statuses(desk: &Desk) -> Vec<Status> {
    desk.state().plans.iter().map(|plan_state| plan_state.status).collect()
}

/// A version's front matter and its body, from the data folder.
fn file(desk: &Desk, slug: &str, hash: &PlanHash) -> (Json, String) {
    let text =
        std::fs::read_to_string(desk.scratch.path(&format!("data/plans/{slug}_{}.plan.md", &hash.0[..8]))).unwrap();
    assert_eq!(text, desk.service.plan_markdown(&desk.id, hash).unwrap());
    let (front, body) = text.strip_prefix("---\n").unwrap().split_once("\n---\n").unwrap();
    (serde_saphyr::from_str(front).unwrap(), body.to_owned())
}

#[tokio::test(flavor = "multi_thread")]
async fn the_document_has_seven_labelled_chapters_and_its_to_dos_follow_the_run() {
    let planner = Arc::new(HeldUp::default());
    let desk = Desk::new().await.planned_by(planner.clone());
    let (hash, slug) =
        (desk.plan("total sales; a pie of sales by city").await.hash, "total-sales-a-pie-of-sales-by-city");
    let (front, body) = file(&desk, slug, &hash);
    assert_eq!((&front["overview"], &front["status"]), (&json!("Adds 2 widgets."), &json!("reviewing")));
    assert_eq!(
        front["todos"][0],
        json!({"id": "s1", "content": "Add a headline figure: sum of Sales", "status": "pending"})
    );
    let chapters: Vec<&str> = body.split("\n## ").skip(1).collect();
    assert_eq!(chapters.len(), 7);
    assert!(chapters[0].starts_with("1. Objective and scope\n\n*Agent judgement*"));
    assert!(
        chapters[1].contains("*System evidence*")
            && chapters[1].contains("| orders | orders.csv, 30 rows | City and Sales |")
    );
    assert!(chapters[2].contains("n0 --> n1") && chapters[2].contains("n2 --> n3"));

    let job = desk.service.approve(&desk.id, &hash).unwrap();
    planner.arrived.notified().await;
    let (front, body) = file(&desk, slug, &hash);
    assert_eq!((&front["status"], &front["todos"][1]["status"]), (&json!("approved"), &json!("completed")));
    assert!(body.contains("2 of 2 steps ran, and it is running"));
    planner.go.notify_one();
    job.finished().await;
    assert!(file(&desk, slug, &hash).1.contains("2 of 2 steps ran, and no check failed"));
}

#[tokio::test(flavor = "multi_thread")]
async fn markup_in_a_request_or_a_header_stays_text_in_the_document() {
    let desk = Desk::with(&[("a.csv", "Team,\"Pay <b>|`x`\"\nA,1\nB,2\nA,4\n")]).await;
    let request = "pay by team; \"] ![x](y)\n---\n# <script>";
    let hash = desk.plan(request).await.hash;
    let (front, body) = file(&desk, "pay-by-team-x-y-script", &hash);
    assert_eq!(front["name"], "Pay by team; \"] ![x](y) --- # <script>");
    assert!(body.contains(r#"> pay by team; "\] !\[x\](y) --- \# \<script\>"#) && body.contains(r"Pay \<b\>\|\`x\`"));
    assert!(!body.contains("<script>") && !body.contains("<b>"));
}

#[tokio::test(flavor = "multi_thread")]
async fn statuses_follow_each_answer_through_a_restart_and_any_two_versions_compare() {
    let desk = Desk::new().await;
    let first = desk.plan("total sales; sales by region").await.plan;
    let emptied = desk.revise("drop step 2; drop step 1").await;
    assert_eq!((statuses(&desk), emptied.blocks[0].kind), (vec![Status::Archived, Status::Drafting], BlockKind::Empty));
    let third = desk.revise("total sales; add a channel filter").await.plan;
    assert_eq!(statuses(&desk)[2], Status::Reviewing);
    desk.approve().await;
    let unwanted = desk.plan("total profit").await.hash;
    desk.service.abandon(&desk.id, &unwanted).unwrap();
    assert_eq!(statuses(&desk.restarted()), [Status::Archived, Status::Archived, Status::Approved, Status::Archived]);

    let differences = third.compared_with(&first);
    assert!(
        matches!(differences[..], [StepDifference::Same(_), StepDifference::Added(_), StepDifference::Removed(_)]),
        "{differences:?}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn editing_an_approved_plan_clears_its_approval_and_runs_nothing() {
    let desk = Desk::new().await;
    let approved = desk.plan("total sales; sales by region").await;
    desk.approve().await;
    desk.service.revise(&desk.id, &approved.hash, "drop step 1").unwrap().finished().await;

    assert_eq!((statuses(&desk), desk.pending().plan.version), (vec![Status::Archived, Status::Reviewing], 2));
    assert_eq!(desk.state().dashboard, approved.preview);
    desk.approve().await;
    assert_eq!(desk.titles(), ["Sales by region"]);
    assert!(desk.service.plan_markdown(&desk.id, &approved.hash).unwrap().contains("cleared the approval"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fresh_context_carries_only_the_request_and_the_plan() {
    let desk = Desk::new().await;
    desk.send("what are total sales?").await;
    let pending = desk.plan("sales by region").await;
    let fresh = Approval { fresh: true, ..Approval::default() };
    desk.service.approve_with(&desk.id, &pending.hash, fresh).unwrap().finished().await;

    let carried: Vec<Entry> =
        desk.entries().into_iter().skip_while(|entry| *entry != Entry::ConversationStarted).skip(1).take(2).collect();
    let plan = Entry::PlanReady { hash: pending.hash, plan: Box::new(pending.plan) };
    assert_eq!(carried, [Entry::Message { text: "sales by region".into() }, plan]);
    assert_eq!((desk.state().dashboard, statuses(&desk)), (pending.preview, vec![Status::Approved]));
}

#[tokio::test(flavor = "multi_thread")]
async fn slash_plan_enters_plan_mode_with_or_without_a_request() {
    let desk = Desk::new().await;
    desk.act("/plan").await;
    assert_eq!((desk.state().mode, desk.state().pending), (Mode::Plan, None));
    desk.act("/plan sales by region").await;
    assert_eq!((&*desk.pending().plan.request, desk.state().dashboard), ("sales by region", Dashboard::default()));
    assert_eq!(desk.restarted().state().mode, Mode::Plan);
}

#[tokio::test(flavor = "multi_thread")]
async fn stop_ends_planning_or_a_run_without_waiting_for_the_planner() {
    for (before_draft, widgets) in [(true, 0), (false, 1)] {
        let planner = Arc::new(HeldUp { before_draft, ..HeldUp::default() });
        let desk = Desk::new().await.planned_by(planner.clone());
        desk.switch_to(Mode::Act);
        let job = desk.service.send(&desk.id, "a pie chart of sales by city").unwrap();
        planner.arrived.notified().await;
        desk.service.stop(&desk.id).unwrap();
        job.finished().await;

        let state = desk.state();
        assert_eq!((desk.report().outcome, state.activity, state.mode), (Outcome::Stopped, Activity::Idle, Mode::Act));
        assert_eq!((state.dashboard.widgets.len(), state.checked.len()), (widgets, 0));
        assert!(
            state.dashboard.widgets.iter().all(|widget| widget.style.folds.is_empty()),
            "the repair was not written"
        );
    }
}
