use chalkline_spec::formula::{self, FormulaError, Type, row_formula};
use chalkline_spec::{Catalog, Column, Definition, Measure, Model, NamedMeasure, NumberFormat};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

fn columns() -> Vec<Column> {
    let column = |(name, data_type)| {
        let profile = json!({"nulls": 0, "distinct": 0, "min": "null", "max": "null", "common": []});
        let column =
            json!({"name": name, "type": data_type, "role": "dimension", "format": "plain", "profile": profile});
        serde_json::from_value(column).unwrap()
    };
    [
        ("Unit price", "float"),
        ("Units", "integer"),
        ("Größe [cm]", "float"),
        ("Team", "text"),
        ("Day", "date"),
        ("Paid", "boolean"),
    ]
    .map(column)
    .to_vec()
}

/// Compiles the first of these measures.
fn measure(definitions: &[(&str, &str)]) -> Result<Measure, FormulaError> {
    let dataset =
        json!({"id": "t", "name": "t", "file": "t.csv", "version": "1", "rows": 0, "columns": columns(), "notes": []});
    let catalog = Catalog { datasets: vec![serde_json::from_value(dataset).unwrap()], ..Catalog::default() };
    let named = |&(name, formula): &(&str, &str)| NamedMeasure {
        dataset: "t".into(),
        name: name.into(),
        formula: formula.into(),
        format: NumberFormat::Plain,
    };
    let model = Model(definitions.iter().map(named).map(Definition::Measure).collect());
    formula::measure(&named(&definitions[0]), &model, Some(&catalog))
}

#[track_caller]
fn assert_points(text: &str, error: FormulaError, place: &str, part: &str) {
    let found: String = text.chars().take(error.span.end).skip(error.span.start).collect();
    assert!(found == place && error.message.contains(part), "{text}: “{found}”: {}", error.message);
}

#[test]
fn formulas_are_read_as_people_type_them() {
    for (text, expected) in [
        ("=[unit price] × units − 10%", Type::Number),
        ("if(Paid; “yes”; 'no')", Type::Text),
        ("[Größe [cm]]] ≥ .5", Type::Boolean),
        ("Day + 1\n", Type::Date),
        ("Day - DATE(2024, 1, 1)", Type::Number),
        ("IF(Paid, \"\", 1e3)", Type::Number),
        ("Team <> \"\"", Type::Boolean),
        ("IF(Paid, TRUE(), FALSE())", Type::Boolean),
        ("Team = ‘a’", Type::Boolean),
        ("[@Units] * [@[Unit price]] * [ Units ]", Type::Number),
    ] {
        assert_eq!(row_formula(text, &columns()).map(|(_, found)| found), Ok(expected), "{text}");
    }
}

#[test]
fn errors_point_at_the_place_and_give_the_remedy() {
    for (text, place, part) in [
        ("[Größe [cm]]] * [Unit prize]", "[Unit prize]", "Did you mean [Unit price]?"),
        ("2 * items.Cost", "items.Cost", "look it up"),
        ("RUOND(Units)", "RUOND", "Did you mean ROUND?"),
        ("Unit price * 2", "price", "[brackets]"),
        ("1 + (2 * 3", "(", "never closed"),
        ("1 + 2)", ")", "closes nothing"),
        ("Team = \"A", "\"A", "never closed"),
        ("Units *", "", "ends too soon"),
        ("Units * 1,5", ",", "1234.5"),
        ("1.2.3", "1.2.3", "not a number"),
        ("Units ^ 2", "^", "POWER"),
        ("Units + Team", "Team", "This is text, where a number is needed"),
        ("Day > \"2024-01-01\"", "\"2024-01-01\"", "DATE(2025, 3, 31)"),
        ("IF(Paid, 1, \"x\")", "\"x\"", "where a number is needed"),
        ("LEFT(Team)", "LEFT(Team)", "too few"),
        ("2 * SUM(Units)", "SUM(Units)", "Define a measure"),
    ] {
        assert_points(text, row_formula(text, &columns()).unwrap_err(), place, part);
    }
}

#[test]
fn nesting_and_length_are_limited() {
    for text in
        ["(".repeat(3000), "-".repeat(3000) + "1", "1+".repeat(1500) + "1", "ABS(".repeat(50) + "1" + &")".repeat(50)]
    {
        assert!(row_formula(&text, &[]).unwrap_err().message.contains("Split it"));
    }
    assert!(row_formula(&"1".repeat(5000), &[]).unwrap_err().message.contains("4,000"));
    assert!(row_formula(&("1+".repeat(40) + "1"), &[]).is_ok());
}

