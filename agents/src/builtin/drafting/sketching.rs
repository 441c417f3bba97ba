//! Reads what is left of a request once its special words are taken out.

use chalkline_spec::{Kind, Widget};

use super::drafter::Drafter;
use super::{Setback, requests};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::words::stem;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{columns, measures};

/// The message without the pieces that `is_out` picks by their place.
pub fn without(message: &Message, is_out: impl Fn(usize, &Piece) -> bool) -> String {
    let places: Vec<usize> =
        (0..message.pieces.len()).filter(|index| !is_out(*index, &message.pieces[*index])).collect();
    let runs = places.chunk_by(|a, b| a + 1 == *b).map(|run| message.part(run[0]..run[run.len() - 1] + 1).typed());
    runs.collect::<Vec<_>>().join(" ")
}

/// Whether the words name nothing, so that they are about what is there already.
pub fn is_bare(drafter: &Drafter, words: &str) -> bool {
    let is_idle = |piece: &Piece| {
        piece.class().is_some() && (piece.is_glue() || !is_in_data(drafter, piece))
            || piece.is_joint()
            || piece.cues.iter().any(|cue| cue.is_optional() || matches!(cue, Cue::It | Cue::Verb(_) | Cue::Chart))
    };
    Message::new(words).pieces.iter().all(is_idle)
}

/// Whether a word is in the name of a column or a table, so that it asks for no more than that.
pub fn is_in_data(drafter: &Drafter, piece: &Piece) -> bool {
    let mut names = drafter
        .datasets
        .iter()
        .flat_map(|dataset| dataset.columns.iter().map(|column| &column.name).chain([&dataset.name]));
    names.any(|name| columns::stems(name).contains(&stem(&piece.words)))
}

/// The headline that the words name, and the words without its name. A draft's figures, such as won revenue or profit,
/// are often in no column.
pub fn named_headline(drafter: &Drafter, words: &str) -> Option<(Widget, String)> {
    let padded = format!(" {words} ");
    let found = |widget: &Widget| {
        let name = format!(" {} ", measures::noun(&widget.query.measures[0]).to_ascii_lowercase());
        let at = padded.to_ascii_lowercase().find(&name)?;
        Some((widget.clone(), format!("{} {}", &padded[..at], &padded[at + name.len()..])))
    };
    let headlines = drafter.draft.dashboard.widgets.iter().filter(|widget| widget.kind == Kind::Kpi);
    headlines.filter(|widget| widget.query.filters.is_empty()).filter_map(found).min_by_key(|(_, rest)| rest.len())
}

/// The widget that the words would make by themselves. Their guesses join the draft's.
///
/// `whole` is the request with `{}` in their place, so that what is offered for them is a whole request too.
pub fn sketch<'a>(
    drafter: &mut Drafter<'a>,
    words: &str,
    whole: &str,
    glossaries: &[Glossary<'a>],
) -> Result<Widget, Setback> {
    let mut trial = drafter.clone();
    (trial.focus, trial.aside) = (None, std::mem::take(&mut trial.draft.dashboard.widgets));
    requests::follow(&mut trial, &Message::new(words), glossaries).map_err(|mut setback| {
        setback.offers.iter_mut().for_each(|offer| offer.ask = whole.replacen("{}", &offer.ask, 1));
        setback
    })?;
    (drafter.draft.assumptions, drafter.draft.choices) = (trial.draft.assumptions, trial.draft.choices);
    trial.draft.dashboard.widgets.into_iter().next().ok_or_else(|| "Name something to measure or count".into())
}
