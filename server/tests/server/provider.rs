//! A scripted provider on loopback, which streams each protocol's own events.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use axum::{Json as Parsed, Router};
use chalkline_spec::api::LlmRequest;
use chalkline_spec::{LlmSettings, Provider};
use futures::StreamExt;
use serde_json::{Value as Json, json};
use tokio::sync::Notify;

use crate::desk::Desk;

pub const KEY: &str = "key-that-must-not-leak";

#[derive(Clone)]
pub enum Line {
    /// Each a tool's name and its arguments' text.
    Calls(Vec<(&'static str, String)>),
    Says(String),
    /// With this reason for stopping.
    Ends(&'static str),
    Fails(u16, Option<&'static str>, &'static str),
    /// Writes a few words, then nothing.
    Stalls,
}

pub fn calls<const N: usize>(calls: [(&'static str, Json); N]) -> Line {
    Line::Calls(calls.map(|(name, arguments)| (name, arguments.to_string())).to_vec())
}

pub fn submit() -> Line {
    calls([("submit", json!({"rationale": "As asked."}))])
}

pub fn sum_by(measured: &str, by: &str) -> Json {
    json!({"measures": [{"aggregate": "sum", "column": measured}], "group_by": [{"column": by}]})
}

#[derive(Clone)]
pub struct Heard {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Json,
    pub at: Instant,
}

#[derive(Default)]
pub struct Script {
    lines: Mutex<VecDeque<Line>>,
    heard: Mutex<Vec<Heard>>,
    /// Told when a stalled reply's connection is dropped.
    pub hung_up: Notify,
}

impl Script {
    pub async fn serving(
        desk: &Desk,
        provider: Provider,
        change: impl FnOnce(&mut LlmSettings),
        lines: Vec<Line>,
    ) -> Arc<Self> {
        let script = Arc::new(Self { lines: Mutex::new(lines.into()), ..Self::default() });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer).with_state(script.clone())).into_future());
        let mut llm = LlmSettings { provider, url, model: "thinker".into(), ..LlmSettings::default() };
        change(&mut llm);
        desk.service.set_llm_key(&LlmRequest { llm: llm.clone(), key: KEY.into() }).unwrap();
        desk.set(|settings| settings.llm = Some(llm));
        script
    }

    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap().clone()
    }

    /// The last message of an OpenAI request, as text.
    pub fn told(&self, request: usize) -> String {
        self.heard()[request].body["messages"].as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

struct HangUp(Arc<Script>);

impl Drop for HangUp {
    fn drop(&mut self) {
        self.0.hung_up.notify_one();
    }
}

async fn answer(
    State(script): State<Arc<Script>>,
    uri: Uri,
    headers: HeaderMap,
    Parsed(body): Parsed<Json>,
) -> Response {
    let path = uri.to_string();
    script.heard.lock().unwrap().push(Heard { path: path.clone(), headers, body, at: Instant::now() });
    let line = script.lines.lock().unwrap().pop_front().unwrap_or(Line::Fails(418, None, "The script is over"));
    let streaming = Response::builder().header("content-type", "text/event-stream");
    let (text, calls, ending) = match line {
        Line::Fails(status, retry_after, body) => {
            let response = retry_after
                .into_iter()
                .fold(Response::builder(), |response, wait| response.header("retry-after", wait));
            return response.status(status).body(body.into()).unwrap();
        }
        Line::Stalls => {
            let (start, hang_up) =
                (events([json!({"choices": [{"delta": {"content": "Let me see"}}]})]), HangUp(script));
            let chunks = futures::stream::iter([start]).chain(futures::stream::pending()).map(move |chunk| {
                let _held = &hang_up;
                Ok::<_, std::io::Error>(chunk)
            });
            return streaming.body(Body::from_stream(chunks)).unwrap();
        }
        Line::Calls(calls) => ("Looking.".to_owned(), calls, None),
        Line::Says(text) => (text, Vec::new(), None),
        Line::Ends(reason) => ("Well".to_owned(), Vec::new(), Some(reason)),
    };
    let body = match &*path {
        "/v1/chat/completions" => open_ai(&text, &calls, ending),
        "/v1/messages" => anthropic(&text, &calls),
        "/api/chat" => ollama(&text, &calls),
        _ => gemini(&text, &calls),
    };
    streaming.body(body.into()).unwrap()
}

fn events(all: impl IntoIterator<Item = Json>) -> String {
    let name = |event: &Json| event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
    all.into_iter().map(|event| format!("{}data: {event}\n\n", name(&event))).collect()
}

/// The calls' arguments arrive in halves, interleaved.
fn open_ai(text: &str, calls: &[(&str, String)], ending: Option<&str>) -> String {
    let delta = |delta: Json| json!({"choices": [{"index": 0, "delta": delta}]});
    let halves = calls.iter().map(|(name, arguments)| (name, arguments.split_at(arguments.len() / 2))).enumerate();
    let starts = halves.clone().map(|(index, (name, (first, _)))| json!({"index": index, "id": format!("call{index}"), "type": "function", "function": {"name": name, "arguments": first}}));
    let ends = halves.map(|(index, (_, (_, rest)))| json!({"index": index, "function": {"arguments": rest}}));
    let reason = ending.unwrap_or(if calls.is_empty() { "stop" } else { "tool_calls" });
    let last = [
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}),
        json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}),
    ];
    events(
        [delta(json!({"content": text}))]
            .into_iter()
            .chain(starts.chain(ends).map(|call| delta(json!({"tool_calls": [call]}))))
            .chain(last),
    ) + "data: [DONE]\n\n"
}

