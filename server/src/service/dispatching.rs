//! The outbox. A message is marked as going before it goes, so after a kill it is in doubt, and never sent twice unasked.

use std::sync::Arc;

use chalkline_spec::api::{Sending, SendingStatus};
use chalkline_spec::wording::counted;
use chalkline_spec::{Channel, DashboardId, Routine, RoutineId};

use super::Service;
use super::attending::due;
use super::scheduling::describe;
use crate::ServiceError;
use crate::outbox::mail::Mailer;
use crate::outbox::{Mishap, Parcel, Purpose, webhook};
use crate::routines::Duty;
use crate::routines::clock::moment;
use crate::session::Session;

const MINUTE: i64 = 60_000;
/// In minutes, after each attempt but the last.
const WAITS: [i64; 5] = [1, 5, 15, 60, 180];
const LATE: i64 = 5 * MINUTE;
const TRIED_AGAIN: &str = "It is tried again";
const UNSURE: &str =
    "It may or may not have arrived, so it is not sent again by itself. Ask, then send it again if need be.";

impl Service {
    /// Newest first.
    pub fn sendings(&self, id: &DashboardId) -> Result<Vec<Sending>, ServiceError> {
        Ok(self.session(id)?.shelf(|shelf| shelf.log())?.into_iter().map(|parcel| parcel.sending).collect())
    }

    /// Sends a delivery or an alert to its recipients now, marked as a test. It is tried once.
    pub async fn send_test(&self, id: &DashboardId, routine: &RoutineId) -> Result<Vec<Sending>, ServiceError> {
        let (session, now) = (self.session(id)?, chrono::Utc::now().timestamp_millis());
        let _round = session.round.lock().await;
        let posted = session.change_quietly(|change| {
            let duty = change.next.record.duties.get(routine)?;
            let nowhere = || ServiceError::Invalid("It sends nothing out. Give it an address or a webhook.".to_owned());
            let (channel, title) =
                (duty.routine.channel().ok_or_else(nowhere)?, &change.next.record.work.dashboard.title);
            let lines = Vec::from_iter(
                matches!(duty.routine, Routine::Alert(_))
                    .then(|| format!("This is only a test of: {}.", describe(&duty.routine, &change.next))),
            );
            let parcel = |to| Parcel {
                lines: lines.clone(),
                ..Parcel::new(routine, Purpose::Test, to, format!("[Test] {title}"), now)
            };
            channel.recipients().into_iter().map(|to| change.shelf.post(&parcel(to))).collect::<Result<Vec<_>, _>>()
        })?;
        self.dispatch(&session, now).await?;
        Ok(self.sendings(id)?.into_iter().filter(|sending| posted.contains(&Some(sending.id))).rev().collect())
    }

    /// For one that was held, failed or is in doubt. A delivery goes with the figures as they are now.
    pub async fn send_again(&self, id: &DashboardId, sending: i64) -> Result<Sending, ServiceError> {
        let (session, now) = (self.session(id)?, chrono::Utc::now().timestamp_millis());
        let _round = session.round.lock().await;
        let posted = session.change_quietly(|change| {
            let is_it = |parcel: &Parcel| parcel.sending.id == sending && parcel.sending.status.is_amiss();
            let Parcel { sending, purpose, lines, .. } =
                change.shelf.log()?.into_iter().find(is_it).ok_or(ServiceError::NotFound("unsent message"))?;
            let duty = change.next.record.duties.get(&sending.routine)?.clone();
            change
                .next
                .record
                .duties
                .amend(&duty, |duty| _ = duty.trouble.take_if(|_| purpose != Purpose::Notice && !duty.is_blind));
            let purpose = if purpose == Purpose::Scheduled { Purpose::Again } else { purpose };
            let again = Parcel::new(&sending.routine, purpose, sending.recipient, sending.subject, now);
            change.shelf.post(&Parcel { lines, remark: "Sent again by hand.".to_owned(), ..again })
        })?;
        self.dispatch(&session, now).await?;
        self.sendings(id)?
            .into_iter()
            .find(|sending| Some(sending.id) == posted)
            .ok_or(ServiceError::NotFound("message"))
    }

