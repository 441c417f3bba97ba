//! The ways people write "no value".

/// Written by a program, so they mean nothing else in any column.
const ALWAYS: [&str; 10] = ["NULL", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "<NA>"];
/// These can be real values in text: NA is Namibia.
const AMONG_VALUES: [&str; 31] = [
    "inf",
    "-inf",
    "infinity",
    "-infinity",
    "na",
    "n/a",
    "n.a.",
    "n.a",
    "n/d",
    "n.d.",
    "k.a.",
    "nan",
    "nat",
    "null",
    "(null)",
    "none",
    "nil",
    "missing",
    "unknown",
    "(blank)",
    "tbd",
    "tbc",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "..",
    "...",
    "?",
];

pub fn in_text(cell: &str) -> bool {
    ALWAYS.contains(&cell)
}

/// For a column of numbers, dates or truth values.
pub fn among_values(cell: &str) -> bool {
    // Accounting formats put the currency beside the dash.
    let bare = cell.trim_matches(['$', '€', '£', ' ']);
    in_text(cell)
        || cell.starts_with("0000-00-00")
        || AMONG_VALUES.iter().any(|marker| marker.eq_ignore_ascii_case(bare))
}
