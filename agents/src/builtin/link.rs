//! Proposes what each run of words may stand for. A run may have many links, and none of them uses it up.

mod amounts;
mod asides;
mod calendar;
mod denials;
pub mod glossary;
pub mod guesses;
mod names;
pub mod stakes;
mod values;
mod wildcards;

use super::english::vocabulary::PartOfSpeech;
use std::ops::{Deref, Range};
use std::sync::Arc;

use chalkline_spec::{Column, Dataset, Measure, Value};

pub use self::calendar::{Days, Moment};
use self::glossary::Glossary;
use super::english::cue::{Cue, End};
use super::english::vocabulary::{self, Class, Concept, LONGEST_PHRASE, spelling};
use super::english::words::{Token, squashed, stem, tokenise};
use super::evidence::{Evidence, Feature};
use super::schema::prominence::Highlights;
use super::schema::units::Scale;

/// A column, compared by which one it is.
#[derive(Clone, Copy)]
pub struct Field<'a>(pub &'a Column);

#[derive(Clone, Debug, PartialEq)]
pub enum Sense<'a> {
    Cue(Cue),
    Column(Field<'a>),
    /// A column named by an adjective, such as "oldest".
    Graded {
        column: Field<'a>,
        end: End,
        is_superlative: bool,
    },
    Values(Field<'a>, Vec<Value>),
    /// Text that some of a column's values hold.
    Text(Field<'a>, String),
    Number(Number),
    Unit(Scale),
    Moment(Moment),
    Rows,
    /// Price times quantity, and whether it is less any discount.
    Revenue {
        is_net: bool,
    },
    Measure(&'a Measure),
    /// A table whose rows look up this one's.
    Referrer(Table<'a>),
    /// A quantity in another table of facts.
    Foreign(Table<'a>, Field<'a>),
    /// What the grammar has made of a business concept.
    Defined(usize),
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub &'a Dataset);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub is_percent: bool,
    pub is_money: bool,
}

#[derive(Clone, Debug)]
pub struct Link<'a> {
    /// In tokens.
    pub span: Range<usize>,
    pub sense: Sense<'a>,
    pub evidence: Evidence,
}

/// Every link of one text to one table.
pub struct Lattice<'a> {
    pub text: String,
    pub dataset: &'a Dataset,
    pub highlights: Arc<Highlights<'a>>,
    pub tokens: Vec<Token>,
    pub stems: Vec<String>,
    pub links: Vec<Link<'a>>,
    /// For each token, the columns with a word like it in their names, and the doubt.
    pub touches: Vec<Vec<(Field<'a>, f32)>>,
    /// What stands in quotation marks.
    pub quotes: Vec<Range<usize>>,
    /// What stands in square brackets, which is a whole name and nothing else.
    pub brackets: Vec<Range<usize>>,
    /// The business concepts that runs of its words name.
    pub concepts: Vec<(Range<usize>, &'static Concept)>,
}

impl<'a> Lattice<'a> {
    pub fn new(text: &str, glossary: &Glossary<'a>) -> Self {
        let tokens = tokenise(text);
        let mut lattice = Self {
            text: text.to_owned(),
            dataset: glossary.dataset,
            highlights: glossary.highlights.clone(),
            stems: tokens.iter().map(|token| stem(&token.word)).collect(),
            links: Vec::new(),
            touches: vec![Vec::new(); tokens.len()],
            quotes: [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')]
                .iter()
                .flat_map(|marks| enclosed(text, &tokens, *marks))
                .collect(),
            brackets: enclosed(text, &tokens, ('[', ']')),
            concepts: Vec::new(),
            tokens,
        };
        lattice.concepts = lattice.named_concepts();
        let terms = glossary.terms(&lattice.tokens);
        names::link(&mut lattice, glossary, &terms);
        amounts::link(&mut lattice, glossary);
        values::link(&mut lattice, glossary, &terms);
        lattice.link_cues();
        denials::link(&mut lattice);
        lattice.link_numbers();
        calendar::link(&mut lattice);
        guesses::link(&mut lattice);
        lattice.weigh_splits();
        let (quotes, brackets) = (lattice.quotes.clone(), lattice.brackets.clone());
        lattice.links.retain(|link| {
            let cuts = |whole: &Range<usize>| {
                link.span.start < whole.end && whole.start < link.span.end && link.span != *whole
            };
            let is_literal = quotes.contains(&link.span) || brackets.contains(&link.span);
            let is_inexact = brackets.contains(&link.span)
                && (link.evidence.has(Feature::Doubt)
                    || link.evidence.has(Feature::Unsaid)
                    || matches!(
                        link.sense,
                        Sense::Values(..)
                            | Sense::Text(..)
                            | Sense::Number(_)
                            | Sense::Moment(_)
                            | Sense::Unit(_)
                            | Sense::Revenue { .. }
                    ));
            !(quotes.iter().chain(&brackets).any(cuts)
                || is_inexact
                || is_literal && matches!(link.sense, Sense::Cue(_)))
        });
        lattice
    }

    pub fn add(&mut self, span: Range<usize>, sense: Sense<'a>, evidence: Evidence) {
        match self.links.iter_mut().find(|link| link.span == span && link.sense == sense) {
            Some(twin) if twin.evidence.score >= evidence.score => {}
            Some(twin) => twin.evidence = evidence,
            None => self.links.push(Link { span, sense, evidence }),
        }
    }

    /// Every run of up to so many tokens.
    pub fn runs(&self, longest: usize) -> Vec<Range<usize>> {
        let count = self.tokens.len();
        (0..count).flat_map(|start| (start + 1..=count.min(start + longest)).map(move |end| start..end)).collect()
    }

    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.word)
    }

    pub fn typed(&self, span: Range<usize>) -> &str {
        let tokens = self.tokens.get(span).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| &self.text[first.span.start..last.span.end])
    }

    /// What stands between a token and the one before it.
    pub fn gap(&self, index: usize) -> &str {
        let start = index.checked_sub(1).and_then(|before| self.tokens.get(before)).map_or(0, |before| before.span.end);
        self.tokens.get(index).map_or("", |token| &self.text[start..token.span.start])
    }

    pub fn class(&self, index: usize) -> Option<Class> {
        // "US" and "IT" are no pronouns.
        let is_name = self.tokens.get(index)?.is_acronym
            && self.text.contains(char::is_lowercase)
            && matches!(self.word(index), "us" | "it");
        vocabulary::class(self.word(index), &self.stems[index]).filter(|_| !is_name)
    }

    pub fn part_of_speech(&self, index: usize) -> Option<PartOfSpeech> {
        vocabulary::part_of_speech(self.word(index))
    }

    /// Whether the token may be a typing mistake: no list knows it, and no name has it.
    pub fn is_strange(&self, index: usize) -> bool {
        !vocabulary::is_known(self.word(index), &self.stems[index])
            && self.part_of_speech(index).is_none()
            && self.touches[index].is_empty()
    }

    pub fn is_plural(&self, index: usize) -> bool {
        let word = self.word(index);
        word.len() > 2 && word.ends_with('s') && !["ss", "us", "is"].iter().any(|end| word.ends_with(end))
            || ["people", "staff", "children"].contains(&word)
            || self.tokens.get(index).is_some_and(|token| token.is_plural_acronym)
    }

    /// Whether the token is an article, a preposition or the like.
    pub fn is_function_word(&self, index: usize) -> bool {
        self.class(index) == Some(Class::Glue) || vocabulary::cues(self.word(index)).iter().any(|cue| cue.is_joint())
    }

    /// Whether it is a word for time at large, such as "month" or "date", which picks no column of dates.
    pub fn is_period_word(&self, index: usize) -> bool {
        vocabulary::cues(self.word(index)).iter().any(|cue| matches!(cue, Cue::Period(_) | Cue::OverTime))
    }

    /// Whether any request might hold the token, whatever its data.
    pub fn is_structural(&self, index: usize) -> bool {
        vocabulary::is_structural(self.word(index))
            || self.tokens[index].number().is_some()
            || !self.tokens[index].is_word()
    }

    pub fn opens_clause(&self, index: usize) -> bool {
        index == 0 || matches!(self.word(index - 1), "." | "?" | "!" | ";" | ":" | "," | "-")
    }

    /// Whether it has a capital that no sentence's start accounts for.
    pub fn is_capitalised(&self, index: usize) -> bool {
        let opens = index == 0 || matches!(self.word(index - 1), "." | "?" | "!" | ";" | ":");
        !opens && self.word(index) != "i" && self.typed(index..index + 1).starts_with(char::is_uppercase)
    }

    fn named_concepts(&self) -> Vec<(Range<usize>, &'static Concept)> {
        let is_free = |span: &Range<usize>| {
            self.tokens[span.clone()].iter().all(Token::is_word)
                && !self.brackets.iter().chain(&self.quotes).any(|whole| whole.contains(&span.start))
        };
        let named = |span: Range<usize>| {
            let concepts: Vec<_> = vocabulary::concepts(&stem(&squashed(&self.tokens[span.clone()]))).collect();
            concepts.into_iter().map(move |concept| (span.clone(), concept))
        };
        self.runs(4).into_iter().filter(is_free).flat_map(named).collect()
    }

    /// "least" is seldom meant where "at least" stands.
    fn weigh_splits(&mut self) {
        let is_firm = |link: &&Link| {
            link.span.len() > 1
                && link.evidence.score > -0.9
                && !matches!(link.sense, Sense::Text(..) | Sense::Rows)
                && !matches!(link.sense, Sense::Cue(cue) if !cue.groups() && cue.is_optional() || cue == Cue::CountedIn)
        };
        let wholes: Vec<Range<usize>> = self.links.iter().filter(is_firm).map(|link| link.span.clone()).collect();
        let spans = |test: fn(&Link) -> bool| -> Vec<Range<usize>> {
            self.links.iter().filter(|link| test(link)).map(|link| link.span.clone()).collect()
        };
        let cues = spans(|link| {
            matches!(link.sense, Sense::Cue(Cue::Limit(_) | Cue::Aggregate(_) | Cue::Direction(_)))
                && link.span.len() > 1
        });
        let names = spans(|link| {
            matches!(link.sense, Sense::Column(_) | Sense::Values(..))
                && !link.evidence.has(Feature::ValueDoubt)
                && !link.evidence.has(Feature::ValueUnsaid)
                && link.evidence.amount(Feature::Doubt) <= 0.3
                && link.evidence.amount(Feature::Unsaid) < 0.2
                && !link.evidence.has(Feature::Wildcard)
        });
        for link in &mut self.links {
            let is_within = |whole: &Range<usize>| {
                whole.start <= link.span.start && link.span.end <= whole.end && whole.len() > link.span.len()
            };
            let is_firm_cue = matches!(link.sense, Sense::Cue(cue) if !cue.is_joint());
            link.evidence.note(Feature::SplitsCue, is_firm_cue && cues.iter().any(is_within));
            link.evidence.note(Feature::CueOverName, is_firm_cue && names.contains(&link.span));
            link.evidence.note(
                Feature::Splits,
                wholes.iter().any(is_within) && !matches!(link.sense, Sense::Cue(cue) if cue.is_joint()),
            );
        }
    }

    fn link_cues(&mut self) {
        for span in self.runs(LONGEST_PHRASE) {
            let words = spelling(&self.tokens[span.clone()]);
            // What is typical is the median, for someone who names that too.
            let is_median =
                matches!(&*words, "typical" | "typically") && self.tokens.iter().any(|token| token.word == "median");
            let cues = vocabulary::cues(if is_median { "median" } else { &words });
            let is_counted = self
                .links
                .iter()
                .any(|link| link.sense == Sense::Cue(Cue::Count) && (span.start..span.end).contains(&link.span.end));
            // "number of different customers" groups and compares nothing.
            let is_ruled_out = |cue: &&Cue| is_counted && words.ends_with("different") && **cue != Cue::Distinct;
            for cue in cues.iter().filter(|cue| !is_ruled_out(cue)) {
                // A chart named by one ordinary word needs more to go on than one named in full.
                let is_weak = matches!(cue, Cue::Kind(_))
                    && matches!(&*words, "area" | "line" | "lines" | "card" | "cards")
                    && !matches!(self.word(span.start.wrapping_sub(1)), "a" | "an" | "as");
                // "the declined ones" have not fallen.
                let is_weak = is_weak
                    || *cue == Cue::Difference
                        && words.ends_with("ed")
                        && self.word(span.start.wrapping_sub(1)) == "the";
                let is_doubtful = matches!(cue, Cue::Extreme(_)) && words.starts_with('m')
                    || matches!(cue, Cue::Limit(_))
                        && matches!(&*words, "min" | "max" | "past" | "passed" | "hit" | "inside" | "beginning");
                self.add(
                    span.clone(),
                    Sense::Cue(*cue),
                    Evidence::default().with(Feature::WeakCue, 2.0 * f32::from(is_weak) + 0.5 * f32::from(is_doubtful)),
                );
            }
            if span.len() == 1 && self.is_strange(span.start) {
                for cue in vocabulary::misspelt_cues(&words) {
                    self.add(span.clone(), Sense::Cue(*cue), Evidence::of(Feature::MisspeltCue));
                }
            }
        }
    }

    fn link_numbers(&mut self) {
        for index in 0..self.tokens.len() {
            let word = self.word(index).to_owned();
            let follows_number = index > 0 && self.tokens[index - 1].number().is_some();
            if let Some(scale) = Scale::named(&word)
                .filter(|_| word.len() > 1 || follows_number || self.word(index.wrapping_sub(1)) == "in")
            {
                self.add(index..index + 1, Sense::Unit(scale), Evidence::default());
            }
            let is_one = matches!(&*word, "a" | "an")
                && (Scale::named(self.word(index + 1)).is_some()
                    || matches!(self.word(index + 1), "hundred" | "thousand" | "million" | "billion"));
            let times =
                [("once", 1.0), ("twice", 2.0)].into_iter().find(|(name, _)| *name == word).map(|(_, times)| times);
            let Some(value) = self.tokens[index].number().or(times).or(is_one.then_some(1.0)) else { continue };
            let number =
                Number {
                    value, is_percent: false, is_money: self.gap(index).contains(['$', '€', '£', '¥', '₹'])
                };
            let with_next = match self.word(index + 1) {
                "%" | "percent" | "pct" => Some(Number { is_percent: true, ..number }),
                "dollars" | "euros" | "usd" | "eur" | "gbp" | "bucks" => Some(Number { is_money: true, ..number }),
                "hundred" => Some(Number { value: value * 1e2, ..number }),
                "k" | "thousand" | "grand" => Some(Number { value: value * 1e3, ..number }),
                "million" | "mil" | "mn" => Some(Number { value: value * 1e6, ..number }),
                "billion" | "bn" => Some(Number { value: value * 1e9, ..number }),
                _ => None,
            };

            let end = index + 1 + usize::from(with_next.is_some());
            let number = with_next.unwrap_or(number);
            let is_half = is_one && self.word(index.wrapping_sub(1)) == "half";
            let (start, value) = if is_half { (index - 1, number.value / 2.0) } else { (index, number.value) };
            self.add(start..end, Sense::Number(Number { value, ..number }), Evidence::default());
        }
    }
}

/// The tokens between each pair of marks. An apostrophe within a word is no mark.
fn enclosed(text: &str, tokens: &[Token], (open, close): (char, char)) -> Vec<Range<usize>> {
    let (mut found, mut from) = (Vec::new(), None);
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        match from {
            None if letter == open && !before.ends_with(char::is_alphanumeric) => from = Some(at),
            Some(start) if letter == close && !after.starts_with(char::is_alphanumeric) => {
                found.push(
                    tokens.partition_point(|token| token.span.start < start)
                        ..tokens.partition_point(|token| token.span.start < at),
                );
                from = None;
            }
            _ => {}
        }
    }
    found.retain(|span| !span.is_empty());
    found
}

impl<'a> Link<'a> {
    /// Whether it says that a length of time is meant.
    pub fn is_duration(&self) -> bool {
        matches!(self.sense, Sense::Unit(Scale::Time(_)) | Sense::Cue(Cue::HowLong))
    }

    /// The column that it names, or whose values it names.
    pub fn column(&self) -> Option<Field<'a>> {
        match self.sense {
            Sense::Column(column)
            | Sense::Values(column, _)
            | Sense::Text(column, _)
            | Sense::Graded { column, .. } => Some(column),
            _ => None,
        }
    }
}

impl Deref for Field<'_> {
    type Target = Column;

    fn deref(&self) -> &Column {
        self.0
    }
}

impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl std::fmt::Debug for Field<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl PartialEq for Table<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl std::fmt::Debug for Table<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0.name)
    }
}
