//! How far a repair may go without asking: it is judged by its difference from the approved result.

use chalkline_spec::{Aggregate, Dashboard, Fault, Finding, Layout, Operation, Plan, WidgetId, wording};

use crate::Failure;
use crate::repair::remedy;
use crate::review::{Case, title};

/// A run reviews the whole dashboard, but repairs only the widgets that its own plan touched.
pub(crate) fn is_within_plan(finding: &Finding, case: &Case<'_>) -> bool {
    let is_planned = |id| case.plan.position_of(id).is_some() || case.approved.widget(id).is_none();
    case.is_audit() || finding.widget.as_ref().is_none_or(is_planned)
}

/// Whether a title, an order, an axis or a colour may be a person's own, so that changing it is theirs to approve.
pub(crate) fn overrules_a_look(finding: &Finding, case: &Case<'_>) -> bool {
    let widget = finding.widget.as_ref().and_then(|id| case.built.widget(id));
    let is_look =
        matches!(finding.fault, Some(Fault::WrongTitle | Fault::OutOfOrder | Fault::NotFromZero | Fault::PoorContrast));
    is_look
        && (widget.is_some_and(|widget| !case.adds(&widget.id)) || contradicts_the_person(finding, case, case.built))
}

/// Whether a repair takes away something that a person chose. Only they can approve that, and no program for them.
pub(crate) fn contradicts_the_person(finding: &Finding, case: &Case<'_>, proposed: &Dashboard) -> bool {
    let asks = || case.plan.asks.iter().map(|ask| &ask.need);
    if asks().any(|need| need.is_met_by(case.built) && !need.is_met_by(proposed)) {
        return true;
    }
    let Some((widget, fault)) =
        finding.widget.as_ref().and_then(|id| case.built.widget(id)).zip(finding.fault.as_ref())
    else {
        return false;
    };
    if !remedy::swaps_the_number(fault) {
        let asks_for_order = ["sort", "order", "alphabet", "asc"].into_iter().any(|word| has_said(case.plan, word));
        return (*fault == Fault::WrongTitle && has_said(case.plan, &widget.title))
            || (*fault == Fault::OutOfOrder && asks_for_order)
            // An earlier request asked for that line.
            || (*fault == Fault::UnorderedLine && !case.is_audit() && !case.adds(&widget.id));
    }
    if case.is_audit() {
        // In hand-made work the title is the request: "Average rating" over a sum did ask for the average.
        let asks_for_mean =
            title::names(&widget.title, Aggregate::Mean) && !title::names(&widget.title, Aggregate::Sum);
        let gives_mean = proposed.widget(&widget.id).is_some_and(|new| title::names(&new.title, Aggregate::Mean));
        return !(matches!(fault, Fault::Meaningless(_)) && asks_for_mean && gives_mean);
    }
    let alone = Dashboard { widgets: vec![widget.clone()], ..Dashboard::default() };
    let mut measured = widget.query.measures.iter().flat_map(|measure| measure.calculation.columns());
    !case.adds(&widget.id)
        || asks().any(|need| need.is_met_by(&alone))
        || measured.any(|column| has_said(case.plan, &wording::phrase(column)))
        || case.plan.feedback.iter().chain([&case.plan.request]).any(|text| title::names(text, Aggregate::Sum))
}

fn has_said(plan: &Plan, words: &str) -> bool {
    plan.feedback.iter().chain([&plan.request]).any(|text| text.to_lowercase().contains(&words.to_lowercase()))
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
        | Operation::SetColouring { .. }
        | Operation::RemoveWidget { .. }
        | Operation::RemoveFilter { .. }
        | Operation::Define { .. }
        | Operation::Undefine { .. } => false,
    })
}
