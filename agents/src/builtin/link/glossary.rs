//! Everything in one table that a request can name, indexed by its words.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use chalkline_spec::meaning::{Place, places};
use chalkline_spec::{Column, DataType, Dataset, Role, Value};

use super::{Field, Sense, Table};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::likeness::{Likeness, Said, Word, unjoined};
use crate::builtin::english::vocabulary::{self, Class, Trait};
use crate::builtin::english::words::{Token, name_words, singular, squashed, stem, tokenise};
use crate::builtin::schema::prominence::Highlights;
use crate::builtin::schema::{columns, tables};

/// With more values than this, a column's values are found only by their spelling.
const MOST_CATEGORIES: u64 = 50;
const LONGEST_TERM: usize = 3;
/// The weight of an article or a preposition in a name.
pub(super) const SMALL: f32 = 0.02;
pub(super) const BREAK: &str = "\0";

/// For each name or code of a place, the others.
type OtherNames = HashMap<&'static str, Vec<&'static str>>;

static PLACES: LazyLock<OtherNames> =
    LazyLock::new(|| other_names(vocabulary::places().map(|(name, short)| vec![name, short])));
static COUNTRIES: LazyLock<OtherNames> =
    LazyLock::new(|| other_names(places::countries().map(|(code, names)| names.chain([code]).collect())));

fn other_names(places: impl Iterator<Item = Vec<&'static str>>) -> OtherNames {
    let mut others = OtherNames::new();
    for all in places {
        all.iter().for_each(|name| others.entry(name).or_default().extend(&all));
    }
    others
}

pub struct Glossary<'a> {
    pub dataset: &'a Dataset,
    pub highlights: Arc<Highlights<'a>>,
    /// For words that are a value of several columns, the one that the person chose.
    pub holders: HashMap<String, String>,
    pub(super) names: Vec<Name<'a>>,
    /// Each with the names that hold it, and which of their parts it makes up.
    words: Vec<(Word, Vec<(usize, Parts)>)>,
    places: HashMap<String, usize>,
    /// By spelling, each with the doubt that it is meant.
    pub(super) spellings: HashMap<String, Vec<(Field<'a>, Value, f32)>>,
    /// Each text column's values in lower case, joined by [`BREAK`] so that one search covers them all.
    pub(super) texts: Vec<(Field<'a>, String)>,
}

/// One bit for each word of a name. A word of its table's name makes up none.
pub(super) type Parts = u32;

pub(super) struct Name<'a> {
    pub sense: Sense<'a>,
    pub squashed: String,
    /// How much each of its words says of which thing it is.
    pub weights: Vec<f32>,
    /// Whether its table's name alone may mean it.
    pub stands_for_table: bool,
    /// Whether the person gave it.
    pub is_chosen: bool,
}

/// Some tokens of a request that are like some words of a name.
pub(super) struct Term {
    pub span: Range<usize>,
    pub name: usize,
    pub parts: Parts,
    pub likeness: Likeness,
}

