//! Fits any planner's new widgets to what the semantic model knows, and says what that changes.

mod answers;
mod periods;
mod spellings;

use chalkline_spec::Dashboard;

pub(crate) use self::answers::{is_split, split, unsplit};
pub(crate) use self::spellings::{UNTICKING, merge};
use crate::{Draft, Inspector};

/// `draft` was made from [`unsplit`] of `start`.
pub(crate) async fn adapt(draft: &mut Draft, start: &Dashboard, inspector: &Inspector) {
    let (seen, inspector) = (unsplit(start), inspector.under(&draft.dashboard.model).await);
    let Draft { dashboard, assumptions, unmet, .. } = draft;
    let mut widgets = Vec::new();
    for mut widget in std::mem::take(&mut dashboard.widgets) {
        let earlier = start.widget(&widget.id);
        if let Some(earlier) =
            earlier.filter(|_| seen.widget(&widget.id).is_some_and(|seen| seen.query == widget.query))
        {
            widget.query.clone_from(&earlier.query);
        } else {
            let mut said = merge(&mut widget, &mut dashboard.model, inspector.catalog());
            said.extend(periods::leave_out_short_ones(&mut widget, &inspector).await);
            match split(&mut widget, &mut dashboard.model, inspector.catalog()) {
                Ok(line) => said.extend(line),
                Err(refusal) => {
                    unmet.push(refusal);
                    widgets.extend(earlier.cloned());
                    continue;
                }
            }
            *assumptions = crate::drafts::joined(std::mem::take(assumptions), said);
        }
        widgets.push(widget);
    }
    dashboard.widgets = widgets;
    let said = periods::hold_to_the_period(dashboard, start, &inspector).await;
    *assumptions = crate::drafts::joined(std::mem::take(assumptions), said);
}
