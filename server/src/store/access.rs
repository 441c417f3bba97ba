//! Who may open each dashboard: its scope, its grants and its links.

use chalkline_spec::DashboardId;
use chalkline_spec::access::{Access, Grantee, LinkTerms, SharedLink};
use rusqlite::{OptionalExtension, params};

use super::{Store, decode, encode};
use crate::ServiceError;

fn terms(document: Option<String>) -> Result<LinkTerms, ServiceError> {
    document.map_or_else(|| Ok(LinkTerms::default()), |text| decode(&text))
}

impl Store {
    pub fn access(&self, id: &DashboardId) -> Result<Access, ServiceError> {
        self.with(|connection| {
            let mut own = connection.prepare_cached("SELECT owner, document FROM access WHERE dashboard = ?")?;
            let own = own.query_row([&id.0], |row| Ok((row.get(0)?, row.get::<_, String>(1)?))).optional()?;
            let Some((owner, scope)) = own else { return Ok(Access::default()) };
            let mut grants =
                connection.prepare_cached("SELECT document FROM grants WHERE dashboard = ? ORDER BY rowid")?;
            let grants = grants.query_and_then([&id.0], |row| decode(&row.get::<_, String>(0)?))?;
            Ok(Access { scope: decode(&scope)?, owner, grants: grants.collect::<Result<_, _>>()? })
        })
    }

    pub fn set_access(&self, id: &DashboardId, Access { scope, owner, grants }: &Access) -> Result<(), ServiceError> {
        self.with(|connection| {
            let transaction = connection.transaction()?;
            transaction.execute("REPLACE INTO access VALUES (?, ?, ?)", params![id.0, owner, encode(scope)?])?;
            transaction.execute("DELETE FROM grants WHERE dashboard = ?", [&id.0])?;
            for grant in grants {
                let account = matches!(grant.to, Grantee::Person(_)).then(|| grant.to.name());
                transaction.execute("INSERT INTO grants VALUES (?, ?, ?)", params![id.0, account, encode(grant)?])?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// What it opens, and on what terms.
    pub fn link(&self, link: &str) -> Result<Option<(DashboardId, LinkTerms)>, ServiceError> {
        let sql = "SELECT dashboard, document FROM links WHERE link = ? AND dashboard IS NOT NULL";
        let found = self.with(|connection| {
            Ok(connection.query_row(sql, [link], |row| Ok((row.get(0)?, row.get(1)?))).optional()?)
        })?;
        found.map(|(id, document)| Ok((DashboardId(id), terms(document)?))).transpose()
    }

    /// Oldest first.
    pub fn links(&self, id: &DashboardId) -> Result<Vec<SharedLink>, ServiceError> {
        self.with(|connection| {
            let mut statement =
                connection.prepare("SELECT link, document FROM links WHERE dashboard = ? ORDER BY rowid")?;
            let rows = statement.query_and_then([&id.0], |row| {
                Ok(SharedLink { link: DashboardId(row.get(0)?), terms: terms(row.get(1)?)? })
            })?;
            rows.collect()
        })
    }

    pub fn add_link(&self, id: &DashboardId, SharedLink { link, terms }: &SharedLink) -> Result<(), ServiceError> {
        let row = params![link.0, id.0, encode(terms)?];
        self.with(|connection| Ok(connection.execute("INSERT INTO links VALUES (?, ?, ?)", row).map(drop)?))
    }

    /// One, or else all. Gives how many there were.
    pub fn revoke_links(&self, id: &DashboardId, link: Option<&str>) -> Result<usize, ServiceError> {
        let sql = "DELETE FROM links WHERE dashboard = ? AND link = coalesce(?, link)";
        self.with(|connection| Ok(connection.execute(sql, params![id.0, link])?))
    }
}
