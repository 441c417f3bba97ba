//! Works out calculated columns again. The row loop takes their stored cells on trust.

use chalkline_spec::{CalculatedColumn, Fault, Widget};

use crate::queries::doubts::Reach;
use crate::review::{Case, Doubts};

/// Each column is worked out once, however many widgets use it.
pub(super) async fn check(widgets: &[(&Widget, Reach<'_>)], case: &Case<'_>, doubts: &mut Doubts) {
    for column in case.built.model.columns() {
        let uses = |reach: &Reach| reach.reads(&column.dataset) && reach.uses(&column.name);
        let users: Vec<&Widget> = widgets.iter().filter(|(_, reach)| uses(reach)).map(|(widget, _)| *widget).collect();
        if users.is_empty() {
            continue;
        }
        let Some(scale) = scale(column, case) else { continue };
        let outcome = case.inspector.recalculate(column, scale).await;
        for Widget { id, title, .. } in users {
            match &outcome {
                Ok(None) => {}
                Ok(Some(difference)) => doubts.fail(Some(id), Fault::WrongNumbers, format!("{title}: {difference}")),
                Err(error) => {
                    doubts
                        .not_checked(Some(id), format!("{title}: “{}” could not be recomputed. {error}", column.name));
                }
            }
        }
    }
}

/// What its corrections multiply it by. Nothing, if its cells are in a database, or its definitions do not all work.
fn scale(column: &CalculatedColumn, case: &Case<'_>) -> Option<f64> {
    let catalog = case.inspector.catalog();
    let dataset = catalog.dataset(&column.dataset).filter(|dataset| !dataset.live)?;
    let own = dataset.origin(&column.name)?;
    let is_it = |name: &str| dataset.origin(name) == Some(own);
    let is_broken = catalog.problems.iter().any(|it| it.dataset == dataset.id && it.name.as_deref().is_some_and(is_it));
    let corrections = case.built.model.corrections().filter(|it| it.dataset == dataset.id && is_it(&it.column));
    (!is_broken).then(|| corrections.filter_map(|correction| correction.scale).product())
}
