//! How two versions of a plan differ, step by step.

use crate::{Operation, Plan, Step, Widget};

#[derive(Clone, Debug, PartialEq)]
pub enum StepDifference<'a> {
    Same(&'a Step),
    /// Only its widget's place differs.
    Moved(&'a Step),
    Changed {
        old: &'a Step,
        new: &'a Step,
    },
    Added(&'a Step),
    Removed(&'a Step),
}

impl Plan {
    /// The leaves of `self` in order, then those that only `old` has.
    pub fn compared_with<'a>(&'a self, old: &'a Self) -> Vec<StepDifference<'a>> {
        // Ids are numbered afresh for each request, so between two requests only equal words make a pair.
        let are_related = self.request == old.request;
        let is_pair = |a: &Step, b: &Step| {
            let target = |step: &Step| step.operation.as_ref().map(Operation::target);
            let is_same_kind = a.fetch == b.fetch && (a.routine.is_none() && b.routine.is_none() || a.id == b.id);
            a.title == b.title || (are_related && target(a) == target(b) && is_same_kind)
        };
        let mut unpaired = old.leaves();
        let mut differences = Vec::new();
        for new in self.leaves() {
            let old = unpaired.iter().position(|old| is_pair(old, new)).map(|place| unpaired.remove(place));
            differences.push(old.map_or(StepDifference::Added(new), |old| between(old, new)));
        }
        differences.into_iter().chain(unpaired.into_iter().map(StepDifference::Removed)).collect()
    }
}

fn between<'a>(old: &'a Step, new: &'a Step) -> StepDifference<'a> {
    match (&old.operation, &new.operation) {
        (was, is) if was == is && (&old.fetch, &old.routine) == (&new.fetch, &new.routine) => StepDifference::Same(new),
        (Some(Operation::AddWidget { widget: was }), Some(Operation::AddWidget { widget: is }))
            if (Widget { id: is.id.clone(), layout: is.layout, ..(**was).clone() }) == **is =>
        {
            if was.layout == is.layout { StepDifference::Same(new) } else { StepDifference::Moved(new) }
        }
        _ => StepDifference::Changed { old, new },
    }
}
