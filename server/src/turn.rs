//! The latest message and what came of it, so that the next one can mend it or follow on from it.

use chalkline_agents::Answered;
use chalkline_spec::{PlanHash, WidgetId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// The message's place among the events, from 1.
    pub message: u64,
    /// The widget that was selected when it was sent.
    pub selected: Option<WidgetId>,
    pub effect: Effect,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Effect {
    #[default]
    Nothing,
    Answered {
        /// The answer that it could follow on from.
        earlier: Option<Box<Answered>>,
        /// Its own, unless it found none.
        own: Option<Box<Answered>>,
        /// The length of the history then.
        revisions: u64,
    },
    /// It made the plan that waits or is about to run.
    Planned {
        /// The version that it was feedback on.
        revised: Option<PlanHash>,
    },
    /// Its plan ran, and changed only routines, which no undo takes back.
    Scheduled,
    /// Its plan ran, and made this version of the dashboard.
    Built { plan: PlanHash, version: u64 },
}

impl Turn {
    /// The answer that a question can follow on from. Any change to the dashboard or its data ends that.
    pub fn answered(&self, revisions_now: u64) -> Option<Box<Answered>> {
        let Effect::Answered { earlier, own, revisions } = &self.effect else { return None };
        own.as_ref().or(earlier.as_ref()).filter(|_| *revisions == revisions_now).cloned()
    }

    /// Says what has become of the plan that it made, if it made one.
    pub fn conclude_plan(&mut self, effect: Effect) {
        if let Effect::Planned { .. } = self.effect {
            self.effect = effect;
        }
    }
}
