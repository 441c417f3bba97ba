//! The SQL for everything that is worked out within a row: look-ups, keys, conditions and operands.

use std::ops::Bound;

use chalkline_spec::{Calendar, DataType, DatePart, Grain, Operator, Test, Value};

use crate::look_up::Hop;
use crate::query::scan::{Bridge, Condition, Input, Key, Operand, Scan, Step, Summary};
use crate::remote::relate::{Join, row_key};
use crate::remote::{Dialect, Remote, cast, float, name};
use crate::store::Store;
use crate::{QueryError, values};

/// A scan's own rows, which go by `t0`, joined to those that they look up.
pub struct Source<'a> {
    scan: &'a Scan<'a>,
    dialect: Dialect,
    pub from: String,
    bridges: Vec<String>,
    /// For each of the scan's inputs. A looked-up row is told by its key, for want of a number.
    pub inputs: Vec<String>,
}

impl<'a> Source<'a> {
    pub fn of(store: &Store, remote: &Remote, scan: &'a Scan<'a>) -> Result<Self, QueryError> {
        let apart = || QueryError::Failed("a related table is not in the same database".to_owned());
        let own = if scan.is_slice { remote.first_rows(scan.dataset, scan.height).sql } else { remote.sql.clone() };
        let (mut from, mut joined, mut inputs) = (format!("FROM ({own}) t0"), vec![&[] as &[Hop]], Vec::new());
        for input in &scan.inputs {
            let (Input::Values(path, _) | Input::RowNumbers(path)) = input;
            let mut table = 0;
            for (length, hop) in (1..).zip(path) {
                if !joined.contains(&&path[..length]) {
                    let join = Join::of(store, *hop)?.ok_or_else(apart)?;
                    from += &format!(" {}", join.sql(&format!("t{table}"), &format!("t{}", joined.len())));
                    joined.push(&path[..length]);
                }
                table = joined.iter().position(|known| *known == &path[..length]).unwrap_or_default();
            }
            inputs.push(match input {
                Input::Values(_, source) => format!("t{table}.{}", name(source.position)),
                Input::RowNumbers(_) => row_key(*path.last().ok_or_else(apart)?, &format!("t{table}")),
            });
        }
        let reached = |Bridge { scan, ends }: &Bridge| {
            let bridge = Source::of(store, &store.remote(scan.dataset)?.ok_or_else(apart)?, scan)?;
            let passing = bridge.passing(&Vec::from_iter(&scan.filters))?;
            let ways = ends.iter().filter_map(|&end| {
                let Input::RowNumbers(path) = &scan.inputs[end] else { return None };
                Some(format!("{} IN (SELECT {} {passing})", row_key(*path.last()?, "t0"), bridge.inputs[end]))
            });
            Ok(format!("({})", ways.collect::<Vec<_>>().join(" OR ")))
        };
        let bridges = scan.bridges.iter().map(reached).collect::<Result<_, QueryError>>()?;
        Ok(Self { scan, dialect: remote.dialect(), from, bridges, inputs })
    }

    /// From `FROM` to the end of `WHERE`.
    pub fn passing(&self, filters: &[&Condition]) -> Result<String, QueryError> {
        let tests = [self.bridges.clone(), vec![self.all_pass(filters.iter().copied())?]].concat();
        Ok(format!("{} WHERE {}", self.from, tests.join(" AND ")))
    }

    pub fn key(&self, key: &Key) -> String {
        let column = &self.inputs[key.input];
        match key.step {
            Step::Itself => column.clone(),
            Step::Period(grain, calendar) => self.period_start(&cast(column, DataType::Date), grain, calendar),
            Step::Part(DatePart::Weekday) => self.dialect.weekday(column),
            Step::Part(DatePart::MonthOfYear) => self.dialect.part("MONTH", column),
            Step::Bins(width) => {
                // As on polars, the quotient is raised by more than its rounding error.
                let widths = format!("({} / {})", cast(column, DataType::Float), float(width));
                cast(&format!("floor({widths} + abs({widths}) * {})", float(1e-15)), DataType::Integer)
            }
        }
    }

