//! What one model at one address takes. Providers that share a protocol differ in its optional parts, and say which in
//! their refusals. Each refusal changes one thing, for good, so a request is reworded only a few times.

use chalkline_agents::{Prompt, Turn};
use chalkline_spec::Provider;
use genai::adapter::AdapterKind;

use super::endpoint::Endpoint;
use super::failure::Failure;

/// Steps down to the least that a plan needs.
const OUTPUT_LIMITS: [u32; 2] = [8_192, 4_096];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Protocol {
    Chat,
    Responses,
    Messages,
    Gemini,
    Ollama,
}

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub protocol: Protocol,
    has_switched: bool,
    /// Whether Chat Completions gets `reasoning_content` back. Until a refusal says, it does if it sent one.
    pub wants_reasoning: Option<bool>,
    /// Whether its reasoning can be asked for.
    pub has_thoughts: bool,
    pub takes_effort: bool,
    /// Some of Ollama's models think or do not, and have no levels.
    pub has_levels: bool,
    /// Whether Ollama filled the context that was reckoned for it.
    pub needs_more_context: bool,
    /// Otherwise the schema is only quoted in the instructions.
    pub takes_schema: bool,
    pub takes_cache_marks: bool,
    pub counts_completion_tokens: bool,
    pub most_output: u32,
}

impl Dialect {
    pub fn usual(endpoint: &Endpoint, model: &str) -> Self {
        let protocol = match endpoint.provider {
            Provider::OpenAi if AdapterKind::from_model(model).is_ok_and(|it| it == AdapterKind::OpenAIResp) => {
                Protocol::Responses
            }
            Provider::OpenAi => Protocol::Chat,
            Provider::Anthropic => Protocol::Messages,
            Provider::Gemini => Protocol::Gemini,
            Provider::Ollama => Protocol::Ollama,
        };
        Self {
            protocol,
            has_switched: false,
            wants_reasoning: None,
            has_thoughts: true,
            takes_effort: true,
            has_levels: true,
            needs_more_context: false,
            takes_schema: true,
            takes_cache_marks: true,
            counts_completion_tokens: false,
            most_output: u32::MAX,
        }
    }

    /// The dialect that a refusal asks for, if it asks for another.
    pub fn after(mut self, failure: &Failure, prompt: &Prompt) -> Option<Self> {
        if self.protocol == Protocol::Ollama && !self.needs_more_context && failure.is_context_full() {
            return Some(Self { needs_more_context: true, ..self });
        }
        let Failure::Status { code: code @ (400 | 404 | 405 | 422), body, .. } = failure else { return None };
        let body = body.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| body.contains(word));
        let has_spoken = prompt.turns.iter().any(|turn| matches!(turn, Turn::Model(_)));
        let lower_limit = OUTPUT_LIMITS.into_iter().find(|limit| *limit < self.most_output);
        match self.protocol {
            Protocol::Chat if !self.has_switched && says(&["/responses", "responses api"]) => {
                (self.protocol, self.has_switched) = (Protocol::Responses, true);
            }
            // A gateway may serve such a model through the older protocol alone.
            Protocol::Responses if !self.has_switched && matches!(code, 404 | 405) && !says(&["model"]) => {
                (self.protocol, self.has_switched) = (Protocol::Chat, true);
            }
            _ if matches!(code, 404 | 405) => return None,
            Protocol::Chat if self.wants_reasoning.is_none() && has_spoken && says(&["reasoning_content"]) => {
                self.wants_reasoning = Some(says(&["missing", "must be passed", "required"]));
            }
            Protocol::Chat if !self.counts_completion_tokens && says(&["use 'max_completion_tokens'"]) => {
                self.counts_completion_tokens = true;
            }
            Protocol::Ollama if self.has_levels && says(&["think value"]) => self.has_levels = false,
            Protocol::Responses | Protocol::Gemini
                if self.has_thoughts && says(&["encrypted", "thinking", "thoughts"]) =>
            {
                self.has_thoughts = false;
            }
            _ if self.takes_cache_marks && says(&["cache_control", "prompt_cache"]) => self.takes_cache_marks = false,
            _ if let Some(limit) = lower_limit
                && says(&["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"]) =>
            {
                self.most_output = limit;
            }
            _ if self.takes_effort && says(&["effort", "support thinking", "thinking is not", "thinking level"]) => {
                self.takes_effort = false;
            }
            _ if self.takes_schema
                && prompt.schema.is_some()
                && says(&["schema", "response_format", "output format", "output_config", "grammar", "json mode"]) =>
            {
                self.takes_schema = false;
            }
            Protocol::Chat | Protocol::Responses | Protocol::Messages | Protocol::Gemini | Protocol::Ollama => {
                return None;
            }
        }
        Some(self)
    }
}
