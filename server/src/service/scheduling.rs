//! Setting up and ending routines, and how each stands.

use std::sync::Arc;

use chalkline_agents::{Sender, observe, zone_named};
use chalkline_spec::api::{FileFormat, Freshness, RoutineStatus, Viewpoint};
use chalkline_spec::team::Rank;
use chalkline_spec::wording::lowered;
use chalkline_spec::{
    Alert, Channel, Dashboard, DashboardId, Dataset, Delivery, Entry, Outcome, Plan, Report, Routine, RoutineId,
    RoutineStep, Trigger,
};

use super::{Actor, Credential, Service};
use crate::ServiceError;
use crate::outbox::{mail, webhook};
use crate::ports::Authority;
use crate::routines::Duty;
use crate::routines::clock::{Clock, own_zone};
use crate::session::{Change, Session, Snapshot};

const MOST_RECIPIENTS: usize = 50;

impl Service {
    /// With an id, in the place of that one. Its caller becomes its owner. A source is read at once.
    pub async fn set_routine(
        &self,
        id: &DashboardId,
        old: Option<&RoutineId>,
        routine: Routine,
    ) -> Result<RoutineStatus, ServiceError> {
        let session = self.session(id)?;
        let routine = self.checked(&session, routine).await?;
        let duty = session.change(|change| {
            let duty = self.put_routine(change, old, routine)?;
            let summary =
                self.author(Actor::Person).signed(format!("Set up: {}", describe(&duty.routine, &change.next)));
            change.say(Entry::Edited { summary }).map(|()| duty)
        })?;
        if duty.feed().is_some() {
            // A failure is on the routine, for all to see.
            self.refresh_now(id, &duty.id, false).await.ok();
        }
        self.routines(id)?.into_iter().find(|status| status.id == duty.id).ok_or(ServiceError::NotFound("routine"))
    }

    pub fn end_routine(&self, id: &DashboardId, routine: &RoutineId) -> Result<(), ServiceError> {
        self.session(id)?.change(|change| {
            let summary = self.author(Actor::Person).signed(format!("Ended: {}", end(change, routine)?));
            change.say(Entry::Edited { summary })
        })
    }

    pub fn routines(&self, id: &DashboardId) -> Result<Vec<RoutineStatus>, ServiceError> {
        Ok(self.statuses(&self.session(id)?.snapshot()))
    }

    pub(super) fn put_routine(
        &self,
        change: &mut Change,
        old: Option<&RoutineId>,
        routine: Routine,
    ) -> Result<Duty, ServiceError> {
        let record = &mut change.next.record;
        Ok(record.duties.put(old, routine, self.identity().name.clone(), &record.work.dashboard)?.clone())
    }

    /// Carries out the last steps of a plan, and adds what came of each to its report.
    pub(super) async fn run_routine_steps(
        &self,
        session: &Arc<Session>,
        plan: &Plan,
        authority: Authority,
        report: &mut Report,
    ) -> Result<(), ServiceError> {
        let steps = plan.steps.iter().zip(1..).filter_map(|(step, done)| Some((step, step.routine.as_deref()?, done)));
        let builds_nothing = plan.operations().next().is_none();
        for (step, routine, done) in steps.filter(|_| report.outcome != Outcome::Stopped).collect::<Vec<_>>() {
            let checked = match routine {
                RoutineStep::Start(_) if self.folder.scratch().is_some() => Err(ServiceError::Invalid(
                    "Nothing is stored without --data-dir. Name a folder, and serve it.".to_owned(),
                )),
                RoutineStep::Start(routine) => self.checked(session, routine.clone()).await.map(RoutineStep::Start),
                RoutineStep::End(_) => Ok(routine.clone()),
            };
            let outcome = session.change(|change| {
                authority.check(&change.next)?;
                let summary = match checked? {
                    RoutineStep::Start(routine) => {
                        self.put_routine(change, None, routine).map(|_| format!("Set up: {}", step.title))
                    }
                    RoutineStep::End(id) => end(change, &id).map(|what| format!("Ended: {what}")),
                }?;
                change.say(Entry::StepDone { done })?;
                // It stands apart from the report, whose Undo is for what was built.
                if builds_nothing { change.say(Entry::Edited { summary }) } else { Ok(()) }
            });
            match outcome {
                Ok(()) if builds_nothing => {
                    "Done. Deliveries and alerts are listed under Schedule.".clone_into(&mut report.summary)
                }
                Ok(()) => report.summary += &format!(" It will {}.", lowered(&step.title)),
                Err(error @ (ServiceError::Stopped | ServiceError::PlanReadOnly)) => return Err(error),
                Err(error) => report.unmet.push(format!("“{}” was not done. {error}", step.title)),
            }
        }
        if report.summary.is_empty() {
            "Nothing was changed.".clone_into(&mut report.summary);
        }
        Ok(())
    }

