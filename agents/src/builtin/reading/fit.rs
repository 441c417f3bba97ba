//! Weighs each link by the part that it plays. A loose likeness may well name the measure, but seldom a condition.

use std::ops::Range;

use chalkline_spec::{Aggregate, DataType, Kind, Operator, Role};

use super::frame::{Frame, Sheet};
use super::keys;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::name_words;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Item, Operand, Quantity};
use crate::builtin::link::stakes::{self, strength};
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::schema::columns;

fn is_name(link: &Link) -> bool {
    matches!(link.sense, Sense::Column(_) | Sense::Values(..) | Sense::Text(..) | Sense::Defined(_))
}

/// How far the surest name within some words is from being sure.
pub fn looseness(sheet: &Sheet, span: &Range<usize>) -> f32 {
    let is_own =
        |link: &&Link| is_name(link) && !link.evidence.has(Feature::Wildcard) && span.contains(&link.span.start);
    sheet.links().filter(is_own).map(|link| 1.0 - strength(link)).reduce(f32::min).unwrap_or(0.0)
}

pub fn judge<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    links(&mut frame, sheet);
    filters(&mut frame, sheet);
    groups(&mut frame, sheet);
    measures(&mut frame, sheet);
    counts(&mut frame, sheet);
    super::subjects::judge(&mut frame, sheet);
    vec![frame]
}

fn links(frame: &mut Frame, sheet: &Sheet) {
    let (lattice, used) = (&sheet.grammar.lattice, sheet.links().collect::<Vec<_>>());
    let surest = |span: Range<usize>| {
        let is_whole = |link: &&Link| link.span == span && is_name(link) && !matches!(link.sense, Sense::Text(..));
        lattice.links.iter().filter(is_whole).map(strength).fold(0.0, f32::max)
    };
    let names: Vec<&Link> =
        used.iter().copied().filter(|link| is_name(link) && !link.evidence.has(Feature::Wildcard)).collect();
    for link in &names {
        let doubt = link.evidence.amount(Feature::Doubt) + link.evidence.amount(Feature::ValueDoubt);
        frame.note(Feature::LooseWord, doubt / link.span.len() as f32 >= 0.45);
        let own = if matches!(link.sense, Sense::Text(..)) { 0.5 } else { strength(link) };
        let best = surest(link.span.clone());
        frame.note(Feature::Outshone, f32::from(best > 0.9 && best - own > 0.15));
    }
    for pair in names.windows(2).filter(|pair| pair[0].span.end == pair[1].span.start && pair[0].sense != pair[1].sense)
    {
        frame.note(Feature::Fragments, surest(pair[0].span.start..pair[1].span.end));
    }
    let is_broken = |term: &Range<usize>| {
        let holds =
            |link: &&Link| link.span.start <= term.start + 1 && link.span.end >= term.end && link.span.len() > 1;
        term.len() > 1
            && !used.iter().any(holds)
            && !lattice.is_function_word(term.start)
            && !lattice.is_function_word(term.end - 1)
    };
    let is_spelt_out = frame
        .measures
        .iter()
        .any(|it| matches!(it.value.plain(), Quantity::Formula(..) | Quantity::Percent(..) | Quantity::Rate(_)));
    let broken = lattice.concepts.iter().map(|(term, _)| term).filter(|term| !is_spelt_out && is_broken(term));
    let is_lost = |index: usize| !lattice.is_function_word(index) && sheet.phrase_at(index).is_none();
    frame.note(Feature::BrokenConcept, broken.clone().next().is_some());
    frame.note(Feature::BrokenLongConcept, broken.clone().any(|term| term.len() > 3 && term.clone().any(is_lost)));
}

fn filters(frame: &mut Frame, sheet: &Sheet) {
    for filter in frame.filters.clone() {
        let (condition, looseness) = (&filter.value.condition, looseness(sheet, &filter.span));
        frame.note(Feature::LooseFilter, looseness);
        let is_last = frame.groups.iter().all(|group| group.led_from != filter.led_from)
            && frame.measures.iter().all(|measure| measure.led_from != filter.led_from);
        let is_one = condition.clause().and_then(|clause| clause.test.listed()).is_none_or(|keys| keys.len() == 1);
        let is_after_by = filter.is_grouped_by() && filter.led_from > 0 && is_last && is_one;
        let is_doer = filter.follows(&[Cue::By]) && looseness < 0.1;
        frame.note(Feature::FilterAfterBy, f32::from(is_after_by) * if is_doer { 0.2 } else { 1.0 });
        let is_end = |end: Trait| condition.columns().iter().any(|name| columns::is(name, end));
        let is_wrong_way = filter.follows(&[Cue::From]) && is_end(Trait::Destination)
            || filter.follows(&[Cue::To]) && is_end(Trait::Origin);
        frame.note(Feature::WrongWay, is_wrong_way);
        frame.note(Feature::SkipOperator, sheet.word(filter.span.end) == "included");
        // "net loss = …" only names what follows.
        let is_defined = sheet.word(filter.span.end) == "=";
        frame.note(Feature::InAside, 2.0 * f32::from(is_defined));
    }
    let negates = |span: &Range<usize>| {
        sheet
            .links()
            .find(|link| span.contains(&link.span.start) && link.sense == Sense::Cue(Cue::Not))
            .map(|link| sheet.said(&link.span))
    };
    for pair in frame.filters.clone().windows(2) {
        let leaves_out = negates(&pair[0].span).is_some_and(|word| word.len() > 5);
        frame.note(
            Feature::UnscopedNot,
            leaves_out && pair[1].follows(&[Cue::And, Cue::Or]) && negates(&pair[1].span).is_none(),
        );
    }
}

