//! Steps that are unticked, and plans that are amended or edited after approval.

use chalkline_spec::api::{PendingPlan, StepRequest};
use chalkline_spec::{Dashboard, Kind, Status, StepId};

use crate::desk::Desk;

const THREE: &str = "sales by region; profit by channel; sales by channel";

impl Desk {
    async fn tick(&self, step: &StepId, included: bool) -> PendingPlan {
        let request = StepRequest { step: step.clone(), included };
        self.service.tick(&self.id, &self.pending().hash, request).unwrap().finished().await;
        self.pending()
    }

    /// A pie of values that are not parts of a whole, with its repair approved.
    async fn amended() -> Self {
        let desk = Self::new().await;
        desk.plan("total sales; pie chart of profit by region").await;
        desk.approve().await;
        assert!(desk.pending().plan.amendment);
        desk.approve().await;
        desk
    }

    fn statuses(&self) -> Vec<Status> {
        self.state().plans.iter().map(|plan_state| plan_state.status).collect()
    }
}

fn titles(dashboard: &Dashboard) -> Vec<&str> {
    dashboard.widgets.iter().map(|widget| &*widget.title).collect()
}

fn leaves(pending: &PendingPlan) -> Vec<StepId> {
    pending.plan.leaves().into_iter().map(|leaf| leaf.id.clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn unticking_a_step_twice_drops_no_other_and_ticking_brings_it_back_in_its_place() {
    let desk = Desk::new().await;
    let first = desk.plan(THREE).await;
    let steps = leaves(&first);
    desk.tick(&steps[0], false).await;
    let twice = desk.tick(&steps[0], false).await;
    assert_eq!((leaves(&twice), twice.plan.step(&steps[0]).is_some()), (steps[1..].to_vec(), true));
    desk.tick(&steps[1], false).await;
    desk.tick(&steps[0], true).await;
    let last = desk.tick(&steps[1], true).await;
    assert_eq!(
        (leaves(&last), &last.preview, &last.plan.asks, &last.plan.offer),
        (steps, &first.preview, &first.plan.asks, &None)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unticked_step_outlasts_feedback_and_is_not_built() {
    let desk = Desk::new().await;
    let steps = leaves(&desk.plan(THREE).await);
    desk.tick(&steps[2], false).await;
    let revised = desk.revise("add profit by region").await;
    assert_eq!(titles(&revised.preview), ["Sales by region", "Profit by channel", "Profit by region"]);
    let back = desk.tick(&steps[2], true).await;
    assert_eq!(back.preview.widgets.len(), 4);
    assert!(back.plan.assumptions.iter().any(|line| line.contains("Say “add profit by region” again")));
    // Going through the feedback again goes through the ticks too.
    desk.send("undo that").await;
    desk.approve().await;
    assert_eq!(desk.titles(), ["Sales by region", "Profit by channel", "Profit by region"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipe_from_either_version_gives_the_dashboard_as_finally_approved() {
    let desk = Desk::amended().await;
    let kinds = |dashboard: &Dashboard| dashboard.widgets.iter().map(|widget| widget.kind).collect::<Vec<_>>();
    assert_eq!(kinds(&desk.state().dashboard), [Kind::Kpi, Kind::Bar]);
    for plan_state in desk.state().plans {
        let saved = desk.service.save_recipe(&desk.id, &plan_state.hash, "Monthly").unwrap();
        assert_eq!(saved.recipe.dashboard.widgets, desk.state().dashboard.widgets);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_takes_back_a_request_with_its_amendment() {
    let desk = Desk::amended().await;
    let built = desk.state().dashboard;
    desk.send("undo that").await;
    assert!(desk.titles().is_empty());
    desk.service.redo(&desk.id).await.unwrap();
    assert_eq!(desk.state().dashboard, built);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_abandoned_edit_leaves_the_plan_approved_and_an_approved_one_joins_its_recipe() {
    let desk = Desk::new().await;
    let first = desk.plan("sales by region").await.hash;
    desk.approve().await;
    let edit = async || desk.service.revise(&desk.id, &first, "add profit by channel").unwrap().finished().await;
    edit().await;
    desk.service.abandon(&desk.id, &desk.pending().hash).unwrap();
    assert_eq!(desk.statuses(), [Status::Approved, Status::Archived]);

    edit().await;
    let second = desk.pending().hash;
    desk.approve().await;
    assert_eq!(desk.statuses(), [Status::Archived, Status::Archived, Status::Approved]);
    let saved = desk.service.save_recipe(&desk.id, &second, "Monthly").unwrap();
    assert_eq!(titles(&saved.recipe.dashboard), ["Sales by region", "Profit by channel"]);
}
