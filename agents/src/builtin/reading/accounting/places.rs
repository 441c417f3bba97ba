//! What a word that is left out was for, going by where it stands.

use chalkline_spec::Aggregate;

use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Class;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Item, Quantity};
use crate::builtin::link::{Link, Sense, stakes};
use crate::builtin::reading::Reading;
use crate::builtin::reading::frame::Sheet;
use crate::builtin::schema::columns;

/// Whether a word names things after a preposition, with a condition or an "all" beside it.
pub fn is_described(sheet: &Sheet, index: usize) -> bool {
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    let filter = |at: usize| sheet.phrase_at(at).filter(|phrase| matches!(phrase.item, Item::Filter(_)));
    let is_joint =
        |at: usize, cues: &[Cue]| stakes.get(at).is_some_and(|it| it.joints.iter().any(|cue| cues.contains(cue)));
    let is_all = lattice.word(index.wrapping_sub(1)) == "all";
    let start = filter(index.wrapping_sub(1)).map_or(index - usize::from(is_all), |phrase| phrase.span.start);
    let is_narrowed = (index + 1..index + 4)
        .find(|at| !is_joint(*at, &[Cue::Who, Cue::With, Cue::Is, Cue::In]))
        .and_then(filter)
        .is_some();
    let cost = &stakes[index].cost;
    (cost.has(Feature::SkipEntity) || is_all && cost.has(Feature::SkipColumn))
        && lattice.is_plural(index)
        && (start < index || is_narrowed)
        && start > 2
        && is_joint(start - 1, &[Cue::In, Cue::From, Cue::To])
}

/// Where a lost word stands tells what it was for.
pub fn position(sheet: &Sheet, index: usize) -> Option<Feature> {
    let item = |index: usize| sheet.phrase_at(index).map(|phrase| &phrase.item);
    let lead = (0..index).rev().find(|before| !matches!(sheet.word(*before), "the" | "a" | "an" | "our"));
    let joints = lead.map_or(&[][..], |lead| &sheet.grammar.stakes[lead].joints);
    match (item(index.wrapping_sub(1)), item(index + 1)) {
        (_, Some(Item::Measure(quantity))) => (!quantity.is_count()).then_some(Feature::SkipModifier),
        (_, Some(Item::Group(_) | Item::Filter(_))) => Some(Feature::SkipBeforeKey),
        (Some(Item::Measure(_) | Item::Group(_) | Item::Filter(_)), _) => Some(Feature::SkipTrailing),
        _ if joints.iter().any(|cue| matches!(cue, Cue::Is | Cue::With | Cue::Who | Cue::Only)) => {
            Some(Feature::SkipPredicate)
        }
        _ => None,
    }
}

pub fn is_noun(sheet: &Sheet, index: usize) -> bool {
    let lattice = &sheet.grammar.lattice;
    let is_foreign = |link: &Link| link.span.contains(&index) && matches!(link.sense, Sense::Foreign(..));
    lattice.tokens[index].is_word()
        && sheet.grammar.stakes[index].joints.is_empty()
        && lattice.class(index) != Some(Class::Glue)
        && (lattice.class(index) != Some(Class::Light)
            || !lattice.touches[index].is_empty()
            || lattice.links.iter().any(is_foreign))
}

