//! The SQL for a row's keys, conditions and operands.

use std::ops::Bound;

use chalkline_spec::{Calendar, DataType, DatePart, Grain, Operator, Test, Value};

use crate::query::scan::{Condition, Input, Key, Operand, Scan, Step, Summary, Working};
use crate::remote::Dialect;
use crate::{QueryError, values};

pub struct Row<'a> {
    pub scan: &'a Scan<'a>,
    pub dialect: Dialect,
    /// For each of the scan's inputs. A looked-up row is told by its key, for want of a number.
    pub inputs: Vec<String>,
}

impl Row<'_> {
    pub fn key(&self, key: &Key) -> String {
        let column = &self.inputs[key.input];
        match key.step {
            Step::Itself => column.clone(),
            Step::Period(grain, calendar) => {
                self.period_start(&self.dialect.cast(column, DataType::Date), grain, calendar)
            }
            Step::Part(DatePart::Weekday) => self.dialect.weekday(column),
            Step::Part(DatePart::MonthOfYear) => self.dialect.part("MONTH", column),
            Step::Part(DatePart::Hour) => self.dialect.part("HOUR", column),
            Step::Bins(width) => {
                // As on polars, the quotient is raised by more than its rounding error.
                let widths =
                    format!("({} / {})", self.dialect.cast(column, DataType::Float), self.dialect.float(width));
                self.dialect.cast(
                    &format!("floor({widths} + abs({widths}) * {})", self.dialect.float(1e-15)),
                    DataType::Integer,
                )
            }
        }
    }

    pub fn period_start(&self, date: &str, grain: Grain, calendar: Calendar) -> String {
        let back =
            |from: &str, count: String, unit| self.dialect.moved(from, DataType::Date, &format!("-({count})"), unit);
        let month = self.dialect.month_start(date);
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

    pub fn all_pass<'c>(&self, conditions: impl Iterator<Item = &'c Condition>) -> Result<String, QueryError> {
        let tests = conditions.map(|condition| self.passes(condition)).chain([Ok("true".to_owned())]);
        Ok(tests.collect::<Result<Vec<_>, _>>()?.join(" AND "))
    }

    /// Never blank, so it can be negated.
    pub fn passes(&self, Condition { key: of, test }: &Condition) -> Result<String, QueryError> {
        let (key, dialect) = (self.key(of), self.dialect);
        if let Input::Worked(worked) = &self.scan.inputs[of.input]
            && matches!(worked.working, Working::Test(_) | Working::Matched(_))
        {
            return Ok(key);
        }
        let lowered = dialect.in_case("lower", &key);
        let sought = dialect.text(&test.text().unwrap_or_default().to_lowercase());
        let tests = match test {
            Test::OneOf(keys) => return self.is_one_of(&key, of.data_type, keys),
            Test::NoneOf(keys) => return Ok(format!("(NOT {})", self.is_one_of(&key, of.data_type, keys)?)),
            Test::Range { from, to } => {
                // Dates and date-times that are held as text compare only in one form.
                let literal = |end: &Value| match of.data_type.is_date() {
                    true => dialect.cast(&dialect.literal(end), of.data_type),
                    false => dialect.literal(end),
                };
                let ends = [(from, ">"), (to, "<")].into_iter().filter_map(|(bound, sign)| match bound {
                    Bound::Included(end) => Some(format!(" AND {key} {sign}= {}", literal(end))),
                    Bound::Excluded(end) => Some(format!(" AND {key} {sign} {}", literal(end))),
                    Bound::Unbounded => None,
                });
                ends.collect()
            }
            Test::Contains(_) => format!(" AND {} > 0", dialect.position(&lowered, &sought)),
            Test::StartsWith(_) => format!(" AND {} = 1", dialect.position(&lowered, &sought)),
            Test::EndsWith(_) => {
                format!(" AND {} = 1", dialect.position(&format!("reverse({lowered})"), &format!("reverse({sought})")))
            }
        };
        Ok(format!("({key} IS NOT NULL{tests})"))
    }

    /// What a summary takes from each row, with its type, and the second value of a pair.
    pub fn operand(&self, summary: &Summary) -> Result<((String, DataType), Option<String>), QueryError> {
        let ((value, data_type), partner) = (self.value(&summary.of), summary.with.as_ref().map(|it| self.value(it).0));
        // PostgreSQL has no lowest or highest truth value.
        let value = if data_type == DataType::Boolean { self.dialect.small_whole(&value) } else { value };
        let mut passes = self.all_pass(summary.only.iter())?;
        passes.extend(partner.iter().map(|partner| format!(" AND {value} IS NOT NULL AND {partner} IS NOT NULL")));
        let taken = |value: String| format!("CASE WHEN {passes} THEN {value} END");
        Ok(((taken(value), data_type), partner.map(taken)))
    }

    pub fn value(&self, of: &Operand) -> (String, DataType) {
        match of {
            Operand::Row => ("1".to_owned(), DataType::Integer),
            Operand::Column(input) | Operand::WideColumn(input) => (self.inputs[*input].clone(), self.scan.type_of(of)),
            Operand::Constant(Value::Text(text)) => (self.dialect.as_text(&self.dialect.text(text)), DataType::Text),
            Operand::Constant(value) => (self.dialect.literal(value), self.scan.type_of(of)),
            Operand::OrZero(input) => (
                format!(
                    "coalesce({}, {})",
                    self.dialect.cast(&self.inputs[*input], DataType::Float),
                    self.dialect.float(0.0)
                ),
                DataType::Float,
            ),
            Operand::Factor(input, factors) => {
                let text = &self.inputs[*input];
                let cases = factors.iter().map(|(label, factor)| {
                    format!(" WHEN {text} = {} THEN {}", self.dialect.text(label), self.dialect.float(*factor))
                });
                (
                    format!("CASE WHEN false THEN {}{} END", self.dialect.float(0.0), cases.collect::<String>()),
                    DataType::Float,
                )
            }
            Operand::Number(number) if number.is_finite() => (self.dialect.float(*number), DataType::Float),
            Operand::Number(_) => (self.dialect.cast("NULL", DataType::Float), DataType::Float),
            Operand::Formula(operator, left, right) => {
                let [left, right] = [left, right].map(|side| self.dialect.cast(&self.value(side).0, DataType::Float));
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
