use chalkline_spec::DataType;

use crate::folder::{column_of, csv};

#[test]
fn dates_are_read_however_they_are_written() {
    for written in [
        "2024-03-15",
        "2024/3/15",
        "15/03/2024",
        "3/15/24",
        "15.03.2024",
        "15-MAR-24",
        "March 15, 2024",
        "Friday, 15th March 2024",
        "15. März 2024",
        "15 de marzo de 2024",
        "2024-03-15 00:00:00.000",
        "20240315",
    ] {
        let data = column_of("date", &[written]);
        assert_eq!(data.values("date"), ["15 Mar 2024"], "{written}");
        assert_eq!(data.column("date").data_type, DataType::Date);
    }
    for month in ["2024-03", "Mar 2024", "03/2024", "Mar-24"] {
        assert_eq!(column_of("month", &[month]).values("month"), ["1 Mar 2024"], "{month}");
    }
}

#[test]
fn times_are_kept_and_offsets_become_utc() {
    let data = column_of("at", &["3/15/2024 12:05 AM", "3/15/2024 1:30:15 pm", "3/16/2024"]);
    assert_eq!(data.values("at"), ["15 Mar 2024 00:05:00", "15 Mar 2024 13:30:15", "16 Mar 2024 00:00:00"]);
    let data = column_of("at", &["2024-03-01T01:30:00+0900", "2024-03-01 22:45:00 -08:00", "2024-03-01T05:00:00.5Z"]);
    assert_eq!(data.values("at"), ["29 Feb 2024 16:30:00", "1 Mar 2024 05:00:00", "2 Mar 2024 06:45:00"]);
    data.assert_note("UTC");
}

#[test]
fn one_date_settles_the_order_of_its_column_and_of_its_neighbours() {
    let data = csv("sent,paid\n03/04/2024,05/04/2024\n25/04/2024,01/02/2024\n");
    assert_eq!(data.values("sent"), ["3 Apr 2024", "25 Apr 2024"]);
    assert_eq!(data.values("paid"), ["1 Feb 2024", "5 Apr 2024"]);
    assert_eq!(data.dataset.notes, ["“sent” and “paid”: read dates as day, month, year."]);
}

#[test]
fn a_real_ambiguity_is_named() {
    column_of("day", &["03/04/2024", "05/06/2024"])
        .assert_note("“03/04/2024” was read as 4 March 2024, but could be 3 April 2024");
    let monthly = column_of("day", &["01/01/2024", "01/02/2024", "01/03/2024"]);
    assert_eq!(monthly.values("day"), ["1 Jan 2024", "1 Feb 2024", "1 Mar 2024"]);
    monthly.assert_note("ambiguous");
}

#[test]
fn two_digit_years_get_a_century_and_a_note() {
    let data = column_of("due", &["18/12/49", "18/12/50"]);
    assert_eq!(data.values("due"), ["18 Dec 1950", "18 Dec 2049"]);
    data.assert_note("1950 to 2049");
}

#[test]
fn codes_seasons_and_impossible_dates_stay_text() {
    for cells in [["MAR-12", "DEC-04"], ["2010-11", "2011-12"], ["1.2.10", "1.3.11"], ["13/01/2024", "01/13/2024"]] {
        assert_eq!(column_of("item", &cells).column("item").data_type, DataType::Text, "{cells:?}");
    }
    assert_eq!(column_of("amount", &["20240315", "20240316"]).column("amount").data_type, DataType::Integer);
    column_of("day", &["2023-02-27", "2023-02-28", "2023-02-29"]).assert_note("“2023-02-29” in line 4 is not a date");
}

#[test]
fn a_date_column_that_lost_its_format_is_read_as_dates() {
    let data = column_of("Due date", &["45366", "2024-03-16"]);
    assert_eq!(data.values("Due date"), ["15 Mar 2024", "16 Mar 2024"]);
    data.assert_note("45366");
    assert_eq!(column_of("Sales to date", &["45366", "45367"]).sum("Sales to date"), 90_733.0);
}

#[test]
fn a_zone_may_be_named() {
    let same =
        ["2024-03-01 07:00 EST", "2024-03-01T13:00+01:00[Europe/Paris]", "Fri, 01 Mar 2024 21:00:00 +0900 (JST)"];
    let data = column_of("seen", &[&same[..], &["2024-03-01T12:00Z"]].concat());
    assert_eq!(data.column("seen").profile.distinct, 1);
}

#[test]
fn the_stamps_of_other_programs_are_dates() {
    let distinct = |cells: &[&str]| column_of("month", cells).column("month").profile.distinct;
    assert_eq!(distinct(&["2024-03-01", "01MAR2024", "2024M03", "Mar '24", "1er mars 2024"]), 1);
    let moments = [
        "2024-03-15 14:00:00",
        "15/Mar/2024:15:00:00 +0100",
        "20240315T140000Z",
        "15-MAR-24 02.00.00.000000 PM",
        "Fri Mar 15 14:00:00 UTC 2024",
        "Fri Mar 15 14:00:00 2024",
        "3/15/2024 2 PM",
    ];
    assert_eq!(distinct(&moments), 1);
    column_of("seen", &["2024-03-15 14:00:00", "2024-03-16 14:00:00", "2024-02-30 14:00:00"])
        .assert_note("is not a date");
}

#[test]
fn nobody_is_born_in_the_future() {
    assert_eq!(
        column_of("Date of birth", &["15/03/49", "15/03/05"]).values("Date of birth"),
        ["15 Mar 1949", "15 Mar 2005"]
    );
}
