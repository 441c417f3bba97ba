//! What goes out in each protocol, by the field names that each provider's own SDK documents: Anthropic's Messages,
//! OpenAI's Chat Completions, Gemini's `streamGenerateContent` and Ollama's `/api/chat`.

use chalkline_spec::{Entry, Provider, Reasoning};
use serde_json::{Value as Json, json};

use crate::desk::Desk;
use crate::planner::SHOP;
use crate::provider::{Heard, KEY, Script, calls, submit, sum_by};

/// Two parallel calls, then a submission. Gives the request that carries their results.
async fn second_request(provider: Provider) -> Heard {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = vec![
        calls([("set_widget", sum_by("Sales", "Product")), ("add_filter", json!({"column": "Product"}))]),
        submit(),
    ];
    let script = Script::serving(&desk, provider, |llm| llm.reasoning = Reasoning::Low, lines).await;
    let preview = desk.plan("ventas por producto").await.preview;
    assert_eq!((&*preview.widgets[0].title, &*preview.filters[0].column), ("Sales by product", "Product"));
    let is_usage = |entry: &Entry| matches!(entry, Entry::LookUp(it) if it.title == "The model used 2 turns: 200 tokens in, 14 out");
    assert!(desk.entries().iter().any(is_usage), "{:?}", desk.entries());
    script.heard().remove(1)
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
        request.body["system"].is_string()
            && request.body["max_tokens"].as_u64() > request.body["thinking"]["budget_tokens"].as_u64()
    );
    assert_holds(
        &request,
        &[
            ("/stream", json!(true)),
            ("/tools/0/input_schema/type", json!("object")),
            ("/messages/1/content/0", json!({"type": "thinking", "thinking": "Hm.", "signature": "signed"})),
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
            ("/tools/0/function/name", json!("list_data")),
            ("/messages/2/tool_calls/1/function/arguments", json!({"column": "Product"})),
            ("/messages/3/role", json!("tool")),
            ("/messages/4/content", json!("\"Added.\"")),
        ],
    );
}
