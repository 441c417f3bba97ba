//! Gets the files that a dataset follows, once they are whole.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chalkline_agents::file_name_in;
use chalkline_spec::team::Rank;
use chalkline_spec::{DashboardId, Dataset, Feed, Routine, RoutineId, Settings};
use tempfile::NamedTempFile;

use super::attending::due;
use super::scheduling::check_schedule;
use super::{Arrival, Service};
use crate::feeds::{Bounds, Listing, QUIET, download_address};
use crate::routines::{Duty, Round};
use crate::session::Session;
use crate::store::fingerprint;
use crate::{ServiceError, fetch};

/// For file systems that tell of no change.
const LOOK_EVERY: Duration = Duration::from_secs(30);
/// Files that stay unfinished for longer are a failure.
const MOST_UNSETTLED: Duration = Duration::from_secs(5 * 60);

/// A source's files as they were at one moment, in order, each once.
#[derive(Default)]
pub(super) struct Haul {
    pub files: Vec<Copied>,
    /// [`Listing::digest`].
    seen: String,
}

pub(super) struct Copied {
    pub name: String,
    pub print: String,
    /// There is none if the data folder has the file already.
    copy: Option<NamedTempFile>,
}

impl Copied {
    pub fn path(&self, service: &Service) -> std::path::PathBuf {
        self.copy.as_ref().map_or_else(|| service.folder.original(&self.print), |copy| copy.path().to_owned())
    }
}

fn unfetched(error: fetch::FetchError) -> ServiceError {
    ServiceError::UnreadableFile(format!("{error} {}", error.remedy()))
}

impl Service {
    /// Adds the data at a place, and keeps it current.
    pub async fn follow(&self, id: &DashboardId, feed: Feed) -> Result<Vec<Dataset>, ServiceError> {
        self.follow_new(&self.session(id)?, feed, false).await
    }

    /// For `serve --follow`. Gives the dashboard that follows these places already, or else a new one.
    pub(crate) async fn follow_all(&self, feeds: Vec<Feed>) -> Result<DashboardId, ServiceError> {
        let duty_at = |session: &Session, feed: &Feed| {
            let duties = session.snapshot().record.duties.all.clone();
            duties.into_iter().find(|duty| duty.feed().is_some_and(|(_, own)| own.place == feed.place))
        };
        let sessions: Vec<_> = self.dashboards()?.iter().map(|it| self.session(&it.id)).collect::<Result<_, _>>()?;
        let known = sessions.into_iter().find(|session| feeds.iter().any(|feed| duty_at(session, feed).is_some()));
        let files: Vec<_> =
            feeds.iter().map(|feed| feed.place.clone().into()).filter(|it: &std::path::PathBuf| it.is_file()).collect();
        let session = known.map_or_else(|| self.session(&self.dashboard_for(&files)?), Ok)?;
        for mut feed in feeds {
            let Some(duty) = duty_at(&session, &feed) else {
                self.follow_new(&session, feed, true).await?;
                continue;
            };
            feed.schedule.as_mut().map(check_schedule).transpose()?;
            session.change(|change| {
                change.next.record.duties.amend(&duty, |duty| {
                    if let Routine::Follow { feed: own, .. } = &mut duty.routine {
                        own.schedule = feed.schedule.or(own.schedule.take());
                    }
                });
                Ok(())
            })?;
        }
        Ok(session.id.clone())
    }

