//! The query engine. Polars filters, groups and aggregates; what follows works on the groups alone.

mod arrange;
mod lower;
mod resolve;
mod summary;

use chalkline_spec::{Dataset, Query, Sort, Table, Value};
use polars::prelude::{Column, IntoLazy, LazyFrame};

use self::lower::Grouping;
use self::resolve::ResolvedQuery;
use crate::QueryError;

/// `load` gives the stored column at a position.
pub fn run(
    dataset: &Dataset,
    query: &Query,
    load: impl Fn(usize) -> Result<Column, QueryError>,
) -> Result<Table, QueryError> {
    let resolved = resolve::resolve(dataset, query)?;
    let columns = resolved.columns.iter().map(|&position| Ok((position, load(position)?)));
    let frame = lower::frame(dataset.rows as usize, columns.collect::<Result<_, QueryError>>()?)?;
    let rows = lower::rows(frame.lazy(), &resolved)?;

    let totals = if resolved.measures.iter().any(|measure| measure.is_share) {
        summary::groups(&rows, &[], &resolved)?.pop().map(|group| group.summaries).unwrap_or_default()
    } else {
        Vec::new()
    };
    let mut groupings: Vec<_> = (0..resolved.keys.len()).map(Grouping::whole).collect();
    for fold in &query.folds {
        let mut ranked = measured(&rows, &[Grouping::whole(fold.dimension)], &resolved, &totals)?;
        arrange::sort(&mut ranked, 1, if query.sort == Sort::Smallest { Sort::Smallest } else { Sort::Largest });
        let folded = ranked.len().saturating_sub(fold.keep as usize);
        if folded >= 2 {
            let kept = ranked.into_iter().take(fold.keep as usize).filter_map(|row| row.into_iter().next());
            groupings[fold.dimension].fold = Some((kept.collect(), folded as u64));
        }
    }

    let mut table = measured(&rows, &groupings, &resolved, &totals)?;
    // A key that went into Other is not a gap.
    let is_whole = groupings.first().is_some_and(|first| first.fold.is_none());
    if is_whole && matches!(query.sort, Sort::KeysAscending | Sort::KeysDescending) {
        arrange::fill_gaps(
            &mut table,
            &resolved.keys,
            &summary::measures(&resolved, &summary::of_nothing(&resolved), &totals),
        );
    }
    arrange::sort(&mut table, resolved.keys.len(), query.sort);
    let groups = table.len() as u64;
    table.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
    arrange::name_bins(&mut table, &resolved.keys);
    Ok(Table { rows: table, groups, partial: Vec::new() })
}

/// One row of keys and measures for each group, in no order.
fn measured(
    rows: &LazyFrame,
    groupings: &[Grouping],
    resolved: &ResolvedQuery,
    totals: &[Value],
) -> Result<Vec<Vec<Value>>, QueryError> {
    let groups = summary::groups(rows, groupings, resolved)?.into_iter();
    Ok(groups.map(|group| [group.keys, summary::measures(resolved, &group.summaries, totals)].concat()).collect())
}

pub fn answer(
    shared: &crate::engine::Shared,
    catalog: &chalkline_spec::Catalog,
    query: &Query,
) -> Result<Table, QueryError> {
    crate::check(catalog, query)?;
    let query = &catalog.current_query(query);
    let dataset = crate::check::dataset(catalog, &query.dataset)?;
    let table = run(dataset, query, |position| shared.cache.column(&shared.store, dataset, position))?;
    Ok(Table { partial: crate::partial::periods(dataset, query, &table.rows), ..table })
}
