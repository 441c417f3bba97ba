//! Charges a reading for the words that it leaves out.

use super::frame::Head;
use chalkline_spec::{Aggregate, wording};

use super::frame::{Frame, Sheet};
use super::{Derivation, Purpose, Reading};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Class};
use crate::builtin::english::words::distinct;
use crate::builtin::evidence::{Evidence, Feature};
use crate::builtin::grammar::Placed;
use crate::builtin::grammar::tree::{Item, Operand, Quantity};
use crate::builtin::link::{Link, Sense, stakes};
use crate::builtin::schema::columns;

/// The most words that a definition may excuse.
const LONGEST_NAME: usize = 4;

pub fn close<'a>(frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Derivation<'a> {
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    let links: Vec<usize> = distinct(sheet.phrases.iter().flat_map(|phrase| phrase.links.iter().copied()));
    let is_used = |index: usize| {
        links.iter().any(|id| sheet.grammar.link(*id).span.contains(&index))
            || sheet.phrase_at(index).is_some_and(|phrase| {
                matches!(phrase.item, Item::Remark | Item::Measure(Quantity::Net(_)))
                    || phrase.evidence.has(Feature::OpenVersus)
            })
    };
    let defines = |lead: &[Cue], start: usize| {
        lead.contains(&Cue::Means) || lead.contains(&Cue::Open) || sheet.word(start) == "("
    };
    let is_formula =
        |quantity: &Quantity| !matches!(quantity.operand(), Some(Operand::Column(_))) && !quantity.is_count();
    let is_span = |measure: &Head<Quantity>| {
        matches!(measure.value.operand(), Some(Operand::Between { .. })) && measure.follows(&[Cue::Comma])
    };
    let definitions = frame
        .measures
        .iter()
        .filter(|measure| is_formula(&measure.value) && defines(&measure.lead, measure.span.start) || is_span(measure))
        .map(|measure| measure.span.start);
    let defined = definitions
        .chain(
            frame
                .filters
                .iter()
                .filter(|filter| defines(&filter.lead, filter.span.start))
                .map(|filter| filter.span.start),
        )
        .min();
    let Frame { mut reading, mut evidence, measures, groups, filters, is_default, .. } = frame;
    reading.measures = measures.into_iter().map(|measure| measure.value).collect();
    reading.groupings = groups.into_iter().map(|group| group.value).collect();
    reading.conditions = distinct(filters.into_iter().map(|filter| filter.value.condition).chain(reading.conditions));
    let used = columns_of(&reading, sheet);
    let mut unexplained: Vec<(usize, Evidence)> = Vec::new();
    for index in (0..stakes.len()).filter(|index| !is_used(*index) && stakes[*index].cost.score < 0.0) {
        let cost = &stakes[index].cost;
        let touch = lattice.touches[index]
            .iter()
            .filter(|(column, _)| used.contains(&&*column.name))
            .map(|(_, doubt)| *doubt)
            .reduce(f32::min);
        let over = || lattice.links.iter().filter(|link| link.span.contains(&index));
        let picked =
            || reading.conditions.iter().flat_map(|condition| condition.leaves()).filter_map(|leaf| leaf.clause());
        let is_listed = |name: &str, key| {
            picked().any(|clause| {
                clause.field.column() == name && clause.test.listed().is_some_and(|own| own.contains(&key))
            })
        };
        let is_picked = over().any(|link| match &link.sense {
            Sense::Values(column, keys) => keys.iter().any(|key| is_listed(&column.name, key.clone())),
            _ => false,
        });
        let is_said_again = links
            .iter()
            .any(|id| sheet.grammar.link(*id).span.clone().any(|other| lattice.stems[other] == lattice.stems[index]));
        let surest = |is_lost: &dyn Fn(&Sense) -> bool| {
            let lost = over().filter(|link| is_lost(&link.sense) && link.span.clone().all(|index| !is_used(index)));
            let surest = lost.map(|link| stakes::strength(link).powi(3) / link.span.len() as f32).fold(0.0, f32::max);
            if is_said_again || stakes[index].is_aside { 0.0 } else { surest }
        };
        let is_value = |sense: &Sense| matches!(sense, Sense::Values(column, _) if column.profile.distinct > 1);
        evidence.note(Feature::UnusedValue, surest(&|sense| is_value(sense) && !is_picked));
        let is_column = |sense: &Sense| matches!(sense, Sense::Column(column) if !used.contains(&&*column.name));
        evidence.note(
            Feature::UnusedColumn,
            if cost.has(Feature::SkipRows) || is_described(sheet, index) { 0.0 } else { surest(&is_column) },
        );
        // In "sales, profit and margin", the margin does not stand in for its parts.
        let is_part = |link: &Link| match link.sense {
            Sense::Column(column) if link.evidence.score > -0.2 && columns::is_quantity(&column) => {
                reading.measures.iter().all(|measure| measure.operand().and_then(Operand::column) != Some(column))
            }
            _ => false,
        };
        let is_item = matches!(lattice.word(index + 1), "," | "and")
            && matches!(lattice.word(index.wrapping_sub(1)), "" | "of" | ",")
            && defined.is_none()
            && over().any(is_part);
        let is_asked = lattice.word(index.wrapping_sub(1)) == "many"
            && over().any(|link| matches!(link.sense, Sense::Unit(_)))
            && touch.is_none_or(|doubt| doubt > 0.1);
        let is_share = cost.has(Feature::SkipOperator)
            && over().any(|link| link.sense == Sense::Cue(Cue::Share))
            && !is_said_again
            && touch.is_none_or(|doubt| doubt > 0.3);
        let is_firm = is_item
            || is_asked
            || is_share
            || [Feature::SkipNegation, Feature::SkipNumber].iter().any(|feature| cost.has(*feature))
            || lattice.brackets.iter().chain(&lattice.quotes).any(|whole| whole.contains(&index));
        match touch.or((is_picked || is_said_again).then_some(0.0)).filter(|_| !is_firm) {
            Some(doubt) => {
                let mut echo = Evidence::default().with(Feature::Echo, 1.0 + 3.0 * doubt);
                // It is less of an echo where it is the whole name of something else.
                let names_another = over().any(|link| {
                    link.span.len() == 1
                        && link.evidence.score > -0.8
                        && match &link.sense {
                            Sense::Column(column) => !used.contains(&&*column.name),
                            Sense::Values(..) => !is_picked,
                            _ => false,
                        }
                });
                echo.add_part(cost, if names_another && !is_said_again { 0.3 } else { 0.0 });
                evidence.add(if echo.score > cost.score { &echo } else { cost });
            }
            None if !is_firm && is_described(sheet, index) => evidence.note(Feature::DescribedThing, 1.0),
            None => unexplained.push((index, cost.clone())),
        }
    }
    if let Some(start) = defined {
        let is_noun = |cost: &Evidence| {
            !cost.has(Feature::SkipNegation)
                && !cost.has(Feature::SkipNumber)
                && !cost.has(Feature::SkipValue)
                && cost.score < -1.0
        };
        let last =
            unexplained.iter().rev().find(|(index, cost)| *index < start && is_noun(cost)).map(|(index, _)| *index);
        let first = last.map(|last| {
            (last.saturating_sub(LONGEST_NAME - 1)..=last)
                .rev()
                .take_while(|index| unexplained.iter().any(|(other, cost)| other == index && is_noun(cost)))
                .last()
                .unwrap_or(last)
        });
        if let Some((first, last)) = first.zip(last) {
            unexplained.retain(|(index, _)| !(first..=last).contains(index));
            evidence.note(Feature::Echo, 2.0);
            if let [measure] = &mut reading.measures[..]
                && is_formula(measure)
                && !matches!(measure, Quantity::Called(..))
            {
                *measure =
                    Quantity::Called(wording::capitalised(lattice.typed(first..last + 1)), measure.clone().into());
            }
        }
    }
    for (index, cost) in &unexplained {
        evidence.add(cost);
        if let Some(feature) = position(sheet, *index).filter(|_| cost.score < -2.0) {
            evidence.note(feature, 1.0);
        }
    }
    for index in (0..stakes.len()).filter(|index| !is_used(*index) && !stakes[*index].is_aside) {
        evidence.note(
            Feature::SkipCompared,
            is_noun(sheet, index)
                && unexplained.iter().any(|(other, _)| *other == index)
                && [index.wrapping_sub(1), index + 1]
                    .iter()
                    .any(|beside| stakes.get(*beside).is_some_and(|stake| stake.joints.contains(&Cue::Versus))),
        );
        if let Some(feature) = empty_slot(sheet, index, &reading, &is_used) {
            let is_lost = unexplained.iter().any(|(other, cost)| *other == index && !cost.has(Feature::SkipRows));
            evidence.note(feature, if is_lost { 1.0 } else { 0.6 });
        }
    }
    let may_be_measure = |(index, cost): &(usize, Evidence)| {
        let is_word = cost.has(Feature::SkipUnknown)
            || cost.has(Feature::SkipColumn)
            || vocabulary::is_term(&lattice.stems[*index]);
        is_word
            && !cost.has(Feature::SkipRows)
            && !stakes[*index].is_aside
            && lattice.class(*index) != Some(Class::Vague)
    };
    evidence.note(Feature::DefaultOverWord, is_default && unexplained.iter().any(may_be_measure));
    let is_idle_aside = |phrase: &&&Placed| {
        stakes[phrase.span.start].is_aside
            && matches!(
                phrase.item,
                Item::Filter(_) | Item::Group(_) | Item::When(_) | Item::Test(_) | Item::Cue(Cue::Top(_) | Cue::Worst)
            )
            && defined != Some(phrase.span.start)
    };
    evidence.note(Feature::InAside, sheet.phrases.iter().filter(is_idle_aside).count() as f32);
    evidence.note(Feature::InRule, sheet.phrases.iter().any(|phrase| stakes[phrase.span.start].is_rule));
    Derivation { reading, evidence, links, unexplained }
}

