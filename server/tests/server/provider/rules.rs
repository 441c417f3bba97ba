//! What the real providers refuse, each with the page that says so. A model's name chooses whose rules hold.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value as Json, json};

use super::{Heard, KEY};

pub const REASONER: &str = "gpt-5.6";
/// The same model, under a name that tells nothing.
pub const DEPLOYMENT: &str = "our-deployment";
/// The same again, behind a gateway with no Responses API.
pub const GATEWAYED: &str = "gpt-5-mini";
pub const GROQ: &str = "openai/gpt-oss-120b";
pub const KIMI: &str = "kimi-k2-thinking";
pub const DEEPSEEK: &str = "deepseek-chat";
pub const NO_TOOLS: &str = "gemma3:4b";
pub const NO_LEVELS: &str = "qwen3:8b";
pub const IN_THE_CLOUD: &str = "gpt-oss:120b";
/// A name is exact: https://alibabacloud.com/help/en/model-studio/compatibility-of-openai-with-dashscope
const OTHERS: [&str; 6] = ["thinker", "doer", "judge", "qwen3-max", "mistral-medium", "ft:gpt-4.1:org::a1"];
/// Ollama's context where none is asked for: `server/routes.go` in its repository.
const USUAL_CONTEXT: u64 = 4_096;

type Verdict = Result<(), (u16, String)>;

