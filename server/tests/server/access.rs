//! Who may open a dashboard, and limits on its rows.

use chalkline_spec::api::ResultsResponse;
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, Served, eventually, text};

impl Client {
    pub fn rule(&self, id: &str, dataset: &str, column: &str, value: &str) -> Json {
        let dataset = self.state(id).datasets.into_iter().find(|it| it.name == dataset).unwrap().id;
        json!({"dataset": dataset, "column": column, "values": [{"text": value}]})
    }

    pub fn open_to(&self, id: &str, scope: &str, grants: Json) {
        self.ok(&format!("PUT /dashboards/{id}/access"), json!({"scope": scope, "grants": grants}));
    }

    pub fn limited_link(&self, id: &str, rule: Json) -> String {
        text(&self.ok(&format!("POST /dashboards/{id}/links"), json!({"rows": [rule]}))["link"])
    }

    fn tool(&self, name: &str, arguments: Json) -> String {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}});
        self.with("accept", "application/json, text/event-stream").call("POST /mcp", call).body
    }

    /// Each widget's rows, or that it is not shown.
    pub fn shown(&self, id: &str) -> Vec<String> {
        let results: ResultsResponse = self.call(&format!("POST /dashboards/{id}/results"), json!({})).parsed();
        let cells = |table: chalkline_spec::Table| {
            table.rows.concat().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        };
        results
            .widgets
            .into_iter()
            .map(|it| it.table.map_or_else(|why| why.split(',').next().unwrap().to_owned(), cells))
            .collect()
    }
}

#[test]
fn a_dashboard_that_is_closed_to_someone_is_not_there_on_any_route() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let [eve, max, vic] =
        [("Eve", "editor"), ("Max", "editor"), ("Vic", "viewer")].map(|(name, role)| ada.hire(name, role));
    let id = eve.build("total sales");
    let opens = || [&ada, &eve, &max, &vic].map(|client| client.call("GET /dashboards", Json::Null).body.contains(&id));
    assert_eq!(opens(), [true; 4]);
    max.call(&format!("PUT /dashboards/{id}/access"), json!({"scope": "private"})).assert_refused(403, "Only Eve");

    let mut stream = max.watch(&id);
    ada.ok("PUT /accounts/Vic", json!({"groups": ["Finance"]}));
    eve.open_to(&id, "named", json!([{"to": {"group": "finance"}}]));
    Client::read_until(&mut stream, "event: reset");
    assert_eq!(opens(), [true, true, false, true]);
    for (path, methods) in served.client.ok("GET /openapi.json", Json::Null)["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys().filter(|_| path.contains("{id}")) {
            let route = format!("{} {}", method.to_uppercase(), path.replace("{id}", &id).replace(['{', '}'], ""));
            max.call(&route, Json::Null).assert_refused(404, "not shared with you");
        }
    }
    for tool in ["inspect", "read_findings", "render", "query", "propose_plan"] {
        assert!(
            max.tool(tool, json!({"dashboard": id})).contains("not_found") && !max.tool(tool, json!({})).contains(&id),
            "{tool}"
        );
    }

    eve.open_to(&id, "named", json!([{"to": {"person": "max"}}]));
    assert_eq!(opens(), [true, true, true, false]);
    ada.ok("DELETE /accounts/Max", Json::Null);
    assert_eq!(ada.hire("Max", "editor").call(&format!("GET /dashboards/{id}"), Json::Null).status, 404);
}

