//! OpenAI's two protocols, Anthropic's and Gemini's, through genai.

use std::sync::{Arc, Mutex, PoisonError};

use chalkline_agents::{Call, Reply, Tokens, Turn};
use chalkline_spec::Reasoning;
use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{
    CacheControl, ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, ContentPart, JsonSpec, MessageContent,
    ReasoningEffort, StopReason, StreamEnd, Tool, ToolResponse,
};
use genai::resolver::{AuthData, Endpoint};
use genai::{Headers, ModelIden, ServiceTarget};
use serde_json::{Value as Json, json};

use super::Attempt;
use super::dialect::Protocol;
use super::failure::Failure;
use super::listener::Listener;

/// What the provider's own events tell, and genai does not pass on.
#[derive(Clone, Default)]
struct Overheard {
    last_event: Json,
    /// Those that call it `reasoning` refuse it back as `reasoning_content`.
    sends_reasoning_content: bool,
}

pub(super) async fn send(
    attempt: &Attempt<'_>,
    web: reqwest::Client,
    mut listener: Listener<'_>,
) -> Result<Reply, Failure> {
    let overheard = Arc::new(Mutex::new(Overheard::default()));
    let noted = overheard.clone();
    let options = options(attempt).with_raw_frame_fn(move |_, frame| {
        let (mut noted, Some(event)) = (noted.lock().unwrap_or_else(PoisonError::into_inner), frame.json()) else {
            return;
        };
        noted.sends_reasoning_content |= event["choices"][0]["delta"]["reasoning_content"].is_string();
        noted.last_event = event;
    });
    let overheard = || overheard.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let client = genai::Client::builder().with_reqwest(web).build()?;
    let opening = client.exec_chat_stream(target(attempt), request(attempt), Some(&options));
    let mut events = listener.wait_for(opening).await??.stream;
    loop {
        match listener.wait_for(events.next()).await?.ok_or(Failure::BrokenOff)? {
            Ok(ChatStreamEvent::Chunk(chunk) | ChatStreamEvent::ReasoningChunk(chunk)) => listener.hear(&chunk.content),
            Ok(ChatStreamEvent::ToolCallChunk(chunk)) => listener.hear_call(&chunk.tool_call.fn_name),
            Ok(ChatStreamEvent::End(end)) => return reply(end, attempt.dialect.protocol, &overheard()),
            Ok(_) => {}
            Err(error) => return Err(Failure::in_stream(&overheard().last_event).unwrap_or_else(|| error.into())),
        }
        if let Some(reply) = listener.if_stuck() {
            return Ok(reply);
        }
    }
}

/// genai reads an ending such as `-max` as an effort, and what precedes `::` as a namespace, and sends the name without
/// them. So it gets a name with neither, and the real one goes into the body or the address.
fn name_for_genai(model: &str) -> String {
    let has_effort = model.rsplit_once('-').is_some_and(|(_, end)| ReasoningEffort::from_keyword(end).is_some());
    format!("{}{}", model.replace("::", ":"), if has_effort { "-model" } else { "" })
}

fn target(&Attempt { endpoint, model, dialect, .. }: &Attempt) -> ServiceTarget {
    // Never `AuthData::None`, or genai would look in the environment by itself.
    let key = endpoint.key().unwrap_or("none");
    let (adapter, auth) = match dialect.protocol {
        Protocol::Chat | Protocol::Ollama => (AdapterKind::OpenAI, AuthData::from_single(key)),
        Protocol::Responses => (AdapterKind::OpenAIResp, AuthData::from_single(key)),
        Protocol::Messages => (AdapterKind::Anthropic, AuthData::from_single(key)),
        Protocol::Gemini => {
            // Google lists its models under this prefix.
            let name = model.trim_start_matches("models/");
            let url = format!("{}models/{name}:streamGenerateContent?alt=sse", endpoint.url);
            (AdapterKind::Gemini, AuthData::RequestOverride { url, headers: Headers::from(("x-goog-api-key", key)) })
        }
    };
    let (endpoint, model) =
        (Endpoint::from_owned(endpoint.url.clone()), ModelIden::new(adapter, name_for_genai(model)));
    ServiceTarget { endpoint, auth, model }
}

