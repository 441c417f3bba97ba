//! Makes a plan's next version by going through its request and feedback again, with one thing different.

use chalkline_spec::{Answers, Plan, Step};

use crate::planning::master::can_replay;
use crate::planning::slots;
use crate::{Bindings, Draft, Master, PortError, Situation, preview, routines};

impl Master<'_> {
    /// The plan with other options for some of its choices.
    pub async fn choose(&self, earlier: &Plan, answers: Answers, situation: &Situation) -> Result<Plan, PortError> {
        let answers = earlier.answers.clone().into_iter().chain(answers).collect();
        self.replay(earlier, &earlier.feedback, Situation { answers, ..situation.clone() }).await
    }

    /// The plan as it would be made on the data as it is now read.
    pub async fn refresh(&self, earlier: &Plan, situation: &Situation) -> Result<Plan, PortError> {
        if can_replay(earlier) {
            self.choose(earlier, Answers::new(), situation).await
        } else {
            self.revise(earlier, "", situation).await
        }
    }

    /// The plan without its last piece of feedback, if it has any.
    pub async fn take_back(&self, earlier: &Plan, situation: &Situation) -> Result<Option<Plan>, PortError> {
        let Some((_, kept)) = earlier.feedback.split_last().filter(|_| can_replay(earlier)) else { return Ok(None) };
        self.replay(earlier, kept, Situation { answers: earlier.answers.clone(), ..situation.clone() }).await.map(Some)
    }

    /// The plan with data for some of its slots.
    pub async fn bind(&self, earlier: &Plan, bindings: Bindings, situation: &Situation) -> Result<Plan, PortError> {
        if !can_replay(earlier) {
            return Err(PortError(
                "Part of this plan is built already. Abandon it, add the file, and ask again.".to_owned(),
            ));
        }
        let situation = Situation { answers: earlier.answers.clone(), bindings, ..situation.clone() };
        self.replay(earlier, &earlier.feedback, situation).await
    }

    /// The words that waited for a plan's downloads, now that those are here.
    pub async fn resume(&self, fetched: &Plan, situation: &Situation) -> Result<Plan, PortError> {
        let mut plan = self.plan(fetched.deferred.first().map_or("", String::as_str), situation).await?;
        for feedback in fetched.deferred.iter().skip(1) {
            plan = self.revise(&plan, feedback, situation).await?;
        }
        Ok(Plan { version: fetched.version + 1, ..plan })
    }

    async fn replay(&self, earlier: &Plan, feedback: &[String], situation: Situation) -> Result<Plan, PortError> {
        let quiet = Master { planner: self.planner, inspector: &self.inspector.quiet() };
        let as_at = |turn: usize| Situation {
            selected: earlier.focuses.get(turn).cloned().flatten(),
            focus: None,
            bindings: slots::bindings(&earlier.slots).into_iter().chain(situation.bindings.clone()).collect(),
            ..situation.clone()
        };
        let mut plan = match &earlier.recipe {
            Some(recipe) => quiet.plan_recipe(recipe, &as_at(0)).await?,
            None => quiet.plan(&earlier.request, &as_at(0)).await?,
        };
        for (words, turn) in feedback.iter().zip(1..) {
            plan = match earlier.ticks.iter().find(|tick| tick.turn + 1 == turn) {
                Some(tick) => quiet.tick(&plan, tick.targets.clone(), tick.included, words, &as_at(turn)).await?,
                None => quiet.revise(&plan, words, &as_at(turn)).await?,
            };
        }
        if plan.fetches().next().is_some() || plan.offer.is_some() {
            return Ok(Plan { version: earlier.version + 1, ..plan });
        }
        // Composed once more, so that its steps keep the ids of the version on show and are marked against it.
        let reason = |leaf: &&Step| Some((leaf.widgets().pop()?, leaf.reason.clone()));
        let reasons = plan.leaves().iter().filter_map(reason).collect();
        let dashboard = preview(&plan, &situation.dashboard, self.inspector.sources()).dashboard;
        let draft = Draft { dashboard, reasons, ..Draft::default() };
        let (before, routine_steps) = (routines::building_part(earlier).steps, routines::steps_of(&plan));
        let Plan { steps, dropped, .. } = self.compose(draft, &situation.dashboard, Some(&before)).await?;
        Ok(routines::with_steps(Plan { version: earlier.version + 1, steps, dropped, ..plan }, routine_steps))
    }
}
