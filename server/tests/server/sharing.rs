//! What the holder of a link, or a viewer, can and cannot reach.

use std::io::{BufRead, Read};

use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::served::{Client, Served};

const REQUEST: &str = "total sales; sales by channel; add a region filter";
/// Columns, values and words that the dashboard does not show.
const HIDDEN: [&str; 7] = ["Profit", "City", "Order ID", "Alaton", "A-1", "orders.csv", "add a region"];

fn pick(source: Json, dataset: &Json, column: &str, value: &str) -> Json {
    let clause = json!({"field": {"by": "column", "column": column}, "test": {"one_of": [{"text": value}]}});
    json!({"selection": [{"source": source, "dataset": dataset, "clause": clause}]})
}

#[test]
fn the_audience_filters_a_dashboard_and_reaches_nothing_behind_it() {
    let scratch = Scratch::empty();
    let (served, ada) = Served::for_a_team(&scratch);
    let id = ada.build(REQUEST);
    let (vic, link, plan) = (ada.hire("Vic", "viewer"), ada.share(&id), ada.ask(&id, "/plan profit by city").pending);
    let whole = ada.ok(&format!("GET /dashboards/{id}"), Json::Null);
    assert!(HIDDEN.iter().all(|secret| (whole.to_string() + &ada.conversation(&id)).contains(secret)));
    let (dashboard, dataset, plan) = (&whole["dashboard"], &whole["datasets"][0]["id"], plan.unwrap());
    let (filter, chart) =
        (json!({"filter": dashboard["filters"][0]["id"]}), json!({"widget": dashboard["widgets"][1]["id"]}));

    for (client, id) in [(&served.client, &link), (&vic, &id)] {
        assert_eq!(client.figure(id, pick(filter.clone(), dataset, "Region", "North")), 2250.0);
        assert_eq!(client.figure(id, pick(chart.clone(), dataset, "Channel", "Shop")), 1650.0);
        let post = |route: &str, body| client.call(&format!("POST /dashboards/{id}/{route}"), body);
        let regions = post("values", json!({"dataset": dataset, "column": "Region"}));
        assert_eq!(regions.parsed::<Json>()["matching"], 2);

        let state = client.call(&format!("GET /dashboards/{id}"), Json::Null).body;
        let streamed = client.watch(id).lines().map(Result::unwrap).find(|line| line.starts_with("data:")).unwrap();
        let seen = [state, streamed, client.conversation(id), post("results", json!({})).body].concat();
        assert_eq!(HIDDEN.iter().find(|secret| seen.contains(*secret)), None);

        for (route, body) in [
            ("results", pick(filter.clone(), dataset, "City", "Alaton")),
            ("results", pick(chart.clone(), dataset, "Order ID", "A-1")),
            ("results", json!({"trying": plan.preview.widgets})),
            ("results", json!({"plan": plan.hash})),
            ("values", json!({"dataset": dataset, "column": "City"})),
            ("prepare", json!({"source": chart, "viewpoint": pick(filter.clone(), dataset, "City", "Alaton")})),
            ("export", json!({"format": "csv", "widget": chart["widget"], "source_rows": []})),
            ("export", json!({"format": "svg", "plan": plan.hash})),
        ] {
            post(route, body).assert_refused(403, "forbidden");
        }
    }
    let export =
        vic.call(&format!("POST /dashboards/{id}/export"), json!({"format": "csv", "widget": chart["widget"]}));
    assert!(export.body.contains("Shop,1650"), "{export:?}");
}

#[test]
fn a_link_is_live_until_it_is_revoked_and_a_new_one_differs() {
    let scratch = Scratch::empty();
    let (Served { client: guest, .. }, ada) = &Served::for_a_team(&scratch);
    let id = ada.build("total sales");
    let link = ada.share(&id);
    let mut stream = guest.watch(&link);
    ada.ok(&format!("POST /dashboards/{id}/edits"), json!({"operations": [{"op": "set_title", "title": "Renamed"}]}));
    assert!(stream.by_ref().lines().any(|line| line.unwrap().contains("Renamed")));
    assert!(!guest.call(&format!("GET /dashboards/{link}"), Json::Null).body.contains(&id));

    assert_eq!(ada.share(&id), link);
    ada.ok(&format!("DELETE /dashboards/{id}/link"), Json::Null);
    Client::read_until(&mut stream, "event: reset");
    assert_ne!(ada.share(&id), link);
    guest.call(&format!("POST /dashboards/{link}/results"), json!({})).assert_refused(404, "revoked");
}
