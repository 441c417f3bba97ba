//! Decides which rows below the header are data. Every other row is named in a note.

use std::collections::BTreeMap;

use chalkline_spec::{Doubt, Ruling, wording};

use super::grid::{Grid, Origin, quoted};
use super::header::Header;
use super::shape::{Kind, Shape};
use super::statement::{self, Statement};
use super::{comments, stated, subtotals, totals, units};
use crate::ReadFault;

const FOOTNOTE_OPENINGS: [&str; 15] = [
    "```",
    "*",
    "†",
    "©",
    "# ",
    "source",
    "note:",
    "notes",
    "note ",
    "generated",
    "exported",
    "printed",
    "quelle",
    "end of",
    "confidential",
];
const STATISTICS: &str = "min,max,minimum,maximum,median,count,std dev,stdev,standard deviation,rows,records,\
    row count,record count,number of rows,number of records";
/// At most one row in this many may be left out for having too many values. More, and the file is refused.
const ROWS_PER_LONG_ROW: usize = 100;

pub struct Body {
    pub rows: Vec<usize>,
    pub doubts: Vec<Doubt>,
    /// The row, left out, that states the sums of them all.
    pub grand_total: Option<usize>,
    pub statement: Option<Statement>,
}

/// `rulings` say, by a row's label, whether a person has called it a total.
pub fn find(
    grid: &Grid,
    shape: &Shape,
    header: &Header,
    rulings: &BTreeMap<String, bool>,
    notes: &mut Vec<String>,
) -> Result<Body, ReadFault> {
    let mut rows: Vec<usize> = (header.body_start..grid.height()).collect();
    let mut take = |is_taken: &dyn Fn(usize) -> bool| rows.extract_if(.., |row| is_taken(*row)).collect::<Vec<_>>();
    let mut blanks = take(&|row| grid.is_blank(row));
    let repeats = take(&|row| header.rows.clone().any(|named| grid.filled(row).eq(grid.filled(named))));
    notes.extend(grid.left_out(&repeats, "repeated header row"));

    let comments = comments::take(grid, shape, header, &mut rows);
    let opens_table = |&row: &usize| {
        let follows_comment = comments.binary_search(&(row - 1)).is_ok();
        let has_names = || match shape.words_among_values(grid, row) {
            0 => false,
            1 if !follows_comment => shape.value_columns().all(|column| units::is_unit(grid.cell(row, column))),
            _ => true,
        };
        (grid.follows_blank(row) || follows_comment) && has_names() && !shape.has_data(grid, row)
    };
    if let Some(start) = rows.iter().skip(1).position(opens_table) {
        let other = rows.split_off(start + 1);
        notes.extend(
            grid.left_out(&other, "row").map(|note| note + " They seem to be another table; save it separately."),
        );
    }
    let footnotes = rows.split_off(footnotes_start(grid, shape, &rows));
    let mut remarks: Vec<usize> = rows.extract_if(.., |row| is_remark(grid, shape, *row)).chain(comments).collect();
    remarks.sort_unstable();
    notes.extend(grid.left_out(&remarks, "comment row"));
    let long = long_rows(grid, header, &rows)?;
    rows.retain(|row| long.binary_search(row).is_err());
    let unread = grid.left_out(&long, "row").map(|note| note + " Each has more values than the header has names.");
    notes.extend(unread.clone());
    notes.extend(grid.left_out(&statistics(grid, &mut rows), "summary row"));
    let mut sums = rows.clone();
    let statement = statement::find(grid, shape, &rows);
    let mut suspects = Vec::new();
    if let Some(statement) = &statement {
        rows = statement.items.iter().map(|(row, _)| *row).collect();
        sums.retain(|row| statement.sums.contains(row));
        suspects.clone_from(&statement.suspects);
        notes.extend(statement.notes(grid));
    } else {
        suspects.extend(subtotals::remove(grid, shape, &mut rows, notes));
        suspects.extend(totals::remove(grid, shape, &mut rows, notes));
    }
    if rulings.values().any(|is_total| *is_total) {
        let is_total = |row: &mut usize| rulings.get(totals::name_of(grid, *row)) == Some(&true);
        notes.extend(grid.left_out(&rows.extract_if(.., is_total).collect::<Vec<_>>(), "row chosen as a total"));
    }
    suspects.retain(|row| !rulings.contains_key(totals::name_of(grid, *row)));
    notes.extend(grid.left_out(&footnotes, "footnote"));

    let last = *rows.last().ok_or(ReadFault::NoRows)?;
    blanks.retain(|&row| row < last);
    notes.extend(grid.blanks_left_out(&blanks, header.body_start..last));
    notes.extend(short_rows(grid, header, &rows)?);
    let mut kept = rows.iter().peekable();
    sums.retain(|row| statement.is_some() || kept.next_if_eq(&row).is_none());
    let grand_total = stated::grand_total(grid, shape, &rows, &sums, statement.is_some());
    let stale = statement.as_ref().and_then(|statement| statement.stale_totals(grid));
    // These rows are data, so every total lacks them.
    let lost = unread.map(|note| Doubt {
        column: None,
        message: note + " Put quotation marks round any value with a separator in it, and add the file again.",
        rulings: Vec::new(),
    });
    Ok(Body {
        rows,
        doubts: possible_totals(grid, &suspects).into_iter().chain(stale).chain(lost).collect(),
        grand_total,
        statement,
    })
}

