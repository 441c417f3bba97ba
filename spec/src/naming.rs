//! Brings the column names in a query up to date, since a renamed column still answers to its earlier names.

use crate::{Calculation, Catalog, Clause, Dataset, Query, RowValue, Widget};

impl Catalog {
    /// The query with each column under its current, exact name. Unknown names stay as they are.
    pub fn current_query(&self, query: &Query) -> Query {
        let mut query = query.clone();
        let dataset = self.dataset(&query.dataset);
        query.dimensions.iter_mut().for_each(|dimension| rename(dimension.column_mut(), dataset));
        rename_clauses(&mut query.filters, dataset);
        query.measures.iter_mut().for_each(|measure| self.rename_calculation(&mut measure.calculation, dataset));
        query.within.iter_mut().for_each(|within| rename_clauses(&mut within.filters, self.dataset(&within.dataset)));
        query
    }

    /// The widget as it should be shown.
    pub fn current_widget(&self, widget: &Widget) -> Widget {
        let mut widget = Widget { query: self.current_query(&widget.query), ..widget.clone() };
        if let Some(comparison) = &mut widget.comparison {
            rename(&mut comparison.column, self.dataset(&widget.query.dataset));
        }
        let dataset = self.dataset(&widget.query.dataset);
        widget.style.sparkline.iter_mut().for_each(|periods| rename(periods.column_mut(), dataset));
        widget.with_colours(dataset)
    }

    fn rename_calculation(&self, calculation: &mut Calculation, dataset: Option<&Dataset>) {
        match calculation {
            Calculation::Number { .. } => {}
            Calculation::Rows { only } => rename_clauses(only, dataset),
            Calculation::Aggregate { of, only, .. } => {
                rename_value(of, dataset);
                rename_clauses(only, dataset);
            }
            Calculation::Last { of, by, only } => {
                rename_value(of, dataset);
                rename(by, dataset);
                rename_clauses(only, dataset);
            }
            Calculation::Elsewhere { dataset, calculation } => {
                self.rename_calculation(calculation, self.dataset_named(dataset))
            }
            Calculation::Formula { left, right, .. } => {
                self.rename_calculation(left, dataset);
                self.rename_calculation(right, dataset);
            }
        }
    }
}

fn rename(name: &mut String, dataset: Option<&Dataset>) {
    if let Some(column) = dataset.and_then(|dataset| dataset.column(name)) {
        name.clone_from(&column.name);
    }
}

fn rename_clauses(clauses: &mut [Clause], dataset: Option<&Dataset>) {
    clauses.iter_mut().for_each(|clause| rename(clause.field.column_mut(), dataset));
}

fn rename_value(value: &mut RowValue, dataset: Option<&Dataset>) {
    match value {
        RowValue::Column(name) => rename(name, dataset),
        RowValue::Number(_) => {}
        RowValue::Formula { left, right, .. } => {
            rename_value(left, dataset);
            rename_value(right, dataset);
        }
    }
}
