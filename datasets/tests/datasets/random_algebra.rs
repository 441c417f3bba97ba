//! Random queries with condition trees, worked-out columns, other grains, windows and tests on groups.

use chalkline_spec::{
    Aggregate, Among, Calculation, Calendar, Case, Clause, Condition, Cutoff, DatePart, Dimension, Figure, Fold, Grain,
    Having, Lag, Measure, Operator, Order, Positions, Query, QueryColumn, Relation, RowValue, Sort, Sorted, Test,
    Threshold, TimeUnit, Top, Transform, Value,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::folder::{bins, measure};
use crate::random_queries::{
    OPERATORS, WORDS, any_column, clause, clause_on, date, figure, keyed, named, own_figure, periods,
};

fn column(names: &'static [&'static str]) -> BoxedStrategy<RowValue> {
    named(names).prop_map(RowValue::Column).boxed()
}

fn per(of: impl Strategy<Value = Calculation> + 'static) -> BoxedStrategy<RowValue> {
    (vec(named(&["*", "^flag$", "up"]), 0..3), of).prop_map(|(each, of)| RowValue::Per { each, of: of.into() }).boxed()
}

fn extreme(of: impl Strategy<Value = String>) -> impl Strategy<Value = Calculation> {
    (select(&[Aggregate::Min, Aggregate::Max]), of).prop_map(|(function, name)| Calculation::of(function, name))
}

fn dates() -> BoxedStrategy<RowValue> {
    let plain = prop_oneof![
        5 => column(&["day", "moment", "month"]),
        1 => date().prop_map(RowValue::Date),
        2 => per(extreme(named(&["day", "moment"]))),
    ]
    .boxed();
    let start =
        |(of, grain): (RowValue, Grain)| RowValue::Start { of: of.into(), grain, calendar: Calendar::default() };
    prop_oneof![4 => plain.clone(), 1 => (plain, select(&Grain::ALL)).prop_map(start)].boxed()
}

fn numbers() -> BoxedStrategy<RowValue> {
    let between =
        |(from, to, unit): (RowValue, RowValue, _)| RowValue::Between { from: from.into(), to: to.into(), unit };
    prop_oneof![
        3 => column(&["units", "price"]),
        1 => select(&[0.0, 1.0, 0.3]).prop_map(RowValue::Number),
        3 => (dates(), dates(), select(&TimeUnit::ALL)).prop_map(between),
        2 => per(inner_figure()),
    ]
    .boxed()
}

fn texts() -> BoxedStrategy<RowValue> {
    prop_oneof![
        column(&["*"]),
        select(&WORDS).prop_map(|word| RowValue::Text(word.into())),
        per(extreme(named(&["*"])))
    ]
    .boxed()
}

fn condition() -> BoxedStrategy<Condition> {
    let compare = |side: BoxedStrategy<RowValue>| {
        (side.clone(), select(&Relation::ALL), side).prop_map(|(left, is, right)| Condition::Compare {
            left,
            is,
            right,
        })
    };
    let tests: [fn(String) -> Test; 3] = [Test::Contains, Test::StartsWith, Test::EndsWith];
    let search = (named(&["*"]), select(tests.to_vec()), select(&["b", "É", "oT", "er", "%"]));
    let hours = (named(&["moment"]), vec((0..24_i64).prop_map(Value::Int), 2..9));
    let leaf = prop_oneof![
        4 => clause(),
        2 => search.prop_map(|(name, test, text)| Clause { field: Dimension::of(name), test: test(text.into()) }.into()),
        1 => clause_on(hours.prop_map(|(column, keys)| (Dimension::Part { column, part: DatePart::Hour }, keys))).prop_map_into(),
        2 => compare(numbers()),
        2 => compare(dates()),
        1 => compare(texts()),
    ];
    leaf.prop_recursive(2, 5, 3, |part| {
        prop_oneof![
            3 => vec(part.clone(), 1..4).prop_map(Condition::Any),
            1 => vec(part.clone(), 1..3).prop_map(Condition::All),
            2 => part.prop_map(Condition::negated),
        ]
    })
    .boxed()
}

