//! A dashboard with its review marks: what an undo puts back.

use chalkline_spec::{Catalog, Dashboard, Layout, Widget, WidgetId};
use serde::{Deserialize, Serialize};

use crate::stock::digest;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Work {
    pub dashboard: Dashboard,
    /// One for each widget that passed every check. It matches only that very widget on those very rows.
    marks: Vec<String>,
    pub focus: Option<WidgetId>,
}

impl Work {
    pub fn mark_checked(&mut self, widgets: Vec<Widget>, catalog: &Catalog) {
        self.marks = widgets.iter().map(|widget| mark(widget, catalog)).collect();
    }

    pub fn still_checked(&self, catalog: &Catalog) -> Vec<WidgetId> {
        let is_checked = |widget: &&Widget| self.marks.contains(&mark(widget, catalog));
        self.dashboard.widgets.iter().filter(is_checked).map(|widget| widget.id.clone()).collect()
    }
}

fn mark(widget: &Widget, catalog: &Catalog) -> String {
    let anywhere = Widget { layout: Layout { x: 0, y: 0, ..widget.layout }, ..widget.clone() };
    let own = catalog.dataset(&widget.query.dataset);
    let read = catalog.datasets_read(&widget.query);
    let rows: Vec<_> = read
        .iter()
        .map(|id| (catalog.dataset(id).map(|dataset| &dataset.version), own.and_then(|own| own.path_to(id))))
        .collect();
    digest(&(anywhere, rows))
}
