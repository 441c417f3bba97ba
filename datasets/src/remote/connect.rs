//! Lists a database's tables, and makes a dataset of one.

use chalkline_spec::wording::listed;
use chalkline_spec::{DataType, Dataset, NumberFormat, Value};

use super::dialect::Table;
use super::sql::identifier;
use super::{DatabaseError, Login, Remote, name};
use crate::engine::Shared;
use crate::read::quoted;
use crate::{Engine, QueryError, import};

const TABLES_NAMED: usize = 20;

impl Engine {
    /// Those that this user can read, as `schema.name`.
    pub async fn tables(&self, login: &Login) -> Result<Vec<String>, QueryError> {
        let login = login.clone();
        self.run_remote(move |shared| {
            Ok(tables(&database(shared, login))?.iter().map(|table| table.join(".")).collect())
        })
        .await
    }

    /// Profiles a table where it is, as the version `{key}-1`. It goes by `schema.name`, or by a name that no other has.
    pub async fn connect(&self, login: &Login, table: &str, key: &str) -> Result<Dataset, QueryError> {
        let (login, table, version) = (login.clone(), table.to_owned(), format!("{key}-1"));
        self.run_remote(move |shared| connect(shared, login, &table, &version)).await
    }

    /// Profiles a connected table again, with the login that was kept for it.
    pub async fn reconnect(&self, dataset: &Dataset, key: &str) -> Result<Dataset, QueryError> {
        let (dataset, version) = (dataset.clone(), format!("{key}-1"));
        self.run_remote(move |shared| {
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

fn database(shared: &Shared, login: Login) -> Remote {
    Remote::new(&shared.store.line, login, String::new())
}

fn texts(database: &Remote, sql: &str) -> Result<Vec<[String; 2]>, QueryError> {
    let pair = |row: Vec<Value>| [0, 1].map(|at| row[at].to_string());
    Ok(database.ask(sql, &[DataType::Text; 2])?.into_iter().map(pair).collect())
}

fn tables(database: &Remote) -> Result<Vec<Table>, QueryError> {
    let sql = database.dialect().tables(&database.login.address.database);
    texts(database, &format!("{sql} ORDER BY 1, 2"))
}

fn find(database: &Remote, wanted: &str) -> Result<Table, QueryError> {
    let all = tables(database)?;
    let named = |is_named: &dyn Fn(&str) -> bool| {
        all.iter().filter(|table| is_named(&table.join(".")) || is_named(&table[1])).collect::<Vec<_>>()
    };
    let exact = named(&|name| name == wanted);
    let found = if exact.is_empty() { named(&|name| name.eq_ignore_ascii_case(wanted)) } else { exact };
    let names = |tables: &[&Table]| listed(tables.iter().take(TABLES_NAMED).map(|table| table.join(".")), "or");
    let address = &database.login.address;
    Err(DatabaseError::Tables(match found[..] {
        [only] => return Ok(only.clone()),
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
    let (declared, path) = (texts(&database, &dialect.columns(place, &table))?, dialect.path(place, &table));
    let (mut selected, mut headings, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for [column, declared] in &declared {
        let Some((sql, data_type)) = dialect.narrowed(&identifier(column), declared) else {
            notes.push(format!("Left out {}, because values of type {declared} cannot be charted.", quoted(column)));
            continue;
        };
        if data_type == DataType::DateTime && declared.ends_with("with time zone") {
            notes.push(format!("{}: times are in UTC.", quoted(column)));
        }
        selected.push(format!("{sql} AS {}", name(selected.len())));
        headings.push((column.as_str(), data_type, NumberFormat::Plain));
    }
    let unusable = |why: &str| {
        Err(DatabaseError::Tables(format!("“{}” has {why}. Choose another table.", table.join("."))).into())
    };
    if selected.is_empty() {
        return unusable("no column that can be charted");
    }
    let remote = database.with_sql(format!("SELECT {} FROM {path}", selected.join(", ")));
    let rows = remote.count()?;
    if rows == 0 {
        return unusable("no rows");
    }
    let surveys = remote.surveys(&headings.iter().map(|(_, data_type, _)| *data_type).collect::<Vec<_>>(), rows)?;
    let columns = headings.into_iter().zip(surveys).enumerate();
    let columns =
        columns.map(|(position, (heading, survey))| import::surveyed(heading, position, rows, survey)).collect();
    let unkept = |error: std::io::Error| QueryError::Failed(format!("the connection could not be stored: {error}"));
    shared.store.keep_login(&remote.login).and_then(|()| shared.store.keep_remote(version, &remote)).map_err(unkept)?;
    let dataset = import::dataset(&remote.login.address.to_string(), version, rows, columns, notes);
    Ok(Dataset { name: table[1].clone(), sheet: Some(table.join(".")), live: true, ..dataset })
}
