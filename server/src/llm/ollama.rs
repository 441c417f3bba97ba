//! Ollama's `/api/chat`. genai cannot set its context size or a schema there, and passes over its errors.

use chalkline_agents::{Call, Reply, Tokens, Turn};
use chalkline_spec::Reasoning;
use serde_json::{Value as Json, json};

use super::Attempt;
use super::failure::Failure;
use super::listener::Listener;

/// Fewer than prose has, so that JSON is not undercounted.
const BYTES_IN_A_TOKEN: usize = 3;
/// Each change of the context's size loads the model again, so it grows in large steps.
const CONTEXT_STEP: usize = 8_192;
const ROOM_TO_ANSWER: u32 = 4_096;

pub(super) async fn send(
    attempt: &Attempt<'_>,
    web: reqwest::Client,
    mut listener: Listener<'_>,
) -> Result<Reply, Failure> {
    let request = web.post(format!("{}api/chat", attempt.endpoint.url)).json(&body(attempt));
    let request = attempt.endpoint.key().into_iter().fold(request, |request, key| request.bearer_auth(key));
    let mut response = listener.wait_for(request.send()).await??;
    if !response.status().is_success() {
        let (code, headers) = (response.status().as_u16(), response.headers().clone());
        return Err(Failure::status(code, listener.wait_for(response.text()).await??, &headers));
    }
    let (mut reply, mut unread) = (Reply::default(), Vec::new());
    loop {
        let chunk = listener.wait_for(response.chunk()).await??;
        // The last line need not be ended.
        unread.extend_from_slice(chunk.as_deref().unwrap_or(b"\n"));
        let whole = unread.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        for event in serde_json::Deserializer::from_slice(&unread[..whole]).into_iter::<Json>() {
            if take_in(&event.map_err(|_| Failure::BrokenOff)?, attempt.most_output, &mut reply, &mut listener)? {
                return Ok(reply);
            }
        }
        unread.drain(..whole);
        if let Some(reply) = listener.if_stuck() {
            return Ok(reply);
        }
        chunk.ok_or(Failure::BrokenOff)?;
    }
}

/// Says whether the reply is whole.
fn take_in(event: &Json, most_output: u32, reply: &mut Reply, listener: &mut Listener) -> Result<bool, Failure> {
    Failure::in_stream(event).map_or(Ok(()), Err)?;
    let message = &event["message"];
    for (part, text) in [("thinking", &mut reply.reasoning), ("content", &mut reply.text)] {
        let words = message[part].as_str().unwrap_or_default();
        *text += words;
        listener.hear(words);
    }
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        let name = call["function"]["name"].as_str().unwrap_or_default().to_owned();
        let id = call["id"].as_str().map_or_else(|| format!("call_{}", reply.calls.len()), str::to_owned);
        listener.hear_call(&name);
        reply.calls.push(Call { id, name, arguments: call["function"]["arguments"].clone() });
    }
    let [input, cached, output] =
        ["prompt_eval_count", "prompt_eval_cached_count", "eval_count"].map(|key| event[key].as_u64().unwrap_or(0));
    if event["done_reason"] == "length" {
        return Err(if output < most_output.into() { Failure::ContextFull } else { Failure::CutOff });
    }
    reply.tokens = Tokens { input, cached, output };
    Ok(event["done"] == true)
}

fn body(&Attempt { model, prompt, dialect, reasoning, most_output, .. }: &Attempt) -> Json {
    let messages = |turn: &Turn| match turn {
        Turn::User(text) => vec![json!({"role": "user", "content": text})],
        Turn::Model(Reply { text, reasoning, calls, .. }) => {
            let call = |it: &Call| json!({"id": it.id, "function": {"name": it.name, "arguments": it.arguments}});
            let calls: Vec<Json> = calls.iter().map(call).collect();
            vec![json!({"role": "assistant", "content": text, "thinking": reasoning, "tool_calls": calls})]
        }
        Turn::Results(results) => results
            .iter()
            .map(|(it, result)| json!({"role": "tool", "tool_call_id": it.id, "tool_name": it.name, "content": result}))
            .collect(),
    };
    let system = json!({"role": "system", "content": prompt.instructions});
    let messages: Vec<Json> = [system].into_iter().chain(prompt.turns.iter().flat_map(messages)).collect();
    // Unless told not to, Ollama makes room by dropping the oldest messages, and the first holds the request.
    let mut body = json!({"model": model, "messages": messages, "stream": true, "truncate": false, "shift": false});
    if !prompt.tools.is_empty() {
        let tool = |it: &chalkline_agents::Tool| json!({"type": "function", "function": {"name": it.name, "description": it.description, "parameters": it.schema}});
        body["tools"] = prompt.tools.iter().map(tool).collect();
    }
    let room = if reasoning == Reasoning::Usual { most_output.min(ROOM_TO_ANSWER) } else { most_output / 2 };
    let needed = body.to_string().len() / BYTES_IN_A_TOKEN + room as usize;
    let needed = if dialect.needs_more_context { 2 * needed } else { needed };
    body["options"] = json!({"num_ctx": needed.next_multiple_of(CONTEXT_STEP), "num_predict": most_output});
    if let Some(schema) = &prompt.schema {
        body["format"] = schema.clone();
    }
    if reasoning != Reasoning::Usual {
        body["think"] = if dialect.has_levels { json!(reasoning) } else { true.into() };
    }
    body
}
