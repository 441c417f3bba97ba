//! How near some words are to a column's values, or to its name.

use chalkline_spec::meaning::places;

use super::likeness::{Likeness, Said, Word};
use super::vocabulary::{self, Class};
use super::words::{name_words, stem};

/// A value with no more doubt than this says the same in other words.
pub const CLEAR_DOUBT: f32 = 0.35;
/// For each word that only one side has, and for a likeness that rests on spelling alone.
const LOOSE_DOUBT: f32 = 0.5;
/// Initials leave these out.
const JOINTS: [&str; 3] = ["and", "of", "the"];
const DENIALS: [&str; 6] = ["not", "non", "no", "never", "without", "un"];

/// The values that have something in common with a guess, each with its doubt, the nearest first. One that is the guess
/// in another case or spacing has none.
pub fn nearest_values<'v>(guess: &str, column: &str, values: &'v [String]) -> Vec<(&'v str, f32)> {
    let (said, words): (Vec<String>, Vec<Vec<String>>) =
        (name_words(guess), values.iter().map(|it| name_words(it)).collect());
    let heading = name_words(column);
    // A word that the column's name or all its values have tells no value from another.
    let is_in_all = |word: &String| words.len() > 1 && words.iter().all(|own| own.contains(word));
    let common: Vec<&String> = words.first().into_iter().flatten().filter(|word| is_in_all(word)).collect();
    let telling = |words: &[String]| {
        let is_idle = |word: &String| {
            heading.contains(word)
                || common.contains(&word)
                || word.len() > 1 && vocabulary::class(word, &stem(word)) == Some(Class::Glue)
        };
        let kept: Vec<&String> =
            words.iter().filter(|word| DENIALS.contains(&word.as_str()) || !is_idle(word)).collect();
        let kept = if kept.is_empty() { words.iter().collect() } else { kept };
        kept.into_iter().map(|word| Word::new(word.clone(), true)).collect::<Vec<_>>()
    };
    let asked: Vec<Said> = telling(&said).into_iter().map(|word| Said::new(word, false)).collect();
    let are_letters = values.iter().all(|value| value.chars().count() == 1);
    let signs = |text: &str| text.replace(|letter| !"<>=+-#≤≥".contains(letter), "").trim_matches('-').to_owned();
    let country = names_of_country(&said);
    let doubt = |value: &str, own: &[String]| {
        let is_code =
            is_short_for(own, &said, are_letters) || is_short_for(&said, own, false) || country.contains(&own.concat());
        // "<5" is not ">5", nor "A+" "A-".
        let unsigned = if signs(guess) == signs(value) && guess.ends_with('-') == value.ends_with('-') {
            0.0
        } else {
            LOOSE_DOUBT
        };
        let is_same = own == said || own.concat() == said.concat() && !guess.contains(char::is_numeric);
        let by_words = || doubt_by_words(&asked, &telling(own));
        let doubt = if is_same && !own.is_empty() {
            Some(0.0)
        } else {
            is_code.then(|| Likeness::Synonym.doubt()).or_else(by_words)
        };
        doubt.map(|doubt| doubt + unsigned)
    };
    let mut near: Vec<(&str, f32)> =
        values.iter().zip(&words).filter_map(|(value, own)| Some((value.as_str(), doubt(value, own)?))).collect();
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    near
}

/// Every name and code of the country that some words name, each run together.
fn names_of_country(words: &[String]) -> Vec<String> {
    let mut all =
        places::countries().map(|(code, names)| names.chain([code]).map(|name| name_words(name).concat()).collect());
    all.find(|names: &Vec<String>| names.contains(&words.concat())).unwrap_or_default()
}

/// Whether a code is the initials of some words, or a place's abbreviation.
fn is_short_for(code: &[String], words: &[String], may_be_one_letter: bool) -> bool {
    let is_kept = |word: &&String| !JOINTS.contains(&word.as_str());
    let code: String = code.iter().filter(|word| code.len() == 1 || is_kept(word)).map(String::as_str).collect();
    let initials: String = words.iter().filter(is_kept).filter_map(|word| word.chars().next()).collect();
    let is_place = || {
        let name = words.join(" ");
        vocabulary::places().any(|(full, short)| short.eq_ignore_ascii_case(&code) && full.eq_ignore_ascii_case(&name))
    };
    let are_initials = code == initials && (words.len() > 1 || may_be_one_letter) && !code.contains(char::is_numeric);
    are_initials || code.len() <= 3 && is_place()
}

