//! Browsers' sessions and API tokens. Only a digest of each secret is stored.

use std::net::IpAddr;

use chalkline_spec::team::{Account, LoginRequest, NewToken, Token};
use chalkline_spec::wording;
use rusqlite::{OptionalExtension, params};
use sha2::{Digest, Sha256};

use super::{Accounts, COLUMNS, MAX_NAME_LETTERS, Whence, account, found};
use crate::ServiceError;

pub(crate) const SESSION_HOURS: i64 = 12;
const MOST_MARKS: usize = 4;

/// 192 random bits.
pub(crate) fn secret() -> Result<String, ServiceError> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| ServiceError::Storage(error.to_string()))?;
    Ok(hex::encode(bytes))
}

fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Nobody can make one without the password's hash, and a new password voids it.
fn signature(nonce: &str, hash: &str) -> blake3::Hash {
    blake3::keyed_hash(&blake3::derive_key("Chalkline known browser", hash.as_bytes()), nonce.as_bytes())
}

fn now() -> i64 {
    chrono::Utc::now().timestamp()
}

impl Accounts {
    /// Gives the secret of a new session, and the marks by which this browser is known next time. `marks` are those that
    /// it has, one for each of the last few who used it.
    pub(crate) async fn log_in(
        &self,
        LoginRequest { name, password }: &LoginRequest,
        address: Option<IpAddr>,
        marks: Option<&str>,
    ) -> Result<(String, String), ServiceError> {
        let marks = || marks.into_iter().flat_map(|marks| marks.split('.')).take(MOST_MARKS);
        let is_under = |mark: &&str, hash: &str| {
            let signed =
                mark.split_once('-').and_then(|(nonce, proof)| Some((nonce, blake3::Hash::from_hex(proof).ok()?)));
            !hash.is_empty() && signed.is_some_and(|(nonce, proof)| signature(nonce, hash) == proof)
        };
        let whence = |hash: &str| {
            let own = marks().find(|mark| is_under(mark, hash)).and_then(|mark| mark.split('-').next());
            own.map_or(Whence::address(address), |nonce| Whence::Known(nonce.to_owned()))
        };
        let ((name, hash), nonce) = (self.verify(name, password, whence).await?, secret()?);
        let own = format!("{nonce}-{}", signature(&nonce, &hash));
        let kept: Vec<&str> =
            [&*own].into_iter().chain(marks().filter(|mark| !is_under(mark, &hash))).take(MOST_MARKS).collect();
        Ok((self.start_session(&name)?, kept.join(".")))
    }

    pub(super) fn start_session(&self, account: &str) -> Result<String, ServiceError> {
        self.store.even_if_full(|| self.issue(account, None, Some(now() + SESSION_HOURS * 3600)))
    }

    pub fn log_out(&self, secret: &str) -> Result<(), ServiceError> {
        let sql = "DELETE FROM passes WHERE digest = ? AND label IS NULL";
        self.store.with(|connection| Ok(connection.execute(sql, [digest(secret)]).map(drop)?))
    }

    /// The account as it is now, so a change of role holds from the next request on.
    pub(crate) fn holder(&self, secret: &str) -> Result<Account, ServiceError> {
        let sql = format!(
            "SELECT {COLUMNS} FROM passes JOIN accounts ON name = account
             WHERE digest = ? AND (expires_at IS NULL OR expires_at > ?)"
        );
        self.store.with(|connection| {
            connection
                .query_row(&sql, params![digest(secret), now()], account)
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
