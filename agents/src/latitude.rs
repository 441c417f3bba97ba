//! How far a repair may go without asking: it is judged by its difference from the approved result.

use chalkline_spec::{Dashboard, Fault, Finding, Layout, Operation, Plan, WidgetId};

use crate::Failure;

/// A run reviews the whole dashboard, but repairs only the widgets that its own plan touched.
pub(crate) fn is_within_plan(finding: &Finding, plan: &Plan) -> bool {
    finding.widget.as_ref().is_none_or(|widget| plan.position_of(widget).is_some())
}

/// True for a change to the presentation of the failing part, or one that restores what was approved.
pub(crate) fn runs_by_itself(operations: &[Operation], failure: Failure<'_>, proposed: &Dashboard) -> bool {
    let Failure { finding, built, approved } = failure;
    let is_failing = |id: &WidgetId| finding.widget.as_ref() == Some(id);
    let keeps_meaning = |id: &WidgetId| {
        is_failing(id) && approved.widget(id).zip(proposed.widget(id)).is_some_and(|(old, new)| old.means_the_same(new))
    };
    let only_makes_room =
        |id: &WidgetId, to: Layout| built.widget(id).is_some_and(|old| Layout { y: to.y, ..old.layout } == to);
    operations.iter().all(|operation| match operation {
        Operation::AddWidget { widget } => keeps_meaning(&widget.id),
        Operation::UpdateWidget { id, .. } => keeps_meaning(id),
        Operation::Arrange { placements } => placements
            .iter()
            .all(|placement| is_failing(&placement.id) || only_makes_room(&placement.id, placement.layout)),
        Operation::AddFilter { filter } => {
            finding.fault == Some(Fault::FilterMissing(filter.id.clone())) && approved.filters.contains(filter)
        }
        Operation::SetTitle { .. }
        | Operation::SetTheme { .. }
        | Operation::RemoveWidget { .. }
        | Operation::RemoveFilter { .. }
        | Operation::Define { .. }
        | Operation::Undefine { .. } => false,
    })
}