fn groups(frame: &mut Frame, sheet: &Sheet) {
    frame.note(Feature::UnplottedPair, sheet.has(Cue::Relation) && frame.measures.len() + frame.groups.len() < 2);
    let is_timely = |index: usize| sheet.grammar.lattice.is_period_word(index);
    for group in frame.groups.clone().into_iter().filter(|group| !group.span.is_empty()) {
        let looseness = looseness(sheet, &group.span);
        frame.note(Feature::LooseExtra, if group.is_grouped_by() { 0.0 } else { 0.5 * looseness });
        let is_sparse = group.value.column().is_some_and(|column| columns::is_mostly_blank(&column));
        frame.note(Feature::BySparse, is_sparse && looseness > 0.2);
        let is_described = sheet
            .grammar
            .stakes
            .get(group.span.end)
            .is_some_and(|next| next.joints.iter().any(|cue| matches!(cue, Cue::Who | Cue::With)));
        let is_passive = sheet.word(group.led_from.wrapping_sub(1)) == "by" && !group.value.is_dated();
        let is_narrowed = frame.filters.iter().any(|it| {
            (group.led_from..group.span.start).contains(&it.span.start) || it.span.start == group.span.end + 1
        });
        let follows_verb = stakes::is_verb_form(&sheet.grammar.lattice, group.led_from.saturating_sub(2));
        frame.note(
            Feature::ByDoer,
            is_passive && (is_described && !frame.filters.is_empty() || is_narrowed && follows_verb),
        );
        let is_number = group.value.column().is_some_and(|column| {
            column.data_type.is_number()
                && (column.role == Role::Measure && column.data_type == DataType::Float || !columns::is_level(&column))
                && !columns::is_time(&column)
        });
        let is_axis =
            is_number && (sheet.has(Cue::Relation) || sheet.has(Cue::Kind(Kind::Scatter))) && !frame.reading.is_plot;
        frame.note(Feature::GroupedAxis, is_axis);
        let is_date = matches!(group.value, Grouping::Period(Some(_), None));
        frame.note(Feature::LooseDate, is_date && looseness > 0.05 && !group.span.clone().any(is_timely));
    }
}

fn measures<'a>(frame: &mut Frame<'a>, sheet: &Sheet) {
    let lattice = &sheet.grammar.lattice;
    let has = |test: fn(&Quantity) -> bool| frame.measures.iter().any(|measure| test(&measure.value));
    let is_mixed = has(|it| it.is_count()) && has(|it| it.bare_column().is_some());
    frame.note(Feature::MixedFigures, is_mixed && frame.groups.is_empty() && !frame.is_change());
    for (place, measure) in frame.measures.clone().into_iter().enumerate().filter(|(_, it)| !it.span.is_empty()) {
        if frame.measures.len() > 1 {
            frame.note(Feature::LooseExtra, looseness(sheet, &measure.span));
            frame.note(Feature::SecondMeasure, place > 0);
        }
        let (last, looseness) = (measure.span.end - 1, looseness(sheet, &measure.span));
        match measure.value.plain() {
            Quantity::Things(column) | Quantity::Different(column) => {
                frame.note(Feature::IdleDistinct, columns::is_unique(lattice.dataset, column) && looseness > 0.2);
            }
            Quantity::Formula(top, Operator::Divide, bottom) => {
                let column = |side: &Quantity<'a>| side.operand().and_then(Operand::column);
                let is_whole = |side: &Quantity| {
                    matches!(side, Quantity::Summary(Aggregate::Sum, _)) || side.bare_column().is_some()
                };
                frame.note(
                    Feature::RatioOfItself,
                    is_whole(top) && is_whole(bottom) && column(top) == column(bottom) && column(top).is_some(),
                );
            }
            _ => {}
        }
        let is_participle = measure.span.len() == 1 && sheet.word(last).ends_with("ed");
        frame.note(
            Feature::MeasureFromVerb,
            is_participle && looseness > 0.2 && lattice.is_plural(last.wrapping_sub(1)),
        );
        let is_countable = |link: &Link| {
            let fits = match &link.sense {
                Sense::Column(column) => !columns::is_quantity(column) && !column.data_type.is_date(),
                sense => *sense == Sense::Rows && !link.evidence.has(Feature::RowsGuessed),
            };
            fits && link.span.end == last + 1 && strength(link) > 0.6
        };
        let (whole, is_share) = match &measure.value {
            Quantity::Share(whole, _) => (&**whole, true),
            other => (other, false),
        };
        let amount = whole.operand().filter(|operand| operand.columns().len() < 2);
        let lacks_word = |name: &str| !name_words(name).iter().any(|word| word == sheet.word(last));
        let is_unlike = amount.is_some_and(|operand| operand.columns().iter().all(|column| lacks_word(&column.name)));
        let is_plural = lattice.is_plural(last) && is_unlike && lattice.links.iter().any(is_countable);
        let is_numbered =
            sheet.phrase_at(measure.span.start.wrapping_sub(1)).is_some_and(|it| matches!(it.item, Item::Test(_)));
        frame.note(if is_share { Feature::ShareOfPlural } else { Feature::PluralAmount }, is_plural);
        frame.note(Feature::NumberedPlural, is_plural && is_numbered);
        let is_extreme = matches!(measure.value, Quantity::Summary(Aggregate::Max | Aggregate::Min, _));
        let is_of_thing = measure.follows(&[Cue::With, Cue::Who]) && measure.led_from > 1;
        frame.note(Feature::ExtremeOfThing, is_extreme && is_of_thing);
        let is_unnamed = whole.columns().into_iter().all(lacks_word);
        let is_alone = frame.groups.is_empty() && frame.measures.len() == 1;
        frame.note(Feature::ExtremeOfPlural, is_extreme && is_alone && lattice.is_plural(last) && is_unnamed);
        let is_against_summary =
            place == 1 && frame.measures[0].value.bare_column().is_none() && measure.follows(&[Cue::Versus]);
        let bare = measure.value.bare_column();
        frame.note(Feature::SummaryAgainstBare, is_against_summary && bare.is_some());
        frame.note(
            Feature::CountOfLevel,
            (sheet.has(Cue::Count)
                || lattice
                    .links
                    .iter()
                    .any(|link| link.sense == Sense::Cue(Cue::Count) && measure.span.contains(&link.span.start)))
                && bare.is_some_and(|it| columns::is_level(&it) && !it.adds_up()),
        );
    }
}

