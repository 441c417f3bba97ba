//! Tiles whose areas are their values, each as near to a square as its neighbours allow.

use chalkline_spec::PALETTE_SIZE;

use crate::chart::{Cell, Chart, Group};
use crate::shape::{Align, Bounds, Label, Paint};
use crate::text::{Font, LABEL, LINE};
use crate::{Colour, Hit, Scene, TooltipLine, digits, palette};

const NAME: Font = Font::strong(11.5);
const PADDING: f32 = 5.0;
/// In less room than this, a shortened name no longer names anything.
const SHORTEST_NAME: f32 = 32.0;

fn size(cell: &Cell) -> f64 {
    cell.number.unwrap_or_default().max(0.0)
}

fn group_size(group: &Group) -> f64 {
    group.cells.iter().map(size).sum()
}

/// The groups that have an area, largest first. Too many to tell apart by colour, they all have the same.
pub(crate) fn coloured<'a>(chart: &'a Chart) -> Vec<(&'a Group<'a>, Colour)> {
    let mut groups: Vec<&Group> = chart.groups.iter().filter(|group| group_size(group) > 0.0).collect();
    groups.sort_by(|a, b| a.is_other().cmp(&b.is_other()).then(group_size(b).total_cmp(&group_size(a))));
    let mut colours = palette::colours(chart.widget, &groups.iter().map(|group| group.key).collect::<Vec<_>>());
    let named = groups.iter().filter(|group| !group.is_other()).count();
    if named.max(chart.widget.style.colour_keys.len()) > PALETTE_SIZE && chart.widget.query.dimensions.len() == 1 {
        colours[..named].fill(Colour::Series(0));
    }
    groups.into_iter().zip(colours).collect()
}

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    scene.series = 1;
    let groups = coloured(chart);
    if groups.is_empty() {
        return scene.say("No value is above zero");
    }
    let whole = Bounds::at((0.0, 0.0), scene.size.width, scene.size.height);
    let sizes: Vec<f64> = groups.iter().map(|(group, _)| group_size(group)).collect();
    let (inner, measure) = (chart.widget.query.dimensions.get(1), &chart.widget.query.measures[0]);
    for ((group, colour), block) in groups.into_iter().zip(squarify(&sizes, whole)) {
        let mut cells: Vec<&Cell> = group.cells.iter().filter(|cell| size(cell) > 0.0).collect();
        cells.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let tiles = squarify(&cells.iter().map(|cell| size(cell)).collect::<Vec<_>>(), block);
        for (cell, tile) in cells.into_iter().zip(tiles) {
            let name = inner.map_or_else(|| group.name.clone(), |inner| inner.label(&cell.row[1]));
            let ink = if chart.opacity(group) < 1.0 { Colour::Text } else { colour.ink() };
            name_tile(&name, &measure.format.compact(size(cell)), tile, ink, scene);
            let hit = chart.hit(group, (tile.left.midpoint(tile.right), tile.top.midpoint(tile.bottom)));
            let value = digits::full(cell.value, &measure.format);
            let hit = Hit {
                keys: cell.row[..chart.widget.query.dimensions.len()].iter().cloned().enumerate().collect(),
                title: if inner.is_some() { format!("{} · {name}", hit.title) } else { hit.title },
                lines: vec![TooltipLine { label: measure.name.clone(), value, colour: None }],
                ..hit
            };
            let seam = (tile.width().min(tile.height()) / 4.0).min(1.5);
            let paint = Paint::fill(colour).edged(Colour::Surface, seam).rounded(2.0).faded(chart.opacity(group));
            scene.add_hit(hit, chart.region(group, vec![tile.painted(paint)], Vec::new()));
        }
    }
}

/// A tile too small for its name has only its tooltip.
fn name_tile(name: &str, value: &str, tile: Bounds, ink: Colour, scene: &mut Scene) {
    let room = tile.width() - 2.0 * PADDING;
    let rows = ((tile.height() - PADDING - 2.0) / LINE) as usize;
    if rows == 0 || room < NAME.width(name).min(SHORTEST_NAME) {
        return;
    }
    let names = if rows > 2 { NAME.wrap(name, room, 0.0) } else { vec![NAME.shorten(name, room)] };
    let value = (LABEL.width(value) <= room).then(|| (value.to_owned(), LABEL));
    for (row, (text, font)) in names.into_iter().map(|line| (line, NAME)).chain(value).take(rows).enumerate() {
        let at = (tile.left + PADDING, tile.top + PADDING + LINE * (row as f32 + 0.5));
        scene.labels.push(Label::new(text, at, Align::Start).set_in(font, ink));
    }
}

/// Lays strips along the shorter side of what is left, adding tiles to a strip while that makes its worst one squarer.
fn squarify(mut sizes: &[f64], mut room: Bounds) -> Vec<Bounds> {
    let mut tiles = Vec::new();
    while !sizes.is_empty() {
        let total: f64 = sizes.iter().sum();
        let is_wide = room.width() >= room.height();
        let (side, depth) = if is_wide { (room.height(), room.width()) } else { (room.width(), room.height()) };
        let worst = |count: usize| {
            let sum: f64 = sizes[..count].iter().sum();
            let thickness = f64::from(depth) * (sum / total);
            let aspects = sizes[..count].iter().map(|size| f64::from(side) * (size / sum) / thickness);
            aspects.map(|aspect| aspect.max(aspect.recip())).fold(0.0, f64::max)
        };
        let count = (1..sizes.len()).find(|count| worst(count + 1) >= worst(*count)).unwrap_or(sizes.len());
        let sum: f64 = sizes[..count].iter().sum();
        let (thickness, mut along) = (depth.max(0.0) * (sum / total) as f32, 0.0);
        for size in &sizes[..count] {
            let length = side.max(0.0) * (size / sum) as f32;
            tiles.push(if is_wide {
                Bounds::at((room.left, room.top + along), thickness, length)
            } else {
                Bounds::at((room.left + along, room.top), length, thickness)
            });
            along += length;
        }
        *if is_wide { &mut room.left } else { &mut room.top } += thickness;
        sizes = &sizes[count..];
    }
    tiles
}
