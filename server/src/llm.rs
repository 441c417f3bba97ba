//! The model port, on genai: one streamed request, tried again where that may help.

mod endpoint;
mod failure;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chalkline_agents::{Call, Llm, PortError, Prompt, Reply, Task, Turn};
use chalkline_spec::api::Sent;
use chalkline_spec::{LlmSettings, Provider, Reasoning};
use futures::StreamExt;
use genai::chat::{
    ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, JsonSpec, MessageContent, ReasoningEffort, StopReason,
    StreamEnd, Tool, ToolResponse,
};
use serde_json::json;
use tokio::time::{Instant, timeout, timeout_at};

pub(crate) use self::endpoint::Endpoint;
use self::failure::Failure;
use crate::session::Session;

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// For all the turns of one request, with its repairs.
const MOST_MINUTES: u64 = 15;
const MOST_OUTPUT_TOKENS: u32 = 16_000;
/// A schema's answer is short, and a small model can go on for ever.
const MOST_ANSWER_TOKENS: u32 = 1_000;
/// A reply is stopped once its last letters have come this many times.
const MOST_REPEATS: usize = 12;
const REPEATED_BYTES: usize = 80;
const STUCK: &str = "(Stopped, because it kept repeating itself.)";
const SHOWN_EVERY: Duration = Duration::from_millis(150);

pub(crate) struct Client {
    endpoint: Endpoint,
    settings: LlmSettings,
    /// Where to show what is sent, and what comes back.
    session: Option<Arc<Session>>,
    deadline: Instant,
}

impl Client {
    pub fn new(endpoint: Endpoint, settings: LlmSettings, session: Option<Arc<Session>>) -> Self {
        Self { endpoint, settings, session, deadline: Instant::now() + Duration::from_secs(MOST_MINUTES * 60) }
    }

    fn options(&self, prompt: &Prompt) -> ChatOptions {
        let reasoning_effort = match self.settings.reasoning {
            Reasoning::Usual => None,
            Reasoning::Low => Some(ReasoningEffort::Low),
            Reasoning::Medium => Some(ReasoningEffort::Medium),
            Reasoning::High => Some(ReasoningEffort::High),
        };
        let is_brief = self.settings.constrained && reasoning_effort.is_none();
        let room = if is_brief { MOST_ANSWER_TOKENS } else { MOST_OUTPUT_TOKENS };
        let mut options = ChatOptions { reasoning_effort, ..ChatOptions::default() };
        match (&prompt.schema, self.endpoint.provider) {
            (None, _) => {}
            // genai would make the schema strict, which forces the model to fill in every optional field.
            (Some(schema), Provider::OpenAi | Provider::Ollama) => {
                let format = json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
                options.extra_body = Some(json!({"response_format": format}));
            }
            (Some(schema), Provider::Anthropic | Provider::Gemini) => {
                options.response_format = Some(JsonSpec::new("answer", schema.clone()).into())
            }
        }
        options
            .with_max_tokens(room + if self.settings.reasoning == Reasoning::High { MOST_OUTPUT_TOKENS } else { 0 })
            .with_capture_usage(true)
            .with_capture_content(true)
            .with_capture_tool_calls(true)
            .with_capture_reasoning_content(true)
    }

    async fn once(&self, model: &str, prompt: &Prompt) -> Result<Reply, Failure> {
        // A redirect could carry the key to another host.
        let web = crate::fetch::builder()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .map_err(|error| Failure::Other(error.to_string()))?;
        let client = genai::Client::builder().with_reqwest(web).build()?;
        let (patience, target) = (
            Duration::from_secs(self.settings.timeout_seconds.max(1).into()),
            self.endpoint.target(model, prompt.schema.is_some())?,
        );
        let options = self.options(prompt);
        let opening =
            timeout(patience, client.exec_chat_stream(target, request(prompt, self.endpoint.provider), Some(&options)));
        let mut events = opening.await.map_err(|_| Failure::Silent(patience))??.stream;
        let (mut written, mut shown_at) = (String::new(), None::<Instant>);
        loop {
            match timeout(patience, events.next())
                .await
                .map_err(|_| Failure::Silent(patience))?
                .ok_or(Failure::BrokenOff)??
            {
                ChatStreamEvent::Chunk(chunk) | ChatStreamEvent::ReasoningChunk(chunk) => written += &chunk.content,
                ChatStreamEvent::ToolCallChunk(chunk) => {
                    let call = format!("\n→ {}", chunk.tool_call.fn_name);
                    written += if written.ends_with(&call) { "" } else { &call };
                }
                ChatStreamEvent::End(end) => return reply(end),
                _ => {}
            }
            if is_stuck(&written) {
                return Ok(Reply { text: STUCK.to_owned(), ..Reply::default() });
            }
            if let Some(session) = self
                .session
                .as_ref()
                .filter(|_| !written.is_empty() && shown_at.is_none_or(|then| then.elapsed() >= SHOWN_EVERY))
            {
                session.show_live(&written);
                shown_at = Some(Instant::now());
            }
        }
    }

