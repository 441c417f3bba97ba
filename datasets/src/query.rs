//! The query engine. A summariser filters, groups and aggregates; what follows works on the groups alone.

mod arrange;
mod cube;
mod earlier;
mod figure;
mod load;
mod lower;
mod plain;
mod resolve;
mod scan;
mod sql;
mod summary;

use std::sync::Arc;

use chalkline_spec::{Catalog, Lag, Operator, Query, Sort, Table, Transform, Value};
use polars::prelude::{IdxCa, IntoLazy, col};

use self::cube::Cube;
use self::earlier::Earlier;
use self::figure::{combine, work_out};
use self::resolve::{ResolvedMeasure, ResolvedQuery};
use self::scan::{Grouping, Scan, Step};
use self::summary::{Groups, Summaries, Summariser};
use crate::engine::Shared;
use crate::remote::Remote;
use crate::{QueryError, Shortcuts, check, partial};

/// What transforms need beyond a group's own summaries. Each part is empty unless a measure uses it.
#[derive(Default)]
struct Context {
    totals: Summaries,
    so_far: Groups,
    /// For each lag, one for each scan.
    earlier: Vec<(Lag, Vec<Earlier>)>,
}

type Checked<'a> = Result<(Query, ResolvedQuery<'a>), QueryError>;

fn checked<'a>(catalog: &'a Catalog, query: &Query) -> Checked<'a> {
    let query = check::checked(catalog, query)?;
    resolve::resolve(catalog, &query).map(|resolved| (query, resolved))
}

