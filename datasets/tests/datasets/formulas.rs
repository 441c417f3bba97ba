use chalkline_spec::{DataType, NumberFormat, Role};

use crate::shaping::{assert_says, calculated, desk};

const TABLE: &str = "units,price,name,day,at,paid\n\
    7,$2.50,Żółw  zielony,2024-02-29,2024-03-01 23:30:00,true\n\
    0,$1.005,ab,1969-12-31,1969-12-31 12:00:00,false\n\
    ,$4.00,,,,\n";

/// Each formula with its three results.
#[track_caller]
fn assert_results(cases: &[(&str, &str)]) {
    let desk = desk(&[("t", TABLE)]);
    for (formula, expected) in cases {
        let rows = desk.page(&desk.dataset("t", &[calculated("t", "result", formula)]), &Default::default());
        let results: Vec<_> = rows.iter().map(|row| row[6].to_string().replace("(blank)", "_")).collect();
        assert_eq!(results.join(" | "), *expected, "{formula}");
    }
}

#[test]
fn arithmetic_is_blank_on_a_blank_or_a_division_by_zero() {
    assert_results(&[
        ("=1 + units * 2", "15 | 1 | _"),
        ("-units / 2", "-3.5 | 0 | _"),
        ("14 / units", "2 | _ | _"),
        ("IFERROR(14 / units, 0)", "2 | 0 | 0"),
        ("1 / (0.1 + 0.2 - 0.3)", "_ | _ | _"),
        ("MOD(-8, units)", "6 | _ | _"),
        ("POWER(units - 1, 0.5) > 2", "Yes | _ | _"),
        ("MAX(units, 3)", "7 | 3 | 3"),
        ("MIN(3, units)", "3 | 0 | 3"),
        (&("units + ".repeat(40) + "1"), "281 | 1 | _"),
        ("BLANK() + 1", "_ | _ | _"),
    ]);
}

#[test]
fn whole_numbers_never_wrap_round() {
    assert_results(&[
        ("9007199254740993 + units", "9007199254741000 | 9007199254740993 | _"),
        ("units * 5000000000000000000", "35000000000000000000 | 0 | _"),
        ("ABS(-9223372036854775807 - 1) > 0", "Yes | Yes | Yes"),
        ("POWER(10, 400)", "_ | _ | _"),
    ]);
}

#[test]
fn rounding_and_comparing_go_by_the_digits_that_people_see() {
    assert_results(&[
        ("ROUND(price, 2)", "2.5 | 1.01 | 4"),
        ("ROUND(-price)", "-3 | -1 | -4"),
        ("ROUND(units * 250, -2)", "1800 | 0 | _"),
        ("INT(-price)", "-3 | -2 | -4"),
        ("INT(4.35 * 100)", "435 | 435 | 435"),
        ("0.1 + 0.2 = 0.3", "Yes | Yes | Yes"),
        ("\"\" & (0.1 + 0.2)", "0.3 | 0.3 | 0.3"),
    ]);
}

#[test]
fn conditions_treat_a_blank_as_unknown() {
    assert_results(&[
        ("IF(units > 0, \"some\", \"none\")", "some | none | none"),
        ("IF(paid, price)", "2.5 | _ | _"),
        ("IF(units = 0, \"\", units)", "7 | _ | _"),
        ("name = \"\"", "No | No | Yes"),
        ("AND(paid, price < 3)", "Yes | No | No"),
        ("OR(paid, price < 2)", "Yes | Yes | _"),
        ("NOT(paid)", "No | Yes | _"),
        ("name = \"AB\"", "No | No | _"),
    ]);
}

#[test]
fn text_is_counted_in_characters() {
    assert_results(&[
        ("UPPER(LEFT(name, 3))", "ŻÓŁ | AB | _"),
        ("RIGHT(name, units)", "zielony | _ | _"),
        ("MID(name, 2, 2)", "ół | b | _"),
        ("LEN(TRIM(\" \" & name))", "12 | 2 | _"),
        ("LEFT(name, -1)", "_ | _ | _"),
        ("CONTAINS(name, \"żÓ\")", "Yes | No | _"),
        ("CONTAINS(name, \".\")", "No | No | _"),
        ("SUBSTITUTE(name, \"b\", \"\")", "Żółw  zielony | a | _"),
        ("units & paid & day", "7TRUE2024-02-29 | 0FALSE1969-12-31 | _"),
        ("VALUE(units & \".5\")", "7.5 | 0.5 | 0.5"),
    ]);
}

