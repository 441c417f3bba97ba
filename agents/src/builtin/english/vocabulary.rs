//! General English, kept as data in `vocabulary/`. Nothing in it belongs to one dataset.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use chalkline_spec::Kind;
use chalkline_spec::meaning::places;
use serde::Deserialize;

use super::cue::{Cue, End};
use super::words::{Token, is_slip, singular, squashed, stem, tokenise};

/// The most tokens in a cue or a term.
pub const LONGEST_PHRASE: usize = 7;

const THESAURUS: &str = concat!(
    include_str!("../../../vocabulary/synonyms/common.txt"),
    include_str!("../../../vocabulary/synonyms/everyday.txt"),
    include_str!("../../../vocabulary/synonyms/commerce.txt"),
    include_str!("../../../vocabulary/synonyms/finance.txt"),
    include_str!("../../../vocabulary/synonyms/operations.txt"),
);

/// A list of `vocabulary/traits.txt`, where each is explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    Row,
    Occurrence,
    Slight,
    Telling,
    Incoming,
    Outgoing,
    Worth,
    Short,
    Origin,
    Destination,
    Units,
    Planned,
    Kind,
    Storage,
    Yardstick,
    Kept,
    Broken,
    Event,
    Entity,
    Personal,
    Clerical,
    Ending,
    Undone,
    Underway,
    Charge,
    Unnamed,
    Case,
    Present,
    Lapsed,
    Proportion,
    Withdrawn,
    Done,
    Unearned,
    Stage,
    Seller,
    Buyer,
    Held,
    Goal,
    Cut,
    Depth,
}

/// A class of `vocabulary/words.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Glue,
    Light,
    Vague,
}

/// A class of `vocabulary/english.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartOfSpeech {
    Adverb,
    Verb,
    Adjective,
    Noun,
}

/// A term of some trade, and the ways to work it out.
pub struct Concept {
    pub heading: &'static str,
    pub meanings: Vec<&'static str>,
    pub may_lead: bool,
    keys: Vec<String>,
}

/// A word such as "older" or "cheapest".
pub struct Adjective {
    pub nouns: Vec<&'static str>,
    pub end: End,
    pub is_superlative: bool,
}

fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn entries(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(file).filter_map(|line| line.split_once(": "))
}

pub fn spelling(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.word.as_str()).collect::<Vec<_>>().join(" ")
}

/// What a term is looked up by, whatever its spaces and its ending.
fn key(term: &str) -> String {
    stem(&squashed(&tokenise(term)))
}

static CUES: LazyLock<HashMap<String, Vec<Cue>>> = LazyLock::new(|| {
    let mut cues: HashMap<String, Vec<Cue>> = HashMap::new();
    for (name, phrases) in entries(include_str!("../../../vocabulary/cues.txt")) {
        for phrase in phrases.split(", ") {
            cues.entry(phrase.replace("comma", ",")).or_default().extend(Cue::named(name));
        }
    }
    for kind in Kind::ALL.into_iter().filter(|kind| kind.is_chart()) {
        cues.entry(kind.noun().to_owned()).or_insert_with(|| vec![Cue::Kind(kind)]);
    }
    cues
});

/// Light words match by their stems, and the rest as they are spelt. A later class overrules an earlier one.
static CLASSES: LazyLock<[HashSet<String>; 3]> = LazyLock::new(|| {
    ["glue", "light", "vague"].map(|class| {
        let listed = entries(include_str!("../../../vocabulary/words.txt")).filter(|(name, _)| *name == class);
        let words = listed.flat_map(|(_, words)| words.split(' '));
        words.map(|word| if class != "light" || word.ends_with("ly") { word.to_owned() } else { stem(word) }).collect()
    })
});

/// The stem of each irregular form, with that of its verb.
static FORMS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let lines = entries(include_str!("../../../vocabulary/words.txt")).filter(|(name, _)| *name == "forms");
    let verbs = lines.flat_map(|(_, verbs)| verbs.split(' ')).filter_map(|forms| forms.split_once('/'));
    verbs.flat_map(|(verb, forms)| forms.split('/').map(move |form| (stem(form), stem(verb)))).collect()
});

