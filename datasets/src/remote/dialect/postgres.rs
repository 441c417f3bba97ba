//! PostgreSQL. Each statement runs in a read-only transaction.

use std::pin::pin;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use chalkline_spec::DataType;
use chrono::NaiveDate;
use futures::TryStreamExt;
use futures::future::BoxFuture;
use rustls::ClientConfig;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio_postgres::config::{ChannelBinding, SslMode};
use tokio_postgres::error::{ErrorPosition, SqlState};
use tokio_postgres::types::Kind;
use tokio_postgres::{Client, Column, Config, Error, SimpleQueryMessage};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{Table, Vendor};
use crate::QueryError;
use crate::remote::address::Tls;
use crate::remote::declared::{self, Found, Verdict};
use crate::remote::line::{Declared, Driver, Stop, Texts, install_tls};
use crate::remote::sql::subquery;
use crate::remote::syntax::Syntax;
use crate::remote::{DatabaseError, Login, MOST_ROWS};

const CONNECTING: Duration = Duration::from_secs(10);
const MOST_IDLE: usize = 8;

pub struct Postgres;

impl Vendor for Postgres {
    fn scheme(&self) -> &'static str {
        "postgres"
    }

    fn other_schemes(&self) -> &'static [&'static str] {
        &["postgresql"]
    }

    fn usual_port(&self, _tls: Tls) -> Option<u16> {
        Some(5432)
    }

    fn takes(&self, key: &str, value: &str) -> bool {
        matches!((key, value), ("channel_binding", "require" | "prefer" | "disable") | ("options", _))
    }

    fn driver(&self) -> Box<dyn Driver> {
        Box::new(Pool::default())
    }

    fn tables(&self, _database: &str) -> String {
        "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace \
         WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND has_any_column_privilege(c.oid, 'SELECT') \
         AND has_schema_privilege(n.oid, 'USAGE') AND nspname NOT IN ('pg_catalog', 'information_schema')"
            .to_owned()
    }

    fn path(&self, _database: &str, table: &Table) -> String {
        table.each_ref().map(|name| self.identifier(name)).join(".")
    }

    fn columns(&self, database: &str, table: &Table) -> String {
        format!(
            "SELECT attname, CASE typtype WHEN 'e' THEN 'enum' WHEN 'd' THEN format_type(typbasetype, typtypmod) \
             ELSE format_type(atttypid, atttypmod) END FROM pg_attribute JOIN pg_type t ON t.oid = atttypid \
             WHERE attrelid = CAST({} AS regclass) AND attnum > 0 AND NOT attisdropped \
             AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum",
            self.text(&self.path(database, table))
        )
    }

    fn reading(&self, found: &Found) -> Result<Verdict, QueryError> {
        let column = found.sql;
        // Infinity less itself is NaN, and so is NaN.
        let is_finite = if found.family() == "numeric" {
            format!("{column} - {column} = 0")
        } else {
            format!("isfinite({column})")
        };
        declared::standard(found, |sql| format!("CASE WHEN {is_finite} THEN {sql} END"))
    }
}

impl Syntax for Postgres {
    /// With no type, it takes the column's, and partitions are ruled out as the query is planned.
    fn stored_day(&self, day: NaiveDate) -> String {
        format!("'{day}'")
    }

    /// This form means the same whatever the server's setting for backslashes.
    fn text(&self, text: &str) -> String {
        format!("E'{}'", text.replace('\'', "''").replace('\\', "\\\\"))
    }

    fn as_text(&self, sql: &str) -> String {
        format!("(NULLIF({}, '') COLLATE \"C\")", self.cast(sql, DataType::Text))
    }

    /// Byte order knows the cases of English letters only.
    fn in_case(&self, function: &str, sql: &str) -> String {
        format!("{function}({sql} COLLATE \"default\")")
    }

    fn matches(&self, sql: &str, pattern: &str) -> String {
        format!("({sql} ~ {})", self.text(pattern))
    }

    fn with_single_spaces(&self, sql: &str) -> String {
        format!("trim(regexp_replace({sql}, {}, ' ', 'g'))", self.text(r"\s+"))
    }

    fn weekday(&self, date: &str) -> String {
        self.part("ISODOW", date)
    }

    fn moved(&self, date: &str, data_type: DataType, count: &str, unit: &str) -> String {
        self.cast(&format!("{date} + ({count}) * INTERVAL '1 {unit}'"), data_type)
    }

    fn days_between(&self, later: &str, earlier: &str) -> String {
        self.cast(
            &format!("{} - {}", self.cast(later, DataType::Date), self.cast(earlier, DataType::Date)),
            DataType::Integer,
        )
    }

    fn seconds(&self, date: &str) -> String {
        self.cast(&format!("EXTRACT(EPOCH FROM {})", self.cast(date, DataType::DateTime)), DataType::Float)
    }
}

#[derive(Default)]
struct Pool {
    idle: Mutex<Vec<Connection>>,
}

struct Connection {
    login: Login,
    client: Client,
    tls: MakeRustlsConnect,
}

