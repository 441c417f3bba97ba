//! Watches figures and the age of data. An alert fires when its state changes.

use std::sync::Arc;

use chalkline_agents::{Observation, observe};
use chalkline_spec::wording::{capitalised, listed};
use chalkline_spec::{Alert, Entry, Routine, Trigger};

use super::Service;
use super::scheduling::check_viewpoint;
use crate::ServiceError;
use crate::outbox::{Parcel, Purpose};
use crate::routines::clock::{moment, own_zone};
use crate::routines::{Duty, Round, figure_of};
use crate::session::{Session, Snapshot};
use crate::stock::digest;

const HOUR: i64 = 3_600_000;
/// How often a figure is worked out again whose rows stay in a database.
const ASK_EVERY: i64 = HOUR / 12;

impl Service {
    pub(super) async fn watch(
        &self,
        session: &Arc<Session>,
        round: &mut Round,
        duty: &Duty,
        now: i64,
    ) -> Result<(), ServiceError> {
        let Routine::Alert(alert) = &duty.routine else { return Ok(()) };
        let snapshot = session.snapshot();
        let is_live = snapshot.stock.sources.iter().any(|source| source.dataset.live);
        let grounds = |snapshot: &Snapshot| {
            let (work, every) = (&snapshot.record.work, if is_live { ASK_EVERY } else { HOUR });
            digest(&(
                snapshot.stock.stamp(&work.dashboard.model),
                snapshot.revisions,
                snapshot.sequence,
                duty.set_at,
                now / every,
            ))
        };
        if alert.trigger.widget().is_some() && round.observed.get(&duty.id) == Some(&grounds(&snapshot)) {
            return Ok(());
        }
        match self.observation(session, &snapshot, duty, alert, now).await {
            Ok(seen) if seen.is_raised != duty.raised.is_some() => self.fire(session, duty, alert, seen, now)?,
            Ok(Observation { is_raised, sentence }) => {
                let raised = is_raised.then_some(sentence);
                // One that could not be sent stays marked.
                let trouble = duty.trouble.clone().filter(|_| !duty.is_blind);
                if (&raised, &trouble) != (&duty.raised, &duty.trouble) {
                    let amend = |duty: &mut Duty| (duty.raised, duty.trouble, duty.is_blind) = (raised, trouble, false);
                    session.amend_duty(duty, amend)?;
                }
            }
            Err(why) if duty.trouble.as_ref() == Some(&why) => {}
            Err(why) => {
                let owner = self.owners_address(session, duty);
                session.change_quietly(|change| {
                    change.next.record.duties.amend(duty, |duty| duty.is_blind = true);
                    self.report_trouble(change, duty, ["An alert cannot be worked out", &why], owner, now)
                })?;
            }
        }
        round.observed.insert(duty.id.clone(), grounds(&snapshot));
        Ok(())
    }

    async fn observation(
        &self,
        session: &Arc<Session>,
        snapshot: &Snapshot,
        duty: &Duty,
        alert: &Alert,
        now: i64,
    ) -> Result<Observation, String> {
        if let Trigger::Stale { dataset, hours } = &alert.trigger {
            let source = snapshot.stock.source(dataset).ok_or("Its dataset is gone. Choose another.")?;
            let since = source.read_at.unwrap_or(duty.set_at);
            let sentence = format!("“{}” last had new data on {}.", source.dataset.name, moment(since, &own_zone()));
            return Ok(Observation { is_raised: now - since > i64::from(*hours) * HOUR, sentence });
        }
        let dashboard = &snapshot.record.work.dashboard;
        check_viewpoint(&alert.viewpoint, dashboard)?;
        if figure_of(&duty.routine, dashboard).is_some_and(|figure| duty.figure != Some(figure)) {
            return Err("Its card now shows another figure. Save it again, to watch that one.".to_owned());
        }
        let seen = observe(alert, dashboard, &self.inspector_at(session, snapshot, &dashboard.model).await).await?;
        if seen.is_raised != duty.raised.is_some() {
            let failures = self.failures(session).await.map_err(|error| error.to_string())?;
            if let Some(failure) = failures.iter().find(|finding| finding.widget.as_ref() == alert.trigger.widget()) {
                return Err(format!("Its figure fails a check. {}", failure.message));
            }
        }
        Ok(seen)
    }

    /// The new state and its messages commit together.
    fn fire(
        &self,
        session: &Session,
        duty: &Duty,
        alert: &Alert,
        seen: Observation,
        now: i64,
    ) -> Result<(), ServiceError> {
        session.change_quietly(|change| {
            let dashboard = &change.next.record.work.dashboard;
            let condition = alert.trigger.describe(dashboard, &change.next.stock.datasets());
            let subject = format!("{}: {condition}", if seen.is_raised { "Alert" } else { "No longer true" });
            let picks = listed(alert.viewpoint.selection.0.iter().map(|picked| picked.clause.describe()), "and");
            let scope = Some(picks).filter(|picks| !picks.is_empty()).map(|picks| format!(", where {picks}"));
            let lines = vec![
                capitalised(&seen.sentence),
                format!("On the dashboard “{}”{}.", dashboard.title, scope.unwrap_or_default()),
            ];
            let mut is_current = false;
            change.next.record.duties.amend(duty, |duty| {
                (duty.raised, duty.trouble, is_current) = (seen.is_raised.then(|| seen.sentence.clone()), None, true);
                duty.is_blind = false;
            });
            for recipient in alert.channel.iter().flat_map(|channel| channel.recipients()).filter(|_| is_current) {
                change.shelf.post(&Parcel {
                    lines: lines.clone(),
                    ..Parcel::new(&duty.id, Purpose::Alert, recipient, subject.clone(), now)
                })?;
            }
            if is_current {
                change.say(Entry::DataChanged { summary: format!("{subject}. {}", seen.sentence) })
            } else {
                Ok(())
            }
        })
    }
}
