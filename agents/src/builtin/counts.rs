//! Decides what "how many" counts: rows, or the different values of a column.

use chalkline_spec::{Aggregate, Calculation, Column, DataType, Grain, Kind, Measure, Role};

use super::catalogue::EXACT;
use super::cue::{Cue, Link};
use super::sentence::{Piece, Reduction, Sentence, Term};
use super::vocabulary::Trait;
use super::{columns, dates, measures};

/// "how many orders", "number of different cities", "customer count".
pub fn count<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let dataset = sentence.catalogue.dataset;
    let is_counter =
        |place| matches!(sentence.cue(place), Some(Cue::Aggregate(Aggregate::Count | Aggregate::DistinctCount)));
    if !is_counter(index) {
        return None;
    }
    let mut next = index;
    while is_counter(next) || sentence.links(next, &[Link::Of]) || sentence.cue(next) == Some(Cue::All) {
        next += 1;
    }
    let is_distinct = (index..next).any(|place| sentence.cue(place) == Some(Cue::Aggregate(Aggregate::DistinctCount)));
    if sentence.pieces[index].words == "different" && !is_counter(index + 1) {
        return Some(Reduction::dropping(index));
    }
    let counted = |place: usize| match sentence.term(place)? {
        Term::Rows => Some((Term::Measure(measures::rows(dataset)), None)),
        Term::Column(column) => Some(count_of(sentence, place, column, is_distinct)),
        Term::Cue(Cue::Period(Grain::Day)) if place > index => {
            let time = dates::time_column(sentence).filter(|time| time.data_type == DataType::Date)?;
            let days =
                Measure { name: "Days".to_owned(), ..measures::aggregate(dataset, Aggregate::DistinctCount, time) };
            Some((Term::Measure(days), None))
        }
        _ => None,
    };
    if let Some((term, guess)) = counted(next) {
        return Some(Reduction::new(index..next + 1, term).guessing(guess));
    }
    // In "how many Corporate orders", the noun is counted where it stands.
    let noun = (next..sentence.pieces.len()).find(|place| !matches!(sentence.term(*place), Some(Term::Condition(_))));
    if let Some((place, (term, guess))) = noun.and_then(|place| Some((place, counted(place)?))) {
        return Some(Reduction::new(place..place + 1, term).guessing(guess));
    }
    if noun.is_some_and(|place| matches!(sentence.term(place), Some(Term::Measure(_)))) {
        return Some(Reduction::dropping(index));
    }
    let before = index.wrapping_sub(1);
    let is_bare = !sentence.pieces[index].words.starts_with("how");
    let is_countable = sentence.column(before).is_none_or(|column| {
        let is_only_number = columns::is_level(column)
            && sentence.pieces.iter().filter_map(Piece::column).filter(|column| columns::is_quantity(column)).count()
                == 1;
        !is_only_number
            && (is_distinct
                || column.role != Role::Dimension
                || columns::is_quantity(column)
                || columns::entity(column).is_some()
                || columns::row_label(dataset) == Some(column))
    });
    Some(match counted(before).filter(|_| is_bare && is_countable) {
        Some((term, guess)) => Reduction::new(before..index + 1, term).guessing(guess),
        None if is_distinct => return None,
        None => Reduction::new(index..index + 1, Term::Measure(measures::rows(dataset))),
    })
}

fn count_of<'a>(
    sentence: &Sentence<'a>,
    place: usize,
    column: &'a Column,
    is_distinct: bool,
) -> (Term<'a>, Option<String>) {
    let dataset = sentence.catalogue.dataset;
    let different = measures::how_many(dataset, column);
    // A chart of "the number of carriers" needs something along it: how often each occurs.
    let is_drawn = sentence
        .has_any(|term| matches!(term, Term::Cue(Cue::Kind(Kind::Bar | Kind::Pie | Kind::Line) | Cue::ColumnChart)));
    let is_key = |term: &Term| match term {
        Term::Column(other) => *other != column && (!columns::is_quantity(other) || columns::is_level(other)),
        term => matches!(term, Term::Cue(Cue::Period(_) | Cue::Every(_) | Cue::Part(_) | Cue::OverTime | Cue::Bins)),
    };
    let is_number =
        columns::is_quantity(column) && sentence.pieces[place].score < EXACT && columns::is(&column.name, Trait::Label);
    if is_drawn
        && !sentence.has_any(is_key)
        && !sentence.pieces.iter().skip(place + 1).any(|piece| piece.column().is_some_and(|other| other != column))
        && !columns::is_quantity(column)
    {
        return (Term::Column(column), None);
    }
    if is_distinct || is_number {
        return (Term::Measure(different), None);
    }
    // "number of rooms" is a column of its own.
    if columns::is_quantity(column) || column.role == Role::Time && !column.data_type.is_date() {
        return (Term::Column(column), None);
    }
    let is_also_grouping =
        (0..sentence.pieces.len()).any(|other| other != place && sentence.column(other) == Some(column));
    if is_also_grouping && (column.role != Role::Identifier || sentence.pieces[place].score == EXACT) {
        return (Term::Measure(measures::rows(dataset)), None);
    }
    let is_row = columns::row_label(dataset) == Some(column)
        && columns::entity(column).is_none()
        && columns::main_time(dataset).is_none_or(|time| !time.data_type.is_date());
    if is_row && column.profile.distinct < dataset.rows {
        let guess = format!(
            "Each row counts once, even where {} repeats. Say “different” to count each value once.",
            column.name
        );
        return (Term::Measure(Measure { calculation: Calculation::rows(), ..different }), Some(guess));
    }
    (Term::Measure(different), None)
}
