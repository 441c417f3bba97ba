//! What surrounds a plot in its card: the room it has, its caption, its legend and its footnote.

use std::collections::{BTreeMap, BTreeSet};

use chalkline_spec::{Aim, GRID_COLUMNS, GRID_GAP_PX, GRID_ROW_PX, Kind, Layout, Sort, Table, Value, Widget, wording};

use crate::chart::Chart;
use crate::kinds::{Drawer, combo, drawer, treemap};
use crate::points::Points;
use crate::shape::{Bounds, Point};
use crate::text::Font;
use crate::triangle::Triangle;
use crate::{Colour, Size, digits, forecast, measure, pivot};

pub(crate) const GRID_WIDTH: f32 = 980.0;
/// Each one's width, and that of the grid beside the conversation. A narrower grid has one card to a row.
const SCREENS: [(u32, f32); 3] = [(1_440, GRID_WIDTH), (1_280, 820.0), (1_024, 634.0)];
/// The room beside a title for its check mark.
const MARK: f32 = 21.0;
const TITLE_LINE: f32 = 18.0;
/// A card's border and padding.
pub(crate) const INSET: f32 = 15.0;
pub(crate) const HEADER: f32 = 42.0;
pub(crate) const LEGEND_ROW: f32 = 22.0;
pub(crate) const LEGEND_FONT: Font = Font::regular(12.0);
/// From the left of a legend's swatch to its text.
pub(crate) const LEGEND_INDENT: f32 = 16.0;
const LEGEND_GAP: f32 = 14.0;

#[derive(Clone, Debug, PartialEq)]
pub struct LegendItem {
    pub label: String,
    pub colour: Colour,
}

pub(crate) fn card_bounds(layout: Layout) -> Bounds {
    let gap = GRID_GAP_PX as f32;
    let (column, row) = ((GRID_WIDTH + gap) / GRID_COLUMNS as f32, GRID_ROW_PX as f32 + gap);
    Bounds::at(
        (layout.x as f32 * column, layout.y as f32 * row),
        layout.w as f32 * column - gap,
        layout.h as f32 * row - gap,
    )
}

/// The room for the plot in this widget's card, on a grid 980 pixels wide.
pub fn plot_size(widget: &Widget, table: &Table) -> Size {
    plot_size_on(GRID_WIDTH, widget, table)
}

/// The room that it has on each of some usual screens, with the screen's width. A long title there takes a second line.
pub fn plot_sizes(widget: &Widget, table: &Table) -> [(u32, Size); 3] {
    SCREENS.map(|(screen, grid)| {
        let size = plot_size_on(grid, widget, table);
        let is_wrapped = Font::strong(13.5).width(&widget.title) > size.width - MARK;
        (screen, Size { height: (size.height - if is_wrapped { TITLE_LINE } else { 0.0 }).max(0.0), ..size })
    })
}

fn plot_size_on(grid_width: f32, widget: &Widget, table: &Table) -> Size {
    let (card, gap) = (card_bounds(widget.layout), GRID_GAP_PX as f32);
    let width = ((card.width() + gap) * (grid_width + gap) / (GRID_WIDTH + gap) - gap - 2.0 * INSET).max(0.0);
    let legend = flow(&legend(widget, table), width).last().map_or(0.0, |(_, top)| top + LEGEND_ROW);
    Size { width, height: (card.height() - 2.0 * INSET - HEADER - legend).max(0.0) }
}

/// The top left of each item, when they wrap in this width.
pub(crate) fn flow(items: &[LegendItem], width: f32) -> Vec<Point> {
    let (mut x, mut y) = (0.0, 0.0);
    let place = |item: &LegendItem| {
        let length = LEGEND_INDENT + LEGEND_FONT.width(&item.label);
        if x > 0.0 && x + length > width {
            (x, y) = (0.0, y + LEGEND_ROW);
        }
        let at = (x, y);
        x += length + LEGEND_GAP;
        at
    };
    items.iter().map(place).collect()
}

