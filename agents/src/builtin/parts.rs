//! Cuts a message into the separate things that it asks for.

use std::ops::Range;

use chalkline_spec::Kind;

use super::columns;
use super::cue::{Cue, Link, Verb};
use super::sentence::{Sentence, Term};

pub struct Part<'a> {
    pub text: &'a str,
    /// Whether an earlier "remove" carries on to it, as in "remove the pie and the table".
    pub is_removal: bool,
}

const JOINS: [Link; 4] = [Link::And, Link::Comma, Link::Stop, Link::Who];

pub fn split<'a>(message: &Sentence<'a>) -> Vec<Part<'a>> {
    let count = message.pieces.len();
    let is_quoted = |index: usize| {
        let before = &message.text[..message.pieces[index].span.start];
        before.matches(['"', '“', '”']).count() % 2 == 1
    };
    let joins: Vec<usize> = (0..count).filter(|index| message.links(*index, &JOINS) && !is_quoted(*index)).collect();
    let (mut parts, mut start, mut from, mut is_removal) = (Vec::new(), 0, 0, false);
    let mut is_in_dashboard = false;
    for (position, join) in joins.iter().copied().enumerate() {
        let end = joins.get(position + 1).copied().unwrap_or(count);
        if end == join + 1 {
            continue;
        }
        let first_join = (start..=join).rev().take_while(|index| message.links(*index, &JOINS)).last().unwrap_or(join);
        let (left, right) = (message.part(start..first_join), message.part(join + 1..end));
        is_in_dashboard |=
            left.pieces.iter().any(|piece| piece.words.starts_with("dashboard") && piece.article != Some(Cue::The));
        let removes = is_removal || is_a_removal(&left);
        let is_apart = match message.links(join, &[Link::Who]) {
            true => {
                !removes
                    && !left.has(Cue::Verb(Verb::Replace))
                    && (right.has(Cue::Filter) && !left.has(Cue::Filter)
                        || left.has(Cue::Dashboard)
                            && is_in_dashboard
                            && !matches!(right.term(0), Some(Term::Condition(_))))
            }
            // Words that this table lacks may be another's, and must not take their neighbours down with them.
            false if message.pieces[join].words == ";" && [&left, &right].into_iter().any(has_strange_words) => true,
            false
                if message.pieces[join].words == ";"
                    && has_measure(&left)
                    && has_measure(&right)
                    && !is_sorting(&right) =>
            {
                true
            }
            // "a table of sales and profit by region" lists its measures before it says what they are by.
            false
                if left.has_any(|term| matches!(term, Term::Cue(Cue::Kind(kind)) if *kind != Kind::Kpi))
                    && !has_grouping(&left)
                    && !removes
                    && !left.has(Cue::It)
                    && left.has(Cue::Link(Link::Of))
                    && !left.has(Cue::Kind(Kind::Histogram))
                    && !message.links(join, &[Link::Stop])
                    && right.pieces[0].article.is_none()
                    && matches!(right.term(0), Some(Term::Column(_) | Term::Measure(_))) =>
            {
                false
            }
            false => stand_apart(
                &left,
                &right,
                removes,
                is_in_dashboard && message.links(first_join, &[Link::Comma]),
                message.part(first_join..join + 1).has(Cue::Link(Link::Stop)),
            ),
        };
        if is_apart && !left.pieces.is_empty() {
            parts.push(Part { text: message.text[from..message.pieces[first_join].span.start].trim(), is_removal });
            let lead_in = message.pieces[join].span.end..message.pieces[join + 1].span.start;
            is_removal = removes && carries_on(message, first_join, lead_in, &right);
            (start, from) = (join + 1, message.pieces[join].span.end);
        }
    }
    parts.push(Part { text: message.text[from..].trim().trim_end_matches(['.', '!', '?']), is_removal });
    parts
}

fn is_sorting(sentence: &Sentence) -> bool {
    sentence.has_any(|term| matches!(term, Term::Cue(Cue::Sort | Cue::Direction(_) | Cue::Axis(_))))
}

fn has_strange_words(sentence: &Sentence) -> bool {
    sentence.has_any(|term| matches!(term, Term::Unknown | Term::Refused(_)))
}

/// "remove the pie", "no tables".
pub fn is_a_removal(sentence: &Sentence) -> bool {
    let start = sentence.past(0, &[Link::And, Link::Comma, Link::Stop, Link::Only]);
    let names_widgets =
        matches!(sentence.cue(start + 1), Some(Cue::Kind(_) | Cue::Filter | Cue::OverTime | Cue::ColumnChart))
            || sentence.cue(start + 2) == Some(Cue::Filter);
    let leaves_out_rows = sentence.cue(start + 1) == Some(Cue::Blank);
    (sentence.cue(start) == Some(Cue::Verb(Verb::Remove)) && !leaves_out_rows)
        || (sentence.links(start, &[Link::Not]) && names_widgets)
}

/// A removal carries on only to a bare noun phrase, joined by "and" or led by "the".
fn carries_on(message: &Sentence, join: usize, lead_in: Range<usize>, right: &Sentence) -> bool {
    let lead_in = message.text.get(lead_in).unwrap_or_default().trim().to_lowercase();
    let is_noun = !matches!(
        right.term(0),
        Some(Term::Cue(Cue::Verb(_) | Cue::Link(_) | Cue::Sort | Cue::Every(_)) | Term::Condition(_))
    );
    let is_numbered = right.number(0).is_some() || right.has(Cue::Step);
    let is_joined = lead_in == "the" || (lead_in.is_empty() && (is_numbered || message.pieces[join].words == "and"));
    is_noun
        && is_joined
        && !message.links(join, &[Link::Stop])
        && !right.has(Cue::Instead)
        && !right.has(Cue::Link(Link::As))
}

