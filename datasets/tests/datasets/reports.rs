//! Files that were laid out for reading, each beside a look-alike that must be left as it is.

use chalkline_spec::{Aggregate, DataType, Dataset, Dimension, NumberFormat, Reading, Repeats, Role};
use rust_xlsxwriter::{Format, Workbook};

use crate::folder::{Data, Folder, column_of, csv, file, of};
use crate::shaping::{corrected, desk, filter};

#[track_caller]
fn sums_by(data: &Data, key: &str, amount: &str) -> Vec<String> {
    let mut lines = data.lines(&data.query([Dimension::of(key)], [of(Aggregate::Sum, amount)]));
    lines.sort();
    lines
}

fn type_of(name: &str, cells: &[impl AsRef<str>]) -> DataType {
    column_of(name, cells).column(name).data_type
}

fn read_again(name: &str, bytes: impl AsRef<[u8]>, reading: &Reading, sheet: Option<&str>) -> Result<Dataset, String> {
    let (folder, upload) = (Folder::new(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&upload, bytes).unwrap();
    folder
        .runtime
        .block_on(folder.engine.import_as(upload.path(), name, "key", reading, sheet))
        .map_err(|it| it.to_string())
}

#[test]
fn a_statement_is_its_items_however_its_sums_are_placed() {
    let beneath = "Kiln Lane Pottery,\n,\nLine,Sum\nIn,\n  Mugs,410\n  Bowls,235\nTotal in,645\nOut,\n  Clay,120\n  Power,\n    \
                   Gas,71\n    Mains,18\n  Total power,89\nTotal out,209\nLeft over,436\n";
    let above = "Line,Sum\nIn,645\n\u{a0}Mugs,410\n\u{a0}Bowls,235\nOut,209\n\u{a0}Clay,120\n\u{a0}Power,89\n\u{a0}\u{a0}Gas,71\n\
                 \u{a0}\u{a0}Mains,18\nLeft over,436\nShare kept,67.6%\n";
    let unlabelled = "Line,Sum\nIn,\n  Mugs,410\n  Bowls,235\n,645\n,\nOut,\n  Clay,120\n  Power,\n    Gas,71\n    Mains,18\n  \
                      Spent,209\nLeft over,436\n";
    let further_in = "Line,Sum\nIn:,\n  Mugs,410\n  Bowls,235\n      Total in,645\nOut:,\n  Clay,120\n  Power,\n    Gas,71\n    \
                      Mains,18\n  Total out,209\nLeft over,436\n";
    let no_headings = "Line,Sum\n  Mugs,410\n  Bowls,235\nTotal In,645\n  Clay,120\n    Gas,71\n    Mains,18\n  Total Power,89\n\
                       Total Out,209\nLeft over,436\n";
    for text in [beneath, above, unlabelled, further_in, no_headings] {
        let data = csv(text);
        assert_eq!(data.names(), ["Line", "Sum", "Section", "Subsection"], "{text}");
        assert_eq!(sums_by(&data, "Section", "Sum"), ["In | 645", "Out | 209"], "{text}");
        assert_eq!(sums_by(&data, "Subsection", "Sum"), ["Bowls | 235", "Clay | 120", "Mugs | 410", "Power | 89"]);
        assert!(data.dataset.doubts.is_empty() && data.dataset.as_filed.is_empty(), "{text}");
        data.assert_note("result row");
    }
}

#[test]
fn results_build_on_each_other_and_an_account_may_have_entries_of_its_own() {
    let data = csv("Line,Now,Then\nSales,,\n  Tea,907,801\n  Cake,315,222\nTotal Sales,1222,1023\nGoods,402,377\n\
                    Gross,820,646\nCosts,,\n  Staff,33,21\n    Cover,140,90\n  Total Staff,173,111\n  Rent,205,205\n\
                    Total Costs,378,316\nBefore tax,442,330\nTax,88,66\nAfter tax,354,264\n");
    assert_eq!(sums_by(&data, "Section", "Now"), ["Costs | 378", "Goods | 402", "Sales | 1222", "Tax | 88"]);
    assert!(data.dataset.doubts.is_empty());
}

#[test]
fn a_long_statement_keeps_its_indents() {
    let section = |n: u32| format!("Shop {n},{}\n  Tea,{n}\n  Cake,7\n", n + 7);
    let data = csv((1..=500).map(section).fold("Line,Sum\n".to_owned(), |text, rows| text + &rows));
    assert_eq!((data.sum("Sum"), data.column("Section").profile.distinct), (128_750.0, 500));
}

#[test]
fn a_bottom_line_that_does_not_work_out_is_a_doubt() {
    let data = csv("Line,Sum\nIn,645\n Mugs,410\n Bowls,235\nOut,209\n Clay,120\n Gas,89\nLeft over,400\n");
    assert!(data.dataset.doubts[0].message.contains("Left over"));
}

#[test]
fn an_item_that_equals_its_neighbours_by_chance_stays() {
    let data = csv(
        "Line,Sum\nIn,\n Mugs,100\n Bowls,200\n Jugs,300\nTotal in,600\nOut,\n Power,\n  Gas,50\n  Mains,50\n Clay,100\n Rent,70\nTotal out,270\n",
    );
    assert_eq!(sums_by(&data, "Section", "Sum"), ["In | 600", "Out | 270"]);
}

#[test]
fn stray_spaces_make_no_sections() {
    let data = csv("Town,Sum\nAyr,30\n Bath,12\n Cork,19\nDeal,7\n Ely,4\n");
    assert_eq!((data.names(), data.sum("Sum")), (vec!["Town", "Sum"], 72.0));
}

#[test]
fn a_workbook_indents_and_shows_lengths_by_style() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["Task", "Booked"]).unwrap();
    let lines =
        [("Build", 0, 9.0), ("Walls", 1, 6.0), ("Roof", 1, 3.0), ("Fit", 0, 7.5), ("Doors", 1, 1.5), ("Tiles", 1, 6.0)];
    for (row, (label, indent, hours)) in (1..).zip(lines) {
        sheet.write_with_format(row, 0, label, &Format::new().set_indent(indent)).unwrap();
        sheet.write_with_format(row, 1, hours / 24.0, &Format::new().set_num_format("[h]:mm")).unwrap();
    }
    let data = file("book.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(sums_by(&data, "Section", "Booked"), ["Build | 9", "Fit | 7.5"]);
}

