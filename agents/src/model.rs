//! The planner that asks a language model. The model only ever edits a draft, which passes the same gate, approval and
//! reviewers as any other. In neither mode is it given anything that writes.

mod briefing;
mod constrained;
mod dialogue;
mod judge;
mod looking;
mod port;
mod rehearsal;
mod shortcut;
mod tools;

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use chalkline_spec::{BUILT_IN_OFFER, Dashboard, Finding, LlmSettings, LookUp, Plan, Sharing};
use chrono::NaiveDate;
use serde_json::{Value as Json, json};

use self::dialogue::Dialogue;
pub use self::port::{Call, Llm, NoReply, Prompt, Reply, Task, Tokens, Tool, Turn};
pub use self::rehearsal::rehearse;
use crate::repair::remedy;
use crate::{Brief, Draft, Failure, Ids, Inspector, Planner, PortError, Repair};

/// Serves one request, with its repairs.
pub struct ModelPlanner {
    llm: Arc<dyn Llm>,
    settings: LlmSettings,
    task: Task,
    today: NaiveDate,
    /// The master weighs a repair more than once, and the model is asked only the first time.
    repairs: Mutex<Vec<(Finding, Dashboard, Option<Repair>)>>,
}

impl ModelPlanner {
    pub fn new(llm: Arc<dyn Llm>, settings: LlmSettings, task: Task, today: NaiveDate) -> Self {
        Self { llm, settings, task, today, repairs: Mutex::default() }
    }

    async fn plan(
        &self,
        task: Task,
        brief: Brief<'_>,
        inspector: &Inspector,
        finding: Option<Json>,
    ) -> Result<Draft, PortError> {
        let mut dialogue = Dialogue::new(&*self.llm, task, self.settings.sharing, inspector);
        let draft = dialogue.plan(brief, finding, self.settings.constrained).await;
        dialogue.report_usage().await?;
        draft
    }

    async fn ask_for_repair(
        &self,
        Failure { finding, built, .. }: Failure<'_>,
        inspector: &Inspector,
    ) -> Result<Option<Repair>, PortError> {
        // A computed finding may quote numbers and cells.
        let may_quote = self.settings.sharing == Sharing::Samples || finding.fault.is_none();
        let problem = if may_quote { json!(finding.message) } else { json!(finding.fault) };
        let told = json!({"widget": finding.widget, "reviewer": finding.reviewer, "problem": problem});
        let (text, ids, answers) =
            ("Mend what the reviewer found, and change nothing else.", Ids::after(&[built]), &Default::default());
        let today = self.today;
        let brief = Brief {
            text,
            dashboard: built,
            revising: None,
            focus: finding.widget.clone(),
            today,
            ids,
            answers,
            scope: &[],
        };
        match self.plan(Task::Acting, brief, inspector, Some(told)).await {
            Ok(draft) => {
                let explanation = format!("The model proposes this repair. {}", draft.rationale).trim().to_owned();
                // To correct a column would only take away the reviewer's grounds.
                let is_repair =
                    draft.dashboard != *built && draft.dashboard.model.corrections().eq(built.model.corrections());
                Ok(is_repair.then_some(Repair { dashboard: draft.dashboard, explanation }))
            }
            Err(PortError(why)) => {
                let (title, reasoning) =
                    ("The model gave no repair".to_owned(), "The finding stays unresolved.".to_owned());
                inspector.report(LookUp { title, reasoning, result: vec![why] }).await.map(|()| None)
            }
        }
    }
}

#[async_trait]
impl Planner for ModelPlanner {
    async fn draft(&self, brief: Brief<'_>, inspector: &Inspector) -> Result<Draft, PortError> {
        if self.settings.built_in_first
            && let Some(draft) = shortcut::clear_draft(&brief, inspector).await?
        {
            return Ok(draft);
        }
        self.plan(self.task, brief, inspector, None)
            .await
            .map_err(|PortError(why)| PortError(format!("{why} {BUILT_IN_OFFER}")))
    }

    /// A computed repair comes first, since it is exact.
    async fn repair(&self, failure: Failure<'_>, inspector: &Inspector) -> Result<Option<Repair>, PortError> {
        if let Some(repair) = remedy::propose(failure, inspector).await? {
            return Ok(Some(repair));
        }
        let asked = || self.repairs.lock().unwrap_or_else(PoisonError::into_inner);
        let known = asked()
            .iter()
            .find(|(finding, built, _)| finding == failure.finding && built == failure.built)
            .map(|(.., repair)| repair.clone());
        if let Some(repair) = known {
            return Ok(repair);
        }
        let repair = self.ask_for_repair(failure, inspector).await?;
        asked().push((failure.finding.clone(), failure.built.clone(), repair.clone()));
        Ok(repair)
    }

    async fn judge(&self, plan: &Plan, built: &Dashboard, inspector: &Inspector) -> Vec<Finding> {
        if self.settings.reviewing_model.is_empty() {
            return Vec::new();
        }
        judge::findings(Dialogue::new(&*self.llm, Task::Reviewing, self.settings.sharing, inspector), plan, built).await
    }
}
