//! Gives each dataset of a catalog its semantic model.

use chalkline_spec::meaning::{self, Certainty, Known, Nature};
use chalkline_spec::{Catalog, Correction, Dataset, DatasetId, Definition, Model, Related};

use super::problem;
use crate::draft::Fault;
use crate::engine::Shared;
use crate::evidence;
use crate::look_up::{Hop, Stored};

pub fn decide_all(shared: &Shared, catalog: &mut Catalog, model: &Model) {
    for dataset in &mut catalog.datasets {
        // Rows that cannot be read fail every query with their cause. The names still say something.
        let evidence = evidence::of(shared, dataset).unwrap_or_default();
        let of = |id: DatasetId| model.corrections().filter(move |correction| correction.dataset == id);
        let corrections: Vec<&Correction> = ancestry(&dataset.id, model).into_iter().rev().flat_map(of).collect();
        meaning::decide(dataset, &evidence, &corrections, model.rows(&dataset.id));
        for correction in of(dataset.id.clone()) {
            let mut nature = correction.nature.as_deref().cloned();
            let named = nature.iter_mut().flat_map(Nature::columns_mut).map(|name| &*name).chain(&correction.units_in);
            let lost = named.into_iter().find(|name| !name.is_empty() && dataset.column(name).is_none());
            let fault = lost
                .map(|name| Fault::Unfit(format!("It names “{name}”, which is not there. Say again how it adds up.")));
            let definition = Definition::Correction(correction.clone());
            let name = dataset.column(&correction.column).map(|column| column.name.as_str());
            catalog
                .problems
                .extend(fault.filter(|_| name.is_some()).and_then(|fault| problem(&definition, name, &fault)));
        }
    }
}

/// A dataset, then each that it is made from row for row. What was said of their columns holds for its own.
fn ancestry(id: &DatasetId, model: &Model) -> Vec<DatasetId> {
    let mut line = vec![id.clone()];
    while let Some(derived) = model.derived().find(|derived| Some(&derived.id) == line.last())
        && !line.contains(&derived.input)
        && !derived.steps.iter().any(|step| matches!(step, chalkline_spec::Reshape::Aggregate { .. }))
    {
        line.push(derived.input.clone());
    }
    line
}

/// A customer's credit limit counts once, and a product's price once for each sale of it.
pub fn decide_look_ups(shared: &Shared, datasets: &mut [Dataset]) {
    let decided =
        |dataset: &Dataset| Vec::from_iter(dataset.related.iter().map(|it| every_row(shared, datasets, dataset, it)));
    let all: Vec<_> = datasets.iter().map(decided).collect();
    for (related, every_row) in
        datasets.iter_mut().flat_map(|dataset| &mut dataset.related).zip(all.into_iter().flatten())
    {
        related.column.meaning.every_row = every_row;
    }
}

fn every_row(shared: &Shared, datasets: &[Dataset], dataset: &Dataset, related: &Related) -> Option<Known<bool>> {
    let nature = related.column.meaning.nature.as_ref()?;
    let holder = datasets.iter().find(|holder| holder.id == related.dataset)?;
    let follower = || {
        let path: Vec<Hop> = related.path.iter().map(|hop| Hop::of(datasets, hop).ok()).collect::<Option<_>>()?;
        evidence::follower(shared, dataset, &path, Stored::named(holder, &related.source).ok()?).ok()?
    };
    Some(match (&nature.fact, nature.certainty) {
        (Nature::Price, certainty) => Known::new(true, certainty, "It is a price."),
        (Nature::Flow | Nature::Property, Certainty::Guessed | Certainty::Named) if let Some(own) = follower() => {
            Known::shown(true, format!("{own} stays close to it, row after row, as to a price."))
        }
        (_, certainty) => Known::new(false, certainty, format!("It belongs to its row of {}.", holder.name)),
    })
}