pub fn answer(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<Table, QueryError> {
    let (query, resolved) = checked(catalog, query)?;
    table(Summariser { shared, cubes: &[] }, &query, &resolved)
}

pub fn answer_all(shared: &Shared, catalog: &Catalog, queries: &[Query]) -> Vec<Result<Table, QueryError>> {
    let all: Vec<Checked> = queries.iter().map(|query| checked(catalog, query)).collect();
    // Each query that this failure concerns meets it again, and reports it.
    let cubes = &cubes_for(shared, &all).unwrap_or_default();
    let answer = |(query, resolved)| table(Summariser { shared, cubes }, &query, &resolved);
    all.into_iter().map(|checked| checked.and_then(answer)).collect()
}

pub fn prepare(shared: &Shared, catalog: &Catalog, queries: &[Query]) -> Result<(), QueryError> {
    if shared.shortcuts != Shortcuts::PreAggregates {
        return Ok(());
    }
    cubes_for(shared, &queries.iter().map(|query| checked(catalog, query)).collect::<Vec<_>>()).map(drop)
}

fn cubes_for(shared: &Shared, queries: &[Checked]) -> Result<Vec<Arc<Cube>>, QueryError> {
    cube::prepare(shared, queries.iter().flatten().flat_map(|(_, resolved)| &resolved.scans))
}

fn table(summariser: Summariser, query: &Query, resolved: &ResolvedQuery) -> Result<Table, QueryError> {
    let (scans, keys) = (&resolved.scans, &resolved.scans[0].keys);
    let mut dates = Vec::new();
    for scan in scans {
        let periods = scan.keys.first().filter(|key| matches!(key.step, Step::Period(..)));
        dates.push(periods.map(|key| load::dates(summariser.shared, scan, key.input)).transpose()?.flatten());
    }
    let transforms = || query.measures.iter().filter_map(|measure| measure.transform);

    let mut context = Context::default();
    if transforms().any(|transform| transform == Transform::ShareOfTotal) {
        context.totals = summariser.groups(scans, &[])?.into_values().next().unwrap_or_default();
    }
    let groupings = folded(summariser, query, resolved, &context)?;
    let mut groups = summariser.groups(scans, &groupings)?;
    // A key that went into Other is not a gap.
    let is_whole = groupings.first().is_some_and(|first| first.fold.is_none());
    if is_whole && matches!(query.sort, Sort::KeysAscending | Sort::KeysDescending) {
        arrange::fill_gaps(&mut groups, keys, &summary::of_nothing(scans));
    }
    if transforms().any(|transform| transform == Transform::RunningTotal) {
        context.so_far = figure::accumulated(&groups);
    }
    for lag in [Lag::PreviousPeriod, Lag::PreviousYear] {
        if transforms().any(|transform| matches!(transform, Transform::Change { against, .. } if against == lag)) {
            let periods = groups.keys().filter_map(|keys| keys.first()?.as_date()).collect();
            let each = scans.iter().zip(dates.iter().map(Option::as_ref));
            let each = each.map(|scan| earlier::earlier(summariser, scan, &periods, &groupings, lag));
            context.earlier.push((lag, each.collect::<Result<_, _>>()?));
        }
    }

    let line = |(mut keys, summaries): (Vec<Value>, Summaries)| {
        let figures: Vec<Value> = resolved.measures.iter().map(|one| context.figure(one, &keys, &summaries)).collect();
        keys.extend(figures);
        keys
    };
    let mut table: Vec<Vec<Value>> = groups.into_iter().map(line).collect();
    arrange::sort(&mut table, keys.len(), query.sort);
    let groups = table.len() as u64;
    table.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
    arrange::name_bins(&mut table, keys);
    Ok(Table {
        partial: partial::periods(query, dates.iter().flatten(), &table),
        rows: table,
        groups,
        also: Vec::new(),
    })
}

/// The rows of a table in a database that pass the query's filters.
pub fn passing_there(shared: &Shared, remote: &Remote, catalog: &Catalog, query: &Query) -> Result<Remote, QueryError> {
    let scan = Scan::of(catalog, &check::checked(catalog, query)?)?;
    let passing = sql::Source::of(&shared.store, remote, &scan)?.passing(&Vec::from_iter(&scan.filters))?;
    Ok(remote.with_sql(format!("SELECT t0.* {passing}")))
}

/// The numbers of the rows that pass the query's filters, in file order.
pub fn passing(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<IdxCa, QueryError> {
    let mut scan = Scan::of(catalog, &check::checked(catalog, query)?)?;
    let numbers = lower::input_name(scan.own_row_numbers());
    let rows = lower::rows(load::frame(shared, &scan)?.lazy(), &scan, &scan.filters)?;
    Ok(rows.select([col(&numbers)]).collect()?.column(&numbers)?.idx()?.clone())
}

fn folded(
    summariser: Summariser,
    query: &Query,
    resolved: &ResolvedQuery,
    context: &Context,
) -> Result<Vec<Grouping>, QueryError> {
    let mut groupings: Vec<_> = (0..query.dimensions.len()).map(Grouping::whole).collect();
    for fold in &query.folds {
        let first = &resolved.measures[0];
        let groups = summariser.groups(&resolved.scans, &[Grouping::whole(fold.dimension)])?;
        let ranking = |(keys, summaries): (Vec<Value>, Summaries)| {
            let figure = match first.transform {
                Some(Transform::ShareOfTotal) => context.figure(first, &keys, &summaries),
                None | Some(Transform::RunningTotal | Transform::Change { .. }) => work_out(&first.term, &summaries),
            };
            [keys, vec![figure]].concat()
        };
        let mut ranked: Vec<Vec<Value>> = groups.into_iter().map(ranking).collect();
        arrange::sort(&mut ranked, 1, if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest });
        let folded = ranked.len().saturating_sub(fold.keep as usize);
        if folded >= 2 {
            let kept = ranked.into_iter().take(fold.keep as usize).filter_map(|row| row.into_iter().next());
            groupings[fold.dimension].fold = Some((kept.collect(), folded as u64));
        }
    }
    Ok(groupings)
}

impl Context {
    fn figure(&self, ResolvedMeasure { term, transform }: &ResolvedMeasure, keys: &[Value], own: &Summaries) -> Value {
        match *transform {
            None => work_out(term, own),
            Some(Transform::ShareOfTotal) => {
                combine(Operator::Divide, &work_out(term, own), &work_out(term, &self.totals))
            }
            Some(Transform::RunningTotal) => self.so_far.get(keys).map_or(Value::Null, |so_far| work_out(term, so_far)),
            Some(Transform::Change { against, relative }) => {
                let scans = self.earlier.iter().filter(|(lag, _)| *lag == against).flat_map(|(_, scans)| scans);
                let before = scans.map(|earlier| earlier.summaries(keys)).collect();
                figure::change(&work_out(term, own), &work_out(term, &before), relative)
            }
        }
    }
}
