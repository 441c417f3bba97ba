//! The query engine. A summariser filters, groups and aggregates; what follows works on the groups alone.

mod among;
mod arrange;
mod cube;
mod earlier;
mod figure;
mod leading;
mod load;
mod lower;
mod overalls;
mod plain;
mod ranking;
mod resolve;
mod scan;
mod sql;
mod summary;
mod table;
mod trailing;

use std::sync::Arc;

use chalkline_spec::{Catalog, Query, Table};
use polars::prelude::{Column, IdxCa, IntoLazy, col};

use self::cube::Cube;
pub use self::lower::time_between;
use self::resolve::ResolvedQuery;
use self::scan::Scan;
pub use self::sql::time_between as time_between_in_database;
use self::summary::Summariser;
use self::table::table;
use crate::engine::Shared;
use crate::remote::{self, Remote};
use crate::{QueryError, Shortcuts, check};

type Checked<'a> = Result<(Query, ResolvedQuery<'a>), QueryError>;

/// `catalog` must be extended for the query.
fn checked<'a>(shared: &Shared, catalog: &'a Catalog, query: &Query) -> Checked<'a> {
    let query = check::checked(catalog, query)?;
    let resolved = resolve::resolve(catalog, &query, &among::narrowed(shared, catalog, &query)?)?;
    Ok((query, resolved))
}

pub fn answer(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<Table, QueryError> {
    answer_all(shared, catalog, std::slice::from_ref(query)).remove(0)
}

pub fn answer_all(shared: &Shared, catalog: &Catalog, queries: &[Query]) -> Vec<Result<Table, QueryError>> {
    with_checked(shared, catalog, queries, |all| {
        // Each query that this failure concerns meets it again, and reports it.
        let cubes = &cubes_for(shared, &all).unwrap_or_default();
        let answer = |(query, resolved)| table(Summariser { shared: &shared.for_part(), cubes }, &query, &resolved);
        all.into_iter().map(|checked| checked.and_then(answer)).collect()
    })
}

pub fn prepare(shared: &Shared, catalog: &Catalog, queries: &[Query]) -> Result<(), QueryError> {
    if shared.shortcuts != Shortcuts::PreAggregates {
        return Ok(());
    }
    with_checked(shared, catalog, queries, |all| cubes_for(shared, &all).map(drop))
}

fn with_checked<T>(shared: &Shared, catalog: &Catalog, queries: &[Query], work: impl FnOnce(Vec<Checked>) -> T) -> T {
    let catalogs: Vec<_> = queries.iter().map(|query| catalog.extended(query)).collect();
    work(queries.iter().zip(&catalogs).map(|(query, catalog)| checked(shared, catalog, query)).collect())
}

fn cubes_for(shared: &Shared, queries: &[Checked]) -> Result<Vec<Arc<Cube>>, QueryError> {
    let resolved = || queries.iter().flatten().map(|(_, resolved)| resolved);
    let overall = resolved().flat_map(|resolved| &resolved.overalls).flat_map(|overall| &overall.scans);
    cube::prepare(shared, resolved().flat_map(|resolved| &resolved.scans).chain(overall))
}

/// `catalog` must be extended for the query.
fn filtering<'a>(shared: &Shared, catalog: &'a Catalog, query: &Query) -> Result<Scan<'a>, QueryError> {
    Scan::of(catalog, &among::narrowed(shared, catalog, &check::checked(catalog, query)?)?)
}

/// The rows of a table in a database that pass the query's filters, with the `further` columns after their own.
pub fn passing_in_database(
    shared: &Shared,
    remote: &Remote,
    catalog: &Catalog,
    query: &Query,
    further: &[String],
) -> Result<Remote, QueryError> {
    let catalog = catalog.extended(query);
    let mut scan = filtering(shared, &catalog, query)?;
    let inputs = further.iter().map(|name| scan.column(name)).collect::<Result<Vec<_>, _>>()?;
    let source = sql::Source::of(&shared.store, remote, &scan)?;
    let column = |(input, place): (usize, usize)| format!(", {} AS {}", source.row.inputs[input], remote::name(place));
    let further: String = inputs.into_iter().zip(scan.dataset.columns.len()..).map(column).collect();
    Ok(remote.with_sql(format!("SELECT t0.*{further} {}", source.passing(&Vec::from_iter(&scan.filters))?)))
}

/// Every row's value in a column that the query looks up or works out.
pub fn further_column(shared: &Shared, catalog: &Catalog, query: &Query, name: &str) -> Result<Column, QueryError> {
    let catalog = catalog.extended(query);
    let unfiltered = Query { filters: Vec::new(), within: Vec::new(), among: Vec::new(), ..query.clone() };
    let mut scan = filtering(shared, &catalog, &unfiltered)?;
    let input = scan.column(name)?;
    load::input(shared, &scan.inputs[input], scan.height)
}

/// The numbers of the rows that pass the query's filters, in file order.
pub fn passing(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<IdxCa, QueryError> {
    let catalog = catalog.extended(query);
    let mut scan = filtering(shared, &catalog, query)?;
    let numbers = lower::input_name(scan.own_row_numbers());
    let rows = lower::rows(load::frame(shared, &scan)?.lazy(), &scan, &scan.filters)?;
    Ok(rows.select([col(&numbers)]).collect()?.column(&numbers)?.idx()?.clone())
}
