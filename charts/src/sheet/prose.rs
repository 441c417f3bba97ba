//! Sets a text box's paragraphs in a picture.

use crate::prose::{Paragraph, Run};
use crate::shape::{Bounds, Point};
use crate::text::Font;

const LINE: f32 = 19.0;
const GAP: f32 = 5.0;
const INDENT: f32 = 18.0;
const BODY: Font = Font::regular(13.0);

pub(crate) struct Line<'a> {
    pub at: Point,
    pub runs: Vec<(&'a str, Font)>,
}

/// The lines that fit, and whether they are all.
pub(crate) fn set_prose(paragraphs: &[Paragraph], body: Bounds) -> (Vec<Line<'_>>, bool) {
    let (mut lines, mut y) = (Vec::new(), body.top + LINE / 2.0);
    for Paragraph { is_heading, depth, marker, runs } in paragraphs {
        let left = body.left + (*depth as f32 * INDENT).min(body.width() / 2.0);
        lines.extend(
            marker.iter().map(|marker| Line { at: (left - 5.0 - BODY.width(marker), y), runs: vec![(marker, BODY)] }),
        );
        let (mut x, mut line) = (left, Vec::new());
        for Run { text, is_strong, .. } in runs {
            let font = if *is_heading {
                Font::strong(15.0)
            } else if *is_strong {
                Font::strong(BODY.size)
            } else {
                BODY
            };
            let mut rest = text.as_str();
            while !rest.is_empty() {
                let (words, later) = font.first_line(rest, body.right - x, line.is_empty());
                line.push((words, font));
                x += font.width(words);
                if !later.is_empty() {
                    lines.push(Line { at: (left, y), runs: std::mem::take(&mut line) });
                    (x, y) = (left, y + LINE);
                }
                rest = later.trim_start();
            }
        }
        lines.push(Line { at: (left, y), runs: line });
        y += LINE + GAP;
    }
    let all = lines.len();
    lines.retain(|line| line.at.1 + LINE / 2.0 <= body.bottom);
    let is_whole = lines.len() == all;
    (lines, is_whole)
}
