//! `Working` → SQL, for the inputs that need only their own row.

use chalkline_spec::{DataType, Length, Relation, TimeUnit};

use super::rows::Row;
use crate::QueryError;
use crate::query::figure::EQUAL;
use crate::query::scan::{Logic, Operand, Working};
use crate::remote::{Dialect, sign};

impl Row<'_> {
    pub fn working(&self, working: &Working, data_type: DataType) -> Result<String, QueryError> {
        let result = |value: &Operand| match self.value(value) {
            (sql, own) if own == data_type => sql,
            (sql, _) => self.dialect.cast(&sql, data_type),
        };
        Ok(match working {
            Working::Value(value) => result(value),
            Working::Between(ends, unit) => self
                .dialect
                .cast(&time_between(self.dialect, ends.each_ref().map(|end| self.value(end).0), *unit), data_type),
            Working::Start(of, grain, calendar) => match self.value(of) {
                (year, DataType::Integer) => {
                    let start = self.dialect.month_from_2000(&format!("({year} - 2000) * 12"));
                    format!("CASE WHEN {year} BETWEEN 1 AND 9999 THEN {start} END")
                }
                (date, _) => self.period_start(&self.dialect.cast(&date, DataType::Date), *grain, *calendar),
            },
            Working::Cases(cases, otherwise) => {
                let cases = cases
                    .iter()
                    .map(|(test, value)| Ok(format!(" WHEN {} THEN {}", self.passes(test)?, result(value))));
                let rest = otherwise.as_ref().map(|rest| format!(" ELSE {}", result(rest))).unwrap_or_default();
                format!("(CASE{}{rest} END)", cases.collect::<Result<String, QueryError>>()?)
            }
            Working::Test(test) => self.logic(test)?,
            Working::Per(_) | Working::Matched(_) => {
                return Err(QueryError::Failed("a value needs more than its own row".to_owned()));
            }
        })
    }

    fn logic(&self, test: &Logic) -> Result<String, QueryError> {
        let joined = |parts: &[Logic], word: &str| {
            parts
                .iter()
                .map(|part| self.logic(part))
                .collect::<Result<Vec<_>, _>>()
                .map(|all| format!("({})", all.join(word)))
        };
        match test {
            Logic::Any(parts) => joined(parts, " OR "),
            Logic::All(parts) => joined(parts, " AND "),
            Logic::Not(inner) => Ok(format!("(NOT {})", self.logic(inner)?)),
            Logic::Is(condition) => self.passes(condition),
            Logic::Compare(sides, relation) => {
                let [(left, first), (right, second)] = sides.each_ref().map(|side| self.value(side));
                let holds = if [first, second].contains(&DataType::Float) {
                    compared(
                        self.dialect,
                        &self.dialect.cast(&left, DataType::Float),
                        *relation,
                        &self.dialect.cast(&right, DataType::Float),
                    )
                } else if [first, second].contains(&DataType::Date) {
                    format!(
                        "{} {} {}",
                        self.dialect.cast(&left, DataType::Date),
                        sign(*relation),
                        self.dialect.cast(&right, DataType::Date)
                    )
                } else {
                    format!("{left} {} {right}", sign(*relation))
                };
                Ok(format!("COALESCE({holds}, false)"))
            }
        }
    }
}

pub fn time_between(dialect: Dialect, [from, to]: [String; 2], unit: TimeUnit) -> String {
    match unit.length() {
        Length::Seconds(length) => {
            format!("(({} - {}) / {})", dialect.seconds(&to), dialect.seconds(&from), dialect.float(length.into()))
        }
        Length::Months(length) => {
            // With 32 days to each month, a month is complete only once its day has come round.
            let [from, to] = [from, to].map(|end| {
                let [year, month, day] = ["YEAR", "MONTH", "DAY"].map(|part| dialect.part(part, &end));
                format!("(({year} * 12 + {month}) * 32 + {day})")
            });
            dialect.quotient(&format!("{to} - {from}"), 32 * length)
        }
    }
}

/// Floats that differ by no more than rounding error are equal.
pub fn compared(dialect: Dialect, left: &str, relation: Relation, right: &str) -> String {
    let is_level = format!("abs({left} - {right}) <= (abs({left}) + abs({right})) * {}", dialect.float(EQUAL));
    format!("(CASE WHEN {is_level} THEN 0 ELSE {left} - {right} END {} 0)", sign(relation))
}
