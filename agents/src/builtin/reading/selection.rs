//! Settles which groups are kept, and in what order: tests, rankings and sorts.

use std::ops::Bound;

use chalkline_spec::{Aggregate, Clause, Kind, Operator, Relation, Sort, Test, Value};

use super::frame::{Frame, Head, Sheet, is_rank};
use super::{Members, Ranking};
use crate::builtin::english::cue::{Axis, Cue, End};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Bar, Grouping, Item, Operand, Quantity, Restriction};
use crate::builtin::link::{Field, Number, Sense};
use crate::builtin::schema::{columns, units};

/// How many "the top" are when no number is given.
const USUAL_TOP: u32 = 10;

/// A test is on the measure nearest to it.
pub fn test<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let tests: Vec<_> = sheet
        .phrases
        .iter()
        .filter_map(|phrase| if let Item::Test(bounds) = &phrase.item { Some((bounds, &phrase.span)) } else { None })
        .collect();
    let Some((first, span)) = tests.first() else { return judge_row_tests(frame, sheet) };
    let distance = |measure: &Head<Quantity>, span: &std::ops::Range<usize>| {
        if measure.span.start >= span.end {
            2 * (measure.span.start - span.end)
        } else {
            2 * span.start.saturating_sub(measure.span.end) + 1
        }
    };
    let nearest =
        |frame: &Frame, span| (0..frame.measures.len()).min_by_key(|place| distance(&frame.measures[*place], span));
    let dataset = frame.reading.dataset;
    let tested = nearest(&frame, span);
    if let Some((place, column)) = tested.and_then(|place| Some((place, frame.measures[place].value.bare_column()?))) {
        // No average comes to more than the largest value.
        let is_beyond = |(_, bar): &(_, Bar)| matches!(bar, Bar::Number(number, None) if !number.is_percent && Some(number.value) > column.profile.max.as_f64());
        if columns::is_averaged(&column) && first.iter().any(is_beyond) {
            frame.measures[place].value = Quantity::Summary(Aggregate::Sum, Operand::Column(column));
        } else {
            frame.note(Feature::GroupTestOnReading, !column.adds_up());
        }
    }
    let is_of_count = tested.is_none_or(|place| frame.measures[place].value.is_count());
    // "at least 5 returns" counts the rows that are returns.
    let counts_state =
        tested.is_none() && frame.filters.iter().any(|filter| (span.end..span.end + 2).contains(&filter.span.start));
    let is_far = !counts_state
        && tested.is_none_or(|place| {
            distance(&frame.measures[place], span) > 5
                || frame.measures[place].span.start < span.start
                    && frame.measures[place].value.is_count()
                    && !sheet.said(&frame.measures[place].span).contains(' ')
        });
    for (_, bar) in first.iter() {
        let Bar::Number(number, unit) = bar else { continue };
        let is_rate = tested.is_some_and(|place| matches!(frame.measures[place].value, Quantity::Rate(_)));
        frame.note(Feature::OutOfRange, 2.0 * f32::from(is_rate && !number.is_percent && number.value > 100.0));
        let column = tested.and_then(|place| frame.measures[place].value.operand()?.column());
        let is_other_unit = unit.zip(column).is_some_and(|(unit, column)| {
            units::scale_of(&column).map_or(columns::is_money(&column), |(own, _)| own.in_terms_of(unit).is_none())
        });
        frame.note(Feature::OutOfRange, is_other_unit);
        let is_amount = number.is_money || unit.is_some() || number.value > dataset.rows as f64;
        frame.note(Feature::OutOfRange, 2.0 * f32::from(is_amount && is_of_count && tested.is_some()));
        frame.note(
            Feature::GroupTestUnnamed,
            f32::from(is_far && !(is_amount && tested.is_none()) && !frame.is_change()) / first.len() as f32,
        );
    }
    // "rated below 3" is said of each row.
    let lattice = &sheet.grammar.lattice;
    let is_said_of_rows = |index: usize| {
        lattice.word(index).ends_with("ed") && lattice.touches[index].iter().any(|(column, _)| !column.adds_up())
    };
    frame.note(
        Feature::TestAfterRows,
        2.0 * f32::from(frame.is_change() && (span.start.saturating_sub(1)..span.end).any(is_said_of_rows)),
    );
    let is_subject =
        |group: &Head<Grouping>| !group.is_grouped_by() && group.span.start < span.start || group.follows(&[Cue::Each]);
    let is_kept = sheet.mentions(Cue::Keeping) || frame.is_change() || frame.groups.iter().any(is_subject);
    let mut frames = Vec::new();
    // "how many customers spent over 100", "sales from the customers who…".
    let counted = frame.measures.iter().enumerate().find_map(|(place, measure)| match measure.value {
        Quantity::Things(column) | Quantity::Different(column)
            if Some(place) != tested && measure.span.start < span.start =>
        {
            Some(Grouping::Column(column))
        }
        _ => None,
    });
    let named = frame.groups.iter().position(|group| {
        group.follows(&[Cue::In, Cue::From, Cue::Of])
            && group.span.start < span.start
            && frame.measures.iter().any(|measure| measure.span.start < group.span.start)
    });
    if let (Some(grouping), Some(place), 1, true) = (
        counted.or(named.map(|place| frame.groups[place].value.clone())),
        tested,
        tests.len(),
        frame.measures.len() > 1,
    ) {
        let mut among = frame.clone();
        let measure = among.measures.remove(place).value;
        among.groups.retain(|group| group.value != grouping);
        among.reading.among = Some(Members { grouping, measure, bounds: (*first).clone(), top: None });
        frames.push(among.noting(Feature::Among, 1.0));
    }
    // A count of things that comes with no measure of its own tests how many rows each has.
    if let ([only], true) = (&frame.measures[..], frame.groups.is_empty() && tests.len() == 1)
        && let Quantity::Things(column) | Quantity::Different(column) = only.value
        && only.span.start < span.start
    {
        let mut among = frame.clone();
        among.reading.among = Some(Members {
            grouping: Grouping::Column(column),
            measure: Quantity::Rows,
            bounds: (*first).clone(),
            top: None,
        });
        frames.push(among.noting(Feature::Among, 1.0));
    }
    if frame.groups.is_empty() && !frame.is_change() {
        return frames;
    }
    for (bounds, span) in &tests {
        let place = nearest(&frame, span);
        let is_beside = place.is_some_and(|place| {
            frame.measures.len() > 1
                && !frame.measures[place].is_listed()
                && (place > 0 || !frame.measures[1].is_listed())
        });
        let of = match place {
            Some(place) if is_beside || frame.is_change() => {
                Some(frame.measures.remove(place).value).filter(|of| *of != Quantity::Rows || !frame.is_change())
            }
            place => place.map(|place| frame.measures[place].value.clone()).filter(|_| frame.measures.len() > 1),
        };
        frame.note(Feature::GroupTestWithMeasure, 0.5 * f32::from(is_beside));
        frame.reading.tests.push((of, (*bounds).clone()));
    }
    frame.note(Feature::GroupTestWithMeasure, !is_kept);
    // Each row is a group of its own there, so a test on rows says the same more plainly.
    frame.note(
        Feature::GroupTestWithMeasure,
        0.3 * f32::from(
            frame
                .groups
                .iter()
                .any(|group| group.value.column().is_some_and(|column| columns::is_unique(dataset, &column))),
        ),
    );
    frames.push(frame);
    frames
}

