//! Answers worked out by hand. Each is required of both the engine and the evaluator.

use std::ops::Bound;

use chalkline_spec::Aggregate::{Count, DistinctCount, Max, Mean, Median, Min, Sum};
use chalkline_spec::{
    Calculation, Clause, DatePart, Dimension, Fold, Grain, Measure, Operator, Query, RowValue, Sort, Test, Value,
};

use crate::folder::{Data, bins, column_of, csv, measure, of, period};

fn shop() -> Data {
    csv("town,day,units,price
Ayr,2024-01-31,2,10.5
Ayr,2024-04-01,4,
Bath,2024-01-01,0,3
Cork,2024-04-07,1,20
Cork,,1,1
Derby,2024-04-08,,
,2024-01-15,9,3
")
}

fn by_town(data: &Data, measures: impl Into<Vec<Measure>>) -> Query {
    data.query([Dimension::of("town")], measures)
}

#[test]
fn aggregates_pass_over_blanks() {
    let data = shop();
    let measures = [Sum, Mean, Median, Min, Max, Count, DistinctCount].map(|function| of(function, "price"));
    assert_eq!(data.lines(&data.query([], measures)), ["37.5 | 7.5 | 3 | 1 | 20 | 5 | 4"]);
    assert_eq!(
        data.lines(&data.query([], [of(Min, "town"), of(Max, "day"), Measure::row_count()])),
        ["Ayr | 8 Apr 2024 | 7"]
    );
}

#[test]
fn blank_keys_are_a_group_and_the_sum_of_nothing_is_blank() {
    let data = shop();
    let lines = data.lines(&by_town(&data, [of(Sum, "units"), of(DistinctCount, "units")]));
    assert_eq!(lines, ["Ayr | 6 | 2", "Bath | 0 | 1", "Cork | 2 | 1", "Derby | (blank) | 0", "(blank) | 9 | 1"]);
}

#[test]
fn no_dimension_gives_one_row_even_when_nothing_passes() {
    let data = shop();
    let filters = vec![Clause::one_of(Dimension::of("town"), Vec::new()).into()];
    let query =
        Query { filters, ..data.query([], [of(Sum, "units"), Measure::row_count(), Measure::row_count().share()]) };
    assert_eq!(data.lines(&query), ["(blank) | 0 | (blank)"]);
    assert_eq!(data.answer(&Query { dimensions: vec![period("day", Grain::Day)], ..query }).groups, 0);
}

#[test]
fn a_ratio_divides_totals_and_zero_divides_nothing() {
    let data = shop();
    let ratio = measure(Calculation::of(Sum, "price").divided_by(Calculation::of(Sum, "units")));
    assert_eq!(data.lines(&by_town(&data, [ratio]))[..3], ["Ayr | 1.75", "Bath | (blank)", "Cork | 10.5"]);

    let [left, right] = ["price", "units"].map(|name| Box::new(RowValue::Column(name.into())));
    let each = RowValue::Formula { operator: Operator::Divide, left, right };
    let counted = measure(Calculation::Aggregate { function: Count, of: each, only: Vec::new() });
    assert_eq!(data.lines(&data.query([], [counted])), ["4"]);
}

#[test]
fn blanks_pass_a_clause_only_as_specified() {
    let data = shop();
    let count = |test: Test| {
        let clause = Clause { field: Dimension::of("units"), test };
        data.lines(&data.query([], [measure(Calculation::rows().only(&clause))])).remove(0)
    };
    assert_eq!(count(Test::OneOf(vec![Value::Float(1.0), Value::Float(2.5)])), "2");
    assert_eq!(count(Test::OneOf(vec![Value::Int(1), Value::Null])), "3");
    assert_eq!(count(Test::NoneOf(vec![Value::Int(1)])), "5");
    assert_eq!(count(Test::NoneOf(vec![Value::Int(1), Value::Null])), "4");
    assert_eq!(count(Test::Range { from: Bound::Unbounded, to: Bound::Unbounded }), "6");
    assert_eq!(
        count(Test::Range { from: Bound::Included(Value::Float(0.5)), to: Bound::Excluded(Value::Int(4)) }),
        "3"
    );
}

#[test]
fn a_share_is_of_all_filtered_rows_whatever_the_limit() {
    let data = shop();
    let filters = vec![Clause { field: Dimension::of("town"), test: Test::NoneOf(vec![Value::Null]) }.into()];
    let query = Query { filters, sort: Sort::Largest, limit: Some(1), ..by_town(&data, [of(Sum, "units").share()]) };
    assert_eq!(data.lines(&query), ["Ayr | 0.75"]);
    assert_eq!(data.answer(&query).groups, 4);
}

#[test]
fn blanks_come_last_in_every_order() {
    let data = shop();
    let towns = |sort| {
        let table = data.answer(&Query { sort, ..by_town(&data, [of(Sum, "price")]) });
        table.rows.iter().map(|row| row[0].to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(towns(Sort::KeysDescending), "Derby Cork Bath Ayr (blank)");
    assert_eq!(towns(Sort::Largest), "Cork Ayr Bath (blank) Derby");
    assert_eq!(towns(Sort::Smallest), "Bath (blank) Ayr Cork Derby");
}

#[test]
fn other_is_aggregated_again_from_rows() {
    let data = shop();
    let folded = |keep, sort| {
        data.lines(&Query { folds: vec![Fold { dimension: 0, keep }], sort, ..by_town(&data, [of(Mean, "units")]) })
    };
    assert_eq!(folded(1, Sort::Largest), ["(blank) | 9", "Other (4) | 1.6"]);
    assert_eq!(folded(2, Sort::Smallest), ["Bath | 0", "Cork | 1", "Other (3) | 5"]);
    assert_eq!(folded(4, Sort::Largest).last().unwrap(), "Derby | (blank)");
}

#[test]
fn missing_periods_are_filled_only_in_key_order() {
    let data = shop();
    let query = data.query([period("day", Grain::Month)], [Measure::row_count(), of(Sum, "units")]);
    let filled = [
        "1 Jan 2024 | 3 | 11",
        "1 Feb 2024 | 0 | (blank)",
        "1 Mar 2024 | 0 | (blank)",
        "1 Apr 2024 | 3 | 5",
        "(blank) | 1 | 1",
    ];
    assert_eq!(data.lines(&query), filled);
    assert_eq!(data.answer(&Query { sort: Sort::Largest, ..query }).groups, 3);
    let by_both = data.query([period("day", Grain::Month), Dimension::of("town")], [Measure::row_count()]);
    assert_eq!(data.answer(&by_both).groups, 4 * 5 + 1);
}

#[test]
fn a_stray_date_does_not_fill_millions_of_days() {
    let data = column_of("day", &["2024-01-01", "9999-12-31"]);
    assert_eq!(data.answer(&data.query([period("day", Grain::Day)], [Measure::row_count()])).groups, 2);
}

#[test]
fn weeks_start_on_monday() {
    let data = column_of("day", &["2024-04-01", "2024-04-07", "2024-04-08"]);
    let counts = |by: Dimension| data.lines(&data.query([by], [Measure::row_count()]));
    assert_eq!(counts(period("day", Grain::Week)), ["1 Apr 2024 | 2", "8 Apr 2024 | 1"]);
    assert_eq!(counts(Dimension::Part { column: "day".into(), part: DatePart::Weekday }), ["1 | 2", "7 | 1"]);
}

#[test]
fn a_bin_holds_its_lower_edge() {
    let data = column_of("size", &["-0.1", "-0.05", "0.2999", "0.3", "0.39"]);
    let query = data.query([bins("size", 0.1)], [Measure::row_count()]);
    assert_eq!(data.lines(&query), ["-0.1 | 2", "0 | 0", "0.1 | 0", "0.2 | 1", "0.3 | 2"]);
    let filters = vec![Clause::one_of(bins("size", 0.1), vec![Value::Float(0.3)]).into()];
    assert_eq!(data.lines(&Query { filters, ..query }), ["0.3 | 2"]);
}

#[test]
fn whole_sums_do_not_wrap_round() {
    let data = column_of("amount", &vec!["900000000000000"; 20_000]);
    assert_eq!(
        data.lines(&data.query([], [of(Sum, "amount"), of(Mean, "amount")])),
        ["18000000000000000000 | 900000000000000"]
    );
    assert_eq!(data.lines(&data.query([Dimension::of("label")], [of(Sum, "amount")])), ["x | 18000000000000000000"]);
}

#[test]
fn rounding_error_neither_shows_nor_breaks_a_tie() {
    let data = csv("account,amount\na,0.3\nb,0.1\nb,0.2\nc,0.1\nc,0.2\nc,-0.3\n");
    let table =
        data.answer(&Query { sort: Sort::Largest, ..data.query([Dimension::of("account")], [of(Sum, "amount")]) });
    assert_eq!(table.rows[0][0], "a".into());
    assert_eq!(table.rows[2], ["c".into(), Value::Float(0.0)]);
}
