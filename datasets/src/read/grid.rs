//! A file's cells as text, before anything is known about them. All the text is in one buffer.

use chalkline_spec::wording;
use icu_normalizer::ComposingNormalizerBorrowed;

const LINES_NAMED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Text { separator: u8, ends_with_newline: bool },
    Workbook { counts_from_1904: bool },
}

pub struct Grid {
    pub origin: Origin,
    /// What was assumed in getting this far.
    pub notes: Vec<String>,
    text: String,
    /// Where each cell ends, counted from the start of its row's text.
    ends: Vec<u32>,
    /// For a workbook, whether each cell was stored as a number, so that its point is a decimal point.
    stored_numbers: Vec<bool>,
    rows: Vec<RowStart>,
}

struct RowStart {
    text: usize,
    cell: usize,
    line: usize,
}

impl Grid {
    pub fn new(origin: Origin) -> Self {
        let (notes, text, ends, stored_numbers, rows) = Default::default();
        Self { origin, notes, text, ends, stored_numbers, rows }
    }

    /// `line` is the number that a person sees beside the row.
    pub fn start_row(&mut self, line: usize) {
        self.rows.push(RowStart { text: self.text.len(), cell: self.ends.len(), line });
    }

    pub fn push(&mut self, cell: &str, is_stored_number: bool) {
        let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
        if cell.is_ascii() {
            self.text.push_str(cell);
        } else {
            // Labels that look the same must be the same, and East Asian keyboards type wide digits.
            let is_wide_number = cell.chars().all(|c| ('％'..='：').contains(&c));
            let form = if is_wide_number {
                ComposingNormalizerBorrowed::new_nfkc()
            } else {
                ComposingNormalizerBorrowed::new_nfc()
            };
            self.text.extend(form.normalize(cell).chars().map(|c| if c == '\u{a0}' { ' ' } else { c }));
        }
        let start = self.rows.last().map_or(0, |row| row.text);
        self.ends.push((self.text.len() - start) as u32);
        if self.separator().is_none() {
            self.stored_numbers.push(is_stored_number);
        }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// How many cells the row has, empty ones included.
    pub fn fields(&self, row: usize) -> usize {
        self.rows.get(row + 1).map_or(self.ends.len(), |next| next.cell) - self.rows[row].cell
    }

    /// Trimmed, and empty past the end of a row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.fields(row) {
            return "";
        }
        let RowStart { text, cell, .. } = self.rows[row];
        let start = if column == 0 { 0 } else { self.ends[cell + column - 1] };
        self.text.get(text + start as usize..text + self.ends[cell + column] as usize).unwrap_or_default()
    }

    pub fn is_stored_number(&self, row: usize, column: usize) -> bool {
        self.stored_numbers.get(self.rows[row].cell + column) == Some(&true) && column < self.fields(row)
    }

    /// The cells that hold something, with their columns.
    pub fn filled(&self, row: usize) -> impl Iterator<Item = (usize, &str)> {
        (0..self.fields(row)).map(move |column| (column, self.cell(row, column))).filter(|(_, cell)| !cell.is_empty())
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.rows.get(row + 1).map_or(self.text.len(), |next| next.text) == self.rows[row].text
    }

    pub fn follows_blank(&self, row: usize) -> bool {
        row > 0 && self.is_blank(row - 1)
    }

    pub fn separator(&self) -> Option<u8> {
        match self.origin {
            Origin::Text { separator, .. } => Some(separator),
            Origin::Workbook { .. } => None,
        }
    }

    /// "line 4", "rows 2 and 9".
    pub fn place(&self, rows: &[usize]) -> String {
        let noun = if self.separator().is_none() { "row" } else { "line" };
        let mut lines: Vec<String> = rows.iter().take(LINES_NAMED).map(|&row| self.line(row).to_string()).collect();
        if rows.len() > LINES_NAMED {
            lines.push(format!("{} more", wording::number((rows.len() - LINES_NAMED) as u64)));
        }
        format!("{noun}{} {}", if rows.len() == 1 { "" } else { "s" }, wording::listed(lines, "and"))
    }

    /// "Left out 2 title rows (lines 1 and 2), starting “Sales report”."
    pub fn left_out(&self, rows: &[usize], noun: &str) -> Option<String> {
        let first = self.filled(*rows.first()?).next();
        let start = first.map(|(_, cell)| format!(", starting {}", quoted(cell))).unwrap_or_default();
        Some(format!("Left out {} ({}){start}.", wording::counted(rows.len(), noun), self.place(rows)))
    }
}

/// In quotation marks, and cut to a length that suits a note.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
