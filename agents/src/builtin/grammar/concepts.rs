//! Binds business concepts to a table, by parsing what each means as if it had been asked for.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{Aggregate, Operator};

use super::Grammar;
use super::tree::{Item, Quantity};
use crate::builtin::english::vocabulary::{CONCEPTS, Concept};
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::link::glossary::Glossary;
use crate::builtin::link::{Lattice, Link, Sense, stakes};
use crate::builtin::schema::columns;

/// A meaning that scores less than this does not fit the table.
const LEAST_FIT: f32 = -3.6;
/// A concept may be put in terms of another, and that in terms of none.
const DEEPEST: usize = 2;

/// The text's links, with those of its concepts. `within` are the concepts whose meaning the text is.
pub(super) fn linked<'a>(text: &str, glossary: &Glossary<'a>, within: &[&str]) -> (Lattice<'a>, Vec<Item<'a>>) {
    let (mut lattice, mut defined) = (Lattice::new(text, glossary), Vec::new());
    for (span, concept) in lattice.concepts.clone() {
        // Within a meaning, what the table has as a column is never worked out afresh.
        let is_column =
            |link: &Link| link.span == span && matches!(link.sense, Sense::Column(_)) && stakes::strength(link) > 0.9;
        let is_stored = !within.is_empty() && lattice.links.iter().any(is_column);
        if within.len() < DEEPEST && !within.contains(&concept.heading) && !is_stored {
            for (item, evidence) in meanings(concept, glossary, within).into_iter().take(2) {
                let mut halved = Evidence::of(Feature::Concept);
                halved.add_part(&evidence, 0.6);
                lattice.add(span.clone(), Sense::Defined(defined.len()), halved);
                defined.push(item);
            }
        }
    }
    // "unpaid" is not paid.
    for index in (0..lattice.tokens.len()).filter(|_| within.is_empty()) {
        let Some(root) = lattice
            .word(index)
            .strip_prefix("un")
            .filter(|root| root.len() > 3 && (root.ends_with("ed") || matches!(*root, "paid" | "sold" | "sent")))
        else {
            continue;
        };
        for (item, evidence) in parsed(&format!("not {root}"), "", 0, glossary, &["", ""])
            .into_iter()
            .filter(|(item, _)| matches!(item, Item::Filter(_)))
            .take(2)
        {
            lattice.add(index..index + 1, Sense::Defined(defined.len()), evidence.with(Feature::Concept, 1.0));
            defined.push(item);
        }
    }
    (lattice, defined)
}

/// The best first.
fn meanings<'a>(concept: &Concept, glossary: &Glossary<'a>, within: &[&str]) -> Vec<(Item<'a>, Evidence)> {
    let within = [within, &[concept.heading]].concat();
    let mut found: Vec<_> = concept
        .meanings
        .iter()
        .zip(0_u8..)
        .flat_map(|(meaning, place)| parsed(meaning, concept.heading, place, glossary, &within))
        .collect();
    // Where an order has several rows, the average row is no order.
    let is = |item: &Item, test: &dyn Fn(&Quantity) -> bool| matches!(item, Item::Measure(it) if test(it.plain()));
    let divides_by_key = |quantity: &Quantity| {
        let Quantity::Formula(_, Operator::Divide, bottom) = quantity else { return false };
        matches!(bottom.plain(), Quantity::Things(key) if columns::is_shared_key(glossary.dataset, key))
    };
    if found.iter().any(|(item, _)| is(item, &divides_by_key)) {
        found.retain(|(item, _)| !is(item, &|quantity| matches!(quantity, Quantity::Summary(Aggregate::Mean, _))));
    }
    found.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    found
}

/// Each way to read a meaning as one phrase, the best first. `place` is its place among the concept's meanings.
fn parsed<'a>(
    meaning: &str,
    heading: &str,
    place: u8,
    glossary: &Glossary<'a>,
    within: &[&str],
) -> Vec<(Item<'a>, Evidence)> {
    let mut found: Vec<(Item, Evidence)> = Vec::new();
    let (lattice, defined) = linked(meaning, glossary, within);
    let (stakes, count) = (stakes::of(&lattice, &[]), lattice.tokens.len());
    let grammar = Grammar::new(lattice, stakes, defined);
    let is_sure = |evidence: &Evidence| {
        ![
            Feature::Wildcard,
            Feature::OtherUnit,
            Feature::UnaskedSum,
            Feature::RowsMentioned,
            Feature::ScopedMeasure,
            Feature::RowsGuessed,
            Feature::RowsLikely,
            Feature::ImpliedColumn,
            Feature::ImpliedSide,
            Feature::ImpliedDuration,
            Feature::Search,
        ]
        .iter()
        .any(|feature| evidence.has(*feature))
            && (!evidence.has(Feature::CountsCategories) || !evidence.has(Feature::Unsaid))
    };
    for (mut items, mut at) in grammar.phrases(0).into_iter().filter(|(_, at)| at.end == count && is_sure(&at.evidence))
    {
        // Every word of a meaning matters, but "date" only says what sort of column is wanted.
        let is_used = |index: &usize| at.links.iter().any(|id| grammar.link(*id).span.contains(index));
        let is_far_fetched = |id: &usize| {
            let evidence = &grammar.link(*id).evidence;
            evidence.amount(Feature::Doubt) >= 0.45 && evidence.amount(Feature::Unsaid) >= 0.45
        };
        if (0..count).any(|index| !is_used(&index) && !grammar.lattice.is_function_word(index))
            || at.links.iter().any(is_far_fetched)
        {
            continue;
        }
        at.evidence.note(Feature::Formula, -at.evidence.amount(Feature::Formula));
        at.evidence.note(Feature::Doubt, 0.2 * f32::from(place));
        found.extend(
            match items.pop() {
                Some(Item::Measure(Quantity::Rows)) => Some(Item::Measure(Quantity::Rows)),
                Some(Item::Measure(quantity)) => {
                    Some(Item::Measure(Quantity::Called(capitalised(heading), quantity.into())))
                }
                item => item.filter(|item| matches!(item, Item::Filter(_))),
            }
            .filter(|_| at.evidence.score > LEAST_FIT - 0.6 * f32::from(place))
            .map(|item| (item, at.evidence)),
        );
    }
    found.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    found
}

/// The ratios of some trade that surely fit the table, for a dashboard to lead with.
pub fn leading_ratios<'a>(glossary: &Glossary<'a>) -> Vec<Quantity<'a>> {
    let is_sure = |evidence: &Evidence| {
        evidence.amount(Feature::Doubt) < 0.45
            && evidence.amount(Feature::Unsaid) < 0.5
            && !evidence.has(Feature::Hops)
            && !evidence.has(Feature::ScopedMeasure)
    };
    let all = CONCEPTS
        .iter()
        .filter(|concept| concept.may_lead)
        .filter_map(|concept| meanings(concept, glossary, &[""]).into_iter().next());
    all.filter(|(_, evidence)| is_sure(evidence))
        .filter_map(|(item, _)| if let Item::Measure(quantity) = item { Some(quantity) } else { None })
        .collect()
}
