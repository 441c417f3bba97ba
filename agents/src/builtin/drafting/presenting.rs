//! Follows requests for a map, or for a list of rows.

use chalkline_spec::meaning::Place;
use chalkline_spec::{Calculation, Column, Dataset, Dimension, Kind, Order, Query, Role, Sorted, Style, Widget};

use super::Setback;
use super::bench::Bench;
use super::design::amounts;
use super::sketching::{is_bare, is_in_data, sketch, without};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::distinct;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{columns, prominence};
use crate::builtin::widget::chart::{self, UNPLACED};
use crate::builtin::widget::outline::Look;

const LISTED_COLUMNS: usize = 7;
const ROWS: [&str; 6] = ["list", "rows", "records", "details", "individual", "detail"];

/// Nothing, unless the words ask for a new map. A change to a widget is read as any other is.
pub fn map<'a>(bench: &mut Bench<'a>, message: &Message, glossaries: &[Glossary<'a>]) -> Option<Result<(), Setback>> {
    let at = message.find(Cue::Kind(Kind::Map)).filter(|at| !is_in_data(bench, &message.pieces[*at]))?;
    let is_beside = |index: usize, piece: &Piece| {
        let is_small = piece.is_glue()
            || matches!(
                &*piece.words,
                "on" | "as" | "of" | "showing" | "world" | "us" | "point" | "bubble" | "choropleth" | "map"
            );
        index == at
            || is_small
                && (index.min(at)..index.max(at)).len() <= 3
                && message.pieces[index.min(at) + 1..index.max(at)].iter().all(|it| {
                    it.is_glue() || it.words.len() <= 5 && it.cues.is_empty() && matches!(&*it.words, "world" | "us")
                })
    };
    let rest = without(message, is_beside);
    let is_change = message.has(Cue::It) || super::reference::find(bench, message).is_some();
    if is_change && !bench.draft.dashboard.widgets.is_empty() {
        return None;
    }
    let mut attempt = || {
        let has_places = |dataset: &&Dataset| {
            dataset.columns.iter().any(|column| column.meaning.place.is_some_and(|it| it != Place::Longitude))
        };
        let query =
            match bench.datasets.iter().filter(has_places).max_by_key(|it| it.rows).filter(|_| is_bare(bench, &rest)) {
                Some(dataset) => Query::new(dataset.id.clone(), Vec::new(), amounts::likeliest(dataset)[..1].to_vec()),
                None => sketch(bench, &rest, "map of {}", glossaries)?.query,
            };
        let dataset = bench.dataset(&query.dataset).ok_or("Its data is no longer loaded. Add the file again")?;
        let look = Look {
            kind: Some(Kind::Map),
            limit: query.limit,
            sort: query.limit.map(|_| query.sort),
            ..Look::default()
        };
        let (widget, doubts) = chart::shape(dataset, query, look)?;
        bench.assume(doubts);
        add(bench, widget, message);
        Ok(())
    };
    Some(attempt())
}

/// Says whether the words ask to see some rows, where the rest of them would only count those.
pub fn list<'a>(bench: &mut Bench<'a>, message: &Message, glossaries: &[Glossary<'a>]) -> bool {
    let is_word = |piece: &Piece| ROWS.contains(&&*piece.words) && !is_in_data(bench, piece);
    let is_counted = |piece: &Piece| {
        piece.cues.iter().any(|cue| cue.groups() || matches!(cue, Cue::Count | Cue::Aggregate(_) | Cue::Share))
    };
    let opens = message.pieces.iter().take(6).any(|piece| is_word(piece) && piece.words == "list");
    let is_shown = message.pieces.iter().any(is_word)
        && message.pieces.iter().take(3).any(|piece| piece.words.starts_with("show"));
    if !opens && !is_shown || message.pieces.iter().any(is_counted) {
        return false;
    }
    let (mut trial, rest) = (bench.clone(), without(message, |_, piece| is_word(piece) && piece.words == "list"));
    let Ok(Widget { query, .. }) = sketch(&mut trial, &rest, "list {}", glossaries) else { return false };
    let Some(dataset) = bench.dataset(&query.dataset).filter(|_| query.dimensions.is_empty()) else { return false };
    if !matches!(&query.measures[..], [only] if only.calculation == Calculation::rows()) {
        return false;
    }
    let keys =
        dataset.meaning.key().iter().filter_map(|name| dataset.column(name)).filter(|key| key.role == Role::Identifier);
    let time = columns::main_time(dataset).filter(|time| time.data_type.is_date());
    let varies = |column: &&Column| {
        !query
            .clauses()
            .any(|it| it.field.column() == column.name && it.test.listed().is_some_and(|keys| keys.len() == 1))
    };
    let tested = query.filters.iter().flat_map(|condition| condition.columns()).filter_map(|name| dataset.column(name));
    let named = columns::own(dataset)
        .iter()
        .filter(|it| {
            it.role != Role::Measure
                && (columns::is(&it.name, Trait::Entity) && !columns::is(&it.name, Trait::Kind)
                    || columns::is(&it.name, Trait::Dealings)
                    || columns::is(&it.name, Trait::Cut))
                && !it.data_type.is_date()
        })
        .take(4);
    let amount = prominence::main_amount(dataset);
    let first = keys.take(1).chain(columns::name_of_rows(dataset)).chain(time).chain(tested).chain(named);
    let all = first
        .chain(prominence::categories(dataset))
        .chain(columns::own(dataset))
        .filter(varies)
        .filter(|it| Some(*it) != amount);
    let shown: Vec<&Column> =
        distinct(all).into_iter().take(LISTED_COLUMNS - usize::from(amount.is_some())).chain(amount).collect();
    let newest = shown
        .iter()
        .position(|column| Some(*column) == time)
        .map(|place| Order { by: Sorted::Key(place), descending: true });
    let dimensions: Vec<Dimension> = shown.iter().map(|column| Dimension::of(&column.name)).collect();
    if dimensions.is_empty() {
        return false;
    }
    let query = Query { dimensions, measures: vec![amounts::rows(dataset)], order: Vec::from_iter(newest), ..query };
    let style = Style { lists_rows: true, ..Style::default() };
    *bench = trial;
    add(
        bench,
        Widget {
            id: "".into(),
            title: String::new(),
            kind: Kind::Table,
            query,
            comparison: None,
            style,
            layout: UNPLACED,
        },
        message,
    );
    true
}

fn add(bench: &mut Bench, widget: Widget, message: &Message) {
    bench.explain(&format!("“{}” is answered by one {}: {}.", message.text, widget.kind.noun(), widget.describe()));
    bench.focus = Some(bench.add(widget, format!("You asked: “{}”.", message.text)));
}
