//! General English, kept as data in `vocabulary/`. Nothing in it belongs to one dataset.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cue::{self, Cue};
use super::words::{Token, is_slip, is_swap, stem, tokenise};

/// A list of `vocabulary/traits.txt`, where each is explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Money,
    Notable,
    Graded,
    Banded,
    Outcome,
    Welcome,
    Unwelcome,
    Familiar,
    Label,
    Key,
    SideDate,
    Start,
    Site,
    Prose,
    Person,
    People,
    Dealings,
    Audience,
    Scenario,
    Whole,
    Duration,
    Generic,
    Real,
}

/// A ratio that has a name.
pub struct Formula {
    pub names: Vec<&'static str>,
    pub numerator: &'static str,
    pub denominator: &'static str,
    pub is_percent: bool,
}

fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn entries(file: &'static str) -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    lines(file).filter_map(|line| line.split_once(": ")).map(|(name, list)| (name, list.split(", ").collect()))
}

pub fn spelling(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.word.as_str()).collect::<Vec<_>>().join(" ")
}

static CUES: LazyLock<HashMap<String, Cue>> = LazyLock::new(|| {
    let mut cues = HashMap::new();
    for (name, phrases) in entries(include_str!("../../vocabulary/cues.txt")) {
        for (_, cue) in cue::NAMES.iter().filter(|(known, _)| *known == name) {
            let spelt = phrases.iter().map(|phrase| match *phrase {
                "comma" => ",".to_owned(),
                // Alone, a dash is no token.
                "-" => "-".to_owned(),
                phrase => spelling(&tokenise(phrase)),
            });
            cues.extend(spelt.map(|phrase| (phrase, *cue)));
        }
    }
    cues
});

/// Each stem, with the lists that hold it and its place in each.
static TRAITS: LazyLock<HashMap<String, Vec<(String, usize)>>> = LazyLock::new(|| {
    let mut traits: HashMap<String, Vec<(String, usize)>> = HashMap::new();
    let words = entries(include_str!("../../vocabulary/traits.txt"))
        .flat_map(|(name, words)| words.into_iter().map(move |word| (name, word)));
    let mut lengths: HashMap<&str, usize> = HashMap::new();
    for (name, word) in words {
        let place = lengths.entry(name).or_default();
        traits.entry(stem(word)).or_default().push((name.replace(' ', ""), *place));
        *place += 1;
    }
    traits
});

static SYNONYMS: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
    let mut synonyms: HashMap<String, Vec<String>> = HashMap::new();
    for line in lines(include_str!("../../vocabulary/synonyms.txt")) {
        let stems: Vec<String> = line.split(", ").map(stem).collect();
        for word in &stems {
            synonyms.entry(word.clone()).or_default().extend(stems.iter().filter(|other| *other != word).cloned());
        }
    }
    synonyms
});

static IDIOMS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let listed = entries(include_str!("../../vocabulary/idioms.txt"));
    listed.flat_map(|(meaning, phrases)| phrases.into_iter().map(move |phrase| (phrase, meaning))).collect()
});

pub static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(|| {
    let formula = |(names, parts): (&'static str, Vec<&'static str>)| match parts[..] {
        [numerator, denominator, format] => Some(Formula {
            names: names.split(", ").collect(),
            numerator,
            denominator,
            is_percent: format == "percent",
        }),
        _ => None,
    };
    entries(include_str!("../../vocabulary/formulas.txt")).filter_map(formula).collect()
});

static PLACES: LazyLock<Vec<(&str, &str, &str)>> = LazyLock::new(|| {
    let listed = entries(include_str!("../../vocabulary/places.txt"));
    listed
        .flat_map(|(kind, places)| {
            places.into_iter().filter_map(move |place| place.rsplit_once(' ').map(|(name, short)| (kind, name, short)))
        })
        .collect()
});

/// Each kind of place, with each name and its abbreviation.
pub fn places() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    PLACES.iter().copied().chain(chalkline_spec::meaning::places::states().map(|(name, short)| ("state", name, short)))
}

pub fn cue(phrase: &str) -> Option<Cue> {
    CUES.get(phrase).copied()
}

/// The cue that a long word misspells. Verbs are left out, because they destroy things.
pub fn misspelt_cue(word: &str) -> Option<Cue> {
    let near = CUES.iter().filter(|(phrase, cue)| {
        let is_harmless = matches!(cue, Cue::Filler) && phrase.len() >= 5 && is_swap(word, phrase);
        is_harmless
            || phrase.len() >= 6 && !matches!(cue, Cue::Filler | Cue::Vague | Cue::Verb(_)) && is_slip(word, phrase)
    });
    near.min_by_key(|(phrase, _)| (strsim::osa_distance(word, phrase), *phrase)).map(|(_, cue)| *cue)
}

pub fn idiom(phrase: &str) -> Option<&'static str> {
    IDIOMS.get(phrase).copied()
}

/// The stems that may stand for this one.
pub fn synonyms(stem: &str) -> &'static [String] {
    SYNONYMS.get(stem).map_or(&[], Vec::as_slice)
}

/// Whether the vocabulary knows the word, which is then no typing mistake.
pub fn is_known(word: &str, stem: &str) -> bool {
    CUES.contains_key(word) || SYNONYMS.contains_key(stem) || Trait::Real.has(stem)
}

impl Trait {
    /// Where the stem stands in this trait's list.
    pub fn position(self, stem: &str) -> Option<usize> {
        TRAITS.get(stem)?.iter().find(|(name, _)| *name == format!("{self:?}").to_lowercase()).map(|(_, place)| *place)
    }

    pub fn has(self, stem: &str) -> bool {
        self.position(stem).is_some()
    }
}

/// Whether the words are part of how any request is put, such as "top" or "all".
pub fn is_structural(words: &str) -> bool {
    cue(words).is_some()
}
