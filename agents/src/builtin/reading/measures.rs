//! Settles what is measured: binds loose aggregates and counts, and weighs how the measures stand.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Aggregate, Kind, Operator};

use super::frame::{Frame, Head, Sheet};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Item, Operand, Quantity};
use crate::builtin::link::Sense;
use crate::builtin::schema::columns;

pub fn bind<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    define(&mut frame, sheet);
    for (cue, span) in sheet.cues() {
        let is_sound = match cue {
            Cue::Aggregate(function) => summarise(&mut frame, sheet, function, span.start),
            Cue::Count => count(&mut frame, sheet, span.start, span.end),
            Cue::Distinct => distinguish(&mut frame, span.end),
            Cue::Net => is_netted(&frame),
            _ => true,
        };
        if !is_sound {
            return Vec::new();
        }
    }
    // In "average price and weight", the aggregate carries on.
    for place in 1..frame.measures.len() {
        let Quantity::Summary(function, _) = frame.measures[place - 1].value else { continue };
        let own = &mut frame.measures[place];
        if function != Aggregate::Sum
            && own.is_listed()
            && matches!(own.value, Quantity::Bare(_))
            && own.span.start <= own.led_from + 1
        {
            own.value = own.value.summarised(function).unwrap_or(own.value.clone());
        }
    }
    let mut kept: Vec<Head<Quantity>> = Vec::new();
    for measure in std::mem::take(&mut frame.measures) {
        let is_restated = |other: &&mut Head<Quantity>| {
            other.value.plain() == measure.value.plain()
                || other.value.operand().is_some()
                    && other.value.operand() == measure.value.operand()
                    && [&other.value, &measure.value].iter().any(|it| matches!(it, Quantity::Bare(_)))
        };
        match kept.iter_mut().find(is_restated) {
            Some(other) if matches!(other.value, Quantity::Bare(_)) => other.value = measure.value,
            Some(_) => {}
            None => kept.push(measure),
        }
    }
    let frame = Frame { measures: kept, ..frame };
    vec![added_together(&frame, sheet).unwrap_or(frame)]
}

/// "calls and emails added together" is one figure.
fn added_together<'a>(frame: &Frame<'a>, sheet: &Sheet<'_, 'a>) -> Option<Frame<'a>> {
    let [first, second] = &frame.measures[..] else { return None };
    let (left, right) = (first.value.operand()?, second.value.bare_column()?);
    let is_said = sheet.grammar.lattice.links.iter().any(|link| {
        link.sense == Sense::Cue(Cue::Together)
            && link.span.start == second.span.end
            && sheet.said(&link.span) != "overall"
    });
    let is_total = matches!(first.value, Quantity::Bare(_) | Quantity::Summary(Aggregate::Sum, _));
    (is_said && is_total && second.is_listed() && left.adds_up() && right.adds_up()).then(|| {
        let sum = Operand::Formula(left.clone().into(), Operator::Add, Operand::Column(right).into());
        Frame { measures: vec![first.with(Quantity::Bare(sum))], ..frame.clone() }
    })
}

/// In "takings (price times quantity)", the words before the formula only name it.
fn define<'a>(frame: &mut Frame<'a>, sheet: &Sheet<'_, 'a>) {
    let is_formula = |quantity: &Quantity| {
        matches!(
            quantity,
            Quantity::Formula(..)
                | Quantity::Percent(..)
                | Quantity::Bare(Operand::Formula(..) | Operand::Discounted(..) | Operand::Between { .. })
                | Quantity::Summary(_, Operand::Formula(..) | Operand::Discounted(..) | Operand::Between { .. })
        )
    };
    let is_set_off = |measure: &Head<Quantity>| {
        measure.follows(&[Cue::Means, Cue::Open, Cue::Comma]) || sheet.word(measure.span.start) == "("
    };
    let Some(place) = frame.measures.iter().position(|measure| is_formula(&measure.value) && is_set_off(measure))
    else {
        return;
    };
    let Some(earlier) = place.checked_sub(1).map(|before| frame.measures[before].clone()) else { return };
    let formula = frame.measures[place].value.clone();
    if frame.measures[place].follows(&[Cue::Comma])
        && !matches!(earlier.value, Quantity::Called(..) | Quantity::Rate(_))
        && ![&earlier.value, &formula].iter().all(|it| matches!(it.operand(), Some(Operand::Between { .. })))
    {
        return;
    }
    frame.measures.remove(place);
    frame.measures[place - 1].value = match (earlier.value, formula) {
        (Quantity::Summary(function, _), formula) => formula.summarised(function).unwrap_or(formula),
        (Quantity::Called(name, inner), Quantity::Formula(left, _, right))
            if matches!(*inner, Quantity::Percent(..)) =>
        {
            Quantity::Called(name, Quantity::Percent(left, right).into())
        }
        (Quantity::Called(name, _), formula) => Quantity::Called(name, formula.into()),
        // In "A as a percent of the whole (A plus B)", the formula is only the whole.
        (Quantity::Percent(part, _), whole @ Quantity::Bare(Operand::Formula(_, Operator::Add, _))) => {
            Quantity::Percent(part, whole.into())
        }
        (Quantity::Rate(_), Quantity::Formula(left, _, right)) => Quantity::Percent(left, right),
        (_, formula) => formula,
    };
}

