//! A file's cells as text, before anything is known about them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use chalkline_spec::wording;
use icu_normalizer::ComposingNormalizerBorrowed;
use polars::prelude::{ChunkTake, IdxSize, PolarsResult, StringChunked};

use super::bulk::Bulk;
use super::unseen::{Amounts, Gap};

const LINES_NAMED: usize = 10;
/// No statement is longer, so indents are not kept past here.
pub const MAX_INDENTED_ROWS: usize = 20_000;
const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Text {
        separator: u8,
        ends_with_newline: bool,
    },
    Workbook {
        counts_from_1904: bool,
    },
    /// A format that programs write, with no layout to see.
    Records,
}

pub struct Grid {
    pub origin: Origin,
    /// What was assumed in getting this far.
    pub notes: Vec<String>,
    /// The row and the column of each formula that has no saved result.
    pub unsaved: Vec<(usize, usize)>,
    /// The columns that a workbook formats as lengths of time.
    pub elapsed: BTreeSet<usize>,
    /// By row and column, in spaces, for the words outside the bulk that have one.
    indents: BTreeMap<(usize, usize), u16>,
    /// The cells of every row outside the bulk, end to end.
    text: String,
    /// Where each cell ends, counted from the start of its row's text.
    ends: Vec<u32>,
    /// For a workbook, whether each cell was stored as a number, so that its point is a decimal point.
    stored_numbers: Vec<bool>,
    rows: Vec<RowStart>,
    bulk: Bulk,
    /// How many rows are above the bulk.
    bulk_start: usize,
    /// The rows of a long file that it does not hold, each run with the row that follows it.
    gaps: Vec<(usize, Gap)>,
}

/// Where a row is kept, and its index there.
enum Held {
    Singly(usize),
    InBulk(usize),
}

struct RowStart {
    text: usize,
    cell: usize,
    line: usize,
}

impl Grid {
    pub fn new(origin: Origin) -> Self {
        let (notes, unsaved, text, ends, stored_numbers, rows, bulk) = Default::default();
        let (elapsed, indents, gaps) = Default::default();
        Self { origin, notes, unsaved, elapsed, indents, text, ends, stored_numbers, rows, bulk, bulk_start: 0, gaps }
    }

    /// `line` is the number that a person sees beside the row.
    pub fn start_row(&mut self, line: usize) {
        self.rows.push(RowStart { text: self.text.len(), cell: self.ends.len(), line });
    }

    pub fn push(&mut self, cell: &str, is_stored_number: bool) {
        self.push_indented(cell, is_stored_number, 0);
    }

