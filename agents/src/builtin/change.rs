//! Follows requests for growth, differences and running totals.

use std::ops::Bound;

use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Calculation, Clause, Column, Dimension, Grain, Lag, Measure, NumberFormat, Operator, Test, Transform, Value,
};
use chrono::{Datelike, Days, Months, NaiveDate};

use super::cue::{Cue, Movement};
use super::reading::{Reading, Refusal};
use super::sentence::Sentence;
use super::{chart, columns, dates, measures};

/// Data may stop this many days short of a period's end, and the period still count as whole.
const SLACK: i64 = 5;

#[derive(Clone, Copy)]
struct Period {
    grain: Grain,
    start: NaiveDate,
}

/// A measure under a condition, with the condition in words.
type Side = (Calculation, String);

pub fn movements(sentence: &Sentence) -> Vec<Movement> {
    let cues = sentence.pieces.iter().filter_map(|piece| piece.cue());
    cues.filter_map(|cue| if let Cue::Movement(movement) = cue { Some(movement) } else { None }).collect()
}

pub fn settle(sentence: &Sentence, reading: &mut Reading) -> Result<(), Refusal> {
    let (dataset, movements) = (sentence.catalogue.dataset, movements(sentence));
    if movements.is_empty() {
        return Ok(());
    }
    if movements.contains(&Movement::Running) {
        reading.look.transform = Some(Transform::RunningTotal);
        return if movements.len() > 1 || reading.look.share {
            Err("A running total cannot also be a change or a share. Ask for one".to_owned())
        } else {
            Ok(())
        };
    }
    let relative = std::mem::take(&mut reading.look.share)
        || movements.contains(&Movement::Growth)
        || !movements.contains(&Movement::Difference);
    let against =
        movements.iter().find_map(|movement| if let Movement::Against(grain) = movement { *grain } else { None });
    let time = dates::time_column(sentence);
    let named = time.and_then(|time| {
        reading.filters.iter().enumerate().find_map(|(place, clause)| Some((place, periods(clause, time)?)))
    });
    if let Some((place, _)) = named.as_ref().filter(|(_, periods)| periods.len() == 2)
        && matches!(reading.filters[*place].test, Test::OneOf(_))
    {
        let field = reading.filters[*place].field.clone();
        reading.groupings.retain(|grouping| *grouping != field);
    }
    let has_time = reading.groupings.iter().any(|grouping| chart::is_time(dataset, grouping));
    if !has_time
        && against.is_none()
        && (between_columns(reading, relative) || named.is_none() && between_values(reading, relative))
    {
        return Ok(());
    }
    let time = time.ok_or_else(|| {
        format!("{} has no column of dates to measure a change over. Name two columns to compare", dataset.name)
    })?;
    if has_time || reading.measures.is_empty() && named.is_none() || named.is_none() && reading.groupings.is_empty() {
        return along_time(reading, time, against, relative, has_time);
    }
    let named = named.map(|(place, periods)| (reading.filters.remove(place), periods).1).unwrap_or_default();
    if reading.filters.iter().any(|clause| clause.field.column() == time.name) {
        return Err("It is not clear which two periods to compare. Say, for example, “2024 vs 2023”".to_owned());
    }
    between_periods(reading, time, &named, against, relative)
}

fn along_time(
    reading: &mut Reading,
    time: &Column,
    against: Option<Grain>,
    relative: bool,
    has_time: bool,
) -> Result<(), Refusal> {
    let own = reading
        .groupings
        .iter()
        .find_map(|by| if let Dimension::Period { grain, .. } = by { Some(*grain) } else { None });
    match against.filter(|grain| *grain != Grain::Year) {
        Some(grain) if !has_time && time.data_type.is_date() => {
            reading.groupings.push(Dimension::period(&time.name, grain))
        }
        Some(grain) if own != Some(grain) => {
            return Err(format!("A change on the previous {0} needs figures by {0}. Ask for it by {0}", grain.noun()));
        }
        Some(_) | None => {}
    }
    let against = if against == Some(Grain::Year) { Lag::PreviousYear } else { Lag::PreviousPeriod };
    reading.look.transform = Some(Transform::Change { against, relative });
    Ok(())
}

