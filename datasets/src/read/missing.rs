//! The ways people write "no value".

/// Written by a program, so they mean nothing else in any column.
#[rustfmt::skip]
const ALWAYS: [&str; 21] = [
    "NULL", "null", "\\N", "<NA>", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#BLOCKED!", "#UNKNOWN!", "#FIELD!", "#CONNECT!", "#BUSY!", "#PYTHON!", "#DATA!", "#GETTING_DATA",
];
/// These can be real values in text: NA is Namibia.
#[rustfmt::skip]
const AMONG_VALUES: [&str; 40] = [
    "inf", "-inf", "infinity", "-infinity", "nan", "nat", "null", "(null)", "undefined", "none", "nil", "(blank)",
    "na", "n/a", "n.a.", "n.a", "#na", "#nv", "n/d", "n.d.", "k.a.", "missing", "unknown", "tbd", "tbc",
    "no data", "not available", "not applicable", "not reported",
    "-", "--", "---", "–", "—", ".", "..", "...", "…", ":", "?",
];

pub fn in_text(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'N' | b'n' | b'\\' | b'#' | b'<', ..]) && ALWAYS.contains(&cell)
}

/// For a column of numbers, dates or truth values.
pub fn among_values(cell: &str) -> bool {
    // Accounting formats put the currency beside the dash.
    let bare = cell.trim_matches(['$', '€', '£', ' ']);
    in_text(cell)
        || cell.starts_with("0000-00-00")
        || AMONG_VALUES.iter().any(|marker| marker.eq_ignore_ascii_case(bare))
}

/// The cell should have had a value. One that divides by zero or finds no match has none.
pub fn is_broken_formula(cell: &str) -> bool {
    ["#VALUE!", "#REF!", "#NAME?"].contains(&cell)
}
