//! The clock is the test's, so years pass at once.

use chalkline::Actor;
use chalkline_spec::api::{SendingStatus, Viewpoint};
use chalkline_spec::{
    Channel, Clause, Delivery, Dimension, Entry, Operation, Routine, RoutineId, Schedule, Selected, Selection, Source,
};
use serde_json::json;

use crate::command::Scratch;
use crate::desk::Desk;
use crate::served::{Served, eventually};
use crate::webhook::Hook;

impl Desk {
    pub async fn round_at(&self, moment: &str) {
        self.service.attend(format!("{moment}:00Z").parse().unwrap()).await;
    }

    fn outcomes(&self) -> Vec<SendingStatus> {
        self.service.sendings(&self.id).unwrap().iter().rev().map(|sending| sending.status).collect()
    }

    async fn deliver(&self, channel: Channel, [cron, zone]: [&str; 2], viewpoint: Viewpoint) -> RoutineId {
        let schedule = Schedule { cron: cron.to_owned(), zone: zone.to_owned() };
        let routine = Routine::Delivery(Delivery { schedule, channel, viewpoint, attachment: None });
        self.service.set_routine(&self.id, None, routine).await.unwrap().id
    }
}

pub async fn hooked(request: &str) -> (Desk, Hook) {
    let desk = Desk::new().await;
    desk.set(|settings| settings.private_addresses = true);
    desk.act(request).await;
    (desk, Hook::start().await)
}