#[test]
fn dates_move_compare_and_come_apart() {
    assert_results(&[
        ("DAYS(at, day)", "1 | 0 | _"),
        ("ROUND((at - day) * 24, 1)", "47.5 | 12 | _"),
        ("at = day", "No | Yes | _"),
        ("1 + day", "1 Mar 2024 | 1 Jan 1970 | _"),
        ("at - units", "23 Feb 2024 23:30:00 | 31 Dec 1969 12:00:00 | _"),
        ("day + 9999999", "_ | _ | _"),
        ("YEAR(at) & QUARTER(at) & MONTH(at) & DAY(at) & WEEKDAY(at)", "20241316 | 1969412314 | _"),
        ("DATE(2023, MONTH(day), DAY(day))", "_ | 31 Dec 2023 | _"),
    ]);
}

#[test]
fn a_result_takes_its_type_role_and_format_from_its_formula() {
    let desk = desk(&[("t", TABLE)]);
    let dollars = || NumberFormat::Currency("$".into());
    for (formula, expected) in [
        ("price * units * (1 - 10%)", (DataType::Float, Role::Measure, dollars())),
        ("IF(paid, price, 0)", (DataType::Float, Role::Measure, dollars())),
        ("(price - 1) / price", (DataType::Float, Role::Measure, NumberFormat::Plain)),
        ("YEAR(day) + 1", (DataType::Integer, Role::Time, NumberFormat::Plain)),
        ("2025 - YEAR(day)", (DataType::Integer, Role::Measure, NumberFormat::Plain)),
        ("MONTH(day)", (DataType::Integer, Role::Dimension, NumberFormat::Plain)),
        ("day + 1", (DataType::Date, Role::Time, NumberFormat::Plain)),
    ] {
        let column = desk.dataset("t", &[calculated("t", "result", formula)]).columns.remove(6);
        assert_eq!((column.data_type, column.role, column.format), expected, "{formula}");
    }
}

#[test]
fn text_cannot_grow_without_limit() {
    let grown = (0..20).fold("name".to_owned(), |text, _| format!("SUBSTITUTE({text}, \"a\", \"aaaaaaaaaa\")"));
    let catalog = desk(&[("t", TABLE)]).catalog(&[calculated("t", "result", &grown)]);
    assert_says(&catalog.problems[0].message, "more than 100,000 bytes");
}

#[test]
fn a_time_of_day_is_a_fraction_of_a_day_unless_the_formula_asks_for_whole_days() {
    let desk = desk(&[("t", "opened,closed,due\n2024-03-01 08:00,2024-03-01 20:00,2024-03-01 12:00\n")]);
    for (formula, with_times, by_day) in [
        ("(closed - opened) * 24", "12", "0"),
        ("closed - DATE(2024, 3, 1) > 0.8", "true", "false"),
        ("closed > due", "true", "false"),
        ("closed = DATE(2024, 3, 1)", "true", "true"),
        ("opened + 4 / 24 = due", "true", "true"),
        ("DAY(closed + 0.25)", "2", "1"),
        ("DAYS(closed, opened)", "0", "0"),
    ] {
        let results = [false, true].map(|whole_days| {
            let column = chalkline_spec::CalculatedColumn {
                dataset: "t".into(),
                name: "f".into(),
                formula: formula.into(),
                whole_days,
            };
            let dataset = desk.dataset("t", &[chalkline_spec::Definition::Column(column)]);
            desk.page(&dataset, &Default::default())[0][3]
                .to_string()
                .to_lowercase()
                .replace("yes", "true")
                .replace("no", "false")
        });
        assert_eq!(results, [with_times, by_day], "{formula}");
    }
}
