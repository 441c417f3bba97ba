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

pub(crate) use self::drafting::accounting::asks_why;
use self::drafting::defining;
use self::drafting::design::preparing;
pub(crate) use self::drafting::drafter::Drafter;
pub(crate) use self::drafting::dropping::drop_step;
pub use self::drafting::examples::{completions, example_requests};
pub use self::drafting::explaining::{ExplainedLink, ExplainedReading, Explanation, explain};
pub(crate) use self::drafting::summarising::add as add_summary;
use self::english::cue::Cue;
use self::english::message::Message;
pub(crate) use self::english::nearness::{CLEAR_DOUBT, nearest_values, share_named};
pub(crate) use self::english::vocabulary::is_structural;
pub(crate) use self::english::words::{name_words, tokenise};
pub(crate) use self::schema::columns::{is_ordered, main_time};
pub(crate) use self::schema::measures::{aggregate, literal, rate, rows, usual};
pub(crate) use self::schema::names::{group_noun, is_deal};
pub use self::schema::reshapings::suggested_reshapings;
pub(crate) use self::schema::scales::{USUAL_BINS, bins};
use self::schema::tables::Tables;
pub(crate) use self::schema::units::{Scale, mixed as mixed_units};
pub(crate) use self::widget::change::years_as_periods;
pub(crate) use self::widget::chart::{is_time, plain_measures, shape, unplaced};
pub(crate) use self::widget::comparison::{polarity, suited};
pub(crate) use self::widget::extras::sparkline;
pub(crate) use self::widget::grid::{place as place_on_grid, remove as remove_from_grid};
pub(crate) use self::widget::outline::Look;
pub(crate) use self::widget::preserving::{has_own_transforms, is_intricate, is_wrapped};
pub(crate) use self::widget::titles::{scope as title_scope, title as usual_title};
use crate::{Brief, Draft, Inspector, Planner, PortError};

pub struct BuiltInPlanner;

#[async_trait]
impl Planner for BuiltInPlanner {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        if let Some(draft) = defining::follow(brief.text, brief.dashboard, inspector.catalog()) {
            return Ok(draft);
        }
        let (mut start, mut prepared) = (brief.dashboard.clone(), Vec::new());
        if Message::new(brief.text).has(Cue::Dashboard) {
            prepared.extend(inspector.datasets().iter().flat_map(preparing::wanted));
            start.model.0.extend(prepared.clone());
        }
        let tables = Tables::open(inspector, &start, brief.answers).await;
        let dashboard = tables.plain(&start);
        let drafter = Drafter::new(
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
        let mut draft = tables.real(drafting::work_through(&brief, drafter, &tables).await?, brief.dashboard, &planned);
        prepared.retain(|definition| !preparing::is_used(definition, &draft.dashboard));
        draft.dashboard.model.0.retain(|definition| !prepared.contains(definition));
        Ok(draft)
    }
}
