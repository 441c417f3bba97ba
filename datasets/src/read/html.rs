//! A web page's main table → [`Grid`]. Many programs export one and call it .xls.

use std::collections::BTreeMap;

use chalkline_spec::{Reading, wording};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::format::{Format, Sign};
use super::grid::{Grid, Origin};
use super::opening::Contents;
use super::shape::Kind;
use super::{Sheet, limits, text};
use crate::ReadFault;

/// A longer text is no label, and is not repeated down the rows that it spans.
const MAX_LABEL_BYTES: usize = 200;
/// For each tag, of which a cell has two.
const TAG_BYTES: u64 = 64;

pub struct Html;

impl Format for Html {
    fn name(&self) -> &'static str {
        "HTML"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["html", "htm"]
    }

    fn suggests_data(&self, _: &str) -> bool {
        false
    }

    fn sign(&self, start: &[u8], _: bool) -> Option<Sign> {
        let remedy = "Rename a web page to end in .html, or export the table as CSV or xlsx.";
        Sign { found: "a web page or XML", remedy }.if_any(start, &[b"<!doctype", b"<html", b"<?xml", b"<table"])
    }

    fn one(&self, contents: Contents, reading: &Reading, _: Option<&str>) -> Result<Sheet, ReadFault> {
        contents.hold_for_text(|byte| byte == b'<', TAG_BYTES)?;
        let mut notes = Vec::new();
        let mut grid = read(&text::decode(&contents.bytes, reading, &mut notes)?)?;
        grid.notes.splice(..0, notes);
        Ok(super::table(grid, reading)?.sheet)
    }
}

/// Its cells by column.
type Row = BTreeMap<usize, String>;

#[derive(Default)]
struct Table {
    rows: Vec<Row>,
    is_in_row: bool,
    next_column: usize,
    open_cell: Option<Cell>,
    /// Cells that reach down into later rows.
    tall: Vec<Cell>,
}

struct Cell {
    text: String,
    column: usize,
    width: usize,
    /// The first row that it does not reach.
    end_row: usize,
}

fn read(text: &str) -> Result<Grid, ReadFault> {
    let tables = tables(text)?;
    let size = |rows: &Vec<Row>| rows.iter().filter(|row| row.len() > 1).map(Row::len).sum::<usize>() * 2 + rows.len();
    let main = (0..tables.len()).rev().max_by_key(|&at| size(&tables[at])).ok_or(ReadFault::WrongExtension {
        found: "a web page or XML with no table in it",
        remedy: "Export the table as CSV or xlsx.",
    })?;
    let first_row = &tables[main][0];
    // A page break starts a table again, and a header that stays in view is a table of its own.
    let is_part = |at: usize| {
        let is_its_header = at + 1 == main
            && matches!(&tables[at][..], [only] if only.len() >= first_row.len())
            && first_row.values().any(|cell| matches!(Kind::of(cell), Kind::Number | Kind::Date));
        at == main || tables[at][0] == *first_row || is_its_header
    };
    let (parts, others): (Vec<usize>, Vec<usize>) = (0..tables.len()).partition(|&at| is_part(at));
    let mut grid = Grid::new(Origin::Records);
    grid.notes.push("Read the file as a web page, and took its largest table.".to_owned());
    if parts.len() > 1 {
        grid.notes.push(format!("Read {} that share a header as one.", wording::counted(parts.len(), "table")));
    }
    if !others.is_empty() {
        let rows = wording::counted(others.iter().map(|&at| tables[at].len()).sum::<usize>(), "row");
        grid.notes.push(format!("Left out {}, with {rows} in all.", wording::counted(others.len(), "other table")));
    }
    for (line, row) in (1..).zip(parts.iter().flat_map(|&at| &tables[at])) {
        grid.start_row(line);
        let width = row.last_key_value().map_or(0, |(last, _)| last + 1);
        (0..width).for_each(|column| grid.push(row.get(&column).map_or("", String::as_str), false));
    }
    Ok(grid)
}

