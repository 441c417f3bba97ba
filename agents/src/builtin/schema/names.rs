//! The data's names, as a report would write them.

use chalkline_spec::wording::{capitalised, phrase, singular};
use chalkline_spec::{Column, Dataset, Measure, NumberFormat, Role};

use super::columns;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{is_slip, name_words, stem};

/// Words that are often run together with the one before.
const ENDINGS: [&str; 8] = ["duration", "type", "name", "time", "date", "data", "amount", "count"];
const CURRENCIES: [&str; 9] = ["$", "€", "£", "¥", "usd", "eur", "gbp", "cad", "aud"];

/// The one term of business that a long word misspells.
fn respelt(word: &str) -> &str {
    if word.len() < 8 || is_word(word) {
        return word;
    }
    let is_meant = |term: &&str| term.len() == word.len() && is_slip(word, term);
    let meant: Vec<&str> = vocabulary::terms().map(|(term, _)| term).filter(is_meant).take(2).collect();
    if let [only] = meant[..] { only } else { word }
}

fn is_word(word: &str) -> bool {
    vocabulary::part_of_speech(word).is_some() || vocabulary::is_term(&stem(word))
}

fn apart(word: &str) -> Option<[&str; 2]> {
    let is_english = |word: &str| vocabulary::part_of_speech(word).is_some();
    let split = |end: &&'static str| {
        word.strip_suffix(end).filter(|start| start.len() > 3 && is_english(start)).map(|start| [start, *end])
    };
    ENDINGS
        .iter()
        .find_map(split)
        .filter(|_| !is_english(word) && !word.starts_with("down") && !word.starts_with("over"))
}

/// Inside a sentence, with abbreviations spelt out and no word said twice: "defect quantity", "user type".
pub fn in_words(name: &str) -> String {
    let spelt = |word: &str| {
        let small = word.to_lowercase();
        match (vocabulary::written("short", small.trim_end_matches('.')), apart(word)) {
            (Some(whole), _) => whole.to_owned(),
            (None, Some(parts)) => parts.join(" "),
            // In a file that has only capitals, a short word looks like an acronym.
            (None, None) if small.len() > 2 && vocabulary::part_of_speech(&small).is_some() => small,
            (None, None) => respelt(word).to_owned(),
        }
    };
    let mut words: Vec<String> = phrase(name).split(' ').map(spelt).collect();
    words.dedup();
    words.pop_if(|last| last == "desc" && name_words(name).len() > 1);
    words.join(" ")
}

/// As [`in_words`], and with what the table's own name shortens to spelt out: "vis type" among visits.
pub fn in_words_of(dataset: &Dataset, name: &str) -> String {
    let own: Vec<String> =
        name_words(&dataset.name).iter().map(|word| singular(word)).filter(|it| is_word(it)).collect();
    let spelt = |word: &str| {
        let short = word.to_lowercase();
        let whole =
            own.iter().find(|whole| short.len() > 2 && whole.len() > short.len() + 1 && whole.starts_with(&short));
        whole.filter(|_| vocabulary::part_of_speech(&short).is_none()).map_or(word, String::as_str).to_owned()
    };
    in_words(name).split(' ').map(spelt).collect::<Vec<_>>().join(" ")
}

/// Named in words, and without what its figures say already.
pub fn worded(measure: Measure) -> Measure {
    let name = in_words(&measure.name);
    let is_currency = |word: &&str| {
        matches!(measure.format, NumberFormat::Currency(_))
            && CURRENCIES.contains(&word.to_lowercase().trim_matches(['(', ')', '[', ']']))
    };
    let mut words: Vec<&str> =
        name.split(' ').filter(|word| !is_currency(word)).map(|it| it.trim_end_matches(',')).collect();
    // "Total order total".
    if words.len() > 2 && words[0] == "total" && words[1..].contains(&"total") {
        words.remove(0);
    }
    let name = if words.len() > 1 || words.len() == name.split(' ').count() { words.join(" ") } else { name.clone() };
    called(&name, measure)
}

