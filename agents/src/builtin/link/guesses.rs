//! Links nouns that the data does not have: to the rows, and to the likeliest columns.

use chalkline_spec::{Column, Role};

use super::{Field, Lattice, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Class, Trait};
use crate::builtin::english::words;
use crate::builtin::english::words::{squashed, stem};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::columns;

const WILDCARDS: usize = 3;

pub(super) fn link(lattice: &mut Lattice) {
    link_rows(lattice);
    link_wildcards(lattice);
}

fn link_rows(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    for span in lattice.runs(2) {
        let (index, root) = (span.end - 1, stem(&squashed(&lattice.tokens[span.clone()])));
        let is_counted = lattice
            .links
            .iter()
            .any(|link| link.span.end == span.start && matches!(link.sense, Sense::Cue(Cue::Count | Cue::Per)));
        let is_noun =
            lattice.is_plural(index) || is_counted || matches!(lattice.word(index + 1), "count" | "counts" | "volume");
        let is_kin = |(other, is_loose): &(String, bool)| {
            !is_loose && dataset.columns.iter().any(|column| columns::stems(&column.name).contains(other))
        };
        let is_mentioned = |(column, doubt): &(Field, f32)| {
            *doubt <= 0.3
                && columns::hops(dataset, column) == 0
                && columns::stems(&column.name).len() > 1
                && (columns::entity(column).is_none() || columns::is_nearly_unique(dataset, column))
        };
        let is_shared = words::distinct(
            lattice.touches[index].iter().filter(|touch| is_mentioned(touch)).map(|(column, _)| *column),
        )
        .len()
            > 1;
        // "recorded" is no record.
        let is_plain = span.len() > 1 || words::singular(lattice.word(index)).len() <= root.len() + 1 || root.len() > 6;
        let names_rows = |link: &super::Link| link.span.start == span.end && link.sense == Sense::Rows;
        let is_modifier = !lattice.is_plural(index) && lattice.links.iter().any(names_rows);
        let is_figure = lattice.concepts.iter().any(|(term, _)| *term == span)
            || Trait::Incoming.has(&root)
                && !Trait::Occurrence.has(&root)
                && lattice.touches[index].iter().all(|(_, doubt)| *doubt > 0.1);
        let is_people = Trait::People.has(&root) && columns::is_about_people(dataset);
        let feature = match () {
            () if Trait::Row.has(&root) && is_plain && (lattice.is_plural(index) || root != "time") || is_people => {
                Feature::RowsGeneric
            }
            () if span.len() > 1 || !is_noun || is_modifier || is_figure || lattice.is_structural(index) => continue,
            () if is_shared
                || lattice.touches[index]
                    .iter()
                    .filter(|touch| is_mentioned(touch))
                    .any(|(column, _)| column.data_type.is_date() || columns::is_nearly_unique(dataset, column)) =>
            {
                Feature::RowsMentioned
            }
            () if Trait::Occurrence.has(&root)
                || Trait::People.has(&root)
                || lattice.touches[index].is_empty() && vocabulary::synonyms(&root).iter().any(is_kin) =>
            {
                Feature::RowsLikely
            }
            () => Feature::RowsGuessed,
        };
        lattice.add(span, Sense::Rows, Evidence::of(feature));
    }
    for id in (0..lattice.links.len()).filter(|id| lattice.links[*id].sense == Sense::Rows).collect::<Vec<_>>() {
        let is_rival = |link: &&super::Link| {
            link.span == lattice.links[id].span
                && match &link.sense {
                    Sense::Column(column) => {
                        columns::yes(column).is_some()
                            || !column.data_type.is_date()
                                && (columns::is_quantity(column)
                                    || columns::hops(dataset, column) > 0
                                    || column.profile.distinct < dataset.rows)
                                && link.evidence.amount(Feature::Unsaid) < 0.4
                    }
                    Sense::Values(column, _) => column.profile.distinct > 1,
                    _ => false,
                }
        };
        let rivalry = lattice.links.iter().filter(is_rival).map(super::stakes::strength).fold(0.0, f32::max);
        lattice.links[id].evidence.note(Feature::RowsOverThing, if rivalry > 0.55 { rivalry } else { 0.0 });
    }
    // Where a column counts the meals, the rows are not meals.
    let is_tally = |link: &&super::Link| match link.sense {
        Sense::Column(column) if link.evidence.score > -0.05 => {
            column.role == Role::Measure && column.adds_up() && !columns::is_money(&column)
        }
        _ => false,
    };
    let tallies: Vec<_> = lattice.links.iter().filter(is_tally).map(|link| link.span.clone()).collect();
    lattice.links.retain(|link| link.sense != Sense::Rows || !tallies.contains(&link.span));
}

