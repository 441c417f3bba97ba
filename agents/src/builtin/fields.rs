//! Decides, for each column in a sentence, whether it is measured or grouped by.

use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, DataType, DatePart, Dimension, Grain, Kind, Measure, Role,
};

use super::catalogue::EXACT;
use super::cue::{Axis, Cue, Link, Rank};
use super::reading::{Reading, Refusal, distinct};
use super::sentence::{Sentence, Term};
use super::vocabulary::{self, Trait};
use super::{change, columns, dates, measures, scales};

const GROUPING: [Link; 4] = [Link::By, Link::Per, Link::Split, Link::Which];
const UNSUMMARISED: &str = "Setting one quantity against another needs a scatter plot of just those two. \
    Ask for one, or for the average of one by the other";

const FEW_DATES: u64 = 60;

#[derive(Clone, Copy)]
pub enum Bins {
    Width(f64),
    Count(f64),
}

/// Takes "bins of 50" or "8 buckets" out of the sentence.
pub fn take_bins(sentence: &mut Sentence) -> Option<Bins> {
    let cue = sentence.find(Cue::BinWidth).or_else(|| sentence.find(Cue::Bins))?;
    let beside = [sentence.past(cue + 1, &[Link::Of, Link::Is]), cue.wrapping_sub(1)];
    let (index, number) =
        beside.into_iter().find_map(|index| Some((index, sentence.number(index).filter(|n| *n > 0.0)?)))?;
    let bins = if sentence.cue(cue) == Some(Cue::BinWidth) { Bins::Width(number) } else { Bins::Count(number) };
    sentence.pieces[cue].term = Term::Cue(Cue::Bins);
    sentence.pieces.remove(index);
    Some(bins)
}

/// Whether the piece follows "by", or continues a list that does.
fn is_led(sentence: &Sentence, index: usize) -> bool {
    let before = (0..index)
        .rev()
        .find(|place| !matches!(sentence.term(*place), Some(Term::Cue(Cue::Link(Link::Of) | Cue::All))));
    before.is_some_and(|before| {
        let is_key = sentence.column(index).is_none_or(|column| column.role != Role::Measure);
        sentence.links(before, &GROUPING)
            || sentence.cue(before) == Some(Cue::Axis(Axis::Keys))
            || (is_key
                && sentence.links(before, &[Link::And, Link::Comma])
                && before > 0
                && is_led(sentence, before - 1))
    })
}

