//! Settles the kind of chart and its options.

use chalkline_spec::{Kind, Orientation};

use super::frame::{Frame, Sheet};
use crate::builtin::english::cue::{Axis, Cue, Extra};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Item};
use crate::builtin::link::Field;
use crate::builtin::schema::columns;

pub fn gather<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let look = &mut frame.reading.look;
    for (cue, span) in sheet.cues() {
        match cue {
            Cue::Kind(Kind::Pie) => {
                (look.kind, look.solid) = (Some(Kind::Pie), Some(sheet.word(span.start).starts_with("pie")))
            }
            Cue::Kind(kind) => {
                look.kind = look.kind.filter(|_| matches!(kind, Kind::Line | Kind::Table)).or(Some(kind))
            }
            Cue::ColumnChart if matches!(look.kind, Some(Kind::Pivot | Kind::Table | Kind::Heatmap)) => {}
            Cue::ColumnChart => (look.kind, look.orientation) = (Some(Kind::Bar), Some(Orientation::Vertical)),
            Cue::Horizontal => look.orientation = Some(Orientation::Horizontal),
            Cue::Vertical => look.orientation = Some(Orientation::Vertical),
            Cue::Stacked | Cue::Grouped => look.stacked = Some(cue == Cue::Stacked),
            Cue::Multiples => look.multiples = true,
            Cue::TrendLine => look.trend_line = true,
            Cue::Extra(extra) => look.extras.add(extra),
            _ => {}
        }
    }
    look.stacked = look.stacked.or(sheet.mentions(Cue::Stacked).then_some(true));
    for phrase in &sheet.phrases {
        if let Item::Setting(Cue::Extra(extra), number) = phrase.item {
            look.extras.add_line(extra == Extra::Target, number.value, number.is_percent);
        }
    }
    vec![frame]
}

/// Two bare quantities that are set against each other are a point for each row.
pub fn plot<'a>(mut frame: Frame<'a>, sheet: &Sheet<'_, 'a>) -> Vec<Frame<'a>> {
    let axes: Vec<_> = frame.measures.iter().filter_map(|measure| measure.value.bare_column()).collect();
    let is_asked = frame.reading.look.kind == Some(Kind::Scatter);
    let has_axes = sheet.has(Cue::Axis(Axis::Keys)) && sheet.has(Cue::Axis(Axis::Values));
    let is_pair = axes.len() == frame.measures.len() && (axes.len() == 2 || axes.len() == 3 && is_asked);
    let is_related = sheet.has(Cue::Relation);
    let is_summarised = sheet.is_ranked()
        || frame.groups.iter().any(|group| group.value.is_dated() || matches!(group.value, Grouping::Bins(..)))
        || sheet.cues().any(|(cue, _)| matches!(cue, Cue::Share | Cue::Growth | Cue::Difference | Cue::Window(_)));
    let is_opposed = is_pair
        && (is_related
            || has_axes
            || frame.measures[1].follows(&[Cue::By, Cue::Versus, Cue::To, Cue::With])
            || sheet.mentions(Cue::Compare));
    if !is_pair || is_summarised || !(is_asked || is_opposed && frame.reading.look.kind.is_none()) {
        // A scatter plot has no bins: the same words make both quantities its axes.
        let is_binned = frame.groups.iter().any(|group| matches!(group.value, Grouping::Bins(_, None)));
        return if is_asked && is_binned && axes.len() == 1 { Vec::new() } else { vec![frame] };
    }
    let dataset = frame.reading.dataset;
    let is_total = |column: &Field| column.adds_up() && column.hint(&dataset.name).is_flow();
    let are_versions =
        axes.iter().all(|axis| columns::is(&axis.name, Trait::Scenario) || columns::year_in(&axis.name).is_some());
    let words = |axis: &Field| columns::stems(&axis.name);
    let are_kin =
        axes.iter().all(|axis| axis.adds_up()) && words(&axes[0]).iter().any(|word| words(&axes[1]).contains(word));
    let are_totals = !is_asked
        && !is_related
        && (are_versions
            || are_kin && !frame.groups.is_empty()
            || axes.iter().all(is_total) && !frame.groups.is_empty()
            || frame.has_time());
    let mut plotted = frame.clone();
    let place = |axis| sheet.find(Cue::Axis(axis)).map(|span| span.start);
    let is_second_across = match (place(Axis::Keys), place(Axis::Values)) {
        (Some(across), Some(up)) => up < across,
        (Some(across), None) => {
            frame.measures[1].span.start.abs_diff(across) < frame.measures[0].span.start.abs_diff(across)
        }
        (None, _) => !frame.measures[1].is_listed(),
    };
    if is_second_across {
        plotted.measures.swap(0, 1);
    }
    (plotted.reading.is_plot, plotted.reading.look.kind) = (true, Some(Kind::Scatter));
    plotted.note(Feature::Scatter, 1.0);
    plotted.note(Feature::ScatterOfTotals, are_totals);
    plotted.note(
        Feature::ScatterOfLevel,
        !is_asked && axes.iter().any(|axis| columns::is_level(axis) && dataset.rows > 30),
    );
    frame.note(Feature::UnplottedPair, !are_totals);
    if is_asked { vec![plotted] } else { vec![plotted, frame] }
}
