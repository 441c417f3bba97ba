//! Opens a SQLite file for reading, afresh for each statement, so that a file that was replaced is never read stale.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{Batch, Connection, Error, ErrorCode, OpenFlags, Statement};
use tokio::sync::oneshot;

use super::functions;
use crate::remote::line::{Declared, Driver, Stop, Texts};
use crate::remote::sql::subquery;
use crate::remote::{Address, DatabaseError, Login, MOST_ROWS};

const STEPS_BETWEEN_CHECKS: i32 = 1000;
/// SQLite recurses as deeply as a statement nests.
const STACK_BYTES: usize = 64 << 20;
/// The rows are in this process, where a few huge cells could fill the memory.
const MOST_BYTES: usize = 512 << 20;
/// Those that list tables and columns, and those that a search index asks when it is opened.
const PRAGMAS: [&str; 4] = ["table_list", "table_xinfo", "table_info", "data_version"];
/// Every Chalkline database has these. By them it is known under any name, through a link and in a backup.
const OWN_TABLES: &str = "SELECT count(*) = 4 FROM sqlite_schema \
    WHERE type = 'table' AND name IN ('dashboards', 'stocks', 'plans', 'settings')";

pub struct Opener;

#[async_trait]
impl Driver for Opener {
    async fn ask(&self, login: &Login, sql: &str, stop: Stop<'_>) -> Result<Texts, DatabaseError> {
        run(&login.address, sql, stop, File::rows).await
    }

    async fn describe(&self, login: &Login, query: &str, stop: Stop<'_>) -> Result<Declared, DatabaseError> {
        run(&login.address, query, stop, File::declared).await
    }
}

/// Ends the statement when it is dropped.
#[derive(Default)]
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn run<T: Send + 'static>(
    address: &Address,
    sql: &str,
    stop: Stop<'_>,
    work: fn(&File, &str) -> Result<T, DatabaseError>,
) -> Result<T, DatabaseError> {
    let (waiting, (sender, answer)) = (Waiting::default(), oneshot::channel());
    let (place, sql, is_over) = (address.clone(), sql.to_owned(), waiting.0.clone());
    // Sending fails only if nobody waits.
    let read = move || drop(sender.send(File::open(place, is_over).and_then(|file| work(&file, &sql))));
    let thread = std::thread::Builder::new().name("sqlite".to_owned()).stack_size(STACK_BYTES);
    thread.spawn(read).map_err(|error| DatabaseError::unreachable(address, &error))?;
    tokio::select! {
        answer = answer => answer.unwrap_or_else(|_| Err(DatabaseError::Unreadable("a name that is not text".to_owned()))),
        why = stop => Err(why),
    }
}

struct File {
    address: Address,
    connection: Connection,
}

