//! Reads an indented statement as its items, each with the sections that it is in.
//!
//! A stray space indents a row too, so the indents count only where the figures bear them out. A section's sum may
//! stand on its heading or beneath its items, and rows such as a profit add and subtract the sections above them.

mod sum;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use chalkline_spec::{Doubt, Reading};
use polars::prelude::PolarsResult;

use self::sum::Sum;
use super::figures::Figures;
use super::grid::{Grid, MAX_INDENTED_ROWS, Origin, quoted};
use super::shape::{Kind, Shape};
use super::unseen::Amounts;
use super::{ReadColumn, totals, typing};

const MAX_LEVELS: usize = 12;

#[derive(Default)]
pub struct Statement {
    /// Each item's row, and its sections from the outermost in.
    pub items: Vec<(usize, Vec<String>)>,
    /// Items that may be totals.
    pub suspects: Vec<usize>,
    pub sums: Vec<usize>,
    headings: Vec<usize>,
    derived: Vec<usize>,
    /// Totals by their place and their label, whose figures do not agree.
    stale: Vec<usize>,
    /// How many sums of several items agree.
    proofs: usize,
    label_column: usize,
}

struct Line<'a> {
    row: usize,
    label: &'a str,
    depth: u16,
    figures: Vec<Option<f64>>,
    is_called_total: bool,
    is_ratio: bool,
}

/// An item, a section or a result, as the rows beneath it at its level see it.
struct Term {
    sum: Sum,
    is_item: bool,
    /// For a section whose total may yet follow.
    open: Option<Section>,
}

struct Section {
    /// Its heading among the lines.
    heading: Option<usize>,
    /// Its first item in the statement.
    first_item: usize,
}

struct Walk<'a> {
    lines: &'a [Line<'a>],
    /// The step that the figures are rounded to.
    unit: f64,
    /// Whether a named row within a section may be a total on its figures alone.
    trusts_figures: bool,
    found: Statement,
}

/// `rows` are those of the table's body.
pub fn find(grid: &Grid, shape: &Shape, rows: &[usize]) -> Option<Statement> {
    if rows.len() > MAX_INDENTED_ROWS {
        return None;
    }
    let levels = |column: usize| rows.iter().map(|&row| grid.indent(row, column)).collect::<BTreeSet<_>>().len();
    let is_indented = |column: &usize| shape.kind(*column) == Kind::Word && (2..=MAX_LEVELS).contains(&levels(*column));
    let label_column = (0..totals::LABEL_COLUMNS).find(is_indented)?;
    let lines = lines(grid, shape, rows, label_column);
    let unit = Amounts::of(lines.iter().flat_map(|line| &line.figures).flatten().copied()).step();
    let walk = |trusts_figures| {
        let mut walk =
            Walk { lines: &lines, unit, trusts_figures, found: Statement { label_column, ..Statement::default() } };
        walk.level(0..lines.len(), &[]);
        walk.found
    };
    // Round figures can add up by chance, and then the totals above them do not.
    let found = [true, false].map(walk).into_iter().min_by_key(Statement::misses)?;
    let is_mostly_nested =
        found.items.iter().filter(|(_, sections)| !sections.is_empty()).count() * 2 > found.items.len();
    let misses = found.misses();
    let is_borne_out = found.proofs > 0 && misses <= found.proofs || found.headings.len() > 1 && misses <= 1;
    (is_mostly_nested && is_borne_out).then_some(found)
}

