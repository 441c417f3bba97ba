//! Applies a model to the files' datasets.
//!
//! ```text
//! file ───────────────┬→ amend (corrections, calculated columns) → meaning → relate → named measures
//! inputs → reshaping ─┘
//! ```

mod amend;
mod limit;
mod meaning;

use chalkline_spec::{
    Catalog, Dataset, DatasetId, Definition, Derived, Dimension, FORMAT_VERSION, Measure, Model, NamedMeasure, Problem,
    Query, Relationship, Reshape, formula, wording,
};
use chrono::NaiveDate;
use serde::Serialize;

use crate::draft::{Fault, unfit};
use crate::engine::Shared;
use crate::store::made_name;
use crate::{Engine, check, relate, reshaping};

/// A dataset, with the problems of the definitions that it does without.
type Made = (Dataset, Vec<Problem>);

impl Engine {
    /// A definition that does not work becomes a problem, and whatever does not need it still works.
    ///
    /// Changed rows are stored under a digest of their inputs and definitions, so asking again reads no row.
    pub async fn catalog(&self, sources: &[Dataset], proposed: &[Relationship], model: &Model) -> Catalog {
        let asked = (sources.to_vec(), model.relationships(proposed), model.clone());
        let built = self.run(|cause| cause, move |shared| Ok(build(shared, &asked.0, &asked.1, &asked.2))).await;
        built.unwrap_or_else(|cause| {
            let fault = Fault::Unfit(format!("Applying the definitions failed ({cause}). Undo the latest one."));
            let is_untouched = |source: &&Dataset| model.0.iter().all(|one| one.dataset() != Some(&source.id));
            Catalog {
                datasets: sources.iter().filter(|source| is_untouched(source)).cloned().collect(),
                links: Vec::new(),
                is_limited: false,
                today: Some(self.today()),
                problems: model.0.iter().filter_map(|definition| problem(definition, None, &fault)).collect(),
            }
        })
    }
}

fn build(shared: &Shared, sources: &[Dataset], relationships: &[Relationship], model: &Model) -> Catalog {
    let today = shared.today();
    // Rows are stored under a digest of their formulas, so a formula that holds the date is worked out again each day.
    let (mut catalog, dated) = (Catalog { today: Some(today), ..Catalog::default() }, on_day(model, today));
    for source in sources {
        admit(shared, &mut catalog, source, &dated);
    }
    derive(shared, &mut catalog, &dated);
    // The sort is stable, so the files' datasets stay first and in order.
    catalog.datasets.sort_by_key(|dataset| model.derived().position(|derived| derived.id == dataset.id));
    meaning::decide_all(shared, &mut catalog, model);
    catalog.links = relate::link(shared, &mut catalog.datasets, relationships);
    meaning::decide_look_ups(shared, &mut catalog.datasets);
    for named in model.measures() {
        add_measure(&mut catalog, named, model);
    }
    report_homeless(&mut catalog, model);
    catalog
}

fn on_day(model: &Model, today: NaiveDate) -> Model {
    let mut model = model.clone();
    let date = |text: &mut String| *text = formula::on_day(text, today);
    for definition in &mut model.0 {
        match definition {
            Definition::Column(column) => date(&mut column.formula),
            Definition::Measure(measure) => date(&mut measure.formula),
            Definition::Derived(derived) => {
                for step in &mut derived.steps {
                    if let Reshape::Filter { formula, .. } | Reshape::Calculate { formula, .. } = step {
                        date(formula);
                    }
                }
            }
            Definition::Correction(_)
            | Definition::Relationship { .. }
            | Definition::Calendar(_)
            | Definition::Rows { .. } => {}
        }
    }
    model
}

/// A dataset whose amended rows cannot be stored is left out, since its uncorrected numbers would be wrong.
fn admit(shared: &Shared, catalog: &mut Catalog, dataset: &Dataset, model: &Model) {
    let is_own = |definition: &&Definition| {
        matches!(definition, Definition::Correction(_) | Definition::Column(_))
            && definition.dataset() == Some(&dataset.id)
    };
    let own = Model(model.0.iter().filter(is_own).cloned().collect());
    let amended = amend::without_rows(dataset, &own)
        .map_or_else(|| once(shared, &(dataset, &own), || amend::with_rows(shared, dataset, &own)), Ok);
    match amended {
        Ok((dataset, problems)) => {
            catalog.datasets.push(dataset);
            catalog.problems.extend(problems);
        }
        Err(fault) => catalog.problems.extend(own.0.iter().filter_map(|one| problem(one, None, &fault))),
    }
}

