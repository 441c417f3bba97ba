use chalkline_spec::api::{Activity, EditRequest, Edited, PendingPlan, State, TextRequest};
use chalkline_spec::{Dashboard, Dataset, DatasetId, Entry, Mode, Operation, PlanHash, PlanState, Reading, WidgetId};
use leptos::prelude::*;

use super::attempt::Attempt;
use super::identity::identity;
use super::panel::Panel;
use crate::address;
use crate::server::{Client, Command};

/// One open dashboard, as every part of the page sees it. Only the event stream writes `state` and `entries`.
#[derive(Clone, Copy)]
pub struct Session {
    client: StoredValue<Client>,
    pub state: RwSignal<State>,
    /// The conversation. It only grows, so a position names an entry for good.
    pub entries: RwSignal<Vec<Entry>>,
    pub connected: RwSignal<bool>,
    pub pending: Memo<Option<PendingPlan>>,
    /// What the canvas shows: the pending plan's preview, or else the dashboard as built.
    pub shown: Memo<Dashboard>,
    pub datasets: Memo<Vec<Dataset>>,
    pub idle: Memo<bool>,
    /// The widgets of the plan step under the pointer or the focus.
    pub pointed: RwSignal<Vec<WidgetId>>,
    /// The widget that "this" means in the next message.
    pub selected: RwSignal<Option<WidgetId>>,
    /// What the side panel edits.
    pub editing: Panel,
    /// The mode that the next message is sent in. A colleague's switch to Act does not change it in mid-sentence.
    pub mode_meant: RwSignal<Mode>,
    pub presenting: RwSignal<bool>,
    /// Whether this person is sent only what the dashboard draws.
    pub is_audience: bool,
    /// For controls that have no room of their own for a refusal.
    pub page_attempt: Attempt,
    /// How many this tab has sent.
    pub messages: RwSignal<u32>,
}

impl Session {
    pub fn new(state: State) -> Self {
        let client = StoredValue::new(Client::new(&state.id));
        let (mode_meant, state) = (RwSignal::new(state.mode), RwSignal::new(state));
        Self {
            client,
            state,
            entries: RwSignal::default(),
            connected: RwSignal::new(true),
            pending: Memo::new(move |_| state.read().pending.clone()),
            shown: Memo::new(move |_| {
                let state = state.read();
                state.pending.as_ref().map_or(&state.dashboard, |pending| &pending.preview).clone()
            }),
            datasets: Memo::new(move |_| state.read().datasets.clone()),
            idle: Memo::new(move |_| state.read().activity == Activity::Idle),
            pointed: RwSignal::default(),
            selected: RwSignal::default(),
            editing: Panel::default(),
            mode_meant,
            presenting: RwSignal::new(address::is_presenting()),
            is_audience: identity().is_audience(),
            page_attempt: Attempt::default(),
            messages: RwSignal::default(),
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn client(self) -> Client {
        self.client.get_value()
    }

    /// One fact about the state, which notifies only when it changes.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        fact: impl Fn(&State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| fact(&self.state.read()))
    }

    /// One that exists, or that the pending plan would make.
    pub fn dataset(self, id: &DatasetId) -> Option<Dataset> {
        let find = |datasets: &[Dataset]| datasets.iter().find(|dataset| dataset.id == *id).cloned();
        find(&self.datasets.read()).or_else(|| find(&self.pending.read().as_ref()?.derived))
    }

    pub fn plan_state(self, hash: PlanHash) -> Memo<Option<PlanState>> {
        self.watch(move |state| state.plans.iter().find(|plan_state| plan_state.hash == hash).cloned())
    }

    pub fn name_of(self, id: &DatasetId) -> String {
        self.dataset(id).map_or_else(|| "a dataset that is missing".to_owned(), |dataset| dataset.name)
    }

    pub fn send(self, command: Command) {
        self.page_attempt.start(self.client().command(command), |()| ());
    }

    /// Whether the canvas may be changed by hand now.
    pub fn is_editable(self) -> bool {
        !self.is_audience && self.pending.read().is_none() && !self.presenting.get()
    }

    /// Sends a person's edit, with the widgets as this tab shows them.
    pub fn edit(self, operations: Vec<Operation>) {
        let seen = self.shown.read_untracked().widgets.clone();
        self.send(Command::Edits(EditRequest { operations, seen, ..EditRequest::default() }));
    }

    pub fn message(self, request: TextRequest) -> Command {
        Command::Message(TextRequest { mode: Some(self.mode_meant.get_untracked()), ..request })
    }

    /// `wanted` is how this tab shows the dataset to be read, with some change.
    pub fn read_again(self, dataset: DatasetId, wanted: Reading) {
        let seen =
            self.state.read_untracked().sources.iter().find(|it| it.dataset == dataset).map(|it| it.reading.clone());
        self.send(Command::ReadAgain(dataset, Box::new(Edited { seen: seen.unwrap_or_default(), wanted })));
    }

    /// Whether a new request would be taken now.
    pub fn is_ready(self) -> bool {
        self.idle.get() && !self.page_attempt.running.get()
    }
}
