//! Cuts requests, column names and values into words that can be compared.

use std::ops::Range;

use chalkline_spec::wording;
pub use chalkline_spec::wording::{plural, singular};
use chrono::NaiveDate;
use rust_stemmers::{Algorithm, Stemmer};

const SMALL_NUMBERS: &str =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// A word, a number, an ISO date or a punctuation mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// In lower case, without accents.
    pub word: String,
    /// Where it stands in the text, in bytes.
    pub span: Range<usize>,
    /// Whether it is a few capitals, such as "VAT".
    pub is_acronym: bool,
    /// Whether an "s" followed those, which `word` leaves off.
    pub is_plural_acronym: bool,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.word.chars().any(char::is_alphanumeric)
    }

    /// Reads "1,200", "2.5k", "3rd" and "five".
    pub fn number(&self) -> Option<f64> {
        let mut names = SMALL_NUMBERS.split(' ').zip(0..).chain(TENS.split(' ').zip((20..).step_by(10)));
        if let Some((_, number)) = names.find(|(name, _)| *name == self.word) {
            return Some(f64::from(number));
        }
        let digits = self.word.trim_end_matches(char::is_alphabetic);
        let scale = match &self.word[digits.len()..] {
            "" | "x" | "st" | "nd" | "rd" | "th" => 1.0,
            // "under-25s", but not "the 1990s".
            "s" if digits.len() == 2 => 1.0,
            "k" => 1e3,
            "m" => 1e6,
            "b" | "bn" => 1e9,
            _ => return None,
        };
        // "1,5" is not fifteen.
        let is_grouped = digits.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
        let number = digits.replace(',', "").parse::<f64>().ok()? * scale;
        (is_grouped && number.is_finite()).then_some(number)
    }

    pub fn date(&self) -> Option<NaiveDate> {
        NaiveDate::parse_from_str(&self.word, "%Y-%m-%d").ok()
    }
}

pub fn tokenise(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    while let Some(letter) = text[start..].chars().next() {
        let rest = &text[start..];
        let follows_word = text[..start].ends_with(|before: char| !before.is_whitespace() && !"(=<>".contains(before));
        let is_sign = letter == '-'
            && !follows_word
            && rest[1..].starts_with(|next: char| next.is_ascii_digit())
            && tokens.last().is_none_or(|before| before.number().is_none());
        let is_word = letter.is_alphanumeric() || is_sign;
        let length = if is_word { word_length(rest) } else { letter.len_utf8() };
        let before_digit = rest[length..].trim_start().starts_with(|next: char| next.is_ascii_digit());
        let capitals = rest[..length].strip_suffix('s').unwrap_or(&rest[..length]);
        let is_acronym = (2..=5).contains(&capitals.len())
            && letter.is_ascii_uppercase()
            && capitals.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        let is_plural_acronym = is_acronym && capitals.len() < length;
        let word = match letter {
            _ if is_acronym => Some(fold(capitals)),
            _ if is_word => Some(fold(&rest[..length])),
            '&' => Some("and".to_owned()),
            '\n' => Some(";".to_owned()),
            '×' => Some("*".to_owned()),
            '÷' => Some("/".to_owned()),
            '≥' => Some(">=".to_owned()),
            '≤' => Some("<=".to_owned()),
            // A dash matters only in a range, or with a space on each side.
            '-' | '–' | '—' => (before_digit
                && tokens.last().is_some_and(|before| before.word.contains(char::is_numeric))
                || !follows_word && rest[length..].starts_with(' '))
            .then(|| "-".to_owned()),
            _ => ",.;:?!%<>=/*+#()".contains(letter).then(|| letter.to_string()),
        };
        tokens.extend(word.map(|word| Token { word, span: start..start + length, is_acronym, is_plural_acronym }));
        start += length;
    }
    tokens
}

fn word_length(text: &str) -> usize {
    if text.get(..10).is_some_and(|head| head.starts_with(char::is_numeric) && head.parse::<NaiveDate>().is_ok()) {
        return 10;
    }
    let is_digit_at = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let continues = |index: usize, letter: char| {
        let is_accent = ('\u{300}'..='\u{36f}').contains(&letter);
        let is_inside_number = matches!(letter, '.' | ',') && is_digit_at(index - 1) && is_digit_at(index + 1);
        // "2013,2014" is two numbers.
        letter.is_alphanumeric() || is_accent || (is_inside_number && !(letter == ',' && is_digit_at(index + 4)))
    };
    text.char_indices().skip(1).find(|(index, letter)| !continues(*index, *letter)).map_or(text.len(), |(end, _)| end)
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let plain = deunicode::deunicode(word).to_lowercase().replace(' ', "");
    if plain.is_empty() { word.to_lowercase() } else { plain }
}

pub fn stem(word: &str) -> String {
    // A rating is no rate, and a department has not departed.
    match word {
        "rating" | "ratings" | "rated" => "rating".to_owned(),
        "department" | "departments" | "departmental" => "department".to_owned(),
        _ => Stemmer::create(Algorithm::English).stem(word).into_owned(),
    }
}

/// The words of a column's or a file's name.
pub fn name_words(name: &str) -> Vec<String> {
    wording::name_parts(&name.replace('&', " and ")).iter().map(|part| fold(part)).collect()
}

/// One spelling for a run of tokens, whatever its spaces and punctuation.
pub fn squashed(tokens: &[Token]) -> String {
    let telling = tokens.iter().filter(|token| token.is_word() || matches!(&*token.word, "<" | ">" | "+" | "#"));
    telling.map(|token| token.word.as_str()).collect()
}

/// Whether `typed` is `meant` with a slip or, in a long word, two.
pub fn is_slip(typed: &str, meant: &str) -> bool {
    if typed.bytes().next() != meant.bytes().next() {
        return false;
    }
    if is_swap(typed, meant) {
        return true;
    }
    let allowed = match meant.len().max(typed.len()) {
        0..5 => return false,
        5..10 => 1,
        _ => 2,
    };
    typed.len().abs_diff(meant.len()) <= allowed
        && !typed.contains(char::is_numeric)
        && strsim::osa_distance(typed, meant) <= allowed
}

/// Whether two neighbouring letters changed places, other than the first.
pub fn is_swap(typed: &str, meant: &str) -> bool {
    let (typed, meant) = (typed.as_bytes(), meant.as_bytes());
    let Some(at) = typed
        .iter()
        .zip(meant)
        .position(|(a, b)| a != b)
        .filter(|at| *at > 0 && at + 1 < typed.len() && typed.len() == meant.len())
    else {
        return false;
    };
    typed.iter().all(u8::is_ascii_alphabetic)
        && typed[at] == meant[at + 1]
        && typed[at + 1] == meant[at]
        && typed[at + 2..] == meant[at + 2..]
}

pub fn ordinal(number: u8) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
