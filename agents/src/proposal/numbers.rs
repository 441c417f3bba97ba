//! A query in an outside agent's words: flat lists, whose parts refer to each other by name.

mod columns;
mod conditions;
mod context;
mod groupings;
mod keeping;
mod measures;
mod names;
mod summaries;
mod windows;

use chalkline_spec::{
    Cohorts, Dashboard, Dataset, Dimension, Figure, Kind, Lag, Measure, Order, Query, Sort, Sorted, Span, Style,
    Transform, Widget,
};
use schemars::JsonSchema;
use serde::Deserialize;

pub(super) use self::context::Context;
use self::measures::Measures;
pub(crate) use self::names::{column, dataset};
pub(super) use self::names::{columns, format, given, holder, listed, number, text};
use super::dates::Dates;
use crate::builtin::{self, Look};
use crate::queries::positions;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Numbers {
    /// Needed only where there are several.
    pub dataset: Option<String>,
    /// Worked out in each row, each in one way, and then named like any column.
    columns: Option<Vec<columns::WorkedOut>>,
    measures: Option<Vec<measures::Figure>>,
    group_by: Option<Vec<groupings::Grouping>>,
    /// Filters the rows to those where all of these conditions hold.
    only: Option<Vec<conditions::RowTest>>,
    /// Only the rows of some dates that move on with the data, such as last month.
    during: Option<During>,
    /// Only the rows of some other groups count, such as the top 10 customers.
    among: Option<Vec<keeping::Members>>,
    /// Only the groups that pass all of these are shown.
    having: Option<Vec<keeping::GroupTest>>,
    /// The groups that lead by the first measure, with ties, as in "top 3 in each region".
    top: Option<keeping::Leaders>,
    /// largest and smallest go by the first measure.
    sort: Option<Sorting>,
    /// In place of `sort`.
    order_by: Option<Vec<keeping::SortKey>>,
    /// Keeps the first few groups, as in "top 5".
    limit: Option<u32>,
    /// Shows figures set against the other groups. share: the first measure as a fraction of its total. running_total: the sum so far. change_on_…: a fraction of the earlier period's figure. The last three need a period in `group_by`. A measure's own `show_as` has more choices.
    show_as: Option<Showing>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct During {
    column: String,
    dates: Dates,
}

/// What a widget's step says of its form, apart from its numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Shaping {
    pub look: Look,
    pub lists_rows: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sorting {
    Largest,
    Smallest,
    ByKey,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Showing {
    Value,
    Share,
    RunningTotal,
    ChangeOnPreviousPeriod,
    ChangeOnPreviousYear,
}

impl Numbers {
    /// The query, with its order and its limit, as a table on a dashboard with this model would show it.
    pub(super) fn query(&self, context: &Context) -> Result<Query, String> {
        let dataset = dataset(context.catalog, self.dataset.as_deref())?;
        let shaping = Shaping { look: Look { kind: Some(Kind::Table), ..Look::default() }, lists_rows: false };
        let (table, _) = self.widget(context, dataset, None, shaping)?;
        let mut alone = Dashboard { model: context.model.clone(), widgets: vec![table], ..Dashboard::default() };
        alone.conform().map_err(|error| error.to_string())?;
        Ok(alone.widgets.swap_remove(0).query)
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(
            self,
            Self {
                dataset: None,
                columns: None,
                measures: None,
                group_by: None,
                only: None,
                during: None,
                among: None,
                having: None,
                top: None,
                sort: None,
                order_by: None,
                limit: None,
                show_as: None,
            }
        )
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = &str> {
        listed(&self.measures).iter().filter_map(measures::Figure::heading)
    }

    /// A widget with no id or place, and any doubts about it. What is not given here stays as it is in `old`.
    pub(super) fn widget(
        &self,
        context: &Context,
        dataset: &Dataset,
        old: Option<&Widget>,
        Shaping { look: asked, lists_rows }: Shaping,
    ) -> Result<(Widget, Vec<String>), String> {
        let (query, look) = match old {
            Some(old) => {
                let measures = builtin::plain_measures(dataset, old);
                (Query { measures, ..positions::detached(old.query.clone()) }, self.look_of(old))
            }
            None => (Query::new(dataset.id.clone(), Vec::new(), Vec::new()), Look::default()),
        };
        let kind = asked.kind.or(look.kind);
        let mut query = self.over(context, dataset, query, lists_rows || kind == Some(Kind::Scatter))?;
        if query.measures.is_empty()
            && (lists_rows || matches!(kind, Some(Kind::Text | Kind::Scatter | Kind::Histogram)))
        {
            query.measures.push(Measure::row_count());
        }
        if kind == Some(Kind::Text) {
            dataset.leave_out_totals(&mut query);
            return Ok((builtin::unplaced(Kind::Text, query, Style::default()), Vec::new()));
        }
        if let Some(first @ Dimension::Column { .. }) =
            query.dimensions.first_mut().filter(|_| kind == Some(Kind::Histogram))
            && let Some(numbers) =
                dataset.extended(&query.columns).column(first.column()).filter(|it| it.data_type.is_number())
        {
            *first = builtin::bins(numbers, builtin::USUAL_BINS);
        }
        finish_triangle(&mut query);
        let look = Look { kind, stacked: asked.stacked.or(look.stacked), ..look };
        let look = self.shown(&query, look)?;
        let look = self.ordered(&mut query, look)?;
        if query.measures.iter().filter_map(|it| it.transform).chain(look.transform).any(Transform::looks_back)
            && let Some(first) = query.dimensions.iter_mut().find(|by| builtin::is_time(dataset, by))
            && let Some(time) = dataset.column(first.column())
            && let Some(days) = builtin::years_as_periods(first, time).filter(|it| !query.columns.contains(it))
        {
            query.columns.push(days);
        }
        // The built-in planner's own refusal quotes a cell.
        let is_compared = look.limit.is_some() || look.share;
        if let Some((column, units)) =
            builtin::mixed_units(dataset, &query).filter(|_| is_compared && look.kind != Some(Kind::Scatter))
        {
            return Err(format!("{} cannot be added up across {}. Name one in `only`.", column.name, units.by));
        }
        builtin::shape(dataset, query, look).map_err(|why| format!("{why}."))
    }

    /// What a change keeps of a widget's look. New groups may need another kind and order.
    fn look_of(&self, old: &Widget) -> Look {
        let first = old.query.measures.first().filter(|_| !builtin::has_own_transforms(old));
        let transform = first.and_then(|measure| measure.transform);
        let is_regrouped = self.group_by.as_ref().is_some_and(|groups| groups.len() != old.query.dimensions.len());
        let is_ranked = old.query.limit.is_some() || old.query.sort == Sort::Smallest;
        Look {
            kind: Some(old.kind).filter(|kind| !is_regrouped || *kind == Kind::Table),
            sort: Some(old.query.sort).filter(|_| is_ranked),
            limit: old.query.limit,
            share: transform == Some(Transform::ShareOfTotal),
            transform: transform.filter(|transform| *transform != Transform::ShareOfTotal),
            solid: Some(old.style.solid),
            ..Look::default()
        }
    }

    /// What is given here takes the place of that part of `query`.
    fn over(&self, context: &Context, stored: &Dataset, mut query: Query, is_exact: bool) -> Result<Query, String> {
        let columns = self.columns.as_ref().map(|wanted| columns::all(wanted, stored, context)).transpose()?;
        let dataset = &stored.extended(columns.as_ref().unwrap_or(&query.columns));
        let only = self.only.as_ref().map(|tests| conditions::all(tests, dataset, context)).transpose()?;
        let mut filters = only.unwrap_or_else(|| query.filters.clone());
        query
            .rolling
            .retain(|it| self.measures.is_none() && self.only.is_none() || filters.contains(&it.clause.clone().into()));
        if let Some(During { column: name, dates }) = &self.during {
            let earlier = std::mem::take(&mut query.rolling);
            filters.retain(|condition| earlier.iter().all(|it| *condition != it.clause));
            let days = dates.on(column(dataset, name)?, context)?;
            filters.extend(days.iter().map(|it| it.clause.clone().into()));
            query.rolling.extend(days.filter(|it| !matches!(it.span, Span::Days { .. })));
        }
        let mut measures = Measures::new(dataset, context, &filters);
        listed(&self.measures).iter().try_for_each(|figure| measures.add(figure))?;
        let mut dimensions = match &self.group_by {
            Some(groupings) if is_exact => groupings::exact_dimensions(groupings, dataset)?,
            Some(groupings) => groupings::dimensions(groupings, dataset)?,
            None => query.dimensions.clone(),
        };
        if measures.run_over_time() {
            dimensions.sort_by_key(|by| !builtin::is_time(dataset, by));
        }

        query.filters.clone_from(&filters);
        let mut query = positions::regrouped(dataset, self.left_of(query), dimensions).map_err(|why| {
            format!("That widget {why}. Beside `group_by`, give again its `measures`, `columns`, `having`, `top` and `order_by`, or leave those empty.")
        })?;
        query.columns = columns.unwrap_or(query.columns);
        let by = &query.dimensions;
        if self.measures.is_some() {
            query.measures = measures.shown(by)?;
            query.counterparts.extend(measures.counterparts.clone());
        } else {
            measures.keep(&query.measures);
        }
        for members in listed(&self.among) {
            query.among.push(members.among(&measures)?);
        }
        for test in listed(&self.having) {
            query.having.push(test.having(None, &measures, by)?);
        }
        for key in listed(&self.order_by) {
            query.order.push(key.order(&measures, by)?);
        }
        if let Some(leaders) = &self.top {
            query.top = leaders.top(query.measures.first().is_some_and(positions::is_placing), by, dataset)?;
        }
        Ok(query)
    }

    /// Without the parts that are given anew.
    fn left_of(&self, mut query: Query) -> Query {
        query.columns.retain(|_| self.columns.is_none());
        query.measures.retain(|_| self.measures.is_none());
        query.among.retain(|_| self.among.is_none());
        query.having.retain(|_| self.having.is_none());
        query.order.retain(|_| self.order_by.is_none() && self.sort.is_none());
        query.top.take_if(|_| self.top.is_some());
        query
    }

    fn shown(&self, query: &Query, mut look: Look) -> Result<Look, String> {
        let has_own = query.measures.iter().any(|measure| measure.transform.is_some());
        let change = |against| (false, Some(Transform::Change { against, relative: true }));
        (look.share, look.transform) = match self.show_as {
            None if has_own => (false, None),
            None => (look.share, look.transform),
            Some(Showing::Value) => (false, None),
            Some(Showing::Share) => (true, None),
            Some(Showing::RunningTotal) => (false, Some(Transform::RunningTotal)),
            Some(Showing::ChangeOnPreviousPeriod) => change(Lag::PreviousPeriod),
            Some(Showing::ChangeOnPreviousYear) => change(Lag::PreviousYear),
        };
        // A test could be meant for the plain figure or for the one that is shown.
        let is_tested = !listed(&self.having).is_empty() || !listed(&self.order_by).is_empty();
        let is_unclear = (look.share || look.transform.is_some()) && (has_own || is_tested);
        if is_unclear || has_own && self.show_as.is_some() && self.measures.is_none() {
            return Err("Here the widget's `show_as` is unclear. Set it to value, and give `measures`, each with its own `show_as`.".to_owned());
        }
        Ok(look)
    }

    fn ordered(&self, query: &mut Query, mut look: Look) -> Result<Look, String> {
        let is_grouped = !query.dimensions.is_empty();
        look.limit = self.limit.or(look.limit).filter(|limit| *limit > 0 && is_grouped);
        let sort = self.sort.map(|order| match order {
            Sorting::Largest => Sort::Largest,
            Sorting::Smallest => Sort::Smallest,
            Sorting::ByKey => Sort::KeysAscending,
        });
        let leading = look.limit.filter(|_| query.order.is_empty() && query.top.is_none()).map(|_| Sort::Largest);
        look.sort = sort.or(look.sort).or(leading).filter(|_| is_grouped);
        let gives_places = query.measures.first().is_some_and(positions::is_placing);
        // `sort` alone would not reach past `top`, and the largest of some places is the last.
        let is_new = sort.is_some() || leading.is_some() && self.measures.is_some();
        if is_new && is_grouped && query.order.is_empty() && (gives_places || query.top.is_some()) {
            let (by, descending) = match look.sort.take() {
                Some(Sort::KeysAscending) => (Sorted::Key(0), false),
                end => (Sorted::Measure(Figure::Shown(0)), (end == Some(Sort::Smallest)) == gives_places),
            };
            query.order.push(Order { by, descending });
        }
        if look.limit.is_some()
            && query.dimensions.len() > 1
            && query.order.is_empty()
            && look.kind != Some(Kind::Scatter)
        {
            return Err("With several groupings, `limit` needs `order_by`. For the leaders in each group, use `top` with `within`.".to_owned());
        }
        Ok(look)
    }
}

/// As the editor makes one.
fn finish_triangle(query: &mut Query) {
    let Some(cohorts) = query.cohorts().filter(|cohorts| cohorts.is_triangle && query.having.is_empty()) else {
        return;
    };
    query.having.push(Cohorts::occurs());
    query
        .measures
        .iter_mut()
        .filter(|_| cohorts.is_share)
        .for_each(|measure| "Retention".clone_into(&mut measure.name));
}