pub fn called(name: &str, measure: Measure) -> Measure {
    Measure { name: capitalised(name), ..measure }
}

/// The words of a flag's name that say what it marks.
pub fn marked(flag: &str) -> Vec<String> {
    let is_idle = |word: &String| {
        matches!(
            word.as_str(),
            "is" | "was" | "has" | "flag" | "flg" | "yn" | "y" | "n" | "ind" | "reported" | "closed"
        )
    };
    name_words(&phrase(flag)).into_iter().filter(|word| !is_idle(word)).collect()
}

/// "cancellation rate", for "is_canceled" or "Cancelled".
pub fn rate_of(event: &str) -> String {
    let words = marked(event);
    let last = words.last().and_then(|last| vocabulary::written("rate", last));
    // "Passed inspection", "Readmitted within 30 days".
    if let Some((first, rest)) = words.split_first().filter(|(first, _)| last.is_none() && first.ends_with("ed"))
        && let Some(event) = vocabulary::written("rate", first)
    {
        let is_when = rest.first().is_some_and(|word| matches!(&**word, "within" | "in" | "at" | "on" | "by" | "to"));
        let rest = in_words(&rest.join(" "));
        return if is_when { format!("{event} rate {rest}") } else { format!("{rest} {event} rate") };
    }
    let start = &words[..words.len() - usize::from(last.is_some())];
    let event = in_words(&start.iter().map(String::as_str).chain(last).collect::<Vec<_>>().join(" "));
    if event.ends_with("ed") { format!("share {event}") } else { format!("{event} rate") }
}

/// What one row is. A file that is named for some event knows better than a key that is named for its parent.
pub fn row_noun(dataset: &Dataset) -> Option<String> {
    let words = name_words(&dataset.name);
    let mut parts = words.iter().flat_map(|word| apart(word).map_or(vec![word.as_str()], Vec::from));
    let event = parts.rfind(|word| columns::is(word, Trait::Event)).map(singular);
    let numbered = columns::own(dataset)
        .first()
        .filter(|it| columns::is_unique(dataset, it))
        .and_then(|it| it.name.strip_suffix(" #"));
    let own = dataset.meaning.noun().or(numbered).map(|noun| in_words_of(dataset, noun));
    let is_own_event = own.as_ref().is_some_and(|own| columns::is(own, Trait::Event));
    // A tracking number is not that of a tracking, nor a stock number that of a stock.
    let listed = words.last().filter(|last| singular(last) != **last && is_word(last)).map(|last| singular(last));
    let is_no_thing = |own: &String| own.ends_with("ing") && !own.contains(' ') || columns::is(own, Trait::Held);
    let listed = listed.filter(|_| own.as_ref().is_some_and(is_no_thing));
    let is_a_thing =
        |word: &&String| words.len() == 1 && (columns::is(word, Trait::Stage) || columns::is(word, Trait::Entity));
    if is_own_event {
        own
    } else {
        event.or(listed).or(own).or_else(|| words.last().filter(is_a_thing).map(|word| singular(word)))
    }
}

/// What one of a column's groups is called: "product", for "Product Name" and for the "Description" of goods.
pub fn group_noun(dataset: &Dataset, column: &Column) -> String {
    let has_goods = dataset.columns.iter().any(|other| columns::is(&other.name, Trait::Units));
    match columns::entity(column)
        .filter(|_| columns::is(&column.name, Trait::Label) || columns::is(&column.name, Trait::Key))
    {
        Some(thing) => in_words_of(dataset, &thing),
        None if has_goods && columns::stems(&column.name) == ["descript"] => "item".to_owned(),
        None => in_words_of(dataset, &dataset.label(&column.name)),
    }
}

/// Whether it is the number of an order, an invoice or the like.
pub fn is_deal(column: &Column) -> bool {
    column.role == Role::Identifier
        && (columns::is(&column.name, Trait::Dealings) || columns::is(&column.name, Trait::Event))
}