/// Names the series, where there are several or a second dimension makes them. Those past the palette's end share
/// one grey item. A pie has none, because it names its own slices.
pub fn legend(widget: &Widget, table: &Table) -> Vec<LegendItem> {
    if widget.restated(table).is_some() {
        return Vec::new();
    }
    let mut items = Points::of(widget, table).map_or_else(|| series_items(widget, table), |points| points.legend());
    items.extend(forecast::legend(widget, table));
    let grey = items.iter().filter(|item| item.colour == Colour::Other).count();
    if grey > 1 {
        items.retain(|item| item.colour != Colour::Other);
        items.push(LegendItem { label: format!("{} more", wording::number(grey as u64)), colour: Colour::Other });
    }
    items
}

fn series_items(widget: &Widget, table: &Table) -> Vec<LegendItem> {
    let Some(chart) = Chart::of(widget, table, &[]).filter(|chart| !chart.groups.is_empty()) else { return Vec::new() };
    if widget.kind == Kind::Treemap {
        let groups = treemap::coloured(&chart).into_iter().filter(|_| widget.query.dimensions.len() > 1);
        return groups.map(|(group, colour)| LegendItem { label: group.name.clone(), colour }).collect();
    }
    let mut series = if widget.has_panels() { chart.panel(chart.series[0].split).series } else { chart.series.clone() };
    let is_listed = widget.query.listed_under(widget.kind).is_some();
    if widget.kind == Kind::Heatmap || is_listed || matches!(series.as_slice(), [only] if only.split.is_none()) {
        series.clear();
    }
    if widget.kind == Kind::Combo && combo::has_second_axis(&chart) {
        series[1].name += " (right axis)";
    }
    let references = chart.references().map(|line| LegendItem {
        label: format!("{} {}", line.label, widget.query.measures[0].format.full(line.value)),
        colour: Colour::Text,
    });
    series
        .into_iter()
        .map(|series| LegendItem { label: series.name, colour: series.colour })
        .chain(references)
        .collect()
}

/// Says what the widget folds, cuts off or has no place for.
pub fn footnote(widget: &Widget, table: &Table) -> Option<String> {
    let folds = (0..widget.query.dimensions.len()).filter_map(|place| fold_note(widget, table, place));
    let notes: Vec<String> = folds
        .chain(limit_note(widget, table))
        .chain(undrawn_notes(widget, table))
        .chain(change_note(widget, table))
        .chain(tie_note(widget, table))
        .chain(forecast::note(widget, table))
        .chain(goal_notes(widget))
        .collect();
    (!notes.is_empty()).then(|| notes.join(" · "))
}

/// What the marks in a table's cells stand for.
fn goal_notes(widget: &Widget) -> impl Iterator<Item = String> {
    let goals = widget.style.goals.iter().filter(|_| widget.kind == Kind::Table);
    goals.filter_map(|goal| {
        let measure = widget.query.measures.iter().find(|measure| measure.name == goal.measure)?;
        let target = match &goal.target {
            Aim::Number(number) => measure.format.exact(*number),
            Aim::Measure(name) => wording::phrase(name),
        };
        let (bound, margin) =
            (if goal.lower_is_better { "at most" } else { "at least" }, (goal.margin * 1e3).round() / 10.0);
        let near = match goal.target {
            Aim::Number(number) => {
                let reach = goal.margin * number.abs() * if goal.lower_is_better { 1.0 } else { -1.0 };
                format!("as far as {}", measure.format.full(number + reach))
            }
            Aim::Measure(_) => format!("within {margin}% of that"),
        };
        Some(format!("{}: ✓ {bound} {target}, ! {near}, ✗ further off", measure.name))
    })
}

fn change_note(widget: &Widget, table: &Table) -> Option<String> {
    let measures = (widget.query.dimensions.len()..).zip(&widget.query.measures);
    let changes: Vec<usize> = measures.filter(|(_, one)| measure::is_change(one)).map(|(place, _)| place).collect();
    let is_compared = |row: &&Vec<Value>| changes.iter().any(|&place| row.get(place).is_some_and(|it| !it.is_null()));
    let has_partial = table.rows.iter().filter(is_compared).any(|row| table.partial.contains(&row[0]));
    has_partial.then(|| "A partial period is compared with the same days of the earlier one".to_owned())
}

/// More rows than "top 3" promises would look like a fault.
fn tie_note(widget: &Widget, table: &Table) -> Option<String> {
    let top = widget.query.top?;
    let mut sizes = BTreeMap::<Vec<&Value>, u32>::new();
    for row in &table.rows {
        *sizes.entry(top.within.iter().filter_map(|place| row.get(place)).collect()).or_default() += 1;
    }
    sizes.values().any(|size| *size > top.keep).then(|| "With ties for the last place".to_owned())
}

