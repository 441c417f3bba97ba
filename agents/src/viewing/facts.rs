//! Puts a widget's result into a sentence. Each number in it comes from that result.

use chalkline_charts::{grid, headline};
use chalkline_spec::wording::{capitalised, counted, listed, number};
use chalkline_spec::{
    Dimension, Fact, Figure, Kind, Query, Scatter, Selection, Sort, Sorted, Table, Transform, Value, Widget,
};

use crate::{Inspector, PortError};

const ROWS_SHOWN: u32 = 10;
const TIES_NAMED: usize = 3;

/// The widget's query with no limit or fold, so that a tie just past the limit is seen.
pub(crate) fn whole_query(widget: &Widget) -> Query {
    let unlimited = Widget { query: Query { limit: None, ..widget.query.clone() }, ..widget.clone() };
    Query { folds: Vec::new(), ..unlimited.drawn_query(&Selection::default()) }
}

/// `table` is the result of [`whole_query`]. Where no one figure sums it up, the sentence says only how large it is.
pub(crate) fn fact(widget: &Widget, table: &Table, inspector: &Inspector) -> Result<Fact, PortError> {
    let dataset = inspector.dataset(&widget.query.dataset)?;
    let size = || format!("{}: {}.", widget.title, counted(table.groups, "row"));
    let shown = table.rows.len().min(widget.query.limit.unwrap_or(ROWS_SHOWN).min(ROWS_SHOWN) as usize);
    // A pivot table of only the first rows would have holes where there are values.
    let listed = Widget { kind: Kind::Table, ..widget.clone() };
    let cells = grid(&listed, &Table { rows: table.rows[..shown].to_vec(), ..table.clone() });
    Ok(Fact {
        sentence: finding(widget, table).unwrap_or_else(size),
        method: format!("{}, in {} ({}).", widget.caption(), dataset.name, counted(dataset.rows, "row")),
        query: whole_query(widget),
        table: [cells.headings].into_iter().chain(cells.rows).collect(),
        // What lies past a limit was not asked for.
        more_rows: table.groups.min(widget.query.limit.map_or(u64::MAX, u64::from)).saturating_sub(shown as u64),
    })
}

pub(crate) fn finding(widget: &Widget, table: &Table) -> Option<String> {
    match widget.scatter() {
        Some(shape) => correlation(widget, table).filter(|_| shape == Scatter::Rows),
        // Its first measure is the lowest value, which sums up nothing.
        None if widget.kind == Kind::Box || widget.lists_rows() || widget.restated(table).is_some() => None,
        None if widget.kind == Kind::Map && widget.query.dimensions.len() > 1 => None,
        None if widget.query.dimensions.is_empty() => figure(widget, table),
        None => extreme(widget, table),
    }
}

/// Pearson's, over every row that has both numbers. Each row of the result ends with how many rows share its point.
fn correlation(widget: &Widget, table: &Table) -> Option<String> {
    let point = |row: &Vec<Value>| Some([row.first()?.as_f64()?, row.get(1)?.as_f64()?, row.last()?.as_f64()?]);
    let points: Vec<[f64; 3]> = table.rows.iter().filter_map(point).collect();
    let sum = |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|[x, y, rows]| term(*x, *y) * rows).sum::<f64>();
    let rows = sum(&|_, _| 1.0);
    let (mean_x, mean_y) = (sum(&|x, _| x) / rows, sum(&|_, y| y) / rows);
    let spread = (sum(&|x, _| (x - mean_x).powi(2)) * sum(&|_, y| (y - mean_y).powi(2))).sqrt();
    let r = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
    (r.is_finite() && points.len() > 2 && !table.is_cut_short()).then(|| {
        format!(
            "{}: the correlation is {}, over {}.",
            widget.title,
            format!("{r:.2}").replace('-', "−"),
            counted(rows as u64, "row")
        )
    })
}