    /// With its zone by its proper name.
    pub(super) async fn checked(&self, session: &Arc<Session>, mut routine: Routine) -> Result<Routine, ServiceError> {
        let (snapshot, invalid) = (session.snapshot(), |why: &str| Err(ServiceError::Invalid(why.to_owned())));
        let dashboard = &snapshot.record.work.dashboard;
        match routine.channel() {
            Some(Channel::Email { to }) if !(1..=MOST_RECIPIENTS).contains(&to.len()) => {
                return invalid(&format!(
                    "An email goes to 1 to {MOST_RECIPIENTS} addresses. Give some, or a mailing list."
                ));
            }
            Some(Channel::Email { to }) => to.iter().try_for_each(|address| mail::check_address(address))?,
            Some(Channel::Slack { url } | Channel::Teams { url }) => {
                webhook::check_address(url, &snapshot.settings).map_err(ServiceError::Invalid)?;
            }
            None => {}
        }
        let source = routine
            .dataset()
            .map(|id| snapshot.stock.source(id).ok_or(ServiceError::NotFound("file or table")))
            .transpose()?;
        let is_live = source.is_some_and(|source| source.dataset.live);
        let schedule = match &mut routine {
            Routine::Follow { feed, .. } => {
                feed.place = feed.place.trim().to_owned();
                if is_live != feed.place.is_empty() {
                    return invalid(
                        "A file follows a path or a URL, and a table only its database. Correct the place.",
                    );
                }
                self.check_place(feed, &snapshot.settings)?;
                feed.schedule.as_mut()
            }
            Routine::Delivery(Delivery { attachment: Some(format), channel, .. })
                if channel.url().is_some() || !matches!(format, FileFormat::Pdf | FileFormat::Xlsx) =>
            {
                return invalid("Only an email has an attachment, and that is pdf or xlsx. Choose one, or none.");
            }
            Routine::Delivery(Delivery { viewpoint, schedule, .. }) => {
                check_viewpoint(viewpoint, dashboard).map_err(ServiceError::Invalid)?;
                Some(schedule)
            }
            Routine::Alert(Alert { trigger: Trigger::Stale { hours: 0, .. }, .. }) => {
                return invalid("Data is stale after an hour at the least. Give more.");
            }
            Routine::Alert(Alert { trigger: Trigger::Stale { dataset, .. }, .. }) => {
                if is_live && snapshot.record.duties.following(dataset).is_none() {
                    return invalid(
                        "Only a refresh shows that a table has new rows. In the Data view, press Keep current first.",
                    );
                }
                None
            }
            Routine::Alert(Alert { trigger: Trigger::Change { by, .. }, .. }) if *by < 0.0 => {
                return invalid("A change has no sign. Give its size, and its side.");
            }
            Routine::Alert(alert) => {
                check_viewpoint(&alert.viewpoint, dashboard).map_err(ServiceError::Invalid)?;
                observe(alert, dashboard, &self.inspector(session).await).await.map_err(ServiceError::Invalid)?;
                None
            }
        };
        if let Some(schedule) = schedule {
            check_schedule(schedule)?;
        }
        Ok(routine)
    }

    /// The service as a routine's owner has it now. They must still be free to do by hand what it does.
    pub(super) fn as_owner(&self, id: &DashboardId, duty: &Duty) -> Result<Self, ServiceError> {
        let Some(owner) = &duty.owner else { return self.admit(Credential::Local) };
        let entered = self.admit(Credential::Account(owner.clone())).and_then(|service| service.enter(id));
        let why =
            || format!("It was set up by {owner}, who no longer edits this dashboard. Save it again, to take it over.");
        entered
            .ok()
            .filter(|service| service.identity().role >= Rank::Editor)
            .ok_or_else(|| ServiceError::OutOfBounds(why()))
    }

