//! What a language model is sent, and what comes back.

use std::ops::AddAssign;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value as Json;

use crate::PortError;

/// Sends one prompt, and gives the whole reply. The server implements it, with the retries and time-outs.
#[async_trait]
pub trait Llm: Send + Sync {
    async fn reply(&self, task: Task, prompt: &Prompt) -> Result<Reply, NoReply>;
}

/// Each may have its own model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Planning,
    Acting,
    Reviewing,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Prompt {
    pub instructions: String,
    pub turns: Vec<Turn>,
    pub tools: Vec<Tool>,
    /// The reply's text must be JSON that fits this.
    pub schema: Option<Json>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    User(String),
    Model(Reply),
    Results(Vec<(Call, String)>),
}

#[derive(Clone, Debug, Serialize)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Json,
}

#[derive(Clone, Debug, Serialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: Json,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    #[serde(skip)]
    pub tokens: Tokens,
    /// The turn as its provider wants it back, with any signatures.
    #[serde(skip)]
    pub native: Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tokens {
    pub input: u64,
    /// Those of `input` that the provider read from its cache.
    pub cached: u64,
    pub output: u64,
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, more: Self) {
        self.input += more.input;
        self.cached += more.cached;
        self.output += more.output;
    }
}

#[derive(Clone, Debug)]
pub struct NoReply {
    /// In words for the person.
    pub why: String,
    /// Whether the tools were refused, or left no room, so that a prompt without them may do.
    pub is_from_tools: bool,
}

impl From<NoReply> for PortError {
    fn from(failure: NoReply) -> Self {
        Self(failure.why)
    }
}
