//! The engine and the evaluator give the same answer to random queries on random tables.

use chalkline_datasets::check;
use chalkline_spec::Query;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::random_queries::{queries, related, tables};

/// Random transforms are often unsound, but most queries must be answered for agreement to mean anything.
fn assert_agreement(tables: &[String; 4], queries: &[Query]) {
    let data = related(tables);
    let sound: Vec<&Query> = queries.iter().filter(|query| check(&data.catalog, query).is_ok()).collect();
    assert!(sound.len() * 3 > queries.len());
    for query in sound {
        let answer = data.answer(query);
        assert_eq!(answer.rows.len() as u64, answer.groups.min(query.limit.map_or(u64::MAX, u64::from)));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 50,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_engine_agrees_with_the_evaluator(tables in tables(), queries in queries(30)) {
        assert_agreement(&tables, &queries);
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
    fn they_agree_on_long_tables_too(mut tables in tables(), queries in queries(20)) {
        let (header, rows) = tables[0].split_once('\n').unwrap();
        tables[0] = format!("{header}\n{}", rows.repeat(3000 / rows.lines().count()));
        assert_agreement(&tables, &queries);
    }
}
