//! Finds a number of each row, such as a discount or an age, with which a rate steadily rises or falls.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{Calculation, Clause, Column, Dimension, Figure, Having, Kind, Measure, Relation, Threshold};

use super::breakdowns::least_rows;
use super::probe::Probe;
use super::story::Panel;
use crate::builtin::schema::names::in_words_of;
use crate::builtin::schema::{columns, measures, scales};
use crate::builtin::widget::outline::Look;
use crate::showing::rows_behind;

const MOST_TRIALS: usize = 8;
const BANDS: f64 = 7.0;
/// With more of the rows in one band, the slope is that of a few strays.
const MOST_IN_ONE: f64 = 0.75;
/// The correlation of the bands' rates with their places, weighted by their rows.
const LEAST_STEADINESS: f64 = 0.85;
/// The chi-square of the slope. Chance passes it about once in ten thousand trials.
const LEAST_EVIDENCE: f64 = 15.0;
/// Past this share of a rate's variance, the number is the outcome under another name.
const MOST_EXPLAINED: f64 = 0.4;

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
    let rows = Measure { name: "Rows".to_owned(), ..rows_behind(rate) };
    let mut best: Option<(f64, Dimension, bool)> = None;
    for column in probe.own().filter(is_open).take(if least > 1.0 { MOST_TRIALS } else { 0 }) {
        let by = scales::bins(column, BANDS);
        let mut trial = probe.query(vec![by.clone()], vec![rate.clone(), rows.clone()]);
        trial.filters.extend(period.cloned().map(Into::into));
        let Ok(table) = probe.tables.query(&trial).await else { continue };
        let bands = table.rows.iter().filter_map(|row| Some([row[0].as_f64()?, row[1].as_f64()?, row[2].as_f64()?]));
        let bands: Vec<[f64; 3]> = bands.filter(|band| band[2] >= least).collect();
        if let Some(evidence) = evidence(rate, &bands).filter(|it| best.as_ref().is_none_or(|best| *it > best.0)) {
            best = Some((evidence, by, bands.len() < table.rows.len()));
        }
    }
    let (_, by, has_small_bands) = best?;
    let name = in_words_of(dataset, by.column());
    let mut query = probe.query(vec![by], vec![rate.clone()]);
    let enough = Having { of: Figure::Hidden(rows.into()), is: Relation::AtLeast, than: Threshold::Number(least) };
    query.having.extend(has_small_bands.then_some(enough));
    let reason = format!("{} moves steadily with {name}, by more than chance would have it.", rate.name);
    let panel = Panel::new(query, Look { kind: Some(Kind::Bar), ..Look::default() }, reason);
    Some(panel.titled(capitalised(&format!("{} by {name}", measures::noun(rate)))))
}

/// Each band is its lower edge, its rate and its rows.
fn evidence(rate: &Measure, bands: &[[f64; 3]]) -> Option<f64> {
    let rows: f64 = bands.iter().map(|band| band[2]).sum();
    let mean = |of: &dyn Fn(&[f64; 3]) -> f64| bands.iter().map(|band| of(band) * band[2]).sum::<f64>() / rows;
    let centre = [0, 1].map(|at| mean(&|band| band[at]));
    let moment = |one: usize, other: usize| mean(&|band| (band[one] - centre[one]) * (band[other] - centre[other]));
    let along = moment(0, 1).powi(2) / moment(0, 0);
    let is_of_rows = rate.calculation.parts().iter().all(|part| matches!(part, Calculation::Rows { .. }));
    // The scatter of single rows is known for a share of rows. For a ratio of totals, this is a cautious one.
    let scatter = if is_of_rows { centre[1] * (1.0 - centre[1]) } else { centre[1].abs().max(0.25).powi(2) };
    let is_spread = bands.len() > 3 && bands.iter().all(|band| band[2] < MOST_IN_ONE * rows);
    let is_steady = is_spread && along >= LEAST_STEADINESS.powi(2) * moment(1, 1);
    let is_restated = is_of_rows && moment(1, 1) > MOST_EXPLAINED * scatter;
    Some(rows * along / scatter).filter(|evidence| is_steady && !is_restated && *evidence >= LEAST_EVIDENCE)
}
