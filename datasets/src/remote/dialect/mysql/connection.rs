//! Speaks to MySQL and MariaDB. Each statement is prepared, so that it is only one, and runs in a read-only transaction.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use futures::future::BoxFuture;
use mysql_async::consts::{ColumnFlags, ColumnType};
use mysql_async::prelude::Queryable;
use mysql_async::{Column, Conn, DriverError, Error, Opts, OptsBuilder, SslOpts, Value};

use crate::remote::address::Tls;
use crate::remote::line::{Declared, Driver, Stop, Texts, install_tls};
use crate::remote::sql::subquery;
use crate::remote::{DatabaseError, Login, MOST_ROWS};

const CONNECTING: Duration = Duration::from_secs(10);
const MOST_IDLE: usize = 8;
const BINARY_CHARACTER_SET: u16 = 63;
const ACCESS_DENIED: [u16; 2] = [1045, 1698];
const DATABASE_DENIED: [u16; 2] = [1044, 1049];
const SYNTAX_ERROR: u16 = 1064;
/// Those that decide how a person's SQL reads, or that catch a mistake in it. The rest would change what ours means.
const MODES_KEPT: [&str; 4] = ["ANSI_QUOTES", "PIPES_AS_CONCAT", "NO_BACKSLASH_ESCAPES", "ONLY_FULL_GROUP_BY"];

#[derive(Default)]
pub struct Pool {
    idle: Mutex<Vec<Connection>>,
}

struct Connection {
    login: Login,
    client: Conn,
}

#[async_trait]
impl Driver for Pool {
    async fn ask(&self, login: &Login, sql: &str, stop: Stop<'_>) -> Result<Texts, DatabaseError> {
        self.run(login, sql, stop, |connection, sql| Box::pin(connection.rows(sql))).await
    }

    async fn describe(&self, login: &Login, query: &str, stop: Stop<'_>) -> Result<Declared, DatabaseError> {
        self.run(login, query, stop, |connection, query| Box::pin(connection.declared(query))).await
    }
}

impl Pool {
    async fn run<T>(
        &self,
        login: &Login,
        sql: &str,
        mut stop: Stop<'_>,
        work: for<'a> fn(&'a mut Connection, &'a str) -> BoxFuture<'a, Result<T, DatabaseError>>,
    ) -> Result<T, DatabaseError> {
        let mut connection = tokio::select! {
            connection = self.begun(login) => connection?,
            why = &mut stop => return Err(why),
        };
        let answer = tokio::select! {
            answer = work(&mut connection, sql) => answer,
            why = stop => Err(why),
        };
        match &answer {
            // A reset ends the transaction, and drops any lock, variable or setting that the statement left.
            Ok(_) if matches!(tokio::time::timeout(CONNECTING, connection.client.reset()).await, Ok(Ok(true))) => {
                let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
                idle.insert(0, connection);
                idle.truncate(MOST_IDLE);
            }
            Err(DatabaseError::Abandoned | DatabaseError::TooSlow { .. } | DatabaseError::TooManyRows(_)) => {
                // If this does not get through, the statement's own time limit ends it.
                let _ =
                    tokio::time::timeout(CONNECTING, kill(connection.client.opts().clone(), connection.client.id()))
                        .await;
            }
            Ok(_) | Err(_) => {}
        }
        answer
    }

    async fn begun(&self, login: &Login) -> Result<Connection, DatabaseError> {
        // The server closes an idle connection without a word.
        while let Some(mut connection) = self.take_idle(login) {
            if connection.begin().await.is_ok() {
                return Ok(connection);
            }
        }
        let mut connection = Connection { login: login.clone(), client: connect(login).await? };
        connection.begin().await?;
        Ok(connection)
    }

    fn take_idle(&self, login: &Login) -> Option<Connection> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let place = idle.iter().position(|connection| connection.login == *login)?;
        Some(idle.remove(place))
    }
}

async fn kill(options: Opts, id: u32) -> Result<(), Error> {
    let mut other = Conn::new(options).await?;
    other.query_drop(format!("KILL CONNECTION {id}")).await?;
    other.disconnect().await
}

