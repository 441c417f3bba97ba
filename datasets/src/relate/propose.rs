//! Finds the look-ups between datasets. A false one gives wrong numbers, so weak evidence gives none.

use chalkline_spec::{DataType, Dataset, KeyPair, NumberFormat, Relationship, Role};

use super::names::{self, Likeness, Naming};
use crate::engine::Shared;
use crate::look_up::{Hop, Stored};

/// Without help from names, fewer different values than this could match by chance.
const MIN_UNNAMED_KEYS: u64 = 4;

struct Candidate<'a> {
    hop: Hop<'a>,
    likeness: Likeness,
    /// The share of the rows with a key that find a row.
    matched: f64,
}

pub fn relationships(shared: &Shared, datasets: &[Dataset]) -> Vec<Relationship> {
    let columns = || {
        datasets.iter().flat_map(|dataset| (0..dataset.columns.len()).map(move |position| Stored { dataset, position }))
    };
    let keys: Vec<Stored> = columns().filter(|column| could_be_key(*column)).collect();
    let mut found: Vec<Candidate> = columns()
        .filter_map(|from| {
            let candidates = keys.iter().rev().filter_map(|&to| candidate(shared, Hop::new(from, to)));
            candidates.max_by_key(Candidate::strength)
        })
        .collect();
    // A second column that leads to the same dataset's other key, such as a name beside its id, says nothing new.
    let outdone = |one: &Candidate, other: &Candidate| {
        let is_stronger = other.strength() > one.strength();
        let (hop, rival) = (one.hop, other.hop);
        let is_parallel = hop.from.dataset.id == rival.from.dataset.id && hop.to.dataset.id == rival.to.dataset.id;
        let is_reverse = hop.from == rival.to && hop.to == rival.from;
        (is_parallel && hop.to.position != rival.to.position && is_stronger)
            || (is_reverse
                && (is_stronger || (other.strength() == one.strength() && rival.to.dataset.id < hop.to.dataset.id)))
    };
    let kept: Vec<bool> = found.iter().map(|one| !found.iter().any(|other| outdone(one, other))).collect();
    let mut kept = kept.into_iter();
    found.retain(|_| kept.next().unwrap_or_default());
    found.into_iter().map(|candidate| relationship(candidate.hop, &[])).collect()
}

/// By the columns' original names, which outlast a renaming.
pub fn relationship(first: Hop, further: &[Hop]) -> Relationship {
    let pair = |hop: &Hop| {
        let [from_column, to_column] = [hop.from, hop.to].map(|end| end.described().original_name().to_owned());
        KeyPair { from_column, to_column }
    };
    let KeyPair { from_column, to_column } = pair(&first);
    let [from, to] = [first.from, first.to].map(|end| end.dataset.id.clone());
    Relationship { from, from_column, to, to_column, also: further.iter().map(pair).collect() }
}

impl Candidate<'_> {
    fn strength(&self) -> (Likeness, Naming, u64, bool) {
        let to = self.hop.to;
        (self.likeness, names::ownership(to), (self.matched * 1e6) as u64, to.position == 0)
    }
}

/// Many programs save the keys of a column that has blanks as `1.0`, `2.0` and so on.
pub fn key_type(column: Stored) -> DataType {
    let described = column.described();
    let mut common = described.profile.common.iter().map(|common| common.value.as_f64());
    let is_whole = common.all(|number| number.is_some_and(|number| number.fract() == 0.0));
    if described.data_type == DataType::Float && is_whole { DataType::Integer } else { described.data_type }
}

fn filled(column: Stored) -> u64 {
    column.dataset.rows.saturating_sub(column.described().profile.nulls)
}

pub fn is_unique(column: Stored) -> bool {
    column.described().profile.distinct == filled(column)
}

/// A dataset's own key with a few repeats is still proposed, so that its link can say what is wrong with it.
fn could_be_key(column: Stored) -> bool {
    let described = column.described();
    let (distinct, rows) = (described.profile.distinct, column.dataset.rows);
    matches!(key_type(column), DataType::Integer | DataType::Text | DataType::Date)
        && described.format == NumberFormat::Plain
        && distinct > 0
        && distinct * 10 >= rows * 8
        && (is_unique(column) || names::ownership(column) == Naming::Whole)
}

