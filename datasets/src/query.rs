//! The query engine. Polars filters, groups and aggregates; what follows works on the groups alone.

mod arrange;
mod earlier;
mod figure;
mod load;
mod lower;
mod resolve;
mod scan;
mod summary;

use chalkline_spec::{Catalog, Lag, Operator, Query, Sort, Table, Transform, Value};
use polars::prelude::{IdxCa, IntoLazy, LazyFrame, col};

use self::earlier::Earlier;
use self::figure::{combine, work_out};
use self::lower::Grouping;
use self::resolve::{ResolvedMeasure, ResolvedQuery};
use self::scan::{Scan, Step};
use self::summary::{Groups, Summaries};
use crate::engine::Shared;
use crate::{QueryError, check, partial};

/// What transforms need beyond a group's own summaries. Each part is empty unless a measure uses it.
#[derive(Default)]
struct Context {
    totals: Summaries,
    so_far: Groups,
    /// For each lag, one for each scan.
    earlier: Vec<(Lag, Vec<Earlier>)>,
}

pub fn answer(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<Table, QueryError> {
    let query = &check::checked(catalog, query)?;
    let resolved = resolve::resolve(catalog, query)?;
    let (scans, keys) = (&resolved.scans, &resolved.scans[0].keys);
    let (mut frames, mut rows, mut dates) = (Vec::new(), Vec::new(), Vec::new());
    for scan in scans {
        let frame = load::frame(shared, scan)?;
        rows.push(lower::rows(frame.clone().lazy(), scan, &scan.filters)?);
        frames.push(frame);
        let periods = scan.keys.first().filter(|key| matches!(key.step, Step::Period(..)));
        dates.push(periods.map(|key| load::dates(shared, scan, key.input)).transpose()?.flatten());
    }
    let transforms = || query.measures.iter().filter_map(|measure| measure.transform);

    let mut context = Context::default();
    if transforms().any(|transform| transform == Transform::ShareOfTotal) {
        context.totals = summary::groups(scans, &rows, &[])?.into_values().next().unwrap_or_default();
    }
    let groupings = folded(query, &resolved, &rows, &context)?;
    let mut groups = summary::groups(scans, &rows, &groupings)?;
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
            let each = (0..scans.len()).map(|at| (&scans[at], &frames[at], dates[at].as_ref()));
            let each = each.map(|scan| earlier::earlier(scan, &periods, &groupings, lag));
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

/// The numbers of the rows that pass the query's filters, in file order.
pub fn passing(shared: &Shared, catalog: &Catalog, query: &Query) -> Result<IdxCa, QueryError> {
    let mut scan = Scan::of(catalog, &check::checked(catalog, query)?)?;
    let numbers = lower::input_name(scan.own_row_numbers());
    let rows = lower::rows(load::frame(shared, &scan)?.lazy(), &scan, &scan.filters)?;
    Ok(rows.select([col(&numbers)]).collect()?.column(&numbers)?.idx()?.clone())
}

fn folded(
    query: &Query,
    resolved: &ResolvedQuery,
    rows: &[LazyFrame],
    context: &Context,
) -> Result<Vec<Grouping>, QueryError> {
    let mut groupings: Vec<_> = (0..query.dimensions.len()).map(Grouping::whole).collect();
    for fold in &query.folds {
        let first = &resolved.measures[0];
        let groups = summary::groups(&resolved.scans, rows, &[Grouping::whole(fold.dimension)])?;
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
