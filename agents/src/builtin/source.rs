//! Chooses the dataset that some words are about, and looks up the values that its profile leaves out.

use std::cmp::Reverse;
use std::collections::HashMap;

use chalkline_spec::{Column, DataType, Derived, Dimension, LookUp, Measure, Query, Sort, wording};
use chrono::NaiveDate;

use super::bench::Bench;
use super::catalogue::{Catalogue, EXACT, Phrase};
use super::cue::{Cue, Link, Verb};
use super::link::link;
use super::reading::Refusal;
use super::sentence::{Piece, Sentence, Term};
use super::tables::{Tables, source_column};
use super::vocabulary::Trait;
use super::words::tokenise;
use super::{calculations, columns, conditions, senses};
use crate::PortError;

/// The most values of one column that a request is compared with.
const MOST_VALUES: u32 = 20_000;

/// One catalogue for each dataset. Rare values are fetched only if the text may name one.
pub async fn catalogues<'a>(text: &str, tables: &'a Tables) -> Result<Vec<Catalogue<'a>>, PortError> {
    let (mut catalogues, mut read, mut fetched) = (Vec::new(), Vec::new(), HashMap::new());
    for dataset in tables.datasets() {
        let mut catalogue = Catalogue::new(dataset);
        catalogue.choices = tables.choices.clone();
        let may_name_value = link(text, &catalogue).pieces.iter().any(|piece| match piece.term {
            Term::Cue(_) | Term::Measure(_) => piece.score < 0.55,
            Term::Columns(_) | Term::Rows => piece.score < 0.85,
            _ => !matches!(piece.term, Term::Number(_)),
        });
        let is_cut_short = |column: &&Column| {
            column.data_type == DataType::Text && column.profile.distinct > column.profile.common.len() as u64
        };
        for column in dataset.columns.iter().filter(is_cut_short).filter(|_| may_name_value) {
            let (holder, name) = columns::origin(dataset, column);
            if !fetched.contains_key(&(holder, name)) {
                let all = Query::new(holder.clone(), vec![Dimension::of(name)], vec![Measure::row_count()]);
                let table =
                    tables.inspector.query(&Query { sort: Sort::Largest, limit: Some(MOST_VALUES), ..all }).await?;
                let of_all =
                    if table.is_cut_short() { format!(" of {}", wording::number(table.groups)) } else { String::new() };
                read.push(format!("{name}: {}{of_all}", wording::counted(table.rows.len(), "value")));
                fetched.insert((holder, name), table);
            }
            catalogue.learn(column, fetched[&(holder, name)].rows.iter().filter_map(|row| row.first().cloned()));
        }
        catalogues.push(catalogue);
    }
    if !read.is_empty() {
        let title = format!("Looked for your words among the values of {}", wording::counted(read.len(), "column"));
        let reasoning = "A profile holds only the most common values, and a request may name any.".to_owned();
        tables.inspector.report(LookUp { title, reasoning, result: read }).await?;
    }
    Ok(catalogues)
}

/// The text read against the dataset that it fits best, and whether another of the same shape fits as well.
pub fn understand<'a>(
    text: &'a str,
    catalogues: &'a [Catalogue<'a>],
    bench: &Bench,
    today: NaiveDate,
) -> Option<(Sentence<'a>, Option<Refusal>)> {
    let mut readings: Vec<_> = catalogues
        .iter()
        .map(|catalogue| link(text, catalogue))
        .map(|sentence| (Fit::of(&sentence, bench), sentence))
        .collect();
    // Among equals, the table with the most to chart wins, and then the one loaded first.
    let richness = |sentence: &Sentence| {
        let dataset = sentence.catalogue.dataset;
        let has = |test: fn(&Column) -> bool| columns::own(dataset).iter().any(test);
        (has(columns::is_quantity), columns::main_time(dataset).is_some(), dataset.rows)
    };
    readings.sort_by_key(|(fit, sentence)| Reverse((*fit, richness(sentence))));
    let (best, mut sentence) = readings.first().cloned()?;
    let dataset = sentence.catalogue.dataset;
    let siblings = bench.siblings(dataset);
    let rivals = readings
        .iter()
        .filter(|(fit, other)| *fit == best && siblings.iter().any(|sibling| sibling.id == other.catalogue.dataset.id));
    let rivals: Vec<&String> = rivals.map(|(_, other)| &other.catalogue.dataset.name).collect();
    let doubt = (!rivals.is_empty())
        .then(|| format!("{} all fit. Name one", wording::listed([&dataset.name].into_iter().chain(rivals), "and")));
    let doubt = doubt.or_else(|| mixes_versions(&sentence, bench));
    let elsewhere = |span| {
        readings.iter().skip(1).find(|(_, other)| {
            other.pieces.iter().any(|piece| {
                piece.span == span && piece.score > 0.85 && matches!(piece.term, Term::Columns(_) | Term::Values(_))
            })
        })
    };
    let is_dashboard = sentence.has(Cue::Dashboard);
    for piece in sentence.pieces.iter_mut().filter(|piece| piece.term == Term::Unknown && !is_dashboard) {
        if let Some((_, other)) = elsewhere(piece.span.clone()) {
            let (words, there) = (&piece.words, &other.catalogue.dataset.name);
            piece.term = Term::Refused(format!(
                "“{words}” is in {there}, not in {}, and no relationship leads from one to the other. Relate them in the Data view",
                dataset.name
            ));
        }
    }
    senses::settle(&mut sentence);
    conditions::reduce(&mut sentence, today);
    calculations::reduce(&mut sentence);
    Some((sentence, doubt))
}

