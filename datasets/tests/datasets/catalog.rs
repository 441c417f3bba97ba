use std::sync::Arc;

use chalkline_datasets::Engine;
use chalkline_spec::{Catalog, Definition, Dimension, Model, NumberFormat, Query, Role, Value};

use crate::shaping::{Desk, assert_note, assert_says, calculated, corrected, derived, desk, filter, named_measure};

fn shop() -> Desk {
    desk(&[("shop", "item,price,units\npen,$1.10,10\nink,$4.00,\npad,$2.50,2\n")])
}

fn renamed(column: &str, name: &str) -> Definition {
    corrected("shop", column, |correction| correction.name = Some(name.into()))
}

#[track_caller]
fn message<'a>(catalog: &'a Catalog, name: &str) -> &'a str {
    let is_it = |problem: &&chalkline_spec::Problem| problem.name.as_ref().unwrap_or(&problem.dataset.0) == name;
    &catalog.problems.iter().find(is_it).unwrap_or_else(|| panic!("{:?}", catalog.problems)).message
}

#[test]
fn with_no_definition_the_catalog_is_the_files_and_their_meaning() {
    let desk = shop();
    let mut catalog = desk.catalog(&[]);
    for dataset in &mut catalog.datasets {
        dataset.meaning = Default::default();
        dataset.columns.iter_mut().for_each(|column| column.meaning = Default::default());
    }
    assert_eq!(catalog, Catalog { datasets: desk.sources.clone(), today: catalog.today, ..Catalog::default() });
}

/// The dataset's named measures on a day, by the engine, which the plain loop must agree with.
#[track_caller]
fn figures(desk: &Desk, day: &str, model: &[Definition], by: &[&str]) -> Vec<Vec<Option<f64>>> {
    let (engine, runtime) = (desk.folder.engine.clone().on(day.parse().unwrap()), &desk.folder.runtime);
    let catalog = Arc::new(runtime.block_on(engine.catalog(&desk.sources, &[], &Model(model.to_vec()))));
    assert_eq!(catalog.problems, []);
    let dataset = catalog.datasets.last().unwrap();
    let query =
        Query::new(dataset.id.clone(), by.iter().copied().map(Dimension::of).collect(), dataset.measures.clone());
    let answers =
        [runtime.block_on(engine.query(&catalog, &query)), runtime.block_on(engine.recompute(&catalog, &query))];
    let [fast, plain] = answers.map(|table| {
        table
            .unwrap()
            .rows
            .iter()
            .map(|row| row[by.len()..].iter().map(Value::as_f64).collect())
            .collect::<Vec<Vec<_>>>()
    });
    assert_eq!(fast, plain);
    fast
}

#[test]
fn today_moves_on_in_columns_reshapings_and_measures() {
    let desk = desk(&[("bills", "due,owed\n2024-02-28,5\n2024-03-01,7\n,1\n")]);
    let model = [
        calculated("bills", "late", "today() - [due]"),
        named_measure("bills", "Days", "SUM([late])"),
        named_measure("bills", "Old", "SUM([owed], [due] < TODAY() - 1)"),
        named_measure("bills", "Longest", "MAX(DAYS(TODAY(), [due]))"),
    ];
    assert_eq!(figures(&desk, "2024-03-01", &model, &[]), [[2.0, 5.0, 2.0].map(Some)]);
    assert_eq!(figures(&desk, "2024-03-03", &model, &[]), [[6.0, 12.0, 4.0].map(Some)]);
    let model = [derived("past", "bills", [filter("[due] < TODAY()")]), named_measure("past", "Owed", "SUM([owed])")];
    assert_eq!(["2024-03-01", "2024-03-02"].map(|day| figures(&desk, day, &model, &[])[0][0]), [Some(5.0), Some(12.0)]);
}

