//! Shared passes and kept pre-aggregates give the answers of plain polars.

use std::sync::Arc;

use chalkline_datasets::{Shortcuts, check};
use chalkline_spec::api::Page;
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Clause, Cutoff, Dimension, Fold, Grain, Measure, Query, Relation, RowValue, Test,
    TimeUnit, Value,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{Folder, assert_same, bins, csv, day, measure, of, period};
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

#[test]
fn first_dates_and_days_between_dates_are_prepared_too() {
    let data = csv(
        "Sent,Came,Shop\n2024-02-27,2024-03-02,A\n2024-01-05,2024-01-04,A\n2024-01-09,,A\n2023-12-31,2024-12-31,B\n",
    );
    let Folder { engine, runtime, .. } = &data.folder;
    let [from, to] = ["Sent", "Came"].map(|name| Box::new(RowValue::Column(name.into())));
    let days = RowValue::Between { from, to, unit: TimeUnit::Day };
    let figures = [Aggregate::Sum, Aggregate::Mean, Aggregate::Min, Aggregate::Count]
        .map(|function| measure(Calculation::Aggregate { function, of: days.clone(), only: Vec::new() }));
    let whole = data.query(
        [],
        figures.into_iter().chain([of(Aggregate::Min, "Sent"), of(Aggregate::Max, "Came")]).collect::<Vec<_>>(),
    );
    let picking = |test| Query { filters: vec![Clause { field: Dimension::of("Shop"), test }.into()], ..whole.clone() };
    runtime.block_on(engine.prepare(&data.catalog(), vec![picking(Test::NoneOf(Vec::new()))])).unwrap();
    std::fs::remove_dir_all(data.folder.stored()).unwrap();

    let rows = runtime.block_on(engine.query(&data.catalog(), &picking(Test::OneOf(vec!["A".into()])))).unwrap().rows;
    assert_eq!(rows[0][..4], [Value::Int(3), Value::Float(1.5), Value::Int(-1), Value::Int(2)]);
    assert_eq!(rows[0][4..], [day("2024-01-05"), day("2024-03-02")]);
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

/// More pairs of member and shop than a cube of so few rows may have, in no order, with blanks in every column.
#[test]
fn figures_of_very_many_groups_get_the_plain_answers() {
    let mut chance = fastrand::Rng::with_seed(3);
    let mut cell = |text: &dyn Fn(u32) -> String, range| {
        if chance.u8(..20) == 0 { String::new() } else { text(chance.u32(..range)) }
    };
    let mut rows = String::from("Member,Code,Shop,Day,Sales,Units\n");
    for _ in 0..4_000 {
        let cells = [
            cell(&|it| it.to_string(), 1_500),
            cell(&|it| format!("C{it}"), 1_500),
            cell(&|it| format!("S{it}"), 6),
            cell(&|it| format!("2024-0{}-1{}", 1 + it % 3, it / 3), 9),
            cell(&|it| format!("{:.1}", f64::from(it) / 10.0 - 0.3), 8),
            cell(&|it| it.to_string(), 4),
        ];
        rows += &(cells.join(",") + "\n");
    }
    let data = csv(rows);
    let [shop, member, code] = ["Shop", "Member", "Code"].map(Dimension::of);
    let in_one_shop = || Clause::one_of(shop.clone(), vec!["S1".into()]);
    let (sales, units) = (Calculation::of(Aggregate::Sum, "Sales"), Calculation::of(Aggregate::Max, "Units"));
    let across = |function, each: &[&Dimension], of: &Calculation, keep: &[(Relation, f64)]| {
        let keep = keep.iter().map(|&(is, than)| Cutoff { is, than }).collect();
        let each = each.iter().map(|it| (*it).clone()).collect();
        measure(Calculation::Across { function, each, of: of.clone().into(), keep, only: Vec::new() })
    };
    let measures = [
        across(Aggregate::Mean, &[&member], &sales, &[]),
        across(Aggregate::Count, &[&code], &sales, &[(Relation::Equal, 0.3)]),
        across(Aggregate::Count, &[&member], &sales, &[(Relation::Greater, 100.0)]),
        across(Aggregate::Max, &[&period("Day", Grain::Month), &code], &Calculation::rows(), &[]),
        across(Aggregate::Sum, &[&member], &sales.clone().divided_by(units.clone()), &[]),
        across(Aggregate::Min, &[&code], &units.only_where(&in_one_shop().into()), &[]),
    ];
    let by_shop = data.query([shop.clone()], measures.clone());
    let folded = Query { folds: vec![Fold { dimension: 0, keep: 3 }], ..by_shop.clone() };
    let picked = Query { filters: vec![in_one_shop().into()], ..data.query([period("Day", Grain::Day)], measures) };
    assert_same_together(&data.folder, &data.catalog(), &[by_shop.clone(), folded, picked]);
    assert_eq!(data.answer(&by_shop).rows.len(), 7);
}
