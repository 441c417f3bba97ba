//! Ada and Bo on one dashboard.

use chalkline_spec::api::{Revision, State};
use chalkline_spec::{Dashboard, Definition};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::orders;
use crate::served::{Client, Reply, Served};

struct Editor {
    client: Client,
    id: String,
}

/// With one widget of Ada's, "Total sales".
fn team(scratch: &Scratch) -> (Served, [Editor; 2]) {
    let (served, ada) = Served::for_a_team(scratch);
    let (id, bo) = (ada.build("total sales"), ada.hire("Bo", "admin"));
    (served, [ada, bo].map(|client| Editor { client, id: id.clone() }))
}

impl Editor {
    fn call(&self, route: &str, body: Json) -> Reply {
        let (method, path) = route.split_once(' ').unwrap();
        let reply = self.client.call(&format!("{method} /dashboards/{}/{path}", self.id), body);
        self.state();
        reply
    }

    #[track_caller]
    fn ok(&self, route: &str, body: Json) {
        self.call(route, body).parsed::<Json>();
    }

    fn edit(&self, operation: Json) -> Reply {
        self.call("POST edits", json!({"operations": [operation]}))
    }

    fn state(&self) -> State {
        self.client.state(&self.id)
    }

    fn titles(&self) -> Vec<String> {
        self.state().dashboard.widgets.into_iter().map(|widget| widget.title).collect()
    }

    fn history(&self) -> Vec<Revision> {
        self.call("GET history", Json::Null).parsed()
    }

    fn upload(&self, route: &str, contents: &str) -> Reply {
        let dataset = self.state().sources.remove(0).dataset;
        let reply = self
            .client
            .send(&format!("POST /dashboards/{}/datasets/{dataset}/{route}?name=later.csv", self.id), contents);
        self.state();
        reply
    }

    fn formula(&self, name: &str, formula: &str) -> Json {
        let column =
            json!({"type": "column", "dataset": self.state().sources[0].dataset, "name": name, "formula": formula});
        json!({"op": "define", "definition": column})
    }
}

#[test]
fn undo_takes_back_ones_own_change_and_the_history_only_grows() {
    let scratch = Scratch::empty();
    let (_served, [ada, bo]) = team(&scratch);
    bo.call("POST undo", Json::Null).assert_refused(409, "nothing of yours");
    ada.ok("POST messages", json!({"text": "total profit"}));
    bo.ok("POST messages", json!({"text": "sales by region"}));
    ada.ok("POST undo", Json::Null);
    assert_eq!(ada.titles(), ["Total sales", "Sales by region"]);
    bo.edit(json!({"op": "set_title", "title": "Ours"}));
    assert!(ada.state().can_redo && !bo.state().can_redo);
    ada.ok("POST redo", Json::Null);
    assert_eq!((ada.titles().len(), &*ada.state().dashboard.title), (3, "Ours"));
    let told: Vec<_> =
        ada.history().into_iter().skip(2).map(|it| format!("{}: {}", it.by.unwrap(), it.summary)).collect();
    assert_eq!((told.len(), &*told[2], &*told[4]), (5, "Ada: Undo: total profit", "Ada: Redo: total profit"));
}

#[test]
fn what_another_has_since_changed_or_used_is_not_undone() {
    let scratch = Scratch::empty();
    let (_served, [ada, bo]) = team(&scratch);
    ada.edit(ada.formula("Cost", "[Sales] - [Profit]")).parsed::<Json>();
    ada.ok("POST messages", json!({"text": "total profit; sales by region"}));
    bo.edit(json!({"op": "update_widget", "id": "w2", "patch": {"title": "Bo's profit"}})).parsed::<Json>();
    bo.ok("POST messages", json!({"text": "total cost"}));

    ada.ok("POST undo", Json::Null);
    assert_eq!(ada.titles(), ["Total sales", "Bo's profit", "Total cost"]);
    assert!(ada.history().pop().unwrap().summary.contains("except “Bo's profit”"));
    ada.call("POST undo", Json::Null).assert_refused(409, "The column “Cost” has been changed or used since");
    ada.ok("POST undo", Json::Null);
    assert_eq!(ada.titles(), ["Bo's profit", "Total cost"]);

    ada.upload("replace", &orders().replace("North", "East")).parsed::<Json>();
    bo.upload("append", "Order ID,Date,Region,Channel,City,Sales,Profit\nB-1,2025-01-01,West,Web,Ely,1,1\n")
        .parsed::<Json>();
    ada.call("POST undo", Json::Null).assert_refused(409, "The data in “orders” has been changed");
    assert_eq!(ada.state().datasets[0].rows, 31);
}

