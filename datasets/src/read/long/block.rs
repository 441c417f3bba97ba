//! Reads one block's records by their columns' habits, and picks out those that the general reader must see.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr;
use polars::prelude::{BooleanChunked, NewChunkedArray};

use super::blocks::Block;
use super::cells::Cells;
use super::rulings::Rulings;
use super::{Excerpt, Form, Records};
use crate::piece::Piece;
use crate::read::totals::{self, Label};
use crate::read::unseen::{Amounts, Gap};
use crate::read::{Table, grid};

pub struct Read {
    pub rows: Vec<Piece>,
    pub excerpt: Excerpt,
    /// The lines of the excerpt's rows that are among `rows`.
    pub taken: Vec<usize>,
    /// How many records seem to be data, and have a cell that its column's habit does not cover.
    pub misfits: usize,
    pub is_ascii: bool,
}

/// Nothing, if the general reader would call it binary or damaged.
pub fn text(bytes: &[u8], was_decoded: bool) -> Option<&str> {
    let text = str::from_utf8(bytes).ok()?;
    (memchr(0, bytes).is_none() && !(was_decoded && text.contains('\u{fffd}'))).then_some(text)
}

pub fn read<R: Records>(block: &Block, known: &Rulings<R>, was_decoded: bool) -> Option<Read> {
    let (Rulings { records, habits, table }, mut line) = (known, block.line);
    let Table { grid, rows: kept, positions, sheet } = table;
    let mut rest = text(&block.bytes, was_decoded)?;
    let mut columns = Columns::new(habits.iter().map(|habit| Cells::new(habit, block.lines)));
    let (mut excerpt, mut taken, mut misfits) = (Excerpt::default(), Vec::new(), 0);
    while line < grid.line(kept[0]) {
        let above;
        (above, rest) = rest.split_at(rest.find('\n')? + 1);
        excerpt.show(above, 1);
        line += 1;
    }
    let mut ruled = (grid.row_from(line)..grid.height()).map(|row| (grid.line(row), row)).peekable();
    // The row beneath an odd one is seen too, or the next odd one would seem to follow it.
    let (mut follows_odd, mut cells, mut unseen) = (true, Vec::new(), Vec::<(usize, Range<usize>)>::new());
    let mut gap = Gap::default();
    while !rest.is_empty() {
        let (start, place) = (rest, columns.height);
        let record = records.next(&mut rest, &mut cells)?;
        let filled = || cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty());
        let (is_seen, is_taken);
        if let Some((_, row)) = ruled.next_if(|(ruled, _)| *ruled <= line) {
            (is_seen, is_taken) = (true, kept.binary_search(&row).is_ok());
            follows_odd = !is_taken;
            if is_taken {
                columns.push(&Vec::from_iter((0..habits.len()).map(|at| grid.cell(row, at).into()))).then_some(())?;
            }
        } else {
            let is_plain = record.form != Form::Unknown && records.is_plain(filled());
            is_taken = (is_plain || (record.form != Form::Unknown && may_be_data(filled()))) && columns.push(&cells);
            misfits += usize::from(!is_taken && (is_plain || record.form == Form::Unknown));
            let is_odd = !(is_taken && is_plain && record.form == Form::Regular);
            is_seen = std::mem::replace(&mut follows_odd, is_odd) || is_odd;
        }
        if is_seen {
            if gap.rows > 0 {
                unseen.push((excerpt.gaps.len(), place - gap.rows..place));
                excerpt.skip(std::mem::take(&mut gap));
            }
            excerpt.show(&start[..start.len() - rest.len()], record.lines);
            taken.extend(is_taken.then_some(line));
        } else {
            (gap.rows, gap.lines) = (gap.rows + 1, gap.lines + record.lines);
        }
        line += record.lines;
    }
    if gap.rows > 0 {
        unseen.push((excerpt.gaps.len(), columns.height - gap.rows..columns.height));
        excerpt.skip(gap);
    }
    let all: Vec<Piece> = columns.cells.into_iter().map(Cells::finish).collect::<Option<_>>()?;
    for (gap, rows) in unseen {
        let amounts = all.iter().map(|piece| Amounts::of_piece(&piece.slice(&rows)).ok());
        excerpt.gaps[gap].1.amounts = amounts.collect::<Option<_>>()?;
    }
    let mut rows: Vec<Piece> = positions.iter().map(|at| all[*at].clone()).collect();
    rows.iter_mut().zip(&sheet.columns).for_each(|(piece, column)| piece.values.rename(column.values.name().clone()));
    if !columns.spoilt.is_empty() {
        let is_whole = (0..columns.height).map(|place| columns.spoilt.binary_search(&place).is_err());
        let is_whole = BooleanChunked::from_iter_values("".into(), is_whole);
        rows = rows.iter().map(|piece| piece.filter(&is_whole).ok()).collect::<Option<_>>()?;
    }
    Some(Read { rows, excerpt, taken, misfits, is_ascii: block.bytes.is_ascii() })
}

/// A guess about a row that is not plain. "All Stars" is likelier a name than a total.
fn may_be_data<'a>(filled: impl Iterator<Item = &'a str> + Clone) -> bool {
    !grid::is_ruled_or_empty(filled.clone()) && matches!(totals::label_among(filled), None | Some(Label::Phrase))
}

struct Columns<'a> {
    cells: Vec<Cells<'a>>,
    height: usize,
    /// The places of rows that did not fit, and hold blanks from the misfit on.
    spoilt: Vec<usize>,
}

impl<'a> Columns<'a> {
    fn new(cells: impl Iterator<Item = Cells<'a>>) -> Self {
        Self { cells: cells.collect(), height: 0, spoilt: Vec::new() }
    }

    /// Says whether the row fitted.
    #[inline]
    fn push(&mut self, row: &[Cow<str>]) -> bool {
        let misfit = self.cells.iter_mut().zip(row).position(|(column, cell)| column.push(cell).is_none());
        if let Some(misfit) = misfit {
            self.cells[misfit..].iter_mut().for_each(Cells::push_blank);
            self.spoilt.push(self.height);
        }
        self.height += 1;
        misfit.is_none()
    }
}
