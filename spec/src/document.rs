//! A plan as a document of seven chapters. The app sets it as a page, and [`markdown`] as a file.

mod graph;
mod markdown;

pub use graph::{Graph, Node, NodeKind};
pub use markdown::{file_name, markdown};

use crate::wording::{capitalised, counted, listed};
use crate::{
    Operation, Outcome, Plan, PlanState, ROUND_LIMIT, Reviewer, Routine, RoutineStep, Run, Slot, Status, Step,
};

const COLUMNS_NAMED: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    pub title: &'static str,
    pub basis: Basis,
    pub parts: Vec<Part>,
}

/// Where a chapter's statements come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// Measured, or generated from the operations and the settings.
    Evidence,
    /// What the planner chose or took for granted.
    Judgement,
    Both,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Heading(&'static str),
    Text(String),
    /// The person's own words.
    Quote(String),
    List(Vec<String>),
    Table {
        headings: &'static [&'static str],
        rows: Vec<Vec<String>>,
    },
    Graph(Graph),
    /// The place of the plan's layout sketch.
    Sketch,
}

impl Basis {
    pub fn label(self) -> &'static str {
        match self {
            Self::Evidence => "System evidence",
            Self::Judgement => "Agent judgement",
            Self::Both => "System evidence and agent judgement",
        }
    }
}

pub fn chapters(plan: &Plan, plan_state: &PlanState) -> [Chapter; 7] {
    let chapter = |title, basis, parts| Chapter { title, basis, parts };
    [
        chapter("Objective and scope", Basis::Judgement, objective(plan)),
        chapter("Data and inputs", Basis::Evidence, inputs(plan)),
        chapter("Method", Basis::Both, method(plan)),
        chapter("Quality checks", Basis::Evidence, checks(plan_state)),
        chapter("Risks and limits", Basis::Both, risks(plan)),
        chapter("Deliverables", Basis::Evidence, deliverables(plan)),
        chapter("Execution and acceptance", Basis::Evidence, execution(plan, plan_state)),
    ]
}

fn section(heading: &'static str, lines: Vec<String>) -> Vec<Part> {
    if lines.is_empty() { Vec::new() } else { vec![Part::Heading(heading), Part::List(lines)] }
}

fn or_else(parts: Vec<Part>, nothing: &str) -> Vec<Part> {
    if parts.is_empty() { vec![Part::Text(nothing.to_owned())] } else { parts }
}

fn objective(plan: &Plan) -> Vec<Part> {
    let asked = [&plan.request].into_iter().chain(&plan.feedback).map(|words| Part::Quote(words.clone()));
    let paragraphs = plan.rationale.split("\n\n").filter(|paragraph| !paragraph.is_empty());
    let heading = (!plan.rationale.is_empty()).then_some(Part::Heading("Rationale"));
    asked.chain(heading).chain(paragraphs.map(|paragraph| Part::Text(paragraph.to_owned()))).collect()
}

fn inputs(plan: &Plan) -> Vec<Part> {
    let loaded = plan.inputs.iter().map(|input| {
        vec![input.name.clone(), format!("{}, {}", input.file, counted(input.rows, "row")), columns(&input.columns)]
    });
    let unbound = plan.unbound().map(|slot| vec![slot.name.clone(), "Unbound".to_owned(), columns(&slot.columns)]);
    let rows: Vec<Vec<String>> = loaded.chain(unbound).collect();
    let table = (!rows.is_empty()).then_some(Part::Table { headings: &["Input", "From", "Columns needed"], rows });
    let fetched = plan.fetches().flat_map(|fetch| {
        section("To fetch", fetch.declaration().map(|(label, text)| format!("{label}: {text}")).to_vec())
    });
    or_else(table.into_iter().chain(fetched).collect(), "It reads no data.")
}

/// The first few, and how many more.
pub fn columns(names: &[String]) -> String {
    let (named, rest) = names.split_at(names.len().min(COLUMNS_NAMED));
    listed(named.iter().cloned().chain((!rest.is_empty()).then(|| format!("{} more", rest.len()))), "and")
}

fn method(plan: &Plan) -> Vec<Part> {
    let row = |position: String, step: &Step| vec![position, step.title.clone(), step.reason.clone()];
    let rows: Vec<Vec<String>> = plan.numbered().into_iter().map(|(position, step)| row(position, step)).collect();
    if rows.is_empty() {
        return vec![Part::Text("There is no step to run.".to_owned())];
    }
    vec![Part::Table { headings: &["Step", "What it does", "Why"], rows }, Part::Graph(Graph::of(plan))]
}

