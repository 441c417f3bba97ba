//! Some words of a message, with the cues that stand among them. Commands need no more than this.

use std::ops::Range;

use super::cue::Cue;
use super::vocabulary::{self, Class, LONGEST_PHRASE, spelling};
use super::words::{Token, stem, tokenise};

/// The longest cue at a place, or else one token.
#[derive(Clone, Debug)]
pub struct Piece {
    pub words: String,
    pub cues: &'static [Cue],
    /// In bytes.
    pub span: Range<usize>,
    pub number: Option<f64>,
    is_plural_acronym: bool,
}

#[derive(Clone, Debug)]
pub struct Message<'a> {
    pub text: &'a str,
    pub pieces: Vec<Piece>,
}

impl Piece {
    pub fn is(&self, cue: Cue) -> bool {
        self.cues.contains(&cue)
    }

    fn leads_a_noun(&self) -> bool {
        matches!(&*self.words, "a" | "the" | "another" | "add" | "remove")
    }

    pub fn class(&self) -> Option<Class> {
        vocabulary::class(&self.words, &stem(&self.words))
    }

    /// Whether it is an article, a pronoun or a courtesy.
    pub fn is_glue(&self) -> bool {
        self.class() == Some(Class::Glue)
    }

    pub fn is_joint(&self) -> bool {
        self.cues.iter().any(|cue| cue.is_joint())
    }

    pub fn is_plural(&self) -> bool {
        self.is_plural_acronym || self.words.ends_with('s') && !self.words.ends_with("ss")
    }

    /// Whether it names a widget by its sort.
    pub fn is_chart_noun(&self) -> bool {
        let is_noun = |cue: &Cue| matches!(cue, Cue::Kind(_) | Cue::Chart | Cue::Widget | Cue::ColumnChart);
        self.cues.iter().any(is_noun) || self.words.starts_with("trend") || self.words.starts_with("breakdown")
    }
}

impl<'a> Message<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = tokenise(text);
        let (mut pieces, mut rest): (Vec<Piece>, &[Token]) = (Vec::new(), &tokens);
        while let Some(first) = rest.first() {
            let is_cue = |length: &usize| !vocabulary::cues(&spelling(&rest[..*length])).is_empty();
            // "Filter on" is one verb, but "a filter on" names a control.
            let is_control = |length: &usize| {
                pieces.last().is_some_and(Piece::leads_a_noun)
                    && vocabulary::cues(&spelling(&rest[..*length])).contains(&Cue::Filter)
            };
            let lengths = || (1..=rest.len().min(LONGEST_PHRASE)).rev();
            let length = lengths().find(is_control).or_else(|| lengths().find(is_cue)).unwrap_or(1);
            let words = spelling(&rest[..length]);
            let (span, number) = (first.span.start..rest[length - 1].span.end, first.number().filter(|_| length == 1));
            let is_plural_acronym = rest[length - 1].is_plural_acronym;
            pieces.push(Piece { cues: vocabulary::cues(&words), words, span, number, is_plural_acronym });
            rest = &rest[length..];
        }
        Self { text, pieces }
    }

    pub fn is(&self, index: usize, cue: Cue) -> bool {
        self.pieces.get(index).is_some_and(|piece| piece.is(cue))
    }

    pub fn says(&self, index: usize, words: &[&str]) -> bool {
        self.pieces.get(index).is_some_and(|piece| words.contains(&&*piece.words))
    }

    pub fn find(&self, cue: Cue) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.is(cue))
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.find(cue).is_some()
    }

    /// The first piece past courtesies and conjunctions.
    pub fn opening(&self) -> usize {
        let is_idle =
            |piece: &Piece| piece.is_glue() || [Cue::And, Cue::Comma, Cue::Stop].iter().any(|cue| piece.is(*cue));
        self.pieces.iter().take_while(|piece| is_idle(piece)).count()
    }

    pub fn opens_with(&self, cue: Cue) -> bool {
        self.is(self.opening(), cue)
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self { text: self.text, pieces: self.pieces.get(range).unwrap_or_default().to_vec() }
    }

    pub fn from(&self, start: usize) -> Self {
        self.part(start..self.pieces.len())
    }

    /// As it was typed.
    pub fn typed(&self) -> &'a str {
        let (Some(first), Some(last)) = (self.pieces.first(), self.pieces.last()) else { return "" };
        let start = self.text[..first.span.start].trim_end_matches(['"', '“', '‘', '[', '$', '€', '£']).len();
        let end = self.text.len() - self.text[last.span.end..].trim_start_matches(['"', '”', '’', '\'', ']']).len();
        &self.text[start..end]
    }

    /// As it was typed, with other words in place of some pieces.
    pub fn replacing(&self, range: Range<usize>, words: &str) -> String {
        format!("{} {words} {}", self.part(0..range.start).typed(), self.from(range.end).typed()).trim().to_owned()
    }
}
