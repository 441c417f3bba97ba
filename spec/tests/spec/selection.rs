use chalkline_spec::{
    Clause, Comparison, Dimension, Grain, Kind, Polarity, Selected, Selection, Source, Value, Widget,
};

use crate::{bars, day};

fn picked(source: Source, dataset: &str, clause: Clause) -> Selection {
    Selection(vec![Selected { source, dataset: dataset.into(), clause }])
}

fn region(keys: Vec<Value>) -> Clause {
    Clause::one_of(Dimension::of("Region"), keys)
}

#[test]
fn a_click_filters_the_other_widgets_of_its_dataset_only() {
    let west = region(vec!["West".into()]);
    let filters = |id: &str, dataset: &str| {
        bars(id, [0, 0, 6, 5]).drawn_query(&picked(Source::Widget("w1".into()), dataset, west.clone())).filters
    };
    assert_eq!(filters("w2", "orders"), std::slice::from_ref(&west));
    assert!(filters("w1", "orders").is_empty());
    assert!(filters("w2", "returns").is_empty());
}

#[test]
fn a_dropdown_with_nothing_ticked_hides_nothing() {
    let selection = picked(Source::Filter("f1".into()), "orders", region(Vec::new()));
    assert!(bars("w1", [0, 0, 6, 5]).drawn_query(&selection).filters.is_empty());
}

#[test]
fn a_comparison_is_left_out_while_its_dates_are_filtered() {
    let comparison = Comparison {
        period: None,
        absolute: false,
        column: "Day".into(),
        recent: [day("2025-01-01"), day("2025-12-31")],
        earlier: [day("2024-01-01"), day("2024-12-31")],
        label: "2025 vs 2024".into(),
        polarity: Polarity::Neutral,
    };
    let mut figure = Widget { kind: Kind::Kpi, comparison: Some(comparison), ..bars("w1", [0, 0, 3, 2]) };
    figure.query.dimensions.clear();
    let measures = |clause| figure.drawn_query(&picked(Source::Filter("f1".into()), "orders", clause)).measures.len();
    assert_eq!(measures(region(vec!["West".into()])), 3);
    assert_eq!(measures(Clause::days("Day", Some(day("2024-07-01")), None)), 1);
}

#[test]
fn equal_numbers_are_one_key_and_blanks_sort_last() {
    let mut keys = vec![Value::Null, Value::Other(3), "b".into(), Value::Float(2.0), Value::Int(2), Value::Float(-0.5)];
    keys.sort();
    keys.dedup();
    assert_eq!(keys, [Value::Float(-0.5), Value::Int(2), "b".into(), Value::Other(3), Value::Null]);
}

#[test]
fn a_period_that_the_file_covers_is_still_partial_where_a_filter_cuts_it() {
    let mut yearly = bars("w1", [0, 0, 6, 4]);
    yearly.query.dimensions = vec![Dimension::period("Left", Grain::Year)];
    yearly.style.covered = Some([day("2021-01-01"), day("2024-06-30")]);
    let whole_years = |clause: Clause| {
        let mut run = yearly.query.clone();
        run.filters.push(clause.into());
        let is_whole = |year: &i32| yearly.covers(&Value::Date(day(&format!("{year}-01-01"))), &run);
        (2021..=2024).filter(is_whole).collect::<Vec<_>>()
    };
    let from_july = |column| Clause::days(column, Some(day("2021-07-01")), None);
    assert_eq!(whole_years(from_july("Hired")), [2021, 2022, 2023]);
    assert_eq!(whole_years(from_july("Left")), [2022, 2023]);
    let march = Clause::one_of(Dimension::period("Left", Grain::Month), vec![Value::Date(day("2022-03-01"))]);
    assert!(whole_years(march).is_empty());
}