/// The one or two periods that a clause on the time column names, earliest first.
fn periods(clause: &Clause, time: &Column) -> Option<Vec<Period>> {
    let year =
        |key: &Value| Some(Period { grain: Grain::Year, start: NaiveDate::from_ymd_opt(key.as_f64()? as i32, 1, 1)? });
    let mut periods: Vec<Period> = match (&clause.field, &clause.test) {
        _ if clause.field.column() != time.name => return None,
        (Dimension::Period { grain, .. }, Test::OneOf(keys)) => {
            keys.iter().filter_map(Value::as_date).map(|start| Period { grain: *grain, start }).collect()
        }
        (Dimension::Column { .. }, Test::OneOf(keys)) => keys.iter().filter_map(year).collect(),
        (_, Test::Range { from: Bound::Included(from), to: Bound::Included(to) }) => {
            match from.as_date().zip(to.as_date()) {
                Some((first, last)) => {
                    let is_whole = |grain: &Grain| {
                        grain.start(first) == first && grain.end(last) == last && grain.start(last) != first
                    };
                    let grain = [Grain::Year, Grain::Quarter, Grain::Month].into_iter().find(is_whole)?;
                    vec![Period { grain, start: first }, Period { grain, start: grain.start(last) }]
                }
                None => vec![year(from)?, year(to)?],
            }
        }
        _ => return None,
    };
    periods.sort_by_key(|period| period.start);
    matches!(periods.len(), 1 | 2).then_some(periods)
}

fn between_periods(
    reading: &mut Reading,
    time: &Column,
    named: &[Period],
    against: Option<Grain>,
    relative: bool,
) -> Result<(), Refusal> {
    let beyond = || "There are no rows in one of the two periods. Name two that the data covers".to_owned();
    let year = |value: &Value, month, day| NaiveDate::from_ymd_opt(value.as_f64()? as i32, month, day);
    let cadence = time.profile.cadence.filter(|cadence| *cadence > Grain::Week).unwrap_or(Grain::Day);
    let first = time
        .profile
        .min
        .as_date()
        .map(|day| cadence.start(day))
        .or_else(|| year(&time.profile.min, 1, 1))
        .ok_or_else(beyond)?;
    let last = time
        .profile
        .max
        .as_date()
        .map(|day| cadence.end(day))
        .or_else(|| year(&time.profile.max, 12, 31))
        .ok_or_else(beyond)?;
    let grain = against.unwrap_or(Grain::Year);
    let recent = named.last().copied().unwrap_or(Period { grain, start: grain.start(last) });
    let before = match (named, against) {
        ([earlier, _], _) => Some(earlier.start),
        (_, Some(Grain::Year)) => recent.start.checked_sub_months(Months::new(12)),
        (_, Some(grain)) if grain != recent.grain => {
            return Err("The two periods are of different lengths. Name two alike".to_owned());
        }
        _ => recent.start.pred_opt(),
    };
    let earlier = Period { start: recent.grain.start(before.ok_or_else(beyond)?), ..recent };
    let grain = recent.grain;
    if recent.start > last || grain.end(earlier.start) < first {
        return Err(beyond());
    }
    if !time.data_type.is_date() && grain != Grain::Year {
        return Err(format!("{} holds whole years. Compare two years", time.name));
    }
    let is_cut = (grain.end(recent.start) - last).num_days() > if grain > Grain::Week { SLACK } else { 0 };
    let (recent_name, earlier_name) = (grain.label(recent.start), grain.label(earlier.start));
    if is_cut {
        reading.guesses.push(format!(
            "The data ends on {}, so {recent_name} is set against the same days of {earlier_name}.",
            Grain::Day.label(last)
        ));
    }
    if (first - earlier.start).num_days() > SLACK {
        reading
            .guesses
            .push(format!("The data starts on {}, so it covers only part of {earlier_name}.", Grain::Day.label(first)));
    }
    let clause = |period: Period| match (time.data_type.is_date(), is_cut) {
        (false, _) => Clause::one_of(Dimension::of(&time.name), vec![Value::Int(period.start.year().into())]),
        (true, false) => Clause::one_of(Dimension::period(&time.name, grain), vec![Value::Date(period.start)]),
        (true, true) => Clause::days(&time.name, Some(period.start), same_day(last, recent.start, period)),
    };
    if reading.measures.is_empty() {
        return Err("Name what to compare between the two periods".to_owned());
    }
    for measure in &mut reading.measures {
        let side = |period, name: &String| (measure.calculation.clone().only(&clause(period)), name.clone());
        *measure = difference(measure, side(recent, &recent_name), side(earlier, &earlier_name), relative);
    }
    Ok(())
}