#[test]
fn the_history_names_who_asked_who_approved_and_who_added_or_deleted_data() {
    let scratch = Scratch::empty();
    let (_served, [ada, bo]) = team(&scratch);
    ada.ok("POST messages", json!({"text": "/plan total profit"}));
    bo.client.approve(&bo.id);
    let added = bo.client.upload(&bo.id, "teams.csv", "Team,Score\nRed,1\n").parsed::<Json>();
    ada.ok(&format!("DELETE datasets/{}", added[0]["id"].as_str().unwrap()), Json::Null);
    let [.., built, added, deleted] = &ada.history()[..] else { panic!() };
    assert_eq!((&built.asked_by[..], built.approved_by.as_deref()), (&["Ada".to_owned()][..], Some("Bo")));
    assert!(added.summary.starts_with("Added “teams”") && added.by.as_deref() == Some("Bo"));
    assert!(deleted.summary.starts_with("Deleted “teams”") && deleted.by.as_deref() == Some("Ada"));
}

#[test]
fn invariant_a_message_whose_sender_saw_plan_waits_whatever_the_mode_is_now() {
    let scratch = Scratch::empty();
    let (_served, [ada, bo]) = team(&scratch);
    bo.ok("PUT mode", json!({"mode": "act"}));
    ada.ok("POST messages", json!({"text": "undo that", "mode": "plan"}));
    ada.ok("POST messages", json!({"text": "total profit", "mode": "plan"}));
    assert!(ada.state().pending.is_some_and(|pending| !pending.plan.asks_permission));
    assert_eq!(ada.titles(), ["Total sales"]);
}

#[test]
fn a_stale_form_saves_only_what_it_changed_and_is_refused_where_that_changed_too() {
    let scratch = Scratch::empty();
    let (_served, [ada, bo]) = team(&scratch);
    ada.edit(ada.formula("Cost", "[Sales] - [Profit]")).parsed::<Json>();
    let (seen, dataset) = (bo.state(), bo.state().sources.remove(0).dataset);
    let correct = |field: &str, value: Json| json!({"op": "define", "definition": {"type": "correction", "dataset": dataset, "column": "Sales", field: value}});
    let stale = |operation: Json| {
        let Dashboard { title, model, .. } = &seen.dashboard;
        bo.call("POST edits", json!({"operations": [operation], "seen_title": title, "seen_model": model}))
    };
    let title = |title: &str| json!({"op": "set_title", "title": title});
    for newer in [correct("scale", json!(1000)), ada.formula("Cost", "[Sales] * 2"), title("Ada's")] {
        ada.edit(newer).parsed::<Json>();
    }
    for older in [correct("scale", json!(0.01)), bo.formula("Cost", "[Sales] * 3"), title("Bo's")] {
        stale(older).assert_refused(409, "edit_conflict");
    }
    stale(correct("synonyms", json!(["takings"]))).parsed::<Json>();
    let model = bo.state().dashboard.model;
    let Some(Definition::Correction(both)) = model.0.last() else { panic!("{model:?}") };
    assert_eq!((both.scale, both.synonyms.len()), (Some(1000.0), 1));

    let reading = |editor: &Editor, wanted| {
        editor.call(&format!("PATCH datasets/{dataset}/reading"), json!({"seen": {}, "wanted": wanted}))
    };
    reading(&ada, json!({"header_row": 1})).parsed::<Json>();
    reading(&bo, json!({"header_row": 2})).assert_refused(409, "edit_conflict");
    reading(&bo, json!({"separator": ","})).parsed::<Json>();
    assert_eq!(bo.state().sources[0].reading.header_row, Some(1));
}