async fn connect(Login { address, user, password }: &Login) -> Result<Conn, DatabaseError> {
    let unreachable =
        |cause: &str| DatabaseError::Unreachable { address: address.to_string(), cause: cause.to_owned() };
    let plain = OptsBuilder::default()
        .ip_or_hostname(address.host.trim_matches(['[', ']']))
        .tcp_port(address.port)
        .db_name(Some(&address.database))
        .user(Some(user))
        .pass(password.as_ref())
        // Or it would go on to open whichever local socket the server names.
        .prefer_socket(false)
        .stmt_cache_size(0);
    let attempts = async {
        if address.tls != Tls::Never {
            match Conn::new(plain.clone().ssl_opts(system_authorities())).await {
                Err(Error::Driver(DriverError::NoClientSslFlagFromServer)) if address.tls == Tls::IfOffered => {}
                outcome => return outcome,
            }
        }
        Conn::new(plain).await
    };
    let outcome = tokio::time::timeout(CONNECTING, attempts).await.map_err(|_| unreachable("it does not answer"))?;
    let client = outcome.map_err(|error| match error {
        Error::Server(refusal) if ACCESS_DENIED.contains(&refusal.code) => DatabaseError::Denied(address.to_string()),
        Error::Server(refusal) if DATABASE_DENIED.contains(&refusal.code) => {
            unreachable("it has no such database that this user may read")
        }
        Error::Server(refusal) => unreachable(&without_user(&refusal.message, user)),
        Error::Driver(DriverError::NoClientSslFlagFromServer) => unreachable("it does not offer TLS"),
        other => DatabaseError::unreachable(address, &other),
    })?;
    let version @ (major, minor, patch) = client.server_version();
    if version < (8, 0, 17) || ((10, 0, 0)..(10, 4, 5)).contains(&version) {
        return Err(DatabaseError::Tables(format!(
            "{address} runs version {major}.{minor}.{patch}, which lacks SQL that Chalkline needs. \
             Connect to MySQL 8.0.17 or MariaDB 10.4.5 or later, or export the table as CSV."
        )));
    }
    Ok(client)
}

fn system_authorities() -> SslOpts {
    install_tls();
    // The driver fails on a whole list if one of them is malformed.
    let is_sound = |certificate: &_| rustls::RootCertStore::empty().add(Clone::clone(certificate)).is_ok();
    let found = rustls_native_certs::load_native_certs().certs.into_iter().filter(is_sound);
    let authorities: Vec<_> = found.map(|certificate| certificate.to_vec().into()).collect();
    SslOpts::default().with_disable_built_in_roots(!authorities.is_empty()).with_root_certs(authorities)
}

impl Connection {
    fn failed(&self, error: Error) -> DatabaseError {
        match error {
            // That class of state is for a connection that was lost or shut down.
            Error::Server(refusal) if !refusal.state.starts_with("08") => {
                DatabaseError::refused(&without_user(&refusal.message, &self.login.user))
            }
            Error::Driver(
                DriverError::Params(_) | DriverError::MixedParams | DriverError::StmtParamsMismatch { .. },
            ) => DatabaseError::Refused("it has a placeholder, such as ? or :name, where a value should be".to_owned()),
            other => DatabaseError::unreachable(&self.login.address, &other),
        }
    }

    async fn begin(&mut self) -> Result<(), DatabaseError> {
        let seconds = self.login.address.patience().as_secs() + 1;
        let modes = MODES_KEPT.map(|mode| format!("IF(find_in_set('{mode}', @@sql_mode), '{mode}', NULL)")).join(", ");
        // Each of the two runs its own kind of comment. Sorting reads only so many bytes of a text. MariaDB joins what
        // has no index row by row unless it may hash, and cuts a recursive query short with a mere warning.
        let script = format!(
            "SET NAMES utf8mb4; SET sql_mode = concat_ws(',', {modes}), time_zone = '+00:00', sql_select_limit = {}, \
             sql_big_selects = 1, sql_auto_is_null = 0, max_sort_length = 8192, \
             sort_buffer_size = 16777216 /*!80000 , max_execution_time = {seconds}000 */ \
             /*M! , max_statement_time = {seconds}, join_cache_level = 4, \
             max_recursive_iterations = 4294967295 */; START TRANSACTION READ ONLY",
            u64::MAX
        );
        for statement in script.split(';') {
            self.client.query_drop(statement).await.map_err(|error| self.failed(error))?;
        }
        Ok(())
    }

