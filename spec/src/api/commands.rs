//! Requests that change something.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Answers, DatasetId, Kept, LlmSettings, Mode, Model, Operation, StepId, Synonym, Widget, WidgetId};

/// It has no `Debug`, which would print the password.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DatabaseRequest {
    /// Like `postgres://host:5432/database` or `trino://host:8080/catalog`.
    pub url: String,
    /// Unless the URL has one.
    pub user: String,
    /// Unless the URL has one.
    pub password: String,
    /// As `schema.name`, beside any that the URL names.
    pub tables: Vec<String>,
}

/// A dataset from one's own `SELECT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SelectRequest {
    /// A dataset of this dashboard that stays in a database. The SQL runs there, as the same user.
    pub beside: DatasetId,
    /// A preview needs none.
    #[serde(default)]
    pub name: String,
    /// One query, which only reads.
    pub sql: String,
}

/// Other SQL for a dataset that was made from a `SELECT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SelectChange {
    pub sql: String,
    /// The SQL as its editor last saw it. The change is refused if it would wipe out a later one.
    #[serde(default)]
    pub seen: Option<String>,
}

/// The query string of an approval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Approval {
    /// Builds the rest, and records what the unbound slots leave out.
    pub accept_unbound: bool,
    /// Runs it in a new conversation.
    pub fresh: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BindRequest {
    pub slot: String,
    pub dataset: DatasetId,
}

/// Overrules the reviewers on matters of choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KeepRequest {
    pub kept: Vec<Kept>,
    /// Widgets to put back as they were before a repair.
    #[serde(default)]
    pub restore: Vec<Widget>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NameRequest {
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnswersRequest {
    pub answers: Answers,
}

/// A message, or feedback on the pending plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TextRequest {
    pub text: String,
    /// The selected widget, which is what "this" means.
    #[serde(default)]
    pub widget: Option<WidgetId>,
    /// Takes a question as a request for the widget that answers it.
    #[serde(default)]
    pub builds: bool,
    /// Has the built-in planner take it, even if a model is set.
    #[serde(default)]
    pub built_in: bool,
    /// The mode that its sender saw. With `plan` it waits for approval, even if someone has since switched to Act.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// The `sequence` of the latest message, to send this one in its place. What that one did is taken back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mends: Option<u64>,
    /// Words to remember as a synonym of a column, before the message is read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teaches: Option<Synonym>,
    /// The sender's time zone, for a schedule that names none. Without it, the server's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// What the sender has picked, which is what “email this” sends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub viewpoint: Option<super::Viewpoint>,
}

/// The query string of a request for completions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Typing {
    /// The start of a message.
    pub typed: String,
}

impl From<&str> for TextRequest {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModeRequest {
    pub mode: Mode,
}

/// A person's own edit. All of it is applied, or none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EditRequest {
    pub operations: Vec<Operation>,
    /// Widgets as their editor last saw them. The edit is refused if it would wipe out a later change to one.
    #[serde(default)]
    pub seen: Vec<Widget>,
    /// Likewise the dashboard's title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_title: Option<String>,
    /// Likewise the definitions. Of one that has changed since, only the fields that the editor changed are saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_model: Option<Model>,
}

/// Saves the fields that differ from `seen`. It is refused if one of them has also been changed by someone else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Edited<T> {
    pub seen: T,
    pub wanted: T,
}

/// Unticks a step of a plan, or ticks it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepRequest {
    pub step: StepId,
    pub included: bool,
}

/// The query string of a restore.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Restoring {
    /// Also brings back the rows that each dataset had then.
    pub data: bool,
}

/// Only an agent's edits are locked by Plan mode, or need a permission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    #[default]
    Person,
    Agent,
}

/// A model to try, or to keep a key for.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LlmRequest {
    pub llm: LlmSettings,
    /// Stored for that provider and address alone. No route gives it back.
    #[serde(default)]
    pub key: String,
}
