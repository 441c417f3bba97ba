use chalkline_spec::{
    Aggregate, Calculation, Calendar, DatePart, Definition, Dimension, Grain, Measure, NumberFormat, Reshape, Role,
};

use crate::shaping::{assert_note, assert_says, corrected, derived, desk, filter, named_measure, strings};

fn stack(others: &[&str]) -> Reshape {
    Reshape::Stack { others: others.iter().map(|id| (*id).into()).collect(), source: "From".into() }
}

fn look_up(columns: &[&str]) -> Reshape {
    Reshape::LookUp { dataset: "items".into(), key: "item".into(), other_key: "code".into(), columns: strings(columns) }
}

fn merge(column: &str, replace: &[(&str, &str)]) -> Reshape {
    let replace = replace.iter().map(|(old, new)| (old.to_string(), new.to_string())).collect();
    Reshape::MergeSpellings { column: column.into(), replace }
}

fn sum(name: &str) -> Measure {
    Measure::new(name, Calculation::of(Aggregate::Sum, "units"), NumberFormat::Plain)
}

#[test]
fn a_stack_matches_columns_by_name_and_says_what_is_missing() {
    let desk = desk(&[("north", "item,Unit cost\npen,2\nink,3\n"), ("south", "unit_cost,note,ITEM\n0.5,late,pad\n")]);
    let made = desk.made([stack(&["south"])]);
    assert_eq!(
        desk.lines(&made),
        [
            "item | Unit cost | note | From",
            "pen | 2 | (blank) | north",
            "ink | 3 | (blank) | north",
            "pad | 0.5 | late | south"
        ]
    );
    assert_eq!(made.columns[1].profile.sum, Some(5.5));
    assert_note(&made, "Stacked “north” (2) and “south” (1) into 3 rows");
    assert_note(&made, "“note” is not in “north”");
    assert_says(&desk.refusal([stack(&["south", "north"])]), "count its rows twice");
}

#[test]
fn a_stack_refuses_a_table_of_something_else() {
    let desk = desk(&[("a", "item,cost\npen,2\n"), ("notes", "page,words\nx,3\n"), ("b", "item,cost\nink,3\n")]);
    assert_says(&desk.refusal([stack(&["notes", "b"])]), "“notes” shares no column");
}

#[test]
fn a_stack_points_out_parts_that_spell_a_value_differently() {
    let desk = desk(&[("a", "item,cost\npen,2\n"), ("b", "item,cost\nPen,3\n")]);
    assert_note(&desk.made([stack(&["b"])]), "“Pen” and “pen” are counted as different values");
}

#[test]
fn a_stack_loses_no_value_to_a_type_and_names_mixed_units() {
    let desk = desk(&[("a", "zip,cost\n01234,$2\n"), ("b", "zip,cost\n98765,€3\n")]);
    let made = desk.made([stack(&["b"])]);
    assert_eq!(desk.lines(&made)[1..], ["01234 | 2 | a", "98765 | 3 | b"]);
    assert_eq!(made.columns[1].format, NumberFormat::Plain);
    assert_note(&made, "“zip” holds different kinds of value");
    assert_note(&made, "“cost” does not have the same unit");
}

#[test]
fn a_stack_reads_each_part_as_it_was_corrected() {
    let desk = desk(&[("a", "item,cost\npen,2000\n"), ("b", "item,kcost\nink,3\n")]);
    let thousands = corrected("b", "kcost", |it| (it.name, it.scale) = (Some("cost".into()), Some(1e3)));
    let made = desk.dataset("all", &[derived("all", "a", [stack(&["b"])]), thousands]);
    assert_eq!(desk.lines(&made)[1..], ["pen | 2000 | a", "ink | 3000 | b"]);
}

#[test]
fn a_filter_counts_the_rows_that_it_leaves_out() {
    let desk = desk(&[("t", "item,units\npen,1\nink,\npad,7\n")]);
    let made = desk.made([filter("units <> 1")]);
    assert_eq!((desk.lines(&made).pop().unwrap(), made.columns[1].profile.sum), ("pad | 7".into(), Some(7.0)));
    assert_note(&made, "Kept the 1 of 3 rows where units <> 1, and left out 2, 1 of them because a value is blank.");
    assert_says(&desk.refusal([filter("units + 1")]), "true or false");
}

