//! Nests one summary in another.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Aggregate, Grain, Kind, Role};

use super::frame::{Frame, Sheet};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::names_things;
use crate::builtin::grammar::tree::{Grouping, Operand, Quantity};
use crate::builtin::link::Sense;
use crate::builtin::schema::columns;

/// "average sales per day" is the average of each day's total, and "average price per region" is no such thing.
pub fn nest<'a>(frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let dataset = frame.reading.dataset;
    let Some(first) = frame.measures.first() else {
        return if frame.outer.is_some() { Vec::new() } else { vec![frame] };
    };
    let (function, inner) = match (frame.outer, first.value.plain()) {
        (Some(function), inner) => (function, inner.clone()),
        (None, Quantity::Summary(function, operand)) if *function != Aggregate::Sum && frame.measures.len() == 1 => {
            (*function, Quantity::Summary(Aggregate::Sum, operand.clone()))
        }
        _ => return vec![frame],
    };
    let is_flow = |operand: &Operand| {
        operand.adds_up()
            && operand.column().is_none_or(|column| {
                !column.hint(&dataset.name).is_silent() || matches!(column.hint(&dataset.name), Hint::Plural)
            })
    };
    let is_total = inner.operand().is_none_or(is_flow);
    let (mut frames, mut is_per_period) = (Vec::new(), false);
    for (place, group) in frame.groups.iter().enumerate() {
        let is_adverb = group.value.is_dated()
            && sheet
                .grammar
                .lattice
                .links
                .iter()
                .any(|link| link.span == group.span && matches!(link.sense, Sense::Cue(Cue::Every(_))));
        let is_per = group.follows(&[Cue::Per])
            || is_adverb
                && group.span.start > 0
                && group.span.start < first.span.end.max(group.span.start + usize::from(first.span.is_empty()));
        let is_after_aggregate =
            sheet.cues().any(|(cue, span)| matches!(cue, Cue::Aggregate(_)) && span.end == group.span.start);
        let is_marked = is_per && !is_adverb
            || is_after_aggregate && (group.value.is_dated() || group.span.end < first.span.start || frame.is_default)
            || frame.outer.is_some() && (group.follows(&[Cue::Each]) || is_adverb)
            || matches!(sheet.word(group.span.start.wrapping_sub(1)), "a" | "an");
        let is_plural = !group.span.is_empty() && sheet.grammar.lattice.is_plural(group.span.end - 1);
        let mut is_each_row = false;
        let feature = match &group.value {
            Grouping::Period(_, Some(grain)) => {
                let is_one_row = sheet.grammar.lattice.highlights.time.is_some_and(|time| {
                    time.profile.distinct == dataset.rows && time.profile.cadence.unwrap_or(Grain::Day) == *grain
                });
                // "the average daily high" is that of the rows.
                is_each_row = is_one_row || !is_total && is_adverb && is_after_aggregate && frame.groups.len() > 1;
                is_per_period |= is_marked && is_total && !is_one_row && (*grain != Grain::Year || is_after_aggregate);
                Feature::NestedOverPeriod
            }
            Grouping::Column(column) if columns::is_quantity(column) => continue,
            Grouping::Column(column) if names_things(*column) || column.role == Role::Identifier && is_marked => {
                Feature::NestedOverThing
            }
            Grouping::Column(_) => Feature::NestedOverCategory,
            _ => continue,
        };
        let mut nested = Frame { outer: None, ..frame.clone() };
        nested.groups.remove(place);
        let flat = inner.summarised(function).filter(|_| is_each_row);
        let is_total = is_total || flat.is_some();
        nested.measures[0].value =
            flat.unwrap_or(Quantity::Across(function, inner.clone().into(), group.value.clone()));
        nested.note(
            feature,
            if feature == Feature::NestedOverCategory
                && (frame.outer.is_some() || frame.groups.len() > 1 || sheet.mentions(Cue::Together))
            {
                0.2
            } else {
                1.0
            },
        );
        nested.note(Feature::NestedExtreme, matches!(function, Aggregate::Min | Aggregate::Max) && !is_per);
        nested.note(Feature::PluralPeriod, is_plural && group.value.is_dated() && !group.is_grouped_by());
        nested.note(Feature::NestedAfterBy, !is_marked && group.is_grouped_by());
        nested.note(
            Feature::NestedUnmarked,
            f32::from(!is_marked && !group.is_grouped_by())
                + f32::from(is_plural)
                + f32::from(frame.is_default && inner == Quantity::Rows),
        );
        // Things are told apart by their keys.
        nested.note(
            Feature::ByKey,
            -frame.evidence.amount(Feature::ByKey).min(1.0)
                + f32::from(matches!(group.value, Grouping::Column(column) if columns::is(&column.name, Trait::Label)))
                    * 0.5,
        );
        nested.note(
            Feature::NestedOfReading,
            if is_total {
                0.0
            } else if is_after_aggregate && inner.operand().is_some_and(Operand::adds_up) {
                0.3
            } else {
                1.0
            },
        );
        let needs_grouping =
            frame.reading.look.kind.is_some_and(|kind| kind != Kind::Kpi) || sheet.is_ranked() || sheet.is_sorted();
        nested.note(Feature::NestedInChart, needs_grouping && nested.groups.is_empty() && !frame.is_change());
        frames.push(nested);
    }
    if frame.outer.is_none() {
        frames.push(frame.noting(Feature::FlatAveragePerPeriod, is_per_period));
    }
    frames
}
