//! A reply, as each protocol streams it.

use serde_json::{Value as Json, json};

use super::Heard;
use super::rules::{GROQ, KIMI, signature};

pub fn whole(request: &Heard, text: &str, calls: &[(&str, String)], ending: Option<&str>) -> String {
    match &*request.path {
        "/v1/chat/completions" => thoughts(request.model()) + &open_ai(text, calls, ending),
        "/v1/responses" => responses(text, calls),
        "/v1/messages" => anthropic(text, calls, &signature(&request.body, usize::MAX)),
        "/api/chat" => ollama(text, calls),
        _ => gemini(text, calls),
    }
}

/// The start of a reply, with no proper end.
pub fn broken(request: &Heard, last: Option<Json>) -> String {
    let whole = whole(request, "Half", &[], None);
    if request.path == "/api/chat" {
        return whole
            .lines()
            .take(1)
            .map(str::to_owned)
            .chain(last.map(|it| it.to_string()))
            .map(|line| line + "\n")
            .collect();
    }
    whole.split_inclusive("\n\n").take(1).collect::<String>() + &events(last)
}

fn thoughts(model: &str) -> String {
    let field = [(GROQ, "reasoning"), (KIMI, "reasoning_content")].into_iter().find(|(own, _)| *own == model);
    events(field.map(|(_, field)| json!({"choices": [{"index": 0, "delta": {field: "Hm."}}]})))
}

fn responses(text: &str, calls: &[(&str, String)]) -> String {
    let thought = json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"});
    let call = |(index, (name, arguments)): (usize, &(&str, String))| json!({"type": "function_call", "call_id": format!("call{index}"), "name": name, "arguments": arguments});
    let items: Vec<Json> = [thought].into_iter().chain(calls.iter().enumerate().map(call)).collect();
    let done = items
        .iter()
        .enumerate()
        .map(|(index, item)| json!({"type": "response.output_item.done", "output_index": index + 1, "item": item}));
    let usage = json!({"input_tokens": 100, "output_tokens": 7, "total_tokens": 107});
    let end = json!({"type": "response.completed", "response": {"id": "resp_1", "status": "completed", "model": "any", "output": items, "usage": usage}});
    let words = json!({"type": "response.output_text.delta", "output_index": 0, "content_index": 0, "delta": text});
    events([words].into_iter().chain(done).chain([end]))
}

pub fn events(all: impl IntoIterator<Item = Json>) -> String {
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

fn anthropic(text: &str, calls: &[(&str, String)], signature: &str) -> String {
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
        json!({"type": "signature_delta", "signature": signature}),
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
