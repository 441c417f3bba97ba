use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const GRID_COLUMNS: u32 = 12;
pub const GRID_ROW_PX: u32 = 50;
pub const GRID_GAP_PX: u32 = 12;

const MAX_GRID_ROWS: u32 = 10_000;

/// A place on the 12-column grid, in cells from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Layout {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

impl Layout {
    pub fn right(self) -> u32 {
        self.x.saturating_add(self.w)
    }

    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.h)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn is_on_grid(self) -> bool {
        self.w > 0 && self.h > 0 && self.right() <= GRID_COLUMNS && self.bottom() <= MAX_GRID_ROWS
    }

    /// The same size, moved down just far enough to overlap none of `taken`.
    pub fn clear_of(mut self, taken: &[Self]) -> Self {
        while let Some(blocker) = taken.iter().find(|other| self.overlaps(**other)) {
            self.y = blocker.bottom();
        }
        self
    }
}