#[test]
fn a_limit_holds_for_results_exports_value_lists_and_tools() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let id = ada.build("total sales; sales by channel; add a region filter; add a sales filter");
    let [eve, vic] = [("Eve", "editor"), ("Vic", "viewer")].map(|(name, role)| ada.hire(name, role));
    let rule = |column, value| ada.rule(&id, "orders", column, value);
    ada.ok("PUT /accounts/Eve", json!({"groups": ["North"]}));
    let groups = [
        json!({"to": {"group": "North"}, "rows": [rule("Region", "North")]}),
        json!({"to": {"group": "Shop"}, "rows": [rule("Channel", "Shop")]}),
    ];
    ada.open_to(
        &id,
        "everyone",
        json!([groups[0], groups[1], {"to": {"person": "Vic"}, "rows": [rule("Region", "North")]}]),
    );
    let (link, dataset) = (ada.limited_link(&id, rule("Region", "North")), rule("Region", "")["dataset"].clone());
    let filter = &ada.state(&id).dashboard.filters[0];
    let clause = json!({"field": {"by": "column", "column": "Region"}, "test": {"one_of": [{"text": "South"}]}});
    let south = json!({"selection": [{"source": {"filter": filter.id}, "dataset": dataset, "clause": clause}]});

    for (client, id) in [(&served.client, &link), (&vic, &id), (&eve, &id)] {
        let post = |route: &str, body: &Json| client.call(&format!("POST /dashboards/{id}/{route}"), body.clone());
        let (results, state) = (post("results", &json!({})), client.state(id));
        assert_eq!((client.figure(id, json!({})), &results.parsed::<Json>()["rows"][0]["total"]), (2250.0, &json!(15)));
        assert_eq!(post("results", &south).parsed::<Json>()["rows"][0]["selected"], 0);
        assert!(!post("values", &json!({"dataset": dataset, "column": "Region"})).body.contains("South"));
        let most = state.datasets[0].column("Sales").unwrap().profile.max.as_f64();
        assert_eq!((most, state.held_to.as_deref(), state.checked.len()), (Some(290.0), Some("Region is North"), 2));
        for route in ["rows", "source-rows", "query", "change", "messages", "routines", "links"] {
            assert_eq!(post(route, &json!({})).status, 403, "{route}");
        }
    }
    let page = vic.call(&format!("POST /dashboards/{id}/export"), json!({"format": "html"})).body;
    assert!(
        page.contains("2,250")
            && page.contains("Region is North")
            && !page.contains("4,650")
            && !page.contains("30 rows")
    );
    let findings = eve.tool("read_findings", json!({}));
    assert!(findings.contains("2250") && !findings.contains("4650"), "{findings}");
    assert!(["inspect", "query", "propose_plan"].iter().all(|tool| eve.tool(tool, json!({})).contains("forbidden")));

    // The North's 2,250, and the South's orders in the shop: 60, 120, 180, 240 and 300.
    ada.ok("PUT /accounts/Eve", json!({"groups": ["North", "Shop"]}));
    assert_eq!([&eve, &ada].map(|client| client.figure(&id, json!({}))), [3150.0, 4650.0]);
    ada.send(
        &format!("POST /dashboards/{id}/datasets/{}/replace?name=a.csv", text(&dataset)),
        "Channel,Sales\nShop,1\nWeb,2\n",
    )
    .parsed::<Json>();
    assert_eq!(vic.shown(&id), ["It is not shown"; 2]);
}

const TABLES: [(&str, &str); 4] = [
    ("sales", "sale_id,customer_id,amount\n1,1,10\n2,1,20\n3,2,300\n4,3,4000\n5,9,50000\n"),
    ("customers", "customer_id,region,credit\n1,West,7\n2,East,80\n3,West,900\n4,West,1000\n"),
    ("targets", "region,quota\nWest,5\nWest,6\nEast,70\nEast,80\n"),
    ("payroll", "person,pay\nAnn,1\nBo,2\n"),
];

fn assert_a_limit_is_carried(client: &Client, id: &str) {
    let input = client.rule(id, "sales", "", "")["dataset"].clone();
    client.ask(id, "total amount; total credit; total quota; total pay");
    let mut step =
        json!({"step": "aggregate", "by": [], "measures": [client.approve(id).dashboard.widgets[0].query.measures[0]]});
    step["measures"][0]["name"] = json!("takings");
    let derived = json!({"type": "derived", "id": "summed", "name": "summed", "input": input, "steps": [step]});
    client
        .ok(&format!("POST /dashboards/{id}/edits"), json!({"operations": [{"op": "define", "definition": derived}]}));
    client.ask(id, "add total takings");
    assert_eq!(client.shown(id), ["54330", "1987", "161", "3", "54330"]);

    let west = client.limited_link(id, client.rule(id, "customers", "region", "West"));
    assert_eq!(client.shown(&west), ["4030", "1907", "11", "It is not shown", "4030"]);
    let some = json!({"dataset": input, "column": "sale_id", "values": [{"int": 1}, {"int": 3}]});
    assert_eq!(
        client.shown(&client.limited_link(id, some)),
        ["310", "87", "It is not shown", "It is not shown", "310"]
    );
}

#[test]
fn a_limit_is_carried_to_related_and_summed_tables_and_hides_the_rest() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.new_dashboard();
    TABLES.iter().for_each(|(name, rows)| drop(client.upload(&id, &format!("{name}.csv"), rows).parsed::<Json>()));
    assert_a_limit_is_carried(client, &id);
}

/// `run` takes a statement.
pub fn assert_a_limit_is_carried_in(url: &str, run: impl Fn(&str)) {
    for (name, text) in TABLES {
        let (columns, rows) = text.trim().split_once('\n').unwrap();
        let cell = |cell: &str| if cell.parse::<u32>().is_ok() { cell.to_owned() } else { format!("'{cell}'") };
        let rows: Vec<String> =
            rows.lines().map(|row| row.split(',').map(cell).collect::<Vec<_>>().join(",")).collect();
        let rows = rows.join("),(");
        run(&format!("CREATE TABLE {name} AS WITH typed ({columns}) AS (VALUES ({rows})) SELECT * FROM typed"));
    }
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.new_dashboard();
    client.ok(&format!("POST /dashboards/{id}/tables"), json!({"url": url, "tables": TABLES.map(|(name, _)| name)}));
    assert_a_limit_is_carried(client, &id);
}

#[test]
fn a_limit_is_carried_in_a_database_too() {
    let scratch = Scratch::empty();
    let database = rusqlite::Connection::open(scratch.path("shop.db")).unwrap();
    let url = format!("sqlite://{}", scratch.path("shop.db").display());
    assert_a_limit_is_carried_in(&url, |sql| database.execute_batch(sql).unwrap());
}