impl<'a> Glossary<'a> {
    pub fn new(dataset: &'a Dataset, all: &'a [Dataset]) -> Self {
        let (holders, names, words, places, spellings, texts) = Default::default();
        let highlights = Arc::new(Highlights::of(dataset));
        let mut glossary = Self { dataset, highlights, holders, names, words, places, spellings, texts };
        let table_of = |column: &Column| {
            all.iter().find(|table| table.id == *columns::origin(dataset, column).0).unwrap_or(dataset)
        };
        for column in dataset.columns.iter().filter(|column| !columns::repeats_key(dataset, column)) {
            let (table, is_own) = (table_of(column), columns::hops(dataset, column) == 0);
            let source = columns::origin(dataset, column).1;
            let keyed = columns::keyed_table(dataset, column).and_then(|id| all.iter().find(|table| table.id == *id));
            let stands_for_table =
                !is_own && columns::name_of_rows(table).is_some_and(|label| label.name == source) || keyed.is_some();
            let context = nouns(keyed.unwrap_or(table));
            // People ask for a thing by the name of its code, and want it in words.
            if let Some((twin, thing)) =
                columns::spelt_out(dataset, column).filter(|_| is_own).zip(columns::entity(column))
            {
                glossary.add(&thing, Sense::Column(Field(twin)), &context);
            }
            let place = match column.meaning.place {
                Some(Place::Country) => Some("country".to_owned()),
                Some(Place::State) => Some("state".to_owned()),
                _ => None,
            };
            if let Some(kind) = place.filter(|kind| !columns::stems(&column.name).contains(&stem(kind))) {
                glossary.add(&format!("{} {kind}", column.name), Sense::Column(Field(column)), &context);
            }
            // The table's noun may lead any of its columns, and is no word for them by itself.
            let is_led = |name: &&String| {
                let (own, words) = (name_words(&column.name), name_words(name));
                let lead = words.strip_suffix(&own[..]).filter(|lead| !is_own && !lead.is_empty());
                lead.is_some_and(|lead| lead.iter().all(|word| context.contains(&singular(word))))
            };
            let synonyms = column.synonyms.iter().filter(|name| !is_led(name));
            for name in [&column.name].into_iter().chain(column.aliases.iter().filter(|_| is_own)).chain(synonyms) {
                let place = glossary.add(name, Sense::Column(Field(column)), &context);
                words_for_sort(column).iter().for_each(|word| glossary.index((*word).to_owned(), true, place, 0));
                glossary.names[place].stands_for_table = stands_for_table;
                glossary.names[place].is_chosen = is_own && column.synonyms.contains(name);
            }
            match column.meaning.list().filter(|list| !list.answers.is_empty()) {
                Some(list) => {
                    glossary.learn(column, list.answers.iter().map(|answer| answer.as_str().into()).collect())
                }
                None if column.data_type == DataType::Text => {
                    glossary.learn(column, column.profile.common.iter().map(|common| common.value.clone()).collect())
                }
                None => {}
            }
        }
        for measure in &dataset.measures {
            let place = glossary.add(&measure.name, Sense::Measure(measure), &[]);
            glossary.names[place].is_chosen = true;
        }
        for noun in
            [dataset.name.clone()].into_iter().chain(dataset.meaning.noun().map(str::to_owned)).chain(key_noun(dataset))
        {
            glossary.add(&noun, Sense::Rows, &[]);
        }
        for other in all.iter().filter(|other| other.id != dataset.id && dataset.path_to(&other.id).is_none()) {
            if other.path_to(&dataset.id).is_some() {
                glossary.add(&other.name, Sense::Referrer(Table(other)), &[]);
            } else if other.related.iter().any(|related| dataset.path_to(&related.dataset).is_some()) {
                for column in columns::own(other).iter().filter(|column| column.role == Role::Measure) {
                    glossary.add(&column.name, Sense::Foreign(Table(other), Field(column)), &nouns(other));
                }
            }
        }
        glossary
    }

