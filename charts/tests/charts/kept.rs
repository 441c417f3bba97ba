//! What is drawn of queries that rank, keep or follow their groups.

use chalkline_charts::{footnote, grid, legend};
use chalkline_spec::{
    Aggregate, Calculation, Calendar, Case, Clause, DatePart, Dimension, Grain, Kind, Measure, NumberFormat, Positions,
    QueryColumn, RowValue, Table, TimeUnit, Top, Transform, Value, Widget,
};

use crate::fixtures::*;

fn top_tills(kind: Kind) -> (Widget, Table) {
    let mut widget = split(by_shop(kind), false);
    widget.query.top = Some(Top { keep: 2, within: Positions::of([0]), lowest: false });
    (widget, crossed(&[("Hull", "C", 40.0), ("Hull", "A", 10.0), ("York", "B", 20.0), ("York", "D", 5.0)]))
}

fn shown_as(mut widget: Widget, transform: Transform) -> Widget {
    widget.query.measures[0].transform = Some(transform);
    widget
}

fn triangle(kind: Kind) -> Widget {
    let start = |column: &str| {
        let of = RowValue::Column(column.into()).into();
        Box::new(RowValue::Start { of, grain: Grain::Month, calendar: Calendar::default() })
    };
    let first = RowValue::Per { each: vec!["Buyer".into()], of: Calculation::of(Aggregate::Min, "Day").into() };
    let since = RowValue::Between { from: start("First"), to: start("Day"), unit: TimeUnit::Month };
    let mut widget = widget(kind, vec![Dimension::period("First", Grain::Month), Dimension::of("Since")]);
    widget.query.columns =
        [("First", first), ("Since", since)].map(|(name, value)| QueryColumn { name: name.into(), value }).to_vec();
    let buyers = Calculation::of(Aggregate::DistinctCount, "Buyer");
    widget.query.measures = vec![Measure::new("Buyers", buyers, NumberFormat::Plain)];
    widget
}

fn cohorts(cells: &[(&str, i64, i64)]) -> Table {
    table(cells.iter().map(|(first, since, count)| vec![date(first), Value::Int(*since), Value::Int(*count)]))
}

#[test]
fn the_leaders_of_each_group_are_listed_under_it_on_one_scale() {
    let (widget, table) = top_tills(Kind::Bar);
    let drawing = Drawing::new(&widget, &table);
    assert_eq!(drawing.texts(), ["Hull", "C", "40", "A", "10", "York", "B", "20", "D", "5"]);
    assert_near(drawing.bars()[2].number("width"), drawing.bars()[0].number("width") / 2.0);
    assert_eq!((legend(&widget, &table), footnote(&widget, &table)), (Vec::new(), None));
}

#[test]
fn a_table_of_leaders_says_what_its_total_covers_and_why_it_has_more_rows() {
    let (widget, mut rows) = top_tills(Kind::Table);
    rows.rows.push(vec!["York".into(), "E".into(), cell(5.0)]);
    rows.also = vec![table([vec![cell(80.0)]])];
    assert_eq!(grid(&widget, &rows).total.unwrap(), ["Total of these", "", "80"]);
    assert_eq!(footnote(&widget, &rows).unwrap(), "With ties for the last place");
}

#[test]
fn ranks_and_shares_within_groups_have_no_total() {
    let (widget, mut rows) = top_tills(Kind::Table);
    rows.also = vec![table([vec![cell(1.0)]])];
    let within = Positions::of([0]);
    for transform in [Transform::Rank { within, lowest: false }, Transform::ShareWithin { within }] {
        assert_eq!(grid(&shown_as(widget.clone(), transform), &rows).total, None);
    }
}

#[test]
fn a_line_of_ranks_has_first_place_at_the_top() {
    let rank = Transform::Rank { within: Positions::default(), lowest: false };
    let widget = shown_as(by_period(Kind::Line, Grain::Month), rank);
    let scene = in_card(&widget, &periods(Grain::Month, "2024-01-01", [3.0, 1.0, 2.0]));
    assert!(scene.hits[1].anchor.1 < scene.hits[2].anchor.1 && scene.hits[2].anchor.1 < scene.hits[0].anchor.1);
    assert_eq!(Drawing::of(&scene).left_labels(), ["#1", "#2", "#3"]);
}