/// "customers who spent over 100" is seldom about single rows.
fn judge_row_tests<'a>(frame: Frame<'a>, sheet: &Sheet) -> Vec<Frame<'a>> {
    let dataset = frame.reading.dataset;
    let on_total = |filter: &Head<_>| {
        let Restriction { condition, .. } = &filter.value;
        condition.clause().is_some_and(|clause| {
            matches!(clause.test, Test::Range { .. })
                && dataset.column(clause.field.column()).is_some_and(|column| column.adds_up())
        })
    };
    let is_subject = |group: &Head<Grouping>| {
        !group.is_grouped_by() && group.value.column().is_none_or(|column| !columns::is_nearly_unique(dataset, &column))
    };
    let is_doubtful =
        frame.filters.iter().any(on_total) && frame.groups.iter().any(is_subject) && frame.measures.is_empty();
    let rival = is_doubtful.then(|| term_on_totals(frame.clone(), sheet)).flatten();
    rival.into_iter().chain([frame.noting(Feature::RowTestOnTotals, is_doubtful)]).collect()
}

/// A term such as "unprofitable" is defined on rows, and may as well be said of each group's total.
fn term_on_totals<'a>(mut frame: Frame<'a>, sheet: &Sheet) -> Option<Frame<'a>> {
    let is_term = |filter: &Head<Restriction>| {
        sheet.links().any(|link| matches!(link.sense, Sense::Defined(_)) && filter.span.contains(&link.span.start))
    };
    let term = frame.filters.remove(frame.filters.iter().position(is_term)?);
    let Clause { field, test: Test::Range { from, to } } = term.value.condition.clause()? else { return None };
    let column = frame.reading.dataset.column(field.column()).filter(|column| column.adds_up())?;
    let bound = |end: &Bound<Value>, [open, closed]: [Relation; 2]| {
        let (relation, value) = match end {
            Bound::Excluded(value) => (open, value.as_f64()?),
            Bound::Included(value) => (closed, value.as_f64()?),
            Bound::Unbounded => return None,
        };
        Some((relation, Bar::Number(Number { value, is_percent: false, is_money: false }, None)))
    };
    let ends = [bound(from, [Relation::Greater, Relation::AtLeast]), bound(to, [Relation::Less, Relation::AtMost])];
    // Those furthest below the line matter most.
    frame.reading.look.sort = frame.reading.look.sort.or((*from == Bound::Unbounded).then_some(Sort::Smallest));
    frame.measures.push(term.with(Quantity::of(Field(column))));
    frame.reading.tests.push((None, ends.into_iter().flatten().collect()));
    Some(frame.noting(Feature::GroupTest, 1.0))
}

