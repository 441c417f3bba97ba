use async_trait::async_trait;
use chalkline_spec::wording::{counted, number};
use chalkline_spec::{
    Clause, Column, Dataset, Dimension, Fault, Filter, FilterKind, Measure, Query, Reviewer, Selected, Selection,
    Source, Widget,
};

use super::{Case, Check, Doubts, Extent, agreement, recomputed_rows};
use crate::drafts::gate;
use crate::{Inspector, PortError};

/// Past this many rows, or in a database, only the rows that a filter keeps are recounted, not every widget under it.
const MAX_ROWS_FOR_EVERY_WIDGET: u64 = 100_000;

/// Picks a real value in each filter, and recomputes what the widgets should then show.
/// What a viewer has selected is not its concern, so an empty selection is never a finding.
pub(super) struct Filters;

#[async_trait]
impl Check for Filters {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Filters
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        let mut fewest_followed = case.built.widgets.len();
        for filter in &case.built.filters {
            match check(filter, case, doubts).await {
                Ok(followed) => fewest_followed = fewest_followed.min(followed),
                Err(error) => {
                    doubts.fail(
                        None,
                        Fault::FilterBroken(filter.id.clone()),
                        format!("The {} filter: {error}", filter.column),
                    );
                }
            }
        }
        let filters = counted(case.built.filters.len(), "filter");
        match (case.built.filters.len(), fewest_followed) {
            (0, _) => "There are no filters to try".to_owned(),
            (_, 0) => format!("Tried {filters}, and recounted the rows kept"),
            (_, all) if all == case.built.widgets.len() => format!("Tried {filters} on {}", counted(all, "widget")),
            _ => format!("Tried {filters}, each on the widgets that its data reaches"),
        }
    }
}

/// Returns how many widgets were recomputed under the filter.
async fn check(filter: &Filter, case: &Case<'_>, doubts: &mut Doubts) -> Result<usize, PortError> {
    let inspector = case.inspector;
    if let Some(misfit) = gate::filter_misfit(filter, inspector) {
        return Err(PortError(misfit));
    }
    let dataset = inspector.dataset(&filter.dataset)?;
    let clause = (dataset.column(&filter.column).and_then(|column| probe(filter.kind, column)))
        .ok_or_else(|| PortError("its column is blank, so there is nothing to pick".to_owned()))?;
    for widget in case.built.widgets.iter().filter(|widget| is_missed(widget, filter, case)) {
        let message =
            format!("{}: the {} filter does not reach it, though it has that column", widget.title, filter.column);
        doubts.fail(Some(&widget.id), Fault::FilterUnconnected(filter.id.clone()), message);
    }
    let is_too_long = |one: &&Dataset| !matches!(Extent::of(one, inspector), Extent::All);
    let is_fetched =
        |one: &&Dataset| one.live && (one.path_to(&dataset.id).is_some() || dataset.path_to(&one.id).is_some());
    if let Some(long) = inspector.datasets().iter().filter(is_fetched).chain([dataset]).find(is_too_long) {
        let limit = number(recomputed_rows(long).0);
        if long.live {
            doubts.not_checked(
                None,
                format!("The {} filter: not tried, as its data has over {limit} rows", filter.column),
            );
        } else {
            doubts
                .pending(None, format!("The {} filter: being tried on all {} rows", filter.column, number(long.rows)));
        }
        return Ok(0);
    }
    recount(dataset, &clause, inspector).await?;
    if inspector.datasets().iter().any(|one| {
        (one.live || one.rows > MAX_ROWS_FOR_EVERY_WIDGET)
            && inspector.catalog().reaches(&dataset.id, &filter.column, &one.id)
    }) {
        return Ok(0);
    }
    let selected = Selected { source: Source::Filter(filter.id.clone()), dataset: dataset.id.clone(), clause };
    let widgets: Vec<&Widget> = case
        .built
        .widgets
        .iter()
        .filter(|widget| inspector.catalog().reaches(&dataset.id, &filter.column, &widget.query.dataset))
        .collect();
    for widget in &widgets {
        let works_unfiltered = async || inspector.query(&widget.drawn_query(&Selection::default())).await.is_ok();
        let difference = match difference_under(widget, &selected, inspector).await {
            Ok(difference) => difference,
            // A widget that fails with nothing picked is the numbers reviewer's finding, and no fault of the filter.
            Err(error) => works_unfiltered().await.then_some(error.0),
        };
        if let Some(difference) = difference {
            let message = format!("{}, when {}: {difference}", widget.title, selected.clause.describe());
            doubts.fail(Some(&widget.id), Fault::FilterBroken(filter.id.clone()), message);
        }
    }
    Ok(widgets.len())
}

