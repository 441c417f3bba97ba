//! A real service on a small file, driven as a person would.

use std::sync::Arc;

use async_trait::async_trait;
use chalkline::{Actor, Service};
use chalkline_agents::{Brief, BuiltInPlanner, Draft, Failure, Inspector, Planner, PortError, Repair};
use chalkline_spec::api::{PendingPlan, State};
use chalkline_spec::{DashboardId, Entry, Mode, Operation, Report, Review, WidgetId, WidgetPatch};
use tokio::sync::Notify;

use crate::command::Scratch;

/// Thirty orders in thirty cities. Order n sells 10n, so sales total 4,650: North (odd n) 2,250 and South 2,400.
/// North makes a profit of 5 on each order, and South loses 2.
pub fn orders() -> String {
    let row = |n: u32| {
        let (region, profit) = if n % 2 == 1 { ("North", 5) } else { ("South", -2) };
        let channel = ["Shop", "Web", "Phone"][n as usize % 3];
        let city = format!(
            "{}{}ton",
            ["Al", "Bur", "Cal", "Dun", "El", "Far"][n as usize % 6],
            ["a", "e", "i", "o", "u"][n as usize % 5]
        );
        format!("A-{n},2024-{:02}-{:02},{region},{channel},{city},{},{profit}\n", n % 12 + 1, n % 28 + 1, n * 10)
    };
    (1..=30).map(row).fold("Order ID,Date,Region,Channel,City,Sales,Profit\n".to_owned(), |text, row| text + &row)
}

pub struct Desk {
    pub service: Service,
    pub id: DashboardId,
    pub scratch: Scratch,
}

impl Desk {
    pub async fn new() -> Self {
        let scratch = Scratch::with("orders.csv", orders());
        let service = Service::open(Some(&scratch.path("data"))).unwrap();
        let id = service.create_dashboard().unwrap().id;
        service.import(&id, &scratch.path("orders.csv"), "orders.csv").await.unwrap();
        Self { service, id, scratch }
    }

    pub fn planned_by(self, planner: Arc<dyn Planner>) -> Self {
        Self { service: self.service.with_planner(planner), ..self }
    }

    pub fn restarted(self) -> Self {
        let Self { service, id, scratch } = self;
        drop(service);
        Self { service: Service::open(Some(&scratch.path("data"))).unwrap(), id, scratch }
    }

    pub fn state(&self) -> State {
        self.service.state(&self.id).unwrap()
    }

    pub fn pending(&self) -> PendingPlan {
        self.state().pending.unwrap_or_else(|| panic!("no plan is pending: {:?}", self.entries().last()))
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.service.events_after(&self.id, 0).unwrap().into_iter().map(|event| event.entry).collect()
    }

    pub fn reviews(&self) -> Vec<Review> {
        self.entries()
            .into_iter()
            .filter_map(|entry| if let Entry::Review(review) = entry { Some(review) } else { None })
            .collect()
    }

    pub fn report(&self) -> Report {
        let report = |entry| if let Entry::Finished(report) = entry { Some(report) } else { None };
        self.entries().into_iter().rev().find_map(report).unwrap()
    }

    pub fn switch_to(&self, mode: Mode) {
        self.service.set_mode(&self.id, mode).unwrap();
    }

    pub async fn send(&self, text: &str) {
        self.service.send(&self.id, text).unwrap().finished().await;
    }

    pub async fn plan(&self, text: &str) -> PendingPlan {
        self.switch_to(Mode::Plan);
        self.send(text).await;
        self.pending()
    }

    pub async fn act(&self, text: &str) {
        self.switch_to(Mode::Act);
        self.send(text).await;
    }

    pub async fn revise(&self, feedback: &str) -> PendingPlan {
        self.service.revise(&self.id, &self.pending().hash, feedback).unwrap().finished().await;
        self.pending()
    }

    pub async fn approve(&self) {
        self.service.approve(&self.id, &self.pending().hash).unwrap().finished().await;
    }

    pub async fn rename(&self, id: &WidgetId, title: &str) {
        let patch = Box::new(WidgetPatch { title: Some(title.to_owned()), ..WidgetPatch::default() });
        self.service.edit(&self.id, Actor::Person, &[Operation::UpdateWidget { id: id.clone(), patch }]).await.unwrap();
    }
}

/// The built-in planner, held up at one point until the test lets it go.
#[derive(Default)]
pub struct HeldUp {
    pub before_draft: bool,
    pub arrived: Notify,
    pub go: Notify,
}

impl HeldUp {
    async fn wait(&self) {
        self.arrived.notify_one();
        self.go.notified().await;
    }
}

#[async_trait]
impl Planner for HeldUp {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        if self.before_draft {
            self.wait().await;
        }
        BuiltInPlanner.draft(brief, inspector).await
    }

    async fn repair(&self, failure: Failure<'_>, inspector: &Inspector) -> Result<Option<Repair>, PortError> {
        self.wait().await;
        BuiltInPlanner.repair(failure, inspector).await
    }
}
