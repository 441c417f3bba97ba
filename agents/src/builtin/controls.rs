//! Adds and removes filter controls.

use chalkline_spec::{Ask, Column, Need, Widget, wording};

use super::bench::Bench;
use super::cue::{Cue, Link, Verb};
use super::reading::{Refusal, account_for, distinct};
use super::sentence::{Piece, Sentence, Term};
use super::{columns, dates, design};

/// The columns that a sentence about controls names.
fn controlled<'a>(sentence: &Sentence<'a>) -> Result<Vec<&'a Column>, Refusal> {
    account_for(sentence)?;
    let dataset = sentence.catalogue.dataset;
    let column = |piece: &Piece<'a>| match &piece.term {
        Term::Column(column) => Some(Ok(*column)),
        Term::Condition(clause) => dataset.column(clause.field.column()).map(Ok),
        Term::Cue(Cue::OverTime | Cue::Period(_)) => {
            Some(dates::time_column(sentence).ok_or_else(|| format!("{} has no column of dates", dataset.name)))
        }
        Term::Measure(measure) => {
            Some(Err(format!("{} is worked out, and only a column can have a filter", measure.name)))
        }
        _ => None,
    };
    Ok(distinct(sentence.pieces.iter().filter_map(column).collect::<Result<Vec<_>, _>>()?))
}

pub fn add_filters(bench: &mut Bench, sentence: &Sentence, words: &str) -> Result<(), Refusal> {
    let dataset = sentence.catalogue.dataset;
    let swap =
        sentence.find(Cue::InsteadOf).map(|index| (sentence.part(0..index), sentence.from(index + 1))).or_else(|| {
            let is_swap = matches!(sentence.cue(0), Some(Cue::Verb(Verb::Replace | Verb::Change)));
            let pivot =
                (1..sentence.pieces.len()).find(|index| is_swap && sentence.links(*index, &[Link::To, Link::Who]))?;
            Some((sentence.from(pivot + 1), sentence.part(1..pivot)))
        });
    if let Some((incoming, outgoing)) = swap {
        remove_filters(bench, &outgoing)?;
        return add_filters(bench, &incoming, words);
    }
    let mut named = controlled(sentence)?;
    if named.is_empty() {
        let is_free =
            |column: &&Column| bench.draft.dashboard.filters.iter().all(|filter| filter.column != column.name);
        named.extend(design::categories(dataset).into_iter().find(is_free));
        let chosen = named.first().ok_or("No other column suits a filter. Name one")?;
        bench.assume([format!("No column was named, so the filter is on {}.", chosen.name)]);
    }
    for column in named {
        if bench.add_filter(dataset, column) {
            bench.explain(&format!("A filter on {} narrows every chart on {}.", column.name, dataset.name));
        } else {
            bench.assume([format!("There is already a filter on {}, so none is added.", column.name)]);
        }
        bench.draft.asks.push(Ask {
            words: words.to_owned(),
            need: Need::Filter { column: columns::origin(dataset, column).1.to_owned() },
        });
    }
    bench.assume(sentence.pieces.iter().flat_map(|piece| piece.guesses.clone()));
    Ok(())
}

pub fn remove_filters(bench: &mut Bench, words: &Sentence) -> Result<(), Refusal> {
    let mut names: Vec<String> = controlled(words)?.iter().map(|column| column.name.clone()).collect();
    let controls: Vec<String> = bench.draft.dashboard.filters.iter().map(|filter| filter.column.clone()).collect();
    let fixed =
        |widget: &Widget| widget.query.clauses().map(|clause| clause.field.column().to_owned()).collect::<Vec<_>>();
    if names.is_empty() {
        let is_several = words.has(Cue::All) || words.pieces.iter().any(Piece::is_plural);
        names = if controls.is_empty() {
            distinct(bench.draft.dashboard.widgets.iter().flat_map(fixed))
        } else {
            controls.clone()
        };
        if names.len() > 1 && !is_several {
            return Err(format!("It is not clear which filter is meant: {}. Name one", wording::listed(names, "or")));
        }
    }
    if names.is_empty() {
        bench.assume(["There are no filters to remove.".to_owned()]);
    }
    let names_value = words.has_any(|term| matches!(term, Term::Condition(_)));
    for name in names {
        let narrowed: Vec<Widget> =
            bench.draft.dashboard.widgets.iter().filter(|widget| fixed(widget).contains(&name)).cloned().collect();
        let dataset = words.catalogue.dataset;
        let control = dataset.column(&name).map_or(&*name, |column| columns::origin(dataset, column).1).to_owned();
        if controls.contains(&control) && !names_value {
            bench.draft.dashboard.filters.retain(|filter| filter.column != control);
            bench.draft.asks.retain(|ask| ask.need != Need::Filter { column: control.clone() });
        } else if narrowed.is_empty() {
            return Err(format!("There is no filter on {name} to remove"));
        } else {
            for old in narrowed {
                let mut new = old.clone();
                new.query.filters.retain(|condition| !condition.is_on(&name));
                bench.asks.remove(&old.id);
                bench.change(&old, new, format!("No longer narrowed by {name}."));
            }
        }
        bench.explain(&format!("The filter on {name} is removed."));
    }
    Ok(())
}
