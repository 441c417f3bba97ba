//! A dataset's rows, a page at a time.

use std::sync::Arc;

use chalkline_spec::api::Page;
use chalkline_spec::{Catalog, Dataset, Query, Value};
use polars::prelude::{ChunkTake, Column, IdxCa, IdxSize, SortOptions};

use crate::engine::Shared;
use crate::remote::Remote;
use crate::{Engine, QueryError, check, draft, query, values};

/// The most that a person is shown at once.
pub const MAX_PAGE_ROWS: u32 = 500;

/// A page of a longer dataset is read from disk, since all its columns would crowd out what widgets need.
const MAX_CACHED_ROWS: u64 = 1_000_000;

impl Engine {
    /// Each row has one value for each of the dataset's own columns. A page past the end is empty.
    pub async fn page(&self, dataset: &Dataset, page: &Page) -> Result<Vec<Vec<Value>>, QueryError> {
        let (dataset, page) = (dataset.clone(), Page { limit: page.limit.min(MAX_PAGE_ROWS), ..page.clone() });
        self.run(QueryError::Failed, move |shared| {
            if let Some(remote) = shared.store.remote(&dataset)? {
                return rows_in_database(&remote, &dataset, &page);
            }
            let all = IdxCa::from_vec("".into(), (0..dataset.rows as IdxSize).collect());
            rows(shared, &dataset, &[], all, &page)
        })
        .await
    }

    /// A page, of any length, of the rows that pass a query's filters, and how many pass in all. After its own values,
    /// each has those of the `further` columns, which the query looks up or works out.
    pub async fn source_rows(
        &self,
        catalog: &Arc<Catalog>,
        query: &Query,
        further: &[String],
        page: &Page,
    ) -> Result<(Vec<Vec<Value>>, u64), QueryError> {
        let (catalog, query, further, page) = (catalog.clone(), query.clone(), further.to_vec(), page.clone());
        self.run(QueryError::Failed, move |shared| {
            let dataset = check::dataset(&catalog, &query.dataset)?;
            if let Some(remote) = shared.store.remote(dataset)? {
                let passing = query::passing_in_database(shared, &remote, &catalog, &query, &further)?;
                let (mut wide, extended) = (dataset.clone(), dataset.extended(&query.columns));
                for name in &further {
                    wide.columns.push(check::find(&extended, name)?.clone());
                }
                return Ok((rows_in_database(&passing, &wide, &page)?, passing.count()?));
            }
            let passing = query::passing(shared, &catalog, &query)?;
            let cells =
                |name: &String| Ok(query::further_column(shared, &catalog, &query, name)?.with_name(name.into()));
            let further = further.iter().map(cells).collect::<Result<Vec<_>, QueryError>>()?;
            let count = passing.len() as u64;
            Ok((rows(shared, dataset, &further, passing, &page)?, count))
        })
        .await
    }
}

fn rows_in_database(remote: &Remote, dataset: &Dataset, page: &Page) -> Result<Vec<Vec<Value>>, QueryError> {
    remote.page(dataset, page.sort.as_ref().map(|name| draft::position(dataset, name)).transpose()?, page)
}

fn rows(
    shared: &Shared,
    dataset: &Dataset,
    further: &[Column],
    mut among: IdxCa,
    page: &Page,
) -> Result<Vec<Vec<Value>>, QueryError> {
    let column = |position| shared.cache.column(&shared.store, dataset, position);
    if let Some(name) = &page.sort {
        let order =
            SortOptions { descending: page.descending, nulls_last: true, maintain_order: true, ..Default::default() };
        let cells = match further.iter().find(|cells| cells.name() == name.as_str()) {
            Some(cells) => cells.clone(),
            None => column(draft::position(dataset, name)?)?,
        };
        among = among.take(&cells.take(&among)?.arg_sort(order))?;
    }
    let wanted = among.slice(page.offset.min(among.len() as u64) as i64, page.limit as usize);
    let mut rows = vec![Vec::new(); wanted.len()];
    for position in 0..dataset.columns.len() {
        let is_long = dataset.rows > MAX_CACHED_ROWS;
        let cells = if is_long {
            picked(shared, dataset, position, &wanted)?
        } else {
            values::all(&column(position)?.take(&wanted)?)
        };
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    for cells in further {
        rows.iter_mut().zip(values::all(&cells.take(&wanted)?)).for_each(|(row, cell)| row.push(cell));
    }
    Ok(rows)
}

fn picked(shared: &Shared, dataset: &Dataset, position: usize, wanted: &IdxCa) -> Result<Vec<Value>, QueryError> {
    let stored = shared.store.rows(dataset)?;
    let mut wanted: Vec<(usize, usize)> = wanted.into_no_null_iter().map(|row| row as usize).zip(0..).collect();
    wanted.sort_unstable();
    let (mut cells, mut rest) = (vec![Value::Null; wanted.len()], wanted.as_slice());
    for span in stored.spans(stored.rows) {
        let here;
        (here, rest) = rest.split_at(rest.partition_point(|(row, _)| *row < span.end));
        let Some(((first, _), (last, _))) = here.first().zip(here.last()) else { continue };
        let part = stored.column(position, &(*first..last + 1))?;
        for &(row, place) in here {
            cells[place] = values::value(part.get(row - first)?);
        }
    }
    Ok(cells)
}
