//! Keeps widgets in full rows on the grid, moving as few as it can.

use chalkline_spec::{
    Dashboard, GRID_COLUMNS, GRID_GAP_PX, GRID_ROW_PX, Kind, Layout, Orientation, Statement, Widget, WidgetId,
};

use super::chart::{BARS, UNPLACED};
use crate::builtin::english::cue::End;

const FIGURE_HEIGHT: u32 = 2;
const CHART_HEIGHT: u32 = 5;
const FIGURES_IN_A_ROW: usize = 6;
const TABLE_LINE_PX: u32 = 29;
const WIDE: u32 = 8;

fn is_placed(widget: &Widget) -> bool {
    widget.layout != UNPLACED
}

fn height(widget: &Widget) -> u32 {
    let bars =
        widget.query.limit.filter(|_| widget.kind == Kind::Bar && widget.style.orientation == Orientation::Horizontal);
    match (widget.kind, bars) {
        (Kind::Kpi, _) => FIGURE_HEIGHT,
        _ if widget.is_heading() => 1,
        (Kind::Text, _) if widget.has_numbers() => {
            let is_long = |it: &Statement| {
                matches!(it, Statement::Figures { all_dates: Some(_), .. } | Statement::Coverage { .. })
            };
            3 + u32::from(widget.style.summary.iter().any(is_long))
        }
        (Kind::Map, _) => CHART_HEIGHT + 1,
        (Kind::Text, _) => 2 + (widget.style.text.lines().count() + widget.style.text.len() / 140).min(30) as u32 / 3,
        (Kind::Table, _) if let Some(rows @ 7..=15) = widget.query.limit => {
            2 + (rows + u32::from(widget.style.totals)).div_ceil(2)
        }
        (_, Some(bars)) if bars > BARS + 1 => 2 + (bars.min(50) * 2).div_ceil(5),
        _ => CHART_HEIGHT,
    }
}

/// The widgets level with `place` from left to right, unless one of them was sized by hand to stick out of the row.
fn row(dashboard: &Dashboard, place: Layout) -> Option<Vec<usize>> {
    let band = Layout { x: 0, w: GRID_COLUMNS, ..place };
    let layout = |index: &usize| dashboard.widgets[*index].layout;
    let mut row: Vec<usize> = (0..dashboard.widgets.len()).filter(|index| layout(index).overlaps(band)).collect();
    row.sort_by_key(|index| layout(index).x);
    row.iter().map(layout).all(|other| (other.y, other.h) == (place.y, place.h)).then_some(row)
}

/// Shares the full width evenly.
fn spread(dashboard: &mut Dashboard, row: &[usize], y: u32, h: u32) {
    let edge = |position: usize| (position as u32 * GRID_COLUMNS).div_ceil(row.len() as u32);
    for (position, index) in row.iter().enumerate() {
        dashboard.widgets[*index].layout = Layout { x: edge(position), y, w: edge(position + 1) - edge(position), h };
    }
}

fn shift(dashboard: &mut Dashboard, from: u32, rows: i32) {
    for widget in dashboard.widgets.iter_mut().filter(|widget| is_placed(widget) && widget.layout.y >= from) {
        widget.layout.y = widget.layout.y.saturating_add_signed(rows);
    }
}

/// Starts an empty grid with six figures in two rows, where one row would cut their titles short.
pub fn figures_in_threes(dashboard: &mut Dashboard) {
    let figures: Vec<usize> =
        (0..dashboard.widgets.len()).filter(|it| dashboard.widgets[*it].kind == Kind::Kpi).collect();
    for (row, three) in (0..).zip(figures.chunks(3)).filter(|_| figures.len() == FIGURES_IN_A_ROW) {
        spread(dashboard, three, row * FIGURE_HEIGHT, FIGURE_HEIGHT);
    }
}

/// Takes a widget off the grid and closes the gap. [`place`] puts it back.
pub fn lift(dashboard: &mut Dashboard, id: &WidgetId) {
    let Some(widget) = dashboard.widget_mut(id).filter(|widget| is_placed(widget)) else { return };
    let gap = std::mem::replace(&mut widget.layout, UNPLACED);
    match row(dashboard, gap) {
        Some(row) if row.is_empty() => shift(dashboard, gap.bottom(), -(gap.h as i32)),
        Some(row) => spread(dashboard, &row, gap.y, gap.h),
        None => {}
    }
}

pub fn remove(dashboard: &mut Dashboard, id: &WidgetId) {
    lift(dashboard, id);
    dashboard.widgets.retain(|widget| widget.id != *id);
}

/// Moves a widget to a row of its own at one end or, for a figure, to the front of the figures at the top.
pub fn move_to(dashboard: &mut Dashboard, id: &WidgetId, end: End) {
    place(dashboard);
    let Some(index) = dashboard.widgets.iter().position(|widget| widget.id == *id) else { return };
    let h = dashboard.widgets[index].layout.h;
    lift(dashboard, id);
    let figures =
        figure_row(dashboard).filter(|(row, place)| place.y == 0 && place.h == h && row.len() < FIGURES_IN_A_ROW);
    match (end, figures) {
        (End::Low, _) => spread(dashboard, &[index], dashboard.bottom(), h),
        (End::High, Some((row, _))) => spread(dashboard, &[vec![index], row].concat(), 0, h),
        (End::High, None) => {
            shift(dashboard, 0, h as i32);
            spread(dashboard, &[index], 0, h);
        }
    }
}

/// Moves a widget to a row of its own, just above a row of the grid.
pub fn move_above(dashboard: &mut Dashboard, id: &WidgetId, y: impl Fn(&Dashboard) -> u32) {
    let Some(index) = dashboard.widgets.iter().position(|widget| widget.id == *id) else { return };
    let h = Some(&dashboard.widgets[index])
        .filter(|it| is_placed(it))
        .map_or_else(|| height(&dashboard.widgets[index]), |it| it.layout.h);
    lift(dashboard, id);
    let y = y(dashboard);
    shift(dashboard, y, h as i32);
    spread(dashboard, &[index], y, h);
}

