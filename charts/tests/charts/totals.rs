//! What is drawn from a query's further groupings. Their numbers here are not the sums of the rows, to show that.

use chalkline_charts::{CellBar, Colour, grid, headline, sparkline};
use chalkline_spec::{Aggregate, Calculation, Dimension, Grain, Kind, Reference, Table};

use crate::fixtures::*;

#[test]
fn a_table_has_its_total_and_bars_from_zero() {
    let mut widget = by_shop(Kind::Table);
    (widget.style.totals, widget.style.cell_bars) = (true, true);
    let rows = named(&[("Hull", 30.0), ("York", -10.0), ("Ely", f64::NAN)]);
    let grid = grid(&widget, &Table { also: vec![table([vec![cell(25.0)]])], groups: 9, ..rows });
    assert_eq!(grid.total.as_ref().unwrap(), &["Total (all 9)", "25"]);
    assert_eq!(grid.bar(0, 1), Some(CellBar { from: 0.25, to: 1.0, colour: Colour::Series(0) }));
    assert_eq!(grid.bar(1, 1), Some(CellBar { from: 0.0, to: 0.25, colour: Colour::Negative }));
    assert_eq!(grid.bar(2, 1), None);
}

#[test]
fn a_pivot_table_tells_no_rows_from_a_blank_and_calls_no_average_a_total() {
    let mut widget = split(by_shop(Kind::Pivot), false);
    widget.query.measures[0].calculation = Calculation::of(Aggregate::Mean, "Takings");
    let also = vec![named(&[("Hull", 3.0), ("東京", 7.0)]), named(&[("A", 1.0), ("B", 4.0)]), table([vec![cell(6.0)]])];
    let cells = crossed(&[("東京", "B", -7.0), ("Hull", "A", f64::NAN), ("Hull", "B", 2.0)]);
    let pivot = grid(&widget, &Table { also, ..cells });
    assert_eq!(pivot.headings, ["Shop", "A", "B", "Overall"]);
    assert_eq!(pivot.rows, [["東京", "", "−7", "7"], ["Hull", "—", "2", "3"]]);
    assert_eq!(pivot.total.unwrap(), ["Overall", "1", "4", "6"]);
    assert!(grid(&widget, &table([])).rows.is_empty());
}

#[test]
fn a_sparkline_leaves_out_a_partial_period() {
    let mut widget = widget(Kind::Kpi, vec![]);
    widget.style.sparkline = Some(Dimension::period("Day", Grain::Month));
    let line = |numbers: &[f64]| {
        let months =
            Table { partial: vec![date("2024-03-01")], ..periods(Grain::Month, "2024-01-01", numbers.to_vec()) };
        sparkline(&widget, &Table { also: vec![months], ..table([vec![cell(9.0)]]) })
    };
    let points = Drawing::of(&line(&[3.0, 5.0, 1.0]).unwrap()).all("polyline")[0].points();
    assert!(points.len() == 2 && points[1].1 < points[0].1);
    assert!(line(&[3.0]).is_none());
}

#[test]
fn a_target_is_never_rounded_into_being_met() {
    let mut widget = widget(Kind::Kpi, vec![]);
    widget.style.references = vec![Reference { label: "Target".to_owned(), value: 10_000.0 }];
    let remark = |value| headline(&widget, &table([vec![cell(value)]])).lines(&widget).remove(0).1;
    assert_eq!(
        [9_999.0, 12_000.0, -5.0].map(remark),
        ["99.9% of target 10,000", "120.0% of target 10,000", "Target 10,000"]
    );
}