static ENGLISH: LazyLock<HashMap<&str, PartOfSpeech>> = LazyLock::new(|| {
    let lines = entries(include_str!("../../../vocabulary/english.txt"));
    let lists = lines.filter_map(|(name, words)| Some((serde_json::from_value(name.into()).ok()?, words)));
    lists.flat_map(|(part, words)| words.split(' ').map(move |word| (word, part))).collect()
});

static TRAITS: LazyLock<HashMap<Trait, Vec<String>>> = LazyLock::new(|| {
    let mut traits: HashMap<Trait, Vec<String>> = HashMap::new();
    for (name, words) in entries(include_str!("../../../vocabulary/traits.txt")) {
        if let Ok(quality) = serde_json::from_value(name.replace(' ', "_").into()) {
            traits.entry(quality).or_default().extend(words.split(", ").map(key));
        }
    }
    traits
});

/// For each stem, those that it may stand for, and whether only loosely.
static SYNONYMS: LazyLock<HashMap<String, Vec<(String, bool)>>> = LazyLock::new(|| {
    let mut synonyms: HashMap<String, Vec<(String, bool)>> = HashMap::new();
    for line in lines(THESAURUS) {
        let (said, meant) = line.split_once(" > ").unwrap_or((line, line));
        let meant: Vec<(String, bool)> = meant.split(", ").map(|word| (key(word), said != line)).collect();
        for word in said.split(", ") {
            synonyms.entry(key(word)).or_default().extend(meant.iter().cloned());
        }
        meant.into_iter().for_each(|(word, _)| _ = synonyms.entry(word).or_default());
    }
    synonyms
});

/// Each single word of the synonyms, with its stem.
static TERMS: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let words = lines(THESAURUS).flat_map(|line| line.split([',', '>']));
    let words: BTreeSet<&str> = words.map(str::trim).filter(|word| !word.contains(' ')).collect();
    words.into_iter().map(|word| (word, stem(word))).collect()
});

pub fn terms() -> impl Iterator<Item = (&'static str, &'static str)> {
    TERMS.iter().map(|(word, stem)| (*word, &**stem))
}

pub static CONCEPTS: LazyLock<Vec<Concept>> = LazyLock::new(|| {
    let concept = |(names, meanings): (&'static str, &'static str)| {
        let plain = names.trim_start_matches('*');
        Concept {
            heading: plain.split(", ").next().unwrap_or(plain),
            meanings: meanings.split(" | ").collect(),
            may_lead: plain != names,
            keys: plain.split(", ").map(key).collect(),
        }
    };
    entries(include_str!("../../../vocabulary/concepts.txt")).map(concept).collect()
});

static ADJECTIVES: LazyLock<Vec<(&str, Adjective)>> = LazyLock::new(|| {
    let forms = |(nouns, words): (&'static str, &'static str)| {
        words.split(", ").enumerate().map(move |(place, word)| {
            let end = if place < 2 { End::High } else { End::Low };
            (word, Adjective { nouns: nouns.split(' ').collect(), end, is_superlative: place % 2 == 1 })
        })
    };
    entries(include_str!("../../../vocabulary/adjectives.txt"))
        .flat_map(forms)
        .filter(|(word, _)| *word != "-")
        .collect()
});

/// Each well-known place, with its abbreviation.
pub fn places() -> impl Iterator<Item = (&'static str, &'static str)> {
    let cities = entries(include_str!("../../../vocabulary/places.txt")).flat_map(|(_, places)| places.split(", "));
    cities.filter_map(|place| place.rsplit_once(' ')).chain(places::states())
}

pub fn cues(phrase: &str) -> &'static [Cue] {
    CUES.get(phrase).map_or(&[], Vec::as_slice)
}

/// The cues that a long word misspells. Verbs are left out, because they destroy things.
pub fn misspelt_cues(word: &str) -> &'static [Cue] {
    let near = CUES.iter().filter(|(phrase, cues)| {
        phrase.len() >= 6
            && !word.ends_with("ed")
            && !cues.iter().any(|cue| matches!(cue, Cue::Verb(_)))
            && is_slip(word, phrase)
    });
    near.min_by_key(|(phrase, _)| (strsim::osa_distance(word, phrase), *phrase)).map_or(&[], |(_, cues)| cues)
}

