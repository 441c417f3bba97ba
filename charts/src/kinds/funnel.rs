//! Stages as centred bars, each with its value as a part of the first.

use crate::chart::{Chart, Group};
use crate::kinds::pie::percentage;
use crate::names::down;
use crate::shape::{Align, Bounds, Label, Outline, Paint, Shape};
use crate::stack::EndLabel;
use crate::text::{LABEL, LINE};
use crate::{Colour, Scene, TooltipLine};

const GAP: f32 = 10.0;
const TALLEST_BAND: f32 = 64.0;
const FILL: f32 = 0.72;

pub(crate) fn draw(chart: &Chart, scene: &mut Scene) {
    let (size, groups) = (scene.size, &chart.groups);
    let band = (size.height / groups.len() as f32).min(TALLEST_BAND);
    let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    let names = down(&names, Bounds::at((0.0, 0.0), 0.0, band * groups.len() as f32), size.width * 0.32);
    scene.unlabelled = groups.len() - names.named;
    scene.labels.extend(names.labels);

    let amount = |group: &Group| group.cells.first()?.number.filter(|number| *number >= 0.0);
    let part = |index: usize, of: usize| {
        let part = amount(&groups[index])? / amount(&groups[of])?;
        (index > 0 && part < 1e6).then(|| percentage(part))
    };
    // Shares of a first stage that dwarfs the rest would all read as nothing.
    let is_steep =
        groups.len() > 2 && amount(&groups[groups.len() - 1]) < amount(&groups[0]).map(|first| first / 100.0);
    let rate = |index: usize| match index.checked_sub(1).filter(|_| is_steep) {
        Some(before) => part(index, before).map(|part| format!("{part} of the step before")),
        None => part(index, 0),
    };
    let figure = |(index, ends): (usize, Vec<EndLabel>)| {
        ends.into_iter().map(|end| end.text).chain(rate(index)).collect::<Vec<_>>().join(" · ")
    };
    let figures: Vec<String> = chart.end_labels().into_iter().enumerate().map(figure).collect();
    let has_figures = band >= LINE && LABEL.widest(&figures) < size.width * if is_steep { 0.6 } else { 0.4 };
    let left = names.width + GAP;
    let right = size.width - if has_figures { LABEL.widest(&figures) + GAP } else { 0.0 };
    let largest = groups.iter().filter_map(amount).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |index: usize| {
        let width = (right - left).max(0.0) * (amount(&groups[index]).unwrap_or_default() / largest) as f32;
        Bounds::at((left.midpoint(right) - width / 2.0, band * (index as f32 + (1.0 - FILL) / 2.0)), width, band * FILL)
    };
    for (index, (group, figure)) in groups.iter().zip(figures).enumerate() {
        let (own, middle) = (bar(index), band * (index as f32 + 0.5));
        let mut hit = chart.hit(group, (own.right, middle));
        if let Some(before) = index.checked_sub(1) {
            let above = bar(before);
            let corners = vec![
                (above.left, above.bottom),
                (above.right, above.bottom),
                (own.right, own.top),
                (own.left, own.top),
            ];
            scene
                .shapes
                .push(Shape { outline: Outline::Polygon(corners), paint: Paint::fill(Colour::Series(0)).faded(0.12) });
            let line = |of: usize| {
                Some(TooltipLine {
                    label: format!("Against {}", groups[of].name),
                    value: part(index, of)?,
                    colour: None,
                })
            };
            hit.lines.extend(line(0).into_iter().chain(line(before).filter(|_| before > 0)));
        }
        if has_figures {
            scene.labels.push(Label::new(figure, (right + GAP, middle), Align::Start));
        }
        let target = Bounds::at((0.0, band * index as f32), size.width, band).painted(Paint::CLEAR);
        let bars = chart.spans(group).into_iter().map(|span| own.painted(chart.bar_paint(group, &span, own.height())));
        scene.add_hit(hit, chart.region(group, [target].into_iter().chain(bars).collect(), Vec::new()));
    }
}
