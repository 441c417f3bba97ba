//! Profiles, and the roles inferred from them.

use chalkline_spec::{Grain, Profile, Role, Value, ValueCount};

use crate::folder::{column_of, csv};

#[track_caller]
fn assert_role(names: &[&str], cell: impl Fn(u32) -> String, expected: Role) {
    let cells: Vec<String> = (0..60).map(cell).collect();
    for name in names {
        assert_eq!(column_of(name, &cells).column(name).role, expected, "{name}");
    }
}

#[test]
fn a_profile_describes_the_whole_column() {
    let common = [(3, 2), (-1, 1), (8, 1)].map(|(value, count)| ValueCount { value: Value::Int(value), count });
    let (min, max) = (Value::Int(-1), Value::Int(8));
    let expected = Profile {
        histogram: vec![1, 0, 0, 0, 2, 0, 0, 0, 0, 1],
        nulls: 1,
        distinct: 3,
        min,
        max,
        sum: Some(13.0),
        common: common.into(),
        cadence: None,
    };
    assert_eq!(column_of("units", &["8", "3", "", "-1", "3"]).column("units").profile, expected);
    let many: Vec<String> = (0..80).map(|number| format!("item {number}")).collect();
    assert_eq!(column_of("item", &many).column("item").profile.common.len(), 50);
}

#[test]
fn cadence_is_the_period_that_each_date_stands_for() {
    let cadence = |cells: &[&str]| column_of("day", cells).column("day").profile.cadence;
    assert_eq!(cadence(&["2024-01-31", "2024-02-29"]), Some(Grain::Month));
    assert_eq!(cadence(&["2024-01-01", "2024-04-01"]), Some(Grain::Quarter));
    assert_eq!(cadence(&["2023-12-31", "2024-12-31"]), Some(Grain::Year));
    assert_eq!(cadence(&["2024-01-07", "2024-01-14", "2024-01-21", "2024-02-04"]), Some(Grain::Week));
    assert_eq!(cadence(&["2024-01-01", "2024-01-31"]), Some(Grain::Day));
    assert_eq!(cadence(&["2024-01-01 09:00", "2024-02-01 09:00"]), None);
}

#[test]
fn keys_and_codes_are_identifiers() {
    let names =
        ["customerID", "custid", "itemkey", "Invoice No.", "Account Code", "Postal Code", "ZIP", "phone_number", "SKU"];
    assert_role(&names, |row| (10_000 + row / 2 * 37).to_string(), Role::Identifier);
    assert_role(&["index", "ticket"], |row| (row + 1).to_string(), Role::Identifier);
    assert_role(&["invoice"], |row| format!("INV-{row}"), Role::Identifier);
    assert_eq!(csv(",units\n17,5\n4,6\n").column("Column 1").role, Role::Identifier);
}

#[test]
fn years_are_time() {
    assert_role(
        &["Year", "fiscal_year", "Founded", "year_to", "intake"],
        |row| (1990 + row % 30).to_string(),
        Role::Time,
    );
    assert_role(&["Year", "model_year"], |row| (70 + row % 13).to_string(), Role::Time);
    assert_role(&["Year"], |row| format!("{}.0", 2000 + row % 5), Role::Time);
}

#[test]
fn scales_flags_and_names_are_dimensions() {
    assert_role(&["Satisfaction", "gears", "Job level"], |row| (1 + row % 5).to_string(), Role::Dimension);
    assert_role(&["returned"], |row| (row % 2).to_string(), Role::Dimension);
    assert_role(&["Month"], |row| (1 + row % 12).to_string(), Role::Dimension);
    assert_role(&["Customer"], |row| format!("Person {row}"), Role::Dimension);
    assert_role(&["Country code"], |row| ["FR", "DE"][row as usize % 2].to_owned(), Role::Dimension);
}

#[test]
fn quantities_are_measures_however_small_or_year_like() {
    assert_role(
        &["Quantity", "Number of rooms", "child_count", "Years in post"],
        |row| (1 + row % 4).to_string(),
        Role::Measure,
    );
    assert_role(&["Amount paid", "Sales", "Weight"], |row| (1950 + row % 40).to_string(), Role::Measure);
    assert_role(&["paid", "Sales this year"], |row| (row * 7 % 95).to_string(), Role::Measure);
}

#[test]
fn a_histogram_counts_values_in_equal_steps() {
    let histogram = |cells: &[&str]| column_of("value", cells).column("value").profile.histogram.clone();
    let mut steps = vec![0; 20];
    (steps[0], steps[3], steps[19]) = (2, 1, 2);
    assert_eq!(histogram(&["0", "0.09", "0.3", "1.95", "2", ""]), steps);
    assert_eq!(histogram(&["2024-03-01", "2024-03-03", "2024-03-03"]), [1, 0, 2]);
    assert_eq!(histogram(&["2.5", "2.5"]), [2]);
    assert!(histogram(&["a", "b"]).is_empty());
}

#[test]
fn numbers_that_point_at_things_are_never_added_up() {
    assert_role(
        &["Customer", "Order #", "GL Account", "Kundennummer", "fk_region"],
        |row| (4100 + row * 7).to_string(),
        Role::Identifier,
    );
    assert_role(
        &["Store", "Cost Centre", "reportsTo", "approved_by"],
        |row| (101 + row % 12 * 9).to_string(),
        Role::Dimension,
    );
    assert_role(&["payer"], |row| (50_001 + row % 40).to_string(), Role::Identifier);
    let amounts = ["Customers", "Sales per store", "Store sales", "# Orders"];
    assert_role(&amounts, |row| (101 + row % 12 * 9).to_string(), Role::Measure);
    assert_role(&["Store", "Online"], |row| (row * row * 13 + 40).to_string(), Role::Measure);
}

#[test]
fn codes_that_look_like_decimals_or_dates_stay_text() {
    assert_eq!(column_of("Version", &["1.1", "1.10"]).values("Version"), ["1.1", "1.10"]);
    assert_eq!(column_of("Part code", &["10-11-12", "01-02-03"]).values("Part code"), ["01-02-03", "10-11-12"]);
    assert_eq!(column_of("Employer part", &["1.10", "2.50"]).sum("Employer part"), 3.6);
    column_of("Card ID", &["8.94E+19", "8.95E+19"]).assert_note("digits are lost");
}
