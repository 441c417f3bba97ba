//! Titles a widget from its query.

use chalkline_spec::wording::{self, capitalised, phrase};
use chalkline_spec::{
    Among, Clause, Dataset, Dimension, Kind, Measure, Positions, Query, Role, Scatter, Sort, Test, Threshold, Top,
    Transform, Value, Widget,
};

use super::chart::boxed_column;
use super::preserving::is_wrapped;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::plural;
use crate::builtin::schema::names::group_noun;
use crate::builtin::schema::{columns, measures};
use crate::queries::positions::is_placing;

/// Says what is measured, by what, and of which rows.
pub fn title(dataset: &Dataset, widget: &Widget) -> String {
    if widget.kind == Kind::Text {
        let narrowing = widget.query.clauses().filter(|clause| !dataset.only_leaves_out_totals(clause)).map(scope);
        let summary = ["Summary".to_owned()].into_iter().chain(narrowing).collect::<Vec<_>>().join(", ");
        return if widget.has_numbers() { summary } else { "Note".to_owned() };
    }
    let (query, dataset) = (&widget.query, &dataset.extended(&widget.query.columns));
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
        (Dimension::Period { column, .. }, _) if query.works_out(column) => {
            format!("{} of {}", dimension.noun(), phrase(column))
        }
        (Dimension::Column { .. }, Some(column))
            if columns::is(&column.name, Trait::Label) || !columns::is(&column.name, Trait::Key) =>
        {
            group_noun(dataset, column)
        }
        _ => dimension.noun(),
    };
    let goes_without_saying = |clause: &Clause| {
        dataset.only_leaves_out_totals(clause)
            || query.measures.iter().all(|measure| measure.calculation.conditions() == [clause])
    };
    let is_turned = query.measures.first().is_some_and(is_placing);
    let end = if (query.sort == Sort::Smallest) != is_turned { "Bottom" } else { "Top" };
    let leading = query.top.map(|top| leaders(top, &query.dimensions, &query.measures, &noun));
    let leads = leading.as_ref().filter(|_| widget.scatter().is_none() && nouns.len() == 1);
    let is_cut_by_rank =
        query.order.is_empty() && query.top.is_none() && matches!(query.sort, Sort::Largest | Sort::Smallest);
    let heading = match (&query.dimensions[..], query.limit, &query.measures[..]) {
        _ if let Some(leaders) = leads => leaders.clone(),
        _ if widget.lists_rows() => measures::noun(&query.measures[0]),
        ([_, _], ..) if widget.kind == Kind::Map => format!("{what} by location"),
        ([name, _, _], ..) if widget.kind == Kind::Map => format!("{what} by {}", noun(name)),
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
        ([Dimension::Bins { column, .. }], _, [measure]) if is_a_count(measure) => {
            format!("Distribution of {}", phrase(column))
        }
        ([only], Some(limit), _) if is_cut_by_rank => {
            // It is the customers that lead, and not their numbers.
            let thing = dataset.column(only.column()).filter(|it| it.role == Role::Identifier && limit > 1);
            let thing = thing.map_or_else(|| noun(only), |key| group_noun(dataset, key));
            let things = if limit == 1 { thing } else { format!("{limit} {}", plural(&thing)) };
            format!("{end} {things} by {}", nouns.first().unwrap_or(&what))
        }
        ([only], ..) if what.ends_with(&format!("previous {}", only.noun())) => what,
        (dimensions, ..) => format!("{what} by {}", wording::listed(dimensions.iter().map(noun), "and")),
    };
    let scopes = query.filters.iter().filter_map(|condition| match condition.clause() {
        Some(clause) if clause.test.text().is_none() => (!goes_without_saying(clause)).then(|| scope(clause)),
        _ => Some(format!("where {}", condition.describe())),
    });
    let members = query.among.iter().map(|Among { dimensions, measures, having, top }| {
        let all = || wording::listed(dimensions.iter().map(|by| plural(&noun(by))), "and");
        let which = top.map_or_else(all, |top| format!("the {}", leaders(top, dimensions, measures, &noun)));
        let tests =
            tests(&Query { having: having.clone(), ..query.asking(dimensions.clone(), measures.clone()) }, &noun);
        format!("for {which}{}", tests.map(|tests| format!(" {tests}")).unwrap_or_default())
    });
    let heading = if widget.style.forecast.is_some() { heading + ", with a forecast" } else { heading };
    let first_rows = query
        .limit
        .zip(query.order.first())
        .map(|(limit, first)| format!("first {limit} by {}", first.describe(&query.dimensions, &query.measures)));
    let groups = [tests(query, &noun), leading.clone().filter(|_| leads.is_none()), first_rows].into_iter().flatten();
    capitalised(&[heading].into_iter().chain(scopes).chain(members).chain(groups).collect::<Vec<_>>().join(", "))
}

