//! A model's tools and MCP reach the whole algebra. Each answer is worked out from the nine rows of `SALES`.

use chalkline_agents::{Numbers, WidgetStep, flat_schema};
use chalkline_spec::{Kind, Outcome, Provider, Sharing};
use serde_json::{Value as Json, json};

use crate::analysis::*;
use crate::command::Scratch;
use crate::desk::Desk;
use crate::meaning::WITH_A_TOTAL;
use crate::provider::{Line, Script, calls, submit};
use crate::served::{Client, Served};

pub fn loaded(served: &Served) -> String {
    let id = served.client.new_dashboard();
    FILES.iter().for_each(|(name, rows)| assert!(served.client.upload(&id, name, rows).status < 300));
    id
}

pub fn call(client: &Client, tool: &str, arguments: Json) -> Json {
    let call =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
    let reply: Json = client.with("accept", "application/json, text/event-stream").call("POST /mcp", call).parsed();
    reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).parse().unwrap()
}

/// "North 720; South 580", to three decimals, or else the refusal.
pub fn written(numbers: &Json) -> String {
    let cell = |cell: &Json| match cell.as_f64() {
        Some(number) => ((number * 1e3).round() / 1e3).to_string(),
        None => cell.as_str().unwrap_or("-").to_owned(),
    };
    let row = |row: &Json| row.as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(" ");
    let rows = numbers["rows"].as_array().map(|rows| rows.iter().map(row).collect::<Vec<_>>().join("; "));
    rows.unwrap_or_else(|| numbers["message"].as_str().unwrap().to_owned())
}

fn only(conditions: Json) -> Json {
    asking(&[], json!({"only": conditions}))
}

fn measuring(groupings: &[&str], measures: Json) -> Json {
    asking(groupings, json!({"measures": measures}))
}

fn monthly(showing: Json) -> Json {
    measuring(&["Placed/month"], json!([sales(showing)]))
}