    fn period_start(&self, date: &str, grain: Grain, calendar: Calendar) -> String {
        let back =
            |from: &str, count: String, unit| self.dialect.moved(from, DataType::Date, &format!("-({count})"), unit);
        let month = cast(&format!("date_trunc('month', {date})"), DataType::Date);
        let months_in = |length: u32| {
            format!(
                "({} + {}) % {length}",
                self.dialect.part("MONTH", date),
                12 - calendar.year_start.number_from_month()
            )
        };
        match grain {
            Grain::Day => date.to_owned(),
            Grain::Week => {
                let days_in =
                    format!("({} + {}) % 7", self.dialect.weekday(date), 7 - calendar.week_start.number_from_monday());
                back(date, days_in, "day")
            }
            Grain::Month => month,
            Grain::Quarter => back(&month, months_in(3), "month"),
            Grain::Year => back(&month, months_in(12), "month"),
        }
    }

    /// Never blank, so it can be negated.
    pub fn is_one_of(&self, key: &str, data_type: DataType, keys: &[Value]) -> Result<String, QueryError> {
        let fitting = values::all(&values::series(data_type, keys)?.drop_nulls().into());
        let listed: Vec<String> = fitting.iter().map(|key| self.dialect.literal(key)).collect();
        let is_listed =
            if listed.is_empty() { "false".to_owned() } else { format!("{key} IN ({})", listed.join(", ")) };
        let blanks = if keys.iter().any(Value::is_null) {
            format!("OR {key} IS NULL")
        } else {
            format!("AND {key} IS NOT NULL")
        };
        Ok(format!("({is_listed} {blanks})"))
    }

    fn all_pass<'c>(&self, conditions: impl Iterator<Item = &'c Condition>) -> Result<String, QueryError> {
        let mut tests = vec!["true".to_owned()];
        for Condition { key: of, test } in conditions {
            let key = self.key(of);
            match test {
                Test::OneOf(keys) => tests.push(self.is_one_of(&key, of.data_type, keys)?),
                Test::NoneOf(keys) => tests.push(format!("NOT {}", self.is_one_of(&key, of.data_type, keys)?)),
                Test::Range { from, to } => {
                    tests.push(format!("{key} IS NOT NULL"));
                    tests.extend([(from, ">"), (to, "<")].into_iter().filter_map(|(bound, sign)| match bound {
                        Bound::Included(end) => Some(format!("{key} {sign}= {}", self.dialect.literal(end))),
                        Bound::Excluded(end) => Some(format!("{key} {sign} {}", self.dialect.literal(end))),
                        Bound::Unbounded => None,
                    }));
                }
            }
        }
        Ok(tests.join(" AND "))
    }

    /// What a summary takes from each row, and its type.
    pub fn operand(&self, summary: &Summary) -> Result<(String, DataType), QueryError> {
        let (value, data_type) = self.value(&summary.of);
        // PostgreSQL has no lowest or highest truth value.
        let value = if data_type == DataType::Boolean { format!("CAST({value} AS INTEGER)") } else { value };
        Ok((format!("CASE WHEN {} THEN {value} END", self.all_pass(summary.only.iter())?), data_type))
    }

    fn value(&self, of: &Operand) -> (String, DataType) {
        match of {
            Operand::Row => ("1".to_owned(), DataType::Integer),
            Operand::Column(input) | Operand::WideColumn(input) => {
                let data_type = match &self.scan.inputs[*input] {
                    Input::Values(_, source) => source.described().data_type,
                    Input::RowNumbers(_) => DataType::Integer,
                };
                (self.inputs[*input].clone(), data_type)
            }
            Operand::OrZero(input) => {
                (format!("coalesce({}, {})", cast(&self.inputs[*input], DataType::Float), float(0.0)), DataType::Float)
            }
            Operand::Factor(input, factors) => {
                let text = &self.inputs[*input];
                let cases = factors.iter().map(|(label, factor)| {
                    format!(" WHEN {text} = {} THEN {}", self.dialect.text(label), float(*factor))
                });
                (format!("CASE WHEN false THEN {}{} END", float(0.0), cases.collect::<String>()), DataType::Float)
            }
            Operand::Number(number) if number.is_finite() => (float(*number), DataType::Float),
            Operand::Number(_) => (cast("NULL", DataType::Float), DataType::Float),
            Operand::Formula(operator, left, right) => {
                let [left, right] = [left, right].map(|side| cast(&self.value(side).0, DataType::Float));
                let sql = match operator {
                    Operator::Add => format!("({left} + {right})"),
                    Operator::Subtract => format!("({left} - {right})"),
                    Operator::Multiply => format!("({left} * {right})"),
                    Operator::Divide => format!("({left} / NULLIF({right}, 0))"),
                };
                (sql, DataType::Float)
            }
        }
    }
}
