//! The application service. Each public method is something that a person does.

mod administering;
mod admitting;
mod alerting;
mod attending;
mod audience;
mod checking;
mod composing;
mod connecting;
mod deleting;
mod dispatching;
mod early_plan;
mod editing;
mod exporting;
mod fetching;
mod files;
mod following;
mod importing;
mod jobs;
mod listing;
mod mending;
mod models;
mod plans;
mod proposing;
mod reading;
mod refreshing;
mod requests;
mod restoring;
mod results;
mod reviewing;
mod running;
mod scheduling;
mod selecting;
mod sharing;
mod source_rows;
mod stamping;
mod synonyms;
mod talking;
mod troubles;
mod trying;
mod undoing;
mod updating;
mod viewing;
mod workbooks;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use chalkline_agents::{Inspector, Planner, Standards};
use chalkline_datasets::{Engine, Shortcuts, checksum_name};
use chalkline_spec::api::Edited;
use chalkline_spec::{Catalog, DashboardId, LlmSettings, Mode, Model, Review, Reviewer, Settings};
use dashmap::DashMap;
use tokio::sync::watch;

use crate::ServiceError;
use crate::accounts::Accounts;
use crate::feeds::Watcher;
use crate::llm::Experience;
use crate::merge::merged;
use crate::ports::EngineData;
use crate::secrets::Secrets;
use crate::session::{Session, Snapshot};
use crate::stock::Stock;
use crate::store::{self, Folder, Store};
use admitting::Caller;
pub(crate) use admitting::Credential;
pub use chalkline_spec::api::Actor;
pub(crate) use connecting::database_at;
pub use exporting::Download;
pub use importing::Arrival;
pub use jobs::Job;
use talking::Dialogue;

/// Cheap to clone. It needs tokio's multi-threaded runtime.
#[derive(Clone)]
pub struct Service {
    folder: Arc<Folder>,
    store: Arc<Store>,
    engine: Engine,
    /// Outranks any model.
    planner: Option<Arc<dyn Planner>>,
    llm_by_flags: Option<LlmSettings>,
    experience: Arc<Experience>,
    answer_window: Duration,
    defers_long_checks: bool,
    sessions: Arc<DashMap<DashboardId, Arc<Session>>>,
    accounts: Accounts,
    secrets: Arc<Secrets>,
    caller: Caller,
    /// Where people reach it, for the links in messages.
    origin: Option<String>,
    watcher: Arc<Watcher>,
    refreshing: Arc<tokio::sync::Mutex<()>>,
    /// One at a time, since their memory is outside the budget.
    planning_early: Arc<tokio::sync::Mutex<()>>,
    /// One more than the store's era when the routines were loaded.
    attended_era: Arc<AtomicU64>,
    is_closing: watch::Sender<bool>,
}

impl Service {
    /// With no folder, nothing outlives the service.
    pub fn open(data_folder: Option<&Path>) -> Result<Self, ServiceError> {
        let folder = Folder::open(data_folder)?;
        let (database, is_restoring) = (folder.database(), restoring::is_waiting(&folder));
        if !is_restoring {
            store::require_database(folder.path())?;
        }
        let store = Arc::new(match Store::open_as_holder(database.as_deref()) {
            Err(ServiceError::Damaged(_)) if is_restoring => Store::in_place_of(database.as_deref())?,
            opened => opened?,
        });
        let secrets = Arc::new(Secrets::open(folder.path())?);
        let service = Self {
            accounts: Accounts::new(store.clone()),
            store,
            engine: Engine::new(folder.datasets()).with_seal(secrets.clone()),
            secrets,
            origin: None,
            watcher: Arc::default(),
            refreshing: Arc::default(),
            planning_early: Arc::default(),
            attended_era: Arc::default(),
            folder: Arc::new(folder),
            planner: None,
            llm_by_flags: None,
            experience: Arc::default(),
            answer_window: Duration::ZERO,
            defers_long_checks: false,
            sessions: Arc::default(),
            caller: Caller::LOCAL,
            is_closing: watch::Sender::new(false),
        };
        service.take_restore()?;
        service.sweep()?;
        service.add_checksums();
        if let Err(error) = service.engine.login_files().and_then(|logins| service.secrets.reseal(logins)) {
            tracing::error!(%error, "could not bring every secret under the present key");
        }
        service.store.refill_reserve();
        Ok(service)
    }

    /// For rows of format 1, so that damage from now on is found.
    fn add_checksums(&self) {
        let files = self.store.files().unwrap_or_default();
        for name in
            files.iter().filter_map(|file| file.strip_prefix("datasets/")).filter(|it| checksum_name(it).is_some())
        {
            if let Err(error) = tokio::task::block_in_place(|| self.engine.add_checksum(name)) {
                tracing::warn!(%error, name, "could not take a checksum");
            }
        }
    }

