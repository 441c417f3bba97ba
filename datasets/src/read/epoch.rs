//! Reads counts of time since 1970. Sizes, keys and money can have the same digits, so the column must behave like times.

use std::ops::Range;

use chalkline_spec::wording;
use polars::prelude::{Int64Chunked, NewChunkedArray, PolarsResult};

use super::missing;
use super::shape::Kind;
use super::typing::{Cells, Habits, Misfit, Typed};
use crate::{role, values};

/// The first cells settle it, so that a long file reads alike in parts and whole.
const SAMPLED_CELLS: usize = 1000;
const FEWEST_UNNAMED: usize = 6;
const SECOND: i64 = 1_000_000;
const YEAR: i64 = 31_557_600 * SECOND;
/// 1990 to 2100, and 2008 to 2033.
const POSSIBLE: Range<i64> = 20 * YEAR..130 * YEAR;
const LIKELY: Range<i64> = 38 * YEAR..63 * YEAR;
const SURE_WORDS: &str = "epoch unix unixtime posix timestamp";
const LAST_WORDS: &str = "time date datetime t ts dt at on when utc created updated modified start end expires seen";
const UNIT_WORDS: &str = "s sec secs seconds ms millis milliseconds us micros microseconds";
const AMOUNT_WORDS: &str = "to total cpu elapsed duration";

/// Each is in [`POSSIBLE`] for other numbers, so no count reads two ways.
#[derive(Clone, Copy, PartialEq)]
pub enum Tick {
    Second,
    Millisecond,
    Microsecond,
}

impl Tick {
    pub const ALL: [Self; 3] = [Self::Second, Self::Millisecond, Self::Microsecond];

    pub fn micros(self, text: &str) -> Option<i64> {
        let size = match self {
            Self::Second => SECOND,
            Self::Millisecond => 1000,
            Self::Microsecond => 1,
        };
        let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
        whole.starts_with(|c| matches!(c, '1'..='9')).then_some(())?;
        let fraction = if fraction.is_empty() { 0.0 } else { fraction.parse().ok().filter(|part| *part < 1.0)? };
        let micros =
            whole.parse::<i64>().ok()?.checked_mul(size)?.checked_add((fraction * size as f64).round() as i64)?;
        POSSIBLE.contains(&micros).then_some(micros)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Second => "seconds",
            Self::Millisecond => "milliseconds",
            Self::Microsecond => "microseconds",
        }
    }
}

/// `is_chosen` says that a person has called them dates.
pub fn read(cells: Cells, habits: &Habits, is_chosen: bool) -> Result<PolarsResult<Typed>, Misfit> {
    let filled = || cells.iter().map(|(_, text)| text).filter(|text| !text.is_empty() && !missing::among_values(text));
    let first = filled().next().ok_or(Misfit::Unrelated)?;
    let tick = Tick::ALL.into_iter().find(|tick| tick.micros(first).is_some()).ok_or(Misfit::Unrelated)?;
    let sample: Option<Vec<i64>> = filled().take(SAMPLED_CELLS).map(|text| tick.micros(text)).collect();
    if !sample.is_some_and(|sample| is_chosen || are_times(&sample, tick, cells.name, habits)) {
        return Err(Misfit::Unrelated);
    }
    let micros = Int64Chunked::from_iter_options("".into(), cells.parse(|_, text| tick.micros(text))?.into_iter());
    let remark = format!("read as {} since 1970, in UTC. If they are plain numbers, choose that type", tick.name());
    Ok(values::dates_or_moments(micros).map(|values| Typed { remarks: vec![remark], ..Typed::plain(values) }))
}

fn are_times(sample: &[i64], tick: Tick, name: &str, habits: &Habits) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let mut words: Vec<String> = wording::name_parts(name).iter().map(|word| word.to_lowercase()).collect();
    words.retain(|word| !is_in(UNIT_WORDS, word));
    let says = |list: &str| words.iter().any(|word| is_in(list, word));
    if says(SURE_WORDS) && !role::is_named_code(name) {
        return true;
    }
    let span = sample.iter().max().zip(sample.iter().min()).map_or(0, |(last, first)| last - first);
    let steps = |is_wanted: fn(&[i64]) -> bool| sample.windows(2).filter(|pair| is_wanted(pair)).count();
    let (rises, falls) = (steps(|pair| pair[0] < pair[1]), steps(|pair| pair[0] > pair[1]));
    let is_in_order = rises.min(falls) * 5 <= rises + falls;
    if words.last().is_some_and(|word| is_in(LAST_WORDS, word)) && !says(AMOUNT_WORDS) {
        return is_in_order || span <= 25 * YEAR;
    }
    // Beside dates, a rising number is likelier a meter or a running total.
    let has_dates =
        || habits.table.iter().any(|other| other.iter().take(3).any(|(_, text)| Kind::of(text) == Kind::Date));
    // Keys are handed out a few apart.
    let is_spread = span >= 600 * SECOND && (tick != Tick::Second || span / sample.len() as i64 >= 30 * SECOND);
    let are_whole_minutes = sample.iter().all(|micros| micros % (60 * SECOND) == 0);
    // Few amounts have thirteen digits that start alike.
    let is_telling = is_in_order || are_whole_minutes || (tick != Tick::Second && span <= YEAR);
    sample.len() >= FEWEST_UNNAMED
        && sample.iter().all(|micros| LIKELY.contains(micros))
        && span <= 3 * YEAR
        && is_spread
        && is_telling
        && !role::is_named_quantity(name)
        && !role::is_named_label(name)
        && !has_dates()
}
