//! Settles shares, running totals, moving averages and changes.

use chalkline_spec::meaning::Nature;
use chalkline_spec::{Clause, Condition, Grain, Kind, NumberFormat, Operator, Test};

use super::View;
use super::frame::{Frame, Head, Sheet};
use crate::builtin::english::cue::{Cue, Window};
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Item, List, Operand, Quantity, Restriction, When};
use crate::builtin::schema::columns;

fn is_moving(sheet: &Sheet) -> bool {
    sheet.cues().any(|(cue, _)| matches!(cue, Cue::Growth | Cue::Difference | Cue::Against(_)))
}

/// A share is of one part in the whole, of each group in the total, or of each group within another.
pub fn share<'a>(frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let is_stacked = frame.reading.look.extras.full_stacks && frame.groups.len() == 2;
    let Some(cue) = sheet.find(Cue::Share).filter(|_| !is_moving(sheet)) else {
        return if is_stacked { within(&frame, sheet) } else { vec![frame] };
    };
    let first = frame.measures.first().map(|measure| measure.value.plain());
    let is_fraction = |operand: &Operand| {
        operand.column().is_some_and(|column| {
            column.format == NumberFormat::Percent
                || matches!(column.meaning.nature(), Some(Nature::Rate | Nature::Ratio { .. }))
        })
    };
    match first {
        Some(Quantity::Rate(_) | Quantity::Share(..) | Quantity::Percent(..) | Quantity::Named(_)) => {
            return vec![frame];
        }
        Some(quantity) if quantity.operand().is_some_and(is_fraction) => {
            return vec![frame.noting(Feature::IdleAggregate, 1.0)];
        }
        Some(Quantity::Formula(left, Operator::Divide, right)) => {
            let mut percent = frame.clone();
            percent.measures[0].value = Quantity::Percent(left.clone(), right.clone());
            return vec![percent];
        }
        _ => {}
    }
    let mut frames = within(&frame, sheet);
    if !frame.groups.is_empty() || frame.is_change() {
        let mut total = frame.clone();
        total.reading.view = Some(View::Share { within: None });
        let is_said = sheet.mentions(Cue::OfTotal) || frame.reading.look.kind == Some(Kind::Pie) || frame.is_change();
        frames.push(total.noting(
            Feature::ShareOfTotal,
            if is_said {
                0.0
            } else if frame.groups.len() > 1 {
                2.0
            } else {
                1.0
            },
        ));
    }
    // Where the part is on the other side of "of", the measure after it is the whole.
    if let [whole, part] = &frame.measures[..] {
        let (whole, part) = if part.follows(&[Cue::Of]) { (part, whole) } else { (whole, part) };
        let measure = whole.with(Quantity::Percent(part.value.clone().into(), whole.value.clone().into()));
        frames.push(Frame { measures: vec![measure], ..frame.clone() }.noting(
            Feature::ShareOfMeasures,
            1.0 + 3.0 * f32::from(part.value.is_count() || whole.value.is_count() || part.is_listed()),
        ));
    }
    let Some(whole) = frame.measures.first().filter(|_| frame.measures.len() == 1) else { return frames };
    let is_beside = |span: &std::ops::Range<usize>| {
        let between = if span.start < cue.start { span.end..cue.start } else { cue.end..span.start };
        between.clone().all(|index| matches!(sheet.word(index), "as" | "a" | "s" | "the" | "that" | "are"))
            && between.len() <= 2
    };
    for (place, filter) in frame.filters.iter().enumerate() {
        // "that are late and unpaid" is one part.
        let rest = frame.filters[place + 1..].iter().take_while(|other| other.follows(&[Cue::And])).count();
        let mut parted = frame.clone();
        let mut parts: Vec<Condition> = parted
            .filters
            .drain(place..=place + rest)
            .map(|filter: Head<Restriction>| filter.value.condition)
            .collect();
        let fields: Vec<_> = parts
            .iter()
            .filter_map(Condition::clause)
            .filter(|clause| clause.test.listed().is_some())
            .map(|clause| &clause.field)
            .collect();
        parted.note(Feature::Contradiction, fields.windows(2).any(|pair| pair[0] == pair[1]));
        let is_all = |clause: &Clause| {
            let column = frame.reading.dataset.column(clause.field.column());
            matches!(&clause.test, Test::OneOf(keys) if column.is_some_and(|column| keys.len() > 1 && columns::groups(column) == keys.len() as u64))
        };
        parted.note(Feature::Contradiction, parts.iter().filter_map(Condition::clause).any(is_all));
        let part = if rest == 0 { parts.remove(0) } else { Condition::All(parts) };
        let is_grouped =
            frame.groups.iter().any(|group| group.value.column().is_some_and(|column| part.is_on(&column.name)));
        parted.measures[0].value = Quantity::Share(whole.value.clone().into(), part);
        let is_attribute =
            filter.span.start > cue.start && filter.span.end <= whole.span.start && !is_beside(&filter.span);
        let is_scope = filter.follows(&[Cue::Only, Cue::Comma, Cue::Open])
            || filter.follows(&[Cue::In])
                && !matches!(sheet.word(filter.led_from.wrapping_sub(2)), "is" | "are" | "was" | "were");
        let is_before = filter.span.start < cue.start && !is_beside(&filter.span);
        parted.note(Feature::SharePartBefore, is_before);
        parted.note(
            Feature::SharePartAttribute,
            f32::from(is_attribute)
                + 2.0
                    * f32::from(
                        [filter.span.end - 1, filter.span.end].iter().any(|at| sheet.word(*at) == "s")
                            && filter.span.start > cue.start,
                    ),
        );
        parted.note(Feature::SharePart, 1.0);
        parted.note(
            Feature::SharePartEarly,
            f32::from(
                !is_beside(&filter.span)
                    && frame.filters[place + rest + 1..]
                        .iter()
                        .any(|later| !later.follows(&[Cue::Only, Cue::Comma, Cue::In])),
            ) + f32::from(filter.follows(&[Cue::And])),
        );
        parted.note(
            Feature::SharePartScoped,
            f32::from(is_scope && !is_before)
                + f32::from(filter.follows(&[Cue::Only]))
                + 3.0 * f32::from(is_grouped || frame.reading.look.kind == Some(Kind::Pie) && !frame.groups.is_empty()),
        );
        frames.push(parted.noting(Feature::SharePartBeside, is_beside(&filter.span)));
    }
    for (place, when) in frame.whens.iter().enumerate() {
        let is_predicate = when.span.start > whole.span.end.max(cue.end)
            && (cue.end..when.span.start).any(|index| {
                sheet.grammar.stakes[index].joints.iter().any(|cue| matches!(cue, Cue::Is | Cue::Who))
                    || matches!(sheet.word(index), "happen" | "fall" | "come" | "came" | "occur")
            });
        frames.push(
            Frame { dated_part: Some(place), ..frame.clone() }
                .noting(Feature::SharePartOfTime, if is_predicate { 0.4 } else { 1.0 }),
        );
    }
    frames
}

