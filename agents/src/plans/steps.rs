//! Groups operations into the step tree, keeping the ids of the version before and marking what differs from it.

mod text;

use std::collections::BTreeMap;
use std::mem::discriminant;

use chalkline_spec::{
    Catalog, Change, Dashboard, Definition, Dimension, Family, Kind, Operation, Step, StepId, Target, Widget, WidgetId,
};

use text::Narrator;
pub use text::summarise;

/// The top-level groups, in running order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Reshaping,
    Definitions,
    Title,
    Removals,
    Changes,
    Arrangement,
    Figures,
    Trends,
    Breakdowns,
    Distributions,
    Relationships,
    Tables,
    Texts,
    Filters,
    Clearing,
}

impl Section {
    fn of(operation: &Operation) -> Self {
        match operation {
            Operation::Define { definition } if matches!(**definition, Definition::Derived(_)) => Self::Reshaping,
            Operation::Define { .. } => Self::Definitions,
            Operation::Undefine { .. } => Self::Clearing,
            Operation::SetTitle { .. } | Operation::SetTheme { .. } | Operation::SetColouring { .. } => Self::Title,
            Operation::RemoveWidget { .. } | Operation::RemoveFilter { .. } => Self::Removals,
            Operation::UpdateWidget { .. } => Self::Changes,
            Operation::Arrange { .. } => Self::Arrangement,
            Operation::AddFilter { .. } => Self::Filters,
            Operation::AddWidget { widget } => Self::of_widget(widget),
        }
    }

    fn of_widget(widget: &Widget) -> Self {
        let is_over_time = matches!(widget.query.dimensions.first(), Some(Dimension::Period { .. }));
        match widget.kind.traits().family {
            Family::Figure => Self::Figures,
            Family::Trend => Self::Trends,
            Family::Breakdown if is_over_time && matches!(widget.kind, Kind::Bar | Kind::Combo) => Self::Trends,
            Family::Breakdown => Self::Breakdowns,
            Family::Relationship => Self::Relationships,
            Family::Distribution => Self::Distributions,
            Family::Table => Self::Tables,
            Family::Text => Self::Texts,
        }
    }
}

struct Group<'a> {
    id: StepId,
    section: Section,
    earlier: Option<&'a Step>,
    /// Each operation, with the step that held it in the version before.
    members: Vec<(&'a Operation, Option<&'a Step>)>,
}

pub(crate) struct Tree {
    pub steps: Vec<Step>,
    /// The titles of earlier steps that have no successor.
    pub dropped: Vec<String>,
}

pub(crate) struct Outline<'a> {
    pub operations: &'a [Operation],
    pub before: &'a Dashboard,
    pub after: &'a Dashboard,
    /// The data as `after` makes it.
    pub catalog: &'a Catalog,
    pub reasons: &'a BTreeMap<WidgetId, String>,
    /// The steps of the version before, if this is a revision.
    pub earlier: Option<&'a [Step]>,
}

