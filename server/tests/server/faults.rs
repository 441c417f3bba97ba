//! A full disk, a dropped connection, a second process and a folder from a later version.

use std::io::Write;
use std::net::Shutdown;

use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::orders;
use crate::served::{Reply, Served, eventually};

/// No file can grow past 512 KB, and a write that tries fails as on a full disk.
const SMALL_DISK: &str = "trap '' XFSZ; ulimit -f 1000;";

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let scratch = Scratch::empty();
    let id = Served::start(&scratch, &[]).client.build("total sales");
    rusqlite::Connection::open(scratch.path("data/chalkline.sqlite")).unwrap().execute_batch("VACUUM").unwrap();

    let served = Served::start_after(&scratch, SMALL_DISK, &[]);
    let long = format!("Shop,Units\n{}", "Quay,1\n".repeat(600_000));
    served.client.upload(&id, "long.csv", long).assert_refused(500, "free space");
    let retitle = |served: &Served, title: usize| {
        let edit = json!({"operations": [{"op": "set_title", "title": title.to_string()}]});
        served.client.call(&format!("POST /dashboards/{id}/edits"), edit)
    };
    let (failed, refusal) =
        (0..999).map(|title| (title, retitle(&served, title))).find(|(_, it)| it.status != 204).unwrap();
    refusal.assert_refused(500, "free space");
    let before = served.client.state(&id);
    assert_eq!((&before.dashboard.title, before.datasets.len()), (&(failed - 1).to_string(), 1));
    assert_eq!(served.client.figure(&id, json!({})), 4650.0);

    drop(served);
    let served = Served::start(&scratch, &[]);
    assert_eq!((served.client.state(&id), scratch.files("data/originals").len()), (before, 1));
    assert_eq!(retitle(&served, failed).status, 204);
}

#[test]
fn on_a_full_disk_a_dashboard_can_be_deleted_and_the_server_started() {
    let scratch = Scratch::empty();
    let [id, other] = {
        let served = Served::start(&scratch, &[]);
        ["total sales", "total profit"].map(|request| served.client.build(request))
    };
    rusqlite::Connection::open(scratch.path("data/chalkline.sqlite")).unwrap().execute_batch("VACUUM").unwrap();

    // No file can grow at all, not even the one that processes share.
    let served = Served::start_after(&scratch, "trap '' XFSZ; ulimit -f 0;", &[]);
    assert_eq!(
        (served.client.figure(&id, json!({})), served.client.call("GET /health", Json::Null).status),
        (4650.0, 204)
    );
    drop(served);

    let Served { client, .. } = &Served::start_after(&scratch, SMALL_DISK, &[]);
    let retitle = |title: usize| json!({"operations": [{"op": "set_title", "title": title.to_string()}]});
    (0..999)
        .find(|title| client.call(&format!("POST /dashboards/{other}/edits"), retitle(*title)).status == 500)
        .unwrap();
    client.ok(&format!("DELETE /dashboards/{id}"), Json::Null);
    assert_eq!(
        (client.call(&format!("GET /dashboards/{id}"), Json::Null).status, client.figure(&other, json!({}))),
        (404, 45.0)
    );
}

#[test]
fn an_upload_that_is_cut_off_adds_nothing() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.new_dashboard();
    // What arrives is a good file in itself.
    let mut stream = client.begin(&format!("POST /dashboards/{id}/files?name=orders.csv"), 100_000).unwrap();
    stream.write_all(orders().as_bytes()).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap();
    Reply::read(stream).unwrap().assert_refused(422, "orders.csv did not arrive whole");
    eventually(|| scratch.files("data/originals").is_empty().then_some(()));
    assert!(client.state(&id).datasets.is_empty());
    assert_eq!(client.upload(&id, "orders.csv", orders()).parsed::<Json>()[0]["rows"], 30);
}

#[test]
fn a_second_process_is_told_that_the_folder_or_the_port_is_taken() {
    let scratch = Scratch::with("orders.csv", orders());
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.build("total sales");
    for (arguments, cause) in [
        (&["serve", "--port", "0", "--data-dir", "data"][..], "in use by another Chalkline"),
        (&["build", "orders.csv", "--ask", "total sales", "--data-dir", "data"], "in use by another Chalkline"),
        (&["serve", "--port", client.address.split_once(':').unwrap().1], "choose another with --port"),
    ] {
        let run = scratch.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(cause), "{arguments:?}: {}", run.stderr);
    }
    assert_eq!(client.figure(&id, json!({})), 4650.0);
}

#[test]
fn a_folder_from_a_newer_version_is_refused_untouched() {
    let scratch = Scratch::with("orders.csv", orders());
    scratch.run(&["build", "orders.csv", "--ask", "total sales", "--data-dir", "data"]);
    scratch.run(&["backup", "older.zip", "--data-dir", "data"]);
    let database = rusqlite::Connection::open(scratch.path("data/chalkline.sqlite")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    drop(database);
    scratch.write("data/datasets/0123456789abcdef01234567.unknown", "of a later kind");

    let before = scratch.files("data");
    for arguments in [
        &["serve", "--port", "0"][..],
        &["inspect", "orders.csv"],
        &["user", "list"],
        &["backup", "newer.zip"],
        &["restore", "older.zip", "--replace"],
    ] {
        let run = scratch.run(&[arguments, &["--data-dir", "data"]].concat());
        assert!(run.status == 2 && run.stderr.contains("newer Chalkline"), "{arguments:?}: {}", run.stderr);
        assert!(scratch.files("data") == before, "{arguments:?}");
    }
}
