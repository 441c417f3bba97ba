use std::ops::Bound;

use chalkline_spec::Aggregate::{Max, Mean, Sum};
use chalkline_spec::{Clause, DatePart, Dimension, Fold, Grain, Measure, Query, Sort, Test, Value};

use crate::folder::{bins, csv, day, of, period};

#[track_caller]
fn assert_refused(change: impl FnOnce(&mut Query), words: &str) {
    let data = csv("Order ID,Year,Town,Day,Sales\n7,2023,Ayr,2023-05-02,1.5\n9,2024,Bath,2024-05-09,2\n");
    let mut query = data.query([Dimension::of("Town")], [Measure::row_count()]);
    change(&mut query);
    let (engine, runtime) = (&data.folder.engine, &data.folder.runtime);
    for outcome in [
        runtime.block_on(engine.query(&data.catalog(), &query)),
        runtime.block_on(engine.recompute(&data.catalog(), &query)),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_unknown_column_suggests_the_nearest() {
    assert_refused(|query| query.measures = vec![of(Sum, "sale")], "no column “sale”. The nearest is “Sales”");
    assert_refused(|query| query.measures = vec![of(Sum, "stock level")], "no column “stock level”. Choose the one");
}

#[test]
fn only_quantities_are_added_up() {
    assert_refused(|query| query.measures = vec![of(Sum, "Town")], "“Town” holds text");
    assert_refused(|query| query.measures = vec![of(Sum, "Order ID")], "“Order ID” holds identifiers");
    assert_refused(|query| query.measures = vec![of(Sum, "Year")], "“Year” holds years");
    assert_refused(|query| query.measures = vec![of(Mean, "Day")], "cannot be averaged");
    assert_refused(|query| query.measures = vec![of(Max, "Day").share()], "cannot be used in arithmetic");
}

#[test]
fn a_value_that_no_row_could_have_is_an_error_and_not_an_empty_result() {
    let weekday = Dimension::Part { column: "Day".into(), part: DatePart::Weekday };
    for (field, value, remedy) in [
        (Dimension::of("Year"), "2023".into(), "by numbers"),
        (Dimension::of("Town"), Value::Other(3), "by text"),
        (Dimension::of("Day"), "2023-05-02".into(), "by dates"),
        (Dimension::of("Sales"), Value::Float(f64::NAN), "by numbers"),
        (period("Day", Grain::Month), day("2023-05-02"), "on which a month starts"),
        (weekday, Value::Int(0), "counted from 1"),
        (bins("Sales", 2.0), Value::Int(3), "a multiple of 2"),
    ] {
        assert_refused(|query| query.filters = vec![Clause::one_of(field, vec![value]).into()], remedy);
    }
    let test = Test::Range { from: Bound::Included(Value::Null), to: Bound::Unbounded };
    assert_refused(|query| query.filters = vec![Clause { field: Dimension::of("Sales"), test }.into()], "(blank)");
}

#[test]
fn a_dimension_must_suit_its_column() {
    assert_refused(|query| query.dimensions = vec![period("Year", Grain::Month)], "not dates");
    assert_refused(|query| query.dimensions = vec![bins("Town", 1.0)], "cannot be put in bins");
    for width in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-300] {
        assert_refused(|query| query.dimensions = vec![bins("Sales", width)], "Choose a width");
    }
}

#[test]
fn a_query_must_hang_together() {
    assert_refused(|query| query.folds = vec![Fold { dimension: 1, keep: 1 }], "Grouping 1");
    assert_refused(|query| query.folds = vec![Fold { dimension: 0, keep: 1 }; 2], "at most once");
    assert_refused(|query| (query.measures, query.sort) = (Vec::new(), Sort::Largest), "Add a measure");
    assert_refused(|query| query.dataset = "another".into(), "“another”");
}
