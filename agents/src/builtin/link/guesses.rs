//! Links nouns that the data does not have to its rows.

use std::ops::Range;

use chalkline_spec::Role;

use super::stakes::strength;
use super::{Field, Lattice, Link, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::english::words::{self, squashed, stem};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::columns;

pub(super) fn link(lattice: &mut Lattice) {
    link_rows(lattice);
    link_people(lattice);
    super::wildcards::link(lattice);
}

/// "who" and "people" mean whichever column holds their names, whatever that is called.
fn link_people(lattice: &mut Lattice) {
    for index in 0..lattice.tokens.len() {
        let is_asked = lattice.word(index) == "who" && lattice.opens_clause(index);
        // The date on which something reached a client is nobody.
        let is_beside_person =
            |link: &Link| link.span == (index..index + 1) && link.evidence.amount(Feature::Unsaid) > 0.6;
        if is_asked {
            lattice.links.retain(|link| !is_beside_person(link));
        }
        if is_asked || matches!(&*lattice.stems[index], "peopl" | "person" | "earner" | "spender") {
            for column in lattice.highlights.people.clone() {
                let evidence = Evidence::default()
                    .with(Feature::Doubt, 0.5)
                    .with(Feature::Hops, columns::hops(lattice.dataset, column) as f32);
                lattice.add(index..index + 1, Sense::Column(Field(column)), evidence);
            }
        }
    }
}

fn link_rows(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    let lists_people_again = columns::own(dataset).iter().any(|column| {
        let is_person = columns::entity(column).is_some_and(|thing| columns::is(&thing, Trait::People));
        is_person && 3 * column.profile.distinct < dataset.rows && 10 * column.profile.nulls < dataset.rows
    });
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
        let is_people = Trait::People.has(&root) && columns::is_about_people(dataset) && !lists_people_again;
        // "by line" groups by the column of that name.
        let is_grouped_by = matches!(lattice.word(span.start.wrapping_sub(1)), "by" | "each")
            && lattice.links.iter().any(|link| {
                link.span == span
                    && matches!(link.sense, Sense::Column(_))
                    && !link.evidence.has(Feature::Unsaid)
                    && !link.evidence.has(Feature::Doubt)
            });
        let feature = match () {
            () if is_grouped_by => continue,
            () if Trait::Row.has(&root) && is_plain && (lattice.is_plural(index) || root != "time") || is_people => {
                Feature::RowsGeneric
            }
            () if span.len() > 1 && lattice.gap(index) != "-"
                || !is_noun
                || is_modifier
                || is_figure
                || span.len() == 1 && lattice.is_structural(index) =>
            {
                continue;
            }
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
        let is_term = feature == Feature::RowsGuessed && vocabulary::is_term(&root);
        lattice.add(span, Sense::Rows, Evidence::of(feature).with(Feature::GuessedTerm, is_term));
    }
    link_periods(lattice);
    weigh_rivals(lattice);
    // Where a column counts the meals, the rows are not meals. Nor are they "actuals", unless those are counted.
    let is_counted = lattice.links.iter().any(|link| link.sense == Sense::Cue(Cue::Count));
    let is_version = |link: &Link| {
        !is_counted && lattice.is_plural(link.span.start) && Trait::Scenario.has(&lattice.stems[link.span.start])
    };
    let is_tally = |link: &&Link| match link.sense {
        Sense::Column(column) if column.role == Role::Measure && column.adds_up() => {
            link.evidence.score > -0.05 && !columns::is_money(&column) || is_version(link) && strength(link) > 0.7
        }
        _ => false,
    };
    let tallies: Vec<_> = lattice.links.iter().filter(is_tally).map(|link| link.span.clone()).collect();
    lattice.links.retain(|link| link.sense != Sense::Rows || !tallies.contains(&link.span));
}

/// In a daily series, the rows are "days", once the words have said whose series it is.
fn link_periods(lattice: &mut Lattice) {
    let Some(series) = &lattice.dataset.meaning.series else { return };
    let is_picked = |member: &String| {
        lattice.links.iter().any(|link| matches!(&link.sense, Sense::Values(column, _) if column.name == *member))
    };
    let cadence = lattice.dataset.column(&series.time).and_then(|time| time.profile.cadence);
    let Some(grain) = cadence.filter(|_| series.members.iter().all(is_picked)) else { return };
    for index in 0..lattice.tokens.len() {
        if lattice.is_plural(index) && vocabulary::cues(lattice.word(index)).contains(&Cue::Period(grain)) {
            lattice.add(index..index + 1, Sense::Rows, Evidence::of(Feature::RowsMentioned));
        }
    }
}

/// A word is less likely to mean the rows where it also names a state, an amount or some other things.
fn weigh_rivals(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    let is_counted = lattice.links.iter().any(|link| link.sense == Sense::Cue(Cue::Count));
    let rivalry = |link: &Link| match &link.sense {
        Sense::Values(column, _) => (column.profile.distinct > 1).then_some(Feature::RowsOverState),
        Sense::Column(column) if link.evidence.amount(Feature::Unsaid) > 0.55 || column.data_type.is_date() => None,
        Sense::Column(column) if columns::yes(column).is_some() => Some(Feature::RowsOverState),
        Sense::Column(column) if columns::is_quantity(column) => (!is_counted).then_some(Feature::RowsOverAmount),
        Sense::Column(column) => (columns::hops(dataset, column) > 0 || column.profile.distinct < dataset.rows)
            .then_some(Feature::RowsOverThing),
        Sense::Revenue { .. } => (!is_counted).then_some(Feature::RowsOverAmount),
        _ => None,
    };
    let rivals: Vec<(Range<usize>, Feature, f32)> =
        lattice.links.iter().filter_map(|link| Some((link.span.clone(), rivalry(link)?, strength(link)))).collect();
    let is_own_noun = |link: &Link| {
        let guesses = [Feature::RowsGeneric, Feature::RowsMentioned, Feature::RowsLikely, Feature::RowsGuessed];
        link.sense == Sense::Rows && !guesses.iter().any(|guess| link.evidence.has(*guess)) && strength(link) > 0.6
    };
    let own_nouns: Vec<Range<usize>> =
        lattice.links.iter().filter(|link| is_own_noun(link)).map(|link| link.span.clone()).collect();
    for link in &mut lattice.links {
        let is_state = matches!(&link.sense, Sense::Values(..) | Sense::Text(..))
            || matches!(&link.sense, Sense::Column(column) if columns::yes(column).is_some());
        let is_own_noun = own_nouns.contains(&link.span);
        link.evidence.note(Feature::StateOverRows, is_state && is_own_noun && strength(link) < 0.9);
        if link.sense != Sense::Rows {
            continue;
        }
        for feature in [Feature::RowsOverState, Feature::RowsOverAmount, Feature::RowsOverThing] {
            let least = match () {
                () if link.evidence.has(Feature::RowsGuessed) => 0.3,
                () if is_own_noun && feature == Feature::RowsOverState => 0.9,
                () => 0.55,
            };
            let own = rivals
                .iter()
                .filter(|(span, sort, strength)| *span == link.span && *sort == feature && *strength > least);
            let rivalry = own.map(|(.., strength)| *strength).fold(0.0, f32::max);
            link.evidence.note(feature, rivalry);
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