fn is_a_count(measure: &Measure) -> bool {
    measure.calculation.columns().is_empty()
        && matches!(measure.transform, None | Some(Transform::ShareOfTotal | Transform::RunningTotal))
        && !is_wrapped(measure)
}

type Noun<'a> = &'a dyn Fn(&Dimension) -> String;

/// " in each region", or nothing.
fn in_each(within: Positions, dimensions: &[Dimension], noun: Noun) -> String {
    let keys = wording::listed(within.iter().filter_map(|at| dimensions.get(at)).map(noun), "and");
    if keys.is_empty() { keys } else { format!(" in each {keys}") }
}

/// "top 3 cities by sales in each region".
fn leaders(top: Top, dimensions: &[Dimension], measures: &[Measure], noun: Noun) -> String {
    let ranked = dimensions.iter().enumerate().filter(|(at, _)| !top.within.contains(*at)).map(|(_, by)| noun(by));
    let things = match top.keep {
        1 => wording::listed(ranked, "and"),
        keep => format!("{keep} {}", wording::listed(ranked.map(|noun| plural(&noun)), "and")),
    };
    let end = if top.lowest != measures.first().is_some_and(is_placing) { "bottom" } else { "top" };
    let by = measures.first().map(measures::noun).unwrap_or_default();
    format!("{end} {things} by {by}{}", in_each(top.within, dimensions, noun))
}

/// "with sales over 1,000", "with sales over the average in each region".
fn tests(query: &Query, noun: Noun) -> Option<String> {
    let told = query.having.iter().filter_map(|test| {
        let (tested, is) = (test.of.measure(&query.measures)?, test.is.words());
        let bar = match (query.averaged_within(test), &test.than) {
            (Some(within), _) => format!("{is} the average{}", in_each(within, &query.dimensions, noun)),
            (None, Threshold::Number(number)) => format!("{is} {}", tested.format.exact(*number)),
            (None, Threshold::Date(date)) => format!("{} {}", test.is.words_for_dates(), Value::Date(*date)),
            (None, Threshold::Measure(other)) => format!("{is} {}", measures::noun(other.measure(&query.measures)?)),
        };
        Some(format!("{} {bar}", measures::noun(tested)))
    });
    // A triangle's test only leaves out the periods that have yet to come.
    let is_told = !query.having.is_empty() && query.cohorts().is_none();
    is_told.then(|| format!("with {}", wording::listed(told, "and")))
}

/// A fixed filter in a title: "West", "2024", "age over 40".
pub fn scope(clause: &Clause) -> String {
    let is_vague = |text: &str| ["true", "false", "high", "medium", "none", "other"].contains(&&*text.to_lowercase());
    let speaks_for_itself = |key: &Value| match key {
        Value::Text(text) => text.len() > 3 && text.starts_with(char::is_alphabetic) && !is_vague(text),
        _ => false,
    };
    let column = phrase(clause.field.column());
    match (&clause.field, &clause.test) {
        (_, Test::OneOf(keys)) if *keys == [Value::Null] => format!("with no {column}"),
        (_, Test::NoneOf(keys)) if *keys == [Value::Null] => format!("{column} not blank"),
        (Dimension::Period { .. } | Dimension::Part { .. }, _) => clause.describe_test(),
        (_, Test::OneOf(keys) | Test::NoneOf(keys)) if keys.iter().all(speaks_for_itself) => clause.describe_test(),
        (_, Test::OneOf(keys)) if keys.iter().all(|key| key.as_f64().is_none()) => {
            format!("{column}: {}", clause.describe_test())
        }
        _ => format!("{column} {}", clause.describe_test()),
    }
}
