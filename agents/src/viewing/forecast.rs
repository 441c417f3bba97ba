//! Forecasts a line's whole periods: the seasons are taken out, two methods are averaged, and the seasons go back in.

mod seasons;

use augurs_core::{Fit, Predict};
use augurs_ets::AutoETS;
use chalkline_spec::wording::counted;
use chalkline_spec::{Dimension, Forecast, ForecastPoint, Grain, Table, Value, Widget};

use self::seasons::Seasons;

const LEVEL: f64 = 0.8;
/// A model's own interval takes its form and its seasons as certain, and so is too narrow.
const WIDENING: f64 = 1.2;
/// Older periods say little of the next ones, and slow the fit.
const MOST_HISTORY: usize = 400;

/// The periods in a cycle, and the fewest to forecast from. For most that is two cycles, to tell a season from a trend.
fn cycle_and_least(grain: Grain) -> (usize, usize) {
    match grain {
        Grain::Day => (7, 28),
        Grain::Week => (52, 26),
        Grain::Month => (12, 24),
        Grain::Quarter => (4, 12),
        Grain::Year => (1, 10),
    }
}

/// The error reads on from "No forecast:".
pub(crate) fn of(widget: &Widget, table: &Table, ahead: u16) -> Result<Forecast, String> {
    let ([Dimension::Period { grain, calendar, .. }], [measure]) =
        (&widget.query.dimensions[..], &widget.query.measures[..])
    else {
        return Err("it needs one measure over time, with no other grouping".to_owned());
    };
    let period = |row: &Vec<Value>| Some((row.first()?.as_date()?, row.get(1)?.as_f64()));
    let mut periods: Vec<_> =
        table.rows.iter().filter(|row| !table.partial.contains(&row[0])).filter_map(period).collect();
    periods.sort_by_key(|(start, _)| *start);
    let periods = &periods[periods.len().saturating_sub(MOST_HISTORY)..];
    let (noun, (cycle, least), ahead) = (grain.noun(), cycle_and_least(*grain), usize::from(ahead.max(1)));
    let known = periods.iter().filter(|(_, value)| value.is_some()).count();
    if known < least {
        let has = counted(known, &format!("whole {noun}"));
        return Err(format!(
            "it needs at least {least} whole {noun}s of history, and there {} {has}",
            if known == 1 { "is" } else { "are" }
        ));
    }
    let is_unbroken = periods.windows(2).all(|pair| calendar.next(*grain, pair[0].0) == Some(pair[1].0));
    if !is_unbroken || table.is_cut_short() || !measure.calculation.is_additive() && known * 10 < periods.len() * 9 {
        return Err(format!("too many {noun}s have no value"));
    }
    if ahead * 2 > periods.len() {
        return Err(format!("{} of history reach at most {} ahead", counted(periods.len(), noun), periods.len() / 2));
    }
    // A period with no rows adds up to nothing. For an average, the one before is the best guess.
    let first = periods.iter().find_map(|(_, value)| *value).unwrap_or_default();
    let fill = |last: &mut f64, (_, value): &(_, Option<f64>)| {
        *last = value.unwrap_or(if measure.calculation.is_additive() { 0.0 } else { *last });
        Some(*last)
    };
    let history: Vec<f64> = periods.iter().scan(first, fill).collect();
    let tested = ahead.max(cycle.clamp(3, 12)).min(history.len() / 3);
    let (past, held_back) = history.split_at(history.len() - tested);
    let (Some(trial), Some(future)) = (predict(past, cycle, tested), predict(&history, cycle, ahead)) else {
        return Err("no model fits these values".to_owned());
    };
    let missed: f64 = trial.iter().zip(held_back).map(|([value, ..], outcome)| (value - outcome).abs()).sum();
    let error = if missed == 0.0 { 0.0 } else { missed / held_back.iter().map(|outcome| outcome.abs()).sum::<f64>() };
    if error > 1.0 {
        return Err(format!(
            "tried on the last {}, it missed by more than the values themselves",
            counted(tested, noun)
        ));
    }
    let starts =
        std::iter::successors(periods.last().map(|last| last.0), |start| calendar.next(*grain, *start)).skip(1);
    let points = starts.zip(future).map(|(start, [value, low, high])| ForecastPoint { start, value, low, high });
    Ok(Forecast { points: points.collect(), level: LEVEL, error, tested: tested as u32 })
}

/// For each period ahead: the value, and the ends of its range.
fn predict(history: &[f64], cycle: usize, ahead: usize) -> Option<Vec<[f64; 3]>> {
    let seasons = Seasons::of(history, cycle);
    let plain: Vec<f64> = history.iter().enumerate().map(|(at, value)| seasons.remove(at, *value)).collect();
    let size = plain.iter().map(|value| value.abs()).fold(0.0, f64::max);
    let is_flat = plain.iter().all(|value| (value - plain[0]).abs() <= 1e-9 * size);
    let (smoothed, margins) = if is_flat {
        (vec![plain[0]; ahead], vec![0.0; ahead])
    } else {
        let scaled: Vec<f64> = plain.iter().map(|value| value / size * 100.0).collect();
        let smoothed = AutoETS::new(1, "AZN").ok()?.fit(&scaled).ok()?.predict(ahead, LEVEL).ok()?;
        let (points, ends) = (smoothed.point, smoothed.intervals?);
        let margins =
            ends.upper.iter().zip(&ends.lower).map(|(high, low)| (high - low) / 2.0 * size / 100.0 * WIDENING);
        (points.iter().map(|point| point * size / 100.0).collect(), margins.collect())
    };
    let floor = if history.iter().all(|value| *value >= 0.0) { 0.0 } else { f64::MIN };
    let each = theta(&plain, ahead).into_iter().zip(smoothed).zip(margins).enumerate().map(
        |(step, ((one, other), margin))| {
            [0.0, -margin, margin]
                .map(|offset| seasons.restore(history.len() + step, one.midpoint(other) + offset).max(floor))
        },
    );
    Some(each.collect::<Vec<_>>()).filter(|all| all.iter().flatten().all(|number| number.is_finite()))
}

/// The Theta method (Assimakopoulos and Nikolopoulos, 2000): a smoothed level, which drifts at half the long-run slope.
fn theta(values: &[f64], ahead: usize) -> Vec<f64> {
    let count = values.len() as f64;
    let centred = |at: usize| at as f64 - (count - 1.0) / 2.0;
    let slope = values.iter().enumerate().map(|(at, value)| centred(at) * value).sum::<f64>()
        / (0..values.len()).map(|at| centred(at).powi(2)).sum::<f64>();
    let smooth = |weight: f64| {
        let step = |(level, errors): (f64, f64), value: &f64| {
            (level + weight * (value - level), errors + (value - level).powi(2))
        };
        // Smoothing backwards first finds the level to start from.
        let (start, _) = values.iter().rev().fold((values[values.len() - 1], 0.0), step);
        let (level, errors) = values.iter().fold((start, 0.0), step);
        (errors, level, weight)
    };
    let fits = (2..=50).map(|step| smooth(f64::from(step) / 50.0));
    let (_, level, weight) = fits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    (0..ahead).map(|step| level + slope / 2.0 * (step as f64 + (1.0 - (1.0 - weight).powf(count)) / weight)).collect()
}
