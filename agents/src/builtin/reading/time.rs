//! Chooses the column that dates and periods are about.

use chalkline_spec::{Clause, Condition, DataType, DatePart, Grain, Test};

use super::View;
use super::calendar::{Calendar, rolling};
use super::frame::{Frame, Sheet};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::words::distinct;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Item, Quantity, Stretch, When};
use crate::builtin::link::{Field, Moment, Sense};
use crate::builtin::reading::Reading;
use crate::builtin::schema::columns;

const MOST_DATES: usize = 4;

/// One frame for each date that may be meant.
pub fn bind<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let dataset = frame.reading.dataset;
    let named: Vec<Field> = sheet
        .phrases
        .iter()
        .filter_map(|phrase| if let Item::Dated(column) = phrase.item { Some(column) } else { None })
        .collect();
    frame.reading.names_date = frame.groups.iter().any(|group| matches!(group.value, Grouping::Period(Some(_), None)))
        && !sheet.phrases.iter().any(|phrase| phrase.item == Item::Group(Grouping::Period(None, None)));
    let is_unbound = |grouping: &Grouping| grouping.is_dated() && grouping.column().is_none();
    let mut measures: Vec<Quantity> = frame.measures.iter().map(|measure| measure.value.clone()).collect();
    let is_open = frame.groups.iter().any(|group| is_unbound(&group.value))
        || measures.iter_mut().filter_map(inner_grouping).any(|grouping| is_unbound(grouping))
        || frame.whens.iter().any(|when| when.value.column.is_none())
        || matches!(frame.reading.view, Some(View::Change { .. } | View::Cohorts)) && !frame.has_time();
    let bound = frame
        .groups
        .iter()
        .filter_map(|group| group.value.column())
        .chain(frame.whens.iter().filter_map(|when| when.value.column))
        .find(|column| columns::is_time(column));
    if !is_open {
        // "by ship date" changes which date the periods are of.
        let idle = named.iter().filter(|column| Some(**column) != bound).count();
        frame.note(Feature::IdleDate, idle as f32 * if sheet.names_date_end() { 2.0 } else { 1.0 });
        return dated(frame, sheet, bound).into_iter().collect();
    }
    let shown = sheet.setting.widget.filter(|_| frame.is_change()).and_then(|widget| {
        let keys = widget.query.dimensions.iter().chain(widget.query.clauses().map(|clause| &clause.field));
        keys.filter_map(|by| dataset.column(by.column())).find(|column| columns::is_time(column))
    });
    let main = bound.or(named.first().copied()).or(shown.or(sheet.grammar.lattice.highlights.time).map(Field));
    let cued = |column: Field| cues_for(column, &frame, sheet, &named);
    let mut times: Vec<(Field, (f32, f32))> = dataset
        .columns
        .iter()
        .filter(|column| columns::is_time(column) && column.profile.distinct > 0)
        .map(|column| (Field(column), cued(Field(column))))
        .collect();
    times.sort_by(|a, b| {
        (b.1.0 + b.1.1 + f32::from(Some(b.0) == main)).total_cmp(&(a.1.0 + a.1.1 + f32::from(Some(a.0) == main)))
    });
    let best = times.iter().map(|(_, (cued, _))| *cued).fold(0.0, f32::max);
    let shares = times.iter().map(|(_, (_, shares))| *shares).fold(0.0, f32::max);
    let mut frames = Vec::new();
    for (column, (cued, shared)) in times.iter().copied().take(MOST_DATES) {
        let mut frame = frame.clone();
        frame.note(Feature::DateCued, cued - best);
        frame.note(Feature::DateSharesWord, shared - shares);
        frame.note(
            Feature::DateNotMain,
            if Some(column) == main {
                0.0
            } else if cued > 0.0 {
                0.2
            } else {
                1.0 + columns::hops(dataset, &column) as f32
            },
        );
        frame.note(Feature::IdleDate, named.iter().filter(|other| **other != column).count() as f32);
        if cued == 0.0 && bound.is_none() && shown.is_none() {
            frame.reading.guesses.extend(columns::which_time(dataset, &column));
        }
        frames.extend(dated(frame, sheet, Some(column)));
    }
    // A change may also be between two columns or two values.
    let needs_none = matches!(frame.reading.view, Some(View::Change { against: None, .. }))
        && frame.whens.is_empty()
        && !frame.groups.iter().any(|group| group.value.is_dated());
    if times.is_empty() && needs_none { vec![frame] } else { frames }
}

fn inner_grouping<'q, 'a>(quantity: &'q mut Quantity<'a>) -> Option<&'q mut Grouping<'a>> {
    match quantity {
        Quantity::Across(_, _, grouping) | Quantity::Periods(grouping) => Some(grouping),
        Quantity::Formula(_, _, inner) | Quantity::Called(_, inner) => inner_grouping(inner),
        _ => None,
    }
}

