//! A data folder that has lost its database, or a bit of something.

use std::fs;
use std::process::Stdio;

use chalkline_spec::api::ResultsResponse;
use serde_json::{Value as Json, json};

use crate::command::{Run, Scratch};
use crate::desk::orders;
use crate::served::{Served, eventually, text};

const DATABASE: &str = "data/chalkline.sqlite";

fn run(scratch: &Scratch, arguments: &[&str]) -> Run {
    scratch.run(&[arguments, &["--data-dir", "data"]].concat())
}

/// One dashboard, whose sales total 4,650, and `good.zip`.
fn backed_up() -> Scratch {
    let scratch = Scratch::with("orders.csv", orders());
    assert_eq!(run(&scratch, &["build", "orders.csv", "--ask", "total sales"]).status, 0);
    assert_eq!(run(&scratch, &["backup", "good.zip"]).status, 0);
    scratch
}

fn data(scratch: &Scratch) -> Vec<(String, Vec<u8>)> {
    scratch.files("data/datasets").into_iter().chain(scratch.files("data/originals")).collect()
}

fn only_dashboard(served: &Served) -> String {
    text(&served.client.ok("GET /dashboards", Json::Null)[0]["id"])
}

#[test]
fn a_folder_that_has_lost_its_database_is_refused_untouched() {
    let emptied = "PRAGMA foreign_keys = OFF; DELETE FROM stocks; DELETE FROM dashboards";
    let losses: [&dyn Fn(&Scratch); 3] = [
        &|scratch| fs::remove_file(scratch.path(DATABASE)).unwrap(),
        &|scratch| scratch.write(DATABASE, ""),
        &|scratch| rusqlite::Connection::open(scratch.path(DATABASE)).unwrap().execute_batch(emptied).unwrap(),
    ];
    for lose in losses {
        let scratch = backed_up();
        let before = data(&scratch);
        lose(&scratch);
        for arguments in [&["serve", "--port", "0"][..], &["inspect", "orders.csv"], &["serve", "--port", "0"]] {
            let refusal = run(&scratch, arguments);
            assert!(refusal.status == 2 && refusal.stderr.contains("missing or empty"), "{}", refusal.stderr);
        }
        assert!(data(&scratch) == before);
        assert_eq!(run(&scratch, &["restore", "good.zip", "--replace"]).status, 0);
        let served = Served::start(&scratch, &[]);
        assert_eq!(served.client.figure(&only_dashboard(&served), json!({})), 4650.0);
    }
}

#[test]
fn an_older_copy_of_the_database_sweeps_away_nothing_that_came_later() {
    let scratch = backed_up();
    let older = fs::read(scratch.path(DATABASE)).unwrap();
    scratch.write("later.csv", "Team,Score\nRed,1\n");
    run(&scratch, &["inspect", "later.csv"]);
    let before = data(&scratch);
    scratch.write(DATABASE, older);
    drop(Served::start(&scratch, &[]));
    assert!(data(&scratch) == before);
}

#[test]
fn a_backup_restores_over_a_damaged_database_which_is_set_aside() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes[..100].fill(7), |bytes| bytes[4096..].fill(0xff), |bytes| bytes.truncate(6000)];
    for (damage, is_served) in damages.into_iter().flat_map(|damage| [(damage, false), (damage, true)]) {
        let scratch = backed_up();
        scratch.write("later.csv", "Team,Score\nRed,1\n");
        run(&scratch, &["inspect", "later.csv"]);
        let served = is_served.then(|| Served::start(&scratch, &[]));
        let health = |served: &Served| served.client.call("GET /health", Json::Null).status;
        assert!(served.iter().all(|served| health(served) == 204));
        let mut bytes = fs::read(scratch.path(DATABASE)).unwrap();
        damage(&mut bytes);
        scratch.write(DATABASE, &bytes);
        served
            .iter()
            .for_each(|served| served.client.call("GET /health", Json::Null).assert_refused(500, "is damaged"));
        assert!(run(&scratch, &["backup", "bad.zip"]).stderr.contains("is damaged"));
        assert!(run(&scratch, &["restore", "good.zip"]).stderr.contains("has a damaged database"));

        let restored = run(&scratch, &["restore", "good.zip", "--replace"]);
        assert!(restored.status == 0 && restored.stdout.contains("damaged-"), "{}", restored.stderr);
        let kept: Vec<_> = scratch.files("data").into_iter().filter(|(name, _)| name.contains("/damaged-")).collect();
        assert!(
            [&bytes[..], b"Team,Score\nRed,1\n"].iter().all(|wanted| kept.iter().any(|(_, found)| found == wanted))
        );
        let served = served.unwrap_or_else(|| Served::start(&scratch, &[]));
        assert_eq!((health(&served), served.client.figure(&only_dashboard(&served), json!({}))), (204, 4650.0));
    }
}