fn within<'a>(frame: &Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let strength = |group: &Head<Grouping>| {
        let before = |back: usize| sheet.word(group.led_from.wrapping_sub(back));
        // "each region's sales" are the whole.
        let is_owner = [group.span.end, group.span.end.wrapping_sub(1)].iter().any(|at| sheet.word(*at) == "s");
        match () {
            // In "each region's share", the region is the part.
            () if is_owner
                && sheet
                    .find(Cue::Share)
                    .is_some_and(|cue| (group.span.end..group.span.end + 2).contains(&cue.start)) =>
            {
                0
            }
            () if [1, 2].iter().any(|back| matches!(before(*back), "within" | "inside")) => 6,
            () if is_owner && !group.span.is_empty() => 7,
            () if sheet.word(group.span.end) == "by"
                && sheet.word(group.span.end + 1) == sheet.word(group.span.start) =>
            {
                5
            }
            () if group.follows(&[Cue::Each]) && matches!(before(2), "for" | "in" | "of") && group.led_from <= 2 => 5,
            () if group.follows(&[Cue::Each]) && matches!(before(2), "for" | "in")
                || group.follows(&[Cue::Per])
                || group.value.is_dated() =>
            {
                4
            }
            () if group.follows(&[Cue::Each]) => 3,
            () => 1 + u8::from(group.is_grouped_by() && !group.is_listed() && !group.follows(&[Cue::Split])),
        }
    };
    // Each group would be all of its own whole.
    let (dataset, keys) =
        (frame.reading.dataset, Vec::from_iter(frame.groups.iter().map(|group| group.value.column())));
    let is_one_thing = matches!(keys[..], [Some(one), Some(other)]
    if columns::hops(dataset, &one) > 0
        && columns::origin(dataset, &one).0 == columns::origin(dataset, &other).0
        && one.profile.distinct == other.profile.distinct
        && one.profile.distinct > 3)
        || super::lowering::are_one_thing(dataset, frame.groups.iter().map(|group| &group.value));
    let is_open = frame.groups.len() == 2 && !is_one_thing
        || frame.is_change() && frame.groups.iter().any(|group| strength(group) > 3);
    let each = frame.groups.iter().enumerate().filter(|_| is_open).map(|(place, group)| {
        let other = frame.groups.get(1 - place.min(1)).filter(|_| frame.groups.len() == 2).map_or(0, strength);
        let mut shared = frame.clone();
        shared.reading.view = Some(View::Share { within: Some(group.value.clone()) });
        let own = shared.groups.remove(place);
        shared.groups.insert(0, Head { lead: vec![Cue::Each], ..own });
        shared.note(Feature::ShareWithin, 1.0);
        shared.noting(
            Feature::ShareWithinUnmarked,
            match strength(group).cmp(&other) {
                std::cmp::Ordering::Greater => 0.0,
                std::cmp::Ordering::Equal => 1.0 + 0.5 * place as f32,
                std::cmp::Ordering::Less => 2.0,
            },
        )
    });
    each.collect()
}

