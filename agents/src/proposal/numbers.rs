//! A query in an outside agent's words: flat lists, whose parts refer to each other by name.

mod columns;
mod conditions;
mod groupings;
mod keeping;
mod measures;
mod names;
mod summaries;
mod windows;

use chalkline_spec::{
    Catalog, Cohorts, Dashboard, Dataset, Figure, Kind, Lag, Model, Order, Query, Sort, Sorted, Transform, Widget,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::measures::Measures;
use self::names::listed;
pub(crate) use self::names::{column, dataset};
use crate::builtin::{self, Look};
use crate::positions;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Numbers {
    /// Needed only where there are several.
    pub dataset: Option<String>,
    /// Worked out in each row, each in one way, and then named like any column.
    columns: Option<Vec<columns::WorkedOut>>,
    measures: Option<Vec<measures::Figure>>,
    group_by: Option<Vec<groupings::Grouping>>,
    /// Only the rows that pass all of these count.
    only: Option<Vec<conditions::RowTest>>,
    /// Only the rows of some other groups count, such as the top 10 customers.
    among: Option<Vec<keeping::Members>>,
    /// Only the groups that pass all of these are shown.
    having: Option<Vec<keeping::GroupTest>>,
    /// The groups that lead by the first measure, with ties, as in "top 3 in each region".
    top: Option<keeping::Leaders>,
    sort: Option<Sorting>,
    /// In place of `sort`.
    order_by: Option<Vec<keeping::SortKey>>,
    /// Keeps the first few groups, as in "top 5".
    limit: Option<u32>,
    /// For the whole widget. Each measure can have its own instead.
    show_as: Option<Showing>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: serde_json::Map<String, serde_json::Value>,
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
    pub fn query(&self, catalog: &Catalog, model: &Model) -> Result<Query, String> {
        self.check_arguments()?;
        let dataset = dataset(catalog, self.dataset.as_deref())?;
        let (table, _) = self.widget(catalog, dataset, None, Look { kind: Some(Kind::Table), ..Look::default() })?;
        let mut alone = Dashboard { model: model.clone(), widgets: vec![table], ..Dashboard::default() };
        alone.conform().map_err(|error| error.to_string())?;
        Ok(alone.widgets.swap_remove(0).query)
    }

    /// A misspelt part would otherwise go unheeded, and leave a plausible answer to another question.
    pub(crate) fn check_arguments(&self) -> Result<(), String> {
        let unknown = self.unknown.keys().next();
        unknown.map_or(Ok(()), |key| Err(format!("There is no argument {key:?}. Use those of the schema.")))
    }

    /// A widget with no id or place, and any doubts about it. What is not given here stays as it is in `old`.
    pub(crate) fn widget(
        &self,
        catalog: &Catalog,
        dataset: &Dataset,
        old: Option<&Widget>,
        asked: Look,
    ) -> Result<(Widget, Vec<String>), String> {
        let (query, look) = match old {
            Some(old) => {
                let measures = builtin::plain_measures(dataset, old);
                (Query { measures, ..positions::detached(old.query.clone()) }, self.look_of(old))
            }
            None => (Query::new(dataset.id.clone(), Vec::new(), Vec::new()), Look::default()),
        };
        let mut query = self.over(catalog, dataset, query)?;
        finish_triangle(&mut query);
        let look = Look { kind: asked.kind.or(look.kind), stacked: asked.stacked.or(look.stacked), ..look };
        let look = self.shown(&query, look)?;
        let look = self.ordered(&mut query, look)?;
        // The built-in planner's own refusal quotes a cell.
        let is_compared = look.limit.is_some() || look.share;
        if let Some((column, units)) =
            builtin::mixed_units(dataset, &query).filter(|_| is_compared && look.kind != Some(Kind::Scatter))
        {
            return Err(format!("{} cannot be added up across {}. Name one in `only`.", column.name, units.by));
        }
        builtin::shape(dataset, query, look)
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
    fn over(&self, catalog: &Catalog, stored: &Dataset, mut query: Query) -> Result<Query, String> {
        let columns = self.columns.as_ref().map(|wanted| columns::all(wanted, stored, catalog)).transpose()?;
        let dataset = &stored.extended(columns.as_ref().unwrap_or(&query.columns));
        let only = self.only.as_ref().map(|tests| conditions::all(tests, dataset, catalog)).transpose()?;
        let filters = only.unwrap_or_else(|| query.filters.clone());
        let mut measures = Measures::new(dataset, catalog, &filters);
        listed(&self.measures).iter().try_for_each(|figure| measures.add(figure))?;
        let mut dimensions = match &self.group_by {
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
