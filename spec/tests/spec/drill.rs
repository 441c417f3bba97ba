use chalkline_spec::{Clause, Dimension, Grain, Transform, Value};

use crate::{bars, day};

#[test]
fn a_year_opens_into_months_and_a_month_into_days() {
    let mut yearly = bars("w1", [0, 0, 6, 4]);
    (yearly.title, yearly.query.dimensions) = ("Sales by year".into(), vec![Dimension::period("Day", Grain::Year)]);
    let path = [day("2024-01-01"), day("2024-02-01"), day("2024-02-09")];
    assert_eq!(yearly.drilled(&path[..1]).title, "Sales by month, 2024");
    assert_eq!(yearly.drilled(&path).title, "Sales by day, February 2024");
    assert_eq!(yearly.drilled(&path).caption(), "Sum of Sales by day of Day, where Day is February 2024");

    yearly.query.measures[0].transform = Some(Transform::RunningTotal);
    assert_eq!(yearly.drilled(&path), yearly);
}

#[test]
fn a_stretch_of_bins_is_told_by_its_outer_edges() {
    let bins = Dimension::Bins { column: "Age".into(), width: 10.0 };
    assert_eq!(Clause::between(bins, Some(Value::Int(20)), Some(Value::Int(40))).describe(), "Age is 20 to under 50");
}
