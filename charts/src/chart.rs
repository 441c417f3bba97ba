//! Rearranges a table into the groups and series that every kind of chart draws.

use std::collections::BTreeMap;

use chalkline_spec::{
    DatePart, Dimension, Kind, Measure, Orientation, PALETTE_SIZE, Sort, Table, Transform, Value, Widget, wording,
};

use crate::kinds::pie::percentage;
use crate::kinds::{Drawer, drawer};
use crate::multiples::Shared;
use crate::palette;
use crate::scene::Region;
use crate::shape::{Point, Shape};
use crate::{Colour, Hit, TooltipLine, calendar, digits, measure, order};

/// The opacity of what is not selected.
pub(crate) const FADED: f32 = 0.28;
/// Geometry stops here, so that no stack or span overflows.
pub(crate) const LARGEST_DRAWN: f64 = 1e290;
const MOST_TOOLTIP_CELLS: usize = 12;

pub(crate) struct Chart<'a> {
    pub widget: &'a Widget,
    pub table: &'a Table,
    pub selected: &'a [Value],
    pub dimension: &'a Dimension,
    pub spacing: Spacing,
    pub groups: Vec<Group<'a>>,
    /// The blank and Other groups, where the axis has no place for them.
    pub left_out: Vec<Group<'a>>,
    pub series: Vec<Series<'a>>,
    /// The place in a row of the first measure's share.
    pub share: Option<usize>,
    /// In a panel of small multiples: what it must have in common with the others.
    pub shared: Option<Shared>,
    /// Whether each cell's number is its part of its group, in a stack of 100%.
    pub is_stretched: bool,
    /// The places in a row of the measures that only say more about the first, in its tooltips.
    pub asides: Vec<usize>,
}

/// How the keys of the first dimension lie along their axis.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spacing {
    /// Evenly, and a mark means nothing without its name.
    Unordered,
    /// Evenly, and a name that is left out can be told from its neighbours.
    Ordered,
    /// Each at its own date or number.
    Continuous,
}

/// One key of the first dimension.
pub(crate) struct Group<'a> {
    pub key: &'a Value,
    pub name: String,
    pub is_partial: bool,
    /// In order of series. A series with no row for this key has no cell.
    pub cells: Vec<Cell<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub series: usize,
    pub number: Option<f64>,
    pub value: &'a Value,
    pub row: &'a [Value],
}

#[derive(Clone)]
pub(crate) struct Series<'a> {
    pub name: String,
    pub colour: Colour,
    pub measure: &'a Measure,
    /// Its key of the second dimension.
    pub split: Option<&'a Value>,
}

impl<'a> Chart<'a> {
    /// None for a widget that is no chart, or a table that is not its result.
    pub fn of(widget: &'a Widget, table: &'a Table, selected: &'a [Value]) -> Option<Self> {
        let query = &widget.query;
        let keys = query.dimensions.len();
        if !matches!(drawer(widget), Drawer::Groups(_))
            || widget.kind.misfit(query).is_some()
            || table.rows.iter().any(|row| row.len() != keys + query.measures.len())
        {
            return None;
        }
        let (dimension, first) = (query.dimensions.first()?, query.measures.first()?);
        let is_share = |index: &usize| {
            let measure = &query.measures[*index];
            *index > 0 && measure.transform == Some(Transform::ShareOfTotal) && measure.calculation == first.calculation
        };
        // A percentage or a rank on the axis of the amount that it is of would lie flat along zero.
        let is_aside = |index: &usize| {
            let other = &query.measures[*index];
            let is_apart = !measure::keeps_units(other) && measure::keeps_units(first);
            widget.kind != Kind::Combo && (is_share(index) || (is_apart && other.calculation == first.calculation))
        };
        let (asides, mut drawn): (Vec<usize>, Vec<usize>) = (0..query.measures.len()).partition(is_aside);
        if widget.kind == Kind::Pie {
            drawn.truncate(1);
        }
        let splits = splits(table, keys);
        let mut chart = Self {
            widget,
            table,
            selected,
            dimension,
            spacing: spacing(widget, dimension, table),
            groups: groups(widget, table, dimension, &splits, &drawn),
            left_out: Vec::new(),
            series: series(widget, &splits, &drawn),
            share: (0..query.measures.len()).find(is_share).map(|index| keys + index),
            shared: None,
            is_stretched: false,
            asides: asides.into_iter().map(|index| keys + index).collect(),
        };
        chart.arrange();
        chart.stretch();
        Some(chart)
    }

