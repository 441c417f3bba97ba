//! The planner that asks a language model. The model only ever edits a draft, which passes the same gate, approval and
//! reviewers as any other. In neither mode is it given anything that writes.

mod constrained;
mod dialogue;
mod judge;
mod looking;
mod tools;

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use chalkline_spec::{BUILT_IN_OFFER, Dashboard, Finding, LlmSettings, LookUp, Plan, Sharing};
use chrono::NaiveDate;
use serde::Serialize;
use serde_json::{Value as Json, json};

use self::dialogue::Dialogue;
use crate::{Brief, Draft, Failure, Ids, Inspector, Planner, PortError, Repair, remedy};

/// Sends one prompt, and gives the whole reply. The server implements it, with the retries and time-outs.
#[async_trait]
pub trait Llm: Send + Sync {
    async fn reply(&self, task: Task, prompt: &Prompt) -> Result<Reply, PortError>;
}

/// Each may have its own model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Planning,
    Acting,
    Reviewing,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Prompt {
    pub instructions: String,
    pub turns: Vec<Turn>,
    pub tools: Vec<Tool>,
    /// The reply's text must be JSON that fits this.
    pub schema: Option<Json>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    User(String),
    Model(Reply),
    Results(Vec<(Call, String)>),
}

#[derive(Clone, Debug, Serialize)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Json,
}

#[derive(Clone, Debug, Serialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: Json,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    /// In, then out.
    #[serde(skip)]
    pub tokens: [u64; 2],
    /// The turn as its provider wants it back, with any signatures.
    #[serde(skip)]
    pub native: Json,
}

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
                Ok((draft.dashboard != *built).then_some(Repair { dashboard: draft.dashboard, explanation }))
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
        judge::findings(Dialogue::new(&*self.llm, Task::Reviewing, Sharing::Names, inspector), plan, built).await
    }
}
