use chalkline_spec::Layout;

/// The stretches of the grid that hold no widget. A removed widget leaves one, and it is not worth showing.
#[derive(Clone, PartialEq)]
pub struct Rows {
    /// The first row of each, and its height.
    gaps: Vec<(u32, u32)>,
}

impl Rows {
    pub fn of(layouts: impl Iterator<Item = Layout>) -> Self {
        let mut layouts: Vec<Layout> = layouts.collect();
        layouts.sort_by_key(|layout| layout.y);
        let (mut gaps, mut bottom) = (Vec::new(), 0);
        for layout in layouts {
            if layout.y > bottom {
                gaps.push((bottom, layout.y - bottom));
            }
            bottom = bottom.max(layout.bottom());
        }
        Self { gaps }
    }

    pub fn close_up(&self, layout: Layout) -> Layout {
        let above = self.gaps.iter().filter(|(first, height)| first + height <= layout.y);
        Layout { y: layout.y - above.map(|(_, height)| height).sum::<u32>(), ..layout }
    }
}

pub fn grid_area(Layout { x, y, w, h }: Layout) -> String {
    format!("{} / {} / span {h} / span {w}", y + 1, x + 1)
}
