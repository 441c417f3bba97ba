//! Each limit is passed under a cap on memory and on processor time, and the refusal must name it.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value as Json, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::command::Scratch;
use crate::served::{Reply, Served, eventually};

/// 800 MB, and 60 s of a debug build. A process that takes more is killed.
const CAPPED: &str =
    "export POLARS_MAX_THREADS=2 TOKIO_WORKER_THREADS=2 RAYON_NUM_THREADS=2; ulimit -d 800000; ulimit -t 60;";

fn megabyte() -> Vec<u8> {
    b"1\n".repeat(500_000)
}

/// A gigabyte in about a megabyte.
fn gzip_bomb() -> Vec<u8> {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    member.write_all(&megabyte()).unwrap();
    member.finish().unwrap().repeat(1_000)
}

fn zip_bomb() -> Vec<u8> {
    let [mut one, mut many] = [(); 2].map(|()| ZipWriter::new(Cursor::new(Vec::new())));
    one.start_file("part", SimpleFileOptions::default()).unwrap();
    one.write_all(&megabyte()).unwrap();
    let mut one = ZipArchive::new(one.finish().unwrap()).unwrap();
    (0..1_000)
        .for_each(|sheet| many.raw_copy_file_rename(one.by_index(0).unwrap(), format!("xl/{sheet}.xml")).unwrap());
    many.finish().unwrap().into_inner()
}

#[test]
fn a_file_past_a_limit_is_refused_by_name() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start_after(&scratch, CAPPED, &[]);
    let id = client.new_dashboard();
    let wide = |columns: u32| {
        let line = |prefix: &str| (0..columns).map(|column| format!("{prefix}{column}")).collect::<Vec<_>>().join(",");
        format!("{}\n{}\n", line("c"), line(""))
    };
    let keyed: Vec<Json> = (0..50_000).map(|row| json!({format!("key{row}"): 1})).collect();
    for (name, bytes, limit) in [
        ("bomb.csv.gz", gzip_bomb(), "unpacks to more than"),
        ("bomb.xlsx", zip_bomb(), "unpacks to more than"),
        ("wide.csv", wide(2_001).into(), "2,000 columns"),
        ("wider.csv", wide(200_000).into(), "2,000 columns"),
        ("keyed.json", json!(keyed).to_string().into(), "2,000 columns"),
        ("cell.csv", format!("Name,Note\nAyr,{}\n", "x".repeat(1_000_001)).into(), "1,000,000 bytes"),
    ] {
        client.upload(&id, name, bytes).assert_refused(422, limit);
    }
    let huge = client.begin(&format!("POST /dashboards/{id}/files?name=huge.csv"), 20_000_000_001).unwrap();
    Reply::read(huge).unwrap().assert_refused(413, "20 GB");
    assert!(client.state(&id).datasets.is_empty() && scratch.files("data/originals").is_empty());
}

#[test]
fn a_request_past_a_limit_is_refused_by_name() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start_after(&scratch, CAPPED, &[]);
    let id = client.build("total sales");
    let before = client.state(&id);
    let post = |route: &str, body: Json| client.call(&format!("POST /dashboards/{id}/{route}"), body);
    post("messages", json!({"text": "a".repeat(4_001)})).assert_refused(400, "4,000 characters");
    post("messages", json!({"text": "a".repeat(2_000_000)})).assert_refused(413, "2 MB");

    for (formula, limit) in
        [("(".repeat(1_000) + "1" + &")".repeat(1_000), "40 operations"), ("1".repeat(4_001), "4,000")]
    {
        let definition =
            json!({"type": "measure", "dataset": before.datasets[0].id, "name": "Deep", "formula": formula});
        post("edits", json!({"operations": [{"op": "define", "definition": definition}]})).assert_refused(400, limit);
    }
    let copy = |number: u32| {
        let mut widget = json!(before.dashboard.widgets[0]);
        (widget["id"], widget["layout"]["y"]) = (json!(format!("copy{number}")), json!(number * 5));
        json!({"op": "add_widget", "widget": widget})
    };
    post("edits", json!({"operations": (1..=200).map(copy).collect::<Vec<_>>()})).assert_refused(400, "200 widgets");
    assert_eq!(client.state(&id), before);
}

#[test]
fn requests_past_two_hundred_at_once_are_turned_away_until_there_is_room() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start_after(&scratch, CAPPED, &[]);
    let route = format!("POST /dashboards/{}/messages", client.new_dashboard());
    let mut hanging: Vec<_> = (0..199).map(|_| client.begin(&route, 10).unwrap()).collect();
    let list = || client.call("GET /dashboards", Json::Null);
    assert_eq!(list().status, 200);
    // One more before each look, since any may be turned away while `list` has the last place.
    let refusal = eventually(|| {
        hanging.push(client.begin(&route, 10).unwrap());
        Some(list()).filter(|reply| reply.status != 200)
    });
    refusal.assert_refused(429, "200 requests at once");
    assert!(hanging.len() < 300, "{} were let in", hanging.len());
    assert_eq!(client.call("GET /health", Json::Null).status, 204);
    drop(hanging);
    eventually(|| (list().status == 200).then_some(()));
}

#[test]
fn yaml_that_nests_or_multiplies_without_end_is_refused() {
    let aliases: String =
        (1..40).map(|level| format!("k{level}: &k{level} [*k{0}, *k{0}, *k{0}]\n", level - 1)).collect();
    let nested = format!("format: 1\ndashboard: {}{}", "[".repeat(100), "]".repeat(100));
    for text in [nested, format!("k0: &k0 x\n{aliases}")] {
        let run = Scratch::with("board.yaml", text).run_after(CAPPED, &["review", "board.yaml"]);
        assert!(run.status == 2 && run.stderr.contains("64 levels and 250,000 values"), "{}", run.stderr);
    }
}