/// The day that lies as far into `period` as `day` does into the one from `start`.
fn same_day(day: NaiveDate, start: NaiveDate, period: Period) -> Option<NaiveDate> {
    let months = |date: NaiveDate| date.year() * 12 + date.month0() as i32;
    match period.grain {
        Grain::Day | Grain::Week => period.start.checked_add_days(Days::new((day - start).num_days().try_into().ok()?)),
        Grain::Month | Grain::Quarter | Grain::Year => {
            day.checked_sub_months(Months::new((months(start) - months(period.start)).try_into().ok()?))
        }
    }
}

/// "2023 votes vs 2019 votes", "the difference between price and cost".
fn between_columns(reading: &mut Reading, relative: bool) -> bool {
    let mut pair = reading.measures.clone();
    let years: Option<Vec<i32>> = pair.iter().map(|measure| columns::year_in(&measure.name)).collect();
    if pair.len() != 2 || years.is_none() && relative {
        return false;
    }
    if years.is_some_and(|years| years[0] < years[1]) {
        pair.reverse();
    }
    let [new, old] = [0, 1].map(|index| (pair[index].calculation.clone(), measures::noun(&pair[index])));
    let name = format!("{} vs {}", capitalised(&new.1), old.1);
    reading.measures = vec![Measure { name, ..difference(&pair[0], new, old, relative) }];
    true
}

/// "the difference in sales between East and West".
fn between_values(reading: &mut Reading, relative: bool) -> bool {
    let pair = |(place, clause): (usize, &Clause)| {
        Some((place, clause.test.listed().filter(|keys| keys.len() == 2)?.to_vec()))
    };
    let Some((place, keys)) =
        reading.filters.iter().enumerate().find_map(pair).filter(|_| !reading.measures.is_empty())
    else {
        return false;
    };
    let field = reading.filters.remove(place).field;
    reading.groupings.retain(|grouping| *grouping != field);
    for measure in &mut reading.measures {
        let side = |key: &Value| {
            (measure.calculation.clone().only(&Clause::one_of(field.clone(), vec![key.clone()])), field.label(key))
        };
        *measure = difference(measure, side(&keys[0]), side(&keys[1]), relative);
    }
    true
}

fn difference(measure: &Measure, (new, new_name): Side, (old, old_name): Side, relative: bool) -> Measure {
    let name = format!("Change in {}, {new_name} vs {old_name}", measures::noun(measure));
    let gap = new.combined(Operator::Subtract, old.clone());
    if relative {
        Measure::new(name, gap.divided_by(old), NumberFormat::Percent)
    } else {
        Measure::new(name, gap, measure.format.clone())
    }
}

/// The measure as a running total or a change along the first grouping.
pub fn transformed(measure: &Measure, transform: Transform, along: &Dimension) -> Result<Measure, Refusal> {
    let noun = measures::noun(measure);
    let (name, format) = match transform {
        Transform::RunningTotal if !measure.calculation.is_additive() => {
            return Err(format!(
                "{} does not add up, so it has no running total. Ask for one of a total or a count",
                measure.name
            ));
        }
        Transform::RunningTotal => (format!("Cumulative {noun}"), measure.format.clone()),
        Transform::Moving { .. } | Transform::ToDate { .. } => (measure.name.clone(), measure.format.clone()),
        Transform::Rank { .. } => (measure.name.clone(), NumberFormat::Plain),
        Transform::CumulativeShare { .. } => (measure.name.clone(), NumberFormat::Percent),
        Transform::ShareOfTotal | Transform::ShareWithin { .. } => (format!("Share of {noun}"), NumberFormat::Percent),
        Transform::Change { against, relative } => {
            let period = if against == Lag::PreviousYear { "year".to_owned() } else { along.noun() };
            (
                format!("Change in {noun} on the previous {period}"),
                if relative { NumberFormat::Percent } else { measure.format.clone() },
            )
        }
    };
    Ok(Measure { name, format, transform: Some(transform), ..measure.clone() })
}

/// The name that [`transformed`] started from.
pub fn plain_name(name: &str) -> String {
    let name =
        ["Cumulative ", "Share of ", "Change in "].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    capitalised(name.split(" on the previous ").next().unwrap_or(name))
}
