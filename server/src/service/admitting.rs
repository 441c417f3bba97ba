//! Who is calling, and the links that let guests in.

use chalkline_spec::DashboardId;
use chalkline_spec::team::{Identity, LINK_PREFIX, Share};
use rusqlite::OptionalExtension;

use super::{Actor, Service};
use crate::ServiceError;
use crate::accounts::{Accounts, secret};
use crate::history::{Author, Sponsors};
use crate::ports::Authority;
use crate::session::Snapshot;

#[derive(Clone)]
pub(crate) enum Credential {
    /// Being at the machine.
    Local,
    /// Of a session or an API token.
    Secret(String),
    Link(String),
}

#[derive(Clone)]
pub(super) struct Caller {
    credential: Credential,
    identity: Identity,
    pub linked: Option<DashboardId>,
}

impl Caller {
    pub const LOCAL: Self = Self { credential: Credential::Local, identity: Identity::OWNER, linked: None };
}

impl Service {
    /// The service as the holder of a credential may use it.
    pub(crate) fn admit(&self, credential: Credential) -> Result<Self, ServiceError> {
        let (identity, linked) = match &credential {
            Credential::Local => (Identity::OWNER, None),
            Credential::Secret(secret) => {
                let account = self.accounts.holder(secret)?;
                (Identity { name: Some(account.name), role: account.role, allow_sql: account.allow_sql }, None)
            }
            Credential::Link(link) => {
                let dashboard = self.link_query("SELECT dashboard FROM links WHERE link = ?", link)?;
                (Identity::GUEST, Some(dashboard.ok_or(ServiceError::NoLink)?))
            }
        };
        Ok(Self { caller: Caller { credential, identity, linked }, ..self.clone() })
    }

    /// Whether the caller's credential still gives what it gave.
    pub(crate) fn is_still_admitted(&self) -> bool {
        self.admit(self.caller.credential.clone()).is_ok_and(|now| now.caller.identity == self.caller.identity)
    }

    /// Ends the event streams of those who have just lost their access.
    pub(crate) fn recheck_watchers(&self) {
        self.live_sessions().iter().for_each(|session| session.wake());
    }

    pub fn identity(&self) -> &Identity {
        &self.caller.identity
    }

    pub fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    pub(super) fn author(&self, actor: Actor) -> Author {
        Author { actor, account: self.caller.identity.name.clone(), sponsors: Sponsors::default() }
    }

    /// With authority it is the agent, at work on the plan that is running.
    pub(super) fn author_under(&self, authority: Option<Authority>, snapshot: &Snapshot) -> Author {
        match authority {
            Some(_) => Author { sponsors: snapshot.record.sponsors.clone(), ..self.author(Actor::Agent) },
            None => self.author(Actor::Person),
        }
    }

    pub fn link(&self, id: &DashboardId) -> Result<Share, ServiceError> {
        let id = &self.session(id)?.id;
        Ok(Share { link: self.link_query("SELECT link FROM links WHERE dashboard = ?", &id.0)? })
    }

    /// A dashboard has one link at a time.
    pub fn share(&self, id: &DashboardId) -> Result<Share, ServiceError> {
        let row = [self.session(id)?.id.0.clone(), format!("{LINK_PREFIX}{}", secret()?)];
        self.store.with(|connection| Ok(connection.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", row)?))?;
        self.link(id)
    }

    pub fn revoke_link(&self, id: &DashboardId) -> Result<(), ServiceError> {
        let session = self.session(id)?;
        self.store
            .with(|connection| Ok(connection.execute("DELETE FROM links WHERE dashboard = ?", [&session.id.0])?))?;
        session.wake();
        Ok(())
    }

    fn link_query(&self, sql: &str, key: &str) -> Result<Option<DashboardId>, ServiceError> {
        self.store
            .with(|connection| Ok(connection.query_row(sql, [key], |row| row.get(0).map(DashboardId)).optional()?))
    }
}
