//! Reads a whole column as numbers, with one decimal mark and one unit.

use chalkline_spec::{Doubt, Grounds, Notation, NotationUsed, NumberFormat};
use polars::prelude::{ChunkAgg, ChunkApply, ChunkCast, DataType, Float64Chunked, IntoColumn, NewChunkedArray};

use super::grid::quoted;
use super::number::{self, Mark, Unit};
use super::typing::{Cells, Habits, Misfit, Typed};
use super::{ReadColumn, missing};
use crate::role;

const SAMPLED_ROWS: usize = 500;
/// Instruments and surveys write these where they have no value.
pub const STAND_INS: [f64; 5] = [-999.0, -999.9, -999.99, -9999.0, -99_999.0];

struct Reading {
    mark: Mark,
    values: Float64Chunked,
    are_whole: bool,
    has_brackets: bool,
    unit: Unit,
}

pub fn read(cells: Cells, habits: &Habits) -> Result<Typed, Misfit> {
    let as_point = read_plain(cells).map_or_else(|| read_with(cells, Mark::Point), Ok);
    let is_marked =
        |(row, text): &(usize, &str)| text.contains(['.', ',']) && !cells.grid.is_stored_number(*row, cells.column);
    let marked = || cells.iter().filter(is_marked).find(|(_, text)| text.contains(|c: char| c.is_ascii_digit()));
    let (mut remarks, mut doubts, mut grounds) = (Vec::new(), Vec::new(), Grounds::Known);
    let mut reading = match as_point {
        Ok(point) => match marked().and_then(|example| Some((example, read_with(cells, Mark::Comma).ok()?))) {
            None => point,
            Some(((_, example), comma)) => {
                let (mark, is_doubtful);
                (mark, grounds, is_doubtful) = likelier_mark(cells, habits, example);
                let is_decimal = example.contains(if mark == Mark::Point { '.' } else { ',' });
                if is_doubtful {
                    let [taken, other] = if is_decimal { ["decimals", "thousands"] } else { ["thousands", "decimals"] };
                    remarks.push(format!(
                        "ambiguous: the mark in {} was read as {taken}, but could be {other}",
                        quoted(example)
                    ));
                    doubts.push(doubted_mark(cells.name, example, mark));
                }
                if mark == Mark::Point { point } else { comma }
            }
        },
        Err(not_point) => read_with(cells, Mark::Comma).map_err(|not_comma| match (not_point, not_comma) {
            (Misfit::Cell(point), Misfit::Cell(comma)) => Misfit::Cell(point.max(comma)),
            (Misfit::Cell(_), whole) | (whole @ (Misfit::Whole(_) | Misfit::Unrelated), _) => whole,
        })?,
    };
    if role::is_named_code(cells.name) && !reading.are_whole {
        if cells.iter().any(|(_, text)| is_rounded_code(text)) {
            return Err(Misfit::Whole("a spreadsheet has rounded these codes, so some digits are lost".to_owned()));
        } else if cells.iter().any(|(_, text)| is_padded_code(text)) {
            return Err(Misfit::Whole("these seem to be codes, whose last zeros would be lost".to_owned()));
        }
    }
    if reading.mark == Mark::Comma {
        remarks.push("read a comma as the decimal mark, and a point as marking thousands".to_owned());
    }
    if marked().is_some() && habits.reading.decimal_mark.is_some_and(|chosen| chosen != reading.mark) {
        remarks.push("the chosen decimal mark does not fit every number".to_owned());
    }
    if reading.has_brackets {
        remarks.push("read numbers in brackets as negative".to_owned());
    }
    if let Some(lowest) = reading.values.min().filter(|lowest| STAND_INS.contains(lowest)) {
        match habits.reading.stand_ins.get(cells.name) {
            Some(true) => {
                reading.values = reading.values.apply(|cell| cell.filter(|number| !STAND_INS.contains(number)));
                remarks.push(format!("read {lowest} as blank"));
            }
            Some(false) => {}
            None => {
                remarks.push(format!("kept {lowest} as a number. Filter it out if it stands for no value"));
                doubts.push(Doubt::of_stand_in(cells.name, lowest));
            }
        }
    }
    let values = reading.values.into_column();
    let values = if reading.are_whole { values.cast(&DataType::Int64).unwrap_or(values) } else { values };
    let format = match reading.unit {
        Unit::Percent => NumberFormat::Percent,
        Unit::Currency(symbol) => NumberFormat::Currency(symbol.to_owned()),
        Unit::None => {
            named_currency(cells.name).map_or(NumberFormat::Plain, |sign| NumberFormat::Currency(sign.to_owned()))
        }
    };
    let notation = marked().map(|_| NotationUsed { notation: Notation::Numbers(reading.mark), grounds });
    Ok(Typed { column: ReadColumn { notation, doubts, ..ReadColumn::new(values, format) }, remarks })
}

pub fn is_rounded_code(text: &str) -> bool {
    text.contains("E+") && text.len() <= 12
}

/// As numbers, versions 1.1 and 1.10 would be one.
pub fn is_padded_code(text: &str) -> bool {
    text.contains('.') && text.ends_with('0') && !text.ends_with(".0")
}

