//! Shared passes and kept pre-aggregates give the answers of plain polars.

use std::sync::Arc;

use chalkline_datasets::{Shortcuts, check};
use chalkline_spec::api::Page;
use chalkline_spec::{Aggregate, Catalog, Clause, Dimension, Grain, Measure, Query, Test, Value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{Folder, assert_same, bins, csv, day, of, period};
use crate::random_queries::{queries, related, tables};

fn assert_same_together(Folder { engine, runtime, .. }: &Folder, catalog: &Arc<Catalog>, queries: &[Query]) {
    let answers =
        |shortcuts| runtime.block_on(engine.clone().with_shortcuts(shortcuts).query_all(catalog, queries.to_vec()));
    let plain = answers(Shortcuts::None);
    // The second time, they come from what the first kept.
    for shortcuts in [Shortcuts::SharedScans, Shortcuts::PreAggregates, Shortcuts::PreAggregates] {
        for ((query, quick), plain) in queries.iter().zip(answers(shortcuts)).zip(&plain) {
            assert_same(query, &quick.unwrap(), plain.as_ref().unwrap());
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 3,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Each round asks the same queries under other filters, as a viewer does.
    #[test]
    fn queries_asked_together_get_the_plain_answers(tables in tables(), asked in queries(24)) {
        let data = related(&tables);
        for picked in asked.iter().filter(|query| query.dataset == "facts".into()).take(3) {
            let filtered = asked.iter().map(|query| Query { filters: picked.filters.clone(), ..query.clone() });
            let sound: Vec<Query> = filtered.filter(|query| check(&data.catalog, query).is_ok()).collect();
            assert!(!sound.is_empty());
            assert_same_together(&data.folder, &data.catalog, &sound);
        }
    }
}

#[test]
fn what_was_prepared_answers_any_pick_without_the_rows() {
    let data = csv("Day,Shop,Sales\n2024-01-05,A,1.5\n2024-01-20,B,2\n2024-02-01,A,4\n2024-02-02,,8\n");
    let Folder { engine, runtime, .. } = &data.folder;
    let by_month = data.query([period("Day", Grain::Month)], [of(Aggregate::Sum, "Sales")]);
    let picking =
        |test| Query { filters: vec![Clause { field: Dimension::of("Shop"), test }.into()], ..by_month.clone() };
    runtime.block_on(engine.prepare(&data.catalog(), vec![picking(Test::NoneOf(Vec::new()))])).unwrap();
    std::fs::remove_dir_all(data.folder.stored()).unwrap();

    let picked = picking(Test::OneOf(vec!["B".into(), Value::Null]));
    let rows = runtime.block_on(engine.query(&data.catalog(), &picked)).unwrap().rows;
    assert_eq!(rows, [[day("2024-01-01"), Value::Int(2)], [day("2024-02-01"), Value::Int(8)]]);
    let median = Query { measures: vec![of(Aggregate::Median, "Sales")], ..picked };
    assert!(runtime.block_on(engine.query(&data.catalog(), &median)).is_err());
}

/// Long enough to be stored in parts, with more different values than can be coded.
#[test]
fn a_long_table_is_profiled_paged_and_summed_across_its_parts() {
    const ROWS: u64 = 1_000_100;
    let row = |number: u64| format!("{},{}\n", ["a", "b", "c"][(number / 400_000) as usize], number % 70_000);
    let data = csv(format!("Shop,Sales\n{}", (0..ROWS).map(row).collect::<String>()));
    let (shop, sales) = (&data.column("Shop").profile, &data.column("Sales").profile);
    assert_eq!(shop.common.iter().map(|common| common.count).collect::<Vec<_>>(), [400_000, 400_000, 200_100]);
    // Fourteen whole runs from 0 to 69,999, then one to 20,099.
    let total = 14.0 * 69_999.0 * 35_000.0 + 20_099.0 * 10_050.0;
    assert_eq!((sales.distinct, sales.sum, sales.common[0].count), (70_000, Some(total), 15));

    let Folder { engine, runtime, .. } = &data.folder;
    let page = Page { offset: 799_999, limit: 2, ..Page::default() };
    let rows = runtime.block_on(engine.page(&data.dataset, &page)).unwrap();
    assert_eq!(rows, [["b".into(), Value::Int(29_999)], ["c".into(), Value::Int(30_000)]]);

    let measures = [of(Aggregate::Sum, "Sales"), of(Aggregate::Max, "Sales"), Measure::row_count()];
    let filters = vec![Clause::between(Dimension::of("Sales"), Some(Value::Int(15_000)), None).into()];
    let asked = [Dimension::of("Shop"), bins("Sales", 20_000.0)]
        .map(|by| Query { filters: filters.clone(), ..data.query([by], measures.clone()) });
    assert_same_together(&data.folder, &data.catalog(), &asked);
}
