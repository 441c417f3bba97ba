//! Who is calling, and how much of a dashboard they may see.

use std::sync::Arc;
use std::time::Duration;

use chalkline_spec::DashboardId;
use chalkline_spec::access::{Access, Grant, Grantee, RowLimit, Scope};
use chalkline_spec::team::{Account, Identity, Rank};

use super::{Actor, Service};
use crate::ServiceError;
use crate::accounts::Accounts;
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
    /// For a routine, which acts as its owner or for a recipient.
    Account(String),
}

#[derive(Clone)]
pub(super) struct Caller {
    credential: Credential,
    identity: Identity,
    groups: Vec<String>,
    /// The one dashboard that they were let into. Without a login there is no need for any.
    entered: Option<DashboardId>,
    pub limit: Option<Arc<RowLimit>>,
    /// In milliseconds since 1970.
    expires_at: Option<i64>,
}

impl Caller {
    pub const LOCAL: Self = Self {
        credential: Credential::Local,
        identity: Identity::OWNER,
        groups: Vec::new(),
        entered: None,
        limit: None,
        expires_at: None,
    };

    /// A link opens its own dashboard, whatever is asked for.
    pub fn dashboard<'a>(&'a self, asked: &'a DashboardId) -> Result<&'a DashboardId, ServiceError> {
        match (&self.credential, &self.entered) {
            (Credential::Local, _) => Ok(asked),
            (Credential::Link(_), Some(own)) => Ok(own),
            (_, entered) => {
                entered.as_ref().filter(|own| *own == asked).ok_or(ServiceError::NoDashboard(asked.clone()))
            }
        }
    }

    pub fn owns(&self, access: &Access) -> bool {
        self.identity.role == Rank::Admin || access.owner.as_deref().is_some_and(|owner| self.is_named(owner))
    }

    fn is_named(&self, name: &str) -> bool {
        self.identity.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// Nothing if the dashboard is closed to them, and otherwise any limit on its rows.
    fn sight(&self, access: &Access) -> Option<Option<RowLimit>> {
        if self.owns(access) {
            return Some(None);
        }
        let rows_of = |is_theirs: &dyn Fn(&Grantee) -> bool| {
            let theirs = access.grants.iter().filter(|grant| is_theirs(&grant.to));
            Some(Vec::from_iter(theirs.map(|Grant { rows, .. }| rows.clone()))).filter(|lists| !lists.is_empty())
        };
        let is_in = |group: &str| self.groups.iter().any(|own| own.to_lowercase() == group.to_lowercase());
        let granted = rows_of(&|to| matches!(to, Grantee::Person(name) if self.is_named(name)))
            .or_else(|| rows_of(&|to| matches!(to, Grantee::Group(name) if is_in(name))));
        match (access.scope, granted) {
            (Scope::Private, _) | (Scope::Named, None) => None,
            (Scope::Named | Scope::Everyone, granted) => Some(granted.and_then(RowLimit::of)),
        }
    }
}

impl Service {
    /// The service as the holder of a credential may use it. An account must then [`enter`](Self::enter) a dashboard.
    pub(crate) fn admit(&self, credential: Credential) -> Result<Self, ServiceError> {
        let of = |Account { name, role, allow_sql, groups, .. }| Caller {
            identity: Identity { name: Some(name), role, allow_sql },
            groups,
            ..Caller::LOCAL
        };
        let caller = match &credential {
            Credential::Local => Caller::LOCAL,
            Credential::Secret(secret) => of(self.accounts.holder(secret)?),
            Credential::Account(name) => of(self.accounts.named(name)?),
            Credential::Link(link) => {
                let (dashboard, terms) = self.store.link(link)?.ok_or(ServiceError::NoLink)?;
                if terms.expires_at.is_some_and(|end| end <= chrono::Utc::now().timestamp_millis()) {
                    return Err(ServiceError::LinkExpired);
                }
                let (limit, expires_at) = (RowLimit::of(vec![terms.rows]).map(Arc::new), terms.expires_at);
                Caller { identity: Identity::GUEST, entered: Some(dashboard), limit, expires_at, ..Caller::LOCAL }
            }
        };
        Ok(Self { caller: Caller { credential, ..caller }, ..self.clone() })
    }

    /// The service as the caller may use it on one dashboard. One that is closed to them is as if it were not there.
    /// Someone who is held to some rows is a viewer, since the conversation and the data tell of all the others.
    pub(crate) fn enter(&self, id: &DashboardId) -> Result<Self, ServiceError> {
        let mut caller = self.caller.clone();
        if caller.identity.name.is_some() {
            let limit = caller.sight(&self.store.access(id)?).ok_or(ServiceError::NoDashboard(id.clone()))?;
            caller.identity.role = if limit.is_some() { Rank::Viewer } else { caller.identity.role };
            (caller.entered, caller.limit) = (Some(id.clone()), limit.map(Arc::new));
        }
        Ok(Self { caller, ..self.clone() })
    }

    pub(crate) fn require(&self, least: Rank) -> Result<(), ServiceError> {
        match &self.caller.limit {
            _ if self.identity().role >= least => Ok(()),
            Some(limit) if least == Rank::Editor => Err(ServiceError::HeldToRows(limit.describe())),
            Some(_) | None => Err(ServiceError::Forbidden(least)),
        }
    }

    /// Whether the caller's credential still gives what it gave.
    pub(crate) fn is_still_admitted(&self) -> bool {
        let Caller { credential, identity, entered, limit, .. } = &self.caller;
        let now =
            self.admit(credential.clone()).and_then(|now| entered.as_ref().map_or(Ok(now.clone()), |id| now.enter(id)));
        now.is_ok_and(|now| (&now.caller.identity, &now.caller.limit) == (identity, limit))
    }

    /// Ends when the caller's link does, if it ever does.
    pub(crate) async fn expiry(&self) {
        let Some(end) = self.caller.expires_at else { return std::future::pending().await };
        let left = || u64::try_from(end - chrono::Utc::now().timestamp_millis()).ok().map(Duration::from_millis);
        while let Some(left) = left() {
            tokio::time::sleep(left.min(Duration::from_secs(60))).await;
        }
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
}
