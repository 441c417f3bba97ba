//! Undo, redo and restore. Each adds to the history, and takes nothing from it.

use std::sync::Arc;

use chalkline_agents::roll_dates;
use chalkline_spec::api::{Restoring, Revision};
use chalkline_spec::wording::{capitalised, listed};
use chalkline_spec::{Catalog, Dashboard, DashboardId, Entry};

use super::editing::try_on_data;
use super::{Actor, Service};
use crate::ServiceError;
use crate::history::{Direction, Past, Reversal, Step};
use crate::session::{Change, Session, Snapshot};
use crate::stock::{Source, Stock};
use crate::store::Shelf;
use crate::work::Work;

impl Service {
    /// Takes back the caller's last edit, or their last request together with its repairs.
    pub async fn undo(&self, id: &DashboardId) -> Result<(), ServiceError> {
        self.reverse(&self.session(id)?, Direction::Undo, |change| change.require_idle()).await
    }

    pub async fn redo(&self, id: &DashboardId) -> Result<(), ServiceError> {
        self.reverse(&self.session(id)?, Direction::Redo, |change| change.require_idle()).await
    }

    /// Oldest first. Version N is the dashboard after the first N.
    pub fn history(&self, id: &DashboardId) -> Result<Vec<Revision>, ServiceError> {
        self.session(id)?.history()
    }

