//! Reads a table as the points of a scatter plot.

use std::collections::BTreeMap;

use chalkline_spec::{
    Dimension, MAX_DRAWN_POINTS, NumberFormat, PALETTE_SIZE, Scatter, Sort, Table, Value, Widget, wording,
};

use crate::chart::{drawable, is_placeless};
use crate::palette;
use crate::ruler::Ruler;
use crate::shape::Point;
use crate::{Colour, Hit, LegendItem, TooltipLine, digits};

pub(crate) struct Points<'a> {
    pub widget: &'a Widget,
    table: &'a Table,
    pub shape: Scatter,
    /// The places in a row of x and y, of the size and of the colour's key.
    pub axes: [usize; 2],
    pub size: Option<usize>,
    pub split: Option<usize>,
    /// Every row that has an x and a y.
    pub placed: Vec<&'a [Value]>,
    /// In the legend's order.
    pub colours: Vec<(&'a Value, Colour)>,
}

impl<'a> Points<'a> {
    /// None for a widget that is no scatter plot, or a table that is not its result.
    pub fn of(widget: &'a Widget, table: &'a Table) -> Option<Self> {
        let (query, shape) = (&widget.query, widget.scatter()?);
        let (axes, split) = (shape.axes(query), shape.colour(query));
        if table.rows.iter().any(|row| row.len() != query.dimensions.len() + query.measures.len()) {
            return None;
        }
        let size = (query.measures.len() == 3).then_some(axes[1] + 1);
        let placed = table.rows.iter().map(Vec::as_slice).filter(|row| axes.iter().all(|at| !is_placeless(&row[*at])));
        let mut points =
            Self { widget, table, shape, axes, size, split, placed: placed.collect(), colours: Vec::new() };
        let mut counts = BTreeMap::<&Value, f64>::new();
        for (row, split) in points.placed.iter().filter_map(|row| Some((*row, split?))) {
            *counts.entry(&row[split]).or_default() += points.weight(row);
        }
        let mut keys: Vec<_> = counts.into_iter().collect();
        if keys.iter().filter(|(key, _)| !matches!(key, Value::Other(_))).count() > PALETTE_SIZE {
            keys.sort_by(|a, b| is_placeless(a.0).cmp(&is_placeless(b.0)).then(b.1.total_cmp(&a.1)));
        }
        let keys: Vec<&Value> = keys.into_iter().map(|(key, _)| key).collect();
        points.colours = keys.iter().copied().zip(palette::colours(widget, &keys)).collect();
        Some(points)
    }

    pub fn has_rows(&self) -> bool {
        !self.table.rows.is_empty()
    }

    /// How many observations a point stands for.
    pub fn weight(&self, row: &[Value]) -> f64 {
        row.last().and_then(drawable).filter(|_| self.shape == Scatter::Rows).unwrap_or(1.0)
    }

