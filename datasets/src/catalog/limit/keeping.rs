//! Stores the rows of one dataset that a limit keeps, or writes the `SELECT` for them.

use chalkline_spec::{Dataset, Value};
use polars::prelude::{self as pl, IdxCa, IdxSize, IntoLazy, col};

use crate::catalog::once;
use crate::draft::{Draft, Fault};
use crate::engine::Shared;
use crate::look_up::{self, Hop, Stored};
use crate::remote::relate::{Join, is_among, row_key};
use crate::remote::{Remote, name};
use crate::{QueryError, values};

/// A column at the end of some look-ups, and the values that pass.
pub struct Test<'a> {
    path: Vec<Hop<'a>>,
    source: Stored<'a>,
    values: Vec<Value>,
}

pub struct Keeping<'a> {
    pub dataset: &'a Dataset,
    /// A row is kept if it passes all of any one of these.
    pub passing: Vec<Vec<Test<'a>>>,
    /// Or if one of these leads to it, from rows that are kept already.
    pub looked_up_by: Vec<Hop<'a>>,
}

impl<'a> Test<'a> {
    /// A value of another type than the column's lets nothing pass.
    pub fn new(path: Vec<Hop<'a>>, source: Stored<'a>, listed: &[Value]) -> Option<Self> {
        let typed = values::series(source.described().data_type, listed).ok()?.drop_nulls();
        Some(Self { path, source, values: values::all(&typed.into()) })
    }

    fn passes(&self, shared: &Shared) -> Result<Vec<bool>, Fault> {
        let listed = values::series(self.source.described().data_type, &self.values)?;
        let cells = look_up::column(shared, &self.path, self.source)?.with_name("cell".into()).into_frame();
        let found = cells.lazy().select([col("cell").is_in(pl::lit(listed).implode(false), false)]).collect()?;
        Ok(found.column("cell")?.bool()?.iter().map(|passes| passes == Some(true)).collect())
    }
}

impl Keeping<'_> {
    pub fn rows(&self, shared: &Shared) -> Result<Dataset, Fault> {
        let told = |test: &Test| (look_up::column_key(&test.path, test.source), test.values.clone());
        let tests: Vec<Vec<_>> = self.passing.iter().map(|tests| tests.iter().map(told).collect()).collect();
        let identity = (
            "limit",
            &self.dataset.version,
            tests,
            Vec::from_iter(self.looked_up_by.iter().map(|hop| hop.cache_keys())),
        );
        let make = || {
            let mut draft = Draft::load(shared, self.dataset)?;
            match draft.remote.clone() {
                Some(remote) => draft.move_to(self.in_database(shared, &remote)?)?,
                None => draft.take_rows(&self.here(shared)?)?,
            }
            draft.record(&identity)?;
            Ok((draft.store(shared)?, Vec::new()))
        };
        Ok(once(shared, &identity, make)?.0)
    }

    fn here(&self, shared: &Shared) -> Result<IdxCa, Fault> {
        let mut is_kept = vec![false; self.dataset.rows as usize];
        for tests in &self.passing {
            let each: Vec<Vec<bool>> = tests.iter().map(|test| test.passes(shared)).collect::<Result<_, _>>()?;
            is_kept.iter_mut().enumerate().for_each(|(row, is_kept)| *is_kept |= each.iter().all(|passes| passes[row]));
        }
        for hop in &self.looked_up_by {
            hop.rows(shared)?.idx()?.iter().flatten().for_each(|row| is_kept[row as usize] = true);
        }
        let rows = (0..).zip(is_kept).filter_map(|(row, is_kept): (IdxSize, _)| is_kept.then_some(row));
        Ok(IdxCa::from_vec("".into(), rows.collect()))
    }

    fn in_database(&self, shared: &Shared, remote: &Remote) -> Result<Remote, Fault> {
        let apart = || QueryError::Failed("a related table is not in the same database".to_owned());
        let join = |hop: Hop, from: &str, to: &str| {
            Ok::<_, QueryError>(Join::of(&shared.store, hop)?.ok_or_else(apart)?.sql(from, to))
        };
        let (mut joins, mut ways) = (Vec::new(), Vec::new());
        for tests in &self.passing {
            let mut all = Vec::new();
            for Test { path, source, values } in tests {
                let mut table = "t".to_owned();
                for hop in path {
                    let next = format!("j{}", joins.len());
                    joins.push(join(*hop, &table, &next)?);
                    table = next;
                }
                let listed: Vec<String> = values.iter().map(|value| remote.dialect().literal(value)).collect();
                all.push(match listed.is_empty() {
                    true => "1 = 0".to_owned(),
                    false => format!("{table}.{} IN ({})", name(source.position), listed.join(", ")),
                });
            }
            ways.push(format!("({})", all.join(" AND ")));
        }
        for hop in &self.looked_up_by {
            let kept = shared.store.remote(hop.from.dataset)?.ok_or_else(apart)?.sql;
            let [own, found] = ["t", "o"].map(|table| row_key(remote.dialect(), *hop, table));
            ways.push(is_among(&own, &found, &format!("FROM ({kept}) k {}", join(*hop, "k", "o")?)));
        }
        let columns = (0..self.dataset.columns.len()).map(|at| format!("t.{}", name(at)));
        Ok(remote.by_row(columns, &format!("{} WHERE {}", joins.join(" "), ways.join(" OR "))))
    }
}
