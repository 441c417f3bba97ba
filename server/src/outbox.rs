//! Messages on their way out, by email or to a webhook.

pub(crate) mod mail;
pub(crate) mod webhook;

use std::time::Duration;

use chalkline_spec::RoutineId;
use chalkline_spec::api::{Sending, SendingStatus};
use serde::{Deserialize, Serialize};

use crate::Download;

const PATIENCE: Duration = Duration::from_secs(60);

/// A [`Sending`] as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parcel {
    pub sending: Sending,
    pub purpose: Purpose,
    /// What an alert or a notice says. A delivery's figures are worked out when it goes.
    pub lines: Vec<String>,
    /// What the log says of it, however it ends.
    pub remark: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    Scheduled,
    /// A scheduled one, sent again by hand.
    Again,
    Test,
    Alert,
    /// Tells a routine's owner that something is amiss.
    Notice,
}

#[derive(Default)]
pub(crate) struct Message {
    pub subject: String,
    /// What comes before the figures.
    pub lines: Vec<String>,
    pub figures: Vec<Figure>,
    /// Where the figures come from, and what they leave out.
    pub notes: Vec<String>,
    pub link: Option<String>,
    pub attachment: Option<Download>,
}

pub(crate) struct Figure {
    pub title: String,
    pub value: String,
    /// Its change, its target or its dates.
    pub beneath: String,
}

/// Why a message has not gone, with the remedy.
pub(crate) enum Mishap {
    /// It has not arrived, and may at another try.
    Passing(String),
    Lasting(String),
    /// It may have arrived.
    Doubt(String),
    Held(String),
}

impl Parcel {
    pub fn new(routine: &RoutineId, purpose: Purpose, recipient: String, subject: String, now: i64) -> Self {
        let (routine, status, detail) = (routine.clone(), SendingStatus::Waiting, String::new());
        let sending = Sending { id: 0, routine, subject, recipient, due_at: now, at: now, status, attempts: 0, detail };
        Self { sending, purpose, lines: Vec::new(), remark: String::new() }
    }
}

impl Message {
    /// Without its subject.
    fn text(&self) -> String {
        let figures = self.figures.iter().map(|Figure { title, value, beneath }| match beneath.is_empty() {
            true => format!("{title}: {value}"),
            false => format!("{title}: {value} ({beneath})"),
        });
        let parts = [self.lines.clone(), figures.collect(), self.notes.clone(), self.link.iter().cloned().collect()];
        parts.iter().filter(|part| !part.is_empty()).map(|part| part.join("\n")).collect::<Vec<_>>().join("\n\n")
    }
}
