//! Turns a request or feedback into a plan, by looking only.

use std::collections::BTreeMap;

use chalkline_spec::{
    Answers, Catalog, Choice, Dashboard, Operation, Plan, SketchItem, Slot, Step, WidgetId, WriteKind,
};
use chrono::NaiveDate;

use crate::drafts::{adapting, gate, joined};
use crate::inspection::overview;
use crate::planning::slots::Passage;
use crate::planning::{fetching, slots};
use crate::plans::steps::Outline;
use crate::plans::{IF_APPROVED, basis, difference, guesses, impact, inputs, statements};
use crate::routines::{self, Parted, Routines, Sender};
use crate::{Bindings, Brief, Draft, Ids, Inspector, Planner, PortError, Repair, dry_run};

const MOST_OFFERS: usize = 3;

/// Plans with [`plan`](Self::plan) and [`revise`](Self::revise), which are given nothing that writes,
/// and builds with [`execute`](Self::execute).
pub struct Master<'a> {
    pub planner: &'a dyn Planner,
    /// Open on the model of the dashboard as it is built.
    pub inspector: &'a Inspector,
}

/// How things stand when a request arrives.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    pub dashboard: Dashboard,
    /// The one widget that the last request made or changed.
    pub focus: Option<WidgetId>,
    /// The widget that the person has selected.
    pub selected: Option<WidgetId>,
    pub today: NaiveDate,
    pub answers: Answers,
    pub bindings: Bindings,
    pub routines: Routines,
    pub sender: Sender,
}

