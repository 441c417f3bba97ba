//! An amount that is repeated on every row of a parent, as an order's total is on its lines.

use chalkline_spec::Role;
use chalkline_spec::meaning::{Certainty, Known, Nature};
use chalkline_spec::wording::number;

use super::sample::Sample;

const LEAST_PARENTS: usize = 4;
/// The natural logarithm of how unlikely the repeats must be by chance.
const BEYOND_CHANCE: f64 = -11.0;
/// With no date to go by, a parent with more rows than this is more likely a kind of thing.
const MOST_ROWS_OF_A_DOCUMENT: f64 = 8.0;

/// `members` are those of a panel.
pub fn clue(sample: &Sample, position: usize, members: &[usize]) -> Option<Known<Nature>> {
    let amounts = &sample.cells[position];
    if sample.column(position).role != Role::Measure || sample.distinct(position) < 3 {
        return None;
    }
    let mut keys = sample.labels();
    keys.retain(|key| {
        sample.distinct(*key) < sample.rows
            && sample.distinct(*key) >= sample.distinct(position)
            && sample.decides(*key, position)
    });
    let clue = |key: usize| {
        let cells = &sample.cells[key];
        // Each parent's amount, and how many parents have it.
        let (mut own, mut parents) = (vec![None; cells.values.len()], vec![0.0; amounts.values.len()]);
        for (key, amount) in cells.codes.iter().zip(&amounts.codes) {
            if own[*key as usize].replace(*amount as usize).is_none() {
                parents[*amount as usize] += 1.0;
            }
        }
        let repeated = own.iter().zip(&cells.counts).filter_map(|(amount, count)| Some(((*amount)?, *count)));
        let repeated: Vec<(usize, usize)> =
            repeated.filter(|(amount, count)| *count > 1 && !amounts.values[*amount].is_null()).collect();
        let chance: f64 = repeated
            .iter()
            .map(|(amount, count)| (count - 1) as f64 * (parents[*amount] / own.len() as f64).ln())
            .sum();
        let has_blank_keys = cells.values.iter().any(|key| key.is_null());
        if repeated.len() < LEAST_PARENTS || chance > BEYOND_CHANCE || has_blank_keys || only_repeats_rows(sample, key)
        {
            return None;
        }
        // What a member has on every date may be its size, or a fee that it pays each time.
        let certainty = match members.iter().any(|member| sample.decides(*member, key)) {
            true => Certainty::Mixed,
            false if is_document(sample, key) => Certainty::Shown,
            false => Certainty::Guessed,
        };
        let (name, count) = (sample.name(key), number(repeated.len() as u64));
        let evidence = format!("It is the same on all the rows of each {name}, for all {count} that have several.");
        Some(Known::new(Nature::Parent { key: name.to_owned() }, certainty, evidence))
    };
    // The coarsest key is the parent: an invoice's fee is the same on each of its orders too.
    let clues = keys.into_iter().filter_map(|key| Some((clue(key)?, sample.distinct(key), sample.column(key).role)));
    clues
        .min_by_key(|(clue, distinct, role)| (clue.certainty != Certainty::Shown, *role != Role::Identifier, *distinct))
        .map(|(clue, ..)| clue)
}

/// Rows that are equal in everything are duplicates, and not lines.
fn only_repeats_rows(sample: &Sample, key: usize) -> bool {
    (0..sample.cells.len()).all(|other| sample.decides(key, other))
}

/// An order happens once, and its rows stand together. A product's price is repeated too, but is paid each time.
fn is_document(sample: &Sample, key: usize) -> bool {
    let runs = sample.cells[key].codes.chunk_by(u32::eq).count();
    let is_together = runs * 10 <= sample.distinct(key) * 11;
    let is_small = sample.rows as f64 <= MOST_ROWS_OF_A_DOCUMENT * sample.distinct(key) as f64;
    let is_numbered = sample.column(key).role == Role::Identifier
        || sample.cells[key].values.iter().all(|value| value.to_string().contains(char::is_numeric));
    let dates = sample.positions(|column| column.data_type.is_date() && column.profile.distinct > 2);
    if dates.iter().any(|date| sample.decides(key, *date)) {
        return true;
    }
    // In a shuffled file, an order still has one customer, and its lines have different items.
    let others = || sample.labels().into_iter().filter(|other| *other != key);
    let has_own_labels =
        others().any(|other| sample.distinct(other) < sample.distinct(key) && sample.decides(key, other));
    let has_finer_key = others().any(|other| {
        sample.column(other).role == Role::Identifier
            && sample.distinct(other) > sample.distinct(key)
            && sample.distinct(other) < sample.rows
    });
    is_together && (is_small || is_numbered)
        || dates.is_empty() && is_small && is_numbered && has_own_labels && !has_finer_key
}
