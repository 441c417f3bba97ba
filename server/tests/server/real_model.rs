use crate::command::Scratch;

#[test]
#[ignore = "needs a model server: run `make test-llm`"]
fn a_real_model_gives_a_valid_plan_or_a_clear_refusal_in_each_protocol() {
    let [host, model] = ["OLLAMA_HOST", "CHALKLINE_TEST_MODEL"].map(|name| std::env::var(name).expect(name));
    let scratch = Scratch::with("shop.csv", "Region,Sales\nNorth,10\nSouth,5\nNorth,7\n");
    let mut plans = 0;
    for provider in ["ollama", "openai", "anthropic"] {
        let flags = ["--llm", provider, "--model", &model, "--llm-url", &host, "--llm-timeout", "600"];
        let run = scratch.run(&[&["plan", "shop.csv", "--ask", "sales by region", "--json"], &flags[..]].concat());
        println!("{provider}: status {} {}", run.status, run.stderr.trim());
        if run.status == 2 {
            // The fault must be the model's own, and not the protocol's.
            let is_clear = ["gave no plan that can run", "cut off", "did not finish within"]
                .iter()
                .any(|words| run.stderr.contains(words));
            assert!(is_clear && run.stderr.contains(chalkline_spec::BUILT_IN_OFFER), "{provider}");
        } else if run.json()["status"] == "reviewing" {
            assert_ne!(run.json()["sketch"], serde_json::json!([]));
            plans += 1;
        } else {
            assert_ne!(run.json()["unmet"], serde_json::json!([]));
        }
    }
    assert!(plans > 0);
}

#[test]
#[ignore = "needs a model server: run `make test-llm`"]
fn a_real_ollama_refuses_a_prompt_that_does_not_fit_and_drops_none_of_it() {
    let [host, model] = ["OLLAMA_HOST", "CHALKLINE_TEST_MODEL"].map(|name| std::env::var(name).expect(name));
    // Some 12,000 tokens of names, for a model that can hold 8,192.
    let row = |cell: &dyn Fn(u32) -> String| (1000..1800).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let data = row(&|n| format!("Reading {n} of gauge {n}")) + &row(&|n| n.to_string()).repeat(2);
    let flags = ["--llm", "ollama", "--model", &model, "--llm-url", &host, "--llm-timeout", "600"];
    let run = Scratch::with("wide.csv", data).run(&[&["plan", "wide.csv", "--ask", "les jauges"], &flags[..]].concat());
    assert!(run.status == 2 && run.stderr.contains("does not fit in the model's context"), "{}", run.stderr);
}