#[async_trait]
impl Driver for Pool {
    async fn ask(&self, login: &Login, sql: &str, stop: Stop<'_>) -> Result<Texts, DatabaseError> {
        let (rows, connection) = self.run(login, sql, stop, |connection, sql| Box::pin(connection.rows(sql))).await?;
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.insert(0, connection);
        idle.truncate(MOST_IDLE);
        Ok(rows)
    }

    /// The connection is not used again, because what was prepared on it may not follow it through a pooler.
    async fn describe(&self, login: &Login, query: &str, stop: Stop<'_>) -> Result<Declared, DatabaseError> {
        Ok(self.run(login, query, stop, |connection, query| Box::pin(connection.declared(query))).await?.0)
    }
}

impl Pool {
    async fn run<T>(
        &self,
        login: &Login,
        sql: &str,
        mut stop: Stop<'_>,
        work: for<'a> fn(&'a Connection, &'a str) -> BoxFuture<'a, Result<T, DatabaseError>>,
    ) -> Result<(T, Connection), DatabaseError> {
        let connection = tokio::select! {
            connection = self.connection(login) => connection?,
            why = &mut stop => return Err(why),
        };
        let answer = tokio::select! {
            answer = work(&connection, sql) => answer,
            why = stop => Err(why),
        };
        match answer {
            Ok(answer) => Ok((answer, connection)),
            Err(why) => {
                let cancel = connection.client.cancel_token();
                // If this does not get through, the statement's own time limit ends it.
                let _ = tokio::time::timeout(CONNECTING, cancel.cancel_query(connection.tls)).await;
                Err(why)
            }
        }
    }

    async fn connection(&self, login: &Login) -> Result<Connection, DatabaseError> {
        let Login { address, user, password } = login;
        {
            let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            idle.retain(|connection| !connection.client.is_closed());
            if let Some(place) = idle.iter().position(|connection| connection.login == *login) {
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
        config.channel_binding(match address.option("channel_binding") {
            Some("require") => ChannelBinding::Require,
            Some("disable") => ChannelBinding::Disable,
            Some(_) | None => ChannelBinding::Prefer,
        });
        if let Some(options) = address.option("options") {
            config.options(options);
        }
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
    fn failed(&self, error: Error) -> DatabaseError {
        match error.as_db_error() {
            Some(refusal) if refusal.severity() == "ERROR" => DatabaseError::refused(refusal.message()),
            Some(_) | None => DatabaseError::unreachable(&self.login.address, &error),
        }
    }

    /// Sent by itself: a message is parsed before any of it runs, and a person's SQL must always be parsed as it was
    /// when it was described.
    async fn begin(&self) -> Result<(), DatabaseError> {
        // Set for each transaction, because a pooler may hand the next one to another session. Compiling a long
        // statement just in time takes far longer than running it.
        let script = format!(
            "BEGIN READ ONLY; SET LOCAL statement_timeout = '{}s'; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; \
             SET LOCAL extra_float_digits = 3; SET LOCAL jit = off; SET LOCAL standard_conforming_strings = on",
            self.login.address.patience().as_secs() + 1
        );
        self.client.batch_execute(&script).await.map_err(|error| self.failed(error))
    }

    /// Preparing runs nothing, and takes no more than one statement.
    async fn declared(&self, query: &str) -> Result<Declared, DatabaseError> {
        let located = |error: Error| match error.as_db_error().and_then(|it| Some((it.position()?, it.message()))) {
            Some((ErrorPosition::Original(position), message)) => {
                let breaks = query.chars().take((*position as usize).saturating_sub(1)).filter(|sign| *sign == '\n');
                DatabaseError::Refused(format!("line {}: {message}", breaks.count() + 1))
            }
            Some(_) | None => self.failed(error),
        };
        self.begin().await?;
        self.client.prepare(query).await.map_err(located)?;
        let nested = self.client.prepare(&format!("SELECT * FROM {}", subquery(query))).await;
        let nested = nested.map_err(|error| match self.failed(error) {
            DatabaseError::Refused(_) => DatabaseError::NotOneQuery,
            other => other,
        })?;
        let named = |column: &Column| if column.name() == "?column?" { "" } else { column.name() }.to_owned();
        let type_name = |column: &Column| match column.type_().kind() {
            Kind::Enum(_) => "'enum'".to_owned(),
            _ => format!("format_type({}, {})", column.type_().oid(), column.type_modifier()),
        };
        let (names, types): (Vec<String>, Vec<String>) =
            nested.columns().iter().map(|column| (named(column), type_name(column))).unzip();
        drop(nested);
        let types = self.last_rows(&format!("SELECT {}", types.join(", "))).await?;
        Ok(names.into_iter().zip(types.into_iter().flatten().flatten()).map(Into::into).collect())
    }

    async fn rows(&self, sql: &str) -> Result<Texts, DatabaseError> {
        self.begin().await?;
        self.last_rows(sql).await
    }

    /// Ends the transaction, and with it any setting that the statement changed.
    async fn last_rows(&self, sql: &str) -> Result<Texts, DatabaseError> {
        let (script, failed) = (format!("{sql}; ROLLBACK"), |error| self.failed(error));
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
