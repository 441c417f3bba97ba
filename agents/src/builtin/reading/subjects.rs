//! Weighs whether what a reading ranks, counts or shares out is what the words are about.

use super::View;
use super::frame::{Frame, Sheet};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{Class, Trait};
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::Placed;
use crate::builtin::grammar::tree::{Grouping, Item, Quantity};
use crate::builtin::link::stakes::strength;
use crate::builtin::link::{Link, Sense};
use crate::builtin::schema::columns;

pub fn judge(frame: &mut Frame, sheet: &Sheet) {
    let dataset = frame.reading.dataset;
    let is_selected = frame.reading.ranking.is_some() || !frame.reading.tests.is_empty();
    let within = frame.reading.ranking.as_ref().and_then(|ranking| ranking.within.clone());
    let says_name = sheet.grammar.lattice.tokens.iter().skip(1).any(|token| matches!(&*token.word, "name" | "names"));
    let is_kind = |start: usize| sheet.phrase_at(start).is_some_and(|phrase| phrase.evidence.has(Feature::KindUnsaid));
    for group in frame.groups.clone().into_iter().filter(|group| !group.span.is_empty()) {
        let is_flag = matches!(group.value, Grouping::Column(column) if columns::yes(&column).is_some());

        if is_selected && within.as_ref() != Some(&group.value) {
            frame.note(Feature::RankedBins, is_flag || matches!(group.value, Grouping::Bins(..)));
            frame.note(Feature::RankedKind, is_kind(group.span.start));
            let has_one_row = group.value.column().is_some_and(|column| columns::is_unique(dataset, &column));
            let counts_rows = matches!(&frame.measures[..], [only] if only.value == Quantity::Rows);
            frame.note(Feature::RankedOnes, has_one_row && counts_rows);
            frame.note(
                Feature::RankOfEach,
                frame.reading.ranking.is_some() && group.follows(&[Cue::Each]) && !frame.is_change(),
            );
        }
        let is_key = group.value.column().is_some_and(|column| columns::is(&column.name, Trait::Key));
        frame.note(Feature::KeyForName, is_key && says_name && frame.groups.len() == 1);
        let is_days =
            group.value.is_dated() && sheet.grammar.lattice.is_plural(group.span.start) && group.span.len() == 1;
        frame.note(
            Feature::PluralPeriod,
            is_days
                && (!group.is_grouped_by() && !group.follows(&[Cue::Which]) && !is_selected
                    || sheet.word(group.span.start.wrapping_sub(1)) == "s"),
        );
        let is_counted = sheet.find(Cue::Count).is_some_and(|count| {
            count.end <= group.span.start
                && sheet.word(count.start) == "how"
                && (group.lead.is_empty() || count.end == group.span.start)
                && group.span.start - count.end < 2
        });
        frame.note(Feature::CountedGrouping, is_counted);
        frame.note(
            Feature::FlagAfterWho,
            is_flag && matches!(sheet.word(group.span.start.wrapping_sub(1)), "who" | "that"),
        );
        let is_reading =
            matches!(&frame.measures[..], [only] if only.value.bare_column().is_some_and(|column| !column.adds_up()));
        frame.note(Feature::BinsOfReading, is_reading && matches!(group.value, Grouping::Bins(_, None)));
    }
    let counts_kind =
        |quantity: &Quantity, start| matches!(quantity, Quantity::Things(_) | Quantity::Different(_)) && is_kind(start);
    frame.note(
        Feature::RankedKind,
        frame.measures.iter().any(|measure| counts_kind(&measure.value, measure.span.start)),
    );
    frame.note(Feature::LostPredicate, loses_predicate(frame, sheet));
    frame.note(Feature::DanglingBy, has_empty_each(frame, sheet));
    lost_words(frame, sheet);
    let links = &sheet.grammar.lattice.links;
    for phrase in &sheet.phrases {
        let follows_rows =
            |link: &Link| link.sense == Sense::Rows && link.span.end == phrase.span.start && link.evidence.score > -1.0;
        let is_state =
            |link: &Link| link.span == phrase.span && matches!(link.sense, Sense::Values(..)) && strength(link) > 0.85;
        match phrase.item {
            Item::Test(_) => frame.note(Feature::TestAfterRows, links.iter().any(follows_rows)),
            Item::Dated(_) => frame.note(
                Feature::DateOverState,
                links.iter().any(is_state) && sheet.grammar.lattice.is_plural(phrase.span.end),
            ),
            _ => {}
        }
    }
}