    /// Brings back the dashboard as it was after this many changes, as a change of its own.
    pub async fn restore(&self, id: &DashboardId, version: u64, restoring: Restoring) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        let start = session.snapshot();
        if version >= start.revisions {
            return Err(ServiceError::NotFound("earlier version"));
        }
        let past = self.past(&session, version, &start)?;
        let (mut work, then) = (past.work(version).clone(), past.stock(version));
        let stock = if restoring.data { then.clone() } else { (*start.stock).clone() };
        self.carry_over(&mut work.dashboard, &then, &stock).await;
        let (author, data) = (self.author(Actor::Person), if restoring.data { " with its data" } else { "" });
        let summary = format!("Restore version {version}{data}");
        session.change(|change| {
            change.require_idle()?;
            change.remember(&author, summary.clone(), differing(&start.stock, &stock))?;
            put_in_place(change, &start, work, &stock)?;
            change.say(Entry::Edited { summary: author.signed(summary) })
        })
    }

    /// `admit` runs first in the commit, and may refuse it.
    pub(super) async fn reverse(
        &self,
        session: &Arc<Session>,
        direction: Direction,
        admit: impl FnOnce(&mut Change) -> Result<(), ServiceError>,
    ) -> Result<(), ServiceError> {
        let (start, author) = (session.snapshot(), self.author(Actor::Person));
        let (verb, nothing) = match direction {
            Direction::Undo => ("Undo", ServiceError::NothingToUndo),
            Direction::Redo => ("Redo", ServiceError::NothingToRedo),
        };
        let step = start.record.steps.next(direction, author.account.as_deref()).ok_or(nothing)?;
        let reversal = self.reversal(session, step, &start).await?;
        let obstacle = reversal.as_ref().err().cloned();
        session.change(|change| {
            admit(change)?;
            let Ok(Reversal { work, stock, left, .. }) = reversal else {
                change.next.record.steps.take(direction, step, None);
                return Ok(());
            };
            let mut summary = step.summary.clone();
            if !left.is_empty() {
                summary += &format!(", except {}, which others have changed or used since", listed(left, "and"));
            }
            let version = change.log(&author, format!("{verb}: {summary}"), differing(&start.stock, &stock))?;
            change.next.record.steps.take(direction, step, Some(version));
            put_in_place(change, &start, work, &stock)?;
            let summary = author.signed(summary);
            change.say(if direction == Direction::Undo { Entry::Undone { summary } } else { Entry::Redone { summary } })
        })?;
        obstacle.map_or(Ok(()), |why| {
            Err(ServiceError::UndoConflict(format!(
                "“{}” was not taken back. {why} History can bring back any version, and {verb} now goes on to your next change.",
                step.summary.trim_end_matches('.')
            )))
        })
    }

    /// Or else why none of the step can be taken back.
    async fn reversal(
        &self,
        session: &Arc<Session>,
        step: &Step,
        start: &Snapshot,
    ) -> Result<Result<Reversal, String>, ServiceError> {
        let past = self.past(session, step.versions.first().map_or(0, |first| first - 1), start)?;
        let (now, mut obstacle) = (&start.record.work, String::new());
        let inspector = self.inspector_at(session, start, &now.dashboard.model).await;
        for keeps_definitions in [false, true] {
            let mut reversal = Reversal::of(step, &past, keeps_definitions);
            let Reversal { work, stock, made_for, is_merged, left } = &mut reversal;
            let has_same_rows = differing(&start.stock, stock).is_empty();
            if *is_merged {
                let mut tried = work.dashboard.conform().map_err(|error| ServiceError::Invalid(error.to_string()));
                if has_same_rows && tried.is_ok() {
                    tried = try_on_data(&now.dashboard, &work.dashboard, &inspector).await.map(drop);
                }
                if let Err(error) = tried {
                    obstacle = error.to_string();
                    continue;
                }
                let catalog = self.adapt(&mut work.dashboard, inspector.catalog(), stock).await;
                if !differing(&past.stock(0), stock).is_empty() || !has_same_rows {
                    work.dashboard.follow_currencies(&catalog);
                    roll_dates(&mut work.dashboard, &catalog, self.engine.today());
                }
            } else {
                self.carry_over(&mut work.dashboard, made_for, stock).await;
            }
            let is_same = has_same_rows && (&work.dashboard, &work.kept) == (&now.dashboard, &now.kept);
            return Ok(match () {
                () if is_same && !left.is_empty() => {
                    Err(format!("{} has been changed or used since.", capitalised(&listed(&*left, "and"))))
                }
                () if is_same && *is_merged => Err("Nothing of it is left.".to_owned()),
                () => Ok(reversal),
            });
        }
        Ok(Err(obstacle))
    }

    fn past<'a>(&self, session: &Session, first: u64, now: &'a Snapshot) -> Result<Past<'a>, ServiceError> {
        self.store.with(|connection| Past::since(first, &Shelf { connection, dashboard: &session.id }, now))
    }

    /// Fits a dashboard that was made on some rows to others.
    async fn carry_over(&self, dashboard: &mut Dashboard, from: &Stock, to: &Stock) {
        if !differing(from, to).is_empty() {
            let before = self.catalog_of(from, &dashboard.model).await;
            let catalog = self.adapt(dashboard, &before, to).await;
            roll_dates(dashboard, &catalog, self.engine.today());
        }
    }

    /// Has a dashboard's formats follow its data, from how that was `before`. Gives the data as it then is.
    pub(super) async fn adapt(&self, dashboard: &mut Dashboard, before: &Catalog, stock: &Stock) -> Catalog {
        let (model, catalog) = (dashboard.model.clone(), self.catalog_of(stock, &dashboard.model).await);
        dashboard.follow_formats(before, &catalog);
        if dashboard.model == model {
            return catalog;
        }
        // A reshaping's own measures have followed, and what is drawn from its result follows those.
        let after = self.catalog_of(stock, &dashboard.model).await;
        dashboard.follow_formats(&catalog, &after);
        after
    }
}

/// The sources of `from` that have other rows in `to`.
fn differing(from: &Stock, to: &Stock) -> Vec<Source> {
    let differs =
        |old: &&Source| to.source(&old.dataset.id).is_some_and(|new| new.dataset.version != old.dataset.version);
    from.sources.iter().filter(differs).cloned().collect()
}

/// `work` and `stock` were worked out from `start`, so nothing may have changed since.
fn put_in_place(change: &mut Change, start: &Snapshot, work: Work, stock: &Stock) -> Result<(), ServiceError> {
    if change.next.revisions != start.revisions + 1 {
        return Err(ServiceError::Busy);
    }
    change.next.record.work = work;
    let (mut next, sources) = ((*change.next.stock).clone(), differing(stock, &start.stock));
    if next.exchange(sources).is_empty() { Ok(()) } else { change.restock(next) }
}