impl File {
    fn open(address: Address, is_over: Arc<AtomicBool>) -> Result<Self, DatabaseError> {
        // Opening a pipe would wait for ever.
        if !std::path::Path::new(&address.database).is_file() {
            return Err(unopened(
                &address,
                "there is no such file",
                "Check its path, on the machine that runs Chalkline",
            ));
        }
        let opened = || {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let mut connection = Connection::open_with_flags(&address.database, flags)?;
            connection.execute_batch("PRAGMA query_only = true; PRAGMA cell_size_check = true")?;
            functions::register(&connection)?;
            connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(move || is_over.load(Ordering::Relaxed)))?;
            connection.authorizer(Some(authorise))?;
            Ok((connection.query_row(OWN_TABLES, [], |row| row.get(0))?, connection))
        };
        match opened().map_err(|error| failed(&address, error))? {
            (true, _) => {
                Err(unopened(&address, "it is Chalkline's own database, which holds accounts", "Choose another file"))
            }
            (false, connection) => Ok(Self { address, connection }),
        }
    }

    /// One at a time: `Connection::prepare` recurses through all the statements that follow.
    fn only_statement(&self, sql: &str) -> Result<Option<Statement<'_>>, Error> {
        let mut statements = Batch::new(&self.connection, sql);
        let first = statements.next()?;
        Ok(first.filter(|first| first.readonly() && matches!(statements.next(), Ok(None))))
    }

    fn declared(&self, query: &str) -> Result<Declared, DatabaseError> {
        let alone = self.only_statement(query).map_err(|error| match error {
            _ if error.sqlite_error_code() == Some(ErrorCode::AuthorizationForStatementDenied) => {
                DatabaseError::NotOneQuery
            }
            Error::SqlInputError { msg, sql, offset, .. } => {
                let breaks = sql.bytes().take(offset.max(0) as usize).filter(|byte| *byte == b'\n');
                DatabaseError::Refused(format!("line {}: {msg}", breaks.count() + 1))
            }
            other => failed(&self.address, other),
        })?;
        let nested = self.only_statement(&format!("SELECT * FROM {}", subquery(query)));
        let (Some(alone), Ok(Some(nested))) = (alone, nested) else { return Err(DatabaseError::NotOneQuery) };
        // A subquery numbers its twin names apart, which would hide them.
        let named = |(at, column): (usize, rusqlite::Column)| {
            let is_twin = |name: &&str| column.name().strip_prefix(name).is_some_and(|rest| rest.starts_with(':'));
            let name = alone.column_name(at).ok().filter(is_twin).unwrap_or(column.name());
            [name, column.decl_type().unwrap_or_default()].map(str::to_owned)
        };
        Ok(nested.columns().enumerate().map(named).collect())
    }

    fn rows(&self, sql: &str) -> Result<Texts, DatabaseError> {
        let failed = |error| failed(&self.address, error);
        let mut statement = self.only_statement(sql).map_err(failed)?.ok_or(DatabaseError::NotOneQuery)?;
        let (width, mut rows, mut bytes) = (statement.column_count(), Vec::new(), 0);
        let mut found = statement.query([]).map_err(failed)?;
        while let Some(row) = found.next().map_err(failed)? {
            let row: Vec<_> =
                (0..width).map(|at| row.get_ref(at).map(text)).collect::<Result<_, _>>().map_err(failed)?;
            bytes += row.iter().flatten().map(String::len).sum::<usize>();
            rows.push(row);
            if rows.len() > MOST_ROWS || bytes > MOST_BYTES {
                return Err(DatabaseError::TooManyRows(rows.len() - 1));
            }
        }
        Ok(rows)
    }
}

/// The file cannot be written. What is left is to keep a statement from other files, and from settings, some of which
/// take effect as it is prepared and hold for the whole process.
fn authorise(AuthContext { action, .. }: AuthContext) -> Authorization {
    match action {
        AuthAction::Pragma { pragma_name, .. } if PRAGMAS.contains(&pragma_name) => Authorization::Allow,
        AuthAction::Pragma { .. } | AuthAction::Attach { .. } | AuthAction::Unknown { .. } => Authorization::Deny,
        AuthAction::Function { function_name: "load_extension" | "fts3_tokenizer" } => Authorization::Deny,
        _ => Authorization::Allow,
    }
}

fn unopened(address: &Address, cause: &str, remedy: &'static str) -> DatabaseError {
    DatabaseError::Unopened { address: address.to_string(), cause: cause.to_owned(), remedy }
}

fn failed(address: &Address, error: Error) -> DatabaseError {
    let (cause, remedy) = match (error.sqlite_error_code(), &error) {
        (Some(ErrorCode::NotADatabase), _) => {
            ("it is not a SQLite database, or it is encrypted", "Choose one that is not")
        }
        (Some(ErrorCode::DatabaseCorrupt), _) => ("it is damaged", "Copy it again while no program writes to it"),
        (Some(ErrorCode::DatabaseBusy), _) => ("another program has it locked", "Try again when that has finished"),
        (Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied | ErrorCode::ReadOnly), _) => (
            "it cannot be opened for reading",
            "Check its permissions. In WAL mode SQLite also needs to make its -shm file in the same folder",
        ),
        (_, Error::SqlInputError { msg, .. }) => return DatabaseError::refused(msg),
        (_, Error::InvalidParameterCount(..)) => {
            return DatabaseError::refused("it has a placeholder, such as ? or :name, where a value should be");
        }
        _ => return DatabaseError::refused(&error.to_string()),
    };
    unopened(address, cause, remedy)
}

fn text(cell: ValueRef) -> Option<String> {
    match cell {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
    }
}