#[test]
fn no_flipped_bit_gives_a_number_and_the_file_can_be_read_again() {
    let scratch = backed_up();
    let (name, whole) = data(&scratch).into_iter().find(|(name, _)| name.ends_with(".parquet")).unwrap();
    let served = Served::start(&scratch, &[]);
    let (client, id) = (&served.client, only_dashboard(&served));
    for place in (0..whole.len()).step_by(whole.len() / 12) {
        let mut flipped = whole.clone();
        flipped[place] ^= 4;
        scratch.write(&name, flipped);
        let results: ResultsResponse = client.call(&format!("POST /dashboards/{id}/results"), json!({})).parsed();
        assert!(results.widgets[0].table.as_ref().is_err_and(|why| why.contains("checksum")), "{results:?}");
    }
    let mend = client.state(&id).mends.remove(0);
    client.ok(&format!("PUT /dashboards/{id}/datasets/{}/reading", mend.dataset), json!(mend.reading));
    assert_eq!((client.state(&id).checked.len(), client.figure(&id, json!({}))), (1, 4650.0));
}

#[test]
fn a_backup_names_each_file_that_is_cut_short() {
    for part in [".parquet", "originals/"] {
        let scratch = backed_up();
        let (name, whole) = data(&scratch).into_iter().find(|(name, _)| name.contains(part)).unwrap();
        scratch.write(&name, &whole[..whole.len() / 2]);
        let backup = run(&scratch, &["backup", "short.zip"]);
        assert!(backup.status == 1 && backup.stdout.contains(name.trim_start_matches("data/")), "{}", backup.stdout);
        assert!(!backup.stdout.contains("Backed up"));
    }
}

#[test]
fn a_restore_says_what_it_replaces_and_accounts_alone_stop_it() {
    let scratch = Scratch::with("good.zip", fs::read(backed_up().path("good.zip")).unwrap());
    drop(Served::for_a_team(&scratch));
    let refusal = run(&scratch, &["restore", "good.zip"]);
    assert!(refusal.status == 2 && refusal.stderr.contains("has 1 account, which"), "{}", refusal.stderr);
    assert!(run(&scratch, &["user", "list"]).stdout.contains("Ada"));
    assert!(run(&scratch, &["restore", "good.zip", "--replace"]).stdout.contains("in place of 1 account"));
}

#[test]
fn an_interrupted_build_leaves_no_copy_of_the_data() {
    for signal in ["-INT", "-TERM"] {
        let scratch = Scratch::with("orders.csv", orders());
        fs::create_dir(scratch.path("temporary")).unwrap();
        // The second file is a pipe that nobody writes to, so the build waits with the first one stored.
        let arguments = ["build", "orders.csv", "pipe.csv", "--ask", "total sales"];
        let mut command = scratch.command("mkfifo pipe.csv;", &arguments);
        let mut build = command.env("TMPDIR", scratch.path("temporary")).stderr(Stdio::null()).spawn().unwrap();
        let has_rows = |folder: fs::DirEntry| {
            let files = fs::read_dir(folder.path().join("datasets")).into_iter().flatten().flatten();
            files.map(|file| file.path()).any(|path| path.extension().is_some_and(|it| it == "parquet"))
        };
        eventually(|| fs::read_dir(scratch.path("temporary")).unwrap().flatten().any(has_rows).then_some(()));
        std::process::Command::new("sh").args(["-c", &format!("kill {signal} {}", build.id())]).status().unwrap();
        assert_eq!(build.wait().unwrap().code(), Some(130));
        assert_eq!(fs::read_dir(scratch.path("temporary")).unwrap().count(), 0);
    }
}
