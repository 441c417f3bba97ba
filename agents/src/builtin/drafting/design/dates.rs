//! The date of the event, and the period to report on.

use chalkline_spec::{
    Against, Aggregate, Calendar, Clause, Column, DataType, Dataset, Dimension, Grain, Measure, Period, Span, Timeline,
    Value,
};
use chrono::{Datelike, NaiveDate};

use super::probe::Probe;
use super::{amounts, outcomes};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::{columns, measures, prominence};

/// Fewer in a period, and its breakdowns would be chance.
const LEAST_ROWS: f64 = 60.0;
/// Customers are ranked by their orders, and would mostly tie.
const LEAST_ORDERS: f64 = 100.0;
/// A holiday and a weekend may have no rows.
const QUIET_DAYS: i64 = 4;

/// `closed` is how many rows have reached an outcome, where some have not. The date that just those have is its date.
pub fn of_the_event(dataset: &Dataset, closed: Option<f64>) -> Option<&Column> {
    let usual = columns::main_time(dataset).filter(|time| time.profile.distinct > 1)?;
    if usual.synonyms.iter().any(|word| word == columns::TIME) {
        return Some(usual);
    }
    // Where each has a row for every year, the days on which they came and went date none of those rows.
    let is_about_a_member = |it: &Column| {
        !usual.data_type.is_date() && (columns::is(&it.name, Trait::Start) || columns::is(&it.name, Trait::Ending))
    };
    let is_real = |column: &&Column| {
        column.data_type.is_date()
            && !is_about_a_member(column)
            && column.profile.distinct > 1
            && !columns::is(&column.name, Trait::Planned)
            && !columns::is(&column.name, Trait::Clerical)
    };
    let dates: Vec<&Column> = columns::own(dataset).iter().filter(is_real).collect();
    let filled = |column: &Column| (dataset.rows - column.profile.nulls) as f64;
    if let Some(ending) =
        dates.iter().find(|date| closed.is_some_and(|closed| (filled(date) - closed).abs() <= 0.02 * closed))
    {
        return Some(ending);
    }
    let whole = || dates.iter().copied().filter(|date| filled(date) >= 0.9 * dataset.rows as f64);
    let first = if dates.contains(&usual) { usual } else { whole().next().unwrap_or(usual) };
    // A row that was called off has no actual date, and would be in no period.
    let is_complete =
        |it: &&Column| it.data_type.is_date() && it.profile.nulls == 0 && !columns::is(&it.name, Trait::Clerical);
    let is_of_the_same_days = |it: &&Column| {
        let ends = columns::days(it).zip(columns::days(first));
        ends.is_some_and(|(own, other)| (0..2).all(|end| (own[end] - other[end]).num_days().abs() <= 2 * QUIET_DAYS))
    };
    if let Some(complete) = columns::own(dataset)
        .iter()
        .filter(is_complete)
        .find(is_of_the_same_days)
        .filter(|_| first.profile.nulls * 50 > dataset.rows)
    {
        return Some(complete);
    }
    // An extract is cut by the date of its events. That one runs from the start of a quarter to the end of one, or at
    // least does not reach much further back than another, as the date of something behind the events does.
    let length = |column: &Column| columns::days(column).map_or(0, |[first, last]| (last - first).num_days());
    let is_busy = |date: &&Column| {
        date.profile.distinct > 10 && date.profile.distinct * 4 >= dataset.rows.min(length(date) as u64)
    };
    let is_cut_by = |date: &&Column| length(date) * 4 < length(first) && date.profile.min > first.profile.min;
    let starts_before =
        |date: &Column| first.profile.min.as_date() < date.profile.min.as_date().map(|day| Grain::Quarter.start(day));
    let is_window = |date: &&Column| {
        fills_quarters(date) && (starts_before(date) || first.profile.distinct * 10 < date.profile.distinct)
    };
    let others = || whole().filter(is_busy).filter(|_| !fills_quarters(first));
    Some(others().find(is_window).or_else(|| others().find(is_cut_by)).unwrap_or(first))
}

fn fills_quarters(date: &Column) -> bool {
    columns::days(date).is_some_and(|[first, last]| {
        let slack = (first - Grain::Quarter.start(first)).max(Grain::Quarter.end(last) - last);
        slack.num_days() <= QUIET_DAYS
    })
}

