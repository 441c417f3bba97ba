//! Gives a query the kind, order, style and title that make it a readable widget.

use chalkline_spec::meaning::{Nature, UnitKind};
use chalkline_spec::{
    Aggregate, Calculation, Column, Dataset, Dimension, Fold, Kind, Layout, Measure, NumberFormat, Orientation, Query,
    Scatter, Sort, Style, Transform, Widget, WidgetId, box_measures, wording,
};

use super::outline::Look;
use super::titles::title;
use super::{change, places, preserving};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::{Refusal, columns, measures, units};
use crate::queries::positions;

/// What fits a chart five rows high, with one more for Other.
pub const BARS: u32 = 10;
const SERIES: u32 = 5;
pub const SLICES: u64 = 6;
/// The layout of a widget that the grid has yet to place.
pub const UNPLACED: Layout = Layout { x: 0, y: 0, w: 0, h: 0 };

pub fn is_time(dataset: &Dataset, dimension: &Dimension) -> bool {
    match dimension {
        Dimension::Period { .. } => true,
        Dimension::Column { column } => dataset.column(column).is_some_and(columns::is_time),
        Dimension::Part { .. } | Dimension::Bins { .. } => false,
    }
}

fn is_ordered(dataset: &Dataset, dimension: &Dimension) -> bool {
    !matches!(dimension, Dimension::Column { .. })
        || dataset.column(dimension.column()).is_some_and(columns::is_ordered)
}

/// How many groups a plain column makes. Periods, parts and bins are never folded, so they have no count.
fn groups(dataset: &Dataset, query: &Query, dimension: &Dimension) -> Option<u64> {
    let Dimension::Column { column } = dimension else { return None };
    let listed = query
        .clauses()
        .filter(|clause| clause.field == *dimension)
        .filter_map(|clause| Some(clause.test.listed()?.len() as u64));
    listed.chain(dataset.column(column).map(columns::groups)).min()
}

pub fn boxed_column<'a>(dataset: &'a Dataset, query: &Query) -> Option<&'a Column> {
    measures::summarised(dataset, query.measures.first()?).filter(|_| Kind::Box.misfit(query).is_none())
}

/// The measures as they were asked for, without the shares that presentation added.
pub fn plain_measures(dataset: &Dataset, widget: &Widget) -> Vec<Measure> {
    let (query, dataset) = (&widget.query, &dataset.extended(&widget.query.columns));
    if preserving::has_own_transforms(widget) {
        return query.measures.clone();
    }
    if let Some(column) = boxed_column(dataset, query) {
        return vec![measures::aggregate(dataset, Aggregate::Median, column)];
    }
    let is_added = |measure: &Measure| {
        query.measures.iter().any(|other| other.transform.is_none() && other.calculation == measure.calculation)
    };
    let plain = |measure: &Measure| match measure.transform {
        None => Some(measure.clone()),
        Some(_) if is_added(measure) => None,
        Some(_) => {
            let name = change::plain_name(&measure.name);
            let format =
                if measure.format == NumberFormat::Percent { NumberFormat::Plain } else { measure.format.clone() };
            let rebuilt = measures::summarised(dataset, measure).zip(measures::function(measure));
            let rebuilt = rebuilt.map(|(column, function)| measures::aggregate(dataset, function, column));
            Some(rebuilt.filter(|_| measure.named.is_none()).unwrap_or_else(|| Measure {
                name,
                format,
                transform: None,
                ..measure.clone()
            }))
        }
    };
    query.measures.iter().filter_map(plain).collect()
}

/// A widget with no id and no place yet, and any doubts about it. Whatever `look` leaves open is chosen here.
pub fn shape(dataset: &Dataset, query: Query, look: Look) -> Result<(Widget, Vec<String>), Refusal> {
    let dataset = &dataset.extended(&query.columns);
    let mut query = positions::detached(query);
    let atlas = if look.kind == Some(Kind::Map) { places::locate(dataset, &mut query)? } else { None };
    let (query, look) = made_sound(dataset, query, look)?;
    let (mut widget, doubts) = without_extras(dataset, query, look)?;
    widget.style.atlas = atlas;
    look.extras.apply(dataset, &mut widget)?;
    Ok((widget, doubts))
}