    /// Preparing runs nothing.
    async fn declared(&mut self, query: &str) -> Result<Declared, DatabaseError> {
        self.client.prep(query).await.map_err(|error| match error {
            Error::Server(refusal) if refusal.code == SYNTAX_ERROR => located(&refusal.message),
            other => self.failed(other),
        })?;
        let nested =
            self.client.prep(format!("SELECT * FROM {}", subquery(query))).await.map_err(|error| match error {
                Error::Server(refusal) if refusal.code == SYNTAX_ERROR => DatabaseError::NotOneQuery,
                other => self.failed(other),
            })?;
        Ok(nested.columns().iter().map(|column| [column.name_str().into_owned(), type_name(column)]).collect())
    }

    async fn rows(&mut self, sql: &str) -> Result<Texts, DatabaseError> {
        let mut rows = Vec::new();
        let read = async {
            let mut result = self.client.exec_iter(sql, ()).await?;
            while rows.len() <= MOST_ROWS
                && let Some(row) = result.next().await?
            {
                let columns = row.columns();
                rows.push(row.unwrap().into_iter().zip(columns.iter()).map(text).collect());
            }
            Ok(())
        };
        read.await.map_err(|error| self.failed(error))?;
        if rows.len() > MOST_ROWS { Err(DatabaseError::TooManyRows(MOST_ROWS)) } else { Ok(rows) }
    }
}

/// Viewers read these messages.
fn without_user(message: &str, user: &str) -> String {
    message.replace(&format!("'{user}'"), "'…'")
}

/// A syntax error without its advice to read the manual.
fn located(message: &str) -> DatabaseError {
    let parts = message.split_once(" near '").and_then(|(_, rest)| rest.rsplit_once("' at line "));
    DatabaseError::Refused(match parts {
        Some(("", line)) => format!("line {line}: it ends too soon"),
        Some((near, line)) => format!("line {line}: syntax error near “{}”", near.lines().next().unwrap_or_default()),
        None => message.to_owned(),
    })
}

fn text((cell, column): (Value, &Column)) -> Option<String> {
    Some(match cell {
        Value::NULL => return None,
        Value::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Value::Int(number) => number.to_string(),
        Value::UInt(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Double(number) => number.to_string(),
        Value::Date(year, month, day, ..) if column.column_type() == ColumnType::MYSQL_TYPE_DATE => {
            format!("{year:04}-{month:02}-{day:02}")
        }
        Value::Date(year, month, day, hour, minute, second, micros) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{micros:06}")
        }
        time @ Value::Time(..) => time.as_sql(true),
    })
}

/// As a table's column of that type is declared.
fn type_name(column: &Column) -> String {
    use ColumnType::*;
    let (length, is_unsigned) = (column.column_length(), column.flags().contains(ColumnFlags::UNSIGNED_FLAG));
    let is_binary = column.character_set() == BINARY_CHARACTER_SET;
    let name = match column.column_type() {
        MYSQL_TYPE_TINY => return format!("tinyint({length})"),
        MYSQL_TYPE_BIT => return format!("bit({length})"),
        MYSQL_TYPE_STRING if is_binary => return format!("binary({length})"),
        MYSQL_TYPE_DECIMAL | MYSQL_TYPE_NEWDECIMAL => {
            let signs = u32::from(column.decimals() > 0) + u32::from(!is_unsigned);
            return format!("decimal({},{})", length.saturating_sub(signs), column.decimals());
        }
        MYSQL_TYPE_SHORT | MYSQL_TYPE_INT24 | MYSQL_TYPE_LONG => "int",
        MYSQL_TYPE_LONGLONG if is_unsigned => "bigint unsigned",
        MYSQL_TYPE_LONGLONG => "bigint",
        MYSQL_TYPE_YEAR => "year",
        MYSQL_TYPE_FLOAT => "float",
        MYSQL_TYPE_DOUBLE => "double",
        MYSQL_TYPE_DATE | MYSQL_TYPE_NEWDATE => "date",
        MYSQL_TYPE_DATETIME | MYSQL_TYPE_DATETIME2 => "datetime",
        MYSQL_TYPE_TIMESTAMP | MYSQL_TYPE_TIMESTAMP2 => "timestamp",
        MYSQL_TYPE_TIME | MYSQL_TYPE_TIME2 => "time",
        MYSQL_TYPE_JSON => "json",
        MYSQL_TYPE_GEOMETRY => "geometry",
        MYSQL_TYPE_NULL => "null",
        _ if is_binary => "blob",
        _ => "text",
    };
    name.to_owned()
}
