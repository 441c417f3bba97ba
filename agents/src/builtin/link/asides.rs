//! Tells the request itself from what is said around it.

use std::ops::Range;

use super::stakes::strength;
use super::{Lattice, Link, Sense};
use crate::builtin::english::cue::Cue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Request,
    /// It says why the request is made, and may still say which rows: "Why did people leave in May? Count by reason".
    Motive,
    /// It stands in brackets, closes as a remark, or says who is asking.
    Aside,
    /// It says how some rows count, and picks none out: "(blanks count as zero)".
    Rule,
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
            // "Are Mondays worse?" asks for the other days too.
            let is_yes_or_no = is_question && matches!(lattice.word(0), "is" | "are" | "do" | "does" | "did");
            voices[..end].fill(if is_yes_or_no { Voice::Aside } else { Voice::Motive });
        }
    }
    // "slow movers: products with under 10 sales" opens with its own heading.
    if let Some(end) =
        (1..count.min(6)).find(|index| matches!(lattice.word(*index), ":" | "-")).filter(|end| count - end > 4)
    {
        let tells = |link: &Link| {
            link.span.end <= end
                && !matches!(link.sense, Sense::Rows | Sense::Text(..))
                && strength(link) > 0.6
                && !matches!(link.sense, Sense::Cue(cue) if cue.is_optional())
        };
        if !lattice.links.iter().any(tells) {
            voices[..end].fill(Voice::Aside);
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
    rules(lattice).for_each(|clause| voices[clause].fill(Voice::Rule));
    voices
}

/// The clauses after the first in which something counts as something else.
fn rules(lattice: &Lattice) -> impl Iterator<Item = Range<usize>> {
    let count = lattice.tokens.len();
    let is_break = |index: &usize| matches!(lattice.word(*index), "(" | ")" | "," | ";" | "." | "?");
    let clauses =
        (0..count).filter(is_break).map(move |start| start + 1..(start + 1..count).find(is_break).unwrap_or(count));
    clauses.filter(|clause| {
        let says = |words: &[&str]| clause.clone().rfind(|index| words.contains(&lattice.word(*index)));
        let verb = says(&["count", "counts", "counting", "counted", "treat", "treating", "treated"]);
        let is_drawn = lattice.links.iter().any(|link| {
            clause.contains(&link.span.start)
                && matches!(link.sense, Sense::Cue(Cue::Kind(_) | Cue::Share | Cue::Window(_)))
        });
        verb.is_some() && verb < says(&["as", "once"]) && !is_drawn
            || says(&["blank", "blanks"]).is_some() && says(&["zero"]).is_some()
    })
}
