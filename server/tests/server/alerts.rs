use chalkline::{Actor, Arrival};
use chalkline_spec::{Alert, Grain, Operation, Routine, Side, Trigger};
use chrono::{TimeDelta, Utc};

use crate::desk::Desk;
use crate::webhook::Hook;

/// A row on thirty days each of three whole months, each selling that month's amount.
fn months(amounts: [u32; 3]) -> String {
    let days =
        [4, 5, 6].into_iter().zip(amounts).flat_map(|(month, amount)| (1..=30).map(move |day| (month, day, amount)));
    let rows =
        days.zip(0..).map(|((month, day, amount), number)| format!("A-{number},2024-0{month}-{day:02},{amount}\n"));
    rows.fold("Order ID,Date,Sales\n".to_owned(), |text, row| text + &row)
}

struct Watch {
    desk: Desk,
    hook: Hook,
}

impl Watch {
    async fn on(trigger: impl FnOnce(&Desk) -> Trigger) -> Self {
        let (desk, hook) = (Desk::with(&[("orders.csv", &months([10, 10, 10]))]).await, Hook::start().await);
        desk.set(|settings| settings.private_addresses = true);
        desk.act("total sales").await;
        let alert = Alert { trigger: trigger(&desk), channel: Some(hook.slack()), viewpoint: Default::default() };
        desk.service.set_routine(&desk.id, None, Routine::Alert(alert)).await.unwrap();
        Self { desk, hook }
    }

    /// Gives how many messages there have been.
    async fn after(&self, amounts: [u32; 3]) -> usize {
        let Desk { service, id, scratch } = &self.desk;
        scratch.write("next.csv", months(amounts));
        let file = Arrival { path: &scratch.path("next.csv"), name: "next.csv" };
        service.replace(id, &self.desk.state().datasets[0].id, file).await.unwrap().finished().await;
        service.attend(Utc::now()).await;
        self.hook.texts().len()
    }
}

fn above(desk: &Desk, value: f64) -> Trigger {
    Trigger::Threshold {
        widget: desk.state().dashboard.widgets.remove(0).id,
        side: Side::Above,
        value,
        or_equal: false,
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_threshold_fires_when_the_state_changes_and_not_on_each_refresh_or_restart() {
    let mut watch = Watch::on(|desk| above(desk, 930.0)).await;
    for (june, messages) in [(11, 0), (12, 1), (13, 1), (9, 2), (8, 2), (20, 3)] {
        assert_eq!(watch.after([10, 10, june]).await, messages, "{june}");
        watch.desk = watch.desk.restarted();
    }
    let texts = watch.hook.texts();
    assert!(texts[0].starts_with("Alert: “Total sales” is above 930\n\nTotal sales is 960"), "{texts:?}");
    assert!(texts[1].starts_with("No longer true") && texts[1].contains("870"), "{texts:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_sets_the_last_whole_period_against_the_one_before() {
    let falls = |desk: &Desk| {
        let widget = desk.state().dashboard.widgets.remove(0).id;
        Trigger::Change { widget, side: Some(Side::Below), by: 0.1, grain: Some(Grain::Month) }
    };
    let watch = Watch::on(falls).await;
    for (amounts, messages) in [([99, 10, 20], 0), ([1, 10, 9], 0), ([1, 10, 8], 1)] {
        assert_eq!(watch.after(amounts).await, messages, "{amounts:?}");
    }
    assert!(
        watch.hook.texts()[0].contains("Total sales is 240, against 300: ▼ 20.0% June 2024 vs May 2024"),
        "{:?}",
        watch.hook.texts()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn stale_data_fires_once_and_new_data_clears_it() {
    let watch = Watch::on(|desk| Trigger::Stale { dataset: desk.state().datasets.remove(0).id, hours: 24 }).await;
    for (hours, messages) in [(23, 0), (25, 1), (90, 1)] {
        watch.desk.service.attend(Utc::now() + TimeDelta::hours(hours)).await;
        assert_eq!(watch.hook.texts().len(), messages, "{hours}");
    }
    assert_eq!(watch.after([1, 2, 3]).await, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn none_fires_on_a_figure_that_fails_a_check_or_has_taken_anothers_place() {
    let watch = Watch::on(|desk| above(desk, 930.0)).await;
    let (desk, widget) = (&watch.desk, watch.desk.state().dashboard.widgets.remove(0).id);
    let trouble = || desk.state().routines.remove(0).trouble.unwrap();
    desk.rename(&widget, "Average sales").await;
    assert!(watch.after([50, 50, 50]).await == 0 && trouble().contains("fails a check"));

    desk.service.edit(&desk.id, Actor::Person, &[Operation::RemoveWidget { id: widget.clone() }]).await.unwrap();
    desk.act("number of orders").await;
    assert_eq!(desk.state().dashboard.widgets[0].id, widget);
    assert!(watch.after([60, 50, 50]).await == 0 && trouble().contains("another figure"));
}

#[tokio::test(flavor = "multi_thread")]
async fn its_end_does_not_overtake_an_alert_that_waits_for_another_try() {
    let watch = Watch::on(|desk| above(desk, 930.0)).await;
    watch.hook.statuses.lock().unwrap().push(503);
    assert_eq!([watch.after([50, 50, 50]).await, watch.after([1, 1, 1]).await], [1, 1]);
    watch.desk.service.attend(Utc::now() + TimeDelta::minutes(2)).await;
    assert_eq!(
        watch.hook.texts().iter().map(|text| text.starts_with("Alert")).collect::<Vec<_>>(),
        [true, true, false]
    );
}
