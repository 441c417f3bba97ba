//! Figures that stay in the database, because there may be millions: to be summarised again, or given to each row.

use chalkline_spec::{Aggregate, DataType, Operator};

use super::source::Source;
use super::{Typed, clause, key_names, operands, parts, rank, ranked};
use crate::QueryError;
use crate::query::figure::CANCELLED;
use crate::query::resolve::Term;
use crate::query::scan::Summary;
use crate::query::summary;
use crate::remote::Dialect;

/// Gives each group's keys as `k0`, `k1`… and its figure as `o0`. `rows` has the source and its `FROM` and `WHERE`.
pub fn of_groups(
    rows: (&Source, &str),
    keys: &[Typed],
    term: &Term,
    data_type: DataType,
) -> Result<String, QueryError> {
    let (scan, dialect, names) = (rows.0.row.scan, rows.0.row.dialect, key_names(keys.len()));
    let select = |columns: Vec<String>, below: &str| {
        format!("SELECT {} FROM ({below}) t", [names.clone(), columns].concat().join(", "))
    };
    let mut grains = Vec::new();
    for (once_for, wanted) in summary::grains(scan, true) {
        let summaries: Vec<&Summary> = wanted.iter().map(|&index| &scan.summaries[index]).collect();
        let (sql, types) = operands(rows, keys, once_for, &summaries)?;
        let column = |(index, summary): (usize, &Summary)| match wanted.iter().position(|own| *own == index) {
            Some(at) => format!("{} AS s{index}", finished(dialect, at, summary.function, types[at])),
            None => format!("{} AS s{index}", dialect.cast("NULL", DataType::Float)),
        };
        let below = ranked(dialect, &sql, &names, summaries.iter().map(|summary| summary.function));
        grains.push(
            select(scan.summaries.iter().enumerate().map(column).collect(), &below) + &clause("GROUP BY", &names),
        );
    }
    // With several ways of counting the rows, the figure is arithmetic, so all its summaries are numbers.
    let merged = if grains.len() == 1 {
        grains.concat()
    } else {
        let columns = (0..scan.summaries.len()).map(|at| format!("max(s{at}) AS s{at}")).collect();
        select(columns, &grains.join(" UNION ALL ")) + &clause("GROUP BY", &names)
    };
    let figure = match data_type {
        DataType::Float => dialect.cast(&worked_out(dialect, term), data_type),
        DataType::Boolean => format!("({} = 1)", worked_out(dialect, term)),
        DataType::Integer | DataType::Text | DataType::Date | DataType::DateTime => worked_out(dialect, term),
    };
    Ok(select(vec![format!("{figure} AS o0")], &merged))
}

/// One expression in the place of [`parts`].
fn finished(dialect: Dialect, at: usize, function: Aggregate, data_type: DataType) -> String {
    let parts: Vec<String> = parts(dialect, at, function, data_type).into_iter().map(|(sql, _)| sql).collect();
    match (rank(function), parts.as_slice()) {
        (Some(rank), [below, above, count]) => {
            let share = dialect.cast(&format!("({count} - 1) * {rank} % 100"), DataType::Float);
            format!("({below} + ({above} - {below}) * ({share} / 100))")
        }
        (None, [sum, count, size]) => {
            let sum = dialect.cast(sum, DataType::Float);
            let settled =
                format!("CASE WHEN abs({sum}) <= {size} * {} THEN 0 ELSE {sum} END", dialect.float(CANCELLED));
            if function == Aggregate::Mean { format!("({settled} / NULLIF({count}, 0))") } else { settled }
        }
        _ => parts.concat(),
    }
}

fn worked_out(dialect: Dialect, term: &Term) -> String {
    match term {
        Term::Summary { index, .. } => format!("s{index}"),
        Term::Number(number) => dialect.float(*number),
        Term::Formula(operator, left, right) => {
            let [left, right] = [left, right].map(|side| dialect.cast(&worked_out(dialect, side), DataType::Float));
            let settled = |sum: String| {
                format!(
                    "CASE WHEN abs({sum}) <= least(abs({left}) * {}, 0.999) THEN 0 ELSE {sum} END",
                    dialect.float(CANCELLED)
                )
            };
            match operator {
                Operator::Add => settled(format!("{left} + {right}")),
                Operator::Subtract => settled(format!("{left} - {right}")),
                Operator::Multiply => format!("({left} * {right})"),
                Operator::Divide => format!("({left} / NULLIF({right}, 0))"),
            }
        }
        Term::If(..) | Term::Overall(_) | Term::OrZero { .. } => "NULL".to_owned(),
    }
}
