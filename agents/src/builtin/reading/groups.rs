//! Settles what is grouped by.

use chalkline_spec::{Aggregate, Clause, Condition, DatePart, Dimension, Grain, Kind, Test};

use super::View;
use super::frame::{Frame, Head, Sheet};
use crate::builtin::english::cue::{Axis, Cue};
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Item, List, Quantity};
use crate::builtin::link::{Field, Sense};
use crate::builtin::schema::{columns, scales};

pub fn gather<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    for place in 1..frame.groups.len() {
        let (before, own) = (frame.groups[place - 1].clone(), &frame.groups[place]);
        let is_next =
            frame.measures.iter().all(|measure| !(before.span.end..own.span.start).contains(&measure.span.start));
        // "for each region, the best seller" lists nothing.
        let is_fronted = before.led_from <= 3 && own.lead == [Cue::Comma] && own.led_from < own.span.start;
        if is_next && !is_fronted && (own.is_listed() || own.follows(&[Cue::Versus])) {
            frame.groups[place].lead.extend(before.lead.iter().filter(|cue| cue.groups()));
        }
    }
    let mut kept: Vec<Head<Grouping>> = Vec::new();
    for group in std::mem::take(&mut frame.groups) {
        let is_split = group.follows(&[Cue::Split]);
        let joined = |other: &Head<Grouping<'a>>| match (&other.value, &group.value) {
            (same, own) if same == own => Some(own.clone()),
            (Grouping::Period(a, first), Grouping::Period(b, second))
                if a.zip(*b).is_none_or(|(a, b)| a == b) && (first.zip(*second).is_none_or(|(a, b)| a == b)) =>
            {
                Some(Grouping::Period(a.or(*b), first.or(*second)))
            }
            (Grouping::Period(a, None), Grouping::Part(b, part))
            | (Grouping::Part(b, part), Grouping::Period(a, None))
                if a.zip(*b).is_none_or(|(a, b)| a == b) =>
            {
                Some(Grouping::Part(a.or(*b), *part))
            }
            (Grouping::Period(a, Some(Grain::Month)), Grouping::Part(b, DatePart::MonthOfYear))
            | (Grouping::Part(b, DatePart::MonthOfYear), Grouping::Period(a, Some(Grain::Month))) => {
                Some(Grouping::Part(a.or(*b), DatePart::MonthOfYear))
            }
            (Grouping::Column(column), Grouping::Period(None, None | Some(Grain::Year)))
            | (Grouping::Period(None, None | Some(Grain::Year)), Grouping::Column(column))
                if columns::is_time(column) =>
            {
                Some(Grouping::Column(*column))
            }
            (Grouping::Column(column), Grouping::Part(None, DatePart::MonthOfYear))
            | (Grouping::Part(None, DatePart::MonthOfYear), Grouping::Column(column))
                if columns::stems(&column.name).contains(&"month".to_owned()) =>
            {
                Some(Grouping::Column(*column))
            }
            _ => None,
        };
        match kept.iter_mut().find_map(|other| Some((joined(other)?, other))) {
            Some((value, other)) => {
                other.value = value;
                // The same thing named twice needs to be led only once.
                if !other.is_grouped_by() || is_split {
                    other.lead.extend(group.lead);
                }
            }
            None => kept.push(group),
        }
    }
    frame.groups = kept;
    let periods: Vec<usize> =
        (0..frame.groups.len()).filter(|place| matches!(frame.groups[*place].value, Grouping::Period(..))).collect();
    let is_by_year = |place: &usize| matches!(frame.groups[*place].value, Grouping::Period(_, Some(Grain::Year)));
    let is_seasonal = sheet.mentions(Cue::AllYears)
        || periods.len() == 2
            && periods.iter().any(|place| is_by_year(place) && frame.groups[*place].follows(&[Cue::Split, Cue::Each]));
    let year = periods.iter().copied().find(is_by_year);
    if let Some((month, column)) = frame.groups.iter_mut().filter(|_| is_seasonal).find_map(|group| {
        if let Grouping::Period(column, Some(Grain::Month)) = group.value { Some((group, column)) } else { None }
    }) {
        month.value = Grouping::Part(column, DatePart::MonthOfYear);
    } else if let ([_, _], Some(year), false) =
        (&periods[..], year, sheet.is_ranked() || frame.outer.is_some() || sheet.has(Cue::Aggregate(Aggregate::Mean)))
    {
        // "by year and month" is one run of months.
        frame.groups.remove(year);
    }
    if bin(&mut frame, sheet) { compare(frame, sheet) } else { Vec::new() }
}

