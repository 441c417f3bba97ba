//! Works through a message part by part: a command, a whole dashboard, or a widget to make or change.

pub mod accounting;
mod changes;
mod commands;
mod controls;
pub mod defining;
pub mod design;
mod dividing;
pub mod drafter;
pub mod dropping;
pub mod examples;
pub mod explaining;
mod forecasting;
mod noting;
mod parts;
mod periods;
mod presenting;
mod purpose;
mod reference;
mod requests;
mod sketching;
pub mod summarising;
mod targeting;
mod topic;
mod values;

use chalkline_spec::{Alternative, Clause, Dashboard, Measure, Widget, wording};

use self::drafter::Drafter;
use self::parts::Part;
use super::english::cue::{Cue, Verb};
use super::english::message::Message;
use super::english::words::{distinct, tokenise};
use super::link::glossary::Glossary;
use super::schema::Refusal;
use super::schema::tables::Tables;
use crate::{Brief, Draft, PortError};

/// Longer messages, and longer parts of one, are refused. That bounds the time that a search takes.
const MOST_WORDS: usize = 400;
const MOST_WORDS_IN_A_PART: usize = 90;
const MOST_PARTS: usize = 24;
const MOST_OFFERS: usize = 3;

/// Why a part was not followed, and the ways forward.
pub struct Setback {
    reason: Refusal,
    offers: Vec<Alternative>,
}

impl<T: Into<Refusal>> From<T> for Setback {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), offers: Vec::new() }
    }
}

/// Each part works on a copy of the draft, so a part that is refused changes nothing.
pub async fn work_through<'a>(
    brief: &Brief<'_>,
    mut drafter: Drafter<'a>,
    tables: &'a Tables,
) -> Result<Draft, PortError> {
    if noting::follow(&mut drafter, brief.text) {
        return Ok(drafter.finish());
    }
    let parts = Some(brief.text)
        .filter(|text| tokenise(text).len() <= MOST_WORDS)
        .map(|text| parts::split(&Message::new(text)));
    let is_short = |parts: &Vec<Part>| {
        parts.len() <= MOST_PARTS && parts.iter().all(|part| tokenise(part.text).len() <= MOST_WORDS_IN_A_PART)
    };
    let Some(parts) = parts.filter(is_short) else {
        drafter.draft.unmet.push(format!(
            "The message is too long to follow. Ask for one thing at a time, in up to {MOST_WORDS_IN_A_PART} words."
        ));
        return Ok(drafter.finish());
    };
    let glossaries = values::glossaries(brief, tables).await?;
    for part in parts {
        let mut trial = drafter.clone();
        let outcome = match follow(&mut trial, &part, &glossaries, tables).await? {
            Ok(()) => {
                check_rows(&drafter.draft.dashboard, &trial.draft.dashboard, tables).await?.map_err(Setback::from)
            }
            setback => setback,
        };
        // An alternative stands for the whole message.
        let (before, after) = (&brief.text[..part.start], &brief.text[part.start + part.text.len()..]);
        let in_place = |alternative: &mut Alternative| {
            let rest = [
                before.trim_end_matches(|letter: char| !letter.is_alphanumeric() && !"\"”)]%".contains(letter)),
                &alternative.ask,
                after.trim_start_matches([' ', ',', ';', '.', '?', '!', '\n']),
            ];
            alternative.ask = rest.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("; ");
        };
        match outcome {
            Ok(()) => {
                let phrases =
                    trial.draft.read_as[drafter.draft.read_as.len()..].iter_mut().flat_map(|read| &mut read.phrases);
                phrases.flat_map(|phrase| &mut phrase.alternatives).for_each(in_place);
                drafter = trial;
            }
            Err(Setback { reason, mut offers }) => {
                // A later "it" meant what was refused, and must not fall on another chart.
                drafter.focus = None;
                drafter.draft.unmet.push(format!("“{}”: {reason}.", part.text));
                offers.iter_mut().for_each(in_place);
                drafter.draft.offers.extend(offers);
                drafter.draft.offers.truncate(MOST_OFFERS);
            }
        }
    }
    Ok(drafter.finish())
}

