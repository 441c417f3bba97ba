//! The columns of a table or a query that can be charted, in our types, and the dataset that they make.

use chalkline_spec::{DataType, Dataset, NumberFormat};

use super::declared::{Found, Reading, Verdict};
use super::line::Declared;
use super::seek::{Seek, StoredColumn};
use super::{DatabaseError, Remote, name};
use crate::read::quoted;
use crate::store::Store;
use crate::{QueryError, import};

pub struct Narrowed {
    pub remote: Remote,
    pub names: Vec<String>,
    pub types: Vec<DataType>,
    pub notes: Vec<String>,
}

impl Narrowed {
    /// `from` is SQL. Its columns are taken by name, so that none can come to stand for another. `unusable` is told what
    /// it has, such as "no rows".
    pub fn of(
        database: &Remote,
        from: &str,
        declared: Declared,
        unusable: impl Fn(&str) -> DatabaseError,
    ) -> Result<Self, QueryError> {
        let (mut selected, mut names, mut types, mut notes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut stored_columns = Vec::new();
        for [column, declared] in declared {
            let own = database.dialect().identifier(&column);
            let found = Found { database, from, sql: &own, declared: &declared };
            let Reading { sql, data_type, stored, note } = match database.dialect().reading(&found)? {
                Verdict::Read(reading) => reading,
                Verdict::LeftOut(held) => {
                    notes.push(format!("Left out {}, because {held} cannot be charted.", quoted(&column)));
                    continue;
                }
            };
            notes.extend(note.map(|note| format!("{}: {note}", quoted(&column))));
            stored_columns.push(stored.map(|stored| StoredColumn { sql: own, stored }));
            selected.push(format!("{sql} AS {}", name(selected.len())));
            names.push(column);
            types.push(data_type);
        }
        if selected.is_empty() {
            return Err(unusable("no column that can be charted").into());
        }
        let sql = format!("SELECT {} FROM {from}", selected.join(", "));
        let seek = Some(Seek { at: sql.len(), columns: stored_columns });
        Ok(Self { remote: database.with_sql(sql).seeking(seek), names, types, notes })
    }

    /// Keeps its SQL and its login as that version.
    pub fn profiled(
        self,
        store: &Store,
        version: &str,
        unusable: impl Fn(&str) -> DatabaseError,
    ) -> Result<Dataset, QueryError> {
        let Self { remote, names, types, notes } = self;
        let rows = remote.count()?;
        if rows == 0 {
            return Err(unusable("no rows").into());
        }
        let column = |(at, statistics): (usize, _)| {
            import::profiled((&names[at], types[at], NumberFormat::Plain), at, rows, statistics)
        };
        let columns = remote.all_statistics(&types, rows)?.into_iter().enumerate().map(column).collect();
        let unkept = |error: std::io::Error| QueryError::Failed(format!("the connection could not be stored: {error}"));
        store.keep_login(&remote.login).and_then(|()| store.keep_remote(version, &remote)).map_err(unkept)?;
        Ok(Dataset { live: true, ..import::dataset(&remote.login.address.to_string(), version, rows, columns, notes) })
    }
}
