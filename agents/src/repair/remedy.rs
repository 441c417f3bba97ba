//! The standard repair for each fault. A change of presentation is tried on the real result before it is proposed.

mod placing;
mod recalculating;

use chalkline_spec::wording::phrase;
use chalkline_spec::{
    Dashboard, Dimension, Fault, Filter, Fold, Kind, Layout, Operation, Orientation, Rgb, Sort, Theme, Widget,
    WidgetPatch,
};

pub(crate) use self::recalculating::swaps_the_number;
use crate::builtin::is_intricate;
use crate::drafts::adapting;
use crate::queries::positions;
use crate::review::{misleading, readability};
use crate::{Failure, Ids, Inspector, PortError, Repair, dry_run};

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
    if let Some((operations, explanation)) = rearrangement(fault, widget, failure) {
        return Ok(repair(built, &operations, explanation));
    }
    if let (Fault::UnsplitAnswers(_) | Fault::RivalSpellings, Some(widget)) = (fault, widget) {
        return Ok(adapted(fault, widget, built, inspector));
    }
    let candidate = match (finding.widget.as_ref().and_then(|id| approved.widget(id)), widget) {
        (Some(widget), _) if *fault == Fault::NotAsApproved => {
            Some((widget.clone(), format!("Restore “{}” as it was approved.", widget.title)))
        }
        (_, Some(widget)) => reworked(fault, widget, built.theme, inspector).await?,
        (_, None) => None,
    };
    Ok(candidate.and_then(|(new, explanation)| {
        let operations = match widget {
            None => vec![Operation::AddWidget { widget: Box::new(new) }],
            Some(old) => {
                let patch = Box::new(WidgetPatch::between(old, &new));
                let update = Operation::UpdateWidget { id: new.id.clone(), patch };
                let resizing = (new.layout != old.layout).then(|| placing::resized(old, new.layout, built));
                [update].into_iter().chain(resizing).collect()
            }
        };
        repair(built, &operations, explanation)
    }))
}

/// A repair that needs a definition too.
fn adapted(fault: &Fault, widget: &Widget, built: &Dashboard, inspector: &Inspector) -> Option<Repair> {
    let (mut dashboard, mut new) = (built.clone(), widget.clone());
    let explanation = if *fault == Fault::RivalSpellings {
        adapting::merge(&mut new, &mut dashboard.model, inspector.catalog()).pop()?
    } else {
        adapting::split(&mut new, &mut dashboard.model, inspector.catalog()).ok()??
    };
    *dashboard.widget_mut(&widget.id)? = new;
    Some(Repair { dashboard, explanation })
}

/// A repair that adds, removes or moves a part, and changes none.
fn rearrangement(fault: &Fault, widget: Option<&Widget>, failure: Failure<'_>) -> Option<(Vec<Operation>, String)> {
    let Failure { built, approved, .. } = failure;
    let (operation, explanation) = if let Fault::FilterMissing(id) = fault {
        let filter = approved.filter(id)?.clone();
        let explanation = format!("Restore the {} filter as it was approved.", filter.column);
        (Operation::AddFilter { filter }, explanation)
    } else if let Fault::FilterUnapproved(id) = fault {
        let explanation = format!("Remove the {} filter, which was never approved.", built.filter(id)?.column);
        (Operation::RemoveFilter { id: id.clone() }, explanation)
    } else if let Fault::FilterUnconnected(id) = fault {
        let (missing, widget) = (built.filter(id)?, widget?);
        let filter =
            Filter { id: Ids::after(&[built]).filter(), dataset: widget.query.dataset.clone(), ..missing.clone() };
        (Operation::AddFilter { filter }, format!("Add a {} filter that reaches “{}”.", missing.column, widget.title))
    } else if *fault == Fault::NotAsApproved {
        let stray = widget.filter(|widget| approved.widget(&widget.id).is_none())?;
        (
            Operation::RemoveWidget { id: stray.id.clone() },
            format!("Remove “{}”, which was never approved.", stray.title),
        )
    } else {
        return placing::propose(widget?, fault, built);
    };
    Some((vec![operation], explanation))
}

