//! Writes that matter: who is asked, and what the plan says they would touch.

use chalkline::Actor;
use chalkline_spec::{BlockKind, Mode, Operation, Permission, WriteKind};

use crate::desk::Desk;

async fn with_a_figure() -> Desk {
    let desk = Desk::new().await;
    desk.act("total sales").await;
    desk
}

#[tokio::test(flavor = "multi_thread")]
async fn deleting_in_act_mode_asks_runs_or_is_blocked_as_settings_say() {
    for permission in [Permission::Ask, Permission::Allow, Permission::Deny] {
        let desk = with_a_figure().await;
        desk.set(|settings| settings.permissions.extend([(WriteKind::Delete, permission)]));
        let desk = desk.restarted();
        desk.act("remove it").await;
        assert_eq!(desk.titles().is_empty(), permission == Permission::Allow);
        if permission == Permission::Ask {
            assert!(desk.pending().plan.asks_permission);
            desk.approve().await;
            assert_eq!((desk.titles().len(), desk.state().pending), (0, None));
        } else if permission == Permission::Deny {
            assert_eq!(desk.pending().blocks[0].kind, BlockKind::Denied);
            assert_eq!(desk.service.approve(&desk.id, &desk.pending().hash).err().unwrap().code(), "plan_blocked");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approved_plan_does_not_ask_twice() {
    let desk = with_a_figure().await;
    assert_eq!(desk.plan("remove it").await.plan.writes, [WriteKind::Delete]);
    desk.approve().await;
    assert_eq!((desk.titles().len(), desk.state().pending), (0, None));
}

#[tokio::test(flavor = "multi_thread")]
async fn invariant_1_the_lock_outranks_every_permission() {
    let desk = with_a_figure().await;
    let removal = [Operation::RemoveWidget { id: "w1".into() }];
    let refusal = async || desk.service.edit(&desk.id, Actor::Agent, &removal).await.err().map(|error| error.code());
    assert_eq!(refusal().await, Some("not_permitted"));
    desk.set(|settings| settings.permissions = WriteKind::ALL.map(|kind| (kind, Permission::Allow)).into());
    desk.switch_to(Mode::Plan);
    assert_eq!(refusal().await, Some("plan_readonly"));
    desk.switch_to(Mode::Act);
    assert_eq!(refusal().await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn changing_a_measure_names_everything_built_on_it_and_nothing_else() {
    let desk = with_a_figure().await;
    for request in ["define Takings as SUM([Sales])", "define Tithe as [Takings] / 10", "tithe by region"] {
        desk.act(request).await;
    }
    desk.act("define takings as SUM([Sales]) + SUM([Profit])").await;
    let plan = desk.pending().plan;
    assert_eq!((plan.asks_permission, plan.writes), (true, vec![WriteKind::ChangeMeasure]));
    assert_eq!(plan.impact, ["The measure “Takings” changes. Built on it: the measure “Tithe” and “Tithe by region”."]);

    // South: (2,400 − 30) ÷ 10. North: (2,250 + 75) ÷ 10.
    desk.approve().await;
    assert_eq!(desk.shown(&desk.state().dashboard.widgets[1]).await, "South 237; North 232.50");
}