impl Outline<'_> {
    pub fn tree(&self) -> Tree {
        let groups = self.groups();
        let pairs: Vec<_> = groups.iter().flat_map(|group| &group.members).collect();
        let dropped: Vec<String> = (self.earlier.unwrap_or_default().iter().flat_map(Step::leaves))
            .filter(|leaf| !pairs.iter().any(|(_, earlier)| earlier.is_some_and(|earlier| earlier.id == leaf.id)))
            .map(|leaf| leaf.title.clone())
            .collect();
        // Widgets that only make room for another change are not marked, so that the marks point at the feedback.
        let marks_moves = dropped.is_empty() && !pairs.iter().any(|(operation, earlier)| differs(operation, *earlier));
        Tree { steps: groups.iter().map(|group| self.step(group, marks_moves)).collect(), dropped }
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let earlier = self.earlier.unwrap_or_default();
        let mut groups: Vec<Group> = Vec::new();
        let mut fresh: Vec<&Operation> = self.operations.iter().collect();
        for step in earlier {
            let mut members = Vec::new();
            for leaf in step.leaves() {
                let follows = |new: &&Operation| {
                    leaf.operation
                        .iter()
                        .any(|old| old.target() == new.target() && discriminant(old) == discriminant(new))
                };
                if let Some(index) = fresh.iter().position(follows) {
                    members.push((fresh.remove(index), Some(leaf)));
                }
            }
            if let Some(first) = step.operations().next() {
                groups.push(Group { id: step.id.clone(), section: Section::of(first), earlier: Some(step), members });
            }
        }
        let mut last_number = highest_number(earlier);
        fresh.sort_by_key(|operation| Section::of(operation));
        for operation in fresh {
            let section = Section::of(operation);
            if let Some(group) = groups.iter_mut().find(|group| group.section == section) {
                group.members.push((operation, None));
                continue;
            }
            last_number += 1;
            let group = Group {
                id: StepId(format!("s{last_number}")),
                section,
                earlier: None,
                members: vec![(operation, None)],
            };
            let place = groups.iter().position(|other| other.section > section).unwrap_or(groups.len());
            groups.insert(place, group);
        }
        groups.retain(|group| !group.members.is_empty());
        groups
    }

    fn step(&self, group: &Group, marks_moves: bool) -> Step {
        let earlier_children = group.earlier.map_or(&[][..], |step| &step.children);
        if let ([(operation, earlier)], []) = (group.members.as_slice(), earlier_children) {
            return self.leaf(group.id.clone(), operation, *earlier, marks_moves, true);
        }
        let mut last_number = highest_number(earlier_children);
        let mut children = Vec::new();
        for (operation, earlier) in &group.members {
            let id = earlier.map(|step| step.id.clone()).filter(|id| *id != group.id).unwrap_or_else(|| {
                last_number += 1;
                StepId(format!("{}.{last_number}", group.id))
            });
            children.push(self.leaf(id, operation, *earlier, marks_moves, false));
        }
        let is_changed =
            children.iter().any(|child| child.change.is_some()) || children.len() != earlier_children.len();
        let change = match group.earlier {
            None => self.earlier.map(|_| Change::Added),
            Some(_) => is_changed.then_some(Change::Changed { was: None }),
        };
        let operations: Vec<&Operation> = group.members.iter().map(|(operation, _)| *operation).collect();
        let title = self.narrator().group_title(&operations);
        Step {
            id: group.id.clone(),
            title,
            detail: String::new(),
            reason: String::new(),
            change,
            operation: None,
            fetch: None,
            routine: None,
            children,
        }
    }

    fn leaf(&self, id: StepId, operation: &Operation, earlier: Option<&Step>, marks_moves: bool, is_top: bool) -> Step {
        let (title, detail) = self.narrator().leaf(operation, is_top);
        let change = match earlier {
            None => self.earlier.map(|_| Change::Added),
            Some(old) => (differs(operation, earlier) || (marks_moves && old.operation.as_ref() != Some(operation)))
                .then(|| Change::Changed { was: (old.title != title).then(|| old.title.clone()) }),
        };
        let fresh_reason = match operation.target() {
            Target::Widget(widget) => self.reasons.get(&widget).cloned(),
            Target::Title | Target::Theme | Target::Arrangement | Target::Filter(_) | Target::Definition(_) => None,
        };
        let kept_reason = earlier.filter(|_| !differs(operation, earlier)).map(|old| old.reason.clone());
        let reason = kept_reason.or(fresh_reason).unwrap_or_default();
        Step {
            id,
            title,
            detail,
            reason,
            change,
            operation: Some(operation.clone()),
            fetch: None,
            routine: None,
            children: Vec::new(),
        }
    }

    fn narrator(&self) -> Narrator<'_> {
        Narrator { before: self.before, after: self.after, catalog: self.catalog }
    }
}

/// Whether an operation is new, or differs from its earlier step in more than a widget's place.
fn differs(operation: &Operation, earlier: Option<&Step>) -> bool {
    match (operation, earlier.and_then(|step| step.operation.as_ref())) {
        (Operation::AddWidget { widget: new }, Some(Operation::AddWidget { widget: old })) => {
            Widget { layout: old.layout, ..(**new).clone() } != **old
        }
        (new, old) => Some(new) != old,
    }
}

fn highest_number(steps: &[Step]) -> u32 {
    let number = |step: &Step| step.id.0.rsplit(['s', '.']).next()?.parse().ok();
    steps.iter().filter_map(number).max().unwrap_or(0)
}