    fn add(&mut self, name: &str, sense: Sense<'a>, context: &[String]) -> usize {
        let whole = squashed(&tokenise(name));
        let split =
            |word: &String| unjoined(word).map_or_else(|| vec![word.clone()], |two| two.map(str::to_owned).to_vec());
        let is_value = matches!(sense, Sense::Values(..));
        let is_key = matches!(&sense, Sense::Column(column) if column.role == Role::Identifier);
        let written = name_words(name);
        let mut parts: Vec<String> = if is_value { written.clone() } else { written.iter().flat_map(split).collect() };
        parts.truncate(Parts::BITS as usize - 1);
        // A unit stands in brackets, or after a currency's stroke.
        let bracketed = name
            .split_once('(')
            .or(name.split_once("$/"))
            .filter(|(head, _)| !head.is_empty())
            .map(|(_, rest)| name_words(rest));
        // Beside a "max", a "min" is no minute.
        let has_max = || self.dataset.columns.iter().any(|column| name_words(&column.name).contains(&"max".to_owned()));
        let weight = |word: &String| {
            let root = stem(word);
            match () {
                () if is_small(word) => SMALL,
                () if is_value || word == "min" && has_max() => 1.0,
                () if word.len() == 1
                    || sense == Sense::Rows
                        && (Trait::Generic.has(&root)
                            || Trait::Storage.has(&root)
                            || word.contains(char::is_numeric)) =>
                {
                    0.1
                }
                () if Trait::Label.has(&root) => 0.15,
                () if Trait::Key.has(&root)
                    || Trait::Slight.has(&root)
                    || bracketed.as_ref().is_some_and(|words| words.contains(word))
                    || is_key && parts.len() > 1 && Some(word) == parts.last() && !vocabulary::is_term(&root) =>
                {
                    0.3
                }
                () if context.contains(&singular(word)) => 0.5,
                () => 1.0,
            }
        };
        let place = self.names.len();
        self.names.push(Name {
            weights: parts.iter().map(weight).collect(),
            squashed: whole,
            sense,
            stands_for_table: false,
            is_chosen: false,
        });
        for length in 1..=LONGEST_TERM {
            for (start, run) in parts.windows(length).enumerate() {
                let text = run.concat();
                let is_single = length == 1 || written.contains(&text);
                self.index(text, is_single, place, ((1 << length) - 1) << start);
            }
        }
        context.iter().for_each(|word| self.index(word.clone(), true, place, 0));
        for word in parts.iter().chain(context).filter(|_| !is_value) {
            self.words[self.places[word]].0.spell_out();
        }
        let initials: String = parts
            .iter()
            .zip(&self.names[place].weights)
            .filter(|(_, weight)| **weight > SMALL)
            .filter_map(|(word, _)| word.chars().next())
            .collect();
        let every_initial: String = parts.iter().filter_map(|word| word.chars().next()).collect();
        for initials in [initials, every_initial].into_iter().filter(|initials| initials.len() > 1) {
            self.index(initials.to_uppercase(), false, place, (1 << parts.len()) - 1);
        }
        place
    }

    fn index(&mut self, text: String, is_single: bool, name: usize, parts: Parts) {
        let place = *self.places.entry(text).or_insert_with_key(|text| {
            self.words.push((Word::new(text.clone(), is_single), Vec::new()));
            self.words.len() - 1
        });
        self.words[place].0.is_single |= is_single;
        self.words[place].1.push((name, parts));
    }

    /// Makes values of a column linkable.
    pub fn learn(&mut self, column: &'a Column, mut values: Vec<Value>) {
        values.retain(|value| !value.is_null());
        let field = Field(column);
        self.texts.retain(|(other, _)| *other != field);
        let texts: Vec<String> = values.iter().map(|value| value.to_string().to_lowercase()).collect();
        self.texts.push((field, texts.join(BREAK)));
        let is_coded =
            column.meaning.place == Some(Place::Country) || columns::stems(&column.name).contains(&stem("country"));
        let lists = [(column.profile.distinct <= 300).then_some(&*PLACES), is_coded.then_some(&*COUNTRIES)];
        for value in values {
            let text = value.to_string();
            // Only capitals are taken for an abbreviation.
            let key =
                |name: &str| if name.len() <= 3 && name != text { name.to_owned() } else { squashed(&tokenise(name)) };
            let also = lists
                .iter()
                .flatten()
                .filter_map(|list| list.get(&*text))
                .flatten()
                .filter(|other| **other != text)
                .map(|other| (key(other), 0.2));
            for (key, doubt) in [(key(&text), 0.0)].into_iter().chain(also).filter(|(key, _)| !key.is_empty()) {
                self.spellings.entry(key).or_default().push((field, value.clone(), doubt));
            }
            let words = if column.role == Role::Identifier { Vec::new() } else { name_words(&text) };
            let least = if column.profile.distinct <= MOST_CATEGORIES { 2 } else { 3 };
            if words.len() >= least {
                let initials: String = words
                    .iter()
                    .filter(|word| !["of", "and", "the", "for"].contains(&word.as_str()))
                    .filter_map(|word| word.chars().next())
                    .collect();
                if initials.len() > 1 && initials.chars().all(char::is_alphabetic) {
                    self.spellings.entry(initials.to_uppercase()).or_default().push((field, value.clone(), 0.3));
                }
            }
            if (column.profile.distinct <= MOST_CATEGORIES || is_coded && column.profile.distinct <= 300)
                && text.len() <= 60
            {
                self.add(&text, Sense::Values(field, vec![value]), &[]);
            }
        }
    }

