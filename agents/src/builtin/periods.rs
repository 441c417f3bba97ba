//! Finds the groupings by time that a sentence asks for.

use chalkline_spec::{Clause, DataType, DatePart, Dimension, Grain};

use super::cue::{Cue, Link};
use super::fields::is_led;
use super::reading::{Reading, Refusal, distinct};
use super::sentence::{Sentence, Term};
use super::{columns, dates, scales};

const FEW_DATES: u64 = 60;

/// The groupings by time, with where each stands in the sentence.
pub fn time(sentence: &Sentence, reading: &mut Reading) -> Result<Vec<(usize, Dimension)>, Refusal> {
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