/// Next year's file of the same table is stacked, not looked up.
pub fn are_alike(a: &Dataset, b: &Dataset) -> bool {
    let shared =
        a.columns.iter().filter(|own| b.columns.iter().any(|other| own.name.eq_ignore_ascii_case(&other.name)));
    shared.count() * 4 >= a.columns.len().max(b.columns.len()) * 3
}

fn candidate<'a>(shared: &Shared, hop: Hop<'a>) -> Option<Candidate<'a>> {
    let Hop { from, to, .. } = hop;
    if from.dataset.id == to.dataset.id || filled(from) == 0 || from.described().format != NumberFormat::Plain {
        return None;
    }
    hop.key_type()?;
    let likeness = names::likeness(from, to);
    let needed = share_needed(hop, likeness).filter(|_| !are_alike(from.dataset, to.dataset))?;
    let matched = hop.matching_rows(shared).ok()? as f64 / filled(from) as f64;
    (matched >= needed).then_some(Candidate { hop, likeness, matched })
}

/// The share of rows that must match, unless no share would be convincing.
fn share_needed(Hop { from, to, .. }: Hop, likeness: Likeness) -> Option<f64> {
    let (source, target) = (from.described(), to.described());
    // `order_id` in `orders` is no reference to `order_notes`.
    let is_own = is_unique(from) && names::ownership(from) > names::ownership(to);
    if likeness == Likeness::NamesDataset {
        return (!is_own && (is_unique(to) || !is_unique(from))).then_some(0.5);
    }
    let leads = to.position == 0 || names::is_own_key(to);
    if !is_unique(to) || is_own {
        return None;
    }
    let is_named_key = target.role == Role::Identifier || names::is_key(to);
    let can_be_looked_up = match key_type(to) {
        DataType::Text => leads || is_named_key,
        // Two tables of days that merely overlap are not related, but a table with every day is a calendar.
        DataType::Date => leads && !is_unique(from) && density(to) == Some(1.0),
        DataType::Integer => leads && (is_named_key || (target.role == Role::Time && !is_unique(from))),
        DataType::Float | DataType::Boolean | DataType::DateTime => false,
    };
    let is_telling = source.profile.distinct >= MIN_UNNAMED_KEYS
        && source.profile.distinct <= target.profile.distinct + target.profile.distinct / 10
        && key_type(from) == key_type(to)
        && !(is_unique(from) && from.position == 0 && from.dataset.rows >= to.dataset.rows)
        && match key_type(to) {
            DataType::Text => true,
            // Any small numbers fall among 1, 2, 3 and so on. Only scattered keys are evidence.
            DataType::Integer => {
                target.role == Role::Identifier
                    && density(to).is_some_and(|density| density < 0.1)
                    && source.profile.min.as_f64().is_some_and(|lowest| lowest >= 100.0)
                    && source.profile.common.iter().any(|key| key.value.as_f64().is_some_and(|key| key % 5.0 != 0.0))
            }
            DataType::Date | DataType::Float | DataType::Boolean | DataType::DateTime => false,
        };
    match likeness {
        Likeness::NamesDataset | Likeness::EndsWithDataset | Likeness::SameName => can_be_looked_up.then_some(0.6),
        Likeness::SharedWords => can_be_looked_up.then_some(0.9),
        Likeness::None => (can_be_looked_up && is_telling).then_some(0.9),
    }
}

/// The share of the whole numbers, or days, between its ends that a column holds.
fn density(column: Stored) -> Option<f64> {
    let profile = &column.described().profile;
    let days = || Some((profile.max.as_date()? - profile.min.as_date()?).num_days() as f64);
    let span = profile.max.as_f64().zip(profile.min.as_f64()).map(|(max, min)| max - min).or_else(days)?;
    Some(profile.distinct as f64 / (span + 1.0))
}