    /// The points to draw. A sample takes one from each equal stretch of the table, so it is as even as the table's
    /// order, and at a place in the stretch that keeps changing, so it cannot fall in step with a pattern.
    pub fn sample(&self) -> Vec<&'a [Value]> {
        let (all, most) = (self.placed.len() as u64, u64::from(MAX_DRAWN_POINTS));
        if all <= most {
            return self.placed.clone();
        }
        let pick = |stretch: u64| {
            let (from, to) = (stretch * all / most, (stretch + 1) * all / most);
            self.placed[(from + (stretch.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) % (to - from)) as usize]
        };
        (0..most).map(pick).collect()
    }

    /// The name of what stands at this place in a row.
    pub fn heading(&self, place: usize) -> String {
        let query = &self.widget.query;
        match query.dimensions.get(place) {
            Some(Dimension::Column { column }) => wording::capitalised(&wording::phrase(column)),
            Some(dimension) => wording::capitalised(&dimension.describe()),
            None => query.measures[place - query.dimensions.len()].name.clone(),
        }
    }

    fn format(&self, place: usize) -> &NumberFormat {
        let query = &self.widget.query;
        place.checked_sub(query.dimensions.len()).map_or(&NumberFormat::Plain, |index| &query.measures[index].format)
    }

    pub fn text(&self, place: usize, value: &Value) -> String {
        let dimension = self.widget.query.dimensions.get(place);
        dimension.map_or_else(|| digits::full(value, self.format(place)), |dimension| dimension.label(value))
    }

    pub fn ruler(&self, place: usize) -> Ruler<'a> {
        let values: Vec<&Value> = self.placed.iter().map(|row| &row[place]).collect();
        let is_named = matches!(self.widget.query.dimensions.get(place), Some(Dimension::Part { .. }));
        Ruler::new(&values, self.format(place), is_named, |value| self.text(place, value))
    }

    pub fn hit(&self, row: &[Value], colour: Colour, anchor: Point) -> Hit {
        let line =
            |place| TooltipLine { label: self.heading(place), value: self.text(place, &row[place]), colour: None };
        let is_raw = self.shape == Scatter::Rows;
        let values = self.axes.into_iter().chain(self.size).filter(|place| is_raw || *place > 0).map(line);
        let split = self.split.filter(|_| !self.widget.has_panels());
        let name = split.map(|place| TooltipLine { colour: Some(colour), ..line(place) });
        let partial = if self.table.partial.contains(&row[0]) { " (partial)" } else { "" };
        Hit {
            keys: row[..self.widget.query.dimensions.len()].iter().cloned().enumerate().collect(),
            key: (!is_raw && !matches!(row[0], Value::Other(_))).then(|| row[0].clone()),
            title: if is_raw {
                wording::counted(self.weight(row) as u64, "row")
            } else {
                self.text(0, &row[0]) + partial
            },
            lines: values.chain(name).collect(),
            anchor,
        }
    }

    pub fn legend(&self) -> Vec<LegendItem> {
        let Some(split) = self.split.filter(|_| !self.widget.has_panels()) else { return Vec::new() };
        self.colours.iter().map(|(key, colour)| LegendItem { label: self.text(split, key), colour: *colour }).collect()
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let (rows, placed) = (&self.table.rows, self.placed.len() as u64);
        let is_asked_for = self.widget.query.limit.is_some_and(|limit| limit <= self.widget.most_rows());
        if self.table.is_cut_short() && !is_asked_for {
            let (by, end) = match self.widget.query.sort {
                Sort::KeysAscending => (0, "highest"),
                Sort::KeysDescending => (0, "lowest"),
                Sort::Largest => (self.widget.query.dimensions.len(), "lowest"),
                Sort::Smallest => (self.widget.query.dimensions.len(), "highest"),
            };
            let lost = wording::counted(self.table.groups - rows.len() as u64, "point");
            notes.push(format!("Not drawn: the {lost} with the {end} {}", self.heading(by)));
        }
        if placed > u64::from(MAX_DRAWN_POINTS) {
            let drawn = wording::number(MAX_DRAWN_POINTS.into());
            notes.push(format!("An even sample of {drawn} of {} points", wording::number(placed)));
        }
        let blank = rows.iter().filter(|row| self.axes.iter().any(|at| is_placeless(&row[*at])));
        let blank = blank.map(|row| self.weight(row)).sum::<f64>() as u64;
        if blank > 0 {
            let noun = if self.shape == Scatter::Rows { "row" } else { "point" };
            notes.push(format!("Not drawn: {} with a blank", wording::counted(blank, noun)));
        }
        let is_sizeless =
            |row: &&&[Value]| self.size.is_some_and(|at| drawable(&row[at]).is_none_or(|size| size < 0.0));
        if let count @ 1.. = self.placed.iter().filter(is_sizeless).count() {
            notes.push(format!("Hollow: {} with a blank or negative size", wording::counted(count, "point")));
        }
        notes
    }
}