/// Whether "per" leads a word that is only guessed to mean the rows that are counted, or "for each" leads nothing.
fn has_empty_each(frame: &Frame, sheet: &Sheet) -> bool {
    let stakes = &sheet.grammar.stakes;
    let groups = |index: usize| {
        stakes.get(index).is_some_and(|stake| stake.joints.iter().any(|cue| matches!(cue, Cue::Each | Cue::Per)))
    };
    let is_guess = |phrase: &&Placed| {
        phrase.item == Item::Measure(Quantity::Rows)
            && phrase.evidence.has(Feature::RowsGuessed)
            && groups(phrase.span.start.wrapping_sub(1))
    };
    let last = (0..stakes.len()).rfind(|index| sheet.grammar.lattice.tokens[*index].is_word());
    // "per vertical" is about something that the data lacks.
    let is_look = |phrase: &&Placed| {
        matches!(phrase.item, Item::Cue(Cue::Vertical | Cue::Horizontal | Cue::Kind(_) | Cue::ColumnChart))
            && groups(phrase.span.start.wrapping_sub(1))
    };
    sheet.phrases.iter().any(is_guess)
        || frame.groups.is_empty() && sheet.phrases.iter().any(is_look)
        || frame.groups.is_empty()
            && !frame.is_change()
            && last.is_some_and(|last| groups(last) && sheet.word(last - last.min(1)) == "for")
}

/// "what share of claims did we turn down, by region" asks for no region's share of them all.
fn loses_predicate(frame: &Frame, sheet: &Sheet) -> bool {
    let (Some(View::Share { within: None }), Some(cue), [group]) =
        (&frame.reading.view, sheet.find(Cue::Share), &frame.groups[..])
    else {
        return false;
    };
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    let is_lost = |index: &usize| {
        sheet.phrase_at(*index).is_none() && lattice.tokens[*index].is_word() && !lattice.is_function_word(*index)
    };
    let opens_clause = |index: usize| {
        stakes[index].joints.iter().any(|cue| matches!(cue, Cue::Is | Cue::Who | Cue::With))
            || matches!(lattice.word(index), "we" | "get" | "gets")
    };
    let is_adjunct = group.follows(&[Cue::By, Cue::Per])
        || matches!(lattice.word(group.led_from.wrapping_sub(2)), "for" | "in" | "at");
    let mut between = cue.end..group.led_from.saturating_sub(1);
    is_adjunct && between.any(|start| opens_clause(start) && (start + 1..group.led_from).any(|index| is_lost(&index)))
}

/// Words that are left out, and that stand where they would change what a neighbour means.
fn lost_words(frame: &mut Frame, sheet: &Sheet) {
    let (lattice, stakes) = (&sheet.grammar.lattice, &sheet.grammar.stakes);
    let is_free = |index: usize| index < stakes.len() && sheet.phrase_at(index).is_none() && !stakes[index].is_aside;
    let names_rows =
        |index: usize| lattice.links.iter().any(|link| link.sense == Sense::Rows && link.span.start == index);
    for link in sheet.links().filter(|link| matches!(link.sense, Sense::Column(_)) && strength(link) < 0.8) {
        let next = link.span.end;
        let is_noun =
            is_free(next) && (lattice.class(next) == Some(Class::Vague) || stakes[next].cost.has(Feature::SkipTerm));
        frame.note(
            Feature::LostHead,
            is_noun && lattice.touches[next].iter().all(|(column, _)| link.sense != Sense::Column(*column)),
        );
    }
    let is_lost_state = |link: &Link| {
        let is_exact =
            matches!(link.sense, Sense::Values(column, _) if column.profile.distinct > 1) && strength(link) > 0.85;
        is_exact && link.span.clone().all(is_free) && names_rows(link.span.end) && lattice.is_plural(link.span.end)
    };
    frame.note(Feature::LostState, lattice.links.iter().any(is_lost_state));
    if let Some(things) = frame.measures.first().filter(|it| {
        matches!(it.value, Quantity::Things(_)) && it.follows(&[Cue::In, Cue::Of, Cue::From, Cue::With, Cue::To])
    }) {
        frame.note(
            Feature::CountsLater,
            (0..things.led_from).any(|index| is_free(index) && lattice.is_plural(index) && names_rows(index)),
        );
    }
    let is_other = |index: usize| {
        let counts = (index.saturating_sub(2)..index).any(|before| {
            sheet.phrase_at(before).is_some_and(|it| matches!(it.item, Item::Cue(Cue::Count | Cue::Most(_))))
        });
        is_free(index) && stakes[index].names_other_table && lattice.is_plural(index) && counts
    };
    frame.note(
        Feature::CountsOtherTable,
        frame.measures.iter().any(|it| it.value == Quantity::Rows) && (0..stakes.len()).any(is_other),
    );
    let is_nested =
        frame.measures.iter().any(|it| matches!(it.value.plain(), Quantity::Across(..) | Quantity::Formula(..)));
    let asks_which = |index: usize| {
        matches!(lattice.word(index), "which" | "who")
            && lattice.opens_clause(index)
            && (index == 0 || lattice.word(index - 1) != ",")
    };
    frame.note(
        Feature::NothingNamed,
        frame.groups.is_empty() && !frame.is_change() && (0..stakes.len()).any(asks_which),
    );
    let asks_for_groups = |index: usize| {
        let is_asked = stakes[index].joints.contains(&Cue::By)
            && matches!(lattice.word(index + 1), "how" | "what" | "where" | "why" | "who");
        is_free(index) && (is_asked || lattice.word(index) == "each")
    };
    frame.note(
        Feature::NothingGrouped,
        frame.groups.is_empty() && !is_nested && !frame.is_change() && (0..stakes.len()).any(asks_for_groups),
    );
}
