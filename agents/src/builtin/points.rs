//! Sees when a request sets one quantity against another, and keeps a scatter plot's axes through later changes.

use chalkline_spec::{Column, Dataset, Dimension, Kind, Measure, Query, Scatter, Widget};

use super::cue::{Axis, Cue, Link};
use super::reading::{Reading, Refusal, distinct};
use super::sentence::{Sentence, Term};
use super::vocabulary::Trait;
use super::{change, columns, measures};

/// With more values than this, a category names the points and does not colour them.
const MOST_COLOURS: u64 = 20;

/// Fills in a scatter plot if that is what the sentence asks for, and says whether it did.
pub fn assign(sentence: &Sentence, reading: &mut Reading) -> Result<bool, Refusal> {
    let dataset = sentence.catalogue.dataset;
    let is_asked = reading.look.kind == Some(Kind::Scatter);
    let named = distinct(sentence.pieces.iter().filter_map(|piece| piece.column()));
    // Numbers that only happen to run on like a key are amounts when someone relates them.
    let is_key_by_chance = |column: &Column| {
        column.data_type.is_number()
            && !columns::is_time(column)
            && !columns::is(&column.name, Trait::Key)
            && (is_asked || sentence.has(Cue::Link(Link::Relation)))
    };
    let is_amount =
        |column: &&Column| (columns::is_quantity(column) || is_key_by_chance(column)) && columns::yes(column).is_none();
    let (mut axes, mut others): (Vec<&Column>, Vec<&Column>) =
        named.iter().copied().partition(|column| is_amount(column) && !columns::is_level(column));
    let is_related = sentence.has(Cue::Link(Link::Relation));
    let is_bubbly = sentence.pieces.iter().any(|piece| piece.words.starts_with("bubble") || piece.words == "sized by");
    while axes.len() < 2 + usize::from(is_bubbly && others.len() > 1)
        && (is_asked || is_related && others.iter().all(|other| other.adds_up() || !is_amount(other)))
    {
        let Some(level) = others.iter().position(|other| is_amount(other) || is_asked && columns::is_time(other))
        else {
            break;
        };
        axes.push(others.remove(level));
    }
    axes.sort_by_key(|axis| named.iter().position(|column| column == axis));
    let is_summarised = sentence.has_any(|term| {
        matches!(
            term,
            Term::Measure(_) | Term::Cue(Cue::Rank(..) | Cue::Period(_) | Cue::Every(_) | Cue::Bins | Cue::Share)
        )
    });
    if let ([_, _, _], true, false) = (&axes[..], is_asked, is_summarised) {
        return bubbles(sentence, &axes, others, reading).map(|()| true);
    }
    if axes.len() < 3 && is_bubbly {
        reading.guesses.push("No third quantity is named, so the points are all one size.".to_owned());
    }
    let [first, second] = axes[..] else { return Ok(false) };
    if is_summarised || !(is_asked || reading.look.kind.is_none() && is_implied(sentence, [first, second], &others)) {
        return Ok(false);
    }
    let place =
        |column: &Column| sentence.pieces.iter().position(|piece| piece.column() == Some(column)).unwrap_or_default();
    let is_second_across = match sentence.find(Cue::Axis(Axis::Keys)) {
        Some(axis) => {
            place(second).abs_diff(axis) < place(first).abs_diff(axis)
                || place(first) < axis
                    && axis < place(second)
                    && sentence.find(Cue::Axis(Axis::Values)) < Some(place(first))
                    && sentence.has(Cue::Axis(Axis::Values))
        }
        None => !sentence.part(place(first)..place(second)).has(Cue::Link(Link::And)),
    };
    let [x, y] = if is_second_across { [second, first] } else { [first, second] };
    others.retain(|other| !columns::is_nearly_unique(dataset, other) && columns::row_label(dataset) != Some(other));
    others.sort_by_key(|other| other.profile.distinct <= MOST_COLOURS);
    let names_points = others.first().is_some_and(|other| other.profile.distinct > MOST_COLOURS);
    if others.len() > 1 + usize::from(names_points) {
        return Err("A scatter plot can be coloured or split by one column. Name just one".to_owned());
    }
    let keys = others.iter().map(|other| Dimension::of(&other.name));
    if names_points {
        (reading.groupings, reading.measures) =
            (keys.collect(), [x, y].map(|axis| measures::usual(dataset, axis)).to_vec());
    } else {
        reading.groupings = [x, y].map(|axis| Dimension::of(&axis.name)).into_iter().chain(keys).collect();
        reading.measures = vec![Measure::row_count()];
        if !is_asked && !is_related && !others.is_empty() && x.adds_up() {
            reading.guesses.push("Each point is one row. Say “as bars” to compare totals.".to_owned());
        }
    }
    (reading.look.kind, reading.aggregate, reading.states_calculation) = (Some(Kind::Scatter), None, true);
    reading.look.trend_line |= sentence.pieces.iter().any(|piece| piece.words == "trend line");
    Ok(true)
}