    pub(super) fn sender(&self, zone: Option<String>, viewpoint: Option<Viewpoint>) -> Sender {
        let name = self.identity().name.as_deref();
        Sender {
            // The server's contact is not a colleague's “me”.
            address: name.map_or_else(|| self.address_of(None), |name| self.accounts.named(name).ok()?.address()),
            viewpoint: viewpoint.unwrap_or_default(),
            zone: zone.and_then(|zone| zone_named(&zone)).map_or_else(own_zone, |zone| zone.name().to_owned()),
            can_mail: self.server_settings().is_ok_and(|settings| settings.mail.is_some()),
        }
    }

    pub(super) fn statuses(&self, snapshot: &Snapshot) -> Vec<RoutineStatus> {
        let status = |duty: &Duty| {
            let is_by_mail = matches!(duty.routine.channel(), Some(Channel::Email { .. }));
            let lacks_mail = is_by_mail && self.server_settings().is_ok_and(|settings| settings.mail.is_none());
            RoutineStatus {
                id: duty.id.clone(),
                routine: duty.routine.clone(),
                description: describe(&duty.routine, snapshot),
                owner: duty.owner.clone(),
                next_at: duty.schedule().and_then(|schedule| Clock::of(&schedule).ok()?.next(duty.done_until)),
                trouble: lacks_mail.then(|| mail::NO_SERVER.to_owned()).or(duty.trouble.clone()),
                raised: duty.raised.clone(),
            }
        };
        snapshot.record.duties.all.iter().map(status).collect()
    }

    /// A cause can name a path or a column, which the audience is not told.
    pub(super) fn freshness(&self, snapshot: &Snapshot) -> Vec<Freshness> {
        let is_audience = self.identity().is_audience();
        let fresh = |duty: &Duty| {
            let source = snapshot.stock.source(duty.feed()?.0)?;
            let Dataset { id, name, .. } = source.dataset.clone();
            let failure =
                duty.trouble.clone().map(|why| if is_audience { "An editor can see why.".to_owned() } else { why });
            let (read_at, can_force) = (source.read_at.unwrap_or(duty.set_at), duty.can_force && !is_audience);
            Some(Freshness { dataset: id, name, read_at, failure, can_force })
        };
        snapshot.record.duties.all.iter().filter_map(fresh).collect()
    }
}

pub(super) fn describe(routine: &Routine, snapshot: &Snapshot) -> String {
    routine.describe(&snapshot.record.work.dashboard, &snapshot.stock.datasets())
}

/// Gives what it was.
fn end(change: &mut Change, id: &RoutineId) -> Result<String, ServiceError> {
    let told = describe(&change.next.record.duties.get(id)?.routine, &change.next);
    change.next.record.duties.all.retain(|duty| duty.id != *id);
    change.shelf.withdraw(change.shelf.in_hand()?, id, "It was ended before this went.").map(|()| told)
}

/// Gives its zone its proper name.
pub(super) fn check_schedule(schedule: &mut chalkline_spec::Schedule) -> Result<(), ServiceError> {
    let clock = Clock::of(schedule)?;
    clock.zone().clone_into(&mut schedule.zone);
    let never = || ServiceError::Invalid("That schedule never comes round. Choose another day.".to_owned());
    clock.next(chrono::Utc::now().timestamp_millis()).map(drop).ok_or_else(never)
}

/// A pick whose filter has gone would be passed over, and the figures would be those of everything.
pub(super) fn check_viewpoint(viewpoint: &Viewpoint, dashboard: &Dashboard) -> Result<(), String> {
    let lost =
        viewpoint.selection.0.iter().find(|picked| !picked.has_control(dashboard)).map(|it| it.clause.describe());
    match lost {
        Some(pick) => {
            Err(format!("The dashboard has no filter or chart that picks “{pick}”. Pick again, and save it."))
        }
        None if viewpoint.period.is_some() && dashboard.period_filter().is_none() => {
            Err("The dashboard has no period to set. Add a date filter, or save it without one.".to_owned())
        }
        None if viewpoint.plan.is_some() => Err("A plan's preview cannot be sent. Approve the plan first.".to_owned()),
        None => Ok(()),
    }
}