    async fn follow_new(
        &self,
        session: &Arc<Session>,
        mut feed: Feed,
        is_from_command_line: bool,
    ) -> Result<Vec<Dataset>, ServiceError> {
        let _round = session.round.lock().await;
        feed.place = feed.place.trim().to_owned();
        feed.schedule.as_mut().map(check_schedule).transpose()?;
        let haul = self.haul(session, &feed, is_from_command_line, false).await?;
        let first = haul.files.first().ok_or(ServiceError::NotFound("file"))?;
        let known = session.snapshot().stock.sources.len();
        let datasets =
            self.add_file(session, Arrival { path: &first.path(self), name: &first.name }, false, None).await?;
        let lead = datasets.first().ok_or(ServiceError::NotFound("dataset"))?.id.clone();
        let duty = session.change(|change| {
            let mut duty =
                self.put_routine(change, None, Routine::Follow { dataset: lead.clone(), feed: feed.clone() })?;
            duty.is_from_command_line = is_from_command_line;
            change.next.record.duties.amend(&duty, |own| *own = duty.clone());
            if let [only] = &datasets[..]
                && change.next.stock.sources.len() > known
                && feed.is_on_disk()
                && !Path::new(&feed.place).is_file()
            {
                self.name_stack(change, &only.id, &feed.place)?;
            }
            Ok(duty)
        })?;
        let outcome = self.take_in(session, &lead, &feed, &haul, false).await;
        if outcome.is_err() && session.snapshot().stock.sources.len() > known {
            // The first file alone would pass for all of them.
            for dataset in &datasets {
                self.delete_dataset(&session.id, &dataset.id).await.ok();
            }
        }
        self.note_refresh(session, &duty, Some(haul.seen), outcome)?;
        let stock = session.snapshot().stock.clone();
        Ok(datasets.iter().filter_map(|dataset| Some(stock.source(&dataset.id)?.dataset.clone())).collect())
    }

