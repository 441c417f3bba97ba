//! Gathers a reduced sentence into what it says about one chart, and accounts for every piece.

use chalkline_spec::{
    Aggregate, Calculation, Clause, Dimension, Kind, Measure, NumberFormat, Orientation, Sort, Test, Transform, wording,
};

use super::cue::{Cue, Link, Verb};
use super::extras::Extras;
use super::sentence::{Piece, Reduction, Sentence, Term};
use super::{change, columns, fields, measures, ordering, points};

/// Why something asked for cannot be done, and what to try. It has no full stop.
pub type Refusal = String;

/// All that was said, and nothing that was not: a new chart fills the gaps, and an edit keeps them as they were.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub measures: Vec<Measure>,
    /// Whether a measure came with its calculation, and not as a bare column.
    pub states_calculation: bool,
    /// An aggregate with no column, as in "use the median".
    pub aggregate: Option<Aggregate>,
    pub groupings: Vec<Dimension>,
    pub filters: Vec<Clause>,
    pub skips_blanks: bool,
    pub look: Look,
    pub guesses: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub kind: Option<Kind>,
    pub orientation: Option<Orientation>,
    pub stacked: Option<bool>,
    pub sort: Option<Sort>,
    pub limit: Option<u32>,
    pub share: bool,
    pub multiples: bool,
    pub trend_line: bool,
    /// For a pie: whether it has no hole.
    pub solid: Option<bool>,
    pub extras: Extras,
    /// A running total or a change, along the first grouping.
    pub transform: Option<Transform>,
}

impl Reading {
    /// Every column that it names.
    pub fn columns(&self) -> Vec<String> {
        let measured = self.measures.iter().flat_map(|measure| measure.calculation.columns());
        let keys = self.groupings.iter().chain(self.filters.iter().map(|clause| &clause.field)).map(Dimension::column);
        distinct(measured.chain(keys).map(str::to_owned))
    }
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

pub fn read(sentence: &Sentence) -> Result<Reading, Refusal> {
    let mut sentence = sentence.clone();
    let mut reading = Reading::default();
    reading.guesses.extend(sentence.pieces.iter().flat_map(|piece| piece.guesses.clone()));
    sentence.reduce(plain_link);
    reading.look.extras = Extras::take(&mut sentence)?;
    let bins = fields::take_bins(&mut sentence);
    reading.look.limit = take_limit(&mut sentence);
    reading.skips_blanks = take_blanks(&mut sentence);
    account_for(&sentence)?;

    for piece in &sentence.pieces {
        let look = &mut reading.look;
        match piece.cue() {
            Some(Cue::Kind(Kind::Pie)) => {
                (look.kind, look.solid) = (Some(Kind::Pie), Some(piece.words.starts_with("pie")))
            }
            Some(Cue::Kind(kind)) => look.kind = look.kind.filter(|_| kind == Kind::Line).or(Some(kind)),
            Some(Cue::ColumnChart) => (look.kind, look.orientation) = (Some(Kind::Bar), Some(Orientation::Vertical)),
            Some(Cue::Horizontal) => look.orientation = Some(Orientation::Horizontal),
            Some(Cue::Vertical) => look.orientation = Some(Orientation::Vertical),
            Some(cue @ (Cue::Stacked | Cue::Grouped)) => look.stacked = Some(cue == Cue::Stacked),
            Some(Cue::Share) => look.share = true,
            Some(Cue::Multiples) => look.multiples = true,
            Some(Cue::TrendLine) => look.trend_line = true,
            Some(Cue::Aggregate(function)) => reading.aggregate = Some(function),
            _ => {}
        }
    }
    if !points::assign(&sentence, &mut reading)? {
        fields::assign(&sentence, bins, &mut reading)?;
    }
    // A pie already shows each part's proportion, whatever it measures.
    reading.look.share &= reading.look.kind != Some(Kind::Pie) || reading.measures.iter().all(measures::has_shares);
    for cue in sentence.pieces.iter().filter_map(Piece::cue) {
        let Cue::InUnit(symbol) = cue else { continue };
        reading.measures.iter_mut().for_each(|measure| super::units::convert(measure, symbol));
    }
    narrow(&sentence, &mut reading)?;
    change::settle(&sentence, &mut reading)?;
    ordering::order(&sentence, &mut reading)?;
    Ok(reading)
}

/// "over the years" groups, and "drop blanks" is a negation.
fn plain_link<'a>(sentence: &Sentence<'a>, index: usize) -> Option<Reduction<'a>> {
    let link = match (sentence.cue(index)?, sentence.term(index + 1).unwrap_or(&Term::Unknown)) {
        (Cue::Limit(_), Term::Column(_) | Term::Cue(Cue::Period(_))) if sentence.pieces[index].words == "over" => {
            Link::By
        }
        (Cue::Between, Term::Column(_) | Term::Measure(_) | Term::Condition(_) | Term::Rows) => Link::Compare,
        (Cue::BinWidth, _)
            if matches!(sentence.cue(index.wrapping_sub(1)), Some(Cue::Period(_) | Cue::Part(_) | Cue::Every(_))) =>
        {
            Link::Of
        }
        (Cue::Verb(Verb::Remove), Term::Cue(Cue::Blank)) => Link::Not,
        _ => return None,
    };
    Some(Reduction::new(index..index + 1, Term::Cue(Cue::Link(link))))
}