#[test]
fn tables_side_by_side_are_datasets_that_can_each_be_read_again() {
    let text = "Pears,,,Plums,\nFarm,Kilos,,Farm,Kilos\nAsh,5,,Elm,70\nOak,6,,Fir,80\nYew,7,,,\n";
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, text.lines().map(|line| line.split(','))).unwrap();
    let sum = |dataset: &Dataset| dataset.columns[1].profile.sum.unwrap();
    for (name, bytes, whole) in
        [("a.csv", text.into(), None), ("a.xlsx", workbook.save_to_buffer().unwrap(), Some("Sheet1"))]
    {
        let datasets = Folder::new().import(name, &bytes).unwrap();
        assert_eq!(Vec::from_iter(datasets.iter().map(|it| (&*it.name, sum(it)))), [("Pears", 18.0), ("Plums", 150.0)]);
        let again = |sheet| read_again(name, &bytes, &Reading::default(), sheet).unwrap();
        assert_eq!(sum(&again(datasets[1].sheet.as_deref())), 150.0);
        assert_eq!([again(whole).columns.len(), again(None).columns.len()], [4, 4]);
    }
    let refusal = read_again("a.csv", "Farm,Kilos\nAsh,5\n", &Reading::default(), Some("[table 2]")).unwrap_err();
    assert!(refusal.contains("no table 2"), "{refusal}");
}

#[test]
fn a_gap_within_one_table_splits_nothing() {
    for text in [
        "Farm,May,,June,July\nAsh,5,,6,7\nOak,8,,9,3\n",
        "Name,Age,,Town,Pay\nAl,31,,Ayr,9\nBo,45,,Ayr,8\nCy,28,,Ely,7\n",
    ] {
        assert_eq!(Folder::new().import("a.csv", text).unwrap().len(), 1);
    }
}