#[tokio::test(flavor = "multi_thread")]
async fn neither_a_restart_nor_a_change_of_the_clock_skips_or_repeats_one() {
    let (mut desk, hook) = hooked("total sales").await;
    desk.deliver(hook.slack(), ["0 8 * * 1", "America/New_York"], Viewpoint::default()).await;
    // 7 January 2092 is a Monday, and 08:00 there is 13:00 in UTC.
    for (moment, sent) in [
        ("2092-01-01T00:00", 1),
        ("2092-01-07T12:59", 1),
        ("2092-01-07T13:00", 2),
        ("2092-01-07T12:30", 2),
        ("2092-01-07T13:01", 2),
        ("2092-01-15T09:00", 3),
        ("2095-06-01T00:00", 4),
        ("2092-01-16T00:00", 4),
        ("2092-01-21T13:00", 5),
    ] {
        desk = desk.restarted();
        desk.round_at(moment).await;
        assert_eq!(hook.texts().len(), sent, "{moment}");
    }
    assert!(
        hook.texts()[1].contains("7 Jan 2092") && hook.texts()[1].contains("Total sales: 4,650"),
        "{:?}",
        hook.texts()
    );
    let log = desk.service.sendings(&desk.id).unwrap();
    assert!(
        log[1].detail.contains("earlier times") && log[2].detail.contains("Due on 14 Jan 2092 08:00 EST"),
        "{log:?}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_hour_that_summer_time_skips_or_repeats_comes_once() {
    // In 2092, London's clocks skip 01:30 on 30 March, and have it twice on 26 October.
    for day in ["2092-03-30", "2092-10-26"] {
        let (desk, hook) = hooked("total sales").await;
        desk.deliver(hook.slack(), ["30 1 * * *", "london"], Viewpoint::default()).await;
        desk.round_at(&format!("{day}T00:00")).await;
        for time in ["00:31", "01:01", "01:15", "01:31", "02:31"] {
            desk.round_at(&format!("{day}T{time}")).await;
        }
        assert_eq!(hook.texts().len(), 2, "{day}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_passing_failure_is_tried_again_and_a_lasting_one_is_told() {
    let (desk, hook) = hooked("total sales").await;
    desk.deliver(hook.slack(), ["0 0 * * *", "UTC"], Viewpoint::default()).await;
    *hook.statuses.lock().unwrap() = vec![404, 200, 429, 503];
    for (time, posts) in [("00:00", 1), ("00:00", 1), ("00:01", 2), ("00:05", 2), ("00:06", 3), ("23:00", 3)] {
        desk.round_at(&format!("2092-01-01T{time}")).await;
        assert_eq!((hook.texts().len(), desk.state().routines[0].trouble.is_some()), (posts, posts < 3), "{time}");
    }
    desk.round_at("2092-01-02T00:00").await;
    desk.round_at("2092-01-02T09:00").await;
    assert_eq!(desk.outcomes(), [SendingStatus::Sent, SendingStatus::Failed]);
    assert!(desk.state().routines[0].trouble.as_ref().unwrap().contains("404"));
    assert!(!format!("{:?}", (desk.service.sendings(&desk.id), desk.entries())).contains("Secret"));
}

#[tokio::test(flavor = "multi_thread")]
async fn one_whose_checks_fail_is_held_until_it_is_mended_and_sent_again() {
    let (desk, hook) = hooked("total sales").await;
    let routine = desk.deliver(hook.slack(), ["0 0 * * *", "UTC"], Viewpoint::default()).await;
    let widget = desk.state().dashboard.widgets.remove(0);
    desk.rename(&widget.id, "Average profit").await;
    desk.round_at("2092-01-01T00:00").await;
    assert!(
        matches!(desk.entries().pop(), Some(Entry::DataChanged { summary }) if summary.starts_with("A delivery was held. 1 check failed."))
    );
    assert_eq!(desk.service.send_test(&desk.id, &routine).await.unwrap()[0].status, SendingStatus::Held);
    assert_eq!(hook.texts(), [""; 0]);

    desk.rename(&widget.id, "Total sales").await;
    let held = desk.service.sendings(&desk.id).unwrap().pop().unwrap();
    assert_eq!(desk.service.send_again(&desk.id, held.id).await.unwrap().status, SendingStatus::Sent);
    assert_eq!((hook.texts().len(), desk.state().routines.remove(0).trouble), (1, None));
}

#[tokio::test(flavor = "multi_thread")]
async fn it_goes_under_its_selection_with_text_as_text_and_never_without_that_selection() {
    let (desk, hook) = hooked("total sales; add a region filter").await;
    let edit = async |operation| desk.service.edit(&desk.id, Actor::Person, &[operation]).await.unwrap();
    edit(Operation::SetTitle { title: "<!channel> *R&D*".to_owned() }).await;
    let filter = desk.state().dashboard.filters.remove(0);
    let clause = Clause::one_of(Dimension::of("Region"), vec!["North".into()]);
    let selection =
        Selection(vec![Selected { source: Source::Filter(filter.id.clone()), dataset: filter.dataset, clause }]);
    let viewpoint = Viewpoint { selection, ..Viewpoint::default() };
    let mut routines = Vec::new();
    for channel in [hook.slack(), Channel::Teams { url: hook.url.clone() }] {
        routines.push(desk.deliver(channel, ["0 0 * * *", "UTC"], viewpoint.clone()).await);
        desk.service.send_test(&desk.id, routines.last().unwrap()).await.unwrap();
    }
    let [slack, teams] = hook.posts.lock().unwrap().clone().try_into().unwrap();
    let text = slack["text"].as_str().unwrap();
    assert!(text.starts_with("[Test] &lt;!channel&gt; *R&amp;D*") && slack["mrkdwn"] == false, "{slack}");
    assert!(text.contains("Total sales: 2,250") && text.contains("Filters: Region is North"), "{text}");
    let figure = &teams["attachments"][0]["content"]["body"][1]["inlines"][1];
    assert_eq!(
        (&teams["type"], &figure["type"], &figure["text"]),
        (&json!("message"), &json!("TextRun"), &json!("2,250"))
    );

    edit(Operation::RemoveFilter { id: filter.id }).await;
    let held = desk.service.send_test(&desk.id, &routines[0]).await.unwrap().remove(0);
    assert!(held.status == SendingStatus::Held && held.detail.contains("Region is North"), "{held:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_webhook_follows_the_rules_for_fetching() {
    let (desk, hook) = hooked("total sales").await;
    let routine = desk.deliver(hook.slack(), ["0 0 * * *", "UTC"], Viewpoint::default()).await;
    desk.set(|settings| settings.private_addresses = false);
    assert!(desk.service.send_test(&desk.id, &routine).await.unwrap()[0].detail.contains("private address"));
    let same = desk.state().routines.remove(0).routine;
    assert!(desk.service.set_routine(&desk.id, None, same).await.is_err() && hook.texts().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_kill_in_mid_send_is_logged_as_a_doubt_and_nothing_goes_twice() {
    let (scratch, hook) = (Scratch::empty(), Hook::start().await);
    hook.statuses.lock().unwrap().push(0);
    let served = Served::start(&scratch, &[]);
    let (client, id) = (served.client.clone(), served.client.build("total sales"));
    client.ok("PUT /settings", json!({"private_addresses": true}));
    let trigger =
        json!({"when": "threshold", "widget": client.state(&id).dashboard.widgets[0].id, "side": "above", "value": 1});
    client.ok(
        &format!("POST /dashboards/{id}/routines"),
        json!({"type": "alert", "trigger": trigger, "channel": hook.slack()}),
    );
    eventually(|| hook.texts().pop());
    drop(served);

    let Served { client, .. } = &Served::start(&scratch, &[]);
    let log = || client.ok(&format!("GET /dashboards/{id}/sendings"), json!(null));
    let sending = eventually(|| Some(log()[0].clone()).filter(|sending| sending["status"] != "sending"));
    assert!(
        sending["status"] == "in_doubt" && sending["detail"].as_str().unwrap().contains("may or may not"),
        "{sending}"
    );
    assert_eq!((hook.texts().len(), log().as_array().unwrap().len()), (1, 1));
}
