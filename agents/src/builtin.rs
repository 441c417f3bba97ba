//! The planner that needs no model. Each folder is a phase, and uses only those before it.
//!
//! ```text
//! english   tokens, cues and word knowledge
//! schema    the tables, and what each column is good for
//! link      what each run of words may stand for, scored by `evidence`
//! grammar   typed phrases, and the best ways to cover the text with them
//! widget    an outline becomes a widget, or changes one
//! reading   phrases become readings, and a reading becomes an outline or its own sentence
//! ranking   the margin decides: build, offer or refuse
//! drafting  a message, part by part
//! ```

mod drafting;
mod english;
mod evidence;
mod grammar;
mod link;
mod ranking;
mod reading;
mod schema;
mod widget;

use async_trait::async_trait;
use chalkline_spec::{DatasetId, Definition, Operation, Step, Target};

pub(crate) use self::drafting::bench::Bench;
use self::drafting::defining;
pub use self::drafting::design::refresh_comparisons;
pub(crate) use self::drafting::dropping::drop_step;
pub use self::drafting::examples::{completions, example_requests};
pub use self::drafting::explaining::{ExplainedLink, ExplainedReading, Explanation, explain};
pub(crate) use self::english::vocabulary::is_structural;
pub(crate) use self::schema::columns::is_ordered;
pub(crate) use self::schema::measures::{aggregate, literal, rate, rows, usual};
pub use self::schema::recipes::suggested_recipes;
use self::schema::tables::Tables;
pub(crate) use self::schema::units::{Scale, mixed as mixed_units};
pub(crate) use self::widget::chart::{is_time, plain_measures, shape};
pub(crate) use self::widget::grid::{place as place_on_grid, remove as remove_from_grid};
pub(crate) use self::widget::outline::Look;
pub(crate) use self::widget::preserving::{has_own_transforms, is_intricate, is_wrapped};
pub(crate) use self::widget::titles::title as usual_title;
use crate::{Brief, Draft, Inspector, Planner, PortError};

pub struct BuiltInPlanner;

#[async_trait]
impl Planner for BuiltInPlanner {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        if let Some(draft) = defining::follow(brief.text, brief.dashboard, inspector.catalog()) {
            return Ok(draft);
        }
        let tables = Tables::open(inspector, &brief.dashboard.model, brief.answers).await;
        let dashboard = tables.plain(brief.dashboard);
        let bench = Bench::new(
            &Brief { dashboard: &dashboard, focus: brief.focus.clone(), ..brief },
            tables.datasets(),
            tables.reshapings(),
        );
        let derived = |operation: &Operation| match operation.target() {
            Target::Definition(key) => {
                if let Definition::Derived(derived) = brief.dashboard.model.get(&key)? {
                    Some(derived.id.clone())
                } else {
                    None
                }
            }
            Target::Title | Target::Theme | Target::Arrangement | Target::Widget(_) | Target::Filter(_) => None,
        };
        let steps = brief.revising.iter().flat_map(|plan| &plan.steps);
        let planned: Vec<DatasetId> = steps.flat_map(Step::operations).filter_map(derived).collect();
        let draft = drafting::work_through(&brief, bench, &tables).await?;
        Ok(tables.real(draft, brief.dashboard, &planned))
    }
}
