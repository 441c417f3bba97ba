//! Names for equal bands along an axis: all of them where they fit or can be turned, and otherwise every second, third
//! and so on.

use crate::Colour;
use crate::shape::{Align, Bounds, Label};
use crate::text::{LABEL, LINE, fit_names};

/// In less room than this, a shortened name no longer names anything.
const SHORTEST_NAME: f32 = 58.0;
pub(crate) const NAME_GAP: f32 = 5.0;

pub(crate) struct Names {
    pub labels: Vec<Label>,
    /// How many bands have their name.
    pub named: usize,
    /// Of the widest label.
    pub width: f32,
}

/// How far the labels of an axis reach beneath a single line at height zero.
pub(crate) fn depth(labels: &[Label]) -> f32 {
    labels.iter().map(|label| label.bounds().bottom - LABEL.size / 2.0).fold(0.0, f32::max)
}

/// As [`across`], for names that cannot be told from their neighbours. Rather than leave one out it turns them all,
/// and they then take up to `room` beneath the plot.
pub(crate) fn all_across(names: &[impl AsRef<str>], plot: Bounds, room: f32) -> Names {
    let (level, band) = (across(names, plot), plot.width() / names.len() as f32);
    if level.named == names.len() || band < LABEL.size + 0.5 || room < SHORTEST_NAME / 2.0 {
        return level;
    }
    let fitted = fit_names(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>(), room, band >= 2.0 * LINE + 3.0);
    let mut labels = Vec::new();
    for (index, lines) in fitted.into_iter().enumerate() {
        let left = plot.left + band * (index as f32 + 0.5) - (lines.len() - 1) as f32 * LINE / 2.0;
        for (row, line) in lines.into_iter().enumerate() {
            let label = Label::new(line, (left + row as f32 * LINE, -LABEL.size / 2.0), Align::End);
            labels.push(Label { is_turned: true, ..label.set_in(LABEL, Colour::Text) });
        }
    }
    Names { labels, named: names.len(), width: LABEL.size }
}

/// From left to right, with the first line at height zero.
pub(crate) fn across(names: &[impl AsRef<str>], plot: Bounds) -> Names {
    let count = names.len();
    let band = plot.width() / count as f32;
    let name = |index: usize| names[index].as_ref();
    // Each name stands over the middle of its own stretch of bands, so that none overhangs the plot.
    let named = |stride: usize| (stride / 2..(count - stride / 2).max(stride / 2 + 1)).step_by(stride);
    let room = |stride: usize| band * stride as f32 - NAME_GAP;
    let fits = |stride: &usize| {
        let is_whole = |index| {
            !LABEL.wrap(name(index), room(*stride), 0.0).iter().any(|line| line.is_empty() || line.ends_with('…'))
        };
        room(*stride) >= SHORTEST_NAME || (room(*stride) > LABEL.size / 2.0 && named(*stride).all(is_whole))
    };
    let stride = (1..=count).find(fits).unwrap_or(count);
    let fitted = fit_names(&named(stride).map(name).collect::<Vec<_>>(), room(stride), true);
    let mut labels = Vec::new();
    for (index, lines) in named(stride).zip(&fitted) {
        let x = plot.left + band * (index as f32 + 0.5);
        let line = |(row, text): (usize, &String)| {
            Label::centred(text, (x, row as f32 * LINE), plot.right + NAME_GAP / 2.0).set_in(LABEL, Colour::Text)
        };
        labels.extend(lines.iter().enumerate().map(line));
    }
    Names { labels, named: fitted.len(), width: LABEL.widest(fitted.iter().flatten()) }
}

/// From the top of `plot` to its bottom, at the scene's left edge and no wider than `room`.
pub(crate) fn down(names: &[impl AsRef<str>], plot: Bounds, room: f32) -> Names {
    let band = plot.height() / names.len() as f32;
    let stride = if band >= LINE { 1 } else { (1.4 * LINE / band).ceil().max(1.0) as usize };
    let middle = |index: usize| plot.top + band * (index as f32 + 0.5);
    let inside = plot.top + LABEL.size / 2.0..=plot.bottom - LABEL.size / 2.0;
    let named: Vec<usize> = (0..names.len()).filter(|index| inside.contains(&middle(*index))).step_by(stride).collect();
    let kept: Vec<&str> = named.iter().map(|index| names[*index].as_ref()).collect();
    let fitted = fit_names(&kept, room, band >= 2.0 * LINE + 3.0);
    let width = LABEL.widest(fitted.iter().flatten());
    let mut labels = Vec::new();
    for (index, lines) in named.iter().zip(fitted) {
        let top = middle(*index) - (lines.len() - 1) as f32 * LINE / 2.0;
        for (row, line) in lines.into_iter().enumerate() {
            labels.push(Label::new(line, (width, top + row as f32 * LINE), Align::End).set_in(LABEL, Colour::Text));
        }
    }
    Names { labels, named: named.len(), width }
}
