//! What goes out in each protocol, by the field names that each provider's own SDK documents: Anthropic's Messages,
//! OpenAI's Chat Completions and Responses, Gemini's `streamGenerateContent` and Ollama's `/api/chat`.

use chalkline_spec::api::LlmRequest;
use chalkline_spec::{Entry, LlmSettings, Provider, Reasoning};
use serde_json::{Value as Json, json};

use crate::desk::Desk;
use crate::planner::SHOP;
use crate::provider::rules::*;
use crate::provider::{Heard, KEY, Line, Script, calls, submit, sum_by};

async fn second_request(provider: Provider) -> Heard {
    let (request, refused) = exchange(provider, "thinker", Reasoning::Low).await;
    assert_eq!(refused, [""; 0]);
    request
}

/// Two parallel calls, then a submission. Gives the request that carries their results, and any refusals on the way.
async fn exchange(provider: Provider, model: &str, reasoning: Reasoning) -> (Heard, Vec<String>) {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = vec![
        calls([("set_widget", sum_by("Sales", "Product")), ("add_filter", json!({"column": "Product"}))]),
        submit(),
    ];
    let script =
        Script::serving(&desk, provider, |llm| (llm.model, llm.reasoning) = (model.into(), reasoning), lines).await;
    let preview = desk.plan("ventas por producto").await.preview;
    assert_eq!((&*preview.widgets[0].title, &*preview.filters[0].column), ("Sales by product", "Product"));
    let is_usage = |entry: &Entry| matches!(entry, Entry::LookUp(it) if it.title == "The model used 2 turns: 200 tokens in, 14 out");
    assert!(desk.entries().iter().any(is_usage), "{:?}", desk.entries());
    (script.heard().remove(1), script.refused())
}

