use std::io::{Cursor, Read, Write};

use chalkline_spec::{DataType, NumberFormat};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::folder::{Data, Folder, file};

fn sheet(fill: impl FnOnce(&mut Worksheet) -> Result<(), XlsxError>) -> Data {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet()).unwrap();
    file("book.xlsx", workbook.save_to_buffer().unwrap())
}

pub fn several_sheets() -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Annual report").unwrap();
    workbook.add_worksheet().set_name("Empty").unwrap();
    for name in ["North", "South"] {
        workbook.add_worksheet().set_name(name).unwrap().write(0, 0, "units").unwrap().write(1, 0, 5).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn each_sheet_with_rows_is_a_dataset() {
    let datasets = Folder::new().import("book.xlsx", several_sheets()).unwrap();
    let named: Vec<_> = datasets.iter().map(|dataset| (dataset.name.as_str(), dataset.version.as_str())).collect();
    assert_eq!(named, [("North", "key-1"), ("South", "key-2")]);
    assert_eq!(datasets[0].notes, ["Left out the sheet “Cover”, which has no rows."]);
}

#[test]
fn merged_titles_headers_and_labels_are_unfolded() {
    let data = sheet(|sheet| {
        let plain = Format::new();
        sheet.merge_range(1, 1, 1, 3, "Results", &plain)?.merge_range(3, 1, 4, 1, "Team", &plain)?;
        sheet.merge_range(3, 2, 3, 3, "Plan", &plain)?.write_row(4, 2, ["H1", "H2"])?;
        sheet.merge_range(5, 1, 6, 1, "Red", &plain)?.write(7, 1, "Blue")?;
        sheet.write_row_matrix(5, 2, [[10, 20], [30, 40], [50, 60]])?;
        sheet.write(8, 1, "Total")?.write_formula(8, 2, "SUM(C6:C8)")?;
        Ok(())
    });
    assert_eq!((data.dataset.name.as_str(), data.names()), ("book", vec!["Team", "Plan H1", "Plan H2"]));
    assert_eq!((data.values("Team"), data.sum("Plan H2")), (vec!["Blue".to_owned(), "Red".to_owned()], 120.0));
    data.assert_note("1 title row (row 2)");
}

#[test]
fn cell_formats_give_units_and_never_round() {
    let data = sheet(|sheet| {
        sheet.write_row(0, 0, ["rate", "price", "fee", "label", "zip", "day", "time"])?;
        let formats =
            ["0%", "[$€-407]#,##0", "\"$\"#,##0.00_);(\"$\"#,##0.00)", "0\"%\"", "00000", "d mmm yy", "hh:mm"];
        for (column, (value, format)) in
            (0..).zip([0.215, 1.234, -2.5, 15.0, 901.0, 45_366.0, 0.75].into_iter().zip(formats))
        {
            sheet.write_with_format(1, column, value, &Format::new().set_num_format(format))?;
        }
        Ok(())
    });
    let values: Vec<String> = data.names().iter().flat_map(|name| data.values(name)).collect();
    assert_eq!(values, ["0.215", "1.234", "-2.5", "15", "00901", "15 Mar 2024", "18:00:00"]);
    let formats: Vec<_> = data.dataset.columns.iter().take(4).map(|column| column.format.clone()).collect();
    let money = |symbol: &str| NumberFormat::Currency(symbol.to_owned());
    assert_eq!(formats, [NumberFormat::Percent, money("€"), money("$"), NumberFormat::Plain]);
}

#[test]
fn values_typed_as_text_join_those_stored_as_values() {
    let data = sheet(|sheet| {
        let date = Format::new().set_num_format("yyyy-mm-dd");
        sheet.write_row(0, 0, ["cost", "day"])?.write(1, 0, 1.125)?.write_row(2, 0, ["2,5", "16/03/2024"])?;
        sheet.write_with_format(1, 1, &ExcelDateTime::from_ymd(2024, 3, 5)?, &date)?;
        Ok(())
    });
    assert_eq!(data.sum("cost"), 3.625);
    assert_eq!(data.column("day").data_type, DataType::Date);
    assert_eq!(data.values("day"), ["5 Mar 2024", "16 Mar 2024"]);
}

#[test]
fn a_sheet_of_remarks_comes_after_the_tables() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("About").unwrap().write_column(0, 0, ["Remarks", "Made by hand"]).unwrap();
    workbook.add_worksheet().set_name("Data").unwrap().write_column(0, 0, ["units", "5"]).unwrap();
    assert_eq!(file("book.xlsx", workbook.save_to_buffer().unwrap()).dataset.name, "Data");
}

#[test]
fn dates_counted_from_1904_are_not_four_years_early() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["formatted", "date"]).unwrap();
    sheet
        .write_with_format(1, 0, 43_904, &Format::new().set_num_format("d/m/yy"))
        .unwrap()
        .write(1, 1, 43_904)
        .unwrap();
    // The writer has no setting for the epoch.
    let mut original = ZipArchive::new(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let mut changed = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..original.len() {
        let (mut part, mut xml) = (original.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut xml).unwrap();
        changed.start_file_from_path(part.enclosed_name().unwrap(), SimpleFileOptions::default()).unwrap();
        changed.write_all(xml.replace("<workbookPr ", "<workbookPr date1904=\"1\" ").as_bytes()).unwrap();
    }
    let data = file("book.xlsx", changed.finish().unwrap().into_inner());
    assert_eq!([data.values("formatted"), data.values("date")], [["15 Mar 2024"]; 2]);
}

#[test]
fn a_stray_cell_in_a_far_corner_takes_no_room_for_the_cells_between() {
    let mut workbook = Workbook::new();
    let cells = workbook.add_worksheet();
    cells.write_row(0, 0, ["Shop", "Sales"]).unwrap().write(1_048_575, 93, "x").unwrap();
    for (row, sales) in [(1, 5), (2, 7), (3, 9), (500, 11)] {
        cells.write(row, 0, format!("Shop {row}")).unwrap().write(row, 1, sales).unwrap();
    }
    let mut folder = Folder::new();
    folder.engine = folder.engine.with_memory(1_000_000);
    let dataset = folder.import("book.xlsx", workbook.save_to_buffer().unwrap()).unwrap().remove(0);
    let data = Data { folder, dataset };
    assert_eq!((data.names(), data.sum("Sales")), (vec!["Shop", "Sales"], 32.0));
    data.assert_note("496 blank rows");
    data.assert_note("row 1048576");
}

#[test]
fn an_open_document_whose_rectangle_would_not_fit_is_refused() {
    let cell = r#"<table:table-cell office:value-type="float" office:value="1"/>"#;
    let content = format!(
        r#"<table:table table:name="A"><table:table-row>{cell}</table:table-row>
        <table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="92"/>{cell}</table:table-row></table:table>"#
    );
    let mut book = ZipWriter::new(Cursor::new(Vec::new()));
    book.start_file("content.xml", SimpleFileOptions::default()).unwrap();
    book.write_all(content.as_bytes()).unwrap();
    let mut folder = Folder::new();
    folder.engine = folder.engine.with_memory(1_000_000_000);
    let refusal = folder.import("book.ods", book.finish().unwrap().into_inner()).unwrap_err().to_string();
    assert!(refusal.contains("farthest cells needs at least 6.0 GB"), "{refusal}");
}
