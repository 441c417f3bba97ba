//! Links words that nothing explains to whatever they most likely mean. Such a reading is only ever offered.

use std::ops::Range;

use chalkline_spec::{Column, DataType, Role};

use super::{Field, Lattice, Link, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Class, PartOfSpeech, Trait};
use crate::builtin::english::words::{singular, stem};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::columns;

const MOST_RUNS: usize = 3;
const LONGEST_RUN: usize = 3;
/// How many guesses of one sort a run gets.
const GUESSES: usize = 4;

type Guess<'a> = (Sense<'a>, Evidence);

pub(super) fn link(lattice: &mut Lattice) {
    let open: Vec<usize> = (0..lattice.tokens.len()).filter(|index| is_open(lattice, *index)).collect();
    for run in open.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() <= LONGEST_RUN).take(MOST_RUNS) {
        let span = run[0]..run[run.len() - 1] + 1;
        for mut guesses in
            [things(lattice, &span), amounts(lattice, &span), dates(lattice, &span), states(lattice, &span)]
        {
            guesses.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
            guesses.into_iter().take(GUESSES).for_each(|(sense, evidence)| lattice.add(span.clone(), sense, evidence));
        }
    }
}

fn is_open(lattice: &Lattice, index: usize) -> bool {
    let is_plain = lattice.part_of_speech(index) == Some(PartOfSpeech::Adverb)
        || lattice
            .class(index)
            .is_some_and(|class| class != Class::Vague && !vocabulary::is_term(&lattice.stems[index]));
    let is_linked = lattice.links.iter().any(|link| {
        let least = if link.sense == Sense::Rows { -0.8 } else { -2.5 };
        link.span.contains(&index) && !matches!(link.sense, Sense::Text(..)) && link.evidence.score > least
    });
    lattice.tokens[index].is_word()
        && !is_plain
        && !is_linked
        && !lattice.quotes.iter().any(|quote| quote.contains(&index))
}

/// `place` is how far down its list the name stands.
fn guessed(lattice: &Lattice, span: &Range<usize>, name: &str, place: usize) -> Evidence {
    let likeness = strsim::sorensen_dice(&lattice.typed(span.clone()).to_lowercase(), &name.to_lowercase()) as f32;
    Evidence::of(Feature::Wildcard).with(Feature::Doubt, (0.3 + 0.04 * place.min(8) as f32 - likeness).max(0.05))
}

/// Those that no other word names, in the order given.
fn free<'a>(
    lattice: &Lattice<'a>,
    span: &Range<usize>,
    all: impl Iterator<Item = &'a Column>,
) -> Vec<(Field<'a>, Evidence)> {
    let is_free =
        |column: &Field| lattice.touches.iter().flatten().all(|(other, doubt)| other != column || *doubt > 0.1);
    all.map(Field)
        .filter(is_free)
        .enumerate()
        .map(|(place, column)| (column, guessed(lattice, span, &column.name, place)))
        .collect()
}

fn things<'a>(lattice: &Lattice<'a>, span: &Range<usize>) -> Vec<Guess<'a>> {
    let (dataset, categories) = (lattice.dataset, &lattice.highlights.categories);
    let is_named = |column: &Column| columns::is(&column.name, Trait::Label) && column.data_type == DataType::Text;
    let repeats = |column: &&Column| {
        let is_thing = is_named(column) || column.role == Role::Identifier && columns::hops(dataset, column) == 0;
        is_thing && !columns::is_nearly_unique(dataset, column) && !categories.contains(column)
    };
    let all = categories
        .iter()
        .copied()
        .filter(|column| columns::yes(column).is_none())
        .chain(dataset.columns.iter().filter(repeats));
    let noun = singular(lattice.word(span.end - 1));
    let is_doer = Trait::People.has(&stem(&noun))
        || ["er", "or", "ist", "ian", "ant", "ee", "man"].iter().any(|end| noun.ends_with(end));
    let guess = |(column, evidence): (Field<'a>, Evidence)| {
        let is_people = lattice.highlights.people.contains(&column.0);
        let evidence = evidence.with(Feature::WildThing, is_named(&column) || is_people);
        (
            Sense::Column(column),
            evidence.with(Feature::WildPerson, if is_people { f32::from(is_doer) - 0.3 } else { 0.0 }),
        )
    };
    free(lattice, span, all).into_iter().map(guess).collect()
}

fn as_columns<'a>(found: Vec<(Field<'a>, Evidence)>) -> Vec<Guess<'a>> {
    found.into_iter().map(|(column, evidence)| (Sense::Column(column), evidence)).collect()
}

fn amounts<'a>(lattice: &Lattice<'a>, span: &Range<usize>) -> Vec<Guess<'a>> {
    // What follows "per" is more often grouped by than divided by.
    let is_led = matches!(lattice.word(span.start.wrapping_sub(1)), "per" | "each" | "by");
    let all = free(lattice, span, lattice.highlights.amounts.iter().copied()).into_iter();
    as_columns(all.map(|(column, evidence)| (column, evidence.with(Feature::Doubt, 0.5 * f32::from(is_led)))).collect())
}

/// For an end of a stretch of time.
fn dates<'a>(lattice: &Lattice<'a>, span: &Range<usize>) -> Vec<Guess<'a>> {
    let is_timed = lattice.links.iter().any(Link::is_duration);
    let is_end = (span.start.saturating_sub(2)..span.start)
        .any(|index| matches!(lattice.word(index), "from" | "to" | "between" | "and"))
        || lattice.word(span.end) == "to";
    let all = columns::own(lattice.dataset).iter().filter(|column| column.data_type.is_date() && is_timed && is_end);
    as_columns(free(lattice, span, all))
}

/// For the part in a share or a rate: a flag, or a value that tells how a row ended.
fn states<'a>(lattice: &Lattice<'a>, span: &Range<usize>) -> Vec<Guess<'a>> {
    if !lattice.links.iter().any(|link| matches!(link.sense, Sense::Cue(Cue::Share | Cue::Rate))) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for column in &lattice.dataset.columns {
        let place = |name: &str| {
            3 * usize::from(!columns::is(name, Trait::Unwelcome)) + 3 * columns::hops(lattice.dataset, column)
        };
        let values = column.profile.common.iter().map(|common| &common.value).filter(|value| {
            column.profile.distinct <= 8
                && [Trait::Telling, Trait::Outcome].iter().any(|list| columns::is(&value.to_string(), *list))
        });
        for (value, name) in values
            .map(|value| (value.clone(), value.to_string()))
            .chain(columns::yes(column).map(|yes| (yes, column.name.clone())))
        {
            found.push((Sense::Values(Field(column), vec![value]), guessed(lattice, span, &name, place(&name))));
        }
    }
    found
}
