//! Everything in one dataset that a request can name, and how well a run of words fits each.

use std::collections::HashMap;
use std::sync::Arc;

use chalkline_spec::meaning::Certainty;
use chalkline_spec::{Column, DataType, Dataset, Measure, NumberFormat, Role, Value, wording};

use super::choices::Choices;
use super::cue::Cue;
use super::reading::distinct;
use super::vocabulary::{self, FORMULAS, Formula, Trait};
use super::words::{Token, is_slip, is_swap, name_words, squashed, stem, tokenise};
use super::{columns, formulas, measures};

/// The score of a name typed in full. Every other score is lower.
pub const EXACT: f64 = 1.0;
/// From this score up, a link is no guess.
pub const SURE: f64 = 0.87;

pub struct Catalogue<'a> {
    pub dataset: &'a Dataset,
    pub choices: Arc<Choices>,
    /// Each column under its name, its earlier names and the person's synonyms.
    names: Vec<(Name, &'a Column)>,
    measures: Vec<(Name, &'a Measure)>,
    own_name: Name,
    values: HashMap<String, Vec<Entry<'a>>>,
}

struct Entry<'a> {
    column: &'a Column,
    value: Value,
    score: f64,
}

struct Name {
    squashed: String,
    /// Each word with its stem.
    words: Vec<(String, String)>,
    initials: String,
}

/// A run of a request's words, with what every comparison needs of it.
pub struct Phrase {
    pub squashed: String,
    words: Vec<Word>,
}

struct Word {
    text: String,
    stem: String,
    /// Whether it is a cue, which alone says nothing of a column.
    is_structural: bool,
    is_known: bool,
}

impl Phrase {
    pub fn new(tokens: &[Token]) -> Self {
        let word = |token: &Token| {
            let stem = stem(&token.word);
            let is_structural = vocabulary::cue(&token.word).is_some_and(|cue| cue != Cue::Vague);
            let is_known = vocabulary::is_known(&token.word, &stem);
            Word { text: token.word.clone(), is_structural: is_structural || token.number().is_some(), is_known, stem }
        };
        Self { squashed: squashed(tokens), words: tokens.iter().filter(|token| token.is_word()).map(word).collect() }
    }

    pub fn is_structural(&self) -> bool {
        self.words.iter().all(|word| word.is_structural)
    }

    fn may_be_misspelt(&self) -> bool {
        self.words.iter().any(|word| !word.is_known) && self.words.iter().all(|word| word.text.len() > 2)
    }
}

fn initials(words: &[String]) -> String {
    words
        .iter()
        .filter(|word| !["of", "and", "the", "for"].contains(&word.as_str()))
        .flat_map(|word| word.chars().next())
        .collect()
}

impl Name {
    fn new(name: &str) -> Self {
        let words = name_words(name);
        let stemmed = words.iter().map(|word| (word.clone(), stem(word))).collect();
        Self { squashed: words.concat(), initials: initials(&words), words: stemmed }
    }

    fn fit(&self, phrase: &Phrase) -> Option<f64> {
        if phrase.squashed == self.squashed {
            return Some(EXACT);
        }
        if phrase.is_structural() {
            let is_plural = phrase.words.len() > 1 && phrase.squashed.strip_suffix('s') == Some(&self.squashed);
            return is_plural.then_some(0.95);
        }
        if stem(&phrase.squashed) == stem(&self.squashed) {
            return Some(0.95);
        }
        let slip = (phrase.may_be_misspelt() && is_slip(&phrase.squashed, &self.squashed)).then_some(0.8);
        let every_initial: String = self.words.iter().filter_map(|(word, _)| word.chars().next()).collect();
        let is_initials = phrase.squashed.len() > 2
            && [&self.initials, &every_initial].contains(&&phrase.squashed)
            && phrase.may_be_misspelt();
        [self.fit_by_words(phrase), slip, is_initials.then_some(0.7)].into_iter().flatten().max_by(f64::total_cmp)
    }