fn counts(frame: &mut Frame, sheet: &Sheet) {
    let (lattice, Some(first)) = (&sheet.grammar.lattice, frame.measures.first().cloned()) else { return };
    let whole = if let Quantity::Share(whole, _) = &first.value { whole.plain() } else { first.value.plain() };
    let says_once =
        (0..lattice.tokens.len()).any(|index| sheet.word(index) == "once" && sheet.grammar.stakes[index].is_rule);
    let is_different = |link: &Link| {
        let is_noun_next = sheet.phrase_at(link.span.end).is_none_or(|next| !matches!(next.item, Item::Group(_)));
        let is_free = sheet.phrase_at(link.span.start).is_none_or(|own| own.item == Item::Cue(Cue::Distinct));
        link.sense == Sense::Cue(Cue::Distinct) && is_noun_next && (is_free || first.span.contains(&link.span.start))
    };
    frame
        .note(Feature::SkipDistinct, *whole == Quantity::Rows && (lattice.links.iter().any(is_different) || says_once));
    let opening = sheet.opening();
    let counted = if let Quantity::Formula(top, Operator::Divide, _) = whole { top.plain() } else { whole };
    let is_uncounted = |(span, _): (Range<usize>, Field)| {
        *counted == Quantity::Rows && (counted == whole || span.end < first.span.end)
            || whole.bare_column().is_some() && lattice.is_plural(span.end - 1)
    };
    frame.note(Feature::UncountedKey, keys::asked_for(&first.span, sheet).is_some_and(is_uncounted));
    let is_object = first.follows(&[Cue::In, Cue::Of, Cue::From, Cue::With, Cue::To]) && first.led_from > opening + 1;
    let is_subject = first.span.start > opening && matches!(sheet.word(first.span.start - 1), "the" | "a");
    let says_count =
        lattice.links.iter().any(|link| link.span.start == first.span.start && link.sense == Sense::Cue(Cue::Count));
    let is_thing = matches!(whole, Quantity::Things(_)) && !says_count;
    frame.note(Feature::CountsObject, is_thing && (is_object || is_subject && opening > 0));
    let is_passed_over = |noun: &Link| {
        noun.sense == Sense::Rows
            && noun.evidence.score > -1.3
            && (opening..opening + 3).contains(&noun.span.start)
            && noun.span.clone().all(|index| sheet.is_idle(index))
    };
    let is_share_of = sheet.has(Cue::Share) && sheet.word(opening.wrapping_sub(1)) == "of";
    frame.note(
        Feature::ShareOfPlural,
        is_share_of && *whole != Quantity::Rows && lattice.links.iter().any(is_passed_over),
    );
    let before = first.span.start.checked_sub(1).filter(|before| sheet.phrase_at(*before).is_none());
    let is_lost =
        before.is_some_and(|before| sheet.grammar.stakes[before].cost.score < 0.0 && !lattice.is_function_word(before));
    frame.note(Feature::LostModifier, is_lost && whole.is_count());
}