#[test]
fn credits_are_positive_and_debits_negative() {
    for (cells, sum) in [
        (["1,200.50 CR", "200.25DR", "0.00"], 1000.25),
        (["Cr 7,50", "Dr. 2,25", "Cr 1,00"], 6.25),
        (["£40.00", "£15.00 DR", "£5.00"], 30.0),
        (["40.00", "15.00 CR", "5.00"], 30.0),
    ] {
        let data = column_of("moved", &cells);
        assert_eq!(data.sum("moved"), sum);
        data.assert_note("read CR as");
    }
    assert_eq!(csv("Who,Moved\nAl,9.50 CR\nBo,2.25 DR\nCy,1.00 CR\nTotal,8.25 CR\n").sum("Moved"), 8.25);
    for codes in [["CR1001", "DR1002", "CR1003"], ["CR-12", "CR-7", "DR-9"], ["5.00 CR", "2.00 DR", "3.00"]] {
        assert_eq!(type_of("moved", &codes), DataType::Text);
    }
}

#[test]
fn a_web_page_gives_its_main_table() {
    let page = "\u{feff}<html><style>td{}</style><table><tr><td><table><tr><td>Stock report</table><tr><td>\
                <table><tr><th rowspan=2>Shed<th colspan=2>Sacks<tr><th>In<th>Out\
                <tr><td rowspan=2>Rye &amp;\n oats<td>1,200<sup>1</sup><td>&nbsp;<tr><td><b>3</b>4<td>5\
                <tr><td>Ma&iuml;s<script>x='<td>'</script><td>6<td>7<tr><td>Total<td>1,240<td>12</table></table>";
    for name in ["a.xls", "a.html"] {
        let data = file(name, page);
        assert_eq!(sums_by(&data, "Shed", "Sacks In"), ["Maïs | 6", "Rye & oats | 1234"]);
        assert_eq!(data.sum("Sacks Out"), 12.0);
    }
    let refusal = |page: &str| Folder::new().import("a.xls", page).unwrap_err().to_string();
    assert!(refusal("<p>Please sign in").contains("no table"));
    assert!(refusal("<table><tr><td>a<td>b<tr><td>x<td>12").contains("cut short"));
}

#[test]
fn lengths_of_time_are_hours() {
    for (name, cells, hours) in [
        ("x", &["26:30:00", "0:45:00", "-1:15:00"][..], 26.0),
        ("x", &["1h 30m", "45m", "1d 2h"], 28.25),
        ("x", &["PT1H30M", "PT900S", "P1DT1H"], 26.75),
        ("x", &["0:15:00", "0:07:30", "0:45:00", "2:00:00", "0:22:30"], 3.5),
        ("x", &["1 day, 2:00:00", "0:30:00"], 26.5),
        ("Hours worked", &["7:30", "8:15"], 15.75),
        ("Length (mm:ss)", &["7:30", "22:30"], 0.5),
    ] {
        let data = column_of(name, cells);
        assert_eq!(
            (data.sum(name), &data.column(name).format),
            (hours, &NumberFormat::Duration(chalkline_spec::TimeUnit::Hour)),
            "{cells:?}"
        );
    }
    assert_eq!(csv("Job,Took\nA,20:00:00\nB,26:30:00\nC,1:00:00\nTotal,47:30:00\n").sum("Took"), 47.5);
    for (name, cells) in [
        ("x", &["09:15:00", "17:40:12", "00:05:00"][..]),
        ("Departure", &["23:50:00", "25:10:00"]),
        ("x", &["100m", "400m"]),
        ("Length", &["3:41", "4:07"]),
    ] {
        assert_eq!(type_of(name, cells), DataType::Text, "{cells:?}");
    }
}

#[test]
fn counts_since_1970_are_times_if_they_behave_like_times() {
    // 1,709,251,200 is the start of 1 March 2024.
    let counts =
        |step: i64, zeros: &str| Vec::from_iter((0..24).map(|n| format!("{}{zeros}", 1_709_251_200 + n * step)));
    for zeros in ["", "000", "000000"] {
        assert_eq!(column_of("x", &counts(5400, zeros)).values("x")[1], "1 Mar 2024 01:30:00");
    }
    assert_eq!(column_of("seen_at", &["1709251200.5", "951782400"]).values("seen_at")[0], "29 Feb 2000 00:00:00");
    for (name, step) in [("x", 3), ("account", 5400), ("phone", 5400), ("revenue", 5400), ("octets", 5400)] {
        assert_eq!(type_of(name, &counts(step, "")), DataType::Integer, "{name}");
    }
    let sizes = Vec::from_iter((0..24).map(|n| (1_600_000_000 + n * 7 % 24 * 3_000_017).to_string()));
    assert_eq!(
        (type_of("x", &sizes), column_of("octets", &sizes).column("octets").role),
        (DataType::Integer, Role::Measure)
    );
}