/// Whether a word names things after a preposition, with a condition or an "all" beside it.
fn is_described(sheet: &Sheet, index: usize) -> bool {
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
fn position(sheet: &Sheet, index: usize) -> Option<Feature> {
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

fn is_noun(sheet: &Sheet, index: usize) -> bool {
    let lattice = &sheet.grammar.lattice;
    lattice.tokens[index].is_word()
        && sheet.grammar.stakes[index].joints.is_empty()
        && lattice.class(index) != Some(Class::Glue)
        && (lattice.class(index) != Some(Class::Light) || !lattice.touches[index].is_empty())
}

/// Whether a word that is left out stands where a "by", a "which" or a "how many" wants its noun.
fn empty_slot(sheet: &Sheet, index: usize, reading: &Reading, is_used: &dyn Fn(usize) -> bool) -> Option<Feature> {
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

/// The names of the columns that a reading uses, and those of the widget that it changes.
fn columns_of<'r>(reading: &'r Reading, sheet: &'r Sheet) -> Vec<&'r str> {
    let mut names: Vec<&str> = Vec::new();
    for link in sheet.links() {
        if let Sense::Column(column)
        | Sense::Values(column, _)
        | Sense::Text(column, _)
        | Sense::Graded { column, .. } = &link.sense
        {
            names.push(&column.0.name);
        }
    }
    reading.measures.iter().for_each(|measure| names.extend(measure.columns()));
    names.extend(
        reading
            .groupings
            .iter()
            .filter_map(|grouping| grouping.column())
            .chain(reading.time)
            .map(|column| &*column.0.name),
    );
    names.extend(reading.conditions.iter().flat_map(|condition| condition.columns()));
    // In a request that points to no widget, a word for one of its columns starts something new.
    let is_about_widget = reading.change.as_ref().is_some_and(|change| {
        sheet.setting.purpose != Purpose::Request
            || change.replaces
            || sheet.is_sorted()
            || reading.groupings.is_empty() && reading.measures.is_empty()
    });
    names.extend(sheet.setting.widget.filter(|_| is_about_widget).into_iter().flat_map(|widget| widget.query.fields()));
    names
}