#[test]
fn mcp_answers_each_kind_of_question() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    let id = loaded(&served);
    let south = json!({"column": "Region", "test": "is", "values": ["South"]});
    let large = json!({"column": "Sales", "test": "over", "values": [400], "either": "a"});
    let item = |test: &str, text: &str| json!({"column": "products.Item", "test": test, "values": [text]});
    let in_march = json!({"dataset": "sales", "column": "Placed", "test": "at_least", "values": ["2024-03-10"]});
    let wait = json!({"name": "Wait", "from": "2024-01-01", "to": "Shipped", "unit": "day"});
    let margin = json!({"name": "Margin", "column": "Sales", "operator": "subtract", "other": "Cost"});
    let allowance = json!({"dataset": "budget", "counterparts": [{"column": "Region", "there": "Area"}], "name": "b"});
    let average = json!({"per": by(&["Customer"]), "then": "mean", "show_as": "overall", "within": ["Region"], "name": "usual", "hidden": true});
    let pair = |aggregate: &str| measuring(&[], json!([{"aggregate": aggregate, "column": "Sales", "with": "Units"}]));
    let cost = sum("Cost", json!({"name": "c", "hidden": true}));
    let cases = [
        (only(json!([with(south.clone(), json!({"either": "a"})), large])), "1080"),
        (only(json!([with(item("contains", "TEA"), json!({"not": true}))])), "120"),
        (only(json!([item("starts_with", "tea")])), "280"),
        (only(json!([item("ends_with", "tea")])), "900"),
        (only(json!([{"column": "Cost", "test": "over", "other": "Sales"}])), "250"),
        (only(json!([{"column": "Placed", "period": "weekday", "test": "is", "values": ["Saturday", "7"]}])), "620"),
        (never_ordered(), "Tray 1"),
        (with(never_ordered(), json!({"only": [never_ordered()["only"][0], in_march]})), "Green tea 1; Tray 1"),
        (asking(&["Placed/hour"], json!({})), "9 630; 14 590; 18 80"),
        (asking(&[], json!({"group_by": [{"column": "Units", "bin_width": 3}]})), "0 300; 3 1000"),
        (measuring(&[], json!([sales(json!({"only": [south]})), sales(json!({}))])), "580 1300"),
        (asking(&[], json!({"columns": [wait], "measures": [{"aggregate": "max", "column": "Wait"}]})), "92"),
        (asking(&[], json!({"columns": [margin], "measures": [{"aggregate": "min", "column": "Margin"}]})), "-20"),
        (measuring(&["Region"], json!([sales(json!({"minus": "Cost"}))])), "North 270; South 235"),
        (measuring(&[], json!([{"aggregate": "max", "column": "Shipped"}])), "2024-04-02"),
        (
            new_and_returning(),
            "2024-01-01 New 3; 2024-01-01 Returning 0; 2024-02-01 New 1; 2024-02-01 Returning 2; 2024-03-01 New 2; 2024-03-01 Returning 1",
        ),
        (retention(), "2024-01-01 0 1; 2024-01-01 1 0.667; 2024-01-01 2 0.333; 2024-02-01 0 1; 2024-03-01 0 1"),
        // Seven days have orders.
        (measuring(&[], json!([sales(json!({"per": by(&["Placed/day"]), "then": "mean"}))])), "185.714"),
        (
            measuring(
                &[],
                json!([sales(
                    json!({"per": by(&["Customer"]), "then": "count", "keep": [{"test": "over", "value": 140}]})
                )]),
            ),
            "3",
        ),
        // North's customers average 240, and South's 193.
        (
            asking(
                &["Region", "Customer"],
                json!({"measures": [sales(json!({})), sales(average)], "having": [{"test": "over", "value": "usual"}]}),
            ),
            "North Eve 500; South Cy 360; South Dee 200",
        ),
        (
            measuring(&["Region"], json!([sum("Allowance", allowance), sales(json!({"divided_by": "b"}))])),
            "North 800 0.9; South 500 1.16",
        ),
        // The squares add up to 399,000, the products with the units to 4,610, and the units to 20, with squares of 62.
        (measuring(&[], json!([{"aggregate": "standard_deviation", "column": "Sales"}])), "162.489"),
        (measuring(&[], json!([{"aggregate": "percentile", "percentile": 75, "column": "Sales"}])), "200"),
        (pair("weighted_mean"), "230.5"),
        (pair("correlation"), "0.894"),
        (
            asking(
                &["Region", "Customer"],
                json!({"measures": [sales(json!({"show_as": "share", "within": ["Region"]}))], "having": [{"test": "over", "value": 0.5}]}),
            ),
            "North Eve 0.694; South Cy 0.621",
        ),
        (
            with(measuring(&["Customer"], json!([sales(json!({"show_as": "rank"}))])), json!({"limit": 2})),
            "Eve 1; Cy 2",
        ),
        (monthly(json!({"show_as": "moving_average", "periods": 2})), "2024-01-01 -; 2024-02-01 375; 2024-03-01 425"),
        (monthly(json!({"show_as": "moving_total", "periods": 3})), "2024-01-01 -; 2024-02-01 -; 2024-03-01 1300"),
        (
            monthly(json!({"show_as": "moving_average", "periods": 2, "from_start": true})),
            "2024-01-01 450; 2024-02-01 375; 2024-03-01 425",
        ),
        (monthly(json!({"show_as": "year_to_date"})), "2024-01-01 450; 2024-02-01 750; 2024-03-01 1300"),
        (monthly(json!({"show_as": "difference_on_previous_period"})), "2024-01-01 -; 2024-02-01 -150; 2024-03-01 250"),
        (measuring(&["Region"], json!([sales(json!({"show_as": "cumulative_share"}))])), "North 0.554; South 1"),
        (top_in_each_region(2), "North Eve 500; North Ann 140; South Cy 360; South Dee 200"),
        (
            asking(&["Placed/month"], json!({"among": [{"group_by": by(&["Customer"]), "top": {"keep": 2}}]})),
            "2024-01-01 300; 2024-02-01 60; 2024-03-01 500",
        ),
        (
            asking(
                &["Region", "Customer"],
                json!({"measures": [sales(json!({})), cost], "limit": 3,
                "order_by": [{"by": "Region", "descending": true}, {"by": "c", "descending": true}]}),
            ),
            "South Dee 200; South Cy 360; South Fay 20",
        ),
    ];
    let misses = cases.iter().filter_map(|(question, expected)| {
        let answer = written(&call(&served.client, "query", with(question.clone(), json!({"dashboard": id}))));
        (answer != *expected).then(|| format!("{question}\n  gave {answer}\n  not  {expected}\n"))
    });
    assert_eq!(misses.collect::<String>(), "");

    call(&served.client, "propose_plan", json!({"request": "best customers", "widgets": [top_in_each_region(1)]}));
    served.client.approve(&id);
    let widget = &call(&served.client, "read_findings", json!({}))["widgets"][0];
    assert_eq!(
        (written(&widget["numbers"]), &widget["checked"]),
        ("North Eve 500; South Cy 360".to_owned(), &json!(true))
    );
}

