//! Titles, headers, totals and footnotes.

use chalkline_spec::{Aggregate, DataType, Dimension, Reading};

use crate::folder::{Data, csv, of};
use crate::overrides::csv_as;

const HEADER: &str = "town,units,cost\n";
const BODY: &str = "Ayr,1,10.5\nBath,2,20\nCork,4,30\n";

#[track_caller]
fn assert_clean(text: String, note: &str) -> Data {
    let data = csv(&text);
    assert_eq!(data.dataset.columns, csv(format!("{HEADER}{BODY}")).dataset.columns, "{text}");
    data.assert_note(note);
    data
}

#[test]
fn titles_above_the_header_are_left_out() {
    for title in [
        "Sales\n",
        "Sales,,\n,,\n",
        "Sales\nDraft, unaudited\n\n",
        "Year:,2024\nBy:,Al\n",
        "# made by hand\n",
        ",Sales,\n",
    ] {
        assert_clean(format!("{title}{HEADER}{BODY}"), "title row");
    }
    assert_eq!(csv("Report,Sales\n\ntown,units\nAyr,1\nBath,2\nCork,3\n").names(), ["town", "units"]);
    assert_eq!(csv("Staff list\n\nname,team\nAl,red\nBo,blue\n").names(), ["name", "team"]);
}

#[test]
fn footnotes_are_left_out_but_a_last_row_with_blanks_is_not() {
    for footer in
        ["\nProvisional\n", "Source: a survey,,\n", "* estimated", "Exported:,2024-01-05\n", "(3 rows)\n", "```\n"]
    {
        assert_clean(format!("{HEADER}{BODY}{footer}"), "1 footnote");
    }
    assert_eq!(csv(format!("{HEADER}{BODY}Derby,,\n")).dataset.rows, 4);
}

#[test]
fn blank_rows_repeated_headers_and_a_second_table_are_accounted_for() {
    assert_clean(format!("{HEADER}Ayr,1,10.5\n\n,,\nBath,2,20\nCork,4,30\n\n"), "2 blank rows (lines 3 and 4)");
    assert_clean(format!("{HEADER}Ayr,1,10.5\n{HEADER}Bath,2,20\nCork,4,30\n"), "repeated header row (line 3)");
    assert_clean(format!("{HEADER}{BODY}\nstaff,hours,pay\nAl,7,70\n"), "another table");
}

#[test]
fn totals_are_left_out_wherever_they_stand() {
    for total in
        ["Total,7,60.5", "GRAND TOTAL:,7,20.17", "All towns,7,60.5", ",7,60.5", "Total,7,60.5\nAverage,2.3,20.2"]
    {
        assert_clean(format!("{HEADER}{BODY}{total}\n"), "total row");
    }
    assert_clean(format!("{HEADER}Total,7,60.5\n{BODY}"), "1 total row (line 2)");
    let nested = "Ayr,1,10.5\nBath,2,20\nUK total,3,30.5\nCork,4,30\nIreland total,4,30\nTotal,7,60.5\n";
    assert_clean(format!("{HEADER}{nested}"), "3 total rows (lines 4, 6 and 7)");
    assert_clean(format!("{HEADER}{BODY}Total,70,605\n"), "is not the sum");
}

#[test]
fn a_company_called_total_is_kept() {
    let data = csv("company,sales\nShell,40\nEni,20\nTotal,30\nTotal Care,5\nBP,35\n");
    assert_eq!(data.sum("sales"), 130.0);
    data.assert_note("Kept line 4");
}

#[test]
fn two_header_rows_make_one_name() {
    let grouped = csv("Team,Plan,,Actual,\n,H1,H2,H1,H2\nA,1,2,3,4\nB,5,6,7,8\n");
    assert_eq!(grouped.names(), ["Team", "Plan H1", "Plan H2", "Actual H1", "Actual H2"]);
    grouped.assert_note("lines 1 and 2");
    assert_eq!(csv("item,mass,length\n,(kg),(m)\nA,1,2\nB,3,5\n").names(), ["item", "mass (kg)", "length (m)"]);
    assert_clean(format!("{HEADER},-,-\n{BODY}"), "together as the header");
    let survey = csv("Person,Tea?,Milk?,Sugar?\n,Answer,Answer,Answer\n11,Yes,No,No\n12,No,No,Yes\n");
    assert_eq!((survey.names(), survey.dataset.rows), (vec!["Person", "Tea?", "Milk?", "Sugar?"], 2));
}

#[test]
fn a_first_row_with_a_word_among_numbers_is_still_data() {
    assert_eq!(csv("town,units\nAyr,pending\nBath,2\nCork,3\nDerby,4\n").dataset.rows, 4);
    assert_eq!(csv(format!("{HEADER}Derby,closed,closed\n{BODY}")).dataset.rows, 4);
}

#[test]
fn every_column_gets_a_name_of_its_own() {
    let data = csv("a,a,a 2,,\"two\nlines\"\n1,2,3,4,5\n6,7,8,9,0\n");
    assert_eq!(data.names(), ["a", "a 3", "a 2", "Column 4", "two lines"]);
    data.assert_note("repeats “a”");
    data.assert_note("“Column 4”");
    assert_eq!(csv(format!("town,,\n{BODY}")).names(), ["town", "Column 2", "Column 3"]);
}

#[test]
fn years_can_be_headers_and_data_cannot() {
    assert_eq!(csv("town,2020,2024\nAyr,5,7\nBath,9,12\n").names(), ["town", "2020", "2024"]);
    let bare = csv(BODY);
    assert_eq!((bare.dataset.rows, bare.sum("Column 2")), (3, 7.0));
    bare.assert_note("not a header");
}

#[test]
fn a_category_called_all_is_kept_even_where_it_happens_to_be_a_sum() {
    let data = csv("site,scope,calls\nA,Part,1\nB,Part,1\nC,All,2\nD,All,7\nE,All,1\nF,All,3\nG,Part,4\n");
    assert_eq!(data.sum("calls"), 19.0);
}

#[test]
fn a_subtotal_that_cannot_be_confirmed_is_pointed_out() {
    csv(format!("{HEADER}Derby,8,1\nUK total,3,30.5\n{BODY}")).assert_note("Kept line 3");
}

#[test]
fn a_name_written_once_belongs_to_its_whole_group() {
    let by_area = |data: Data| data.lines(&data.query([Dimension::of("area")], [of(Aggregate::Sum, "units")]));
    let tabular = "area,town,units\nN,Ayr,10\n,Oban,20\nS,Bath,5\n,Rye,7\n";
    let outline = "area,town,units\nN,,30\n,Ayr,10\n,Oban,20\nS,,12\n,Bath,5\n,Rye,7\n";
    for text in [tabular, outline] {
        csv(text).assert_note("repeated each name");
        assert_eq!(by_area(csv(text)), ["N | 30", "S | 12"]);
    }
    let as_text = Reading { types: [("area".into(), DataType::Text)].into(), ..Reading::default() };
    assert_eq!(csv_as(tabular, as_text).column("area").profile.nulls, 2);
    assert_eq!(csv(format!("{tabular}N,Wick,1\n,Ely,3\n")).column("area").profile.nulls, 3);
}

#[test]
fn a_first_row_that_sums_the_rest_is_pointed_out() {
    csv("town,units\nWorld,600\nAyr,100\nBath,350\nCork,150\n").assert_note("Kept line 2, which is the sum");
}
