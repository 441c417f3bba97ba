//! Where each value starts and ends along the value axis, and how a bar is painted and labelled.

use std::ops::Range;

use chalkline_spec::{Kind, NumberFormat, Reference};

use crate::chart::{Cell, Chart, Group, LARGEST_DRAWN};
use crate::digits::{self, BLANK};
use crate::scale::Scale;
use crate::shape::{Align, Label, Paint, Point};
use crate::text::{LABEL, LINE};
use crate::{Colour, Scene, measure};

const PARTIAL_OPACITY: f32 = 0.5;

/// The stretch of the value axis that one cell covers.
pub(crate) struct Span {
    pub series: usize,
    pub from: f64,
    pub to: f64,
}

impl Span {
    /// Where its bar is drawn from.
    pub fn foot(&self, scene: &Scene) -> f64 {
        if scene.bars_start > 0.0 { scene.bars_start } else { self.from }
    }
}

/// The text at the end of a bar, or of a whole stack.
pub(crate) struct EndLabel {
    pub series: usize,
    /// The bar's upper end. That is zero for a negative bar, whose label so stays clear of the names.
    pub at: f64,
    pub text: String,
}

impl Chart<'_> {
    /// In a stack, gains pile up from zero and losses down from it.
    pub fn spans(&self, group: &Group) -> Vec<Span> {
        let (mut gains, mut losses) = (0.0, 0.0);
        let span = |cell: &Cell| {
            let number = cell.number?;
            let pile = if number < 0.0 { &mut losses } else { &mut gains };
            let from = if self.is_stacked() { *pile } else { 0.0 };
            *pile += number;
            Some(Span { series: cell.series, from, to: from + number })
        };
        group.cells.iter().filter_map(span).collect()
    }

    /// From the lowest end of any span to the highest.
    pub fn extent(&self) -> Range<f64> {
        if let Some(shared) = &self.shared {
            return shared.extent.clone();
        }
        let ends = self.groups.iter().flat_map(|group| self.spans(group)).map(|span| span.to);
        let none = f64::INFINITY..f64::NEG_INFINITY;
        ends.fold(self.reference_extent(none), |range, end| range.start.min(end)..range.end.max(end))
    }

    /// The reference lines, where the chart has an axis in the first measure's units.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        let has_axis = !self.is_stretched && self.widget.kind.has_value_axis();
        self.widget.style.references.iter().filter(move |reference| has_axis && reference.value.abs() < LARGEST_DRAWN)
    }

    /// The range, widened to hold the reference lines.
    pub fn reference_extent(&self, range: Range<f64>) -> Range<f64> {
        self.references().fold(range, |range, line| range.start.min(line.value)..range.end.max(line.value))
    }

    /// Whether stacks of 100% are asked for, in a chart that can have them.
    pub fn wants_stretching(&self) -> bool {
        self.widget.style.full_stacks && matches!(self.widget.kind, Kind::Bar | Kind::Area) && !self.widget.has_panels()
    }

    /// Turns each cell's number into its part of its group, if the cells are truly parts.
    pub fn stretch(&mut self) {
        self.is_stretched = self.wants_stretching()
            && self.has_totals()
            && self.cells().all(|cell| cell.number.is_none_or(|number| number >= 0.0));
        for group in self.groups.iter_mut().filter(|_| self.is_stretched) {
            let total = group.total();
            group
                .cells
                .iter_mut()
                .for_each(|cell| cell.number = cell.number.filter(|_| total > 0.0).map(|number| number / total));
        }
    }

    /// The percentage inside a piece of a stack of 100%, if it has room.
    pub fn part_label(&self, group: &Group, span: &Span, [a, b]: [Point; 2]) -> Option<Label> {
        let text = format!("{:.0}%", ((span.to - span.from) * 100.0).round());
        let has_room = LABEL.width(&text) + 4.0 <= (a.0 - b.0).abs() && LINE <= (a.1 - b.1).abs();
        let is_faint = self.opacity(group) < 1.0 || group.is_partial;
        let ink = if is_faint { Colour::Text } else { self.series[span.series].colour.ink() };
        let label = Label::new(text, (a.0.midpoint(b.0), a.1.midpoint(b.1)), Align::Middle).set_in(LABEL, ink);
        (self.is_stretched && has_room).then_some(label)
    }

    pub fn extent_from_zero(&self) -> Range<f64> {
        let extent = self.extent();
        extent.start.min(0.0)..extent.end.max(0.0)
    }

    /// From zero, unless the widget asks for a start that cuts every bar short and hides none.
    pub fn bar_extent(&self) -> Range<f64> {
        let (extent, widget) = (self.extent(), self.widget);
        let can_cut = widget.kind == Kind::Bar && !self.is_stacked() && !widget.has_panels();
        let start = widget.style.axis_from.filter(|start| can_cut && *start > 0.0 && *start < extent.start);
        start.map_or_else(|| self.extent_from_zero(), |start| start..extent.end)
    }

    pub fn is_whole(&self) -> bool {
        self.cells().filter_map(|cell| cell.number).all(|number| number.fract() == 0.0)
    }

    /// An axis shared by series in different formats is plain, because no one symbol would be true of them all.
    pub fn scale(&self, values: Range<f64>, parts: f32) -> Scale {
        if self.is_stretched {
            return Scale::covering(0.0..1.0, parts.min(5.0), false, &NumberFormat::Percent);
        }
        if self.is_ranking() {
            return Scale::of_ranks(values.end, parts);
        }
        let is_whole = self.shared.as_ref().map_or_else(|| self.is_whole(), |shared| shared.is_whole);
        let format = &self.widget.query.measures[0].format;
        let is_shared = self.series.iter().all(|series| series.measure.format == *format);
        Scale::covering(values, parts, is_whole, if is_shared { format } else { &NumberFormat::Plain })
    }

    /// How many bars stand side by side in a group.
    pub fn lanes(&self) -> usize {
        if self.is_stacked() { 1 } else { self.series.len() }
    }

    /// The sides of a series' bar, measured from the middle of a group that is `breadth` across.
    pub fn lane(&self, series: usize, breadth: f64) -> [f64; 2] {
        let width = breadth / self.lanes() as f64;
        let gap = if self.lanes() > 1 { width * 0.05 } else { 0.0 };
        let start = if self.is_stacked() { 0.0 } else { series as f64 * width } - breadth / 2.0;
        [start + gap, start + width - gap]
    }

    pub fn bar_paint(&self, group: &Group, span: &Span, thickness: f32) -> Paint {
        let colour = if self.series.len() > 1 || self.series[span.series].split.is_some() {
            self.series[span.series].colour
        } else if group.is_other() {
            Colour::Other
        } else if span.to < 0.0 {
            Colour::Negative
        } else {
            Colour::Series(0)
        };
        let corner = if self.is_stacked() { 0.0 } else { (thickness / 6.0).min(3.0) };
        let opacity = self.opacity(group) * if group.is_partial { PARTIAL_OPACITY } else { 1.0 };
        Paint::fill(colour).rounded(corner).faded(opacity)
    }

    /// For each group, a label for every bar or, where it is a true total, for the stack.
    pub fn end_labels(&self) -> Vec<Vec<EndLabel>> {
        let extent = self.extent_from_zero();
        let reach = extent.end.max(-extent.start);
        let write = |number: f64, series: usize| measure::at_end(self.series[series].measure, number, reach);
        let of_cell = |cell: &Cell| EndLabel {
            series: cell.series,
            at: cell.number.unwrap_or_default().max(0.0),
            text: digits::number(cell.value).map_or_else(|| BLANK.to_owned(), |number| write(number, cell.series)),
        };
        let of_group = |group: &Group| {
            if self.is_stretched {
                return Vec::new();
            }
            if !self.is_stacked() {
                return group.cells.iter().map(of_cell).collect();
            }
            let top = self.spans(group).iter().map(|span| span.to.max(0.0)).reduce(f64::max);
            let total =
                top.filter(|_| self.has_totals()).map(|at| EndLabel { series: 0, at, text: write(group.total(), 0) });
            Vec::from_iter(total)
        };
        self.groups.iter().map(of_group).collect()
    }
}