fn figure(widget: &Widget, table: &Table) -> Option<String> {
    if let Some(day) = table.rows.first().and_then(|row| row.first()).filter(|cell| cell.as_date().is_some()) {
        return Some(format!("{}: {day}.", widget.title));
    }
    let Some(value) = table.figure() else { return Some(format!("{}: no row gives it a value.", widget.title)) };
    let change = headline(widget, table)
        .change
        .map(|change| format!(" ({}, {})", change.text.replace('▲', "up").replace('▼', "down"), change.label));
    Some(format!(
        "{}: {}{}.",
        widget.title,
        widget.query.measures.first()?.format.full(value),
        change.unwrap_or_default()
    ))
}

/// Whether the query leads with the highest of its first measure, or with the lowest, if with either.
fn leads_with_lowest(query: &Query) -> Option<bool> {
    match (query.top, query.order.first(), query.sort) {
        (Some(top), ..) => Some(top.lowest),
        (None, Some(first), _) => (first.by == Sorted::Measure(Figure::Shown(0))).then_some(!first.descending),
        (None, None, Sort::Largest | Sort::Smallest) => Some(query.sort == Sort::Smallest),
        (None, None, Sort::KeysAscending | Sort::KeysDescending) => None,
    }
}

/// The highest row or, where the query puts the smallest first, the lowest. A partial period is no rival.
fn extreme(widget: &Widget, table: &Table) -> Option<String> {
    let Query { dimensions, measures, order, limit, having, .. } = &widget.query;
    let (measure, leading) = (measures.first()?, leads_with_lowest(&widget.query));
    let (is_ranked, is_low) = (leading.is_some(), leading == Some(true));
    let is_hidden = table.is_cut_short() && !(is_ranked && dimensions.len() == 1);
    // The extreme of all the groups need not be among the first by something else.
    let is_cut_otherwise = !is_ranked && !order.is_empty() && limit.is_some_and(|limit| table.groups > limit.into());
    let gives_places = match measure.transform {
        // These only grow, so their highest is just their last.
        Some(Transform::RunningTotal | Transform::ToDate { .. } | Transform::CumulativeShare { .. }) => return None,
        Some(Transform::Rank { within, .. }) if !within.is_empty() => return None,
        transform => matches!(transform, Some(Transform::Rank { .. })),
    };
    if is_hidden || is_cut_otherwise {
        return None;
    }
    let is_whole = |row: &&Vec<Value>| is_ranked || gives_places || !table.partial.contains(&row[0]);
    let valued = table.rows.iter().filter(is_whole).filter_map(|row| Some((row, row.get(dimensions.len())?.as_f64()?)));
    let valued: Vec<(&Vec<Value>, f64)> = valued.collect();
    let best =
        valued.iter().map(|(_, value)| *value).reduce(if is_low || gives_places { f64::min } else { f64::max })?;
    let name = |row: &Vec<Value>| {
        let key = |(by, key): (&Dimension, &Value)| match (by, key) {
            (_, Value::Null) => format!("blank {}", by.column()),
            (Dimension::Column { column }, Value::Int(_) | Value::Float(_) | Value::Bool(_)) => {
                format!("{column} {key}")
            }
            _ => by.label(key),
        };
        let partial = if table.partial.contains(&row[0]) { " (partial)" } else { "" };
        dimensions.iter().zip(row).map(key).collect::<Vec<_>>().join(" / ") + partial
    };
    let mut names: Vec<String> = valued.iter().filter(|(_, value)| *value == best).map(|(row, _)| name(row)).collect();
    let (title, amount, end) = (&widget.title, measure.format.full(best), if is_low { "lowest" } else { "highest" });
    let among = match () {
        () if valued.len() < table.rows.len() && !table.partial.is_empty() => " of the whole periods",
        () if !having.is_empty() => " of those that pass its test",
        () => "",
    };
    Some(capitalised(&match names.len() {
        1 if gives_places => format!("{title}: {} is in place {amount}.", names[0]),
        1 if table.groups == 1 => format!("{title}: {amount} for {}.", names[0]),
        1 => format!("{title}: {} is {end}{among}, at {amount}.", names[0]),
        tied => {
            if tied > TIES_NAMED {
                names.splice(TIES_NAMED.., [format!("{} more", number((tied - TIES_NAMED) as u64))]);
            }
            let place = if gives_places { format!("place {amount}") } else { format!("{end}{among}, at {amount}") };
            format!("{title}: {} tie for {place}.", listed(names, "and"))
        }
    }))
}