fn lines<'a>(grid: &'a Grid, shape: &Shape, rows: &[usize], label_column: usize) -> Vec<Line<'a>> {
    let figures = Figures::new(grid, shape).beyond(label_column);
    let is_in_percent = |row: usize| {
        let mut cells = grid.filled(row).filter(|(column, _)| *column > label_column).peekable();
        cells.peek().is_some() && cells.all(|(_, cell)| cell.ends_with('%'))
    };
    let is_of_amounts = rows.iter().filter(|&&row| is_in_percent(row)).count() * 3 < rows.len();
    let mut uses = BTreeMap::<u16, usize>::new();
    rows.iter().for_each(|&row| *uses.entry(grid.indent(row, label_column)).or_default() += 1);
    let usual: Vec<u16> = uses.iter().filter(|(_, count)| **count > 1).map(|(indent, _)| *indent).collect();
    let has_wide_steps = usual.len() > 1 && usual.windows(2).all(|pair| pair[1] - pair[0] > 1);
    // One space more than the other rows have is a slip, where a level takes several.
    let level = |indent: u16| {
        usual.iter().copied().find(|it| has_wide_steps && indent.checked_sub(1) == Some(*it)).unwrap_or(indent)
    };
    let mut lines: Vec<Line> = Vec::new();
    for &row in rows {
        let (label, mut depth) = (grid.cell(row, label_column), level(grid.indent(row, label_column)));
        let is_called_total = totals::label_among([label].into_iter()).is_some();
        // Accountants set a total further in than the items that it closes.
        if let Some(above) = lines.last().filter(|above| is_called_total && above.has_figures()) {
            depth = depth.min(above.depth);
        }
        let is_ratio = is_of_amounts && is_in_percent(row);
        lines.push(Line { row, label, depth, figures: figures.of(row), is_called_total, is_ratio });
    }
    lines
}

impl Line<'_> {
    fn has_figures(&self) -> bool {
        self.figures.iter().any(Option::is_some)
    }

    /// "Total income" as "income".
    fn subject(&self) -> String {
        let is_total = |word: &&str| totals::label_among([*word].into_iter()).is_some();
        let words: Vec<&str> = self.label.split(' ').filter(|word| !is_total(word)).collect();
        if words.is_empty() { self.label.to_owned() } else { words.join(" ").trim_end_matches(':').to_owned() }
    }
}

