//! MCP refuses what it cannot do as asked, and tells what it leaves out.

use serde_json::{Value as Json, json};

use crate::analysis::*;
use crate::analysis_tools::{call, loaded, written};
use crate::command::Scratch;
use crate::served::Served;

#[test]
fn an_unknown_argument_or_value_is_refused_with_the_nearest() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    loaded(&served);
    let test = |test: &str, value: &str| json!([{"column": "Region", "test": test, "values": [value]}]);
    let only = |conditions: Json| asking(&[], json!({"only": conditions}));
    let measuring = |measure: Json| asking(&[], json!({"measures": [measure]}));
    for (tool, arguments, told) in [
        (
            "query",
            asking(&[], json!({"filters": test("is", "South")})),
            r#"no argument "filters". The nearest is "only""#,
        ),
        (
            "query",
            asking(&[], json!({"where": [{"column": "Region", "op": "=", "value": "South"}]})),
            r#"The nearest is "only""#,
        ),
        ("query", asking(&[], json!({"filters": {"Region": "South"}})), r#"The nearest is "only""#),
        ("query", asking(&[], json!({"dimensions": by(&["Placed/month"])})), r#"The nearest is "group_by""#),
        (
            "query",
            measuring(json!({"function": "sum", "column": "Sales"})),
            r#"in `measures[0]`. The nearest is "aggregate""#,
        ),
        ("query", measuring(json!({"aggregate": "avg", "column": "Sales"})), r#""avg" is no choice"#),
        ("query", asking(&[], json!({"group_by": ["Region"]})), "`group_by[0]` takes an object"),
        ("query", only(test("is", "south")), r#"No row has “south” in Region. The nearest are ["South""#),
        ("query", only(test("is_not", "Nort")), r#"The nearest are ["North""#),
        ("query", only(test("contains", "west")), "There is no row where Region"),
        (
            "query",
            only(json!([{"column": "Units", "test": "is", "values": [77]}])),
            "No row has “77” in Units. The nearest are [5]",
        ),
        ("query", only(json!([{"column": "Sales", "test": "is", "values": [150]}])), "The nearest are [100, 200]"),
        ("query", measuring(json!({"aggregate": "rate", "column": "Customer", "equals": "Anne"})), r#"are ["Ann""#),
        ("query", measuring(json!({"formula": "COUNTROWS([products.Item] = 'Mugs')"})), r#"are ["Mug""#),
        ("inspect", json!({"dashbord": "x"}), r#"The nearest is "dashboard""#),
        ("render", json!({"widget_id": "w1"}), r#"The nearest is "widget""#),
        (
            "propose_plan",
            json!({"request": "sales", "widget": [asking(&[], json!({}))]}),
            r#"The nearest is "widgets""#,
        ),
        ("propose_plan", json!({"request": "sales by warehouse"}), "warehouse"),
    ] {
        let answer = call(&served.client, tool, arguments);
        assert!(answer["message"].as_str().is_some_and(|it| it.contains(told)), "{answer}");
    }
    let empty =
        call(&served.client, "query", only(json!([{"column": "Placed", "test": "over", "values": ["2030-01-01"]}])));
    assert_eq!(empty["notes"], json!(["No row passes the conditions."]));
}

#[test]
fn inspect_tells_of_unmatched_rows_and_of_values_that_it_leaves_out() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    let id = served.client.new_dashboard();
    let order = |n: u32| format!("{},Buyer {n},{n}\n", if n <= 2 { 9 } else { n % 4 + 1 });
    served.client.upload(
        &id,
        "sales.csv",
        "product_id,Buyer,Sales\n".to_owned() + &(1..=30).map(order).collect::<String>(),
    );
    served.client.upload(&id, "products.csv", PRODUCTS);
    let told = call(&served.client, "inspect", json!({}));
    let link = &told["relationships"][0];
    assert_eq!(
        [&link["to"], &link["unmatched_rows"], &link["some_unmatched_keys"]],
        [&json!("products"), &json!(2), &json!(["9"])]
    );
    let [buyers, items] = [0, 1].map(|dataset| &told["datasets"][dataset]["columns"][1]);
    assert_eq!([&buyers["values_not_shown"], &items["values_not_shown"]], [&json!(24), &Json::Null]);
}

#[test]
fn every_tool_names_a_state_alike_and_gives_the_numbers_that_the_person_sees() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    let id = loaded(&served);
    let statuses = || ["inspect", "read_findings"].map(|tool| call(&served.client, tool, json!({}))["status"].clone());
    let declined =
        call(&served.client, "propose_plan", json!({"request": "sales", "use_draft": false, "not_done": ["No."]}));
    assert_eq!([&declined["status"], &declined["unmet"][0]], ["no_plan", "No."]);
    assert_eq!(statuses(), ["no_plan"; 2]);
    let period = json!([{"column": "Placed", "period": {"span": "latest", "unit": "month"}}]);
    let widgets = json!([asking(&[], json!({})), asking(&["Nowhere"], json!({}))]);
    let first =
        call(&served.client, "propose_plan", json!({"request": "ventes", "widgets": widgets, "controls": period}));
    assert_eq!(statuses(), [first["status"].clone(), json!("waiting_for_a_person")]);
    assert_eq!(
        (written(&first["widgets"][0]["numbers"]), first["unmet"].as_array().unwrap().len()),
        ("550".to_owned(), 1)
    );

    let define = json!({"measures": [{"dataset": "sales", "name": "Gain", "formula": "SUM([Sales]) - SUM([Cost])"}]});
    let second =
        call(&served.client, "propose_plan", json!({"request": "gain", "define": define, "mends_unmet": true}));
    assert_eq!(second["unmet"], json!([]));
    let gain = asking(&[], json!({"measures": [{"aggregate": "named", "column": "Gain"}]}));
    assert_eq!(written(&call(&served.client, "query", gain)), "505");
    served.client.approve(&id);
    assert_eq!(statuses(), ["built"; 2]);
    assert_eq!(written(&call(&served.client, "read_findings", json!({}))["widgets"][0]["numbers"]), "550");
}

#[test]
fn a_request_with_every_default_written_out_is_planned() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    loaded(&served);
    let defaults = json!({"request": "total sales", "use_draft": false, "widgets": [], "filters": [], "not_done": []});
    let planned = call(&served.client, "propose_plan", defaults);
    assert_eq!(planned["widgets"][0]["numbers"]["rows"][0][0].as_f64(), Some(1300.0));
}
