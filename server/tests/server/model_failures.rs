use std::time::Duration;

use chalkline_spec::api::{LlmRequest, TextRequest};
use chalkline_spec::{BUILT_IN_OFFER, Outcome, Provider};
use serde_json::json;

use crate::desk::Desk;
use crate::planner::SHOP;
use crate::provider::rules::REASONER;
use crate::provider::{KEY, Line, Script, calls, submit, sum_by};

#[tokio::test(flavor = "multi_thread")]
async fn each_failure_is_named_and_the_built_in_planner_is_offered_but_not_used() {
    let busy = Line::Fails(500, Some("0"), "");
    for (lines, told) in [
        (vec![Line::Fails(401, None, KEY)], "did not accept the key"),
        (vec![Line::Fails(400, None, KEY)], "status 400: [the key]"),
        (vec![Line::Fails(404, None, r#"{"error": {"code": "model_not_found"}}"#)], "has no model “thinker”"),
        (vec![Line::Fails(429, Some("3600"), "")], "rate limit or quota was reached. Try again in 3600 seconds"),
        (vec![Line::Fails(429, None, r#"{"error": {"code": "insufficient_quota"}}"#)], "quota was reached"),
        (vec![busy; 4], "failed with status 500"),
        (
            vec![Line::Fails(400, None, r#"{"error": {"code": "context_length_exceeded"}}"#); 2],
            "does not fit in the model's context",
        ),
        (vec![Line::Ends("length")], "cut off"),
        (vec![Line::Ends("content_filter")], "refused"),
        (vec![Line::Stalls], "sent nothing for 1 s"),
    ] {
        let (desk, tries) = (Desk::with(&[("shop.csv", SHOP)]).await, lines.len());
        let patience = if matches!(lines[0], Line::Stalls) { 1 } else { 60 };
        let script = Script::serving(&desk, Provider::OpenAi, |llm| llm.timeout_seconds = patience, lines).await;
        desk.send("sales by product").await;
        let summary = desk.report().summary;
        assert!(summary.contains(told) && summary.contains(BUILT_IN_OFFER) && !summary.contains(KEY), "{summary}");
        assert!(desk.state().pending.is_none());

        desk.service
            .send(&desk.id, TextRequest { built_in: true, .."sales by product".into() })
            .unwrap()
            .finished()
            .await;
        assert_eq!((desk.pending().preview.widgets.len(), script.heard().len()), (1, tries));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_waits_as_long_as_it_was_told_to() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = vec![
        Line::Fails(429, Some("2"), ""),
        Line::Fails(500, None, ""),
        calls([("set_widget", sum_by("Sales", "Product"))]),
        submit(),
    ];
    let script = Script::serving(&desk, Provider::OpenAi, |_| (), lines).await;
    assert_eq!(desk.plan("sales by product").await.preview.widgets.len(), 1);
    assert!(script.heard()[1].at - script.heard()[0].at >= Duration::from_secs(2));
}

#[tokio::test(flavor = "multi_thread")]
async fn words_are_shown_as_they_come_and_stop_hangs_up() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let script = Script::serving(&desk, Provider::OpenAi, |_| (), vec![Line::Stalls]).await;
    let job = desk.service.send(&desk.id, "sales by product").unwrap();
    let stopped = async {
        while desk.state().live_text != "Let me see" {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        desk.service.stop(&desk.id).unwrap();
        job.finished().await;
        script.hung_up.notified().await;
    };
    tokio::time::timeout(Duration::from_secs(60), stopped).await.unwrap();
    assert_eq!((desk.report().outcome, desk.state().live_text), (Outcome::Stopped, String::new()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stored_key_does_not_follow_a_changed_address() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let other =
        Script::serving(&desk, Provider::OpenAi, |llm| llm.constrained = true, vec![Line::Says("{}".into())]).await;
    let llm = desk.state().settings.llm.unwrap();
    Script::serving(&desk, Provider::OpenAi, |_| (), Vec::new()).await;
    desk.service.test_llm(&LlmRequest { llm, key: String::new() }).await.unwrap();
    assert_eq!(other.heard()[0].headers["authorization"], "Bearer none");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_in_the_environment_turns_nothing_on_and_a_flag_does() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let script = Script::serving(
        &desk,
        Provider::OpenAi,
        |_| (),
        vec![calls([("set_widget", sum_by("Sales", "Product"))]), submit()],
    )
    .await;
    let url = desk.state().settings.llm.unwrap().url;
    let plan = |flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_chalkline"));
        command.arg("plan").arg(desk.scratch.path("shop.csv")).args(["--ask", "sales by product"]).args(flags);
        let output = tokio::task::block_in_place(|| {
            command.env("OPENAI_API_KEY", "from-env").env("OPENAI_BASE_URL", &url).output()
        });
        (output.unwrap().status.code(), script.heard().len())
    };
    assert_eq!(plan(&[]), (Some(0), 0));
    assert_eq!(plan(&["--llm", "openai", "--model", "thinker"]), (Some(0), 2));
    assert_eq!(script.heard()[0].headers["authorization"], "Bearer from-env");
}

/// https://github.com/googleapis/python-genai/pull/2114
#[tokio::test(flavor = "multi_thread")]
async fn geminis_wait_is_read_from_its_body() {
    let body = r#"{"error": {"code": 429, "details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "1.5s"}]}}"#;
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = vec![Line::Fails(429, None, body), calls([("set_widget", sum_by("Sales", "Product"))]), submit()];
    let script = Script::serving(&desk, Provider::Gemini, |_| (), lines).await;
    assert_eq!(desk.plan("sales by product").await.preview.widgets.len(), 1);
    assert!(script.heard()[1].at - script.heard()[0].at >= Duration::from_millis(1_500));
}

/// https://platform.claude.com/docs/en/build-with-claude/streaming, and `docs/api/errors.mdx` in Ollama's repository.
#[tokio::test(flavor = "multi_thread")]
async fn a_reply_that_fails_or_stops_midway_is_asked_for_again() {
    let failed = json!({"id": "resp_1", "status": "failed", "model": "any", "output": [], "error": {"code": "server_error", "message": "Oh"}});
    for (provider, model, error) in [
        (
            Provider::Anthropic,
            "thinker",
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
        ),
        (Provider::OpenAi, "thinker", json!({"error": {"type": "server_error", "message": "Oh"}})),
        (Provider::OpenAi, REASONER, json!({"type": "response.failed", "response": failed})),
        (Provider::Gemini, "thinker", json!({"error": {"code": 503, "message": "The model is overloaded."}})),
        (Provider::Ollama, "thinker", json!({"error": "an error was encountered while running the model"})),
    ] {
        let desk = Desk::with(&[("shop.csv", SHOP)]).await;
        let plan = calls([("set_widget", sum_by("Sales", "Product")), ("submit", json!({}))]);
        let lines = vec![Line::BreaksOff(Some(error)), Line::BreaksOff(None), plan];
        let script = Script::serving(&desk, provider, |llm| llm.model = model.into(), lines).await;
        assert_eq!(desk.plan("sales by product").await.preview.widgets.len(), 1);
        // Had half a reply passed for a whole one, the next request would hold it.
        assert!(script.heard().iter().all(|it| it.body == script.heard()[0].body), "{provider:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_error_in_a_stream_is_told_in_the_providers_words() {
    let desk = Desk::with(&[("shop.csv", SHOP)]).await;
    let lines = vec![Line::BreaksOff(Some(json!({"error": "out of memory"}))); 4];
    Script::serving(&desk, Provider::Ollama, |_| (), lines).await;
    desk.send("sales by product").await;
    assert!(desk.report().summary.contains("also when tried again: out of memory."), "{}", desk.report().summary);
}