async fn reworked(
    fault: &Fault,
    widget: &Widget,
    theme: Theme,
    inspector: &Inspector,
) -> Result<Option<Candidate>, PortError> {
    let Ok(dataset) = inspector.dataset(&widget.query.dataset) else { return Ok(None) };
    let dataset = &dataset.extended(&widget.query.columns);
    let candidate = match fault {
        // An earlier repair may have given it the room that it needed.
        Fault::Crowded | Fault::TooManySeries if readability::flaw(widget, inspector).await?.is_some() => {
            first_readable(presentations(widget, fault), inspector).await?
        }
        Fault::NotPartsOfAWhole => Some(as_bars(widget)),
        Fault::UnorderedLine => {
            let explanation = format!("Show “{}” as bars, which do not claim an order.", widget.title);
            Some((Widget { kind: Kind::Bar, ..widget.clone() }, explanation))
        }
        Fault::OutOfOrder => by_value(widget),
        Fault::NotFromZero => {
            let mut whole = widget.clone();
            whole.style.axis_from = None;
            Some((whole, format!("Start the bars of “{}” at zero.", widget.title)))
        }
        Fault::PoorContrast => shaded(widget, theme),
        Fault::FoldedSequence => {
            let mut unfolded = widget.clone();
            unfolded.style.folds.retain(|fold| fold.dimension != 0 && !positions::needs_every_group(&widget.query));
            Some((unfolded, format!("Show every step of “{}”, with nothing folded into Other.", widget.title)))
        }
        Fault::WrongTitle => Some(recalculating::retitled(widget, dataset)),
        Fault::Meaningless(column) => recalculating::summarised_soundly(widget, dataset, column),
        Fault::UnweightedRatio { part, whole } => recalculating::as_ratio_of_totals(widget, dataset, part, whole),
        Fault::SummedBalance { column, time } => recalculating::at_the_last_date(widget, dataset, column, time, &[]),
        Fault::SummedRunningTotal { column, time, members } => {
            recalculating::at_the_last_date(widget, dataset, column, time, members)
        }
        Fault::RepeatedAmount { column, .. } | Fault::PriceCountedOnce(column) => {
            recalculating::counted_rightly(widget, dataset, column)
        }
        Fault::UnaskedAverage(column) => recalculating::totalled(widget, dataset, column),
        Fault::MixedCurrencies(by) | Fault::MixedUnits(by) => {
            recalculating::converted(widget, dataset, by).or_else(|| recalculating::split_by_unit(widget, by))
        }
        Fault::TotalRow { column, label } => Some(recalculating::without_totals(widget, dataset, column, label)),
        Fault::UnevenPeriods => recalculating::evenly_compared(widget, inspector.catalog()),
        Fault::Crowded
        | Fault::TooManySeries
        | Fault::WrongNumbers
        | Fault::NoNumbers
        | Fault::FileDisagrees(_)
        | Fault::UnreadCells(_)
        | Fault::NotBuilt
        | Fault::NotAsApproved
        | Fault::FilterMissing(_)
        | Fault::FilterBroken(_)
        | Fault::FilterUnapproved(_)
        | Fault::FilterUnconnected(_)
        | Fault::RepeatedRows
        | Fault::UnsplitAnswers(_)
        | Fault::UnmatchedRows(_)
        | Fault::OverlappingGroups
        | Fault::Untraced(_)
        | Fault::ManyBlanks
        | Fault::RivalSpellings
        | Fault::Misplaced
        | Fault::Hole
        | Fault::TooSmall
        | Fault::Duplicate => None,
    };
    let Some((new, _)) = &candidate else { return Ok(None) };
    let works = inspector.query(&new.drawn_query(&Default::default())).await.is_ok();
    // The fault may lie in what a summary is wrapped in, where the standard repair does not reach.
    let may_persist =
        works && is_intricate(widget) && (swaps_the_number(fault) || matches!(fault, Fault::TotalRow { .. }));
    let persists = may_persist && misleading(new, inspector).await?.iter().any(|(found, _)| found == fault);
    Ok(candidate.filter(|_| works && !persists))
}

