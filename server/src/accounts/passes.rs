//! Browsers' sessions and API tokens. Only a digest of each secret is stored.

use chalkline_spec::team::{Account, NewToken, Token};
use chalkline_spec::wording;
use rusqlite::{OptionalExtension, params};
use sha2::{Digest, Sha256};

use super::{Accounts, MAX_NAME_LETTERS, account, found};
use crate::ServiceError;

pub(crate) const SESSION_HOURS: i64 = 12;

/// 192 random bits.
pub(crate) fn secret() -> Result<String, ServiceError> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| ServiceError::Storage(error.to_string()))?;
    Ok(hex::encode(bytes))
}

fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

fn now() -> i64 {
    chrono::Utc::now().timestamp()
}

impl Accounts {
    /// Gives the secret of a new session.
    pub async fn log_in(&self, name: &str, password: &str) -> Result<String, ServiceError> {
        let account = self.verify(name, password).await?;
        self.store.even_if_full(|| self.issue(&account.name, None, Some(now() + SESSION_HOURS * 3600)))
    }

    pub fn log_out(&self, secret: &str) -> Result<(), ServiceError> {
        let sql = "DELETE FROM passes WHERE digest = ? AND label IS NULL";
        self.store.with(|connection| Ok(connection.execute(sql, [digest(secret)]).map(drop)?))
    }

    /// The account as it is now, so a change of role holds from the next request on.
    pub(crate) fn holder(&self, secret: &str) -> Result<Account, ServiceError> {
        let sql = "SELECT name, role, allow_sql FROM passes JOIN accounts ON name = account
                   WHERE digest = ? AND (expires_at IS NULL OR expires_at > ?)";
        self.store.with(|connection| {
            connection
                .query_row(sql, params![digest(secret), now()], account)
                .optional()?
                .ok_or(ServiceError::LoginRequired)
        })
    }

    pub fn tokens(&self, account: &str) -> Result<Vec<Token>, ServiceError> {
        self.store.with(|connection| {
            let sql = "SELECT digest, label FROM passes WHERE account = ? COLLATE NOCASE AND label IS NOT NULL ORDER BY rowid";
            let mut statement = connection.prepare(sql)?;
            let tokens = statement.query_map([account], |row| Ok(Token { id: row.get(0)?, name: row.get(1)? }))?;
            Ok(tokens.collect::<Result<_, _>>()?)
        })
    }

    pub fn add_token(&self, account: &str, name: &str) -> Result<NewToken, ServiceError> {
        if name.trim().is_empty() {
            return Err(ServiceError::Invalid("A token needs a name. Say what it is for.".to_owned()));
        }
        let secret = self.issue(account, Some(&wording::clipped(name.trim(), MAX_NAME_LETTERS)), None)?;
        Ok(NewToken { id: digest(&secret), secret })
    }

    pub fn revoke_token(&self, account: &str, id: &str) -> Result<(), ServiceError> {
        let sql = "DELETE FROM passes WHERE account = ? COLLATE NOCASE AND digest = ?";
        self.store.with(|connection| found(connection.execute(sql, [account, id])?, "token"))
    }

    fn issue(&self, account: &str, label: Option<&str>, expires_at: Option<i64>) -> Result<String, ServiceError> {
        let secret = secret()?;
        self.store.with(|connection| {
            connection.execute("DELETE FROM passes WHERE expires_at <= ?", [now()])?;
            let pass = params![digest(&secret), account, label, expires_at];
            Ok(connection.execute("INSERT INTO passes VALUES (?, ?, ?, ?)", pass)?)
        })?;
        Ok(secret)
    }
}