#[test]
fn every_step_runs_on_no_rows() {
    let desk = desk(&[("t", "item,year,units\npen,2024,1\n"), ("items", "code,cost\npen,2\n")]);
    let made = desk.made([
        filter("units > 5"),
        Reshape::Calculate {
            name: "half".into(),
            formula: "IF(item = \"x\", ROUND(units / 2), 0)".into(),
            whole_days: false,
        },
        merge("item", &[]),
        Reshape::RemoveDuplicates { columns: Vec::new() },
        Reshape::MakeDate { name: "day".into(), year: "year".into(), month: "units".into(), day: None },
        look_up(&[]),
        Reshape::Unpivot { columns: strings(&["half", "cost"]), key: "key".into(), value: "value".into() },
        Reshape::Aggregate { by: vec![Dimension::of("item")], measures: vec![sum("all")] },
    ]);
    assert_eq!(desk.lines(&made), ["item | all"]);
}

#[test]
fn a_calculation_can_replace_a_column() {
    let desk = desk(&[("t", "item,units\npen,1\nink,\n")]);
    let made = desk.made([Reshape::Calculate {
        name: "Units".into(),
        formula: "COALESCE(units, 0) * 2".into(),
        whole_days: false,
    }]);
    assert_eq!(desk.lines(&made), ["item | units", "pen | 2", "ink | 0"]);
    assert_note(&made, "It replaces the column");
}

#[test]
fn spellings_merge_into_the_commonest_but_signs_that_mean_something_stay() {
    let apart = ["A+", "A-", "A", "C#", "C", "size 1.5", "size 15", "-5", "5", "<5", "1-10", "11-0", "が", "か"];
    let cities = ["sao paulo", "São Paulo", "SAO-PAULO.", "São Paulo", "N.Y.", "ny", "Gotham", "new york", "new york"];
    let rows: String = cities.iter().chain(&apart).map(|place| format!("{place},1\n")).collect();
    let desk = desk(&[("t", &format!("place,units\n{rows}"))]);
    let made = desk.made([merge("place", &[("NY", "New York"), ("Gotham", "New York"), ("Paris", "Lutetia")])]);
    let merged: Vec<_> = desk.page(&made, &Default::default()).iter().map(|row| row[0].to_string()).collect();
    assert_eq!(merged, [&["São Paulo"; 4][..], &["New York"; 5], &apart].concat());
    assert_note(&made, "Changed 6 spellings of “place”, in 7 rows");
    assert_note(&made, "No row of “place” holds “Paris”");
    assert_says(&desk.refusal([merge("units", &[])]), "does not hold text");
}

#[test]
fn the_first_of_duplicate_rows_stays_and_blanks_are_alike() {
    let desk = desk(&[("t", "item,^u.*$\npen,2\nink,\npen,2\nink,\npen,1\n")]);
    let made = desk.made([Reshape::RemoveDuplicates { columns: Vec::new() }]);
    assert_eq!(desk.lines(&made)[1..], ["pen | 2", "ink | (blank)", "pen | 1"]);
    assert_note(&made, "Removed 2 rows that repeated an earlier row in every column, leaving 3 rows.");
    let made = desk.made([Reshape::RemoveDuplicates { columns: strings(&["item"]) }]);
    assert_eq!(desk.lines(&made)[1..], ["pen | 2", "ink | (blank)"]);
}

#[test]
fn a_date_is_made_from_numbers_or_names() {
    let desk = desk(&[(
        "t",
        "y,m,d,short\n2024,Feb,29,24\n2023,february,29,23\n2023,Sept.,1,23\n2023,12,31,23\n2023,soon,1,23\n",
    )]);
    let date = |year: &str, month: &str, day: Option<&str>| {
        [Reshape::MakeDate { name: "date".into(), year: year.into(), month: month.into(), day: day.map(Into::into) }]
    };
    let made = desk.made(date("y", "m", Some("d")));
    let dates: Vec<_> = desk.page(&made, &Default::default()).iter().map(|row| row[4].to_string()).collect();
    assert_eq!(dates, ["29 Feb 2024", "(blank)", "1 Sep 2023", "31 Dec 2023", "(blank)"]);
    assert_note(&made, "It is blank in 2 rows");
    assert_says(&desk.lines(&desk.made(date("y", "m", None)))[2], "1 Feb 2023");
    assert_says(&desk.refusal(date("short", "m", None)), "no century");
    assert_says(&desk.refusal(date("y", "short", None)), "No row of “y” and “short” makes a date");
}

