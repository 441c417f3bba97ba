//! A stretch of the grid from side to side. Most hold one row of widgets that are equally tall.

use crate::{Dashboard, GRID_COLUMNS, Layout, WidgetId};

#[derive(Clone)]
pub struct Band {
    /// Where it began before the change.
    pub top: u32,
    pub tiles: Vec<Tile>,
}

#[derive(Clone)]
pub struct Tile {
    pub id: WidgetId,
    /// From the top of its band.
    pub layout: Layout,
    pub least_width: u32,
    pub is_heading: bool,
}

impl Band {
    /// From the top down, each in reading order.
    pub fn all(dashboard: &Dashboard) -> Vec<Self> {
        let (mut widgets, mut bands) = (Vec::from_iter(&dashboard.widgets), Vec::<Self>::new());
        widgets.sort_by_key(|widget| (widget.layout.y, widget.layout.x));
        for widget in widgets {
            let Layout { y, w, .. } = widget.layout;
            let mut band =
                bands.pop_if(|band| y < band.top + band.height()).unwrap_or(Self { top: y, tiles: Vec::new() });
            band.tiles.push(Tile {
                id: widget.id.clone(),
                layout: Layout { y: y - band.top, ..widget.layout },
                least_width: widget.least_size().0.min(w),
                is_heading: widget.is_heading(),
            });
            bands.push(band);
        }
        bands
    }

    pub fn height(&self) -> u32 {
        self.tiles.iter().map(|tile| tile.layout.bottom()).max().unwrap_or(0)
    }

    fn width(&self) -> u32 {
        self.tiles.iter().map(|tile| tile.layout.w).sum()
    }

    fn is_one_row(&self) -> bool {
        self.tiles.iter().all(|tile| tile.layout.y == 0)
    }

    pub fn is_full(&self) -> bool {
        self.is_one_row() && self.width() == GRID_COLUMNS
    }

    /// A row that was full stays full.
    pub fn take(&mut self, id: &WidgetId) -> Option<Tile> {
        let was_full = self.is_full();
        let tile = self.tiles.remove(self.tiles.iter().position(|tile| tile.id == *id)?);
        if was_full {
            self.share_out()
        } else {
            self.rise()
        }
        Some(tile)
    }

    /// Puts a tile among the others, which narrow to make room. Says whether there was any.
    pub fn admit(&mut self, mut tile: Tile) -> bool {
        let is_clear = |layout: Layout| self.tiles.iter().all(|other| !other.layout.overlaps(layout));
        if !self.is_one_row() {
            let has_room = is_clear(tile.layout);
            self.tiles.extend(has_room.then_some(tile));
            self.rise();
            return has_room;
        }
        let all = || self.tiles.iter().chain([&tile]);
        let stands_alone = tile.layout.w == GRID_COLUMNS || all().any(|it| it.is_heading);
        if !self.tiles.is_empty() && (stands_alone || all().map(|it| it.least_width).sum::<u32>() > GRID_COLUMNS) {
            return false;
        }
        // At an edge it goes first or last, however wide it is.
        let middle = |layout: Layout| layout.x + layout.right();
        let place = match tile.layout {
            Layout { x: 0, .. } => 0,
            own if own.right() == GRID_COLUMNS => self.tiles.len(),
            own => self.tiles.iter().filter(|other| middle(other.layout) < middle(own)).count(),
        };
        tile.layout.y = 0;
        self.tiles.insert(place, tile);
        let height = self.height();
        self.tiles.iter_mut().for_each(|tile| tile.layout.h = height);
        if self.width() >= GRID_COLUMNS {
            self.share_out()
        } else {
            self.push_apart()
        }
        true
    }

    /// A neighbour that shares the edge being pulled keeps to it, while it has room. Any other in the way goes beneath.
    pub fn resize(&mut self, id: &WidgetId, Layout { x, w, h, .. }: Layout) {
        let Some(own) = self.tiles.iter().position(|tile| tile.id == *id) else { return };
        let from = self.tiles[own].layout;
        let wanted = Layout { x, w, h, ..from };
        for Tile { layout, least_width, .. } in &mut self.tiles {
            if (layout.x, layout.y) == (from.right(), from.y) && layout.right() >= wanted.right() + *least_width {
                *layout = Layout { x: wanted.right(), w: layout.right() - wanted.right(), ..*layout };
            }
        }
        self.tiles[own].layout = wanted;
        self.tiles.sort_by_key(|tile| (tile.layout.y, tile.id != *id));
        self.rise();
    }

    /// Fills the row from side to side, in proportion to their widths.
    fn share_out(&mut self) {
        let wishes: Vec<u32> = self.tiles.iter().map(|tile| tile.layout.w).collect();
        let mut widths: Vec<u32> = self.tiles.iter().map(|tile| tile.least_width).collect();
        for _ in widths.iter().sum::<u32>()..GRID_COLUMNS {
            let neediest = (0..widths.len()).min_by(|a, b| (widths[*a] * wishes[*b]).cmp(&(widths[*b] * wishes[*a])));
            neediest.into_iter().for_each(|at| widths[at] += 1);
        }
        let mut x = 0;
        for (tile, w) in self.tiles.iter_mut().zip(widths) {
            (tile.layout.x, tile.layout.w) = (x, w);
            x += w;
        }
    }

    /// Each stays as near to its place as the others allow.
    fn push_apart(&mut self) {
        let (mut left, mut rest) = (0, self.width());
        for Tile { layout, .. } in &mut self.tiles {
            layout.x = layout.x.max(left).min(GRID_COLUMNS - rest);
            (left, rest) = (layout.right(), rest - layout.w);
        }
    }

    /// Each in turn rests beneath the earlier ones that share its columns.
    fn rise(&mut self) {
        let mut depths = [0; GRID_COLUMNS as usize];
        self.tiles.sort_by_key(|tile| tile.layout.y);
        for Tile { layout, .. } in &mut self.tiles {
            let columns = depths.iter_mut().skip(layout.x as usize).take(layout.w as usize).collect::<Vec<_>>();
            layout.y = columns.iter().map(|depth| **depth).max().unwrap_or(0);
            columns.into_iter().for_each(|depth| *depth = layout.bottom());
        }
    }
}
