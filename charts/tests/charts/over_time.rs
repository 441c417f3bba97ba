//! Fiscal periods, changes and running totals.

use chalkline_charts::{draw, footnote, grid, legend};
use chalkline_spec::{Calendar, Dimension, Grain, Kind, Lag, Measure, NumberFormat, Table, Transform, Value, Widget};
use chrono::{Month, Weekday};

use crate::fixtures::*;

fn fiscal_ticks(grain: Grain, first: &str, count: usize) -> String {
    let calendar = Calendar { year_start: Month::February, week_start: Weekday::Sun };
    let widget = widget(Kind::Line, vec![Dimension::Period { column: "Day".into(), grain, calendar }]);
    let starts = std::iter::successors(first.parse().ok(), |start| calendar.next(grain, *start));
    let drawing = Drawing::new(&widget, &table(starts.take(count).map(|start| vec![Value::Date(start), cell(1.0)])));
    let labels = drawing.all("text").into_iter().filter(|text| text.get("text-anchor") == "middle");
    labels.map(|text| text.text.as_str()).collect::<Vec<_>>().join(", ")
}

#[test]
fn ticks_follow_the_query_s_calendar() {
    assert_eq!(fiscal_ticks(Grain::Week, "2024-12-22", 3), "22 Dec, 2024, 29 Dec, 5 Jan, 2025");
    assert_eq!(fiscal_ticks(Grain::Month, "2023-12-01", 3), "Dec, 2023, Jan, 2024, Feb");
    assert_eq!(fiscal_ticks(Grain::Quarter, "2023-11-01", 3), "Q4, FY2024, Q1, FY2025, Q2");
    assert_eq!(fiscal_ticks(Grain::Year, "2022-02-01", 3), "FY2023, FY2024, FY2025");
    assert_eq!(fiscal_ticks(Grain::Year, "1988-02-01", 40), "FY1990, FY2000, FY2010, FY2020");
}

fn change(relative: bool) -> Measure {
    let transform = Some(Transform::Change { against: Lag::PreviousPeriod, relative });
    let format = if relative { NumberFormat::Percent } else { NumberFormat::Plain };
    Measure { name: "Change".into(), transform, format, ..sum("Takings") }
}

fn monthly(kind: Kind, measures: Vec<Measure>) -> Widget {
    let mut widget = upright(by_period(kind, Grain::Month));
    widget.query.measures = measures;
    widget
}

#[test]
fn a_change_is_signed_and_says_how_a_partial_period_is_compared() {
    let widget = monthly(Kind::Bar, vec![change(false)]);
    let table = periods(Grain::Month, "2024-01-01", [f64::NAN, 7.0, -3.0, 0.0]);
    assert!(Drawing::new(&widget, &table).texts().ends_with(&["—", "+7", "−3", "0"]));
    assert_eq!(grid(&widget, &table).rows[1], ["February 2024", "+7"]);
    let note = |partial| footnote(&widget, &Table { partial: vec![date(partial)], ..table.clone() });
    assert!(note("2024-04-01").unwrap().contains("the same days"));
    assert_eq!(note("2024-01-01"), None);
}

#[test]
fn lines_of_changes_and_running_totals_show_zero() {
    let running = Measure { transform: Some(Transform::RunningTotal), ..sum("Takings") };
    let table = periods(Grain::Month, "2024-01-01", [100.0, 101.0, 103.0]);
    let has_zero = |measure| Drawing::new(&monthly(Kind::Line, vec![measure]), &table).left_labels().contains(&"0");
    assert_eq!([sum("Takings"), running, change(false)].map(has_zero), [false, true, true]);
}

#[test]
fn growth_beside_its_own_amount_is_no_series() {
    let widget = monthly(Kind::Line, vec![sum("Takings"), change(true)]);
    let table = table([vec![date("2024-02-01"), cell(500.0), cell(0.25)]]);
    assert!(legend(&widget, &table).is_empty());
    let scene = draw(&widget, &table, SIZE, &[]);
    assert_eq!(scene.hits[0].lines[1].value, format!("+{}", NumberFormat::Percent.full(0.25)));
}

#[test]
fn a_stack_has_a_total_only_where_its_parts_add_up() {
    let table = table([("A", 31.0), ("B", 42.0)].map(|(till, size)| vec![date("2024-02-01"), till.into(), cell(size)]));
    let has_total = |measure| {
        let drawing = Drawing::new(&split(monthly(Kind::Bar, vec![measure]), true), &table);
        drawing.texts().iter().any(|text| text.contains("73"))
    };
    assert_eq!([sum("Takings"), change(false), sum("orders.Freight")].map(has_total), [true, false, false]);
}