pub fn assign(sentence: &Sentence, bins: Option<Bins>, reading: &mut Reading) -> Result<(), Refusal> {
    let dataset = sentence.catalogue.dataset;
    let is_ranked = sentence.has_any(|term| matches!(term, Term::Cue(Cue::Rank(..))));
    let mut measured: Vec<(usize, Measure)> = Vec::new();
    let mut grouped: Vec<(usize, Dimension)> = time(sentence, reading)?;
    let (mut numbers, mut things) = (Vec::new(), Vec::new());
    for (index, piece) in sentence.pieces.iter().enumerate() {
        let is_led = is_led(sentence, index);
        match &piece.term {
            Term::Measure(measure) => measured.push((index, measure.clone())),
            Term::Column(column) if column.data_type.is_date() => {}
            Term::Column(column) => match measures::says_yes(column) {
                Some(yes) if !is_led && reading.look.kind != Some(Kind::Pie) && !sentence.has(Cue::Distribution) => {
                    measured.push((index, measures::rate(dataset, &yes)));
                }
                None if columns::is_quantity(column) => numbers.push((index, *column)),
                None if !is_led && is_thing(sentence, index, column) => things.push((index, *column)),
                Some(_) | None => grouped.push((index, Dimension::of(&column.name))),
            },
            _ => {}
        }
    }
    reading.states_calculation = !measured.is_empty();
    // A column that is named again, as in "sorted by price", is the same field.
    numbers.retain(|(_, column)| {
        !measured.iter().any(|(_, measure)| measure.calculation.columns().contains(&&*column.name))
    });
    numbers = numbers
        .iter()
        .enumerate()
        .filter(|(place, (_, column))| numbers[..*place].iter().all(|(_, other)| other != column))
        .map(|(_, number)| *number)
        .collect();

    let is_spread =
        sentence.has(Cue::Distribution) || sentence.has(Cue::Bins) || reading.look.kind == Some(Kind::Histogram);
    let binned = |column: &Column| match bins {
        Some(Bins::Width(width)) => Dimension::Bins { column: column.name.clone(), width },
        Some(Bins::Count(count)) => scales::bins(column, count),
        None => scales::bins(column, scales::USUAL_BINS),
    };
    let is_for_each_row =
        (0..sentence.pieces.len()).any(|index| sentence.term(index) == Some(&Term::Rows) && is_led(sentence, index));
    let only_counts =
        !measured.is_empty() && measured.iter().all(|(_, measure)| measure.calculation == Calculation::rows());
    let is_drawn = reading.look.kind.is_some_and(|kind| !matches!(kind, Kind::Kpi | Kind::Table));
    let mut raw: Vec<&Column> = Vec::new();
    for (index, column) in numbers.iter().copied() {
        let has_other_measure = reading.states_calculation
            || numbers.iter().any(|(other, number)| *other != index && (*other < index || !columns::is_level(number)));
        let has_grouping = !grouped.is_empty() || !things.is_empty() || is_for_each_row;
        let is_led = is_led(sentence, index);
        let ranks_by = is_led && (is_ranked || sentence.has(Cue::Sort)) && has_grouping;
        let adds_up = columns::adds_up(dataset, column);
        let is_scored = columns::is(&column.name, Trait::Graded);
        let is_key = columns::is_level(column)
            && !ranks_by
            && match is_led {
                true => has_other_measure || !has_grouping || !(adds_up || is_scored),
                false if adds_up => is_spread && !has_grouping,
                false if is_scored => {
                    is_spread
                        || reading.look.share
                        || reading.look.kind == Some(Kind::Pie)
                        || measured.iter().any(|(_, measure)| measure.calculation == Calculation::rows())
                }
                false if column.role == Role::Dimension => true,
                false => (is_spread || has_other_measure) && !has_grouping,
            };
        let is_counted_by = is_led
            && !has_other_measure
            && !is_ranked
            && (!has_grouping || sentence.has_any(|term| *term == Term::Rows));
        let is_only_field = numbers.len() == 1 && !reading.states_calculation;
        let is_spread_out =
            is_spread && is_only_field && (!has_grouping || !adds_up && reading.look.kind != Some(Kind::Histogram));
        let has_bands = is_spread || columns::is(&column.name, Trait::Banded);
        let groups_a_measure = is_led && !ranks_by && (reading.states_calculation || has_other_measure && has_bands);
        let is_lone_bar =
            reading.look.kind == Some(Kind::Bar) && is_only_field && !has_grouping && !sentence.has(Cue::It);
        let is_opposed = sentence.has(Cue::Link(Link::Versus)) || sentence.has(Cue::Link(Link::By));
        let is_tallied = only_counts && numbers.len() == 1 && !has_grouping && (is_drawn || is_opposed) && !is_ranked;
        // Along a line or a scatter plot, whole numbers keep their own places.
        let is_axis = matches!(reading.look.kind, Some(Kind::Line | Kind::Scatter))
            && !is_spread
            && !has_grouping
            && reading.states_calculation
            && (reading.look.kind == Some(Kind::Scatter)
                || column.data_type == DataType::Integer && column.profile.distinct <= 60);
        let is_key = is_key || is_axis;
        let is_spread = is_spread || is_tallied;
        let is_banded = is_tallied || is_spread_out || groups_a_measure || is_counted_by || is_lone_bar;
        if is_key && bins.is_none() {
            grouped.push((index, Dimension::of(&column.name)));
        } else if is_banded {
            grouped.push((index, if is_spread || bins.is_some() { binned(column) } else { scales::bins(column, 8.0) }));
        } else {
            let is_opposed = sentence.has(Cue::Link(Link::Versus))
                || sentence.has(Cue::Link(Link::Relation))
                || sentence.has(Cue::Link(Link::Compare));
            let are_totals = adds_up
                && raw.iter().all(|other| columns::adds_up(dataset, other))
                && !sentence.has(Cue::Link(Link::Relation));
            let is_listed = sentence.links(index.wrapping_sub(1), &[Link::And, Link::Comma])
                || reading.look.kind == Some(Kind::Table);
            if !raw.is_empty()
                && !ranks_by
                && change::movements(sentence).is_empty()
                && reading.look.kind != Some(Kind::Scatter)
                && (is_led || (is_opposed || !is_listed) && !(are_totals && has_grouping && is_opposed))
            {
                return Err(UNSUMMARISED.to_owned());
            }
            raw.push(column);
            measured.push((if ranks_by { 0 } else { index }, bare(sentence, index, column, reading)));
        }
    }

    for (index, column) in things {
        let is_listed = sentence.links(index.wrapping_sub(1), &[Link::And, Link::Comma])
            || sentence.links(index + 1, &[Link::And, Link::Comma])
                && !sentence.links(index.wrapping_sub(1), &[Link::Of]);
        let is_ranked_thing = is_ranked && grouped.is_empty()
            || matches!(sentence.cue(index.wrapping_sub(1)), Some(Cue::Rank(Rank::Leaders, _)));
        let is_key = column.role == Role::Identifier && columns::is_nearly_unique(dataset, column);
        if is_ranked_thing || is_drawn && grouped.is_empty() {
            grouped.push((index, Dimension::of(&column.name)));
        } else if measured.is_empty()
            || (is_listed && (is_key || !grouped.is_empty()) && reading.look.kind != Some(Kind::Table))
        {
            measured.push((index, measures::how_many(dataset, column)));
        } else if !(is_key && measured.iter().all(|(place, _)| *place < index)
            || sentence.links(index.wrapping_sub(1), &[Link::Of]) && sentence.pieces[index].is_plural())
        {
            grouped.push((index, Dimension::of(&column.name)));
        }
    }
    let is_row_key = |index: usize| {
        sentence.term(index) == Some(&Term::Rows) && (is_led(sentence, index) || (is_ranked && grouped.is_empty()))
    };
    if let Some(index) = (0..sentence.pieces.len()).find(|index| is_row_key(*index)).filter(|_| !measured.is_empty()) {
        let unique = dataset
            .columns
            .iter()
            .find(|column| column.role == Role::Identifier && column.profile.distinct == dataset.rows);
        let label = columns::row_label(dataset).or(unique);
        let label = label.ok_or_else(|| {
            format!("No column names each of the “{}”. Name a column to group by", sentence.typed(index..index + 1))
        })?;
        grouped.push((index, Dimension::of(&label.name)));
    }
    let names_rows = sentence.pieces.iter().find(|piece| piece.term == Term::Rows);
    if let Some(piece) = names_rows.filter(|_| measured.is_empty()) {
        if columns::is(&piece.words, Trait::Money) {
            return Err(format!("No one column holds “{}”. Name the column to add up", piece.words));
        }
        let is_sheet = piece.words.eq_ignore_ascii_case(&dataset.name) && !piece.is_plural();
        measured
            .extend((!is_sheet && (!grouped.is_empty() || reading.look.share)).then(|| (0, measures::rows(dataset))));
    }

    measured.sort_by_key(|(index, _)| *index);
    for (_, measure) in measured {
        if reading.measures.iter().all(|other| other.calculation != measure.calculation) {
            reading.measures.push(measure);
        }
    }
    if reading.aggregate.is_some_and(|function| {
        reading.measures.iter().any(|measure| {
            measures::function(measure) == Some(function)
                || function == Aggregate::Sum && measure.calculation.is_additive()
        })
    }) {
        reading.aggregate = None;
    }
    // Series come last: whatever follows "split by" or "coloured by".
    grouped
        .sort_by_key(|(index, _)| (sentence.part(index.saturating_sub(2)..*index).has(Cue::Link(Link::Split)), *index));
    reading.groupings = distinct(grouped.into_iter().map(|(_, grouping)| grouping));
    Ok(())
}