/// Leaves out the rows that are totals, and keeps units apart.
fn made_sound(dataset: &Dataset, mut query: Query, mut look: Look) -> Result<(Query, Look), Refusal> {
    dataset.leave_out_totals(&mut query);
    let is_running = |measure: &Measure| {
        let column = measure.calculation.row_value().and_then(|of| dataset.column(of.column()?));
        matches!(column.and_then(|column| column.meaning.nature()), Some(Nature::RunningTotal { .. }))
    };
    look.transform.take_if(|transform| *transform == Transform::RunningTotal && query.measures.iter().all(is_running));
    let Some((column, units)) = units::mixed(dataset, &query).filter(|_| look.kind != Some(Kind::Scatter)) else {
        return Ok((query, look));
    };
    if query.keeps_some() || query.measures.iter().any(|it| it.transform.is_some_and(|it| !it.is_sequence())) {
        return Err(format!("{} cannot be compared across {}. Name one", column.name, units.by));
    }
    if look.limit.is_some() || look.share {
        let example = dataset
            .column(&units.by)
            .and_then(|by| by.profile.common.first())
            .map(|common| format!(", such as “{}”", common.value));
        return Err(format!(
            "{} cannot be added up across {}. Name one{}",
            column.name,
            units.by,
            example.unwrap_or_default()
        ));
    }
    let by = Dimension::of(&units.by);
    // Money in and money out share a scale. Currencies and indicators do not.
    let shares_scale = matches!(units.kind, UnitKind::Sides { .. });
    let is_trend = matches!(&query.dimensions[..], [only] if is_time(dataset, only)) && query.measures.len() == 1;
    query.dimensions.push(by);
    look.kind =
        look.kind.filter(|kind| kind.misfit(&query).is_none() && (shares_scale || is_trend || *kind == Kind::Bar));
    look.kind = look.kind.or((!shares_scale && !is_trend).then_some(Kind::Table));
    look.multiples |= is_trend && !shares_scale && look.kind != Some(Kind::Table);
    look.stacked = (query.dimensions.len() > 1 && !is_trend).then_some(false).or(look.kind.map(|_| false));
    Ok((query, look))
}

