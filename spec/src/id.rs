use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(pub String);

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }
    };
}

id!(
    /// Names a dashboard together with its data and its conversation.
    DashboardId
);
id!(
    /// Names a dataset.
    DatasetId
);
id!(
    /// Names a widget within its dashboard, such as `w5`.
    WidgetId
);
id!(
    /// Names a filter within its dashboard, such as `f2`.
    FilterId
);
id!(
    /// Names a step, such as `s4.1`. A step keeps its id through revisions, even when its position changes.
    StepId
);
id!(
    /// The SHA-256 of one plan version's stored bytes.
    PlanHash
);
id!(
    /// Names a definition within its dashboard's model.
    DefinitionKey
);
id!(
    /// Names a routine within its dashboard, such as `r3`.
    RoutineId
);
