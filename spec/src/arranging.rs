//! Where the other widgets go when a person moves, resizes, adds or removes one.
//!
//! The grid is a stack of bands, which no widget crosses. A change reshapes only the bands that it touches, and the
//! rest go up or down whole.

mod band;

use self::band::{Band, Tile};
use crate::{Dashboard, GRID_COLUMNS, Layout, Placement, WidgetId};

impl Dashboard {
    /// The places that change when a widget is put at `wanted`, its own first.
    pub fn rearranged(&self, id: &WidgetId, wanted: Layout) -> Vec<Placement> {
        let Some(widget) = self.widget(id) else { return Vec::new() };
        let (from, (least_w, least_h)) = (widget.layout, widget.least_size());
        let w = wanted.w.clamp(least_w, GRID_COLUMNS);
        let wanted =
            Layout { x: wanted.x.min(GRID_COLUMNS - w), y: wanted.y.min(self.bottom()), w, h: wanted.h.max(least_h) };
        let mut bands = Band::all(self);
        if (wanted.w, wanted.h) == (from.w, from.h) {
            swapped(&mut bands, id, wanted).or_else(|| slid(&mut bands, id, wanted));
        } else {
            bands.iter_mut().for_each(|band| band.resize(id, wanted));
        }
        self.changes(bands, id)
    }

    /// For one as wide as the grid, which has no way to be put to one side: it narrows to join the row at `y`, around
    /// this column.
    pub fn put_beside(&self, id: &WidgetId, column: u32, y: u32) -> Vec<Placement> {
        let Some(own) = self.widget(id).map(|widget| widget.layout).filter(|own| !(own.y..own.bottom()).contains(&y))
        else {
            return Vec::new();
        };
        let (mut bands, half) = (Band::all(self), GRID_COLUMNS / 2);
        let x = column.saturating_sub(half / 2).min(half);
        slid(&mut bands, id, Layout { x, y: y.min(self.bottom()), w: half, ..own });
        self.changes(bands, id)
    }

    /// The places that change when a widget goes.
    pub fn closed_over(&self, id: &WidgetId) -> Vec<Placement> {
        let mut bands = Band::all(self);
        bands.iter_mut().for_each(|band| drop(band.take(id)));
        self.changes(bands, id)
    }

    /// The highest free place of this size.
    pub fn room_for(&self, w: u32, h: u32) -> Layout {
        let taken: Vec<Layout> = self.widgets.iter().map(|widget| widget.layout).collect();
        let places = (0..=GRID_COLUMNS.saturating_sub(w)).map(|x| Layout { x, y: 0, w, h }.clear_of(&taken));
        places.min_by_key(|place| place.y).unwrap_or(Layout { x: 0, y: self.bottom(), w, h })
    }

    fn changes(&self, bands: Vec<Band>, first: &WidgetId) -> Vec<Placement> {
        let (mut places, mut top) = (Vec::new(), 0);
        for band in bands {
            let height = band.height();
            let place = |Tile { id, layout, .. }| Placement { id, layout: Layout { y: top + layout.y, ..layout } };
            places.extend(band.tiles.into_iter().map(place));
            top += height;
        }
        places.retain(|place| self.widget(&place.id).is_some_and(|widget| widget.layout != place.layout));
        places.sort_by_key(|place| place.id != *first);
        places
    }
}

/// With one of its own size that lies just there, if there is one.
fn swapped(bands: &mut [Band], id: &WidgetId, wanted: Layout) -> Option<()> {
    let (source, own) = find(bands, |_, tile| tile.id == *id)?;
    let is_beneath = |band: &Band, other: &Tile| {
        let place = other.layout;
        other.id != *id
            && (place.w, place.h) == (wanted.w, wanted.h)
            && place.x.abs_diff(wanted.x) * 4 <= place.w
            && (band.top + place.y).abs_diff(wanted.y) * 2 < place.h
    };
    let (target, other) = find(bands, is_beneath)?;
    let (first, second) = (bands[source].tiles[own].clone(), bands[target].tiles[other].clone());
    bands[target].tiles[other] = Tile { layout: second.layout, ..first.clone() };
    bands[source].tiles[own] = Tile { layout: first.layout, ..second };
    Some(())
}

/// It joins the band in whose upper half it is put, if there is room, or else has a band of its own.
fn slid(bands: &mut Vec<Band>, id: &WidgetId, wanted: Layout) -> Option<()> {
    let (source, own) = find(bands, |_, tile| tile.id == *id)?;
    let target = bands.iter().rposition(|band| band.top <= wanted.y).unwrap_or(0);
    let (row, was_full) = (wanted.y.saturating_sub(bands[target].top), bands[source].is_full());
    let is_level = row * 2 < bands[target].height();
    let mut tile = Tile { layout: Layout { y: row, ..wanted }, ..bands[source].tiles[own].clone() };
    if target == source && is_level {
        let mut band = bands[source].clone();
        band.tiles.remove(own);
        return band.admit(tile).then(|| bands[source] = band);
    }
    bands[source].take(id);
    if !(is_level && bands[target].admit(tile.clone())) {
        tile.layout =
            if was_full { Layout { x: 0, y: 0, w: GRID_COLUMNS, ..wanted } } else { Layout { y: 0, ..wanted } };
        let place = if is_level && target < source { target } else { target + 1 };
        bands.insert(place, Band { top: wanted.y, tiles: vec![tile] });
    }
    Some(())
}

/// A band, and a place in it.
fn find(bands: &[Band], test: impl Fn(&Band, &Tile) -> bool) -> Option<(usize, usize)> {
    bands.iter().enumerate().find_map(|(at, band)| Some((at, band.tiles.iter().position(|tile| test(band, tile))?)))
}