/// Whatever sets a period against those before it.
pub fn sequence<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let (mut views, mut grain) = (Vec::new(), None);
    let against = sheet.cues().find_map(|(cue, _)| if let Cue::Against(grain) = cue { Some(grain) } else { None });
    for phrase in &sheet.phrases {
        let is_running = |measure: &Head<Quantity>| {
            measure
                .value
                .bare_column()
                .is_some_and(|column| matches!(column.meaning.nature(), Some(Nature::RunningTotal { .. })))
        };
        views.push(match phrase.item {
            Item::Moving(window, periods, own) => {
                grain = own;
                View::Moving { periods, summed: window == Window::MovingSum }
            }
            Item::Cue(Cue::Window(Window::Running)) => View::Running,
            Item::Cue(Cue::Window(Window::Place)) => View::Place,
            Item::Cue(Cue::Window(Window::Pareto)) => View::Pareto,
            Item::Cue(Cue::Window(window @ (Window::MovingMean | Window::MovingSum))) => {
                let is_daily = frame
                    .groups
                    .iter()
                    .all(|group| !matches!(group.value, Grouping::Period(_, Some(grain)) if grain != Grain::Day));
                frame.note(Feature::ImpliedUnit, 1.0);
                View::Moving {
                    periods: if is_daily && frame.has_time() { 7 } else { 3 },
                    summed: window == Window::MovingSum,
                }
            }
            Item::Cue(Cue::ToDate(grain)) if frame.has_time() => View::ToDate(grain),
            Item::Cue(Cue::Cohort) => View::Cohorts,
            // What is new in each period of a running total is its change.
            Item::Cue(Cue::New) if frame.measures.iter().any(is_running) => {
                frame.note(Feature::Formula, 2.0);
                View::Change { against: None, relative: false }
            }
            Item::Cue(Cue::ToDate(_) | Cue::New) => return Vec::new(),
            _ => continue,
        });
    }
    if let Some(span) = sheet
        .cues()
        .find(|(cue, _)| matches!(cue, Cue::Growth | Cue::Difference | Cue::Against(_)))
        .map(|(_, span)| span)
    {
        let is_relative = sheet.has(Cue::Share) || sheet.has(Cue::Growth) || !sheet.has(Cue::Difference);
        let relative = is_relative
            && !sheet.mentions(Cue::Absolute)
            && !sheet
                .phrases
                .iter()
                .any(|phrase| matches!(&phrase.item, Item::Outgoing(item) if **item == Item::Cue(Cue::Share)));
        let is_bare =
            against.is_none() && !is_relative && frame.whens.is_empty() && sheet.word(span.start).starts_with("chang");
        // "how have sales changed" asks for a trend, and "change it" for no difference.
        if is_bare
            && (span.start <= 1 && frame.is_change()
                || (0..span.start).any(|index| {
                    sheet.word(index) == "how" && sheet.word(index + 1) != "much" && sheet.word(index + 1) != "many"
                }))
        {
            if frame.groups.is_empty() && !frame.is_change() && !frame.reading.is_plot {
                frame.groups.push(Head::implied(Grouping::Period(None, None), Cue::By));
            }
        } else {
            views.push(View::Change { against, relative });
        }
    }
    views.dedup();
    let is_drawn = matches!(frame.reading.look.kind, Some(Kind::Line | Kind::Area)) && frame.groups.is_empty();
    if views.len() + usize::from(frame.reading.view.is_some()) > 1 {
        return Vec::new();
    }
    let view = views.pop();
    let has_order = frame
        .groups
        .iter()
        .any(|group| group.value.is_dated() || group.value.column().is_some_and(|column| columns::is_ordered(&column)));
    let runs =
        matches!(view, Some(View::Moving { .. })) && !frame.has_time() || view == Some(View::Running) && !has_order;
    if (is_drawn && !matches!(view, Some(View::Change { .. })) || runs) && !frame.is_change() {
        frame.groups.push(Head::implied(Grouping::Period(None, grain), Cue::By));
    }
    for group in frame.groups.iter_mut().filter(|_| grain.is_some()) {
        match &mut group.value {
            Grouping::Period(_, own) if own.is_none_or(|own| Some(own) == grain) => *own = grain,
            Grouping::Period(..) => return Vec::new(),
            _ => {}
        }
    }
    // "2023 vs 2024", with no word of change, sets them side by side.
    if !matches!(view, Some(View::Change { .. }))
        && !frame
            .groups
            .iter()
            .any(|group| group.value.is_dated() || group.value.column().is_some_and(|column| columns::is_time(&column)))
    {
        let is_compared = |when: &&Head<When>| {
            when.value.stretches.len() > 1
                && (when.value.list == List::Versus
                    || when.value.list == List::And && !sheet.mentions(Cue::Together) && sheet.mentions(Cue::Compare))
        };
        let compared = frame.whens.iter().find(is_compared).and_then(|when| super::time::grouping_of(&when.value));
        frame.groups.extend(compared.map(|grouping| Head::implied(grouping, Cue::Split)));
    }
    frame.reading.view = frame.reading.view.take().or(view);
    vec![frame]
}
