//! A real service on a small file, driven as a person would.

use std::sync::Arc;

use async_trait::async_trait;
use chalkline::{Actor, Service};
use chalkline_agents::{Brief, BuiltInPlanner, Draft, Failure, Inspector, Planner, PortError, Repair};
use chalkline_spec::api::{PendingPlan, State, TextRequest};
use chalkline_spec::{
    DashboardId, Definition, Entry, Mode, Operation, Report, Review, Settings, Value, Widget, WidgetId, WidgetPatch,
};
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
        Self::with(&[("orders.csv", &orders())]).await
    }

    /// Each file is a name and its contents.
    pub async fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::with(files[0].0, files[0].1);
        let service = Service::open(Some(&scratch.path("data"))).unwrap();
        let id = service.create_dashboard().unwrap().id;
        for (name, contents) in files {
            scratch.write(name, contents);
            service.import(&id, &scratch.path(name), name).await.unwrap();
        }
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
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(self.service.state(&self.id)))
            .unwrap()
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

    pub fn set(&self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.service.settings().unwrap();
        change(&mut settings);
        self.service.set_settings(&settings).unwrap();
    }

    pub fn titles(&self) -> Vec<String> {
        self.state().dashboard.widgets.into_iter().map(|widget| widget.title).collect()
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

    async fn allow_if_asked(&self) {
        if self.state().pending.is_some_and(|pending| pending.plan.asks_permission) {
            self.approve().await;
        }
    }

    pub async fn revise(&self, feedback: &str) -> PendingPlan {
        self.service.revise(&self.id, &self.pending().hash, feedback).unwrap().finished().await;
        self.pending()
    }

    pub async fn approve(&self) {
        self.service.approve(&self.id, &self.pending().hash).unwrap().finished().await;
    }

    /// A widget's whole result, as it is written: "North 2,250; South 2,400".
    pub async fn shown(&self, widget: &Widget) -> String {
        let query = &widget.query;
        let cell = |(index, value): (usize, &Value)| match (query.dimensions.get(index), value.as_f64()) {
            (Some(dimension), _) => dimension.label(value),
            (None, Some(number)) => query.measures[index - query.dimensions.len()].format.full(number),
            (None, None) => "-".to_owned(),
        };
        let row = |row: &Vec<Value>| row.iter().enumerate().map(cell).collect::<Vec<_>>().join(" ");
        self.service.query(&self.id, query).await.unwrap().rows.iter().map(row).collect::<Vec<_>>().join("; ")
    }

    /// Acts on each request in turn, and takes them back. Gives the one widget's result, or else what went wrong.
    pub async fn answer(&self, requests: &[&str]) -> String {
        let mut faults = Vec::new();
        for request in requests {
            self.switch_to(Mode::Act);
            self.service.send(&self.id, TextRequest { builds: true, ..(*request).into() }).unwrap().finished().await;
            self.allow_if_asked().await;
            let report = self.report();
            faults.extend(report.unmet.into_iter().chain(report.unresolved));
        }
        let answer = match &self.state().dashboard.widgets[..] {
            [widget] if faults.is_empty() => self.shown(widget).await,
            widgets => format!("{} widgets. {}", widgets.len(), faults.join(" ")),
        };
        while !self.state().dashboard.widgets.is_empty() {
            self.service.undo(&self.id).await.unwrap();
        }
        answer
    }

    /// Holds each request against its answer. A bar separates a request from its follow-ups.
    pub async fn assert_answers(&self, cases: &[(&str, &str)]) {
        let mut misses = Vec::new();
        for (requests, expected) in cases {
            let answer = self.answer(&requests.split(" | ").collect::<Vec<_>>()).await;
            if answer != *expected {
                misses.push(format!("{requests}\n  gave {answer}\n  not  {expected}"));
            }
        }
        assert!(misses.is_empty(), "{}", misses.join("\n"));
    }

    /// Each request must build nothing, and its reason must hold the given words.
    pub async fn assert_refusals(&self, cases: &[(&str, &str)]) {
        for (request, reason) in cases {
            let answer = self.answer(&[request]).await;
            assert!(answer.starts_with("0 widgets") && answer.contains(reason), "{request} gave {answer}");
        }
    }

    pub async fn define(&self, definition: Definition) {
        self.service
            .edit(&self.id, Actor::Person, &[Operation::Define { definition: Box::new(definition) }])
            .await
            .unwrap();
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
