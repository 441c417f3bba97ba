//! Bars for the groups that a query keeps, listed under each key of one dimension: the top three in each region.
//! As series they would need a colour each, and leave most lanes empty.

use chalkline_spec::{Table, Value, Widget};

use crate::chart::{FADED, drawable};
use crate::digits::BLANK;
use crate::grid::pickable;
use crate::scene::Region;
use crate::shape::{Align, Bounds, Label, Outline, Paint, Shape};
use crate::text::{Font, LABEL};
use crate::{Colour, Hit, Scene, TooltipLine, measure};

const GAP: f32 = 7.0;
const HEADING: Font = Font::strong(LABEL.size);
const WIDEST_BAND: f32 = 34.0;
/// Between two lists, in bands.
const BREAK: f32 = 0.5;

pub(crate) struct Leaders<'a> {
    widget: &'a Widget,
    table: &'a Table,
    /// The place of the dimension whose keys head the lists.
    outer: usize,
    lists: Vec<(&'a Value, Vec<&'a [Value]>)>,
}

impl<'a> Leaders<'a> {
    pub fn of(widget: &'a Widget, table: &'a Table) -> Option<Self> {
        let query = &widget.query;
        let outer = query.listed_under(widget.kind)?;
        if query.measures.is_empty() || table.rows.iter().any(|row| row.len() != 2 + query.measures.len()) {
            return None;
        }
        let mut lists: Vec<(&Value, Vec<&[Value]>)> = Vec::new();
        for row in &table.rows {
            match lists.iter_mut().rfind(|(key, _)| **key == row[outer]) {
                Some((_, rows)) => rows.push(row),
                None => lists.push((&row[outer], vec![row])),
            }
        }
        for (_, rows) in lists.iter_mut().filter(|_| query.top.is_none() && query.order.is_empty()) {
            rows.sort_by(|a, b| a[2].is_null().cmp(&b[2].is_null()).then(b[2].cmp(&a[2])));
        }
        Some(Self { widget, table, outer, lists })
    }

    fn name(&self, place: usize, key: &Value) -> String {
        let is_partial = place == 0 && self.table.partial.contains(key);
        self.widget.query.dimensions[place].label(key) + if is_partial { " (partial)" } else { "" }
    }

    pub fn draw(&self, selected: &[Value], scene: &mut Scene) {
        let (rows, measures, size) = (&self.table.rows, &self.widget.query.measures, scene.size);
        if rows.is_empty() {
            return scene.say("No rows to show");
        }
        let band = (size.height / (rows.len() as f32 + BREAK * (self.lists.len() - 1) as f32)).min(WIDEST_BAND);
        let has_names = band >= LABEL.size + 0.5 && !scene.is_too_small();
        (scene.series, scene.unlabelled) = (1, if has_names { 0 } else { rows.len() });
        if scene.is_too_small() {
            return;
        }
        let reach = rows.iter().filter_map(|row| drawable(&row[2])).map(f64::abs).fold(0.0, f64::max);
        let figure =
            |row: &[Value]| drawable(&row[2]).map_or(BLANK.to_owned(), |it| measure::at_end(&measures[0], it, reach));
        let inner = |row: &[Value]| self.name(1 - self.outer, &row[1 - self.outer]);
        let headings =
            HEADING.widest(self.lists.iter().map(|(key, _)| self.name(self.outer, key))).min(size.width * 0.25);
        let [names, ends] = [
            LABEL.widest(rows.iter().map(|row| inner(row))).min(size.width * 0.6 - headings),
            LABEL.widest(rows.iter().map(|row| figure(row))).min(size.width * 0.2),
        ]
        .map(|width| if has_names { width } else { 0.0 });
        let left = headings + names + 3.0 * GAP;
        let room = (size.width - ends - GAP - left).max(0.0);

        let references = || self.widget.style.references.iter().filter_map(|line| drawable(&Value::Float(line.value)));
        let numbers = rows.iter().filter_map(|row| drawable(&row[2])).chain(references());
        let (low, high) = numbers.fold((0.0, 0.0), |(low, high), one| (one.min(low), one.max(high)));
        let x = |number: f64| left + if high > low { room * ((number - low) / (high - low)) as f32 } else { 0.0 };
        let mut top = 0.0;
        for (key, list) in &self.lists {
            if top > 0.0 {
                let rule = Bounds::at((0.0, f32::round(top - band * BREAK / 2.0)), size.width, 1.0);
                scene.shapes.push(rule.painted(Paint::fill(Colour::Grid)));
            }
            let heading = HEADING.shorten(&self.name(self.outer, key), headings + 0.5);
            let at = (0.0, top + band.max(LABEL.size) / 2.0);
            scene.offer([Label::new(heading, at, Align::Start).set_in(HEADING, Colour::Text)]);
            for row in list {
                let (number, middle) = (drawable(&row[2]).unwrap_or_default(), top + band / 2.0);
                let (from, to) = (x(number.min(0.0)), x(number.max(0.0)));
                let is_selected = selected.contains(&row[0]);
                let paint = Paint::fill(if number < 0.0 { Colour::Negative } else { Colour::Series(0) });
                let paint = paint.rounded(2.0).faded(if is_selected || selected.is_empty() { 1.0 } else { FADED });
                let shapes = vec![
                    Bounds::at((0.0, top), size.width, band).painted(Paint::CLEAR),
                    Bounds::at((from, top + band * 0.13), to - from, band * 0.74).painted(paint),
                ];
                if has_names {
                    let name = LABEL.shorten(&inner(row), names + 0.5);
                    scene.labels.push(Label::new(name, (left - GAP, middle), Align::End).set_in(LABEL, Colour::Text));
                    scene.offer([Label::new(figure(row), (to + GAP - 1.0, middle), Align::Start)]);
                }
                let lines = measures.iter().zip(&row[2..]).map(|(one, value)| TooltipLine {
                    label: one.name.clone(),
                    value: measure::full(one, value),
                    colour: None,
                });
                let hit = Hit {
                    key: pickable(row),
                    keys: row[..2].iter().cloned().enumerate().collect(),
                    title: format!("{} · {}", self.name(self.outer, key), inner(row)),
                    lines: lines.collect(),
                    anchor: (to, middle),
                };
                scene.add_hit(hit, Region { shapes, guides: Vec::new(), is_selected });
                top += band;
            }
            top += band * BREAK;
        }
        let line = |value: f64| Outline::Path(vec![(x(value), 0.0), (x(value), top - band * BREAK)]);
        scene.overlay.extend(references().map(|value| Shape { outline: line(value), paint: Paint::REFERENCE }));
    }
}
