//! Follows "define Margin as SUM([Profit]) / SUM([Sales])". The formula is in the formula language, and not in words.

use chalkline_spec::{Catalog, Dashboard, Dataset, Definition, NamedMeasure, formula};

use crate::Draft;

/// Nothing, unless the text is such a definition.
pub fn follow(text: &str, start: &Dashboard, catalog: &Catalog) -> Option<Draft> {
    let (verb, rest) = text.trim().split_once(' ')?;
    let (name, formula) = rest.split_once(" as ").filter(|(_, formula)| formula.contains(['[', '(']))?;
    let is_written = formula.contains('[') || !formula::names(formula).is_empty() && !formula.starts_with('(');
    if !["define", "redefine"].contains(&&*verb.to_lowercase()) || !is_written {
        return None;
    }
    let name = name.trim_start_matches("the measure ").trim_matches(['"', '“', '”', ' ']);
    let earlier = |dataset: &Dataset| start.model.measure(&dataset.id, name);
    let is_known = catalog.datasets.iter().any(|dataset| earlier(dataset).is_some());
    let tried = catalog.datasets.iter().filter(|dataset| !is_known || earlier(dataset).is_some()).map(|dataset| {
        let fresh = || NamedMeasure {
            dataset: dataset.id.clone(),
            name: name.to_owned(),
            formula: String::new(),
            format: Default::default(),
        };
        let measure =
            NamedMeasure { formula: formula.trim().to_owned(), ..earlier(dataset).cloned().unwrap_or_else(fresh) };
        let mut model = start.model.clone();
        model.define(Definition::Measure(measure.clone()));
        formula::measure(&measure, &model, Some(catalog)).map(|_| (model, &dataset.name))
    });
    let mut draft = Draft { dashboard: start.clone(), ..Draft::default() };
    match tried.min_by_key(Result::is_err)? {
        Ok((model, dataset)) => {
            draft.dashboard.model = model;
            draft.rationale = format!("“{name}” is defined once, on {dataset}, and every widget that uses it follows.");
        }
        Err(fault) => draft.unmet.push(format!("The formula of “{name}” does not work. {fault}")),
    }
    Some(draft)
}
