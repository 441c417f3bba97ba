//! How an outside agent, whether a model or a program, words a plan: flat steps that name columns, and hold no code
//! and no results. Each is checked at once, so that its author hears exactly what is wrong.
//!
//! A [`DraftBuilder`] holds the draft. `widgets`, `defining` and `page` are the steps that change it.

mod arguments;
mod dates;
mod defining;
mod draft_builder;
mod figures;
mod numbers;
mod page;
mod profile;
mod querying;
mod reading;
mod schema;
mod searches;
mod styling;
mod values;
mod veil;
mod widgets;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::arguments::read_arguments;
pub use self::defining::Definitions;
pub(crate) use self::draft_builder::DraftBuilder;
pub use self::numbers::Numbers;
pub(crate) use self::numbers::{column, dataset};
pub use self::page::{Control, Page};
pub(crate) use self::profile::{as_asked, describe_column, describe_part_of, describe_widget, widget_as_asked};
pub use self::profile::{describe_dashboard, describe_dataset, describe_links};
pub use self::querying::{Queried, run_query};
pub use self::schema::flat_schema;
pub(crate) use self::values::earlier_guesses;
pub(crate) use self::veil::Veil;
pub use self::widgets::WidgetStep;
use crate::{Brief, Draft, Inspector, Planner, PortError};

/// A whole plan at once.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Proposal {
    /// Whether to start from the built-in planner's draft for the request.
    pub use_draft: Option<bool>,
    /// Made before the widgets, which can then use them.
    pub define: Option<Definitions>,
    pub widgets: Vec<WidgetStep>,
    /// Columns to offer as filters above the widgets.
    pub filters: Vec<String>,
    /// Filters with more to say: their dataset, their kind, or the dashboard's period.
    pub controls: Vec<Control>,
    /// The dashboard's title, colours and arrangement.
    pub page: Option<Page>,
    /// The ids of steps, widgets, filters or definitions to take out.
    pub remove: Vec<String>,
    /// Each part of the request that the data cannot answer, and why.
    pub not_done: Vec<String>,
    /// Says that this version mends what the waiting one lists as `unmet`, which is then no longer listed.
    pub mends_unmet: bool,
}

impl Proposal {
    /// Whether it has no step of its own.
    pub fn is_empty(&self) -> bool {
        let Self { use_draft: _, define, widgets, filters, controls, page, remove, not_done: _, mends_unmet: _ } = self;
        define.is_none() && page.is_none() && widgets.len() + filters.len() + controls.len() + remove.len() == 0
    }
}

/// Plans what a program proposed. A step that cannot run is listed as unmet, with the reason.
pub struct ProposedPlanner(pub Proposal);

#[async_trait]
impl Planner for ProposedPlanner {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        let mut builder = DraftBuilder::new(brief, inspector);
        let errors = builder.follow(&self.0).await;
        let mut draft = builder.finish().await;
        draft.unmet.extend(errors);
        Ok(draft)
    }
}