/// How well some words fit one dataset. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    unknown: Reverse<usize>,
    /// A table that has been put into a better shape gives way to that shape.
    is_current: bool,
    /// A change to a chart stays on its data if it can, or else moves to a table that looks that data up.
    stays: (bool, bool),
    guessed: Reverse<usize>,
    is_named: bool,
    /// So that a table's own figures come from all of its rows, and not just from those that another refers to.
    hops: Reverse<usize>,
    is_focus: bool,
    is_shown: bool,
    doubt: Reverse<u32>,
    is_reshaped: bool,
}

impl Fit {
    fn of(sentence: &Sentence, bench: &Bench) -> Self {
        let (dataset, dashboard) = (sentence.catalogue.dataset, &bench.draft.dashboard);
        let linked = || sentence.pieces.iter().filter(|piece| !matches!(piece.term, Term::Cue(_)));
        let tokens = tokenise(sentence.text);
        let is_reshaped = bench.reshapings.iter().any(|derived| derived.id == dataset.id);
        let is_named = !is_reshaped
            && (1..=3).flat_map(|length| tokens.windows(length)).any(|run| {
                let fit = sentence.catalogue.own_fit(&Phrase::new(run));
                fit.is_some_and(|fit| fit >= 0.8 || run[0].word.len() <= 3 && fit == 0.7)
            });
        let focus = bench.focus.as_ref().and_then(|id| dashboard.widget(id));
        let is_focus = focus.is_some_and(|widget| widget.query.dataset == dataset.id);
        let is_shown = dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id);
        let is_change = sentence.has_any(|term| {
            matches!(
                term,
                Term::Cue(Cue::It | Cue::Instead | Cue::InsteadOf | Cue::Filter | Cue::Link(Link::Only | Link::Split))
            )
        }) || matches!(
            sentence.cue(0),
            Some(
                Cue::Sort
                    | Cue::Link(Link::By | Link::Of | Link::Not)
                    | Cue::Verb(Verb::Remove | Verb::Replace | Verb::Change | Verb::Make | Verb::Move | Verb::Rename)
            )
        ) || !sentence.has_any(|term| matches!(term, Term::Columns(_) | Term::Measure(_) | Term::Rows));
        let hops = |piece: &Piece| match &piece.term {
            Term::Columns(found) => found.iter().map(|column| columns::hops(dataset, column)).min(),
            Term::Values(found) => found.iter().map(|(column, _)| columns::hops(dataset, column)).min(),
            _ => None,
        };
        let is_superseded = |derived: &Derived| {
            derived.inputs().contains(&&dataset.id) && (source_column(derived).is_none() || derived.steps.len() > 1)
        };
        Self {
            unknown: Reverse(linked().filter(|piece| piece.term == Term::Unknown).count()),
            is_current: is_shown && is_change || !bench.reshapings.iter().any(is_superseded),
            stays: (
                is_change && (is_focus || is_shown && focus.is_none()),
                is_change && focus.is_some_and(|widget| dataset.path_to(&widget.query.dataset).is_some()),
            ),
            guessed: Reverse(linked().filter(|piece| piece.score < 0.8).count()),
            is_named,
            hops: Reverse(linked().filter_map(hops).sum()),
            is_focus,
            is_shown,
            doubt: Reverse((linked().map(|piece| EXACT - piece.score).sum::<f64>() * 5.0) as u32),
            is_reshaped,
        }
    }
}

/// A stack of budget and actual has no total: the words must keep its parts apart.
fn mixes_versions(sentence: &Sentence, bench: &Bench) -> Option<Refusal> {
    let dataset = sentence.catalogue.dataset;
    let source = dataset.column(source_column(bench.reshapings.iter().find(|derived| derived.id == dataset.id)?)?)?;
    let names: Vec<String> = source.profile.common.iter().map(|common| common.value.to_string()).collect();
    let version =
        |name: &String| columns::stems(name).into_iter().filter(|stem| Trait::Scenario.has(stem)).collect::<Vec<_>>();
    let are_versions = names.windows(2).any(|pair| version(&pair[0]) != version(&pair[1]));
    let keeps_apart = sentence.has_any(|term| match term {
        Term::Columns(found) => found.contains(&source),
        Term::Values(found) => found.iter().any(|(column, _)| *column == source),
        _ => false,
    });
    let is_shown = bench.draft.dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id);
    (are_versions && !keeps_apart && !(is_shown && sentence.has(Cue::It))).then(|| {
        format!(
            "{} are versions of the same figures, and must not be added together. Name one, or add “by {}”",
            wording::listed(&names, "and"),
            source.name.to_lowercase()
        )
    })
}