impl Master<'_> {
    /// The first version of a plan. It has no steps if nothing in the request can be built.
    pub async fn plan(&self, request: &str, situation: &Situation) -> Result<Plan, PortError> {
        let parted = Parted::of(request, None, Vec::new(), situation);
        let plan = if parted.rest.is_empty() && !request.is_empty() {
            let unchanged = Draft { dashboard: situation.dashboard.clone(), ..Draft::default() };
            Plan {
                focuses: vec![situation.selected.clone()],
                ..self.compose(unchanged, &situation.dashboard, None).await?
            }
        } else {
            self.plan_building(&parted.rest, situation).await?
        };
        Ok(Plan { request: request.to_owned(), ..self.with_routines(plan, parted).await? })
    }

    async fn plan_building(&self, request: &str, situation: &Situation) -> Result<Plan, PortError> {
        let Situation { dashboard, focus, selected, today, answers, bindings, .. } = situation;
        if fetching::address(request, self.inspector.sources()).is_some() {
            return self.plan_fetches(request, None, situation).await;
        }
        let focus = selected.clone().or_else(|| focus.clone());
        overview::report_data(self.inspector).await?;
        self.inspector.report(overview::widgets(dashboard, false)).await?;
        let (ids, mut slots) = (Ids::after(&[dashboard]), Vec::new());
        let brief = Brief {
            text: request,
            dashboard,
            revising: None,
            focus: focus.clone(),
            today: *today,
            ids,
            answers,
            scope: &[],
        };
        let (draft, answers) = self.follow(brief, bindings, &mut slots).await?;
        Ok(Plan {
            answers,
            focuses: vec![focus],
            guesses: guesses::after(&draft, dashboard, &[]),
            slots,
            ..self.compose(draft, dashboard, None).await?
        })
    }

    /// The next version. Empty feedback only brings a stale plan up to date.
    pub async fn revise(&self, earlier: &Plan, feedback: &str, situation: &Situation) -> Result<Plan, PortError> {
        let parted = Parted::of(feedback, Some(earlier), routines::steps_of(earlier), situation);
        let names_address = fetching::address(&parted.rest, self.inspector.sources()).is_some();
        let (is_fetching, building) = (earlier.fetches().next().is_some(), routines::building_part(earlier));
        let plan = if is_fetching || (names_address && earlier.recipe.is_none() && can_replay(earlier)) {
            self.plan_fetches(&parted.rest, Some(&building), situation).await?
        } else {
            self.rework(&building, &parted.rest, situation, false).await?
        };
        Ok(following(earlier, feedback, self.with_routines(plan, parted).await?))
    }

    /// The next version of a plan that was approved. It holds the feedback, and any step whose result is not there.
    pub async fn reopen(&self, approved: &Plan, feedback: &str, situation: &Situation) -> Result<Plan, PortError> {
        let earlier = Plan { reopened: true, amendment: false, slots: Vec::new(), ..approved.clone() };
        if approved.fetches().next().is_some() {
            return self.revise(&earlier, feedback, situation).await;
        }
        let parted = Parted::of(feedback, Some(approved), routines::steps_left(approved, situation), situation);
        let plan = self.rework(&routines::building_part(&earlier), &parted.rest, situation, true).await?;
        Ok(following(&earlier, feedback, self.with_routines(plan, parted).await?))
    }

    async fn rework(
        &self,
        earlier: &Plan,
        feedback: &str,
        situation: &Situation,
        has_run: bool,
    ) -> Result<Plan, PortError> {
        let (built, offer) = (&situation.dashboard, earlier.offer.as_ref().filter(|_| !has_run));
        let basis::Preview { dashboard: planned, stale } = basis::preview(earlier, built, self.inspector.sources());
        self.inspector.report(overview::widgets(&planned, true)).await?;
        let mut draft = Draft { dashboard: planned.clone(), ..Draft::default() };
        let mut answers: Answers = situation.answers.clone().into_iter().chain(earlier.answers.clone()).collect();
        let (mut focuses, mut slots) = (earlier.focuses.clone(), earlier.slots.clone());
        if !feedback.is_empty() {
            let whole = offer.map_or_else(|| planned.clone(), |offer| self.whole(offer, built));
            let (focus, ids) =
                (situation.selected.clone().or_else(|| focus_of(earlier)), Ids::after(&[built, &planned, &whole]));
            focuses.push(focus.clone());
            let (today, revising) = (situation.today, Some(earlier));
            let brief = Brief {
                text: feedback,
                dashboard: &planned,
                revising,
                focus,
                today,
                ids,
                answers: &answers,
                scope: &[],
            };
            let bindings = slots::bindings(&slots).into_iter().chain(situation.bindings.clone()).collect();
            (draft, answers) = self.follow(brief, &bindings, &mut slots).await?;
        } else if !has_run {
            (draft.read_as, draft.offers) = (earlier.read_as.clone(), earlier.offers.clone());
        }
        draft
            .assumptions
            .extend(stale.iter().filter(|_| !has_run).map(|change| format!("{change} That change is kept.")));
        // An earlier ask that this feedback removed or replaced is no longer wanted.
        let still_wanted = earlier.asks.iter().filter(|ask| ask.need.is_met_by(&draft.dashboard)).cloned().collect();
        draft.asks = joined(still_wanted, draft.asks);
        if !has_run {
            draft.assumptions = joined(earlier.assumptions.clone(), draft.assumptions);
            draft.choices = joined(earlier.choices.clone(), draft.choices);
            draft.unmet = joined(earlier.unmet.clone(), draft.unmet);
            draft.rationale = format!("{}\n\n{}", earlier.rationale, draft.rationale).trim().to_owned();
        }
        draft.choices.retain(|_| can_replay(earlier));
        let steps = (!has_run).then(|| earlier.offered_steps());
        let guesses = guesses::after(&draft, &planned, &earlier.guesses);
        let plan = Plan { answers, focuses, slots, guesses, ..self.compose(draft, built, steps).await? };
        match offer {
            Some(offer) => self.still_offering(plan, offer, built).await,
            None => Ok(plan),
        }
    }

    /// Drafts the words that have their data, and adds a slot for each file that is missing.
    pub(crate) async fn follow(
        &self,
        brief: Brief<'_>,
        bindings: &Bindings,
        slots: &mut Vec<Slot>,
    ) -> Result<(Draft, Answers), PortError> {
        let (start, said) = (brief.dashboard, brief.text);
        let (mut draft, mut answers) = (Draft { dashboard: start.clone(), ..Draft::default() }, brief.answers.clone());
        for Passage { text, scope } in &slots::resolve(said, self.inspector, bindings, slots) {
            let (dashboard, ids) = (&draft.dashboard, brief.ids.and_after(&draft.dashboard));
            let (later, all) =
                self.draft(Brief { text, scope, dashboard, ids, answers: &answers, ..brief.clone() }).await?;
            (draft, answers) = (draft.followed_by(later), all);
        }
        let waits =
            slots.iter().any(|slot| slot.bound.is_none() && slot.needed_for.iter().any(|part| said.contains(part)));
        if draft.dashboard == *start && draft.unmet.is_empty() && draft.assumptions.is_empty() && !waits {
            draft.unmet.push(not_followed(said));
        }
        draft.offers.truncate(MOST_OFFERS);
        Ok((draft, answers))
    }

    /// A repair that changes meaning, as a plan for the person to answer. Its `unmet` is what it contradicts.
    pub(crate) async fn amend(&self, approved: &Plan, repair: Repair, built: &Dashboard) -> Result<Plan, PortError> {
        let (asks, given_up): (Vec<_>, Vec<_>) =
            approved.asks.iter().cloned().partition(|ask| ask.need.is_met_by(&repair.dashboard));
        let unmet = given_up.iter().map(|ask| format!("“{}” is not shown as asked{IF_APPROVED}", ask.words));
        let unmet = unmet.collect();
        let changed = repair.dashboard.widgets.iter().filter(|widget| !built.widgets.contains(widget));
        let reasons: BTreeMap<_, _> = changed.map(|widget| (widget.id.clone(), repair.explanation.clone())).collect();
        let draft = Draft {
            dashboard: repair.dashboard,
            rationale: repair.explanation,
            reasons,
            asks,
            unmet,
            ..Draft::default()
        };
        Ok(Plan {
            version: approved.version + 1,
            request: approved.request.clone(),
            feedback: approved.feedback.clone(),
            amendment: true,
            ..self.compose(draft, built, None).await?
        })
    }

    /// Asks about close choices, and drafts again if an answer differs. Returns all the answers that then hold.
    async fn draft(&self, brief: Brief<'_>) -> Result<(Draft, Answers), PortError> {
        let start = brief.dashboard;
        let inspector = self.inspector.under(&start.model).await;
        let unsplit = adapting::unsplit(start);
        let brief = Brief { dashboard: &unsplit, ..brief };
        let mut draft = self.planner.draft(brief.clone(), &inspector).await?;
        let mut answers = brief.answers.clone();
        let is_open = |choice: &&Choice| {
            choice.is_close && !answers.get(&choice.subject).is_some_and(|given| choice.options.contains(given))
        };
        let open: Vec<Choice> = draft.choices.iter().filter(is_open).cloned().collect();
        if !open.is_empty() {
            answers.extend(inspector.ask(open.clone()).await?);
            if open.iter().any(|choice| answers.get(&choice.subject).is_some_and(|given| *given != choice.chosen)) {
                draft = self.planner.draft(Brief { answers: &answers, ..brief }, &inspector.quiet()).await?;
            }
        }
        adapting::adapt(&mut draft, start, &inspector).await;
        Ok((gate::admit(draft, start, &inspector).await?, answers))
    }

    pub(crate) async fn compose(
        &self,
        mut draft: Draft,
        built: &Dashboard,
        earlier: Option<&[Step]>,
    ) -> Result<Plan, PortError> {
        let inspector = self.inspector.under(&draft.dashboard.model).await;
        in_present_currencies(&mut draft.dashboard, built, inspector.catalog());
        let operations: Vec<Operation> = difference::operations(built, &draft.dashboard);
        let changed = draft
            .dashboard
            .widgets
            .iter()
            .filter(|widget| built.widget(&widget.id).is_none_or(|old| !old.means_the_same(widget)));
        let stated = changed.flat_map(|widget| statements::on(widget, inspector.catalog(), &draft.dashboard.model));
        draft.assumptions = joined(draft.assumptions, stated.collect());
        let outline = Outline {
            catalog: inspector.catalog(),
            operations: &operations,
            before: built,
            after: &draft.dashboard,
            reasons: &draft.reasons,
            earlier,
        };
        let tree = outline.tree();
        let result = dry_run(built, tree.steps.iter().flat_map(Step::operations))
            .map_err(|error| PortError(format!("The plan cannot run. {error}")))?;
        let (catalog, sources) = (inspector.catalog(), inspector.sources());
        let depends_on = basis::dependencies(&operations, [built, &draft.dashboard], catalog, sources);
        let sketch = result.widgets.into_iter();
        Ok(Plan {
            version: 1,
            rationale: draft.rationale,
            assumptions: draft.assumptions,
            choices: draft.choices,
            unmet: draft.unmet,
            read_as: draft.read_as,
            offers: draft.offers,
            steps: tree.steps,
            dropped: tree.dropped,
            sketch: sketch
                .map(|widget| SketchItem {
                    id: widget.id,
                    kind: widget.kind,
                    title: widget.title,
                    layout: widget.layout,
                })
                .collect(),
            asks: draft.asks,
            inputs: inputs::of(&operations, &depends_on, &draft.dashboard, catalog, sources),
            depends_on,
            impact: impact::of_operations(&operations, built, self.inspector.catalog()),
            writes: WriteKind::among(&operations, built),
            seconds: inputs::seconds(&draft.dashboard, catalog),
            ..Plan::default()
        })
    }
}

