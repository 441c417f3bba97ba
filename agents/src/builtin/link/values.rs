//! Links words to the values of text columns: spelt out, put in other words, or found within them.

use std::ops::Range;

use chalkline_spec::{Column, Role, Value};

use super::glossary::{BREAK, Glossary, Term};
use super::names::matches;
use super::stakes::is_verb_form;
use super::{Field, Lattice, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::likeness::Likeness;
use crate::builtin::english::vocabulary::{self, Class, Trait};
use crate::builtin::english::words::{is_slip, singular, squashed};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::{columns, units};

const LONGEST_VALUE: usize = 16;
const RIVALS: usize = 5;

struct Found<'a> {
    span: Range<usize>,
    column: Field<'a>,
    value: Value,
    doubt: f32,
    unsaid: f32,
}

pub(super) fn link<'a>(lattice: &mut Lattice<'a>, glossary: &Glossary<'a>, terms: &[Term]) {
    let mut found = spelt(lattice, glossary);
    for terms in terms.chunk_by(|a, b| a.name == b.name) {
        let name = &glossary.names[terms[0].name];
        let Sense::Values(column, values) = &name.sense else { continue };
        for one in matches(lattice, name, terms) {
            let is_telling = one.span.clone().any(|index| !lattice.is_structural(index))
                || one.span.len() > 1 && one.doubt == Likeness::Synonym.doubt();
            let unsaid = one.unsaid(name);
            if is_telling && one.doubt + unsaid < 1.1 {
                found.extend(values.iter().map(|value| Found {
                    span: one.span.clone(),
                    column: *column,
                    value: value.clone(),
                    // A code of one letter has no other way to be said.
                    doubt: if name.squashed.len() == 1 { one.doubt / 3.0 } else { one.doubt },
                    unsaid,
                }));
            }
        }
    }
    found.sort_by(|a, b| (a.doubt + a.unsaid / 2.0).total_cmp(&(b.doubt + b.unsaid / 2.0)));
    let mut links: Vec<(&Found, Vec<Value>)> = Vec::new();
    for one in &found {
        match links.iter_mut().find(|(best, _)| best.span == one.span && best.column == one.column) {
            // A word that several values share means them all, unless one value is just that word.
            Some((best, values))
                if one.doubt <= best.doubt
                    && (best.unsaid > 0.05) == (one.unsaid > 0.05)
                    && !values.contains(&one.value) =>
            {
                values.push(one.value.clone())
            }
            Some(_) => {}
            None => links.push((one, vec![one.value.clone()])),
        }
    }
    let mut scored: Vec<(Range<usize>, Sense<'a>, Evidence)> = Vec::new();
    for (best, values) in links
        .into_iter()
        .filter(|(best, values)| values.len() == 1 || (values.len() as u64) < best.column.profile.distinct)
    {
        let evidence = plain(lattice, &best.span, best.column)
            .with(Feature::ValueDoubt, best.doubt)
            .with(Feature::ValueUnsaid, best.unsaid);
        let is_verb = best
            .span
            .clone()
            .all(|index| lattice.class(index) == Some(Class::Light) || lattice.word(index).ends_with("ing"));
        let names_column = lattice.links.iter().any(|link| {
            link.span == best.span && matches!(link.sense, Sense::Column(_) | Sense::Rows) && link.evidence.score > -1.2
        });
        let evidence = evidence.with(
            Feature::ValueFromVerb,
            f32::from(is_verb && best.doubt > 0.05) + f32::from(names_column && best.doubt + best.unsaid > 0.2),
        );
        scored.push((best.span.clone(), Sense::Values(best.column, values), evidence));
    }
    scored.extend(searches(lattice, glossary));
    let is_overruled = |span: &Range<usize>, column: &Field| {
        glossary
            .holders
            .get(&lattice.typed(span.clone()).to_lowercase())
            .is_some_and(|holder| *holder != column.name && lattice.dataset.column(holder).is_some())
    };
    for (span, sense, evidence) in &mut scored {
        evidence.note(
            Feature::ValueDoubt,
            0.5 * f32::from(
                matches!(sense, Sense::Values(column, _) | Sense::Text(column, _) if is_overruled(span, column)),
            ),
        );
    }
    scored.sort_by(|a, b| b.2.score.total_cmp(&a.2.score));
    for (span, sense, evidence) in scored {
        let rivals = lattice
            .links
            .iter()
            .filter(|link| link.span == span && std::mem::discriminant(&link.sense) == std::mem::discriminant(&sense));
        if rivals.count() < RIVALS {
            lattice.add(span, sense, evidence);
        }
    }
}

