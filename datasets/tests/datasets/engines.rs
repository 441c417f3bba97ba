//! Databases give the answers that polars gives. `make test-engines` starts those that need a server.

pub mod database;
mod indexes;
mod mysql;
mod postgres;
mod selects;
mod sqlite;
mod types;

use std::sync::Arc;
use std::time::Duration;

use chalkline_datasets::{Shortcuts, check};
use chalkline_spec::api::Page;
use chalkline_spec::{
    Aggregate, Catalog, Clause, Correction, Dataset, Definition, Derived, Dimension, Grain, Lag, Measure, Model,
    Operator, Query, QueryColumn, Reshape, RowValue, Table, Transform, Value,
};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::database::{Database, Make, all_rows, on_every_database, servers};
use crate::folder::{Folder, assert_same, day, of, period};
use crate::formula_agreement::{COLUMNS, formula};
use crate::random_queries::{queries, related, tables};
use crate::shaping::{Desk, calculated, desk};
use crate::tables::{Tables, ask, relationship};

pub fn moved(database: &Database, data: &Tables) -> (Arc<Catalog>, Vec<String>) {
    let (sources, paths): (Vec<Dataset>, _) = data.sources.iter().map(|one| database.copy(&data.folder, one)).unzip();
    let links: Vec<_> = data.catalog.links.iter().map(|link| link.relationship.clone()).collect();
    (Arc::new(data.folder.runtime.block_on(data.folder.engine.catalog(&sources, &links, &Model::default()))), paths)
}

#[track_caller]
fn assert_same_rows(about: &str, [one, other]: [Vec<Vec<Value>>; 2]) {
    let table = |mut rows: Vec<Vec<Value>>| {
        rows.sort();
        Table { rows, ..Table::default() }
    };
    assert_same(&ask(about, [], []), &table(one), &table(other));
}

on_every_database!(random_queries_get_the_answers_of_polars);
fn random_queries_get_the_answers_of_polars(database: &Database) {
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(6), ..Config::default() });
    let mut compared = 0;
    for _ in 0..database.rounds(3, 12) {
        let (tables, asked) = (tables(), queries(25)).new_tree(&mut runner).unwrap().current();
        let asked = [asked, crate::random_algebra::queries(40).new_tree(&mut runner).unwrap().current()].concat();
        let data = related(&tables);
        let (Folder { engine, runtime, .. }, (there, _)) = (&data.folder, moved(database, &data));
        for (here, there) in data.catalog.datasets.iter().zip(&there.datasets) {
            for (here, there) in here.columns.iter().zip(&there.columns) {
                let outline = |it: &chalkline_spec::Column| {
                    (it.role, chalkline_spec::Profile { sum: None, ..it.profile.clone() })
                };
                assert_eq!(outline(here), outline(there), "{}", here.name);
            }
        }
        let unmatched =
            |catalog: &Catalog| Vec::from_iter(catalog.links.iter().map(|it| (it.unmatched_rows, it.broken.clone())));
        assert_eq!(unmatched(&data.catalog), unmatched(&there));
        let polars = engine.clone().with_shortcuts(Shortcuts::None);
        for (number, query) in asked.iter().filter(|query| check(&data.catalog, query).is_ok()).enumerate() {
            let answer =
                runtime.block_on(engine.query(&there, query)).unwrap_or_else(|error| panic!("{query:?}: {error}"));
            // The tables' first column numbers their rows, so even a slice is the same rows.
            assert_same(query, &answer, &runtime.block_on(polars.query(&data.catalog, query)).unwrap());
            if number % 5 == 0 {
                assert_same(query, &answer, &runtime.block_on(engine.recompute(&there, query)).unwrap());
            }
            compared += 1;
        }
    }
    assert!(compared > 40);
}

fn copied(database: &Database, Desk { folder, sources }: &Desk) -> Vec<Dataset> {
    sources.iter().map(|source| database.copy(folder, source).0).collect()
}

on_every_database!(random_formulas_give_the_columns_that_they_give_on_files);
fn random_formulas_give_the_columns_that_they_give_on_files(database: &Database) {
    let mut rng = Rng::with_seed(8);
    let mut row =
        |id: usize| COLUMNS.iter().fold(id.to_string(), |row, (_, cells)| row + "," + cells[rng.usize(..cells.len())]);
    let rows: Vec<String> = (0..30).map(&mut row).collect();
    // Only Rust makes two capitals of ß.
    let desk = desk(&[(
        "t",
        &format!("id,{}\n{}\n", COLUMNS.map(|(name, _)| name).join(","), rows.join("\n").replace('ß', "s")),
    )]);
    let Folder { engine, runtime, .. } = &desk.folder;
    let (sources, mut compared, tries) = (copied(database, &desk), 0, database.rounds(60, 300));
    for kind in ['#', '$', '?', '@'].into_iter().cycle().take(tries) {
        let text = formula(&mut rng, kind, 2);
        let model = [calculated("t", "result", &text)];
        let there = runtime.block_on(engine.catalog(&sources, &[], &Model(model.to_vec())));
        if let [problem] = &there.problems[..] {
            assert!(problem.message.contains("a fraction cannot be joined"), "{text}: {}", problem.message);
            continue;
        }
        assert_same_rows(&text, [&desk.dataset("t", &model), &there.datasets[0]].map(|it| all_rows(&desk.folder, it)));
        compared += 1;
    }
    assert!(compared * 4 > tries * 3);
}

