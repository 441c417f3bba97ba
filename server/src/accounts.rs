//! The people of a team, and their passwords.

mod attempts;
mod passes;
mod provided;
pub(crate) mod sign_on;

use std::path::Path;
use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use chalkline_spec::team::{Account, AccountChange, NewAccount, Rank};
use rusqlite::{Connection, OptionalExtension, Row, params};
use tokio::sync::Semaphore;

use self::attempts::Attempts;
pub(crate) use self::attempts::Whence;
pub(crate) use self::passes::{SESSION_HOURS, secret};
use crate::ServiceError;
use crate::outbox::mail::check_address;
use crate::store::{self, DATABASE, Store};

/// As [`account`] reads them.
const COLUMNS: &str = "name, role, allow_sql, email, teams, subject IS NOT NULL";
const MAX_NAME_LETTERS: usize = 64;
const PASSWORD_LETTERS: std::ops::RangeInclusive<usize> = 10..=256;
/// Each takes 19 MB and a core.
const HASHES_AT_ONCE: usize = 2;

/// Nothing is cached, so a change by the command line holds at once in a running server.
#[derive(Clone)]
pub struct Accounts {
    store: Arc<Store>,
    attempts: Arc<Attempts>,
    hashing: Arc<Semaphore>,
}

impl Accounts {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, attempts: Arc::default(), hashing: Arc::new(Semaphore::new(HASHES_AT_ONCE)) }
    }

    /// Also while another process serves the folder.
    pub fn open(folder: &Path) -> Result<Self, ServiceError> {
        store::prepare(folder).and_then(|()| store::require_database(folder))?;
        Ok(Self::new(Arc::new(Store::open(Some(&folder.join(DATABASE)))?)))
    }

    /// As [`Self::open`], for a folder that must be in use already.
    pub fn open_existing(folder: &Path) -> Result<Self, ServiceError> {
        if !folder.join(DATABASE).exists() {
            store::require_database(folder)?;
            let why = format!(
                "There is no Chalkline data in {}. Check --data-dir, or add the first account.",
                folder.display()
            );
            return Err(ServiceError::Invalid(why));
        }
        Self::open(folder)
    }

    pub fn all(&self) -> Result<Vec<Account>, ServiceError> {
        self.store.with(|connection| {
            let mut statement = connection.prepare(&format!("SELECT {COLUMNS} FROM accounts ORDER BY name"))?;
            Ok(statement.query_map([], account)?.collect::<Result<_, _>>()?)
        })
    }

    pub(crate) fn named(&self, name: &str) -> Result<Account, ServiceError> {
        let sql = format!("SELECT {COLUMNS} FROM accounts WHERE name = ?");
        self.store.with(|connection| {
            connection.query_row(&sql, [name], account).optional()?.ok_or(ServiceError::NotFound("account"))
        })
    }

    /// Whether an account has had this address since some time, in milliseconds since 1970, and given it up.
    pub(crate) fn gave_up(&self, address: &str, since: i64) -> Result<bool, ServiceError> {
        let sql = "SELECT 1 FROM former_addresses WHERE address = ? AND until >= ?";
        self.store.with(|connection| Ok(connection.prepare(sql)?.exists(params![address, since])?))
    }

    pub async fn add(&self, NewAccount { name, role, password }: &NewAccount) -> Result<(), ServiceError> {
        let (name, role, hash) = (checked_name(name)?, checked_role(*role)?, self.hash(password).await?);
        self.amend(|connection| {
            match connection.execute(
                "INSERT OR IGNORE INTO accounts (name, role, password) VALUES (?, ?, ?)",
                [name, role, &hash],
            )? {
                0 => Err(ServiceError::Invalid(format!("There is already an account “{name}”. Choose another name."))),
                _ => Ok(()),
            }
        })
    }

    /// A new password ends the account's sessions.
    pub async fn change(&self, name: &str, change: &AccountChange) -> Result<(), ServiceError> {
        let role = change.role.map(checked_role).transpose()?;
        let hash = match &change.password {
            Some(password) => Some(self.hash(password).await?),
            None => None,
        };
        let email = change.email.as_deref().map(str::trim);
        email.filter(|address| !address.is_empty()).map(check_address).transpose()?;
        let groups = change
            .groups
            .as_ref()
            .map(|groups| groups.iter().map(|group| checked_name(group)).collect::<Result<Vec<_>, _>>());
        let groups = groups.transpose()?.as_ref().map(serde_json::to_string).transpose()?;
        self.amend(|connection| {
            if hash.is_some() {
                connection.execute("DELETE FROM passes WHERE account = ? COLLATE NOCASE AND label IS NULL", [name])?;
            }
            let sql = "UPDATE accounts SET role = coalesce(?, role), password = coalesce(?, password),
                       email = nullif(coalesce(?, email), ''), teams = coalesce(?, teams) WHERE name = ?";
            found(connection.execute(sql, params![role, hash, email, groups, name])?, "account")?;
            let sql = format!(
                "UPDATE accounts SET allow_sql = role = 'editor' AND coalesce(?, allow_sql) WHERE name = ? RETURNING {COLUMNS}"
            );
            match (connection.query_row(&sql, params![change.allow_sql, name], account)?.role, change.allow_sql) {
                (Rank::Viewer, Some(true)) => Err(ServiceError::Invalid(format!(
                    "Only an editor can be allowed SQL. Make {name} an editor first."
                ))),
                (Rank::Admin, Some(false)) => {
                    Err(ServiceError::Invalid(format!("An admin may always write SQL. Make {name} an editor first.")))
                }
                _ => Ok(()),
            }
        })
    }

    pub fn remove(&self, name: &str) -> Result<(), ServiceError> {
        self.amend(|connection| found(connection.execute("DELETE FROM accounts WHERE name = ?", [name])?, "account"))
    }

    /// An unknown name takes as long as a wrong password, and is refused in the same words. `whence` is given the hash
    /// of the password, which is also returned.
    pub(crate) async fn verify(
        &self,
        name: &str,
        password: &str,
        whence: impl FnOnce(&str) -> Whence,
    ) -> Result<(String, String), ServiceError> {
        let name = checked_name(name).map_err(|_| ServiceError::WrongPassword)?;
        let _turn = self.hashing.acquire().await;
        let known: Option<(String, String)> = self.store.with(|connection| {
            let sql = "SELECT name, password FROM accounts WHERE name = ? AND password != ''";
            Ok(connection.query_row(sql, [name], |row| Ok((row.get(0)?, row.get(1)?))).optional()?)
        })?;
        let hash = known.as_ref().map_or("", |(_, hash)| hash);
        let whence = whence(hash);
        self.attempts.count(name, hash, &whence)?;
        let (argon, password) = (Argon2::default(), password.as_bytes());
        let is_right = tokio::task::block_in_place(|| match PasswordHash::new(hash) {
            Ok(hash) => argon.verify_password(password, &hash).is_ok(),
            Err(_) => argon.hash_password(password).is_ok_and(|_| false),
        });
        known.filter(|_| is_right).inspect(|_| self.attempts.forgive(name, &whence)).ok_or(ServiceError::WrongPassword)
    }

    async fn hash(&self, password: &str) -> Result<String, ServiceError> {
        if !PASSWORD_LETTERS.contains(&password.chars().count()) {
            let (least, most) = PASSWORD_LETTERS.into_inner();
            return Err(ServiceError::Invalid(format!("A password has {least} to {most} characters. Choose another.")));
        }
        let _turn = self.hashing.acquire().await;
        let hash = tokio::task::block_in_place(|| Argon2::default().hash_password(password.as_bytes()));
        Ok(hash.map_err(|error| ServiceError::Storage(error.to_string()))?.to_string())
    }

    /// Takes back a change that would leave nobody to manage the accounts.
    fn amend<T>(&self, work: impl FnOnce(&Connection) -> Result<T, ServiceError>) -> Result<T, ServiceError> {
        self.store.with(|connection| {
            let transaction = connection.transaction()?;
            let value = work(&transaction)?;
            if !transaction.prepare("SELECT 1 FROM accounts WHERE role = 'admin'")?.exists([])? {
                return Err(ServiceError::Invalid("That would leave no admin. Make an admin first.".to_owned()));
            }
            Ok(transaction.commit().map(|()| value)?)
        })
    }
}

