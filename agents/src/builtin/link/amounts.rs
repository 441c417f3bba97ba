//! Links words that mean a quantity without naming it: adjectives, words for money, and units.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Aggregate, Column, TimeUnit};

use super::glossary::Glossary;
use super::{Field, Lattice, Sense};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Trait, spelling};
use crate::builtin::english::words::stem;
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::schema::columns;
use crate::builtin::schema::units::{self, Scale};

pub(super) fn link<'a>(lattice: &mut Lattice<'a>, glossary: &Glossary<'a>) {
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
    if !lattice.highlights.has_gross_revenue {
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
        if is_gross || lattice.highlights.has_net_revenue {
            let evidence = Evidence::default().with(Feature::Doubt, if is_loose { 0.35 } else { 0.1 });
            lattice.add(index - usize::from(is_gross)..index + 1, Sense::Revenue { is_net: !is_gross }, evidence);
        }
    }
}

/// "revenue", "spend" and "the average order" mean the largest amount, unless a column has a better claim.
fn link_main_amount(lattice: &mut Lattice) {
    let dataset = lattice.dataset;
    let Some(main) = lattice.highlights.main_amount.filter(|_| !lattice.highlights.has_gross_revenue) else {
        return;
    };
    let is_for = |column: &Column, list: Trait| {
        columns::stems(&column.name)
            .iter()
            .any(|root| list.has(root) && !matches!(&**root, "paid" | "pay" | "charg" | "bill" | "invoic"))
    };
    let size = |column: &Column| column.profile.sum.unwrap_or_default().abs();
    let is_rival =
        |other: &&Column| other.name != main.name && 3.0 * size(other) > size(main) && columns::is_money(other);
    let has_rival = lattice.highlights.amounts.iter().any(is_rival);
    let has_own =
        |list: Trait| columns::own(dataset).iter().any(|column| columns::is_quantity(column) && is_for(column, list));
    for index in 0..lattice.tokens.len() {
        let root = &lattice.stems[index];
        let is_summarised = |link: &super::Link| {
            link.span.end == index
                && matches!(link.sense, Sense::Cue(Cue::Aggregate(function)) if function != Aggregate::Sum)
        };
        let is_one_row = !lattice.is_plural(index)
            && lattice.links.iter().any(|link| link.span == (index..index + 1) && link.sense == Sense::Rows)
            && lattice.links.iter().any(is_summarised);
        // "cases raised" are opened, and no money.
        let is_done_to_rows = lattice.word(index).ends_with("ed")
            && lattice.is_plural(index.wrapping_sub(1))
            && lattice.links.iter().any(|link| {
                link.span.end == index && link.sense == Sense::Rows && !link.evidence.has(Feature::RowsGuessed)
            });
        let doubt = match () {
            () if is_done_to_rows && Trait::Incoming.has(root) => 0.8,
            () if Trait::Incoming.has(root) && !has_own(Trait::Incoming) && !is_for(main, Trait::Outgoing) => 0.3,
            () if Trait::Outgoing.has(root) && !has_own(Trait::Outgoing) && !is_for(main, Trait::Incoming) => {
                if root == "cost" { 0.55 } else { 0.35 }
            }
            // What a customer spends is what the seller takes.
            () if vocabulary::regular(root) == "spend" && !has_own(Trait::Outgoing) => 0.5,
            () if Trait::Worth.has(root) => {
                if matches!(&**root, "size" | "volum") {
                    0.55
                } else {
                    0.25
                }
            }
            () if is_one_row => 0.3,
            () if root == "total"
                && lattice
                    .links
                    .iter()
                    .any(|link| link.span.end == index && link.sense == Sense::Rows && link.evidence.score > -1.0) =>
            {
                0.4
            }
            () => continue,
        };
        lattice.touches[index].push((Field(main), doubt));
        let evidence =
            Evidence::of(Feature::MainAmount).with(Feature::Doubt, doubt).with(Feature::RivalAmount, has_rival);
        // "deal size", "order value".
        let of_rows = lattice
            .links
            .iter()
            .find(|link| {
                link.span.end == index
                    && link.sense == Sense::Rows
                    && (Trait::Worth.has(root) || root == "total")
                    && root != "volum"
                    // A term such as "stock value" has its own meaning, unless the rows are known to be that.
                    && !(link.evidence.score < -2.0
                        && lattice.concepts.iter().any(|(term, _)| *term == (link.span.start..index + 1)))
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
    for index in 0..lattice.tokens.len() {
        // What is in stock has not been sold.
        let is_meant = |units: &&Column| lattice.word(index + 1) != "sold" || Hint::of(&units.name) != Hint::Level;
        if let Some(units) = lattice.highlights.units.filter(|_| lattice.word(index) == "units").filter(is_meant) {
            lattice.add(index..index + 1, Sense::Column(Field(units)), Evidence::default().with(Feature::Doubt, 0.3));
        }
        let Some(scale) = Scale::named(lattice.word(index)).filter(|scale| {
            lattice.is_plural(index) || matches!(scale, Scale::Other(_)) && lattice.word(index).len() > 1
        }) else {
            continue;
        };
        let is_period = matches!(scale, Scale::Time(unit) if unit > TimeUnit::Hour);

        let measured = lattice
            .highlights
            .amounts
            .clone()
            .into_iter()
            .filter(|column| units::scale_of(column).is_some_and(|(own, size)| own == scale && size == 1.0));
        for (column, place) in measured.zip(0_u8..3) {
            lattice.touches[index].push((Field(column), 0.2));
            lattice.add(
                index..index + 1,
                Sense::Column(Field(column)),
                Evidence::default().with(Feature::Doubt, if is_period { 0.45 } else { 0.15 } + 0.1 * f32::from(place)),
            );
        }
        // "minutes" may be those of a column of seconds.
        let is_kin = |column: &&Column| {
            units::scale_of(column).is_some_and(|(own, _)| own != scale && own.in_terms_of(scale).is_some())
        };
        for column in lattice.highlights.amounts.clone().into_iter().filter(is_kin).filter(|_| !is_period).take(2) {
            lattice.add(
                index..index + 1,
                Sense::Column(Field(column)),
                Evidence::of(Feature::OtherUnit).with(Feature::Doubt, 0.3),
            );
        }
    }
}
