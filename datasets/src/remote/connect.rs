//! Lists a database's tables, and makes a dataset of one.

use chalkline_spec::wording::listed;
use chalkline_spec::{DataType, Dataset, Value};

use super::dialect::Table;
use super::narrowed::Narrowed;
use super::{DatabaseError, Login, Remote, select};
use crate::engine::Shared;
use crate::{Engine, QueryError};

const TABLES_NAMED: usize = 20;

impl Engine {
    /// Those that this user can read, as `schema.name` where there are schemas.
    pub async fn tables(&self, login: &Login) -> Result<Vec<String>, QueryError> {
        let login = login.clone();
        self.run_remote(move |shared| Ok(tables(&database(shared, login))?.iter().map(full_name).collect())).await
    }

    /// Profiles a table where it is, as the version `{key}-1`. It goes by `schema.name`, or by a name that no other has.
    pub async fn connect(&self, login: &Login, table: &str, key: &str) -> Result<Dataset, QueryError> {
        let (login, table, version) = (login.clone(), table.to_owned(), format!("{key}-1"));
        self.run_remote(move |shared| connect(shared, login, &table, &version)).await
    }

    /// Profiles a connected table or `SELECT` again, with the login that was kept for it.
    pub async fn reconnect(&self, dataset: &Dataset, key: &str) -> Result<Dataset, QueryError> {
        let (dataset, version) = (dataset.clone(), format!("{key}-1"));
        self.run_remote(move |shared| {
            if let Some(sql) = &dataset.sql {
                return select::profiled(shared, &select::database(shared, &dataset)?, sql, &version);
            }
            let (remote, table) = shared.store.remote(&dataset)?.zip(dataset.sheet.as_ref()).ok_or_else(|| {
                DatabaseError::Tables(format!(
                    "“{}” is not a table in a database. Replace its file instead.",
                    dataset.name
                ))
            })?;
            connect(shared, remote.login, table, &version)
        })
        .await
    }
}

pub(super) fn database(shared: &Shared, login: Login) -> Remote {
    Remote::new(&shared.store.line, login, String::new())
}

fn full_name([schema, name]: &Table) -> String {
    if schema.is_empty() { name.clone() } else { format!("{schema}.{name}") }
}

fn texts(database: &Remote, sql: &str) -> Result<Vec<[String; 2]>, QueryError> {
    let pair = |row: Vec<Value>| [0, 1].map(|at| if row[at].is_null() { String::new() } else { row[at].to_string() });
    Ok(database.ask(sql, &[DataType::Text; 2])?.into_iter().map(pair).collect())
}

fn tables(database: &Remote) -> Result<Vec<Table>, QueryError> {
    let sql = database.dialect().tables(&database.login.address.database);
    texts(database, &format!("{sql} ORDER BY 1, 2"))
}

fn find(database: &Remote, wanted: &str) -> Result<Table, QueryError> {
    let all = tables(database)?;
    let named = |is_named: &dyn Fn(&str) -> bool| {
        all.iter().filter(|table| is_named(&full_name(table)) || is_named(&table[1])).collect::<Vec<_>>()
    };
    let exact = named(&|name| name == wanted);
    let found = if exact.is_empty() { named(&|name| name.eq_ignore_ascii_case(wanted)) } else { exact };
    let names = |tables: &[&Table]| listed(tables.iter().take(TABLES_NAMED).map(|table| full_name(table)), "or");
    let address = &database.login.address;
    Err(DatabaseError::Tables(match found[..] {
        [only] => return Ok(only.clone()),
        [] if all.is_empty() && address.is_file() => format!("{address} has no table. Choose another file."),
        [] if all.is_empty() => format!("{address} has no table that this user can read. Grant it SELECT on one."),
        [] if wanted.is_empty() => {
            format!("Name a table of {address} with ?table=NAME, such as {}.", names(&named(&|_| true)))
        }
        [] => format!("{address} has no table “{wanted}”. Name one such as {}.", names(&named(&|_| true))),
        _ => format!("More than one table is called “{wanted}”. Name {}.", names(&found)),
    })
    .into())
}

fn connect(shared: &Shared, login: Login, wanted: &str, version: &str) -> Result<Dataset, QueryError> {
    let database = database(shared, login);
    let table = find(&database, wanted)?;
    let (dialect, place) = (database.dialect(), &database.login.address.database);
    let declared = texts(&database, &dialect.columns(place, &table))?;
    let unusable = |lack: &str| DatabaseError::Unusable { table: full_name(&table), lack: lack.to_owned() };
    let narrowed = Narrowed::of(&database, &dialect.path(place, &table), declared, unusable)?;
    let dataset = narrowed.profiled(&shared.store, version, unusable)?;
    Ok(Dataset { name: table[1].clone(), sheet: Some(full_name(&table)), ..dataset })
}