/// Whether the widget draws the filter's own rows in another shape, with no control on that column to narrow it.
fn is_missed(widget: &Widget, filter: &Filter, case: &Case<'_>) -> bool {
    let (catalog, own) = (case.inspector.catalog(), &widget.query.dataset);
    let sources = |id: &chalkline_spec::DatasetId| crate::lineage(vec![id.clone()], &case.built.model);
    let narrows = |one: &Filter| one.column == filter.column && catalog.reaches(&one.dataset, &one.column, own);
    catalog.dataset(own).is_some_and(|dataset| dataset.column(&filter.column).is_some())
        && sources(own).iter().any(|source| sources(&filter.dataset).contains(source))
        && !case.built.filters.iter().any(narrows)
}

/// A choice that keeps some rows: the commonest value, or the lower half of the range.
fn probe(kind: FilterKind, column: &Column) -> Option<Clause> {
    let profile = &column.profile;
    match kind {
        FilterKind::Dropdown => {
            let value = profile.common.first().map_or(&profile.min, |common| &common.value);
            (!value.is_null()).then(|| Clause::one_of(Dimension::of(&column.name), vec![value.clone()]))
        }
        FilterKind::NumberRange => {
            let middle = profile.min.as_f64()?.midpoint(profile.max.as_f64()?);
            Some(Clause::between(Dimension::of(&column.name), None, Some(chalkline_spec::Value::Float(middle))))
        }
        FilterKind::DateRange => {
            let (first, last) = (profile.min.as_date()?, profile.max.as_date()?);
            Some(Clause::days(&column.name, Some(first), first.checked_add_signed((last - first) / 2)))
        }
    }
}

async fn recount(dataset: &Dataset, clause: &Clause, inspector: &Inspector) -> Result<(), PortError> {
    let count = Query {
        filters: vec![clause.clone().into()],
        ..Query::new(dataset.id.clone(), Vec::new(), vec![Measure::row_count()])
    };
    let (kept, expected) = (inspector.query(&count).await?.figure(), inspector.recompute(&count).await?.figure());
    let [kept, expected] = [kept, expected].map(|rows| rows.unwrap_or_default() as u64);
    // A looked-up value need not occur in these rows; one of their own must.
    if kept == expected && (kept > 0 || dataset.look_up(clause.field.column()).is_some()) {
        return Ok(());
    }
    Err(PortError(format!(
        "picking {} keeps {}, and a recount gives {expected}",
        clause.describe_test(),
        counted(kept, "row")
    )))
}

/// The widget as a viewer would get it, against its own query with the clause added by hand.
async fn difference_under(
    widget: &Widget,
    selected: &Selected,
    inspector: &Inspector,
) -> Result<Option<String>, PortError> {
    let selection = Selection(vec![selected.clone()]);
    let shown = inspector.query(&inspector.catalog().drawn_query(widget, &selection)).await?;
    let mut expected = Widget { comparison: None, ..widget.clone() }.drawn_query(&Selection::default());
    if expected.dataset == selected.dataset {
        expected.filters.push(selected.clause.clone().into());
    } else {
        expected = inspector.catalog().narrowed(expected, &selection);
    }
    Ok(agreement::difference(&expected, &shown, &inspector.recompute(&expected).await?))
}
