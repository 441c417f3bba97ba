//! A scripted provider on loopback. It refuses what the real one would, and streams each protocol's own events.

pub mod rules;
mod streams;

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
    /// Writes a few words, then this event or else nothing, and closes.
    BreaksOff(Option<Json>),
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

impl Heard {
    pub fn model(&self) -> &str {
        let in_path = self.path.strip_prefix("/v1beta/models/").and_then(|rest| rest.split(":stream").next());
        in_path.or(self.body["model"].as_str()).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Script {
    lines: Mutex<VecDeque<Line>>,
    heard: Mutex<Vec<Heard>>,
    refused: Mutex<Vec<String>>,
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

    /// Why each request that broke a rule was refused. It used up no line, and is not among those heard.
    pub fn refused(&self) -> Vec<String> {
        self.refused.lock().unwrap().clone()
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
    let request = Heard { path: uri.to_string(), headers, body, at: Instant::now() };
    if let Err((status, why)) = rules::check(&request) {
        let body =
            if request.path.starts_with("/api/") { json!({"error": why}) } else { json!({"error": {"message": why}}) };
        script.refused.lock().unwrap().push(why);
        return Response::builder().status(status).body(body.to_string().into()).unwrap();
    }
    script.heard.lock().unwrap().push(request.clone());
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
                (streams::events([json!({"choices": [{"delta": {"content": "Let me see"}}]})]), HangUp(script));
            let chunks = futures::stream::iter([start]).chain(futures::stream::pending()).map(move |chunk| {
                let _held = &hang_up;
                Ok::<_, std::io::Error>(chunk)
            });
            return streaming.body(Body::from_stream(chunks)).unwrap();
        }
        Line::BreaksOff(event) => return streaming.body(streams::broken(&request, event).into()).unwrap(),
        Line::Calls(calls) => ("Looking.".to_owned(), calls, None),
        Line::Says(text) => (text, Vec::new(), None),
        Line::Ends(reason) => ("Well".to_owned(), Vec::new(), Some(reason)),
    };
    streaming.body(streams::whole(&request, &text, &calls, ending).into()).unwrap()
}
