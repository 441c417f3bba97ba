//! Every route, with every role. The rules are written out again here, so a new route fails until it is given one.

use std::collections::BTreeSet;
use std::io::Read;

use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, Served};

/// From the least role up. `~` is a dashboard.
const RULES: [(&str, &str); 5] = [
    ("nobody", "GET /, GET /assets/start.js, GET /openapi.json, GET /health, GET /site, POST /login,
         GET /sign-on, GET /sign-on/callback"),
    ("guest", "GET ~, GET ~/events, POST ~/results, POST ~/values, POST ~/prepare"),
    (
        "viewer",
        "GET /dashboards, POST ~/export, GET /identity, POST /logout, PUT /password,
         GET /tokens, POST /tokens, DELETE /tokens/{token}",
    ),
    (
        "editor",
        "POST /mcp, GET /settings, POST /dashboards, DELETE ~, GET ~/link, PUT ~/link, DELETE ~/link,
         GET /grantees, GET ~/access, PUT ~/access, GET ~/links, POST ~/links, DELETE ~/links/{link},
         POST ~/feeds, GET ~/routines, POST ~/routines, PUT ~/routines/{routine}, DELETE ~/routines/{routine},
         POST ~/routines/{routine}/refresh, POST ~/routines/{routine}/test, GET ~/sendings, POST ~/sendings/{sending}/again,
         POST ~/files, POST ~/sample, POST ~/rows, POST ~/source-rows, POST ~/change, POST ~/formula, GET ~/words, GET ~/sent,
         GET ~/completions, POST ~/early-plan,
         DELETE ~/datasets/{dataset}, PUT ~/datasets/{dataset}/reading,
         PATCH ~/datasets/{dataset}/reading, POST ~/plans/{hash}/steps, POST ~/datasets/{dataset}/replace,
         POST ~/datasets/{dataset}/append, POST ~/datasets/{dataset}/refresh,
         POST ~/select-preview, POST ~/selects, PUT ~/datasets/{dataset}/select,
         PUT ~/mode, POST ~/messages, POST ~/answers, POST ~/stop, POST ~/resume, POST ~/review, POST ~/keep,
         POST ~/edits, POST ~/undo, POST ~/query, POST ~/redo, GET ~/history, POST ~/history/{version}/restore, GET ~/dashboard.yaml,
         GET ~/plans/{hash}/plan.md, POST ~/plans/{hash}/revise, POST ~/plans/{hash}/choose, POST ~/plans/{hash}/bind,
         POST ~/plans/{hash}/files, POST ~/plans/{hash}/approve, POST ~/plans/{hash}/abandon, POST ~/plans/{hash}/recipe,
         POST ~/recipes/{hash}, GET /recipes, DELETE /recipes/{hash}, GET /recipes/{hash}/recipe.yaml",
    ),
    (
        "admin",
        "PATCH /settings, GET /settings/llm, DELETE /settings/llm-key,
         GET /accounts/{name}/tokens, DELETE /accounts/{name}/tokens/{token},
         PUT /settings, PUT /settings/llm-key, POST /settings/llm-test, POST /database-tables, POST ~/tables,
         GET /server-settings, PUT /server-settings, POST /server-settings/mail-test,
         GET /accounts, POST /accounts, PUT /accounts/{name}, DELETE /accounts/{name}",
    ),
];

/// Without waiting for a stream to end.
fn status(client: &Client, route: &str) -> u16 {
    let mut start = [0; 12];
    client.begin(route, 0).unwrap().read_exact(&mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}

#[test]
fn every_route_has_a_rule_and_holds_every_role_to_it() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let ruled = RULES.iter().enumerate().flat_map(|(least, (_, routes))| {
        routes.split(',').map(move |route| (route.trim().replace('~', "/dashboards/{id}"), least))
    });
    let ruled: Vec<(String, usize)> = ruled.collect();

    let document = served.client.ok("GET /openapi.json", Json::Null);
    let mut offered =
        BTreeSet::from(["GET /", "GET /assets/start.js", "GET /openapi.json", "POST /mcp"].map(String::from));
    for (path, methods) in document["paths"].as_object().unwrap() {
        offered.extend(methods.as_object().unwrap().keys().map(|method| format!("{} {path}", method.to_uppercase())));
    }
    let listed: BTreeSet<String> = ruled.iter().map(|(route, _)| route.clone()).collect();
    assert_eq!(offered.symmetric_difference(&listed).collect::<Vec<_>>(), [""; 0]);

    // Tokens, since one of the routes ends a session.
    let staff = [ada.hire("Vic", "viewer"), ada.hire("Eve", "editor"), ada.clone()].map(|client| client.with_token());
    for (route, least) in &ruled {
        for (rank, client) in [&served.client; 2].into_iter().chain(&staff).enumerate() {
            let (id, role) = (ada.new_dashboard(), RULES[rank].0);
            let id = if role == "guest" { ada.share(&id) } else { id };
            let got = status(client, &route.replace("{id}", &id).replace(['{', '}'], ""));
            let is_known = rank > 1 || role == "guest" && route.contains("{id}");
            let is_right = match (rank >= *least, is_known) {
                (true, _) => ![401, 403, 405].contains(&got) && got < 500,
                (false, true) => got == 403,
                (false, false) => got == 401,
            };
            assert!(is_right, "{route} gave {role} {got}");
        }
    }
    for unruled in ["GET /mcp", "DELETE /mcp", "PATCH /accounts", "POST /"] {
        assert_eq!(status(&ada, unruled), 405, "{unruled}");
    }
}

#[test]
fn an_editors_token_opens_mcp_behind_a_proxy() {
    let scratch = Scratch::empty();
    let (_served, ada) = Served::for_a_team(&scratch);
    let id = ada.build("total sales");
    let agent = ada.with_token().with("host", "charts.example").with("accept", "application/json, text/event-stream");
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "read_findings", "arguments": {}}});
    let reply = agent.call("POST /mcp", call);
    assert!(
        reply.body.contains("4650") && reply.body.contains(&format!("https://charts.example/?d={id}")),
        "{reply:?}"
    );
}
