//! Which of the reader's doubts bear on a widget's numbers.

use chalkline_spec::{Catalog, Dataset, DatasetId, Doubt, Model, Reshape, Ruling, Test, Widget, formula};

use crate::lineage;

/// Each with the dataset whose file raised it.
pub fn doubts_on<'a>(widget: &Widget, catalog: &'a Catalog, model: &Model) -> Vec<(&'a DatasetId, &'a Doubt)> {
    let reach = Reach::of(widget, catalog, model);
    let bears = |doubt: &&Doubt| match &doubt.column {
        Some(name) => reach.uses(name),
        None => !leaves_out_the_rows(widget, doubt),
    };
    reach
        .datasets
        .iter()
        .flat_map(|dataset| dataset.doubts.iter().filter(bears).map(|doubt| (&dataset.id, doubt)))
        .collect()
}

/// The datasets and columns that a widget's numbers come from, through formulas, reshapings and look-ups.
pub(crate) struct Reach<'a> {
    datasets: Vec<&'a Dataset>,
    used: Vec<String>,
    /// The widget's dataset, if a reshaping has moved some columns' cells into another's.
    unpivoted: Option<&'a Dataset>,
}

impl<'a> Reach<'a> {
    pub fn of(widget: &Widget, catalog: &'a Catalog, model: &Model) -> Self {
        let (query, own) = (&widget.query, catalog.dataset(&widget.query.dataset));
        let mut named = query.columns_read();
        named.extend(crate::queries::contents::columns_elsewhere(query, catalog).into_iter().map(|(_, name)| name));
        named.extend(widget.comparison.iter().map(|comparison| comparison.column.as_str()));
        named.extend(widget.style.sparkline.iter().map(|periods| periods.column()));
        let mut used: Vec<String> = Vec::new();
        for name in named {
            let hops = own.and_then(|own| own.look_up(name)).into_iter().flat_map(|related| &related.path);
            used.extend(hops.flat_map(|hop| hop.pairs()).flat_map(|(own, other)| [own.to_owned(), other.to_owned()]));
            used.push(own.and_then(|own| own.origin(name)).map_or(name, |(_, stored)| stored).to_owned());
        }
        let read = lineage(catalog.datasets_read(query), model);
        let steps: Vec<&Reshape> =
            model.derived().filter(|it| read.contains(&it.id)).flat_map(|it| &it.steps).collect();
        let mut formulas: Vec<(&str, &str)> =
            model.columns().filter(|it| read.contains(&it.dataset)).map(|it| (&*it.name, &*it.formula)).collect();
        for step in &steps {
            match step {
                Reshape::Calculate { name, formula, .. } => formulas.push((name, formula)),
                Reshape::Filter { formula, .. } => used.extend(formula::names(formula)),
                Reshape::Aggregate { by, measures } => {
                    let summarised = measures.iter().flat_map(|measure| measure.calculation.columns());
                    used.extend(by.iter().map(|key| key.column()).chain(summarised).map(str::to_owned));
                }
                Reshape::Unpivot { .. }
                | Reshape::Stack { .. }
                | Reshape::MergeSpellings { .. }
                | Reshape::Split { .. }
                | Reshape::RemoveDuplicates { .. }
                | Reshape::MakeDate { .. }
                | Reshape::LookUp { .. } => {}
            }
        }
        let sources = || catalog.datasets.iter().filter(|dataset| read.contains(&dataset.id));
        let is_used =
            |used: &[String], name: &str| used.iter().any(|other| sources().any(|it| are_one(it, other, name)));
        while let Some(at) = formulas.iter().position(|(name, _)| is_used(&used, name)) {
            used.extend(formula::names(formulas.swap_remove(at).1));
        }
        let unpivoted = own.filter(|_| steps.iter().any(|step| matches!(step, Reshape::Unpivot { .. })));
        Self { datasets: sources().collect(), used, unpivoted }
    }

    pub fn reads(&self, id: &DatasetId) -> bool {
        self.datasets.iter().any(|dataset| dataset.id == *id)
    }

    pub fn uses(&self, name: &str) -> bool {
        self.used.iter().any(|other| self.datasets.iter().any(|it| are_one(it, other, name)))
            || self.unpivoted.is_some_and(|own| own.column(name).is_none())
    }
}

fn are_one(dataset: &Dataset, a: &str, b: &str) -> bool {
    dataset.column(a).zip(dataset.column(b)).is_some_and(|(a, b)| std::ptr::eq(a, b))
}

fn leaves_out_the_rows(widget: &Widget, doubt: &Doubt) -> bool {
    let Some(Ruling::Totals { labels, .. }) = doubt.rulings.first() else { return false };
    let is_excluded = |label: &String| {
        let excludes = |test: &Test| matches!(test, Test::NoneOf(keys) if keys.contains(&label.as_str().into()));
        widget.query.clauses().any(|clause| excludes(&clause.test))
    };
    labels.iter().all(is_excluded)
}
