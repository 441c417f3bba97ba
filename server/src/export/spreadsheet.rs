//! Rows as CSV or xlsx. Numbers keep every digit, and text can never become a formula.

use anyhow::{Context, bail};
use chalkline_spec::api::FileFormat;
use chalkline_spec::{Dimension, NumberFormat, Table, Value, Widget};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

/// Excel's limit, less the heading.
pub(crate) const MOST_SHEET_ROWS: u32 = 1_048_575;
/// Excel rounds a longer whole number.
const EXACT_IN_EXCEL: u64 = 1_000_000_000_000_000;
const SHEET_NAME_LETTERS: usize = 26;
/// Without it, Excel reads UTF-8 as the system's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) struct Rows {
    pub name: String,
    pub columns: Vec<(String, NumberFormat)>,
    pub rows: Vec<Vec<Value>>,
}

impl Rows {
    /// A period is its first day, and a weekday or a month of the year is its name.
    pub fn of_result(widget: &Widget, table: Table) -> Self {
        let query = &widget.query;
        let keys = query
            .dimensions
            .iter()
            .map(|by| (chalkline_spec::wording::capitalised(&by.describe()), NumberFormat::Plain));
        let columns = keys.chain(query.measures.iter().map(|measure| (measure.name.clone(), measure.format.clone())));
        let cell = |(place, value): (usize, Value)| match query.dimensions.get(place) {
            Some(part @ Dimension::Part { .. }) if !value.is_null() => Value::Text(part.label(&value)),
            Some(_) | None => value,
        };
        let rows = table.rows.into_iter().map(|row| row.into_iter().enumerate().map(cell).collect()).collect();
        Self { name: widget.title.clone(), columns: columns.collect(), rows }
    }
}

pub(crate) fn spreadsheet(format: FileFormat, sheets: &[Rows], stamp: &[String]) -> anyhow::Result<Vec<u8>> {
    match (format, sheets) {
        (_, []) => bail!("There are no numbers to export. Choose a widget that has some."),
        (FileFormat::Csv, [only]) => csv(only),
        (FileFormat::Csv, _) => bail!("A CSV file holds one table. Name one widget, or export .xlsx for all of them."),
        _ => workbook(sheets, stamp).context("These rows do not fit in an xlsx file. Export them as CSV"),
    }
}

fn csv(Rows { columns, rows, .. }: &Rows) -> anyhow::Result<Vec<u8>> {
    // A spreadsheet would run such text, and an apostrophe is its own sign for "this is text".
    let inert = |text: &str| {
        let would_run = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        if would_run { format!("'{text}") } else { text.to_owned() }
    };
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Date(date) => date.to_string(),
        Value::DateTime(moment) => moment.to_string(),
        Value::Text(text) => inert(text),
        Value::Other(_) => value.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(columns.iter().map(|(name, _)| inert(name)))?;
    rows.iter().try_for_each(|row| writer.write_record(row.iter().map(cell)))?;
    Ok(writer.into_inner()?)
}

fn workbook(sheets: &[Rows], stamp: &[String]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    for (number, rows) in (1..).zip(sheets) {
        let letters = rows.name.chars().filter(|letter| !"[]:*?/\\'".contains(*letter) && !letter.is_control());
        let name = format!("{number} {}", letters.take(SHEET_NAME_LETTERS).collect::<String>());
        fill(book.add_worksheet().set_name(name.trim_end())?, rows)?;
    }
    let about = book.add_worksheet().set_name("About")?;
    let contents = (1..).zip(sheets).map(|(number, rows): (usize, _)| format!("Sheet {number}: {}", rows.name));
    for (row, line) in (0..).zip(stamp.iter().cloned().chain(contents)) {
        about.write_string(row, 0, line)?;
    }
    book.save_to_buffer()
}

fn fill(sheet: &mut Worksheet, Rows { columns, rows, .. }: &Rows) -> Result<(), XlsxError> {
    let [day, moment, percent] =
        ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "0.0%"].map(|code| Format::new().set_num_format(code));
    let (bold, general) = (Format::new().set_bold(), Format::new());
    sheet.set_freeze_panes(1, 0)?;
    for (column, (name, format)) in (0..).zip(columns) {
        sheet
            .write_string_with_format(0, column, name, &bold)?
            .set_column_width(column, name.chars().count().clamp(17, 40) as f64 + 2.0)?;
        let number_format = if *format == NumberFormat::Percent { &percent } else { &general };
        for (row, value) in (1..).zip(rows.iter().map(|row| &row[usize::from(column)])) {
            // Excel has no dates before 1900.
            let mut date = |text: String, format: &Format| match ExcelDateTime::parse_from_str(&text) {
                Ok(date) => sheet.write_datetime_with_format(row, column, date, format).map(drop),
                Err(_) => sheet.write_string(row, column, text).map(drop),
            };
            match value {
                Value::Null => Ok(()),
                Value::Date(value) => date(value.to_string(), &day),
                Value::DateTime(value) => date(value.to_string(), &moment),
                Value::Bool(flag) => sheet.write_boolean(row, column, *flag).map(drop),
                Value::Int(whole) if whole.unsigned_abs() >= EXACT_IN_EXCEL => {
                    sheet.write_string(row, column, whole.to_string()).map(drop)
                }
                Value::Int(whole) => {
                    sheet.write_number_with_format(row, column, *whole as f64, number_format).map(drop)
                }
                Value::Float(number) => sheet.write_number_with_format(row, column, *number, number_format).map(drop),
                Value::Text(_) | Value::Other(_) => sheet.write_string(row, column, value.to_string()).map(drop),
            }?;
        }
    }
    Ok(())
}