#[test]
fn flags_are_dropped_and_withheld_figures_are_blank() {
    let data = column_of("x", &["120.5 p", "56e", "78*", "12 (r)", "[x]", ":", ": c", "1,000", "x"]);
    assert_eq!((data.sum("x"), data.column("x").profile.nulls), (1266.5, 4));
    assert!(data.dataset.as_filed.is_empty());
    data.assert_note("without their flags");
    assert_eq!(column_of("x", &["11.5 b", "9.5"]).sum("x"), 21.0);
    assert_eq!(column_of("x", &["11.5 bp", "9.5", "4 e"]).sum("x"), 25.0);
    let data = csv("Area,2023,2024e\nAyr,41 p,52 e\nEly,60,70 e\nRye,35 r,44\nTotal,136 p,166 e\n");
    assert_eq!((data.sum("2023"), data.sum("2024e")), (136.0, 166.0));
    for codes in [
        &["12", "14a", "14b"][..],
        &["7b", "7e", "8c"],
        &["1", "2", "X"],
        &["1.20", "50p"],
        &["900", "1.2k"],
        &["1.5", "25 bp"],
        &["950000", "1.2 b"],
    ] {
        assert_eq!(type_of("x", codes), DataType::Text, "{codes:?}");
    }
}

#[test]
fn a_period_is_its_first_day_and_a_fiscal_year_its_number() {
    for (cells, days) in [
        (["Q3 2022", "2023-Q1"], ["1 Jul 2022", "1 Jan 2023"]),
        (["4Q21", "Q2'22"], ["1 Oct 2021", "1 Apr 2022"]),
        (["H2 2022", "2023H1"], ["1 Jul 2022", "1 Jan 2023"]),
        (["2020-W01", "2020-W53"], ["30 Dec 2019", "28 Dec 2020"]),
    ] {
        assert_eq!(column_of("x", &cells).values("x"), days);
    }
    let data = column_of("x", &["FY23", "FY2024"]);
    assert_eq!((data.values("x"), data.column("x").role), (vec!["2023".to_owned(), "2024".to_owned()], Role::Time));
    for cells in [["Q1 2022", "H1 2022"], ["Q1 FY23", "Q2 FY23"], ["W07-12", "W08-14"], ["Q5 2022", "Q1 2022"]] {
        assert_eq!(type_of("x", &cells), DataType::Text, "{cells:?}");
    }
}

#[test]
fn the_type_text_gives_the_cells_as_written() {
    let text = "a,b,c,d,unix\nQ1 2022,FY23,30:00:00,5.00 DR,1709251200\n";
    let types = ["a", "b", "c", "d", "unix"].map(|name| (name.to_owned(), DataType::Text)).into();
    let dataset = read_again("a.csv", text, &Reading { types, ..Reading::default() }, None).unwrap();
    let cells = Vec::from_iter(dataset.columns.iter().map(|column| column.profile.min.to_string()));
    assert_eq!(Some(&*cells.join(",")), text.lines().nth(1));
}

#[test]
fn comments_are_not_data_but_a_header_or_a_value_may_start_like_one() {
    for text in [
        "#tool: x\n#from 1 May, 2024\nItem,Sold\nA,10\nB,25\nC,7\n#rows, 3, done\n",
        "#a,b,c\n#d,e,f\n#g,h,i\n#j,k,l\n#m,n,o\nItem;Sold\nA;10\n#paused\nB;25\nC;7\n",
        "Report\n#from 1 May, 2024\nItem,Sold\nA,10\nB,25\nC,7\n",
        "Item,Sold\nA,10\nB,25\nC,7\n\n#by day\nDay,Visits\n1,20\n2,22\n",
        "#tool: x\n#Item,Sold\nA,10\nB,25\nC,7\n",
        "#,Sold\n#1,10\n#2,25\n#3,7\n",
        "Tag,Sold\nnone,10\n#sun,25\n#sea,7\n",
    ] {
        let data = csv(text);
        assert_eq!((data.dataset.rows, data.names().len(), data.sum("Sold")), (3, 2, 42.0), "{text}");
    }
}

