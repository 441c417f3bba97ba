//! Gives a query the kind, order, style and title that make it a readable widget.

use chalkline_spec::wording::{self, capitalised, phrase};
use chalkline_spec::{
    Aggregate, Clause, Dataset, Dimension, Fold, Kind, Layout, Measure, NumberFormat, Orientation, Query, Scatter,
    Sort, Style, Test, Transform, Value, Widget, WidgetId, box_measures, boxed_column,
};

use super::reading::{Look, Refusal};
use super::vocabulary::Trait;
use super::words::plural;
use super::{change, columns, measures};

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
    let listed =
        query.filters.iter().filter(|clause| clause.field == *dimension).filter_map(|clause| match &clause.test {
            Test::OneOf(keys) => Some(keys.len() as u64),
            Test::NoneOf(_) | Test::Range { .. } => None,
        });
    listed.chain(dataset.column(column).map(columns::groups)).min()
}

/// The measures as they were asked for, without the shares that presentation added.
pub fn plain_measures(dataset: &Dataset, query: &Query) -> Vec<Measure> {
    if let Some(column) = boxed_column(&query.measures).and_then(|name| dataset.column(name)) {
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
    let is_boxed = look.kind == Some(Kind::Box);
    let (mut widget, doubts) = if is_boxed { box_plot(dataset, query, look)? } else { plain(dataset, query, look)? };
    look.extras.apply(dataset, &mut widget)?;
    Ok((widget, doubts))
}

/// The column to summarise may have been read as a measure, or as bins.
fn box_plot(dataset: &Dataset, mut query: Query, look: Look) -> Result<(Widget, Vec<String>), Refusal> {
    let column = match &query.measures[..] {
        [only] if only.calculation.columns().is_empty() => {
            let binned = query.dimensions.iter().position(|by| matches!(by, Dimension::Bins { .. }));
            binned.and_then(|place| dataset.column(query.dimensions.remove(place).column()))
        }
        [only] => measures::summarised(dataset, only),
        _ => None,
    };
    let is_plain = look.limit.is_none() && !look.share && look.transform.is_none() && !look.multiples;
    let column = column.filter(|column| columns::is_quantity(column) && query.dimensions.len() < 2 && is_plain);
    let column = column.ok_or("A box plot needs one column of numbers and at most one grouping, with no ranking")?;
    (query.measures, query.sort, query.limit) = (box_measures(&column.name, &column.format), Sort::KeysAscending, None);
    let mut doubts = vec![format!("Each box summarises the values of {} in single rows.", column.name)];
    let is_sorted = look.sort.is_some_and(|sort| sort != Sort::KeysAscending);
    doubts.extend(is_sorted.then(|| "Boxes stand in the order of their names.".to_owned()));
    Ok((titled(dataset, Kind::Box, query, Style::default()), doubts))
}

fn plain(dataset: &Dataset, mut query: Query, look: Look) -> Result<(Widget, Vec<String>), Refusal> {
    let mut doubts = Vec::new();
    if look.kind == Some(Kind::Scatter) {
        return scatter(dataset, query, look);
    }
    if query.dimensions.len() > 1 && look.transform.is_some() {
        query.dimensions.sort_by_key(|dimension| !is_time(dataset, dimension));
    } else if query.dimensions.len() == 2 && !matches!(look.kind, Some(Kind::Table | Kind::Pivot | Kind::Treemap)) {
        query.dimensions.sort_by_key(|dimension| match dimension {
            Dimension::Part { .. } | Dimension::Bins { .. } => 0,
            Dimension::Period { .. } | Dimension::Column { .. } => 2 - u8::from(is_time(dataset, dimension)),
        });
    }
    let first = query.measures.first().ok_or("Name something to measure or count")?.clone();
    if look.limit.is_some() && query.dimensions.len() > 1 {
        return Err("A ranking within groups cannot be worked out yet. Rank by one grouping, and filter by the other"
            .to_owned());
    }
    if query.dimensions.is_empty() && (look.sort.is_some() || look.share) {
        return Err("A ranking or a share needs something to group by. Add “by” and a column".to_owned());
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
    if let Some(need) = kind.misfit(&query) {
        return Err(format!(
            "That cannot be drawn: any {} needs {need}. Change the grouping, or ask for a table",
            kind.noun()
        ));
    }
    if query.measures.len() > 1 && kind != Kind::Table && (query.dimensions.len() != 1 || kind == Kind::Pie) {
        return Err(format!("That {} can show only one measure. Ask for each separately, or for a table", kind.noun()));
    }

    let counts: Vec<Option<u64>> =
        query.dimensions.iter().map(|dimension| groups(dataset, &query, dimension)).collect();
    let count = counts.first().copied().flatten();
    let leads_in_order = query.dimensions.first().is_none_or(|dimension| is_ordered(dataset, dimension));
    let keeps_order =
        (leads_in_order && kind != Kind::Pie) || query.dimensions.len() > 1 || matches!(kind, Kind::Line | Kind::Area);
    query.sort = look.sort.unwrap_or(if keeps_order { Sort::KeysAscending } else { Sort::Largest });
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
    if kind == Kind::Funnel && query.sort == Sort::Largest {
        doubts.push("The funnel's stages are in order of size, and each counts only its own rows.".to_owned());
    }
    if !matches!(kind, Kind::Table | Kind::Pivot | Kind::Treemap)
        && counts.get(1).copied().flatten().is_some_and(|count| count > u64::from(SERIES) + 1)
    {
        folds.push(Fold { dimension: 1, keep: SERIES });
    }
    if look.multiples && (query.dimensions.len() != 2 || !kind.has_value_axis()) {
        return Err("Small multiples need a chart with two groupings, the second of which gives the panels. Add “by” and a column".to_owned());
    }
    if look.trend_line {
        return Err("A fitted line is drawn only on a scatter plot. Ask for one quantity against another".to_owned());
    }
    let style = Style {
        orientation,
        stacked: stacked && !look.multiples,
        multiples: look.multiples,
        folds,
        ..Style::default()
    };
    Ok((titled(dataset, kind, query, style), doubts))
}

fn scatter(dataset: &Dataset, mut query: Query, look: Look) -> Result<(Widget, Vec<String>), Refusal> {
    let plot = Scatter::of(&query).filter(|_| look.transform.is_none() && !look.share);
    let colour =
        plot.ok_or("A scatter plot sets one quantity against another. Name two columns of numbers")?.colour(&query);
    if look.multiples && colour.is_none() {
        return Err("Small multiples need a column to give the panels. Add “by” and a column".to_owned());
    }
    let is_crowded = |place: &usize| {
        groups(dataset, &query, &query.dimensions[*place]).is_some_and(|count| count > u64::from(SERIES) + 3)
    };
    let folds = colour.filter(is_crowded).map(|dimension| Fold { dimension, keep: SERIES + 2 }).into_iter().collect();
    (query.sort, query.limit) = (look.sort.filter(|_| look.limit.is_some()).unwrap_or_default(), look.limit);
    let style = Style { multiples: look.multiples, trend_line: look.trend_line, folds, ..Style::default() };
    Ok((titled(dataset, Kind::Scatter, query, style), Vec::new()))
}

fn titled(dataset: &Dataset, kind: Kind, query: Query, style: Style) -> Widget {
    let widget =
        Widget { id: WidgetId::from(""), title: String::new(), kind, query, comparison: None, style, layout: UNPLACED };
    Widget { title: title(dataset, &widget), ..widget }
}

fn usual_kind(dataset: &Dataset, query: &Query, look: Look) -> Kind {
    let is_ranked = matches!(look.sort, Some(Sort::Largest | Sort::Smallest));
    let wants_bars = is_ranked || look.orientation.is_some() || look.stacked.is_some() || look.extras.full_stacks;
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
    match &query.dimensions[..] {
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
    if !measure.calculation.is_additive() {
        return Some(format!("{} does not add up to a whole, so bars would be fairer than a pie.", measure.name));
    }
    let slices = wording::number(slices.filter(|slices| *slices > SLICES)?);
    Some(format!(
        "The pie is planned as asked, but its column has {slices} values, which may be too many slices to read."
    ))
}

/// Says what is measured, by what, and of which rows.
pub fn title(dataset: &Dataset, widget: &Widget) -> String {
    let query = &widget.query;
    let drawn = query
        .measures
        .iter()
        .enumerate()
        .filter(|(index, measure)| *index == 0 || measure.transform != Some(Transform::ShareOfTotal));
    let nouns: Vec<String> = drawn.map(|(_, measure)| measures::noun(measure)).collect();
    let what = if nouns.len() > 3 { "key figures".to_owned() } else { wording::listed(&nouns, "and") };
    let noun = |dimension: &Dimension| match (dimension, dataset.column(dimension.column())) {
        (Dimension::Column { .. }, Some(column)) if column.name.contains('?') => format!("“{}”", column.name),
        // Split in two, the name would read as a trend.
        (Dimension::Column { .. }, _) if dimension.noun() == "over time" => "overtime".to_owned(),
        (Dimension::Column { .. }, Some(column)) if columns::is(&column.name, Trait::Label) => {
            columns::entity(column).unwrap_or_else(|| dimension.noun())
        }
        _ => dimension.noun(),
    };
    let end = if query.sort == Sort::Smallest { "Bottom" } else { "Top" };
    let heading = match (&query.dimensions[..], query.limit, &query.measures[..]) {
        ([x, y, colour @ ..], ..) if widget.scatter() == Some(Scatter::Rows) => {
            format!(
                "{} vs {}{}",
                noun(y),
                noun(x),
                colour.iter().map(|by| format!(" by {}", noun(by))).collect::<String>()
            )
        }
        (by, ..) if widget.kind == Kind::Box => {
            let by: String = by.iter().map(|by| format!(" by {}", noun(by))).collect();
            format!("Spread of {}{by}", phrase(boxed_column(&query.measures).unwrap_or_default()))
        }
        ([], _, [measure]) => measure.name.clone(),
        ([], ..) => what,
        ([Dimension::Bins { column, .. }], _, [measure]) if measure.calculation.columns().is_empty() => {
            format!("Distribution of {}", phrase(column))
        }
        ([only], Some(limit), _) if matches!(query.sort, Sort::Largest | Sort::Smallest) => {
            let things = if limit == 1 { noun(only) } else { format!("{limit} {}", plural(&noun(only))) };
            format!("{end} {things} by {}", nouns.first().unwrap_or(&what))
        }
        ([only], ..) if what.ends_with(&format!("previous {}", only.noun())) => what,
        (dimensions, ..) => format!("{what} by {}", wording::listed(dimensions.iter().map(noun), "and")),
    };
    capitalised(&[vec![heading], query.filters.iter().map(scope).collect()].concat().join(", "))
}

/// A fixed filter in a title: "West", "2024", "age over 40".
pub fn scope(clause: &Clause) -> String {
    let speaks_for_itself = |key: &Value| matches!(key, Value::Text(text) if text.len() > 3 && text.starts_with(char::is_alphabetic) && !["true", "false", "high", "medium", "none", "other"].contains(&text.to_lowercase().as_str()));
    let column = phrase(clause.field.column());
    match (&clause.field, &clause.test) {
        (Dimension::Period { .. } | Dimension::Part { .. }, _) => clause.describe_test(),
        (_, Test::OneOf(keys) | Test::NoneOf(keys)) if keys.iter().all(speaks_for_itself) => clause.describe_test(),
        (_, Test::NoneOf(keys)) if *keys == [Value::Null] => format!("{column} not blank"),
        (_, Test::OneOf(keys)) if keys.iter().all(|key| key.as_f64().is_none()) => {
            format!("{column}: {}", clause.describe_test())
        }
        _ => format!("{column} {}", clause.describe_test()),
    }
}