fn without_extras(dataset: &Dataset, mut query: Query, look: Look) -> Result<(Widget, Vec<String>), Refusal> {
    let mut doubts = Vec::new();
    if look.kind == Some(Kind::Scatter) {
        return scatter(dataset, query, look);
    }
    if query.dimensions.len() > 1 && look.transform.is_some() {
        positions::sort_groupings(&mut query, |dimension| !is_time(dataset, dimension));
    } else if query.dimensions.len() == 2 && !keeps_groupings(&query, look) {
        positions::sort_groupings(&mut query, |dimension| match dimension {
            Dimension::Part { .. } | Dimension::Bins { .. } => 0,
            Dimension::Period { .. } | Dimension::Column { .. } => 2 - u8::from(is_time(dataset, dimension)),
        });
    }
    let first = query.measures.first().ok_or("Name something to measure or count")?.clone();
    if look.limit.is_some() && query.dimensions.len() > 1 && query.order.is_empty() {
        return Err("That has two groupings. Say which to rank within, such as “top 3 in each region”".to_owned());
    }
    if query.dimensions.is_empty() && (look.sort.is_some() || look.share) {
        return Err("A ranking or a share needs something to group by. Add “by” and a column".to_owned());
    }
    let is_transformed = look.share || look.transform.is_some();
    if let Some(own) = query.measures.iter().find(|measure| is_transformed && measure.transform.is_some()) {
        return Err(format!("{} is already set against other groups. Ask for it as it is", own.name));
    }
    if look.share && !measures::has_shares(&first) {
        return Err(format!("{} has no shares, because it does not add up. Ask for a share of a total", first.name));
    }
    let kind = match look.kind {
        Some(Kind::Histogram) if Kind::Histogram.misfit(&query).is_some() && !query.dimensions.is_empty() => {
            doubts.push("A histogram takes one column of numbers, so this is drawn as bars.".to_owned());
            Kind::Bar
        }
        Some(kind) => kind,
        None => usual_kind(dataset, &query, look),
    };
    if matches!(kind, Kind::Pie | Kind::Box) && first.transform.is_some() || kind == Kind::Box && query.top.is_some() {
        let what = first.describe_in(&query.dimensions);
        return Err(format!("A {} cannot show or rank by the {what}. Ask for bars or a table", kind.noun()));
    }
    let boxed = measures::summarised(dataset, &first)
        .filter(|column| kind == Kind::Box && query.measures.len() == 1 && columns::is_quantity(column));
    if let Some(column) = boxed {
        query.measures = box_measures(&column.name, &column.format);
    }
    if let Some(need) = kind.misfit(&query) {
        return Err(format!(
            "That cannot be drawn: any {} needs {need}. Change the grouping, or ask for a table",
            kind.noun()
        ));
    }
    if query.measures.len() > 1
        && !matches!(kind, Kind::Table | Kind::Box | Kind::Funnel)
        && (query.dimensions.len() != 1 || kind == Kind::Pie)
    {
        return Err(format!("That {} can show only one measure. Ask for each separately, or for a table", kind.noun()));
    }

    let counts: Vec<Option<u64>> =
        query.dimensions.iter().map(|dimension| groups(dataset, &query, dimension)).collect();
    let count = counts.first().copied().flatten();
    let leads_in_order = query.dimensions.first().is_none_or(|dimension| is_ordered(dataset, dimension));
    let keeps_order = (leads_in_order && kind != Kind::Pie)
        || query.dimensions.len() > 1
        || matches!(kind, Kind::Line | Kind::Area | Kind::Box);
    query.sort = look.sort.unwrap_or(match () {
        () if keeps_order || positions::is_sequence(&query) => Sort::KeysAscending,
        () if positions::is_placing(&first) => Sort::Smallest,
        () => Sort::Largest,
    });
    query.limit = look.limit;
    if kind == Kind::Pie {
        query.measures.push(first.share());
        doubts.extend(pie_doubt(&first, count.filter(|_| look.limit.is_none())));
    } else if look.share {
        let share = Measure { name: format!("Share of {}", measures::noun(&first)), ..first.share() };
        if kind == Kind::Table {
            query.measures.insert(1, share)
        } else {
            query.measures[0] = share
        }
        if query.dimensions.len() > 1 {
            doubts.push("Each share is of the grand total, not of its own group.".to_owned());
        }
    }

    if let Some(transform) = look.transform {
        let runs = |along: &&Dimension| {
            is_time(dataset, along) || transform == Transform::RunningTotal && is_ordered(dataset, along)
        };
        let along = query.dimensions.first().filter(runs).filter(|_| kind != Kind::Pie && !look.share);
        let along = along
            .ok_or("A change or a running total runs over time. Ask for it by month or by year, as bars or a line")?;
        query.measures = query
            .measures
            .iter()
            .map(|measure| change::transformed(measure, transform, along))
            .collect::<Result<_, _>>()?;
    }
    let has_series = query.dimensions.len() > 1;
    let stacks = has_series
        && look.transform.is_none()
        && first.transform.is_none_or(Transform::is_share)
        && query.listed_under(kind).is_none()
        && first.calculation.is_additive()
        && matches!(kind, Kind::Bar | Kind::Area);
    let stacked = look.stacked.unwrap_or(stacks);
    if stacked && !first.calculation.is_additive() {
        doubts.push(format!("{} does not add up, so the height of a stack means nothing.", first.name));
    }
    let runs_along = leads_in_order && query.sort == Sort::KeysAscending;
    let is_clustered = (has_series || query.measures.len() > 1) && !stacked;
    let is_upright = runs_along || (has_series && is_clustered && count.is_some_and(|count| count <= 4));
    let orientation = look.orientation.unwrap_or(if is_upright && kind == Kind::Bar {
        Orientation::Vertical
    } else {
        Orientation::Horizontal
    });
    let mut folds = Vec::new();
    let keep = if is_clustered { SERIES } else { BARS };
    if kind == Kind::Bar
        && !runs_along
        && look.limit.is_none()
        && count.is_some_and(|count| count > u64::from(keep) + 1)
    {
        folds.push(Fold { dimension: 0, keep });
    }
    if kind == Kind::Funnel && !query.dimensions.is_empty() && query.sort == Sort::Largest {
        doubts.push("The funnel's stages are in order of size, and each counts only its own rows.".to_owned());
    }
    if kind.is_chart()
        && !matches!(kind, Kind::Heatmap | Kind::Treemap | Kind::Map)
        && counts.get(1).copied().flatten().is_some_and(|count| count > u64::from(SERIES) + 1)
    {
        folds.push(Fold { dimension: 1, keep: SERIES });
    }
    folds.retain(|fold| positions::can_fold(&query) && (fold.dimension > 0 || !positions::is_sequence(&query)));
    if look.multiples && (query.dimensions.len() != 2 || matches!(kind, Kind::Table | Kind::Heatmap)) {
        return Err("Small multiples need a chart with two groupings, the second of which gives the panels. Add “by” and a column".to_owned());
    }
    if look.trend_line {
        return Err("A fitted line is drawn only on a scatter plot. Ask for one quantity against another".to_owned());
    }
    let style = Style {
        orientation,
        stacked: stacked && !look.multiples,
        multiples: look.multiples,
        solid: kind == Kind::Pie && look.solid == Some(true),
        folds,
        ..Style::default()
    };
    Ok((titled(dataset, kind, query, style), doubts))
}

/// Whether the order of two groupings is no matter of looks.
fn keeps_groupings(query: &Query, look: Look) -> bool {
    let may_be_cohorts =
        !query.columns.is_empty() && matches!(query.dimensions.first(), Some(Dimension::Period { .. }));
    matches!(look.kind, Some(Kind::Table | Kind::Pivot | Kind::Map))
        || positions::is_sequence(query)
        || positions::has_fixed_positions(query)
        || may_be_cohorts
}

