//! Cuts the records of a long delimited file into cells.

use std::borrow::Cow;

use chalkline_spec::Reading;
use memchr::{memchr, memchr_iter, memchr2, memrchr_iter};

use super::stops::Stops;
use super::{swallowed_rows, unwrapped};
use crate::read::long::{Excerpt, Form, Record, Records};
use crate::read::shape::Shape;
use crate::read::{Table, grid, subtotals, totals};

/// A header, with any rows that describe it.
const HEADER_ROWS: usize = 4;

pub struct Separated {
    separator: u8,
    width: usize,
    /// What a repeated header could start with.
    first_names: Vec<String>,
}

impl Records for Separated {
    /// Up to the last line end that is outside quotation marks.
    fn whole(bytes: &[u8]) -> Option<usize> {
        let (mut quotes, mut counted_to) = (memchr_iter(b'"', bytes).count(), bytes.len());
        let is_outside = |&end: &usize| {
            quotes -= memchr_iter(b'"', &bytes[end..counted_to]).count();
            counted_to = end;
            quotes % 2 == 0
        };
        memrchr_iter(b'\n', bytes).find(is_outside).map(|end| end + 1)
    }

    fn understand(excerpt: &Excerpt, reading: &Reading, notes: Vec<String>) -> Option<(Table, Self)> {
        // A note here is of lines that were split in some other way.
        let mut grid = super::read(&excerpt.text, reading.separator).ok().filter(|grid| grid.notes.is_empty())?;
        grid.notes = notes;
        grid.leave_gaps(&excerpt.gaps);
        let table = crate::read::table(grid, reading).ok()?;
        let Table { grid, rows, positions, .. } = &table;
        let (first, last) = (*rows.first()?, *rows.last()?);
        // Only all the rows can show groups under their unlabelled sums, or tables that stand side by side.
        let has_sums = subtotals::show_at_an_end(grid, &Shape::of(grid, 0)?, first..last + 1);
        (!has_sums && positions.windows(2).all(|pair| pair[0] + 1 == pair[1])).then_some(())?;
        let width = grid.fields(first).max(positions.last()? + 1);
        let above = (0..first).rev().filter_map(|row| grid.filled(row).next());
        let first_names = above.take(HEADER_ROWS).map(|(_, name)| name.to_owned()).collect();
        let records = Self { separator: grid.separator()?, width, first_names };
        Some((table, records))
    }

    fn width(&self) -> usize {
        self.width
    }

    #[inline]
    fn is_plain<'a>(&self, filled: impl Iterator<Item = &'a str> + Clone) -> bool {
        filled.clone().nth(usize::from(self.width > 1)).is_some()
            && filled.clone().next().is_some_and(|first| self.first_names.iter().all(|name| name != first))
            && !grid::is_ruled_or_empty(filled.clone())
            && totals::label_among(filled).is_none()
    }

    /// Text after a closing quotation mark is forgiven by the `csv` crate, and is for the general reader to judge.
    #[inline]
    fn next<'a>(&self, rest: &mut &'a str, cells: &mut Vec<Cow<'a, str>>) -> Option<Record> {
        cells.clear();
        let (text, bytes, mut start, mut lines) = (*rest, rest.as_bytes(), 0, 1);
        let mut stops = Stops::new(bytes, self.separator);
        loop {
            let end = if *bytes.get(start)? == b'"' {
                let (field, length) = self.quoted(&text[start + 1..], &mut lines)?;
                match field {
                    Cow::Borrowed(field) => push_tidied(cells, field, field.is_ascii()),
                    Cow::Owned(field) => cells.push(grid::tidied(unwrapped(&field)).into_owned().into()),
                }
                start + 1 + length
            } else {
                let end = stops.next_from(start)?;
                push_tidied(cells, &text[start..end], stops.is_ascii);
                end
            };
            start = match bytes[end..] {
                [next, ..] if next == self.separator => end + 1,
                [b'\n', ..] | [b'\r', b'\n', ..] => {
                    *rest = &text[end + 1 + usize::from(bytes[end] == b'\r')..];
                    break;
                }
                _ => return None,
            };
        }
        let form = match cells.len().cmp(&self.width) {
            std::cmp::Ordering::Equal => Form::Regular,
            std::cmp::Ordering::Less => Form::Notable,
            std::cmp::Ordering::Greater => Form::Unknown,
        };
        cells.resize(self.width, Cow::Borrowed(""));
        Some(Record { lines, form })
    }
}

impl Separated {
    /// The field that `text` starts inside, and the length to just past its closing mark. It counts its line ends.
    fn quoted<'a>(&self, text: &'a str, lines: &mut usize) -> Option<(Cow<'a, str>, usize)> {
        let stop = memchr2(b'"', b'\n', text.as_bytes())?;
        if matches!(text.as_bytes()[stop..], [b'"', next, ..] if next != b'"') {
            return Some((text[..stop].into(), stop + 1));
        }
        let (mut end, mut has_doubled) = (memchr(b'"', text.as_bytes())?, false);
        while text[end + 1..].starts_with('"') {
            end += 2 + memchr(b'"', &text.as_bytes()[end + 2..])?;
            has_doubled = true;
        }
        let inner = Some(&text[..end]).filter(|inner| !swallowed_rows(inner, self.separator, self.width))?;
        *lines += memchr_iter(b'\n', inner.as_bytes()).count();
        Some((if has_doubled { inner.replace("\"\"", "\"").into() } else { inner.into() }, end + 1))
    }
}

#[inline(always)]
fn push_tidied<'a>(cells: &mut Vec<Cow<'a, str>>, field: &'a str, is_ascii: bool) {
    #[inline(never)]
    fn push_any<'a>(cells: &mut Vec<Cow<'a, str>>, field: &'a str) {
        cells.push(grid::tidied(unwrapped(field)));
    }
    // Where there is known to be room, a cell is written straight to its place and not by way of the stack.
    if cells.len() < cells.capacity()
        && is_ascii
        && matches!(field.as_bytes(), [] | [b'#'..=b'~'] | [b'#'..=b'~', .., b'#'..=b'~'])
    {
        cells.push(Cow::Borrowed(field));
    } else {
        push_any(cells, field);
    }
}