on_every_database!(each_step_of_a_reshaping_gives_the_rows_that_it_gives_on_files);
fn each_step_of_a_reshaping_gives_the_rows_that_it_gives_on_files(database: &Database) {
    let sales = "shop,y,m,2023,2024,total\nO'Neil,2024,1,1,2.5,3.5\no'neil,2024,2,,4,4\nO'Neil,2024,1,1,2.5,3.5\na\\b,2023,13,7,,7\n,2023,5,1,1,2\n";
    let desk = desk(&[
        ("sales", sales),
        ("more", "shop,y,extra\nZed,2022,x\n"),
        ("shops", "name,staff\nO'Neil,3\na\\b,5\nOther,9\n"),
    ]);
    let text = |text: &str| text.to_owned();
    let steps = [
        Reshape::Unpivot { columns: Vec::new(), key: text("year"), value: text("amount") },
        Reshape::Stack { others: vec!["more".into()], source: text("from") },
        Reshape::Filter { formula: text(r#"OR([shop] = "a\b", [2023] < 5)"#), whole_days: false },
        Reshape::Calculate { name: text("total"), formula: text("[2023] * 2"), whole_days: false },
        Reshape::MergeSpellings { column: text("shop"), replace: Default::default() },
        Reshape::RemoveDuplicates { columns: Vec::new() },
        Reshape::MakeDate { name: text("date"), year: text("y"), month: text("m"), day: None },
        Reshape::Aggregate { by: vec![Dimension::of("shop")], measures: vec![of(Aggregate::Median, "2024")] },
        Reshape::LookUp { dataset: "shops".into(), key: text("shop"), other_key: text("name"), columns: Vec::new() },
    ];
    let derived = |steps: &[Reshape]| {
        Definition::Derived(Derived {
            id: "made".into(),
            name: text("made"),
            input: "sales".into(),
            steps: steps.to_vec(),
        })
    };
    let scaled = Correction { scale: Some(1000.0), name: Some(text("sum")), ..Correction::of("made".into(), "total") };
    let models = steps
        .chunks(1)
        .map(|step| vec![derived(step)])
        .chain([vec![derived(&steps[1..7]), Definition::Correction(scaled)]]);
    let models: Vec<Vec<Definition>> = models.collect();
    let sources = copied(database, &desk);
    for model in &models {
        let there = desk.folder.runtime.block_on(desk.folder.engine.catalog(&sources, &[], &Model(model.clone())));
        assert_eq!(there.problems, []);
        let both = [desk.dataset("made", model), there.dataset(&"made".into()).unwrap().clone()];
        let [here, there] = both.each_ref().map(|made| {
            (
                made.rows,
                Vec::from_iter(made.columns.iter().map(|it| (it.name.clone(), it.profile.distinct, it.profile.nulls))),
            )
        });
        assert_eq!(here, there, "{model:?}");
        assert_same_rows(&format!("{model:?}"), both.each_ref().map(|made| all_rows(&desk.folder, made)));
    }
}

on_every_database!(a_table_that_changes_is_never_miscounted);
fn a_table_that_changes_is_never_miscounted(database: &Database) {
    let sales = "day,shop,sales\n2024-01-01,a,1\n2024-01-02,a,2\n2024-01-03,b,4\n2024-02-01,b,8\n";
    let data = Tables::of(&[("sales", sales), ("shops", "shop,town\na,Ely\nb,Rye\n")])
        .related(&[("sales.shop", "shops.shop")]);
    let Folder { engine, runtime, .. } = &data.folder;
    let (there, paths) = moved(database, &data);
    assert_eq!(runtime.block_on(engine.propose(&there.datasets)), [relationship("sales.shop", "shops.shop")]);
    database
        .execute(&data.folder, &format!("INSERT INTO {} VALUES ({}, 'a', 16)", paths[0], database.date("2024-02-29")));
    let change = Measure {
        transform: Some(Transform::Change { against: Lag::PreviousPeriod, relative: false }),
        ..of(Aggregate::Sum, "sales")
    };
    let by_month = ask("sales", [period("day", Grain::Month)], [change]);
    let answer = runtime.block_on(engine.query(&there, &by_month)).unwrap();
    assert_eq!(answer.rows[1], [day("2024-02-01"), Value::Int(24 - 7)]);
    assert_same(&by_month, &answer, &runtime.block_on(engine.recompute(&there, &by_month)).unwrap());

    let filters =
        vec![Clause::one_of(Dimension::of("shops.town"), vec!["Ely".into(), "'); DROP TABLE x; --\\".into()])];
    let in_ely =
        Query { filters: filters.into_iter().map(Into::into).collect(), ..ask("sales", [], [Measure::row_count()]) };
    let page = Page { sort: Some("sales".into()), descending: true, offset: 1, limit: 1 };
    let found = runtime.block_on(engine.source_rows(&there, &in_ely, &[], &page)).unwrap();
    assert_eq!(found, (vec![vec![day("2024-01-02"), "a".into(), Value::Int(2)]], 3));
    let mut doubled = in_ely.clone();
    let [left, right] = [RowValue::Column("sales".into()), RowValue::Number(2.0)].map(Box::new);
    let value = RowValue::Formula { operator: Operator::Multiply, left, right };
    doubled.columns.push(QueryColumn { name: "twice".into(), value });
    let (further, page) = (["shops.town", "twice"].map(String::from), Page { sort: Some("twice".into()), ..page });
    let (rows, _) = runtime.block_on(engine.source_rows(&there, &doubled, &further, &page)).unwrap();
    assert_eq!(rows[0][3..], ["Ely".into(), Value::Float(4.0)]);

    database.execute(&data.folder, &format!("INSERT INTO {} VALUES ('a', 'Ely')", paths[1]));
    let refusal = runtime.block_on(engine.query(&there, &in_ely)).unwrap_err().to_string();
    assert!(refusal.contains("now repeats"), "{refusal}");
}

#[test]
#[ignore = "needs databases: run `make test-engines`"]
fn a_query_is_cancelled_there_when_time_is_up_or_nobody_waits() {
    let folder = Folder::new();
    let Folder { engine, runtime, .. } = &folder;
    for database in servers() {
        let (name, path) = database.new_table();
        let (slow, running, text) = match database.make {
            Make::Trino => (
                "tpch.sf1000.lineitem WHERE comment LIKE '%zz%'",
                "system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED')",
                "query",
            ),
            Make::Postgres => ("pg_sleep(600)", "pg_stat_activity WHERE state = 'active'", "query"),
            _ => ("orders WHERE sleep(order_id) = 1", "information_schema.processlist WHERE true", "info"),
        };
        database.execute(&folder, &format!("CREATE VIEW {path} AS SELECT 1 AS one FROM {slow}"));
        let number = name.split("--").nth(1).unwrap().trim_end_matches('\\');
        let running = format!(
            "SELECT count(*) FROM {running} AND {text} LIKE '%--' || '{number}_%' AND {text} LIKE '%(_o' || 'ne_ AS%'"
        );
        let reaches = |count: &str| {
            let has = |_| {
                database.execute(&folder, &running) == count
                    || runtime.block_on(async {
                        tokio::time::sleep(Duration::from_millis(200)).await;
                        false
                    })
            };
            assert!((0..150).any(has), "never {count} running");
        };

        let (waiting, login, table) = (engine.clone(), database.login(""), name.clone());
        let task = runtime.spawn(async move { waiting.connect(&login, &table, "slow").await });
        reaches("1");
        task.abort();
        reaches("0");

        let refusal =
            runtime.block_on(engine.connect(&database.login("?timeout=5"), &name, "slow")).unwrap_err().to_string();
        assert!(refusal.contains("gave no answer in 5 s"), "{refusal}");
        reaches("0");
    }
}

on_every_database!(a_running_total_is_found_from_a_sample_unless_none_may_be_fetched);
fn a_running_total_is_found_from_a_sample_unless_none_may_be_fetched(database: &Database) {
    let rows: String = (1..)
        .zip([3, 10, 12, 21, 25, 33, 34])
        .map(|(day, so_far)| format!("2024-01-0{day},a,{so_far}\n2024-01-0{day},b,{}\n", so_far * 2))
        .collect();
    let data = Tables::of(&[("t", &format!("day,who,sales\n{rows}"))]);
    let Folder { engine, runtime, .. } = &data.folder;
    let sources = [database.copy(&data.folder, &data.sources[0]).0];
    for (may_sample, total) in [(true, 102.0), (false, 414.0)] {
        let engine = engine.clone().sampling_databases(may_sample);
        let catalog = Arc::new(runtime.block_on(engine.catalog(&sources, &[], &Model::default())));
        let measure = Measure::usual(&catalog.datasets[0], catalog.datasets[0].column("sales").unwrap());
        assert_eq!(runtime.block_on(engine.query(&catalog, &ask("t", [], [measure]))).unwrap().figure(), Some(total));
    }
}