/// Whether it names something to measure, before any "by".
fn has_measure(sentence: &Sentence) -> bool {
    let subject = sentence.part(0..sentence.find(Cue::Link(Link::By)).unwrap_or(sentence.pieces.len()));
    subject.has_any(|term| match term {
        Term::Column(column) => {
            columns::is_quantity(column) && !columns::is_level(column)
                || !columns::is_averaged(column) && columns::is_quantity(column)
        }
        term => matches!(term, Term::Measure(_) | Term::Cue(Cue::Rank(..))),
    })
}

pub fn has_grouping(sentence: &Sentence) -> bool {
    sentence.has_any(|term| {
        matches!(term, Term::Cue(Cue::Link(Link::By | Link::Per) | Cue::Every(_) | Cue::OverTime | Cue::Distribution))
    })
}

fn stand_apart(left: &Sentence, right: &Sentence, removes: bool, is_listed: bool, is_new_sentence: bool) -> bool {
    let opens_with_verb = |sentence: &Sentence| matches!(sentence.cue(0), Some(Cue::Verb(_)));
    let is_command = |sentence: &Sentence| {
        sentence.has_any(|term| {
            matches!(
                term,
                Term::Cue(
                    Cue::Verb(Verb::Replace | Verb::Move | Verb::Fewer | Verb::Keep | Verb::Change)
                        | Cue::Step
                        | Cue::Instead
                        | Cue::InsteadOf
                )
            )
        })
    };
    // A title runs on until the next instruction.
    if left.has(Cue::Verb(Verb::Rename)) || left.has(Cue::Verb(Verb::Named)) {
        return opens_with_verb(right) || is_new_sentence || right.has(Cue::Filter);
    }
    if right.links(0, &[Link::Not])
        && !right.has(Cue::Filter)
        && !(is_a_removal(right) && (right.pieces[0].words != "not"))
    {
        return false;
    }
    if opens_with_verb(right) || is_a_removal(right) || right.has(Cue::Step) {
        return true;
    }
    let is_whole = has_measure(left) && has_grouping(left);
    let is_marked = right.pieces.first().is_some_and(|piece| piece.article.is_some());
    if right.has(Cue::Filter) {
        let narrows = right.has_any(|term| matches!(term, Term::Condition(_)));
        return !narrows
            && (has_measure(left)
                || has_grouping(left)
                || is_marked
                || right.cue(0) == Some(Cue::Filter)
                || left.has(Cue::Filter)
                || left.has(Cue::Dashboard)
                || left.has(Cue::It));
    }
    if left.has(Cue::Filter) {
        return right.pieces.len() > 1 || has_measure(right) || right.column(0).is_none();
    }
    if removes
        || left.has(Cue::Dashboard)
            && (is_listed || is_new_sentence)
            && !matches!(right.term(0), Some(Term::Condition(_)))
    {
        return true;
    }
    // "…, and count them by region" only says how to show what came before.
    let counts_rows = |term: &Term| matches!(term, Term::Measure(measure) if measure.calculation.columns().is_empty());
    let recounts = right.term(0).is_some_and(counts_rows)
        && left.has_any(counts_rows)
        && (!has_grouping(left)
            || left.has(Cue::Link(Link::By))
                && right
                    .pieces
                    .iter()
                    .filter_map(|piece| piece.column())
                    .all(|column| left.has_any(|term| *term == Term::Column(column)))
                && !right.has_any(|term| matches!(term, Term::Cue(Cue::Period(_) | Cue::Part(_) | Cue::OverTime))));
    if right.cue(0) == Some(Cue::Bins)
        || recounts && !right.has(Cue::Link(Link::Of)) && right.pieces[0].words.split(' ').count() == 1
    {
        return false;
    }
    let subject = right.part(0..right.find(Cue::Link(Link::By)).unwrap_or(0));
    let is_request = has_grouping(right)
        && (has_measure(right) || subject.has_any(|term| matches!(term, Term::Column(_) | Term::Unknown | Term::Rows)));
    let is_figure = matches!(right.term(0), Some(Term::Measure(_)))
        && !right.has(Cue::Link(Link::Of))
        && right.pieces[0].words.contains(' ');
    let has_own_kind = is_marked
        && right.has_any(|term| matches!(term, Term::Cue(Cue::Kind(_) | Cue::OtherChart)))
        && right.pieces.len() > 2
        && right.cue(1) == Some(Cue::Link(Link::Of));
    let repeats = left.pieces.iter().any(|piece| matches!(&piece.term, Term::Measure(measure) if right.column(0).is_some_and(|column| measure.calculation.columns() == [&column.name])));
    let is_left_request = is_whole
        || has_grouping(left) && left.pieces.len() > 2 && !left.links(0, &[Link::Split])
        || is_command(left)
        || opens_with_verb(left) && left.pieces.len() > 2;
    !is_sorting(right)
        && ((is_left_request
            && (is_request || has_own_kind || is_whole && is_figure)
            && !right.links(0, &[Link::By, Link::Split, Link::How]))
            || (has_measure(left) && is_request && (is_listed || repeats || is_new_sentence))
            || (is_listed && is_whole && has_measure(right))
            || (is_command(left) && is_new_sentence))
}
