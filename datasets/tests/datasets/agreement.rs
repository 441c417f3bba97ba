//! The engine and the evaluator give the same answer to random queries on random tables.

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Calculation, Clause, DatePart, Dimension, Fold, Grain, Measure, Operator, Query, RowValue, Sort, Test,
    Value,
};
use chrono::{NaiveDate, TimeDelta};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{bins, csv, measure, period};

/// Names that polars would read as patterns are among them.
const HEADER: &str = "*,^flag$,units,price,day,moment\na,true,1,0.3,1969-12-31,1969-12-31 23:30:00\n";
const WORDS: [&str; 6] = ["a", "b", "B", "é", "Other", "z"];
const OPERATORS: [Operator; 4] = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide];

/// Either side of 1970, where day numbers change sign.
fn date() -> impl Strategy<Value = NaiveDate> + Clone {
    (-40..100_i64).prop_map(|days| NaiveDate::default() + TimeDelta::days(days))
}

fn table() -> impl Strategy<Value = String> {
    let blank_or = |cell: BoxedStrategy<String>| option::weighted(0.85, cell).prop_map(Option::unwrap_or_default);
    let row = [
        select(&WORDS).prop_map(str::to_owned).boxed(),
        any::<bool>().prop_map(|flag| flag.to_string()).boxed(),
        (-4..9_i64).prop_map(|units| units.to_string()).boxed(),
        (-12..25).prop_map(|tenths| format!("{:.1}", f64::from(tenths) / 10.0)).boxed(),
        date().prop_map(|day| day.to_string()).boxed(),
        (date(), 0..24).prop_map(|(day, hour)| format!("{day} {hour:02}:00:00")).boxed(),
    ];
    vec(row.map(blank_or), 0..40)
        .prop_map(|rows| rows.iter().fold(HEADER.to_owned(), |text, row| text + &row.join(",") + "\n"))
}

/// A dimension, with some keys that it could have.
fn keyed() -> impl Strategy<Value = (Dimension, Vec<Value>)> {
    let keys = |field: Dimension, key: BoxedStrategy<Value>| (Just(field), vec(key, 2..5));
    let dates = || select(&["day", "moment"]);
    let halves = (-4..9_i64).prop_map(|n| if n % 2 == 0 { Value::Int(n / 2) } else { Value::Float(n as f64 / 2.0) });
    prop_oneof![
        3 => keys(Dimension::of("*"), select(&WORDS).prop_map(Value::from).boxed()),
        1 => keys(Dimension::of("^flag$"), any::<bool>().prop_map(Value::Bool).boxed()),
        1 => keys(Dimension::of("units"), halves.clone().boxed()),
        1 => keys(Dimension::of("price"), halves.boxed()),
        1 => keys(Dimension::of("day"), date().prop_map(Value::Date).boxed()),
        1 => keys(Dimension::of("moment"), date().prop_map(|day| Value::DateTime(day.into())).boxed()),
        3 => (dates(), select(&Grain::ALL)).prop_flat_map(move |(column, grain)| {
            keys(period(column, grain), date().prop_map(move |day| Value::Date(grain.start(day))).boxed())
        }),
        1 => (dates(), select(&[DatePart::Weekday, DatePart::MonthOfYear])).prop_flat_map(move |(column, part)| {
            keys(Dimension::Part { column: column.to_owned(), part }, (1..8_i64).prop_map(Value::Int).boxed())
        }),
        3 => (select(&["units", "price"]), select(&[0.1, 0.3, 0.25, 1.0, 3.0])).prop_flat_map(move |(column, width)| {
            keys(bins(column, width), (-3..8).prop_map(move |bin| Value::Float(f64::from(bin) * width)).boxed())
        }),
    ]
}

