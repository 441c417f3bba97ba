//! Cuts a message into the separate things that it asks for.

use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::{self, Class};
use crate::builtin::english::words::stem;

/// Verbs that open an instruction of their own, wherever they stand.
const ORDERS: [&str; 14] = [
    "add",
    "remove",
    "drop",
    "delete",
    "get rid of",
    "hide",
    "replace",
    "swap",
    "move",
    "make",
    "change",
    "switch",
    "turn",
    "also add",
];

pub struct Part<'a> {
    pub text: &'a str,
    /// Where it starts in the message, in bytes.
    pub start: usize,
    /// Whether an earlier "remove" carries on to it, as in "remove the pie and the table".
    pub is_removal: bool,
}

fn is_join(piece: &Piece) -> bool {
    piece.is(Cue::Comma)
        || piece.is(Cue::Stop)
        || piece.words.starts_with("and") && piece.is(Cue::And)
        || piece.words == "with"
}

pub fn split<'a>(message: &Message<'a>) -> Vec<Part<'a>> {
    let count = message.pieces.len();
    let is_enclosed = |index: usize| {
        let before = &message.text[..message.pieces[index].span.start];
        before.matches(['"', '“', '”']).count() % 2 == 1
            || before.matches(['(', '[']).count() > before.matches([')', ']']).count()
    };
    let joins: Vec<usize> =
        (0..count).filter(|index| is_join(&message.pieces[*index]) && !is_enclosed(*index)).collect();
    let (mut parts, mut start, mut is_removal, mut is_in_dashboard) = (Vec::new(), 0, false, false);
    let mut push = |words: Message<'a>, is_removal: bool| {
        let text = words.typed().trim_end_matches(['.', '!', '?', ';', ' ']);
        // Both are slices of the message.
        let start = (text.as_ptr() as usize).saturating_sub(message.text.as_ptr() as usize);
        parts.extend((!text.is_empty()).then_some(Part { text, start, is_removal }));
    };
    for (position, join) in joins.iter().copied().enumerate() {
        let end = joins.get(position + 1).copied().unwrap_or(count);
        let first = (start..=join).rev().take_while(|index| joins.contains(index)).last().unwrap_or(join);
        let (left, between, right) =
            (message.part(start..first), message.part(first..join + 1), message.part(join + 1..end));
        if right.pieces.is_empty() || left.pieces.is_empty() {
            continue;
        }
        is_in_dashboard |= (0..left.pieces.len()).any(|at| {
            left.pieces[at].words == "dashboard" && !left.says(at.wrapping_sub(1), &["the", "this", "whole"])
        });
        let removes = is_removal || is_a_removal(&left);
        if stand_apart(&left, &between, &right, removes, is_in_dashboard) {
            push(left, is_removal);
            let is_noun = right.says(0, &["the"])
                || right.has(Cue::Step)
                || right.pieces[0].number.is_some()
                || between.has(Cue::And) && right.pieces[0].cues.iter().all(|cue| matches!(cue, Cue::Kind(_)));
            is_removal =
                removes && is_noun && !between.has(Cue::Stop) && !right.has(Cue::Instead) && !right.has(Cue::As);
            start = join + 1;
        }
    }
    push(message.from(start), is_removal);
    parts
}

/// "remove the pie", "no tables".
pub fn is_a_removal(words: &Message) -> bool {
    let start = words.opening() + usize::from(words.opens_with(Cue::Only));
    let rest = words.from(start + 1);
    let names_widgets = rest
        .pieces
        .iter()
        .take(3)
        .any(|piece| piece.is_chart_noun() && !piece.words.starts_with("one") || piece.is(Cue::Filter))
        && rest.pieces.len() <= 4;
    words.is(start, Cue::Verb(Verb::Remove)) && !rest.opens_with(Cue::Blank)
        || words.says(start, &["no", "without"]) && names_widgets
}

fn is_noun(piece: &Piece) -> bool {
    let is_verb =
        piece.words.ends_with("ed") || piece.class() == Some(Class::Light) && !vocabulary::is_term(&stem(&piece.words));
    piece.cues.is_empty() && !piece.is_glue() && !is_verb && piece.words.starts_with(char::is_alphabetic)
}

