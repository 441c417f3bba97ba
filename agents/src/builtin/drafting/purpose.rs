//! Tells from its small words whether a message is about a widget that is there.

use chalkline_spec::{Kind, Widget};

use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::Class;
use crate::builtin::reading::Purpose;

/// "add a pie of…", or a whole chart with no verb: "heatmap of calls by day and hour".
pub fn adds_a_widget(message: &Message) -> bool {
    let opening = message.opening();
    let is_part = message
        .pieces
        .iter()
        .flat_map(|piece| piece.cues)
        .any(|cue| matches!(cue, Cue::It | Cue::Split | Cue::TrendLine | Cue::Extra(_) | Cue::Window(_)));
    let is_added = message.opens_with(Cue::Verb(Verb::Add)) && message.says(opening + 1, &["a", "an", "another"]);
    let kind = message.from(opening).pieces.iter().take_while(|piece| piece.is_chart_noun()).count();
    let is_described = kind > 0
        && message.is(opening + kind, Cue::Of)
        && message.has(Cue::By)
        && ![Cue::Instead, Cue::InsteadOf].into_iter().any(|cue| message.has(cue))
        && purpose(message) == Purpose::Request;
    (is_added || is_described) && !is_part
}

/// "histogram of quantity" needs no "by" to be a whole chart, and a chart by something else cannot become it.
pub fn adds_a_histogram(message: &Message, beside: &Widget) -> bool {
    let opening = message.opening() + usize::from(message.says(message.opening(), &["a"]));
    let nouns = message.from(opening).pieces.iter().take_while(|piece| piece.is_chart_noun()).count();
    message.is(opening, Cue::Kind(Kind::Histogram))
        && message.is(opening + nouns, Cue::Of)
        && beside.kind != Kind::Histogram
        && !beside.query.dimensions.is_empty()
        && purpose(message) == Purpose::Request
}

/// How surely the words are about a widget that is there.
pub fn purpose(message: &Message) -> Purpose {
    let opening = message.opening();
    let is_pronoun = |index: usize| {
        message.says(
            index,
            &["it", "this", "that", "them", "those", "these", "this one", "that one", "this chart", "that chart"],
        )
    };
    let is_object = |index: usize| {
        is_pronoun(index)
            && (index <= opening + 1
                || message.is(index - 1, Cue::To)
                || message.pieces[index - 1].class() == Some(Class::Light) && index + 1 == message.pieces.len())
            && !message.from(index + 1).pieces.first().is_some_and(|next| {
                next.cues.iter().any(|cue| matches!(cue, Cue::Period(_))) || next.words.starts_with("data")
            })
    };
    let changes = message.says(opening, &["change", "switch", "replace", "swap", "same", "the same", "same thing"])
        && !message.is(opening + 1, Cue::In) | message.says(opening, &["same", "the same"])
        && !message.is(opening + 1, Cue::Of);
    let has_object = (0..message.pieces.len()).any(is_object);
    let points = message.pieces.iter().take(opening + 1).any(|piece| {
        piece.is(Cue::It) && !is_pronoun_piece(piece)
            || piece.is(Cue::And)
            || matches!(&*piece.words, "use" | "actually")
    }) || message.opens_with(Cue::Only)
        || message.opens_with(Cue::Not)
        || message.says(message.pieces.len().wrapping_sub(1), &["too", "as well"])
        || message
            .pieces
            .iter()
            .any(|piece| piece.is(Cue::Verb(Verb::Add)) && piece.words.ends_with(" it") || piece.words == "the same");
    match () {
        () if changes
            || has_object
                && message
                    .pieces
                    .get(opening)
                    .is_some_and(|piece| piece.cues.iter().any(|cue| matches!(cue, Cue::Verb(_)))) =>
        {
            Purpose::Change
        }
        () if has_object || points => Purpose::MaybeChange,
        () => Purpose::Request,
    }
}

fn is_pronoun_piece(piece: &Piece) -> bool {
    matches!(&*piece.words, "it" | "this" | "that")
}

/// "replace A with B" and "change A to B" say "B instead of A".
pub fn swapped(message: &Message) -> Option<String> {
    let opening = message.opening();
    let is_replace = message.opens_with(Cue::Verb(Verb::Replace));
    let is_pivot = |index: &usize| message.says(*index, if is_replace { &["with", "for", "to"] } else { &["to"] });
    let pivot = (opening + 2..message.pieces.len())
        .find(is_pivot)
        .filter(|_| is_replace || message.says(opening, &["change", "switch"]))?;
    let start = message.part(0..pivot).find(Cue::From).unwrap_or(opening) + 1;
    let outgoing = message.part(start..pivot);
    let is_named = !outgoing.pieces.iter().all(|piece| piece.is(Cue::It) || piece.is_glue())
        && !message.is(opening + 1, Cue::In)
        && !outgoing.pieces.iter().any(|piece| piece.number.is_some() && message.has(Cue::From));
    is_named.then(|| format!("{} instead of {}", message.from(pivot + 1).typed(), outgoing.typed()))
}