impl Walk<'_> {
    /// Sorts the lines of one section, and gives the sum of its items.
    fn level(&mut self, span: Range<usize>, path: &[String]) -> Sum {
        let lines = self.lines;
        let depth = lines[span.clone()].iter().map(|line| line.depth).min().unwrap_or_default();
        let next_at_level = |from: usize| (from..span.end).find(|&at| lines[at].depth == depth).unwrap_or(span.end);
        let (mut terms, mut at) = (Vec::<Term>::new(), span.start);
        while at < span.end {
            let (line, first_item) = (&lines[at], self.found.items.len());
            let inner = at + 1..next_at_level(at + 1);
            let inner = if line.depth == depth && self.only_precedes(at, &inner) { at + 1..at + 1 } else { inner };
            if line.depth > depth {
                let sum = self.level(at..inner.end, path);
                terms.push(Term { sum, is_item: false, open: Some(Section { heading: None, first_item }) });
            } else if line.is_ratio {
                self.found.derived.push(line.row);
                at += 1;
                continue;
            } else if self.closes(at, &mut terms, path, &span)
                || (inner.is_empty() && self.derives(line, &mut terms, path))
            {
                at += 1;
                continue;
            } else if !inner.is_empty() {
                terms.push(self.section(at, inner.clone(), path));
            } else if !line.has_figures() && path.is_empty() {
                self.found.headings.push(line.row);
            } else {
                let is_bottom_line = at + 1 == lines.len() && path.is_empty() && terms.iter().any(|term| !term.is_item);
                self.found.suspects.extend(is_bottom_line.then_some(line.row));
                self.found.items.push((line.row, path.to_vec()));
                terms.push(Term { sum: Sum::of(&line.figures), is_item: true, open: None });
            }
            at = inner.end;
        }
        terms.iter().map(|term| &term.sum).sum()
    }

    /// Whether the deeper lines beneath an item are not its own, but those of the total that follows them.
    fn only_precedes(&self, at: usize, deeper: &Range<usize>) -> bool {
        let each: Vec<Sum> = self.lines[deeper.clone()].iter().map(|line| Sum::of(&line.figures)).collect();
        let sum: Sum = each.iter().sum();
        let is_their_sum = |line: &Line| line.has_figures() && sum.matches(&line.figures, self.unit);
        let (item, next) = (&self.lines[at], self.lines.get(deeper.end));
        item.has_figures()
            && !is_their_sum(item)
            && next.is_some_and(|next| next.is_called_total && is_their_sum(next) && next.subject() != item.label)
    }

    fn section(&mut self, at: usize, inner: Range<usize>, path: &[String]) -> Term {
        let (line, first_item) = (&self.lines[at], self.found.items.len());
        let path = [path, &[line.label.trim_end_matches(':').to_owned()]].concat();
        let mut sum = self.level(inner, &path);
        if !line.has_figures() {
            self.found.headings.push(line.row);
        } else if sum.matches(&line.figures, self.unit) {
            self.found.proofs += usize::from(sum.items > 1);
            self.found.sums.push(line.row);
            sum = sum.stated_as(&line.figures);
        } else {
            // An account can have entries of its own, which a total beneath may yet confirm.
            self.found.suspects.push(line.row);
            self.found.items.insert(first_item, (line.row, path));
            sum = [&sum, &Sum::of(&line.figures)].into_iter().sum();
        }
        Term { sum, is_item: false, open: Some(Section { heading: Some(at), first_item }) }
    }

    /// Whether the line totals the section just above it, or the latest terms of its own.
    fn closes(&mut self, at: usize, terms: &mut Vec<Term>, path: &[String], span: &Range<usize>) -> bool {
        let line = &self.lines[at];
        let is_free = self.trusts_figures || line.label.is_empty();
        let Some(last) = terms.last_mut().filter(|_| line.has_figures()) else { return false };
        if let Some(Section { heading, first_item }) = last.open.take() {
            let heading = heading.map(|at| &self.lines[at]);
            let names_it = line.is_called_total
                && heading.is_some_and(|it| it.subject().to_lowercase() == line.subject().to_lowercase());
            let is_summed = heading.is_some_and(|heading| self.found.sums.contains(&heading.row));
            let heads_another = self.lines.get(at + 1).is_some_and(|next| next.depth > line.depth) && heading.is_some();
            let could_close = line.is_called_total || (is_free && !is_summed && !heads_another && last.sum.items > 1);
            let agrees = could_close && last.sum.matches(&line.figures, self.unit);
            if agrees || names_it {
                self.found.proofs += usize::from(agrees && last.sum.items > 1);
                self.found.sums.push(line.row);
                self.found.stale.extend((!agrees).then_some(line.row));
                self.found.suspects.retain(|row| !agrees || heading.is_none_or(|heading| heading.row != *row));
                last.sum = last.sum.stated_as(&line.figures);
                let fills_its_section = !path.is_empty() && terms.len() == 1 && at + 1 == span.end;
                if heading.is_none() && !fills_its_section && !line.label.is_empty() {
                    self.found.items[first_item..]
                        .iter_mut()
                        .for_each(|(_, own)| own.insert(path.len(), line.subject()));
                }
                return true;
            }
        }
        let ends_section = at + 1 == span.end && !path.is_empty();
        let since = |start: usize| terms[start..].iter().map(|term| &term.sum).sum::<Sum>();
        let could_close = |start: &usize| {
            line.is_called_total
                || (*start == 0 && ends_section && is_free && (terms.len() > 1 || line.label.is_empty()))
        };
        let starts = (0..terms.len()).rev().take(totals::REACH).chain([0]);
        let Some(start) = starts.filter(could_close).find(|&start| since(start).matches(&line.figures, self.unit))
        else {
            let names_section = path.last().is_some_and(|name| name.to_lowercase() == line.subject().to_lowercase());
            let is_stale = line.is_called_total && ends_section && names_section;
            self.found.stale.extend(is_stale.then_some(line.row));
            self.found.sums.extend(is_stale.then_some(line.row));
            return is_stale;
        };
        let sum = since(start).stated_as(&line.figures);
        self.found.proofs += usize::from(line.is_called_total && sum.items > 1);
        self.found.sums.push(line.row);
        terms.splice(start.., [Term { sum, is_item: false, open: None }]);
        true
    }

    /// Whether the line is a result of the terms above it. Items alone can give a figure by chance, so one is a section.
    fn derives(&mut self, line: &Line, terms: &mut Vec<Term>, path: &[String]) -> bool {
        let gives_it = |start: &usize| {
            let sums: Vec<&Sum> = terms[*start..].iter().map(|term| &term.sum).collect();
            let sections = terms[*start..].iter().filter(|term| !term.is_item).count();
            (path.is_empty() || self.trusts_figures)
                && sections > usize::from(!path.is_empty())
                && Sum::can_give(&sums, &line.figures, self.unit)
        };
        let Some(start) = (0..terms.len()).rev().take(Sum::MAX_TERMS).find(gives_it) else { return false };
        let sum = terms[start..].iter().map(|term| &term.sum).sum::<Sum>().stated_as(&line.figures);
        self.found.derived.push(line.row);
        terms.splice(start.., [Term { sum, is_item: false, open: None }]);
        true
    }
}

