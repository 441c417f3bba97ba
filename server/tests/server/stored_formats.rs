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
    let scratch = Scratch::empty();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1"), &scratch.path(""));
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
