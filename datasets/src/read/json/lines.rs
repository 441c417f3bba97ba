//! Cuts the records of a long file of JSON Lines into cells.

use std::borrow::Cow;

use chalkline_spec::Reading;
use memchr::{memchr, memchr2, memrchr};
use serde_json::value::RawValue;

use super::tree::flatten;
use crate::read::long::{Excerpt, Form, Record, Records};
use crate::read::{Table, grid, number};

pub struct Objects {
    /// The dotted name of each cell.
    names: Vec<String>,
    /// Whether a column has held a list, which is noted once.
    has_lists: Vec<bool>,
    /// Whether its numbers have a decimal comma, which those that are not in quotation marks cannot.
    has_commas: Vec<bool>,
    /// What comes before each value in a line that has them all, and last what ends the line. A program writes most of
    /// its lines alike, and matching them is several times quicker than parsing.
    pattern: Vec<String>,
}

impl Records for Objects {
    fn whole(bytes: &[u8]) -> Option<usize> {
        memrchr(b'\n', bytes).map(|end| end + 1)
    }

    fn understand(excerpt: &Excerpt, reading: &Reading, mut notes: Vec<String>) -> Option<(Table, Self)> {
        let lines = excerpt.text.trim_end().lines();
        let rows: Vec<&RawValue> = lines.clone().map(|line| serde_json::from_str(line).ok()).collect::<Option<_>>()?;
        let (mut grid, fields) = super::of_objects(&rows, &mut notes).ok()?;
        grid.leave_gaps(&excerpt.gaps);
        let table = super::table(grid, &fields, reading, notes).ok()?;
        let mut has_commas = vec![false; fields.names.len()];
        for (column, position) in table.sheet.columns.iter().zip(&table.positions) {
            let commas = chalkline_spec::Notation::Numbers(number::Mark::Comma);
            has_commas[*position] = column.notation.is_some_and(|used| used.notation == commas);
        }
        let pattern = excerpt.text.split_inclusive('\n').find_map(|line| pattern(line, &fields.names));
        let has_lists = (0..fields.names.len()).map(|at| fields.nested.contains(&at)).collect();
        Some((table, Self { names: fields.names, has_lists, has_commas, pattern: pattern.unwrap_or_default() }))
    }

    fn width(&self) -> usize {
        self.names.len()
    }

    fn is_plain<'a>(&self, _: impl Iterator<Item = &'a str>) -> bool {
        true
    }

    #[inline]
    fn next<'a>(&self, rest: &mut &'a str, cells: &mut Vec<Cow<'a, str>>) -> Option<Record> {
        if let Some(below) = self.matched(rest, cells) {
            *rest = below;
            return Some(Record { lines: 1, form: Form::Regular });
        }
        let line;
        (line, *rest) = rest.split_at(memchr(b'\n', rest.as_bytes())? + 1);
        Some(Record { lines: 1, form: self.parsed(line, cells).unwrap_or(Form::Unknown) })
    }
}

impl Objects {
    /// What follows a line that is of the pattern, and has only simple values.
    #[inline]
    fn matched<'a>(&self, mut rest: &'a str, cells: &mut Vec<Cow<'a, str>>) -> Option<&'a str> {
        let (end, openings) = self.pattern.split_last()?;
        cells.clear();
        for (opening, has_commas) in openings.iter().zip(&self.has_commas) {
            let value = rest.strip_prefix(opening.as_str())?;
            let cell;
            (cell, rest) = if let Some(inner) = value.strip_prefix('"') {
                let (text, after) = inner.split_at(memchr2(b'"', b'\\', inner.as_bytes())?);
                let is_tidy = text.bytes().fold(true, |is_tidy, byte| is_tidy & (b' '..=b'~').contains(&byte))
                    && !text.starts_with(' ')
                    && !text.ends_with(' ');
                (is_tidy || !text.contains(char::is_control)).then_some(())?;
                (if is_tidy { text.into() } else { grid::tidied(text) }, after.strip_prefix('"')?)
            } else {
                let (word, after) = value.split_at(value.bytes().position(|byte| matches!(byte, b',' | b'}' | b' '))?);
                match word {
                    _ if number::is_plain(word) && !has_commas => (word.into(), after),
                    "true" | "false" => (word.into(), after),
                    "null" => ("".into(), after),
                    _ => return None,
                }
            };
            cells.push(cell);
        }
        rest.strip_prefix(end.as_str())
    }

    fn parsed(&self, line: &str, cells: &mut Vec<Cow<str>>) -> Option<Form> {
        let (mut leaves, mut form) = (Vec::new(), Form::Regular);
        flatten(
            "",
            serde_json::from_str(line).ok().filter(|row: &&RawValue| row.get().starts_with('{'))?,
            0,
            &mut leaves,
        );
        let mut found: Vec<Option<Cow<str>>> = vec![None; self.names.len()];
        for (name, value) in leaves {
            let at = (0..found.len()).find(|&at| found[at].is_none() && self.names[at] == name)?;
            let (text, is_number) = super::cell(value).ok()?;
            (!(is_number && self.has_commas[at] && text.contains('.'))).then_some(())?;
            if value.get().starts_with(['[', '{']) && !self.has_lists[at] {
                form = Form::Notable;
            }
            found[at] = Some(grid::tidied(&text).into_owned().into());
        }
        cells.clear();
        cells.extend(found.into_iter().map(Option::unwrap_or_default));
        Some(form)
    }
}

/// Nothing, unless the line has all of the names, in order.
fn pattern(line: &str, names: &[String]) -> Option<Vec<String>> {
    let (mut leaves, mut parts, mut end) = (Vec::new(), Vec::new(), 0);
    flatten("", serde_json::from_str(line).ok()?, 0, &mut leaves);
    (line.ends_with('\n') && leaves.iter().map(|(name, _)| name).eq(names)).then_some(())?;
    for (_, value) in leaves {
        let start = value.get().as_ptr().addr() - line.as_ptr().addr();
        parts.push(line[end..start].to_owned());
        end = start + value.get().len();
    }
    parts.push(line[end..].to_owned());
    Some(parts)
}
