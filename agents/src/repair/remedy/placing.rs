//! Repairs to the layout. Other widgets at most move up or down.

use chalkline_spec::{Dashboard, Fault, GRID_COLUMNS, Kind, Layout, Operation, Placement, Widget};

use super::TALLEST;
use crate::review::layout::{empty_rows, first_fit, flaws, others, widened};

const CHART_SIZE: (u32, u32) = (6, 5);

pub(super) fn propose(widget: &Widget, fault: &Fault, built: &Dashboard) -> Option<(Vec<Operation>, String)> {
    // An earlier repair may have mended this one too.
    flaws(built).into_iter().find(|(flawed, found, _)| flawed.id == widget.id && found == fault)?;
    let (place, taken, title) = (widget.layout, others(widget, built), &widget.title);
    let rows = empty_rows(widget, built);
    let (layout, explanation) = if *fault == Fault::Duplicate {
        let removal = Operation::RemoveWidget { id: widget.id.clone() };
        return Some((vec![removal], format!("Remove “{title}”, which repeats another widget.")));
    } else if *fault == Fault::TooSmall {
        (enlarged(widget, &taken), format!("Give “{title}” room for its content."))
    } else if *fault == Fault::Misplaced {
        let (w, h) = widget.kind.least_size();
        let size = Layout { w: place.w.clamp(w, GRID_COLUMNS), h: place.h.clamp(h, TALLEST), ..place };
        (first_fit(size, &taken), format!("Move “{title}” to the first free place."))
    } else if rows == 0 {
        (widened(place, &taken), format!("Widen “{title}” over the gap beside it."))
    } else if taken.iter().all(|other| other.y < place.y) {
        (first_fit(place, &taken), format!("Move “{title}” up to the first free place."))
    } else {
        let placements = shifted(built, place.y, -i64::from(rows));
        return Some((vec![Operation::Arrange { placements }], format!("Close the empty rows above “{title}”.")));
    };
    Some((vec![resized(widget, layout, built)], explanation))
}

/// Puts a widget in a place. If it grows into others, every row beneath moves down together.
pub(super) fn resized(widget: &Widget, layout: Layout, built: &Dashboard) -> Operation {
    let is_blocked = others(widget, built).iter().any(|other| other.overlaps(layout));
    let growth = layout.bottom().saturating_sub(widget.layout.bottom());
    let mut placements = vec![Placement { id: widget.id.clone(), layout }];
    if is_blocked {
        placements.extend(shifted(built, widget.layout.bottom(), growth.into()));
    }
    Operation::Arrange { placements }
}

fn shifted(built: &Dashboard, from: u32, rows: i64) -> Vec<Placement> {
    let beneath = built.widgets.iter().filter(|widget| widget.layout.y >= from && widget.layout.is_on_grid());
    let moved = |widget: &Widget| {
        let y = (i64::from(widget.layout.y) + rows) as u32;
        Placement { id: widget.id.clone(), layout: Layout { y, ..widget.layout } }
    };
    beneath.map(moved).collect()
}

/// Where it is if the row has room, and else in the first free place.
fn enlarged(widget: &Widget, taken: &[Layout]) -> Layout {
    let (place, least) = (widget.layout, widget.kind.least_size());
    let (w, h) = if widget.kind == Kind::Kpi { least } else { CHART_SIZE };
    let h = if place.h < least.1 { h } else { place.h };
    let room = if place.w < least.0 { widened(place, taken) } else { place };
    if room.w >= least.0 { Layout { h, ..room } } else { first_fit(Layout { w, h, ..place }, taken) }
}
