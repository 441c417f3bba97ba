//! A plan's outline from a file's first rows, while the file is still on its way in.

use chalkline_spec::Kind;
use chalkline_spec::api::EarlyPlan;

use crate::command::Scratch;
use crate::served::Served;

/// It breaks off inside a remark of two lines.
const START: &str = "Region,Sales,Remark\nAyr,4817,\"late\nagain\"\nBath,2,\nAyr,3,fine\nBath,9,\"left at\nthe d";

#[test]
fn it_outlines_the_plan_holds_no_figure_and_changes_nothing() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let id = client.new_dashboard();
    let before = client.state(&id);

    let route = format!("POST /dashboards/{id}/early-plan?name=tills.csv&text=total%20sales;%20sales%20by%20region");
    let early: EarlyPlan = client.send(&route, START).parsed();
    let sketched: Vec<_> = early.sketch.iter().map(|item| (item.kind, item.title.as_str())).collect();
    assert_eq!(sketched, [(Kind::Kpi, "Total sales"), (Kind::Bar, "Sales by region")]);
    let words = serde_json::to_string(&early.steps).unwrap();
    assert!(words.to_lowercase().contains("sales by region") && !words.contains('4'), "{words}");
    assert_eq!(client.state(&id), before);

    client.upload(&id, "tills.csv", format!("{START}oor\"\n"));
    assert_eq!(client.ask(&id, "total sales; sales by region").pending.unwrap().plan.sketch, early.sketch);
}

#[test]
fn there_is_none_where_the_start_or_the_request_gives_no_plan() {
    let scratch = Scratch::empty();
    let Served { client, .. } = &Served::start(&scratch, &[]);
    let route = format!("POST /dashboards/{}/early-plan", client.new_dashboard());
    let early = |options: &str, start: &str| client.send(&format!("{route}?{options}"), start);
    for (options, start) in [
        ("name=tills.xlsx&text=total%20sales", START),
        ("name=tills.csv.gz&text=total%20sales", START),
        ("name=tills.csv&text=total%20sales", "Region,Sal"),
        ("name=tills.csv&text=total%20sales", "\0\0\0\n"),
        ("name=tills.csv&text=median%20altitude", START),
    ] {
        assert_eq!(early(options, start).parsed::<Option<EarlyPlan>>(), None, "{options}");
    }
    let lines = "{\"Sales\": 3}\n{\"Sales\": 4.5}\n{\"Sal";
    assert_eq!(early("name=tills.jsonl&text=total%20sales", lines).parsed::<EarlyPlan>().sketch.len(), 1);
    let too_long = "x".repeat(EarlyPlan::MOST_BYTES + 1);
    early("name=tills.csv&text=total%20sales", &too_long).assert_refused(413, "first 1,000,000 bytes");
}
