//! A dataset's rows, read a stretch at a time, with all that is looked up or worked out for them.

use std::ops::Range;

use chalkline_spec::{Calculation, Catalog, Condition, Dataset, Dimension, Relationship, RowValue, Value};
use polars::prelude::{Column, PlHashMap, PlHashSet};

use super::follow::{self, Leads, Targets};
use super::stretch::Stretch;
use super::tally::Finer;
use super::{RECOMPUTING, side};
use crate::partial::Dates;
use crate::store::Store;
use crate::{QueryError, check, values};

/// So many rows' cells stay in the processor's cache.
const ROWS_AT_ONCE: usize = 4096;

pub struct Rows<'a> {
    store: &'a Store,
    pub catalog: &'a Catalog,
    pub dataset: &'a Dataset,
    height: usize,
    /// Each comes after those that it is made from.
    pub columns: Vec<(String, Source<'a>)>,
    /// Each path that is in use, after each start of it.
    pub paths: Vec<(&'a [Relationship], LastHop)>,
    /// What needs other rows is worked out beforehand.
    pub figures: Vec<(RowValue, Figures)>,
    /// For each row, whether it has the rows elsewhere that a condition asks for.
    pub matches: Vec<(Condition, Vec<bool>)>,
}

pub enum Source<'a> {
    Own(usize),
    /// The rows of a table in a database are fetched once.
    Fetched(Column),
    /// The place of its path, and every cell of the column at the end of that.
    LookedUp(usize, Vec<Value>),
    Worked(&'a RowValue),
}

pub enum LastHop {
    /// From the rows themselves, by the key in the columns at these places.
    First(Vec<usize>, Targets),
    /// From the end of the path at this place.
    Later(usize, Leads),
}

/// The figure of each set of rows that share some keys.
pub struct Figures {
    pub keys: Vec<Dimension>,
    pub by_keys: PlHashMap<Vec<Value>, Value>,
}

impl<'a> Rows<'a> {
    pub fn new(store: &'a Store, catalog: &'a Catalog, dataset: &'a Dataset, height: usize) -> Self {
        let (columns, paths, figures, matches) = Default::default();
        Self { store, catalog, dataset, height, columns, paths, figures, matches }
    }

    /// Visits every row in order. `visit` gives the bytes that it has kept of each.
    pub fn each(&self, mut visit: impl FnMut(&Stretch, usize) -> usize) -> Result<(), QueryError> {
        self.each_stretch(|stretch, height| (0..height).map(|row| visit(stretch, row)).sum())
    }

    /// The same for each stretch, with its number of rows.
    pub fn each_stretch(&self, mut visit: impl FnMut(&Stretch, usize) -> usize) -> Result<(), QueryError> {
        let stored = (!self.dataset.live).then(|| self.store.rows(self.dataset)).transpose()?;
        let spans = stored.as_ref().map_or_else(|| vec![0..self.height; 1], |stored| stored.spans(self.height));
        let mut stretch = Stretch::of(self);
        for span in spans {
            if self.store.line.caller.has_left() {
                return Err(QueryError::Abandoned);
            }
            let read = |(_, source): &(String, Source)| match (source, &stored) {
                (Source::Own(position), Some(stored)) => stored.column(*position, &span).map(Some),
                (Source::Fetched(cells), _) => Ok(Some(cells.clone())),
                (Source::Own(_) | Source::LookedUp(..) | Source::Worked(_), _) => Ok(None),
            };
            let columns: Vec<Option<Column>> = self.columns.iter().map(read).collect::<Result<_, _>>()?;
            for start in (0..span.len()).step_by(ROWS_AT_ONCE) {
                let within: Range<usize> = start..span.len().min(start + ROWS_AT_ONCE);
                stretch.load(span.start, &columns, within.clone())?;
                let kept = visit(&stretch, within.len());
                if kept > 0 {
                    self.store.memory.hold(kept as u64, RECOMPUTING)?;
                }
            }
        }
        Ok(())
    }

    /// Gets ready all that a calculation on these rows needs.
    pub fn read_for(&mut self, calculation: &Calculation) -> Result<(), QueryError> {
        for part in calculation.all() {
            match part {
                Calculation::Last { by, .. } => self.read(by).map(drop)?,
                Calculation::Across { each, .. } => each.iter().try_for_each(|by| self.read(by.column()).map(drop))?,
                _ => {}
            }
            part.row_value().map_or(Ok(()), |of| self.read_value(of))?;
        }
        calculation.conditions().into_iter().try_for_each(|condition| self.read_condition(condition))
    }

    pub fn read_condition(&mut self, condition: &Condition) -> Result<(), QueryError> {
        for leaf in condition.leaves() {
            match leaf {
                Condition::Compare { left, right, .. } => {
                    [left, right].iter().try_for_each(|it| self.read_value(it))?
                }
                Condition::HasRows { dataset, filters } => {
                    let from = &check::dataset_named(self.catalog, dataset)?.id;
                    let reached = side::reached(self.store, self.catalog, (from, filters), self.dataset)?;
                    self.matches.push((leaf.clone(), reached));
                }
                _ => leaf.columns().into_iter().try_for_each(|name| self.read(name).map(drop))?,
            }
        }
        Ok(())
    }

    fn read_value(&mut self, value: &RowValue) -> Result<(), QueryError> {
        value.all_columns().into_iter().try_for_each(|name| self.read(name).map(drop))?;
        value.operands().into_iter().try_for_each(|operand| self.read_value(operand))?;
        if let RowValue::Cases { cases, .. } = value {
            cases.iter().try_for_each(|case| self.read_condition(&case.when))?;
        } else if let RowValue::Per { each, of } = value
            && self.figures.iter().all(|(known, _)| known != value)
        {
            self.read_for(of)?;
            let keys: Vec<Dimension> = each.iter().map(Dimension::of).collect();
            let (finer, mut groups) = (Finer::of(self, &keys, of), Default::default());
            self.each(|stretch, row| finer.add(&mut groups, stretch, row))?;
            let by_keys = groups.into_iter().map(|(keys, tallies)| (keys, finer.figure(&tallies))).collect();
            self.figures.push((value.clone(), Figures { keys, by_keys }));
        }
        Ok(())
    }

    /// Gives its place among the columns.
    pub fn read(&mut self, name: &str) -> Result<usize, QueryError> {
        if let Some(place) = self.place(name) {
            return Ok(place);
        }
        let source = if let Some(worked) = self.dataset.worked(name) {
            self.read_value(&worked.value)?;
            Source::Worked(&worked.value)
        } else if let Some(related) = self.dataset.look_up(name) {
            let holder = check::dataset(self.catalog, &related.dataset)?;
            Source::LookedUp(self.follow(&related.path)?, follow::whole_column(self.store, holder, &related.source)?)
        } else if self.dataset.live {
            Source::Fetched(self.store.head(self.dataset, check::position(self.dataset, name)?, self.height)?)
        } else {
            Source::Own(check::position(self.dataset, name)?)
        };
        self.columns.push((name.to_owned(), source));
        Ok(self.columns.len() - 1)
    }

    #[inline]
    pub fn place(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|(name, _)| name == column)
    }

    /// Gives its place among the paths.
    pub fn follow(&mut self, path: &'a [Relationship]) -> Result<usize, QueryError> {
        if let Some(place) = self.paths.iter().position(|(known, _)| *known == path) {
            return Ok(place);
        }
        let (hop, start) = path.split_last().ok_or_else(|| QueryError::Failed("a look-up leads nowhere".to_owned()))?;
        let targets = Targets::of(self.store, self.catalog, hop)?;
        let last = if start.is_empty() {
            LastHop::First(hop.pairs().map(|(own, _)| self.read(own)).collect::<Result<_, _>>()?, targets)
        } else {
            let from = check::dataset(self.catalog, &hop.from)?;
            let key = hop.pairs().map(|(own, _)| follow::whole_column(self.store, from, own));
            let key: Vec<Vec<Value>> = key.collect::<Result<_, _>>()?;
            LastHop::Later(self.follow(start)?, targets.leads(&Vec::from_iter(key.iter().map(Vec::as_slice))))
        };
        self.paths.push((path, last));
        Ok(self.paths.len() - 1)
    }

    /// The place of the longest path that all of a value's columns lie along, unless that is none.
    pub fn owners(&self, of: &RowValue) -> Option<usize> {
        let paths = self.paths_of(of);
        let mut starts = (1..=paths.first()?.len()).rev().map(|length| &paths[0][..length]);
        let shared = starts.find(|start| paths.iter().all(|path| path.starts_with(start)))?;
        self.paths.iter().position(|(path, _)| *path == shared)
    }

    /// Where each thing that a value reads is found. What depends on other rows belongs to the row itself.
    fn paths_of(&self, of: &RowValue) -> Vec<&'a [Relationship]> {
        let path = |name: &str| self.dataset.look_up(name).map_or(&[][..], |related| &related.path);
        let of_column = |name: &str| self.dataset.worked(name).map_or(vec![path(name)], |it| self.paths_of(&it.value));
        let own = match of {
            RowValue::Per { .. } => return vec![&[]],
            RowValue::Cases { cases, .. } => {
                let of_test = |leaf: &Condition| match leaf {
                    Condition::Compare { left, right, .. } => [self.paths_of(left), self.paths_of(right)].concat(),
                    Condition::Clause(clause) => of_column(clause.field.column()),
                    _ => vec![&[][..]],
                };
                cases.iter().flat_map(|case| case.when.leaves()).flat_map(of_test).collect()
            }
            _ if of.operands().is_empty() => of.all_columns().into_iter().flat_map(of_column).collect(),
            _ => Vec::new(),
        };
        own.into_iter().chain(of.operands().into_iter().flat_map(|operand| self.paths_of(operand))).collect()
    }

    /// Of looked-up dates, only those that a row leads to.
    pub fn dates(&self, name: &str) -> Result<Option<Dates>, QueryError> {
        let worked = self.dataset.worked(name);
        if let Some(RowValue::Per { of, .. }) = worked.map(|worked| &worked.value)
            && let Calculation::Aggregate { of, .. } = &**of
            && let Some(source) = of.column()
            && check::find(self.dataset, source)?.data_type.is_date()
        {
            return self.dates(source);
        }
        let column = check::find(self.dataset, name)?;
        if worked.is_none() && self.dataset.look_up(name).is_none() {
            let (position, remote) = (check::position(self.dataset, name)?, self.store.remote(self.dataset)?);
            return remote.map_or_else(|| Ok(Dates::of(column)), |remote| remote.dates(position, column.data_type));
        }
        let mut in_use = PlHashSet::default();
        self.each(|stretch, row| usize::from(in_use.insert(stretch.cell(name, row).clone())) * 2 * size_of::<Value>())?;
        Ok(Dates::among(&values::series(column.data_type, &Vec::from_iter(in_use))?.into())?)
    }
}