    /// Each word of the phrase must stand for a word of the name. The more of the name is said, the better.
    fn fit_by_words(&self, phrase: &Phrase) -> Option<f64> {
        let is_glue =
            |text: &str| matches!(vocabulary::cue(text), Some(Cue::Filler | Cue::The | Cue::A | Cue::Link(_)));
        let mut unsaid: Vec<&(String, String)> = self.words.iter().collect();
        let mut doubt: f64 = 0.0;
        for (index, word) in phrase.words.iter().enumerate() {
            let cost = |(text, stem): &(String, String)| match () {
                () if *stem == word.stem => Some(0.0_f64),
                () if vocabulary::synonyms(&word.stem).contains(stem) => Some(0.09),
                () if word.is_known => None,
                () if is_slip(&word.text, text) || word.stem.len() > 5 && is_slip(&word.stem, stem) => Some(0.12),
                // A director directs.
                () if stem.len() > 4
                    && matches!(word.stem.strip_prefix(&**stem), Some("or" | "er"))
                    && text.ends_with("ed") =>
                {
                    Some(0.12)
                }
                () => vocabulary::synonyms(stem)
                    .iter()
                    .any(|synonym| synonym.len() > 4 && is_swap(&word.stem, synonym))
                    .then_some(0.2),
            };
            let costs = unsaid.iter().enumerate().filter_map(|(place, part)| Some((place, cost(part)?)));
            let is_inside = index > 0 && index + 1 < phrase.words.len();
            match costs.min_by(|a, b| a.1.total_cmp(&b.1)) {
                _ if is_glue(&word.text) && !is_inside => return None,
                Some((place, cost)) => {
                    unsaid.remove(place);
                    doubt = doubt.max(cost);
                }
                None if matches!(vocabulary::cue(&word.text), Some(Cue::Filler | Cue::The)) || word.text == "of" => {}
                None => return None,
            }
        }
        let said = self.words.len() - unsaid.len();
        // Filler in a question is no part of its meaning, but "list" in "List Price" is.
        let is_sentence = self.words.len() > 3;
        unsaid.retain(|(text, _)| {
            !is_glue(text) || !is_sentence && text.len() > 3 && vocabulary::cue(text) == Some(Cue::Filler)
        });
        let score = match unsaid[..] {
            [] => 0.94,
            [(_, stem)] if Trait::Label.has(stem) => 0.89,
            [(_, stem)] if Trait::Key.has(stem) => 0.87,
            _ => 0.7 + 0.04 * said.min(3) as f64,
        };
        Some(score - doubt)
    }
}