/// Whether the word is for the things that the column names, such as "orders", rather than for the column.
fn is_thing(sentence: &Sentence, index: usize, column: &Column) -> bool {
    let piece = &sentence.pieces[index];
    let is_label = columns::row_label(sentence.catalogue.dataset) == Some(column);
    piece.score < EXACT
        && (piece.is_plural() || column.role == Role::Identifier)
        && (columns::entity(column).is_some() || is_label)
}

/// A column of numbers that came with no aggregate beside it.
fn bare(sentence: &Sentence, index: usize, column: &Column, reading: &mut Reading) -> Measure {
    let dataset = sentence.catalogue.dataset;
    // "max price" may have been linked whole to a column of that name.
    let opening = sentence.pieces[index].words.split_once(' ').and_then(|(first, _)| vocabulary::cue(first));
    let extreme = opening.and_then(|cue| match cue {
        Cue::Aggregate(function @ (Aggregate::Min | Aggregate::Max)) => Some(function),
        _ => None,
    });
    // In "average price and weight", the aggregate carries on.
    let carried = match sentence.term(index.wrapping_sub(2)) {
        Some(Term::Measure(before)) if sentence.links(index - 1, &[Link::And, Link::Comma]) => {
            measures::function(before).filter(|function| !matches!(function, Aggregate::Sum | Aggregate::DistinctCount))
        }
        _ => None,
    };
    if let Some(function) = extreme.or(carried).or(reading.aggregate) {
        reading.states_calculation = true;
        return measures::aggregate(dataset, function, column);
    }
    let is_share = reading.look.share && change::movements(sentence).is_empty();
    if is_share || (reading.look.kind == Some(Kind::Pie) && !columns::is(&column.name, Trait::Averaged)) {
        return measures::aggregate(dataset, Aggregate::Sum, column);
    }
    let measure = measures::usual(dataset, column);
    if measures::function(&measure) == Some(Aggregate::Mean) {
        reading.guesses.push(format!("{} is averaged. Say “total” to add it up.", column.name));
    }
    measure
}

