//! Adds a summary of what a dashboard shows. It holds what to say, and the figures are worked out for each viewing.

use chalkline_spec::wording::lowered;
use chalkline_spec::{
    Calculation, Clause, Column, Condition, Dataset, Dimension, Figure, Grain, Kind, MAX_DRAWN_ROWS, Measure, Query,
    RowValue, Span, Statement, Style, Test, Threshold, Widget,
};

use super::design::least_rows;
use super::drafter::Drafter;
use crate::builtin::english::message::Message;
use crate::builtin::schema::{Refusal, columns, measures, names};
use crate::builtin::widget::chart::unplaced;
use crate::viewing::showing::rows_behind;

const FIGURES: usize = 3;
/// Past this, a figure that ignores the period is too slow to work out on each click.
const MOST_ROWS_FOR_ALL_DATES: u64 = 200_000;

/// "write a summary", "add key takeaways". "Summarise this data" on an empty dashboard asks for a whole one.
pub fn is_asked(message: &Message, drafter: &Drafter) -> bool {
    let says = |words: &[&str]| (0..message.pieces.len()).any(|index| message.says(index, words));
    let nouns = ["summary", "takeaways", "commentary", "narrative", "summarise", "summarize"];
    let idle = [
        "write",
        "executive",
        "short",
        "brief",
        "written",
        "text",
        "key",
        "dashboard",
        "top",
        "up",
        "words",
        "boss",
        "add",
    ];
    let is_all = message
        .pieces
        .iter()
        .all(|it| it.class().is_some() || it.is_joint() || nouns.contains(&&*it.words) || idle.contains(&&*it.words));
    let is_for_all = says(&["dashboard"]) && !says(&["the", "this"]);
    says(&nouns) && is_all && !is_for_all && (says(&["write", "add"]) || !drafter.draft.dashboard.widgets.is_empty())
}

/// Whether its only column of its own is the one that it groups by.
fn is_banded(query: &Query) -> bool {
    matches!((&query.columns[..], &query.dimensions[..]), ([band], [by]) if by.column() == band.name)
        && matches!(query.columns[0].value, RowValue::Cases { .. })
        && !measures::has_shares(&query.measures[0])
}