    /// Every likeness between a few tokens and a word of some name.
    pub(super) fn terms(&self, tokens: &[Token]) -> Vec<Term> {
        let mut terms = Vec::new();
        for start in 0..tokens.len() {
            for end in
                (start + 1..=tokens.len().min(start + LONGEST_TERM + 1)).take_while(|end| tokens[end - 1].is_word())
            {
                let run = &tokens[start..end];
                let text = squashed(run);
                let is_in_data = self.places.contains_key(&text) || self.spellings.contains_key(&text);
                let said = Said::new(Word::new(text, run.len() == 1), is_in_data);
                let mut found: Vec<(usize, Likeness)> = (0..self.words.len())
                    .filter_map(|place| Some((place, said.likeness(&self.words[place].0)?)))
                    .collect();
                if run.len() == 1 && (!said.word.is_known || run[0].is_acronym) {
                    found.extend(
                        self.places.get(&said.word.text.to_uppercase()).map(|place| (*place, Likeness::Derived)),
                    );
                }
                let initials: String = run.iter().filter_map(|token| token.word.chars().next()).collect();
                let spelt_out =
                    self.places.get(&initials).filter(|place| run.len() > 2 && self.words[**place].0.is_single);
                let is_telling = |token: &Token| {
                    vocabulary::class(&token.word, "").is_none()
                        && !vocabulary::cues(&token.word).iter().any(|cue| cue.is_joint())
                };
                if [&run[0], &run[run.len() - 1]].into_iter().all(is_telling) {
                    found.extend(
                        spelt_out
                            .filter(|place| !vocabulary::is_structural(&self.words[**place].0.text))
                            .map(|place| (*place, Likeness::Derived)),
                    );
                }
                for (place, likeness) in found {
                    terms.extend(self.words[place].1.iter().map(|&(name, parts)| Term {
                        span: start..end,
                        name,
                        parts,
                        likeness,
                    }));
                }
            }
        }
        terms.sort_by_key(|term| term.name);
        terms
    }
}

/// The words for one of a table's rows.
fn nouns(table: &Dataset) -> Vec<String> {
    let all = [tables::thing(&table.name)].into_iter().chain(table.meaning.noun().map(str::to_owned));
    all.flat_map(|noun| name_words(&noun))
        .map(|word| singular(&word))
        .filter(|word| word.len() > 2 && !Trait::Generic.has(&stem(word)))
        .collect()
}

/// What the column that numbers the rows says they are.
fn key_noun(dataset: &Dataset) -> Option<String> {
    let is_key = |column: &&Column| column.role == Role::Identifier && column.profile.distinct == dataset.rows;
    let is_own = |column: &&Column| dataset.related.iter().all(|related| related.path[0].from_column != column.name);
    columns::own(dataset).iter().filter(is_key).filter(is_own).find_map(columns::entity)
}

/// "List", "down" and "colour" only join other words in a request, but say something in a name.
fn is_small(word: &str) -> bool {
    let is_joint = |cue: &Cue| cue.is_joint() && !matches!(cue, Cue::Split | Cue::Only | Cue::Compare | Cue::Which);
    vocabulary::class(word, "") == Some(Class::Glue) && !matches!(word, "up" | "out" | "down" | "off" | "back")
        || word.len() <= 5 && vocabulary::cues(word).iter().any(is_joint)
}

/// Words that may follow a name and only say what sort of number it is: "overtime dollars", "talk time".
fn words_for_sort(column: &Column) -> &'static [&'static str] {
    match () {
        () if !columns::is_quantity(column) => &[],
        () if columns::is_money(column) => &["dollars", "spending"],
        () if columns::is(&column.name, Trait::Duration) => &["time"],
        () if columns::is_level(column) && column.name.ends_with('s') => &["count"],
        () => &[],
    }
}
