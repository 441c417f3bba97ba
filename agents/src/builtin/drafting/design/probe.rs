//! Trial queries on the rows that a design covers.

use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Condition, Dataset, Dimension, Measure, NumberFormat, Query,
};

use crate::builtin::schema::tables::Tables;

/// Enough to tell the shape of a column.
const SAMPLED_ROWS: u64 = 200_000;

#[derive(Clone)]
pub struct Probe<'a> {
    pub dataset: &'a Dataset,
    pub tables: &'a Tables,
    /// Fixed filters on every widget.
    pub scope: Vec<Clause>,
}

impl Probe<'_> {
    pub fn query(&self, dimensions: Vec<Dimension>, measures: Vec<Measure>) -> Query {
        let mut query = Query::new(self.dataset.id.clone(), dimensions, measures);
        query.filters.extend(self.scope.iter().cloned().map(Into::into));
        self.dataset.leave_out_totals(&mut query);
        query
    }

    /// From the first rows alone, where there are very many. One that cannot be worked out is none.
    pub async fn figure(&self, calculation: Calculation) -> Option<f64> {
        let mut query = self.query(Vec::new(), vec![Measure::new("", calculation, NumberFormat::Plain)]);
        query.slice = Some(SAMPLED_ROWS).filter(|sample| self.dataset.rows > *sample);
        self.tables.query(&query).await.ok()?.figure()
    }

    /// Of all the rows.
    pub async fn share(&self, condition: &Condition) -> f64 {
        self.figure(Calculation::rows().only_where(condition).divided_by(Calculation::rows())).await.unwrap_or_default()
    }

    /// The median where a tail rules the mean. `summary` makes either.
    pub async fn typical(&self, summary: impl Fn(Aggregate) -> Measure) -> Measure {
        let [mean, median] = [Aggregate::Mean, Aggregate::Median].map(summary);
        let figures = self.figure(mean.calculation.clone()).await.zip(self.figure(median.calculation.clone()).await);
        if figures.is_some_and(|(mean, median)| median > 0.0 && mean > 1.3 * median) { median } else { mean }
    }

    pub fn own(&self) -> impl Iterator<Item = &Column> + Clone {
        crate::builtin::schema::columns::own(self.dataset).iter()
    }
}
