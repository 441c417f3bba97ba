//! Chooses the dataset that some words are about, and looks up the values that its profile leaves out.

use std::cmp::Reverse;

use chalkline_spec::{Column, DataType, Dimension, LookUp, Measure, Query, Sort, wording};
use chrono::NaiveDate;

use super::bench::Bench;
use super::catalogue::{Catalogue, EXACT, Phrase};
use super::cue::Cue;
use super::link::link;
use super::reading::Refusal;
use super::sentence::{Sentence, Term};
use super::words::tokenise;
use super::{calculations, columns, conditions, senses};
use crate::{Inspector, PortError};

/// The most values of one column that a request is compared with.
const MOST_VALUES: u32 = 20_000;

/// One catalogue for each dataset. Rare values are fetched only if the text may name one.
pub async fn catalogues<'a>(text: &str, inspector: &'a Inspector) -> Result<Vec<Catalogue<'a>>, PortError> {
    let (mut catalogues, mut read) = (Vec::new(), Vec::new());
    for dataset in inspector.datasets() {
        let mut catalogue = Catalogue::new(dataset);
        let may_name_value = link(text, &catalogue).pieces.iter().any(|piece| match piece.term {
            Term::Cue(_) | Term::Measure(_) => piece.score < 0.55,
            Term::Columns(_) | Term::Rows => piece.score < 0.85,
            _ => !matches!(piece.term, Term::Number(_)),
        });
        let is_cut_short = |column: &&Column| {
            column.data_type == DataType::Text && column.profile.distinct > column.profile.common.len() as u64
        };
        for column in dataset.columns.iter().filter(is_cut_short).filter(|_| may_name_value) {
            let all = Query::new(dataset.id.clone(), vec![Dimension::of(&column.name)], vec![Measure::row_count()]);
            let table = inspector.query(&Query { sort: Sort::Largest, limit: Some(MOST_VALUES), ..all }).await?;
            let of_all =
                if table.is_cut_short() { format!(" of {}", wording::number(table.groups)) } else { String::new() };
            read.push(format!("{}: {}{of_all}", column.name, wording::counted(table.rows.len(), "value")));
            catalogue.learn(column, table.rows.into_iter().filter_map(|row| row.into_iter().next()));
        }
        catalogues.push(catalogue);
    }
    if !read.is_empty() {
        let title = format!("Looked for your words among the values of {}", wording::counted(read.len(), "column"));
        let reasoning = "A profile holds only the most common values, and a request may name any.".to_owned();
        inspector.report(LookUp { title, reasoning, result: read }).await?;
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
    let dashboard = &bench.draft.dashboard;
    let focus = bench.focus.as_ref().and_then(|id| dashboard.widget(id));
    let fit = |sentence: &Sentence| {
        let dataset = sentence.catalogue.dataset;
        let unknown = sentence.pieces.iter().filter(|piece| piece.term == Term::Unknown).count();
        let tokens = tokenise(text);
        let is_named = (1..=3).flat_map(|length| tokens.windows(length)).any(|run| {
            let fit = sentence.catalogue.own_fit(&Phrase::new(run));
            fit.is_some_and(|fit| fit >= 0.8 || run[0].word.len() <= 3 && fit == 0.7)
        });
        let is_focus = focus.is_some_and(|widget| widget.query.dataset == dataset.id);
        let is_shown = dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id);
        let doubt: f64 = sentence
            .pieces
            .iter()
            .filter(|piece| !matches!(piece.term, Term::Cue(_)))
            .map(|piece| EXACT - piece.score)
            .sum();
        (Reverse(unknown), is_named, is_focus, is_shown, Reverse((doubt * 5.0) as u32))
    };
    let mut readings: Vec<_> =
        catalogues.iter().map(|catalogue| link(text, catalogue)).map(|sentence| (fit(&sentence), sentence)).collect();
    // Among equals, the table with the most to chart wins, and then the one loaded first.
    let richness = |sentence: &Sentence| {
        let dataset = sentence.catalogue.dataset;
        let has = |test: fn(&Column) -> bool| dataset.columns.iter().any(test);
        (has(columns::is_quantity), has(columns::is_time), dataset.rows)
    };
    readings.sort_by_key(|(fit, sentence)| Reverse((*fit, richness(sentence))));
    let (best, mut sentence) = readings.first().cloned()?;

    let dataset = sentence.catalogue.dataset;
    let siblings = columns::siblings(bench.datasets, dataset);
    let rivals = readings
        .iter()
        .filter(|(fit, other)| *fit == best && siblings.iter().any(|sibling| sibling.id == other.catalogue.dataset.id));
    let rivals: Vec<&String> = rivals.map(|(_, other)| &other.catalogue.dataset.name).collect();
    let doubt = (!rivals.is_empty()).then(|| {
        let names = wording::listed([&dataset.name].into_iter().chain(rivals), "and");
        format!("{names} all fit, and tables cannot be combined yet. Name one")
    });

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
                "“{words}” is in {there}, not in {}, and tables cannot be joined yet",
                dataset.name
            ));
        }
    }
    senses::settle(&mut sentence);
    conditions::reduce(&mut sentence, today);
    calculations::reduce(&mut sentence);
    Some((sentence, doubt))
}
