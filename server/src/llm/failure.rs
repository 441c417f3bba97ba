//! Why a model gave no reply, whether to try again, and what to tell the person.

use std::time::Duration;

use chalkline_spec::wording::clipped;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value as Json;

use super::endpoint::Endpoint;

/// What providers say when a prompt is too long for the model.
const FULL: [&str; 6] = [
    "context_length",
    "context length",
    "context window",
    "context size",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];

pub(super) enum Failure {
    Unset,
    Status { code: u16, body: String, retry_after: Option<Duration> },
    Unreachable,
    Silent(Duration),
    BrokenOff,
    TooLong(u64),
    CutOff,
    Refused,
    ContextFull,
    Other(String),
}

impl From<genai::Error> for Failure {
    fn from(error: genai::Error) -> Self {
        Self::of(&error)
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        match () {
            () if error.is_connect() => Self::Unreachable,
            () if error.is_builder() => Self::Other(error.to_string()),
            () => Self::BrokenOff,
        }
    }
}

impl Failure {
    pub fn status(code: u16, body: String, headers: &HeaderMap) -> Self {
        let in_header = headers.get(RETRY_AFTER).and_then(|value| wait(value.to_str().ok()?));
        Self::Status { code, retry_after: in_header.or_else(|| retry_delay(&body)), body }
    }

    /// What an event says went wrong after the provider had answered 200, as the status that it stands for.
    pub fn in_stream(event: &Json) -> Option<Self> {
        if event["promptFeedback"]["blockReason"].is_string() {
            return Some(Self::Refused);
        }
        let own = Some(event).filter(|event| event["type"] == "error");
        let error = [&event["error"], &event["response"]["error"]].into_iter().find(|it| !it.is_null()).or(own)?;
        let kind = format!("{} {}", error["type"], error["code"]);
        let code = match error["code"].as_u64().and_then(|code| u16::try_from(code).ok()) {
            Some(code @ 400..600) => code,
            _ if kind.contains("rate_limit") || kind.contains("quota") => 429,
            _ if kind.contains("authentication") || kind.contains("permission") => 401,
            // Groq's name for a call that the model wrote badly, which another try may not.
            _ if kind.contains("invalid") && !kind.contains("tool_use_failed") => 400,
            _ => 500,
        };
        Some(Self::status(code, serde_json::json!({"error": error}).to_string(), &HeaderMap::new()))
    }

    pub fn is_context_full(&self) -> bool {
        matches!(self, Self::ContextFull | Self::Status { code: 413, .. })
            || matches!(self, Self::Status { body, .. } if FULL.iter().any(|words| body.contains(words)))
    }

    /// Whether the same request may go through without its tools, which are most of its length.
    pub fn may_come_from_tools(&self) -> bool {
        let names_them = |body: &str| ["tool", "function"].iter().any(|word| body.to_lowercase().contains(word));
        self.is_context_full() || matches!(self, Self::Status { code: 400 | 404 | 422, body, .. } if names_them(body))
    }

    fn of(error: &genai::Error) -> Self {
        match error {
            genai::Error::HttpError { status, body, headers, .. } => {
                Self::status(status.as_u16(), body.clone(), headers)
            }
            genai::Error::WebStream { error, .. } => {
                match (error.downcast_ref::<genai::Error>(), error.downcast_ref::<reqwest::Error>()) {
                    (Some(inner), _) => Self::of(inner),
                    (_, Some(transport)) if transport.is_connect() => Self::Unreachable,
                    _ => Self::BrokenOff,
                }
            }
            genai::Error::StreamParse { .. } => Self::BrokenOff,
            other => Self::Other(other.to_string()),
        }
    }

    /// How long to wait before another try, if one may help.
    pub fn pause(&self, back_off: Duration) -> Option<Duration> {
        match self {
            Self::Status { body, .. } if self.is_context_full() || body.contains("insufficient_quota") => None,
            Self::Status { code: 408 | 429 | 500.., retry_after, .. } => Some(retry_after.unwrap_or(back_off)),
            _ => matches!(self, Self::BrokenOff).then_some(back_off),
        }
    }