pub fn add(drafter: &mut Drafter) -> Result<(), Refusal> {
    let dashboard = &drafter.draft.dashboard;
    let is_plain = |widget: &&Widget| {
        let query = &widget.query;
        widget.kind != Kind::Text
            && !widget.lists_rows()
            && (query.columns.is_empty() || is_banded(query))
            && query.among.is_empty()
            && query.rolling.is_empty()
            && !matches!(widget.kind, Kind::Scatter | Kind::Box | Kind::Histogram | Kind::Waterfall | Kind::Funnel)
            && query.measures[0].stands_alone()
    };
    let mut widgets: Vec<&Widget> = dashboard.widgets.iter().filter(is_plain).collect();
    let has_period = dashboard.period_filter().and_then(|filter| filter.period).is_some_and(|it| it.span != Span::All);
    widgets.retain(|widget| !widget.query.all_dates);
    widgets.sort_by_key(|widget| widget.kind != Kind::Kpi);
    let first = *widgets
        .iter()
        .find(|it| it.query.columns.is_empty())
        .ok_or("There is no figure to sum up. Ask for a dashboard or a chart first")?;
    // A filter that only repeats its measure's own condition narrows nothing.
    let scope = |widget: &Widget| {
        let own = widget.query.measures[0].calculation.conditions();
        // Nor does one that leaves a chart's dominant group out for the sake of its scale.
        let is_for_scale = |it: &Condition| {
            let leaves_out = |it: &Clause| matches!(it.test, Test::NoneOf(_));
            let has_own =
                widget.query.clauses().any(|it| leaves_out(it) && widget.query.dimensions.contains(&it.field));
            widget.id != first.id && widget.kind != Kind::Table && has_own && it.clause().is_some_and(leaves_out)
        };
        (
            widget.query.dataset.clone(),
            widget
                .query
                .filters
                .iter()
                .filter(|it| !own.contains(it) && !is_for_scale(it))
                .cloned()
                .collect::<Vec<_>>(),
        )
    };
    let (dataset, filters) = scope(first);
    widgets.retain(|widget| scope(widget) == scope(first));
    let lead = first.query.measures[0].clone();
    let mut query = Query { filters, ..Query::new(dataset, Vec::new(), Vec::new()) };
    let mut quote = |measure: &Measure| {
        if let Some(known) = query.measures.iter().find(|known| known.calculation == measure.calculation) {
            return known.name.clone();
        }
        let is_taken = query.measures.iter().any(|other| other.name == measure.name);
        let name = if is_taken { format!("{} {}", measure.name, query.measures.len()) } else { measure.name.clone() };
        query.measures.push(Measure { name: name.clone(), ..measure.clone() });
        name
    };
    let figures = widgets.iter().filter(|widget| widget.kind == Kind::Kpi).map(|widget| &widget.query.measures[0]);
    let figures =
        [&lead].into_iter().chain(figures.filter(|it| **it != lead && it.calculation.other_datasets().is_empty()));
    let measures: Vec<String> = figures.take(FIGURES).map(&mut quote).collect();
    let holder = drafter.dataset(&first.query.dataset);
    let time = dashboard.period_filter().zip(holder).and_then(|(filter, holder)| {
        holder.columns.iter().find(|it| columns::origin(holder, it) == (&filter.dataset, filter.column.as_str()))
    });
    let is_quick = holder.is_some_and(|it| it.rows <= MOST_ROWS_FOR_ALL_DATES && !it.live)
        && lead.calculation.is_additive()
        && has_period;
    let all_dates = time.filter(|_| is_quick).map(|time| {
        let calculation = Calculation::Overall {
            of: lead.calculation.clone().into(),
            within: Vec::new(),
            ignoring: vec![time.name.clone()],
        };
        quote(&Measure::new(format!("{} over all dates", lead.name), calculation, lead.format.clone()))
    });
    let (mut summary, mut also_by) = (vec![Statement::Figures { measures, all_dates }], Vec::new());
    let noun = |by: &Dimension| {
        holder.and_then(|it| Some(names::group_noun(it, it.column(by.column())?))).unwrap_or_else(|| by.noun())
    };
    let mut place = |by: &[Dimension]| {
        also_by.extend((!also_by.iter().any(|known| known == by)).then(|| by.to_vec()));
        also_by.iter().position(|known| known == by).unwrap_or_default()
    };
    let by_category = || {
        let shown = widgets.iter().filter(|widget| !matches!(widget.kind, Kind::Map | Kind::Line | Kind::Area));
        shown.filter(|it| matches!(it.query.dimensions[..], [Dimension::Column { .. }])).map(|it| &it.query)
    };
    let is_small = |query: &&Query| {
        let column = holder.and_then(|it| it.column(query.dimensions[0].column()));
        column.is_some_and(|it| it.profile.distinct < MAX_DRAWN_ROWS.into())
    };
    let totals = || by_category().filter(|it| measures::has_shares(&it.measures[0])).filter(is_small);
    // A reader looks for a name before a second category.
    let mut others: Vec<&Query> = totals().skip(1).collect();
    others.sort_by_key(|it| (it.limit.is_none(), it.measures[0] == lead));
    let is_rate = |it: &&Measure| it.format.is_rate();
    let rate =
        widgets.iter().filter(|it| it.kind == Kind::Kpi).map(|it| &it.query.measures[0]).take(FIGURES).find(is_rate);
    // One year's rate has too few rows in each group.
    let is_of_a_year = |it: &Measure| {
        it.calculation
            .parts()
            .iter()
            .flat_map(|part| part.conditions())
            .filter_map(Condition::clause)
            .any(|it| matches!(it.field, Dimension::Period { .. }))
    };
    let rate = rate.filter(|it| it.calculation.other_datasets().is_empty() && !is_of_a_year(it));
    let leaders: Vec<Statement> = totals()
        .take(1)
        .chain(others.into_iter().take(5))
        .map(|it| Statement::Leader {
            measure: quote(&it.measures[0]),
            by: place(&it.dimensions),
            noun: noun(&it.dimensions[0]),
            rate: rate.map(&mut quote),
        })
        .collect();
    let enough =
        |measure: &Measure| Measure::new("Rows behind it", rows_behind(measure).calculation, Default::default());
    // What a rate moves with says more than how its groups differ.
    let banded = by_category().find(|it| is_banded(it));
    let spread = banded.or_else(|| by_category().find(|it| !measures::has_shares(&it.measures[0]))).map(|query| {
        // The sentence speaks of the groups that the chart shows.
        let least = query.having.iter().find_map(|it| match (&it.of, &it.than) {
            (Figure::Hidden(_), Threshold::Number(least)) => Some(*least),
            _ => None,
        });
        Statement::Spread {
            measure: quote(&query.measures[0]),
            by: place(&query.dimensions),
            noun: noun(&query.dimensions[0]),
            rows: least.map(|least| (quote(&enough(&query.measures[0])), least)),
        }
    });
    let needs_rows = holder.is_some_and(|it| least_rows(it) > 1.0);
    let (mut course, mut latest, mut periods) = (Vec::new(), None, None);
    for query in widgets.iter().filter(|it| it.kind != Kind::Bar || widgets.len() < 3).map(|it| &it.query) {
        let ([Dimension::Period { column, grain, .. }, members @ ..], measure) =
            (&query.dimensions[..], &query.measures[0])
        else {
            continue;
        };
        let days = time.and_then(columns::days).map_or(0, |[first, last]| (last - first).num_days());
        // Of a long stretch, one day or one month is no news.
        let by = [match grain {
            Grain::Day if time.is_some_and(|time| time.profile.distinct > 20) => Dimension::period(column, Grain::Week),
            Grain::Month if !has_period && days > 4 * 365 => Dimension::period(column, Grain::Year),
            _ => query.dimensions[0].clone(),
        }];
        periods.get_or_insert(by[0].clone());
        match members {
            [] => {
                course.push(Statement::Shift { measure: quote(measure), by: place(&by) });
                if latest.is_none() && (measures::has_shares(measure) || *measure == lead) {
                    let rows = needs_rows.then(|| quote(&enough(measure)));
                    latest = Some(Statement::Latest { measure: quote(measure), by: place(&by), rows });
                }
            }
            [member] if measure.calculation.is_additive() => {
                course
                    .push(Statement::Coverage { measure: quote(measure), by: place(&[by[0].clone(), member.clone()]) });
            }
            _ => course.push(Statement::Shift { measure: quote(measure), by: place(&by) }),
        }
    }
    let is_order = |key: &&Column| names::is_deal(key) && key.profile.distinct <= MAX_DRAWN_ROWS.into();
    let order = holder
        .and_then(|it| columns::own(it).iter().find(is_order))
        .filter(|_| lead.calculation.is_additive() && lead.calculation.row_value().is_some());
    let largest = order.map(|key| Dimension::of(&key.name)).map(|by| Statement::Largest {
        measure: quote(&lead),
        by: place(&[by.clone()].into_iter().chain(periods).collect::<Vec<_>>()),
        noun: noun(&by),
    });
    // A budget is matched only on what both tables have.
    let held = widgets
        .iter()
        .rfind(|it| it.kind == Kind::Kpi && it.query.measures.len() == 2 && !it.style.goals.is_empty())
        .filter(|held| {
            let others = held.query.other_datasets();
            let has =
                |other: &Dataset, by: &Dimension| others.contains(&other.name) && other.column(by.column()).is_none();
            order.is_none()
                && !drafter.datasets.iter().any(|other| by_category().any(|it| has(other, &it.dimensions[0])))
                || others.is_empty()
        });
    let gap = held.map(|it| Statement::Gap {
        measure: quote(&it.query.measures[0]),
        target: quote(&it.query.measures[1]),
        by: None,
    });
    // The last table that is held to a budget says where the gap arose.
    let is_variance = |it: &&&Widget| {
        it.kind == Kind::Table
            && !it.style.goals.is_empty()
            && it.query.measures.len() > 1
            && it.query.dimensions.len() == 1
    };
    let source = widgets.iter().rfind(is_variance).zip(held).map(|(table, held)| {
        let [own, target] = [0, 1].map(|place| &table.query.measures[place]);
        let name = format!("{} {}", own.name.trim_start_matches("Total "), lowered(&target.name));
        let target = if *own == held.query.measures[0] { target.clone() } else { Measure { name, ..target.clone() } };
        Statement::Gap { measure: quote(own), target: quote(&target), by: Some(place(&table.query.dimensions)) }
    });
    let is_same = matches!((&gap, &source), (Some(Statement::Gap { measure: one, .. }), Some(Statement::Gap { measure: other, .. })) if one == other);
    let gap = gap.filter(|_| !is_same).into_iter().chain(source);
    // How many came and went in a year is no part of the first sentence.
    let flows = widgets
        .iter()
        .filter(|it| it.kind == Kind::Kpi)
        .skip(FIGURES)
        .map(|it| &it.query.measures[0])
        .filter(|it| is_of_a_year(it));
    let flows = Some(flows.map(&mut quote).collect::<Vec<_>>()).filter(|all| !all.is_empty());
    summary.extend(flows.map(|measures| Statement::Figures { measures, all_dates: None }));
    // Warnings and findings come first, and say nothing unless there is something to say.
    let mut leaders = leaders.into_iter();
    summary.extend(gap.chain(largest).chain(course.into_iter().take(2)));
    summary.extend(spread.into_iter().chain(leaders.next()).chain(latest).chain(leaders));
    (query.also_by, query.counterparts) =
        (also_by, held.map(|held| held.query.counterparts.clone()).unwrap_or_default());
    query.columns = banded.map(|it| it.columns.clone()).unwrap_or_default();
    let new = unplaced(Kind::Text, query, Style { summary, ..Style::default() });
    let reason =
        "Says what the dashboard shows. Each figure in it is worked out for each viewing, and is checked.".to_owned();
    match dashboard.widgets.iter().find(|widget| !widget.style.summary.is_empty()).cloned() {
        Some(old) => drafter.change(&old, new, reason),
        None => _ = drafter.add(new, reason),
    }
    Ok(())
}
