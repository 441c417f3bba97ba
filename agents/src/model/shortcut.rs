//! Lets the built-in planner answer a request that leaves it in no doubt, so that the model is not asked.

use chalkline_spec::LookUp;

use crate::drafts::gate;
use crate::{Brief, BuiltInPlanner, Draft, Inspector, Planner, PortError};

/// Well above what the built-in planner asks of itself, since here there is another planner to turn to.
const CLEAR: f32 = 0.9;

pub(super) async fn clear_draft(brief: &Brief<'_>, inspector: &Inspector) -> Result<Option<Draft>, PortError> {
    let quiet = inspector.quiet();
    let Ok(draft) = BuiltInPlanner.draft(brief.clone(), &quiet).await else { return Ok(None) };
    let added =
        draft.dashboard.widgets.iter().filter(|it| it.has_numbers() && brief.dashboard.widget(&it.id).is_none());
    // A whole dashboard is designed, and has no reading to be sure of.
    let is_clear = added.count() <= draft.confidences.len()
        && draft.dashboard != *brief.dashboard
        && draft.confidences.iter().all(|confidence| *confidence >= Some(CLEAR))
        && draft.read_as.iter().all(|reading| reading.guesses().next().is_none())
        && draft.choices.iter().all(|choice| !choice.is_close);
    if !is_clear || !gate::admit(draft.clone(), brief.dashboard, &quiet).await?.unmet.is_empty() {
        return Ok(None);
    }
    let title = LookUp::MODEL_NOT_ASKED.to_owned();
    let reasoning = "It explained every word, and guessed nothing.".to_owned();
    inspector.report(LookUp { title, reasoning, result: Vec::new() }).await?;
    Ok(Some(draft))
}