fn summarise<'a>(frame: &mut Frame<'a>, sheet: &Sheet<'_, 'a>, function: Aggregate, at: usize) -> bool {
    let next = frame.measures.iter().position(|measure| measure.span.start > at);
    // "sales in total by number of orders" is about what came before.
    let before = frame.measures.iter().rposition(|measure| measure.span.start < at && !measure.span.is_empty());
    let is_open =
        |place: &usize| matches!(frame.measures[*place].value.plain(), Quantity::Bare(_) | Quantity::Only(..));
    let Some(place) = next
        .filter(is_open)
        .or(before.filter(is_open).filter(|_| next.is_none_or(|next| frame.measures[next].span.start > at + 4)))
        .or(next)
        .or(before)
    else {
        match &mut frame.reading.change {
            Some(change) => change.aggregate = Some(function),
            None if function == Aggregate::Sum => frame.note(Feature::IdleAggregate, 1.0),
            None => return frame.outer.replace(function).is_none_or(|other| other == function),
        }
        return true;
    };
    let measure = frame.measures[place].clone();
    frame.note(Feature::FarAggregate, (measure.span.start.abs_diff(at).min(8) as f32) / 2.0);
    let is_spread_over = frame.groups.iter().any(|group| {
        sheet.word(group.span.start - usize::from(group.span.start > 0)) == sheet.word(at)
            && group.value.is_dated()
            && !sheet.said(&group.span).ends_with("ly")
    });
    match measure.value.plain() {
        Quantity::Bare(_) if is_spread_over => frame.outer = Some(function),
        Quantity::Bare(_) | Quantity::Only(..) if let Some(summary) = measure.value.summarised(function) => {
            frame.measures[place].value = summary
        }
        Quantity::Rows
            if !sheet.grammar.lattice.is_plural(measure.span.end - 1)
                && !sheet.has(Cue::Count)
                && function == Aggregate::Sum
                && measure.span.len() == 1 =>
        {
            frame.note(Feature::UnaskedCount, 1.5)
        }
        Quantity::Summary(own, _) if *own == function => frame.note(Feature::IdleAggregate, 0.5),
        Quantity::Rows
        | Quantity::Things(_)
        | Quantity::Different(_)
        | Quantity::Periods(_)
        | Quantity::Summary(Aggregate::Sum, _)
            if function != Aggregate::Sum =>
        {
            let is_one = measure.value.is_count()
                && !sheet.has(Cue::Count)
                && !sheet.grammar.lattice.is_plural(measure.span.end - 1)
                && !sheet.said(&measure.span).contains(' ');
            frame.note(Feature::UnaskedCount, 2.0 * f32::from(is_one));
            return frame.outer.replace(function).is_none_or(|other| other == function);
        }
        Quantity::Formula(left, _, right) if !matches!(function, Aggregate::Sum | Aggregate::Mean) => {
            let Some((left, right)) = left.operand().zip(right.operand()) else { return false };
            frame.measures[place].value = Quantity::Summary(
                function,
                Operand::Formula(left.clone().into(), Operator::Divide, right.clone().into()),
            );
        }
        // The average of a count for each of a few categories is not their ratio.
        Quantity::Summary(..) if function == Aggregate::Sum => frame.note(Feature::IdleAggregate, 3.0),
        Quantity::Summary(..) => return false,
        _ if matches!(function, Aggregate::Sum | Aggregate::Mean) => frame.note(Feature::IdleAggregate, 0.3),
        _ => return false,
    }
    true
}

