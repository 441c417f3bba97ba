//! Where the other widgets go when a person moves, resizes, adds or removes one.

use crate::{Dashboard, GRID_COLUMNS, Layout, Placement, WidgetId};

impl Dashboard {
    /// The places that change when a widget is put at `wanted`. One of the same size that lies just there swaps with it,
    /// others in the way go beneath, and then everything rises as far as it can.
    pub fn rearranged(&self, id: &WidgetId, wanted: Layout) -> Vec<Placement> {
        let Some(moved) = self.widget(id) else { return Vec::new() };
        let (from, (least_w, least_h)) = (moved.layout, moved.kind.least_size());
        let w = wanted.w.clamp(least_w, GRID_COLUMNS);
        let wanted =
            Layout { x: wanted.x.min(GRID_COLUMNS - w), y: wanted.y.min(self.bottom()), w, h: wanted.h.max(least_h) };
        let mut places = self.places(id);
        let is_move = (wanted.w, wanted.h) == (from.w, from.h);
        let is_beneath = |other: &&mut Placement| {
            let place = other.layout;
            is_move
                && (place.w, place.h) == (from.w, from.h)
                && place.x.abs_diff(wanted.x) * 2 < place.w
                && place.y.abs_diff(wanted.y) * 2 < place.h
        };
        if let Some(other) = places.iter_mut().find(is_beneath) {
            let layout = std::mem::replace(&mut other.layout, from);
            places.push(Placement { id: id.clone(), layout });
            return self.changes(places);
        }
        // A widget that is dragged down passes the others once it is half way over them.
        let is_passed = |other: &Placement| {
            is_move
                && wanted.y > from.y
                && wanted.bottom() * 2 > other.layout.y * 2 + other.layout.h
                && other.layout.y >= from.bottom()
        };
        if !is_move {
            squeeze_neighbours(&mut places, from, wanted, self);
        }
        let (above, below): (Vec<_>, Vec<_>) = places
            .into_iter()
            .partition(|other| other.layout.y * 2 + other.layout.h <= wanted.y * 2 || is_passed(other));
        self.changes(risen([above, vec![Placement { id: id.clone(), layout: wanted }], below].concat()))
    }

    /// The places that change when a widget goes.
    pub fn closed_over(&self, id: &WidgetId) -> Vec<Placement> {
        self.changes(risen(self.places(id)))
    }

    /// The highest free place of this size.
    pub fn room_for(&self, w: u32, h: u32) -> Layout {
        let taken: Vec<Layout> = self.widgets.iter().map(|widget| widget.layout).collect();
        let places = (0..=GRID_COLUMNS.saturating_sub(w)).map(|x| Layout { x, y: 0, w, h }.clear_of(&taken));
        places.min_by_key(|place| place.y).unwrap_or(Layout { x: 0, y: self.bottom(), w, h })
    }

    /// Of all but one, in reading order.
    fn places(&self, except: &WidgetId) -> Vec<Placement> {
        let others = self.widgets.iter().filter(|widget| widget.id != *except);
        let mut places: Vec<Placement> =
            others.map(|widget| Placement { id: widget.id.clone(), layout: widget.layout }).collect();
        places.sort_by_key(|place| (place.layout.y, place.layout.x));
        places
    }

    fn changes(&self, mut places: Vec<Placement>) -> Vec<Placement> {
        places.retain(|place| self.widget(&place.id).is_some_and(|widget| widget.layout != place.layout));
        places
    }
}

/// A neighbour that shares the edge being pulled keeps to it, while it has room.
fn squeeze_neighbours(places: &mut [Placement], from: Layout, wanted: Layout, dashboard: &Dashboard) {
    for Placement { id, layout } in places {
        let least = dashboard.widget(id).map_or(1, |widget| widget.kind.least_size().0);
        if (layout.x, layout.y) == (from.right(), from.y) && layout.right() >= wanted.right() + least {
            *layout = Layout { x: wanted.right(), w: layout.right() - wanted.right(), ..*layout };
        }
    }
}

/// Each in turn rests beneath the earlier ones that share its columns.
fn risen(mut places: Vec<Placement>) -> Vec<Placement> {
    let mut depths = [0; GRID_COLUMNS as usize];
    for Placement { layout, .. } in &mut places {
        let columns = depths.iter_mut().skip(layout.x as usize).take(layout.w as usize).collect::<Vec<_>>();
        layout.y = columns.iter().map(|depth| **depth).max().unwrap_or(0);
        columns.into_iter().for_each(|depth| *depth = layout.bottom());
    }
    places
}
