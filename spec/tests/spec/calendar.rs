use chalkline_spec::{DatePart, Grain};

use crate::day;

#[test]
fn a_period_runs_from_its_first_day_to_its_last() {
    let spans = Grain::ALL.map(|grain| (grain.start(day("2024-02-29")), grain.end(day("2024-02-29"))));
    let expected = [
        ("2024-02-29", "2024-02-29"),
        ("2024-02-26", "2024-03-03"),
        ("2024-02-01", "2024-02-29"),
        ("2024-01-01", "2024-03-31"),
        ("2024-01-01", "2024-12-31"),
    ];
    assert_eq!(spans, expected.map(|(first, last)| (day(first), day(last))));
}

#[test]
fn a_week_may_start_in_the_year_before() {
    assert_eq!(Grain::Week.label(Grain::Week.start(day("2023-01-01"))), "Week of 26 Dec 2022");
}

#[test]
fn date_parts_count_from_monday_and_january() {
    assert_eq!([0, 1, 7, 8].map(|key| DatePart::Weekday.name(key)), [None, Some("Monday"), Some("Sunday"), None]);
    assert_eq!([-1, 1, 12].map(|key| DatePart::MonthOfYear.name(key)), [None, Some("January"), Some("December")]);
}
