//! Makes a dataset of a person's own `SELECT`. Nothing here decides whether the text is one query: the database does.

use chalkline_spec::Dataset;
use chalkline_spec::api::SelectPreview;
use chalkline_spec::wording::number;

use super::line::Declared;
use super::narrowed::Narrowed;
use super::sql::subquery;
use super::{DatabaseError, Login, Remote, connect};
use crate::engine::Shared;
use crate::read::quoted;
use crate::{Engine, QueryError};

const MOST_BYTES: usize = 100_000;
const PREVIEW_ROWS: usize = 5;
/// The semicolon that ends a statement is among the last few.
const SEMICOLONS_TRIED: usize = 16;

impl Engine {
    /// Profiles a query, as the version `{key}-1`. It runs in the database of `beside`, as the same user.
    pub async fn select(&self, beside: &Dataset, sql: &str, key: &str) -> Result<Dataset, QueryError> {
        let (beside, sql, version) = (beside.clone(), sql.to_owned(), format!("{key}-1"));
        self.run_remote(move |shared| profiled(shared, &database(shared, &beside)?, &sql, &version)).await
    }

    /// The same, in a database that no dataset is in yet.
    pub async fn connect_select(&self, login: &Login, sql: &str, key: &str) -> Result<Dataset, QueryError> {
        let (login, sql, version) = (login.clone(), sql.to_owned(), format!("{key}-1"));
        self.run_remote(move |shared| profiled(shared, &connect::database(shared, login), &sql, &version)).await
    }

    /// Stores nothing.
    pub async fn preview_select(&self, beside: &Dataset, sql: &str) -> Result<SelectPreview, QueryError> {
        let (beside, sql) = (beside.clone(), sql.to_owned());
        self.run_remote(move |shared| {
            let Narrowed { remote, names, types, notes } = narrowed(&database(shared, &beside)?, &sql)?;
            let rows = remote.ask(&format!("{} LIMIT {PREVIEW_ROWS}", remote.sql), &types).map_err(blamed)?;
            Ok(SelectPreview { columns: names, rows, notes })
        })
        .await
    }
}

pub(super) fn profiled(shared: &Shared, database: &Remote, sql: &str, version: &str) -> Result<Dataset, QueryError> {
    let dataset = narrowed(database, sql)?.profiled(&shared.store, version, unusable).map_err(blamed)?;
    Ok(Dataset { sql: Some(sql.to_owned()), ..dataset })
}

pub(super) fn database(shared: &Shared, beside: &Dataset) -> Result<Remote, QueryError> {
    let why = || format!("“{}” is not in a database, so SQL cannot run beside it. Choose one that is.", beside.name);
    Ok(shared.store.remote(beside)?.ok_or_else(|| DatabaseError::Tables(why()))?)
}

fn unusable(lack: &str) -> DatabaseError {
    DatabaseError::Select(format!("it gives {lack}"))
}

/// The usual remedy for a refusal is about a table.
fn blamed(error: impl Into<QueryError>) -> QueryError {
    match error.into() {
        QueryError::Database(DatabaseError::Refused(cause)) => DatabaseError::Select(cause).into(),
        other => other,
    }
}

fn narrowed(database: &Remote, sql: &str) -> Result<Narrowed, QueryError> {
    let (query, declared) = described(database, sql).map_err(blamed)?;
    for (at, [name, _]) in declared.iter().enumerate() {
        let is_twin = |[other, _]: &[String; 2]| other.to_lowercase() == name.to_lowercase();
        let why = match declared[..at].iter().position(is_twin) {
            _ if name.trim().is_empty() => format!("Column {} of the result has no name. Give it one with AS.", at + 1),
            Some(first) => format!(
                "Columns {} and {} of the result are both called {}. Leave one out, or give it another name with AS.",
                first + 1,
                at + 1,
                quoted(name)
            ),
            None => continue,
        };
        return Err(DatabaseError::Tables(why).into());
    }
    Narrowed::of(database, &subquery(query), declared, unusable).map_err(blamed)
}

/// The text as far as the database takes it for one query, which is all of it unless a semicolon ends it.
fn described<'a>(database: &Remote, sql: &'a str) -> Result<(&'a str, Declared), DatabaseError> {
    let unfit = |why: &str| Err(DatabaseError::Select(why.to_owned()));
    if sql.len() > MOST_BYTES {
        return unfit(&format!("it is longer than {} bytes", number(MOST_BYTES as u64)));
    } else if sql.contains('\0') {
        return unfit("it holds a zero byte");
    } else if says_nothing(sql) {
        return unfit("it is empty");
    }
    let describe = |query| Ok((query, database.line.describe(&database.login, query)?));
    // The longest comes first, since a semicolon may be inside a quote or a comment.
    let ends = sql.rmatch_indices(';').take(SEMICOLONS_TRIED).map(|(at, _)| at).filter(|&at| says_nothing(&sql[at..]));
    ends.fold(describe(sql), |outcome, end| match outcome {
        Err(DatabaseError::NotOneQuery) => describe(&sql[..end]),
        settled => settled,
    })
}

/// Whether it is only semicolons, space and comments.
fn says_nothing(mut text: &str) -> bool {
    loop {
        text = text.trim_start_matches(|sign: char| sign == ';' || sign.is_whitespace());
        if let Some(comment) = text.strip_prefix("--").or(text.strip_prefix('#')) {
            text = comment.split_once(['\n', '\r']).map_or("", |(_, rest)| rest);
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            text = rest;
        } else {
            return text.is_empty();
        }
    }
}
