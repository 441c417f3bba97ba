//! What a viewer sees. Nothing here changes anything.

use chalkline_agents::{example_requests, preview};
use chalkline_spec::api::{
    PendingPlan, ResultsRequest, ResultsResponse, RowCount, State, ValuesRequest, ValuesResponse, WidgetResult,
};
use chalkline_spec::{DashboardId, Dimension, Event, Layout, Measure, Query, Table, ValueCount, Widget};
use futures::future::join_all;

use super::Service;
use crate::ServiceError;
use crate::session::Snapshot;

const VALUES_LISTED: usize = 200;

impl Service {
    pub fn state(&self, id: &DashboardId) -> Result<State, ServiceError> {
        let snapshot = self.session(id)?.snapshot();
        let (record, work) = (&snapshot.record, &snapshot.record.work);
        let is_checked = |widget: &&Widget| {
            let moved = |then: &Widget| Layout { x: widget.layout.x, y: widget.layout.y, ..then.layout };
            work.checked.iter().any(|then| Widget { layout: moved(then), ..then.clone() } == **widget)
        };
        let pending = pending(&snapshot);
        let shown = pending.as_ref().map_or(&work.dashboard, |pending| &pending.preview);
        Ok(State {
            id: id.clone(),
            sequence: snapshot.sequence,
            mode: record.mode,
            activity: record.activity,
            dashboard: work.dashboard.clone(),
            datasets: snapshot.datasets.to_vec(),
            checked: work.dashboard.widgets.iter().filter(is_checked).map(|widget| widget.id.clone()).collect(),
            can_undo: snapshot.undo_depth > 0,
            examples: example_requests(&snapshot.datasets, shown),
            pending,
        })
    }

    pub fn events_after(&self, id: &DashboardId, sequence: u64) -> Result<Vec<Event>, ServiceError> {
        self.session(id)?.events_after(sequence)
    }

    /// Every widget's numbers under a selection. One that fails leaves the others alone.
    pub async fn results(&self, id: &DashboardId, request: &ResultsRequest) -> Result<ResultsResponse, ServiceError> {
        let session = self.session(id)?;
        let (snapshot, inspector) = (session.snapshot(), &self.inspector(&session));
        let dashboard = match &request.plan {
            None => snapshot.record.work.dashboard.clone(),
            Some(hash) => {
                pending(&snapshot).filter(|pending| pending.hash == *hash).ok_or(ServiceError::PlanNotPending)?.preview
            }
        };
        let mut rows = Vec::new();
        for dataset in snapshot
            .datasets
            .iter()
            .filter(|dataset| dashboard.widgets.iter().any(|widget| widget.query.dataset == dataset.id))
        {
            let mut count = Query::new(dataset.id.clone(), Vec::new(), vec![Measure::row_count()]);
            count.filters.extend(request.selection.on(&dataset.id).map(|selected| selected.clause.clone()));
            // If the count fails, so do this dataset's widgets, and each says why.
            if let Some(selected) = inspector.query(&count).await.ok().and_then(|table| table.figure()) {
                rows.push(RowCount { dataset: dataset.id.clone(), selected: selected as u64, total: dataset.rows });
            }
        }
        let widgets = join_all(dashboard.widgets.into_iter().map(|widget| async move {
            let table = inspector.query(&widget.drawn_query(&request.selection)).await.map_err(|error| error.0);
            WidgetResult { widget, table }
        }));
        Ok(ResultsResponse { widgets: widgets.await, rows })
    }

    pub async fn query(&self, id: &DashboardId, query: &Query) -> Result<Table, ServiceError> {
        Ok(self.inspector(&self.session(id)?).query(query).await?)
    }

    /// The choices of a dropdown filter.
    pub async fn values(&self, id: &DashboardId, request: &ValuesRequest) -> Result<ValuesResponse, ServiceError> {
        let query =
            Query::new(request.dataset.clone(), vec![Dimension::of(&request.column)], vec![Measure::row_count()]);
        let search = request.search.trim().to_lowercase();
        let counted = self.query(id, &query).await?.rows.into_iter().filter_map(|row| match row.as_slice() {
            [value, count] => Some(ValueCount { value: value.clone(), count: count.as_f64()? as u64 }),
            _ => None,
        });
        let mut values: Vec<ValueCount> =
            counted.filter(|choice| choice.value.to_string().to_lowercase().contains(&search)).collect();
        let matching = values.len() as u64;
        values.truncate(VALUES_LISTED);
        Ok(ValuesResponse { values, matching })
    }
}

fn pending(snapshot: &Snapshot) -> Option<PendingPlan> {
    let (hash, plan) = snapshot.record.pending.clone().zip(snapshot.pending.as_deref())?;
    let preview = preview(plan, &snapshot.record.work.dashboard, &snapshot.datasets);
    Some(PendingPlan { hash, plan: plan.clone(), preview: preview.dashboard, stale: preview.stale })
}
