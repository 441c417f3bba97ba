//! A pie or a doughnut, with its slices named in a list beside it. A list has room for the thinnest slice.

use std::f64::consts::TAU;
use std::ops::Range;

use chalkline_spec::{NumberFormat, PALETTE_SIZE, wording};

use crate::chart::{Chart, Group};
use crate::digits::{self, BLANK};
use crate::palette;
use crate::plane::{Datum, Plane};
use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::{LABEL, LINE, fit_names};
use crate::{Colour, Scene, Size};

/// The hole's radius, where the ring's is 1.
const HOLE: f64 = 0.6;
const WIDEST_RING: f32 = 260.0;
const GAP: f32 = 16.0;
const SWATCH: f32 = 9.0;
const INDENT: f32 = SWATCH + 6.0;
const TALLEST_ROW: f32 = 23.0;

struct Slice<'a> {
    group: &'a Group<'a>,
    /// The part of the ring that it fills. A blank, a zero or a loss fills none.
    turn: f64,
    figure: String,
    colour: Colour,
    is_listed: bool,
}

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let slices = slices(chart, ((scene.size.height / LINE) as usize).max(2));
    let listed = || slices.iter().filter(|slice| slice.is_listed);
    scene.slices = slices.iter().filter(|slice| slice.turn > 0.0).count();
    scene.unlabelled = slices.len() - listed().count();
    let rest = (scene.unlabelled > 0).then(|| format!("{} more", wording::number(scene.unlabelled as u64)));

    let mut names: Vec<&str> = listed().map(|slice| slice.group.name.as_str()).collect();
    names.extend(rest.as_deref());
    let figures = LABEL.widest(listed().map(|slice| &slice.figure)) + 10.0;
    let (ring, list) = arrange(scene.size, INDENT + LABEL.widest(&names) + figures, names.len() as f32);
    let row_height = list.height() / names.len() as f32;
    let names = fit_names(&names, list.width() - INDENT - figures, false);
    let mut rows = names.into_iter().flatten().enumerate().map(|(index, name)| {
        (name, Bounds::at((list.left, list.top + index as f32 * row_height), list.width(), row_height))
    });

    let hole = if chart.widget.style.solid { 0.0 } else { HOLE };
    let plane = Plane::new(ring, -1.0..1.0, -1.0..1.0);
    // What a limit leaves out stays as an empty stretch of the ring.
    let filled: f64 = slices.iter().map(|slice| slice.turn).sum();
    if filled < 0.9999 {
        scene.shapes.extend(plane.polygon(sector(filled..1.0, hole), Paint::fill(Colour::Grid).faded(0.6)));
    }
    let mut start = 0.0;
    for slice in &slices {
        let paint = Paint::fill(slice.colour).faded(chart.opacity(slice.group));
        let mut shapes = Vec::new();
        if slice.turn > 0.0 {
            // A gap would swallow a thin slice, and would leave a seam in a whole ring.
            let has_gap = slice.turn as f32 * ring.width() > 1.0 && slice.turn < 0.9999;
            let paint = if has_gap { paint.edged(Colour::Surface, 1.5) } else { paint };
            shapes = plane.polygon(sector(start..start + slice.turn, hole), paint);
        }
        let mut anchor = plane.at(on_ring(start + slice.turn / 2.0, HOLE.midpoint(1.0)));
        if let Some((name, row)) = slice.is_listed.then(|| rows.next()).flatten() {
            let swatch = if slice.turn > 0.0 { paint } else { Paint::stroke(Colour::Other, 1.0) };
            list_row(scene, row, swatch, name, &slice.figure);
            // A slice too thin to point at is reached through its name.
            if slice.turn < 0.02 {
                shapes.push(row.painted(Paint::CLEAR));
                anchor = (row.left.midpoint(row.right), row.top);
            }
        }
        scene.add_hit(chart.hit(slice.group, anchor), chart.region(slice.group, shapes, Vec::new()));
        start += slice.turn;
    }
    if let Some((name, row)) = rows.next() {
        list_row(scene, row, Paint::fill(Colour::Other), name, "");
    }
}

