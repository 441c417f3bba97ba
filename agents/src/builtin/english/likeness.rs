//! How likely it is that a word of a request stands for a word of the data.

use super::vocabulary::{self, misspelt_term};
use super::words::{self, is_slip, singular, stem};

/// Letters that may be short for more terms than this say nothing.
const MOST_FULL_FORMS: usize = 8;

/// One word, or several written without spaces.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub stem: String,
    pub is_known: bool,
    /// Whether it was written as one word.
    pub is_single: bool,
    /// Whether it may be short for a word other than the one that it is known as.
    is_short: bool,
    /// Whether it is a common word, and so neither misspelt nor cut short.
    is_english: bool,
    regular_stem: String,
    /// The stems of the terms that a word of a name may be short for.
    full_forms: Vec<&'static str>,
}

/// Why two words may be the same, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    Inflected,
    Misspelt,
    Derived,
    Synonym,
    Abbreviated,
    Loose,
    /// A synonym of what it may be short for.
    Remote,
}

/// A word of a request, with what it may stand for.
pub struct Said {
    pub word: Word,
    synonyms: &'static [(String, bool)],
    /// Whether it is neither English that is known nor a word of the data.
    is_strange: bool,
}

impl Word {
    pub fn new(text: String, is_single: bool) -> Self {
        let stem = stem(&text);
        Self {
            regular_stem: vocabulary::regular(&stem).to_owned(),
            is_known: vocabulary::is_known(&text, &stem),
            is_short: vocabulary::Trait::Short.has(&stem),
            is_english: is_single && vocabulary::part_of_speech(&text).is_some(),
            full_forms: Vec::new(),
            text,
            stem,
            is_single,
        }
    }

    /// Lets "whse" answer to the synonyms of "warehouse".
    pub fn spell_out(&mut self) {
        if (self.is_known || self.is_english) && !self.is_short || !self.full_forms.is_empty() {
            return;
        }
        let terms = vocabulary::terms().filter(|(term, _)| abbreviates(&self.text, term));
        let stems = words::distinct(terms.map(|(_, stem)| stem));
        self.full_forms = if stems.len() <= MOST_FULL_FORMS { stems } else { Vec::new() };
    }
}

impl Likeness {
    /// From 0 for no doubt to 1 for no likeness.
    pub fn doubt(self) -> f32 {
        match self {
            Self::Same => 0.0,
            Self::Inflected => 0.1,
            Self::Misspelt | Self::Derived => 0.25,
            Self::Synonym => 0.3,
            Self::Abbreviated => 0.4,
            Self::Loose => 0.5,
            Self::Remote => 0.55,
        }
    }
}

impl Said {
    pub fn new(word: Word, is_in_data: bool) -> Self {
        let is_strange = !word.is_known && !word.is_english && !is_in_data && word.is_single;
        let meant = is_strange.then(|| misspelt_term(&word.text)).flatten();
        Self { synonyms: vocabulary::synonyms(meant.unwrap_or(&word.stem)), is_strange, word }
    }

    pub fn likeness(&self, other: &Word) -> Option<Likeness> {
        let own = &self.word;
        if own.text == other.text || own.stem == other.stem && singular(&own.text) == singular(&other.text) {
            return Some(Likeness::Same);
        }
        if own.regular_stem == other.regular_stem {
            return Some(Likeness::Inflected);
        }
        let listed = self.synonyms.iter().filter(|(stem, _)| *stem == other.stem);
        let listed =
            listed.map(|(_, is_loose)| if *is_loose || self.is_strange { Likeness::Loose } else { Likeness::Synonym });
        let is_spelt_out = |(stem, is_loose): &(String, bool)| {
            other.full_forms.contains(&&**stem) && (!is_loose || other.full_forms.len() <= 2)
        };
        let is_cut_synonym = !other.full_forms.is_empty() && !self.is_strange && self.synonyms.iter().any(is_spelt_out);
        listed.chain(self.by_spelling(other)).chain(is_cut_synonym.then_some(Likeness::Remote)).min()
    }