    async fn with_retries(&self, model: &str, prompt: &Prompt) -> Result<Reply, Failure> {
        let mut tries = 0;
        loop {
            let failure = match self.once(model, prompt).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let Some(pause) = failure
                .pause(FIRST_PAUSE * 2_u32.pow(tries))
                .filter(|pause| tries < RETRIES && *pause <= LONGEST_PAUSE)
            else {
                return Err(failure);
            };
            self.session.iter().for_each(|session| {
                session.show_live(&format!("That did not go through. Trying again in {} s…", pause.as_secs().max(1)))
            });
            tokio::time::sleep(pause).await;
            tries += 1;
        }
    }
}

#[async_trait]
impl Llm for Client {
    async fn reply(&self, task: Task, prompt: &Prompt) -> Result<Reply, PortError> {
        let own = match task {
            Task::Planning => &self.settings.model,
            Task::Acting => &self.settings.acting_model,
            Task::Reviewing => &self.settings.reviewing_model,
        };
        let model = if own.is_empty() { &self.settings.model } else { own };
        if let Some(session) = &self.session {
            session.note_sent(Sent {
                model: model.clone(),
                url: self.endpoint.shown_url(),
                text: serde_saphyr::to_string(prompt).unwrap_or_default(),
            });
        }
        let reply = timeout_at(self.deadline, self.with_retries(model, prompt))
            .await
            .unwrap_or(Err(Failure::TooLong(MOST_MINUTES)));
        self.session.iter().for_each(|session| session.show_live(""));
        reply.map_err(|failure| PortError(self.endpoint.without_key(&failure.message(&self.endpoint, model))))
    }
}

/// A small model can repeat itself until its tokens run out, which takes minutes and leaves no time for a second try.
fn is_stuck(written: &str) -> bool {
    let ending = written.len().checked_sub(REPEATED_BYTES).and_then(|start| written.get(start..));
    ending.is_some_and(|ending| written.matches(ending).count() >= MOST_REPEATS)
}

fn request(prompt: &Prompt, provider: Provider) -> ChatRequest {
    let message = |turn: &Turn| match turn {
        Turn::User(text) => vec![ChatMessage::user(text)],
        Turn::Model(reply) => {
            vec![serde_json::from_value(reply.native.clone()).unwrap_or_else(|_| ChatMessage::assistant(&reply.text))]
        }
        Turn::Results(results) => {
            let response =
                |(call, result): &(Call, String)| ToolResponse::new(&call.id, result).with_fn_name(&call.name);
            let responses: Vec<_> = results.iter().map(response).collect();
            // Ollama takes a message for each result, and genai would write just one.
            if provider == Provider::Ollama {
                responses.into_iter().map(Into::into).collect()
            } else {
                vec![responses.into()]
            }
        }
    };
    let tools: Vec<Tool> = prompt
        .tools
        .iter()
        .map(|tool| Tool::new(tool.name).with_description(tool.description).with_schema(tool.schema.clone()))
        .collect();
    let request = ChatRequest::new(prompt.turns.iter().flat_map(message).collect()).with_system(&prompt.instructions);
    if tools.is_empty() { request } else { request.with_tools(tools) }
}

fn reply(end: StreamEnd) -> Result<Reply, Failure> {
    match &end.captured_stop_reason {
        Some(StopReason::MaxTokens(why)) if why.contains("context") => return Err(Failure::ContextFull),
        Some(StopReason::MaxTokens(_)) => return Err(Failure::CutOff),
        Some(StopReason::ContentFilter(_)) => return Err(Failure::Refused),
        _ => {}
    }
    let usage = end.captured_usage.clone().unwrap_or_default();
    let content = end.captured_content.clone().unwrap_or_else(|| MessageContent::from_parts(Vec::new()));
    let call = |call: &genai::chat::ToolCall| Call {
        id: call.call_id.clone(),
        name: call.fn_name.clone(),
        arguments: call.fn_arguments.clone(),
    };
    let calls: Vec<Call> = content.tool_calls().into_iter().map(call).collect();
    let text = content.joined_texts().unwrap_or_default();
    // Providers refuse an empty turn.
    let spoken = || ChatMessage::assistant(if text.trim().is_empty() { "…" } else { &text });
    let reasoning = end.captured_reasoning_content.clone().unwrap_or_default();
    let native = end.into_assistant_message_for_tool_use().filter(|_| !calls.is_empty()).unwrap_or_else(spoken);
    Ok(Reply {
        tokens: [usage.prompt_tokens, usage.completion_tokens].map(|count| count.unwrap_or(0).max(0) as u64),
        native: serde_json::to_value(native).unwrap_or_default(),
        text,
        reasoning,
        calls,
    })
}
