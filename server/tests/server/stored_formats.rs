//! What users have stored must open in every later release. The files in `tests/stored` are never rewritten.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{FOR_A_TEAM, Served, text};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
    }
}

/// On `visits.csv`, whose fees total 210: Quay 90 and Mill 120.
fn format_1() -> Scratch {
    stored("format-1")
}

fn stored(name: &str) -> Scratch {
    let scratch = Scratch::empty();
    copy(&Path::new("tests/stored").join(name), &scratch.path(""));
    scratch
}

#[test]
fn a_format_1_folder_opens_whole() {
    let scratch = format_1();
    let served = Served::start(&scratch, &FOR_A_TEAM);
    let ada = served.client.logged_in("Ada");
    let id = text(&ada.ok("GET /dashboards", Json::Null)[0]["id"]);
    let get = |part: &str| ada.ok(&format!("GET /dashboards/{id}/{part}"), Json::Null);
    let state = ada.state(&id);
    assert_eq!((state.dashboard.widgets.len(), state.dashboard.filters.len(), state.checked.len()), (3, 1, 3));
    assert_eq!(served.client.figure(&text(&get("link")["link"]), json!({})), 210.0);
    assert!(ada.conversation(&id).contains("total fee; fee by shop"));
    assert_eq!(get("history")[0]["by"], "Ada");
    assert_eq!(ada.ok("GET /recipes", Json::Null)[0]["recipe"]["name"], "Monthly");
    assert_eq!(ada.ok("GET /tokens", Json::Null)[0]["name"], "Nightly");

    assert_eq!(ada.approve(&id).checked.len(), 4);
    // Reading it again needs the copy of the original.
    ada.ok(&format!("PUT /dashboards/{id}/datasets/{}/reading", state.datasets[0].id), json!({"header_row": 1}));
    assert!(ada.state(&id).problems.is_empty() && ada.figure(&id, json!({})) == 210.0);
    while ada.state(&id).can_undo {
        ada.ok(&format!("POST /dashboards/{id}/undo"), Json::Null);
    }
    assert!(ada.state(&id).dashboard.widgets.is_empty());
}

#[test]
fn a_folder_from_before_accounts_is_migrated() {
    let scratch = format_1();
    let earlier = "DROP TABLE links; DROP TABLE passes; DROP TABLE accounts; PRAGMA user_version = 1";
    rusqlite::Connection::open(scratch.path("data/chalkline.sqlite")).unwrap().execute_batch(earlier).unwrap();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = text(&client.ok("GET /dashboards", Json::Null)[0]["id"]);
    assert_eq!(client.figure(&client.share(&id), json!({})), 210.0);
}

#[test]
fn a_format_1_dashboard_file_and_recipe_give_their_numbers() {
    let scratch = format_1();
    for arguments in [&["review", "board.yaml", "--json"][..], &["run", "recipe.yaml", "visits.csv", "--json"]] {
        let run = scratch.run(arguments);
        let rows = [0, 2].map(|widget| run.json()["widgets"][widget]["rows"].clone());
        assert_eq!((run.status, rows), (0, [json!([[210]]), json!([["Mill", 120], ["Quay", 90]])]), "{arguments:?}");
    }
}

/// Two tickets that were open for 0.5 and 1.5 days, which format 1 counts as 0 and 2. Its fees have decimal commas.
/// After that came a title, a replacement with one ticket of 5 days and another title; the last two were undone.
#[test]
fn a_format_1_folder_keeps_its_whole_days_its_decimal_comma_and_its_redo_stack() {
    let scratch = stored("format-1-edited");
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = text(&client.ok("GET /dashboards", Json::Null)[0]["id"]);
    let post = |route: &str, body| client.ok(&format!("POST /dashboards/{id}/{route}"), body);
    let now = || (client.state(&id).dashboard.title, client.figure(&id, json!({})));
    let state = client.state(&id);
    assert_eq!((now(), state.checked.len(), state.doubts.len()), (("First".to_owned(), 2.0), 2, 1));

    for (route, title, wait) in [
        ("redo", "First", 5.0),
        ("redo", "Second", 5.0),
        ("undo", "First", 5.0),
        ("undo", "First", 2.0),
        ("undo", "Untitled dashboard", 2.0),
    ] {
        post(route, Json::Null);
        assert_eq!(now(), (title.to_owned(), wait));
    }
    let dataset = &state.datasets[0].id;
    let later = "Ticket,Opened,Closed,Due,Fee\nT9,2024-05-01 08:00,2024-05-01 14:00,1/1/2024,1.000\n";
    client.send(&format!("POST /dashboards/{id}/datasets/{dataset}/append?name=may.csv"), later).parsed::<Json>();
    let column = json!({"type": "column", "dataset": dataset, "name": "Wait", "formula": "[Closed] - [Opened]"});
    assert_eq!((client.state(&id).datasets[0].columns[4].profile.sum, now().1), (Some(4550.5), 2.0));
    post("edits", json!({"operations": [{"op": "define", "definition": column}]}));
    assert_eq!(now().1, 2.25);
}

#[test]
fn a_format_1_dashboard_file_and_recipe_keep_their_whole_days() {
    let scratch = stored("format-1-edited");
    scratch.write("tickets.csv", "Ticket,Opened,Closed,Due,Fee\nT1,2024-03-01 08:00,2024-03-02 20:00,2024-03-03,5\n");
    for arguments in [&["review", "board.yaml", "--json"][..], &["run", "recipe.yaml", "tickets.csv", "--json"]] {
        assert_eq!(scratch.run(arguments).json()["widgets"][0]["rows"], json!([[1]]), "{arguments:?}");
    }
}
