//! Tells a request for a whole dashboard from one that only mentions it.

use super::super::drafter::Drafter;
use super::super::reference;
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::Class;

/// The rest of the message, if it asks for a whole dashboard.
pub fn request(message: &Message, drafter: &Drafter) -> Option<String> {
    let is_empty = drafter.draft.dashboard.widgets.is_empty();
    let Some(index) = message.find(Cue::Dashboard) else {
        // "analyse this data".
        let is_open = message.pieces.iter().all(|piece| {
            matches!(piece.class(), Some(Class::Glue | Class::Light)) && !piece.is_plural()
                || piece.is_joint()
                || piece.is(Cue::Chart)
        });
        return (is_empty && is_open && message.text.to_lowercase().contains("data")).then(String::new);
    };
    let before = message.part(0..index);
    let is_command = before.pieces.iter().flat_map(|piece| piece.cues).any(|cue| {
        matches!(
            cue,
            Cue::Filter
                | Cue::Only
                | Cue::Verb(Verb::Remove | Verb::Replace | Verb::Change | Verb::Rename | Verb::Move)
        )
    });
    let is_definite = before.says(index.wrapping_sub(1), &["the", "this", "whole", "my"]);
    let is_place =
        is_definite && (!is_empty || before.pieces.iter().rev().nth(1).is_some_and(|piece| piece.is(Cue::To)));
    let is_in_data = drafter.datasets.iter().any(|dataset| {
        dataset
            .columns
            .iter()
            .map(|column| &column.name)
            .chain([&dataset.name])
            .any(|name| reference::is_in(&message.pieces[index], name))
    });
    let is_specific = |piece: &Piece| {
        piece.cues.iter().any(|cue| {
            cue.groups()
                || matches!(
                    cue,
                    Cue::Kind(_)
                        | Cue::Count
                        | Cue::Aggregate(_)
                        | Cue::Which
                        | Cue::Most(_)
                        | Cue::Extreme(_)
                        | Cue::Top(_)
                        | Cue::Share
                        | Cue::Who
                        | Cue::Only
                        | Cue::Limit(_)
                )
        })
    };
    let is_one_chart = !message.pieces[index].words.starts_with("dashboard")
        && (is_in_data
            || message.pieces.iter().any(is_specific)
            || message.pieces[index].words == "report" && index == message.opening());
    let rest = message.replacing(index..index + 1, "");
    (!is_command && !is_place && !is_one_chart).then(|| without_its_verb(&Message::new(&rest)))
}

/// In "make me a", the verb is not the make of a car.
fn without_its_verb(request: &Message) -> String {
    let is_verb = |at: &usize| {
        let piece = &request.pieces[*at];
        (piece.class() == Some(Class::Light) || piece.is(Cue::Verb(Verb::Make)))
            && request.says(at + 1, &["me", "us", "a", "an"])
    };
    let verb = (0..request.pieces.len()).find(is_verb);
    verb.map_or_else(|| request.text.to_owned(), |at| request.replacing(at..at + 1, ""))
}
