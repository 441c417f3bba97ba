//! Tells the request itself from what is said around it.

use super::stakes::strength;
use super::{Lattice, Sense};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Request,
    /// It says why the request is made, and may still say which rows: "Why did people leave in May? Count by reason".
    Motive,
    /// It stands in brackets, closes as a remark, or says who is asking.
    Aside,
}

/// One for each token.
pub(super) fn of(lattice: &Lattice) -> Vec<Voice> {
    let count = lattice.tokens.len();
    let mut voices = vec![Voice::Request; count];
    let is_personal = matches!((lattice.word(0), lattice.word(1)), ("i", "m" | "am") | ("we", "re" | "are"));
    let is_break = |index: &usize| match lattice.word(*index) {
        "," => is_personal,
        "?" | "!" | ":" => true,
        "." | "-" => lattice.gap(index + 1).contains(' ') && lattice.tokens[index - 1].number().is_none(),
        _ => false,
    };
    let is_request = |index: &usize| {
        matches!(
            (lattice.word(*index), lattice.word(index + 1)),
            ("i" | "we", "need" | "want" | "d") | ("can" | "could", "you" | "i")
        )
    };
    if let Some(end) = (2..count.saturating_sub(2)).find(|index| is_break(index) || is_request(index)) {
        let names_data = lattice.links.iter().any(|link| {
            link.span.end <= end && matches!(link.sense, Sense::Column(_) | Sense::Values(..)) && strength(link) > 0.75
        });
        let is_question = lattice.word(end) == "?" && count - end > 4;
        if is_question || is_personal || !names_data && lattice.word(end) != ":" {
            voices[..end].fill(Voice::Motive);
        }
    }
    let asks = |index: &usize| matches!(lattice.word(*index), "wants" | "asked" | "asks" | "asking" | "needs");
    let is_reported =
        |index: &usize| lattice.is_function_word(index + 1) && !lattice.is_function_word(0) || lattice.word(0) == "my";
    if let Some(verb) =
        (1..count.min(5)).filter(asks).find(is_reported).filter(|verb| lattice.touches[*verb].is_empty())
    {
        voices[..=verb].fill(Voice::Aside);
    }
    let (mut depth, mut is_remark) = (0_u32, false);
    for (index, voice) in voices.iter_mut().enumerate() {
        let (word, next) = (lattice.word(index), lattice.word(index + 1));
        depth = match word {
            "(" => depth + 1,
            ")" => depth.saturating_sub(1),
            _ => depth,
        };
        let comments = matches!((word, next), ("that" | "it" | "they", "s" | "re" | "is" | "are") | ("i" | "so", _));
        is_remark |= index > 2
            && !is_personal
            && *voice == Voice::Request
            && (matches!(word, "because" | "cos") || lattice.word(index - 1) == "," && comments && !is_request(&index));
        if depth > 0 || is_remark {
            *voice = Voice::Aside;
        }
    }
    voices
}