    pub(crate) fn store(&self) -> &Arc<Store> {
        &self.store
    }

    pub(crate) fn scratch_folder(&self) -> Option<&Path> {
        self.folder.scratch()
    }

    pub fn with_planner(self, planner: Arc<dyn Planner>) -> Self {
        Self { planner: Some(planner), ..self }
    }

    pub(crate) fn with_origin(self, origin: Option<String>) -> Self {
        Self { origin, ..self }
    }

    pub fn with_shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { engine: self.engine.with_shortcuts(shortcuts), ..self }
    }

    /// With no number of bytes, the budget stays a share of what the machine has.
    pub fn with_memory(self, bytes: Option<u64>) -> Self {
        Self { engine: bytes.into_iter().fold(self.engine, Engine::with_memory), ..self }
    }

    /// How long clarifying questions wait. Until this is set, none is asked and each takes its recommendation.
    pub fn with_answer_window(self, answer_window: Duration) -> Self {
        Self { answer_window, ..self }
    }

    /// Never answers a pending plan. Switching to Plan stops a run at its next commit.
    pub fn set_mode(&self, id: &DashboardId, mode: Mode) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| change.set_mode(mode))
    }

    pub fn settings(&self) -> Result<Settings, ServiceError> {
        self.store.with(|connection| store::settings(connection))
    }

    /// A run that has begun keeps the reviewers that it began with.
    pub fn set_settings(&self, settings: &Settings) -> Result<(), ServiceError> {
        self.revise_settings(|_| Ok(settings.clone()))
    }

    pub fn edit_settings(&self, Edited { seen, wanted }: &Edited<Settings>) -> Result<(), ServiceError> {
        self.revise_settings(|now| merged(seen, wanted, &now).ok_or(ServiceError::EditConflict("Settings".to_owned())))
    }

    fn revise_settings(
        &self,
        revise: impl FnOnce(Settings) -> Result<Settings, ServiceError>,
    ) -> Result<(), ServiceError> {
        self.store.revise_settings(revise)?;
        self.live_sessions().iter().try_for_each(|session| session.adopt_settings())
    }

    fn live_sessions(&self) -> Vec<Arc<Session>> {
        self.sessions.iter().map(|entry| entry.value().clone()).collect()
    }

    pub(crate) fn session(&self, id: &DashboardId) -> Result<Arc<Session>, ServiceError> {
        let id = self.caller.dashboard(id)?;
        let load = || Session::load(id, self.store.clone(), self.folder.clone()).map(Arc::new);
        Ok(self.sessions.entry(id.clone()).or_try_insert_with(load)?.clone())
    }

    async fn catalog_of(&self, stock: &Stock, model: &Model) -> Catalog {
        let off = self.settings().map_or_else(|_| Reviewer::ALL.to_vec(), |settings| settings.reviewers_off);
        self.engine_without(&off).catalog(&stock.datasets(), &stock.proposed, model).await
    }

    /// Switching off the two reviewers that fetch a database's rows means that none are to be fetched.
    fn engine_without(&self, off: &[Reviewer]) -> Engine {
        self.engine.clone().sampling_databases(!off.contains(&Reviewer::Numbers) || !off.contains(&Reviewer::Filters))
    }

    /// On the dashboard as it is built now.
    async fn inspector(&self, session: &Arc<Session>) -> Inspector {
        let snapshot = session.snapshot();
        self.inspector_at(session, &snapshot, &snapshot.record.work.dashboard.model).await
    }

    async fn inspector_at(&self, session: &Arc<Session>, snapshot: &Snapshot, model: &Model) -> Inspector {
        let data = EngineData {
            engine: self.engine_without(&snapshot.settings.reviewers_off),
            stock: snapshot.stock.clone(),
            sources: snapshot.stock.datasets(),
            catalogs: session.catalogs.clone(),
            limit: self.caller.limit.clone(),
            timelines: snapshot.record.work.dashboard.timelines(),
        };
        let dialogue = Dialogue { session: session.clone(), answer_window: self.answer_window };
        let work = &snapshot.record.work;
        let outstanding = work.review.iter().flat_map(Review::failures).cloned().collect();
        let standards = Standards {
            off: snapshot.settings.reviewers_off.clone(),
            kept: work.kept.clone(),
            outstanding,
            defers_long_checks: self.defers_long_checks,
        };
        Inspector::open(model, Arc::new(data), Arc::new(dialogue)).await.held_to(standards)
    }
}