fn fold_note(widget: &Widget, table: &Table, place: usize) -> Option<String> {
    let keys: BTreeSet<&Value> = table.rows.iter().filter_map(|row| row.get(place)).collect();
    let folded = keys.iter().find_map(|key| if let Value::Other(count) = key { Some(*count) } else { None })?;
    let fold = widget.query.folds.iter().chain(&widget.style.folds).filter(|fold| fold.dimension == place);
    // A limit can hide some of the kept keys, so the fold itself knows best how many there are.
    let kept = fold.map(|fold| u64::from(fold.keep)).min().unwrap_or(keys.len() as u64 - 1);
    let end = if widget.query.sort == Sort::Smallest { "Bottom" } else { "Top" };
    let note = format!(
        "{end} {} of {}, the rest as Other",
        wording::number(kept),
        wording::number(kept.saturating_add(folded))
    );
    Some(match widget.query.dimensions.as_slice() {
        [_] => note,
        _ => format!("{}: {}{}", widget.key_heading(place), note[..1].to_lowercase(), &note[1..]),
    })
}

fn limit_note(widget: &Widget, table: &Table) -> Option<String> {
    let counts = format!("{} of {}", wording::number(table.rows.len() as u64), wording::number(table.groups));
    let is_asked_for = widget.query.limit.is_some_and(|limit| limit <= widget.most_rows());
    // A scatter plot has its own words for a cut that nobody asked for.
    (table.is_cut_short() && (is_asked_for || Points::of(widget, table).is_none())).then(|| match widget.query.sort {
        _ if !is_asked_for => format!("First {counts} rows"),
        _ if widget.query.top.is_some() || !widget.query.order.is_empty() => format!("First {counts}"),
        Sort::Largest => format!("Top {counts}"),
        Sort::Smallest => format!("Bottom {counts}"),
        Sort::KeysAscending => format!("First {counts}"),
        Sort::KeysDescending => format!("Last {counts}"),
    })
}

fn undrawn_notes(widget: &Widget, table: &Table) -> Vec<String> {
    if widget.kind == Kind::Pivot {
        return pivot::notes(widget, table);
    }
    if let Some(triangle) = Triangle::of(widget, table) {
        return Vec::from_iter(triangle.note());
    }
    if let Drawer::Own { notes, .. } = drawer(widget) {
        return notes(widget, table);
    }
    let chart = Chart::of(widget, table, &[]).filter(|_| widget.query.listed_under(widget.kind).is_none());
    let Some(chart) = chart else { return Vec::new() };
    let mut notes = Vec::new();
    for group in chart.left_out.iter().filter(|group| group.cells.iter().any(|cell| !cell.value.is_null())) {
        let name = if group.key.is_null() {
            format!("blank {}", column_words(widget, chart.dimension.column()))
        } else {
            group.name.clone()
        };
        notes.push(match (group.cells.as_slice(), chart.series.as_slice()) {
            ([cell], [series]) => format!("Not drawn: {name} ({})", digits::full(cell.value, &series.measure.format)),
            _ => format!("Not drawn: {name}"),
        });
    }
    let losses = chart.cells().filter(|cell| cell.number.is_some_and(|number| number < 0.0)).count();
    let marks = [(Kind::Pie, "slice"), (Kind::Treemap, "tile"), (Kind::Funnel, "bar")];
    if let Some((_, mark)) = marks.into_iter().find(|(kind, _)| *kind == widget.kind && losses > 0) {
        notes.push(format!("No {mark} for {}", wording::counted(losses, "negative value")));
    }
    if chart.wants_stretching() && !chart.is_stretched && !chart.groups.is_empty() {
        let why = if losses > 0 { "some values are negative" } else { "the values are not the parts of a whole" };
        notes.push(format!("Not stretched to 100%, because {why}"));
    }
    if widget.kind == Kind::Combo && chart.groups.iter().any(|group| group.is_partial) {
        notes.push("A pale bar is a partial period".to_owned());
    }
    notes
}

fn column_words(widget: &Widget, column: &str) -> String {
    if widget.style.labels.is_some() {
        wording::phrase(column.rsplit('.').next().unwrap_or(column))
    } else {
        column.to_owned()
    }
}