fn take_limit(sentence: &mut Sentence) -> Option<u32> {
    let is_rank = |index: usize| matches!(sentence.cue(index), Some(Cue::Rank(..)));
    let is_ranked = (0..sentence.pieces.len()).any(is_rank);
    let (index, limit) = (0..sentence.pieces.len()).find_map(|index| {
        let number =
            sentence.number(index).filter(|number| number.fract() == 0.0 && (1.0..=5000.0).contains(number))?;
        let counts_things =
            matches!(sentence.term(index + 1), Some(Term::Column(_) | Term::Rows | Term::Cue(Cue::Period(_))));
        let is_beside_rank = is_rank(index.wrapping_sub(1)) || is_rank(index + 1);
        let is_limit = (is_beside_rank || (is_ranked && counts_things)) && sentence.cue(index + 1) != Some(Cue::Share);
        is_limit.then_some((index, number as u32))
    })?;
    sentence.pieces.remove(index);
    Some(limit)
}

fn take_blanks(sentence: &mut Sentence) -> bool {
    let blank = sentence.find(Cue::Blank).filter(|index| sentence.links(index.wrapping_sub(1), &[Link::Not]));
    blank.map(|index| sentence.pieces.drain(index - 1..=index)).is_some()
}

/// Refuses a sentence that holds anything that the later passes would drop.
pub fn account_for(sentence: &Sentence) -> Result<(), Refusal> {
    let (mut reasons, mut unknown, mut stray) = (Vec::new(), Vec::new(), Vec::new());
    for (index, piece) in sentence.pieces.iter().enumerate() {
        let typed = sentence.typed(index..index + 1);
        match &piece.term {
            Term::Refused(reason) => reasons.push(reason.clone()),
            Term::Unknown => unknown.push(typed),
            Term::Columns(columns) => {
                let names = wording::listed(columns.iter().take(5).map(|column| &column.name), "or");
                reasons.push(format!("“{typed}” could mean {names}. Say which"));
            }
            Term::Cue(Cue::OtherChart) => reasons.push(format!(
                "“{typed}” is not a kind of chart that can be drawn yet. Ask for another, such as bars, a line or a table"
            )),
            Term::Cue(Cue::OtherCalculation) => reasons.push(format!("“{typed}” cannot be worked out yet. Ask for the figures it compares, such as a total by year")),
            Term::Cue(Cue::Percentile) => reasons.push("Say which percentile, from 0 to 100, such as “90th percentile”".to_owned()),
Term::Cue(Cue::Rate) => reasons.push("A rate needs a column of yes and no, or a value to count. Name one, or say “A divided by B”".to_owned()),
            Term::Cue(
                Cue::Ratio | Cue::Closing | Cue::Operator(_) | Cue::Limit(_) | Cue::Between | Cue::Blank | Cue::Yes | Cue::Relative(_) | Cue::BinWidth
                | Cue::Step | Cue::InsteadOf | Cue::Link(Link::Not)
                | Cue::Verb(Verb::Remove | Verb::Replace | Verb::Rename | Verb::Named | Verb::Move | Verb::Fewer),
            )
            | Term::Number(_) | Term::Month(_) | Term::Quarter(_) | Term::Days(_) | Term::Values(_) => stray.push(typed),
            Term::Cue(_) | Term::Column(_) | Term::Rows | Term::Condition(_) | Term::Measure(_) => {}
        }
    }
    let quoted = |words: &[&str], conjunction| {
        wording::listed(distinct(words).iter().take(6).map(|word| format!("“{word}”")), conjunction)
    };
    if !unknown.is_empty() {
        let nearest = wording::listed(sentence.catalogue.nearest(&unknown.join(" ").to_lowercase()), "and");
        let name = &sentence.catalogue.dataset.name;
        reasons.insert(
            0,
            format!(
                "No column or value in {name} matches {}. The nearest columns are {nearest}",
                quoted(&unknown, "or")
            ),
        );
    } else if reasons.is_empty() && !stray.is_empty() {
        reasons
            .push(format!("It is not clear what {} applies to. Put it beside a column's name", quoted(&stray, "and")));
    }
    if reasons.is_empty() { Ok(()) } else { Err(distinct(reasons).join(". ")) }
}