fn cases(results: BoxedStrategy<RowValue>) -> BoxedStrategy<RowValue> {
    let case = (condition(), results.clone()).prop_map(|(when, then)| Case { when, then });
    let all = (vec(case, 1..3), option::of(results.prop_map(Box::new)));
    all.prop_map(|(cases, otherwise)| RowValue::Cases { cases, otherwise }).boxed()
}

fn inner_figure() -> BoxedStrategy<Calculation> {
    let formula = |(operator, left, right): (_, Calculation, _)| left.combined(operator, right);
    prop_oneof![4 => own_figure(), 1 => (select(&OPERATORS), own_figure(), own_figure()).prop_map(formula)].boxed()
}

fn additive() -> BoxedStrategy<Calculation> {
    let sum = (select(&["units", "price"]), vec(clause(), 0..2)).prop_map(|(name, only)| Calculation::Aggregate {
        function: Aggregate::Sum,
        of: RowValue::Column(name.into()),
        only,
    });
    let elsewhere = |inner: Calculation| Calculation::Elsewhere { dataset: "plans".into(), calculation: inner.into() };
    prop_oneof![2 => Just(Calculation::rows()), 5 => sum.clone(), 1 => sum.prop_map(elsewhere)].boxed()
}

fn calculation() -> BoxedStrategy<Calculation> {
    use Aggregate::{Count, Max, Mean, Median, Min, Percentile, StandardDeviation, Sum};
    let functions = || select(&[Sum, Mean, Median, Percentile(80), Min, Max, Count, StandardDeviation]);
    let summary = |(function, of, only)| Calculation::Aggregate { function, of, only };
    let pair = (numbers(), numbers()).prop_map(|(first, second)| RowValue::Pair(first.into(), second.into()));
    let cutoff = (select(&Relation::ALL), select(&[0.0, 1.0, 0.3, 2.0])).prop_map(|(is, than)| Cutoff { is, than });
    let each = vec(keyed().prop_map(|(field, _)| field), 1..3);
    let across = (functions(), each, inner_figure(), vec(cutoff, 0..2), vec(clause(), 0..2))
        .prop_map(|(function, each, of, keep, only)| Calculation::Across { function, each, of: of.into(), keep, only });
    let change = (additive(), clause(), clause())
        .prop_map(|(sum, new, old)| sum.clone().only_where(&new).combined(Operator::Subtract, sum.only_where(&old)));
    let choice = (additive(), select(&Relation::ALL), additive(), option::of(additive()), option::of(additive()));
    let choice = choice.prop_map(|(left, is, right, then, otherwise)| {
        let [then, otherwise] = [then, otherwise].map(|result| result.map(Box::new));
        Calculation::If { left: left.into(), is, right: right.into(), then, otherwise }
    });
    prop_oneof![
        1 => choice,
        5 => additive(),
        2 => figure(),
        3 => (functions(), prop_oneof![3 => numbers(), 1 => cases(numbers())], vec(condition(), 0..2)).prop_map(summary),
        2 => (select(&[Aggregate::Correlation, Aggregate::WeightedMean]), pair, vec(clause(), 0..1)).prop_map(summary),
        4 => across,
        1 => change,
    ]
    .boxed()
}

