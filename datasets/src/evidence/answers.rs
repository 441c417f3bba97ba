//! What the different values of one column show: several answers in a cell, rival spellings, or an outcome.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use chalkline_spec::meaning::{ColumnMeaning, Known, List, Verdicts};
use chalkline_spec::wording::number;
use chalkline_spec::{Column, DataType, Role, Value};

use super::sample::{Cells, Sample};
use crate::reshaping::{answers, essence};

const SEPARATORS: [&str; 5] = [";", "|", ",", "\n", "/"];
const MOST_ANSWERS: usize = 200;
const LEAST_COMBINATIONS: usize = 4;
const MOST_CATEGORIES: usize = 2000;
const FLAGS: [[&str; 2]; 6] =
    [["yes", "no"], ["y", "n"], ["true", "false"], ["1", "0"], ["ja", "nein"], ["oui", "non"]];
const ENDINGS: [[&str; 2]; 6] = [
    ["won", "lost"],
    ["passed", "failed"],
    ["pass", "fail"],
    ["approved", "rejected"],
    ["accepted", "declined"],
    ["accepted", "rejected"],
];

pub fn of(sample: &Sample, position: usize) -> ColumnMeaning {
    let (column, cells) = (sample.column(position), &sample.cells[position]);
    let mut meaning = ColumnMeaning { outcome: outcome(sample, position), ..ColumnMeaning::default() };
    if column.data_type == DataType::Text && column.role == Role::Dimension {
        meaning.list = SEPARATORS.into_iter().find_map(|separator| list(cells, separator));
        meaning.spellings = spellings(column, cells);
    }
    meaning
}

/// Few parts, which recur in many combinations. In "Paris, France" each part keeps to its own place, and is never alone.
fn list(cells: &Cells, separator: &str) -> Option<Known<List>> {
    let joined = cells.texts().filter(|(text, _)| text.contains(separator));
    let (combinations, rows) = joined.fold((0, 0), |(combinations, rows), (_, count)| (combinations + 1, rows + count));
    if combinations < LEAST_COMBINATIONS || rows * 10 < cells.texts().map(|(_, count)| count).sum() {
        return None;
    }
    /// In how many different cells it stands alone, first and later.
    type Places = [usize; 3];
    let mut parts: BTreeMap<&str, Places> = BTreeMap::new();
    for found in cells.texts().map(|(text, _)| answers(text, separator)) {
        for (place, part) in found.iter().enumerate() {
            parts.entry(part).or_default()[if found.len() == 1 { 0 } else { place.min(1) + 1 }] += 1;
        }
        if parts.len() > MOST_ANSWERS {
            return None;
        }
    }
    let roams = |places: &&Places| places.iter().filter(|cells| **cells > 0).count() > 1;
    let are_words = parts.keys().all(|part| part.contains(char::is_alphabetic));
    let is_list =
        parts.values().filter(roams).count() * 10 >= parts.len() * 6 && parts.len() * 13 <= cells.texts().count() * 10;
    let evidence =
        format!("{} answers recur in {} combinations.", number(parts.len() as u64), number(combinations as u64));
    let list = List { separator: separator.to_owned(), answers: parts.into_keys().map(str::to_owned).collect() };
    (is_list && are_words).then(|| Known::shown(list, evidence))
}

fn spellings(column: &Column, cells: &Cells) -> BTreeMap<String, String> {
    if column.profile.distinct > MOST_CATEGORIES as u64 {
        return BTreeMap::new();
    }
    let mut rivals: HashMap<String, Vec<(&str, usize)>> = HashMap::new();
    // "m" and "M" may be two codes.
    let texts = cells.texts().filter(|(text, _)| text.chars().nth(1).is_some());
    texts.for_each(|(text, count)| rivals.entry(essence(text)).or_default().push((text, count)));
    let mut spellings = BTreeMap::new();
    // Where nearly every row has a name of its own, two like names are two things.
    if rivals.len() * 3 > cells.codes.len() * 2 {
        return spellings;
    }
    for mut texts in rivals.into_values() {
        texts.sort_by_key(|(_, count)| Reverse(*count));
        spellings.extend(texts[1..].iter().map(|(rarer, _)| ((*rarer).to_owned(), texts[0].0.to_owned())));
    }
    spellings
}

fn outcome(sample: &Sample, position: usize) -> Option<Verdicts> {
    let column = sample.column(position);
    if column.data_type == DataType::Boolean {
        return Some(Verdicts { yes: Value::Bool(true), no: Value::Bool(false), is_flag: true });
    }
    let values = || column.profile.common.iter().map(|common| &common.value).filter(|_| column.profile.distinct <= 12);
    let pair = |[yes, no]: [&str; 2], is_flag: bool| {
        let ends_with = |word: &str| {
            let mut found = values().filter(|value| {
                let text = value.to_string().to_lowercase();
                text == word || !is_flag && text.rsplit([' ', '-', '_']).next() == Some(word)
            });
            found.next().filter(|_| found.next().is_none()).cloned()
        };
        Some(Verdicts { yes: ends_with(yes)?, no: ends_with(no)?, is_flag })
    };
    // A count of 0 or 1 is still a count.
    let may_be_flag =
        column.profile.distinct == 2 && !(column.data_type.is_number() && sample.hint(position).is_flow());
    let flag = FLAGS.into_iter().filter(|_| may_be_flag).find_map(|words| pair(words, true));
    flag.or_else(|| ENDINGS.into_iter().find_map(|words| pair(words, false)))
}