#[test]
fn stale_settings_do_not_turn_a_model_back_on() {
    let scratch = Scratch::empty();
    let (_served, [ada, bo]) = team(&scratch);
    let with = |model: &str, private: bool| json!({"llm": {"provider": "ollama", "model": model}, "private_addresses": private});
    ada.client.ok("PUT /settings", with("small", false));
    ada.client.ok("PUT /settings", json!({}));
    let stale = |wanted| bo.client.call("PATCH /settings", json!({"seen": with("small", false), "wanted": wanted}));
    stale(with("large", false)).assert_refused(409, "edit_conflict");
    stale(with("small", true)).parsed::<Json>();
    let settings = bo.state().settings;
    assert_eq!((settings.llm, settings.private_addresses), (None, true));
}

/// The dashboard, and how many rows it has with what sales.
fn seen(editor: &Editor) -> (Dashboard, u64, Option<f64>) {
    let state = editor.state();
    let orders = &state.datasets[0];
    (state.dashboard.clone(), orders.rows, orders.column("Sales").and_then(|sales| sales.profile.sum))
}

fn act_at_random(editor: &Editor, rng: &mut Rng, turn: u32) -> Reply {
    let mut widgets = editor.state().dashboard.widgets;
    rng.shuffle(&mut widgets);
    let row = format!(
        "Order ID,Date,Region,Channel,City,Sales,Profit\nB-{turn},2025-01-{:02},West,Web,Ely,{turn},1\n",
        turn % 28 + 1
    );
    match (rng.u32(0..14), widgets.pop()) {
        (0, Some(widget)) => editor.edit(json!({"op": "remove_widget", "id": widget.id})),
        (1, Some(widget)) => {
            editor.edit(json!({"op": "update_widget", "id": widget.id, "patch": {"title": format!("Title {turn}")}}))
        }
        (2, Some(widget)) => {
            let layout = json!({"x": rng.u32(0..6), "y": rng.u32(0..6), "w": 6, "h": 4});
            editor.edit(json!({"op": "arrange", "placements": [{"id": widget.id, "layout": layout}]}))
        }
        (3, _) => editor.edit(json!({"op": "set_title", "title": format!("Board {turn}")})),
        (4, _) => editor.edit(editor.formula("Cost", &format!("[Sales] - {turn}"))),
        (5, _) => editor.upload("append", &row),
        (6, _) => editor.upload("replace", &(orders() + row.lines().nth(1).unwrap())),
        (7, _) => editor.call(&format!("POST history/{}/restore", rng.usize(0..editor.history().len())), Json::Null),
        (8 | 9, _) => editor.call("POST undo", Json::Null),
        (10, _) => editor.call("POST redo", Json::Null),
        _ => {
            let request = rng.choice(["total cost", "total profit", "sales by region", "profit by channel"]).unwrap();
            editor.call("POST messages", json!({"text": request}))
        }
    }
}

#[test]
fn whatever_two_editors_do_every_acknowledged_state_can_be_had_back_from_the_history() {
    for seed in 0..4 {
        let (scratch, mut rng) = (Scratch::empty(), Rng::with_seed(seed));
        let (_served, editors) = team(&scratch);
        let (mut history, mut states) = (editors[0].history(), Vec::new());
        for turn in 0..30 {
            let (editor, before) = (&editors[rng.usize(0..2)], seen(&editors[0]));
            let is_acknowledged = act_at_random(editor, &mut rng, turn).status < 300;
            if let Some(pending) = editor.state().pending {
                editor.ok(&format!("POST plans/{}/abandon", pending.hash), Json::Null);
            }
            let (longer, after) = (editor.history(), seen(editor));
            assert!(longer.starts_with(&history), "seed {seed}, turn {turn}");
            assert!(after == before || (is_acknowledged && longer.len() > history.len()), "seed {seed}, turn {turn}");
            history = longer;
            states.push((history.len(), after));
        }
        editors[0].edit(json!({"op": "set_title", "title": "The end"})).parsed::<Json>();
        states.dedup_by_key(|(version, _)| *version);
        for (version, state) in states {
            editors[1].ok(&format!("POST history/{version}/restore?data=true"), Json::Null);
            assert_eq!(seen(&editors[1]), state, "seed {seed}, version {version}");
        }
    }
}