/// Runs each reshaping after those that it reads.
fn derive(shared: &Shared, catalog: &mut Catalog, model: &Model) {
    let mut waiting: Vec<&Derived> = model.derived().collect();
    while !waiting.is_empty() {
        let is_ready = |derived: &&Derived| !waiting.iter().any(|other| derived.inputs().contains(&&other.id));
        let circular = || waiting.iter().position(|derived| reads_itself(derived, &waiting));
        let next = waiting.iter().position(is_ready).map(|next| (next, false));
        let (next, is_circular) = next.unwrap_or_else(|| (circular().unwrap_or_default(), true));
        let derived = waiting.remove(next);
        let made = if is_circular {
            unfit("It is made from itself, directly or through other datasets. Start it from a file's dataset.")
        } else {
            cook(shared, catalog, derived, model)
        };
        match made {
            Ok(dataset) => admit(shared, catalog, &dataset, model),
            Err(fault) => catalog.problems.extend(problem(&Definition::Derived(derived.clone()), None, &fault)),
        }
    }
}

fn reads_itself(derived: &Derived, all: &[&Derived]) -> bool {
    let mut read = derived.inputs();
    let mut unseen = all.to_vec();
    while let Some(next) = unseen.iter().position(|other| read.contains(&&other.id)) {
        read.extend(unseen.swap_remove(next).inputs());
    }
    read.contains(&&derived.id)
}

fn cook(shared: &Shared, catalog: &Catalog, derived: &Derived, model: &Model) -> Result<Dataset, Fault> {
    if let Some(other) = catalog.dataset(&derived.id) {
        return unfit(format!("Its id is that of “{}”. Give it another.", other.name));
    }
    let input = |id| catalog.dataset(id).map_or_else(|| unfit(absence(id, model)), Ok);
    let inputs: Vec<&Dataset> = derived.inputs().into_iter().map(input).collect::<Result<_, _>>()?;
    let derived = reshaping::conformed(derived, model)?;
    let made = once(shared, &(&inputs, &derived), || Ok((reshaping::run(shared, &derived, &inputs)?, Vec::new())))?;
    Ok(made.0)
}

/// What `make` gave before for these ingredients, while its rows are still there.
fn once(
    shared: &Shared,
    ingredients: &impl Serialize,
    make: impl FnOnce() -> Result<Made, Fault>,
) -> Result<Made, Fault> {
    // The same definitions mean something else in another format.
    let name = made_name(&(FORMAT_VERSION, ingredients))?;
    if let Some(made) = shared.store.recall::<Made>(&name).filter(|made| shared.store.holds(&made.0.version)) {
        return Ok(made);
    }
    let made = make()?;
    // A fault of a database, or a want of memory, may pass.
    if made.1.is_empty() {
        // Without this only time is lost.
        let _ = shared.store.remember(&name, &made);
    }
    Ok(made)
}

fn add_measure(catalog: &mut Catalog, named: &NamedMeasure, model: &Model) {
    let Some(position) = catalog.datasets.iter().position(|dataset| dataset.id == named.dataset) else { return };
    let checked = formula::measure(named, model, Some(catalog)).map_err(Fault::from).and_then(|measure| {
        // What its window needs is for each widget to give.
        let within = measure.calculation.within().into_iter().map(Dimension::of).collect();
        check(
            catalog,
            &Query::new(named.dataset.clone(), within, vec![Measure { transform: None, ..measure.clone() }]),
        )?;
        Ok(measure)
    });
    match checked {
        Ok(measure) => catalog.datasets[position].measures.push(measure),
        Err(fault) => catalog.problems.extend(problem(&Definition::Measure(named.clone()), Some(&named.name), &fault)),
    }
}

/// Reports the definitions whose dataset is missing, unless another problem already says why it is.
fn report_homeless(catalog: &mut Catalog, model: &Model) {
    let is_explained = |id: &DatasetId| catalog.problems.iter().any(|problem| problem.dataset == *id);
    let homeless = model.0.iter().filter_map(|definition| {
        let id = definition.dataset().filter(|id| catalog.dataset(id).is_none() && !is_explained(id))?;
        problem(definition, None, &Fault::Unfit(absence(id, model)))
    });
    let homeless: Vec<Problem> = homeless.collect();
    catalog.problems.extend(homeless);
}

fn absence(id: &DatasetId, model: &Model) -> String {
    match model.derived().find(|derived| derived.id == *id) {
        Some(derived) => format!("It needs “{}”, which cannot be made. Repair that first.", derived.name),
        None => format!("It needs the dataset “{id}”, which is not here. Add its file, or remove this definition."),
    }
}

/// The calendar belongs to no dataset, and has no problems.
fn problem(definition: &Definition, name: Option<&str>, fault: &Fault) -> Option<Problem> {
    Some(Problem {
        definition: definition.key(),
        dataset: definition.dataset()?.clone(),
        name: name.map(str::to_owned),
        message: format!("{} does not work. {fault}", wording::capitalised(&definition.noun())),
    })
}