/// Makes a table's row of the grid tall enough for so many lines, with its headings and its notes.
pub fn fit_lines(dashboard: &mut Dashboard, id: &WidgetId, lines: u32) {
    let Some(place) = dashboard.widget(id).map(|widget| widget.layout) else { return };
    let Some(row) = row(dashboard, place) else { return };
    let needed = (lines * TABLE_LINE_PX + 128).div_ceil(GRID_ROW_PX + GRID_GAP_PX);
    let h = if row.len() > 1 { needed.max(place.h) } else { needed.max(3) };
    shift(dashboard, place.bottom(), h as i32 - place.h as i32);
    row.into_iter().for_each(|index| dashboard.widgets[index].layout.h = h);
}

/// The lowest row that holds only headline figures.
fn figure_row(dashboard: &Dashboard) -> Option<(Vec<usize>, Layout)> {
    let figures = dashboard.widgets.iter().filter(|widget| widget.kind == Kind::Kpi && is_placed(widget));
    let place = figures.map(|widget| widget.layout).max_by_key(|layout| layout.y)?;
    let row = row(dashboard, place)?;
    row.iter().all(|index| dashboard.widgets[*index].kind == Kind::Kpi).then_some((row, place))
}

/// Places every widget that has no place: figures with the other figures, and charts at the bottom.
pub fn place(dashboard: &mut Dashboard) {
    let waiting = (0..dashboard.widgets.len()).filter(|index| !is_placed(&dashboard.widgets[*index]));
    let (figures, mut charts): (Vec<usize>, Vec<usize>) =
        waiting.partition(|index| dashboard.widgets[*index].kind == Kind::Kpi);
    match figure_row(dashboard) {
        _ if figures.is_empty() => {}
        Some((row, place)) if row.len() + figures.len() <= FIGURES_IN_A_ROW => {
            spread(dashboard, &[row, figures].concat(), place.y, place.h)
        }
        above => {
            let top = above.map_or(0, |(_, place)| place.bottom());
            let rows = figures.len().div_ceil(FIGURES_IN_A_ROW);
            for row in figures.chunks(figures.len().div_ceil(rows)).rev() {
                shift(dashboard, top, FIGURE_HEIGHT as i32);
                spread(dashboard, row, top, FIGURE_HEIGHT);
            }
        }
    }

    // A summary goes beneath the figures that it speaks of.
    for summary in
        charts.extract_if(.., |index| !dashboard.widgets[*index].style.summary.is_empty()).collect::<Vec<_>>()
    {
        let top = figure_row(dashboard).map_or(0, |(_, place)| place.bottom());
        let h = height(&dashboard.widgets[summary]);
        shift(dashboard, top, h as i32);
        spread(dashboard, &[summary], top, h);
    }

    // One newcomer shares the last row with a chart that has it alone.
    let last = dashboard
        .widgets
        .iter()
        .position(|widget| widget.layout.w == GRID_COLUMNS && widget.layout.bottom() == dashboard.bottom());
    if let Some(last) = last.filter(|last| {
        charts.len() == 1
            && dashboard.widgets[charts[0]].kind != Kind::Text
            && dashboard.widgets[*last].layout.h == height(&dashboard.widgets[charts[0]])
            && dashboard.widgets[*last].query.measures.len() < 4
            && [*last, charts[0]].iter().all(|index| !dashboard.widgets[*index].lists_rows())
    }) {
        let Layout { y, h, .. } = dashboard.widgets[last].layout;
        return spread(dashboard, &[last, charts[0]], y, h);
    }
    charts.sort_by_key(|index| dashboard.widgets[*index].kind == Kind::Table);
    let needs_full_row = |index: &usize| {
        let widget = &dashboard.widgets[*index];
        widget.kind == Kind::Text
            || widget.lists_rows()
            || widget.kind == Kind::Table && widget.query.measures.len() > 2
    };
    let (wide, charts): (Vec<usize>, Vec<usize>) = charts.into_iter().partition(needs_full_row);
    let mut rest = charts.as_slice();
    while !rest.is_empty() {
        let kinds: Vec<Kind> = rest.iter().map(|index| dashboard.widgets[*index].kind).collect();
        let is_compact = |kind: &Kind| matches!(kind, Kind::Bar | Kind::Pie | Kind::Histogram);
        let count = match &kinds[..] {
            [_] | [Kind::Table, ..] => 1,
            [_, _, _] if kinds.iter().all(is_compact) => 3,
            [..] => 2,
        };
        let (row, later) = rest.split_at(count);
        let h = row.iter().map(|index| height(&dashboard.widgets[*index])).max().unwrap_or(CHART_HEIGHT);
        spread(dashboard, row, dashboard.bottom(), h);
        if let ([trend, beside], [Kind::Line | Kind::Area, Kind::Bar | Kind::Pie, ..]) = (row, &kinds[..])
            && dashboard.widgets[*beside].query.limit.is_none()
        {
            // Its neighbour keeps room for its title.
            let wide = WIDE - (dashboard.widgets[*beside].title.chars().count().saturating_sub(13) as u32 / 10).min(2);
            dashboard.widgets[*trend].layout.w = wide;
            let layout = &mut dashboard.widgets[*beside].layout;
            (layout.x, layout.w) = (wide, GRID_COLUMNS - wide);
        }
        rest = later;
    }
    for index in wide {
        spread(dashboard, &[index], dashboard.bottom(), height(&dashboard.widgets[index]));
    }
}
