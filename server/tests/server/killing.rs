//! SIGKILL at a hundred random moments. Each round ends by checking a restarted server.

use std::thread;
use std::time::{Duration, Instant};

use chalkline_spec::api::State;
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::orders;
use crate::served::{Client, Served};

struct Victim {
    served: Option<Served>,
    scratch: Scratch,
    random: fastrand::Rng,
}

impl Victim {
    fn new(seed: u64) -> Self {
        let scratch = Scratch::empty();
        Self { served: Some(Served::start(&scratch, &[])), scratch, random: fastrand::Rng::with_seed(seed) }
    }

    fn client(&self) -> Client {
        self.served.as_ref().unwrap().client.clone()
    }

    /// Kills and restarts the server while `work` runs. Early moments, where most commits are, are the likeliest.
    fn kill_within<T: Send>(&mut self, span: Duration, work: impl FnOnce(Client) -> T + Send) -> T {
        let (client, wait) = (self.client(), span.mul_f64(self.random.f64().powi(2)));
        let outcome = thread::scope(|scope| {
            let working = scope.spawn(|| work(client));
            thread::sleep(wait);
            self.served = None;
            working.join().unwrap()
        });
        self.served = Some(Served::start(&self.scratch, &[]));
        outcome
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn is_acknowledged(client: &Client, route: &str, body: impl AsRef<[u8]>) -> bool {
    client.try_send(route, body).is_ok_and(|reply| {
        assert!(reply.status < 300, "{reply:?}");
        true
    })
}

#[test]
fn a_killed_import_is_whole_or_leaves_nothing() {
    let mut victim = Victim::new(1);
    let import = |client: &Client, id: &str, file: u64| {
        let rows: String = (0..300).map(|row| format!("Shop {},{}\n", row % 7, row + file)).collect();
        is_acknowledged(client, &format!("POST /dashboards/{id}/files?name=f{file}.csv"), format!("Shop,Units\n{rows}"))
    };
    let id = victim.client().new_dashboard();
    let ((), span) = timed(|| (0..3).for_each(|file| assert!(import(&victim.client(), &id, file))));
    victim.client().ok(&format!("DELETE /dashboards/{id}"), Json::Null);
    for _ in 0..33 {
        let id = victim.client().new_dashboard();
        let acknowledged =
            victim.kill_within(span, |client| (0..).take_while(|file| import(&client, &id, *file)).count());
        let (client, datasets) = (victim.client(), victim.client().state(&id).datasets);
        assert!([acknowledged, acknowledged + 1].contains(&datasets.len()));
        for (file, dataset) in datasets.iter().enumerate() {
            let last = json!({"dataset": dataset.id, "page": {"offset": 299}});
            let page = client.ok(&format!("POST /dashboards/{id}/rows"), last);
            assert_eq!(page["rows"], json!([[{"text": "Shop 5"}, {"int": 299 + file}]]));
        }
        assert_eq!(victim.scratch.versions_and_originals(), [datasets.len(); 2]);
        client.ok(&format!("DELETE /dashboards/{id}"), Json::Null);
    }
}

#[test]
fn a_killed_edit_is_whole_or_not_there_and_so_is_its_history() {
    let mut victim = Victim::new(2);
    let id = victim.client().build("total sales");
    let widget = victim.client().state(&id).dashboard.widgets[0].id.clone();
    let edit = |client: &Client, number: usize| {
        let title = number.to_string();
        let both = json!([{"op": "set_title", "title": title}, {"op": "update_widget", "id": widget, "patch": {"title": title}}]);
        is_acknowledged(client, &format!("POST /dashboards/{id}/edits"), json!({"operations": both}).to_string())
    };
    let (mut stored, span) = timed(|| (1..=10).take_while(|number| edit(&victim.client(), *number)).count());
    for _ in 0..33 {
        let acknowledged = stored
            + victim.kill_within(span, |client| (stored + 1..).take_while(|number| edit(&client, *number)).count());
        let dashboard = victim.client().state(&id).dashboard;
        stored = dashboard.title.parse().unwrap();
        assert!([acknowledged, acknowledged + 1].contains(&stored));
        assert_eq!(dashboard.widgets[0].title, dashboard.title);
        let history = victim.client().ok(&format!("GET /dashboards/{id}/history"), Json::Null);
        assert_eq!(history.as_array().unwrap().len(), stored + 2);
    }
}

#[test]
fn a_killed_run_says_so_and_resumes_to_the_same_dashboard() {
    let mut victim = Victim::new(3);
    let planned = |client: Client| {
        let id = client.new_dashboard();
        client.upload(&id, "orders.csv", orders());
        let plan = client.ask(&id, "total sales; sales by region; profit by channel; add a region filter").pending;
        (id, plan.unwrap().hash.0)
    };
    let outline = |State { dashboard, checked, .. }: State| {
        let widgets =
            dashboard.widgets.into_iter().map(|widget| (widget.title, widget.layout, widget.query.fields().join(",")));
        (widgets.collect::<Vec<_>>(), dashboard.filters.len(), checked.len())
    };
    let (id, _) = planned(victim.client());
    let (whole, span) = timed(|| outline(victim.client().approve(&id)));
    assert_eq!((whole.0.len(), whole.1, whole.2), (3, 1, 3));

    let mut resumed = 0;
    for _ in 0..34 {
        let (id, hash) = planned(victim.client());
        let approval = format!("POST /dashboards/{id}/plans/{hash}/approve");
        let is_approved = victim.kill_within(span, |client| is_acknowledged(&client, &approval, ""));
        let (client, state) = (victim.client(), victim.client().state(&id));
        assert!(state.pending.is_none() || !is_approved && state.dashboard.widgets.is_empty());
        assert_eq!(client.conversation(&id).contains("stopped before this request finished"), state.can_resume);
        if state.can_resume {
            client.ok(&format!("POST /dashboards/{id}/resume"), Json::Null);
            resumed += 1;
        }
        let state = client.state(&id);
        assert_eq!(outline(if state.pending.is_some() { client.approve(&id) } else { state }), whole);
        assert_eq!(client.figure(&id, json!({})), 4650.0);
    }
    assert!(resumed > 0, "no kill met a run");
}
