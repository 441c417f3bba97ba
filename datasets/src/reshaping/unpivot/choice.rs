//! Decides which columns are turned, which are kept beside them, and which are left out.

use chalkline_spec::{NumberFormat, wording};
use chrono::Datelike;
use polars::prelude::DataType;

use crate::draft::{Draft, Fault, unfit};
use crate::reshaping::heading::{self, Kind, Period};

const SUMMARIES: [&str; 10] = ["total", "totals", "sum", "ytd", "annual", "average", "avg", "mean", "change", "growth"];

pub struct Choice {
    pub turned: Vec<usize>,
    /// One for each turned column, if all are periods of one kind.
    pub periods: Option<Vec<Period>>,
    pub kept: Vec<usize>,
    /// What became of each other column.
    pub notes: Vec<String>,
}

impl Choice {
    pub fn of_names(draft: &Draft, names: &[String]) -> Result<Self, Fault> {
        let mut turned = Vec::new();
        for name in names {
            let position = draft.position(name)?;
            if turned.contains(&position) {
                return unfit(format!("“{name}” is named twice, which would count it twice. Name it once."));
            }
            turned.push(position);
        }
        let all = periods(draft);
        let periods: Option<Vec<Period>> = turned.iter().map(|&position| all[position]).collect();
        let written: Vec<&str> = turned.iter().map(|&position| draft.dataset.columns[position].name.as_str()).collect();
        let periods = periods.or_else(|| heading::periods_within(&written).into_iter().collect());
        let periods = periods.filter(|periods| periods.iter().all(|period| period.kind == periods[0].kind));
        let kept = (0..draft.cells.len()).filter(|position| !turned.contains(position)).collect();
        Ok(Self { turned, periods, kept, notes: Vec::new() })
    }

    /// Takes the commonest kind of period, so that the quarters and years among months are not counted twice.
    pub fn of_periods(draft: &Draft) -> Result<Self, Fault> {
        let all = periods(draft);
        let of_kind = |kind: Kind| {
            all.iter().enumerate().filter_map(move |(at, period)| Some((at, period.filter(|one| one.kind == kind)?)))
        };
        let Some(kind) = all.iter().flatten().map(|one| one.kind).max_by_key(|kind| (of_kind(*kind).count(), *kind))
        else {
            return unfit("No column is named for a year or a month, like 2024 or Jan 2024. Name the columns to turn.");
        };
        let (turned, periods): (Vec<usize>, Vec<Period>) = of_kind(kind).unzip();
        let name = |position: usize| &draft.dataset.columns[position].name;
        for (index, period) in periods.iter().enumerate() {
            if let Some(earlier) = periods[..index].iter().position(|other| other == period) {
                let (earlier, later) = (name(turned[earlier]), name(turned[index]));
                return unfit(format!("“{earlier}” and “{later}” are the same period. Name the columns to turn."));
            }
        }
        let sums = row_sums(draft, &turned)?;
        let (mut kept, mut notes) = (Vec::new(), Vec::new());
        for position in (0..draft.cells.len()).filter(|position| !turned.contains(position)) {
            let column = &draft.dataset.columns[position];
            let is_after_first = position > turned[0];
            let words = wording::name_parts(&column.name.to_lowercase());
            let reason = if !column.data_type.is_number() {
                None
            } else if turned.len() > 1 && equals(draft, position, &sums)? {
                Some("it totals the turned columns")
            } else if all[position].is_some() {
                Some("it is a period of another length")
            } else if is_after_first && turned.last().is_some_and(|last| position < *last) {
                let next = turned.partition_point(|other| *other < position);
                if fills_a_gap(&periods, next) {
                    return unfit(format!(
                        "“{}” stands where a period is missing, but its name cannot be read as one. \
                         Rename it like “{}”, or name the columns to turn.",
                        column.name,
                        name(turned[next])
                    ));
                }
                Some("it stands among the turned columns but is not one of their periods")
            } else {
                let is_summary = is_after_first && words.iter().any(|word| SUMMARIES.contains(&word.as_str()));
                is_summary.then_some("its name says that it sums up the turned columns")
            };
            let Some(reason) = reason else {
                kept.push(position);
                continue;
            };
            let sum = figures(draft, position)?.into_iter().sum();
            notes.push(format!(
                "“{}” is left out, because {reason}. Its values add up to {}.",
                column.name,
                NumberFormat::Plain.full(sum)
            ));
        }
        Ok(Self { turned, periods: Some(periods), kept, notes })
    }
}

/// Whether the period at `next` is further from the one before it than the closest two are.
fn fills_a_gap(periods: &[Period], next: usize) -> bool {
    let months = |pair: &[Period]| {
        let [a, b] = [pair[0].start, pair[1].start].map(|start| start.year() * 12 + start.month() as i32);
        a.abs_diff(b)
    };
    let step = periods.windows(2).map(months).min().unwrap_or_default();
    match periods[0].kind {
        Kind::Year | Kind::Quarter | Kind::Month => months(&periods[next - 1..]) > step,
        // December is followed by January.
        Kind::QuarterOfYear | Kind::MonthOfYear => {
            months(&periods[next - 1..]) > step && months(&periods[next - 1..]) + step != 12
        }
        Kind::Day => false,
    }
}

/// By each column's name, else by the one it had in the file.
fn periods(draft: &Draft) -> Vec<Option<Period>> {
    let columns = draft.dataset.columns.iter();
    let now = heading::periods(&columns.clone().map(|column| column.name.as_str()).collect::<Vec<_>>());
    let before = heading::periods(&columns.map(|column| column.original_name()).collect::<Vec<_>>());
    now.into_iter().zip(before).map(|(now, before)| now.or(before)).collect()
}

/// A column's numbers, with zero for a blank. Of a table in a database there is only their total.
fn figures(draft: &Draft, position: usize) -> Result<Vec<f64>, Fault> {
    if draft.remote.is_some() {
        return Ok(vec![draft.dataset.columns[position].profile.sum.unwrap_or_default()]);
    }
    Ok(draft.cells[position].cast(&DataType::Float64)?.f64()?.iter().map(Option::unwrap_or_default).collect())
}

fn row_sums(draft: &Draft, turned: &[usize]) -> Result<Vec<f64>, Fault> {
    let mut sums = Vec::new();
    for &position in turned.iter().filter(|&&at| draft.cells[at].dtype().is_primitive_numeric()) {
        let figures = figures(draft, position)?;
        sums.resize(figures.len(), 0.0);
        sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure);
    }
    Ok(sums)
}

fn equals(draft: &Draft, position: usize, sums: &[f64]) -> Result<bool, Fault> {
    let agrees = |(figure, sum): (f64, &f64)| (figure - sum).abs() <= 1e-6 * sum.abs();
    Ok(sums.iter().any(|sum| *sum != 0.0) && figures(draft, position)?.into_iter().zip(sums).all(agrees))
}
