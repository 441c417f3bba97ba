//! The rows behind a widget's numbers.

use std::collections::HashSet;

use chalkline_agents::{Inspector, Viewing};
use chalkline_datasets::MAX_PAGE_ROWS;
use chalkline_spec::api::{Page, RowsResponse, SourceRowsRequest, SourceRowsResponse, Total};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Column, Condition, DashboardId, Dataset, Dimension, Measure, Query, QueryColumn,
    Table, wording,
};

use super::Service;
use crate::ServiceError;

/// More would push what is summarised out of view.
const LEADING_KEYS: usize = 2;

impl Service {
    pub async fn source_rows(
        &self,
        id: &DashboardId,
        request: &SourceRowsRequest,
    ) -> Result<SourceRowsResponse, ServiceError> {
        let page = Page { limit: request.page.limit.min(MAX_PAGE_ROWS), ..request.page.clone() };
        self.any_source_rows(id, &SourceRowsRequest { page, ..request.clone() }).await
    }

    /// However long the page.
    pub(super) async fn any_source_rows(
        &self,
        id: &DashboardId,
        request: &SourceRowsRequest,
    ) -> Result<SourceRowsResponse, ServiceError> {
        let (session, viewpoint) = (self.session(id)?, &request.viewpoint);
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), viewpoint.plan.as_ref()).await?;
        let widget = dashboard.widget(&request.widget).ok_or(ServiceError::NotFound("widget"))?;
        let (catalog, viewing) = (inspector.catalog(), Viewing::new(&dashboard, viewpoint, &inspector));
        let widget = viewing.widget(widget);
        let mut query = viewing.source_rows(&widget, &request.mark).await?;
        let (own, conditions) = (inspector.dataset(&query.dataset)?, conditions(&query, catalog));
        let mut workings = widget.row_workings();
        workings.retain(|working| own.extended(&query.columns).column(&working.name).is_none());
        query.columns.extend(workings.iter().cloned());

        let dataset = own.extended(&query.columns);
        let used = used_columns(&widget.query, &workings, &query, &dataset);
        let further_columns: Vec<Column> =
            used.iter().filter(|it| !own.columns.contains(it)).copied().cloned().collect();
        let further: Vec<String> = further_columns.iter().map(|column| column.name.clone()).collect();
        let found = self.engine.source_rows(catalog, &query, &further, &request.page).await;
        let (mut rows, matching) = found.map_err(|error| ServiceError::Invalid(error.to_string()))?;
        Ok(SourceRowsResponse {
            further_values: rows.iter_mut().map(|row| row.split_off(own.columns.len())).collect(),
            page: RowsResponse { dataset: own.clone(), rows },
            matching,
            conditions,
            further_columns,
            used: used.iter().map(|column| column.name.clone()).collect(),
            totals: totals(&widget.query, &query, &inspector).await,
        })
    }
}

/// The leading keys, what is summarised and what that is made of, then whatever else picks the rows.
fn used_columns<'a>(shown: &Query, workings: &[QueryColumn], rows: &Query, dataset: &'a Dataset) -> Vec<&'a Column> {
    let keys = shown.dimensions.iter().map(Dimension::column).take(LEADING_KEYS);
    let summarised = shown.measures.iter().flat_map(|it| it.calculation.parts()).flat_map(Calculation::columns);
    let worked = workings.iter().map(|it| &*it.name);
    let others = shown.columns.iter().map(|it| &*it.name).chain(shown.columns_read()).chain(rows.columns_read());
    let mut used: Vec<&Column> = Vec::new();
    for column in keys.chain(worked).chain(summarised).chain(others).filter_map(|name| dataset.column(name)) {
        used.extend((!used.contains(&column)).then_some(column));
    }
    used
}

/// A share, a rank or a change is of more than these rows, so what it starts from stands in its place.
async fn totals(shown: &Query, rows: &Query, inspector: &Inspector) -> Vec<Total> {
    let catalog = inspector.catalog().extended(rows);
    let format_of = |measure: &Measure| catalog.inherited_format(&rows.dataset, measure).unwrap_or_default();
    let mut measures: Vec<Measure> = Vec::new();
    for measure in &shown.measures {
        let is_wider = measure.calculation.all().iter().any(|part| matches!(part, Calculation::Overall { .. }));
        if is_wider || measures.iter().any(|other| other.calculation == measure.calculation) {
            continue;
        }
        let mut plain = Measure { transform: None, ..measure.clone() };
        if let Some(transform) = measure.transform {
            plain.name = wording::capitalised(&plain.calculation.describe());
            if !transform.keeps_units() {
                plain.format = format_of(&plain);
            }
        }
        measures.push(plain);
    }
    if let [only] = &measures[..] {
        for calculation in terms(&only.calculation) {
            let mut term = Measure::new(wording::capitalised(&calculation.describe()), calculation, Default::default());
            term.format = format_of(&term);
            measures.extend(measures.iter().all(|other| other.name != term.name).then_some(term));
        }
    }
    // Apart, since a mark's filter may have no counterpart in the other dataset of one of them.
    let queries: Vec<Query> = measures.iter().map(|measure| rows.asking(Vec::new(), vec![measure.clone()])).collect();
    let total = |(Measure { name, format, .. }, table): (Measure, Result<Table, _>)| {
        Some(Total { name, value: table.ok()?.rows.pop()?.pop()?, format })
    };
    measures.into_iter().zip(inspector.query_all(&queries).await).filter_map(total).collect()
}

/// What a formula is worked out from, or how many values an average is of.
fn terms(calculation: &Calculation) -> Vec<Calculation> {
    if let Calculation::Aggregate { function: Aggregate::Mean | Aggregate::Median, of, only } = calculation {
        return vec![Calculation::Aggregate { function: Aggregate::Count, of: of.clone(), only: only.clone() }];
    }
    let own = |operand: &Calculation| match operand {
        Calculation::Number { .. } => Vec::new(),
        Calculation::Formula { .. } | Calculation::If { .. } => terms(operand),
        summary => vec![summary.clone()],
    };
    calculation.operands().into_iter().flat_map(own).collect()
}

pub(super) fn conditions(query: &Query, catalog: &Catalog) -> Vec<String> {
    let related = query.within.iter().map(|within| {
        let name = catalog.dataset(&within.dataset).map_or("related data", |dataset| &dataset.name);
        format!("It has a row in {name} where {}", Condition::describe_all(&within.filters))
    });
    let dataset = catalog.dataset(&query.dataset).map(|dataset| dataset.extended(&query.columns));
    let own = query.filters.iter().map(|condition| condition.explain(dataset.as_deref()));
    let among = query.among.iter().map(|among| format!("Only the rows of {}", among.describe()));
    let mut told = HashSet::new();
    own.chain(related).chain(among).filter(|condition| told.insert(condition.clone())).collect()
}
