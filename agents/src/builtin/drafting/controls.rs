//! Adds and removes filter controls.

use chalkline_spec::{Ask, Column, Condition, Need, Widget, wording};

use super::drafter::Drafter;
use super::topic::Topic;
use crate::builtin::english::cue::{Cue, Verb};
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::words::distinct;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{Refusal, columns, prominence};

/// What the words name, besides the control itself.
fn topic<'a>(drafter: &Drafter<'a>, words: &Message, glossaries: &[Glossary<'a>]) -> Result<Topic<'a>, Refusal> {
    let is_idle = |piece: &Piece| {
        piece.is(Cue::Filter)
            || piece.is(Cue::Dashboard)
            || piece.cues.iter().any(|cue| matches!(cue, Cue::Verb(_)))
            || matches!(&*piece.words, "range" | "control" | "controls")
    };
    let kept: Vec<&str> = words
        .pieces
        .split(is_idle)
        .filter_map(|run| words.text.get(run.first()?.span.start..run.last()?.span.end))
        .collect();
    Topic::of(&kept.join(" "), drafter, glossaries)
}

fn controlled<'a>(topic: &Topic<'a>) -> Result<Vec<&'a Column>, Refusal> {
    if let Some(measure) = topic.measures.first() {
        return Err(format!("{} is worked out, and only a column can have a filter", measure.name));
    }
    let tested = topic.conditions.iter().flat_map(Condition::columns).filter_map(|name| topic.dataset.column(name));
    Ok(distinct(topic.columns.iter().copied().chain(tested)))
}

/// Nothing, where the words name rows to keep.
pub fn add<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message,
    glossaries: &[Glossary<'a>],
) -> Option<Result<(), Refusal>> {
    let is_swap = message.opens_with(Cue::Verb(Verb::Replace)) || message.opens_with(Cue::Verb(Verb::Change));
    let pivot = (1..message.pieces.len()).find(|index| is_swap && message.says(*index, &["to", "with"]));
    let sides = message
        .find(Cue::InsteadOf)
        .map(|index| (message.part(0..index), message.from(index + 1)))
        .or(pivot.map(|pivot| (message.from(pivot + 1), message.part(0..pivot))));
    if let Some((incoming, outgoing)) = sides {
        return Some(
            remove(drafter, &outgoing, glossaries)
                .and_then(|()| add_named(drafter, &topic(drafter, &incoming, glossaries)?.whole()?, message)),
        );
    }
    match topic(drafter, message, glossaries).and_then(Topic::whole) {
        Ok(topic) if !topic.conditions.is_empty() => None,
        topic => Some(topic.and_then(|topic| add_named(drafter, &topic, message))),
    }
}

fn add_named(drafter: &mut Drafter, topic: &Topic, message: &Message) -> Result<(), Refusal> {
    let (dataset, mut named) = (topic.dataset, controlled(topic)?);
    if named.is_empty() {
        let is_free =
            |column: &&Column| drafter.draft.dashboard.filters.iter().all(|filter| filter.column != column.name);
        named.extend(prominence::categories(dataset).into_iter().find(is_free));
        let chosen = named.first().ok_or("No other column suits a filter. Name one")?;
        drafter.assume([format!("No column was named, so the filter is on {}.", chosen.name)]);
    }
    for column in named {
        if drafter.add_filter(dataset, column) {
            drafter.explain(&format!("A filter on {} narrows every chart on {}.", column.name, dataset.name));
        } else {
            drafter.assume([format!("There is already a filter on {}, so none is added.", column.name)]);
        }
        drafter.draft.asks.push(Ask {
            words: message.text.to_owned(),
            need: Need::Filter { column: columns::origin(dataset, column).1.to_owned() },
        });
    }
    drafter.assume(topic.guesses.clone());
    Ok(())
}

pub fn remove<'a>(drafter: &mut Drafter<'a>, words: &Message, glossaries: &[Glossary<'a>]) -> Result<(), Refusal> {
    let topic = topic(drafter, words, glossaries)?.whole()?;
    let mut names: Vec<String> = controlled(&topic)?.iter().map(|column| column.name.clone()).collect();
    let controls: Vec<String> = drafter.draft.dashboard.filters.iter().map(|filter| filter.column.clone()).collect();
    let fixed =
        |widget: &Widget| widget.query.clauses().map(|clause| clause.field.column().to_owned()).collect::<Vec<_>>();
    if names.is_empty() {
        let is_several = words.has(Cue::All) || words.pieces.iter().any(Piece::is_plural);
        names = if controls.is_empty() {
            distinct(drafter.draft.dashboard.widgets.iter().flat_map(fixed))
        } else {
            controls.clone()
        };
        if names.len() > 1 && !is_several {
            return Err(format!("It is not clear which filter is meant: {}. Name one", wording::listed(names, "or")));
        }
    }
    if names.is_empty() {
        drafter.assume(["There are no filters to remove.".to_owned()]);
    }
    let names_value = !topic.conditions.is_empty();
    for name in names {
        let narrowed: Vec<Widget> =
            drafter.draft.dashboard.widgets.iter().filter(|widget| fixed(widget).contains(&name)).cloned().collect();
        let dataset = topic.dataset;
        let control = dataset.column(&name).map_or(&*name, |column| columns::origin(dataset, column).1).to_owned();
        if controls.contains(&control) && !names_value {
            drafter.draft.dashboard.filters.retain(|filter| filter.column != control);
            drafter.draft.asks.retain(|ask| ask.need != Need::Filter { column: control.clone() });
        } else if narrowed.is_empty() {
            return Err(format!("There is no filter on {name} to remove"));
        } else {
            for old in narrowed {
                let mut new = old.clone();
                new.query.filters.retain(|condition| !condition.is_on(&name));
                drafter.asks.remove(&old.id);
                drafter.change(&old, new, format!("No longer narrowed by {name}."));
            }
        }
        drafter.explain(&format!("The filter on {name} is removed."));
    }
    Ok(())
}
