//! Why a model gave no reply, whether to try again, and what to tell the person.

use std::time::Duration;

use chalkline_spec::wording::clipped;
use reqwest::header::RETRY_AFTER;

use super::endpoint::{Endpoint, key_variable};

/// What providers say when a prompt is too long for the model.
const FULL: [&str; 5] = [
    "context_length",
    "context length",
    "context window",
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

impl Failure {
    fn of(error: &genai::Error) -> Self {
        match error {
            genai::Error::HttpError { body, .. } if FULL.iter().any(|words| body.contains(words)) => Self::ContextFull,
            genai::Error::HttpError { status, body, headers, .. } => {
                let retry_after = headers.get(RETRY_AFTER).and_then(|value| wait(value.to_str().ok()?));
                Self::Status { code: status.as_u16(), body: body.clone(), retry_after }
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
        if let Self::Status { code: 408 | 429 | 500.., retry_after, .. } = self {
            Some(retry_after.unwrap_or(back_off))
        } else {
            matches!(self, Self::BrokenOff).then_some(back_off)
        }
    }

    pub fn message(&self, endpoint: &Endpoint, model: &str) -> String {
        let (name, url) = (endpoint.provider.name(), endpoint.shown_url());
        let quoted =
            |text: &str| clipped(&endpoint.without_key(text).split_whitespace().collect::<Vec<_>>().join(" "), 240);
        match self {
            Self::Unset => "The model is not set up. Give its name, and an address that starts with http:// or https://.".to_owned(),
            Self::Status { code, body, .. } if matches!(code, 401 | 403) || body.contains("API key not valid") => {
                format!("{name} did not accept the key. Enter it in Settings, or set {}.", key_variable(endpoint.provider))
            }
            Self::Status { code: 404, .. } => format!("{url} has no model “{model}”. Check its name and the address."),
            Self::Status { code: 429, retry_after, .. } => {
                let when = retry_after.map_or_else(|| "later".to_owned(), |wait| format!("in {} seconds", wait.as_secs()));
                format!("{name}'s rate limit or quota was reached. Try again {when}, or check your plan with it.")
            }
            Self::Status { code: code @ 500.., .. } => format!("{name} failed with status {code}, also when tried again. Try later."),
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

/// Retry-After is a number of seconds, or a date.
fn wait(value: &str) -> Option<Duration> {
    let until = || {
        Some(
            (chrono::DateTime::parse_from_rfc2822(value).ok()?.to_utc() - chrono::Utc::now())
                .to_std()
                .unwrap_or_default(),
        )
    };
    value.parse().ok().map(Duration::from_secs).or_else(until)
}
