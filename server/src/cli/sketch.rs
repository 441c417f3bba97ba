use chalkline_spec::{GRID_COLUMNS, SketchItem};

use chalkline_spec::wording::clipped;

const LETTERS_PER_COLUMN: u32 = 8;
const BOX_LINES: usize = 4;

/// The layout as boxes of text. Widths are to scale; every box is equally tall.
pub(super) fn sketch(items: &[SketchItem]) -> Vec<String> {
    let mut tops: Vec<u32> = items.iter().map(|item| item.layout.y).collect();
    tops.sort_unstable();
    tops.dedup();
    let mut lines = Vec::new();
    for top in tops {
        let mut band = vec![vec![' '; (GRID_COLUMNS * LETTERS_PER_COLUMN) as usize]; BOX_LINES];
        for item in items.iter().filter(|item| item.layout.y == top) {
            let left = (item.layout.x * LETTERS_PER_COLUMN) as usize;
            for (line, text) in band.iter_mut().zip(boxed(item)) {
                line.iter_mut().skip(left).zip(text.chars()).for_each(|(cell, letter)| *cell = letter);
            }
        }
        lines.extend(band.into_iter().map(String::from_iter));
    }
    lines
}

fn boxed(item: &SketchItem) -> [String; BOX_LINES] {
    let room = (item.layout.w * LETTERS_PER_COLUMN).saturating_sub(4) as usize;
    let rule = "─".repeat(room + 2);
    let row = |text: &str| format!("│ {:<room$} │", clipped(text, room));
    [format!("┌{rule}┐"), row(&item.title), row(item.kind.noun()), format!("└{rule}┘")]
}