fn checks(plan_state: &PlanState) -> Vec<Part> {
    let line = |reviewer: Reviewer| {
        let is_off = plan_state.reviewers_off.contains(&reviewer);
        format!("{}: {}", reviewer.title(), if is_off { "Switched off in Settings." } else { reviewer.remit() })
    };
    vec![Part::List(Reviewer::ALL.map(line).to_vec())]
}

fn risks(plan: &Plan) -> Vec<Part> {
    let parts = [
        section("Assumed", plan.assumptions.clone()),
        section("Not in this plan", plan.unmet.clone()),
        section("Unbound", plan.unbound().map(Slot::risk).collect()),
        section("Impact", plan.impact.clone()),
    ];
    or_else(parts.concat(), "Nothing was assumed, and nothing is left out.")
}

fn deliverables(plan: &Plan) -> Vec<Part> {
    let sketch = (!plan.sketch.is_empty()).then_some([Part::Heading("Layout sketch"), Part::Sketch]);
    [Part::Text(overview(plan))].into_iter().chain(sketch.into_iter().flatten()).collect()
}

/// What the plan comes to, in one sentence.
pub fn overview(plan: &Plan) -> String {
    let count = |is_it: fn(&Operation) -> bool| plan.operations().filter(|operation| is_it(operation)).count();
    let started = |is_it: fn(&Routine) -> bool| {
        plan.routines().filter(|step| matches!(step, RoutineStep::Start(routine) if is_it(routine))).count()
    };
    let tallies = [
        ("fetches", plan.fetches().count(), "file"),
        ("sets", count(|one| matches!(one, Operation::Define { .. })), "definition"),
        ("adds", count(|one| matches!(one, Operation::AddWidget { .. })), "widget"),
        ("changes", count(|one| matches!(one, Operation::UpdateWidget { .. })), "widget"),
        ("removes", count(|one| matches!(one, Operation::RemoveWidget { .. })), "widget"),
        ("adds", count(|one| matches!(one, Operation::AddFilter { .. })), "filter"),
        ("removes", count(|one| matches!(one, Operation::RemoveFilter { .. })), "filter"),
        ("sets", started(|one| !matches!(one, Routine::Alert(_))), "schedule"),
        ("sets", started(|one| matches!(one, Routine::Alert(_))), "alert"),
        ("ends", plan.routines().filter(|step| matches!(step, RoutineStep::End(_))).count(), "routine"),
    ];
    let told = tallies.into_iter().filter(|(_, count, _)| *count > 0);
    let told = listed(told.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun))), "and");
    if told.is_empty() { "No widget is added or removed.".to_owned() } else { format!("{}.", capitalised(&told)) }
}

fn execution(plan: &Plan, plan_state: &PlanState) -> Vec<Part> {
    let steps = counted(plan.steps.len(), "step");
    let state = match (&plan_state.run, plan_state.status) {
        (Some(Run { done, outcome }), status) => {
            let end = match outcome {
                None => "it is running",
                Some(Outcome::Done) => "no check failed",
                Some(Outcome::Unresolved) => "a check is unresolved",
                Some(Outcome::Stopped | Outcome::Declined) => "it was stopped",
            };
            let accepted = if plan.unbound().next().is_some() { ", accepting the unbound inputs" } else { "" };
            let cleared = if status == Status::Archived { " An edit has since cleared the approval." } else { "" };
            format!("Approved{accepted}: {done} of {steps} ran, and {end}.{cleared}")
        }
        (None, Status::Archived) => "It was never approved, and nothing ran.".to_owned(),
        (None, Status::Drafting) => "It cannot run as it is.".to_owned(),
        (None, Status::Reviewing | Status::Approved) => "It waits for approval, and nothing runs meanwhile.".to_owned(),
    };
    let writes = listed(plan.writes.iter().map(|kind| kind.name()), "and");
    let lines = [
        Some(state),
        Some(format!("It has {steps}, run in order, each whole or not at all. Estimated time: {}.", plan.estimate())),
        (!writes.is_empty()).then(|| format!("Approval also permits {writes}.")),
        Some(format!(
            "It is done when no check fails. Repairs get {ROUND_LIMIT} rounds, and one that changes meaning asks first."
        )),
    ];
    vec![Part::List(lines.into_iter().flatten().collect())]
}
