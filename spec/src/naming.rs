//! Brings the names in a query up to date: a renamed column still answers to its earlier names, and a recipe's
//! datasets go by the names of the files that they are bound to.

use crate::{Calculation, Catalog, Clause, Dashboard, Dataset, Definition, Query, RowValue, Widget};

/// A name in a calculation.
enum Name<'a> {
    /// With the name of its dataset, unless that is the query's own.
    Column(&'a mut String, Option<String>),
    Dataset(&'a mut String),
}

impl Catalog {
    /// The query with each column under its current, exact name. Unknown names stay as they are.
    pub fn current_query(&self, query: &Query) -> Query {
        let mut query = query.clone();
        let own = self.dataset(&query.dataset);
        for name in names(&mut query) {
            if let Name::Column(column, elsewhere) = name {
                rename(column, elsewhere.map_or(own, |dataset| self.dataset_named(&dataset)));
            }
        }
        for within in &mut query.within {
            let dataset = self.dataset(&within.dataset);
            within.filters.iter_mut().for_each(|clause| rename(clause.field.column_mut(), dataset));
        }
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
}

impl Dashboard {
    /// Follows a dataset to another name, in looked-up columns such as `products.Price` and in `FROM`.
    pub fn follow_dataset_name(&mut self, old: &str, new: &str) {
        let follow = |column: &mut String| {
            if let Some(own) = column.strip_prefix(old).and_then(|rest| rest.strip_prefix('.')) {
                *column = format!("{new}.{own}");
            }
        };
        for widget in &mut self.widgets {
            widget.comparison.iter_mut().for_each(|comparison| follow(&mut comparison.column));
            widget.style.sparkline.iter_mut().for_each(|periods| follow(periods.column_mut()));
            for name in names(&mut widget.query) {
                match name {
                    Name::Column(column, _) => follow(column),
                    Name::Dataset(dataset) if dataset.to_lowercase() == old.to_lowercase() => new.clone_into(dataset),
                    Name::Dataset(_) => {}
                }
            }
        }
        self.filters.iter_mut().for_each(|filter| follow(&mut filter.column));
        for definition in &mut self.model.0 {
            if let Definition::Measure(measure) = definition {
                let [was, is] = [old, new].map(|name| format!("[{}.", name.replace(']', "]]")));
                let [source, other] = [old, new].map(|name| format!("(\"{}\"", name.replace('"', "\"\"")));
                measure.formula = measure.formula.replace(&was, &is).replace(&source, &other);
            }
        }
    }
}

fn rename(name: &mut String, dataset: Option<&Dataset>) {
    if let Some(column) = dataset.and_then(|dataset| dataset.column(name)) {
        name.clone_from(&column.name);
    }
}

fn names(query: &mut Query) -> Vec<Name<'_>> {
    let columns = query.dimensions.iter_mut().map(|by| by.column_mut()).chain(clause_columns(&mut query.filters));
    let measured = query.measures.iter_mut().flat_map(|measure| calculation_names(&mut measure.calculation, None));
    columns.map(|column| Name::Column(column, None)).chain(measured).collect()
}

fn calculation_names<'a>(calculation: &'a mut Calculation, elsewhere: Option<&str>) -> Vec<Name<'a>> {
    let columns: Vec<&mut String> = match calculation {
        Calculation::Number { .. } => Vec::new(),
        Calculation::Rows { only } => clause_columns(only).collect(),
        Calculation::Aggregate { of, only, .. } => value_columns(of).into_iter().chain(clause_columns(only)).collect(),
        Calculation::Last { of, by, only } => {
            value_columns(of).into_iter().chain([by]).chain(clause_columns(only)).collect()
        }
        Calculation::Elsewhere { dataset, calculation } => {
            let inner = calculation_names(calculation, Some(dataset));
            return inner.into_iter().chain([Name::Dataset(dataset)]).collect();
        }
        Calculation::Formula { left, right, .. } => {
            return [left, right].into_iter().flat_map(|side| calculation_names(side, elsewhere)).collect();
        }
    };
    columns.into_iter().map(|column| Name::Column(column, elsewhere.map(str::to_owned))).collect()
}

fn clause_columns(clauses: &mut [Clause]) -> impl Iterator<Item = &mut String> {
    clauses.iter_mut().map(|clause| clause.field.column_mut())
}

fn value_columns(value: &mut RowValue) -> Vec<&mut String> {
    match value {
        RowValue::Column(name) | RowValue::OrZero(name) => vec![name],
        RowValue::Converted { column, by, .. } => vec![column, by],
        RowValue::Once { of, keys, .. } => value_columns(of).into_iter().chain(keys).collect(),
        RowValue::EveryRow(of) => value_columns(of),
        RowValue::Number(_) => Vec::new(),
        RowValue::Formula { left, right, .. } => {
            [left, right].into_iter().flat_map(|side| value_columns(side)).collect()
        }
    }
}
