//! Every planner's draft passes here. What cannot run is taken out and listed as unmet.

mod values;

use chalkline_spec::wording::{counted, listed};
use chalkline_spec::{Dashboard, Filter, FilterKind, LookUp, Model, Operation, Selection, Widget, apply};

pub(crate) use self::values::{Invented, invented, refuse_invented};
use crate::inspection::inspector::quote;
use crate::{Draft, Inspector, PortError, builtin};

/// `start` is the dashboard that the draft was made from.
pub(crate) async fn admit(mut draft: Draft, start: &Dashboard, inspector: &Inspector) -> Result<Draft, PortError> {
    let inspector = &try_definitions(&mut draft, start, inspector).await?;
    try_widgets(&mut draft, start, inspector).await?;
    try_filters(&mut draft, start, inspector).await?;
    let (met, missing): (Vec<_>, Vec<_>) = draft.asks.drain(..).partition(|ask| ask.need.is_met_by(&draft.dashboard));
    draft.asks = met;
    for ask in missing {
        if !draft.unmet.iter().any(|sentence| sentence.contains(&ask.words)) {
            draft.unmet.push(format!("“{}” is not in the plan. Try asking for it by itself.", ask.words));
        }
    }
    Ok(draft)
}

/// Returns an inspector on the data as the admitted definitions make it.
async fn try_definitions(draft: &mut Draft, start: &Dashboard, before: &Inspector) -> Result<Inspector, PortError> {
    let tried = before.under(&draft.dashboard.model).await;
    for problem in tried.catalog().problems.iter().filter(|problem| !before.catalog().problems.contains(problem)) {
        draft.unmet.push(problem.message.clone());
        draft.dashboard.model.0.retain(|definition| definition.key() != problem.definition);
        if let Some(earlier) = start.model.get(&problem.definition) {
            draft.dashboard.model.define(earlier.clone());
        }
    }
    if let Err(error) = draft.dashboard.conform() {
        draft.unmet.push(error.to_string());
        draft.dashboard = start.clone();
    }
    let after = before.under(&draft.dashboard.model).await;
    for made in after.datasets().iter().filter(|dataset| before.catalog().dataset(&dataset.id).is_none()) {
        let is_inherited =
            |note: &&String| before.datasets().iter().flat_map(|input| &input.notes).any(|old| note.contains(old));
        let notes: Vec<String> = made.notes.iter().filter(|note| !is_inherited(note)).cloned().collect();
        let reasoning =
            "The reshaping is tried on a copy, so that every row is accounted for before it is proposed.".to_owned();
        let result = [made.size()].into_iter().chain(notes.clone()).collect();
        after.report(LookUp { title: format!("Tried making “{}”", made.name), reasoning, result }).await?;
        draft.assumptions.extend(notes);
    }
    Ok(after)
}

async fn try_widgets(draft: &mut Draft, start: &Dashboard, inspector: &Inspector) -> Result<(), PortError> {
    let mut trials = Vec::new();
    let (mut admitted, mut refused) = (Vec::new(), Vec::new());
    for widget in draft.dashboard.widgets.drain(..) {
        let earlier = start.widget(&widget.id);
        if earlier.is_some_and(|earlier| *earlier == Widget { layout: earlier.layout, ..widget.clone() }) {
            admitted.push(widget);
            continue;
        }
        match trial(&widget, &draft.dashboard.model, inspector).await {
            Ok(result) => {
                trials.push(format!("{}: {result}", widget.title));
                admitted.push(widget);
            }
            Err(error) => {
                trials.push(format!("{}: failed", widget.title));
                draft.unmet.push(format!("“{}” cannot be built. {error}", widget.title));
                refused.extend(earlier.is_none().then(|| widget.id.clone()));
                admitted.push(earlier.cloned().unwrap_or(widget));
            }
        }
    }
    draft.dashboard.widgets = admitted;
    refused.iter().for_each(|id| builtin::remove_from_grid(&mut draft.dashboard, id));
    if trials.is_empty() {
        return Ok(());
    }
    let title = format!(
        "Ran the {} of {}",
        if trials.len() == 1 { "trial query" } else { "trial queries" },
        counted(trials.len(), "widget")
    );
    let reasoning =
        "Each widget is run on the real rows before it is proposed, so the preview shows true numbers.".to_owned();
    inspector.report(LookUp { title, reasoning, result: trials }).await
}

async fn trial(widget: &Widget, model: &Model, inspector: &Inspector) -> Result<String, PortError> {
    let addition = Operation::AddWidget { widget: Box::new(widget.clone()) };
    apply(&Dashboard { model: model.clone(), ..Dashboard::default() }, &addition)
        .map_err(|error| PortError(error.to_string()))?;
    refuse_invented(&widget.query, inspector).await?;
    let query = widget.drawn_query(&Selection::default());
    Ok(quote(&query, &inspector.query(&query).await?))
}

async fn try_filters(draft: &mut Draft, start: &Dashboard, inspector: &Inspector) -> Result<(), PortError> {
    let Draft { dashboard, unmet, .. } = draft;
    dashboard.filters.retain(|filter| {
        let misfit = filter_misfit(filter, inspector).filter(|_| !start.filters.contains(filter));
        unmet.extend(misfit.iter().map(|why| format!("The {} filter cannot be built. {why}", filter.column)));
        misfit.is_none()
    });
    let is_new_pair =
        |widget: &Widget, filter: &Filter| start.widget(&widget.id).is_none() || !start.filters.contains(filter);
    let mut result = Vec::new();
    for widget in &dashboard.widgets {
        let reaching = dashboard
            .filters
            .iter()
            .filter(|filter| inspector.catalog().reaches(&filter.dataset, &filter.column, &widget.query.dataset));
        let columns: Vec<&str> = reaching.map(|filter| filter.column.as_str()).collect();
        if start.widget(&widget.id).is_none() || dashboard.filters.iter().any(|filter| is_new_pair(widget, filter)) {
            let sources = columns.into_iter().chain(["clicks on other charts of the same or related data"]);
            result.push(format!("{}: {}", widget.title, listed(sources, "and")));
        }
    }
    if result.is_empty() {
        return Ok(());
    }
    let title = "Checked what each chart can be filtered by".to_owned();
    let reasoning = "A filter reaches the widgets on its own dataset, and follows relationships to others.".to_owned();
    inspector.report(LookUp { title, reasoning, result }).await
}

/// Why a filter cannot work on the loaded data, if it cannot.
pub fn filter_misfit(filter: &Filter, inspector: &Inspector) -> Option<String> {
    let dataset = match inspector.dataset(&filter.dataset) {
        Ok(dataset) => dataset,
        Err(error) => return Some(error.0),
    };
    match dataset.column(&filter.column) {
        None => Some(format!("“{}” has no column named “{}”. Name one that it has.", dataset.name, filter.column)),
        Some(column) if filter.kind == FilterKind::DateRange && !column.data_type.is_date() => {
            Some(format!("{} does not hold dates. Use a dropdown for it.", column.name))
        }
        Some(column) if filter.kind == FilterKind::NumberRange && !column.data_type.is_number() => {
            Some(format!("{} does not hold numbers. Use a dropdown for it.", column.name))
        }
        Some(_) => None,
    }
}
