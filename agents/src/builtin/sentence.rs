//! A request as a row of linked pieces. Each pass replaces a few neighbouring pieces with one that means more.

use std::ops::Range;

use chalkline_spec::{Clause, Column, Grain, Measure, Value};
use chrono::NaiveDate;

use super::catalogue::Catalogue;
use super::cue::{Cue, Link};

#[derive(Clone, Debug, PartialEq)]
pub enum Term<'a> {
    Cue(Cue),
    Column(&'a Column),
    /// Columns that fit equally well.
    Columns(Vec<&'a Column>),
    /// Values that fit equally well.
    Values(Vec<(&'a Column, Value)>),
    Number(f64),
    /// From 1.
    Month(u32),
    /// From 1.
    Quarter(u32),
    Days(Days),
    /// The dataset's name, or a word for its rows.
    Rows,
    Condition(Clause),
    Measure(Measure),
    Unknown,
    /// Something understood that cannot be done, with the reason.
    Refused(String),
}

/// A stretch of the calendar, which may be open at one end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Days {
    pub first: Option<NaiveDate>,
    pub last: Option<NaiveDate>,
    /// Present if the stretch is exactly one period.
    pub grain: Option<Grain>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece<'a> {
    pub term: Term<'a>,
    pub span: Range<usize>,
    /// In lower case, with single spaces.
    pub words: String,
    pub score: f64,
    /// The article before it.
    pub article: Option<Cue>,
    /// Guesses that went into it, as sentences.
    pub guesses: Vec<String>,
}

#[derive(Clone)]
pub struct Sentence<'a> {
    pub text: &'a str,
    pub catalogue: &'a Catalogue<'a>,
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Piece<'a> {
    pub fn cue(&self) -> Option<Cue> {
        if let Term::Cue(cue) = self.term { Some(cue) } else { None }
    }

    pub fn column(&self) -> Option<&'a Column> {
        if let Term::Column(column) = self.term { Some(column) } else { None }
    }

    pub fn is_plural(&self) -> bool {
        self.words.ends_with('s') && !self.words.ends_with("ss")
    }
}

impl<'a> Sentence<'a> {
    pub fn term(&self, index: usize) -> Option<&Term<'a>> {
        self.pieces.get(index).map(|piece| &piece.term)
    }

    pub fn cue(&self, index: usize) -> Option<Cue> {
        self.pieces.get(index)?.cue()
    }

    pub fn column(&self, index: usize) -> Option<&'a Column> {
        self.pieces.get(index)?.column()
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        if let Term::Number(number) = self.term(index)? { Some(*number) } else { None }
    }

    pub fn links(&self, index: usize, links: &[Link]) -> bool {
        matches!(self.cue(index), Some(Cue::Link(link)) if links.contains(&link))
    }

    /// The first place from `index` on that holds none of these links.
    pub fn past(&self, index: usize, links: &[Link]) -> usize {
        (index..self.pieces.len()).find(|index| !self.links(*index, links)).unwrap_or(self.pieces.len().max(index))
    }

    pub fn find(&self, cue: Cue) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.cue() == Some(cue))
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.find(cue).is_some()
    }

    pub fn has_any(&self, test: impl Fn(&Term<'a>) -> bool) -> bool {
        self.pieces.iter().any(|piece| test(&piece.term))
    }

    /// The text behind some pieces, as it was typed.
    pub fn typed(&self, range: Range<usize>) -> &'a str {
        let pieces = self.pieces.get(range).unwrap_or_default();
        let ends = pieces.first().zip(pieces.last());
        ends.and_then(|(first, last)| self.text.get(first.span.start..last.span.end)).unwrap_or_default()
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self { text: self.text, catalogue: self.catalogue, pieces: self.pieces.get(range).unwrap_or_default().to_vec() }
    }

    pub fn from(&self, start: usize) -> Self {
        self.part(start..self.pieces.len())
    }

    pub fn without(&self, range: Range<usize>) -> Self {
        let mut rest = self.part(0..range.start);
        rest.pieces.extend(self.from(range.end).pieces);
        rest
    }

    /// Tries a rule at each place from left to right, and again wherever it applied. So that this ends, a rule must
    /// shorten the sentence or give a term that it does not itself apply to.
    pub fn reduce(&mut self, rule: impl Fn(&Self, usize) -> Option<Reduction<'a>>) {
        let mut index = 0;
        while index < self.pieces.len() {
            let Some(Reduction { range, term, guess, settles }) = rule(self, index) else {
                index += 1;
                continue;
            };
            index = range.start;
            if settles {
                self.pieces[range.start..range.end - 1].iter_mut().for_each(|piece| piece.guesses.clear());
            }
            let merged = self.pieces.drain(range).reduce(|mut merged, next| {
                merged.span.end = next.span.end;
                merged.words = format!("{} {}", merged.words, next.words);
                merged.score = merged.score.min(next.score);
                merged.guesses.extend(next.guesses);
                merged
            });
            if let Some(mut piece) = merged.filter(|_| term != Term::Cue(Cue::Filler)) {
                piece.guesses.extend(guess);
                self.pieces.insert(index, Piece { term, ..piece });
            }
        }
    }
}

/// Pieces to replace with one. A filler takes them out.
pub struct Reduction<'a> {
    range: Range<usize>,
    term: Term<'a>,
    guess: Option<String>,
    settles: bool,
}

impl<'a> Reduction<'a> {
    pub fn new(range: Range<usize>, term: Term<'a>) -> Self {
        Self { range, term, guess: None, settles: false }
    }

    pub fn dropping(index: usize) -> Self {
        Self::new(index..index + 1, Term::Cue(Cue::Filler))
    }

    pub fn refusing(range: Range<usize>, reason: impl Into<String>) -> Self {
        Self::new(range, Term::Refused(reason.into()))
    }

    /// The last piece says what the others meant, so the guesses about those no longer hold.
    pub fn settling_guesses(self) -> Self {
        Self { settles: true, ..self }
    }

    pub fn guessing(self, guess: Option<String>) -> Self {
        Self { guess, ..self }
    }
}