#[test]
fn rows_that_describe_the_columns_are_neither_names_nor_data() {
    let ids = r#""{""id"":""a""}","{""id"":""b""}""#;
    for described in [format!("Your name,Your mark\n{ids}"), "Who are you?,How was it?".into(), ids.into()] {
        for (answers, kind) in
            [("Al,4\nBo,5\nCy,3\n", DataType::Integer), ("Al,good\nBo,poor\nCy,good\n", DataType::Text)]
        {
            let data = csv(format!("A1,A2\n{described}\n{answers}"));
            assert_eq!((data.dataset.rows, data.column("A2").data_type), (3, kind), "{described}");
        }
    }
    let data = csv(format!("A1,A2,A3\nYour name,Your mark,Your town\n\n{ids},\nAl,4,Ayr\nBo,5,Ely\nCy,3,Rye\n"));
    assert_eq!((data.names(), data.dataset.rows), (vec!["A1", "A2", "A3"], 3));
    let data = csv("site,mass,depth\n,kg,m\n,avg,max\n,raw,smoothed\nA,1,2\nB,3,4\nC,5,6\nD,7,8\nE,9,9\n");
    assert_eq!((data.names(), data.dataset.rows), (vec!["site", "mass kg", "depth m"], 5));
    assert_eq!(csv("Asked,By\nIs it on?,Al\nIs it off?,Bo\nWhy?,Cy\n").dataset.rows, 3);
}

#[test]
fn codes_in_three_pairs_are_not_dates() {
    let low = ["02-11-01", "09-03-07", "04-04-12", "11-08-03", "06-01-09", "01-12-05"];
    let recurring = ["20-11-08", "16-04-22", "09-01-27", "30-12-15"].repeat(3);
    assert_eq!([type_of("x", &low), type_of("x", &recurring)], [DataType::Text; 2]);
    let days = ["02-01-24", "05-01-24", "02-01-24", "19-02-24", "05-01-24", "19-02-24"];
    let lives = ["20-11-68", "16-04-92", "09-01-77", "30-12-85", "14-07-01", "23-03-59"];
    assert_eq!([type_of("x", &days), type_of("x", &lives), type_of("date", &low)], [DataType::Date; 3]);
}

#[test]
fn only_a_total_of_every_row_is_kept_as_the_files_own() {
    let stated = |text: &str| Vec::from_iter(csv(text).dataset.as_filed.totals.values().map(|stated| stated.total));
    let groups = "Area,Town,Sold,Price\nN,Ayr,10,2\nN,Ely,21,4\nN,Total,31,3\nS,Rye,5,1\nS,Wye,7,3\nS,Total,12,2\n";
    assert_eq!([stated(groups), stated(&format!("{groups}Total,,43,2.5\n"))], [vec![], vec![43.0]]);
    assert_eq!(stated("Town,Sold\nAyr,10\nEly,21\nRye,5\nTotal,90\n"), [90.0]);
}

#[test]
fn a_stated_total_lasts_only_while_it_is_of_the_rows() {
    let desk = desk(&[
        ("a", "Town,Sold\nAyr,10\nEly,21\nTotal,31\n"),
        ("b", "Town,sold\nRye,5\nWye,7\nTotal,12\n"),
        ("c", "Town,Sold\nRye,5\nWye,7\n"),
        ("d", "Town,Sold\nAyr,10\nWye,7\nTotal,17\n"),
    ]);
    let appended = |later: usize| {
        let key = format!("joined{later}");
        let appending = desk.folder.engine.append(&desk.sources[0], &desk.sources[later], &key, Repeats::Skip);
        desk.folder.runtime.block_on(appending).unwrap().dataset.as_filed.totals.get("Sold").map(|stated| stated.total)
    };
    assert_eq!([1, 2, 3].map(appended), [Some(43.0), None, None]);
    assert!(desk.made([filter("Sold > 10")]).as_filed.is_empty());
    assert!(desk.dataset("a", &[corrected("a", "Sold", |it| it.scale = Some(1000.0))]).as_filed.is_empty());
}

#[test]
fn figures_that_stay_text_and_broken_formulas_are_recorded() {
    let filed =
        csv("Town,Sold,Mass,Zone,Paid\nAyr,10,5 kg,01,3\nEly,ask,7 lb,02,#REF!\nRye,5,2 kg,03,n/a\n").dataset.as_filed;
    assert_eq!(Vec::from_iter(filed.figures_as_text), ["Mass", "Sold"]);
    assert_eq!(Vec::from_iter(filed.unread.iter().map(|(name, unread)| (&**name, unread.count))), [("Paid", 1)]);
}
