use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Alternative, Answers, Choice, Dashboard, DatasetId, Definition, Fetch, Filter, Guess, Input, Kind, Layout,
    Operation, ReadAs, RoutineStep, SavedPlan, Slot, StepId, Target, Theme, Widget, WidgetId, WriteKind,
};

/// One version of a plan. Once stored it never changes: feedback makes a new version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub version: u32,
    pub request: String,
    /// Every piece of feedback so far, oldest first.
    pub feedback: Vec<String>,
    /// Whether it is a repair that would change the meaning of an approved result.
    pub amendment: bool,
    /// Whether it comes of editing a plan that had been approved.
    #[serde(default)]
    pub reopened: bool,
    /// Whether it was asked for in Act mode, and waits only because of its `writes`.
    #[serde(default)]
    pub asks_permission: bool,
    /// What it was made from, in place of a request.
    #[serde(default)]
    pub recipe: Option<Box<SavedPlan>>,
    /// Paragraphs of plain text, separated by blank lines.
    pub rationale: String,
    pub assumptions: Vec<String>,
    /// The assumptions that have other options.
    #[serde(default)]
    pub choices: Vec<Choice>,
    /// The person's answers that it was planned under.
    #[serde(default)]
    pub answers: Answers,
    /// What "it" meant in the request, and then in each piece of feedback.
    #[serde(default)]
    pub focuses: Vec<Option<WidgetId>>,
    /// Each part of the request or the feedback that will not be built, and why.
    pub unmet: Vec<String>,
    /// How the last feedback was understood, or the request if there is none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read_as: Vec<ReadAs>,
    /// Up to three ways forward from what was not followed in those same words, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Alternative>,
    /// What was guessed of the request and all the feedback, and still bears on a widget.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<Guess>,
    /// Run in order, depth first.
    pub steps: Vec<Step>,
    /// The titles of steps that the version before had, and this one has not.
    pub dropped: Vec<String>,
    /// Present while any step is unticked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
    /// The pieces of feedback that were a tick of a step's box, and not words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ticks: Vec<Tick>,
    /// Every widget of the dashboard as it will be.
    pub sketch: Vec<SketchItem>,
    pub asks: Vec<Ask>,
    pub depends_on: Vec<Dependency>,
    #[serde(default)]
    pub inputs: Vec<Input>,
    #[serde(default)]
    pub slots: Vec<Slot>,
    /// Words that wait for fetched data. They are then planned in this order, as the next version.
    #[serde(default)]
    pub deferred: Vec<String>,
    /// For each dataset or definition that it changes, a sentence that names everything built on it.
    #[serde(default)]
    pub impact: Vec<String>,
    #[serde(default)]
    pub writes: Vec<WriteKind>,
    /// An estimate of one pass and its review, without any download.
    #[serde(default)]
    pub seconds: u32,
}

/// A plan as it would be with every step ticked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    /// A step has the same id here as in the plan.
    pub steps: Vec<Step>,
    pub asks: Vec<Ask>,
    pub depends_on: Vec<Dependency>,
    /// What the unticked steps would change.
    pub unticked: Vec<Target>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tick {
    /// Its place in the plan's `feedback`, from 0.
    pub turn: usize,
    /// What the step changes.
    pub targets: Vec<Target>,
    pub included: bool,
}

impl Offer {
    pub fn is_unticked(&self, step: &Step) -> bool {
        step.routine.is_none() && step.operations().all(|operation| self.unticked.contains(&operation.target()))
    }
}

