//! Follows requests for a map, or for a list of rows.

use chalkline_spec::meaning::Place;
use chalkline_spec::{Calculation, Column, Dataset, Dimension, Kind, Order, Query, Role, Sorted, Style, Widget};

use super::Setback;
use super::design::amounts;
use super::drafter::Drafter;
use super::sketching::{is_bare, is_in_data, sketch, without};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::{Message, Piece};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::{distinct, name_words};
use crate::builtin::link::glossary::Glossary;
use crate::builtin::schema::{columns, prominence};
use crate::builtin::widget::chart;
use crate::builtin::widget::outline::Look;

const LISTED_COLUMNS: usize = 7;
const ROWS: [&str; 6] = ["list", "rows", "records", "details", "individual", "detail"];

/// Nothing, unless the words ask for a new map. A change to a widget is read as any other is.
pub fn map<'a>(
    drafter: &mut Drafter<'a>,
    message: &Message,
    glossaries: &[Glossary<'a>],
) -> Option<Result<(), Setback>> {
    let at = message.find(Cue::Kind(Kind::Map)).filter(|at| !is_in_data(drafter, &message.pieces[*at]))?;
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
    let is_change = message.has(Cue::It) || super::reference::find(drafter, message).is_some();
    if is_change && !drafter.draft.dashboard.widgets.is_empty() {
        return None;
    }
    let mut attempt = || {
        let has_places = |dataset: &&Dataset| {
            dataset.columns.iter().any(|column| column.meaning.place.is_some_and(|it| it != Place::Longitude))
        };
        let query = match drafter
            .datasets
            .iter()
            .filter(has_places)
            .max_by_key(|it| it.rows)
            .filter(|_| is_bare(drafter, &rest))
        {
            Some(dataset) => Query::new(dataset.id.clone(), Vec::new(), amounts::likeliest(dataset)[..1].to_vec()),
            None => sketch(drafter, &rest, "map of {}", glossaries)?.query,
        };
        let dataset = drafter.dataset(&query.dataset).ok_or("Its data is no longer loaded. Add the file again")?;
        let look = Look {
            kind: Some(Kind::Map),
            limit: query.limit,
            sort: query.limit.map(|_| query.sort),
            ..Look::default()
        };
        let (widget, doubts) = chart::shape(dataset, query, look)?;
        drafter.assume(doubts);
        add(drafter, widget, message);
        Ok(())
    };
    Some(attempt())
}

/// Says whether the words ask to see some rows, where the rest of them would only count those.
pub fn list<'a>(drafter: &mut Drafter<'a>, message: &Message, glossaries: &[Glossary<'a>]) -> bool {
    let is_word = |piece: &Piece| ROWS.contains(&&*piece.words) && !is_in_data(drafter, piece);
    let is_counted = |piece: &Piece| {
        piece.cues.iter().any(|cue| cue.groups() || matches!(cue, Cue::Count | Cue::Aggregate(_) | Cue::Share))
    };
    let opens = message.pieces.iter().take(6).any(|piece| is_word(piece) && piece.words == "list");
    let is_shown = message.pieces.iter().any(is_word)
        && message.pieces.iter().take(3).any(|piece| piece.words.starts_with("show"));
    if !opens && !is_shown || message.pieces.iter().any(is_counted) {
        return false;
    }
    let rest = without(message, |_, piece| is_word(piece) && piece.words == "list");
    if let Some((dataset, named)) = only_columns(drafter, &rest) {
        return add_list(drafter, Query::new(dataset.id.clone(), Vec::new(), Vec::new()), dataset, &named, message);
    }
    let whole = [" with all columns", " with all the columns", " with every column"]
        .into_iter()
        .find_map(|end| rest.strip_suffix(end));
    let (mut trial, is_whole, rest) = (drafter.clone(), whole.is_some(), whole.unwrap_or(&rest));
    let Ok(Widget { query, .. }) = sketch(&mut trial, rest, "list {}", glossaries) else { return false };
    let Some(dataset) = drafter.dataset(&query.dataset).filter(|_| query.dimensions.is_empty()) else { return false };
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
        .filter(|it| Some(*it) != amount && !it.is_unheaded());
    let few = distinct(all).into_iter().take(LISTED_COLUMNS - usize::from(amount.is_some())).chain(amount);
    let (shown, all): (Vec<&Column>, _) = (few.collect(), columns::own(dataset));
    *drafter = trial;
    if is_whole {
        return add_list(drafter, query, dataset, &all.iter().collect::<Vec<_>>(), message);
    }
    let some = format!("It shows {} of the {} columns. Add “with all columns” for the rest.", shown.len(), all.len());
    drafter.assume((shown.len() < all.len().saturating_sub(1)).then_some(some));
    add_list(drafter, query, dataset, &shown, message)
}

/// The table and its columns, where the words are only three or more of their names.
fn only_columns<'a>(drafter: &Drafter<'a>, words: &str) -> Option<(&'a Dataset, Vec<&'a Column>)> {
    let names: Vec<Vec<String>> =
        words.split(',').flat_map(|part| part.split(" and ")).map(name_words).filter(|it| !it.is_empty()).collect();
    drafter.datasets.iter().filter(|_| names.len() > 2).find_map(|dataset| {
        let column = |name: &Vec<String>| dataset.columns.iter().find(|it| name_words(&it.name) == *name);
        Some((dataset, distinct(names.iter().map(column).collect::<Option<Vec<_>>>()?)))
    })
}

fn add_list(drafter: &mut Drafter, query: Query, dataset: &Dataset, shown: &[&Column], message: &Message) -> bool {
    let time = columns::main_time(dataset).filter(|time| time.data_type.is_date());
    let newest = shown
        .iter()
        .position(|column| Some(*column) == time)
        .map(|place| Order { by: Sorted::Key(place), descending: true });
    let dimensions: Vec<Dimension> = shown.iter().map(|column| Dimension::of(&column.name)).collect();
    let query = Query { dimensions, measures: vec![amounts::rows(dataset)], order: Vec::from_iter(newest), ..query };
    let widget = chart::unplaced(Kind::Table, query, Style { lists_rows: true, ..Style::default() });
    if !shown.is_empty() {
        add(drafter, widget, message);
    }
    !shown.is_empty()
}

fn add(drafter: &mut Drafter, widget: Widget, message: &Message) {
    drafter.explain(&format!("“{}” is answered by one {}: {}.", message.text, widget.kind.noun(), widget.describe()));
    drafter.focus = Some(drafter.add(widget, format!("You asked: “{}”.", message.text)));
}
