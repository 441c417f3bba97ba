//! Brings the names in a query up to date: a renamed column still answers to its earlier names, and a reshaping's
//! datasets go by the names of the files that they are bound to.

use crate::visiting::Visit;
use crate::{Catalog, Dashboard, Dataset, Definition, Query, Widget};

impl Catalog {
    /// The query with each column under its current, exact name. Unknown names stay as they are.
    pub fn current_query(&self, query: &Query) -> Query {
        let mut query = query.clone();
        let own = self.dataset(&query.dataset);
        let worked: Vec<String> = query.columns.iter().map(|column| column.name.clone()).collect();
        query.visit(&mut |visit| match visit {
            Visit::Column(name, Some(dataset)) => rename(name, self.dataset_named(dataset)),
            Visit::Column(name, None) => match worked.iter().find(|it| it.to_lowercase() == name.to_lowercase()) {
                Some(exact) => name.clone_from(exact),
                None => rename(name, own),
            },
            Visit::Dataset(_) | Visit::Calendar(_) | Visit::Today(_) | Visit::Match(..) => {}
        });
        for within in &mut query.within {
            let dataset = self.dataset(&within.dataset);
            for condition in &mut within.filters {
                condition.visit(None, &mut |visit| {
                    if let Visit::Column(name, elsewhere) = visit {
                        rename(name, elsewhere.map_or(dataset, |other| self.dataset_named(other)));
                    }
                });
            }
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
            widget.query.visit(&mut |visit| match visit {
                Visit::Column(column, _) => follow(column),
                Visit::Dataset(dataset) if dataset.to_lowercase() == old.to_lowercase() => new.clone_into(dataset),
                Visit::Dataset(_) | Visit::Calendar(_) | Visit::Today(_) | Visit::Match(..) => {}
            });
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