fn doubt_by_words(asked: &[Said], own: &[Word]) -> Option<f32> {
    let doubt = |said: &Said, word: &Word| {
        said.likeness(word).map(|likeness| match likeness {
            Likeness::Same | Likeness::Inflected | Likeness::Synonym => {
                likeness.doubt().max(Likeness::Inflected.doubt())
            }
            // Two names may differ by a letter.
            Likeness::Misspelt | Likeness::Derived | Likeness::Abbreviated | Likeness::Loose | Likeness::Remote => {
                LOOSE_DOUBT
            }
        })
    };
    let found: Vec<f32> =
        asked.iter().filter_map(|said| own.iter().filter_map(|word| doubt(said, word)).reduce(f32::min)).collect();
    let unsaid = own.iter().filter(|word| asked.iter().all(|said| doubt(said, word).is_none())).count();
    // "3 to 5" is not "5 to 3".
    let numbers = |words: &mut dyn Iterator<Item = &Word>| {
        words.filter(|word| word.text.contains(char::is_numeric)).map(|word| word.text.clone()).collect::<Vec<_>>()
    };
    let differ = usize::from(numbers(&mut asked.iter().map(|said| &said.word)) != numbers(&mut own.iter()));
    Some(found.iter().copied().reduce(f32::max)? + LOOSE_DOUBT * (asked.len() - found.len() + unsaid + differ) as f32)
}

/// For a name, the share of its words that the text says in some way.
pub fn share_named(text: &str) -> impl Fn(&str) -> f32 + use<> {
    let said: Vec<Said> = name_words(text).into_iter().map(|word| Said::new(Word::new(word, true), false)).collect();
    move |name| {
        let words: Vec<Word> = name_words(name).into_iter().map(|word| Word::new(word, true)).collect();
        let named = words.iter().filter(|word| said.iter().any(|said| said.likeness(word).is_some()));
        named.count() as f32 / words.len().max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clear(guess: &str, column: &str, values: &[&str]) -> Vec<String> {
        let values: Vec<String> = values.iter().map(|value| (*value).to_owned()).collect();
        let near = nearest_values(guess, column, &values).into_iter().filter(|(_, doubt)| *doubt <= CLEAR_DOUBT);
        near.map(|(value, _)| value.to_owned()).collect()
    }

    #[test]
    fn the_same_thing_in_other_words_is_clear() {
        for (guess, column, values, meant) in [
            ("Breached", "Promise", &["Promise violated", "Within promise"][..], "Promise violated"),
            ("in progress", "State", &["IN_PROGRESS", "DONE"], "IN_PROGRESS"),
            ("Sao Paulo", "City", &["São Paulo", "Santos"], "São Paulo"),
            ("United Kingdom", "Land", &["UK", "US"], "UK"),
            ("Spain", "Land", &["ESP", "EST", "SPM"], "ESP"),
            ("United States", "Land", &["United Kingdom", "USA"], "USA"),
            ("R&D", "Unit", &["Research & Development", "Retail"], "Research & Development"),
            ("Female", "Sex", &["F", "M"], "F"),
            ("Texas", "Where", &["TX", "TN"], "TX"),
            ("Refund", "Kind", &["Refunded", "Not refunded"], "Refunded"),
            ("Gold", "Plan", &["Tier gold", "Tier silver"], "Tier gold"),
        ] {
            assert_eq!(clear(guess, column, values), [meant]);
        }
    }

    #[test]
    fn what_only_looks_alike_is_not() {
        for (guess, values) in [
            ("Austria", &["Australia", "Peru"][..]),
            ("West", &["North West", "East"]),
            ("Paid", &["Not paid", "Void"]),
            ("Paid", &["Unpaid", "Void"]),
            ("Model 3", &["Model 4", "Model 5"]),
            (">5", &["<5", "none"]),
            ("A-", &["A+", "B+"]),
            ("1-10", &["11-0", "110"]),
            ("Closed", &["Closed won", "Closed lost", "New"]),
        ] {
            assert_eq!(clear(guess, "Kind", values), [""; 0], "{guess}");
        }
    }
}
