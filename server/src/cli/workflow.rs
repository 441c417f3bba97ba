//! Plays the person's part for `plan`, `build`, `run` and `review`.

use std::path::PathBuf;

use anyhow::{Context, bail};
use chalkline_agents::Bindings;
use chalkline_spec::api::{Approval, ExportRequest, PendingPlan, State, TextRequest};
use chalkline_spec::{DashboardId, Entry, Mode, Outcome, Report, SavedPlan, Status, Table, Widget};

use super::text;
use super::transcript::Transcript;
use crate::{DashboardFile, Job, Service, ServiceError};

/// A repair of a repair is as far as an unattended run goes.
const AMENDMENT_LIMIT: usize = 2;

pub(super) struct Workflow {
    service: Service,
    id: DashboardId,
    shows_progress: bool,
    heard: u64,
    pub transcript: Transcript,
}

impl Workflow {
    pub fn new(service: Service, id: DashboardId, shows_progress: bool) -> Self {
        Self { service, id, shows_progress, heard: 0, transcript: Transcript::default() }
    }

    pub async fn state(&self) -> Result<State, ServiceError> {
        self.service.state(&self.id).await
    }

    pub async fn results(&self) -> Result<Vec<(Widget, Result<Table, ServiceError>)>, ServiceError> {
        self.service.whole_results(&self.id, None).await
    }

    pub async fn explain(&self, request: &str) -> Result<Vec<chalkline_agents::Explanation>, ServiceError> {
        self.service.explain(&self.id, request).await
    }

    pub async fn export(&self, request: &ExportRequest) -> Result<Vec<u8>, ServiceError> {
        Ok(self.service.export(&self.id, request).await?.bytes)
    }

    pub async fn plan(&mut self, request: &str, revisions: &[String]) -> anyhow::Result<()> {
        self.follow(self.service.send(&self.id, building(request))?).await?;
        for feedback in revisions {
            let job = match self.state().await?.pending {
                Some(pending) => self.service.revise(&self.id, &pending.hash, building(feedback))?,
                None => self.service.send(&self.id, building(feedback))?,
            };
            self.follow(job).await?;
        }
        Ok(())
    }

    pub async fn act(&mut self, request: &str) -> anyhow::Result<()> {
        self.transcript.request += 1;
        self.service.set_mode(&self.id, Mode::Act)?;
        self.follow(self.service.send(&self.id, building(request))?).await?;
        self.approve().await
    }

    pub async fn plan_recipe(&mut self, recipe: SavedPlan, bindings: Bindings) -> anyhow::Result<()> {
        self.follow(self.service.run_recipe(&self.id, recipe, bindings)?).await
    }

    /// Of the first approved plan that builds a widget.
    pub async fn recipe(&self, name: &str) -> anyhow::Result<SavedPlan> {
        let approved = self.state().await?.plans.into_iter().filter(|plan_state| plan_state.status == Status::Approved);
        let mut saved =
            approved.filter_map(|plan_state| self.service.save_recipe(&self.id, &plan_state.hash, name).ok());
        Ok(saved.next().context("No recipe was saved, because the first request built no widget")?.recipe)
    }

    pub fn dashboard_file(&self, places: &[(PathBuf, String)]) -> Result<DashboardFile, ServiceError> {
        self.service.dashboard_file(&self.id, places)
    }

    pub async fn review(&mut self, accepted: &[String], repairs: bool) -> anyhow::Result<()> {
        self.follow(self.service.review(&self.id, accepted)?).await?;
        if repairs {
            return self.approve().await;
        }
        if let Some(PendingPlan { plan, .. }) =
            self.state().await?.pending.filter(|pending| pending.plan.unmet.is_empty())
        {
            self.transcript.summary = format!("Nothing was changed. With --fix: {}", plan.rationale);
        } else if !self.transcript.unresolved.is_empty() {
            self.transcript.summary = "Nothing was changed. What fails must be mended by hand.".to_owned();
        }
        Ok(())
    }

    /// Approves the pending plan, with any slots unbound, then each amendment that does not contradict the request.
    pub async fn approve(&mut self) -> anyhow::Result<()> {
        let mut amendments = 0;
        while let Some(pending) = self.state().await?.pending {
            let plan = &pending.plan;
            amendments += usize::from(plan.amendment);
            if plan.amendment && (!plan.unmet.is_empty() || amendments > AMENDMENT_LIMIT) {
                self.transcript.summary =
                    format!("This repair was not made, since only you can approve it: {}", plan.rationale);
                self.service.abandon(&self.id, &pending.hash)?;
            } else if plan.steps.is_empty() {
                self.transcript = self.transcript.with_plan(Some(plan));
                self.service.abandon(&self.id, &pending.hash)?;
            } else {
                self.transcript.repairs.extend(plan.amendment.then(|| plan.rationale.clone()));
                let approval = Approval { accept_unbound: true, ..Approval::default() };
                self.follow(self.service.approve_with(&self.id, &pending.hash, approval)?).await?;
            }
        }
        Ok(())
    }

    async fn follow(&mut self, job: Job) -> anyhow::Result<()> {
        let mut changes = self.service.session(&self.id)?.watch();
        let mut finished = std::pin::pin!(job.finished());
        loop {
            tokio::select! {
                () = &mut finished => return self.listen(),
                Ok(()) = changes.changed() => self.listen()?,
            }
        }
    }

    fn listen(&mut self) -> anyhow::Result<()> {
        for event in self.service.events_after(&self.id, self.heard)? {
            self.heard = event.sequence;
            if let Entry::Finished(Report { outcome: Outcome::Stopped, summary, .. }) = &event.entry {
                bail!("{summary}");
            }
            if let Some(line) = text::progress(&event.entry).filter(|_| self.shows_progress) {
                eprintln!("{line}");
            }
            self.transcript.record(event.entry);
        }
        Ok(())
    }
}

/// On the command line a question becomes a widget, as a request does.
fn building(text: &str) -> TextRequest {
    TextRequest { builds: true, ..text.into() }
}
