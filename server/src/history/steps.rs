//! What each person's Undo and Redo would take back.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

/// Changes that are taken back together: an edit, or a request with its amendments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub summary: String,
    /// The version that each made, oldest first.
    pub versions: Vec<u64>,
    /// Whoever made it, asked for it or approved it. Without accounts, that is the empty name.
    owners: Vec<String>,
}

/// Everyone's steps, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Steps {
    done: Vec<Step>,
    /// Each names the undo, so that taking that back is the redo.
    undone: Vec<Step>,
}

fn owner(account: Option<&str>) -> String {
    account.unwrap_or_default().to_lowercase()
}

impl Step {
    pub fn new<'a>(summary: String, version: u64, owners: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        Self { summary, versions: vec![version], owners: owners.into_iter().map(owner).collect() }
    }
}

impl Steps {
    pub fn next(&self, direction: Direction, account: Option<&str>) -> Option<&Step> {
        let steps = if direction == Direction::Undo { &self.done } else { &self.undone };
        steps.iter().rfind(|step| step.owners.contains(&owner(account)))
    }

    pub fn begin(&mut self, step: Step) {
        self.undone.retain(|undone| undone.owners.iter().all(|owner| !step.owners.contains(owner)));
        self.done.push(step);
    }

    /// Makes the latest step part of the one that made an earlier version, unless that has been undone.
    pub fn join_to(&mut self, version: u64) {
        let Some(at) = self.done.iter().position(|step| step.versions.contains(&version)) else { return };
        let mut earlier = self.done.remove(at);
        if let Some(latest) = self.done.pop() {
            earlier.versions.extend(latest.versions);
            earlier.owners.extend(latest.owners);
        }
        self.done.push(earlier);
    }

    /// `reversal` is the version that took it back. Without one it is passed over, and cannot be taken the other way.
    pub fn take(&mut self, direction: Direction, step: &Step, reversal: Option<u64>) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        };
        from.retain(|other| other != step);
        to.extend(reversal.map(|version| Step { versions: vec![version], ..step.clone() }));
    }
}