fn assert_holds(request: &Heard, expected: &[(&str, Json)]) {
    for (pointer, value) in expected {
        assert_eq!(request.body.pointer(pointer), Some(value), "{pointer} in {:#}", request.body);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn open_ai() {
    let request = second_request(Provider::OpenAi).await;
    assert_eq!(
        (&*request.path, request.headers["authorization"].to_str().unwrap()),
        ("/v1/chat/completions", &*format!("Bearer {KEY}"))
    );
    assert_holds(
        &request,
        &[
            ("/model", json!("thinker")),
            ("/stream", json!(true)),
            ("/stream_options/include_usage", json!(true)),
            ("/reasoning_effort", json!("low")),
            ("/messages/0/role", json!("system")),
            ("/tools/0/type", json!("function")),
            ("/tools/0/function/parameters/type", json!("object")),
            ("/messages/2/tool_calls/1/function/arguments", json!(r#"{"column":"Product"}"#)),
            ("/messages/3/role", json!("tool")),
            ("/messages/3/tool_call_id", json!("call0")),
            ("/messages/4/tool_call_id", json!("call1")),
        ],
    );
    for keyword in ["$ref", "anyOf", "oneOf", "null"] {
        assert!(!request.body["tools"].to_string().contains(keyword), "a tool's schema holds {keyword}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn anthropic() {
    let request = second_request(Provider::Anthropic).await;
    let header = |name: &str| request.headers[name].to_str().unwrap();
    assert_eq!((&*request.path, header("x-api-key"), header("anthropic-version")), ("/v1/messages", KEY, "2023-06-01"));
    assert!(
        request.body["system"][0]["text"].is_string()
            && request.body["max_tokens"].as_u64() > request.body["thinking"]["budget_tokens"].as_u64()
    );
    assert_holds(
        &request,
        &[
            ("/stream", json!(true)),
            ("/tools/0/input_schema/type", json!("object")),
            (
                "/messages/1/content/0",
                json!({"type": "thinking", "thinking": "Hm.", "signature": signature(&request.body, 1)}),
            ),
            ("/system/0/cache_control/type", json!("ephemeral")),
            ("/messages/0/content/0/cache_control/type", json!("ephemeral")),
            ("/messages/2/content/1/cache_control/type", json!("ephemeral")),
            (
                "/messages/1/content/3",
                json!({"type": "tool_use", "id": "call1", "name": "add_filter", "input": {"column": "Product"}}),
            ),
            ("/messages/2/role", json!("user")),
            ("/messages/2/content/0/type", json!("tool_result")),
            ("/messages/2/content/1/tool_use_id", json!("call1")),
        ],
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn gemini() {
    let request = second_request(Provider::Gemini).await;
    assert_eq!(
        (&*request.path, request.headers["x-goog-api-key"].to_str().unwrap()),
        ("/v1beta/models/thinker:streamGenerateContent?alt=sse", KEY)
    );
    assert!(request.body["systemInstruction"]["parts"][0]["text"].is_string());
    assert!(request.body["contents"][1].to_string().contains(r#""thoughtSignature":"signed""#));
    assert_holds(
        &request,
        &[
            ("/tools/0/functionDeclarations/0/name", json!("list_data")),
            ("/contents/1/role", json!("model")),
            ("/contents/2/parts/0/functionResponse/name", json!("set_widget")),
            ("/contents/2/parts/1/functionResponse/name", json!("add_filter")),
        ],
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn ollama() {
    let request = second_request(Provider::Ollama).await;
    assert_eq!(request.path, "/api/chat");
    assert_holds(
        &request,
        &[
            ("/stream", json!(true)),
            ("/think", json!("low")),
            ("/truncate", json!(false)),
            ("/shift", json!(false)),
            ("/tools/0/function/name", json!("list_data")),
            ("/messages/2/tool_calls/1/function/arguments", json!({"column": "Product"})),
            ("/messages/3/role", json!("tool")),
            ("/messages/4/content", json!("\"Added.\"")),
        ],
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reasoning_model_of_open_ai_goes_by_the_responses_api() {
    let (request, refused) = exchange(Provider::OpenAi, REASONER, Reasoning::Low).await;
    assert_eq!((&*request.path, refused.len()), ("/v1/responses", 0));
    assert!(request.body["prompt_cache_key"].is_string());
    assert_holds(
        &request,
        &[
            ("/store", json!(false)),
            ("/reasoning", json!({"effort": "low"})),
            ("/tools/0/strict", json!(false)),
            ("/input/1/encrypted_content", json!("sealed")),
        ],
    );
    assert_eq!(request.body["input"].as_array().unwrap().last().unwrap()["type"], "function_call_output");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_provider_is_asked_as_it_wants_and_refuses_nothing_twice() {
    for (provider, model, reasoning, path, refusals) in [
        (Provider::OpenAi, REASONER, Reasoning::Usual, "/v1/responses", 0),
        (Provider::OpenAi, DEPLOYMENT, Reasoning::Usual, "/v1/responses", 2),
        (Provider::OpenAi, GATEWAYED, Reasoning::Usual, "/v1/chat/completions", 1),
        (Provider::OpenAi, GROQ, Reasoning::Usual, "/v1/chat/completions", 0),
        (Provider::OpenAi, KIMI, Reasoning::Usual, "/v1/chat/completions", 0),
        (Provider::OpenAi, DEEPSEEK, Reasoning::Usual, "/v1/chat/completions", 1),
        (Provider::Ollama, NO_LEVELS, Reasoning::Low, "/api/chat", 1),
        (Provider::Ollama, IN_THE_CLOUD, Reasoning::Usual, "/api/chat", 0),
    ] {
        let (request, refused) = exchange(provider, model, reasoning).await;
        assert_eq!((&*request.path, refused.len()), (path, refusals), "{model}: {refused:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_models_name_is_sent_whole() {
    for provider in Provider::ALL {
        for model in ["qwen3-max", "mistral-medium", "ft:gpt-4.1:org::a1"] {
            let (request, _) = exchange(provider, model, Reasoning::Usual).await;
            assert_eq!(request.model(), model);
            let body = request.body.to_string();
            assert!(
                ["reasoning_effort", "budget_tokens", "thinkingBudget"].iter().all(|it| !body.contains(it)),
                "{model}"
            );
        }
    }
}

fn plan_by_schema() -> Vec<Line> {
    vec![Line::Says(json!({"use_draft": false, "widgets": [sum_by("Profit", "Product")]}).to_string())]
}

#[tokio::test(flavor = "multi_thread")]
async fn each_protocol_takes_a_plan_by_schema() {
    for (provider, model, schema) in [
        (Provider::OpenAi, "thinker", "/response_format/json_schema/schema"),
        (Provider::OpenAi, REASONER, "/text/format/schema"),
        (Provider::Anthropic, "thinker", "/output_config/format/schema"),
        (Provider::Gemini, "thinker", "/generationConfig/responseJsonSchema"),
        (Provider::Ollama, "thinker", "/format"),
    ] {
        let desk = Desk::with(&[("shop.csv", SHOP)]).await;
        let small = |llm: &mut LlmSettings| (llm.model, llm.constrained) = (model.into(), true);
        let script = Script::serving(&desk, provider, small, plan_by_schema()).await;
        assert_eq!(desk.plan("bénéfice selon l'article").await.preview.widgets[0].title, "Profit by product");
        let sent = script.heard()[0].body.pointer(schema).unwrap().to_string();
        assert!(sent.contains(r#""Sales","Profit""#) && !sent.contains(r#""enum":[]"#) && script.refused().is_empty());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_that_is_refused_its_tools_or_its_schema_still_plans() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = [vec![Line::Fails(400, None, "The compiled grammar is too large")], plan_by_schema()].concat();
    let toolless = |llm: &mut LlmSettings| (llm.model, llm.reasoning) = (NO_TOOLS.into(), Reasoning::Low);
    let script = Script::serving(&desk, Provider::Ollama, toolless, lines).await;
    assert_eq!(desk.plan("bénéfice selon l'article").await.preview.widgets[0].title, "Profit by product");
    let last = script.heard().pop().unwrap().body;
    assert!(last.get("format").is_none() && last["messages"][0]["content"].to_string().contains("JSON Schema"));
}

#[tokio::test(flavor = "multi_thread")]
async fn ollamas_address_may_end_in_its_other_protocols_path() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = vec![calls([("set_widget", sum_by("Sales", "Product")), ("submit", json!({}))])];
    Script::serving(&desk, Provider::Ollama, |llm| llm.url += "/v1", lines).await;
    assert_eq!(desk.plan("ventas").await.preview.widgets.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_exchange_never_changes_what_was_signed() {
    let row = |cell: &dyn Fn(u32) -> String| (0..200).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let data = row(&|n| format!("A rather long name for column {n}")) + &row(&|n| n.to_string()).repeat(2);
    let desk = Desk::with(&[("wide.csv", &data)]).await;
    let first = calls([("set_widget", json!({"measures": [{"aggregate": "rows"}]}))]);
    let lines = [vec![first], vec![calls([("list_data", json!({}))]); 8], vec![submit()]].concat();
    let script = Script::serving(&desk, Provider::Anthropic, |_| (), lines).await;
    assert_eq!((desk.plan("anything").await.preview.widgets.len(), script.refused()), (1, vec![]));
    let restart = script.heard().into_iter().skip(1).find(|it| it.body["messages"].as_array().unwrap().len() == 1);
    let told = restart.unwrap().body["messages"].to_string();
    assert!(["anything", "left out to save room", "w1"].iter().all(|it| told.contains(it)));
}

async fn tested(provider: Provider, change: impl FnOnce(&mut LlmSettings), lines: Vec<Line>) -> (String, Vec<Heard>) {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let script = Script::serving(&desk, provider, change, lines).await;
    let request = LlmRequest { llm: desk.state().settings.llm.unwrap(), key: String::new() };
    (desk.service.test_llm(&request).await.err().map(|it| it.to_string()).unwrap_or_default(), script.heard())
}

#[tokio::test(flavor = "multi_thread")]
async fn the_test_of_a_connection_sends_tools_a_second_turn_and_a_schema_but_no_data() {
    for provider in Provider::ALL {
        let lines = vec![calls([("list_data", json!({}))]), submit(), Line::Says("{}".into()), Line::Says("{}".into())];
        let (fault, heard) = tested(provider, |llm| llm.reviewing_model = "judge".into(), lines).await;
        let sent: Vec<String> = heard.iter().map(|it| it.body.to_string()).collect();
        assert_eq!((&*fault, heard[3].model()), ("", "judge"));
        assert!(sent[0].contains("set_widget") && sent[1].contains("marbles") && sent[2].contains("use_draft"));
        assert!(!sent.concat().contains("Ticket"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_test_of_a_connection_fails_where_a_request_would() {
    let (call, hello) = (calls([("list_data", json!({}))]), Line::Says("Hello".into()));
    for (model, is_small, lines, told) in [
        (NO_TOOLS, false, vec![], "does not take the tools"),
        ("thinker", false, vec![hello.clone()], "did not call the tool"),
        ("thinker", false, vec![call.clone(), Line::Fails(400, None, "no second turn")], "its next turn failed"),
        ("thinker", false, vec![call, submit(), Line::Fails(400, None, "not that")], "not that"),
        ("thinker", true, vec![hello], "not with the JSON"),
        ("qwen3", false, vec![], "has no model “qwen3”"),
    ] {
        let (fault, _) =
            tested(Provider::Ollama, |llm| (llm.model, llm.constrained) = (model.into(), is_small), lines).await;
        assert!(fault.contains(told), "{fault}");
    }
    let (fault, _) = tested(Provider::OpenAi, |llm| llm.url += "/v2", vec![]).await;
    assert!(fault.contains("does not answer in OpenAI's protocol"), "{fault}");
}

#[tokio::test(flavor = "multi_thread")]
async fn ollama_is_given_more_context_when_an_answer_fills_it() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let full = Line::BreaksOff(Some(json!({"done": true, "done_reason": "length", "eval_count": 900})));
    let lines = vec![full, calls([("set_widget", sum_by("Sales", "Product")), ("submit", json!({}))])];
    let script = Script::serving(&desk, Provider::Ollama, |_| (), lines).await;
    assert_eq!(desk.plan("ventas").await.preview.widgets.len(), 1);
    let [first, second] = [0, 1].map(|at| script.heard()[at].body["options"]["num_ctx"].as_u64().unwrap());
    assert!(first > 4_096 && second > first, "{first} {second}");
}