fn scatter(dataset: &Dataset, mut query: Query, look: Look) -> Result<(Widget, Vec<String>), Refusal> {
    let plot = Scatter::of(&query).filter(|_| look.transform.is_none() && !look.share);
    let colour =
        plot.ok_or("A scatter plot sets one quantity against another. Name two columns of numbers")?.colour(&query);
    if look.multiples && colour.is_none() {
        return Err("Small multiples need a column to give the panels. Add “by” and a column".to_owned());
    }
    let is_crowded = |place: &usize| {
        positions::can_fold(&query)
            && groups(dataset, &query, &query.dimensions[*place]).is_some_and(|count| count > u64::from(SERIES) + 3)
    };
    let folds = colour.filter(is_crowded).map(|dimension| Fold { dimension, keep: SERIES + 2 }).into_iter().collect();
    (query.sort, query.limit) = (look.sort.filter(|_| look.limit.is_some()).unwrap_or_default(), look.limit);
    let style = Style { multiples: look.multiples, trend_line: look.trend_line, folds, ..Style::default() };
    Ok((titled(dataset, Kind::Scatter, query, style), Vec::new()))
}

/// With no id, title or place yet.
pub fn unplaced(kind: Kind, query: Query, style: Style) -> Widget {
    Widget { id: WidgetId::from(""), title: String::new(), kind, query, comparison: None, style, layout: UNPLACED }
}

fn titled(dataset: &Dataset, kind: Kind, query: Query, style: Style) -> Widget {
    let widget = unplaced(kind, positions::attached(query), style);
    Widget { title: title(dataset, &widget), ..widget }
}

fn usual_kind(dataset: &Dataset, query: &Query, look: Look) -> Kind {
    let is_ranked = matches!(look.sort, Some(Sort::Largest | Sort::Smallest));
    let wants_bars = is_ranked
        || query.top.is_some()
        || look.orientation.is_some()
        || look.stacked.is_some()
        || look.extras.full_stacks;
    let shares_scale = query.measures.windows(2).all(|pair| {
        let is_money =
            |measure: &Measure| measure.calculation.columns().iter().all(|name| columns::is(name, Trait::Money));
        let is_same_kind = pair[0].calculation.columns() == pair[1].calculation.columns()
            || (is_money(&pair[0])
                && is_money(&pair[1])
                && pair.iter().all(|measure| measures::function(measure).is_some()));
        pair[0].format == pair[1].format
            && (is_same_kind || query.dimensions.iter().any(|dimension| is_time(dataset, dimension)))
    });
    let adds_up = query.measures.iter().all(|measure| {
        let is_signed = |name: &&str| {
            dataset.column(name).and_then(|column| column.profile.min.as_f64()).is_some_and(|min| min < 0.0)
        };
        measure.calculation.is_additive() && !measure.calculation.columns().iter().any(is_signed)
    });
    let is_no_amount = |measure: &Measure| {
        matches!(measure.transform, Some(Transform::Rank { .. }))
            || dataset.type_of_figure(&measure.calculation).is_date()
    };
    match &query.dimensions[..] {
        _ if query.measures.iter().any(is_no_amount) => Kind::Table,
        _ if query.cohorts().is_some_and(|cohorts| cohorts.is_triangle) => Kind::Heatmap,
        [] if query.measures.len() == 1 => Kind::Kpi,
        [] | [_, _, _, ..] => Kind::Table,
        _ if look.extras.totals || look.extras.cell_bars => Kind::Table,
        [_, _] if query.measures.len() > 1 => Kind::Table,
        _ if !shares_scale && !wants_bars => Kind::Table,
        [first, ..] if is_time(dataset, first) && !wants_bars => Kind::Line,
        [Dimension::Part { .. }, Dimension::Period { .. }] if !wants_bars => Kind::Line,
        [Dimension::Bins { .. }]
            if query.measures.iter().all(|measure| measure.calculation.columns().is_empty()) && !wants_bars =>
        {
            Kind::Histogram
        }
        [only]
            if look.share
                && !query.keeps_some()
                && adds_up
                && !wants_bars
                && groups(dataset, query, only).is_some_and(|count| (2..=SLICES).contains(&count)) =>
        {
            Kind::Pie
        }
        [_] if query.measures.len() > 2 && !wants_bars => Kind::Table,
        [_] | [_, _] => Kind::Bar,
    }
}

fn pie_doubt(measure: &Measure, slices: Option<u64>) -> Option<String> {
    if !measure.calculation.is_additive() && !matches!(measure.calculation, Calculation::Last { .. }) {
        return Some(format!("{} does not add up to a whole, so bars would be fairer than a pie.", measure.name));
    }
    let slices = wording::number(slices.filter(|slices| *slices > SLICES)?);
    Some(format!(
        "The pie is planned as asked, but its column has {slices} values, which may be too many slices to read."
    ))
}