fn clause() -> impl Strategy<Value = Clause> {
    (keyed(), 0..4, any::<bool>(), 0..3, 0..3).prop_map(|((field, mut keys), kind, has_blank, from, to)| {
        keys.sort();
        let bound = |kind, key: &Value| match kind {
            0 => Bound::Included(key.clone()),
            1 => Bound::Excluded(key.clone()),
            _ => Bound::Unbounded,
        };
        let range = Test::Range { from: bound(from, &keys[0]), to: bound(to, &keys[keys.len() - 1]) };
        keys.extend(has_blank.then_some(Value::Null));
        let test = match kind {
            0 => Test::OneOf(keys),
            1 => Test::NoneOf(keys),
            _ => range,
        };
        Clause { field, test }
    })
}

fn any_column() -> impl Strategy<Value = &'static str> {
    select(&["*", "^flag$", "units", "price", "day", "moment"])
}

fn figure() -> impl Strategy<Value = Calculation> {
    let leaf = prop_oneof![
        4 => select(&["units", "price"]).prop_map(|column| RowValue::Column(column.to_owned())),
        1 => select(&[0.0, 2.0, -0.5]).prop_map(RowValue::Number),
    ];
    let value = prop_oneof![
        2 => leaf.clone(),
        1 => (select(&OPERATORS), leaf.clone(), leaf)
            .prop_map(|(operator, left, right)| RowValue::Formula { operator, left: left.into(), right: right.into() }),
    ];
    let counts = [Aggregate::Count, Aggregate::DistinctCount];
    let functions =
        [Aggregate::Sum, Aggregate::Sum, Aggregate::Mean, Aggregate::Median, Aggregate::Min, Aggregate::Max];
    prop_oneof![
        1 => vec(clause(), 0..2).prop_map(|only| Calculation::Rows { only }),
        1 => (select(counts.to_vec()), any_column()).prop_map(|(function, column)| Calculation::of(function, column)),
        4 => (select([&functions[..], &counts].concat()), value, vec(clause(), 0..2))
            .prop_map(|(function, of, only)| Calculation::Aggregate { function, of, only }),
    ]
}

fn any_measure() -> impl Strategy<Value = Measure> {
    prop_oneof![
        4 => figure().prop_map(measure),
        2 => figure().prop_map(|figure| measure(figure).share()),
        2 => (select(&OPERATORS), figure(), figure()).prop_map(|(operator, left, right)| {
            measure(Calculation::Formula { operator, left: left.into(), right: right.into() })
        }),
        1 => (select(&[Aggregate::Min, Aggregate::Max]), any_column())
            .prop_map(|(function, column)| measure(Calculation::of(function, column))),
    ]
}

fn query() -> impl Strategy<Value = Query> {
    let sort = select(&[Sort::KeysAscending, Sort::KeysDescending, Sort::Largest, Sort::Smallest]);
    let groupings = vec((keyed(), option::weighted(0.3, 0..4_u32)), 0..3);
    let parts = (groupings, vec(any_measure(), 1..3), vec(clause(), 0..3), sort, option::weighted(0.3, 0..6_u32));
    parts.prop_map(|(groupings, measures, filters, sort, limit)| {
        let folds =
            groupings.iter().enumerate().filter_map(|(dimension, (_, keep))| Some(Fold { dimension, keep: (*keep)? }));
        let folds = folds.collect();
        let dimensions = groupings.into_iter().map(|((dimension, _), _)| dimension).collect();
        Query { filters, sort, limit, folds, ..Query::new("key-1".into(), dimensions, measures) }
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_engine_agrees_with_the_evaluator(table in table(), queries in vec(query(), 10)) {
        let data = csv(table);
        for query in &queries {
            let answer = data.answer(query);
            prop_assert_eq!(answer.rows.len() as u64, answer.groups.min(query.limit.map_or(u64::MAX, u64::from)));
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 4,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Polars groups long tables another way.
    #[test]
    fn they_agree_on_long_tables_too(table in table(), queries in vec(query(), 20)) {
        let (header, rows) = table.split_once('\n').unwrap();
        let data = csv(format!("{header}\n{}", rows.repeat(3000 / rows.lines().count())));
        for query in &queries {
            data.answer(query);
        }
    }
}