    fn arrange(&mut self) {
        let (query, sort) = (&self.widget.query, self.widget.query.sort);
        if self.spacing == Spacing::Continuous || (self.spacing == Spacing::Ordered && is_line(self.widget)) {
            self.groups.sort_by_key(|group| group.key);
        } else if let Some(place) = order::of_cases(query) {
            self.groups.sort_by_key(|group| place(group.key));
        } else if self.has_totals() && query.order.is_empty() && matches!(sort, Sort::Largest | Sort::Smallest) {
            // The table ranks single cells, but the eye compares whole groups.
            let sign = if sort == Sort::Largest { -1.0 } else { 1.0 };
            self.groups.sort_by(|a, b| {
                a.is_other().cmp(&b.is_other()).then((sign * a.total()).total_cmp(&(sign * b.total())))
            });
        }
        if self.spacing == Spacing::Continuous {
            self.left_out = self.groups.extract_if(.., |group| is_placeless(group.key)).collect();
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.groups.iter().flat_map(|group| &group.cells)
    }

    pub fn is_stacked(&self) -> bool {
        let kind = self.widget.kind;
        self.series.len() > 1
            && (self.is_stretched
                || kind == Kind::Histogram
                || self.widget.style.stacked && matches!(kind, Kind::Bar | Kind::Area))
            && self.series.iter().all(|series| measure::can_pile_up(series.measure))
    }

    /// Whether it is a line of ranks, which has first place at the top.
    pub fn is_ranking(&self) -> bool {
        self.widget.kind == Kind::Line && self.series.iter().all(|series| measure::is_rank(series.measure))
    }

    /// Whether a group's cells are all the parts of one sum, so that adding them up gives its true total.
    pub fn has_totals(&self) -> bool {
        let is_one_sum = |first: &Series| {
            // A series with no row for a key still has a running total there.
            let is_complete = !first.measure.transform.is_some_and(Transform::is_sequence)
                || self.groups.iter().all(|group| group.cells.len() == self.series.len() || group.key.is_null());
            // In any one period a member is new or returning, never both.
            let are_apart = self.widget.query.cohorts().is_some_and(|cohorts| !cohorts.is_triangle);
            (are_apart || measure::adds_up_over(first.measure, &self.widget.query.dimensions[1]))
                && is_complete
                && self.series.iter().all(|series| series.measure == first.measure)
        };
        self.widget.query.dimensions.len() == 2
            && !self.table.is_cut_short()
            && !self.widget.query.keeps_some()
            && self.series.first().is_some_and(is_one_sum)
    }

    pub fn opacity(&self, group: &Group) -> f32 {
        if self.selected.is_empty() || self.selected.contains(group.key) { 1.0 } else { FADED }
    }

    pub fn region(&self, group: &Group, shapes: Vec<Shape>, guides: Vec<Shape>) -> Region {
        Region { shapes, guides, is_selected: self.selected.contains(group.key) }
    }

    pub fn hit(&self, group: &Group, anchor: Point) -> Hit {
        let line = |label: &str, value, colour| TooltipLine { label: label.to_owned(), value, colour };
        let mut lines = Vec::new();
        for cell in group.cells.iter().take(MOST_TOOLTIP_CELLS) {
            let series = &self.series[cell.series];
            let part = cell.number.filter(|_| self.is_stretched).map(|part| format!(" ({})", percentage(part)));
            let is_alone = self.series.len() == 1 && series.split.is_none();
            let value = match (cell.value, cell.number) {
                (Value::Null, Some(_)) => "No rows".to_owned(),
                _ => measure::full(series.measure, cell.value) + &part.unwrap_or_default(),
            };
            lines.push(line(&series.name, value, (!is_alone).then_some(series.colour)));
            let query = &self.widget.query;
            for &place in self.asides.iter().filter(|_| *series.measure == query.measures[0]) {
                let aside = &query.measures[place - query.dimensions.len()];
                lines.push(line(&aside.name, measure::full(aside, &cell.row[place]), None));
            }
        }
        if let Some(more @ 1..) = group.cells.len().checked_sub(MOST_TOOLTIP_CELLS) {
            lines.push(line("Not listed", wording::number(more as u64) + " series", None));
        }
        let panel = group.cells.first().filter(|_| self.widget.has_panels()).map(|cell| &cell.row[1]);
        Hit {
            keys: [group.key].into_iter().chain(panel).cloned().enumerate().collect(),
            key: (!matches!(group.key, Value::Other(_))).then(|| group.key.clone()),
            title: if group.is_partial { format!("{} (partial)", group.name) } else { group.name.clone() },
            lines,
            anchor,
        }
    }
}

impl Group<'_> {
    pub fn is_other(&self) -> bool {
        matches!(self.key, Value::Other(_))
    }

    pub fn total(&self) -> f64 {
        self.cells.iter().filter_map(|cell| cell.number).sum()
    }
}

fn is_line(widget: &Widget) -> bool {
    matches!(widget.kind, Kind::Line | Kind::Area)
}

pub(crate) fn is_placeless(key: &Value) -> bool {
    matches!(key, Value::Null | Value::Other(_))
}

