//! Random related tables, and random queries on them.

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Calculation, Calendar, Clause, Condition, DatePart, Dimension, Fold, Grain, Lag, Measure, Operator,
    Pick, Query, RowValue, Sort, Test, Transform, Value, Within,
};
use chrono::{Month, NaiveDate, TimeDelta, Weekday};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::folder::{bins, measure};
use crate::tables::Tables;

/// Names that polars would read as patterns are among them.
const HEADER: &str =
    "*,^flag$,units,price,day,moment,month,up\na,true,1,0.3,1969-12-31,1969-12-31 23:30:00,1969-12-31,1\n";
pub const WORDS: [&str; 6] = ["a", "b", "B", "é", "Other", "z"];
pub const OPERATORS: [Operator; 4] = [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide];

/// Either side of 1970, where day numbers change sign.
pub fn date() -> impl Strategy<Value = NaiveDate> + Clone {
    (-40..100_i64, select(&[0, 0, 365])).prop_map(|(days, year)| NaiveDate::default() + TimeDelta::days(days + year))
}

fn table(most_rows: usize) -> impl Strategy<Value = String> {
    let blank_or = |cell: BoxedStrategy<String>| option::weighted(0.85, cell).prop_map(Option::unwrap_or_default);
    let row = [
        select(&WORDS).prop_map(str::to_owned).boxed(),
        any::<bool>().prop_map(|flag| flag.to_string()).boxed(),
        (-4..9_i64).prop_map(|units| units.to_string()).boxed(),
        (-12..25).prop_map(|tenths| format!("{:.1}", f64::from(tenths) / 10.0)).boxed(),
        date().prop_map(|day| day.to_string()).boxed(),
        (date(), 0..24).prop_map(|(day, hour)| format!("{day} {hour:02}:00:00")).boxed(),
        date().prop_map(|day| Grain::Month.end(day).to_string()).boxed(),
        (0..8_u8).prop_map(|key| key.to_string()).boxed(),
    ];
    vec(row.map(blank_or), 0..most_rows)
        .prop_map(|rows| rows.iter().fold(HEADER.to_owned(), |text, row| text + &row.join(",") + "\n"))
}

/// Two fact tables, which look up `near` and through it `far`. Some keys are blank or find no row.
pub fn related(tables: &[String; 4]) -> Tables {
    let numbered = |table: &str| -> String {
        let ids = ["id".to_owned()].into_iter().chain((0..).map(|id: u32| id.to_string()));
        ids.zip(table.lines()).map(|(id, line)| format!("{id},{line}\n")).collect()
    };
    let [facts, plans, near, far] = tables.each_ref().map(|table| numbered(table));
    let links = [("facts.up", "near.id"), ("plans.up", "near.id"), ("near.up", "far.id")];
    Tables::of(&[("facts", &facts), ("plans", &plans), ("near", &near), ("far", &far)]).related(&links)
}

pub fn tables() -> impl Strategy<Value = [String; 4]> {
    [table(40), table(15), table(9), table(7)]
}

/// What comes before the name of an own or a looked-up column.
pub fn prefix() -> impl Strategy<Value = &'static str> + Clone {
    select(&["", "", "", "near.", "far."])
}

pub fn named(names: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    (prefix(), select(names)).prop_map(|(prefix, name)| format!("{prefix}{name}"))
}

pub fn periods() -> impl Strategy<Value = (Dimension, Vec<Value>)> {
    let calendar = (select(&[Month::January, Month::February, Month::December]), select(&[Weekday::Mon, Weekday::Sun]));
    (select(&["day", "moment", "month"]), select(&Grain::ALL), calendar, vec(date(), 2..5)).prop_map(
        |(column, grain, (year_start, week_start), days)| {
            let calendar = Calendar { year_start, week_start };
            let keys = days.into_iter().map(|day| Value::Date(calendar.start(grain, day))).collect();
            (Dimension::Period { column: column.into(), grain, calendar }, keys)
        },
    )
}

/// A dimension, with some keys that it could have.
pub fn keyed() -> BoxedStrategy<(Dimension, Vec<Value>)> {
    let keyed = (prefix(), own_keyed()).prop_map(|(prefix, (field, keys))| {
        let name = format!("{prefix}{}", field.column());
        (field.on(&name), keys)
    });
    keyed.boxed()
}

pub fn own_keyed() -> impl Strategy<Value = (Dimension, Vec<Value>)> {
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
        3 => periods(),
        1 => (dates(), select(&[DatePart::Weekday, DatePart::MonthOfYear])).prop_flat_map(move |(column, part)| {
            keys(Dimension::Part { column: column.to_owned(), part }, (1..8_i64).prop_map(Value::Int).boxed())
        }),
        3 => (select(&["units", "price"]), select(&[0.1, 0.3, 0.25, 1.0, 3.0])).prop_flat_map(move |(column, width)| {
            keys(bins(column, width), (-3..8).prop_map(move |bin| Value::Float(f64::from(bin) * width)).boxed())
        }),
    ]
}

pub fn clause() -> BoxedStrategy<Condition> {
    clause_on(keyed()).prop_map(Condition::from).boxed()
}

