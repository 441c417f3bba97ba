//! A dataset's rows, a page at a time.

use chalkline_spec::api::Page;
use chalkline_spec::{Dataset, Value};
use polars::prelude::{IdxCa, IdxSize, SortOptions};

use crate::engine::Shared;
use crate::{Engine, QueryError, draft, values};

const MAX_ROWS: u32 = 500;

impl Engine {
    /// Each row has one value for each of the dataset's own columns. A page past the end is empty.
    pub async fn page(&self, dataset: &Dataset, page: &Page) -> Result<Vec<Vec<Value>>, QueryError> {
        let (dataset, page) = (dataset.clone(), page.clone());
        self.run(QueryError::Failed, move |shared| rows(shared, &dataset, &page)).await
    }
}

fn rows(shared: &Shared, dataset: &Dataset, page: &Page) -> Result<Vec<Vec<Value>>, QueryError> {
    let start = page.offset.min(dataset.rows);
    let length = u64::from(page.limit.min(MAX_ROWS)).min(dataset.rows - start) as usize;
    let column = |position| shared.cache.column(&shared.store, dataset, position);
    let wanted = match &page.sort {
        None => IdxCa::from_vec("".into(), (start as IdxSize..).take(length).collect()),
        Some(name) => {
            let order = SortOptions {
                descending: page.descending,
                nulls_last: true,
                maintain_order: true,
                ..Default::default()
            };
            column(draft::position(dataset, name)?)?.arg_sort(order).slice(start as i64, length)
        }
    };
    let mut rows = vec![Vec::new(); length];
    for position in 0..dataset.columns.len() {
        let cells = values::all(&column(position)?.take(&wanted)?);
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    Ok(rows)
}