#[test]
fn a_faulty_query_is_refused_with_its_remedy() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    loaded(&served);
    let alone = json!([{"column": "Region", "test": "is", "values": ["South"], "either": "a"}]);
    let figure = |more: Json| measuring(&["Region"], json!([sales(more)]));
    let cases = [
        (asking(&[], json!({"filters": []})), "no argument \"filters\""),
        (only(alone), "Give its alternatives the same label"),
        (only(json!([{"dataset": "budget", "column": "Area", "test": "is_blank"}])), "must follow its has_rows"),
        (only(json!([{"column": "Placed", "period": "hour", "test": "is", "values": [24]}])), "is no hour of day"),
        (figure(json!({"per": by(&["Customer"])})), "`per` needs `then`"),
        (figure(json!({"keep": [{"test": "over", "value": 1}]})), "use `having`"),
        (figure(json!({"within": ["Region"]})), "`within` is only for"),
        (figure(json!({"show_as": "rank", "within": ["Customer"]})), "Add it to `group_by`"),
        (figure(json!({"show_as": "moving_average"})), "needs `periods`"),
        (figure(json!({"aggregate": "correlation"})), "Name it in `with`"),
        (
            asking(&["Region"], json!({"having": [{"measure": "profit", "test": "over", "value": 1}]})),
            "[\"Total sales\"]",
        ),
        (
            asking(&["Region"], json!({"show_as": "share", "having": [{"test": "over", "value": 0.5}]})),
            "its own `show_as`",
        ),
        (asking(&["Region", "Customer"], json!({"limit": 2})), "use `top` with `within`"),
        (asking(&[], json!({"columns": [{"name": "Cost", "column": "Placed", "period": "day"}]})), "Rename it"),
        (asking(&[], json!({"columns": [{"name": "X", "unit": "day", "aggregate": "rows"}]})), "Give just one of"),
    ];
    for (question, remedy) in cases {
        let answer = written(&call(&served.client, "query", question));
        assert!(answer.contains(remedy), "{answer}");
    }
}

