use std::io::Write;

use chalkline_spec::api::State;
use serde_json::{Value as Json, json};
use zip::write::SimpleFileOptions;

use crate::command::Scratch;
use crate::desk::orders;
use crate::served::{Client, Served};

#[test]
fn a_backup_taken_while_serving_restores_elsewhere_and_into_the_running_server() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let (id, program) = (ada.build("total sales"), ada.with_token());
    let (link, before) = (ada.share(&id), (ada.state(&id), ada.conversation(&id).lines().count()));
    let run = |arguments: &[&str]| scratch.run(&[arguments, &["--data-dir", "data"]].concat());
    assert_eq!([(); 2].map(|()| run(&["backup", "monday.zip"]).status), [0, 2]);

    let later = ada.new_dashboard();
    ada.upload(&later, "later.csv", "Team,Score\nRed,1\n").parsed::<Json>();
    ada.ok(&format!("DELETE /dashboards/{id}"), Json::Null);
    assert!(run(&["restore", "monday.zip"]).stderr.contains("--replace"));
    let mut stream = program.watch(&later);
    let restored = run(&["restore", "monday.zip", "--replace"]);
    assert_eq!(restored.status, 0, "{}", restored.stderr);
    Client::read_until(&mut stream, "event: reset");
    assert_eq!(program.call(&format!("GET /dashboards/{later}"), Json::Null).status, 404);
    assert_eq!((ada.call("GET /identity", Json::Null).status, served.client.figure(&link, json!({}))), (401, 4650.0));
    assert_eq!(scratch.versions_and_originals(), [1, 1]);

    let elsewhere = Scratch::with("monday.zip", std::fs::read(scratch.path("monday.zip")).unwrap());
    assert_eq!(elsewhere.run(&["restore", "monday.zip", "--data-dir", "data"]).status, 0);
    // Only she can take her change back.
    for (client, can_undo) in [(&program, true), (&Served::start(&elsewhere, &[]).client, false)] {
        let expected = (State { can_undo, ..before.0.clone() }, before.1);
        assert_eq!((client.state(&id), client.conversation(&id).lines().count()), expected);
        assert_eq!(client.figure(&id, json!({})), 4650.0);
    }
}

#[test]
fn a_damaged_or_foreign_backup_changes_nothing() {
    let scratch = Scratch::with("orders.csv", orders());
    scratch.run(&["build", "orders.csv", "--ask", "total sales", "--data-dir", "data"]);
    scratch.run(&["backup", "good.zip", "--data-dir", "data"]);
    let good = std::fs::read(scratch.path("good.zip")).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    let mut reaching = zip::ZipWriter::new_append(std::io::Cursor::new(good.clone())).unwrap();
    reaching.start_file("../orders.csv", SimpleFileOptions::default()).unwrap();
    reaching.write_all(b"overwritten").unwrap();

    for bytes in [good[..good.len() / 2].to_vec(), flipped, reaching.finish().unwrap().into_inner(), orders().into()] {
        scratch.write("bad.zip", bytes);
        let before = scratch.files(".");
        let run = scratch.run(&["restore", "bad.zip", "--replace", "--data-dir", "data"]);
        assert!(run.status == 2 && run.stderr.contains("nothing was changed"), "{}", run.stderr);
        assert!(scratch.files(".") == before);
    }
}