/// Sorts conditions into filters, things to compare, and the part that a share is of.
fn narrow(sentence: &Sentence, reading: &mut Reading) -> Result<(), Refusal> {
    let dataset = sentence.catalogue.dataset;
    let condition = |(index, piece): (usize, &Piece)| match &piece.term {
        Term::Condition(clause) => Some((index, clause.clone())),
        _ => None,
    };
    let mut conditions: Vec<(usize, Clause)> = sentence.pieces.iter().enumerate().filter_map(condition).collect();

    for (index, clause) in &conditions {
        let says = |words: &[&str]| sentence.pieces[*index].words.split(' ').any(|word| words.contains(&word));
        let is_compared = says(&["vs", "v", "versus", "against", "compared"]) || sentence.has(Cue::Link(Link::Compare));
        let is_listed = says(&["and"])
            && reading.groupings.is_empty()
            && !reading.states_calculation
            && !reading.measures.is_empty();
        let is_drawn = reading.groupings.is_empty()
            && reading.look.kind.is_some_and(|kind| kind != Kind::Kpi)
            && !reading.measures.is_empty();
        let is_grouped = reading.groupings.iter().any(|grouping| grouping.column() == clause.field.column());
        let is_colour = reading.look.kind == Some(Kind::Scatter) && reading.groupings.len() == 2;
        if matches!(&clause.test, Test::OneOf(keys) if keys.len() > 1)
            && (is_compared || is_listed || is_drawn || is_colour)
            && !is_grouped
        {
            reading.groupings.push(clause.field.clone());
        }
    }

    let is_sliced = reading.look.kind == Some(Kind::Pie) && !reading.groupings.is_empty();
    if let Some(share) = sentence.find(Cue::Share).filter(|_| change::movements(sentence).is_empty() && !is_sliced) {
        let is_answer = |clause: &Clause| dataset.column(clause.field.column()).and_then(columns::yes).is_some();
        let is_time = |clause: &Clause| dataset.column(clause.field.column()).is_some_and(columns::is_time);
        let is_blank_rule = |clause: &Clause| *clause == measures::not_blank(clause.field.column());
        let is_part = |(index, clause): &(usize, Clause)| {
            let is_predicate =
                *index > share && (is_answer(clause) || sentence.links(index - 1, &[Link::Who, Link::Is]));
            let is_grouped = reading.groupings.iter().any(|grouping| grouping.column() == clause.field.column());
            let is_alone = reading.groupings.is_empty() && !sentence.has(Cue::It) && !sentence.has(Cue::Link(Link::By));
            !is_grouped && !is_blank_rule(clause) && (is_predicate || is_alone)
        };
        let parts = conditions.iter().enumerate().filter(|(_, condition)| is_part(condition));
        let part = parts.max_by_key(|(_, (index, clause))| (!is_time(clause), index + 1 == share, is_answer(clause)));
        if let Some(place) = part.map(|(place, _)| place) {
            let (_, clause) = conditions.remove(place);
            let whole = reading.measures.pop().unwrap_or_else(Measure::row_count);
            reading.measures.push(share_where(sentence, whole, &clause)?);
            (reading.look.share, reading.states_calculation) = (false, true);
        }
    }
    reading.filters = distinct(conditions.into_iter().map(|(_, clause)| clause));
    Ok(())
}

fn share_where(sentence: &Sentence, whole: Measure, clause: &Clause) -> Result<Measure, Refusal> {
    if whole.calculation == Calculation::rows() {
        return Ok(measures::rate(sentence.catalogue.dataset, clause));
    }
    if !measures::has_shares(&whole) {
        return Err(format!("{} has no shares, because it does not add up. Ask for a share of a total", whole.name));
    }
    let name = format!("Share of {} where {}", measures::noun(&whole), clause.describe());
    Ok(Measure::new(name, whole.calculation.clone().only(clause).divided_by(whole.calculation), NumberFormat::Percent))
}