    /// Times that were missed are made up for by one message, since each would carry the same figures.
    pub(super) fn post_if_due(&self, session: &Session, duty: &Duty, now: i64) -> Result<(), ServiceError> {
        let (Routine::Delivery(delivery), Some(due)) = (&duty.routine, due(duty, now)) else { return Ok(()) };
        let remark = match (now - due.at > LATE, due.missed) {
            (false, 0) => String::new(),
            (_, 0) => format!(
                "Due on {}, when Chalkline was not running or was busy.",
                moment(due.at, &delivery.schedule.zone)
            ),
            (_, missed) => format!(
                "It also stands for {} that passed while Chalkline was not running.",
                counted(missed, "earlier time")
            ),
        };
        session.change_quietly(|change| {
            let (title, mut is_current) = (change.next.record.work.dashboard.title.clone(), false);
            change
                .next
                .record
                .duties
                .amend(duty, |duty| (duty.done_until, duty.trouble, is_current) = (due.at, None, true));
            let (earlier, mut is_posted) = (change.shelf.in_hand()?, false);
            for recipient in delivery.channel.recipients().into_iter().filter(|_| is_current) {
                let mut parcel = Parcel::new(&duty.id, Purpose::Scheduled, recipient, title.clone(), now);
                (parcel.sending.due_at, parcel.remark) = (due.at, remark.clone());
                is_posted |= change.shelf.post(&parcel)?.is_some();
            }
            let why = "The next one was due before this had gone, and took its place.";
            if is_posted { change.shelf.withdraw(earlier, &duty.id, why) } else { Ok(()) }
        })
    }

    /// The caller holds the session's round, so whatever is marked as going was cut off.
    pub(super) async fn dispatch(&self, session: &Arc<Session>, now: i64) -> Result<(), ServiceError> {
        let mut prepared = None;
        loop {
            // One whose last attempt seems yet to come has seen the clock put back.
            let is_ready = |(parcel, next_at): &(Parcel, i64)| *next_at <= now || parcel.sending.at > now + MINUTE;
            let in_hand = session.shelf(|shelf| shelf.in_hand())?;
            // An alert's end must not arrive before the alert.
            let is_behind = |(Parcel { sending: own, purpose, .. }, _): &(Parcel, i64)| {
                let is_ahead = |other: &Sending| {
                    other.id < own.id && (&other.routine, &other.recipient) == (&own.routine, &own.recipient)
                };
                *purpose == Purpose::Alert && in_hand.iter().any(|(other, _)| is_ahead(&other.sending))
            };
            let ready = in_hand.iter().find(|parcel| is_ready(parcel) && !is_behind(parcel)).cloned();
            let Some((mut parcel, _)) = ready.filter(|_| !*self.is_closing.borrow()) else { return Ok(()) };
            let duty = session.snapshot().record.duties.get(&parcel.sending.routine).cloned();
            let outcome = match &duty {
                _ if parcel.sending.status == SendingStatus::Sending => {
                    Err(Mishap::Doubt("Chalkline was stopped while this was going.".to_owned()))
                }
                Ok(duty) => self.attempt(session, duty, &mut parcel, &mut prepared, now).await,
                Err(_) => Err(Mishap::Lasting("It was ended before this went.".to_owned())),
            };
            self.conclude(session, duty.ok(), parcel, outcome, now)?;
        }
    }

