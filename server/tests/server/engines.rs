//! The whole job on each real database that was started, over TLS and with a password.

use serde_json::json;

use crate::access::assert_a_limit_is_carried_in;
use crate::command::Scratch;
use crate::served::Served;

/// Each URL, a request, and its rows.
fn cases() -> Vec<(String, &'static str, serde_json::Value)> {
    // A quarter of each number to 3000. North has the multiples of three, South those one more.
    let by_region = json!([["North", 375_375.0], ["West", 375_125.0], ["South", 374_875.0]]);
    let shops = ["POSTGRES", "MARIADB", "MYSQL"].map(|name| (name, "orders", "sales by region", by_region.clone()));
    // TPC-H has 15,000 orders at a hundredth of scale 1.
    let all = shops.into_iter().chain([("TRINO", "tiny.orders", "number of rows", json!([[15_000]]))]);
    let started = all.filter_map(|(name, table, request, rows)| {
        Some((format!("{}?table={table}", std::env::var(format!("CHALKLINE_TEST_{name}")).ok()?), request, rows))
    });
    let cases: Vec<_> = started.collect();
    assert!(!cases.is_empty(), "no database was started");
    cases
}

/// Runs it in PostgreSQL.
fn sql(statement: &str) {
    assert!(std::process::Command::new("psql").args(["-q", "shop", "-c", statement]).status().unwrap().success());
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_dashboard_is_planned_built_and_reviewed_and_no_output_holds_the_login() {
    for (url, request, rows) in cases() {
        let scratch = Scratch::with("empty", "");
        let one = scratch.run(&["build", &url, "--ask", request, "--json"]);
        assert_eq!((one.status, &one.json()["widgets"][0]["rows"]), (0, &rows), "{}", one.stderr);

        let whole = scratch.run(&[
            "build",
            &url,
            "--ask",
            "make me a dashboard",
            "--json",
            "--out",
            "all.yaml",
            "--data-dir",
            "kept",
        ]);
        let report = whole.json();
        assert!(whole.status == 0 && report["widgets"].as_array().unwrap().len() > 3, "{report}");
        let findings = report["reviews"].as_array().unwrap().last().unwrap()["findings"].as_array().unwrap();
        assert!(findings.iter().all(|finding| finding["verdict"] == "pass"), "{findings:?}");

        let stored =
            ["all.yaml", "kept/chalkline.sqlite"].map(|name| std::fs::read(scratch.path(name)).unwrap()).concat();
        let written = [String::from_utf8_lossy(&stored).into_owned(), whole.stdout, whole.stderr].concat();
        assert!(!written.contains("s3cret") && !written.contains("analyst"));

        let review = |login: &[(&str, &str)]| {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_chalkline"));
            command.arg("review").arg(scratch.path("all.yaml")).envs(login.iter().copied()).output().unwrap()
        };
        let login = [("CHALKLINE_DATABASE_USER", "analyst"), ("CHALKLINE_DATABASE_PASSWORD", "s3cret/#@")];
        assert_eq!([review(&[]).status.code(), review(&login).status.code()], [Some(2), Some(0)]);
    }
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_wrong_password_an_unknown_table_and_an_untrusted_certificate_are_each_named() {
    for (url, ..) in cases() {
        let scratch = Scratch::with("empty", "");
        let refusal = |url: &str| scratch.run(&["inspect", url]).stderr;
        assert!(refusal(&url.replace("s3cret", "guess")).contains("did not accept the user and password"));
        assert!(refusal(&url.replace("orders", "nothing")).contains("has no table"));
        let mut untrusting = std::process::Command::new(env!("CARGO_BIN_EXE_chalkline"));
        let output = untrusting.args(["inspect", &url]).env_remove("SSL_CERT_FILE").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("no certificate that this machine trusts"));
    }
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_column_that_was_renamed_in_the_database_is_repaired_for_good() {
    let Ok(url) = std::env::var("CHALKLINE_TEST_POSTGRES") else { return };
    sql("CREATE TABLE renamed AS SELECT n * 10 AS sales, n * 0.5 AS cost FROM generate_series(1, 4) n");
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.new_dashboard();
    client.ok(&format!("POST /dashboards/{id}/tables"), json!({"url": url, "tables": ["renamed"]}));
    client.ask(&id, "total sales");
    let table = format!("/dashboards/{id}/datasets/{}", client.approve(&id).datasets[0].id);
    let refreshed = || {
        client.ok(&format!("POST {table}/refresh"), json!(null));
        client.state(&id)
    };
    sql("ALTER TABLE renamed RENAME sales TO takings");
    client.ok(&format!("PUT {table}/reading"), json!(refreshed().mends[0].reading));
    client.state(&id);
    assert_eq!((refreshed().mends, client.figure(&id, json!({}))), (Vec::new(), 100.0));
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_limit_on_rows_holds_in_each_database() {
    for (url, request, _) in cases() {
        let (url, table) = url.split_once("?table=").unwrap();
        // TPC-H has 363 orders that are partly filled.
        let (column, value, shown) =
            if table == "orders" { ("region", "North", "North 375375") } else { ("orderstatus", "P", "363") };
        let scratch = Scratch::empty();
        let Served { client, .. } = &Served::start(&scratch, &[]);
        let id = client.new_dashboard();
        client.ok(&format!("POST /dashboards/{id}/tables"), json!({"url": url, "tables": [table]}));
        client.ask(&id, request);
        let rule = client.rule(&id, &client.approve(&id).datasets[0].name, column, value);
        assert_eq!(client.shown(&client.limited_link(&id, rule)), [shown], "{table}");
    }
    if let Ok(url) = std::env::var("CHALKLINE_TEST_POSTGRES") {
        assert_a_limit_is_carried_in(&url, sql);
    }
}