#[test]
fn a_link_expires_and_is_framed_only_by_its_own_origins() {
    let scratch = Scratch::empty();
    let (Served { client: guest, .. }, ada) = &Served::for_a_team(&scratch);
    let id = ada.build("total sales");
    let make = |terms: Json| ada.call(&format!("POST /dashboards/{id}/links"), terms);
    let framed = text(&make(json!({"origins": ["https://Wiki.example/"]})).parsed::<Json>()["link"]);
    let ancestors = |query: &str| {
        guest
            .call(&format!("GET /?{query}"), Json::Null)
            .header("content-security-policy")
            .split("frame-ancestors ")
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert_eq!(ancestors(&format!("d={framed}")), "https://wiki.example");
    for query in [format!("d={id}"), format!("d={}", ada.share(&id)), format!("d={id}&d={framed}")] {
        assert_eq!(ancestors(&query), "'none'");
    }
    for origin in ["*", "https://*.example", "https://a.example;script-src", "https://a.example/page"] {
        make(json!({"origins": [origin]})).assert_refused(400, "no origin");
    }
    make(json!({"rows": [ada.rule(&id, "orders", "Regoin", "North")]})).assert_refused(400, "no column");

    let soon = || json!({"expires_at": chrono::Utc::now().timestamp_millis() + 3000});
    let brief = text(&make(soon()).parsed::<Json>()["link"]);
    Client::read_until(&mut guest.watch(&brief), "event: reset");
    eventually(|| {
        guest.call(&format!("GET /dashboards/{brief}"), Json::Null).body.contains("has expired").then_some(())
    });
    assert_eq!(guest.figure(&framed, json!({})), 4650.0);
    ada.ok(&format!("DELETE /dashboards/{id}/link"), Json::Null);
    assert_eq!(ada.ok(&format!("GET /dashboards/{id}/links"), Json::Null), json!([]));
}

#[test]
fn a_routine_stops_when_its_owner_may_no_longer_edit() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let (eve, id) = (ada.hire("Eve", "editor"), ada.build("total sales"));
    let channel = json!({"by": "email", "to": ["eve@home.example"]});
    eve.ok(
        &format!("POST /dashboards/{id}/routines"),
        json!({"type": "delivery", "schedule": {"cron": "0 8 1 1 *", "zone": "UTC"}, "channel": channel}),
    );
    ada.open_to(
        &id,
        "everyone",
        json!([{"to": {"person": "Eve"}, "rows": [ada.rule(&id, "orders", "Region", "North")]}]),
    );
    let sending = &ada.ok(&format!("POST /dashboards/{id}/routines/r1/test"), Json::Null)[0];
    assert!(sending["status"] == "held" && text(&sending["detail"]).contains("Eve, who no longer edits"), "{sending}");
}

#[test]
fn the_latest_month_is_the_same_month_for_everyone() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.new_dashboard();
    let rows = "Date,Region,Sales\n2024-04-09,West,1\n2024-05-02,West,20\n2024-05-30,West,300\n2024-06-03,East,4000\n";
    client.upload(&id, "orders.csv", rows).parsed::<Json>();
    client.ask(&id, "total sales; sales by month");
    let dataset = client.approve(&id).datasets.remove(0).id;
    let period = json!({"span": {"type": "previous", "grain": "month"}});
    let filter = json!({"id": "f1", "dataset": dataset, "column": "Date", "kind": "date_range", "period": period});
    client.ok(&format!("POST /dashboards/{id}/edits"), json!({"operations": [{"op": "add_filter", "filter": filter}]}));
    let [west, none] =
        ["West", "South"].map(|region| client.limited_link(&id, client.rule(&id, "orders", "Region", region)));
    assert_eq!(client.figure(&west, json!({})), 320.0);
    assert!(
        client.shown(&none).iter().all(|shown| !shown.starts_with("It ") && !shown.contains("320")),
        "{:?}",
        client.shown(&none)
    );
}

#[test]
fn someone_whose_account_is_removed_is_not_then_sent_all_the_rows() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let id = ada.build("total sales");
    for name in ["vic", "max"] {
        ada.hire(name, "viewer");
        ada.ok(&format!("PUT /accounts/{name}"), json!({"email": format!("{name}@example.com")}));
    }
    let channel = json!({"by": "email", "to": ["vic@example.com", "Max@example.com", "ops@example.com"]});
    ada.ok(
        &format!("POST /dashboards/{id}/routines"),
        json!({"type": "delivery", "schedule": {"cron": "0 8 1 1 *", "zone": "UTC"}, "channel": channel}),
    );
    ada.ok("DELETE /accounts/vic", Json::Null);
    ada.ok("PUT /accounts/max", json!({"email": "m@example.com"}));
    let log = ada.ok(&format!("POST /dashboards/{id}/routines/r1/test"), Json::Null);
    // The last fails only for want of a mail server.
    assert_eq!([0, 1, 2].map(|at| text(&log[at]["status"])), ["held", "held", "failed"]);
}
