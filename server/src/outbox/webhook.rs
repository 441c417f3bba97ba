//! Incoming webhooks, in the forms that Slack and Teams take.

use std::sync::Arc;

use chalkline_spec::{Channel, Settings};
use reqwest::{StatusCode, redirect};
use serde_json::{Value, json};

use super::{Message, Mishap, PATIENCE};
use crate::fetch::{self, FetchError};

const CHECK: &str = "Check the webhook's address.";

/// With the rules for fetching.
pub(crate) fn check_address(url: &str, settings: &Settings) -> Result<reqwest::Url, String> {
    fetch::address(url, settings).map_err(|error| refusal(&error))
}

fn refusal(error: &FetchError) -> String {
    match error {
        FetchError::Private(_) => format!("{error} Allow private addresses in Settings, or use another."),
        _ => format!("That is not a web address. {CHECK}"),
    }
}

pub(crate) async fn send(channel: &Channel, message: &Message, settings: &Arc<Settings>) -> Result<(), Mishap> {
    let url = check_address(channel.url().unwrap_or_default(), settings).map_err(Mishap::Lasting)?;
    let body = if matches!(channel, Channel::Teams { .. }) { card(message) } else { slack(message) };
    let client =
        fetch::guarded(settings).redirect(redirect::Policy::none()).connect_timeout(PATIENCE / 3).timeout(PATIENCE);
    let status = async { Ok::<_, reqwest::Error>(client.build()?.post(url).json(&body).send().await?.status()) };
    match status.await {
        Ok(status) if status.is_success() => Ok(()),
        Ok(status @ StatusCode::GATEWAY_TIMEOUT) => Err(Mishap::Doubt(format!("The webhook answered {status}."))),
        Ok(status) if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
            Err(Mishap::Passing(format!("The webhook answered {status}.")))
        }
        Ok(status) => Err(Mishap::Lasting(format!("The webhook answered {status}. {CHECK}"))),
        Err(error) if error.is_connect() || error.is_builder() => Err(match FetchError::from(error.without_url()) {
            FetchError::Failed(cause) => Mishap::Passing(format!("The webhook could not be reached: {cause}. {CHECK}")),
            other => Mishap::Lasting(refusal(&other)),
        }),
        Err(_) => Err(Mishap::Doubt("The webhook gave no answer.".to_owned())),
    }
}

/// Slack reads `<…>` as a link or a mention even where its markup is off.
fn slack(message: &Message) -> Value {
    let text = format!("{}\n\n{}", message.subject, message.text());
    json!({"text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"), "mrkdwn": false})
}

/// An Adaptive Card. Only a `TextRun` is not read as Markdown.
fn card(message: &Message) -> Value {
    let run = |text: &str, weight: &str, is_subtle: bool| json!({"type": "TextRun", "text": text, "weight": weight, "isSubtle": is_subtle});
    let block = |runs: Vec<Value>| json!({"type": "RichTextBlock", "inlines": runs});
    let mut body = vec![block(vec![run(&message.subject, "bolder", false)])];
    body.extend(message.lines.iter().map(|line| block(vec![run(line, "default", false)])));
    body.extend(message.figures.iter().map(|figure| {
        let (title, beneath) = (format!("{}: ", figure.title), format!("  {}", figure.beneath));
        block(vec![run(&title, "default", false), run(&figure.value, "bolder", false), run(&beneath, "default", true)])
    }));
    body.extend(message.notes.iter().map(|note| block(vec![run(note, "default", true)])));
    let actions =
        message.link.iter().map(|url| json!({"type": "Action.OpenUrl", "title": "Open the dashboard", "url": url}));
    let content =
        json!({"type": "AdaptiveCard", "version": "1.2", "body": body, "actions": actions.collect::<Vec<_>>()});
    json!({"type": "message", "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": content}]})
}
