//! The flags that statistical tables put after a figure, and the marks that stand for one that is withheld.

use std::collections::BTreeSet;

use super::{missing, number, units};

const SIGNS: &str = "*†‡§¹²³⁴⁵⁶⁷⁸⁹ᵉᵖʳ";
/// Those that Eurostat and national offices use.
const LETTERS: &str = "bcdefnprsuz";
/// Estimated, provisional and revised, which neither units nor house numbers have.
const TELLING: [char; 3] = ['e', 'p', 'r'];
const WORDS: [&str; 8] = ["est", "estimate", "estimated", "prov", "provisional", "prelim", "rev", "revised"];
const OTHER_ENDINGS: [&str; 8] = ["cr", "dr", "bps", "pc", "nd", "rd", "fps", "db"];
const WITHHELD: [&str; 6] = ["low", "na", "np", "supp", "suppressed", "confidential"];

fn bracketed(text: &str) -> Option<&str> {
    text.strip_prefix('[')
        .and_then(|it| it.strip_suffix(']'))
        .or(text.strip_prefix('(').and_then(|it| it.strip_suffix(')')))
}

fn is_letters(flag: &str) -> bool {
    let flag = flag.to_lowercase();
    let is_other = flag.len() > 1 && (units::is_unit(&flag) || OTHER_ENDINGS.contains(&&*flag));
    WORDS.contains(&flag.trim_end_matches('.'))
        || ((1..=3).contains(&flag.len()) && flag.chars().all(|c| LETTERS.contains(c)) && !is_other)
}

/// The figure and its flag.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let start = match text.rfind(['(', '[']).filter(|at| *at > 0 && text.ends_with([')', ']'])) {
        Some(bracket) => bracket,
        None => text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '.' || SIGNS.contains(c)).len(),
    };
    let (figure, flag) = (text[..start].trim_end(), &text[start..]);
    let is_flag = match bracketed(flag) {
        // In round brackets, a number is a second figure.
        Some(inner) => {
            is_letters(inner) || (flag.starts_with('[') && inner.trim_start_matches("note ").parse::<u8>().is_ok())
        }
        None => !flag.is_empty() && (flag.chars().all(|c| SIGNS.contains(c)) || is_letters(flag)),
    };
    (is_flag && number::is_number(figure)).then_some((figure, flag))
}

/// "[x]", ": c", "(D)", "*".
pub fn is_withheld(text: &str) -> bool {
    let inner = bracketed(text).unwrap_or(text);
    let is_letter = inner.len() == 1 && inner.starts_with(|c: char| c.is_ascii_alphabetic());
    let after_mark = text.strip_prefix(':').or(text.strip_prefix("..")).map(str::trim_start);
    (is_letter && (inner != text || "xXcCzFS".contains(inner)))
        || WITHHELD.iter().any(|word| word.eq_ignore_ascii_case(inner))
        || (!text.is_empty() && text.chars().all(|c| SIGNS.contains(c)))
        || after_mark.is_some_and(|flag| is_letters(bracketed(flag).unwrap_or(flag)))
}

/// Whether the cells are figures with flags, and not codes such as 7b or amounts such as 50p.
pub fn are_flagged<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let (mut flags, mut marks) = (BTreeSet::new(), BTreeSet::new());
    let (mut bare, mut flagged, mut withheld) = (Vec::new(), Vec::new(), 0);
    let mut are_spaced = true;
    for text in texts.filter(|text| !missing::among_values(text)) {
        if number::is_number(text) {
            bare.push(text);
        } else if let Some((figure, flag)) = split(text) {
            are_spaced &= figure.len() + flag.len() < text.len();
            flagged.push(figure);
            flags.insert(flag);
        } else if is_withheld(text) {
            withheld += 1;
            marks.insert(text);
        } else {
            return false;
        }
    }
    let is_sign = |text: &&str| !text.chars().all(|c| c.is_ascii_alphabetic());
    // Small whole numbers with letters are classes, sizes and grades.
    let is_amount = |figure: &&str| !figure.parse::<u8>().is_ok_and(|small| small <= 31);
    let are_amounts = bare.iter().chain(&flagged).any(is_amount);
    if flags.is_empty() {
        return withheld > 0 && (marks.iter().all(is_sign) && !bare.is_empty() || are_amounts && bare.len() > withheld);
    }
    let are_pence = flags.iter().all(|flag| ["p", "c"].contains(flag))
        && flagged.iter().all(|figure| figure.parse::<u8>().is_ok_and(|pence| pence < 100))
        && bare.iter().any(|figure| figure.contains(['.', '£', '$', '€']));
    // With no other flag beside it, "bp" is basis points.
    let is_telling = flags.iter().any(|flag| flag.to_lowercase().contains(TELLING) && !flag.eq_ignore_ascii_case("bp"));
    let are_several_apart = flags.len() > 1 && are_spaced;
    // A b is a break in the series, unless the figures beside it are so much longer that it means billions.
    let longest = |figures: &[&str]| figures.iter().map(|figure| figure.len()).max().unwrap_or_default();
    let are_breaks = are_spaced
        && flags.iter().all(|flag| ["b", "u", "bu"].contains(flag))
        && longest(&bare) < longest(&flagged) + 3;
    let has_contrast = !bare.is_empty() || (are_several_apart && is_telling);
    flags.iter().all(is_sign)
        || (has_contrast
            && !are_pence
            && (are_amounts || are_spaced)
            && (is_telling || withheld > 0 || are_several_apart || are_breaks))
}
