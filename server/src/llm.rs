//! The model port: one streamed request, worded as its provider takes it, and tried again where that may help.

mod dialect;
mod endpoint;
mod failure;
mod hosted;
mod listener;
mod ollama;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use chalkline_agents::{Llm, NoReply, Prompt, Reply, Task, Tokens};
use chalkline_spec::api::Sent;
use chalkline_spec::{LlmSettings, Provider, Reasoning};
use dashmap::DashMap;
use tokio::time::{Instant, timeout_at};

use self::dialect::{Dialect, Protocol};
pub(crate) use self::endpoint::Endpoint;
use self::failure::Failure;
use self::listener::Listener;
use crate::session::Session;

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// For all the turns of one request, with its repairs.
const MOST_MINUTES: u64 = 15;
const MOST_OUTPUT_TOKENS: u32 = 16_000;
/// A schema's answer is short, and a small model can go on for ever.
const MOST_ANSWER_TOKENS: u32 = 2_000;

/// What has been learnt of the models, and spent on them, since Chalkline started.
#[derive(Default)]
pub(crate) struct Experience {
    /// By endpoint and model.
    dialects: DashMap<(String, String), Dialect>,
    spent: Mutex<Tokens>,
}

impl Experience {
    pub fn spent(&self) -> Tokens {
        *self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Client {
    endpoint: Endpoint,
    settings: LlmSettings,
    /// Where to show what is sent, and what comes back.
    session: Option<Arc<Session>>,
    experience: Arc<Experience>,
    deadline: Instant,
}

/// One try at a request.
struct Attempt<'a> {
    endpoint: &'a Endpoint,
    model: &'a str,
    prompt: &'a Prompt,
    dialect: Dialect,
    reasoning: Reasoning,
    most_output: u32,
}

impl Client {
    pub fn new(
        endpoint: Endpoint,
        settings: LlmSettings,
        session: Option<Arc<Session>>,
        experience: Arc<Experience>,
    ) -> Self {
        let deadline = Instant::now() + Duration::from_secs(MOST_MINUTES * 60);
        Self { endpoint, settings, session, experience, deadline }
    }

    fn most_output(&self, protocol: Protocol) -> u32 {
        let may_be_small = matches!(protocol, Protocol::Chat | Protocol::Ollama);
        match self.settings.reasoning {
            Reasoning::Usual if self.settings.constrained && may_be_small => MOST_ANSWER_TOKENS,
            Reasoning::Usual | Reasoning::Low | Reasoning::Medium => MOST_OUTPUT_TOKENS,
            Reasoning::High => 2 * MOST_OUTPUT_TOKENS,
        }
    }

    async fn once(&self, model: &str, prompt: &Prompt, dialect: Dialect) -> Result<Reply, Failure> {
        // A redirect could carry the key to another host.
        let web = crate::fetch::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        let mut prompt = prompt.clone();
        if let Some(schema) = prompt.schema.take_if(|_| !dialect.takes_schema) {
            prompt.instructions += &format!("\nThe answer must fit this JSON Schema: {schema}");
        }
        let attempt = Attempt {
            endpoint: &self.endpoint,
            model,
            prompt: &prompt,
            dialect,
            reasoning: if dialect.takes_effort { self.settings.reasoning } else { Reasoning::Usual },
            most_output: self.most_output(dialect.protocol).min(dialect.most_output),
        };
        let patience = Duration::from_secs(self.settings.timeout_seconds.max(1).into());
        let listener = Listener::new(self.session.as_deref(), patience);
        match self.endpoint.provider {
            Provider::Ollama => ollama::send(&attempt, web, listener).await,
            Provider::Anthropic | Provider::OpenAi | Provider::Gemini => hosted::send(&attempt, web, listener).await,
        }
    }

    async fn with_retries(&self, model: &str, prompt: &Prompt) -> Result<Reply, Failure> {
        if model.is_empty() || !self.endpoint.is_on_the_web() {
            return Err(Failure::Unset);
        }
        let (key, dialects) = ((self.endpoint.identity(), model.to_owned()), &self.experience.dialects);
        let mut dialect = dialects.get(&key).map_or_else(|| Dialect::usual(&self.endpoint, model), |known| *known);
        let mut tries = 0;
        loop {
            let failure = match self.once(model, prompt, dialect).await {
                // Only a change that worked is kept, since the refusal may have had another cause.
                Ok(reply) => {
                    dialects.insert(key, dialect);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            if let Some(other) = dialect.after(&failure, prompt) {
                dialect = other;
                continue;
            }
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
    async fn reply(&self, task: Task, prompt: &Prompt) -> Result<Reply, NoReply> {
        let own = match task {
            Task::Planning => &self.settings.model,
            Task::Acting => &self.settings.acting_model,
            Task::Reviewing => &self.settings.reviewing_model,
        };
        let model = if own.is_empty() { &self.settings.model } else { own }.trim();
        if let Some(session) = &self.session {
            session.note_sent(Sent {
                model: model.to_owned(),
                url: self.endpoint.shown_url(),
                text: serde_saphyr::to_string(prompt).unwrap_or_default(),
            });
        }
        let reply = timeout_at(self.deadline, self.with_retries(model, prompt))
            .await
            .unwrap_or(Err(Failure::TooLong(MOST_MINUTES)));
        self.session.iter().for_each(|session| session.show_live(""));
        if let Ok(reply) = &reply {
            *self.experience.spent.lock().unwrap_or_else(PoisonError::into_inner) += reply.tokens;
        }
        reply.map_err(|failure| NoReply {
            why: self.endpoint.without_key(&failure.message(&self.endpoint, model)),
            is_from_tools: !prompt.tools.is_empty() && failure.may_come_from_tools(),
        })
    }
}
