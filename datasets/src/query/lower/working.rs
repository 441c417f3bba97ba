//! `Working` → polars, for the inputs that need only their own row.

use chalkline_spec::{DataType, Length, Relation, TimeUnit};
use polars::prelude::{self as pl, Expr, NULL, PolarsResult, lit, polars_bail, when};

use super::{float, only_where, operand, passes, period_start};
use crate::query::figure::EQUAL;
use crate::query::scan::{Logic, Scan, Working};
use crate::values::{MOMENT, stored_type};

pub fn working(scan: &Scan, working: &Working, data_type: DataType) -> PolarsResult<Expr> {
    Ok(match working {
        Working::Value(value) => operand(value),
        Working::Between(ends, unit) => time_between(ends.each_ref().map(operand), *unit),
        Working::Start(year, ..) if scan.type_of(year) == DataType::Integer => {
            let is_real = operand(year).gt(lit(0)).and(operand(year).lt(lit(10_000)));
            let year = only_where(is_real, operand(year)).cast(pl::DataType::Int32);
            pl::datetime(pl::DatetimeArgs::new(year, lit(1), lit(1))).dt().date()
        }
        Working::Start(date, grain, calendar) => period_start(operand(date).dt().date(), *grain, *calendar),
        Working::Cases(cases, otherwise) => {
            let result = |value: Expr| value.cast(stored_type(data_type));
            let rest = result(otherwise.as_ref().map_or(lit(NULL), operand));
            cases.iter().try_rfold(rest, |rest, (test, value)| {
                PolarsResult::Ok(when(passes(test)?).then(result(operand(value))).otherwise(rest))
            })?
        }
        Working::Test(test) => logic(scan, test)?,
        Working::Per(_) | Working::Matched(_) => polars_bail!(ComputeError: "it needs more than its own row"),
    })
}

pub fn time_between(ends: [Expr; 2], unit: TimeUnit) -> Expr {
    let whole = |number: Expr| number.cast(pl::DataType::Int64);
    match unit.length() {
        Length::Seconds(length) => {
            let [from, to] = ends.map(|end| whole(end.cast(MOMENT)));
            // polars divides by multiplying with the reciprocal, which can leave a whole number of days just short.
            let (micros, length) = (to - from, lit(pl::Scalar::from(i64::from(length) * 1_000_000)));
            let (units, rest) = (micros.clone().floor_div(length.clone()), micros % length.clone());
            units.cast(pl::DataType::Float64) + rest.cast(pl::DataType::Float64) / length.cast(pl::DataType::Float64)
        }
        Length::Months(length) => {
            // With 32 days to each month, a month is complete only once its day has come round.
            let [from, to] = ends.map(|end| {
                let months = whole(end.clone().dt().year()) * lit(12) + whole(end.clone().dt().month());
                months * lit(32) + whole(end.dt().day())
            });
            let gap = to - from;
            let completed = gap.clone().abs().floor_div(lit(32 * length as i32));
            when(gap.lt(lit(0))).then(lit(0) - completed.clone()).otherwise(completed)
        }
    }
}

fn logic(scan: &Scan, test: &Logic) -> PolarsResult<Expr> {
    let each = |parts: &[Logic]| parts.iter().map(|part| logic(scan, part)).collect::<PolarsResult<Vec<_>>>();
    Ok(match test {
        Logic::Any(parts) => joined(each(parts)?, Expr::or),
        Logic::All(parts) => joined(each(parts)?, Expr::and),
        Logic::Not(inner) => logic(scan, inner)?.not(),
        Logic::Is(condition) => passes(condition)?,
        Logic::Compare(sides, relation) => {
            let types = sides.each_ref().map(|side| scan.type_of(side));
            let [left, right] = sides.each_ref().map(operand);
            let has_both = left.clone().is_not_null().and(right.clone().is_not_null());
            has_both.and(if types.contains(&DataType::Float) {
                compared(left.cast(pl::DataType::Float64), *relation, right.cast(pl::DataType::Float64))
            } else if types.contains(&DataType::Date) {
                exactly(left.dt().date(), *relation, right.dt().date())
            } else {
                exactly(left, *relation, right)
            })
        }
    })
}

/// In halves, so that a long list does not make a deep expression. There is at least one part.
fn joined(mut parts: Vec<Expr>, join: fn(Expr, Expr) -> Expr) -> Expr {
    if parts.len() < 2 {
        return parts.pop().unwrap_or_else(|| lit(false));
    }
    let rest = parts.split_off(parts.len() / 2);
    join(joined(parts, join), joined(rest, join))
}

/// Floats that differ by no more than rounding error are equal.
pub fn compared(left: Expr, relation: Relation, right: Expr) -> Expr {
    let gap = left.clone() - right.clone();
    let is_level = gap.clone().abs().lt_eq((left.abs() + right.abs()) * float(EQUAL));
    exactly(when(is_level).then(float(0.0)).otherwise(gap), relation, float(0.0))
}

fn exactly(left: Expr, relation: Relation, right: Expr) -> Expr {
    match relation {
        Relation::Equal => left.eq(right),
        Relation::NotEqual => left.neq(right),
        Relation::Less => left.lt(right),
        Relation::AtMost => left.lt_eq(right),
        Relation::Greater => left.gt(right),
        Relation::AtLeast => left.gt_eq(right),
    }
}
