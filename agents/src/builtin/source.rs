//! Chooses the dataset that some words are about, and looks up the values that its profile leaves out.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use chalkline_spec::{Column, DataType, Dimension, LookUp, Measure, Query, Sort, wording};
use chrono::NaiveDate;

use super::bench::Bench;
use super::catalogue::{Catalogue, EXACT};
use super::cue::Cue;
use super::fit::Fit;
use super::link::link;
use super::reading::Refusal;
use super::sentence::{Piece, Sentence, Term};
use super::tables::{Tables, source_column};
use super::vocabulary::Trait;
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
            if let Entry::Vacant(place) = fetched.entry((holder, name)) {
                let all = Query::new(holder.clone(), vec![Dimension::of(name)], vec![Measure::row_count()]);
                let table =
                    tables.inspector.query(&Query { sort: Sort::Largest, limit: Some(MOST_VALUES), ..all }).await?;
                let of_all =
                    if table.is_cut_short() { format!(" of {}", wording::number(table.groups)) } else { String::new() };
                read.push(format!("{name}: {}{of_all}", wording::counted(table.rows.len(), "value")));
                place.insert(table);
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
    let mut sentences: Vec<Sentence> = catalogues.iter().map(|catalogue| link(text, catalogue)).collect();
    // "amount" is an idle word only while no table has a quantity of that name.
    let is_quantity = |piece: &&Piece| {
        piece.score >= EXACT
            && matches!(&piece.term, Term::Columns(found) if found.iter().any(|column| columns::is_quantity(column)))
    };
    let named: Vec<_> = sentences
        .iter()
        .flat_map(|sentence| &sentence.pieces)
        .filter(is_quantity)
        .map(|piece| piece.span.clone())
        .collect();
    for piece in sentences.iter_mut().flat_map(|sentence| &mut sentence.pieces) {
        if piece.cue() == Some(Cue::Vague) && named.contains(&piece.span) {
            piece.term = Term::Unknown;
        }
    }
    let mut readings: Vec<_> = sentences.into_iter().map(|sentence| (Fit::of(&sentence, bench), sentence)).collect();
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