#[test]
fn a_measure_chooses_between_figures_of_each_group() {
    // The units are blank for ink, 2 for pad and 10 for pen.
    for (formula, expected) in [
        ("IF(SUM(units) > 5, SUM(price), 0)", [Some(0.0), Some(0.0), Some(1.1)]),
        ("IF(NOT(SUM(units) > 5), 1)", [None, Some(1.0), None]),
        ("IF(OR(SUM(units) = 2, SUM(price) >= 4), 1, BLANK())", [Some(1.0), Some(1.0), None]),
        ("2 * IF(AND(SUM(units) > 1, SUM(price) < 2), 1, -1)", [Some(-2.0), Some(-2.0), Some(2.0)]),
        ("IF(ISBLANK(SUM(units)), 9, SUM(units))", [Some(9.0), Some(2.0), Some(10.0)]),
        ("IFERROR(20 / SUM(units), 0)", [Some(0.0), Some(10.0), Some(2.0)]),
        ("IF(SUM(price) + 2.2 = 3.3, 1, 0)", [Some(0.0), Some(0.0), Some(1.0)]),
        ("IF(SUM(units) * 2 > OVERALL(SUM(units)), OVERALL(COUNTROWS()))", [None, None, Some(3.0)]),
    ] {
        let found = figures(&shop(), "2024-01-01", &[named_measure("shop", "It", formula)], &["item"]);
        assert_eq!(found.concat(), expected, "{formula}");
    }
}

#[test]
fn formulas_read_corrected_values_by_old_or_new_names_in_any_order() {
    let desk = shop();
    let model = [
        calculated("shop", "half", "[takings] / 2"),
        calculated("shop", "value", "[price] * [Quantity]"),
        renamed("value", "takings"),
        corrected("shop", "price", |correction| (correction.scale, correction.name) = (Some(1e3), Some("Cost".into()))),
        renamed("units", "Quantity"),
    ];
    let shop = desk.dataset("shop", &model);
    assert_eq!(
        desk.lines(&shop),
        [
            "item | Cost | Quantity | half | takings",
            "pen | 1100 | 10 | 5500 | 11000",
            "ink | 4000 | (blank) | (blank) | (blank)",
            "pad | 2500 | 2 | 2500 | 5000"
        ]
    );
    let takings = shop.column("value").unwrap();
    assert_eq!((takings.role, &takings.format), (Role::Measure, &NumberFormat::Currency("$".into())));
    assert_eq!((takings.profile.sum, shop.column("price").unwrap().profile.sum), (Some(16_000.0), Some(7_600.0)));
    assert_note(&shop, "It is blank in 1 of 3 rows");
    assert_note(&shop, "multiplied by 1,000");
}

#[test]
fn a_named_measure_answers_on_the_amended_rows() {
    let desk = shop();
    let model =
        [calculated("shop", "value", "price * units"), named_measure("shop", "Each", "SUM(value) / SUM(units)")];
    let catalog = Arc::new(desk.catalog(&model));
    let query = Query::new("shop".into(), Vec::new(), catalog.datasets[0].measures.clone());
    let (engine, runtime) = (&desk.folder.engine, &desk.folder.runtime);
    for table in
        [runtime.block_on(engine.query(&catalog, &query)), runtime.block_on(engine.recompute(&catalog, &query))]
    {
        assert_eq!(table.unwrap().rows, [[Value::Float(16.0 / 12.0)]]);
    }
}

#[test]
fn a_role_a_format_or_a_synonym_rewrites_nothing_even_downstream() {
    let desk = shop();
    let mut model = vec![calculated("shop", "twice", "units * 2"), derived("few", "shop", [filter("units < 5")])];
    let (before, files) = (desk.dataset("few", &model), desk.parquet_files());
    model.push(corrected("shop", "units", |correction| {
        correction.role = Some(Role::Dimension);
        correction.format = Some(NumberFormat::Unit("kg".into()));
        correction.synonyms = vec!["amount".into()];
    }));
    let after = desk.dataset("few", &model);
    assert_eq!((&after.version, desk.parquet_files()), (&before.version, files));
    let units = after.column("units").unwrap();
    assert_eq!((units.role, &units.format), (Role::Dimension, &NumberFormat::Unit("kg".into())));
    assert_eq!(units.synonyms, ["amount"]);
    assert_eq!(desk.dataset("shop", &model[2..]).version, desk.sources[0].version);
}

#[test]
fn asking_again_makes_nothing_again_after_a_restart_unless_it_is_damaged() {
    let mut desk = shop();
    let model = [calculated("shop", "twice", "units * 2"), derived("few", "shop", [filter("twice < 5")])];
    let first = desk.catalog(&model);
    desk.folder.engine = Engine::new(desk.folder.stored());
    let path = |dataset: &chalkline_spec::Dataset| desk.folder.stored().join(format!("{}.parquet", dataset.version));
    let written = || {
        let time = |name: &String| desk.folder.stored().join(name).metadata().unwrap().modified().unwrap();
        Vec::from_iter(desk.folder.stored_names().iter().map(time))
    };
    let (before, rows) = (written(), desk.lines(&first.datasets[1]));
    assert_eq!((&desk.catalog(&model), first.problems.len(), written()), (&first, 0, before));

    std::fs::write(path(&first.datasets[1]), "unreadable").unwrap();
    assert_eq!((rows.is_empty(), desk.lines(&desk.catalog(&model).datasets[1])), (false, rows));
}

