//! Weighs how well some words fit one dataset.

use std::cmp::Reverse;

use chalkline_spec::Derived;

use super::bench::Bench;
use super::catalogue::{EXACT, Phrase};
use super::columns;
use super::cue::{Cue, Link, Verb};
use super::sentence::{Piece, Sentence, Term};
use super::tables::source_column;
use super::words::tokenise;

/// How well some words fit one dataset. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    unknown: Reverse<usize>,
    /// A table that has been put into a better shape gives way to that shape.
    is_current: bool,
    /// A change to a chart stays on its data if it can, or else moves to a table that looks that data up.
    stays: (bool, bool),
    guessed: Reverse<usize>,
    is_named: bool,
    /// So that a table's own figures come from all of its rows, and not just from those that another refers to.
    hops: Reverse<usize>,
    is_focus: bool,
    is_shown: bool,
    doubt: Reverse<u32>,
    is_reshaped: bool,
}

impl Fit {
    pub fn of(sentence: &Sentence, bench: &Bench) -> Self {
        let (dataset, dashboard) = (sentence.catalogue.dataset, &bench.draft.dashboard);
        let linked = || sentence.pieces.iter().filter(|piece| !matches!(piece.term, Term::Cue(_)));
        let tokens = tokenise(sentence.text);
        let is_reshaped = bench.reshapings.iter().any(|derived| derived.id == dataset.id);
        let is_named = !is_reshaped
            && (1..=3).flat_map(|length| tokens.windows(length)).any(|run| {
                let fit = sentence.catalogue.own_fit(&Phrase::new(run));
                fit.is_some_and(|fit| fit >= 0.8 || run[0].word.len() <= 3 && fit == 0.7)
            });
        let focus = bench.focus.as_ref().and_then(|id| dashboard.widget(id));
        let is_focus = focus.is_some_and(|widget| widget.query.dataset == dataset.id);
        let is_shown = dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id);
        let is_change = sentence.has_any(|term| {
            matches!(
                term,
                Term::Cue(Cue::It | Cue::Instead | Cue::InsteadOf | Cue::Filter | Cue::Link(Link::Only | Link::Split))
            )
        }) || matches!(
            sentence.cue(0),
            Some(
                Cue::Sort
                    | Cue::Link(Link::By | Link::Of | Link::Not)
                    | Cue::Verb(Verb::Remove | Verb::Replace | Verb::Change | Verb::Make | Verb::Move | Verb::Rename)
            )
        ) || !sentence.has_any(|term| matches!(term, Term::Columns(_) | Term::Measure(_) | Term::Rows));
        let hops = |piece: &Piece| match &piece.term {
            Term::Columns(found) => found.iter().map(|column| columns::hops(dataset, column)).min(),
            Term::Values(found) => found.iter().map(|(column, _)| columns::hops(dataset, column)).min(),
            _ => None,
        };
        let is_superseded = |derived: &Derived| {
            derived.inputs().contains(&&dataset.id) && (source_column(derived).is_none() || derived.steps.len() > 1)
        };
        Self {
            unknown: Reverse(linked().filter(|piece| piece.term == Term::Unknown).count()),
            is_current: is_shown && is_change || !bench.reshapings.iter().any(is_superseded),
            stays: (
                is_change && (is_focus || is_shown && focus.is_none()),
                is_change && focus.is_some_and(|widget| dataset.path_to(&widget.query.dataset).is_some()),
            ),
            guessed: Reverse(linked().filter(|piece| piece.score < 0.8).count()),
            is_named,
            hops: Reverse(linked().filter_map(hops).sum()),
            is_focus,
            is_shown,
            doubt: Reverse((linked().map(|piece| EXACT - piece.score).sum::<f64>() * 5.0) as u32),
            is_reshaped,
        }
    }
}
