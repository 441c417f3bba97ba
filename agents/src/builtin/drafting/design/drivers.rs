//! Finds a number of each row, such as a discount or an age, with which a rate steadily rises or falls.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Calculation, Case, Clause, Column, Condition, Dimension, Kind, Measure, NumberFormat, Orientation, QueryColumn,
    Relation, RowValue, Sort,
};

use super::breakdowns::least_rows;
use super::probe::Probe;
use super::story::Panel;
use crate::builtin::schema::names::in_words_of;
use crate::builtin::schema::reshapings::unused_column;
use crate::builtin::schema::{columns, measures, scales};
use crate::builtin::widget::outline::Look;
use crate::viewing::showing::rows_behind;

const MOST_TRIALS: usize = 8;
const STEPS: f64 = 15.0;
/// Of the rows, in one band.
const LEAST_IN_ONE: f64 = 0.08;
/// With more of the rows in one band, the slope is that of a few strays.
const MOST_IN_ONE: f64 = 0.75;
/// The correlation of the bands' rates with their places, weighted by their rows.
const LEAST_STEADINESS: f64 = 0.85;
/// The chi-square of the slope. Chance passes it about once in ten thousand trials.
const LEAST_EVIDENCE: f64 = 15.0;
/// Past this share of a rate's variance, the number is the outcome under another name.
const MOST_EXPLAINED: f64 = 0.4;

/// Its lower edge, its rate and its rows.
type Band = [f64; 3];

pub async fn panel(probe: &Probe<'_>, rate: &Measure, period: Option<&Clause>) -> Option<Panel> {
    let (dataset, least) = (probe.dataset, least_rows(probe.dataset));
    let is_open = |column: &&Column| {
        columns::is_quantity(column)
            && (columns::is_averaged(column) || !columns::is_money(column))
            && column.profile.distinct > 7
            && column.profile.nulls == 0
            && column.meaning.place.is_none()
            && !rate.calculation.columns().contains(&column.name.as_str())
    };
    let mut best: Option<(f64, &Column, Vec<f64>)> = None;
    for column in probe.own().filter(is_open).take(if least > 1.0 { MOST_TRIALS } else { 0 }) {
        let mut trial = probe.query(vec![scales::bins(column, STEPS)], vec![rate.clone(), rows_behind(rate)]);
        trial.filters.extend(period.cloned().map(Into::into));
        let Ok(table) = probe.tables.query(&trial).await else { continue };
        let steps = table.rows.iter().filter_map(|row| Some([row[0].as_f64()?, row[1].as_f64()?, row[2].as_f64()?]));
        let bands = merged(&steps.collect::<Vec<Band>>(), least);
        if let Some(evidence) = evidence(rate, &bands).filter(|it| best.as_ref().is_none_or(|best| *it > best.0)) {
            best = Some((evidence, column, bands[1..].iter().map(|band| (band[0] * 1e9).round() / 1e9).collect()));
        }
    }
    let (_, column, edges) = best?;
    let name = in_words_of(dataset, &column.name);
    let bands = QueryColumn {
        name: unused_column(dataset, &capitalised(&format!("{name} band"))),
        value: banded(column, &edges),
    };
    let mut query = probe.query(vec![Dimension::of(&bands.name)], vec![rate.clone()]);
    query.columns.push(bands);
    let reason = format!("{} moves steadily with {name}, by more than chance would have it.", rate.name);
    let look = Look {
        kind: Some(Kind::Bar),
        sort: Some(Sort::KeysAscending),
        orientation: (edges.len() > 4).then_some(Orientation::Horizontal),
        ..Look::default()
    };
    Some(Panel::new(query, look, reason).titled(capitalised(&format!("{} by {name}", measures::noun(rate)))))
}

/// Joins neighbouring steps until each band has rows enough, so that no row is left out.
fn merged(steps: &[Band], least: f64) -> Vec<Band> {
    let enough = least.max(steps.iter().map(|step| step[2]).sum::<f64>() * LEAST_IN_ONE);
    let join = |band: &mut Band, [_, rate, rows]: Band| {
        *band = [band[0], (band[1] * band[2] + rate * rows) / (band[2] + rows), band[2] + rows];
    };
    let mut bands: Vec<Band> = Vec::new();
    for step in steps {
        match bands.last_mut().filter(|band| band[2] < enough) {
            Some(band) => join(band, *step),
            None => bands.push(*step),
        }
    }
    if let Some((rest, band)) = bands.pop_if(|last| last[2] < enough).zip(bands.last_mut()) {
        join(band, rest);
    }
    bands
}

/// "Under 10", "10 to under 25", "25 or more".
fn banded(column: &Column, edges: &[f64]) -> RowValue {
    let is_fraction = column.profile.min.as_f64() >= Some(0.0) && column.profile.max.as_f64() <= Some(1.0);
    let format = if is_fraction && !matches!(column.format, NumberFormat::Currency(_) | NumberFormat::Unit(_)) {
        &NumberFormat::Percent
    } else {
        &column.format
    };
    let case = |(place, edge): (usize, &f64)| {
        let (left, right) = (RowValue::Column(column.name.clone()), RowValue::Number(*edge));
        let from = place.checked_sub(1).map_or("Under".to_owned(), |before| format.exact(edges[before]) + " to under");
        let then = RowValue::Text(format!("{from} {}", format.exact(*edge)));
        Case { when: Condition::Compare { left, is: Relation::Less, right }, then }
    };
    let otherwise = edges.last().map(|last| RowValue::Text(format.exact(*last) + " or more").into());
    RowValue::Cases { cases: edges.iter().enumerate().map(case).collect(), otherwise }
}

fn evidence(rate: &Measure, bands: &[Band]) -> Option<f64> {
    // Their places stand for their edges, which a long tail would spread unevenly.
    let bands: Vec<Band> = (0_u8..).zip(bands).map(|(place, band)| [place.into(), band[1], band[2]]).collect();
    let rows: f64 = bands.iter().map(|band| band[2]).sum();
    let mean = |of: &dyn Fn(&Band) -> f64| bands.iter().map(|band| of(band) * band[2]).sum::<f64>() / rows;
    let centre = [0, 1].map(|at| mean(&|band| band[at]));
    let moment = |one: usize, other: usize| mean(&|band| (band[one] - centre[one]) * (band[other] - centre[other]));
    let along = moment(0, 1).powi(2) / moment(0, 0);
    let is_of_rows = rate.calculation.parts().iter().all(|part| matches!(part, Calculation::Rows { .. }));
    // The scatter of single rows is known for a share of rows. For a ratio of totals, this is a cautious one.
    let scatter = if is_of_rows { centre[1] * (1.0 - centre[1]) } else { centre[1].abs().max(0.25).powi(2) };
    let is_spread = bands.len() > 3 && bands.iter().all(|band| band[2] < MOST_IN_ONE * rows);
    let is_steady = is_spread && along >= LEAST_STEADINESS.powi(2) * moment(1, 1);
    // A band in which it never happens, or always does, is one that the outcome itself decides.
    let is_decided =
        bands.iter().any(|band| [0.0, 1.0].contains(&band[1]) && (band[1] - centre[1]).abs() * band[2] > 5.0);
    let is_restated = is_of_rows && (is_decided || moment(1, 1) > MOST_EXPLAINED * scatter);
    Some(rows * along / scatter).filter(|evidence| is_steady && !is_restated && *evidence >= LEAST_EVIDENCE)
}