/// The groupings by time, with where each stands in the sentence.
fn time(sentence: &Sentence, reading: &mut Reading) -> Result<Vec<(usize, Dimension)>, Refusal> {
    let dataset = sentence.catalogue.dataset;
    let is_ranked = sentence.has_any(|term| matches!(term, Term::Cue(Cue::Rank(..))));
    let (mut grains, mut parts, mut loose) = (Vec::new(), Vec::new(), None);
    for (index, piece) in sentence.pieces.iter().enumerate() {
        match &piece.term {
            // In "what share of days", the days are the rows.
            Term::Cue(Cue::Period(Grain::Day)) if piece.is_plural() && !is_led(sentence, index) && !is_ranked => {}
            Term::Cue(Cue::Period(grain) | Cue::Every(grain)) => grains.push((index, *grain)),
            Term::Cue(Cue::Part(part)) => parts.push((index, *part)),
            Term::Cue(Cue::OverTime) => loose = loose.or(Some(index)),
            Term::Column(column) if column.data_type.is_date() => loose = loose.or(Some(index)),
            _ => {}
        }
    }
    let Some(first) =
        grains.iter().map(|(index, _)| *index).chain(parts.iter().map(|(index, _)| *index)).chain(loose).min()
    else {
        return Ok(Vec::new());
    };
    let named_for = |grain: Grain| {
        dataset
            .columns
            .iter()
            .find(|column| column.name.eq_ignore_ascii_case(grain.noun()) && !column.data_type.is_date())
    };
    let column = dates::time_column(sentence);
    if let Some(named) = grains
        .first()
        .and_then(|(_, grain)| named_for(*grain))
        .filter(|_| column.is_none_or(|column| !column.data_type.is_date()))
    {
        return Ok(vec![(first, Dimension::of(&named.name))]);
    }
    let is_along_number = sentence.pieces.iter().enumerate().any(|(index, piece)| {
        is_led(sentence, index)
            && piece.column().is_some_and(|column| column.data_type == DataType::Integer && !columns::is_level(column))
    });
    let follows_column = sentence.column(first.wrapping_sub(1)).is_some() && sentence.pieces[first].words == "time";
    if column.is_none() && grains.is_empty() && parts.is_empty() && (is_along_number || follows_column) {
        return Ok(Vec::new());
    }
    let Some(column) = column else {
        return Err(match dataset.columns.iter().any(columns::is_headed_by_year) {
            true => format!(
                "{} holds each year in a column of its own, which cannot be charted over time yet. Name one year",
                dataset.name
            ),
            false => format!("{} has no column of dates. Group by a category instead", dataset.name),
        });
    };
    let is_named = sentence.pieces.iter().any(|piece| piece.column() == Some(column));
    reading.guesses.extend(dates::which_time(dataset, column).filter(|_| !is_named));
    let finest = if column.data_type.is_date() { column.profile.cadence.unwrap_or(Grain::Day) } else { Grain::Year };
    let needed = grains
        .iter()
        .map(|(_, grain)| *grain)
        .chain(parts.iter().map(|(_, part)| if *part == DatePart::Weekday { Grain::Day } else { Grain::Month }));
    if let Some(grain) = needed.min().filter(|grain| *grain < finest && finest > Grain::Week) {
        return Err(format!(
            "{} holds whole {}s, so it cannot be shown by {}",
            column.name,
            finest.noun(),
            grain.noun()
        ));
    }
    if !column.data_type.is_date() {
        return Ok(vec![(first, Dimension::of(&column.name))]);
    }
    let name = || column.name.clone();
    let period = |grain| Dimension::period(name(), grain);
    let mut groupings: Vec<_> =
        parts.iter().map(|(index, part)| (*index, Dimension::Part { column: name(), part: *part })).collect();
    let mut asked = distinct(grains.iter().map(|(_, grain)| *grain));
    asked.sort();
    match asked[..] {
        [] if !parts.is_empty() => {}
        [] if is_ranked => groupings.push((first, period(finest))),
        // A few dates that are asked for by name are shown as they are.
        [] if is_named
            && !sentence.has(Cue::OverTime)
            && column.profile.distinct <= FEW_DATES
            && column.data_type == DataType::Date
            && finest == Grain::Day =>
        {
            groupings.push((first, Dimension::of(name())))
        }
        [] => {
            let condition = |term: &Term| if let Term::Condition(clause) = term { Some(clause.clone()) } else { None };
            let filters: Vec<Clause> = sentence.pieces.iter().filter_map(|piece| condition(&piece.term)).collect();
            groupings.push((first, scales::over_time(column, &filters)));
        }
        [grain] => groupings.push((first, period(grain))),
        [Grain::Month, Grain::Year] if sentence.has(Cue::Link(Link::Split)) => {
            groupings.extend([
                (0, Dimension::Part { column: name(), part: DatePart::MonthOfYear }),
                (first, period(Grain::Year)),
            ]);
        }
        [grain, Grain::Year] if grain > Grain::Day => groupings.push((first, period(grain))),
        [..] => return Err("A chart can have one length of period. Name just one".to_owned()),
    }
    Ok(groupings)
}
