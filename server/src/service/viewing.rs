//! What a viewer sees of a dashboard. Nothing here changes anything.

use std::sync::Arc;

use chalkline_agents::{Inspector, preview, suggested_reshapings};
use chalkline_spec::api::{Activity, PendingPlan, SourceSummary, State, ValuesRequest, ValuesResponse};
use chalkline_spec::{
    Dashboard, DashboardId, Dimension, Event, Filter, FilterKind, Measure, PlanHash, Query, Table, ValueCount,
};

use super::{Credential, Service, audience, troubles};
use crate::history::Direction;
use crate::session::{Session, Snapshot};
use crate::stock::Source;
use crate::{ServiceError, blocks};

const VALUES_LISTED: usize = 200;
const ROWS_ANSWERED: u32 = 100_000;

impl Service {
    pub async fn state(&self, id: &DashboardId) -> Result<State, ServiceError> {
        let session = self.session(id)?;
        self.resume_checks(&session);
        let snapshot = session.snapshot();
        let (record, work, sources) = (&snapshot.record, &snapshot.record.work, &snapshot.stock.sources);
        let inspector = self.inspector_at(&session, &snapshot, &work.dashboard.model).await;
        let catalog = inspector.catalog();
        if self.identity().is_audience() {
            // The reviewers saw all the rows.
            let whole = self.admit(Credential::Local)?.inspector_at(&session, &snapshot, &work.dashboard.model).await;
            let mut state = audience::state(id, &snapshot, catalog, whole.catalog());
            state.held_to = self.caller.limit.as_ref().map(|limit| limit.describe());
            state.freshness = self.freshness(&snapshot);
            return Ok(state);
        }
        let pending = pending(&snapshot, &inspector).await;
        let shown = pending.as_ref().map_or(&work.dashboard, |pending| &pending.preview);
        let planned = inspector.under(&shown.model).await;
        let mends =
            |source| self.damage(source, catalog).into_iter().chain(troubles::mends(source, &work.dashboard, catalog));
        let account = self.identity().name.as_deref();
        let summary = |source: &Source| SourceSummary {
            dataset: source.dataset.id.clone(),
            files: source.parts.iter().map(|part| part.file.clone()).collect(),
            reading: source.reading.clone(),
        };
        Ok(State {
            id: id.clone(),
            sequence: snapshot.sequence,
            mode: record.mode,
            activity: record.activity,
            dashboard: work.dashboard.clone(),
            datasets: catalog.datasets.clone(),
            links: catalog.links.clone(),
            problems: catalog.problems.clone(),
            data_stamp: snapshot.stock.stamp(&work.dashboard.model),
            sources: sources.iter().map(summary).collect(),
            suggestions: suggested_reshapings(catalog, &work.dashboard.model),
            mends: sources.iter().flat_map(mends).collect(),
            doubts: troubles::doubts(sources, shown, planned.catalog()),
            guesses: work.guesses_on(shown, snapshot.pending.as_deref()),
            checked: work.still_checked(catalog),
            review: work.review.clone(),
            reviewed: work.still_reviewed(catalog),
            kept: work.kept.clone(),
            plans: snapshot.plan_states(),
            settings: (*snapshot.settings).clone(),
            llm_by_flags: self.llm_by_flags.clone(),
            live_text: snapshot.live_text.clone(),
            can_undo: record.steps.next(Direction::Undo, account).is_some(),
            can_redo: record.steps.next(Direction::Redo, account).is_some(),
            can_resume: record.unfinished.is_some() && record.activity == Activity::Idle,
            unstored: snapshot.unstored.clone(),
            // Each is tried on the data, and none can be sent while work goes on.
            examples: if record.activity == Activity::Idle {
                session.examples.of(planned.catalog(), shown)
            } else {
                Vec::new()
            },
            asking: snapshot.asking.clone(),
            pending,
            routines: self.statuses(&snapshot),
            freshness: self.freshness(&snapshot),
            held_to: None,
        })
    }

