//! Turns a request or feedback into a plan, by looking only.

use std::collections::BTreeMap;

use chalkline_spec::{Answers, Choice, Dashboard, Operation, Plan, SketchItem, Step, WidgetId};
use chrono::NaiveDate;

use crate::steps::Outline;
use crate::{Brief, Draft, Ids, Inspector, Planner, PortError, Repair, basis, difference, dry_run, gate, survey};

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
}

impl Master<'_> {
    /// The first version of a plan. It has no steps if nothing in the request can be built.
    pub async fn plan(&self, request: &str, situation: &Situation) -> Result<Plan, PortError> {
        let Situation { dashboard, focus, selected, today, answers } = situation;
        let focus = selected.clone().or_else(|| focus.clone());
        survey::survey_data(self.inspector).await?;
        self.inspector.report(survey::widgets(dashboard, false)).await?;
        let ids = Ids::after(&[dashboard]);
        let brief =
            Brief { text: request, dashboard, revising: None, focus: focus.clone(), today: *today, ids, answers };
        let (mut draft, answers) = self.draft(brief).await?;
        if draft.dashboard == *dashboard && draft.unmet.is_empty() && draft.assumptions.is_empty() {
            draft.unmet.push(not_followed(request));
        }
        Ok(Plan {
            request: request.to_owned(),
            answers,
            focuses: vec![focus],
            ..self.compose(draft, dashboard, None).await?
        })
    }

    /// The next version. Empty feedback only brings a stale plan up to date.
    pub async fn revise(&self, earlier: &Plan, feedback: &str, situation: &Situation) -> Result<Plan, PortError> {
        let built = &situation.dashboard;
        let basis::Preview { dashboard: planned, stale } = basis::preview(earlier, built, self.inspector.sources());
        self.inspector.report(survey::widgets(&planned, true)).await?;
        let mut draft = Draft { dashboard: planned.clone(), ..Draft::default() };
        let mut answers: Answers = situation.answers.clone().into_iter().chain(earlier.answers.clone()).collect();
        let mut focuses = earlier.focuses.clone();
        if !feedback.is_empty() {
            let (focus, ids) =
                (situation.selected.clone().or_else(|| focus_of(earlier)), Ids::after(&[built, &planned]));
            focuses.push(focus.clone());
            let (today, revising) = (situation.today, Some(earlier));
            let brief = Brief { text: feedback, dashboard: &planned, revising, focus, today, ids, answers: &answers };
            (draft, answers) = self.draft(brief).await?;
            if draft.dashboard == planned && draft.unmet.is_empty() && draft.assumptions.is_empty() {
                draft.unmet.push(not_followed(feedback));
            }
        }
        draft.assumptions.extend(stale.iter().map(|change| format!("{change} That change is kept.")));
        // An earlier ask that this feedback removed or replaced is no longer wanted.
        let still_wanted = earlier.asks.iter().filter(|ask| ask.need.is_met_by(&draft.dashboard)).cloned().collect();
        draft.asks = joined(still_wanted, draft.asks);
        draft.assumptions = joined(earlier.assumptions.clone(), draft.assumptions);
        draft.choices = joined(earlier.choices.clone(), draft.choices);
        draft.unmet = joined(earlier.unmet.clone(), draft.unmet);
        draft.rationale = format!("{}\n\n{}", earlier.rationale, draft.rationale).trim().to_owned();
        Ok(Plan {
            version: earlier.version + 1,
            request: earlier.request.clone(),
            feedback: earlier
                .feedback
                .iter()
                .cloned()
                .chain((!feedback.is_empty()).then(|| feedback.to_owned()))
                .collect(),
            amendment: earlier.amendment,
            answers,
            focuses,
            ..self.compose(draft, built, Some(&earlier.steps)).await?
        })
    }

    /// A repair that changes meaning, as a plan for the person to answer. Its `unmet` is what it contradicts.
    pub(crate) async fn amend(&self, approved: &Plan, repair: Repair, built: &Dashboard) -> Result<Plan, PortError> {
        let (asks, given_up): (Vec<_>, Vec<_>) =
            approved.asks.iter().cloned().partition(|ask| ask.need.is_met_by(&repair.dashboard));
        let unmet =
            given_up.iter().map(|ask| format!("“{}” is not shown as asked, if you approve this repair.", ask.words));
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
    pub(crate) async fn draft(&self, brief: Brief<'_>) -> Result<(Draft, Answers), PortError> {
        let start = brief.dashboard;
        let inspector = self.inspector.under(&start.model).await;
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
        Ok((gate::admit(draft, start, &inspector).await?, answers))
    }

    pub(crate) async fn compose(
        &self,
        draft: Draft,
        built: &Dashboard,
        earlier: Option<&[Step]>,
    ) -> Result<Plan, PortError> {
        let operations: Vec<Operation> = difference::operations(built, &draft.dashboard);
        let inspector = self.inspector.under(&draft.dashboard.model).await;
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
        let sketch = result.widgets.into_iter();
        Ok(Plan {
            version: 1,
            request: String::new(),
            feedback: Vec::new(),
            amendment: false,
            rationale: draft.rationale,
            assumptions: draft.assumptions,
            choices: draft.choices,
            answers: Answers::new(),
            focuses: Vec::new(),
            unmet: draft.unmet,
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
            depends_on: basis::dependencies(
                &operations,
                [built, &draft.dashboard],
                inspector.catalog(),
                inspector.sources(),
            ),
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

fn not_followed(text: &str) -> String {
    format!("“{text}” changed nothing. Name a chart or a column, and say what should happen to it.")
}

fn joined<T: PartialEq>(mut first: Vec<T>, second: Vec<T>) -> Vec<T> {
    for item in second {
        if !first.contains(&item) {
            first.push(item);
        }
    }
    first
}
