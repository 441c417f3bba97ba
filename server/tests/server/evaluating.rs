use chalkline_spec::Provider;
use serde_json::{Value as Json, json};

use crate::command::Scratch;
use crate::desk::Desk;
use crate::planner::SHOP;
use crate::provider::{Line, Script, calls, sum_by};

fn case(id: &str, more: Json) -> String {
    let usual = json!({"id": id, "files": ["shop.csv"], "asks": ["ventes"], "rows": [["Tea", 450], ["Jam", 300], ["Café", 250]]});
    format!("{}\n", crate::analysis::with(usual, more))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_is_marked_right_declined_wrong_or_failed_with_its_tokens() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let building = |measured: &str| calls([("set_widget", sum_by(measured, "Product")), ("submit", json!({}))]);
    let declining = calls([("submit", json!({"not_done": ["Nothing says."]}))]);
    let unanswerable = json!({"kinds": [], "rows": null});
    let out_of_order = json!({"rows": [["Café", 250], ["Jam", 300], ["Tea", 450]]});
    let cases = [
        (json!({"kinds": ["bar"], "fields": ["Sales", "Product"], "sorted_by": -1}), building("Sales"), "right"),
        (out_of_order.clone(), building("Sales"), "right"),
        (crate::analysis::with(out_of_order, json!({"sorted_by": 1})), building("Sales"), "wrong"),
        (json!({}), building("Profit"), "wrong"),
        (json!({"kinds": ["pie"]}), building("Sales"), "wrong"),
        (json!({}), declining.clone(), "declined"),
        (unanswerable.clone(), declining, "right"),
        (unanswerable, building("Sales"), "wrong"),
        (json!({}), Line::Ends("length"), "failed"),
    ];
    desk.scratch.write("cases.jsonl", cases.iter().map(|(more, ..)| case("one", more.clone())).collect::<String>());
    let lines: Vec<Line> = cases.iter().map(|(_, line, _)| line.clone()).collect();
    Script::serving(&desk, Provider::OpenAi, |_| (), [lines.clone(), lines].concat()).await;
    let url = desk.state().settings.llm.unwrap().url;
    let run = |more: &[&str]| {
        let arguments =
            [&["evaluate", "cases.jsonl", "--llm", "openai", "--model", "thinker", "--llm-url", &url], more];
        tokio::task::block_in_place(|| desk.scratch.run(&arguments.concat()))
    };
    let told = run(&["--json"]).json();
    let outcomes: Vec<&Json> = told["results"].as_array().unwrap().iter().map(|it| &it["outcome"]).collect();
    assert_eq!(outcomes, cases.map(|(.., outcome)| outcome));
    assert_eq!(told["tokens"], json!({"input": 800, "cached": 0, "output": 56}));

    let text = run(&[]);
    let summary =
        "9 cases: right 3 (33%), declined 1 (11%), wrong 4 (44%), failed 1 (11%)\nTokens: 800 in (0 cached), 56 out";
    assert!(text.status == 1 && text.stdout.contains(summary) && text.stdout.contains("Time: "), "{}", text.stdout);
    // The script is over, so no case can run.
    assert_eq!(run(&[]).status, 2);
}

#[test]
fn the_shipped_cases_have_answers_that_the_sample_gives() {
    let told = Scratch::empty().run(&["evaluate", "--only", "plain", "--json"]).json();
    assert_eq!([&told["cases"], &told["right"]], [6, 6], "{told}");
}

#[test]
fn a_faulty_file_of_cases_is_refused_before_any_is_run() {
    let scratch = Scratch::with("shop.csv", SHOP);
    for (text, told) in [
        (case("a", json!({})) + "{nope\n", "Line 2 is no case"),
        (case("a", json!({"files": ["gone.csv"]})), "There is no file gone.csv"),
        (case("a", json!({"rows": null})), "Nothing is expected"),
        (case("a", json!({"row": [[1]]})), "unknown field `row`"),
        (case("a", json!({"sorted_by": 2})), "lack the column"),
        (String::new(), "There is no case"),
    ] {
        scratch.write("cases.jsonl", text);
        let run = scratch.run(&["evaluate", "cases.jsonl"]);
        assert!(run.status == 2 && run.stderr.contains(told), "{}", run.stderr);
    }
}
