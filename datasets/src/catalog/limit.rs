//! A catalog with only the rows that one viewer may see. No query on it can reach any other row.
//!
//! A dataset keeps the rows that pass the rules, by a column that it holds or looks up, and the rows that kept ones look
//! up. One that no kept dataset looks up may answer by a column of the same name. One that sums up others is made again
//! from their kept rows. Any other is left out.

mod keeping;

use std::sync::Arc;

use chalkline_spec::access::{RowLimit, RowRule};
use chalkline_spec::{Catalog, Dataset, DatasetId, Model, Profile, Reshape};

use self::keeping::{Keeping, Test};
use super::{admit, cook, on_day};
use crate::Engine;
use crate::draft::Fault;
use crate::engine::Shared;
use crate::look_up::{Hop, Stored};

impl Engine {
    /// `whole` is the catalog of `model`. Whatever cannot be narrowed, for any reason, is left out.
    ///
    /// `timelines` are the columns that periods are counted on. They keep the first and the last date of all the rows, so
    /// that "the latest month" is the same month for everyone.
    pub async fn limited(
        &self,
        whole: Arc<Catalog>,
        model: &Model,
        limit: &RowLimit,
        timelines: &[(DatasetId, String)],
    ) -> Catalog {
        let (model, limit, timelines) = (on_day(model, self.today()), limit.clone(), timelines.to_vec());
        let narrowed = self.run(|cause| cause, move |shared| Ok(narrow(shared, &whole, &model, &limit, &timelines)));
        Catalog { today: Some(self.today()), is_limited: true, ..narrowed.await.unwrap_or_default() }
    }
}

fn narrow(
    shared: &Shared,
    whole: &Catalog,
    model: &Model,
    limit: &RowLimit,
    timelines: &[(DatasetId, String)],
) -> Catalog {
    let mut order: Vec<&Dataset> = whole.datasets.iter().collect();
    // Those that look others up come first, since their rows decide what the others keep.
    order.sort_by_key(|dataset| whole.datasets.iter().filter(|other| other.path_to(&dataset.id).is_some()).count());
    let (mut kept, mut before) = (Catalog::default(), None);
    while before.replace(kept.datasets.len()) != Some(kept.datasets.len()) {
        for dataset in order.iter().filter(|dataset| !sums_up(&dataset.id, model)) {
            if kept.dataset(&dataset.id).is_none()
                && let Ok(Some(rows)) = cut(shared, whole, &kept, dataset, limit)
            {
                kept.datasets.push(with_rows(dataset, &rows));
            }
        }
        for derived in model.derived() {
            if let Some(dataset) = whole.dataset(&derived.id).filter(|_| kept.dataset(&derived.id).is_none())
                && let Ok(cooked) = cook(shared, &kept, derived, model)
            {
                let mut amended = Catalog::default();
                admit(shared, &mut amended, &cooked, model);
                let same = amended.datasets.iter().find(|rows| has_same_columns(dataset, rows));
                kept.datasets.extend(same.map(|rows| with_rows(dataset, rows)));
            }
        }
    }
    for (id, name) in timelines.iter().filter_map(|(id, name)| whole.dataset(id)?.origin(name)) {
        let columns = kept.datasets.iter_mut().filter(|it| it.id == *id).flat_map(|it| &mut it.columns);
        let all = whole.dataset(id).and_then(|dataset| dataset.column(name));
        for (own, all) in columns.filter(|column| column.name == name).zip(all) {
            let Profile { min, max, cadence, .. } = all.profile.clone();
            own.profile = Profile { min, max, cadence, ..own.profile.clone() };
        }
    }
    let mut datasets: Vec<Dataset> = whole.datasets.iter().filter_map(|it| kept.dataset(&it.id).cloned()).collect();
    for dataset in &mut datasets {
        dataset.related.retain_mut(|related| {
            let source = kept.dataset(&related.dataset).and_then(|holder| holder.column(&related.source));
            source.map(|source| related.column.profile = source.profile.clone()).is_some()
        });
    }
    Catalog { datasets, links: whole.links.clone(), ..Catalog::default() }
}

/// Whether one of its rows can stand for several of a file's. It is asked only of what could be made, which is never
/// made from itself.
fn sums_up(id: &DatasetId, model: &Model) -> bool {
    model.derived().find(|derived| derived.id == *id).is_some_and(|derived| {
        derived.steps.iter().any(|step| matches!(step, Reshape::Aggregate { .. }))
            || derived.inputs().into_iter().any(|input| sums_up(input, model))
    })
}

fn has_same_columns(a: &Dataset, b: &Dataset) -> bool {
    let heading = |dataset: &Dataset| Vec::from_iter(dataset.columns.iter().map(|it| (it.name.clone(), it.data_type)));
    heading(a) == heading(b)
}

/// What the columns mean was decided on all the rows, and stays.
fn with_rows(whole: &Dataset, rows: &Dataset) -> Dataset {
    let Dataset { version, as_filed, .. } = rows.clone();
    let mut dataset = Dataset { version, as_filed, rows: rows.rows, ..whole.clone() };
    dataset.columns.iter_mut().zip(&rows.columns).for_each(|(own, other)| own.profile = other.profile.clone());
    dataset
}

fn cut(
    shared: &Shared,
    whole: &Catalog,
    kept: &Catalog,
    dataset: &Dataset,
    limit: &RowLimit,
) -> Result<Option<Dataset>, Fault> {
    let ends: Vec<Dataset> = kept.datasets.iter().chain([dataset]).cloned().collect();
    let links = whole.links.iter().filter(|link| link.broken.is_none()).map(|link| &link.relationship);
    let inward = links.filter(|link| link.to == dataset.id && kept.dataset(&link.from).is_some());
    let looked_up_by: Vec<Hop> = inward.map(|link| Hop::of(&ends, link)).collect::<Result<_, _>>()?;
    let tests = |rules: &Vec<RowRule>| -> Option<Vec<Test>> {
        rules.iter().map(|rule| test(whole, dataset, rule, looked_up_by.is_empty())).collect()
    };
    let passing: Vec<Vec<Test>> = limit.0.iter().map(tests).collect::<Option<_>>().unwrap_or_default();
    if passing.is_empty() && looked_up_by.is_empty() {
        return Ok(None);
    }
    Keeping { dataset, passing, looked_up_by }.rows(shared).map(Some)
}

fn test<'a>(whole: &'a Catalog, dataset: &'a Dataset, rule: &RowRule, goes_by_name: bool) -> Option<Test<'a>> {
    let ruled = whole.dataset(&rule.dataset)?.column(&rule.column)?;
    let namesake = || {
        let name = whole.dataset(&rule.dataset)?.origin(&rule.column)?.1;
        dataset.column(name).filter(|own| goes_by_name && own.data_type == ruled.data_type).map(|own| &*own.name)
    };
    let name = match dataset.id == rule.dataset {
        true => &ruled.name,
        false => whole.shared_column(&rule.dataset, &rule.column, &dataset.id).or_else(namesake)?,
    };
    let (path, source) = match dataset.look_up(name) {
        Some(related) => (&related.path[..], Stored::named(whole.dataset(&related.dataset)?, &related.source)),
        None => (&[][..], Stored::named(dataset, name)),
    };
    let path = path.iter().map(|link| Hop::of(&whole.datasets, link).ok()).collect::<Option<_>>()?;
    Test::new(path, source.ok()?, &rule.values)
}
