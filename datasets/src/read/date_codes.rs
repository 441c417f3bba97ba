//! Tells codes in three pairs of digits, such as places on shelves, from dates with short years.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate};

use super::date::Moment;
use super::typing::Cells;

/// The first cells settle it, so that a long file reads alike in parts and whole.
const SAMPLED_CELLS: usize = 1000;
const EVENT_WORDS: &str = "start end due since until from expiry expires on paid sold sent when";
const PLACE_WORDS: &str = "aisle rack shelf bin bay slot location position sort";

/// `words` are those of the column's name, which does not call them dates.
pub fn are_codes(cells: Cells, moments: &[Option<Moment>], words: &[String]) -> bool {
    let sample = cells.iter().zip(moments).filter_map(|((_, text), moment)| Some((text, (*moment)?.at.date())));
    let (texts, dates): (Vec<&str>, Vec<NaiveDate>) = sample.take(SAMPLED_CELLS).unzip();
    let says = |list: &str| words.iter().any(|word| list.split(' ').any(|listed| listed == word));
    let is_three_pairs =
        |text: &&str| text.len() <= 8 && text.split(['-', '.']).filter(|part| part.parse::<u8>().is_ok()).count() == 3;
    if !texts.iter().all(is_three_pairs) || says(EVENT_WORDS) || words.last().is_some_and(|word| word.ends_with("ed")) {
        return false;
    }
    let distinct: BTreeSet<NaiveDate> = dates.iter().copied().collect();
    let days = distinct.first().zip(distinct.last()).map_or(0, |(first, last)| (*last - *first).num_days() as usize);
    let varies = |part: fn(&NaiveDate) -> u32| distinct.iter().map(part).collect::<BTreeSet<_>>().len() > 2;
    // Real dates that are years apart are mostly firsts of months or anniversaries.
    let is_scattered = days > 2 * 365 && varies(NaiveDate::day) && varies(NaiveDate::month);
    let is_in_order = dates.is_sorted() || dates.iter().rev().is_sorted();
    let shuns_late_days = distinct.len() >= 6 && distinct.iter().all(|date| date.day() <= 12);
    let is_sparse = days > 4 * 365 && days / distinct.len() > 180;
    let recurs = dates.len() >= 2 * distinct.len();
    (says(PLACE_WORDS) && days > 365) || (is_scattered && (shuns_late_days || (is_sparse && recurs && !is_in_order)))
}
