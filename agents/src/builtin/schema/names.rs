//! The data's names, as a report would write them.

use chalkline_spec::wording::{capitalised, phrase, singular};
use chalkline_spec::{Column, Dataset, Measure, Role};

use super::columns;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{is_slip, name_words, stem};

/// Words that are often run together with the one before.
const ENDINGS: [&str; 8] = ["duration", "type", "name", "time", "date", "data", "amount", "count"];

/// Words of most tables, which a report spells rightly even where the file does not.
const SPELT: [&str; 8] =
    ["category", "department", "customer", "supplier", "quantity", "location", "priority", "employee"];

fn respelt(word: &str) -> &str {
    let is_meant =
        |meant: &&str| is_slip(word, meant) && stem(word) != stem(meant) && vocabulary::part_of_speech(word).is_none();
    SPELT.into_iter().filter(|meant| meant.len() == word.len()).find(is_meant).unwrap_or(word)
}

fn apart(word: &str) -> Option<[&str; 2]> {
    let is_word = |word: &str| vocabulary::part_of_speech(word).is_some();
    let split = |end: &&'static str| {
        word.strip_suffix(end).filter(|start| start.len() > 3 && is_word(start)).map(|start| [start, *end])
    };
    ENDINGS.iter().find_map(split).filter(|_| !is_word(word) && !word.starts_with("down") && !word.starts_with("over"))
}

/// Inside a sentence, with abbreviations spelt out and no word said twice: "defect quantity", "user type".
pub fn in_words(name: &str) -> String {
    let spelt = |word: &str| match (vocabulary::written("short", &word.to_lowercase()), apart(word)) {
        (Some(whole), _) => whole.to_owned(),
        (None, Some(parts)) => parts.join(" "),
        (None, None) => respelt(word).to_owned(),
    };
    let mut words: Vec<String> = phrase(name).split(' ').map(spelt).collect();
    words.dedup();
    words.pop_if(|last| last == "desc" && name_words(name).len() > 1);
    words.join(" ")
}

pub fn worded(measure: Measure) -> Measure {
    called(&in_words(&measure.name), measure)
}

pub fn called(name: &str, measure: Measure) -> Measure {
    Measure { name: capitalised(name), ..measure }
}

/// "cancellation rate", for "is_canceled" or "Cancelled".
pub fn rate_of(event: &str) -> String {
    let is_idle = |word: &&String| {
        matches!(word.as_str(), "is" | "was" | "has" | "flag" | "flg" | "yn" | "ind" | "reported" | "closed")
    };
    let words: Vec<String> = name_words(event).iter().filter(|word| !is_idle(word)).cloned().collect();
    let last = words.last().and_then(|last| vocabulary::written("rate", last));
    let start = &words[..words.len() - usize::from(last.is_some())];
    format!("{} rate", in_words(&start.iter().map(String::as_str).chain(last).collect::<Vec<_>>().join(" ")))
}

/// What one row is. A file that is named for some event knows better than a key that is named for its parent.
pub fn row_noun(dataset: &Dataset) -> Option<String> {
    let words = name_words(&dataset.name);
    let mut parts = words.iter().flat_map(|word| apart(word).map_or(vec![word.as_str()], Vec::from));
    let event = parts.rfind(|word| columns::is(word, Trait::Event)).map(singular);
    let own = dataset.meaning.noun().map(in_words);
    let is_own_event = own.as_ref().is_some_and(|own| columns::is(own, Trait::Event));
    if is_own_event { own } else { event.or(own) }
}

/// What one of a column's groups is called: "product", for "Product Name" and for the "Description" of goods.
pub fn group_noun(dataset: &Dataset, column: &Column) -> String {
    let has_goods = dataset.columns.iter().any(|other| columns::is(&other.name, Trait::Units));
    match columns::entity(column)
        .filter(|_| columns::is(&column.name, Trait::Label) || columns::is(&column.name, Trait::Key))
    {
        Some(thing) => in_words(&thing),
        None if has_goods && columns::stems(&column.name) == ["descript"] => "item".to_owned(),
        None => in_words(&dataset.label(&column.name)),
    }
}

/// Whether it is the number of an order, an invoice or the like.
pub fn is_deal(column: &Column) -> bool {
    column.role == Role::Identifier
        && (columns::is(&column.name, Trait::Dealings) || columns::is(&column.name, Trait::Event))
}