fn refuse(is_broken: bool, why: &str) -> Verdict {
    if is_broken { Err((400, why.to_owned())) } else { Ok(()) }
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// How many times a key stands anywhere in some JSON.
fn count(json: &Json, key: &str) -> usize {
    json.to_string().matches(&format!("\"{key}\":")).count()
}

pub fn check(request: &Heard) -> Verdict {
    let (model, body) = (request.model(), &request.body);
    let check = match &*request.path {
        "/v1/chat/completions" => chat,
        "/v1/responses" if model != GATEWAYED => responses,
        "/v1/messages" => messages,
        "/api/chat" => ollama,
        path if path.starts_with("/v1beta/models/") && path.ends_with(":streamGenerateContent?alt=sse") => gemini,
        _ => return Err((404, "404 page not found".to_owned())),
    };
    let named = [REASONER, DEPLOYMENT, GATEWAYED, GROQ, KIMI, DEEPSEEK, NO_TOOLS, NO_LEVELS, IN_THE_CLOUD];
    if !named.contains(&model) && !OTHERS.contains(&model) {
        return Err((404, format!("The model `{model}` does not exist")));
    }
    // `docs/api/authentication.mdx` in Ollama's repository.
    if model == IN_THE_CLOUD && request.headers.get("authorization").is_none_or(|key| *key != format!("Bearer {KEY}")) {
        return Err((401, "unauthorized".to_owned()));
    }
    check(model, body)
}

fn chat(model: &str, body: &Json) -> Verdict {
    let (messages, has_tools) = (list(&body["messages"]), body.get("tools").is_some());
    // https://github.com/anomalyco/opencode/issues/37964
    refuse(
        [REASONER, DEPLOYMENT, GATEWAYED].contains(&model) && body.get("max_tokens").is_some(),
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    )?;
    // https://github.com/openai/openai-openapi/issues/541, https://github.com/laurent22/joplin/pull/16451
    refuse(
        [REASONER, DEPLOYMENT].contains(&model) && has_tools && body["reasoning_effort"] != "none",
        "Function tools with reasoning_effort are not supported in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
    )?;
    // https://github.com/Gitlawb/openclaude/issues/35
    refuse(
        model == DEEPSEEK && body["max_tokens"].as_u64() > Some(8_192),
        "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
    )?;
    for (at, message) in messages.iter().enumerate() {
        // https://github.com/janhq/jan/issues/8136, https://github.com/egoist/chatwise-releases/issues/1442
        refuse(
            model == GROQ && message.get("reasoning_content").is_some(),
            "property 'reasoning_content' is unsupported",
        )?;
        // https://github.com/vercel/ai/pull/12049
        refuse(
            model == KIMI && message.get("tool_calls").is_some() && message.get("reasoning_content").is_none(),
            "thinking is enabled but reasoning_content is missing in assistant tool call message",
        )?;
        // https://github.com/langgenius/dify/issues/32222
        let answers = messages[at + 1..].iter().take_while(|it| it["role"] == "tool").map(|it| &it["tool_call_id"]);
        refuse(
            message["role"] == "assistant" && !list(&message["tool_calls"]).iter().map(|it| &it["id"]).eq(answers),
            "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.",
        )?;
    }
    Ok(())
}

fn responses(_: &str, body: &Json) -> Verdict {
    // https://github.com/continuedev/continue/issues/9607
    refuse(
        body["reasoning"].get("summary").is_some(),
        "Your organization must be verified to generate reasoning summaries.",
    )?;
    // https://platform.openai.com/docs/api-reference/responses/create has none of these.
    let foreign = ["messages", "max_tokens", "max_completion_tokens", "response_format", "reasoning_effort"];
    foreign
        .into_iter()
        .try_for_each(|name| refuse(body.get(name).is_some(), &format!("Unknown parameter: '{name}'.")))?;
    // https://github.com/robocurve/inspect-robots/issues/131
    let kinds: Vec<&Json> = list(&body["input"]).iter().map(|item| &item["type"]).collect();
    let first = |kind: &str| kinds.iter().position(|own| *own == kind);
    refuse(
        first("function_call").is_some_and(|call| first("reasoning").is_none_or(|thought| thought > call)),
        "An item of type 'function_call' was provided without its required 'reasoning' item.",
    )
}

/// Of all that comes before a message, apart from where it is marked for the cache.
pub fn signature(body: &Json, messages: usize) -> String {
    let blocks = |content: &Json| -> Vec<Json> {
        let mut blocks =
            content.as_str().map_or_else(|| list(content).to_vec(), |text| vec![json!({"type": "text", "text": text})]);
        blocks.iter_mut().filter_map(Json::as_object_mut).for_each(|block| _ = block.shift_remove("cache_control"));
        blocks
    };
    let before: Vec<_> = list(&body["messages"]).iter().take(messages).map(|it| blocks(&it["content"])).collect();
    let mut hasher = DefaultHasher::new();
    json!([blocks(&body["system"]), body["tools"], before]).to_string().hash(&mut hasher);
    hasher.finish().to_string()
}

fn messages(_: &str, body: &Json) -> Verdict {
    let schema = &body["output_config"]["format"]["schema"];
    // https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules
    refuse(count(schema, "maxItems") > 0, "output_config.format.schema: property 'maxItems' is not supported")?;
    // https://github.com/anthropics/anthropic-sdk-python/issues/1185 gives no size, so any large one stands for it.
    refuse(count(schema, "type") > 100, "The compiled grammar is too large, which would cause performance issues.")?;
    // https://github.com/continuedev/continue/pull/6937
    refuse(count(body, "cache_control") > 4, "A maximum of 4 blocks with cache_control may be provided.")?;
    // https://platform.claude.com/docs/en/build-with-claude/preserved-thinking/prefix-checks
    list(&body["messages"]).iter().enumerate().try_for_each(|(at, message)| {
        let thought = list(&message["content"]).iter().find(|block| block["type"] == "thinking");
        refuse(
            thought.is_some_and(|it| it["signature"] != signature(body, at)),
            "Invalid `signature` in `thinking` block",
        )
    })
}

fn gemini(_: &str, body: &Json) -> Verdict {
    // https://github.com/nanbingxyz/5ire/issues/405, which quotes https://ai.google.dev/gemini-api/docs/thought-signatures
    let mut firsts = list(&body["contents"])
        .iter()
        .filter_map(|turn| list(&turn["parts"]).iter().find(|it| it.get("functionCall").is_some()));
    refuse(
        firsts.any(|part| part.get("thoughtSignature").is_none()),
        "Function call is missing a thought_signature in functionCall parts.",
    )
}

fn ollama(model: &str, body: &Json) -> Verdict {
    // https://github.com/louisho5/picobot/issues/6
    refuse(model == NO_TOOLS && body.get("tools").is_some(), &format!("{model} does not support tools"))?;
    // https://github.com/ollama/ollama/issues/11439, https://github.com/rikkahub/rikkahub/issues/828
    refuse(model == NO_TOOLS && body.get("think").is_some(), &format!("{model} does not support thinking"))?;
    refuse(model == NO_LEVELS && body["think"].is_string(), "think value \"low\" is not supported for this model")?;
    // The real one says this only under `truncate: false`, and otherwise drops the request without a word:
    // https://github.com/ollama/ollama/pull/17944. No test should pass that way either.
    let tokens = json!([body["messages"], body["tools"]]).to_string().len() as u64 / 4;
    refuse(
        tokens > body["options"]["num_ctx"].as_u64().unwrap_or(USUAL_CONTEXT),
        "the prompt is longer than the context length currently available to the model",
    )
}
