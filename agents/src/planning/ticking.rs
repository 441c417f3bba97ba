//! Unticks a plan's steps, and ticks them again. No planner takes part.

use chalkline_spec::wording::listed;
use chalkline_spec::{Dashboard, DatasetId, Definition, Offer, Operation, Plan, Step, Target, Tick, Widget, apply};

use crate::drafts::joined;
use crate::planning::master::following;
use crate::routines::{self, Parted};
use crate::{Draft, Master, PortError, Situation, builtin, lineage, preview};

impl Master<'_> {
    /// The next version, with or without the steps that change `targets`. `words` say so among its feedback.
    pub async fn tick(
        &self,
        earlier: &Plan,
        targets: Vec<Target>,
        included: bool,
        words: &str,
        situation: &Situation,
    ) -> Result<Plan, PortError> {
        let (whole_plan, earlier) = (earlier, &routines::building_part(earlier));
        let mut offer = earlier.offer.clone().unwrap_or_else(|| Offer {
            steps: earlier.steps.clone(),
            asks: earlier.asks.clone(),
            depends_on: earlier.depends_on.clone(),
            unticked: Vec::new(),
        });
        offer.unticked.retain(|target| !targets.contains(target));
        offer.unticked.extend(targets.iter().filter(|_| !included).cloned());
        let (built, whole) = (&situation.dashboard, self.whole(&offer, &situation.dashboard));
        let dashboard = without_unticked(whole.clone(), &offer, built)?;
        let asks = offer.asks.iter().filter(|ask| ask.need.is_met_by(&dashboard)).cloned().collect();
        let Plan { rationale, mut assumptions, choices, unmet, answers, mut focuses, slots, guesses, .. } =
            earlier.clone();
        assumptions.extend(missed_feedback(earlier, &targets, words).filter(|_| included));
        let draft = Draft { dashboard, asks, rationale, assumptions, choices, unmet, ..Draft::default() };
        let plan = self.compose(draft, built, Some(&offer.steps)).await?;
        focuses.push(None);
        let plan = self.offering(Plan { answers, focuses, slots, guesses, ..plan }, &offer, whole, built).await?;
        let parted = Parted::of("", Some(whole_plan), routines::steps_of(whole_plan), situation);
        let mut plan = following(whole_plan, words, self.with_routines(plan, parted).await?);
        plan.ticks.push(Tick { turn: earlier.feedback.len(), targets, included });
        Ok(plan)
    }

    /// The dashboard with every step ticked.
    pub(crate) fn whole(&self, offer: &Offer, built: &Dashboard) -> Dashboard {
        let all = Plan { steps: offer.steps.clone(), depends_on: offer.depends_on.clone(), ..Plan::default() };
        preview(&all, built, self.inspector.sources()).dashboard
    }

    /// A revised plan, still offering the steps that were unticked in the version before.
    pub(crate) async fn still_offering(&self, plan: Plan, offer: &Offer, built: &Dashboard) -> Result<Plan, PortError> {
        let mut whole = preview(&plan, built, self.inspector.sources()).dashboard;
        let is_open = |operation: &&Operation| plan.operations().all(|own| own.target() != operation.target());
        let unticked = unticked(offer).flat_map(Step::operations).filter(is_open);
        let mut targets = Vec::new();
        for operation in unticked {
            let placed = if let Operation::AddWidget { widget } = operation {
                let layout = whole.room_for(widget.layout.w, widget.layout.h);
                Operation::AddWidget { widget: Box::new(Widget { layout, ..(**widget).clone() }) }
            } else {
                operation.clone()
            };
            if let Ok(next) = apply(&whole, &placed) {
                whole = next;
                targets.push(operation.target());
            }
        }
        self.offering(plan, &Offer { unticked: targets, ..offer.clone() }, whole, built).await
    }

    async fn offering(
        &self,
        mut plan: Plan,
        earlier: &Offer,
        whole: Dashboard,
        built: &Dashboard,
    ) -> Result<Plan, PortError> {
        if earlier.unticked.is_empty() {
            return Ok(plan);
        }
        let asks =
            joined(earlier.asks.iter().filter(|ask| ask.need.is_met_by(&whole)).cloned().collect(), plan.asks.clone());
        let draft = Draft { dashboard: whole, ..Draft::default() };
        let Plan { steps, depends_on, .. } = self.compose(draft, built, Some(&earlier.steps)).await?;
        let offer = Offer { steps, asks, depends_on, unticked: earlier.unticked.clone() };
        plan.dropped.retain(|title| unticked(earlier).all(|step| step.title != *title));
        Ok(Plan { offer: Some(offer), ..plan })
    }
}

/// Feedback reaches only the ticked steps, so one that comes back may lack a filter that the others have.
fn missed_feedback(plan: &Plan, targets: &[Target], words: &str) -> Option<String> {
    let last = plan.ticks.iter().rfind(|tick| tick.targets.iter().any(|target| targets.contains(target)));
    let since = plan.feedback.iter().enumerate().skip(last.filter(|tick| !tick.included)?.turn);
    let said = since.filter(|(turn, said)| !said.is_empty() && plan.ticks.iter().all(|tick| tick.turn != *turn));
    let said = listed(said.map(|(_, said)| format!("“{said}”")), "and");
    (!said.is_empty())
        .then(|| format!("{words} as it was when unticked. Say {said} again if that is meant for it too."))
}

fn unticked(offer: &Offer) -> impl Iterator<Item = &Step> {
    offer.steps.iter().flat_map(Step::leaves).filter(|leaf| offer.is_unticked(leaf))
}

fn without_unticked(whole: Dashboard, offer: &Offer, built: &Dashboard) -> Result<Dashboard, PortError> {
    let mut dashboard = whole.clone();
    for step in unticked(offer) {
        builtin::drop_step(&mut dashboard, step, &offer.depends_on, &format!("“{}”", step.title))
            .map_err(|why| PortError(format!("{why}.")))?;
    }
    builtin::place_on_grid(&mut dashboard);
    let used = |dashboard: &Dashboard| {
        let widgets = dashboard.widgets.iter().map(|widget| &widget.query.dataset);
        lineage(
            widgets.chain(dashboard.filters.iter().map(|filter| &filter.dataset)).cloned().collect(),
            &dashboard.model,
        )
    };
    let (was_used, is_used) = (used(&whole), used(&dashboard));
    // A dataset that was to be made only for the unticked steps goes with them.
    let is_spare = |definition: &Definition| {
        let is_new = |id: &DatasetId| {
            whole.model.derived().any(|it| it.id == *id) && built.model.derived().all(|it| it.id != *id)
        };
        definition.dataset().is_some_and(|id| is_new(id) && was_used.contains(id) && !is_used.contains(id))
    };
    dashboard.model.0.retain(|definition| !is_spare(definition));
    dashboard.conform().map_err(|error| PortError(error.to_string()))?;
    Ok(dashboard)
}
