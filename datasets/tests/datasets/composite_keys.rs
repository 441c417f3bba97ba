//! Relationships whose key has several columns.

use chalkline_datasets::check;
use chalkline_spec::{
    Aggregate, Clause, Correction, Definition, Dimension, Measure, Model, Query, RowValue, Value, Within,
};
use fastrand::Rng;

use crate::engines::database::{Database, on_every_database};
use crate::engines::moved;
use crate::folder::{Folder, assert_same, of};
use crate::tables::{Tables, ask, relationship};

/// Run together, the keys `a` + `bc` and `ab` + `c` would be one. Each side has a key that is blank in each part.
const SALES: &str = "shop,desk,takings\na,bc,1\na,bc,2\nab,c,4\na,c,8\nab,bc,16\n,c,32\na,,64\n";
const DESKS: &str =
    "store,till,rent,floor\na,bc,100,up\nab,c,100,up\na,c,400,down\n,c,800,down\na,,1600,down\na,,1,up\nz,z,3200,up\n";
const KEY: (&str, &str) = ("sales.shop + desk", "desks.store + till");

fn shops() -> Tables {
    Tables::of(&[("sales", SALES), ("desks", DESKS)]).related(&[KEY])
}

/// Each with its answer.
fn questions() -> [(Query, &'static [&'static str]); 3] {
    let sums = [of(Aggregate::Sum, "takings"), of(Aggregate::Sum, "desks.rent")];
    let filters = vec![Clause::one_of(Dimension::of("takings"), [2, 16, 32, 64].map(Value::Int).into()).into()];
    let within = vec![Within { dataset: "sales".into(), filters }];
    [
        (ask("sales", [], sums.clone()), &["127 | 600"]),
        (
            ask("sales", [Dimension::of("desks.floor")], sums),
            &["down | 8 | 400", "up | 7 | 200", "(blank) | 112 | (blank)"],
        ),
        (Query { within, ..ask("desks", [], [Measure::row_count(), of(Aggregate::Sum, "rent")]) }, &["1 | 100"]),
    ]
}

#[test]
fn every_part_must_match_and_a_looked_up_row_counts_once() {
    let data = shops();
    for (query, lines) in questions() {
        assert_eq!(data.lines(&query), lines);
    }
    let link = &data.catalog.links[0];
    let keys = ["ab + bc", "(blank) + c", "a + (blank)"].map(Value::from);
    assert_eq!((link.unmatched_rows, &link.unmatched_keys[..], &link.broken), (3, &keys[..], &None));
    let counts_once = |by| data.catalog.datasets[0].counts_once(&RowValue::Column("desks.rent".into()), by);
    assert_eq!(["shop", "desk", "takings"].map(counts_once), [true, true, false]);
}

#[test]
fn keys_that_start_alike_are_kept_apart() {
    let data = Tables::of(&[
        ("trips", "line,start,end\n1,a,b\n1,a,c\n2,b,a\n"),
        ("stops", "line,stop,zone\n1,a,1\n1,b,2\n1,c,4\n2,a,8\n2,b,16\n"),
    ])
    .related(&[("trips.line + start", "stops.line + stop"), ("trips.line + end", "stops.line + stop")]);
    let zones = ["start", "end"].map(|end| of(Aggregate::Sum, &format!("stops (line + {end}).zone")));
    assert_eq!(data.lines(&ask("trips", [], zones)), ["17 | 14"]);
}