const SALES: &str = "day,team,units\n2024-04-02,b,5\n2024-01-15,a,1\n2024-01-31,a,2\n2024-01-20,,4\n2024-04-09,a,\n";

#[test]
fn aggregating_makes_one_row_for_each_group_that_has_rows() {
    let desk = desk(&[("t", SALES)]);
    let mean = Measure::new("mean", Calculation::of(Aggregate::Mean, "units"), NumberFormat::Plain);
    let by = vec![Dimension::period("day", Grain::Month), Dimension::of("team")];
    let made = desk.made([filter("DAY(day) <> 9"), Reshape::Aggregate { by, measures: vec![sum("all"), mean] }]);
    assert_eq!(
        desk.lines(&made),
        [
            "day | team | all | mean",
            "1 Jan 2024 | a | 3 | 1.5",
            "1 Jan 2024 | (blank) | 4 | 4",
            "1 Apr 2024 | b | 5 | 5"
        ]
    );
    assert_note(&made, "Aggregated 4 rows into 3");
    assert_note(&made, "the rows of “mean” does not give the figure for the whole");
    let by = vec![Dimension::Part { column: "day".into(), part: DatePart::MonthOfYear }];
    assert_eq!(desk.lines(&desk.made([Reshape::Aggregate { by, measures: Vec::new() }]))[1..], ["1", "4"]);
}

#[test]
fn aggregating_follows_named_measures_and_the_calendar() {
    let desk = desk(&[("t", SALES)]);
    let measures = vec![Measure { named: Some("Score".into()), ..sum("score") }];
    let model = [
        derived("made", "t", [Reshape::Aggregate { by: vec![Dimension::period("day", Grain::Year)], measures }]),
        named_measure("t", "Score", "SUM(units * 10)"),
        Definition::Calendar(Calendar { year_start: chrono::Month::April, ..Calendar::default() }),
    ];
    assert_eq!(desk.lines(&desk.dataset("made", &model))[1..], ["1 Apr 2023 | 70", "1 Apr 2024 | 50"]);
}

#[test]
fn a_look_up_neither_adds_nor_loses_a_row() {
    let orders = "item,units\npen,1\ncap,2\n,3\npen,4\n";
    let desk =
        desk(&[("orders", orders), ("items", "code,cost,units\npen,2.5,box\n,9.5,bag\n,8.5,bag\nink,1.5,jar\n")]);
    let made = desk.made([look_up(&["cost", "units"])]);
    assert_eq!(
        desk.lines(&made),
        [
            "item | units | cost | units (items)",
            "pen | 1 | 2.5 | box",
            "cap | 2 | (blank) | (blank)",
            "(blank) | 3 | (blank) | (blank)",
            "pen | 4 | 2.5 | box"
        ]
    );
    assert_note(&made, "2 of 4 rows found no match and got blanks: “cap” and “(blank)”");
    assert_eq!(made.columns[2].role, Role::Dimension);
}

#[test]
fn a_look_up_refuses_a_repeated_key_and_matches_numbers_with_their_text() {
    let repeated = desk(&[("orders", "item,units\npen,1\n"), ("items", "code,cost\npen,2\npen,3\n")]);
    assert_says(&repeated.refusal([look_up(&[])]), "“pen” is in “code” of “items” more than once");
    let mixed = desk(&[("orders", "item,units\n17,1\n"), ("items", "code,cost\n17,2\nX9,3\nY2,4\n")]);
    assert_eq!(mixed.lines(&mixed.made([look_up(&[])]))[1], "17 | 1 | 2");
}
