//! Turns names, counts and lists into the words that people read.

use crate::NumberFormat;

/// Splits a column name at punctuation and changes of case: `unitPrice_USD` gives `unit`, `Price`, `USD`.
pub fn name_parts(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut parts = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |index| letters[index]);
        let after = letters.get(index + 1).copied().unwrap_or(' ');
        let starts_word = letter.is_uppercase()
            && (before.is_lowercase() || (before.is_uppercase() && after.is_lowercase() && after != 's'));
        if starts_word || !letter.is_alphanumeric() {
            parts.push(String::new());
        }
        if let Some(part) = parts.last_mut().filter(|_| letter.is_alphanumeric()) {
            part.push(letter);
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// Whether a name is written as programs write them. "Sub-Category" is one word, and "ship-to-city" is three.
pub(crate) fn is_joined_up(name: &str) -> bool {
    let joints = if name.contains(|it: char| it.is_uppercase() || it.is_numeric()) { "_." } else { "_.-" };
    name.chars().all(|letter| letter.is_alphanumeric() || joints.contains(letter))
}

/// A column name as it reads inside a sentence: `UnitCost` gives "unit cost", and `VAT` stays.
pub fn phrase(name: &str) -> String {
    // Salesforce ends the names of custom fields so.
    let name = name.strip_suffix("__c").unwrap_or(name);
    let words = if is_joined_up(name) {
        with_of_apart(name_parts(name))
    } else {
        name.split_whitespace().map(str::to_owned).collect()
    };
    if words.is_empty() {
        return name.to_owned();
    }
    // Where every word is in capitals, they say less.
    let longest = if words.len() > 1 && !name.contains(char::is_lowercase) { 3 } else { 4 };
    let is_acronym = |word: &str| {
        word.chars().filter(|letter| letter.is_uppercase()).count() > 1
            && word.trim_matches(['(', ')']).len() <= longest
    };
    let lowered = words.into_iter().map(|word| if is_acronym(&word) { word } else { word.to_lowercase() });
    lowered.collect::<Vec<_>>().join(" ")
}

/// People leave "of" small when they join words up: `CostofGoods`.
fn with_of_apart(parts: Vec<String>) -> Vec<String> {
    let last = parts.len().saturating_sub(1);
    let apart = |(place, part): (usize, String)| match part.strip_suffix("of") {
        Some(word) if place < last && word.len() > 2 && !word.ends_with('o') && !word.ends_with("pr") => {
            vec![word.to_owned(), "of".to_owned()]
        }
        Some(_) | None => vec![part],
    };
    parts.into_iter().enumerate().flat_map(apart).collect()
}

/// The text with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// The text inside a sentence: with a small first letter, unless it starts with an acronym.
pub fn lowered(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.as_str()) {
        (Some(first), rest) if !rest.starts_with(char::is_uppercase) => format!("{}{rest}", first.to_lowercase()),
        _ => text.to_owned(),
    }
}

/// "9,994".
pub fn number(count: u64) -> String {
    NumberFormat::Plain.full(count as f64)
}

/// "1 row", "9,994 rows". The noun must take a plain "s".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c", with any conjunction.
pub fn listed(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// "q3-sales" for "Q3 Sales!", or `fallback` where the text has no letter or digit.
pub fn slug(text: &str, fallback: &str) -> String {
    let lowered = text.to_lowercase();
    let words: Vec<&str> =
        lowered.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { fallback.to_owned() } else { words.join("-") }
}

/// At most `room` letters.
pub fn clipped(text: &str, room: usize) -> String {
    if text.chars().count() <= room {
        text.to_owned()
    } else {
        text.chars().take(room.saturating_sub(1)).chain(['…']).collect()
    }
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(root) if !root.ends_with(['a', 'e', 'o', 'u']) => format!("{root}ies"),
        _ if ["ss", "us", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ if noun.ends_with('s') || !noun.ends_with(char::is_alphabetic) => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

pub fn singular(noun: &str) -> String {
    let roots = [
        noun.strip_suffix("ies").map(|root| format!("{root}y")),
        noun.strip_suffix("es")
            .filter(|root| {
                ["ss", "us", "x", "ch", "sh"].iter().any(|end| root.ends_with(end)) && !root.ends_with("ous")
            })
            .map(str::to_owned),
    ];
    let plain = || noun.strip_suffix('s').filter(|root| !root.ends_with(['s', 'u', 'i'])).unwrap_or(noun).to_owned();
    roots.into_iter().flatten().next().unwrap_or_else(plain)
}