fn doubted_mark(column: &str, example: &str, taken: Mark) -> Doubt {
    let value = |mark| number::parse(example, mark).map_or(0.0, |number| number.value);
    let [point, comma] = number::MARKS.map(value);
    let [read, other] = if taken == Mark::Point { [point, comma] } else { [comma, point] };
    let doubt = format!("{} was read as {read}, but could be {other}", quoted(example));
    Doubt::of_notation(column, Notation::Numbers(taken), &doubt)
}

/// Has polars parse a column of bare digits. It declines if any other value is there.
fn read_plain(cells: Cells) -> Option<Reading> {
    let mut are_whole = true;
    for (_, text) in cells.iter().filter(|(_, text)| !text.is_empty()) {
        if number::is_plain(text) {
            are_whole = are_whole && !text.contains('.');
        } else if !missing::among_values(text) {
            return None;
        }
    }
    let numbers = cells.grid.column(cells.rows, cells.column).ok()?.cast(&DataType::Float64).ok()?;
    let values = numbers.f64().ok()?.apply(|cell| cell.filter(|number| number.is_finite()).map(|number| number + 0.0));
    (values.null_count() < values.len()).then_some(Reading {
        mark: Mark::Point,
        values,
        are_whole,
        has_brackets: false,
        unit: Unit::None,
    })
}

fn read_with(cells: Cells, mark: Mark) -> Result<Reading, Misfit> {
    let (mut are_whole, mut has_brackets, mut has_bare, mut has_long) = (true, false, false, false);
    let mut units = Vec::new();
    let values = cells.parse(|row, text| {
        let number = number::parse(text, cells.mark(row, mark))?;
        are_whole &= number.is_whole;
        has_brackets |= number.is_bracketed;
        has_long |= number.is_long;
        if number.unit == Unit::None {
            has_bare |= number.value != 0.0 && !cells.grid.is_stored_number(row, cells.column);
        } else if !units.contains(&number.unit) {
            units.push(number.unit);
        }
        Some(number.value)
    })?;
    let unit = match units[..] {
        _ if has_long => Err("the numbers have too many digits to be quantities"),
        [] => Ok(Unit::None),
        [Unit::Percent] if has_bare => Err("only some numbers have a percent sign"),
        [unit] => Ok(unit),
        _ => Err("mixed currencies or units cannot be added up"),
    };
    Ok(Reading {
        mark,
        values: Float64Chunked::from_iter_options("".into(), values.into_iter()),
        are_whole,
        has_brackets,
        unit: unit.map_err(|reason| Misfit::Whole(reason.to_owned()))?,
    })
}

/// How many numbers read only with a decimal point, and how many only with a decimal comma.
pub fn shown_marks(table: &[Cells]) -> (usize, usize) {
    let (mut points, mut commas) = (0, 0);
    for other in table {
        let written =
            other.iter().take(SAMPLED_ROWS).filter(|(row, _)| !other.grid.is_stored_number(*row, other.column));
        for (_, text) in written {
            let [point, comma] = number::MARKS.map(|mark| number::parse(text, mark).is_some());
            points += usize::from(point && !comma);
            commas += usize::from(comma && !point);
        }
    }
    (points, commas)
}

/// For a column such as 1,250 and 3,400, which reads either way. Also says whether to warn.
fn likelier_mark(cells: Cells, habits: &Habits, example: &str) -> (Mark, Grounds, bool) {
    if let Some(chosen) = habits.reading.decimal_mark {
        return (chosen, Grounds::Known, false);
    }
    let earlier = habits.reading.earlier_among(cells.name, number::MARKS, Notation::Numbers);
    if let Some((shown, is_mixed)) = habits.shown_mark() {
        let is_doubtful = earlier.map_or(is_mixed, |earlier| earlier != shown);
        return (shown, if is_doubtful { Grounds::Guessed } else { Grounds::Known }, is_doubtful);
    }
    // Small numbers with no mark, beside others with exactly three digits after it, suggest thousands.
    let has_unmarked = cells.iter().any(|(_, text)| text.parse().is_ok_and(|number: i16| number != 0));
    let has_point = example.contains('.');
    if let Some(earlier) = earlier.filter(|_| !habits.breaks_with_earlier()) {
        let is_money = number::parse(example, earlier).is_some_and(|number| matches!(number.unit, Unit::Currency(_)));
        let is_doubtful = has_point == (earlier == Mark::Point) && (has_unmarked || is_money);
        return (earlier, if is_doubtful { Grounds::Guessed } else { Grounds::EarlierFile }, is_doubtful);
    }
    match cells.grid.separator() {
        Some(b';') if has_unmarked && !has_point => (Mark::Point, Grounds::Guessed, true),
        Some(b';') => (Mark::Comma, Grounds::Guessed, true),
        separator => (Mark::Point, Grounds::Guessed, earlier.is_some() || !(has_point && separator == Some(b','))),
    }
}

/// "Price (€)", "Cost USD". With a scale, as in "Sales ($m)", the values are not amounts of that currency.
fn named_currency(name: &str) -> Option<&'static str> {
    let mut words = name.split([' ', '_', '(', ')', '[', ']']).filter(|word| !word.is_empty());
    // Other codes are words too when they are in small letters.
    let last = chalkline_spec::wording::name_parts(name).pop().unwrap_or_default();
    let joined = ["USD", "EUR", "GBP"].into_iter().find(|code| code.eq_ignore_ascii_case(&last));
    words
        .next_back()
        .and_then(number::currency)
        .or(joined.and_then(number::currency))
        .filter(|_| !name.contains("000") && !name.contains("illion"))
}