fn account(row: &Row) -> rusqlite::Result<Account> {
    let role = Rank::named(&row.get::<_, String>(1)?).unwrap_or(Rank::Viewer);
    let groups = serde_json::from_str(&row.get::<_, String>(4)?);
    let groups = groups
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(4, rusqlite::types::Type::Text, error.into()))?;
    Ok(Account { name: row.get(0)?, role, allow_sql: row.get(2)?, email: row.get(3)?, groups, signs_on: row.get(5)? })
}

fn found(rows_changed: usize, noun: &'static str) -> Result<(), ServiceError> {
    (rows_changed > 0).then_some(()).ok_or(ServiceError::NotFound(noun))
}

fn checked_name(name: &str) -> Result<&str, ServiceError> {
    let name = name.trim();
    let is_fit = name.chars().count() <= MAX_NAME_LETTERS
        && name.chars().any(char::is_alphanumeric)
        && !name.chars().any(char::is_control);
    is_fit.then_some(name).ok_or_else(|| {
        ServiceError::Invalid(format!(
            "A name has a letter or a digit, and at most {MAX_NAME_LETTERS} characters. Choose another."
        ))
    })
}

fn checked_role(role: Rank) -> Result<&'static str, ServiceError> {
    let why = "An account is a viewer, an editor or an admin. For a guest, share a link.";
    Rank::OF_ACCOUNTS.contains(&role).then(|| role.name()).ok_or_else(|| ServiceError::Invalid(why.to_owned()))
}
