//! Gives one spelling to the values of a category.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use chalkline_spec::DataType;
use chalkline_spec::wording::counted;
use icu_normalizer::DecomposingNormalizerBorrowed;
use polars::prelude::{IntoColumn, StringChunked};

use super::{named, rows_of, some_of};
use crate::draft::{Draft, Fault, unfit};
use crate::remote;

/// Each is written into the `SELECT` of a table in a database.
const MOST_SPELLINGS_IN_DATABASE: u64 = 5000;

pub fn merge(draft: &mut Draft, column: &str, replace: &BTreeMap<String, String>) -> Result<(), Fault> {
    let position = draft.position(column)?;
    let Ok(texts) = draft.cells[position].str().cloned() else {
        return unfit(format!("“{column}” does not hold text, so it has no spellings. Choose a text column."));
    };
    let before = crate::import::rival_spellings(&draft.dataset.columns[position]);
    let (database, sql) = (draft.remote.clone(), remote::name(position));
    if database.is_some() && draft.dataset.columns[position].profile.distinct > MOST_SPELLINGS_IN_DATABASE {
        return unfit(format!(
            "“{column}” has too many different values to merge in a database. Clean it in a view there."
        ));
    }
    let counted_in_database =
        database.as_ref().map(|database| database.counted(&sql, DataType::Text, "ORDER BY 1")).transpose()?;
    let counted_in_database: Vec<_> =
        counted_in_database.into_iter().flatten().map(|(text, rows)| (text.to_string(), rows)).collect();
    let seen = counted_in_database.iter().map(|(text, rows)| (text.as_str(), *rows as usize));
    // Each spelling's rows, and its first row, which settles ties.
    let mut uses: HashMap<&str, (usize, Reverse<usize>)> = HashMap::new();
    for (row, (text, rows)) in seen.chain(texts.iter().flatten().map(|text| (text, 1))).enumerate() {
        uses.entry(text).or_insert((0, Reverse(row))).0 += rows;
    }
    let loosely: HashMap<String, &String> = replace.iter().map(|(old, new)| (essence(old), new)).collect();
    let asked = |text: &str| replace.get(text).or_else(|| loosely.get(&essence(text)).copied());
    let replaced: HashMap<&str, &str> =
        uses.keys().map(|&text| (text, asked(text).map_or(text, String::as_str))).collect();
    // A spelling that the person asked for outranks the commonest.
    let mut best = HashMap::new();
    for (text, &new) in &replaced {
        let rank = (replace.values().any(|wanted| wanted == new), uses[text], new);
        best.entry(essence(new)).and_modify(|old| *old = rank.max(*old)).or_insert(rank);
    }
    let merged: BTreeMap<&str, &str> = replaced.iter().map(|(&text, new)| (text, best[&essence(new)].2)).collect();
    let changes: Vec<_> = merged.iter().filter(|(old, new)| old != new).collect();
    if let Some(database) = database {
        let dialect = database.dialect();
        let cases =
            changes.iter().map(|(old, new)| format!("WHEN {sql} = {} THEN {} ", dialect.text(old), dialect.text(new)));
        let merged = format!("CASE WHEN {sql} IS NULL THEN NULL {}ELSE {sql} END", cases.collect::<String>());
        draft.refill_in_database(&database, position, dialect.as_text(&merged), DataType::Text)?;
    } else {
        let cells: StringChunked = texts.iter().map(|text| Some(merged[text?]).filter(|new| !new.is_empty())).collect();
        draft.refill(position, cells.into_column())?;
    }

    draft.dataset.notes.retain(|note| Some(note) != before.as_ref());
    draft.note(if changes.is_empty() {
        format!("“{column}” had no spellings to merge.")
    } else {
        format!(
            "Changed {} of “{column}”, in {}: {}.",
            counted(changes.len(), "spelling"),
            rows_of(changes.iter().map(|(old, _)| uses[**old].0).sum()),
            some_of(changes.iter().map(|(old, new)| format!("“{old}” to “{new}”")).collect())
        )
    });
    let present: Vec<String> = uses.keys().filter(|_| !replace.is_empty()).map(|text| essence(text)).collect();
    let unused: Vec<&String> = replace.keys().filter(|old| !present.contains(&essence(old))).collect();
    if !unused.is_empty() {
        draft.note(format!("No row of “{column}” holds {}, so that replacement changed nothing.", named(unused)));
    }
    Ok(())
}

/// What is left without case, accents, spacing and punctuation. Signs that carry meaning stay: A+ and A- are two
/// grades, and 1.5, 15 and -15 are three numbers.
pub fn essence(text: &str) -> String {
    let lowered = text.trim().to_lowercase().replace(['–', '—', '−'], "-");
    let letters: Vec<char> = DecomposingNormalizerBorrowed::new_nfd().normalize(&lowered).chars().collect();
    let mut essence = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = essence.chars().next_back();
        let after = letters[index + 1..].iter().find(|next| !next.is_whitespace());
        let is_before_digit = after.is_some_and(char::is_ascii_digit);
        let is_in_number = is_before_digit && before.is_some_and(|before| before.is_ascii_digit());
        let stays = match letter {
            '\u{300}'..='\u{36f}' => !before.is_some_and(|before| before.is_ascii_alphabetic()),
            '-' => is_in_number || after.is_none() || (is_before_digit && before.is_none()),
            '.' => is_in_number || (is_before_digit && before.is_none()),
            ',' | '/' | ':' | ';' | '_' | '\'' | '’' | '"' | '“' | '”' | '(' | ')' | '!' | '?' => is_in_number,
            _ if letter.is_whitespace() => is_in_number && letters[index + 1].is_ascii_digit(),
            _ => true,
        };
        if stays {
            essence.push(letter);
        }
    }
    if essence.is_empty() { lowered } else { essence }
}