/// The nearest darker or lighter shade that stands out.
fn shaded(widget: &Widget, theme: Theme) -> Option<Candidate> {
    let own = widget.own_colour()?;
    let shades =
        (1..100).flat_map(|percent| [0, 255].map(|end| own.towards(Rgb([end; 3]), f64::from(percent) / 100.0)));
    let shade = shades.into_iter().find(|shade| readability::faintness(*shade, theme).is_none())?;
    let mut shaded = widget.clone();
    shaded.style.colour = Some(shade);
    Some((shaded, format!("Draw “{}” in {}, the nearest shade that stands out.", widget.title, String::from(shade))))
}

fn by_value(widget: &Widget) -> Option<Candidate> {
    let mut sorted = widget.clone();
    let query = &mut sorted.query;
    query.sort = if query.measures.first().is_some_and(positions::is_placing) { Sort::Smallest } else { Sort::Largest };
    query.order.clear();
    let can_rank = widget.kind == Kind::Bar && query.limit.is_none() && !positions::is_sequence(query);
    can_rank.then(|| (sorted, format!("Order the bars of “{}” by their values.", widget.title)))
}

fn repair(built: &Dashboard, operations: &[Operation], explanation: String) -> Option<Repair> {
    dry_run(built, operations).ok().map(|dashboard| Repair { dashboard, explanation })
}

async fn first_readable(candidates: Vec<Candidate>, inspector: &Inspector) -> Result<Option<Candidate>, PortError> {
    for (widget, explanation) in candidates {
        if !widget.kind.is_chart() || readability::flaw(&widget, inspector).await?.is_none() {
            return Ok(Some((widget, format!("{explanation} No number changes, and no other widget does."))));
        }
    }
    Ok(None)
}

/// From the mildest change to the strongest.
fn presentations(widget: &Widget, fault: &Fault) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut base = (widget.clone(), String::new());
    let takes_folds = positions::can_fold(&widget.query);
    if *fault == Fault::TooManySeries && takes_folds {
        base = folded(&base, widget.series_dimension().unwrap_or(1), SERIES_KEPT);
        candidates.push(base.clone());
    }
    if widget.has_panels() || matches!(widget.kind, Kind::Heatmap | Kind::Box | Kind::Funnel) {
        candidates.extend(taller(&base, "Make the chart taller, so that every part has its label."));
        let place = widget.series_dimension().unwrap_or(1);
        if takes_folds && matches!(widget.query.dimensions.get(place), Some(Dimension::Column { .. })) {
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
    // A running total or a change follows the order of its first dimension, in which Other has no place.
    let can_fold = matches!(widget.query.dimensions.first(), Some(Dimension::Column { .. }))
        && takes_folds
        && !positions::is_sequence(&widget.query);
    // Someone who asked for the top 20 wants to see 20, so room is tried before folding.
    if widget.kind == Kind::Bar && (widget.query.limit.is_some() || !can_fold) {
        candidates.extend(taller(&base, "Make the chart taller, so that every bar has its label."));
    }
    if can_fold && widget.query.limit.is_none() && widget.kind != Kind::Scatter {
        let sizes: &[u32] = if widget.kind == Kind::Pie { &SLICES_KEPT } else { &BARS_KEPT };
        candidates.extend(sizes.iter().map(|keep| folded(&base, 0, *keep)));
    }
    if widget.kind == Kind::Pie {
        let mut bars = as_bars(widget).0;
        (bars.style.orientation, bars.style.folds) = (Orientation::Horizontal, Vec::new());
        let bars = (bars, format!("Show “{}” as bars, where each has its name.", widget.title));
        candidates.push(bars.clone());
        candidates.extend(taller(&bars, "Make the chart taller."));
    }
    if matches!(widget.kind, Kind::Pie | Kind::Bar) && widget.query.limit.is_some() {
        let table = Widget { kind: Kind::Table, ..widget.clone() };
        candidates.push((table, format!("Show “{}” as a table, which has room for every row.", widget.title)));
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
    let mut query = positions::detached(pie.query.clone());
    query.measures.truncate(1);
    let bars = Widget { kind: Kind::Bar, query: positions::attached(query), ..pie.clone() };
    (bars, format!("Show “{}” as bars, which do not claim that the values make up a whole.", pie.title))
}

fn then(first: &str, second: &str) -> String {
    format!("{first} {second}").trim().to_owned()
}