pub fn clause_on(keyed: impl Strategy<Value = (Dimension, Vec<Value>)>) -> impl Strategy<Value = Clause> {
    (keyed, 0..4, any::<bool>(), 0..3, 0..3).prop_map(|((field, mut keys), kind, has_blank, from, to)| {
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

pub fn any_column() -> impl Strategy<Value = String> {
    named(&["*", "^flag$", "units", "price", "day", "moment"])
}

pub fn figure() -> BoxedStrategy<Calculation> {
    let elsewhere = |inner: Calculation| Calculation::Elsewhere { dataset: "plans".into(), calculation: inner.into() };
    let number = Just(Calculation::Number { value: 2.0 });
    prop_oneof![12 => own_figure(), 3 => own_figure().prop_map(elsewhere), 1 => number].boxed()
}

pub fn own_figure() -> impl Strategy<Value = Calculation> {
    let leaf = prop_oneof![
        4 => named(&["units", "price"]).prop_map(RowValue::Column),
        1 => select(&[0.0, 2.0, -0.5]).prop_map(RowValue::Number),
        1 => named(&["units", "price"]).prop_map(RowValue::OrZero),
        1 => (named(&["units", "price"]), named(&["*"])).prop_map(|(column, by)| {
            let factors = [("a", 1000.0), ("B", -1.0), ("é", 0.5)].map(|(label, factor)| (label.to_owned(), factor));
            RowValue::Converted { column, by, factors: factors.into(), unit: String::new() }
        }),
    ];
    let value = prop_oneof![
        2 => leaf.clone(),
        1 => (select(&OPERATORS), leaf.clone(), leaf)
            .prop_map(|(operator, left, right)| RowValue::Formula { operator, left: left.into(), right: right.into() }),
].boxed();
    let value = prop_oneof![
            6 => value.clone(),
            1 => value.clone().prop_map(|of| RowValue::EveryRow(of.into())),
            2 => (value, vec(named(&["*", "^flag$", "up"]), 0..3))
                .prop_map(|(of, keys)| RowValue::Once { of: of.into(), keys, pick: Pick::Lowest }),
    ]
    .boxed();
    let counts = [Aggregate::Count, Aggregate::DistinctCount];
    let functions = [
        Aggregate::Sum,
        Aggregate::Sum,
        Aggregate::Sum,
        Aggregate::Percentile(35),
        Aggregate::Mean,
        Aggregate::Median,
        Aggregate::Min,
        Aggregate::Max,
    ];
    prop_oneof![
        1 => vec(clause(), 0..2).prop_map(|only| Calculation::Rows { only }),
        1 => (select(counts.to_vec()), any_column()).prop_map(|(function, column)| Calculation::of(function, column)),
        1 => (value.clone(), named(&["day", "moment", "month", "units"]), vec(clause(), 0..2))
            .prop_map(|(of, by, only)| Calculation::Last { of, by, only }),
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
    (parts, option::weighted(0.15, 0..20_u64)).prop_map(|((groupings, measures, filters, sort, limit), slice)| {
        let folds =
            groupings.iter().enumerate().filter_map(|(dimension, (_, keep))| Some(Fold { dimension, keep: (*keep)? }));
        let folds = folds.collect();
        let dimensions = groupings.into_iter().map(|((dimension, _), _)| dimension).collect();
        Query { filters, sort, limit, folds, slice, ..Query::new("facts".into(), dimensions, measures) }
    })
}

/// By period first, with a transform along it and often a filter on the same dates.
fn query_over_time() -> impl Strategy<Value = Query> {
    let change = (select(&[Lag::PreviousPeriod, Lag::PreviousYear]), any::<bool>());
    let change = change.prop_map(|(against, relative)| Transform::Change { against, relative });
    let transform = prop_oneof![1 => Just(Transform::RunningTotal), 2 => change];
    let dates = (prefix(), periods(), option::of(clause_on(periods())));
    (query(), dates, transform).prop_map(|(mut query, (prefix, (key, _), cut), transform)| {
        let column = format!("{prefix}{}", key.column());
        query.dimensions.truncate(1);
        query.dimensions.insert(0, key.on(&column));
        query.folds.retain_mut(|fold| std::mem::replace(&mut fold.dimension, 1) == 0);
        query.filters.truncate(1);
        query.filters.extend(cut.map(|cut| Clause { field: cut.field.on(&column), ..cut }.into()));
        query.measures[0].transform = Some(transform);
        query.measures.push(Measure { transform: Some(transform), ..Measure::row_count() });
        query
    })
}

/// Of the table that the others look up, narrowed by one of them.
fn query_within() -> impl Strategy<Value = Query> {
    let sides = (select(&["near", "far"]), vec((select(&["facts", "plans"]), vec(clause(), 0..3)), 1..3));
    (sides, own_keyed()).prop_map(|((dataset, within), (key, _))| {
        let within = within.into_iter().map(|(dataset, filters)| Within { dataset: dataset.into(), filters }).collect();
        let measures = vec![Measure::row_count(), measure(Calculation::of(Aggregate::Sum, "price"))];
        Query { within, ..Query::new(dataset.into(), vec![key], measures) }
    })
}

pub fn queries(count: usize) -> impl Strategy<Value = Vec<Query>> {
    vec(prop_oneof![5 => query(), 5 => query_over_time(), 1 => query_within()], count)
}