/// A group of steps, or one operation. Its words are generated from its operations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub id: StepId,
    pub title: String,
    /// The exact columns and calculation.
    pub detail: String,
    /// Why the planner chose it. May be empty.
    pub reason: String,
    /// How it differs from the version before.
    pub change: Option<Change>,
    /// A step has an operation, a fetch, a routine, or children.
    pub operation: Option<Operation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fetch: Option<Fetch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub routine: Option<Box<RoutineStep>>,
    pub children: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Change {
    Added,
    /// `was` is the earlier title, where that differs.
    Changed {
        was: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SketchItem {
    pub id: WidgetId,
    pub kind: Kind,
    pub title: String,
    pub layout: Layout,
}

/// Something that the person asked for in so many words. The request reviewer looks for it in the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ask {
    /// Their words.
    pub words: String,
    pub need: Need,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Need {
    /// One widget that draws or is filtered by all these columns, and is of this kind if one was named.
    Widget { columns: Vec<String>, kind: Option<Kind> },
    /// A filter control on this column.
    Filter { column: String },
}

/// Something a plan builds on, as it was when the plan was made. If it has changed, the plan is stale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Dependency {
    Dataset {
        id: DatasetId,
        name: String,
        version: String,
    },
    Title {
        title: String,
    },
    Theme {
        theme: Theme,
    },
    Widget {
        widget: Box<Widget>,
    },
    Filter {
        filter: Filter,
    },
    /// Everything that is defined on these datasets, and the calendar.
    Definitions {
        datasets: Vec<DatasetId>,
        definitions: Vec<Definition>,
    },
}

impl Plan {
    /// The steps that hold operations, in running order.
    pub fn leaves(&self) -> Vec<&Step> {
        self.steps.iter().flat_map(Step::leaves).collect()
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.steps.iter().flat_map(Step::operations)
    }

    /// With those that are unticked.
    pub fn offered_steps(&self) -> &[Step] {
        self.offer.as_ref().map_or(&self.steps, |offer| &offer.steps)
    }

    /// One that is ticked or not.
    pub fn step(&self, id: &StepId) -> Option<&Step> {
        let tops = self.offered_steps().iter().chain(&self.steps);
        tops.flat_map(|step| [step].into_iter().chain(&step.children)).find(|step| step.id == *id)
    }

    /// A plan that fetches does nothing else.
    pub fn fetches(&self) -> impl Iterator<Item = &Fetch> {
        self.steps.iter().filter_map(|step| step.fetch.as_ref())
    }

    /// Their steps come after all the others.
    pub fn routines(&self) -> impl Iterator<Item = &RoutineStep> {
        self.steps.iter().filter_map(|step| step.routine.as_deref())
    }

    /// Whom it would have data sent to, each once.
    pub fn recipients(&self) -> BTreeSet<String> {
        let started =
            self.routines().filter_map(|step| if let RoutineStep::Start(new) = step { new.channel() } else { None });
        started.flat_map(|channel| channel.recipients()).collect()
    }

    pub fn unbound(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.bound.is_none())
    }

    /// "about 2 s".
    pub fn estimate(&self) -> String {
        let download = if self.fetches().next().is_some() { " and the download" } else { "" };
        format!("about {} s{download}", self.seconds.max(1))
    }

    /// Every step and then its children, each with its position: "4", "4.1".
    pub fn numbered(&self) -> Vec<(String, &Step)> {
        let mut all = Vec::new();
        for (step, number) in self.steps.iter().zip(1..) {
            all.push((format!("{number}"), step));
            all.extend(step.children.iter().zip(1..).map(|(child, part)| (format!("{number}.{part}"), child)));
        }
        all
    }

    /// Where the step that builds a widget stands in the tree, as a person reads it: "3" or "4.2".
    pub fn position_of(&self, widget: &WidgetId) -> Option<String> {
        self.steps.iter().zip(1..).find_map(|(step, number)| {
            let child = step.children.iter().position(|child| child.widgets().contains(widget));
            match child {
                Some(index) => Some(format!("{number}.{}", index + 1)),
                None => step.widgets().contains(widget).then(|| format!("{number}")),
            }
        })
    }
}

impl Step {
    pub fn leaves(&self) -> Vec<&Step> {
        if self.children.is_empty() { vec![self] } else { self.children.iter().flat_map(Self::leaves).collect() }
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.leaves().into_iter().filter_map(|leaf| leaf.operation.as_ref())
    }

    /// The widgets that it adds, changes or removes.
    pub fn widgets(&self) -> Vec<WidgetId> {
        let widget = |operation: &Operation| match operation.target() {
            Target::Widget(id) => Some(id),
            Target::Title | Target::Theme | Target::Arrangement | Target::Filter(_) | Target::Definition(_) => None,
        };
        self.operations().filter_map(widget).collect()
    }
}

impl Need {
    pub fn is_met_by(&self, dashboard: &Dashboard) -> bool {
        match self {
            Self::Filter { column } => dashboard.filters.iter().any(|filter| filter.column == *column),
            Self::Widget { columns, kind } => dashboard.widgets.iter().any(|widget| {
                let used = widget.query.columns_read();
                kind.is_none_or(|kind| kind == widget.kind) && columns.iter().all(|column| used.contains(&&**column))
            }),
        }
    }
}