    fn by_spelling(&self, other: &Word) -> Option<Likeness> {
        let own = &self.word;
        if !own.is_single || own.text.as_bytes().first() != other.text.as_bytes().first() {
            return None;
        }
        let has_ending = |long: &str, short: &str| {
            short.len() > 3
                && vocabulary::cues(short).is_empty()
                && matches!(long.strip_prefix(short), Some("at" | "al" | "ship" | "ment" | "ur"))
        };
        let is_kin = has_ending(&own.stem, &other.stem) || has_ending(&other.stem, &own.stem);
        let is_cut = other.is_short && own.text.starts_with(&other.text);
        if own.is_known && other.is_known {
            return (other.is_single && (is_kin || is_cut)).then_some(Likeness::Abbreviated);
        }
        let may_slip = self.is_strange || !other.is_known && !other.is_english && other.is_single && own.text.len() > 6;
        if may_slip
            && (is_slip(&own.text, &other.text)
                || own.stem.len() > 5 && is_slip(&own.stem, &other.stem)
                || is_slip(&singular(&own.text), &other.text))
        {
            return Some(Likeness::Misspelt);
        }
        if !other.is_single || own.text.contains(char::is_numeric) || other.text.contains(char::is_numeric) {
            return None;
        }
        let shared = own.stem.bytes().zip(other.stem.bytes()).take_while(|(a, b)| a == b).count();
        let (shorter, longer) = (own.stem.len().min(other.stem.len()), own.stem.len().max(other.stem.len()));
        if shared >= 5 && shared + 1 >= shorter && longer - shared <= 4 {
            return Some(Likeness::Derived);
        }
        let is_cut = is_kin
            || is_cut
            || !other.is_known && !other.is_english && abbreviates(&other.text, &own.text)
            || self.is_strange && abbreviates(&singular(&own.text), &other.text);
        is_cut.then_some(Likeness::Abbreviated)
    }
}

/// Whether `short` is the start of `long`, or some of its consonants in order.
fn abbreviates(short: &str, long: &str) -> bool {
    if short.len() >= long.len() || short.bytes().next() != long.bytes().next() {
        return false;
    }
    let consonants = long.char_indices().filter(|(at, letter)| *at == 0 || !"aeiou".contains(*letter));
    if short.len() > 1 && consonants.map(|(_, letter)| letter).eq(short.chars()) {
        return true;
    }
    let mut letters = long.chars();
    let is_in_order = short.chars().all(|letter| letters.any(|own| own == letter));
    let vowels = short.chars().skip(1).filter(|letter| "aeiou".contains(*letter)).count();
    let is_skeleton = is_in_order
        && (vowels == 0
            || vowels == 1
                && short.len() > 3
                && long.len() > short.len() + 2
                && (short.get(..2) == long.get(..2) || short.ends_with('e') && long.ends_with('e')));
    (3..=6).contains(&short.len()) && long.len() >= short.len() + 2 && (long.starts_with(short) || is_skeleton)
}

/// The two words of a name that was written without a break, such as "starttime".
pub fn unjoined(word: &str) -> Option<[&str; 2]> {
    let is_word = |part: &str| part == "id" || part.len() > 2 && vocabulary::is_known(part, &stem(part));
    if word.len() < 5 || !word.is_ascii() || is_word(word) || vocabulary::part_of_speech(word).is_some() {
        return None;
    }
    let splits = (3..word.len() - 1).map(|at| [&word[..at], &word[at..]]);
    let is_half_known =
        |parts: &[&str; 2]| parts.iter().all(|part| part.len() > 3) && parts.iter().any(|part| is_word(part));
    splits.clone().find(|parts| parts.iter().all(|part| is_word(part))).or_else(|| splits.clone().find(is_half_known))
}