/// A grouping, with the query's own column that it is on, if any.
fn grouping(name: &'static str) -> BoxedStrategy<(Dimension, Option<QueryColumn>)> {
    let own = move |by: Dimension, value| (by, Some(QueryColumn { name: name.into(), value }));
    let plain = prop_oneof![texts(), cases(texts()), dates(), cases(dates()), per(extreme(any_column()))];
    prop_oneof![
        4 => select(&["*", "^flag$", "near.*"]).prop_map(|name| (Dimension::of(name), None)),
        3 => keyed().prop_map(|(field, _)| (field, None)),
        1 => Just((Dimension::Part { column: "moment".into(), part: DatePart::Hour }, None)),
        2 => plain.prop_map(move |value| own(Dimension::of(name), value)),
        1 => (dates(), select(&Grain::ALL)).prop_map(move |(value, grain)| own(Dimension::period(name, grain), value)),
        1 => numbers().prop_map(move |value| own(bins(name, 7.77), value)),
    ]
    .boxed()
}

/// Some of the first two.
fn positions() -> impl Strategy<Value = Positions> {
    select(&[None, None, Some(0), Some(1)]).prop_map(Positions::of)
}

fn windowed() -> BoxedStrategy<Measure> {
    let with = |(of, transform)| Measure { transform: Some(transform), ..measure(of) };
    let rank = (positions(), any::<bool>()).prop_map(|(within, lowest)| Transform::Rank { within, lowest });
    let cumulative = (positions(), any::<bool>());
    let cumulative = cumulative.prop_map(|(within, in_key_order)| Transform::CumulativeShare { within, in_key_order });
    let overall =
        (calculation(), any::<bool>(), option::of(select(&["day", "*"]))).prop_map(|(of, is_within, ignored)| {
            let (within, ignoring) =
                (Vec::from_iter(is_within.then(String::new)), Vec::from_iter(ignored.map(Into::into)));
            measure(of.clone().divided_by(Calculation::Overall { of: of.into(), within, ignoring }))
        });
    prop_oneof![
        6 => calculation().prop_map(measure),
        2 => (calculation(), positions().prop_map(|within| Transform::ShareWithin { within })).prop_map(with),
        2 => (calculation(), rank).prop_map(with),
        2 => (additive(), cumulative).prop_map(with),
        2 => overall,
    ]
    .boxed()
}

fn keeping() -> impl Strategy<Value = (Vec<Having>, Option<Top>)> {
    let figure = || prop_oneof![Just(Figure::Shown(0)), additive().prop_map(|it| Figure::Hidden(measure(it).into()))];
    let than = prop_oneof![3 => select(&[0.0, 1.0, 2.0, 0.3]).prop_map(Threshold::Number), 1 => figure().prop_map(Threshold::Measure)];
    let having = (figure(), select(&Relation::ALL), than).prop_map(|(of, is, than)| Having { of, is, than });
    let top = (1..4_u32, positions(), any::<bool>()).prop_map(|(keep, within, lowest)| Top { keep, within, lowest });
    (option::weighted(0.3, having).prop_map(Vec::from_iter), option::weighted(0.2, top))
}

fn among() -> impl Strategy<Value = Among> {
    (vec(select(&["*", "^flag$", "up", "near.*"]), 1..3), additive(), keeping()).prop_map(|(by, of, (having, top))| {
        let top = Top {
            within: Positions::default(),
            ..top.unwrap_or(Top { keep: 2, within: Positions::default(), lowest: false })
        };
        Among {
            dimensions: by.into_iter().map(Dimension::of).collect(),
            measures: vec![measure(of)],
            having,
            top: Some(top),
        }
    })
}