    pub fn events_after(&self, id: &DashboardId, sequence: u64) -> Result<Vec<Event>, ServiceError> {
        if self.identity().is_audience() { Ok(Vec::new()) } else { self.session(id)?.events_after(sequence) }
    }

    pub async fn query(&self, id: &DashboardId, query: &Query) -> Result<Table, ServiceError> {
        Ok(self.inspector(&self.session(id)?).await.query(query).await?)
    }

    /// For a program, which may give the dataset's name in place of its id.
    pub async fn query_by_name(&self, id: &DashboardId, mut query: Query) -> Result<Table, ServiceError> {
        let inspector = self.inspector(&self.session(id)?).await;
        let catalog = inspector.catalog();
        if let Some(dataset) = catalog.dataset(&query.dataset).or_else(|| catalog.dataset_named(&query.dataset.0)) {
            query.dataset = dataset.id.clone();
        }
        query.limit = Some(query.limit.unwrap_or(u32::MAX).min(ROWS_ANSWERED));
        Ok(inspector.query(&query).await?)
    }

    /// The choices of a dropdown filter.
    pub async fn values(&self, id: &DashboardId, request: &ValuesRequest) -> Result<ValuesResponse, ServiceError> {
        let session = self.session(id)?;
        let (dashboard, inspector) = self.view(&session, &session.snapshot(), request.plan.as_ref()).await?;
        let is_its_dropdown = |filter: &Filter| {
            (&filter.dataset, &filter.column, filter.kind) == (&request.dataset, &request.column, FilterKind::Dropdown)
        };
        self.confine(dashboard.filters.iter().any(is_its_dropdown))?;
        let query =
            Query::new(request.dataset.clone(), vec![Dimension::of(&request.column)], vec![Measure::row_count()]);
        let search = request.search.trim().to_lowercase();
        let table = inspector.query(&query).await.map_err(|error| ServiceError::Invalid(self.cause(error.0)))?;
        let counted = table.rows.into_iter().filter_map(|row| match row.as_slice() {
            [value, count] => Some(ValueCount { value: value.clone(), count: count.as_f64()? as u64 }),
            _ => None,
        });
        let mut values: Vec<ValueCount> =
            counted.filter(|choice| choice.value.to_string().to_lowercase().contains(&search)).collect();
        let matching = values.len() as u64;
        values.truncate(VALUES_LISTED);
        Ok(ValuesResponse { values, matching })
    }

    /// The dashboard as built, or as the pending plan would leave it, and its data.
    pub(super) async fn view(
        &self,
        session: &Arc<Session>,
        snapshot: &Snapshot,
        plan: Option<&PlanHash>,
    ) -> Result<(Dashboard, Inspector), ServiceError> {
        self.confine(plan.is_none())?;
        let built = &snapshot.record.work.dashboard;
        let dashboard = match (plan, &snapshot.pending) {
            (None, _) => built.clone(),
            (Some(_), Some(pending)) if plan == snapshot.record.pending.as_ref() => {
                preview(pending, built, &snapshot.stock.datasets()).dashboard
            }
            (Some(_), _) => return Err(ServiceError::PlanNotPending),
        };
        let inspector = self.inspector_at(session, snapshot, &dashboard.model).await;
        Ok((dashboard, inspector))
    }
}

async fn pending(snapshot: &Snapshot, built: &Inspector) -> Option<PendingPlan> {
    let (hash, plan) = snapshot.record.pending.clone().zip(snapshot.pending.as_deref())?;
    let preview = preview(plan, &snapshot.record.work.dashboard, &snapshot.stock.datasets());
    let planned = built.under(&preview.dashboard.model).await;
    let derived =
        planned.datasets().iter().filter(|dataset| built.catalog().dataset(&dataset.id).is_none()).cloned().collect();
    Some(PendingPlan {
        hash,
        plan: plan.clone(),
        preview: preview.dashboard,
        derived,
        stale: preview.stale,
        blocks: blocks::of(plan, snapshot),
    })
}