/// How much the free words, and then those of other phrases, point to a column.
fn cues_for(column: Field, frame: &Frame, sheet: &Sheet, named: &[Field]) -> (f32, f32) {
    let lattice = &sheet.grammar.lattice;
    let (mut cued, mut shared) = (f32::from(named.contains(&column)), 0.0_f32);
    let anchors = || {
        frame
            .whens
            .iter()
            .map(|when| when.span.start)
            .chain(frame.groups.iter().filter(|group| group.value.is_dated()).map(|group| group.span.start))
    };
    let unsaid = |index: usize| {
        let own = lattice.links.iter().filter(|link| link.span.contains(&index) && link.sense == Sense::Column(column));
        own.map(|link| link.evidence.amount(Feature::Unsaid)).fold(1.0, f32::min)
    };
    for (index, touches) in lattice.touches.iter().enumerate() {
        let is_generic = lattice.is_period_word(index);
        let Some(doubt) = touches
            .iter()
            .filter(|(other, _)| *other == column && !is_generic)
            .map(|(_, doubt)| *doubt)
            .reduce(f32::min)
        else {
            continue;
        };
        if lattice.is_structural(index) && doubt > 0.15 && lattice.class(index).is_none() {
            continue;
        }
        let nearness = if anchors().any(|anchor| anchor.abs_diff(index) <= 2) { 1.0 } else { 0.7 };
        match sheet.phrase_at(index).map(|phrase| &phrase.item) {
            Some(Item::Measure(quantity)) if !quantity.is_count() => shared = shared.max(1.0 - 3.0 * doubt),
            Some(Item::Group(grouping)) if !grouping.is_dated() => shared = shared.max(0.5 - doubt),
            Some(Item::When(when)) if when.column.is_some() => {}
            _ if doubt >= 0.5 => shared = shared.max(0.3),
            _ => cued += (1.0 - doubt - 0.3 * unsaid(index)) * nearness,
        }
    }
    (cued.min(2.0), shared)
}

fn dated<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>, column: Option<Field<'a>>) -> Option<Frame<'a>> {
    frame.reading.time = column;
    let groupings = frame
        .groups
        .iter_mut()
        .map(|group| &mut group.value)
        .chain(frame.measures.iter_mut().filter_map(|measure| inner_grouping(&mut measure.value)));
    let Reading { view, ranking, among, .. } = &mut frame.reading;
    let shared =
        view.iter_mut().filter_map(|view| if let View::Share { within } = view { within.as_mut() } else { None });
    let groupings = groupings
        .chain(shared)
        .chain(ranking.iter_mut().filter_map(|ranking| ranking.within.as_mut()))
        .chain(among.iter_mut().map(|among| &mut among.grouping));
    for grouping in groupings {
        let (Grouping::Period(own, _) | Grouping::Part(own, _)) = grouping else { continue };
        let own = *own.get_or_insert(column?);
        match grouping {
            Grouping::Period(_, None | Some(Grain::Year)) if !own.data_type.is_date() => {
                *grouping = Grouping::Column(own)
            }
            Grouping::Part(_, DatePart::Hour) if own.data_type != DataType::DateTime => return None,
            _ if !own.data_type.is_date() => return None,
            _ => {}
        }
    }
    for (place, when) in std::mem::take(&mut frame.whens).into_iter().enumerate() {
        let own = when.value.column.or(column)?;
        let calendar = Calendar::of(&own, sheet.setting.today)?;
        let parts: Vec<Clause> =
            when.value.stretches.iter().map(|stretch| calendar.clause(*stretch, &when.value)).collect::<Option<_>>()?;
        frame.note(
            Feature::DateOutside,
            when.value.stretches.iter().any(|stretch| calendar.is_outside(*stretch, &when.value)),
        );
        frame.reading.guesses.extend(when.value.stretches.iter().filter_map(|stretch| {
            calendar.guess(*stretch, &when.value, sheet.grammar.lattice.typed(when.span.clone()))
        }));
        let relative = when.value.stretches.iter().zip(&parts).filter(|_| own.data_type.is_date());
        frame.reading.rolling.extend(relative.filter_map(|(stretch, clause)| rolling(*stretch, clause)));
        let condition = joined(parts, when.value.is_negated);
        let is_closed = |condition: &Condition| {
            condition.is_on(&own.name) && condition.clause().is_some_and(|clause| clause.test.listed().is_some())
        };
        frame.note(
            Feature::Contradiction,
            if is_closed(&condition)
                && frame.reading.conditions.iter().any(|other| is_closed(other) && *other != condition)
            {
                0.7
            } else {
                0.0
            },
        );
        frame.note(
            Feature::SkipOperator,
            when.follows(&[Cue::Compare])
                && sheet.word(when.led_from.wrapping_sub(1)) == "between"
                && !matches!(frame.reading.view, Some(View::Change { .. })),
        );
        match frame.measures.first_mut().filter(|_| frame.dated_part == Some(place)) {
            Some(whole) => whole.value = Quantity::Share(whole.value.clone().into(), condition),
            None => frame.reading.conditions.push(condition),
        }
    }
    Some(frame)
}

fn joined(mut parts: Vec<Clause>, is_negated: bool) -> Condition {
    let lists = parts
        .iter()
        .map(|part| part.test.listed().filter(|_| part.field == parts[0].field))
        .collect::<Option<Vec<_>>>();
    match lists.map(|lists| distinct(lists.concat())) {
        Some(keys) => Clause {
            field: parts.remove(0).field,
            test: if is_negated { Test::NoneOf(keys) } else { Test::OneOf(keys) },
        }
        .into(),
        None => {
            let any = if parts.len() == 1 {
                parts.remove(0).into()
            } else {
                Condition::Any(parts.into_iter().map(Into::into).collect())
            };
            if is_negated { any.negated() } else { any }
        }
    }
}

/// What tells some stretches apart.
pub fn grouping_of<'a>(when: &When<'a>) -> Option<Grouping<'a>> {
    Some(match when.stretches.first()? {
        Stretch::At(Moment::Days(days)) => Grouping::Period(when.column, Some(days.grain?)),
        Stretch::At(Moment::Months(first, last)) if first == last => Grouping::Period(when.column, Some(Grain::Month)),
        Stretch::At(Moment::Months(..)) => Grouping::Period(when.column, Some(Grain::Quarter)),
        Stretch::At(Moment::Weekday(_)) | Stretch::Range(Moment::Weekday(_), _) => {
            Grouping::Part(when.column, DatePart::Weekday)
        }
        Stretch::Back(grain, _) => Grouping::Period(when.column, Some(*grain)),
        _ => return None,
    })
}