fn is_unwelcome(quantity: &Quantity, sheet: &Sheet, head: &Head<Quantity>) -> bool {
    // A ratio is as welcome as what is divided, whatever it is called.
    if let Quantity::Formula(top, Operator::Divide, _) | Quantity::Percent(top, _) = quantity.plain() {
        return top.columns().first().is_some_and(|name| columns::is(name, Trait::Unwelcome));
    }
    columns::is(&sheet.said(&head.span), Trait::Unwelcome)
        || quantity
            .operand()
            .is_some_and(|operand| operand.columns().iter().any(|column| columns::is(&column.name, Trait::Unwelcome)))
}

pub fn rank<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let is_bad = frame.measures.first().is_some_and(|measure| is_unwelcome(&measure.value, sheet, measure));
    let cues: Vec<_> = sheet.cues().filter(|(cue, _)| is_rank(*cue)).collect();
    let end_of = |(cue, span): &(Cue, std::ops::Range<usize>)| match cue {
        Cue::Top(_) if is_bad && sheet.word(span.start) == "best" => End::Low,
        Cue::Top(end) | Cue::Most(end) | Cue::Commonest(end) | Cue::Extreme(end) => *end,
        _ if is_bad => End::High,
        _ => End::Low,
    };
    // In "the top 3 with the lowest", the second word says which end.
    let ends: Vec<End> = cues
        .iter()
        .filter(|(cue, _)| {
            cues.len() == 1
                || *cue != Cue::Top(End::High)
                || cues.iter().any(|(other, _)| matches!(other, Cue::Top(End::Low) | Cue::Worst))
        })
        .map(end_of)
        .collect();
    let end = ends.first().copied().or(cues.first().map(end_of));
    let limits: Vec<_> = sheet
        .phrases
        .iter()
        .filter_map(|phrase| if let Item::Limit(count) = phrase.item { Some((count, &phrase.span)) } else { None })
        .collect();
    if ends.iter().any(|other| Some(*other) != end) || limits.len() > 1 {
        return Vec::new();
    }
    if let Some((_, span)) = limits.first() {
        let is_beside =
            cues.iter().any(|(_, cue)| cue.end == span.start || (span.end..span.end + 2).contains(&cue.start));
        let counts_groups = frame.groups.iter().any(|group| (span.end..span.end + 3).contains(&group.span.start));
        let is_open = frame.is_change() || counts_groups && (end.is_some() || sheet.is_sorted());
        frame.note(Feature::SkipNumber, !is_beside && !is_open);
    } else if end.is_none() {
        return vec![frame];
    }
    // "top 5 countries" is no change to a single figure.
    let names_ranked = limits.iter().any(|(_, span)| sheet.grammar.lattice.is_plural(span.end));
    let is_figure = sheet.setting.widget.is_some_and(|widget| widget.query.dimensions.is_empty());
    if frame.groups.is_empty() && (!frame.is_change() || names_ranked && is_figure) || frame.reading.is_plot {
        return Vec::new();
    }
    let is_subject = |group: &Head<Grouping>| !group.is_grouped_by();
    let is_plural = frame.groups.iter().any(|group| {
        is_subject(group)
            && !group.span.is_empty()
            && !group.follows(&[Cue::In])
            && sheet.grammar.lattice.is_plural(group.span.end - 1)
    });
    let says_top = cues.iter().any(|(cue, _)| matches!(cue, Cue::Top(_) | Cue::Worst));
    let count = limits.first().map(|(count, _)| *count);
    let is_extreme = cues.iter().all(|(cue, _)| matches!(cue, Cue::Extreme(_) | Cue::Most(_)));
    frame.note(
        Feature::UnrankedThing,
        if frame.groups.iter().any(is_subject) || count.is_some() || frame.is_change() {
            0.0
        } else if is_extreme {
            1.0
        } else {
            0.3
        },
    );
    let ranked = |frame: &Frame<'a>, count, within| {
        let mut frame = frame.clone();
        frame.reading.ranking = Some(Ranking { end, count, within });
        frame
    };
    let is_one_thing = frame.groups.len() > 1
        && super::lowering::are_one_thing(frame.reading.dataset, frame.groups.iter().map(|group| &group.value));
    if frame.groups.len() < 2
        && !(frame.is_change() && frame.groups.iter().any(|group| group.follows(&[Cue::Each, Cue::Per])))
        || is_one_thing
    {
        let usual = (count.is_none() && says_top && (is_plural || frame.groups.iter().all(|group| !is_subject(group))))
            .then_some(USUAL_TOP);
        frame.reading.guesses.extend(usual.map(|_| format!("No number was given, so at most {USUAL_TOP} are shown.")));
        return vec![ranked(&frame, count.or(usual), None)];
    }
    let mut frames = vec![
        ranked(&frame, count, None)
            .noting(Feature::RankOfPairs, if frame.groups.iter().all(is_subject) { 0.3 } else { 1.0 }),
    ];
    for (place, group) in frame.groups.iter().enumerate().filter(|_| frame.groups.len() <= 2) {
        let other = frame.groups.get(1 - place);
        let doubt = if group.follows(&[Cue::Each, Cue::Per]) {
            0.0
        } else if group.is_grouped_by() {
            1.0
        } else {
            3.0
        } + f32::from(other.is_some_and(|other| other.follows(&[Cue::Each])));
        let keep = count.unwrap_or(if is_plural && says_top { 3 } else { 1 });
        frames.push(ranked(&frame, Some(keep), Some(group.value.clone())).noting(Feature::RankWithinUnmarked, doubt));
        // "monthly sales for the top 5 products".
        if let (Some(count), Some(measure), true, false) =
            (count, frame.measures.last(), is_subject(group), frame.is_change())
        {
            let mut among = frame.clone();
            let is_object = group.follows(&[Cue::In, Cue::Of, Cue::From]) && measure.span.start > 0
                || group.follows(&[Cue::In, Cue::Of]);
            among.reading.among = Some(Members {
                grouping: group.value.clone(),
                measure: measure.value.clone(),
                bounds: Vec::new(),
                top: Some((end.unwrap_or(End::High), count)),
            });
            among.groups[place].lead = vec![Cue::Split];
            among.measures.truncate(among.measures.len().saturating_sub(1).max(1));
            frames.push(among.noting(Feature::Among, if is_object { 0.0 } else { 4.0 }));
        }
    }
    frames
}