/// What "it" means after a plan: the one widget that its last revision changed, or else the one it builds.
pub fn focus_of(plan: &Plan) -> Option<WidgetId> {
    let only = |steps: Vec<&Step>| {
        let kept = |id: &WidgetId| plan.sketch.iter().any(|item| item.id == *id);
        let mut widgets: Vec<WidgetId> = steps.into_iter().flat_map(Step::widgets).filter(kept).collect();
        widgets.pop().filter(|_| widgets.is_empty())
    };
    only(plan.leaves().into_iter().filter(|leaf| leaf.change.is_some()).collect()).or_else(|| only(plan.leaves()))
}

/// Whether going through its words again gives the same plan. Not so once part of it is built.
pub(crate) fn can_replay(plan: &Plan) -> bool {
    !plan.amendment && !plan.reopened
}

/// What a plan adds may have been drafted on other data: it is a recipe, or the file was replaced while it waited.
fn in_present_currencies(planned: &mut Dashboard, built: &Dashboard, catalog: &Catalog) {
    let mut followed = planned.clone();
    followed.follow_currencies(catalog);
    for (own, followed) in
        planned.model.0.iter_mut().zip(followed.model.0).filter(|(own, _)| !built.model.0.contains(own))
    {
        *own = followed;
    }
    for (own, followed) in
        planned.widgets.iter_mut().zip(followed.widgets).filter(|(own, _)| built.widget(&own.id).is_none())
    {
        *own = followed;
    }
}

pub(crate) fn following(earlier: &Plan, feedback: &str, mut next: Plan) -> Plan {
    let said = (!feedback.is_empty()).then(|| feedback.to_owned());
    // Words that were all about routines pointed at no widget.
    next.focuses
        .extend((said.is_some() && !next.focuses.is_empty() && next.focuses == earlier.focuses).then_some(None));
    Plan {
        version: earlier.version + 1,
        request: earlier.request.clone(),
        feedback: earlier.feedback.iter().cloned().chain(said).collect(),
        amendment: earlier.amendment,
        reopened: earlier.reopened,
        recipe: earlier.recipe.clone(),
        ticks: earlier.ticks.clone(),
        ..next
    }
}

fn not_followed(text: &str) -> String {
    format!("“{text}” changed nothing. Name a chart or a column, and say what should happen to it.")
}