fn spacing(widget: &Widget, dimension: &Dimension, table: &Table) -> Spacing {
    let keys = || table.rows.iter().map(|row| &row[0]).filter(|key| !is_placeless(key));
    let is_number = |key: &Value| digits::number(key).is_some_and(|number| number.abs() < LARGEST_DRAWN);
    let (are_numbers, are_dates) = (keys().all(is_number), keys().all(|key| calendar::moment(key).is_some()));
    let is_in_key_order = order::is_by_keys(&widget.query);
    let runs_across =
        widget.kind == Kind::Combo || widget.kind == Kind::Bar && widget.style.orientation == Orientation::Vertical;
    let (has_order, is_continuous) = match dimension {
        Dimension::Column { .. } => (are_numbers || are_dates, is_line(widget)),
        // An hour with no rows keeps its place.
        Dimension::Part { part, .. } => (are_numbers, *part == DatePart::Hour && (is_line(widget) || runs_across)),
        Dimension::Period { .. } => (are_dates, is_line(widget) || runs_across),
        Dimension::Bins { width, .. } => (
            are_numbers && *width > 0.0 && *width < LARGEST_DRAWN,
            is_line(widget) || runs_across || widget.kind == Kind::Histogram,
        ),
    };
    if !has_order || keys().next().is_none() || !(is_in_key_order || is_line(widget) || widget.kind == Kind::Histogram)
    {
        Spacing::Unordered
    } else if is_continuous {
        Spacing::Continuous
    } else {
        Spacing::Ordered
    }
}

pub(crate) fn drawable(value: &Value) -> Option<f64> {
    digits::number(value).map(|number| number.clamp(-LARGEST_DRAWN, LARGEST_DRAWN))
}

/// The keys of the second dimension, or one None where there is none. They keep their own order, unless there are
/// too many to colour: then the largest come first.
fn splits(table: &Table, keys: usize) -> Vec<Option<&Value>> {
    if keys < 2 {
        return vec![None];
    }
    let mut sizes = BTreeMap::<&Value, f64>::new();
    for row in &table.rows {
        *sizes.entry(&row[1]).or_default() += drawable(&row[keys]).unwrap_or_default().abs();
    }
    let mut splits: Vec<_> = sizes.into_iter().collect();
    if splits.iter().filter(|(key, _)| !matches!(key, Value::Other(_))).count() > PALETTE_SIZE {
        splits.sort_by(|a, b| is_placeless(a.0).cmp(&is_placeless(b.0)).then(b.1.total_cmp(&a.1)));
    }
    splits.into_iter().map(|(key, _)| Some(key)).collect()
}

fn series<'a>(widget: &'a Widget, splits: &[Option<&'a Value>], drawn: &[usize]) -> Vec<Series<'a>> {
    let pairs = splits.iter().flat_map(|split| drawn.iter().map(move |index| (split, &widget.query.measures[*index])));
    let keys: Vec<&Value> = splits.iter().flatten().copied().filter(|_| drawn.len() == 1).collect();
    let colours = palette::colours(widget, &keys);
    let series = pairs.enumerate().map(|(index, (split, measure))| {
        let name = match split.zip(widget.query.dimensions.get(1)) {
            None => measure.name.clone(),
            Some((key, dimension)) if drawn.len() == 1 => dimension.label(key),
            Some((key, dimension)) => format!("{} · {}", dimension.label(key), measure.name),
        };
        Series { name, colour: colours.get(index).copied().unwrap_or(Colour::nth(index)), measure, split: *split }
    });
    series.collect()
}

fn groups<'a>(
    widget: &Widget,
    table: &'a Table,
    dimension: &Dimension,
    splits: &[Option<&Value>],
    drawn: &[usize],
) -> Vec<Group<'a>> {
    let split_places: BTreeMap<&Value, usize> = splits.iter().flatten().copied().zip(0..).collect();
    let mut places = BTreeMap::<&Value, usize>::new();
    let (mut groups, keys) = (Vec::new(), widget.query.dimensions.len());
    let has_line = is_line(widget) || widget.kind == Kind::Combo;
    for (index, row) in table.rows.iter().enumerate() {
        let key = &row[0];
        let place = *places.entry(key).or_insert_with(|| {
            groups.push(Group {
                key,
                name: dimension.label(key),
                is_partial: table.partial.contains(key),
                cells: Vec::new(),
            });
            groups.len() - 1
        });
        let split = split_places.get(&row[1]).copied().unwrap_or_default();
        groups[place].cells.extend(drawn.iter().enumerate().map(|(order, measure)| {
            let value = &row[keys + measure];
            let is_nothing = || measure::is_sum_of_nothing(&widget.query.measures[*measure], dimension, table, index);
            let number = drawable(value).or_else(|| (has_line && is_nothing()).then_some(0.0));
            Cell { series: split * drawn.len() + order, number, value, row }
        }));
    }
    for group in &mut groups {
        group.cells.sort_by_key(|cell| cell.series);
    }
    groups
}