impl<'a> Catalogue<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let spellings = |column: &'a Column| {
            let earlier = column.aliases.iter().filter(|_| columns::hops(dataset, column) == 0);
            [&column.name].into_iter().chain(earlier).chain(&column.synonyms).map(move |name| (Name::new(name), column))
        };
        let names = dataset.columns.iter().flat_map(spellings).chain(unprefixed(dataset)).collect();
        let measures = dataset.measures.iter().map(|measure| (Name::new(&measure.name), measure)).collect();
        let mut catalogue = Self {
            dataset,
            choices: Arc::default(),
            names,
            measures,
            own_name: Name::new(&dataset.name),
            values: HashMap::new(),
        };
        for column in dataset.columns.iter().filter(|column| column.data_type == DataType::Text) {
            match column.meaning.list().filter(|list| !list.answers.is_empty()) {
                Some(list) => catalogue.learn(column, list.answers.iter().map(|answer| answer.as_str().into())),
                None => catalogue.learn(column, column.profile.common.iter().map(|common| common.value.clone())),
            }
        }
        catalogue
    }

    /// Makes values of a column linkable: by their spelling, their stem, their initials and what precedes a comma.
    pub fn learn(&mut self, column: &'a Column, values: impl Iterator<Item = Value>) {
        for value in values.filter(|value| !value.is_null()) {
            let tokens = tokenise(&value.to_string());
            let whole = squashed(&tokens);
            let mut keys = vec![(stem(&whole), 0.88), (whole, 0.93)];
            if column.role != Role::Identifier && tokens.len() > 1 {
                let words: Vec<String> =
                    tokens.iter().filter(|token| token.is_word()).map(|token| token.word.clone()).collect();
                let head = tokens.split(|token| matches!(&*token.word, "," | "(")).next().unwrap_or_default();
                keys.extend([(initials(&words).to_uppercase(), 0.7), (squashed(head), 0.65)]);
            }
            let spelt = value.to_string();
            let places = vocabulary::places().filter(|(_, name, _)| name.eq_ignore_ascii_case(&spelt));
            keys.extend(places.map(|(.., short)| (short.to_owned(), 0.8)));
            for (key, score) in keys.into_iter().filter(|(key, _)| !key.is_empty()) {
                self.values.entry(key).or_default().push(Entry { column, value: value.clone(), score });
            }
        }
    }

    /// The columns that fit best, with their score.
    pub fn columns(&self, phrase: &Phrase) -> Option<(f64, Vec<&'a Column>)> {
        let (score, mut found) =
            best(self.names.iter().filter_map(|(name, column)| Some((name.fit(phrase)?, *column))).collect())?;
        found.dedup_by_key(|column| &column.name);
        Some((score, found))
    }

    /// The one named measure that fits best.
    pub fn measure(&self, phrase: &Phrase) -> Option<(f64, &'a Measure)> {
        let (score, found) =
            best(self.measures.iter().filter_map(|(name, measure)| Some((name.fit(phrase)?, *measure))).collect())?;
        if let [measure] = found[..] { Some((score, measure)) } else { None }
    }

    /// The values that fit best. `typed` keeps its capitals, since only capitals are taken for initials.
    pub fn values(&self, phrase: &Phrase, typed: &str) -> Option<(f64, Vec<(&'a Column, Value)>)> {
        let root = stem(&phrase.squashed);
        let mut keys = vec![(&phrase.squashed, 0.0)];
        let capitals = typed.replace(['&', '.'], "");
        if !phrase.is_structural() {
            keys.push((&root, 0.01));
            keys.extend(vocabulary::synonyms(&root).iter().map(|synonym| (synonym, 0.15)));
            if capitals.len() > 1 && capitals.chars().all(|letter| letter.is_ascii_uppercase()) {
                keys.push((&capitals, 0.0));
            }
        }
        if phrase.may_be_misspelt() && phrase.words.len() <= 3 && !self.values.contains_key(&phrase.squashed) {
            keys.extend(self.values.keys().filter(|key| is_slip(&phrase.squashed, key)).map(|key| (key, 0.25)));
        }
        let entries = keys.into_iter().filter_map(|(key, doubt)| Some((self.values.get(key)?, doubt)));
        let scored = entries.flat_map(|(entries, doubt)| {
            entries.iter().map(move |entry| (entry.score - doubt, (entry.column, entry.value.clone())))
        });
        let (score, mut found) = best(scored.collect())?;
        found.sort_by_key(|(column, value)| {
            (columns::hops(self.dataset, column), column.profile.distinct, &column.name, value.clone())
        });
        found.dedup_by(|a, b| a.0.name == b.0.name && a.1 == b.1);
        Some((score, found))
    }

    /// How well the phrase names the dataset itself.
    pub fn own_fit(&self, phrase: &Phrase) -> Option<f64> {
        let is_initials = self.own_name.initials.len() > 1 && self.own_name.initials == phrase.squashed;
        // What a person says that one row is names the rows too.
        let grain = self.dataset.meaning.grain.as_ref().filter(|grain| grain.certainty == Certainty::Chosen);
        let as_noun = grain.and_then(|grain| Name::new(grain.fact.noun.as_ref()?).fit(phrase));
        as_noun.or(self.own_name.fit(phrase)).or((is_initials && !phrase.is_structural()).then_some(0.7))
    }

    /// The named ratios that this dataset has the columns for.
    pub fn formulas(&self) -> impl Iterator<Item = (&'static Formula, Measure)> {
        FORMULAS.iter().filter_map(|formula| {
            let side = |words: &str| {
                if let Some(revenue) = formulas::revenue(self.dataset, true).filter(|_| words == "sales") {
                    return Some(revenue);
                }
                let (score, mut found) = self.columns(&Phrase::new(&tokenise(words)))?;
                found.retain(|column| columns::hops(self.dataset, column) == 0);
                match found[..] {
                    [column] if column.role == Role::Identifier => Some(measures::how_many(self.dataset, column)),
                    [column] if score > 0.8 && columns::is_quantity(column) && column.adds_up() => {
                        Some(measures::usual(self.dataset, column))
                    }
                    _ => None,
                }
            };
            let (numerator, denominator) = (side(formula.numerator)?, side(formula.denominator)?);
            let format = if formula.is_percent { NumberFormat::Percent } else { numerator.format.clone() };
            let calculation = measures::ratio(self.dataset, &numerator, &denominator);
            Some((formula, Measure::new(wording::capitalised(formula.names.first()?), calculation, format)))
        })
    }

    /// The names of up to three columns that look most like the words.
    pub fn nearest(&self, words: &str) -> Vec<&'a str> {
        let likeness = |name: &Name| {
            let pairs = words.split(' ').flat_map(|word| name.words.iter().map(move |(part, _)| (word, part)));
            pairs.map(|(word, part)| strsim::jaro_winkler(word, part)).fold(0.0, f64::max)
                - name.words.len() as f64 * 0.01
        };
        let mut ranked: Vec<_> = self.names.iter().map(|(name, column)| (likeness(name), column)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        distinct(ranked.into_iter().take(12).map(|(_, column)| column.name.as_str())).into_iter().take(3).collect()
    }
}

/// Databases often start every column's name with the table's initial, which nobody says.
fn unprefixed(dataset: &Dataset) -> Vec<(Name, &Column)> {
    let split: Vec<_> =
        dataset.columns.iter().filter_map(|column| Some((column.name.split_once('_')?, column))).collect();
    let is_shared = |prefix: &str| {
        split.iter().filter(|((other, _), _)| *other == prefix).count() > 2.max(dataset.columns.len() / 2)
    };
    let marked = split.iter().filter(|((prefix, _), _)| prefix.len() <= 2 && is_shared(prefix));
    marked.map(|((_, rest), column)| (Name::new(rest), *column)).collect()
}

fn best<T>(scored: Vec<(f64, T)>) -> Option<(f64, Vec<T>)> {
    let top = scored.iter().map(|(score, _)| *score).max_by(f64::total_cmp)?;
    Some((top, scored.into_iter().filter(|(score, _)| top - score < 1e-9).map(|(_, item)| item).collect()))
}