/// The latest year against the one before, where the data has both. Otherwise all of it.
///
/// `in_whole_months` is for figures that are set against a monthly budget, which has no part of a month.
pub async fn period(
    probe: &Probe<'_>,
    time: &Column,
    calendar: Calendar,
    today: NaiveDate,
    in_whole_months: bool,
) -> Period {
    let is_fixed =
        probe.scope.iter().any(|clause| probe.dataset.column(clause.field.column()).is_some_and(columns::is_time));
    let Some(timeline) = Timeline::of(time, today, calendar).filter(|_| !is_fixed) else { return Period::ALL_DATES };
    let (now, start) = (timeline.now, calendar.start(Grain::Year, timeline.now));
    let months = (now.year() - start.year()) * 12 + now.month() as i32 - start.month() as i32;
    let year = match in_whole_months && Grain::Month.end(now) != now {
        true => Span::Whole { count: if months == 0 { 12 } else { months as u16 }, grain: Grain::Month },
        false => Span::Latest { grain: Grain::Year },
    };
    let twelve = Span::Whole { count: 12, grain: Grain::Month };
    let spans = if months >= 5 || in_whole_months {
        vec![year, twelve]
    } else {
        [twelve].into_iter().chain((months >= 2).then_some(year)).collect()
    };
    let is_summed_up = probe.dataset.is_summed_up(Some(time));
    let orders = amounts::orders(probe.dataset);
    let least = match () {
        () if orders.is_some() => LEAST_ORDERS,
        () if is_summed_up => 1.0,
        () => LEAST_ROWS,
    };
    for period in spans.into_iter().map(|span| Period { span, against: Against::YearBefore }) {
        let (Some(recent), Some(earlier)) = (timeline.stretch(period.span), timeline.earlier(period)) else { continue };
        let mut fewest = f64::MAX;
        for [first, last] in [recent.days, earlier.days] {
            let mut count = probe.query(Vec::new(), vec![orders.clone().unwrap_or_else(Measure::row_count)]);
            count.filters.push(Clause::days(&time.name, Some(first), Some(last)).into());
            fewest =
                fewest.min(probe.tables.query(&count).await.ok().and_then(|rows| rows.figure()).unwrap_or_default());
        }
        if fewest >= least {
            return period;
        }
    }
    if in_whole_months { Period { span: year, against: Against::YearBefore } } else { Period::ALL_DATES }
}

/// A column of few members, of which a large one has no rows for a third of the time or more. Its coming or going would
/// otherwise read as a trend. With it are the days that all its members cover.
pub async fn unevenly_covered<'a>(probe: &Probe<'a>, time: &Column) -> Option<(&'a Column, Option<Clause>)> {
    let (dataset, [first, last]) = (probe.dataset, columns::days(time)?);
    let ends = [Aggregate::Min, Aggregate::Max].map(|function| measures::literal(dataset, function, time));
    let is_open = |it: &&Column| it.data_type == DataType::Text && it.profile.distinct <= 4 && !outcomes::is_status(it);
    for column in prominence::categories(dataset).into_iter().filter(is_open).take(6) {
        let query = probe.query(vec![Dimension::of(&column.name)], [&ends[..], &[Measure::row_count()]].concat());
        let is_partial = |row: &Vec<Value>| {
            let gap = row[1].as_date().zip(row[2].as_date()).map(|(from, to)| (from - first).max(last - to));
            let is_large = row[3].as_f64() >= Some((dataset.rows as f64 * 0.15).max(LEAST_ROWS));
            !row[0].is_null() && is_large && gap.is_some_and(|gap| gap * 3 >= last - first && gap.num_days() > 20)
        };
        let Some(table) = probe.tables.query(&query).await.ok().filter(|_| probe.scope.is_empty()) else { continue };
        // Where none lasts, as with terms or seasons, they only name the time.
        let lasts = |row: &Vec<Value>| {
            row[1].as_date().zip(row[2].as_date()).is_some_and(|(from, to)| (to - from) * 3 >= (last - first) * 2)
        };
        if table.rows.iter().any(is_partial) && table.rows.iter().any(lasts) {
            let ends = |place: usize| table.rows.iter().filter_map(move |row| row[place].as_date());
            let shared = ends(1).max().zip(ends(2).min()).filter(|(from, to)| from <= to);
            return Some((column, shared.map(|(from, to)| Clause::days(&time.name, Some(from), Some(to)))));
        }
    }
    None
}