fn options(&Attempt { endpoint, model, prompt, dialect, reasoning, most_output }: &Attempt) -> ChatOptions {
    let effort = match reasoning {
        Reasoning::Usual => None,
        Reasoning::Low => Some(ReasoningEffort::Low),
        Reasoning::Medium => Some(ReasoningEffort::Medium),
        Reasoning::High => Some(ReasoningEffort::High),
    };
    let mut options = ChatOptions { max_tokens: Some(most_output), reasoning_effort: effort, ..ChatOptions::default() };
    let mut body = if dialect.protocol == Protocol::Gemini { json!({}) } else { json!({"model": model}) };
    // genai would make OpenAI's schemas strict, which forces the model to fill in every optional field.
    match (&prompt.schema, dialect.protocol) {
        (None, _) => {}
        (Some(schema), Protocol::Chat | Protocol::Ollama) => {
            body["response_format"] =
                json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
        }
        (Some(schema), Protocol::Responses) => {
            body["text"] =
                json!({"format": {"type": "json_schema", "name": "answer", "schema": schema, "strict": false}});
        }
        (Some(schema), Protocol::Messages) => {
            options.response_format = Some(JsonSpec::new("answer", without_lengths(schema.clone())).into());
        }
        (Some(schema), Protocol::Gemini) => {
            options.response_format = Some(JsonSpec::new("answer", schema.clone()).into())
        }
    }
    if dialect.protocol == Protocol::Responses && dialect.has_thoughts {
        // genai would ask for a summary too, which only a verified organisation may have.
        body["reasoning"] = options.reasoning_effort.iter().map(|it| ("effort", it.variant_name())).collect();
    }
    if dialect.protocol == Protocol::Chat && dialect.counts_completion_tokens {
        body["max_completion_tokens"] = options.max_tokens.take().into();
    }
    // Compatible endpoints cache unasked, and some refuse a field that they do not know.
    let takes_key =
        dialect.protocol == Protocol::Responses || dialect.protocol == Protocol::Chat && endpoint.is_usual();
    if takes_key && dialect.takes_cache_marks {
        let instructions = blake3::hash(prompt.instructions.as_bytes()).to_hex();
        options.prompt_cache_key = Some(format!("chalkline-{}", &instructions[..16]));
    }
    options
        .with_extra_body(body)
        .with_capture_usage(true)
        .with_capture_content(true)
        .with_capture_tool_calls(true)
        .with_capture_reasoning_content(dialect.has_thoughts)
}

/// Anthropic refuses a schema that bounds a list.
fn without_lengths(mut schema: Json) -> Json {
    if let Some(node) = schema.as_object_mut() {
        node.remove("maxItems");
        node.values_mut().for_each(|inner| *inner = without_lengths(inner.take()));
    }
    schema
}

