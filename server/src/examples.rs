//! Keeps a dashboard's example requests, since each is tried on the data and every reading of the state lists them.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use chalkline_agents::example_requests;
use chalkline_spec::{Catalog, Dashboard};

#[derive(Default)]
pub(crate) struct Examples(Mutex<Option<Kept>>);

struct Kept {
    catalog: Weak<Catalog>,
    dashboard: Dashboard,
    requests: Vec<String>,
}

impl Examples {
    pub fn of(&self, catalog: &Arc<Catalog>, dashboard: &Dashboard) -> Vec<String> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |kept: &&Kept| kept.catalog.as_ptr() == Arc::as_ptr(catalog) && kept.dashboard == *dashboard;
        if let Some(current) = kept().as_ref().filter(is_current) {
            return current.requests.clone();
        }
        let requests = example_requests(&catalog.datasets, dashboard);
        *kept() =
            Some(Kept { catalog: Arc::downgrade(catalog), dashboard: dashboard.clone(), requests: requests.clone() });
        requests
    }
}