fn anthropic(text: &str, calls: &[(&str, String)]) -> String {
    let block = |index: usize, start: Json, deltas: Vec<Json>| {
        let deltas =
            deltas.into_iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events(
            [json!({"type": "content_block_start", "index": index, "content_block": start})]
                .into_iter()
                .chain(deltas)
                .chain([json!({"type": "content_block_stop", "index": index})]),
        )
    };
    let mut stream =
        events([json!({"type": "message_start", "message": {"usage": {"input_tokens": 100, "output_tokens": 0}}})]);
    let thoughts = vec![
        json!({"type": "thinking_delta", "thinking": "Hm."}),
        json!({"type": "signature_delta", "signature": "signed"}),
    ];
    stream += &block(0, json!({"type": "thinking", "thinking": ""}), thoughts);
    stream += &block(1, json!({"type": "text", "text": ""}), vec![json!({"type": "text_delta", "text": text})]);
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let halves = <[&str; 2]>::from(arguments.split_at(arguments.len() / 2))
            .map(|part| json!({"type": "input_json_delta", "partial_json": part}));
        stream += &block(
            index + 2,
            json!({"type": "tool_use", "id": format!("call{index}"), "name": name, "input": {}}),
            halves.to_vec(),
        );
    }
    stream
        + &events([
            json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}}),
            json!({"type": "message_stop"}),
        ])
}

fn gemini(text: &str, calls: &[(&str, String)]) -> String {
    let call = |(name, arguments): &(&str, String)| json!({"functionCall": {"name": name, "args": arguments.parse::<Json>().unwrap()}, "thoughtSignature": "signed"});
    let usage = json!({"promptTokenCount": 100, "candidatesTokenCount": 7, "totalTokenCount": 107});
    events([
        json!({"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}]}),
        json!({"candidates": [{"content": {"role": "model", "parts": calls.iter().map(call).collect::<Vec<_>>()}, "finishReason": "STOP"}], "usageMetadata": usage}),
    ])
}

fn ollama(text: &str, calls: &[(&str, String)]) -> String {
    let calls: Vec<Json> = calls
        .iter()
        .map(|(name, arguments)| json!({"function": {"name": name, "arguments": arguments.parse::<Json>().unwrap()}}))
        .collect();
    let line = |message: Json| json!({"message": message, "done": false});
    let last = json!({"message": {"role": "assistant", "content": ""}, "done": true, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 7});
    format!(
        "{}\n{}\n{last}\n",
        line(json!({"role": "assistant", "content": text})),
        line(json!({"role": "assistant", "content": "", "tool_calls": calls}))
    )
}
