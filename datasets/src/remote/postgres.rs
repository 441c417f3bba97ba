//! Runs a statement on PostgreSQL, in a read-only transaction.

use std::pin::pin;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use futures::TryStreamExt;
use rustls::ClientConfig;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Config, Error, SimpleQueryMessage};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::address::Tls;
use super::line::{Texts, install_tls};
use super::{DatabaseError, Login, MOST_ROWS};

const CONNECTING: Duration = Duration::from_secs(10);
const MOST_IDLE: usize = 8;

#[derive(Default)]
pub struct Pool {
    idle: Mutex<Vec<Connection>>,
}

struct Connection {
    login: Login,
    client: Client,
    tls: MakeRustlsConnect,
}

impl Pool {
    pub async fn ask(
        &self,
        login: &Login,
        sql: &str,
        mut stop: impl Future<Output = DatabaseError> + Unpin,
    ) -> Result<Texts, DatabaseError> {
        let connection = tokio::select! {
            connection = self.connection(login) => connection?,
            why = &mut stop => return Err(why),
        };
        let answer = tokio::select! {
            answer = connection.rows(sql) => answer,
            why = stop => Err(why),
        };
        if answer.is_ok() {
            let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            idle.insert(0, connection);
            idle.truncate(MOST_IDLE);
        } else {
            // If this does not get through, the statement's own time limit ends it.
            let _ =
                tokio::time::timeout(CONNECTING, connection.client.cancel_token().cancel_query(connection.tls)).await;
        }
        answer
    }

    async fn connection(&self, login: &Login) -> Result<Connection, DatabaseError> {
        let Login { address, user, password } = login;
        let is_alike = |idle: &Connection| {
            (&idle.login.address, &idle.login.user, &idle.login.password) == (address, user, password)
        };
        {
            let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            idle.retain(|connection| !connection.client.is_closed());
            if let Some(place) = idle.iter().position(is_alike) {
                return Ok(idle.remove(place));
            }
        }
        let mut config = Config::new();
        config.host(address.host.trim_matches(['[', ']'])).port(address.port).dbname(&address.database).user(user);
        config
            .password(password.as_deref().unwrap_or_default())
            .application_name("Chalkline")
            .connect_timeout(CONNECTING);
        config.ssl_mode(match address.tls {
            Tls::Never => SslMode::Disable,
            Tls::IfOffered => SslMode::Prefer,
            Tls::Always => SslMode::Require,
        });
        install_tls();
        let tls =
            ClientConfig::with_platform_verifier().map_err(|error| DatabaseError::unreachable(address, &error))?;
        let tls = MakeRustlsConnect::new(tls);
        let (client, socket) = config.connect(tls.clone()).await.map_err(|error| match error.code() {
            Some(&SqlState::INVALID_PASSWORD) => DatabaseError::Denied(address.to_string()),
            Some(_) | None => DatabaseError::unreachable(address, &error),
        })?;
        tokio::spawn(socket);
        Ok(Connection { login: login.clone(), client, tls })
    }
}

impl Connection {
    async fn rows(&self, sql: &str) -> Result<Texts, DatabaseError> {
        let address = &self.login.address;
        let failed = |error: Error| match error.as_db_error() {
            Some(refusal) if refusal.severity() == "ERROR" => DatabaseError::refused(refusal.message()),
            Some(_) | None => DatabaseError::unreachable(address, &error),
        };
        // Set for each transaction, because a pooler may hand the next one to another session. Compiling a long
        // statement just in time takes far longer than running it.
        let script = format!(
            "BEGIN READ ONLY; SET LOCAL statement_timeout = '{}s'; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; \
             SET LOCAL extra_float_digits = 3; SET LOCAL jit = off; {sql}; ROLLBACK",
            address.patience().as_secs() + 1
        );
        let (mut messages, mut rows) = (pin!(self.client.simple_query_raw(&script).await.map_err(failed)?), Vec::new());
        while let Some(message) = messages.try_next().await.map_err(failed)? {
            if let SimpleQueryMessage::Row(row) = message {
                rows.push(
                    (0..row.len())
                        .map(|at| Ok(row.try_get(at)?.map(str::to_owned)))
                        .collect::<Result<_, _>>()
                        .map_err(failed)?,
                );
            }
            if rows.len() > MOST_ROWS {
                return Err(DatabaseError::TooManyRows(MOST_ROWS));
            }
        }
        Ok(rows)
    }
}