/// The words of the sorting clause say whether it is by the keys or by the figures.
pub fn sort<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let Some((_, opening)) =
        sheet.cues().find(|(cue, _)| matches!(cue, Cue::Sort | Cue::Direction(_) | Cue::Alphabetical))
    else {
        let has_axis = sheet.cues().any(|(cue, span)| {
            matches!(cue, Cue::Axis(_)) && !sheet.said(&span).starts_with(['x', 'y', 'h', 'v'])
                || matches!(cue, Cue::Axis(_)) && span.len() == 1 && frame.reading.look.kind.is_none()
        });
        return if has_axis { Vec::new() } else { vec![frame] };
    };
    if frame.groups.is_empty() && !frame.is_change() {
        return Vec::new();
    }
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    let direction = sheet.cues().find_map(|(cue, _)| if let Cue::Direction(end) = cue { Some(end) } else { None });
    let is_noun = direction.is_none()
        && !sheet.has(Cue::Alphabetical)
        && matches!(&*sheet.said(&opening), "order" | "ordered" | "ordering" | "sort");
    if is_noun && !frame.measures.iter().any(|measure| measure.follows(&[Cue::By])) && !frame.is_change() {
        return Vec::new();
    }
    let breaks = |index: &usize| {
        stakes[*index].joints.iter().any(|cue| matches!(cue, Cue::Comma | Cue::Stop | Cue::And))
            && sheet.phrase_at(*index).is_none()
    };
    let start =
        (0..opening.start).rev().find(breaks).filter(|start| opening.start - start < 9).unwrap_or(opening.start);
    let is_key = |index: usize| {
        let is_cue = |test: fn(Cue) -> bool| {
            lattice
                .links
                .iter()
                .any(|link| link.span.contains(&index) && matches!(link.sense, Sense::Cue(cue) if test(cue)))
        };
        let touches =
            |name: &str| lattice.touches[index].iter().any(|(column, doubt)| column.name == name && *doubt < 0.3);
        let own = sheet
            .setting
            .widget
            .filter(|_| frame.is_change())
            .into_iter()
            .flat_map(|widget| &widget.query.dimensions)
            .map(|by| by.column());
        let mut keys =
            frame.groups.iter().filter_map(|group| group.value.column()).map(|column| &*column.0.name).chain(own);
        match sheet.phrase_at(index).map(|phrase| &phrase.item) {
            Some(Item::Cue(Cue::Sort | Cue::Direction(_) | Cue::Kind(_))) => None,
            Some(Item::Measure(_)) => Some(false),
            _ if is_cue(|cue| matches!(cue, Cue::Axis(Axis::Values) | Cue::Count | Cue::Aggregate(_))) => Some(false),
            _ if is_cue(|cue| matches!(cue, Cue::Axis(Axis::Keys) | Cue::Period(_) | Cue::OverTime | Cue::Part(_)))
                || keys.any(touches) =>
            {
                Some(true)
            }
            _ => None,
        }
    };
    let last_by = (start..stakes.len()).rfind(|index| sheet.word(*index) == "by");
    let by_keys = sheet.has(Cue::Alphabetical)
        || last_by
            .and_then(|by| (by..stakes.len()).find_map(is_key))
            .or_else(|| {
                (start..stakes.len())
                    .find_map(is_key)
                    .filter(|_| direction.is_some() && (start < opening.start || opening.start > 0))
            })
            .unwrap_or(false);
    let is_worst_first = sheet.cues().any(|(_, span)| sheet.said(&span) == "worst first")
        && frame.measures.first().is_some_and(|measure| {
            !is_unwelcome(&measure.value, sheet, measure) && !matches!(measure.value, Quantity::Rate(_))
        });
    let sort = match (by_keys, direction) {
        (true, Some(End::High)) => Sort::KeysDescending,
        (true, Some(End::Low) | None) => Sort::KeysAscending,
        (false, Some(End::Low)) => Sort::Smallest,
        (false, _) if is_worst_first => Sort::Smallest,
        (false, Some(End::High) | None) => Sort::Largest,
    };
    if frame.reading.ranking.as_ref().is_none_or(|ranking| ranking.end.is_none())
        && frame.reading.look.kind != Some(Kind::Scatter)
    {
        frame.reading.look.sort = Some(sort);
    }
    // A key that is named only to sort by is nothing new.
    if let Some(widget) =
        sheet.setting.widget.filter(|_| frame.is_change() && by_keys && widget_has_one_grouping(sheet))
    {
        frame.groups.retain(|group| {
            widget
                .query
                .dimensions
                .iter()
                .all(|by| group.value.column().is_some_and(|column| column.name != by.column()))
        });
    }
    vec![frame]
}

fn widget_has_one_grouping(sheet: &Sheet) -> bool {
    sheet.setting.widget.is_some_and(|widget| widget.query.dimensions.len() == 1)
}
