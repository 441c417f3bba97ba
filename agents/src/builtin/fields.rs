//! Decides, for each column in a sentence, whether it is measured or grouped by.

use chalkline_spec::meaning::{Certainty, Nature};
use chalkline_spec::{Aggregate, Calculation, Column, DataType, Dimension, Kind, Measure, Role};

use super::catalogue::EXACT;
use super::cue::{Axis, Cue, Link, Rank};
use super::periods::time;
use super::reading::{Reading, Refusal, distinct};
use super::sentence::{Sentence, Term};
use super::vocabulary::{self, Trait};
use super::{change, columns, measures, scales, units};

const GROUPING: [Link; 4] = [Link::By, Link::Per, Link::Split, Link::Which];
const UNSUMMARISED: &str = "Setting one quantity against another needs a scatter plot of just those two. \
    Ask for one, or for the average of one by the other";

/// Whole numbers with no more values than this are grouped by as they are, and not in bins.
const FEW_NUMBERS: u64 = 20;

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
pub fn is_led(sentence: &Sentence, index: usize) -> bool {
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
    // A column that is named again, as in "sorted by price", is the same field. One that is listed beside a formula
    // which uses it, as in "cost and margin", is not.
    numbers.retain(|(index, column)| {
        let is_listed = [index.wrapping_sub(1), index + 1]
            .iter()
            .any(|beside| sentence.links(*beside, &[Link::And, Link::Comma, Link::Versus]));
        !measured
            .iter()
            .map(|(_, measure)| measure.calculation.columns())
            .any(|used| used.contains(&&*column.name) && (!is_listed || used.iter().all(|name| *name == column.name)))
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
        let adds_up = column.adds_up();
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
        let is_few = column.data_type == DataType::Integer && column.profile.distinct <= FEW_NUMBERS;
        let is_key = is_key || is_axis || is_few && !is_spread && (groups_a_measure || is_counted_by || is_tallied);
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
            let are_totals =
                adds_up && raw.iter().all(|other| other.adds_up()) && !sentence.has(Cue::Link(Link::Relation));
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
        // In "the cost for female patients", the patients are the rows that the condition keeps.
        let is_narrowed = |place| matches!(sentence.term(place), Some(Term::Condition(_)));
        let is_population = sentence.pieces[index].is_plural()
            && measured.iter().any(|(place, _)| *place < index)
            && (is_narrowed(index.wrapping_sub(1))
                || is_narrowed(sentence.past(index + 1, &[Link::Of, Link::Who, Link::Is, Link::From])));
        if is_population && !is_ranked {
            continue;
        }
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
    if is_share
        || (reading.look.kind == Some(Kind::Pie)
            && !matches!(column.meaning.nature(), Some(Nature::Rate | Nature::Price | Nature::Ratio { .. })))
    {
        return measures::aggregate(dataset, Aggregate::Sum, column);
    }
    if reading.look.kind == Some(Kind::Box) {
        return measures::literal(dataset, Aggregate::Median, column);
    }
    let conditions =
        sentence.pieces.iter().filter_map(|piece| if let Term::Condition(it) = &piece.term { Some(it) } else { None });
    let indicator = units::picked(column, conditions);
    let measure = match indicator {
        Some(label) => units::of_indicator(dataset, column, label),
        None if units::has_readings(dataset, column) => measures::aggregate(dataset, Aggregate::Mean, column),
        None => measures::usual(dataset, column),
    };
    let is_guess = column.meaning.nature.as_ref().is_some_and(|nature| nature.certainty == Certainty::Guessed);
    reading.guesses.extend(match measures::function(&measure) {
        Some(Aggregate::Mean) if column.meaning.nature() == Some(&Nature::Rate) => {
            Some(format!("{} is averaged.", column.name))
        }
        Some(Aggregate::Mean) => Some(format!("{} is averaged. Say “total” to add it up.", column.name)),
        Some(Aggregate::Sum) if is_guess => {
            Some(format!("{} is added up. Say “average” if it has no total.", column.name))
        }
        _ => None,
    });
    measure
}
