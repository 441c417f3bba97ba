use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Dashboard, Definition, Filter, LlmSettings, Operation, Reviewer};

/// What holds for every dashboard in a data folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// What these would have checked is reported as not checked.
    pub reviewers_off: Vec<Reviewer>,
    /// A kind that is left out asks.
    pub permissions: BTreeMap<WriteKind, Permission>,
    /// Whether data may be fetched from this machine or its private network.
    pub private_addresses: bool,
    /// Without one, the built-in planner plans and nothing is sent anywhere.
    pub llm: Option<LlmSettings>,
}

/// The writes that matter enough to ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WriteKind {
    Delete,
    ReplaceData,
    ChangeMeasure,
    Fetch,
    /// Setting up a delivery, or an alert that leaves the app. It is never allowed unasked.
    Send,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Allow,
    /// In Act mode it waits for an answer. Approving a plan is that answer.
    #[default]
    Ask,
    /// No agent does it, even in a plan.
    Deny,
}

impl Settings {
    pub fn permission(&self, kind: WriteKind) -> Permission {
        self.permissions.get(&kind).copied().filter(|set| kind.can_be(*set)).unwrap_or_default()
    }

    /// Those of `writes` that are set to `permission`.
    pub fn set_to(&self, permission: Permission, writes: &[WriteKind]) -> Vec<WriteKind> {
        writes.iter().copied().filter(|kind| self.permission(*kind) == permission).collect()
    }
}

impl WriteKind {
    pub const ALL: [Self; 5] = [Self::Delete, Self::ReplaceData, Self::ChangeMeasure, Self::Fetch, Self::Send];

    pub fn can_be(self, permission: Permission) -> bool {
        (self, permission) != (Self::Send, Permission::Allow)
    }

    /// Inside a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Delete => "deleting",
            Self::ReplaceData => "replacing data",
            Self::ChangeMeasure => "changing a shared measure",
            Self::Fetch => "fetching from a URL",
            Self::Send => "sending data out",
        }
    }

    /// The kinds among some operations on a dashboard, each once.
    pub fn among<'a>(operations: impl IntoIterator<Item = &'a Operation>, before: &Dashboard) -> Vec<Self> {
        let operations: Vec<&Operation> = operations.into_iter().collect();
        // A filter is given another period by being put back.
        let is_put_back = |one: &Operation| {
            let is_it = |filter: &Filter| {
                *one == Operation::RemoveFilter { id: filter.id.clone() }
                    && before.filters.iter().any(|old| old.id == filter.id && old.column == filter.column)
            };
            operations.iter().any(|other| matches!(other, Operation::AddFilter { filter } if is_it(filter)))
        };
        let lasting = operations.iter().filter(|one| !is_put_back(one));
        let mut kinds: Vec<Self> = lasting.filter_map(|one| Self::of(one, before)).collect();
        kinds.sort();
        kinds.dedup();
        kinds
    }

    fn of(operation: &Operation, before: &Dashboard) -> Option<Self> {
        match operation {
            Operation::RemoveWidget { .. } | Operation::RemoveFilter { .. } | Operation::Undefine { .. } => {
                Some(Self::Delete)
            }
            Operation::Define { definition } => {
                let replaces = before.model.get(&definition.key()).is_some();
                match **definition {
                    Definition::Derived(_) => replaces.then_some(Self::ReplaceData),
                    Definition::Rows { .. } => None,
                    Definition::Column(_) | Definition::Measure(_) => replaces.then_some(Self::ChangeMeasure),
                    // Even a first one of these overrules something that widgets already use.
                    Definition::Correction(_) | Definition::Calendar(_) | Definition::Relationship { .. } => {
                        (!before.widgets.is_empty()).then_some(Self::ChangeMeasure)
                    }
                }
            }
            Operation::SetTitle { .. }
            | Operation::SetTheme { .. }
            | Operation::SetColouring { .. }
            | Operation::AddWidget { .. }
            | Operation::UpdateWidget { .. }
            | Operation::Arrange { .. }
            | Operation::AddFilter { .. } => None,
        }
    }
}