#[test]
fn a_key_that_repeats_or_does_not_fit_says_why() {
    let broken = |desks: &str, from: &str, to: &str| {
        let data = Tables::of(&[("sales", SALES), ("desks", desks)]).related(&[(from, to)]);
        data.catalog.links[0].broken.clone().unwrap()
    };
    let long = |name: &str| [name; 7].join(" + ");
    for (why, words) in [
        (broken(&format!("{DESKS}ab,c,5,up\n"), KEY.0, KEY.1), "“store + till” of “desks” repeats (ab + c)"),
        (broken(DESKS, KEY.0, "desks.store + gone"), "gone"),
        (broken("store,till\na,2024-01-01\nb,2024-01-02\n", KEY.0, KEY.1), "“desk” of “sales” holds"),
        (broken(DESKS, &format!("sales.{}", long("shop")), &format!("desks.{}", long("store"))), "at most 6 columns"),
    ] {
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn it_outlasts_a_renaming_and_is_turned_off_in_any_order() {
    let renamed = Correction { name: Some("counter".into()), ..Correction::of("sales".into(), "desk") };
    let again = relationship("sales.counter + shop", "desks.till + store");
    let model = vec![Definition::Correction(renamed), Definition::Relationship { relationship: again, enabled: true }];
    let (query, lines) = &questions()[0];
    assert_eq!(shops().modelled(&[KEY], &Model(model)).lines(query), *lines);

    let links_without = |from, to| {
        let off = Definition::Relationship { relationship: relationship(from, to), enabled: false };
        shops().modelled(&[KEY], &Model(vec![off])).catalog.links.len()
    };
    assert_eq!(
        [links_without("sales.desk + shop", "desks.till + store"), links_without("sales.shop", "desks.store")],
        [0, 1]
    );
}

fn table(header: &str, rows: usize, row: impl FnMut(usize) -> String) -> String {
    format!("{header}\n{}\n", (0..rows).map(row).collect::<Vec<_>>().join("\n"))
}

#[test]
fn only_strong_evidence_proposes_one_and_never_between_two_tables_of_figures() {
    let proposed = |one: &str, other: &str| Tables::of(&[("one", one), ("other", other)]).proposed();
    let line = |n: usize| format!("{},{}", 1001 + n / 3, n % 3 + 1);
    let lines = table("order_id,line_no,amount,product", 30, |n| format!("{},{}.5,p{}", line(n), n * 7 % 11, n % 4));
    let returns = |step: usize| table("Order ID,Line No,refund", 12, |n| format!("{},{n}.25", line(n * step)));
    let by_line = ["one.Order ID + Line No → other.order_id + line_no"];
    assert_eq!(proposed(&returns(2), &lines), by_line);
    let one_an_order = table("Order ID,Line No,refund", 8, |n| format!("{},{n}.25", line(n * 3 + n % 2)));
    assert_eq!(proposed(&one_an_order, &lines), by_line);
    assert_eq!(proposed(&format!("{}1001,7,1.5\n", returns(2)), &lines), [""; 0], "one in thirteen finds nothing");
    assert_eq!(proposed(&returns(2), &format!("{lines}1001,1,9.5,p9\n")), [""; 0], "a line repeats");
    assert_eq!(proposed(&returns(2).replace("Line No", "Box No"), &lines), [""; 0], "the names differ");

    let key = |n: usize| format!("2024-0{}-01,{}", n % 4 + 1, ["Sales", "Legal", "IT"][n % 3]);
    let spending = table("month,department,spent,supplier", 36, |n| format!("{},{n}.5,s{}", key(n), n % 5));
    let heads = table("month,department,head", 12, |n| format!("{},{}", key(n), ["Ann", "Bo"][n % 2]));
    assert_eq!(proposed(&spending, &heads), ["one.month + department → other.month + department"]);
    let figures: [fn(usize) -> String; 3] = [
        |n| format!("{n}.5"),
        |n| (n % 2 + 1).to_string(),
        |n| if n == 3 { "ask Bo".into() } else { format!("{n}.5") },
    ];
    for figure in figures {
        let budget = table("month,department,planned", 12, |n| format!("{},{}", key(n), figure(n)));
        assert_eq!(proposed(&spending, &budget), [""; 0]);
    }
}

/// `sales` look up `plans` by three columns, and those look up `teams` by two. Text meets numbers, and times meet dates.
fn random_tables(rng: &mut Rng) -> Tables {
    let mut pick = |cells: &[&'static str]| cells[rng.usize(..cells.len())];
    let (days, codes, numbers) = (["2024-01-01", "2024-02-01", ""], ["a", "a1", "1:a", ""], ["1", "11", ""]);
    let mut keys = Vec::new();
    for (day, code) in days.iter().flat_map(|day| codes.map(|code| (day, code))) {
        keys.extend(numbers.map(|number| format!("{day},{code},{number}")));
    }
    keys.retain(|key| pick(&["kept", "kept", ""]) == "kept" || key.ends_with(",a,1"));
    let plans = table("day,code,number,site,goal", keys.len(), |n| {
        format!("{},{},{}", keys[n], pick(&["1", "11", "2", ""]), pick(&["5", "5", "-2", "70", ""]))
    });
    let sales = table("at,code,number,takings", 60, |n| {
        let at =
            pick(&["2024-01-01 00:00:00", "2024-01-01 09:30:00", "2024-02-01 23:59:59", "2024-02-02 08:00:00", ""]);
        let number = if n % 3 == 0 { "none" } else { pick(&["1", "1", "11", "11", ""]) };
        format!("{at},{},{number},{}", pick(&codes), pick(&["1.5", "2", "-4", ""]))
    });
    let teams = table("site,code,size,colour", 8, |n| {
        format!("{},{},{},{}", numbers[n % 3], codes[n % 4], pick(&["3", "3", "9"]), pick(&["red", "blue", ""]))
    });
    let data = Tables::of(&[("sales", &sales), ("plans", &plans), ("teams", &teams)]).related(&[
        ("sales.at + code + number", "plans.day + code + number"),
        ("plans.site + code", "teams.site + code"),
    ]);
    let link = &data.catalog.links[0];
    assert!(
        (1..60).contains(&link.unmatched_rows) && data.catalog.links.iter().all(|it| it.broken.is_none()),
        "{link:?}"
    );
    data
}

fn random_query(rng: &mut Rng, data: &Tables) -> Query {
    let datasets = &data.catalog.datasets;
    let place = [0, 0, 1, 2][rng.usize(..4)];
    let clause = |rng: &mut Rng, place: usize| {
        let column = rng.choice(Vec::from_iter(datasets[place].all_columns())).unwrap();
        let values = column.profile.common.iter().map(|common| common.value.clone()).chain([Value::Null]);
        Clause::one_of(Dimension::of(&column.name), values.filter(|_| rng.u8(..3) > 0).collect())
    };
    let by = Vec::from_iter((0..rng.usize(..3)).map(|_| clause(rng, place).field));
    let figures = [&["takings", "plans.goal", "teams.size"][..], &["goal", "teams.size"], &["size"]][place];
    let functions = [Aggregate::Sum, Aggregate::Mean, Aggregate::Count, Aggregate::Median, Aggregate::Max];
    let measures =
        figures.iter().map(|figure| of(rng.choice(functions).unwrap(), figure)).chain([Measure::row_count()]);
    let mut query = ask(&datasets[place].id.0, by, Vec::from_iter(measures));
    query.filters.extend(rng.bool().then(|| clause(rng, place).into()));
    if place > 0 {
        let bridge = rng.usize(..place);
        query.within.push(Within { dataset: datasets[bridge].id.clone(), filters: vec![clause(rng, bridge).into()] });
    }
    query
}

fn random_queries(rng: &mut Rng, data: &Tables, count: usize) -> Vec<Query> {
    let queries = std::iter::repeat_with(|| random_query(rng, data)).take(count * 2);
    let sound: Vec<Query> = queries.filter(|query| check(&data.catalog, query).is_ok()).take(count).collect();
    assert_eq!(sound.len(), count);
    sound
}

#[test]
fn polars_and_the_evaluator_agree_on_random_keys() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..12 {
        let data = random_tables(&mut rng);
        for query in random_queries(&mut rng, &data, 25) {
            data.answer(&query);
        }
    }
}

on_every_database!(databases_agree_with_polars_on_random_keys);
fn databases_agree_with_polars_on_random_keys(database: &Database) {
    let mut rng = Rng::with_seed(22);
    for _ in 0..database.rounds(2, 8) {
        let data = random_tables(&mut rng);
        let (Folder { engine, runtime, .. }, (there, _)) = (&data.folder, moved(database, &data));
        for (here, there) in data.catalog.links.iter().zip(&there.links) {
            assert_eq!((here.unmatched_rows, &here.broken), (there.unmatched_rows, &there.broken));
        }
        for query in random_queries(&mut rng, &data, 20) {
            assert_same(&query, &runtime.block_on(engine.query(&there, &query)).unwrap(), &data.answer(&query));
        }
    }
}

on_every_database!(databases_tell_keys_apart_and_refuse_one_that_comes_to_repeat);
fn databases_tell_keys_apart_and_refuse_one_that_comes_to_repeat(database: &Database) {
    let data = shops();
    let (catalog, paths) = moved(database, &data);
    let there = Tables { catalog, ..data };
    for (query, lines) in questions() {
        assert_eq!(there.lines(&query), lines);
    }
    assert_eq!(there.catalog.links[0].unmatched_keys, ["a + (blank)", "ab + bc", "(blank) + c"].map(Value::from));

    database.execute(&there.folder, &format!("INSERT INTO {} VALUES ('ab', 'c', 5, 'up')", paths[1]));
    let Folder { engine, runtime, .. } = &there.folder;
    let refusal = runtime.block_on(engine.query(&there.catalog, &questions()[0].0)).unwrap_err().to_string();
    assert!(refusal.contains("now repeats"), "{refusal}");
    let desks = runtime.block_on(engine.reconnect(&there.catalog.datasets[1], "again")).unwrap();
    let sources = [there.catalog.datasets[0].clone(), chalkline_spec::Dataset { id: "desks".into(), ..desks }];
    let refreshed = runtime.block_on(engine.catalog(&sources, &[relationship(KEY.0, KEY.1)], &Model::default()));
    assert!(refreshed.links[0].broken.as_ref().unwrap().contains("repeats (ab + c)"));
}
