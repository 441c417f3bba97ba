//! Outlines a plan from a file's first rows, while the rest are still on their way in.

use std::io::Write;

use chalkline_datasets::readable_start;
use chalkline_spec::api::{EarlyPlan, EarlyStep, TextRequest};
use chalkline_spec::{DashboardId, Mode, Step};

use super::Service;
use super::requests::accepted;
use crate::ServiceError;

/// Many times what its rows need.
const MEMORY: u64 = 100_000_000;

impl Service {
    /// It changes nothing, and holds no figure, since one from part of a file would be wrong. There is none where
    /// `start` cannot be read by itself, where the request makes no plan, or where a model is to plan it.
    pub async fn early_plan(
        &self,
        id: &DashboardId,
        name: &str,
        start: &[u8],
        request: &str,
    ) -> Result<Option<EarlyPlan>, ServiceError> {
        let (request, snapshot) = (accepted(request)?, self.session(id)?.snapshot());
        let is_built_in = self.llm_in_use(&snapshot).is_none_or(|llm| llm.built_in_first);
        let Some(start) = readable_start(name, start).filter(|_| is_built_in) else { return Ok(None) };

        let _alone = self.planning_early.lock().await;
        let aside = Service::open(None)?.with_memory(Some(MEMORY));
        let (id, mut file) = (aside.create_dashboard()?.id, aside.upload_file()?);
        file.write_all(start)?;
        // The import of the whole file names any fault.
        if aside.import(&id, file.path(), name).await.is_err() {
            return Ok(None);
        }
        aside.send(&id, TextRequest { mode: Some(Mode::Plan), ..request.as_str().into() })?.finished().await;
        let plan = aside.session(&id)?.snapshot().pending.clone().filter(|plan| !plan.steps.is_empty());
        Ok(plan.map(|plan| EarlyPlan { steps: plan.steps.iter().map(outline).collect(), sketch: plan.sketch.clone() }))
    }
}

fn outline(step: &Step) -> EarlyStep {
    EarlyStep { title: step.title.clone(), children: step.children.iter().map(outline).collect() }
}