fn possible_totals(grid: &Grid, suspects: &[usize]) -> Option<Doubt> {
    let mut labels: Vec<String> = suspects.iter().map(|row| totals::name_of(grid, *row).to_owned()).collect();
    labels.sort();
    labels.dedup();
    let (count, first) = (wording::counted(suspects.len(), "row"), quoted(labels.first()?));
    let others = if labels.len() > 1 { " or the like" } else { "" };
    let ruling = |are_totals| Ruling::Totals { labels: labels.clone(), are_totals };
    Some(Doubt {
        column: None,
        message: format!("The data includes {count} labelled {first}{others}, which could total other rows."),
        rulings: [true, false].map(ruling).to_vec(),
    })
}

/// A comment or a section's heading: one cell that cannot be a value of its column.
fn is_remark(grid: &Grid, shape: &Shape, row: usize) -> bool {
    let mut cells = grid.filled(row);
    let (Some((0, cell)), None) = (cells.next(), cells.next()) else { return false };
    let is_page_number = cell
        .strip_prefix("Page ")
        .is_some_and(|rest| rest.split([' ', '/']).all(|word| word == "of" || word.parse::<u32>().is_ok()));
    shape.width > 1
        && (cell.starts_with("# ")
            || (is_page_number && (grid.fields(row) == 1 || cell.contains(" of ")))
            || (shape.kind(0).is_value() && Kind::of(cell) == Kind::Word))
}

/// Footnotes are thin rows at the end. A last row with only its name filled in is still data, so one must stand out.
fn footnotes_start(grid: &Grid, shape: &Shape, rows: &[usize]) -> usize {
    let first_cell = |row: usize| grid.filled(row).next().unwrap_or_default();
    let is_marked = |row: usize| {
        let text = first_cell(row).1.to_lowercase();
        text.ends_with(':') || FOOTNOTE_OPENINGS.iter().any(|opening| text.starts_with(opening))
    };
    let is_thin = |row: usize| {
        let filled = grid.filled(row).count();
        let counts_from_gap =
            |number: usize| (1..=row - rows[0]).contains(&number) && grid.follows_blank(row + 1 - number);
        let is_numbered = filled == 2
            && shape.width > 2
            && grid.cell(row, 1).contains(' ')
            && grid.cell(row, 0).parse().is_ok_and(counts_from_gap);
        is_numbered
            || Kind::of(first_cell(row).1) == Kind::Word
                && if shape.width == 1 {
                    shape.kind(0).is_value() && (is_marked(row) || grid.follows_blank(row))
                } else {
                    filled == 1
                        || (is_marked(row)
                            && filled < shape.width
                            && (first_cell(row).1.ends_with(':') || !shape.has_data(grid, row)))
                        || (filled == 2 && shape.is_heading(grid, row) && (is_marked(row) || grid.follows_blank(row)))
                }
    };
    let thin_start = rows.iter().rposition(|&row| !is_thin(row)).map_or(rows.len(), |last| last + 1);
    let stands_out = |index: &usize| {
        let (row, above) = (rows[*index], &rows[..thin_start]);
        let (column, text) = first_cell(row);
        let is_sentence = text.split(' ').count() > 2
            && above
                .iter()
                .rev()
                .take(1000)
                .all(|&data| grid.cell(data, column).split(' ').count() < text.split(' ').count());
        grid.follows_blank(row)
            || is_marked(row)
            || is_sentence
            || (text.starts_with('(') && text.ends_with(')'))
            || shape.kind(column).is_value()
            || totals::is_labelled(grid, rows[index - 1])
    };
    (thin_start..rows.len()).find(stands_out).unwrap_or(rows.len())
}