impl Statement {
    fn misses(&self) -> usize {
        self.suspects.len() + self.stale.len()
    }

    pub fn stale_totals(&self, grid: &Grid) -> Option<Doubt> {
        let (label, place) = (quoted(grid.cell(*self.stale.first()?, self.label_column)), grid.place(&self.stale[..1]));
        let message = format!("{label} in {place} is not the sum of its section. Correct the file, and replace it.");
        Some(Doubt { column: None, message, rulings: Vec::new() })
    }

    pub fn notes(&self, grid: &Grid) -> impl Iterator<Item = String> {
        let left_out = |rows: &[usize], noun: &str| {
            let mut rows = rows.to_vec();
            rows.sort_unstable();
            grid.left_out(&rows, noun)
        };
        let opening = "Read the indents as sections, and kept the items in them.".to_owned();
        let stale = (!self.stale.is_empty())
            .then(|| format!("The total in {} is not the sum of the rows above it.", grid.place(&self.stale)));
        let derived = left_out(&self.derived, "result row").map(|note| note + " Each is worked out from the sections.");
        [Some(opening), left_out(&self.headings, "heading"), left_out(&self.sums, "total row"), derived, stale]
            .into_iter()
            .flatten()
    }

    /// One for each level, for the `rows` that are kept. An item that lies less deep stands for itself there.
    pub fn columns(
        &self,
        grid: &Grid,
        rows: &[usize],
        others: &[ReadColumn],
        reading: &Reading,
        notes: &mut Vec<String>,
    ) -> PolarsResult<Vec<ReadColumn>> {
        let levels = self.items.iter().map(|(_, sections)| sections.len()).max().unwrap_or_default();
        let mut names = Grid::new(Origin::Records);
        for (row, sections) in self.items.iter().filter(|(row, _)| rows.binary_search(row).is_ok()) {
            names.start_row(grid.line(*row));
            let own = grid.cell(*row, self.label_column);
            (0..levels).for_each(|level| names.push(sections.get(level).map_or(own, String::as_str), false));
        }
        let is_free = |name: &String| others.iter().all(|other| !other.values.name().eq_ignore_ascii_case(name));
        let titles =
            ["Section", "Subsection"].map(str::to_owned).into_iter().chain((2..).map(|n| format!("Subsection {n}")));
        let mut reading = reading.clone();
        reading.renames.retain(|_, new| is_free(new));
        let named = (0..levels).zip(titles.filter(is_free)).collect();
        typing::columns(&names, &Vec::from_iter(0..names.height()), named, &reading, notes)
    }
}