fn bin(frame: &mut Frame, sheet: &Sheet) -> bool {
    let setting = sheet.phrases.iter().find_map(|phrase| match phrase.item {
        Item::Setting(cue @ (Cue::BinWidth | Cue::Bins), number) => Some((cue, number.value)),
        _ => None,
    });
    let is_binned = setting.is_some() || sheet.has(Cue::Bins);
    let is_spread = is_binned
        || sheet.has(Cue::Distribution)
        || frame.reading.look.kind == Some(Kind::Histogram)
        || frame.reading.look.kind == Some(Kind::Bar)
            && frame.measures.is_empty()
            && matches!(&frame.groups[..], [Head { value: Grouping::Bins(..), .. }]);
    let is_open = |group: &&mut Head<Grouping>| match group.value {
        Grouping::Bins(..) => true,
        Grouping::Column(column) => is_binned && columns::is_quantity(&column) && columns::yes(&column).is_none(),
        _ => false,
    };
    match frame.groups.iter_mut().find(is_open).and_then(|group| Some((group.value.column()?, group))) {
        Some((column, group)) if is_spread => {
            let by = match setting {
                Some((Cue::BinWidth, width)) => Dimension::Bins { column: String::new(), width },
                Some((_, count)) => scales::bins(&column, count),
                None => scales::bins(&column, scales::USUAL_BINS),
            };
            if let (Dimension::Bins { width, .. }, false) = (by, matches!(group.value, Grouping::Bins(_, Some(_)))) {
                group.value = Grouping::Bins(column, Some(width));
            }
            let is_of_other = !is_binned && frame.measures.iter().any(|measure| measure.value.bare_column().is_some());
            frame.note(Feature::SpreadOfOther, is_of_other);
            frame.note(Feature::ByQuantity, -frame.evidence.amount(Feature::ByQuantity).min(1.0));
            true
        }
        Some(_) => true,
        None => {
            let is_met = !is_spread
                || frame.reading.look.kind == Some(Kind::Box)
                || frame.is_change()
                || !frame.groups.is_empty()
                    && (!is_binned
                        || frame.groups.iter().any(|group| {
                            group.value.is_dated()
                                || matches!(group.value, Grouping::Column(column) if columns::is_ordered(&column))
                        }));
            // The spread of a quantity is its histogram, and not its average for each group.
            let is_of_reading = frame
                .measures
                .iter()
                .any(|measure| measure.value.bare_column().is_some_and(|column| !column.adds_up()))
                && frame.measures.len() == 1;
            frame.note(
                Feature::SkipLook,
                f32::from(!is_met)
                    + 0.5
                        * f32::from(is_spread && is_met && is_of_reading && frame.reading.look.kind != Some(Kind::Box)),
            );
            setting.is_none()
        }
    }
}