/// "how many" is about the first thing after it or, as in "order count", the one just before.
fn count<'a>(frame: &mut Frame<'a>, sheet: &Sheet<'_, 'a>, start: usize, end: usize) -> bool {
    let is_postfix =
        |measure: &Head<Quantity>| measure.span.end <= start && (measure.value.is_count() || measure.span.end == start);
    let next = frame.measures.iter().position(|measure| {
        measure.span.start >= end
            && (end..measure.span.start).all(|index| {
                sheet.phrase_at(index).is_some()
                    || !sheet.grammar.stakes[index]
                        .joints
                        .iter()
                        .any(|cue| cue.groups() || matches!(cue, Cue::And | Cue::Comma | Cue::Stop | Cue::Versus))
            })
    });
    let is_vague = matches!(
        &*sheet.said(&(start..end)),
        "number" | "numbers" | "volume" | "volumes" | "amount of" | "quantity of"
    );
    match next.or_else(|| frame.measures.iter().rposition(is_postfix)) {
        Some(place) => {
            let measure = &mut frame.measures[place];
            let is_amount = !measure.value.is_count();
            if let Some(column) = measure.value.bare_column().filter(|_| sheet.has(Cue::Distinct)) {
                measure.value = Quantity::Different(column);
            } else if is_amount {
                let is_tally = measure.value.operand().is_none_or(|operand| {
                    operand.column().is_none_or(|column| {
                        !columns::is_money(&column)
                            && (column.adds_up()
                                || matches!(Hint::of(&column.name), Hint::Count | Hint::Plural | Hint::Level))
                    })
                });
                let is_far = measure.span.start > end + 3;
                frame.note(Feature::CountOfAmount, f32::from(!is_tally) * 3.0 + f32::from(is_far) * 3.0 + 0.3);
            }
        }
        None if frame.measures.iter().any(|measure| measure.value.is_count()) => {
            frame.note(Feature::IdleAggregate, 0.5)
        }
        None => {
            let lead = if frame.measures.is_empty() {
                Vec::new()
            } else {
                sheet.grammar.stakes[start.saturating_sub(1 + usize::from(sheet.word(start.wrapping_sub(1)) == "the"))]
                    .joints
                    .clone()
            };
            let place = frame.measures.iter().filter(|measure| measure.span.start < start).count();
            frame.measures.insert(place, Head { value: Quantity::Rows, span: start..end, lead, led_from: start });
            frame.note(Feature::DefaultCount, if is_vague { 1.0 } else { 0.3 });
        }
    }
    true
}

fn distinguish(frame: &mut Frame, at: usize) -> bool {
    let Some(measure) = frame.measures.iter_mut().find(|measure| (at..at + 3).contains(&measure.span.start)) else {
        // "for different regions".
        return frame.groups.iter().any(|group| (at..at + 2).contains(&group.span.start));
    };
    match measure.value {
        Quantity::Things(column) => measure.value = Quantity::Different(column),
        Quantity::Rows if frame.reading.dataset.meaning.key().len() != 1 => {
            frame.evidence.note(Feature::IdleAggregate, 3.0)
        }
        Quantity::Rows | Quantity::Different(_) | Quantity::Periods(_) => {}
        _ => return false,
    }
    true
}

/// "net" changes nothing where what goes back is already below zero, or is taken off.
fn is_netted(frame: &Frame) -> bool {
    let is_net = |operand: &Operand| {
        operand.column().is_none_or(|column| {
            column.profile.min.as_f64() < Some(0.0) || columns::stems(&column.name).contains(&"net".to_owned())
        })
    };
    frame.measures.is_empty() || frame.measures.iter().any(|measure| measure.value.operand().is_none_or(is_net))
}