    pub fn message(&self, endpoint: &Endpoint, model: &str) -> String {
        let (protocol, url) = (endpoint.provider.name(), endpoint.shown_url());
        let name = if endpoint.is_usual() { protocol } else { &url };
        let quoted = |text: &str| {
            let words = endpoint.without_key(&explanation(text)).split_whitespace().collect::<Vec<_>>().join(" ");
            clipped(words.trim_end_matches('.'), 240)
        };
        match self {
            Self::Unset => "The model is not set up. Give its name, and an address that starts with http:// or https://.".to_owned(),
            Self::Status { code, body, .. } if matches!(code, 401 | 403) || body.contains("API key not valid") => {
                let or_else = endpoint.key_variable.map(|variable| format!(", or set {variable}")).unwrap_or_default();
                format!("{name} did not accept the key. Enter it in Settings{or_else}.")
            }
            Self::Status { .. } if self.is_context_full() => Self::ContextFull.message(endpoint, model),
            Self::Status { code: 404, body, .. } if !self.may_come_from_tools() && body.to_lowercase().contains("model") => {
                format!("{url} has no model “{model}”. Check its name.")
            }
            Self::Status { code: 404 | 405 | 300..400, .. } if !self.may_come_from_tools() => {
                format!("{url} does not answer in {protocol}'s protocol. Check the address, the provider and the model's name.")
            }
            Self::Status { code: 429, retry_after, .. } => {
                let when = retry_after.map_or_else(|| "later".to_owned(), |wait| format!("in {} seconds", wait.as_secs()));
                format!("At {name}, a rate limit or quota was reached. Try again {when}, or check your plan with it.")
            }
            Self::Status { code: code @ 500.., body, .. } => {
                let cause = Some(quoted(body)).filter(|cause| !cause.is_empty()).map(|cause| format!(": {cause}"));
                format!("{name} failed with status {code}, also when tried again{}. Try later.", cause.unwrap_or_default())
            }
            Self::Status { code, body, .. } => format!("{name} turned the request down with status {code}: {}. Check the model's settings.", quoted(body)),
            Self::Unreachable => format!("{url} cannot be reached. Check the address, and that it is running."),
            Self::Silent(wait) => format!("The model sent nothing for {} s. Try again, or allow it longer in Settings.", wait.as_secs()),
            Self::BrokenOff => "The model's reply broke off or could not be read, also when tried again. Check the provider and the address.".to_owned(),
            Self::TooLong(minutes) => format!("The model did not finish within {minutes} minutes. Ask for less at once, or choose a quicker model."),
            Self::CutOff => "The model's reply was cut off at its length limit. Ask for less at once, or lower its reasoning level.".to_owned(),
            Self::Refused => "The model refused this request. Put it another way.".to_owned(),
            Self::ContextFull => "The request does not fit in the model's context. Share less with it in Settings, or choose a model with a longer context.".to_owned(),
            Self::Other(why) => format!("{name} gave no reply: {}. Check the model's settings.", quoted(why)),
        }
    }
}

/// The sentence in an error's body, or else all of it.
fn explanation(body: &str) -> String {
    let parsed: Json = body.parse().unwrap_or_default();
    let sentence =
        [&parsed["error"]["message"], &parsed["error"], &parsed["message"]].into_iter().find_map(Json::as_str);
    sentence.unwrap_or(body).to_owned()
}

/// Gemini gives its wait only in the body, like "58s".
fn retry_delay(body: &str) -> Option<Duration> {
    let parsed: Json = body.parse().ok()?;
    let delay = parsed["error"]["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    wait(delay.strip_suffix('s')?)
}

/// Retry-After is a number of seconds, or a date.
fn wait(value: &str) -> Option<Duration> {
    let until = || {
        Some(
            (chrono::DateTime::parse_from_rfc2822(value).ok()?.to_utc() - chrono::Utc::now())
                .to_std()
                .unwrap_or_default(),
        )
    };
    value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until)
}