/// Whether it names something, and then what that is by.
fn is_whole(words: &Message) -> bool {
    let groups = |piece: &Piece| matches!(&*piece.words, "by" | "per" | "over time" | "grouped by" | "broken down by");
    let subject = words.part(0..words.pieces.iter().position(groups).unwrap_or(0));
    let is_adverb = |piece: &Piece| piece.cues.iter().any(|cue| matches!(cue, Cue::Every(_) | Cue::Distribution));
    // "farm by farm" only groups.
    let is_repeat = subject.pieces.last().is_some_and(|last| words.says(subject.pieces.len() + 1, &[&last.words]));
    subject.pieces.iter().any(is_noun) && !is_repeat
        || words.pieces.iter().take(3).any(is_adverb) && words.pieces.iter().any(is_noun)
}

fn stand_apart(left: &Message, between: &Message, right: &Message, removes: bool, is_in_dashboard: bool) -> bool {
    let opens = right.opening();
    let is_command =
        |words: &Message| [Verb::Rename, Verb::Fewer, Verb::Keep].iter().any(|verb| words.opens_with(Cue::Verb(*verb)));
    let is_order = right.says(opens, &ORDERS) && !right.is(opens + 1, Cue::In) && !right.is(opens + 1, Cue::From)
        || is_command(right);
    let is_control = |words: &Message| words.has(Cue::Filter);
    if between.pieces.iter().any(|piece| piece.words == ";") {
        return true;
    }
    // Each of these runs on to the end of its sentence.
    let runs_on = super::accounting::asks_why(left.typed())
        || super::targeting::is_asked(left) && super::targeting::is_asked(right);
    if runs_on && !between.has(Cue::Stop) && !is_order {
        return false;
    }
    if between.says(between.pieces.len() - 1, &["with"]) && between.pieces.len() == 1 {
        let swaps = removes || left.has(Cue::Verb(Verb::Replace));
        return !swaps
            && (is_control(right) && !is_control(left)
                || is_in_dashboard
                    && left.has(Cue::Dashboard)
                    && (is_whole(right)
                        || right.pieces.iter().any(|piece| !piece.cues.is_empty() && !piece.is_joint())));
    }
    // A title runs on until the next instruction.
    if left.opens_with(Cue::Verb(Verb::Rename))
        || left.has(Cue::Verb(Verb::Named)) && (left.has(Cue::Dashboard) || left.has(Cue::Chart))
    {
        return is_order || between.has(Cue::Stop) || is_control(right);
    }
    if is_order || is_a_removal(right) || right.has(Cue::Step) && left.has(Cue::Step) || is_command(left) {
        return true;
    }
    if is_control(right) {
        return right.pieces.len() > 2 || left.pieces.len() > 2 || is_control(left);
    }
    if is_control(left) {
        return right.pieces.len() > 2;
    }
    let is_listed = is_in_dashboard && (between.has(Cue::Comma) || between.has(Cue::Stop));
    if removes && (left.pieces.iter().any(Piece::is_chart_noun) || left.has(Cue::Step) || is_whole(left))
        || left.has(Cue::Dashboard) && is_listed && !right.opens_with(Cue::Only) && !right.opens_with(Cue::In)
    {
        return true;
    }
    let only_shapes = |piece: &Piece| {
        piece.cues.iter().any(|cue| {
            matches!(
                cue,
                Cue::Sort
                    | Cue::Direction(_)
                    | Cue::Axis(_)
                    | Cue::Split
                    | Cue::Multiples
                    | Cue::Bins
                    | Cue::Instead
                    | Cue::Means
                    | Cue::Not
            )
        })
    };
    if right.pieces.iter().any(only_shapes)
        || right.pieces.get(opens).is_some_and(|piece| piece.is_joint() && !piece.is(Cue::Which))
        || right.has(Cue::It) && !right.says(opens, &["this"])
    {
        return false;
    }
    let is_figure = |words: &Message| {
        words
            .pieces
            .get(words.opening())
            .is_some_and(|piece| piece.cues.iter().any(|cue| matches!(cue, Cue::Aggregate(_))))
            && words.pieces.iter().any(is_noun)
            && !words.pieces.iter().any(|piece| piece.is_joint())
    };
    let repeats = left
        .pieces
        .iter()
        .filter(|piece| is_noun(piece))
        .any(|piece| right.pieces.iter().take_while(|own| !own.is(Cue::By)).any(|own| own.words == piece.words));
    let has_own_kind = right.says(0, &["a", "an"])
        && right.pieces.get(1).is_some_and(|piece| piece.is_chart_noun() || piece.is(Cue::OtherChart))
        && right.is(2, Cue::Of);
    is_whole(left) && (is_whole(right) || has_own_kind || is_figure(right) || is_listed)
        || is_figure(left) && is_whole(right) && (repeats || is_listed || between.has(Cue::Stop))
        || left.says(left.opening(), &ORDERS[1..]) && between.has(Cue::Stop)
}
