//! The list of dashboards.

use chalkline_spec::access::Access;
use chalkline_spec::api::DashboardSummary;
use chalkline_spec::{Dashboard, DashboardId, SketchItem, Widget, wording};

use super::Service;
use crate::session::Record;
use crate::stock::Stock;
use crate::store::{List, Shelf};
use crate::{ServiceError, history};

impl Service {
    /// Those that are open to the caller, last used first. A data folder always has one.
    pub fn dashboards(&self) -> Result<Vec<DashboardSummary>, ServiceError> {
        if !self.store.has_dashboards()? {
            self.store.create(&Record::default())?;
        }
        let summary = |(id, record): (DashboardId, Record)| match self.enter(&id) {
            Err(ServiceError::NoDashboard(_)) => None,
            entered => Some(entered.and_then(|service| service.summary(id, record.work.dashboard))),
        };
        self.store.dashboards()?.into_iter().filter_map(summary).collect()
    }

    /// It is open to everyone, until its maker says otherwise.
    pub fn create_dashboard(&self) -> Result<DashboardSummary, ServiceError> {
        let (record, owner) = (Record::default(), self.identity().name.clone());
        let id = self.store.create(&record)?;
        if owner.is_some() {
            self.store.set_access(&id, &Access { owner, ..Access::default() })?;
        }
        self.summary(id, record.work.dashboard)
    }

    fn summary(&self, id: DashboardId, dashboard: Dashboard) -> Result<DashboardSummary, ServiceError> {
        let (changed_at, stock) = self.store.with(|connection| {
            let shelf = Shelf { connection, dashboard: &id };
            // A dashboard whose records are damaged must still be listed, and so must the others.
            Ok((
                history::last_changed(&shelf).unwrap_or_default(),
                shelf.last::<Stock>(List::Stocks).unwrap_or_default(),
            ))
        })?;
        let sources = stock.into_iter().flat_map(|stock| stock.sources).filter(|_| !self.identity().is_audience());
        let datasets: Vec<String> = sources.map(|source| source.dataset.name).collect();
        let name = name(&dashboard, &datasets);
        let item = |Widget { id, kind, title, layout, .. }| SketchItem { id, kind, title, layout };
        let sketch = dashboard.widgets.into_iter().map(item).collect();
        Ok(DashboardSummary { id, title: dashboard.title, sketch, name, datasets, changed_at })
    }
}

fn name(dashboard: &Dashboard, datasets: &[String]) -> String {
    let first = dashboard.widgets.iter().min_by_key(|widget| (widget.layout.y, widget.layout.x));
    let parts =
        datasets.first().map(|name| wording::capitalised(name)).into_iter().chain(first.map(|it| it.title.clone()));
    let name = parts.collect::<Vec<_>>().join(": ");
    if name.is_empty() || dashboard.title != Dashboard::default().title { dashboard.title.clone() } else { name }
}
