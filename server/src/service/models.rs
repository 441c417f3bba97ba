//! Which planner takes a request, and the model's key.

use std::sync::Arc;

use chalkline_agents::{BuiltInPlanner, ModelPlanner, Planner, Task, Tokens, rehearse};
use chalkline_spec::api::{LlmRequest, LlmStatus, Sent};
use chalkline_spec::{DashboardId, LlmSettings, Mode};

use super::Service;
use crate::ServiceError;
use crate::llm::{Client, Endpoint};
use crate::secrets::Secret;
use crate::session::{Session, Snapshot};

impl Service {
    /// It outranks the stored settings, and is not stored.
    pub fn with_llm(self, llm_by_flags: Option<LlmSettings>) -> Self {
        Self { llm_by_flags, ..self }
    }

    pub(super) fn planner(&self, session: &Arc<Session>) -> Arc<dyn Planner> {
        self.planner_for(session, false)
    }

    pub(super) fn llm_in_use<'a>(&'a self, snapshot: &'a Snapshot) -> Option<&'a LlmSettings> {
        self.llm_by_flags.as_ref().or(snapshot.settings.llm.as_ref())
    }

    /// A reading that is picked from a menu is in the built-in planner's own words, and needs no model.
    pub(super) fn planner_for(&self, session: &Arc<Session>, is_picked: bool) -> Arc<dyn Planner> {
        let snapshot = session.snapshot();
        match (&self.planner, self.llm_in_use(&snapshot)) {
            (Some(planner), _) => planner.clone(),
            (None, None) => Arc::new(BuiltInPlanner),
            (None, Some(llm)) => {
                let task = if snapshot.record.mode == Mode::Plan || snapshot.pending.is_some() {
                    Task::Planning
                } else {
                    Task::Acting
                };
                let client =
                    Client::new(self.endpoint(llm), llm.clone(), Some(session.clone()), self.experience.clone());
                let settings = LlmSettings { built_in_first: llm.built_in_first || is_picked, ..llm.clone() };
                Arc::new(ModelPlanner::new(Arc::new(client), settings, task, self.engine.today()))
            }
        }
    }

    fn endpoint(&self, llm: &LlmSettings) -> Endpoint {
        let endpoint = Endpoint::new(llm, self.llm_by_flags.as_ref() == Some(llm));
        let stored = self.secrets.get(Secret::Model, &endpoint.identity());
        let stored =
            stored.inspect_err(|error| tracing::error!(%error, "could not read the model's key")).unwrap_or_default();
        endpoint.with_key(stored)
    }

    /// It takes the place of any other. An empty one forgets it.
    pub fn set_llm_key(&self, LlmRequest { llm, key }: &LlmRequest) -> Result<(), ServiceError> {
        Ok(self.secrets.keep(Secret::Model, &Endpoint::new(llm, false).identity(), key.trim())?)
    }

    pub fn remove_llm_key(&self) -> Result<(), ServiceError> {
        Ok(self.secrets.forget(Secret::Model)?)
    }

    pub fn llm_status(&self) -> LlmStatus {
        LlmStatus { by_flags: self.llm_by_flags.clone(), has_stored_key: self.secrets.has(Secret::Model) }
    }

    /// Puts each model that is named through a short request of the real kind, on invented data.
    pub async fn test_llm(&self, LlmRequest { llm, key }: &LlmRequest) -> Result<(), ServiceError> {
        let endpoint = self.endpoint(llm).with_key(Some(key.trim().to_owned()));
        let client = Client::new(endpoint, llm.clone(), None, self.experience.clone());
        rehearse(&client, llm).await.map_err(|error| ServiceError::Model(error.0))
    }

    /// By all models, since Chalkline started.
    pub(crate) fn tokens_spent(&self) -> Tokens {
        self.experience.spent()
    }

    /// The latest requests to a model since Chalkline started, oldest first.
    pub fn sent(&self, id: &DashboardId) -> Result<Vec<Sent>, ServiceError> {
        Ok(self.session(id)?.sent())
    }
}
