//! Who may open one dashboard, and which of its rows they see.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wording::listed;
use crate::{DashboardId, DatasetId, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Access {
    pub scope: Scope,
    /// Like an admin, they always see all of it, and decide who else does. Left out, it stays as it is.
    pub owner: Option<String>,
    /// A person's own outranks those of their groups, and someone in several groups sees the rows of each.
    pub grants: Vec<Grant>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Its owner alone.
    Private,
    /// Also those with a grant.
    Named,
    /// Every account. Those with a grant are held to its rows.
    #[default]
    Everyone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    pub to: Grantee,
    /// Only rows that pass all of these. Someone who is held to any is a viewer here, whatever their role.
    #[serde(default)]
    pub rows: Vec<RowRule>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grantee {
    Person(String),
    Group(String),
}

/// Keeps the rows that have one of these values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RowRule {
    pub dataset: DatasetId,
    pub column: String,
    pub values: Vec<Value>,
}

/// The rows that pass every rule of at least one of these lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowLimit(pub Vec<Vec<RowRule>>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LinkTerms {
    /// Whom it is for.
    pub label: String,
    /// In milliseconds since 1970.
    pub expires_at: Option<i64>,
    pub rows: Vec<RowRule>,
    /// The origins, such as `https://wiki.example`, whose pages may show it in a frame.
    pub origins: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SharedLink {
    /// Takes the place of the dashboard's id, in the app's address and in routes, and needs no login.
    pub link: DashboardId,
    pub terms: LinkTerms,
}

impl Grantee {
    pub fn name(&self) -> &str {
        let (Self::Person(name) | Self::Group(name)) = self;
        name
    }
}

impl RowRule {
    /// "Region is West or East, and Channel is Web".
    pub fn describe(rules: &[Self]) -> String {
        let each = rules.iter().map(|rule| format!("{} is {}", rule.column, listed(&rule.values, "or")));
        each.collect::<Vec<_>>().join(", and ")
    }
}

impl RowLimit {
    /// There is none if any of the lists is empty.
    pub fn of(lists: Vec<Vec<RowRule>>) -> Option<Self> {
        lists.iter().all(|rules| !rules.is_empty()).then_some(Self(lists))
    }

    pub fn describe(&self) -> String {
        self.0.iter().map(|rules| RowRule::describe(rules)).collect::<Vec<_>>().join(", or ")
    }
}
