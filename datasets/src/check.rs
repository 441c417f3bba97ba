//! Refuses a query that has no sound answer. The engine and the evaluator see only queries that passed.

mod apart;
mod condition;
mod field;
mod keeping;
mod measure;
mod transform;
mod value;

use chalkline_spec::{Catalog, Column, Dataset, DatasetId, DatePart, Dimension, Grain, Measure, Query, Sort};

pub use self::apart::{asked_of, dataset_named};
pub use self::field::contents;
use crate::QueryError;

pub fn check(catalog: &Catalog, query: &Query) -> Result<(), QueryError> {
    checked(&catalog.extended(query), query).map(drop)
}

/// The query with each column under its current name. `catalog` must be [extended](Catalog::extended) for it.
pub fn checked(catalog: &Catalog, query: &Query) -> Result<Query, QueryError> {
    let mut query = catalog.current_query(query);
    let own = dataset(catalog, &query.dataset)?;
    let (on_itself, within) = query.within.into_iter().partition::<Vec<_>, _>(|within| within.dataset == own.id);
    query.filters.extend(on_itself.into_iter().flat_map(|within| within.filters));
    query.within = within;
    catalog.today.into_iter().for_each(|today| query.pin_to(today));
    query.filters = condition::flattened(query.filters);
    let counterparts = query.counterparts.clone();
    for measure in query.every_measure_mut() {
        apart::Matching { catalog, own, other: own, chosen: &counterparts }.conditions_in(&mut measure.calculation);
    }
    is_sound(catalog, own, &query).map_err(|error| with_cause(catalog, error))?;
    Ok(folding_only_what_is_kept(query))
}

/// Other must hold just the rows of the groups that are kept. A window needs the others too, so beside one, and under
/// `top`, nothing is folded.
fn folding_only_what_is_kept(query: Query) -> Query {
    if query.folds.is_empty() || !query.keeps_some() {
        return query;
    }
    let needs_others = |measure: &Measure| measure.transform.is_some_and(|transform| !transform.is_share());
    if query.top.is_some() || query.all_measures().any(needs_others) {
        return Query { folds: Vec::new(), ..query };
    }
    let among = query.asking_of_kept(Vec::new(), Vec::new()).among;
    Query { among, having: Vec::new(), ..query }
}

fn is_sound(catalog: &Catalog, own: &Dataset, query: &Query) -> Result<(), QueryError> {
    let ranks = matches!(query.sort, Sort::Largest | Sort::Smallest) || !query.folds.is_empty();
    if query.measures.is_empty() && (ranks || query.dimensions.is_empty()) {
        return Err(QueryError::NoMeasure);
    }
    for (index, fold) in query.folds.iter().enumerate() {
        let is_repeat = query.folds[..index].iter().any(|earlier| earlier.dimension == fold.dimension);
        if is_repeat || fold.dimension >= query.dimensions.len() {
            return Err(QueryError::FoldPosition { position: fold.dimension });
        }
    }
    value::own_columns(catalog, own, query)?;
    field::all(catalog, own, query)?;
    for within in &query.within {
        let bridge = dataset(catalog, &within.dataset)?;
        if bridge.path_to(&own.id).is_none() {
            return Err(QueryError::Unrelated { from: bridge.name.clone(), to: own.name.clone() });
        }
        condition::filters(catalog, bridge, &within.filters)?;
    }
    query.all_measures().try_for_each(|one| measure::measure(catalog, own, query, one))?;
    keeping::all(catalog, own, query)?;
    // It checks those before it in turn.
    if let Some(last) = query.among.last() {
        is_sound(catalog, own, &last.query(query, query.among.len() - 1))?;
    }
    uncontested(catalog, own, query)
}

/// A new file may bring a column under the name of a formula or a correction. Its numbers are not the ones meant.
fn uncontested(catalog: &Catalog, own: &Dataset, query: &Query) -> Result<(), QueryError> {
    for (holder, column) in query.columns_read().into_iter().filter_map(|name| own.origin(name)) {
        let is_named = |name: &String| name.to_lowercase() == column.to_lowercase();
        let mut problems = catalog.problems.iter().filter(|problem| problem.dataset == *holder);
        if let Some(problem) = problems.find(|problem| problem.name.as_ref().is_some_and(is_named)) {
            return Err(QueryError::ColumnLost { column: column.to_owned(), cause: problem.message.clone() });
        }
    }
    Ok(())
}

/// A column may be missing because its formula or its relationship has stopped working.
fn with_cause(catalog: &Catalog, error: QueryError) -> QueryError {
    let QueryError::UnknownColumn { dataset, column, .. } = &error else { return error };
    let is_named = |id: &DatasetId, name: &str| catalog.dataset(id).is_some_and(|found| found.name == name);
    let (table, source) = column.split_once('.').unwrap_or((dataset, column));
    let problem = catalog.problems.iter().find(|problem| {
        let loses = |table, name| is_named(&problem.dataset, table) && problem.name.as_deref() == Some(name);
        loses(dataset, column) || loses(table, source)
    });
    let links = catalog.links.iter().filter(|link| source != column && is_named(&link.relationship.to, table));
    let cause = problem.map(|problem| problem.message.clone()).or(links.filter_map(|link| link.broken.clone()).next());
    let column = column.clone();
    cause.map_or(error, |cause| QueryError::ColumnLost { column, cause })
}

pub fn dataset<'a>(catalog: &'a Catalog, id: &DatasetId) -> Result<&'a Dataset, QueryError> {
    catalog.dataset(id).ok_or_else(|| {
        match catalog.problems.iter().find(|problem| problem.dataset == *id && problem.name.is_none()) {
            Some(problem) => QueryError::DatasetLost { cause: problem.message.clone() },
            None => QueryError::UnknownDataset { dataset: id.to_string() },
        }
    })
}

/// An own or a looked-up column.
pub fn find<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column, QueryError> {
    dataset.column(name).ok_or_else(|| unknown(dataset, dataset.all_columns(), name))
}

/// Where one of a dataset's own columns is stored.
pub fn position(dataset: &Dataset, name: &str) -> Result<usize, QueryError> {
    let found = Column::find(dataset.columns.iter(), name);
    let position = found.and_then(|found| dataset.columns.iter().position(|column| std::ptr::eq(column, found)));
    position.ok_or_else(|| unknown(dataset, dataset.columns.iter(), name))
}

pub(crate) fn unknown<'a>(dataset: &Dataset, columns: impl Iterator<Item = &'a Column>, name: &str) -> QueryError {
    let likeness = |column: &Column| {
        let (known, wanted) = (column.name.to_lowercase(), name.to_lowercase());
        if known.ends_with(&format!(".{wanted}")) { 1.0 } else { strsim::jaro_winkler(&known, &wanted) }
    };
    // An unlike name would pass for advice to use that column.
    let nearest = columns.filter(|column| likeness(column) >= 0.8).min_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    QueryError::UnknownColumn {
        dataset: dataset.name.clone(),
        column: name.to_owned(),
        nearest: nearest.map(|column| column.name.clone()),
    }
}

/// The shortest stretch of time that a grouping of dates tells apart.
fn finest_grain(key: &Dimension) -> Grain {
    match key {
        Dimension::Period { grain, .. } => *grain,
        Dimension::Part { part: DatePart::MonthOfYear, .. } => Grain::Month,
        Dimension::Part { part: DatePart::Weekday | DatePart::Hour, .. }
        | Dimension::Column { .. }
        | Dimension::Bins { .. } => Grain::Day,
    }
}
