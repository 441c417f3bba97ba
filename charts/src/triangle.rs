//! A retention triangle: cohorts down, and the periods since their first across.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Dimension, Grain, Kind, Measure, NumberFormat, Table, Value, Widget, wording};
use chrono::{Datelike, NaiveDate};

use crate::chart::{FADED, drawable};
use crate::kinds::heatmap::{DARK, KEY_ROW, draw_key, shade};
use crate::names::{across, down};
use crate::scene::Region;
use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::{LABEL, LINE};
use crate::{Colour, Hit, Scene, TooltipLine};

const HEAD: f32 = 18.0;
const GAP: f32 = 7.0;
const TALLEST_ROW: f32 = 34.0;
const WIDEST_COLUMN: f32 = 110.0;
/// In a larger triangle no single cell can be seen, so those without rows are not worth drawing.
const MOST_FILLED: usize = 10_000;

pub(crate) struct Triangle<'a> {
    periods: &'a Dimension,
    measure: &'a Measure,
    grain: Grain,
    /// By cohort, then by periods since.
    cells: BTreeMap<NaiveDate, BTreeMap<u16, f64>>,
    /// The serial numbers of the periods that the data covers only in part.
    partial: BTreeSet<i32>,
}

impl<'a> Triangle<'a> {
    pub fn of(widget: &'a Widget, table: &Table) -> Option<Self> {
        let grain = widget.query.cohorts().filter(|it| it.is_triangle && widget.kind == Kind::Heatmap)?.grain;
        let mut cells = BTreeMap::<NaiveDate, BTreeMap<u16, f64>>::new();
        for row in &table.rows {
            let [first, since, value] = row.as_slice() else { return None };
            let since = since.as_f64().and_then(|since| u16::try_from(since as i64).ok());
            if let (Some(first), Some(since), Some(number)) = (first.as_date(), since, drawable(value))
                && number > 0.0
            {
                cells.entry(first).or_default().insert(since, number);
            }
        }
        // Nobody coming back is a zero only in a period that has been seen, and not filtered out.
        let mut ages: BTreeSet<u16> = cells.values().flat_map(BTreeMap::keys).copied().collect();
        let age = widget.query.dimensions.last()?.column();
        if !widget.query.filters.iter().any(|filter| filter.columns().contains(&age)) {
            ages.extend(0..ages.last().copied().unwrap_or_default());
        }
        let period = |first: NaiveDate, since: u16| serial(grain, first) + i32::from(since);
        let seen: BTreeSet<i32> =
            cells.iter().flat_map(|(first, row)| row.keys().map(|since| period(*first, *since))).collect();
        if !table.is_cut_short() && cells.len() * ages.len() <= MOST_FILLED {
            for (first, row) in &mut cells {
                for since in ages.iter().filter(|since| seen.contains(&period(*first, **since))) {
                    row.entry(*since).or_default();
                }
            }
        }
        let partial = table.partial.iter().filter_map(Value::as_date).map(|start| serial(grain, start)).collect();
        Some(Self {
            periods: widget.query.dimensions.first()?,
            measure: widget.query.measures.first()?,
            grain,
            cells,
            partial,
        })
    }

    fn is_partial(&self, first: NaiveDate, since: u16) -> bool {
        self.partial.contains(&(serial(self.grain, first) + i32::from(since)))
    }

    pub fn note(&self) -> Option<String> {
        let has_partial = self.cells.iter().any(|(first, row)| row.keys().any(|since| self.is_partial(*first, *since)));
        has_partial.then(|| format!("A dotted cell is a partial {}", self.grain.noun()))
    }

    /// Whole percentages, though never 0% for some or 100% for not quite all.
    fn figure(&self, number: f64) -> String {
        match (number * 100.0).round() {
            _ if self.measure.format != NumberFormat::Percent && number < 1e4 => self.measure.format.full(number),
            _ if self.measure.format != NumberFormat::Percent => self.measure.format.compact(number),
            0.0 if number > 0.0 => "<1%".to_owned(),
            100.0 if number < 1.0 => ">99%".to_owned(),
            whole => format!("{whole}%"),
        }
    }