async fn follow<'a>(
    drafter: &mut Drafter<'a>,
    part: &Part<'_>,
    glossaries: &[Glossary<'a>],
    tables: &'a Tables,
) -> Result<Result<(), Setback>, PortError> {
    let Some(text) = commands::take_theme(drafter, &Message::new(part.text)) else { return Ok(Ok(())) };
    let message = Message::new(&text);
    if accounting::asks_why(&text) {
        return accounting::follow(drafter, &text, glossaries, tables).await;
    }
    if part.is_removal
        || parts::is_a_removal(&message)
        || message.opens_with(Cue::Verb(Verb::Rename)) && !drafter.draft.dashboard.widgets.is_empty()
    {
        return Ok(follow_at_once(drafter, &message, part.is_removal, glossaries));
    }
    let about_the_whole =
        dividing::follow(drafter, &message).or_else(|| periods::follow(drafter, &message, glossaries));
    if let Some(outcome) = about_the_whole.or_else(|| targeting::follow(drafter, &message)) {
        return Ok(outcome.map_err(Setback::from));
    }
    if summarising::is_asked(&message, drafter) && drafter.draft.dashboard.widgets.iter().any(Widget::has_numbers) {
        return Ok(summarising::add(drafter).map_err(Setback::from));
    }
    if let Some(subject) = design::request(&message, drafter) {
        let (is_summary, before) = (summarising::is_asked(&message, drafter), drafter.draft.dashboard.clone());
        let outcome =
            design::follow(drafter, if is_summary { "" } else { &subject }, part.text, glossaries, tables).await;
        if is_summary && drafter.draft.dashboard.widgets.iter().any(|widget| !widget.style.summary.is_empty()) {
            drafter
                .draft
                .dashboard
                .widgets
                .retain(|widget| before.widget(&widget.id).is_some() || !widget.style.summary.is_empty());
            drafter.draft.rationale =
                "The summary is of the figures that a dashboard of this data would lead with.".to_owned();
        }
        return outcome;
    }
    if forecasting::is_asked(&message, drafter) {
        return forecasting::follow(drafter, &message, glossaries, tables).await;
    }
    let Some(rest) = periods::for_all_dates(&text, drafter) else {
        return Ok(follow_at_once(drafter, &message, false, glossaries));
    };
    let outcome = if sketching::is_bare(drafter, &rest) {
        Ok(())
    } else {
        follow_at_once(drafter, &Message::new(&rest), false, glossaries)
    };
    let Some(widget) = drafter.focus.as_ref().and_then(|id| drafter.draft.dashboard.widget_mut(id)) else {
        return Ok(outcome.and(Err("Select a widget first, or say “set the period to all dates”".into())));
    };
    widget.query.all_dates = true;
    Ok(outcome)
}

/// Whatever needs no trial query.
fn follow_at_once<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message,
    is_removal: bool,
    glossaries: &[Glossary<'a>],
) -> Result<(), Setback> {
    match commands::follow(drafter, message, is_removal, glossaries) {
        Some(outcome) => Ok(outcome?),
        None if presenting::list(drafter, message, glossaries) => Ok(()),
        None => presenting::map(drafter, message, glossaries)
            .unwrap_or_else(|| requests::follow(drafter, message, glossaries)),
    }
}

/// Refuses new fixed filters that leave no rows, since a zero there would read as an answer.
async fn check_rows(before: &Dashboard, after: &Dashboard, tables: &Tables) -> Result<Result<(), Refusal>, PortError> {
    let narrowed = after.widgets.iter().filter(|widget| {
        !widget.query.filters.is_empty()
            && before.widget(&widget.id).is_none_or(|old| old.query.filters != widget.query.filters)
    });
    let counts = narrowed.map(|widget| {
        let mut count = widget.query.asking(Vec::new(), vec![Measure::row_count()]);
        // An answer may never stand alone in a cell.
        let dataset = tables.datasets().iter().find(|dataset| dataset.id == count.dataset);
        let is_on_list =
            |clause: &Clause| dataset.and_then(|it| it.column(clause.field.column())?.meaning.list()).is_some();
        count.filters.retain(|condition| !condition.clause().is_some_and(is_on_list));
        // That no row lacks a match, or that no group passes a test, is an answer.
        count.filters.retain(|condition| condition.leaves().iter().all(|leaf| leaf.clause().is_some()));
        count.among.clear();
        count
    });
    for count in distinct(counts) {
        if tables.query(&count).await?.figure() == Some(0.0) {
            let conditions = wording::listed(count.filters.iter().map(|clause| clause.describe()), "and");
            return Ok(Err(format!("There are no rows where {conditions}. Widen it or check the value")));
        }
    }
    Ok(Ok(()))
}