#[test]
fn the_schemas_stay_flat_and_small() {
    for schema in [flat_schema::<Numbers>(), flat_schema::<WidgetStep>()].map(|schema| schema.to_string()) {
        let words = ["$ref", "$defs", "anyOf", "oneOf", "allOf", "null", "\"type\":[", ":true"];
        assert!(words.iter().all(|word| !schema.contains(word)), "{schema}");
        assert!(schema.len() < 17_000 && schema.matches("one is enough").count() == 1, "{} in {schema}", schema.len());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_builds_and_changes_widgets_that_pass_every_check() {
    let desk = Desk::with(&FILES).await;
    let moving = measuring(
        &["Placed/month"],
        json!([sales(json!({})), sales(json!({"show_as": "moving_average", "periods": 2}))]),
    );
    let widgets = [top_in_each_region(2), moving, retention(), new_and_returning(), never_ordered()];
    let lines = vec![
        calls(widgets.map(|widget| ("set_widget", widget))),
        calls([("set_widget", json!({"step": "w1", "group_by": by(&["Customer"])}))]),
        calls([
            ("set_widget", json!({"step": "w1", "having": [{"test": "over", "value": "150"}]})),
            ("set_widget", json!({"step": "w2", "kind": "table"})),
        ]),
        submit(),
    ];
    let script = Script::serving(&desk, Provider::OpenAi, |_| (), lines).await;
    desk.plan("un tableau").await;
    assert!(script.told(2).contains("give again its"), "{}", script.told(2));
    desk.approve().await;
    assert_eq!((desk.faults_found(), desk.report().outcome), (vec![], Outcome::Done));
    let mut widgets = desk.state().dashboard.widgets;
    widgets.sort_by_key(|widget| widget.id.0.clone());
    assert_eq!(widgets[2].title, "Retention by month of first order and months since");
    assert_eq!(widgets[0].title, "Top 2 customers by sales in each region, with sales over 150");
    assert_eq!(desk.shown(&widgets[0]).await, "North Eve 500; South Cy 360; South Dee 200");
    assert_eq!(desk.shown(&widgets[1]).await, "January 2024 450 -; February 2024 300 375; March 2024 550 425");
    assert_eq!([widgets[1].kind, widgets[2].kind], [Kind::Table, Kind::Heatmap]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_invented_value_is_refused_wherever_it_stands() {
    let west = json!({"column": "Region", "test": "is", "values": ["West"]});
    let either = |condition: &Json| with(condition.clone(), json!({"either": "a", "not": true}));
    let cases =
        |when: &Json| json!([{"name": "Side", "cases": [{"label": "Left", "when": [when]}], "otherwise": "Right"}]);
    let blank = json!({"column": "Cost", "test": "is_blank"});
    let side =
        |label: &str| json!({"columns": cases(&blank), "only": [{"column": "Side", "test": "is", "values": [label]}]});
    let hidden = json!([sales(json!({})), sales(json!({"only": [west], "name": "w", "hidden": true}))]);
    let invented = [
        only(json!([either(&west), either(&blank)])),
        asking(&["Side"], json!({"columns": cases(&west)})),
        with(
            never_ordered(),
            json!({"only": [never_ordered()["only"][0], with(west.clone(), json!({"dataset": "sales"}))]}),
        ),
        asking(&["Customer"], json!({"measures": hidden, "having": [{"measure": "w", "test": "over", "value": 1}]})),
        asking(&[], side("West")),
    ];
    let desk = Desk::with(&FILES).await;
    let proposal = json!({"widgets": invented.iter().chain([&asking(&[], side("Left"))]).collect::<Vec<_>>()});
    desk.service.propose(&desk.id, "sides", serde_json::from_value(proposal).unwrap()).unwrap().finished().await;
    let pending = desk.pending();
    let refused = pending.plan.unmet.iter().filter(|why| why.contains("No row has “West”")).count();
    assert_eq!((refused, pending.preview.widgets.len()), (invented.len(), 1), "{:?}", pending.plan.unmet);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_new_parts_give_no_cell_away() {
    let desk = Desk::with(&[FILES[0], ("crates.csv", WITH_A_TOTAL)]).await;
    let own_total = json!([{"name": "Spend", "aggregate": "sum", "column": "Sales", "per": ["Customer"]}]);
    let prying = [
        asking(&[], json!({"group_by": [{"column": "Sales", "bin_width": 1}]})),
        asking(&["Spend"], json!({"columns": own_total})),
        only(json!([{"column": "Customer", "test": "starts_with", "values": ["E"]}])),
        measuring(&[], json!([{"aggregate": "max", "column": "Customer"}])),
        measuring(&[], json!([{"formula": "MAX([Customer])"}])),
        asking(&["Who"], json!({"columns": [{"name": "Who", "formula": "IF([Sales] > 0, [Customer], 'none')"}]})),
    ];
    let apart = measuring(&[], json!([sum("crates", json!({"dataset": "crates"}))]));
    let lines = prying.iter().chain([&apart]).map(|question| calls([("run_query", question.clone())]));
    let plain = json!({"dataset": "crates", "measures": [sum("crates", json!({}))]});
    let building = calls([("set_widget", apart.clone()), ("set_widget", plain), ("read_dashboard", json!({}))]);
    let lines = [calls([("list_data", json!({}))])].into_iter().chain(lines).chain([building, submit()]).collect();
    let script = Script::serving(&desk, Provider::OpenAi, |llm| llm.sharing = Sharing::Statistics, lines).await;
    desk.plan("un tableau").await;
    for request in 2..2 + prying.len() {
        assert!(script.told(request).starts_with("{\"error\""), "{}", script.told(request));
    }
    assert!(script.told(8).contains("2175") || script.told(8).contains("2,175"), "{}", script.told(8));
    let heard = script.heard().pop().unwrap().body.to_string();
    assert!(!heard.contains("Omni") && !heard.contains("Eve"), "{heard}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_constrained_model_is_offered_only_parts_whose_names_can_be_listed() {
    let desk = Desk::with(&FILES[..1]).await;
    let answer = json!({"use_draft": false, "widgets": [asking(&["Placed/hour"], json!({}))]});
    let script =
        Script::serving(&desk, Provider::OpenAi, |llm| llm.constrained = true, vec![Line::Says(answer.to_string())])
            .await;
    let widget = &desk.plan("ventes selon l'heure").await.preview.widgets[0];
    assert_eq!(desk.shown(widget).await, "09:00 630; 14:00 590; 18:00 80");
    let schema = script.heard()[0].body["response_format"].to_string();
    assert!(
        schema.contains("\"hour\"")
            && ["having", "\"per\"", "has_rows", "correlation"].iter().all(|it| !schema.contains(it))
    );
}
