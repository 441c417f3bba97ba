use chalkline_charts::{draw, footnote};
use chalkline_spec::{Aggregate, Calculation, Dimension, Grain, Kind, Sort, Value};

use crate::fixtures::*;

fn monthly(kind: Kind, numbers: &[f64]) -> Drawing {
    Drawing::new(&by_period(kind, Grain::Month), &periods(Grain::Month, "2024-01-01", numbers.iter().copied()))
}

#[test]
fn points_stand_at_their_own_year_and_value() {
    // Values run from 0 at y = 208 to 100 at y = 8.
    let rows = [(2000, 0.0), (2001, 100.0), (2004, 25.0)].map(|(year, number)| vec![Value::Int(year), cell(number)]);
    let drawing = Drawing::new(&widget(Kind::Line, vec![Dimension::of("Year")]), &table(rows));
    let [a, b, c] = drawing.all("polyline")[0].points()[..] else { panic!("expected three points") };
    assert_eq!([a.1, b.1, c.1], [208.0, 8.0, 158.0]);
    assert_near(b.0 - a.0, (c.0 - a.0) / 4.0);
    assert_eq!(drawing.foot_labels(), ["2000", "2001", "2002", "2003", "2004"]);
}

#[test]
fn a_blank_breaks_the_line_and_a_lone_point_still_shows() {
    let mut numbers = vec![1.0; 20];
    (numbers[5], numbers[7]) = (f64::NAN, f64::NAN);
    let drawing = monthly(Kind::Line, &numbers);
    assert_eq!(drawing.all("polyline").iter().map(|line| line.points().len()).collect::<Vec<_>>(), [5, 12]);
    assert_eq!(drawing.all("circle").len(), 1);
}

#[test]
fn nothing_is_filled_above_an_axis_that_leaves_out_zero() {
    assert_eq!(monthly(Kind::Line, &[40.0, 100.0]).all("polygon").len(), 1);
    let narrow = monthly(Kind::Line, &[101.0, 106.0]);
    assert_eq!((narrow.left_labels()[0], narrow.all("polygon").len()), ("101", 0));
    let area = monthly(Kind::Area, &[101.0, 106.0]);
    assert_eq!((area.left_labels()[0], area.all("polygon").len()), ("0", 1));
}

#[test]
fn the_step_into_a_partial_period_is_dotted_and_labelled() {
    let mut table = periods(Grain::Month, "2024-01-01", [30.0, 40.0, 50.0, 10.0]);
    table.partial = vec![date("2024-04-01")];
    let scene = draw(&by_period(Kind::Line, Grain::Month), &table, SIZE, &[]);
    let drawing = Drawing::of(&scene);
    let pieces: Vec<_> = drawing
        .all("polyline")
        .iter()
        .map(|line| (line.points().len(), line.get("stroke-dasharray").is_empty()))
        .collect();
    assert_eq!(pieces, [(3, true), (2, false)]);
    assert!(drawing.texts().contains(&"partial"));
    assert_eq!(scene.hits[3].title, "April 2024 (partial)");
}

#[test]
fn time_runs_forwards_whatever_the_sort() {
    let mut widget = by_period(Kind::Line, Grain::Year);
    widget.query.sort = Sort::KeysDescending;
    let mut table = periods(Grain::Year, "2022-01-01", [1.0, 2.0, 3.0]);
    table.rows.reverse();
    let hits = draw(&widget, &table, SIZE, &[]).hits;
    assert_eq!(hits.iter().map(|hit| hit.title.as_str()).collect::<Vec<_>>(), ["2022", "2023", "2024"]);
    assert!(hits.is_sorted_by(|a, b| a.anchor.0 < b.anchor.0));
}

#[test]
fn rows_without_a_date_are_owned_up_to() {
    let widget = by_period(Kind::Line, Grain::Month);
    let mut rows = periods(Grain::Month, "2024-01-01", [1.0, 2.0]).rows;
    rows.push(vec![Value::Null, cell(1500.5)]);
    let table = table(rows);
    assert_eq!(draw(&widget, &table, SIZE, &[]).hits.len(), 2);
    assert_eq!(footnote(&widget, &table).unwrap(), "Not drawn: blank Day (1,500.50)");
}

#[test]
fn a_stacked_layer_rests_on_the_one_beneath_even_where_that_is_blank() {
    let rows = [(1, "x", 40.0), (1, "y", 60.0), (2, "x", f64::NAN), (2, "y", 50.0)];
    let table = table(rows.map(|(week, till, number)| vec![Value::Int(week), till.into(), cell(number)]));
    let drawing = Drawing::new(&split(widget(Kind::Area, vec![Dimension::of("Week")]), true), &table);
    let heights = |layer: usize| {
        drawing.all("polygon")[layer].points().iter().map(|(_, y)| (208.0 - y) / 2.0).collect::<Vec<_>>()
    };
    assert_eq!(heights(0), [100.0, 50.0, 0.0, 40.0]);
    assert_eq!(heights(1), [40.0, 0.0, 0.0, 0.0]);
}

#[test]
fn only_a_sum_of_no_rows_is_drawn_at_zero() {
    let (mut widget, mut table) = (by_period(Kind::Line, Grain::Month), periods(Grain::Month, "2024-01-01", [4.0; 5]));
    (table.rows[1][1], table.rows[3][1]) = (Value::Null, Value::Null);
    let lines = |widget: &_, table: &_| {
        let drawing = Drawing::new(widget, table);
        drawing
            .all("polyline")
            .iter()
            .filter(|it| it.get("stroke-width") == "2")
            .map(|it| it.points().len())
            .collect::<Vec<_>>()
    };
    // April has rows, whose amounts are unknown.
    table.filled = vec![1];
    assert_eq!(lines(&widget, &table), [3]);
    widget.query.measures[0].calculation = Calculation::of(Aggregate::Mean, "Takings");
    assert_eq!(lines(&widget, &table), [0; 0]);
}
