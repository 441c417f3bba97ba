//! Rows as CSV or xlsx. Numbers keep every digit, and text can never become a formula.

use anyhow::{Context, bail};
use chalkline_spec::api::FileFormat;
use chalkline_spec::{Attainment, NumberFormat, Value};
use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::Rows;

/// Excel's limit, less the heading.
pub(crate) const MOST_SHEET_ROWS: u32 = 1_048_575;
/// Excel rounds a longer whole number.
const EXACT_IN_EXCEL: u64 = 1_000_000_000_000_000;
const SHEET_NAME_LETTERS: usize = 26;
/// Without it, Excel reads UTF-8 as the system's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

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
    let contents = (1..).zip(sheets).map(|(number, rows): (usize, _)| {
        format!("Sheet {number}: {}{}{}", rows.name, if rows.about.is_empty() { "" } else { " · " }, rows.about)
    });
    for (row, line) in (0..).zip(stamp.iter().cloned().chain(contents)) {
        about.write_string(row, 0, line)?;
    }
    book.save_to_buffer()
}

/// How a column's numbers are written. A unit or a currency is quoted, so that it stays text.
fn number_code<'a>(format: &NumberFormat, values: impl Iterator<Item = &'a Value> + Clone, is_key: bool) -> String {
    let sizes = values.filter_map(Value::as_f64).map(f64::abs);
    let digits = match () {
        () if sizes.clone().all(|size| size.fract() == 0.0) => "#,##0",
        () if sizes.clone().all(|size| size < 0.1) => "0.0000",
        () => "#,##0.00",
    };
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', ""));
    match format {
        // It may be a year or a code.
        NumberFormat::Plain if is_key => "General".to_owned(),
        NumberFormat::Plain => digits.to_owned(),
        NumberFormat::Percent => "0.0%".to_owned(),
        NumberFormat::Currency(_) => quoted(format.full(0.0).trim_end_matches('0')) + digits,
        NumberFormat::Unit(unit) => digits.to_owned() + &quoted(&format!(" {unit}")),
        NumberFormat::Duration(unit) => digits.to_owned() + &quoted(&format!(" {}", unit.symbol())),
    }
}

fn fill(sheet: &mut Worksheet, Rows { columns, rows, total, marks, keys, .. }: &Rows) -> Result<(), XlsxError> {
    let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|code| Format::new().set_num_format(code));
    let (heading, foot) = (
        Format::new().set_bold().set_border_bottom(FormatBorder::Thin),
        Format::new().set_bold().set_border_top(FormatBorder::Thin),
    );
    sheet.set_freeze_panes(1, 0)?;
    for (column, (name, format)) in (0..).zip(columns) {
        let place = usize::from(column);
        let values = rows.iter().chain([total]).map(|row| row.get(place).unwrap_or(&Value::Null));
        let is_key = keys.is_none_or(|keys| place < keys);
        let longest = values.clone().take(200).map(|value| value.to_string().chars().count()).max().unwrap_or(0);
        let heading = if is_key { heading.clone() } else { heading.clone().set_align(FormatAlign::Right) };
        sheet
            .write_string_with_format(0, column, name, &heading)?
            .set_column_width(column, name.chars().count().max(longest).clamp(17, 50) as f64 + 2.0)?;
        let code = number_code(format, values.clone(), is_key);
        let usual = Format::new().set_num_format(&code);
        for (row, value) in (1..).zip(values) {
            let is_total = row as usize > rows.len();
            let mark = marks.get(row as usize - 1).and_then(|marks| *marks.get(place)?);
            let own = (is_total || mark.is_some()).then(|| {
                let base = if is_total { foot.clone() } else { Format::new() };
                match mark {
                    Some(mark) => {
                        base.set_num_format(format!("\"{} \"{code}", mark.symbol())).set_font_color(ink(mark))
                    }
                    None => base.set_num_format(&code),
                }
            });
            let number_format = own.as_ref().unwrap_or(&usual);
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
                Value::Text(_) if is_total => {
                    sheet.write_string_with_format(row, column, value.to_string(), &foot).map(drop)
                }
                Value::Text(_) | Value::Other(_) => sheet.write_string(row, column, value.to_string()).map(drop),
            }?;
        }
    }
    Ok(())
}

fn ink(mark: Attainment) -> u32 {
    match mark {
        Attainment::Met => 0x17_7a4c,
        Attainment::Near => 0x9a_6400,
        Attainment::Missed => 0xcc_4840,
    }
}
