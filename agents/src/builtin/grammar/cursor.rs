//! A place in the text, with the links that led there. Each step gives every way on.

use std::ops::Range;

use super::{Grammar, Memo};
use crate::builtin::english::cue::Cue;
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::link::{Field, Number, Sense};

/// How many parses of one sort may end at one token.
const KEPT: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct At {
    pub end: usize,
    pub evidence: Evidence,
    pub links: Vec<usize>,
}

pub type Parses<T> = Vec<(T, At)>;

impl At {
    pub fn token(end: usize) -> Self {
        Self { end, ..Self::default() }
    }

    pub fn noting(mut self, feature: Feature, amount: impl Into<f32>) -> Self {
        self.evidence.note(feature, amount);
        self
    }

    fn followed_by(&self, later: &Self) -> Self {
        let mut both = Self { end: later.end, ..self.clone() };
        both.evidence.add(&later.evidence);
        both.links.extend(&later.links);
        both
    }
}

impl<'a> Grammar<'a> {
    pub(super) fn pick<T>(&self, at: &At, take: impl Fn(&Sense<'a>) -> Option<T>) -> Parses<T> {
        let step = |id: &usize| {
            let link = self.link(*id);
            let value = take(&link.sense)?;
            let mut next = At { end: link.span.end, ..at.clone() };
            next.evidence.add(&link.evidence);
            next.links.push(*id);
            Some((value, next))
        };
        self.edges[at.end].iter().filter_map(step).collect()
    }

    pub(super) fn cues<T>(&self, at: &At, take: impl Fn(Cue) -> Option<T>) -> Parses<T> {
        self.pick(at, |sense| if let Sense::Cue(cue) = sense { take(*cue) } else { None })
    }

    /// Past one of these cues.
    pub(super) fn past(&self, at: &At, cues: &[Cue]) -> Vec<At> {
        let mut found: Vec<At> =
            self.cues(at, |cue| cues.contains(&cue).then_some(())).into_iter().map(|(_, at)| at).collect();
        found.dedup_by_key(|at| at.end);
        found
    }

    /// Here, or past one of these cues.
    pub(super) fn maybe(&self, at: &At, cues: &[Cue]) -> Vec<At> {
        [at.clone()].into_iter().chain(self.past(at, cues)).collect()
    }

    /// Here, or past one or two of these cues.
    pub(super) fn beyond(&self, at: &At, cues: &[Cue]) -> Vec<At> {
        let further = self.past(at, cues).into_iter().flat_map(|at| self.maybe(&at, cues));
        [at.clone()].into_iter().chain(further).collect()
    }

    pub(super) fn columns(&self, at: &At, test: impl Fn(Field<'a>) -> bool) -> Parses<Field<'a>> {
        self.pick(at, |sense| {
            if let Sense::Column(column) = sense { Some(*column).filter(|column| test(*column)) } else { None }
        })
    }

    pub(super) fn numbers(&self, at: &At) -> Parses<Number> {
        self.pick(at, |sense| if let Sense::Number(number) = sense { Some(*number) } else { None })
    }

    pub(super) fn last_span(&self, at: &At) -> Range<usize> {
        at.links.last().map_or(at.end..at.end, |id| self.link(*id).span.clone())
    }

    /// The words of the last link.
    pub(super) fn just_said(&self, at: &At) -> String {
        self.lattice.typed(self.last_span(at)).to_lowercase()
    }

    /// A parse's score, with the cost of the words within it that it passes over.
    pub(super) fn worth(&self, start: usize, at: &At) -> f32 {
        let is_used = |index: &usize| at.links.iter().any(|id| self.link(*id).span.contains(index));
        at.evidence.score
            + (start..at.end).filter(|index| !is_used(index)).map(|index| self.stakes[index].cost.score).sum::<f32>()
    }

    /// The best few for each end, each once.
    pub(super) fn pruned<T: PartialEq>(&self, start: usize, parses: Parses<T>, most: usize) -> Parses<T> {
        let mut scored: Vec<(f32, (T, At))> =
            parses.into_iter().map(|parse| (self.worth(start, &parse.1), parse)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut kept: Parses<T> = Vec::new();
        for (_, (value, at)) in scored {
            let rivals = kept.iter().filter(|(_, other)| other.end == at.end);
            if rivals.clone().count() < most && rivals.clone().all(|(other, _)| *other != value) {
                kept.push((value, at));
            }
        }
        kept
    }

    pub(super) fn remembered<T: Clone + PartialEq>(
        &self,
        memo: &Memo<T>,
        at: &At,
        parse: impl Fn(&At) -> Parses<T>,
    ) -> Parses<T> {
        if !memo.borrow().contains_key(&at.end) {
            let parses = self.pruned(at.end, parse(&At::token(at.end)), KEPT);
            memo.borrow_mut().insert(at.end, parses);
        }
        memo.borrow()[&at.end].iter().map(|(value, later)| (value.clone(), at.followed_by(later))).collect()
    }
}

/// Every way on from any of some places.
pub fn then<T>(places: Vec<At>, parse: impl Fn(&At) -> Vec<T>) -> Vec<T> {
    places.iter().flat_map(parse).collect()
}