/// What any link to a value of the column starts from. A value such as "Top", "IN" or "3" is also an ordinary word.
fn plain(lattice: &Lattice, span: &Range<usize>, column: Field) -> Evidence {
    let says_what_is_measured = |other: &Column| units::kept_apart(other).is_some_and(|units| units.by == column.name);
    let is_marked = lattice.dataset.columns.iter().any(says_what_is_measured) && !lattice.is_function_word(span.start)
        || lattice.quotes.contains(span)
        || lattice.is_capitalised(span.start);
    let describes = |noun: &super::Link| noun.span.start == span.end && noun.sense == Sense::Rows;
    let ordinariness = match () {
        () if is_marked || span.clone().any(|index| !lattice.is_structural(index)) => 0.0,
        // "called off" is a verb, though "called" alone only joins.
        () if span.len() > 1 && lattice.class(span.start) == Some(Class::Light) => 0.0,
        () if span.clone().all(|index| lattice.is_function_word(index)) => 3.0,
        () if span.len() > 1 => 0.2,
        () if lattice.links.iter().any(describes) || lattice.word(span.start.wrapping_sub(1)) == "still" => 0.2,
        () if lattice.word(span.end) == "ones" => 0.0,
        () => 1.5,
    };
    // "in kg" converts the rows of every unit.
    let is_unit = |other: &Column| {
        other.meaning.units().is_some_and(|units| units.by == column.name) && units::kept_apart(other).is_none()
    };
    let converts = lattice.word(span.start.wrapping_sub(1)) == "in" && lattice.dataset.columns.iter().any(is_unit);
    Evidence::of(Feature::Value)
        .with(Feature::WeakCue, 3.0 * f32::from(converts))
        .with(Feature::Structural, ordinariness)
        .with(Feature::Hops, columns::hops(lattice.dataset, &column) as f32)
        .with(Feature::ValueRarity, (column.profile.distinct.max(1) as f32).log10() / 2.0)
}

fn spelt<'a>(lattice: &Lattice<'a>, glossary: &Glossary<'a>) -> Vec<Found<'a>> {
    let mut found = Vec::new();
    for span in lattice.runs(LONGEST_VALUE) {
        let run = &lattice.tokens[span.clone()];
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let has_clean_ends = (first.is_word() || matches!(&*first.word, "<" | ">" | "#"))
            && (last.is_word() || last.word == "+" || last.word == ")" && run.iter().any(|token| token.word == "("));
        if !has_clean_ends && !lattice.quotes.contains(&span) {
            continue;
        }
        let text = squashed(run);
        let mut keys = vec![(singular(&text), 0.05), (lattice.typed(span.clone()).replace('.', ""), 0.0)];
        keys.extend((run.len() == 1 && first.is_plural_acronym).then(|| (text.to_uppercase(), 0.0)));
        let is_whole = !lattice.is_function_word(span.start) && !lattice.is_function_word(span.end - 1);
        if span.len() <= 3
            && is_whole
            && span.clone().any(|index| lattice.is_strange(index))
            && !glossary.spellings.contains_key(&text)
        {
            let mut near: Vec<&String> = glossary.spellings.keys().filter(|key| is_slip(&text, key)).collect();
            near.sort();
            keys.extend(near.into_iter().map(|key| (key.clone(), 0.4)));
        }
        keys.push((text, 0.0));
        for (key, slip) in keys {
            let values = glossary.spellings.get(&key).into_iter().flatten();
            found.extend(values.map(|(column, value, doubt)| Found {
                span: span.clone(),
                column: *column,
                value: value.clone(),
                doubt: doubt + slip,
                unsaid: 0.0,
            }));
        }
    }
    found
}

/// Words that stand within some values of a column. Quoted ones may stand anywhere, and others only as whole words.
fn searches<'a>(lattice: &Lattice<'a>, glossary: &Glossary<'a>) -> Vec<(Range<usize>, Sense<'a>, Evidence)> {
    let mut found = Vec::new();
    for span in lattice.runs(3).into_iter().chain(lattice.quotes.clone()) {
        let is_quoted = lattice.quotes.contains(&span);
        let is_literal = is_quoted || lattice.is_capitalised(span.start) && span.len() == 1;
        let is_content = |index: usize| {
            lattice.tokens[index].is_word()
                && !lattice.is_function_word(index)
                && vocabulary::cues(lattice.word(index)).is_empty()
                && lattice.class(index) != Some(Class::Vague)
        };
        if !is_literal && !span.clone().all(is_content) {
            continue;
        }
        let typed = lattice.typed(span.clone());
        if !is_quoted && typed.len() < 2 {
            continue;
        }
        // "was sold" tells what happened to a thing, which its name does not.
        let follows_verb = vocabulary::cues(lattice.word(span.start.wrapping_sub(1)))
            .iter()
            .any(|cue| matches!(cue, Cue::Is | Cue::Not));
        let is_event = follows_verb && span.len() == 1 && is_verb_form(lattice, span.start);
        let may_hold = |column: &Column| {
            (column.role != Role::Identifier || column.profile.distinct > 1)
                && !(is_event && columns::is(&column.name, Trait::Label))
        };
        for (column, texts) in glossary.texts.iter().filter(|(column, _)| is_literal || may_hold(column)) {
            let is_held = |needle: &String| {
                let lowered = needle.to_lowercase();
                texts.match_indices(&lowered).any(|(at, _)| {
                    is_quoted
                        || !texts[..at].ends_with(char::is_alphabetic)
                            && (lowered.len() > 3 || !texts[at + lowered.len()..].starts_with(char::is_alphabetic))
                })
            };
            if let Some(needle) = [typed.to_owned(), singular(typed)].into_iter().find(is_held) {
                let lowered = needle.to_lowercase();
                let holders = texts.split(BREAK).filter(|text| text.contains(&lowered)).take(2).count();
                let is_common = span.clone().any(|index| {
                    vocabulary::is_known(lattice.word(index), &lattice.stems[index])
                        || !lattice.touches[index].is_empty()
                        || lattice.tokens[index].number().is_some()
                });
                let chance = if is_quoted {
                    0.0
                } else {
                    f32::from(is_common) * 0.7 + f32::from(holders < 2 && !is_literal) * 0.4
                };
                found.push((
                    span.clone(),
                    Sense::Text(*column, needle),
                    plain(lattice, &span, *column).with(Feature::SearchByChance, chance),
                ));
            }
        }
    }
    found
}