fn slices<'a>(chart: &'a Chart, most_rows: usize) -> Vec<Slice<'a>> {
    let measure = &chart.widget.query.measures[0];
    let size = |group: &Group| group.total().max(0.0);
    let sum: f64 = chart.groups.iter().map(size).sum();
    // Averages and losses are not parts of a whole, so they are given as themselves and never as shares.
    // Distinct counts are parts only when no value falls in two slices, and then their shares add up to one.
    let shares: f64 = chart.cells().filter_map(|cell| digits::number(&cell.row[chart.share?])).sum();
    // A looked-up row can count in several slices too.
    let is_additive =
        measure.calculation.is_additive() && shares < 1.0 + 1e-9 && !crate::measure::is_from_zero(measure);
    let are_parts =
        (is_additive || (shares - 1.0).abs() < 1e-9) && chart.groups.iter().all(|group| group.total() >= 0.0);
    let share = |group: &Group| {
        let cell = group.cells.first().filter(|_| are_parts)?;
        match chart.share {
            Some(place) => digits::number(&cell.row[place]),
            None => cell.number.filter(|_| sum > 0.0 && !chart.table.is_cut_short()).map(|number| number / sum),
        }
    };
    let shown: f64 = chart.groups.iter().filter_map(share).sum();
    let filled = if chart.table.is_cut_short() && shown > 0.0 { shown.min(1.0) } else { 1.0 };

    // The largest slices get the colours, and one more can be told apart as the only grey one.
    let count = chart.groups.len();
    let is_other = |index: usize| chart.groups[index].is_other();
    let mut ranked: Vec<usize> = (0..count).collect();
    ranked.sort_by(|a, b| {
        is_other(*a).cmp(&is_other(*b)).then(size(&chart.groups[*b]).total_cmp(&size(&chart.groups[*a])))
    });
    let are_all_listed = count <= most_rows.min(PALETTE_SIZE + 1);
    ranked.truncate(if are_all_listed { PALETTE_SIZE } else { PALETTE_SIZE.min(most_rows - 1) });
    ranked.retain(|index| !is_other(*index));
    ranked.sort_unstable();

    let colours =
        palette::colours(chart.widget, &ranked.iter().map(|index| chart.groups[*index].key).collect::<Vec<_>>());
    let slice = |(index, group): (usize, &'a Group)| {
        let place = ranked.iter().position(|ranked| *ranked == index);
        let value = group.cells.first().and_then(|cell| digits::number(cell.value));
        let figure = share(group).map(percentage).or_else(|| value.map(|value| measure.format.compact(value)));
        Slice {
            group,
            turn: if sum > 0.0 { size(group) / sum * filled } else { 0.0 },
            figure: figure.unwrap_or_else(|| BLANK.to_owned()),
            colour: place.map_or(Colour::Other, |place| colours[place]),
            is_listed: are_all_listed || place.is_some(),
        }
    };
    chart.groups.iter().enumerate().map(slice).collect()
}

pub(crate) fn percentage(share: f64) -> String {
    if share > 0.0 && share < 0.001 { "<0.1%".to_owned() } else { NumberFormat::Percent.full(share) }
}

/// Places the ring and the list: side by side, or the list beneath where that leaves a larger ring.
fn arrange(size: Size, wanted_width: f32, rows: f32) -> (Bounds, Bounds) {
    let list_width = wanted_width.min(size.width * 0.58);
    let beside = (size.width - list_width - GAP).min(size.height - 8.0).clamp(1.0, WIDEST_RING);
    let short_list = rows * (LINE + 5.0);
    let above = (size.height - short_list - GAP).min(size.width).min(WIDEST_RING);
    let centred = |length: f32, room: f32| (room - length) / 2.0;
    if above > beside {
        let (top, width) = (centred(above + GAP + short_list, size.height), wanted_width.max(above).min(size.width));
        let list = Bounds::at((centred(width, size.width), top + above + GAP - 4.0), width, short_list);
        return (Bounds::at((centred(above, size.width), top + 2.0), above, above), list);
    }
    let gap = GAP + ((size.width - beside - GAP - wanted_width) / 3.0).clamp(0.0, GAP);
    let width = (wanted_width + 12.0).min(size.width - beside - gap);
    let (left, height) = (centred(beside + gap + width, size.width), (rows * TALLEST_ROW).min(size.height));
    let list = Bounds::at((left + beside + gap, centred(height, size.height)), width, height);
    (Bounds::at((left, centred(beside, size.height)), beside, beside), list)
}

fn list_row(scene: &mut Scene, row: Bounds, swatch: Paint, name: String, figure: &str) {
    let y = row.top.midpoint(row.bottom);
    scene.shapes.push(Bounds::at((row.left, y - SWATCH / 2.0), SWATCH, SWATCH).painted(swatch.rounded(2.0)));
    scene.unlabelled += usize::from(name == "…");
    scene.labels.push(Label::new(name, (row.left + INDENT, y), Align::Start).set_in(LABEL, Colour::Text));
    scene.labels.push(Label::new(figure, (row.right, y), Align::End));
}

/// Turns run clockwise from the top.
fn on_ring(turn: f64, radius: f64) -> Datum {
    let (sine, cosine) = (turn * TAU).sin_cos();
    (radius * sine, radius * cosine)
}

fn sector(turns: Range<f64>, hole: f64) -> Vec<Datum> {
    let length = turns.end - turns.start;
    let steps = (length * 120.0).ceil().max(1.0) as u32;
    let arc = |radius| {
        (0..=steps).map(move |step| on_ring(turns.start + length * f64::from(step) / f64::from(steps), radius))
    };
    arc(1.0).chain(arc(hole).rev()).collect()
}
