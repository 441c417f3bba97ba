use async_trait::async_trait;
use chalkline_spec::wording::counted;
use chalkline_spec::{Dashboard, Fault, GRID_COLUMNS, Layout, Reviewer, Widget};

use super::{Case, Check, Doubts};

/// A narrower gap reads as a margin.
const NARROWEST_HOLE: u32 = 3;

/// Looks at how the widgets share the grid.
pub(super) struct Arrangement;

#[async_trait]
impl Check for Arrangement {
    fn reviewer(&self) -> Reviewer {
        Reviewer::Layout
    }

    async fn run(&self, case: &Case<'_>, doubts: &mut Doubts) -> String {
        // How a person has arranged their own widgets is no failure of a later request.
        let is_answerable = |widget: &Widget| case.is_audit() || case.adds(&widget.id);
        for (widget, fault, why) in flaws(case.built).into_iter().filter(|(widget, ..)| is_answerable(widget)) {
            doubts.fail(Some(&widget.id), fault, format!("{}: {why}", widget.title));
        }
        match case.built.widgets.iter().filter(|widget| is_answerable(widget)).count() {
            0 => "No widget was added".to_owned(),
            placed => format!("{} placed without overlap, hole or repeat", counted(placed, "widget")),
        }
    }
}

pub(crate) fn flaws(dashboard: &Dashboard) -> Vec<(&Widget, Fault, String)> {
    let each = |flaw: fn(&Widget, &Dashboard) -> Option<(Fault, String)>| -> Vec<_> {
        let found = |widget| flaw(widget, dashboard).map(|(fault, why)| (widget, fault, why));
        dashboard.widgets.iter().filter_map(found).collect()
    };
    // A misplaced widget leaves a hole behind, which is no second fault.
    [misplacement, empty_rows_above, hole_beside]
        .into_iter()
        .map(each)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

pub(crate) fn others(widget: &Widget, dashboard: &Dashboard) -> Vec<Layout> {
    let others = dashboard.widgets.iter().filter(|other| other.id != widget.id);
    others.map(|other| other.layout).filter(|layout| layout.is_on_grid()).collect()
}

/// The highest free place of this size.
pub(crate) fn first_fit(size: Layout, taken: &[Layout]) -> Layout {
    let places = (0..=GRID_COLUMNS.saturating_sub(size.w)).map(|x| Layout { x, y: 0, ..size }.clear_of(taken));
    places.min_by_key(|place| place.y).unwrap_or(size)
}

/// The place, widened over the free columns on both sides.
pub(crate) fn widened(place: Layout, taken: &[Layout]) -> Layout {
    let level = || taken.iter().filter(|other| other.overlaps(Layout { x: 0, w: GRID_COLUMNS, ..place }));
    let x = level().map(|other| other.right()).filter(|right| *right <= place.x).max().unwrap_or(0);
    let right = level().map(|other| other.x).filter(|left| *left >= place.right()).min().unwrap_or(GRID_COLUMNS);
    Layout { x, w: right - x, ..place }
}

/// How many wholly empty rows lie just above the widget.
pub(crate) fn empty_rows(widget: &Widget, dashboard: &Dashboard) -> u32 {
    let above = others(widget, dashboard).into_iter().filter(|other| other.y < widget.layout.y);
    widget.layout.y.saturating_sub(above.map(Layout::bottom).max().unwrap_or(0))
}

fn misplacement(widget: &Widget, dashboard: &Dashboard) -> Option<(Fault, String)> {
    let place = widget.layout;
    let position = |one: &Widget| dashboard.widgets.iter().position(|other| other.id == one.id);
    let is_twin = |other: &&Widget| {
        let is_in_the_same_order = (other.query.sort, &other.query.order) == (widget.query.sort, &widget.query.order);
        !widget.is_heading() && other.means_the_same(widget) && is_in_the_same_order && other.style == widget.style
    };
    if let Some(twin) = dashboard.widgets.iter().take(position(widget)?).find(is_twin) {
        return Some((Fault::Duplicate, format!("it shows the same as “{}”", twin.title)));
    }
    if !place.is_on_grid() {
        return Some((Fault::Misplaced, format!("it does not lie within the grid's {GRID_COLUMNS} columns")));
    }
    // Of two that overlap, the one at fault is the one that has a free place highest up.
    let blame = |one: &Widget| (first_fit(one.layout, &others(one, dashboard)).y, std::cmp::Reverse(position(one)));
    let is_covered = |other: &&Widget| {
        other.id != widget.id && other.layout.is_on_grid() && other.layout.overlaps(place) && {
            let stays = |one: &Widget| first_fit(one.layout, &others(one, dashboard)) == one.layout;
            (stays(widget), blame(widget)) < (stays(other), blame(other))
        }
    };
    if let Some(other) = dashboard.widgets.iter().find(is_covered) {
        return Some((Fault::Misplaced, format!("it overlaps “{}”", other.title)));
    }
    let ((w, h), noun) = (widget.least_size(), widget.kind.noun());
    let why = format!("it is {} by {} cells, and any {noun} needs {w} by {h}", place.w, place.h);
    (place.w < w || place.h < h).then_some((Fault::TooSmall, why))
}

fn empty_rows_above(widget: &Widget, dashboard: &Dashboard) -> Option<(Fault, String)> {
    let is_first =
        others(widget, dashboard).iter().all(|other| other.y != widget.layout.y || other.x > widget.layout.x);
    let rows = empty_rows(widget, dashboard);
    (is_first && rows > 0).then(|| (Fault::Hole, format!("it has {} above it", counted(rows, "empty row"))))
}

/// The last row may end early.
fn hole_beside(widget: &Widget, dashboard: &Dashboard) -> Option<(Fault, String)> {
    let (place, taken) = (widget.layout, others(widget, dashboard));
    let room = widened(place, &taken);
    let is_enclosed = room.right() < GRID_COLUMNS || taken.iter().any(|other| other.y >= place.bottom());
    let before = if room.x == 0 { place.x } else { 0 };
    let gap = before.max(if is_enclosed { room.right() - place.right() } else { 0 });
    (gap >= NARROWEST_HOLE).then(|| (Fault::Hole, format!("it has {} beside it", counted(gap, "empty column"))))
}
