use serde_json::json;

use crate::command::Scratch;
use crate::desk::orders;

fn with_orders() -> Scratch {
    Scratch::with("orders.csv", orders())
}

#[test]
fn inspect_prints_the_documented_json_and_stores_nothing() {
    let scratch =
        Scratch::with("visits.csv", "Seen,Fee\n2024-03-01 16:30:00,1.5\n2024-03-02 09:00:00,\n2024-03-02 09:00:00,2\n");
    let run = scratch.run(&["inspect", "visits.csv", "--json"]);
    let dataset = &run.json()["datasets"][0];
    assert_eq!((run.status, &dataset["name"], &dataset["rows"]), (0, &json!("visits"), &json!(3)));
    let expected = json!([
        {"name": "Seen", "type": "datetime", "role": "time", "nulls": 0, "distinct": 2,
         "min": "2024-03-01T16:30:00", "max": "2024-03-02T09:00:00", "sum": null},
        {"name": "Fee", "type": "float", "role": "measure", "nulls": 1, "distinct": 2, "min": 1.5, "max": 2.0, "sum": 3.5},
    ]);
    assert_eq!(dataset["columns"], expected);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn plan_revises_once_for_each_flag() {
    let arguments = [
        "plan",
        "orders.csv",
        "--ask",
        "sales by region",
        "--revise",
        "add total profit",
        "--revise",
        "add a channel filter",
    ];
    let scratch = with_orders();
    let plan = scratch.run(&[&arguments[..], &["--json"]].concat()).json();
    assert_eq!((&plan["version"], &plan["status"], &plan["unmet"]), (&json!(3), &json!("reviewing"), &json!([])));
    assert_eq!(plan["steps"][1]["title"], "Add a bar chart: sum of Sales by Region");
    assert_eq!(plan["sketch"].as_array().unwrap().len(), 2);

    let text = scratch.run(&arguments);
    assert!(
        text.stdout.contains("3. Filter by Channel  [added]") && text.stdout.contains("│ Sales by region"),
        "{}",
        text.stdout
    );
    assert!(text.stderr.contains("Profiled 7 columns of orders"));
}

#[test]
fn build_gives_the_whole_result_of_a_folded_pie_and_both_rounds() {
    let run = with_orders().run(&["build", "orders.csv", "--ask", "a pie chart of sales by city", "--json"]);
    let built = run.json();
    let pie = &built["widgets"][0];
    assert_eq!((run.status, &pie["kind"], &pie["fields"]), (0, &json!("pie"), &json!(["City", "Sales"])));
    assert_eq!((pie["rows"].as_array().unwrap().len(), &pie["rows"][0]), (30, &json!(["Alaton", 300, 300.0 / 4650.0])));
    let objection = &built["reviews"][0]["findings"][4];
    assert_eq!(
        (&objection["reviewer"], &objection["verdict"], &objection["widget"]),
        (&json!("readability"), &json!("fail"), &pie["id"])
    );
    assert_eq!((&built["reviews"][1]["round"], &built["unresolved"]), (&json!(2), &json!([])));
}

#[test]
fn a_follow_up_edits_the_one_widget() {
    let built = with_orders()
        .run(&["build", "orders.csv", "--ask", "sales by month", "--ask", "make it yearly", "--json"])
        .json();
    assert_eq!(built["widgets"].as_array().unwrap().len(), 1);
    assert_eq!(built["widgets"][0]["rows"], json!([["2024-01-01", 4650]]));
}

#[test]
fn an_amendment_that_contradicts_the_request_stays_unresolved() {
    let run = with_orders().run(&["build", "orders.csv", "--ask", "a pie chart of profit by region", "--json"]);
    assert_eq!((run.status, &run.json()["widgets"][0]["kind"]), (1, &json!("pie")));
    assert!(run.json()["unresolved"][0].as_str().unwrap().contains("South is negative"));
}

#[test]
fn what_the_data_cannot_answer_exits_1_and_builds_no_substitute() {
    let run = with_orders().run(&["build", "orders.csv", "--ask", "sales by warehouse", "--json"]);
    assert_eq!((run.status, &run.json()["widgets"]), (1, &json!([])));
    assert!(run.json()["unmet"][0].as_str().unwrap().contains("warehouse"));
}

#[test]
fn refused_input_exits_2_and_names_the_cause() {
    let scratch = with_orders();
    let cases: [(&[&str], &str); 3] = [
        (&["inspect", "absent.csv", "--json"], "absent.csv"),
        (&["build", "orders.csv", "--ask", " "], "empty"),
        (&["build", "orders.csv", "--ask", "total sales", "--out", "sales.docx"], "yaml"),
    ];
    for (arguments, cause) in cases {
        let run = scratch.run(arguments);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn control_characters_in_a_file_never_reach_the_terminal() {
    let run = Scratch::with("odd.csv", "Name,Sales\nbe\u{1b}[2Jll,1\nplain,2\n").run(&[
        "build",
        "odd.csv",
        "--ask",
        "sales by name",
    ]);
    assert!(run.stdout.contains("[2Jll") && !run.stdout.contains('\u{1b}'), "{}{}", run.stdout, run.stderr);
}
