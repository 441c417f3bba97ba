//! What has become of each plan version. It follows the conversation's entries, so the two cannot disagree.

use chalkline_spec::{Entry, PlanHash, PlanState, Run, Settings, Status, wording};
use serde::{Deserialize, Serialize};

const NAME_LETTERS: usize = 80;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ledger(Vec<PlanState>);

impl Ledger {
    pub fn hear(&mut self, entry: &Entry, settings: &Settings) {
        if let Entry::PlanReady { hash, plan } = entry {
            if self.get(hash).is_none() {
                self.answer(Status::Archived, None, settings);
                let name = wording::capitalised(&wording::clipped(&plan.request, NAME_LETTERS));
                let (hash, version, status) = (hash.clone(), plan.version, Status::Reviewing);
                self.0.push(PlanState { hash, name, version, status, run: None, reviewers_off: Vec::new() });
            }
        } else if let Entry::PlanApproved { .. } = entry {
            self.answer(Status::Approved, Some(Run::default()), settings);
        } else if let Entry::PlanAbandoned { .. } = entry {
            self.answer(Status::Archived, None, settings);
        } else if let Some(run) = self.0.iter_mut().filter_map(|one| one.run.as_mut()).find(|run| run.outcome.is_none())
        {
            if let Entry::StepDone { done } = entry {
                run.done = *done;
            } else if let Entry::Finished(report) = entry {
                run.outcome = Some(report.outcome);
            }
        }
    }

    fn answer(&mut self, status: Status, run: Option<Run>, settings: &Settings) {
        if let Some(waiting) = self.0.iter_mut().find(|one| one.status == Status::Reviewing) {
            (waiting.status, waiting.run, waiting.reviewers_off) = (status, run, settings.reviewers_off.clone());
        }
    }

    pub fn get(&self, hash: &PlanHash) -> Option<&PlanState> {
        self.0.iter().find(|one| one.hash == *hash)
    }

    pub fn all(&self) -> &[PlanState] {
        &self.0
    }

    /// Of a plan that has run. It loses its approval to an edit, and has it back if the edit is abandoned.
    pub fn set_approval(&mut self, hash: &PlanHash, is_approved: bool) {
        let status = if is_approved { Status::Approved } else { Status::Archived };
        self.0.iter_mut().filter(|one| one.hash == *hash && one.run.is_some()).for_each(|one| one.status = status);
    }

    /// With the one that waits as it is at this moment.
    pub fn plan_states(&self, is_blocked: bool, settings: &Settings) -> Vec<PlanState> {
        let mut all = self.0.clone();
        for waiting in all.iter_mut().filter(|one| one.status == Status::Reviewing) {
            waiting.status = if is_blocked { Status::Drafting } else { Status::Reviewing };
            waiting.reviewers_off.clone_from(&settings.reviewers_off);
        }
        all
    }
}
