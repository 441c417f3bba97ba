//! Decides from all of a column's values how to read it.

use chalkline_spec::DataType;
use rusqlite::types::ValueRef;

use super::cell::Cell;
use crate::remote::DatabaseError;
use crate::remote::declared::{Found, IN_UTC, Reading, Verdict};
use crate::remote::seek::Stored;
use crate::{QueryError, values};

const MISSING: u64 = 1;
const ZERO_OR_ONE: u64 = 1 << 1;
const WHOLE: u64 = 1 << 2;
/// Too long for a float.
const LONG_WHOLE: u64 = 1 << 3;
const FRACTION: u64 = 1 << 4;
const TRUTH: u64 = 1 << 5;
/// The t and f that some programs write for truth values.
const INITIAL: u64 = 1 << 6;
const DAY: u64 = 1 << 7;
const MOMENT: u64 = 1 << 8;
const ZONED: u64 = 1 << 9;
const WORDS: u64 = 1 << 10;
const BYTES: u64 = 1 << 11;
const NUMBERS: u64 = ZERO_OR_ONE | WHOLE | LONG_WHOLE | FRACTION;
const DATES: u64 = DAY | MOMENT | ZONED;
/// These two go with any of the others.
const STORED_AS_NUMBER: u64 = 1 << 12;
const NUMBER_AS_TEXT: u64 = 1 << 13;

/// How programs count time: the unit's name, the range that only it gives for dates from 1973 to past 2200, its
/// microseconds, and its count when 1970 began.
const COUNTS_OF_TIME: [(&str, [f64; 2], f64, f64); 3] = [
    ("seconds since 1970", [1e8, 1e10], 1e6, 0.0),
    ("milliseconds since 1970", [1e11, 1e13], 1e3, 0.0),
    ("Julian days", [2.3e6, 2.6e6], values::MICROS_PER_DAY as f64, 2_440_587.5),
];

/// The bits that a value adds to its column's.
pub fn kinds(value: ValueRef) -> u64 {
    let kind = match Cell::of(value) {
        Cell::Blank => return 0,
        Cell::Missing => MISSING,
        Cell::Whole(0 | 1) => ZERO_OR_ONE,
        Cell::Whole(number) if (number as f64).abs() < values::EXACT => WHOLE,
        Cell::Whole(_) => LONG_WHOLE,
        Cell::Fraction(_) => FRACTION,
        Cell::Truth(_) => TRUTH,
        Cell::Day(_) => DAY,
        Cell::Moment(_) => MOMENT,
        Cell::ZonedMoment(_) => ZONED,
        Cell::Words if matches!(value, ValueRef::Text(b"t" | b"f")) => INITIAL,
        Cell::Words => WORDS,
        Cell::Bytes => BYTES,
    };
    match value {
        ValueRef::Integer(_) | ValueRef::Real(_) => kind | STORED_AS_NUMBER,
        _ if kind & NUMBERS != 0 => kind | NUMBER_AS_TEXT,
        _ => kind,
    }
}

pub fn reading(found: &Found) -> Result<Verdict, QueryError> {
    let [all] = found.summarise([format!("chalkline_kinds({})", found.sql)])?;
    let (has, kinds) = (|wanted: u64| all & wanted != 0, all & !(MISSING | STORED_AS_NUMBER | NUMBER_AS_TEXT));
    let declared = found.declared.to_uppercase();
    let says = |words: &[&str]| words.iter().any(|word| declared.contains(word));
    // By these rules SQLite converts what is stored later, so that an index holds it in the same form.
    let stores_text = says(&["CHAR", "CLOB", "TEXT"]) && !says(&["INT"]);
    let stores_numbers = !stores_text && !declared.is_empty() && !says(&["BLOB", "ANY"]);
    // A column with no values yet is what it is declared to be.
    let only = |wanted: u64, words: &[&str]| kinds & !wanted == 0 && (kinds != 0 || says(words));
    let read = |function: &str, data_type, stored: Option<Stored>| {
        Reading::of(format!("chalkline_{function}({})", found.sql), data_type, stored)
    };
    let as_number = (stores_numbers && !has(NUMBER_AS_TEXT)).then_some(Stored::Number);

    let mut reading = if has(BYTES) {
        return Ok(Verdict::LeftOut("binary data, or text that is not UTF-8,".to_owned()));
    } else if only(TRUTH, &[]) || (says(&["BOOL"]) && only(TRUTH | INITIAL | ZERO_OR_ONE, &["BOOL"])) {
        read("truth", DataType::Boolean, None)
    } else if only(DAY, &[]) && !says(&["TIME"]) || kinds == 0 && declared == "DATE" {
        read("day", DataType::Date, Some(Stored::DateText))
    } else if only(DATES, &["DATETIME", "TIMESTAMP"]) {
        let moments = read("moment", DataType::DateTime, Some(Stored::DateText));
        if has(ZONED) { moments.noting(IN_UTC) } else { moments }
    } else if only(NUMBERS, &[])
        && says(&["DATE", "TIMESTAMP"])
        && let Some(counted) = counted_time(found)?
    {
        counted
    } else if only(NUMBERS & !FRACTION, &["INT"])
        && (has(LONG_WHOLE) || !says(&["DEC", "NUM", "MONEY"]) || says(&[",0)"]))
    {
        read("whole", DataType::Integer, as_number)
    } else if only(NUMBERS & !LONG_WHOLE, &["REAL", "FLOA", "DOUB", "DEC", "NUM"]) {
        read("float", DataType::Float, as_number)
    } else {
        let text = read("text", DataType::Text, (stores_text && !has(STORED_AS_NUMBER)).then_some(Stored::Text));
        let is_mixed = has(STORED_AS_NUMBER) || has(DATES) || says(&["DATE", "TIMESTAMP"]);
        let note = "read as text, because its values are not all numbers or all dates like 2024-01-31. Convert them in a view.";
        if is_mixed { text.noting(note) } else { text }
    };
    if has(MISSING) && reading.data_type != DataType::Text {
        let blanks = "text like n/a or - is read as blank.";
        reading.note = Some(reading.note.map_or(blanks.to_owned(), |note| format!("{note} Its {blanks}")));
    }
    if reading.stored.is_some() && !is_comparable(found)? {
        reading.stored = None;
    }
    Ok(Verdict::Read(reading))
}

/// Numbers in a column that is declared to hold dates.
fn counted_time(found: &Found) -> Result<Option<Reading>, QueryError> {
    let number = format!("chalkline_float({})", found.sql);
    let strays =
        found.count(COUNTS_OF_TIME.map(|(_, [low, high], ..)| format!("{number} NOT BETWEEN {low} AND {high}")))?;
    let fitting = COUNTS_OF_TIME.iter().zip(strays).find(|(_, strays)| *strays == 0);
    Ok(fitting.map(|((unit, [low, high], micros, start), _)| {
        let count = found.guarded(&number, &format!("{number} BETWEEN {low} AND {high}"), &number);
        Reading::of(format!("chalkline_since_1970(({count} - {start}) * {micros:.1})"), DataType::DateTime, None)
            .noting(&format!("its numbers are read as {unit}, in UTC."))
    }))
}

/// It is not if it has a collation that only the program that made the file knows.
fn is_comparable(found: &Found) -> Result<bool, QueryError> {
    match found.database.ask(&format!("SELECT {} < '' FROM {} LIMIT 0", found.sql, found.from), &[DataType::Boolean]) {
        Err(QueryError::Database(DatabaseError::Refused(_))) => Ok(false),
        outcome => outcome.map(|_| true),
    }
}