fn query() -> BoxedStrategy<Query> {
    let sort = select(&[Sort::KeysAscending, Sort::KeysDescending, Sort::Largest, Sort::Smallest]);
    let by = prop_oneof![(0..2_usize).prop_map(Sorted::Key), Just(Sorted::Measure(Figure::Shown(0)))];
    let order = vec((by, any::<bool>()).prop_map(|(by, descending)| Order { by, descending }), 0..3);
    let groups = (
        grouping("first"),
        grouping("second"),
        select(&[0, 1, 1, 2, 2, 2]),
        option::weighted(0.2, (0..2_usize, 0..3_u32)),
    );
    let rows = (vec(condition(), 0..2), option::weighted(0.15, among()), option::weighted(0.1, 5..20_u64));
    (groups, vec(windowed(), 1..3), rows, keeping(), sort, order)
        .prop_map(
            |((first, second, count, fold), measures, (filters, among, slice), (having, top), sort, mut order)| {
                let (dimensions, columns): (Vec<_>, Vec<_>) = [first, second].into_iter().take(count).unzip();
                order.retain(|order| !matches!(order.by, Sorted::Key(at) if at >= count));
                let mut query =
                    Query { filters, slice, sort, order, ..Query::new("facts".into(), dimensions, measures) };
                (query.columns, query.among) = (columns.into_iter().flatten().collect(), Vec::from_iter(among));
                query
                    .folds
                    .extend(fold.filter(|(at, _)| *at < count).map(|(dimension, keep)| Fold { dimension, keep }));
                if count > 0 {
                    (query.having, query.top) = (having, top);
                }
                name_what_is_within(&mut query);
                query
            },
        )
        .boxed()
}

/// An empty name stands for the column of the last grouping.
fn name_what_is_within(query: &mut Query) {
    for measure in &mut query.measures {
        if let Calculation::Formula { right, .. } = &mut measure.calculation
            && let Calculation::Overall { within, .. } = &mut **right
            && !within.is_empty()
        {
            *within = Vec::from_iter(query.dimensions.last().map(|by| by.column().to_owned()));
        }
    }
}

/// By period first, with a window along it and often a filter on the same dates.
fn query_over_time() -> impl Strategy<Value = Query> {
    let moving = (select(&[2, 3, 7, 30]), any::<bool>(), any::<bool>());
    let transform = prop_oneof![
        4 => moving.prop_map(|(periods, summed, from_start)| Transform::Moving { periods, summed, from_start }),
        2 => select(&[Grain::Year, Grain::Year, Grain::Quarter, Grain::Week]).prop_map(|grain| Transform::ToDate { grain }),
        2 => any::<bool>().prop_map(|relative| Transform::Change { against: Lag::PreviousPeriod, relative }),
    ];
    let weekdays =
        Just((Dimension::Part { column: String::new(), part: DatePart::Weekday }, [1, 2, 5].map(Value::Int).to_vec()));
    let cut = option::of(prop_oneof![3 => clause_on(periods()), 1 => clause_on(weekdays)]);
    let of = prop_oneof![3 => additive(), 1 => calculation()];
    (query(), periods(), cut, of, transform).prop_map(|(mut query, (key, _), cut, of, transform)| {
        query.dimensions.truncate(1);
        query.filters.extend(cut.map(|cut| Clause { field: cut.field.on(key.column()), ..cut }.into()));
        query.dimensions.insert(0, key);
        query.folds.retain_mut(|fold| std::mem::replace(&mut fold.dimension, 1) == 0);
        query.measures = vec![Measure { transform: Some(transform), ..measure(of) }];
        query
    })
}

/// Of a table that the others look up, by whether they do.
fn query_of_matches() -> impl Strategy<Value = Query> {
    let has_rows =
        (select(&["facts", "plans"]), vec(condition(), 0..2), any::<bool>()).prop_map(|(dataset, filters, has)| {
            let test = Condition::HasRows { dataset: dataset.into(), filters };
            if has { test } else { test.negated() }
        });
    (select(&["near", "far"]), vec(has_rows.clone(), 1..3), has_rows).prop_map(|(dataset, either, only)| {
        let measures = vec![measure(Calculation::rows().only_where(&only)), Measure::row_count()];
        Query {
            filters: vec![Condition::Any(either)],
            ..Query::new(dataset.into(), vec![Dimension::of("*")], measures)
        }
    })
}

pub fn queries(count: usize) -> impl Strategy<Value = Vec<Query>> {
    vec(prop_oneof![7 => query(), 4 => query_over_time(), 1 => query_of_matches()], count)
}
