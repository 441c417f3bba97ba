//! What the general reader has made of an excerpt: which of its rows are data, and how each column is written.

use chalkline_spec::Reading;

use super::habit::Habit;
use super::{Excerpt, Records};
use crate::read::number_column::STAND_INS;
use crate::read::unseen::Amounts;
use crate::read::{Sheet, Table};

/// The general reader settles some doubts from this many rows.
const LEAST_ROWS: usize = 1000;

pub struct Rulings<R> {
    pub records: R,
    /// One for each cell of a record.
    pub habits: Vec<Habit>,
    pub table: Table,
}

impl<R: Records> Rulings<R> {
    pub fn of(excerpt: &Excerpt, reading: &Reading, note: Option<String>) -> Option<Self> {
        let (table, records) = R::understand(excerpt, reading, Vec::from_iter(note))?;
        let Table { sheet, grid, rows, positions } = &table;
        (rows.len() >= LEAST_ROWS && positions.len() == sheet.columns.len()).then_some(())?;
        // Only all the rows give the count of unread cells.
        sheet.columns.iter().all(|column| column.unread.count == 0).then_some(())?;
        let learn = |position: usize| match positions.iter().position(|own| *own == position) {
            Some(place) => {
                let texts: Vec<&str> = rows.iter().map(|&row| grid.cell(row, position)).collect();
                Habit::learnt(&sheet.columns[place], &texts)
            }
            None => Some(Habit::of_nothing()),
        };
        let habits = (0..records.width()).map(learn).collect::<Option<_>>()?;
        // Where a regular row is left out, so could others be that were not seen.
        let is_odd = |row: usize| {
            grid.fields(row) != records.width() || !records.is_plain(grid.filled(row).map(|(_, cell)| cell))
        };
        rows.windows(2).flat_map(|pair| pair[0] + 1..pair[1]).all(is_odd).then_some(Self { records, habits, table })
    }

    pub fn kept_lines(&self) -> impl Iterator<Item = usize> {
        self.table.rows.iter().map(|&row| self.table.grid.line(row))
    }

    /// Whether the rows that were not seen could change nothing.
    pub fn stands_for_all(&self, tail_line: usize) -> bool {
        let Table { sheet, grid, positions, .. } = &self.table;
        let keeps_its_stand_in = |(column, position): (&crate::read::ReadColumn, &usize)| {
            let seen = Amounts::of_column(&column.values).unwrap_or_default();
            let [seen, all] = [seen, seen.and(grid.unseen_amounts(*position))].map(|amounts| amounts.lowest);
            seen == all || !(STAND_INS.contains(&seen) || STAND_INS.contains(&all))
        };
        self.kept_lines().last().is_some_and(|last| last >= tail_line)
            // More rows could settle a doubt.
            && !sheet.notes.iter().any(|note| note.contains("could be"))
            && sheet.columns.iter().zip(positions).all(keeps_its_stand_in)
    }

    /// Whether any cell that was read by the earlier habits has the same value by these.
    pub fn reads_as(&self, earlier: &Self) -> bool {
        let names =
            |rulings: &Self| Vec::from_iter(rulings.table.sheet.columns.iter().map(|it| it.values.name().clone()));
        (&self.table.positions, names(self)) == (&earlier.table.positions, names(earlier))
            && self.habits.iter().zip(&earlier.habits).all(|(habit, earlier)| habit.reads_as(earlier))
    }

    pub fn into_sheet(self) -> Sheet {
        self.table.sheet
    }
}
