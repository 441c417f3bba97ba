//! Links words to the names of columns, measures and tables, in whole or in part.

use std::ops::Range;

use chalkline_spec::{Column, Role};

use super::glossary::{Glossary, Name, Parts, Term};
use super::{Field, Lattice, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Class, Trait, spelling};
use crate::builtin::english::words::{squashed, stem, tokenise};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::units::{self, Scale};
use crate::builtin::schema::{columns, formulas, prominence};

/// How many columns one run of words may stand for.
const RIVALS: usize = 6;
const LONGEST_NAME: usize = 30;
const WILDCARDS: usize = 3;

/// A run of tokens, each of which stands for some of a name's words.
#[derive(Clone)]
pub(super) struct Match {
    pub span: Range<usize>,
    pub doubt: f32,
    parts: Parts,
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
pub(super) fn matches(lattice: &Lattice, terms: &[Term]) -> Vec<Match> {
    let is_content = |term: &&Term| {
        term.span
            .clone()
            .any(|index| !lattice.is_function_word(index) || index == 0 && matches!(lattice.word(0), "who" | "where"))
    };
    let mut found: Vec<Match> = Vec::new();
    for term in terms.iter().filter(is_content) {
        let reaches = |earlier: &&Match| {
            let is_small = |index: usize| {
                matches!(
                    lattice.word(index),
                    "of" | "the" | "s" | "to" | "for" | "in" | "on" | "a" | "at" | "per" | "/"
                )
            };
            let gap = earlier.span.end..term.span.start;
            earlier.span.end <= term.span.start
                && gap.len() <= 2
                && gap.clone().all(is_small)
                && earlier.parts & term.parts == 0
                && (earlier.parts | term.parts) != 0
        };
        let own = Match { span: term.span.clone(), doubt: term.likeness.doubt(), parts: term.parts };
        let longer = |earlier: &Match| Match {
            span: earlier.span.start..own.span.end,
            doubt: earlier.doubt + own.doubt,
            parts: earlier.parts | own.parts,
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
        for one in matches(lattice, terms).into_iter().filter(|one| one.parts != 0 || name.stands_for_table) {
            let is_structural = one.span.clone().all(|index| lattice.is_structural(index));
            let unsaid = if one.parts == 0 { 0.2 } else { one.unsaid(name) };
            let is_cue = one
                .span
                .clone()
                .all(|index| !vocabulary::cues(lattice.word(index)).is_empty() && lattice.class(index).is_none());
            let is_table = matches!(name.sense, Sense::Rows | Sense::Referrer(_));
            let is_verb =
                one.span.len() == 1 && ["ed", "ing"].iter().any(|end| lattice.word(one.span.start).ends_with(end));
            if is_table && (one.doubt >= 0.5 || is_verb && one.doubt > 0.0) {
                continue;
            }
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
                .with(Feature::Unsaid, if is_table { unsaid / 2.0 } else { unsaid })
                .with(Feature::HeadUnsaid, one.parts != 0 && one.lacks_head(name))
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
            let evidence = Evidence::default().with(
                Feature::Structural,
                if is_plain {
                    0.3
                } else if name.is_chosen {
                    -1.0
                } else {
                    0.0
                },
            );
            found.push((
                span.clone(),
                name.sense.clone(),
                evidence.with(Feature::Unsaid, 0.1 * f32::from(is_borrowed)),
            ));
        }
    }
    let (main, size) =
        (prominence::main_amount(lattice.dataset), |column: &Column| column.profile.sum.unwrap_or_default().abs());
    for (_, sense, evidence) in &mut found {
        match sense {
            Sense::Column(column) => {
                evidence.note(Feature::Hops, columns::hops(lattice.dataset, column) as f32);
                let is_loose = evidence.amount(Feature::Doubt) + evidence.amount(Feature::Unsaid) > 0.25;
                let part = main
                    .filter(|_| is_loose && columns::is_quantity(column) && columns::is_money(column))
                    .map(|main| if column.adds_up() { size(column) / size(main) } else { 0.5 });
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
    link_adjectives(lattice, glossary);
    link_revenue(lattice);
    link_main_amount(lattice);
    link_units(lattice);
}

fn link_adjectives<'a>(lattice: &mut Lattice<'a>, glossary: &Glossary<'a>) {
    for span in lattice.runs(2) {
        for adjective in vocabulary::adjectives(&spelling(&lattice.tokens[span.clone()])) {
            for (place, noun) in adjective.nouns.iter().enumerate() {
                for link in
                    Lattice::new(noun, glossary).links.into_iter().filter(|link| !link.evidence.has(Feature::Wildcard))
                {
                    let Sense::Column(column) = link.sense else { continue };
                    if columns::is_quantity(&column) {
                        let sense =
                            Sense::Graded { column, end: adjective.end, is_superlative: adjective.is_superlative };
                        span.clone().for_each(|index| lattice.touches[index].push((column, 0.3)));
                        lattice.add(span.clone(), sense, link.evidence.with(Feature::Doubt, 0.1 * (place + 1) as f32));
                    }
                }
            }
        }
    }
}

/// Where a table has prices and quantities and no takings, words for money mean their product.
fn link_revenue(lattice: &mut Lattice) {
    if formulas::revenue(lattice.dataset, false).is_none() {
        return;
    }
    let sales = stem("sales");
    for index in 0..lattice.tokens.len() {
        let listed = vocabulary::synonyms(&lattice.stems[index]).iter().filter(|(meant, _)| *meant == sales);
        let is_money =
            [Trait::Incoming, Trait::Outgoing, Trait::Worth].iter().any(|list| list.has(&lattice.stems[index]))
                && lattice.word(index) != "volume";
        let Some(is_loose) = listed.map(|(_, is_loose)| *is_loose).chain(is_money.then_some(true)).min() else {
            continue;
        };
        let is_gross = lattice.word(index.wrapping_sub(1)) == "gross";
        if is_gross || formulas::revenue(lattice.dataset, true).is_some() {
            let evidence = Evidence::default().with(Feature::Doubt, if is_loose { 0.35 } else { 0.1 });
            lattice.add(index - usize::from(is_gross)..index + 1, Sense::Revenue { is_net: !is_gross }, evidence);
        }
    }
}

/// "revenue", "spend" and "the average order" mean the largest amount, unless a column has a better claim.
fn link_main_amount(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    let Some(main) = prominence::main_amount(dataset).filter(|_| formulas::revenue(dataset, false).is_none()) else {
        return;
    };
    let is_for = |column: &Column, list: Trait| {
        columns::stems(&column.name)
            .iter()
            .any(|root| list.has(root) && !matches!(&**root, "paid" | "pay" | "charg" | "bill" | "invoic"))
    };
    let has_own =
        |list: Trait| columns::own(dataset).iter().any(|column| columns::is_quantity(column) && is_for(column, list));
    for index in 0..lattice.tokens.len() {
        let root = &lattice.stems[index];
        let is_summarised = |link: &super::Link| {
            link.span.end == index
                && matches!(link.sense, Sense::Cue(Cue::Aggregate(function)) if function != chalkline_spec::Aggregate::Sum)
        };
        let is_one_row = !lattice.is_plural(index)
            && lattice.links.iter().any(|link| link.span == (index..index + 1) && link.sense == Sense::Rows)
            && lattice.links.iter().any(is_summarised);
        let doubt = match () {
            () if Trait::Incoming.has(root) && !has_own(Trait::Incoming) && !is_for(main, Trait::Outgoing) => 0.3,
            () if Trait::Outgoing.has(root) && !has_own(Trait::Outgoing) && !is_for(main, Trait::Incoming) => {
                if root == "cost" {
                    0.55
                } else {
                    0.35
                }
            }
            () if Trait::Worth.has(root) => {
                if matches!(&**root, "size" | "volum") {
                    0.55
                } else {
                    0.25
                }
            }
            () if is_one_row => 0.3,
            () => continue,
        };
        lattice.touches[index].push((Field(main), doubt));
        let evidence = Evidence::of(Feature::MainAmount).with(Feature::Doubt, doubt);
        // "deal size", "order value".
        let of_rows = lattice
            .links
            .iter()
            .find(|link| {
                link.span.end == index && link.sense == Sense::Rows && Trait::Worth.has(root) && root != "volum"
            })
            .map(|link| link.span.start);
        of_rows.into_iter().for_each(|start| {
            lattice.add(
                start..index + 1,
                Sense::Column(Field(main)),
                Evidence::of(Feature::MainAmount).with(Feature::Doubt, 0.15),
            )
        });
        lattice.add(index..index + 1, Sense::Column(Field(main)), evidence);
    }
}

/// "kilos" and "hours" name the columns that are in them.
fn link_units(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    for index in 0..lattice.tokens.len() {
        let Some(scale) = Scale::named(lattice.word(index)).filter(|scale| {
            lattice.is_plural(index) || matches!(scale, Scale::Other(_)) && lattice.word(index).len() > 1
        }) else {
            continue;
        };
        let measured = prominence::ranked(dataset)
            .into_iter()
            .filter(|column| units::scale_of(column).is_some_and(|(own, size)| own == scale && size == 1.0));
        for (column, place) in measured.zip(0_u8..3) {
            let is_period = matches!(scale, Scale::Time(unit) if unit > chalkline_spec::TimeUnit::Hour);
            lattice.touches[index].push((Field(column), 0.2));
            lattice.add(
                index..index + 1,
                Sense::Column(Field(column)),
                Evidence::default().with(Feature::Doubt, if is_period { 0.45 } else { 0.15 } + 0.1 * f32::from(place)),
            );
        }
    }
}

/// Links nouns that the data does not have: to the rows, and to the likeliest columns.
pub(super) fn guess(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    let (categories, amounts) = (prominence::categories(dataset), prominence::ranked(dataset));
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
        let is_shared = crate::builtin::english::words::distinct(
            lattice.touches[index].iter().filter(|touch| is_mentioned(touch)).map(|(column, _)| *column),
        )
        .len()
            > 1;
        let is_people = Trait::People.has(&root) && columns::is_about_people(dataset);
        let feature = match () {
            () if Trait::Row.has(&root) && (lattice.is_plural(index) || root != "time") || is_people => {
                Feature::RowsGeneric
            }
            () if span.len() > 1 || !is_noun || lattice.is_structural(index) => continue,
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
