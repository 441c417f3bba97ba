//! A sheet's filled cells alone. As a rectangle, a sheet with one stray cell in a far corner takes gigabytes.

use std::io::{BufReader, Cursor};

use calamine::{Cell, Data, DataRef, Reader, Sheets};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Book;

/// A row and a column, counted from 0.
pub type Place = (u32, u32);

/// In reading order.
#[derive(Default)]
pub struct Filled(pub Vec<(Place, Data)>);

impl Filled {
    pub fn of(book: &mut Book, sheet: &str) -> Result<Self, calamine::Error> {
        let mut cells = Vec::new();
        let mut keep = |cell: Cell<DataRef>| {
            if *cell.get_value() != DataRef::Empty {
                cells.push((cell.get_position(), cell.get_value().clone().into()));
            }
        };
        match book {
            Sheets::Xlsx(book) => {
                let mut reader = book.worksheet_cells_reader(sheet)?;
                std::iter::from_fn(|| reader.next_cell().transpose()).try_for_each(|cell| cell.map(&mut keep))?;
            }
            Sheets::Xlsb(book) => {
                let mut reader = book.worksheet_cells_reader(sheet)?;
                std::iter::from_fn(|| reader.next_cell().transpose()).try_for_each(|cell| cell.map(&mut keep))?;
            }
            Sheets::Xls(_) | Sheets::Ods(_) => {
                let range = book.worksheet_range(sheet)?;
                let (top, left) = range.start().unwrap_or_default();
                let placed = |(row, column, cell): (usize, usize, &Data)| {
                    ((top + row as u32, left + column as u32), cell.clone())
                };
                cells.extend(range.used_cells().map(placed));
            }
        }
        let mut filled = Self::default();
        filled.put(cells);
        Ok(filled)
    }

    /// Each takes the place of any cell that is there.
    pub fn put(&mut self, cells: Vec<(Place, Data)>) {
        let earlier = std::mem::replace(&mut self.0, cells);
        self.0.extend(earlier);
        self.0.sort_by_key(|(place, _)| *place);
        self.0.dedup_by_key(|(place, _)| *place);
    }

    pub fn get(&self, place: Place) -> Option<&Data> {
        self.0.binary_search_by_key(&place, |(own, _)| *own).ok().map(|at| &self.0[at].1)
    }

    /// The corners of the rectangle that holds them.
    pub fn corners(&self) -> Option<[Place; 2]> {
        let columns = || self.0.iter().map(|((_, column), _)| *column);
        Some([(self.0.first()?.0.0, columns().min()?), (self.0.last()?.0.0, columns().max()?)])
    }
}

/// Where the formulas of an xlsx sheet are.
pub fn formulas(book: &mut Book, sheet: &str) -> Result<Vec<Place>, calamine::Error> {
    let (Sheets::Xlsx(book), mut places) = (book, Vec::new()) else { return Ok(Vec::new()) };
    let mut reader = book.worksheet_cells_reader(sheet)?;
    while let Some(cell) = reader.next_formula()? {
        places.extend((!cell.get_value().is_empty()).then(|| cell.get_position()));
    }
    Ok(places)
}

/// How many cells the rectangles of an OpenDocument file's sheets have, all of which its reader makes on opening it.
pub fn open_document_cells(bytes: &[u8]) -> Option<u64> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").ok()?));
    let repeats = |tag: &BytesStart, name: &str| {
        let stated = tag.try_get_attribute(name).ok().flatten();
        stated.and_then(|stated| stated.value.parse::<u64>().ok()).unwrap_or(1)
    };
    let (mut buffer, mut cells, mut corner, mut reached) = (Vec::new(), 0_u64, (0_u64, 0_u64), (0_u64, 0_u64));
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "table:table-row" => {
                    reached = (reached.0.saturating_add(repeats(&tag, "table:number-rows-repeated")), 0)
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    reached.1 = reached.1.saturating_add(repeats(&tag, "table:number-columns-repeated"));
                    let has = |name: &str| tag.try_get_attribute(name).is_ok_and(|found| found.is_some());
                    if has("office:value-type") || has("table:formula") {
                        corner = (reached.0, corner.1.max(reached.1));
                    }
                }
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "table:table" => {
                cells = cells.saturating_add(corner.0.saturating_mul(corner.1));
                (corner, reached) = Default::default();
            }
            Event::Eof => return Some(cells),
            _ => {}
        }
    }
}
