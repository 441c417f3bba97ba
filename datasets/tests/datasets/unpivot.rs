use chalkline_spec::{DataType, Grain, NumberFormat, Reshape, Role};

use crate::shaping::{assert_note, assert_says, desk, strings};

fn unpivot(columns: &[&str]) -> [Reshape; 1] {
    [Reshape::Unpivot { columns: strings(columns), key: "When".into(), value: "Amount".into() }]
}

/// The keys that these headings become.
fn keys(headings: &[&str]) -> Vec<String> {
    let cells: String = (0..headings.len()).map(|index| format!(",{}.5", 7 * index + 3)).collect();
    let desk = desk(&[("wide", &format!("team,{}\na{cells}\nb{cells}\n", headings.join(",")))]);
    let rows = desk.page(&desk.made(unpivot(&[])), &Default::default());
    rows.iter().filter(|row| row[0] == "a".into()).map(|row| row[row.len() - 2].to_string()).collect()
}

#[test]
fn years_become_a_time_column_and_every_cell_is_accounted_for() {
    let desk = desk(&[("wide", "team,2021,Bridge,2022,2023,Both\nred,$1,$50,$2.50,,$3.50\nblue,$4,$60,$5,$6,$15\n")]);
    let made = desk.made(unpivot(&[]));
    assert_eq!(
        desk.lines(&made),
        [
            "team | When | Amount",
            "red | 2021 | 1",
            "red | 2022 | 2.5",
            "blue | 2021 | 4",
            "blue | 2022 | 5",
            "blue | 2023 | 6"
        ]
    );
    let [_, when, amount] = &made.columns[..] else { panic!() };
    assert_eq!((when.data_type, when.role), (DataType::Integer, Role::Time));
    assert_eq!((amount.role, &amount.format), (Role::Measure, &NumberFormat::Currency("$".into())));
    assert_eq!(made.columns[0].profile.common[0].count, 3);
    assert_note(&made, "2 rows became 5. 1 blank cell gave no row.");
    assert_note(&made, "“Bridge” is left out, because it stands among the turned columns");
    assert_note(&made, "Its values add up to 110.");
    assert_note(&made, "“Both” is left out, because it totals");
}

#[test]
fn headings_are_read_as_people_write_them() {
    assert_eq!(keys(&["FY2021", "FY 22", "2023 [YR2023]", "2024*"]), ["2021", "2022", "2023", "2024"]);
    assert_eq!(
        keys(&["Nov 2023", "Dec-23", "2024-01", "2024M02", "03/2024"]),
        ["1 Nov 2023", "1 Dec 2023", "1 Jan 2024", "1 Feb 2024", "1 Mar 2024"]
    );
    assert_eq!(keys(&["202401", "202402", "202403"]), ["1 Jan 2024", "1 Feb 2024", "1 Mar 2024"]);
    assert_eq!(keys(&["Q4 2023", "2024 Q1"]), ["1 Oct 2023", "1 Jan 2024"]);
    assert_eq!(keys(&["2024-01-31", "2024-02-29"]), ["31 Jan 2024", "29 Feb 2024"]);
    assert_eq!(keys(&["January", "Feb", "Sept", "DEC"]), ["01 Jan", "02 Feb", "09 Sep", "12 Dec"]);
    assert_eq!(keys(&["Dec-21", "Dec-22", "Dec-23"]), ["1 Dec 2021", "1 Dec 2022", "1 Dec 2023"]);
}

#[test]
fn quarters_and_years_among_months_are_not_counted_twice() {
    assert_eq!(
        keys(&["Jan 2024", "Feb 2024", "Q1 2024", "Apr 2024", "2024", "YTD"]),
        ["1 Jan 2024", "1 Feb 2024", "1 Apr 2024"]
    );
}

#[test]
fn seasons_and_days_are_not_taken_for_months() {
    for headings in ["2010-11,2011-12,2012-13", "Mar 14,Mar 15,Mar 16", "Jan 30,Jan 31,Feb 01"] {
        let desk = desk(&[("wide", &format!("team,{headings}\na,1.5,2.5,7.5\nb,3.5,4.5,1.5\n"))]);
        assert_says(&desk.refusal(unpivot(&[])), "Name the columns to turn");
    }
}

#[test]
fn bare_months_are_dated_by_a_year_column_unless_they_run_over_its_end() {
    let calendar = desk(&[("wide", "Year,Jan,Feb\n2023,10,25\n2024,30,47\n")]);
    let made = calendar.made(unpivot(&[]));
    assert_eq!(calendar.lines(&made)[2..4], ["2023 | 1 Feb 2023 | 25", "2024 | 1 Jan 2024 | 30"]);
    assert_eq!(made.columns[1].profile.cadence, Some(Grain::Month));
    let fiscal = desk(&[("wide", "Year,Dec,Jan\n2023,10,25\n2024,30,47\n")]);
    assert_eq!(fiscal.lines(&fiscal.made(unpivot(&[])))[2], "2023 | 01 Jan | 25");
}

#[test]
fn a_quantity_beside_the_turned_columns_stops_being_a_measure() {
    let desk = desk(&[("wide", "team,budget,north,south\nred,100.5,1,2\nblue,70,3,9\n")]);
    let made = desk.made(unpivot(&["south", "North"]));
    assert_eq!(desk.lines(&made)[1..3], ["red | 100.5 | south | 2", "red | 100.5 | north | 1"]);
    assert_eq!(made.columns[1].role, Role::Dimension);
    assert_note(&made, "“budget” now repeat");
}

#[test]
fn columns_that_cannot_be_turned_say_why() {
    let desk = desk(&[("wide", "team,When,north,2021,FY2021\nred,x,1.5,1,5\nblue,y,3.5,4,9\n")]);
    assert_says(&desk.refusal(unpivot(&["north", "team"])), "different kinds of value: look at “team”");
    assert_says(&desk.refusal(unpivot(&["north", "NORTH"])), "named twice");
    assert_says(&desk.refusal(unpivot(&["nort"])), "The nearest is “north”");
    assert_says(&desk.refusal(unpivot(&["north"])), "already a column “When”");
    assert_says(&desk.refusal(unpivot(&[])), "are the same period");
}

#[test]
fn a_period_whose_name_cannot_be_read_is_not_dropped() {
    let desk = desk(&[("wide", "team,2020,2021,2O22,2023\nred,1,2,5,7.5\nblue,3,4,9,1.5\n")]);
    assert_says(&desk.refusal(unpivot(&[])), "“2O22” stands where a period is missing");
    assert_eq!(keys(&["Nov", "Dec", "Half", "Jan"]), ["11 Nov", "12 Dec", "01 Jan"]);
}

#[test]
fn named_columns_that_differ_only_in_their_year_give_years() {
    let desk = desk(&[("wide", "team,2023 goals,2024 goals,2024 fouls\nred,1,2,5\nblue,3,4,9\n")]);
    assert_eq!(desk.lines(&desk.made(unpivot(&["2023 goals", "2024 goals"])))[2], "red | 5 | 2024 | 2");
    assert_eq!(desk.lines(&desk.made(unpivot(&["2023 goals", "2024 fouls"])))[2], "red | 2 | 2024 fouls | 5");
}
