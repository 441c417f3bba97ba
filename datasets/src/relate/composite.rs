//! Finds the look-ups whose key has several columns.
//!
//! Two tables of figures often share all that one of them is listed by, as sales and a budget share month and
//! department. A look-up would drop each budget row that has no sale, so those are left to be worked out apart.

use chalkline_spec::{DataType, Dataset, NumberFormat, Relationship, Role};

use super::propose::{are_alike, is_unique, key_type, relationship};
use super::{can_be_followed, names, unmatched};
use crate::engine::Shared;
use crate::look_up::{Hop, Stored};

/// In fewer rows, most pairs of columns are a key by chance.
const LEAST_ROWS: u64 = 4;
const SHARE_NEEDED: f64 = 0.95;
/// Each two and each three of them may be tried on the rows.
const MOST_SHARED_COLUMNS: usize = 6;

/// Adds to the relationships that single columns give, where none of those will do.
pub fn propose(shared: &Shared, datasets: &[Dataset], found: &mut Vec<Relationship>) {
    for (place, one) in datasets.iter().enumerate() {
        for other in datasets[..place].iter().filter(|other| !are_alike(one, other)) {
            let relates = |known: &Relationship| [one, other].iter().all(|it| it.id == known.from || it.id == known.to);
            let rivals = found.iter().filter(|known| relates(known));
            let rivals: Vec<Hop> = rivals.filter_map(|known| Hop::of(datasets, known).ok()).collect();
            let attempt = |(from, to): (&Dataset, &Dataset)| {
                let new = rivals
                    .iter()
                    .all(|it| it.to.dataset.id == from.id)
                    .then(|| between(shared, datasets, from, to))??;
                let hop = Hop::of(datasets, &new).ok()?;
                rivals.iter().all(|rival| overrules(hop, *rival)).then_some(new)
            };
            // If each could look up the other, the longer one holds the rows that the shorter is about.
            let (shorter, longer) = if one.rows <= other.rows { (one, other) } else { (other, one) };
            if let Some(new) = [(shorter, longer), (longer, shorter)].into_iter().find_map(attempt) {
                found.retain(|known| !relates(known));
                found.push(new);
            }
        }
    }
}

/// Where no order has two returns, the order alone seems to lead from a line to its return, which may be another line's.
fn overrules(hop: Hop, reverse: Hop) -> bool {
    hop.pairs().any(|pair| pair.from == reverse.to)
        && hop.pairs().any(|pair| names::numbers_lines(pair.to))
        && !names::is_own_key(reverse.to)
}

fn between(shared: &Shared, datasets: &[Dataset], from: &Dataset, to: &Dataset) -> Option<Relationship> {
    let counterpart = |part| {
        let pair = Hop::new(columns(from).find(|own| names::are_named_alike(*own, part))?, part);
        pair.key_type().map(|_| pair)
    };
    let pairs: Vec<Hop> = columns(to).filter(|part| could_be_part(*part)).filter_map(counterpart).collect();
    if to.rows < LEAST_ROWS || pairs.len() > MOST_SHARED_COLUMNS {
        return None;
    }
    let grains = |size: u32| {
        let choices = (0..1_u32 << pairs.len()).filter(|choice| choice.count_ones() == size);
        let chosen = |choice: u32| pairs.iter().enumerate().filter(move |(at, _)| choice >> at & 1 == 1);
        let keys = choices.map(|choice| Vec::from_iter(chosen(choice).map(|(_, pair)| *pair)));
        let is_grain = |it: &Relationship| Hop::of(datasets, it).is_ok_and(|hop| can_be_followed(shared, hop).is_ok());
        let fitting = keys.filter(|key| has_room(key, to) && is_looked_up(key, to));
        fitting.map(|key| relationship(key[0], &key[1..])).filter(is_grain).collect::<Vec<_>>()
    };
    // With two keys that would both do, nothing says which is meant.
    let [only] = <[_; 1]>::try_from([2, 3].into_iter().map(grains).find(|found| !found.is_empty())?).ok()?;
    let (lost, _) = unmatched(shared, Hop::of(datasets, &only).ok()?).ok()?;
    (from.rows.saturating_sub(lost) as f64 >= from.rows as f64 * SHARE_NEEDED).then_some(only)
}

fn columns(dataset: &Dataset) -> impl Iterator<Item = Stored<'_>> {
    (0..dataset.columns.len()).map(move |position| Stored { dataset, position })
}

fn could_be_part(column: Stored) -> bool {
    let described = column.described();
    matches!(key_type(column), DataType::Integer | DataType::Text | DataType::Date)
        && described.format == NumberFormat::Plain
        && (described.role != Role::Measure || names::numbers_lines(column))
        && described.profile.nulls == 0
        && described.profile.distinct > 1
        && !is_unique(column)
}

/// Whether its columns have enough different values to tell the rows apart.
fn has_room(key: &[Hop], to: &Dataset) -> bool {
    key.iter().map(|pair| pair.to.described().profile.distinct).fold(1, u64::saturating_mul) >= to.rows
}

/// Whether the rows are things that others refer to: descriptions with no figures, or the lines of documents.
fn is_looked_up(key: &[Hop], to: &Dataset) -> bool {
    let is_figure = |column: Stored| {
        let described = column.described();
        (described.data_type.is_number() || to.has_figures_as_text(described))
            && described.role != Role::Identifier
            && key.iter().all(|pair| pair.to != column)
    };
    let is_line = |part: Stored| names::numbers_lines(part) && key_type(part) == DataType::Integer;
    let is_document = |part: Stored| {
        let role = part.described().role;
        !is_line(part) && role != Role::Time && (names::is_key(part) || role == Role::Identifier)
    };
    // A factory's lines are numbered too, but their figures are listed by date.
    let are_lines = key.iter().any(|pair| is_line(pair.to))
        && key.iter().any(|pair| is_document(pair.to))
        && key.iter().all(|pair| pair.to.described().role != Role::Time);
    are_lines || !columns(to).any(is_figure)
}
