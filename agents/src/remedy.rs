//! The standard repair for each fault. A change of presentation is tried on the real result before it is proposed.

use chalkline_spec::wording::phrase;
use chalkline_spec::{
    Dashboard, Dimension, Fault, Fold, Kind, Layout, Operation, Orientation, Placement, Sort, Widget, WidgetPatch,
};

use crate::review::readability;
use crate::{Failure, Inspector, PortError, Repair, dry_run};

const SERIES_KEPT: u32 = 5;
const SLICES_KEPT: [u32; 3] = [7, 5, 3];
const BARS_KEPT: [u32; 4] = [10, 8, 5, 3];
const TALLEST: u32 = 14;

/// A widget as it could be, and what to tell the person.
type Candidate = (Widget, String);

pub(crate) async fn propose(failure: Failure<'_>, inspector: &Inspector) -> Result<Option<Repair>, PortError> {
    let Failure { finding, built, approved } = failure;
    let Some(fault) = &finding.fault else { return Ok(None) };
    let widget = finding.widget.as_ref().and_then(|id| built.widget(id));
    let candidate = match fault {
        Fault::NotAsApproved => (finding.widget.as_ref().and_then(|id| approved.widget(id)))
            .map(|widget| (widget.clone(), format!("Restore “{}” as it was approved.", widget.title))),
        Fault::FilterMissing(id) => {
            let Some(filter) = approved.filter(id) else { return Ok(None) };
            let explanation = format!("Restore the {} filter as it was approved.", filter.column);
            return Ok(repair(built, &[Operation::AddFilter { filter: filter.clone() }], explanation));
        }
        Fault::Crowded | Fault::TooManySeries => match widget {
            Some(widget) => first_readable(presentations(widget, fault), inspector).await?,
            None => None,
        },
        Fault::NotPartsOfAWhole => widget.map(as_bars),
        Fault::WrongNumbers | Fault::NoNumbers | Fault::NotBuilt | Fault::FilterBroken(_) => None,
    };
    Ok(candidate.and_then(|(new, explanation)| {
        let operations = match widget {
            None => vec![Operation::AddWidget { widget: Box::new(new) }],
            Some(old) => vec![
                Operation::UpdateWidget { id: new.id.clone(), patch: Box::new(WidgetPatch::between(old, &new)) },
                Operation::Arrange { placements: vec![Placement { id: new.id, layout: new.layout }] },
            ],
        };
        repair(built, &operations, explanation)
    }))
}

fn repair(built: &Dashboard, operations: &[Operation], explanation: String) -> Option<Repair> {
    dry_run(built, operations).ok().map(|dashboard| Repair { dashboard, explanation })
}

async fn first_readable(candidates: Vec<Candidate>, inspector: &Inspector) -> Result<Option<Candidate>, PortError> {
    for (widget, explanation) in candidates {
        if readability::flaw(&widget, inspector).await?.is_none() {
            return Ok(Some((widget, format!("{explanation} No number changes, and no other widget does."))));
        }
    }
    Ok(None)
}

/// From the mildest change to the strongest.
fn presentations(widget: &Widget, fault: &Fault) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut base = (widget.clone(), String::new());
    if *fault == Fault::TooManySeries {
        base = folded(&base, widget.series_dimension().unwrap_or(1), SERIES_KEPT);
        candidates.push(base.clone());
    }
    if widget.has_panels() || matches!(widget.kind, Kind::Heatmap | Kind::Box | Kind::Funnel) {
        candidates.extend(taller(&base, "Make the chart taller, so that every part has its label."));
        let place = widget.series_dimension().unwrap_or(1);
        if matches!(widget.query.dimensions.get(place), Some(Dimension::Column { .. })) {
            for fewer in BARS_KEPT.map(|keep| folded(&base, place, keep)) {
                candidates.push(fewer.clone());
                candidates.extend(taller(&fewer, "Make the chart taller."));
            }
        }
    }
    if widget.kind == Kind::Bar {
        let turned = turned(&base);
        candidates.push(turned.clone());
        if widget.style.orientation == Orientation::Vertical {
            base = turned;
        }
    }
    let is_category = matches!(widget.query.dimensions.first(), Some(Dimension::Column { .. }));
    // Someone who asked for the top 20 wants to see 20, so room is tried before folding.
    if widget.kind == Kind::Bar && (widget.query.limit.is_some() || !is_category) {
        candidates.extend(taller(&base, "Make the chart taller, so that every bar has its label."));
    }
    if is_category && widget.query.limit.is_none() && widget.kind != Kind::Scatter {
        let sizes: &[u32] = if widget.kind == Kind::Pie { &SLICES_KEPT } else { &BARS_KEPT };
        candidates.extend(sizes.iter().map(|keep| folded(&base, 0, *keep)));
    }
    candidates
}

fn taller((widget, explanation): &Candidate, words: &str) -> Vec<Candidate> {
    let at = |h| (Widget { layout: Layout { h, ..widget.layout }, ..widget.clone() }, then(explanation, words));
    (widget.layout.h + 1..=TALLEST).map(at).collect()
}

fn turned((widget, explanation): &Candidate) -> Candidate {
    let mut widget = widget.clone();
    let (orientation, words) = match widget.style.orientation {
        Orientation::Vertical => (Orientation::Horizontal, "Lay the bars on their side, where their labels have room."),
        Orientation::Horizontal => (Orientation::Vertical, "Stand the bars upright, where more of them fit."),
    };
    widget.style.orientation = orientation;
    (widget, then(explanation, words))
}

fn folded((widget, explanation): &Candidate, dimension: usize, keep: u32) -> Candidate {
    let mut widget = widget.clone();
    widget.style.folds.retain(|fold| fold.dimension != dimension);
    widget.style.folds.push(Fold { dimension, keep });
    let column = widget.query.dimensions.get(dimension).map(|by| phrase(by.column())).unwrap_or_default();
    let end = if widget.query.sort == Sort::Smallest { "bottom" } else { "top" };
    let words =
        format!("Show the {end} {keep} by {column} and fold the rest into Other, worked out again from the rows.");
    (widget, then(explanation, &words))
}

fn as_bars(pie: &Widget) -> Candidate {
    let mut bars = Widget { kind: Kind::Bar, ..pie.clone() };
    bars.query.measures.truncate(1);
    (bars, format!("Show “{}” as bars, which do not claim that the values make up a whole.", pie.title))
}

fn then(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}
