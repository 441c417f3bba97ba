//! Who may make a dataset from their own `SELECT`, and what its widgets say.

use chalkline_spec::api::ResultsResponse;
use chalkline_spec::{
    Aggregate, Calculation, Clause, Dimension, Mark, Measure, Query, SQL_NOT_CHECKED, Selected, Selection, Source,
};
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, Served, text};

#[test]
fn only_an_admin_and_an_editor_whom_one_allows_may_write_sql() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let (eve, id) = (ada.hire("Eve", "editor"), ada.build("total sales"));
    let file = ada.state(&id).datasets[0].id.clone();
    // Past the permission, each is refused because the dataset is a file.
    let statuses = |client: &Client| {
        let routes = ["POST ~/select-preview", "POST ~/selects", &format!("PUT ~/datasets/{file}/select")];
        let body = json!({"beside": file, "name": "Mine", "sql": "SELECT 1 AS n"});
        routes.map(|route| client.call(&route.replace('~', &format!("/dashboards/{id}")), body.clone()).status)
    };
    let change = |body: Json| ada.call("PUT /accounts/Eve", body);
    assert_eq!([statuses(&ada), statuses(&eve)], [[400; 3], [403; 3]]);
    eve.call("PUT /accounts/Eve", json!({"allow_sql": true})).assert_refused(403, "Only admins");

    change(json!({"allow_sql": true}));
    change(json!({"role": "editor"}));
    assert_eq!(statuses(&eve), [400; 3]);
    assert_eq!(ada.ok("GET /accounts", Json::Null)[1], json!({"name": "Eve", "role": "editor", "allow_sql": true}));

    change(json!({"role": "viewer"}));
    change(json!({"allow_sql": true})).assert_refused(400, "Only an editor");
    change(json!({"role": "editor"}));
    assert_eq!(statuses(&eve), [403; 3]);

    let user = |words: &[&str]| scratch.run(&[&["user"], words, &["--data-dir", "data"]].concat());
    user(&["allow-sql", "eve"]);
    assert_eq!((statuses(&eve), &*user(&["list"]).stdout), ([400; 3], "Ada\tadmin\nEve\teditor\tsql\n"));
    user(&["deny-sql", "Eve"]);
    assert_eq!(statuses(&eve), [403; 3]);
    assert!(user(&["deny-sql", "Ada"]).stderr.contains("may always"));
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn on_real_engines_each_widget_that_reads_own_sql_says_so_and_no_viewer_gets_the_sql() {
    let Ok(url) = std::env::var("CHALKLINE_TEST_POSTGRES") else { return };
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let (eve, vic, id) = (ada.hire("Eve", "editor"), ada.hire("Vic", "viewer"), ada.new_dashboard());
    ada.ok("PUT /accounts/Eve", json!({"allow_sql": true}));
    let at = format!("/dashboards/{id}");
    let orders = text(&ada.ok(&format!("POST {at}/tables"), json!({"url": url, "tables": ["orders"]}))[0]["id"]);
    let sql = |north: u8| {
        format!("SELECT * FROM (VALUES ('North', {north}), ('South', 20), ('West', 40)) hush (region, staff); -- hush")
    };
    let request = json!({"beside": orders, "name": "regions", "sql": sql(10)});
    eve.call(&format!("POST /dashboards/{}/selects", eve.new_dashboard()), request.clone())
        .assert_refused(404, "table");
    let regions = text(&eve.ok(&format!("POST {at}/selects"), request.clone())["id"]);
    eve.call(&format!("POST {at}/selects"), request).assert_refused(400, "already a dataset");

    let derived = json!({"type": "derived", "id": "large", "name": "large", "input": regions,
        "steps": [{"step": "filter", "formula": "[staff] > 15"}]});
    let mut operations = vec![json!({"op": "define", "definition": derived})];
    let shown = [(&*regions, "staff"), ("large", "staff"), (&orders, "regions.staff"), (&orders, "sales")];
    operations.extend(shown.iter().enumerate().map(|(place, (dataset, column))| {
        let calculation = Calculation::of(Aggregate::Sum, *column);
        let measure = Measure::new(*column, calculation, Default::default());
        let query = Query::new((*dataset).into(), Vec::new(), vec![measure]);
        json!({"op": "add_widget", "widget": {"id": format!("w{place}"), "title": format!("Total {column}"), "kind": "kpi",
            "query": query, "layout": {"x": place * 3, "y": 0, "w": 3, "h": 2}}})
    }));
    eve.ok(&format!("POST {at}/edits"), json!({"operations": operations}));
    let figures = |client: &Client, id: &str| {
        let results: ResultsResponse = client.call(&format!("POST /dashboards/{id}/results"), json!({})).parsed();
        Vec::from_iter(results.widgets.into_iter().map(|it| (it.table.unwrap().figure().unwrap(), it.reads_own_sql)))
    };
    // A quarter of each number to 3000.
    let sales = (1_125_375.0, false);
    let link = ada.share(&id);
    for (client, id) in [(&eve, &id), (&vic, &id), (&vic, &link)] {
        assert_eq!(figures(client, id), [(70.0, true), (60.0, true), (70.0, true), sales]);
    }

    // On its own rows it is clear, but not once a selection in the SQL's rows narrows it.
    let north = Clause::one_of(Dimension::of("region"), vec!["North".into()]);
    let source = Source::Widget("w0".into());
    let picked = Selected { source, dataset: regions.as_str().into(), clause: north };
    let narrowed = eve.ok(&format!("POST {at}/results"), json!({"selection": Selection(vec![picked])}));
    assert_eq!(narrowed["widgets"][3]["reads_own_sql"], true);

    let select = format!("PUT {at}/datasets/{regions}/select");
    eve.ok(&select, json!({"sql": sql(30), "seen": sql(10)}));
    let state = eve.state(&id);
    eve.call(&select, json!({"sql": sql(50), "seen": sql(10)})).assert_refused(409, "changed elsewhere");
    assert_eq!(figures(&eve, &id), [(90.0, true), (90.0, true), (90.0, true), sales]);
    assert_eq!(Vec::from_iter(state.datasets.iter().map(|it| it.sql.clone())), [None, Some(sql(30)), None]);
    let review = state.review.unwrap();
    for (widget, is_own) in state.dashboard.widgets.iter().zip([true, true, true, false]) {
        let said = review.about(&widget.id).find(|finding| finding.message.contains(SQL_NOT_CHECKED));
        assert_eq!(said.map(|finding| finding.mark()), is_own.then_some(Mark::PartlyChecked), "{}", widget.id);
    }

    let page = vic.call(&format!("POST {at}/export"), json!({"format": "html"})).body;
    let states = [&id, &link].map(|id| vic.call(&format!("GET /dashboards/{id}"), Json::Null).body).concat();
    assert!(page.contains(SQL_NOT_CHECKED) && states.contains("regions") && !(page + &states).contains("hush"));

    scratch.write("own.yaml", eve.call(&format!("GET {at}/dashboard.yaml"), Json::Null).body);
    let reviewed = |flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_chalkline"));
        command.envs([("CHALKLINE_DATABASE_USER", "analyst"), ("CHALKLINE_DATABASE_PASSWORD", "s3cret/#@")]);
        let output = command.arg("review").arg(scratch.path("own.yaml")).args(flags).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(reviewed(&[]).contains("add --allow-sql") && reviewed(&["--allow-sql"]).contains(SQL_NOT_CHECKED));

    eve.ok(&format!("POST {at}/undo"), Json::Null);
    eve.state(&id);
    ada.ok("PUT /accounts/Eve", json!({"allow_sql": false}));
    eve.ok(&format!("POST {at}/datasets/{regions}/refresh"), Json::Null);
    assert_eq!((&eve.state(&id).datasets[1].sql, figures(&eve, &id)[0]), (&Some(sql(10)), (70.0, true)));
}
