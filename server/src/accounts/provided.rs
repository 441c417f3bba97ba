//! The accounts of people whom an identity provider vouches for.

use chalkline_spec::server_settings::SignOnSettings;
use chalkline_spec::team::Rank;
use chalkline_spec::wording::clipped;
use rusqlite::{OptionalExtension, params};
use serde_json::{Map, Value};

use super::{Accounts, MAX_NAME_LETTERS, checked_name};
use crate::ServiceError;

pub(super) struct Person {
    /// The issuer's and its own name for them, which alone say who they are.
    subject: String,
    name: String,
    email: Option<String>,
    groups: Vec<String>,
    role: Option<Rank>,
}

impl Person {
    pub fn of(subject: String, claims: &Map<String, Value>, settings: &SignOnSettings) -> Self {
        let text = |name: &str| claims.get(name)?.as_str();
        let listed = claims
            .get(&settings.groups_claim)
            .map_or(&[][..], |it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let groups: Vec<String> = listed.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        let is_theirs = |group: &str| groups.iter().any(|own| own.to_lowercase() == group.to_lowercase());
        let roles = settings.roles.iter().filter(|(group, _)| is_theirs(group)).map(|(_, role)| *role);
        let is_unverified = claims.get("email_verified").is_some_and(|it| it == false || it == "false");
        let mut names = ["preferred_username", "email", "name", "sub"].into_iter().filter_map(text);
        let name = names.find_map(|name| checked_name(&clipped(name, MAX_NAME_LETTERS - 8)).map(str::to_owned).ok());
        let email = text("email").filter(|_| !is_unverified).map(str::to_owned);
        Self {
            subject,
            name: name.unwrap_or("Someone".to_owned()),
            email,
            role: roles.max().or(settings.others),
            groups,
        }
    }
}

impl Accounts {
    /// Gives the secret of a new session. Someone who has no role gets none, and loses the sessions and tokens that they had.
    pub(super) fn take_in(&self, person: &Person) -> Result<Option<String>, ServiceError> {
        let Person { subject, email, .. } = person;
        let Some(role) = person.role else {
            let sql = "DELETE FROM passes WHERE account IN (SELECT name FROM accounts WHERE subject = ?)";
            return self.store.with(|connection| Ok(connection.execute(sql, [subject]).map(|_| None)?));
        };
        let groups = serde_json::to_string(&person.groups)?;
        let name = self.amend(|connection| {
            let sql = "UPDATE accounts SET role = ?1, email = ?2, teams = ?3, allow_sql = allow_sql AND ?1 = 'editor'
                       WHERE subject = ?4 RETURNING name";
            let known = connection.query_row(sql, params![role.name(), email, groups, subject], |row| row.get(0));
            if let Some(name) = known.optional()? {
                return Ok(name);
            }
            // An account of the same name is somebody else's.
            let sql = "INSERT OR IGNORE INTO accounts (name, role, password, email, teams, subject) VALUES (?, ?, '', ?, ?, ?)";
            let (mut name, mut count) = (person.name.clone(), 1);
            while connection.execute(sql, params![name, role.name(), email, groups, subject])? == 0 && count < 1000 {
                count += 1;
                name = format!("{} ({count})", person.name);
            }
            Ok(name)
        })?;
        self.start_session(&name).map(Some)
    }
}