    /// `prepared` is whether the dashboard is fit to be sent, once that has been found out.
    async fn attempt(
        &self,
        session: &Arc<Session>,
        duty: &Duty,
        parcel: &mut Parcel,
        prepared: &mut Option<Result<(), String>>,
        now: i64,
    ) -> Result<(), Mishap> {
        parcel.sending.attempts += 1;
        let own = Channel::Email { to: vec![parcel.sending.recipient.clone()] };
        let channel = if parcel.purpose == Purpose::Notice { Some(&own) } else { duty.routine.channel() };
        let channel = channel.filter(|channel| channel.recipients().contains(&parcel.sending.recipient));
        let channel = channel.ok_or(Mishap::Lasting("It no longer goes there.".to_owned()))?;
        let message = self.message(session, duty, parcel, prepared).await.map_err(Mishap::Held)?;
        let unstored = |error: ServiceError| Mishap::Passing(error.to_string());
        let mailer = match channel.url() {
            None => Some(Mailer::reach(self.server_settings().map_err(unstored)?.mail.as_ref(), &self.secrets).await?),
            Some(_) => None,
        };
        (parcel.sending.status, parcel.sending.subject) = (SendingStatus::Sending, message.subject.clone());
        session.shelf(|shelf| shelf.repost(parcel, now)).map_err(unstored)?;
        match mailer {
            Some(mailer) => mailer.send(&parcel.sending.recipient, message).await,
            None => webhook::send(channel, &message, &session.snapshot().settings).await,
        }
    }

    fn conclude(
        &self,
        session: &Session,
        duty: Option<Duty>,
        mut parcel: Parcel,
        outcome: Result<(), Mishap>,
        now: i64,
    ) -> Result<(), ServiceError> {
        let attempts = parcel.sending.attempts;
        let wait = WAITS.get(attempts.saturating_sub(1) as usize).filter(|_| parcel.purpose != Purpose::Test).copied();
        let (status, why) = match (outcome, wait) {
            (Ok(()), _) => (SendingStatus::Sent, String::new()),
            (Err(Mishap::Passing(why)), Some(wait)) => {
                (SendingStatus::Waiting, format!("{why} {TRIED_AGAIN} in {}.", counted(wait, "minute")))
            }
            (Err(Mishap::Passing(why) | Mishap::Lasting(why)), _) => (SendingStatus::Failed, why),
            (Err(Mishap::Doubt(why)), _) => (SendingStatus::InDoubt, format!("{why} {UNSURE}")),
            (Err(Mishap::Held(why)), _) => (SendingStatus::Held, why),
        };
        let sending = &mut parcel.sending;
        (sending.status, sending.at, sending.detail) =
            (status, now, format!("{why} {}", parcel.remark).trim().to_owned());
        let concerns_owner = status.is_amiss() && !matches!(parcel.purpose, Purpose::Notice | Purpose::Test);
        let retried = duty.clone();
        let troubled = duty.filter(|_| concerns_owner).map(|duty| (self.owners_address(session, &duty), duty));
        session.change_quietly(|change| {
            change.shelf.repost(&parcel, now + wait.unwrap_or_default() * MINUTE)?;
            let Some((owner, duty)) = troubled else {
                // One that waits is marked until it has gone, and is no cause for an email.
                let is_retried = status == SendingStatus::Waiting || attempts > 1;
                if let Some(duty) = retried.filter(|_| is_retried && parcel.purpose != Purpose::Notice) {
                    change.next.record.duties.amend(&duty, |duty| {
                        duty.trouble.take_if(|known| known.contains(TRIED_AGAIN));
                        duty.trouble = duty.trouble.take().or((status == SendingStatus::Waiting).then_some(why));
                    });
                }
                return Ok(());
            };
            let noun = if parcel.purpose == Purpose::Alert { "An alert" } else { "A delivery" };
            let what = match status {
                SendingStatus::Held => format!("{noun} was held"),
                SendingStatus::InDoubt => format!("{noun} to {} is in doubt", parcel.sending.recipient),
                _ => format!("{noun} to {} failed", parcel.sending.recipient),
            };
            self.report_trouble(change, &duty, [&what, &why], owner, now)
        })
    }
}