#[test]
fn a_measure_compiles_to_summaries_joined_by_arithmetic() {
    for (text, expected) in [
        ("SUM([Unit price] * Units) / SUM(Units)", "sum of (Unit price × Units) ÷ sum of Units"),
        ("1 - 2 - 3 * 4", "(1 − 2) − (3 × 4)"),
        ("[other] / COUNTROWS()", "highest Units ÷ count of rows"),
        ("PERCENTILE(Units, 57%)", "percentile 57 of Units"),
        ("LAST(Units, Day)", "Units at the last Day"),
        ("FROM(\"t\", COUNTDISTINCT(Team))", "count of different Team in t"),
    ] {
        assert_eq!(measure(&[("It", text), ("Other", "MAX(Units)")]).unwrap().calculation.describe(), expected);
    }
}

#[test]
fn a_condition_means_the_same_however_it_is_written() {
    let compiled = |text| measure(&[("It", text)]).unwrap().calculation;
    let plain = compiled("SUM(Units, Units > 5)");
    assert_eq!(serde_json::to_value(&plain).unwrap()["only"][0]["test"].to_string().matches("Excluded").count(), 1);
    assert_eq!(compiled("SUM(Units, 5 < Units)"), plain);
    assert_eq!(compiled("COUNTROWS(Team = \"\")"), compiled("COUNTROWS(ISBLANK(Team))"));
    assert_eq!(compiled("COUNTROWS(NOT(Paid))"), compiled("COUNTROWS(Paid = FALSE)"));
}

#[test]
fn a_measure_that_cannot_work_says_why() {
    for (text, place, part) in [
        ("Units / 2", "Units", "SUM([Units])"),
        ("SUM(Team)", "Team", "This is text"),
        ("SUM(Unit)", "Unit", "Did you mean [Units]?"),
        ("1 + Loop", "Loop", "defined through itself"),
        ("SUM(Units, Team = 3)", "3", "where text is needed"),
        ("SUM(Units, LEN(Team) = 1)", "LEN(Team)", "calculated column"),
        ("SUM(Units, Units > Day)", "Day", "where a number is needed"),
        ("AVERAGE(Day - Day)", "Day - Day", "DATEDIFF"),
        ("AVERAGE(DATEDIFF(Day, Day, \"d\"))", "\"d\"", "\"day\""),
        ("1 + RANK(SUM(Units))", "RANK(SUM(Units))", "around the whole"),
        ("MOVINGSUM(SUM(Units), 1)", "1", "from 2 to 1000"),
        ("EACH(SUM(Units), Team)", "EACH(SUM(Units), Team)", "Summarise them"),
        ("SUM(Units, Day > DATE(2023, 2, 29))", "DATE(2023, 2, 29)", "no such date"),
        ("SUM(IF(Paid, Units, Team))", "Team", "where a number is needed"),
        ("NOW()", "NOW", "Did you mean TODAY?"),
        ("XIRR(Units)", "XIRR", "Choose one from"),
        ("SMU(Units)", "SMU", "Did you mean SUM?"),
        ("SUMIF(Units)", "SUMIF", "Did you mean SUM?"),
        ("SUM(Profit)", "Profit", "Check its name"),
        ("IF(Units > 1, 1, 0)", "Units", "SUM([Units])"),
        ("IF(SUM(Units), 1, 0)", "SUM(Units)", "Compare two figures"),
        ("PERCENTILE(Units, 90)", "90", "90%"),
        ("FROM(\"tt\", COUNTROWS())", "\"tt\"", "Did you mean \"t\"?"),
    ] {
        assert_points(text, measure(&[("It", text), ("Loop", "It * 2")]).unwrap_err(), place, part);
    }
}

#[test]
fn measures_that_double_each_other_are_stopped() {
    let texts: Vec<_> = (0..18).map(|level| (format!("m{level}"), format!("m{0} + m{0}", level + 1))).collect();
    let mut definitions: Vec<_> = texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    definitions.push(("m18", "1"));
    assert!(measure(&definitions).unwrap_err().message.contains("too long"));
}

fn arbitrary_text() -> impl Strategy<Value = String> {
    let pieces = "(|)|)|)|,|,|+|-|*|/|&|=|<>|<|%|[|]|@|\"|“|.|e|1|9223372036854775807|1e999|Units|Team|Day|Paid|It|\"\"|TRUE|\
        IF(|SUM(|MIN(|NOT(|OR(|ISBLANK(|DATE(|FROM(|LAST(|PERCENTILE(|COUNTROWS(|BLANK()|EACH(|FIXED(|RANK(|TODATE(|MOVINGSUM(|HASROWS(|HOUR(|DATEDIFF(|PERIOD(|CORREL(|\"day\"| ";
    let piece = prop_oneof![
        12 => proptest::sample::select(pieces.split('|').collect::<Vec<_>>()).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_result_or_an_error_within_it(text in arbitrary_text()) {
        for FormulaError { span, .. } in [row_formula(&text, &columns()).err(), measure(&[("It", &text)]).err()].into_iter().flatten() {
            prop_assert!(span.start <= span.end && span.end <= text.chars().count());
        }
    }
}
