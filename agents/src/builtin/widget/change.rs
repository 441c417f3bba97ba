//! Follows requests for growth, differences and running totals.

use std::ops::Bound;

use chalkline_spec::wording::capitalised;
use chalkline_spec::{
    Calculation, Clause, Column, Condition, Dataset, Dimension, Grain, Lag, Measure, NumberFormat, Operator,
    QueryColumn, RowValue, Test, Transform, Value,
};
use chrono::{Datelike, Days, Months, NaiveDate};

use super::chart;
use super::outline::Outline;
use crate::builtin::schema::{Refusal, columns, measures, scales};

/// Data may stop this many days short of a period's end, and the period still count as whole.
const SLACK: i64 = 5;

#[derive(Clone, Copy)]
struct Period {
    grain: Grain,
    start: NaiveDate,
}

/// A measure under a condition, with the condition in words.
type Side = (Calculation, String);

/// Makes the outline show a change: along its periods, or between two periods, columns or values.
pub fn settle(
    dataset: &Dataset,
    outline: &mut Outline,
    time: Option<&Column>,
    against: Option<Grain>,
    relative: bool,
    is_amendment: bool,
) -> Result<(), Refusal> {
    let named = time.and_then(|time| {
        outline
            .filters
            .iter()
            .enumerate()
            .find_map(|(place, condition)| Some((place, periods(condition.clause()?, time)?)))
    });
    let has_time = outline.groupings.iter().any(|grouping| chart::is_time(dataset, grouping));
    if !has_time
        && against.is_none()
        && (between_columns(outline, relative) || named.is_none() && between_values(outline, relative))
    {
        return Ok(());
    }
    let time = time.ok_or_else(|| {
        format!("{} has no column of dates to measure a change over. Name two columns to compare", dataset.name)
    })?;
    if has_time || named.is_none() && outline.groupings.is_empty() {
        along_time(outline, time, against, relative, has_time)?;
        if let Some(years) = outline.groupings.iter_mut().find(|by| **by == Dimension::of(&time.name)) {
            outline.columns.extend(years_as_periods(years, time));
        }
        if outline.groupings.is_empty() && !is_amendment {
            let is_long = columns::days(time).is_some_and(|[first, last]| (last - first).num_days() > 730);
            let is_yearly = time.data_type.is_date() && (against == Some(Grain::Year) || is_long);
            outline.groupings.push(if is_yearly {
                Dimension::period(&time.name, Grain::Year)
            } else {
                scales::over_time(time, &[])
            });
        }
        return Ok(());
    }
    // "month on month in 2024" runs through the year.
    if against.is_some_and(|grain| {
        named.iter().flat_map(|(_, periods)| periods).any(|period| grain < period.grain)
            || named.is_none() && grain < Grain::Year
    }) {
        return along_time(outline, time, against, relative, has_time);
    }
    let named = named.map(|(place, periods)| (outline.filters.remove(place), periods).1).unwrap_or_default();
    if outline.filters.iter().any(|condition| condition.is_on(&time.name)) {
        return Err("It is not clear which two periods to compare. Say, for example, “2024 vs 2023”".to_owned());
    }
    between_periods(outline, time, &named, against, relative)
}

/// A change runs along periods, so a grouping by a column of years becomes one by their first days, which this gives.
pub fn years_as_periods(grouping: &mut Dimension, time: &Column) -> Option<QueryColumn> {
    if time.data_type.is_date() {
        return None;
    }
    let name = format!("Start of {}", time.name);
    let of = RowValue::Column(time.name.clone()).into();
    *grouping = Dimension::period(&name, Grain::Year);
    Some(QueryColumn { name, value: RowValue::Start { of, grain: Grain::Year, calendar: Default::default() } })
}

fn along_time(
    outline: &mut Outline,
    time: &Column,
    against: Option<Grain>,
    relative: bool,
    has_time: bool,
) -> Result<(), Refusal> {
    let own = outline
        .groupings
        .iter()
        .find_map(|by| if let Dimension::Period { grain, .. } = by { Some(*grain) } else { None });
    match against.filter(|grain| *grain != Grain::Year) {
        Some(grain) if !has_time && time.data_type.is_date() => {
            outline.groupings.push(Dimension::period(&time.name, grain))
        }
        Some(grain) if own != Some(grain) => {
            return Err(format!("A change on the previous {0} needs figures by {0}. Ask for it by {0}", grain.noun()));
        }
        Some(_) | None => {}
    }
    let against = if against == Some(Grain::Year) { Lag::PreviousYear } else { Lag::PreviousPeriod };
    outline.look.transform = Some(Transform::Change { against, relative });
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
    outline: &mut Outline,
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
        outline.guesses.push(format!(
            "The data ends on {}, so {recent_name} is set against the same days of {earlier_name}.",
            Grain::Day.label(last)
        ));
    }
    if (first - earlier.start).num_days() > SLACK {
        outline
            .guesses
            .push(format!("The data starts on {}, so it covers only part of {earlier_name}.", Grain::Day.label(first)));
    }
    let clause = |period: Period| match (time.data_type.is_date(), is_cut) {
        (false, _) => Clause::one_of(Dimension::of(&time.name), vec![Value::Int(period.start.year().into())]),
        (true, false) => Clause::one_of(Dimension::period(&time.name, grain), vec![Value::Date(period.start)]),
        (true, true) => Clause::days(&time.name, Some(period.start), same_day(last, recent.start, period)),
    };
    if outline.measures.is_empty() {
        return Err("Name what to compare between the two periods".to_owned());
    }
    for measure in &mut outline.measures {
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
fn between_columns(outline: &mut Outline, relative: bool) -> bool {
    let mut pair = outline.measures.clone();
    let years: Option<Vec<i32>> = pair.iter().map(|measure| columns::year_in(&measure.name)).collect();
    if pair.len() != 2 || years.is_none() && relative {
        return false;
    }
    if years.is_some_and(|years| years[0] < years[1]) {
        pair.reverse();
    }
    let [new, old] = [0, 1].map(|index| (pair[index].calculation.clone(), measures::noun(&pair[index])));
    let name = format!("{} vs {}", capitalised(&new.1), old.1);
    outline.measures = vec![Measure { name, ..difference(&pair[0], new, old, relative) }];
    true
}

/// "the difference in sales between East and West".
fn between_values(outline: &mut Outline, relative: bool) -> bool {
    let pair = |(place, condition): (usize, &Condition)| {
        Some((place, condition.clause()?.test.listed().filter(|keys| keys.len() == 2)?.to_vec()))
    };
    let Some((place, keys)) =
        outline.filters.iter().enumerate().find_map(pair).filter(|_| !outline.measures.is_empty())
    else {
        return false;
    };
    let Condition::Clause(Clause { field, .. }) = outline.filters.remove(place) else { return false };
    outline.groupings.retain(|grouping| *grouping != field);
    for measure in &mut outline.measures {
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
        Transform::Moving { periods, summed, .. } => (
            format!("{periods}-{} moving {} of {noun}", along.noun(), if summed { "total" } else { "average" }),
            measure.format.clone(),
        ),
        Transform::ToDate { grain } => (format!("{}, {} to date", measure.name, grain.noun()), measure.format.clone()),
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