fn link_wildcards(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    let (categories, amounts) = (lattice.highlights.categories.clone(), lattice.highlights.amounts.clone());
    let is_linked = |lattice: &Lattice, index: usize| {
        lattice.links.iter().any(|link| {
            link.span.contains(&index)
                && !matches!(link.sense, Sense::Text(..))
                && link.evidence.score > if link.sense == Sense::Rows { -0.8 } else { -2.5 }
        })
    };
    let is_open = |lattice: &Lattice, index: usize| {
        let is_plain = lattice
            .class(index)
            .is_some_and(|class| class != Class::Vague && !vocabulary::is_term(&lattice.stems[index]));
        lattice.tokens[index].is_word()
            && !is_plain
            && !is_linked(lattice, index)
            && !lattice.quotes.iter().any(|quote| quote.contains(&index))
    };
    let open: Vec<usize> = (0..lattice.tokens.len()).filter(|index| is_open(lattice, *index)).collect();
    for run in open.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() <= 3).take(3) {
        let span = run[0]..run[run.len() - 1] + 1;
        let typed = lattice.typed(span.clone()).to_lowercase();
        let is_free = |column: &&Column| {
            lattice.touches.iter().flatten().all(|(other, doubt)| *other != Field(column) || *doubt > 0.1)
        };
        let keys = columns::own(dataset)
            .iter()
            .filter(|column| column.role == Role::Identifier && !columns::is_nearly_unique(dataset, column));
        let mut guesses = Vec::new();
        for list in [categories.iter().copied().chain(keys).collect(), amounts.clone()] {
            let likeness = |column: &Column| strsim::sorensen_dice(&typed, &column.name.to_lowercase()) as f32;
            let mut list: Vec<(f32, &Column)> = list
                .into_iter()
                .filter(is_free)
                .zip(0_u16..)
                .map(|(column, place)| (0.05 * f32::from(place.min(10)) - likeness(column), column))
                .collect();
            list.sort_by(|a, b| a.0.total_cmp(&b.0));
            guesses.extend(list.into_iter().take(WILDCARDS));
        }
        for (doubt, column) in guesses {
            lattice.add(
                span.clone(),
                Sense::Column(Field(column)),
                Evidence::of(Feature::Wildcard).with(Feature::Doubt, (doubt + 0.3).max(0.05)),
            );
        }
    }
}

/// The very name of one table's amount is no guess at another's rows.
pub fn withdraw(lattices: &mut [Lattice]) {
    let mut amounts = Vec::new();
    for lattice in lattices.iter() {
        let is_amount = |link: &&super::Link| {
            link.evidence.score > -0.05 && matches!(link.sense, Sense::Column(column) if columns::is_quantity(&column))
        };
        amounts.extend(lattice.links.iter().filter(is_amount).map(|link| link.span.clone()));
    }
    let is_guess =
        |link: &super::Link| link.evidence.has(Feature::RowsLikely) || link.evidence.has(Feature::RowsGuessed);
    for lattice in lattices {
        let touches = &lattice.touches;
        lattice
            .links
            .retain(|link| !(is_guess(link) && amounts.contains(&link.span) && touches[link.span.start].is_empty()));
    }
}