    /// Whatever its schedule. With `force` it takes a source that is in doubt.
    pub async fn refresh_now(&self, id: &DashboardId, routine: &RoutineId, force: bool) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let _round = session.round.lock().await;
        let duty = session.snapshot().record.duties.get(routine)?.clone();
        let (seen, outcome) = self.refresh_as_owner(&session, &duty, force).await;
        self.note_refresh(&session, &duty, seen, outcome)
    }

    /// Refreshes a source if its time has come or, having no schedule, its files have changed.
    pub(super) async fn follow_up(
        &self,
        session: &Arc<Session>,
        round: &mut Round,
        duty: &Duty,
        now: i64,
    ) -> Result<(), ServiceError> {
        let Some((_, feed)) = duty.feed() else { return Ok(()) };
        let changed_at = Some(&feed.place)
            .filter(|_| feed.is_on_disk())
            .and_then(|place| tokio::task::block_in_place(|| self.watcher.changed_at(place)));
        let is_worth_a_look =
            round.looked_at.get(&duty.id).is_none_or(|at| at.elapsed() > LOOK_EVERY || changed_at > Some(*at));
        let due = due(duty, now);
        if due.is_none() && !(feed.timetable().is_none() && is_worth_a_look) {
            return Ok(());
        }
        let (looked_at, listing) =
            (Instant::now(), self.as_owner(&session.id, duty).and_then(|owner| owner.listing(&feed.place)));
        let (seen, outcome) = match listing {
            Ok(listing) if due.is_none() && listing.digest() == duty.seen => {
                return Ok(_ = round.looked_at.insert(duty.id.clone(), looked_at));
            }
            _ => self.refresh_as_owner(session, duty, false).await,
        };
        match outcome {
            Err(ServiceError::Busy) => return Ok(()),
            Err(ServiceError::Unsettled(_))
                if round.unsettled_since.entry(duty.id.clone()).or_insert(looked_at).elapsed() < MOST_UNSETTLED =>
            {
                return Ok(());
            }
            Err(ServiceError::Unsettled(_)) => {}
            _ => _ = round.unsettled_since.remove(&duty.id),
        }
        round.looked_at.insert(duty.id.clone(), looked_at);
        // A failure is on the routine, for all to see.
        self.note_refresh(session, duty, seen, outcome).ok();
        due.map_or(Ok(()), |due| session.amend_duty(duty, |duty| duty.done_until = due.at))
    }

    /// Also gives the digest of the files, if it got as far as reading them.
    async fn refresh_as_owner(
        &self,
        session: &Arc<Session>,
        duty: &Duty,
        force: bool,
    ) -> (Option<String>, Result<(), ServiceError>) {
        let hauled = async {
            let ((dataset, feed), owner) =
                (duty.feed().ok_or(ServiceError::NotFound("source"))?, self.as_owner(&session.id, duty)?);
            let haul = match feed.place.is_empty() {
                true => Haul::default(),
                false => owner.haul(session, feed, duty.is_from_command_line, force).await?,
            };
            Ok((owner.take_in(session, dataset, feed, &haul, force).await, haul.seen))
        };
        hauled.await.map_or_else(|error| (None, Err(error)), |(outcome, seen)| (Some(seen), outcome))
    }

    /// Gives `outcome` back.
    fn note_refresh(
        &self,
        session: &Arc<Session>,
        duty: &Duty,
        seen: Option<String>,
        outcome: Result<(), ServiceError>,
    ) -> Result<(), ServiceError> {
        let snapshot = session.snapshot();
        let Some(source) = duty.feed().and_then(|(dataset, _)| snapshot.stock.source(dataset)) else { return outcome };
        let (trouble, seen) = (outcome.as_ref().err().map(ToString::to_string), seen.unwrap_or_default());
        // A full disk may pass while the files stay as they are.
        let seen = if matches!(outcome, Err(ServiceError::Storage(_))) { String::new() } else { seen };
        if matches!(outcome, Err(ServiceError::Busy)) || (&trouble, &seen) == (&duty.trouble, &duty.seen) {
            return outcome;
        }
        let (owner, can_force) = (
            self.owners_address(session, duty),
            matches!(outcome, Err(ServiceError::Unsettled(_) | ServiceError::SourceInDoubt(_))),
        );
        session.change_quietly(|change| {
            if let Some(why) = &trouble {
                let what = format!("The refresh of “{}” failed", source.dataset.name);
                self.report_trouble(change, duty, [&what, why], owner, chrono::Utc::now().timestamp_millis())?;
            }
            let note = |duty: &mut Duty| (duty.trouble, duty.seen, duty.can_force) = (trouble, seen, can_force);
            change.next.record.duties.amend(duty, note);
            Ok(())
        })?;
        outcome
    }

    pub(super) fn check_place(&self, feed: &Feed, settings: &Settings) -> Result<(), ServiceError> {
        match () {
            () if feed.is_url() => fetch::address(&feed.place, settings).map(drop).map_err(unfetched),
            () if feed.is_on_disk() => self.listing(&feed.place).map(drop),
            () => Ok(()),
        }
    }

    fn listing(&self, place: &str) -> Result<Listing, ServiceError> {
        let folders = Some(self.server_settings()?.folders).filter(|_| self.identity().role < Rank::Admin);
        tokio::task::block_in_place(|| {
            Listing::of(place, &Bounds { folders, data_folder: self.folder.path().to_owned() })
        })
    }

    async fn haul(
        &self,
        session: &Session,
        feed: &Feed,
        may_be_private: bool,
        force: bool,
    ) -> Result<Haul, ServiceError> {
        if feed.is_url() {
            let (copy, url, mut settings) =
                (self.upload_file()?, download_address(&feed.place), session.snapshot().settings.clone());
            Arc::make_mut(&mut settings).private_addresses |= may_be_private;
            fetch::download(&url, copy.path(), &settings).await.map_err(unfetched)?;
            let files = vec![Copied {
                name: file_name_in(&url, &chalkline_datasets::file_endings()),
                print: fingerprint(copy.path())?,
                copy: Some(copy),
            }];
            return Ok(Haul { files, seen: String::new() });
        }
        let listing = self.listing(&feed.place)?;
        self.watcher.changed_at(&feed.place);
        if !listing.seems_quiet() && !force {
            tokio::time::sleep(QUIET).await;
        }
        let require_settled = || {
            let is_open = listing.files().iter().any(|file| self.watcher.is_open(&file.path));
            if force || !is_open && self.listing(&feed.place)? == listing {
                Ok(())
            } else {
                Err(ServiceError::Unsettled(feed.place.clone()))
            }
        };
        require_settled()?;
        let (stock, mut files) = (session.snapshot().stock.clone(), Vec::<Copied>::new());
        for file in listing.with_rows() {
            let (mut print, mut copy) = (fingerprint(&file.path)?, None);
            if !stock.sources.iter().any(|source| source.is_from(&print)) || !self.folder.has_original(&print) {
                let new = copy.insert(self.upload_file()?);
                tokio::task::block_in_place(|| {
                    std::io::copy(&mut std::fs::File::open(&file.path)?, new.as_file_mut())
                })?;
                print = fingerprint(new.path())?;
            }
            if files.iter().all(|other| other.print != print) {
                files.push(Copied { name: file.name.clone(), print, copy });
            }
        }
        require_settled().map(|()| Haul { files, seen: listing.digest() })
    }
}
