//! Changes a draft whose rows stay in a database.

use chalkline_spec::{Column, DataType, Dataset, NumberFormat, Role};
use polars::prelude as pl;

use super::{Draft, Fault, unfit};
use crate::engine::Shared;
use crate::remote::{Remote, name};
use crate::{import, values};

pub fn no_cells(column: &Column) -> pl::Column {
    pl::Column::new_empty("".into(), &values::stored_type(column.data_type))
}

impl Draft {
    /// Loads a dataset that is to be combined with this one.
    pub fn load_beside(&self, shared: &Shared, other: &Dataset) -> Result<Self, Fault> {
        let (other, place) =
            (Self::load(shared, other)?, |draft: &Self| draft.remote.as_ref().map(|it| it.login.name()));
        if place(self) == place(&other) {
            return Ok(other);
        }
        unfit(format!(
            "“{}” is not in the same database. Aggregate a table first, which brings its result here.",
            other.dataset.name
        ))
    }

    /// Takes other rows, whose first columns are its own.
    pub fn move_to(&mut self, remote: Remote) -> Result<(), Fault> {
        (self.dataset.rows, self.are_profiles_stale) = (remote.count()?, true);
        self.remote = Some(remote);
        Ok(())
    }

    /// Describes the column that `sql` would give, whose role is inferred unless it is given.
    pub fn describe_in_database(
        &self,
        remote: &Remote,
        sql: &str,
        heading: (&str, DataType, NumberFormat),
        role: Option<Role>,
    ) -> Result<Column, Fault> {
        let statistics = remote.select([sql.to_owned()], "").statistics(0, heading.1, self.dataset.rows)?;
        // Never as the first column, where a count from 1 is taken for a row number.
        let column = import::profiled(heading, 1, self.dataset.rows, statistics);
        Ok(Column { role: role.unwrap_or(column.role), ..column })
    }

    /// Replaces the column at `position`, or adds one after the last.
    pub fn put_in_database(
        &mut self,
        remote: &Remote,
        position: usize,
        column: Column,
        sql: String,
    ) -> Result<(), Fault> {
        if position == self.cells.len() {
            self.add_in_database(column)?;
        } else {
            (self.cells[position], self.dataset.columns[position]) = (no_cells(&column), column);
        }
        let columns = (0..self.cells.len()).map(|at| if at == position { sql.clone() } else { name(at) });
        self.remote = Some(remote.by_row(columns, ""));
        Ok(())
    }

    /// Gives a column other values, and keeps all else that is known of it.
    pub fn refill_in_database(
        &mut self,
        remote: &Remote,
        position: usize,
        sql: String,
        data_type: DataType,
    ) -> Result<(), Fault> {
        let profile = remote.select([sql.clone()], "").statistics(0, data_type, self.dataset.rows)?.profile;
        self.put_in_database(
            remote,
            position,
            Column { data_type, profile, ..self.dataset.columns[position].clone() },
            sql,
        )
    }

    /// For a column that its rows already have.
    pub fn add_in_database(&mut self, column: Column) -> Result<(), Fault> {
        let cells = no_cells(&column);
        self.add(column, cells)
    }

    pub fn refresh_profiles(&mut self, remote: &Remote) -> Result<(), Fault> {
        if std::mem::take(&mut self.are_profiles_stale) {
            let types: Vec<DataType> = self.dataset.columns.iter().map(|column| column.data_type).collect();
            let all_statistics = remote.all_statistics(&types, self.dataset.rows)?;
            self.dataset
                .columns
                .iter_mut()
                .zip(all_statistics)
                .for_each(|(column, statistics)| column.profile = statistics.profile);
        }
        Ok(())
    }
}