#[test]
fn a_triangle_has_zeros_only_in_periods_that_were_seen() {
    let (jan, feb, mar) = ("2024-01-01", "2024-02-01", "2024-03-01");
    let mut rows = cohorts(&[(jan, 0, 9), (jan, 2, 3), (feb, 0, 6), (feb, 1, 2), (feb, 2, 0), (mar, 0, 4)]);
    rows.partial = vec![date(mar)];
    let scene = in_card(&triangle(Kind::Heatmap), &rows);
    let cells: Vec<_> = scene.hits.iter().map(|hit| format!("{}: {}", hit.title, hit.lines[0].value)).collect();
    assert_eq!(
        cells,
        [
            "January 2024 · first month: 9",
            "January 2024 · 1 month later: 0",
            "January 2024 · 2 months later (partial): 3",
            "February 2024 · first month: 6",
            "February 2024 · 1 month later (partial): 2",
            "March 2024 · first month (partial): 4",
        ]
    );
    let [first, later, below] = [0, 1, 3].map(|at| scene.hits[at].anchor);
    assert!(later.0 > first.0 && later.1 == first.1 && below.0 == first.0 && below.1 > first.1);
    assert_eq!(footnote(&triangle(Kind::Heatmap), &rows).unwrap(), "A dotted cell is a partial month");
}

#[test]
fn cohorts_of_different_ages_are_not_totalled() {
    let mut rows = cohorts(&[("2024-01-01", 0, 9), ("2024-01-01", 1, 3)]);
    rows.also = vec![Table::default(); 3];
    let grid = grid(&triangle(Kind::Pivot), &rows);
    assert_eq!((grid.headings.len(), grid.total), (3, None));
}

#[test]
fn hours_keep_their_places_and_their_minutes() {
    let hours = Dimension::Part { column: "Day".into(), part: DatePart::Hour };
    let rows = table([8, 9, 14].map(|hour| vec![Value::Int(hour), cell(1.0)]));
    let scene = in_card(&upright(widget(Kind::Bar, vec![hours.clone()])), &rows);
    let [eight, nine, two] = [0, 1, 2].map(|at| scene.hits[at].anchor.0);
    assert_near((two - nine) / 5.0, nine - eight);
    assert_eq!(Drawing::of(&scene).foot_labels(), ["08:00", "10:00", "12:00", "14:00"]);
    let rows = table([8, 14].map(|hour| vec![Value::Int(hour), "A".into(), cell(1.0)]));
    let heatmap = Drawing::new(&widget(Kind::Heatmap, vec![hours, Dimension::of("Till")]), &rows);
    assert_eq!(heatmap.foot_labels(), ["08:00", "14:00"]);
}

#[test]
fn a_table_writes_hours_as_a_tooltip_does() {
    let mut widget = by_shop(Kind::Table);
    widget.query.measures[0].format = NumberFormat::Duration(TimeUnit::Hour);
    assert_eq!(grid(&widget, &named(&[("Hull", 33.2)])).rows, [["Hull", "33 h 12 min"]]);
}

#[test]
fn buckets_go_in_the_order_that_they_were_written() {
    let mut widget = widget(Kind::Bar, vec![Dimension::of("Size")]);
    let case = |label: &str| Case {
        when: Clause::one_of(Dimension::of("Shop"), Vec::new()).into(),
        then: RowValue::Text(label.into()),
    };
    let value = RowValue::Cases { cases: vec![case("Low"), case("High")], otherwise: None };
    widget.query.columns = vec![QueryColumn { name: "Size".into(), value }];
    let rows = named(&[("High", 1.0), ("Low", 2.0)]);
    assert_eq!(Drawing::new(&widget, &rows).left_labels(), ["Low", "High"]);
    assert_eq!(grid(&widget, &rows).rows, [["Low", "2"], ["High", "1"]]);
}
