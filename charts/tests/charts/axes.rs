use chalkline_charts::{Size, draw};
use chalkline_spec::{DatePart, Dimension, Grain, Kind, NumberFormat, Value};

use crate::fixtures::*;

fn ticks(format: NumberFormat, numbers: [f64; 2]) -> String {
    let mut widget = by_period(Kind::Line, Grain::Year);
    widget.query.measures[0].format = format;
    Drawing::new(&widget, &periods(Grain::Year, "2020-01-01", numbers)).left_labels().join(" ")
}

#[test]
fn ticks_are_round_exact_and_distinct() {
    let plain = |numbers| ticks(NumberFormat::Plain, numbers);
    assert_eq!(plain([0.0, 0.6]), "0 0.1 0.2 0.3 0.4 0.5 0.6");
    assert_eq!(plain([0.0, 2.0]), "0 1 2");
    assert_eq!(plain([0.0, 0.0]), "0 1");
    assert_eq!(plain([-40.0, 55.0]), "−40 −20 0 20 40 60");
    assert_eq!(plain([1_000_001.0, 1_000_003.0]), "1,000,001 1,000,002 1,000,003");
    assert_eq!(plain([0.0, 1.2e6]), "0 0.2M 0.4M 0.6M 0.8M 1M 1.2M");
    assert_eq!(plain([0.0, 3e-9]), "0 5e-10 1e-9 1.5e-9 2e-9 2.5e-9 3e-9");
    assert_eq!(plain([0.0, 4e18]), "0 1e18 2e18 3e18 4e18");
    assert_eq!(ticks(NumberFormat::Percent, [0.0, 0.14]), "0% 2.5% 5% 7.5% 10% 12.5% 15%");
    assert_eq!(ticks(NumberFormat::Currency("£".to_owned()), [-1e4, 3e4]), "−£10K £0 £10K £20K £30K");
}

#[test]
fn series_in_different_units_share_an_axis_with_no_symbol() {
    let mut widget = upright(by_shop(Kind::Bar));
    widget.query.measures[0].format = NumberFormat::Currency("$".to_owned());
    widget.query.measures.push(sum("Visits"));
    let drawing = Drawing::new(&widget, &table([vec!["A".into(), cell(2.0), cell(1.0)]]));
    assert_eq!(drawing.left_labels(), ["0", "1", "2"]);
    assert!(drawing.texts().ends_with(&["$2", "1"]));
}

fn dates(grain: Grain, first: &str, count: usize) -> String {
    let drawing = Drawing::new(&by_period(Kind::Line, grain), &periods(grain, first, vec![1.0; count]));
    let labels = drawing.all("text").into_iter().filter(|text| text.get("text-anchor") == "middle");
    labels.map(|text| text.text.as_str()).collect::<Vec<_>>().join(", ")
}

#[test]
fn time_ticks_fall_on_the_calendar_and_give_each_year_once() {
    assert_eq!(dates(Grain::Day, "2024-02-28", 3), "28 Feb, 2024, 29 Feb, 1 Mar");
    assert_eq!(dates(Grain::Week, "2024-12-23", 3), "23 Dec, 2024, 30 Dec, 6 Jan, 2025");
    assert_eq!(dates(Grain::Month, "2023-05-01", 18), "Jul, 2023, Oct, Jan, 2024, Apr, Jul, Oct");
    assert_eq!(dates(Grain::Quarter, "2023-10-01", 3), "Q4, 2023, Q1, 2024, Q2");
    assert_eq!(dates(Grain::Year, "1948-01-01", 60), "1950, 1960, 1970, 1980, 1990, 2000");
    assert_eq!(dates(Grain::Month, "2024-03-01", 1), "March 2024");
}

#[test]
fn a_crowded_ordered_axis_thins_its_labels_without_complaint() {
    let table = periods(Grain::Day, "2020-01-01", vec![1.0; 1_500]);
    for widget in
        [by_period(Kind::Line, Grain::Day), by_period(Kind::Bar, Grain::Day), upright(by_period(Kind::Bar, Grain::Day))]
    {
        let scene = in_card(&widget, &table);
        assert_eq!((scene.hits.len(), scene.unlabelled_marks(), scene.colliding_labels()), (1_500, 0, 0));
    }
}

#[test]
fn weekdays_are_abbreviated_where_their_names_do_not_fit() {
    let widget =
        upright(widget(Kind::Bar, vec![Dimension::Part { column: "Day".to_owned(), part: DatePart::Weekday }]));
    let drawing = Drawing::new(&widget, &table((1..=7).map(|day| vec![Value::Int(day), cell(1.0)])));
    assert_eq!(drawing.foot_labels(), ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]);
}

#[test]
fn labels_that_have_no_room_are_counted_as_colliding() {
    let table = periods(Grain::Year, "2020-01-01", [1_000_001.0, 1_000_003.0]);
    let collisions = |width| {
        draw(&by_period(Kind::Line, Grain::Year), &table, Size { width, height: 200.0 }, &[]).colliding_labels()
    };
    // Each of the three values on the axis is wider than the half of the scene that it may use.
    assert_eq!([collisions(80.0), collisions(300.0)], [3, 0]);
}