#[test]
fn old_made_rows_are_cleared_at_the_start_and_made_again_when_wanted() {
    let mut desk = shop();
    let first = desk.made([filter("units < 5")]);
    desk.made([filter("units > 5")]);
    for version in [&first.version, &desk.sources[0].version] {
        let file = std::fs::File::options().write(true).open(desk.folder.stored().join(format!("{version}.parquet")));
        file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    desk.folder.engine = Engine::new(desk.folder.stored());
    assert_eq!(desk.parquet_files(), 2);
    assert_eq!(desk.lines(&desk.made([filter("units < 5")]))[1..], ["pad | 2.5 | 2"]);
}

#[test]
fn a_new_file_or_a_new_formula_never_shows_the_old_rows() {
    let mut desk = shop();
    let last = |desk: &Desk, formula| {
        let model = [derived("few", "shop", [filter("units < 5")]), calculated("shop", "more", formula)];
        desk.lines(&desk.dataset("few", &model)).pop().unwrap()
    };
    assert_eq!(last(&desk, "units * 2"), "pad | 2.5 | 2 | 4");
    assert_eq!(last(&desk, "units * 3"), "pad | 2.5 | 2 | 6");
    desk.load("shop", "item,price,units\npen,$1.10,10\nink,$4.00,\npad,$2.50,3\n");
    assert_eq!(last(&desk, "units * 3"), "pad | 2.5 | 3 | 9");
}

#[test]
fn a_broken_definition_stops_only_what_needs_it() {
    let desk = shop();
    let catalog = desk.catalog(&[
        calculated("shop", "typo", "[unit] * 2"),
        calculated("shop", "after", "[typo] + 1"),
        calculated("shop", "egg", "[hen]"),
        calculated("shop", "hen", "[egg]"),
        calculated("shop", "Price", "1"),
        calculated("shop", "fine", "units + 1"),
        named_measure("shop", "Lost", "SUM([typo])"),
        named_measure("shop", "Kept", "SUM([fine])"),
        derived("broken", "shop", [filter("[typo] > 0")]),
        derived("next", "broken", []),
        calculated("gone", "orphan", "1"),
    ]);
    assert_says(message(&catalog, "typo"), "There is no column [unit]. Did you mean [units]?");
    assert_says(message(&catalog, "after"), "It uses “typo”");
    assert_says(message(&catalog, "egg"), "It uses “hen”");
    assert_says(message(&catalog, "Price"), "already a column “price”");
    assert_says(message(&catalog, "Lost"), "[typo]");
    assert_says(message(&catalog, "broken"), "Step 1 cannot keep the rows where");
    assert_says(message(&catalog, "next"), "It needs “broken”");
    assert_says(message(&catalog, "gone"), "not here");
    assert_eq!((catalog.problems.len(), catalog.datasets.len(), catalog.datasets[0].measures.len()), (9, 1, 1));
    assert_eq!(desk.lines(&catalog.datasets[0])[..2], ["item | price | units | fine", "pen | 1.1 | 10 | 11"]);
}

#[test]
fn reshapings_run_after_their_inputs_and_a_circle_is_a_problem() {
    let catalog = shop().catalog(&[
        derived("beyond", "egg", []),
        derived("second", "first", [filter("twice > 4")]),
        derived("egg", "hen", []),
        derived("hen", "egg", []),
        derived("first", "shop", [filter("units > 0")]),
        calculated("first", "twice", "units * 2"),
    ]);
    let sizes: Vec<_> = catalog.datasets.iter().map(|dataset| (dataset.name.as_str(), dataset.rows)).collect();
    assert_eq!(sizes, [("shop", 3), ("second", 1), ("first", 2)]);
    assert_says(message(&catalog, "egg"), "made from itself");
    assert_says(message(&catalog, "beyond"), "It needs “egg”");
}

#[test]
fn a_name_that_another_column_has_or_had_is_refused() {
    let desk = shop();
    let catalog = desk.catalog(&[renamed("price", "cost"), renamed("units", "price"), renamed("item", "COST")]);
    assert_says(message(&catalog, "price"), "an earlier name of “cost”");
    assert_says(message(&catalog, "COST"), "already a column “cost”");
    assert_eq!(desk.lines(&catalog.datasets[0])[0], "item | cost | units");
}

#[test]
fn every_earlier_name_goes_on_working() {
    let again = corrected("shop", "units", |correction| {
        (correction.name, correction.earlier_names) = (Some("sold".into()), vec!["count".into()]);
    });
    let shop = shop().dataset("shop", &[again, calculated("shop", "all", "units + [count] + sold")]);
    assert_eq!(shop.column("count").unwrap().original_name(), "units");
    assert_eq!(shop.column("all").unwrap().profile.sum, Some(36.0));
}

#[test]
fn a_file_that_takes_up_the_new_name_keeps_the_scale() {
    let thousands = corrected("shop", "qty", |it| (it.name, it.scale) = (Some("units".into()), Some(1e3)));
    let shop = shop().dataset("shop", &[thousands]);
    assert_eq!(shop.column("qty").unwrap().profile.sum, Some(12_000.0));
    assert_note(&shop, "its corrections apply to “units”");
}

#[test]
fn corrections_that_do_not_fit_say_why() {
    let problem = |definition| shop().catalog(&[definition]).problems.remove(0).message;
    assert_says(&problem(corrected("shop", "item", |it| it.scale = Some(1e3))), "does not hold numbers");
    assert_says(&problem(corrected("shop", "units", |it| it.scale = Some(0.0))), "other than zero");
    assert_says(&problem(corrected("shop", "units", |it| it.scale = Some(1e308))), "too large");
    assert_says(&problem(corrected("shop", "item", |it| it.role = Some(Role::Measure))), "cannot be measure");
    assert_says(&problem(corrected("shop", "unit", |it| it.role = Some(Role::Time))), "The nearest is “units”");
}

#[test]
fn rows_that_cannot_be_scaled_are_not_shown_unscaled() {
    let desk = shop();
    std::fs::remove_dir_all(desk.folder.stored()).unwrap();
    let catalog = desk.catalog(&[corrected("shop", "units", |correction| correction.scale = Some(1e3))]);
    assert_eq!(catalog.datasets, []);
    assert_says(message(&catalog, "shop"), "Read its file again");
}

#[test]
fn only_new_columns_are_stored_and_each_only_once() {
    let desk = shop();
    let model = [
        renamed("item", "product"),
        calculated("shop", "takings", "[price] * [units]"),
        corrected("shop", "units", |correction| correction.role = Some(Role::Measure)),
        calculated("shop", "doubled", "[takings] * 2"),
        calculated("shop", "halved", "[price] / 2"),
    ];
    let files = [1, 3, 4, 5].map(|length| (desk.catalog(&model[..length]), desk.parquet_files()).1);
    assert_eq!(files, [1, 2, 3, 4]);
    let expected = ["product | price | units | takings | doubled | halved", "pen | 1.1 | 10 | 11 | 22 | 0.55"];
    let (outdated, present) = (Arc::new(desk.catalog(&model[..4])), Arc::new(desk.catalog(&model)));

    // What the outdated version shares with the present one stays.
    desk.folder.engine.forget_outdated(&[outdated], &present);
    desk.folder.engine.forget_traces(std::slice::from_ref(&present)).unwrap();
    assert_eq!(desk.lines(&present.datasets[0])[..2], expected);
    desk.folder.engine.forget_traces(&[]).unwrap();
    assert_eq!(desk.parquet_files(), 1);
    assert_eq!(desk.lines(&desk.dataset("shop", &model))[..2], expected);
}

#[test]
fn a_formula_that_wanted_memory_works_once_there_is_more() {
    let (mut desk, model) = (shop(), [calculated("shop", "takings", "[price] * [units]")]);
    let roomy = desk.folder.engine.clone();
    desk.folder.engine = roomy.clone().with_memory(100);
    assert_says(message(&desk.catalog(&model), "takings"), "larger --memory");
    desk.folder.engine = roomy;
    assert_eq!(desk.dataset("shop", &model).column("takings").unwrap().profile.sum, Some(16.0));
}
