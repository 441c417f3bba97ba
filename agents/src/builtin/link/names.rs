//! Links words to the names of columns, measures and tables, in whole or in part.

use std::ops::Range;

use chalkline_spec::Column;

use super::glossary::{Glossary, Name, Parts, SMALL, Term};
use super::{Lattice, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::likeness::Likeness;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{squashed, tokenise};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::columns;

/// How many columns one run of words may stand for.
const RIVALS: usize = 6;
const LONGEST_NAME: usize = 30;

/// A run of tokens, each of which stands for some of a name's words.
#[derive(Clone)]
pub(super) struct Match {
    pub span: Range<usize>,
    pub doubt: f32,
    parts: Parts,
    /// The least sure of its words.
    likeness: Likeness,
    /// Whether a preposition that the name lacks stands among them.
    is_gapped: bool,
}

impl Match {
    /// The share of the name that it leaves out.
    pub fn unsaid(&self, name: &Name) -> f32 {
        let left = name.weights.iter().enumerate().filter(|(place, _)| self.parts & 1 << place == 0);
        left.map(|(_, weight)| weight).sum::<f32>() / name.weights.iter().sum::<f32>().max(0.8)
    }

    fn lacks_head(&self, name: &Name) -> bool {
        name.weights.iter().rposition(|weight| *weight == 1.0).is_some_and(|head| self.parts & 1 << head == 0)
    }
}

/// Every way in which neighbouring terms make up one name. Only small words may stand between them.
pub(super) fn matches(lattice: &Lattice, name: &Name, terms: &[Term]) -> Vec<Match> {
    let is_content = |term: &&Term| {
        let is_asking = |index: usize| lattice.opens_clause(index) && matches!(lattice.word(index), "who" | "where");
        let weight = name.weights.get(term.parts.trailing_zeros() as usize);
        term.span.clone().any(|index| !lattice.is_function_word(index) || is_asking(index))
            || term.span.len() > 1 && term.likeness == Likeness::Synonym && matches!(name.sense, Sense::Values(..))
            || term.likeness == Likeness::Same && weight.is_some_and(|weight| *weight > SMALL)
    };
    let mut found: Vec<Match> = Vec::new();
    // In "hours times rate", the middle word is no time.
    let is_operator = |term: &&Term| {
        term.parts == 0
            && vocabulary::cues(lattice.word(term.span.start)).iter().any(|cue| matches!(cue, Cue::Operator(_)))
    };
    for term in terms.iter().filter(is_content).filter(|term| !is_operator(term)) {
        let reaches = |earlier: &&Match| {
            let is_small = |index: usize| {
                matches!(
                    lattice.word(index),
                    "of" | "the" | "s" | "to" | "for" | "in" | "on" | "a" | "at" | "per" | "/"
                )
            };
            let gap = earlier.span.end..term.span.start;
            let is_loose = earlier.doubt.max(term.likeness.doubt()) > 0.25;
            if is_loose && gap.clone().any(|index| matches!(lattice.word(index), "per" | "for")) {
                return false;
            }
            earlier.span.end <= term.span.start
                && gap.len() <= 2
                && gap.clone().all(is_small)
                && earlier.parts & term.parts == 0
                && (earlier.parts | term.parts) != 0
                && (term.parts != 0 || term.likeness <= Likeness::Misspelt)
        };
        let own = Match {
            span: term.span.clone(),
            doubt: term.likeness.doubt(),
            parts: term.parts,
            likeness: term.likeness,
            is_gapped: false,
        };
        let longer = |earlier: &Match| Match {
            span: earlier.span.start..own.span.end,
            doubt: earlier.doubt + own.doubt,
            parts: earlier.parts | own.parts,
            likeness: earlier.likeness.max(own.likeness),
            is_gapped: earlier.is_gapped
                || (earlier.span.end..own.span.start).any(|index| {
                    matches!(lattice.word(index), "to" | "for" | "in" | "on" | "at" | "per")
                        && !name.weights.contains(&SMALL)
                }),
        };
        let longer: Vec<Match> = found.iter().filter(reaches).take(8).map(longer).collect();
        found.extend(longer.into_iter().chain([own]));
    }
    found
}

pub(super) fn link<'a>(lattice: &mut Lattice<'a>, glossary: &Glossary<'a>, terms: &[Term]) {
    let mut found: Vec<(Range<usize>, Sense<'a>, Evidence)> = Vec::new();
    for terms in terms.chunk_by(|a, b| a.name == b.name) {
        let name = &glossary.names[terms[0].name];
        if matches!(name.sense, Sense::Values(..)) {
            continue;
        }
        for term in terms.iter().filter(|term| term.parts != 0 || name.stands_for_table) {
            let Sense::Column(column) = name.sense else { break };
            term.span.clone().for_each(|index| lattice.touches[index].push((column, term.likeness.doubt())));
        }
        let is_kind = matches!(name.sense, Sense::Column(column) if columns::stems(&column.name).last().is_some_and(|last| Trait::Kind.has(last)));
        for one in matches(lattice, name, terms).into_iter().filter(|one| one.parts != 0 || name.stands_for_table) {
            let is_structural = one.span.clone().all(|index| lattice.is_structural(index));
            let unsaid = if one.parts == 0 { 0.2 } else { one.unsaid(name) };
            let is_cue = one
                .span
                .clone()
                .all(|index| !vocabulary::cues(lattice.word(index)).is_empty() && lattice.class(index).is_none());
            let is_table = matches!(name.sense, Sense::Rows | Sense::Referrer(_));
            let is_verb =
                one.span.len() == 1 && ["ed", "ing"].iter().any(|end| lattice.word(one.span.start).ends_with(end));
            if is_table && (one.doubt >= 0.5 && one.likeness != Likeness::Remote || is_verb && one.doubt > 0.0) {
                continue;
            }
            let is_plural_modifier = !is_table
                && lattice.is_plural(one.span.start)
                && one.parts != 0
                && one.lacks_head(name)
                && !name.squashed.contains(lattice.word(one.span.start));
            let is_firm = |cue: &Cue| matches!(cue, Cue::Share | Cue::Extreme(_) | Cue::Rate | Cue::Aggregate(_));
            let takes_cue = one.span.clone().any(|index| {
                vocabulary::cues(lattice.word(index)).iter().any(is_firm)
                    && !name.squashed.contains(lattice.word(index))
            });
            let others = terms.iter().filter(|term| {
                term.likeness.doubt() < 0.45
                    && term.span.clone().all(|index| !one.span.contains(&index) && !lattice.is_function_word(index))
            });
            let elsewhere =
                Match { parts: others.clone().fold(one.parts, |parts, term| parts | term.parts), ..one.clone() };
            let names_table = unsaid < 0.05
                && name.weights.iter().all(|weight| *weight < 1.0)
                && others.clone().any(|term| term.parts == 0);
            let evidence = Evidence::default()
                .with(
                    Feature::SaidElsewhere,
                    if one.parts == 0 || is_table {
                        0.0
                    } else {
                        unsaid - elsewhere.unsaid(name) + 0.4 * f32::from(names_table)
                    },
                )
                .with(Feature::Doubt, one.doubt)
                .with(Feature::Misspelling, one.likeness == Likeness::Misspelt)
                .with(Feature::Abbreviation, matches!(one.likeness, Likeness::Abbreviated | Likeness::Remote))
                .with(Feature::Gapped, one.is_gapped)
                .with(Feature::NameOverCue, takes_cue)
                .with(Feature::KindUnsaid, is_kind && one.parts >> (name.weights.len().max(1) - 1) == 0)
                .with(Feature::PluralModifier, is_plural_modifier)
                .with(Feature::Unsaid, if is_table { unsaid / 2.0 } else { unsaid })
                .with(Feature::RowsByModifier, is_table && one.lacks_head(name))
                .with(Feature::HeadUnsaid, !is_table && one.parts != 0 && one.lacks_head(name))
                .with(
                    Feature::Structural,
                    if is_structural { unsaid + one.doubt + 0.5 * f32::from(is_cue) } else { 0.0 },
                );
            found.push((one.span, name.sense.clone(), evidence));
        }
    }
    let (whole, is_clean) = (
        |span: &Range<usize>| squashed(&lattice.tokens[span.clone()]),
        |span: &Range<usize>| lattice.tokens[span.start].is_word() || lattice.brackets.contains(span),
    );
    for span in lattice.runs(LONGEST_NAME).into_iter().filter(is_clean) {
        let (typed, last) = (whole(&span), lattice.word(span.end - 1));
        let ends_well = lattice.tokens[span.end - 1].is_word()
            || matches!(last, "#" | "+")
            || lattice.brackets.contains(&span)
            || last == ")" && span.clone().any(|index| lattice.word(index) == "(");
        for name in glossary
            .names
            .iter()
            .filter(|name| ends_well && name.squashed == typed && !matches!(name.sense, Sense::Values(..)))
        {
            let is_plain = !name.is_chosen
                && !lattice.brackets.contains(&span)
                && span.clone().all(|index| lattice.is_structural(index));
            // What the person named outranks what only happens to be spelt alike.
            let is_borrowed = matches!(&name.sense, Sense::Column(column) if squashed(&tokenise(&column.name)) != typed)
                && (!name.is_chosen || lattice.brackets.contains(&span));
            let evidence = Evidence::default()
                .with(Feature::Structural, 0.3 * f32::from(is_plain))
                .with(Feature::Chosen, name.is_chosen);
            found.push((
                span.clone(),
                name.sense.clone(),
                evidence.with(Feature::Unsaid, 0.1 * f32::from(is_borrowed)),
            ));
        }
    }
    let (main, size) = (lattice.highlights.main_amount, |column: &Column| column.profile.sum.unwrap_or_default().abs());
    for (span, sense, evidence) in &mut found {
        match sense {
            Sense::Column(column) => {
                evidence.note(Feature::Hops, columns::hops(lattice.dataset, column) as f32);
                let says = |list: Trait| span.clone().any(|index| list.has(&lattice.stems[index]));
                let is_loose = evidence.amount(Feature::Doubt) >= 0.25
                    && (says(Trait::Incoming) || says(Trait::Outgoing))
                    || says(Trait::Worth) && evidence.amount(Feature::Doubt) + evidence.amount(Feature::Unsaid) > 0.25;
                let part = main.filter(|_| is_loose && columns::is_quantity(column) && columns::is_money(column)).map(
                    |main| {
                        if column.adds_up() && (column.0 == main || !columns::is(&column.name, Trait::Yardstick)) {
                            size(column) / size(main)
                        } else {
                            0.5
                        }
                    },
                );
                evidence.note(
                    Feature::MinorAmount,
                    part.map_or(0.0, |part| if part < 1.0 { 1.0 - 0.5 * part as f32 } else { 0.0 }),
                );
            }
            Sense::Foreign(..) | Sense::Referrer(_) => evidence.note(Feature::OtherTable, 1.0),
            _ => {}
        }
    }
    found.sort_by(|a, b| b.2.score.total_cmp(&a.2.score));
    for (span, sense, evidence) in found {
        if lattice.links.iter().filter(|link| link.span == span).count() < RIVALS || !matches!(sense, Sense::Column(_))
        {
            lattice.add(span, sense, evidence);
        }
    }
}