/// Takes the likes of "Max" and "Count" from the end. Max is also a name, so they must follow a total or a gap.
fn statistics(grid: &Grid, rows: &mut Vec<usize>) -> Vec<usize> {
    let is_statistic = |row: usize| {
        let label = grid.filled(row).next().unwrap_or_default().1.trim_end_matches([':', '.']);
        STATISTICS.split(',').any(|known| known.eq_ignore_ascii_case(label))
    };
    let is_data = |&row: &usize| !is_statistic(row) && !totals::is_labelled(grid, row);
    let end = rows.iter().rposition(is_data).map_or(rows.len(), |last| last + 1);
    let start = (end..rows.len()).find(|&at| grid.follows_blank(rows[at]) || totals::is_labelled(grid, rows[at]));
    rows.extract_if(start.unwrap_or(rows.len()).., |row| is_statistic(*row)).collect()
}

/// An unquoted separator moves every later value into the wrong column, so such a row is never kept.
fn long_rows(grid: &Grid, header: &Header, rows: &[usize]) -> Result<Vec<usize>, ReadFault> {
    let expected = header.labels.len();
    let is_long = |row: &usize| (expected..grid.fields(*row)).any(|column| !grid.cell(*row, column).is_empty());
    let long: Vec<usize> = rows.iter().copied().filter(is_long).collect();
    let Some(&first) = long.first().filter(|_| grid.separator().is_some()) else { return Ok(Vec::new()) };
    let found = grid.fields(first);
    let could_be_split_number = |row: usize| {
        let is_digits = |column: usize| grid.cell(row, column).parse::<i64>().is_ok();
        grid.separator() == Some(b',') && (1..found).any(|column| is_digits(column - 1) && is_digits(column))
    };
    let lacks_a_name = rows.len() > 1
        && rows.iter().all(|&row| grid.fields(row) == found)
        && !rows.iter().all(|&row| could_be_split_number(row))
        && !(1..).zip(rows).all(|(number, &row)| grid.cell(row, 0).parse() == Ok(number));
    if lacks_a_name {
        Ok(Vec::new())
    } else if long.len() * ROWS_PER_LONG_ROW <= rows.len() {
        Ok(long)
    } else {
        Err(ReadFault::LongRow { line: grid.line(first), found, expected })
    }
}

fn short_rows(grid: &Grid, header: &Header, rows: &[usize]) -> Result<Option<String>, ReadFault> {
    let Origin::Text { ends_with_newline, .. } = grid.origin else { return Ok(None) };
    let expected =
        header.labels.iter().rposition(|label| !label.is_empty()).map_or(header.labels.len(), |last| last + 1);
    let short: Vec<usize> = rows.iter().copied().filter(|&row| grid.fields(row) < expected).collect();
    match short[..] {
        [] => Ok(None),
        [row] if row + 1 == grid.height() && !ends_with_newline => {
            Err(ReadFault::CutShort { line: grid.line(row), found: grid.fields(row), expected })
        }
        _ => {
            let (count, place) = (wording::counted(short.len(), "row"), grid.place(&short));
            Ok(Some(format!("Read the last values as blank in {count} with fewer values than the header ({place}).")))
        }
    }
}