/// Weighs how the measures stand to one another and to the words around them.
pub fn judge<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let orders = sheet.is_ranked() || sheet.is_sorted();
    let is_counted = sheet.cues().any(|(cue, _)| {
        matches!(cue, Cue::Count | Cue::Distinct | Cue::Most(_) | Cue::Share | Cue::Aggregate(Aggregate::Sum))
    }) || sheet.phrases.iter().any(|phrase| matches!(phrase.item, Item::Test(_)));
    for (place, measure) in
        frame.measures.clone().into_iter().enumerate().filter(|(_, measure)| !measure.span.is_empty())
    {
        let is_after_by = measure.is_grouped_by() && measure.led_from > 1;
        frame.note(
            Feature::MeasureAfterBy,
            0.5 * f32::from(is_after_by && place == 0 && !orders && frame.groups.is_empty() && !frame.is_change()),
        );
        let is_axis = frame.reading.is_plot || place > 0 && frame.reading.look.kind == Some(Kind::Scatter);
        let may_follow_by = orders || is_axis || frame.is_change();
        frame.note(
            Feature::MeasureAfterBy,
            is_after_by && !may_follow_by || measure.follows(&[Cue::Each, Cue::Per]) && measure.led_from > 0,
        );
        let says_count = sheet
            .grammar
            .lattice
            .links
            .iter()
            .any(|link| link.span.start == measure.span.start && link.sense == Sense::Cue(Cue::Count));
        let is_bare_thing = measure.value.is_count() && !says_count;
        let is_plural = sheet.grammar.lattice.is_plural(measure.span.end - 1);
        frame.note(
            Feature::UnaskedCount,
            if is_bare_thing && !is_counted {
                f32::from(measure.value != Quantity::Rows) * 0.6 + f32::from(!is_plural) * 1.4
            } else {
                0.0
            },
        );
        let is_joined = measure.is_listed()
            || measure.follows(&[Cue::Versus, Cue::Compare])
            || is_after_by
            || frame.reading.is_plot
            || frame.measures[0].span == measure.span;
        frame.note(
            Feature::UnlistedMeasure,
            if place == 0 {
                0.0
            } else {
                f32::from(!is_joined) + 0.5 * f32::from(is_bare_thing && measure.span.start > 0)
            },
        );
        frame.note(
            Feature::UnlistedMeasure,
            0.5 * f32::from(place == 0 && is_bare_thing && frame.measures.len() > 1 && !is_counted),
        );
        frame.note(
            Feature::UnrankedThing,
            matches!(sheet.word(measure.span.start.wrapping_sub(1)), "which" | "each" | "different")
                && !(measure.value.is_count() && sheet.has(Cue::Count)),
        );
        let names_amount = frame.filters.iter().any(|filter| {
            let is_value = filter.value.condition.clause().is_some_and(|clause| clause.test.listed().is_some());
            is_value && Hint::of(&sheet.said(&filter.span)) == Hint::Money
        }) || sheet.mentions(Cue::HowMuch) && measure.span.start < 6
            || sheet.word(0) == "what" && sheet.word(1) == "did"
            || matches!(sheet.word(measure.span.end - 1), "sales" | "billings" | "takings" | "earnings");
        frame.note(Feature::CountBesideAmount, is_bare_thing && !sheet.has(Cue::Count) && names_amount);
        let is_name = is_bare_thing
            && !sheet.has(Cue::Count)
            && (measure.span.clone().any(|index| {
                Trait::Label.has(&sheet.grammar.lattice.stems[index])
                    || Trait::Key.has(&sheet.grammar.lattice.stems[index])
            }));
        let is_before_count = is_bare_thing
            && sheet.cues().any(|(cue, span)| cue == Cue::Count && span.start > measure.span.end + 1)
            && sheet.cues().all(|(cue, span)| cue != Cue::Count || span.start > measure.span.end + 1);
        frame.note(Feature::UnaskedCount, f32::from(is_name) + f32::from(is_before_count));
        let is_key_too = measure
            .value
            .bare_column()
            .is_some_and(|column| frame.groups.iter().any(|group| group.value.column() == Some(column)));
        frame.note(Feature::PinnedGrouping, is_key_too);
        if let Quantity::Rate(part) | Quantity::Share(_, part) = measure.value.plain() {
            frame.note(
                Feature::Contradiction,
                0.6 * f32::from(frame.filters.iter().any(|filter| {
                    filter.value.condition.clause().zip(part.clause()).map_or(
                        filter.value.condition == *part,
                        |(own, part)| {
                            own.field == part.field
                                && own.test.listed().is_some_and(|keys| {
                                    keys.len() == 1
                                        || own == part
                                        || part
                                            .test
                                            .listed()
                                            .is_some_and(|parts| parts.iter().all(|key| !keys.contains(key)))
                                })
                        },
                    )
                })),
            );
        }
    }
    // What a ranking is by comes first.
    if orders && !frame.reading.is_plot {
        let ranks =
            sheet.cues().find(|(cue, _)| matches!(cue, Cue::Most(_) | Cue::Extreme(_))).map(|(_, span)| span.end);
        frame.measures.sort_by_key(|measure| {
            !(measure.follows(&[Cue::By]) || ranks.is_some_and(|end| (end..end + 3).contains(&measure.span.start)))
        });
    }
    vec![frame]
}