/// "North vs South" is also a grouping, and "North and South" may be.
fn compare<'a>(frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let dataset = frame.reading.dataset;
    let column_of = |condition: &Condition| match condition {
        Condition::Clause(Clause { field, test: Test::OneOf(keys) }) if keys.len() > 1 => {
            dataset.column(field.column()).map(Field)
        }
        _ => None,
    };
    let open = frame.filters.iter().filter_map(|filter| Some((filter, column_of(&filter.value.condition)?)));
    let mut open = open.filter(|(_, column)| frame.groups.iter().all(|group| group.value.column() != Some(*column)));
    let Some((filter, column)) = open.clone().find(|(filter, _)| filter.value.list == List::Versus).or(open.next())
    else {
        return vec![frame];
    };
    let last = sheet
        .grammar
        .stakes
        .iter()
        .enumerate()
        .rev()
        .find(|(index, stake)| stake.joints.contains(&Cue::Each) && sheet.phrase_at(*index).is_none());
    let says_each = last.is_some_and(|(index, _)| {
        frame.groups.iter().all(|group| group.led_from != index + 1)
            && (filter.led_from == index + 1 || sheet.phrases.iter().all(|phrase| phrase.span.start < index))
    });
    let is_drawn = frame.groups.is_empty() && frame.reading.look.kind.is_some_and(|kind| kind != Kind::Kpi);
    let is_compared = filter.value.list == List::Versus
        || filter.is_grouped_by() && filter.value.list == List::And
        || says_each
        || is_drawn
        || sheet.has(Cue::Grouped)
        || sheet.mentions(Cue::Compare)
        || sheet.mentions(Cue::Layout) && frame.groups.is_empty();
    let is_every = filter
        .value
        .condition
        .clause()
        .and_then(|clause| clause.test.listed())
        .is_some_and(|keys| keys.len() as u64 == column.profile.distinct);
    let is_compared = is_compared || is_every && (filter.value.list == List::And || sheet.has(Cue::Share));
    let is_together = sheet.mentions(Cue::Together);
    let is_listed = filter.value.list == List::And
        && frame.groups.is_empty()
        && !frame.is_change()
        && !sheet.has(Cue::Count)
        && !sheet.has(Cue::Share)
        && frame.measures.iter().any(|measure| measure.value.bare_column().is_some());
    let mut grouped = frame.clone();
    let is_idle = is_every && column.profile.nulls == 0 && !sheet.has(Cue::Difference) && !sheet.has(Cue::Growth);
    grouped.filters.retain(|other| other.span != filter.span || !is_idle);
    grouped.groups.push(Head {
        lead: vec![if says_each { Cue::Each } else { Cue::Split }],
        ..filter.with(Grouping::Column(column))
    });
    grouped.note(
        Feature::ComparedValues,
        if is_together {
            3.0
        } else if is_compared || is_listed {
            0.0
        } else {
            2.0
        },
    );
    vec![
        grouped,
        frame.noting(
            Feature::UncomparedValues,
            if is_together {
                0.0
            } else if is_compared {
                2.0
            } else {
                f32::from(is_listed)
            },
        ),
    ]
}