/// Whether a word that is left out stands where a "by", a "which" or a "how many" wants its noun.
pub fn empty_slot(sheet: &Sheet, index: usize, reading: &Reading, is_used: &dyn Fn(usize) -> bool) -> Option<Feature> {
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    let is_modifier = |index: &usize| {
        matches!(lattice.word(*index), "the" | "their" | "its" | "our")
            || sheet.phrase_at(*index).is_some_and(|phrase| {
                matches!(phrase.item, Item::Filter(_) | Item::Cue(Cue::Distinct)) && is_used(*index)
            })
    };
    let lead = (0..index).rev().find(|before| !is_modifier(before)).filter(|_| {
        is_noun(sheet, index)
            || lattice.touches[index].iter().any(|(_, doubt)| *doubt == 0.0)
                && !is_modifier(&index)
                && (index + 1 == stakes.len() || lattice.word(index).len() > 4)
    })?;
    let goes_on = |next: &usize| {
        sheet.phrase_at(*next).is_none_or(|phrase| matches!(phrase.item, Item::Filter(_)))
            && stakes.get(*next).is_some_and(|stake| {
                stake.joints.is_empty() || stake.joints == [Cue::Of] && lattice.class(index) == Some(Class::Vague)
            })
    };
    let next = (index + 1..index + 4).find(|next| !goes_on(next)).and_then(|next| sheet.phrase_at(next));
    if next.is_some_and(|phrase| {
        matches!(phrase.item, Item::Group(_) | Item::Measure(_) | Item::Dated(_) | Item::Cue(Cue::Axis(_)))
    }) {
        return None;
    }
    let is_grouped = lattice.touches[index]
        .iter()
        .any(|(column, _)| reading.groupings.iter().any(|by| by.column() == Some(*column)))
        && reading.groupings.iter().all(|_| sheet.phrases.iter().any(|phrase| matches!(phrase.item, Item::Group(_))));
    let mut said = sheet.phrases.iter().flat_map(|phrase| phrase.span.clone());
    let is_said_again = said.any(|other| lattice.stems[other] == lattice.stems[index]);
    let is_restated = is_grouped && (is_said_again || lattice.class(index) == Some(Class::Vague));
    // "the average fee per visit" is by nothing.
    let is_column = |link: &Link| {
        link.span == (index..index + 1) && matches!(link.sense, Sense::Column(_)) && stakes::strength(link) > 0.7
    };
    let is_each_row = stakes[index].cost.has(Feature::SkipRows)
        || stakes[index].cost.score == 0.0 && !lattice.links.iter().any(is_column);
    let is_averaged = is_each_row
        && reading
            .measures
            .iter()
            .any(|measure| matches!(measure, Quantity::Summary(function, _) if *function != Aggregate::Sum));
    match sheet.phrase_at(lead).map(|phrase| &phrase.item) {
        // "given by donors in Wales" says whose, and groups nothing.
        None if lattice.word(lead) == "by"
            && lead > 0
            && stakes::is_verb_form(lattice, lead - 1)
            && [index - 1, index + 2]
                .iter()
                .any(|at| sheet.phrase_at(*at).is_some_and(|it| matches!(it.item, Item::Filter(_)))) =>
        {
            None
        }
        _ if is_restated || sheet.is_sorted() && lattice.word(lead) == "by" => None,
        None if stakes[lead].joints.iter().any(|cue| cue.groups()) => (!is_averaged
            && !matches!(lattice.word(lead), "over" | "across" | "x" | "along"))
        .then_some(Feature::DanglingBy),
        None if lattice.word(lead) == "which" => Some(Feature::SkipObject),
        Some(
            Item::Cue(Cue::Count | Cue::Most(_) | Cue::Top(_) | Cue::Aggregate(_) | Cue::Extreme(_))
            | Item::Limit(_)
            | Item::Test(_),
        ) if !is_each_row || reading.measures != [Quantity::Rows] => Some(Feature::SkipObject),
        _ => None,
    }
}

/// Whether a word names an amount that the reading lacks, and a "versus" sets it against one that it has.
pub fn is_rival_amount(sheet: &Sheet, index: usize, reading: &Reading) -> bool {
    let grammar = sheet.grammar;
    let is_opposed = |[joint, other]: [usize; 2]| {
        grammar.stakes.get(joint).is_some_and(|stake| stake.joints.contains(&Cue::Versus))
            && sheet.phrase_at(other).is_some_and(|phrase| matches!(phrase.item, Item::Measure(_)))
    };
    let is_lacking = |link: &Link| match link.sense {
        Sense::Column(column) | Sense::Foreign(_, column) => {
            link.span.contains(&index)
                && columns::is_quantity(&column)
                && stakes::strength(link) > 0.6
                && reading.measures.iter().all(|measure| !measure.columns().contains(&&*column.name))
        }
        _ => false,
    };
    let sides = [[index + 1, index + 2], [index.wrapping_sub(1), index.wrapping_sub(2)]];
    sides.into_iter().any(is_opposed) && grammar.lattice.links.iter().any(is_lacking)
}