pub fn class(word: &str, stem: &str) -> Option<Class> {
    let [glue, light, vague] = &*CLASSES;
    let classes = [
        (glue.contains(word), Class::Glue),
        (vague.contains(word) || vague.contains(&singular(word)), Class::Vague),
        (light.contains(stem) || light.contains(word), Class::Light),
    ];
    classes.into_iter().find_map(|(is_listed, class)| is_listed.then_some(class))
}

/// The known stem that a word misspells.
pub fn misspelt_term(word: &str) -> Option<&'static str> {
    let root = stem(word);
    let near = SYNONYMS.keys().filter(|known| known.len() > 4 && (is_slip(&root, known) || is_slip(word, known)));
    near.min().map(String::as_str)
}

/// "spend" for "spent", and any other stem as it is.
pub fn regular(stem: &str) -> &str {
    FORMS.get(stem).map_or(stem, String::as_str)
}

pub fn synonyms(stem: &str) -> &'static [(String, bool)] {
    SYNONYMS.get(stem).map_or(&[], Vec::as_slice)
}

pub fn concepts(stem: &str) -> impl Iterator<Item = &'static Concept> {
    CONCEPTS.iter().filter(move |concept| concept.keys.iter().any(|key| key == stem))
}

pub fn adjectives(phrase: &str) -> impl Iterator<Item = &'static Adjective> {
    ADJECTIVES.iter().filter(move |(word, _)| *word == phrase).map(|(_, adjective)| adjective)
}

/// How a report writes a word, by a list of `vocabulary/wording.txt`.
pub fn written(list: &str, word: &str) -> Option<&'static str> {
    let pairs = entries(include_str!("../../../vocabulary/wording.txt")).filter(|(name, _)| *name == list);
    pairs.flat_map(|(_, pairs)| pairs.split(", ")).find_map(|pair| pair.strip_prefix(word)?.strip_prefix('='))
}

/// Whether it is a word of business, which names something that data may hold.
pub fn is_term(stem: &str) -> bool {
    SYNONYMS.contains_key(stem) || concepts(stem).next().is_some()
}

/// That of a common word, or of the one that it is a regular form of.
pub fn part_of_speech(word: &str) -> Option<PartOfSpeech> {
    let root = word.strip_suffix("ing").or(word.strip_suffix("ed")).filter(|root| root.len() > 2 && root.is_ascii());
    let bases =
        root.into_iter().flat_map(|root| [root.to_owned(), format!("{root}e"), root[..root.len() - 1].to_owned()]);
    [word.to_owned(), singular(word)].into_iter().chain(bases).find_map(|base| ENGLISH.get(&*base).copied())
}

/// Whether it is a word of requests or of business.
pub fn is_known(word: &str, stem: &str) -> bool {
    CUES.contains_key(word) || SYNONYMS.contains_key(stem) || class(word, stem).is_some()
}

impl Trait {
    /// Where the stem stands in this trait's list.
    pub fn position(self, stem: &str) -> Option<usize> {
        TRAITS.get(&self)?.iter().position(|listed| listed == stem)
    }

    pub fn has(self, stem: &str) -> bool {
        self.position(stem).is_some()
    }
}

/// Whether the words are part of how any request is put, such as "top" or "all".
pub fn is_structural(words: &str) -> bool {
    CUES.contains_key(words)
        || class(words, &stem(words)).is_some_and(|class| class != Class::Light || !is_term(&stem(words)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cue_has_a_meaning_and_can_be_typed() {
        for (phrase, cues) in CUES.iter() {
            assert!(!cues.is_empty(), "{phrase}");
            assert_eq!(spelling(&tokenise(&format!("x {phrase} x"))), format!("x {phrase} x"));
            assert!(phrase.split(' ').count() <= LONGEST_PHRASE, "{phrase}");
        }
    }
}