/// Weighs whether the words really ask for each grouping.
pub fn judge<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let reading = &frame.reading;
    let is_selected = reading.ranking.is_some() || !reading.tests.is_empty() || sheet.is_sorted();
    let is_drawn = reading.look.kind.is_some_and(|kind| kind != Kind::Kpi)
        || sheet.has(Cue::Distribution)
        || sheet.has(Cue::Bins)
        || matches!(reading.view, Some(View::Share { .. } | View::Cohorts | View::Pareto))
        || sheet.mentions(Cue::Compare)
        || sheet.has(Cue::Axis(Axis::Keys))
        || sheet.has(Cue::Relation);
    let (mut has_subject, lattice) = (false, &sheet.grammar.lattice);
    for (place, group) in frame.groups.clone().into_iter().enumerate() {
        let is_adverb = lattice.links.iter().any(|link| {
            link.span == group.span
                && matches!(link.sense, Sense::Cue(Cue::Every(_) | Cue::OverTime | Cue::Part(DatePart::MonthOfYear)))
                && (!matches!(&*sheet.said(&group.span), "time" | "date" | "period" | "dates"))
        });
        let is_opposed = sheet.word(group.span.start) == "whether"
            || group.span.clone().any(|index| sheet.grammar.stakes[index].joints.contains(&Cue::Versus));
        let is_beside = group.follows(&[Cue::Versus, Cue::To]) && group.led_from > 0
            || sheet.grammar.stakes.get(group.span.end).is_some_and(|next| next.joints.contains(&Cue::Versus))
            || sheet.word(group.span.end) == "wise";
        // "the region and its total sales", "the name and the city".
        let next = (group.span.end..lattice.tokens.len())
            .find(|index| !sheet.grammar.stakes[*index].joints.is_empty() || sheet.phrase_at(*index).is_some());
        let is_listed = group.is_listed()
            || !(group.follows(&[Cue::In, Cue::From]) && group.led_from > 2)
                && next.is_some_and(|index| {
                    sheet.grammar.stakes[index].joints.iter().any(|cue| matches!(cue, Cue::And | Cue::Comma))
                        && sheet.phrases.iter().any(|phrase| phrase.span.start > index)
                });
        let is_before_by = frame.measures.iter().any(|measure| measure.is_grouped_by()) && place == 0
            || place == 0 && frame.groups.get(1).is_some_and(Head::is_grouped_by) && frame.is_default;
        let is_of_all = matches!(sheet.word(group.span.start.wrapping_sub(1)), "all" | "any")
            && group.span.start > 2
            && !group.follows(&[Cue::Which])
            && frame.measures.iter().any(|measure| measure.span.end <= group.span.start && !measure.span.is_empty());
        frame.note(
            Feature::GroupingOfAll,
            is_of_all || sheet.word(group.span.start.wrapping_sub(1)) == "all" && sheet.mentions(Cue::Together),
        );
        let is_alone = frame.is_change() && frame.measures.is_empty() && frame.filters.is_empty();
        let (feature, amount) = match () {
            () if group.is_grouped_by() || is_adverb || is_opposed || group.span.is_empty() => continue,
            () if is_selected && !std::mem::replace(&mut has_subject, true) => {
                (Feature::SubjectGrouping, if group.follows(&[Cue::Which]) { 0.0 } else { 1.0 })
            }
            () if is_beside
                || is_alone
                || is_drawn
                    && (frame.groups.len() == 1
                        || is_listed
                        || place == 0 && frame.is_default
                        || matches!(frame.reading.view, Some(View::Share { .. }))
                        || sheet.mentions(Cue::Layout)
                        || matches!(frame.reading.look.kind, Some(Kind::Heatmap | Kind::Pivot))) =>
            {
                (Feature::SubjectGrouping, 2.0)
            }
            () if is_listed && !frame.is_default || is_before_by => (Feature::BareGrouping, 0.4),
            () if group.follows(&[Cue::Which]) => (Feature::BareGrouping, 0.7),
            () => (Feature::BareGrouping, 1.0),
        };
        frame.note(feature, amount);
    }
    for group in frame.groups.clone() {
        let is_pinned = |clause: &Clause| {
            matches!(group.value, Grouping::Column(column) if column.name == clause.field.column())
                && clause.test.listed().is_some_and(|keys| keys.len() == 1)
        };
        let is_counted = |measure: &Head<_>| match measure.value {
            Quantity::Things(column) | Quantity::Different(column) => group.value == Grouping::Column(column),
            _ => false,
        };
        let is_pinned = frame.filters.iter().filter_map(|filter| filter.value.condition.clause()).any(is_pinned)
            || frame.measures.iter().any(is_counted);
        frame.note(Feature::PinnedGrouping, f32::from(is_pinned) * 1.5);
    }
    frame.note(Feature::ManyGroupings, frame.groups.len().saturating_sub(2) as f32);
    for (place, filter) in frame.filters.clone().into_iter().enumerate() {
        let Some(clause) = filter.value.condition.clause() else { continue };
        let mut earlier = frame.filters[..place]
            .iter()
            .filter_map(|other| other.value.condition.clause())
            .filter(|other| other.field == clause.field && *other != clause);
        let contradicts = |other: &Clause| {
            other
                .test
                .listed()
                .zip(clause.test.listed())
                .is_some_and(|(these, those)| these.iter().all(|key| !those.contains(key)))
        };
        let (is_again, is_contradicted) = (
            earlier.clone().any(|other| {
                other.test.listed().is_some() || clause.test.listed().is_some() || clause.test.text().is_some()
            }),
            earlier.any(contradicts),
        );
        frame.note(Feature::SameColumnAnd, is_again);
        frame.note(Feature::Contradiction, is_contradicted);
    }
    // Series come last.
    frame.groups.sort_by_key(|group| group.follows(&[Cue::Split]));
    vec![frame]
}
