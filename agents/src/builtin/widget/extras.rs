//! What can be added to a widget by name: full stacks, totals, bars in cells, a sparkline and a line to compare with.

use chalkline_spec::{Aim, Dataset, Dimension, Goal, Kind, NumberFormat, Polarity, Query, Reference, Widget};

use super::comparison::polarity;
use crate::builtin::english::cue::Extra;
use crate::builtin::schema::{Refusal, columns, scales};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extras {
    pub full_stacks: bool,
    pub totals: bool,
    pub cell_bars: bool,
    sparkline: bool,
    line: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Line {
    is_target: bool,
    value: f64,
    is_percent: bool,
}

impl Extras {
    pub fn add(&mut self, extra: Extra) {
        match extra {
            Extra::FullStacks => self.full_stacks = true,
            Extra::Totals => self.totals = true,
            Extra::CellBars => self.cell_bars = true,
            Extra::Sparkline => self.sparkline = true,
            Extra::Target | Extra::Reference => {}
        }
    }

    pub fn add_line(&mut self, is_target: bool, value: f64, is_percent: bool) {
        self.line = Some(Line { is_target, value, is_percent });
    }

    /// How each is asked for.
    pub fn words(self) -> impl Iterator<Item = String> {
        let named = [
            (self.full_stacks, "100% stacked"),
            (self.totals, "with totals"),
            (self.cell_bars, "with data bars"),
            (self.sparkline, "with a sparkline"),
        ];
        let line = self.line.map(|line| {
            format!(
                "with a {} line at {}{}",
                if line.is_target { "target" } else { "reference" },
                line.value,
                if line.is_percent { "%" } else { "" }
            )
        });
        named.into_iter().filter(|(is_there, _)| *is_there).map(|(_, words)| words.to_owned()).chain(line)
    }

    /// These, and those of the old widget that still hold. A line holds only for the numbers that it was set against.
    pub fn over(self, old: &Widget, query: &Query, kind: Option<Kind>, is_restacked: bool) -> Self {
        let (style, is_same_kind) = (&old.style, kind == Some(old.kind));
        let is_same = (&query.dimensions, &query.measures, &query.filters)
            == (&old.query.dimensions, &old.query.measures, &old.query.filters);
        let line = style.references.first().filter(|_| is_same && kind.is_some_and(has_line)).map(|line| Line {
            is_target: line.label == TARGET,
            value: if is_percentage(query) { line.value * 100.0 } else { line.value },
            is_percent: is_percentage(query),
        });
        let still_stacks = is_same_kind && !is_restacked && has_parts(query);
        Self {
            full_stacks: self.full_stacks || style.full_stacks && still_stacks,
            totals: self.totals || style.totals && is_same_kind && !query.dimensions.is_empty(),
            cell_bars: self.cell_bars || style.cell_bars && is_same_kind,
            sparkline: self.sparkline || style.sparkline.is_some() && is_same_kind,
            line: self.line.or(line),
        }
    }

    pub fn apply(self, dataset: &Dataset, widget: &mut Widget) -> Result<(), Refusal> {
        let Widget { kind, query, style, .. } = widget;
        let can_stack = matches!(kind, Kind::Bar | Kind::Area) && has_parts(query) && !style.multiples;
        if self.full_stacks && !can_stack {
            return Err("Stacks of 100% need bars or areas of a total or a count, with two groupings".to_owned());
        }
        if self.totals && !matches!(kind, Kind::Table | Kind::Pivot | Kind::Waterfall)
            || self.cell_bars && *kind != Kind::Table
        {
            return Err("Only a table has a row of totals or bars in its cells. Ask for a table".to_owned());
        }
        style.stacked |= self.full_stacks;
        (style.full_stacks, style.totals, style.cell_bars) = (self.full_stacks, self.totals, self.cell_bars);
        if self.sparkline {
            let periods = sparkline(dataset, query).filter(|_| *kind == Kind::Kpi);
            style.sparkline = Some(periods.ok_or("A sparkline needs a single figure, and a column of dates")?);
        }
        if let Some(Line { is_target, value, is_percent }) = self.line {
            let marks_cells = *kind == Kind::Table && is_target;
            if !has_line(*kind) && !marks_cells || self.full_stacks {
                return Err("A target or a reference line needs a single figure, bars, a line or an area".to_owned());
            }
            if is_percent != is_percentage(query) {
                let form = if is_percent { "a plain number" } else { "a percentage" };
                return Err(format!("To compare with this measure, give the line's value as {form}"));
            }
            let label = if is_target { TARGET } else { "Reference" }.to_owned();
            let value = if is_percent { value / 100.0 } else { value };
            match query.measures.first().filter(|_| marks_cells) {
                Some(first) => {
                    style.goals =
                        vec![Goal::new(&first.name, Aim::Number(value), polarity(first) == Polarity::RiseIsBad)]
                }
                None => style.references = vec![Reference { label, value }],
            }
        }
        Ok(())
    }
}

const TARGET: &str = "Target";

/// The periods of a small line beside a query's figure.
pub fn sparkline(dataset: &Dataset, query: &Query) -> Option<Dimension> {
    let periods = scales::over_time(columns::main_time(dataset)?, &Vec::from_iter(query.clauses().cloned()));
    Some(periods).filter(|periods| matches!(periods, Dimension::Period { .. }))
}

fn has_line(kind: Kind) -> bool {
    kind == Kind::Kpi || kind.has_value_axis()
}

fn has_parts(query: &Query) -> bool {
    query.dimensions.len() == 2 && query.measures.iter().all(|measure| measure.calculation.is_additive())
}

fn is_percentage(query: &Query) -> bool {
    query.measures.first().is_some_and(|measure| measure.format == NumberFormat::Percent)
}
