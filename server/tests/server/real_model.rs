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
