//! The engine and the evaluator give the same answer to random queries on random tables.

use chalkline_datasets::check;
use chalkline_spec::{Query, Value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::random_algebra;
use crate::random_queries::{queries, related, tables};

/// Random transforms are often unsound, but most queries must be answered for agreement to mean anything.
fn assert_agreement(tables: &[String; 4], queries: &[Query]) {
    let data = related(tables);
    let sound: Vec<&Query> = queries.iter().filter(|query| check(&data.catalog, query).is_ok()).collect();
    assert!(sound.len() * 3 > queries.len());
    let mut with_figures = 0;
    for query in sound {
        let answer = data.answer(query);
        assert_eq!(answer.rows.len() as u64, answer.groups.min(query.limit.map_or(u64::MAX, u64::from)));
        let is_figure = |row: &Vec<Value>| row.last().and_then(Value::as_f64).is_some_and(|figure| figure != 0.0);
        with_figures += usize::from(answer.rows.iter().any(is_figure));
    }
    assert!(with_figures > 0, "every answer was blank or zero");
}

proptest! {
    #![proptest_config(Config {
        cases: 20,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_engine_agrees_with_the_evaluator(tables in tables(), queries in queries(30)) {
        assert_agreement(&tables, &queries);
    }

    #[test]
    fn they_agree_on_conditions_grains_and_windows(tables in tables(), queries in random_algebra::queries(40)) {
        assert_agreement(&tables, &queries);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 2,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Polars groups long tables another way.
    #[test]
    fn they_agree_on_long_tables_too(mut tables in tables(), queries in (queries(20), random_algebra::queries(20))) {
        let (header, rows) = tables[0].split_once('\n').unwrap();
        tables[0] = format!("{header}\n{}", rows.repeat(3000 / rows.lines().count()));
        assert_agreement(&tables, &[queries.0, queries.1].concat());
    }
}