    pub fn draw(&self, scene: &mut Scene) {
        let all = || self.cells.values().flatten();
        let Some(last) = all().map(|(since, _)| *since).max() else { return scene.say("No rows to show") };
        let (size, noun, columns) = (scene.size, self.grain.noun(), f32::from(last) + 1.0);
        scene.series = 1;
        if scene.is_too_small() {
            scene.unlabelled = self.cells.len();
            return;
        }
        let top = KEY_ROW + HEAD;
        let height = ((size.height - top) / self.cells.len() as f32).min(TALLEST_ROW);
        let mut plot = Bounds::at((0.0, top), size.width, height * self.cells.len() as f32);
        let cohorts: Vec<String> = self.cells.keys().map(|first| self.periods.label(&Value::Date(*first))).collect();
        let names = down(&cohorts, plot, size.width * 0.3);
        plot.left = names.width + GAP;
        let width = ((size.width - 3.0 - plot.left) / columns).min(WIDEST_COLUMN);
        plot.right = plot.left + width * columns;
        scene.labels.extend(names.labels);
        let ages = across(&(0..=last).map(|since| since.to_string()).collect::<Vec<_>>(), plot).labels;
        scene.labels.extend(ages.into_iter().map(|label| Label { at: (label.at.0, top - HEAD / 2.0), ..label }));

        // The first period holds the whole cohort, and would leave the rest one pale shade.
        let range = 0.0..all().filter(|(since, _)| **since > 0).map(|(_, number)| *number).fold(0.0, f64::max);
        let heading = format!("{}s since the first", wording::capitalised(noun));
        if size.width - plot.left > LABEL.width(&heading) + 180.0 {
            draw_key(&range, &self.measure.format, scene);
        }
        scene.offer([Label::new(heading, (plot.left, 7.0), Align::Start)]);

        let widest = LABEL.widest(all().filter(|(since, _)| **since > 0).map(|(_, number)| self.figure(*number)));
        let has_figures = height >= LINE + 1.0 && widest + 3.0 <= width;
        let seam = if width.min(height) > 6.0 { 1.0 } else { 0.0 };
        for (place, ((first, row), name)) in self.cells.iter().zip(&cohorts).enumerate() {
            for (since, number) in row {
                let corner = (plot.left + f32::from(*since) * width, top + place as f32 * height);
                let bounds = Bounds::at(corner, width - seam, height - seam);
                let centre = (bounds.left.midpoint(bounds.right), bounds.top.midpoint(bounds.bottom));
                let is_partial = self.is_partial(*first, *since);
                let paint = if *since == 0 { Paint::fill(Colour::Other).faded(FADED) } else { shade(*number, &range) };
                let paint = paint.rounded(2.0 * seam);
                let mut shapes = vec![bounds.painted(paint)];
                if is_partial && seam > 0.0 {
                    let edge = Paint { is_dotted: true, ..Paint::stroke(Colour::Muted, 1.0).rounded(2.0) };
                    shapes.push(Bounds::at((corner.0 + 0.5, corner.1 + 0.5), width - 2.0, height - 2.0).painted(edge));
                }
                if has_figures && LABEL.width(&self.figure(*number)) + 3.0 <= width {
                    let ink = if paint.opacity > DARK { Colour::On(0) } else { Colour::Text };
                    scene.labels.push(Label::new(self.figure(*number), centre, Align::Middle).set_in(LABEL, ink));
                }
                let age = if *since == 0 { format!("first {noun}") } else { wording::counted(*since, noun) + " later" };
                let value = self.measure.format.full(*number);
                let hit = Hit {
                    key: None,
                    keys: vec![(0, Value::Date(*first)), (1, Value::Int((*since).into()))],
                    title: format!("{name} · {age}{}", if is_partial { " (partial)" } else { "" }),
                    lines: vec![TooltipLine { label: self.measure.name.clone(), value, colour: None }],
                    anchor: centre,
                };
                let guides = vec![bounds.painted(Paint::stroke(Colour::Text, 1.5).rounded(2.0 * seam))];
                scene.add_hit(hit, Region { shapes, guides, is_selected: false });
            }
        }
    }
}

/// Rises by one from each period's start to the next, in any calendar.
fn serial(grain: Grain, start: NaiveDate) -> i32 {
    let (days, months) = (start.num_days_from_ce(), start.year() * 12 + start.month0() as i32);
    match grain {
        Grain::Day => days,
        Grain::Week => days.div_euclid(7),
        Grain::Month => months,
        Grain::Quarter => months.div_euclid(3),
        Grain::Year => months.div_euclid(12),
    }
}