/// Those that hold any text of their own, in the order that they end.
fn tables(text: &str) -> Result<Vec<Vec<Row>>, ReadFault> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut open, mut closed, mut is_code) = (Vec::<Table>::new(), Vec::new(), false);
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        match (token, open.last_mut()) {
            (Token::StartTag(tag), table) => match (&tag.name[..], table) {
                (b"table", _) => open.push(Table::default()),
                (b"script" | b"style", _) => is_code = true,
                (b"tr", Some(table)) => table.start_row(),
                (b"td" | b"th", Some(table)) => table.start_cell(&tag)?,
                (b"br" | b"p" | b"div" | b"li", Some(table)) => table.write(" "),
                (b"sup", Some(table)) => table.start_footnote(),
                _ => {}
            },
            (Token::EndTag(tag), table) => match (&tag.name[..], table) {
                (b"table", _) => closed.extend(open.pop()),
                (b"script" | b"style", _) => is_code = false,
                (b"tr", Some(table)) => table.end_row(),
                (b"td" | b"th", Some(table)) => table.end_cell(),
                (b"sup", Some(table)) => table.end_footnote(),
                _ => {}
            },
            (Token::String(text), Some(table)) if !is_code => table.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    if open.iter().any(|table| table.is_in_row) && !text.to_ascii_lowercase().contains("</body") {
        return Err(ReadFault::Damaged("its table ends in the middle of a row".to_owned()));
    }
    let rows = closed.into_iter().chain(open).map(|mut table| {
        table.end_row();
        table.rows
    });
    Ok(rows.filter(|rows| rows.iter().any(|row| !row.is_empty())).collect())
}

impl Table {
    fn start_row(&mut self) {
        self.end_row();
        let row = self.rows.len();
        self.tall.retain(|cell| cell.end_row > row);
        // A label belongs to each row. An amount does not, or it would be counted several times.
        let is_label = |cell: &&Cell| {
            cell.text.len() <= MAX_LABEL_BYTES && !matches!(Kind::of(&cell.text), Kind::Number | Kind::Blank)
        };
        self.rows.push(self.tall.iter().filter(is_label).map(|cell| (cell.column, cell.text.clone())).collect());
        (self.is_in_row, self.next_column) = (true, 0);
    }

    fn end_row(&mut self) {
        self.end_cell();
        self.is_in_row = false;
    }

    fn start_cell(&mut self, tag: &StartTag<()>) -> Result<(), ReadFault> {
        self.end_cell();
        if !self.is_in_row {
            self.start_row();
        }
        let span = |name: &[u8]| {
            let written =
                tag.attributes.get(name).and_then(|value| str::from_utf8(value).ok()?.trim().parse::<u16>().ok());
            usize::from(written.unwrap_or(1).max(1))
        };
        let mut column = self.next_column;
        while let Some(above) = self.tall.iter().find(|cell| (cell.column..cell.column + cell.width).contains(&column))
        {
            column = above.column + above.width;
        }
        limits::check_width(column + 1)?;
        let (width, end_row) = (span(b"colspan"), self.rows.len() - 1 + span(b"rowspan"));
        self.next_column = column + width;
        self.open_cell = Some(Cell { text: String::new(), column, width, end_row });
        Ok(())
    }

    fn end_cell(&mut self) {
        let Some(mut cell) = self.open_cell.take() else { return };
        // No-break spaces stay, because they indent.
        cell.text = cell.text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(row) = self.rows.last_mut().filter(|_| !cell.text.trim().is_empty()) {
            row.insert(cell.column, cell.text.clone());
        }
        if cell.end_row > self.rows.len() {
            self.tall.push(cell);
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(cell) = &mut self.open_cell {
            cell.text.push_str(text);
        }
    }

    /// A raised 1 after 250 must not make 2501.
    fn start_footnote(&mut self) {
        if self.open_cell.as_ref().is_some_and(|cell| cell.text.trim_end().ends_with(|c: char| c.is_ascii_digit())) {
            self.write("\0");
        }
    }

    fn end_footnote(&mut self) {
        if let Some(cell) = &mut self.open_cell
            && let Some((figure, raised)) = cell.text.split_once('\0')
        {
            let is_number = raised.trim().parse::<u32>().is_ok();
            cell.text = if is_number { format!("{figure} [{}]", raised.trim()) } else { format!("{figure}{raised}") };
        }
    }
}