    /// `indent` is what the cell's style adds to its leading spaces.
    pub fn push_indented(&mut self, cell: &str, is_stored_number: bool, indent: usize) {
        let spaces = cell.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { TAB_WIDTH } else { 1 });
        let indent = indent + spaces.sum::<usize>();
        if let Some(row) = self.rows.last().filter(|_| indent > 0 && self.height() <= MAX_INDENTED_ROWS)
            && cell.contains(char::is_alphabetic)
        {
            self.indents.insert((self.height() - 1, self.ends.len() - row.cell), indent.try_into().unwrap_or(u16::MAX));
        }
        self.text.push_str(&tidied(cell));
        let start = self.rows.last().map_or(0, |row| row.text);
        self.ends.push((self.text.len() - start) as u32);
        if self.separator().is_none() {
            self.stored_numbers.push(is_stored_number);
        }
    }

    pub fn indent(&self, row: usize, column: usize) -> u16 {
        self.indents.get(&(row, column)).copied().unwrap_or_default()
    }

    /// Whether the rows so far may start a statement, whose indents the bulk would lose.
    pub fn may_be_indented(&self) -> bool {
        !self.indents.is_empty() && self.height() <= MAX_INDENTED_ROWS
    }

    /// A copy of some columns.
    pub fn cut(&self, columns: Range<usize>) -> Self {
        let within = |column: usize| columns.contains(&column).then(|| column - columns.start);
        let mut part = Self::new(self.origin);
        part.notes.clone_from(&self.notes);
        part.unsaved = self.unsaved.iter().filter_map(|&(row, column)| Some((row, within(column)?))).collect();
        part.elapsed = self.elapsed.iter().copied().filter_map(within).collect();
        for row in 0..self.height() {
            part.start_row(self.line(row));
            for column in columns.clone() {
                part.push_indented(
                    self.cell(row, column),
                    self.is_stored_number(row, column),
                    self.indent(row, column).into(),
                );
            }
        }
        part
    }

    /// Adds a grid's one bulk beneath the rows so far.
    pub fn push_bulk(&mut self, bulk: Bulk) {
        (self.bulk_start, self.bulk) = (self.rows.len(), bulk);
    }

    /// For a grid of an excerpt. Each gap comes with the number of the excerpt's lines above it, and the rows beneath
    /// it take the numbers that they have in the file.
    pub fn leave_gaps(&mut self, gaps: &[(usize, Gap)]) {
        self.gaps = gaps.iter().map(|(above, gap)| (self.row_from(above + 1), gap.clone())).collect();
        let (mut passed, mut lines) = (0, 0);
        for row in 0..self.height() {
            while let Some((_, gap)) = self.gaps.get(passed).filter(|(follower, _)| *follower <= row) {
                (passed, lines) = (passed + 1, lines + gap.lines);
            }
            match self.find(row) {
                Held::Singly(index) => self.rows[index].line += lines,
                Held::InBulk(index) => self.bulk.lines[index] += lines as u32,
            }
        }
    }

    /// Those that are beneath the first of these rows, and above the last.
    pub fn gaps(&self, rows: RangeInclusive<usize>) -> impl Iterator<Item = &Gap> {
        let [start, end] = [rows.start(), rows.end()].map(|row| self.gaps.partition_point(|(at, _)| at <= row));
        self.gaps[start..end].iter().map(|(_, gap)| gap)
    }

    pub fn unseen_amounts(&self, column: usize) -> Amounts {
        self.gaps.iter().fold(Amounts::default(), |all, (_, gap)| all.and(gap.of(column)))
    }

    /// The first row that is on this line or beneath it.
    pub fn row_from(&self, line: usize) -> usize {
        let mut rows = 0..self.height();
        while !rows.is_empty() {
            let middle = rows.start.midpoint(rows.end);
            rows = if self.line(middle) < line { middle + 1..rows.end } else { rows.start..middle };
        }
        rows.start
    }

    fn find(&self, row: usize) -> Held {
        match row.checked_sub(self.bulk_start) {
            Some(index) if index < self.bulk.lines.len() => Held::InBulk(index),
            Some(_) => Held::Singly(row - self.bulk.lines.len()),
            None => Held::Singly(row),
        }
    }

    pub fn height(&self) -> usize {
        self.rows.len() + self.bulk.lines.len()
    }

    /// Up to the last column that holds anything.
    pub fn width(&self) -> usize {
        let bulk = self.bulk.columns.iter().rposition(|cells| cells.iter().flatten().any(|cell| !cell.is_empty()));
        let singly = (0..self.bulk_start).chain(self.bulk_start + self.bulk.lines.len()..self.height());
        singly.fold(bulk.map_or(0, |last| last + 1), |width, row| {
            (width..self.fields(row)).rfind(|column| !self.cell(row, *column).is_empty()).map_or(width, |last| last + 1)
        })
    }

    pub fn line(&self, row: usize) -> usize {
        match self.find(row) {
            Held::Singly(index) => self.rows[index].line,
            Held::InBulk(index) => self.bulk.lines[index] as usize,
        }
    }

    /// How many cells the row has, empty ones included.
    pub fn fields(&self, row: usize) -> usize {
        match self.find(row) {
            Held::Singly(index) => {
                self.rows.get(index + 1).map_or(self.ends.len(), |next| next.cell) - self.rows[index].cell
            }
            Held::InBulk(_) => self.bulk.columns.len(),
        }
    }

    /// Trimmed, and empty past the end of a row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        match self.find(row) {
            Held::InBulk(index) => self.bulk.columns.get(column).and_then(|cells| cells.get(index)),
            Held::Singly(_) if column >= self.fields(row) => None,
            Held::Singly(index) => {
                let RowStart { text, cell, .. } = self.rows[index];
                let start = if column == 0 { 0 } else { self.ends[cell + column - 1] };
                self.text.get(text + start as usize..text + self.ends[cell + column] as usize)
            }
        }
        .unwrap_or_default()
    }

    /// A column's cells in `rows`, which ascend, with null for an empty one. The bulk's text is shared, not copied.
    pub fn column(&self, rows: &[usize], column: usize) -> PolarsResult<StringChunked> {
        let copied = |rows: &[usize]| -> StringChunked {
            rows.iter().map(|&row| Some(self.cell(row, column)).filter(|cell| !cell.is_empty())).collect()
        };
        let Some(shared) = self.bulk.columns.get(column) else { return Ok(copied(rows)) };
        let [start, end] = [0, shared.len()].map(|index| rows.partition_point(|&row| row < self.bulk_start + index));
        let mut cells = copied(&rows[..start]);
        if end - start == shared.len() {
            cells.append(shared)?;
        } else {
            let kept: Vec<IdxSize> = rows[start..end].iter().map(|row| (row - self.bulk_start) as IdxSize).collect();
            cells.append(&shared.take(&kept)?)?;
        }
        cells.append(&copied(&rows[end..]))?;
        Ok(cells)
    }

    pub fn is_stored_number(&self, row: usize, column: usize) -> bool {
        self.separator().is_none() && column < self.fields(row) && self.stored_numbers[self.rows[row].cell + column]
    }

    /// The cells that hold something, with their columns.
    pub fn filled(&self, row: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        (0..self.fields(row)).map(move |column| (column, self.cell(row, column))).filter(|(_, cell)| !cell.is_empty())
    }

    /// A ruled line says as little as an empty one.
    pub fn is_blank(&self, row: usize) -> bool {
        is_ruled_or_empty(self.filled(row).map(|(_, cell)| cell))
    }

    pub fn follows_blank(&self, row: usize) -> bool {
        row > 0 && self.is_blank(row - 1)
    }

    pub fn separator(&self) -> Option<u8> {
        match self.origin {
            Origin::Text { separator, .. } => Some(separator),
            Origin::Workbook { .. } | Origin::Records => None,
        }
    }

    /// "line 4", "rows 2 and 9".
    pub fn place(&self, rows: &[usize]) -> String {
        self.place_of(rows, rows.len())
    }

    /// `rows` are the first of so many.
    fn place_of(&self, rows: &[usize], count: usize) -> String {
        let noun = if self.separator().is_none() { "row" } else { "line" };
        let mut lines: Vec<String> = rows.iter().take(LINES_NAMED).map(|&row| self.line(row).to_string()).collect();
        if count > LINES_NAMED {
            lines.push(format!("{} more", wording::number((count - LINES_NAMED) as u64)));
        }
        format!("{noun}{} {}", if rows.len() == 1 { "" } else { "s" }, wording::listed(lines, "and"))
    }

    /// "Left out 2 title rows (lines 1 and 2), starting “Sales report”."
    pub fn left_out(&self, rows: &[usize], noun: &str) -> Option<String> {
        self.left_out_of(rows, rows.len(), noun)
    }

    /// A workbook's grid holds only the start of a long run of blank rows, and the rest `among` these count too.
    pub fn blanks_left_out(&self, blanks: &[usize], among: Range<usize>) -> Option<String> {
        let is_cut = matches!(self.origin, Origin::Workbook { .. });
        let unheld = if is_cut { self.line(among.end) - self.line(among.start) - among.len() } else { 0 };
        self.left_out_of(blanks, blanks.len() + unheld, "blank row")
    }

    fn left_out_of(&self, rows: &[usize], count: usize, noun: &str) -> Option<String> {
        let first = self.filled(*rows.first()?).next();
        let start = first.map(|(_, cell)| format!(", starting {}", quoted(cell))).unwrap_or_default();
        Some(format!("Left out {} ({}){start}.", wording::counted(count, noun), self.place_of(rows, count)))
    }
}

/// Whether a row's filled cells only draw a line. One or two dashes are a mark for no value instead.
pub fn is_ruled_or_empty<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let mut longest = None;
    let is_drawn = cells.all(|cell| {
        longest = longest.max(Some(cell.len()));
        cell.chars().all(|c| matches!(c, '-' | '=' | '_' | '+' | ':' | '|' | ' '))
    });
    is_drawn && longest.is_none_or(|length| length > 2)
}

/// Labels that look the same must be the same, and East Asian keyboards type wide digits.
pub fn tidied(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
    });
    if cell.is_ascii() {
        return cell.into();
    }
    let is_wide_number = cell.chars().all(|c| ('％'..='：').contains(&c));
    let form =
        if is_wide_number { ComposingNormalizerBorrowed::new_nfkc() } else { ComposingNormalizerBorrowed::new_nfc() };
    let composed = form.normalize(cell);
    if composed.contains('\u{a0}') { composed.replace('\u{a0}', " ").into() } else { composed }
}

/// In quotation marks, and cut to a length that suits a note.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
