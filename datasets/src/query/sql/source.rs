//! The `FROM` of a scan: its own rows, joined to those that they look up and to the figures of their groups.

use super::rows::Row;
use super::{figures, seeking};
use crate::QueryError;
use crate::look_up::Hop;
use crate::query::scan::{Bridge, Condition, Grouping, Input, Scan, Worked, Working};
use crate::remote::relate::{Join, is_among, row_key};
use crate::remote::{Remote, name};
use crate::store::Store;

/// Some expressions repeat their parts, so nesting multiplies the length.
const MOST_BYTES: usize = 500_000;

/// Its own rows go by `t0`.
pub struct Source<'a> {
    own: Remote,
    joins: String,
    bridges: Vec<String>,
    pub row: Row<'a>,
}

impl<'a> Source<'a> {
    pub fn of(store: &Store, remote: &Remote, scan: &'a Scan<'a>) -> Result<Self, QueryError> {
        let own = if scan.is_slice { remote.first_rows(scan.dataset, scan.height) } else { remote.clone() };
        let mut joins = Joins { store, remote, sql: String::new(), paths: vec![&[]], figures: Vec::new() };
        let row = joins.row(scan)?;
        let bridges = scan.bridges.iter().map(|bridge| reached(store, bridge)).collect::<Result<_, _>>()?;
        Ok(Self { own, joins: joins.sql, bridges, row })
    }

    /// `sought` has tests of the table's own columns.
    pub fn from(&self, sought: &[String]) -> String {
        format!("FROM ({}) t0{}", self.own.sought(sought), self.joins)
    }

    /// From `FROM` to the end of `WHERE`.
    pub fn passing(&self, filters: &[&Condition]) -> Result<String, QueryError> {
        let tests = [self.bridges.clone(), vec![self.row.all_pass(filters.iter().copied())?]].concat();
        let loose: Vec<String> =
            filters.iter().filter_map(|it| seeking::loosened(&self.own, self.row.scan, it)).collect();
        Ok(format!("{} WHERE {}", self.from(&loose), tests.join(" AND ")))
    }
}

struct Joins<'a, 's> {
    store: &'s Store,
    remote: &'s Remote,
    sql: String,
    /// The ends of these go by `t0`, `t1`…
    paths: Vec<&'a [Hop<'a>]>,
    /// The inputs of these names go by `p0`, `p1`…
    figures: Vec<&'a str>,
}

impl<'a> Joins<'a, '_> {
    fn row(&mut self, scan: &'a Scan<'a>) -> Result<Row<'a>, QueryError> {
        let inputs: Vec<String> = scan.inputs.iter().map(|input| self.input(input)).collect::<Result<_, _>>()?;
        if inputs.iter().chain([&self.sql]).any(|sql| sql.len() > MOST_BYTES) {
            return Err(QueryError::Failed("it is too deeply nested for the database".to_owned()));
        }
        Ok(Row { scan, dialect: self.remote.dialect(), inputs })
    }

    fn input(&mut self, input: &'a Input<'a>) -> Result<String, QueryError> {
        Ok(match input {
            Input::Values(path, source) => format!("{}.{}", self.end_of(path)?, name(source.position)),
            Input::RowNumbers(path) => {
                row_key(self.remote.dialect(), *path.last().ok_or_else(apart)?, &self.end_of(path)?)
            }
            Input::Worked(worked) => self.worked(worked)?,
        })
    }

    fn end_of(&mut self, path: &'a [Hop<'a>]) -> Result<String, QueryError> {
        let known = self.paths.iter().position(|known| *known == path);
        let (None, Some((hop, before))) = (known, path.split_last()) else {
            return Ok(format!("t{}", known.unwrap_or_default()));
        };
        let (start, end) = (self.end_of(before)?, format!("t{}", self.paths.len()));
        self.sql += &format!(" {}", Join::of(self.store, *hop)?.ok_or_else(apart)?.sql(&start, &end));
        self.paths.push(path);
        Ok(end)
    }

    fn worked(&mut self, Worked { name, data_type, scan, working }: &'a Worked<'a>) -> Result<String, QueryError> {
        let term = match working {
            Working::Matched(bridge) => return Ok(format!("COALESCE({}, false)", reached(self.store, bridge)?)),
            Working::Per(term) => term,
            _ => return self.row(scan)?.working(working, *data_type),
        };
        if let Some(known) = self.figures.iter().position(|known| known == name) {
            return Ok(format!("p{known}.o0"));
        }
        let keys: Vec<String> =
            scan.keys.iter().map(|key| self.input(&scan.inputs[key.input])).collect::<Result<_, _>>()?;
        let (source, alias) = (Source::of(self.store, self.remote, scan)?, format!("p{}", self.figures.len()));
        let groupings: Vec<Grouping> = (0..keys.len()).map(Grouping::whole).collect();
        let rows = (&source, &*source.passing(&[])?);
        let (dialect, grouped) = (self.remote.dialect(), super::keys(&source.row, &groupings)?);
        let grouped: Vec<_> = grouped.iter().map(|(key, kind)| (dialect.join_key(key, *kind), *kind)).collect();
        let figures = figures::of_groups(rows, &grouped, term, *data_type)?;
        let matches = keys
            .iter()
            .zip(&grouped)
            .enumerate()
            .map(|(at, (key, (_, kind)))| format!(" AND {} = {alias}.k{at}", dialect.join_key(key, *kind)));
        self.sql += &format!(" LEFT JOIN ({figures}) {alias} ON true{}", matches.collect::<String>());
        self.figures.push(name);
        Ok(format!("{alias}.o0"))
    }
}

fn apart() -> QueryError {
    QueryError::Failed("a related table is not in the same database".to_owned())
}

/// Whether a row of the bridge looks up the row of `t0`. Only different keys are listed, so that they fit in memory.
fn reached(store: &Store, Bridge { scan, ends }: &Bridge) -> Result<String, QueryError> {
    let bridge = Source::of(store, &store.remote(scan.dataset)?.ok_or_else(apart)?, scan)?;
    let passing = bridge.passing(&Vec::from_iter(&scan.filters))?;
    let ways = ends.iter().filter_map(|&end| {
        let Input::RowNumbers(path) = &scan.inputs[end] else { return None };
        Some(is_among(&row_key(bridge.row.dialect, *path.last()?, "t0"), &bridge.row.inputs[end], &passing))
    });
    Ok(format!("({})", ways.collect::<Vec<_>>().join(" OR ")))
}