/// The third quantity gives the size.
fn bubbles<'a>(
    sentence: &Sentence<'a>,
    axes: &[&Column],
    mut others: Vec<&'a Column>,
    reading: &mut Reading,
) -> Result<(), Refusal> {
    let dataset = sentence.catalogue.dataset;
    others.extend(columns::row_label(dataset).filter(|_| others.is_empty()));
    others.sort_by_key(|other| std::cmp::Reverse(other.profile.distinct));
    if !matches!(others.len(), 1 | 2) {
        return Err("Say what each bubble stands for: add “by” and a column".to_owned());
    }
    let order = if sentence.has(Cue::Link(Link::Versus)) { [1, 0, 2] } else { [0, 1, 2] };
    let measure = |axis: &Column| {
        reading
            .aggregate
            .map_or_else(|| measures::usual(dataset, axis), |function| measures::aggregate(dataset, function, axis))
    };
    reading.measures = order.map(|place| measure(axes[place])).to_vec();
    reading.groupings = others.iter().map(|other| Dimension::of(&other.name)).collect();
    (reading.aggregate, reading.states_calculation) = (None, true);
    Ok(())
}

/// Whether two bare columns of numbers are set against each other, and not listed or compared in total.
fn is_implied(sentence: &Sentence, [first, second]: [&Column; 2], others: &[&Column]) -> bool {
    let dataset = sentence.catalogue.dataset;
    let has = |link| sentence.has(Cue::Link(link));
    if sentence.has(Cue::Axis(Axis::Keys))
        && sentence.has(Cue::Axis(Axis::Values))
        && others.iter().all(|other| !columns::is_time(other))
    {
        return true;
    }
    let is_timed = sentence.has(Cue::OverTime) && !sentence.pieces.iter().any(|piece| piece.words == "trend line")
        || others.iter().any(|other| columns::is_time(other));
    if is_timed || sentence.has(Cue::Sort) || !change::movements(sentence).is_empty() {
        return false;
    }
    let Some(place) = sentence.pieces.iter().position(|piece| piece.column() == Some(second)) else { return false };
    let is_listed = sentence.links(place - 1, &[Link::And, Link::Comma]);
    let is_banded = sentence.links(place - 1, &[Link::By]) && columns::is(&second.name, Trait::Banded);
    let are_totals = !others.is_empty() && first.adds_up() && second.adds_up();
    let are_versions = [first, second]
        .iter()
        .all(|column| columns::is(&column.name, Trait::Scenario) || columns::year_in(&column.name).is_some());
    let compares_totals = are_totals && (are_versions || dataset.rows <= 30 || has(Link::Compare) && is_listed);
    has(Link::Relation) || !is_banded && !compares_totals && (!is_listed || has(Link::Compare) || has(Link::Versus))
}

/// A plot of rows after a change. Its first two dimensions are its axes, so they are what a measure replaces.
pub fn amended(
    dataset: &Dataset,
    old: &Widget,
    incoming: &Reading,
    outgoing: &Reading,
) -> Result<Option<Query>, Refusal> {
    if old.scatter() != Some(Scatter::Rows) || !incoming.measures.is_empty() && !incoming.groupings.is_empty() {
        return Ok(None);
    }
    let mut query = old.query.clone();
    let bare = |reading: &Reading| {
        reading
            .measures
            .iter()
            .find_map(|measure| measures::summarised(dataset, measure))
            .map(|column| Dimension::of(&column.name))
    };
    if !incoming.measures.is_empty() {
        let place = bare(outgoing).and_then(|gone| query.dimensions.iter().position(|axis| *axis == gone));
        let (place, new) = place.zip(bare(incoming)).ok_or("Say which axis to change, as in “A instead of B”")?;
        query.dimensions[place] = new;
    }
    if let Some(colour) = incoming.groupings.first() {
        query.dimensions.truncate(2);
        query.dimensions.push(colour.clone());
    }
    if incoming.look.kind.is_some_and(|kind| kind != Kind::Scatter) {
        let axes: Vec<Dimension> = query.dimensions.drain(..2).rev().collect();
        query.measures = axes
            .iter()
            .filter_map(|axis| dataset.column(axis.column()))
            .map(|column| measures::usual(dataset, column))
            .collect();
    }
    Ok(Some(query))
}