fn request(&Attempt { prompt, dialect, .. }: &Attempt) -> ChatRequest {
    let message = |turn: &Turn| match turn {
        Turn::User(text) => ChatMessage::user(text),
        Turn::Model(reply) => {
            match (serde_json::from_value::<ChatMessage>(reply.native.clone()), dialect.wants_reasoning) {
                (Ok(own), None) => own,
                (Ok(own), Some(false)) => without_reasoning(own),
                (Ok(own), Some(true)) => without_reasoning(own).with_reasoning_content(Some(reply.reasoning.clone())),
                (Err(_), _) => ChatMessage::assistant(&reply.text),
            }
        }
        Turn::Results(results) => {
            let response =
                |(call, result): &(Call, String)| ToolResponse::new(&call.id, result).with_fn_name(&call.name);
            results.iter().map(response).collect::<Vec<_>>().into()
        }
    };
    let mut messages: Vec<ChatMessage> = prompt.turns.iter().map(message).collect();
    let mut request = ChatRequest::default().with_system(&prompt.instructions);
    // Anthropic caches up to each mark: the tools with the instructions, then the data, then the turns so far.
    // A prompt without tools is sent once, and caching it would only cost more.
    if dialect.protocol == Protocol::Messages && dialect.takes_cache_marks && !prompt.tools.is_empty() {
        messages.insert(0, ChatMessage::system(request.system.take().unwrap_or_default()));
        let last = messages.len() - 1;
        for (_, message) in messages.iter_mut().enumerate().filter(|(place, _)| *place < 2 || *place == last) {
            message.options = Some(CacheControl::Ephemeral.into());
        }
    }
    let tool = |own: &chalkline_agents::Tool| Tool {
        // The Responses API would otherwise make every argument a required one.
        strict: (dialect.protocol == Protocol::Responses).then_some(false),
        ..Tool::new(own.name).with_description(own.description).with_schema(own.schema.clone())
    };
    let tools = Some(prompt.tools.iter().map(tool).collect::<Vec<_>>()).filter(|tools| !tools.is_empty());
    ChatRequest { messages, tools, ..request }
}

fn without_reasoning(message: ChatMessage) -> ChatMessage {
    let parts = message.content.into_parts().into_iter();
    let parts: Vec<ContentPart> = parts.filter(|part| !matches!(part, ContentPart::ReasoningContent(_))).collect();
    ChatMessage::assistant(MessageContent::from_parts(parts))
}

fn reply(end: StreamEnd, protocol: Protocol, overheard: &Overheard) -> Result<Reply, Failure> {
    let is_filtered = overheard.last_event["response"]["incomplete_details"]["reason"] == "content_filter";
    match &end.captured_stop_reason {
        _ if is_filtered => return Err(Failure::Refused),
        Some(StopReason::MaxTokens(why)) if why.contains("context") => return Err(Failure::ContextFull),
        Some(StopReason::MaxTokens(_)) => return Err(Failure::CutOff),
        Some(StopReason::ContentFilter(_)) => return Err(Failure::Refused),
        Some(StopReason::Other(why)) if why == "MALFORMED_FUNCTION_CALL" || why == "error" => {
            return Err(Failure::BrokenOff);
        }
        // genai makes up an end for a stream that only stops. Chat Completions has one of its own.
        None if protocol != Protocol::Chat => return Err(Failure::BrokenOff),
        _ => {}
    }
    let usage = end.captured_usage.clone().unwrap_or_default();
    let [input, cached, output] =
        [usage.prompt_tokens, usage.prompt_tokens_details.and_then(|it| it.cached_tokens), usage.completion_tokens]
            .map(|count| count.unwrap_or(0).max(0) as u64);
    let content = end.captured_content.clone().unwrap_or_else(|| MessageContent::from_parts(Vec::new()));
    let call = |call: &genai::chat::ToolCall| Call {
        id: call.call_id.clone(),
        name: call.fn_name.clone(),
        arguments: call.fn_arguments.clone(),
    };
    let calls: Vec<Call> = content.tool_calls().into_iter().map(call).collect();
    let text = content.joined_texts().unwrap_or_default();
    let reasoning = end.captured_reasoning_content.clone().unwrap_or_default();
    let native = match end.into_assistant_message_for_tool_use() {
        Some(own) if protocol == Protocol::Chat && !overheard.sends_reasoning_content => without_reasoning(own),
        Some(own) => own,
        // Providers refuse an empty turn.
        None => ChatMessage::assistant(if text.trim().is_empty() { "…" } else { &text }),
    };
    let native = serde_json::to_value(native).unwrap_or_default();
    Ok(Reply { tokens: Tokens { input, cached, output }, native, text, reasoning, calls })
}
