//! The process as whoever runs it sees it: its guards, its log, its end and its help.

use std::io::Read;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::orders;
use crate::served::{PASSWORD, Served, text};

#[test]
fn with_no_login_it_answers_only_its_own_pages_under_a_strict_policy() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let foreign = [
        ("host", "other.example"),
        ("origin", "null"),
        ("origin", "http://127.0.0.1:1"),
        ("x-forwarded-for", "192.0.2.1"),
    ];
    for (name, value) in foreign {
        for route in ["GET /", "GET /dashboards", "POST /mcp"] {
            client.with(name, value).call(route, Json::Null).assert_refused(403, "foreign_origin");
        }
    }
    let page = client.call("GET /", Json::Null);
    let policy = page.header("content-security-policy");
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe-inline") && !policy.contains('*'));
}

#[test]
fn a_path_that_a_client_names_is_never_read() {
    let scratch = Scratch::with("private.csv", "Person,Salary\nZebedee,100\n");
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let (id, path) = (client.new_dashboard(), scratch.path("private.csv").display().to_string());
    client.upload(&id, &path, "").assert_refused(422, "empty");
    assert_eq!(client.upload(&id, &format!("../..{path}"), orders()).parsed::<Json>()[0]["file"], "private.csv");
    for url in [path.clone(), format!("file://{path}")] {
        assert!(client.call(&format!("POST /dashboards/{id}/tables"), json!({"url": url})).status >= 400);
        if client.ask(&id, &format!("fetch {url}")).pending.is_some_and(|pending| pending.blocks.is_empty()) {
            client.approve(&id);
        }
    }
    assert_eq!(client.call("GET /assets/../private.csv", Json::Null).status, 404);
    assert!(client.state(&id).datasets.len() == 1 && !client.conversation(&id).contains("Zebedee"));
}

#[test]
fn the_log_is_json_without_data_or_secrets_and_a_stop_is_clean() {
    let scratch = Scratch::empty();
    let (mut served, ada) = Served::for_a_team(&scratch);
    let id = ada.build("sales in Alaton");
    let (link, token) = (ada.share(&id), text(&ada.ok("POST /tokens", json!({"name": "Nightly"}))["secret"]));
    served.client.with("authorization", &format!("Bearer {token}")).figure(&id, json!({}));
    served.client.log_in(PASSWORD, PASSWORD).assert_refused(401, "wrong_password");
    ada.upload(&id, "redundancies.csv", "Person,Pay\nZebedee,1,2\nBo,3\n").assert_refused(422, "line 2");
    let mut stream = served.client.watch(&link);

    assert!(Command::new("sh").args(["-c", &format!("kill {}", served.process.id())]).status().unwrap().success());
    stream.read_to_end(&mut Vec::new()).unwrap();
    assert!(served.process.wait().unwrap().success());
    let log = std::fs::read_to_string(scratch.path("log")).unwrap();
    let lines: Vec<Json> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let refused = lines.iter().find(|line| line["status"] == 422).unwrap();
    assert_eq!(
        [&refused["route"], &refused["code"], &refused["account"]],
        ["/api/v1/dashboards/{id}/files", "unreadable_file", "Ada"]
    );
    assert_eq!(lines.last().unwrap()["message"], "stopped");
    for secret in [PASSWORD, &link, &token, "Alaton", "Zebedee", "redundancies", "Sales"] {
        assert!(!log.contains(secret), "the log holds {secret}");
    }
}

#[test]
fn it_explains_itself_and_keeps_its_data_where_the_platform_does() {
    let scratch = Scratch::empty();
    for (arguments, words) in [
        (&["--help"][..], "Examples:"),
        (&["completions", "bash"], "--public-url"),
        (&["completions", "fish"], "complete -c chalkline"),
        (&["licence"], "MIT"),
        (&["licence"], "SIL OPEN FONT LICENSE"),
    ] {
        assert!(scratch.run(arguments).stdout.contains(words), "{arguments:?}");
    }
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    assert_eq!((&*scratch.run(&["user", "list"]).stderr, scratch.path(usual).exists()), ("", false));
    scratch.run(&["user", "add", "ann", "--role", "admin"]);
    assert!(scratch.path(usual).join("chalkline/chalkline.sqlite").exists());
}
