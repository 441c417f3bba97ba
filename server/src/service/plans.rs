//! A plan's slots, its document, and its life after approval as a recipe.

use std::cmp::Reverse;

use chalkline_agents::{Bindings, Master, Situation, save_plan};
use chalkline_spec::api::{Activity, BindRequest, StepRequest, StoredRecipe};
use chalkline_spec::{
    DashboardId, Dataset, Entry, Operation, PlanHash, Reading, SavedPlan, Slot, Status, document, wording,
};

use super::jobs::{Job, spawn};
use super::requests::situation;
use super::{Arrival, Service};
use crate::ServiceError;
use crate::session::Change;

const NAME_LETTERS: usize = 80;

impl Service {
    pub fn plan_markdown(&self, id: &DashboardId, hash: &PlanHash) -> Result<String, ServiceError> {
        let (plan, plan_state) = self.session(id)?.plan(hash)?;
        Ok(document::markdown(&plan, &plan_state))
    }

    /// Unticks a step of the pending plan, or ticks it again. Like feedback, it makes a new version and runs nothing.
    pub fn tick(&self, id: &DashboardId, hash: &PlanHash, request: StepRequest) -> Result<Job, ServiceError> {
        let (session, StepRequest { step, included }) = (self.session(id)?, request);
        let (plan, plan_state) = session.plan(hash)?;
        let found = plan.step(&step).ok_or(ServiceError::NotFound("step"))?;
        // Neither a download, a routine nor what is built already can stay on offer.
        if plan_state.status == Status::Approved || found.fetch.is_some() || found.routine.is_some() {
            let position = plan.numbered().into_iter().find(|(_, own)| own.id == step && !included);
            let (position, _) = position.ok_or(ServiceError::PlanNotPending)?;
            return self.revise(id, hash, format!("drop step {position}").as_str());
        }
        let targets = found.operations().map(Operation::target).collect();
        let words = format!("{} “{}”", if included { "Put back" } else { "Leave out" }, found.title);
        let start = session.change(|change| change.pending(hash).and_then(|_| self.begin(change, &words)))?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let next = master.tick(&plan, targets, included, &words, &situation(&start, None)).await;
            session.change(|change| match next {
                Ok(plan) => change.offer(plan),
                Err(why) => {
                    change.next.record.activity = Activity::Idle;
                    change.say(Entry::reply(format!("The plan stays as it is. {why}")))
                }
            })
        }))
    }

    /// Gives a slot of the pending plan its data. Like feedback, it makes a new version and runs nothing.
    pub fn bind(&self, id: &DashboardId, hash: &PlanHash, request: BindRequest) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let (plan, start) = session.change(|change| {
            let question = format!("Data for {}:", slot(change, hash, &request.slot)?.name);
            let source = change.next.stock.source(&request.dataset).ok_or(ServiceError::NotFound("dataset"))?;
            change.say(Entry::Chose { question, option: source.dataset.name.clone() })?;
            Ok((change.pending(hash)?, self.begin(change, "")?))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let plan = master.bind(&plan, [(request.slot, request.dataset)].into(), &situation(&start, None)).await?;
            session.change(|change| change.offer(plan))
        }))
    }

    /// Adds a file, and binds the slot to its sheet with most of the slot's columns.
    pub async fn bind_file(
        &self,
        id: &DashboardId,
        hash: &PlanHash,
        name: &str,
        file: Arrival<'_>,
    ) -> Result<Job, ServiceError> {
        let slot = self.session(id)?.change(|change| slot(change, hash, name))?;
        let fit =
            |sheet: &Dataset| Reverse(slot.columns.iter().filter(|column| sheet.column(column).is_some()).count());
        let sheet = self.import(id, file.path, file.name).await?.into_iter().min_by_key(fit);
        self.bind(
            id,
            hash,
            BindRequest { slot: slot.name, dataset: sheet.ok_or(ServiceError::NotFound("dataset"))?.id },
        )
    }

    pub fn recipes(&self) -> Result<Vec<StoredRecipe>, ServiceError> {
        self.store.recipes()
    }

    pub fn recipe(&self, id: &PlanHash) -> Result<SavedPlan, ServiceError> {
        let found = self.recipes()?.into_iter().find(|stored| stored.id == *id);
        found.map(|stored| stored.recipe).ok_or(ServiceError::NotFound("recipe"))
    }

    pub fn delete_recipe(&self, id: &PlanHash) -> Result<(), ServiceError> {
        self.store.delete_recipe(id)
    }

    /// With every amendment and edit of it that was approved. Saving the same plan again replaces its recipe.
    pub fn save_recipe(&self, id: &DashboardId, hash: &PlanHash, name: &str) -> Result<StoredRecipe, ServiceError> {
        let session = self.session(id)?;
        let ((_, plan_state), snapshot) = (session.plan(hash)?, session.snapshot());
        let (stock, plans) = (&snapshot.stock, snapshot.record.plans_with(hash));
        let plans = plans.iter().map(|hash| session.stored_plan(hash)).collect::<Result<Vec<_>, _>>()?;
        let refusal = |why: &str| ServiceError::Invalid(why.to_owned());
        if plan_state.status != Status::Approved {
            return Err(refusal("Only an approved plan can be saved as a recipe. Approve it first."));
        }
        let name = if name.trim().is_empty() { plan_state.name } else { wording::clipped(name.trim(), NAME_LETTERS) };
        let mut recipe = save_plan(&plans, &name, &stock.proposed).ok_or_else(|| {
            refusal("This plan builds no widget, so there is nothing to run again. Save one that does.")
        })?;
        for input in &mut recipe.inputs {
            let reading =
                stock.source(&input.id).map(|source| Reading { earlier: Default::default(), ..source.reading.clone() });
            input.reading = reading.filter(|reading| *reading != Reading::default());
        }
        self.store.save_recipe(hash, &recipe)?;
        Ok(StoredRecipe { id: hash.clone(), recipe })
    }

    /// Plans a recipe on a dashboard's data. It waits for approval in either mode.
    pub fn run_recipe(&self, id: &DashboardId, recipe: SavedPlan, bindings: Bindings) -> Result<Job, ServiceError> {
        let session = self.session(id)?;
        let start = session.change(|change| {
            change.require_no_plan()?;
            self.begin(change, &format!("Run the recipe “{}”", recipe.name))
        })?;
        let service = self.clone();
        Ok(spawn(session.clone(), async move {
            let inspector = service.inspector_at(&session, &start, &start.record.work.dashboard.model).await;
            let master = Master { planner: &*service.planner(&session), inspector: &inspector };
            let plan = master.plan_recipe(&recipe, &Situation { bindings, ..situation(&start, None) }).await?;
            session.change(|change| change.offer(plan))
        }))
    }
}

fn slot(change: &Change, hash: &PlanHash, name: &str) -> Result<Slot, ServiceError> {
    change.pending(hash)?.slots.into_iter().find(|slot| slot.name == name).ok_or(ServiceError::NotFound("slot"))
}
