use chalkline_spec::{Clause, Grain, Measure, Query};
use chrono::{Datelike, NaiveDate};

use crate::folder::{column_of, period};

fn days(first: &str, last: &str, keep: impl Fn(&NaiveDate) -> bool) -> Vec<String> {
    let [first, last] = [first, last].map(|day| day.parse::<NaiveDate>().unwrap());
    first.iter_days().take_while(|day| *day <= last).filter(keep).map(|day| day.to_string()).collect()
}

fn partial(cells: &[String], grain: Grain, filters: Vec<Clause>) -> Vec<String> {
    let data = column_of("day", cells);
    let filters = filters.into_iter().map(Into::into).collect();
    let query = Query { filters, ..data.query([period("day", grain)], [Measure::row_count()]) };
    data.answer(&query).partial.iter().map(|start| grain.label(start.as_date().unwrap())).collect()
}

#[test]
fn daily_data_marks_the_periods_where_it_starts_and_stops() {
    let cells = days("2024-01-10", "2024-03-30", |_| true);
    assert_eq!(partial(&cells, Grain::Month, vec![]), ["January 2024", "March 2024"]);
    assert!(partial(&cells, Grain::Day, vec![]).is_empty());
    assert!(partial(&days("2024-01-01", "2024-03-31", |_| true), Grain::Month, vec![]).is_empty());
}

#[test]
fn monthly_data_covers_whole_months() {
    let cells = days("2023-01-01", "2024-05-01", |day| day.day() == 1);
    assert!(partial(&cells, Grain::Month, vec![]).is_empty());
    assert_eq!(partial(&cells, Grain::Quarter, vec![]), ["Q2 2024"]);
    assert_eq!(partial(&cells, Grain::Year, vec![]), ["2024"]);
}

#[test]
fn sparse_data_may_lack_a_few_days() {
    let is_working_day = |day: &NaiveDate| day.weekday().number_from_monday() <= 5;
    assert!(partial(&days("2024-01-02", "2024-03-29", is_working_day), Grain::Month, vec![]).is_empty());
    assert_eq!(partial(&days("2024-01-02", "2024-03-15", is_working_day), Grain::Month, vec![]), ["March 2024"]);
    assert!(partial(&days("2024-01-05", "2024-04-26", |day| day.ordinal() % 7 == 5), Grain::Month, vec![]).is_empty());
}

#[test]
fn a_filter_cuts_a_period_to_the_day() {
    let cells = days("2024-01-01", "2024-06-30", |day| day.ordinal() % 3 == 1);
    let between = |first: &str, last: &str| vec![Clause::days("day", first.parse().ok(), last.parse().ok())];
    assert_eq!(partial(&cells, Grain::Month, between("2024-02-02", "2024-04-29")), ["February 2024", "April 2024"]);
    assert!(partial(&cells, Grain::Month, between("2024-02-01", "2024-04-30")).is_empty());
}
