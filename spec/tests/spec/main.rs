mod arranging;
mod calendar;
mod drill;
mod form;
mod format;
mod formula;
mod operation;
mod schedule;
mod selection;
mod wording;

use chalkline_spec::{Aggregate, Calculation, Dimension, Kind, Layout, Measure, NumberFormat, Query, Style, Widget};
use chrono::NaiveDate;

fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

/// Bars of sales by region.
fn bars(id: &str, [x, y, w, h]: [u32; 4]) -> Widget {
    let sales = Measure::new("Sales", Calculation::of(Aggregate::Sum, "Sales"), NumberFormat::Plain);
    Widget {
        id: id.into(),
        title: "Sales by region".into(),
        kind: Kind::Bar,
        query: Query::new("orders".into(), vec![Dimension::of("Region")], vec![sales]),
        comparison: None,
        style: Style::default(),
        layout: Layout { x, y, w, h },
    }
}
