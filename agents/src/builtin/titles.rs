//! Titles a widget from its query.

use chalkline_spec::wording::{self, capitalised, phrase};
use chalkline_spec::{Clause, Dataset, Dimension, Scatter, Sort, Test, Transform, Value, Widget};

use super::chart::boxed_column;
use super::vocabulary::Trait;
use super::words::plural;
use super::{columns, measures};

/// Says what is measured, by what, and of which rows.
pub fn title(dataset: &Dataset, widget: &Widget) -> String {
    if widget.kind == chalkline_spec::Kind::Text {
        return "Note".to_owned();
    }
    let query = &widget.query;
    let drawn = query
        .measures
        .iter()
        .enumerate()
        .filter(|(index, measure)| *index == 0 || measure.transform != Some(Transform::ShareOfTotal));
    let nouns: Vec<String> = drawn.map(|(_, measure)| measures::noun(measure)).collect();
    let what = if let Some(column) = boxed_column(dataset, query) {
        format!("spread of {}", phrase(&column.name))
    } else if nouns.len() > 3 {
        "key figures".to_owned()
    } else {
        wording::listed(&nouns, "and")
    };
    let noun = |dimension: &Dimension| match (dimension, dataset.column(dimension.column())) {
        (Dimension::Column { .. }, Some(column)) if column.name.contains('?') => format!("“{}”", column.name),
        // Split in two, the name would read as a trend.
        (Dimension::Column { .. }, _) if dimension.noun() == "over time" => "overtime".to_owned(),
        // A title that many rows share, such as a job's, is a kind of thing and not the name of one.
        (Dimension::Column { .. }, Some(column))
            if dimension.noun().ends_with(" title") && column.profile.distinct <= 20 =>
        {
            dimension.noun()
        }
        (Dimension::Column { .. }, Some(column)) if columns::is(&column.name, Trait::Label) => {
            columns::entity(column).unwrap_or_else(|| dimension.noun())
        }
        _ => dimension.noun(),
    };
    let goes_without_saying = |clause: &Clause| {
        dataset.only_leaves_out_totals(clause)
            || query.measures.iter().all(|measure| measure.calculation.conditions() == [clause])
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
        (dimensions, None, _) if let (Some(Scatter::Groups), [x, y, ..]) = (widget.scatter(), &nouns[..]) => {
            format!("{y} vs {x} by {}", wording::listed(dimensions.iter().map(noun), "and"))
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
    let scopes = query.filters.iter().filter_map(|condition| match condition.clause() {
        Some(clause) if clause.test.text().is_none() => (!goes_without_saying(clause)).then(|| scope(clause)),
        _ => Some(format!("where {}", condition.describe())),
    });
    capitalised(&[vec![heading], scopes.collect()].concat().join(", "))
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
