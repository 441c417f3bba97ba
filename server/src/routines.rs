//! A dashboard's routines as they are stored, each with how far it has got.

pub(crate) mod clock;

use std::collections::HashMap;
use std::time::Instant;

use chalkline_spec::{Dashboard, DatasetId, Feed, Routine, RoutineId, Schedule};
use serde::{Deserialize, Serialize};

use crate::ServiceError;

const MOST_ROUTINES: usize = 50;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Duties {
    pub all: Vec<Duty>,
    /// No id is given twice, so that the log stays true.
    last_number: u32,
}

/// Every time is in milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Duty {
    pub id: RoutineId,
    pub routine: Routine,
    /// The account whose access it acts under. There is none without a login.
    pub owner: Option<String>,
    /// Whether the command line gave its source, which may then be at a private address.
    pub is_from_command_line: bool,
    pub set_at: i64,
    /// Its schedule is dealt with up to here.
    pub done_until: i64,
    pub trouble: Option<String>,
    pub can_force: bool,
    /// Whether an alert's trouble is that it cannot be worked out, and not that it could not be sent.
    pub is_blind: bool,
    /// The names, sizes and times of its files when they were last read or refused.
    pub seen: String,
    /// The dataset and the measure that an alert was set on. A later widget can have the same id.
    pub figure: Option<(DatasetId, String)>,
    pub raised: Option<String>,
}

/// What the clock remembers of a dashboard between its rounds. Whoever holds it is alone in refreshing or sending.
#[derive(Default)]
pub(crate) struct Round {
    /// When each routine last looked at its files.
    pub looked_at: HashMap<RoutineId, Instant>,
    /// Since when each has found them unfinished.
    pub unsettled_since: HashMap<RoutineId, Instant>,
    /// All that each alert's last answer rested on.
    pub observed: HashMap<RoutineId, String>,
}

impl Duties {
    pub fn get(&self, id: &RoutineId) -> Result<&Duty, ServiceError> {
        self.all.iter().find(|duty| duty.id == *id).ok_or(ServiceError::NotFound("routine"))
    }

    /// Does nothing if the routine has been changed or ended since `duty` was read.
    pub fn amend(&mut self, duty: &Duty, amend: impl FnOnce(&mut Duty)) {
        self.all.iter_mut().find(|own| (&own.id, &own.routine) == (&duty.id, &duty.routine)).map(amend);
    }

    pub fn following(&self, dataset: &DatasetId) -> Option<&Duty> {
        self.all.iter().find(|duty| duty.feed().is_some_and(|(own, _)| own == dataset))
    }

    /// In the place of the one of that id or, for a source, of the one that the dataset follows.
    pub fn put(
        &mut self,
        id: Option<&RoutineId>,
        routine: Routine,
        owner: Option<String>,
        dashboard: &Dashboard,
    ) -> Result<&mut Duty, ServiceError> {
        let followed = if let Routine::Follow { dataset, .. } = &routine { self.following(dataset) } else { None };
        let old = id.map(|id| self.get(id)).transpose()?.or(followed).cloned();
        if old.is_none() && self.all.len() >= MOST_ROUTINES {
            return Err(ServiceError::Invalid(format!(
                "A dashboard has at most {MOST_ROUTINES} routines. End one first."
            )));
        } else if followed.zip(old.as_ref()).is_some_and(|(followed, old)| followed.id != old.id) {
            return Err(ServiceError::Invalid("That dataset follows a source already. Change that one.".to_owned()));
        }
        self.last_number += u32::from(old.is_none());
        let now = chrono::Utc::now().timestamp_millis();
        let is_same_source = |old: &Duty| matches!((&routine, old.feed()), (Routine::Follow { feed, .. }, Some((_, was))) if feed.place == was.place);
        let duty = Duty {
            id: old.as_ref().map_or_else(|| RoutineId(format!("r{}", self.last_number)), |old| old.id.clone()),
            owner,
            is_from_command_line: old.as_ref().is_some_and(|old| old.is_from_command_line && is_same_source(old)),
            set_at: now,
            done_until: now,
            trouble: None,
            can_force: false,
            is_blind: false,
            seen: String::new(),
            figure: figure_of(&routine, dashboard),
            raised: old.as_ref().filter(|old| old.routine == routine).and_then(|old| old.raised.clone()),
            routine,
        };
        let place = self.all.iter().position(|other| other.id == duty.id).unwrap_or(self.all.len());
        self.all.retain(|other| other.id != duty.id);
        self.all.insert(place, duty);
        Ok(&mut self.all[place])
    }
}

pub(crate) fn figure_of(routine: &Routine, dashboard: &Dashboard) -> Option<(DatasetId, String)> {
    let Routine::Alert(alert) = routine else { return None };
    let query = &dashboard.widget(alert.trigger.widget()?)?.query;
    Some((query.dataset.clone(), query.measures.first()?.name.clone()))
}

impl Duty {
    pub fn feed(&self) -> Option<(&DatasetId, &Feed)> {
        if let Routine::Follow { dataset, feed } = &self.routine { Some((dataset, feed)) } else { None }
    }

    pub fn schedule(&self) -> Option<Schedule> {
        match &self.routine {
            Routine::Follow { feed, .. } => feed.timetable(),
            Routine::Delivery(delivery) => Some(delivery.schedule.clone()),
            Routine::Alert(_) => None,
        }
    }
}
