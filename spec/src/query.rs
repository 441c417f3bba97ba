use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Among, Clause, Condition, DatasetId, Dimension, Figure, Having, MAX_DRAWN_ROWS, Measure, Order, QueryColumn,
    Rolling, Top, Transform, wording,
};

/// A question about one dataset: filter, group, fold, measure, fill gaps, transform, keep, sort, limit, in that order.
///
/// With no dimension the result is exactly one row. Blank keys form a group of their own. Where the first dimension
/// is a period or bins and the order is by keys, the gaps between its first and last key are filled, for each
/// combination of the other keys that occurs, with the measures of no rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Query {
    pub dataset: DatasetId,
    /// Values worked out in each row, which the rest of the query names like the dataset's own columns. Each can use
    /// those before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<QueryColumn>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<Dimension>,
    pub measures: Vec<Measure>,
    /// A row must pass all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Condition>,
    /// A row must also pass all of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Within>,
    /// And belong to a group that each of these keeps, in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub among: Vec<Among>,
    /// For a dataset on which a measure is worked out `elsewhere`, by its name: its column for each of this one's that
    /// has another name there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub counterparts: BTreeMap<String, BTreeMap<String, String>>,
    /// Looks at no more than this many of the dataset's first rows. Reviewers use it on large data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<u64>,
    /// A group must pass all of them. Shares, ranks and other transforms are worked out first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub having: Vec<Having>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<Top>,
    #[serde(default)]
    pub sort: Sort,
    /// Columns to sort by, the weightiest first. `sort` then only decides their ties. With `top` and none of these, the
    /// groups go by the keys that it is within, then by their places.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order: Vec<Order>,
    /// The most rows to return.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
    /// Further groupings of the same rows, each answered in [`Table::also`](crate::Table). An empty one gives the total.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_by: Vec<Vec<Dimension>>,
    /// In a widget: it covers every date, whatever the dashboard's period.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_dates: bool,
    /// In a widget: those of its clauses that were asked for as "last week" or the like.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolling: Vec<Rolling>,
}

/// A filter that runs against a relationship: it keeps the rows that some row of `dataset` looks up, directly or over
/// several hops, while passing all of `filters`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Within {
    pub dataset: DatasetId,
    pub filters: Vec<Condition>,
}

/// In every order, Other and blank measures come last, and ties go by ascending keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    KeysAscending,
    /// Only the first key is reversed, and a blank key stays last.
    KeysDescending,
    /// By the first measure.
    Largest,
    /// By the first measure.
    Smallest,
}

/// Keeps a dimension's leading keys and aggregates the other rows again, as one group named Other.
///
/// Keys are ranked by the first measure over all filtered rows: smallest first under [`Sort::Smallest`], else
/// largest first. Nothing is folded unless at least two keys would go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fold {
    /// A position in the query's dimensions.
    pub dimension: usize,
    pub keep: u32,
}

impl Query {
    pub fn new(dataset: DatasetId, dimensions: Vec<Dimension>, measures: Vec<Measure>) -> Self {
        Self {
            dataset,
            columns: Vec::new(),
            dimensions,
            measures,
            filters: Vec::new(),
            within: Vec::new(),
            among: Vec::new(),
            counterparts: BTreeMap::new(),
            slice: None,
            having: Vec::new(),
            top: None,
            sort: Sort::default(),
            order: Vec::new(),
            limit: None,
            folds: Vec::new(),
            also_by: Vec::new(),
            all_dates: false,
            rolling: Vec::new(),
        }
    }

    /// Another question about the rows that pass its filters.
    pub fn asking(&self, dimensions: Vec<Dimension>, measures: Vec<Measure>) -> Self {
        Self {
            columns: self.columns.clone(),
            filters: self.filters.clone(),
            within: self.within.clone(),
            among: self.among.clone(),
            counterparts: self.counterparts.clone(),
            slice: self.slice,
            ..Self::new(self.dataset.clone(), dimensions, measures)
        }
    }

    /// Another question about the rows of the groups that it keeps, whatever its limit.
    pub fn asking_of_kept(&self, dimensions: Vec<Dimension>, measures: Vec<Measure>) -> Self {
        let mut query = self.asking(dimensions, measures);
        query.among.extend(self.keeps_some().then(|| Among {
            dimensions: self.dimensions.clone(),
            measures: self.measures.clone(),
            having: self.having.clone(),
            top: self.top,
        }));
        query
    }

    /// Whether it drops groups after aggregating.
    pub fn keeps_some(&self) -> bool {
        !self.having.is_empty() || self.top.is_some()
    }

    /// A query for each of `also_by`, over the rows of the groups that are kept, and in order of keys. A transform other
    /// than a share has no meaning without its own groups, so there the measure is its plain calculation.
    pub fn further(&self) -> impl Iterator<Item = Self> {
        self.also_by.iter().map(|dimensions| {
            let measures = self.measures.iter().map(|measure| measure.regrouped(&self.dimensions, dimensions));
            let limit = self.limit.map(|_| MAX_DRAWN_ROWS);
            Self { limit, ..self.asking_of_kept(dimensions.clone(), measures.collect()) }
        })
    }

    /// Those of its filters that are one clause.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> + Clone {
        self.filters.iter().filter_map(Condition::clause)
    }

    /// What `having` and `order` refer to.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.having.iter().flat_map(Having::figures).chain(self.order.iter().filter_map(Order::figure))
    }

    pub fn figures_mut(&mut self) -> impl Iterator<Item = &mut Figure> {
        self.having.iter_mut().flat_map(Having::figures_mut).chain(self.order.iter_mut().filter_map(Order::figure_mut))
    }

    /// Its measures, then those that only keep or sort its groups.
    pub fn all_measures(&self) -> impl Iterator<Item = &Measure> {
        self.measures.iter().chain(self.figures().filter_map(|figure| figure.measure(&[])))
    }

    /// [`Self::all_measures`], then those that choose the groups that it is `among`.
    pub fn every_measure(&self) -> impl Iterator<Item = &Measure> {
        let deciding = self.among.iter().flat_map(|among| {
            let tested = among.having.iter().flat_map(Having::figures).filter_map(|figure| figure.measure(&[]));
            among.measures.iter().chain(tested)
        });
        self.all_measures().chain(deciding)
    }

    pub fn every_measure_mut(&mut self) -> impl Iterator<Item = &mut Measure> {
        let (mut measures, mut tests) = (vec![&mut self.measures], vec![&mut self.having]);
        for among in &mut self.among {
            measures.push(&mut among.measures);
            tests.push(&mut among.having);
        }
        let sorted = self.order.iter_mut().filter_map(Order::figure_mut);
        let figures = tests.into_iter().flatten().flat_map(Having::figures_mut).chain(sorted);
        let hidden =
            figures.filter_map(|it| if let Figure::Hidden(measure) = it { Some(&mut **measure) } else { None });
        measures.into_iter().flatten().chain(hidden)
    }

    /// The dataset's columns that are drawn, each once. Those that only filter are left out.
    pub fn fields(&self) -> Vec<&str> {
        let keys = self.dimensions.iter().map(Dimension::column);
        self.sources(keys.chain(self.measures.iter().flat_map(|measure| measure.calculation.columns())).collect())
    }

    /// Every column of the dataset that it reads, each once, with the fields first.
    pub fn columns_read(&self) -> Vec<&str> {
        let calculations = self.every_measure().map(|measure| &measure.calculation);
        let measured = calculations.flat_map(|calculation| [calculation.columns(), calculation.guides()].concat());
        let deciding = self.among.iter().flat_map(|among| &among.dimensions).map(Dimension::column);
        let tested = self.filters.iter().flat_map(Condition::columns);
        self.sources(self.fields().into_iter().chain(tested).chain(measured).chain(deciding).collect())
    }

    /// The names, with each of its own columns replaced by those that it is worked out from.
    fn sources<'a>(&'a self, mut names: Vec<&'a str>) -> Vec<&'a str> {
        for own in self.columns.iter().rev() {
            let is_it = |name: &&str| name.to_lowercase() == own.name.to_lowercase();
            if let Some(place) = names.iter().position(is_it) {
                names.retain(|name| !is_it(name));
                names.splice(place..place, own.value.all_columns());
            }
        }
        names.into_iter().fold(Vec::new(), |mut different, name| {
            different.extend((!different.contains(&name)).then_some(name));
            different
        })
    }

    /// Whether a name is that of one of its own columns.
    pub fn works_out(&self, column: &str) -> bool {
        self.columns.iter().any(|own| own.name.to_lowercase() == column.to_lowercase())
    }

    /// What decides its numbers, apart from their names, formats and order.
    pub fn meaning(&self) -> Self {
        let mut query = Self { folds: Vec::new(), also_by: Vec::new(), rolling: Vec::new(), ..self.clone() };
        // Under a limit, the order decides which rows are shown at all.
        if query.limit.is_none() {
            (query.sort, query.order) = Default::default();
        }
        for measure in query.every_measure_mut() {
            let bare = Measure::new("", measure.calculation.clone(), Default::default());
            *measure = Measure { transform: measure.transform, ..bare };
        }
        query
    }

    /// "sum of Sales by Region, where Segment is Corporate, top 5".
    pub fn describe(&self) -> String {
        // A share shown beside its own value needs no words of its own.
        let told = self.measures.iter().enumerate().filter(|(index, measure)| {
            measure.transform != Some(Transform::ShareOfTotal)
                || !self.measures[..*index].iter().any(|earlier| earlier.calculation == measure.calculation)
        });
        let mut text = wording::listed(told.map(|(_, measure)| measure.describe_in(&self.dimensions)), "and");
        if !self.dimensions.is_empty() {
            text += &format!(" by {}", wording::listed(self.dimensions.iter().map(Dimension::describe), "and"));
        }
        text + &self.describe_scope()
    }

    /// ", where Segment is Corporate, top 5".
    pub(crate) fn describe_scope(&self) -> String {
        let mut text = String::new();
        if !self.filters.is_empty() {
            text += &format!(",{}", Condition::scope(&self.filters));
        }
        text.extend(self.among.iter().map(|among| format!(", only for {}", among.describe())));
        if !self.having.is_empty() {
            let tests = self.having.iter().map(|test| test.describe(&self.dimensions, &self.measures));
            text += &format!(", only where {}", wording::listed(tests, "and"));
        }
        text.extend(self.top.map(|top| format!(", {}", top.describe(&self.dimensions))));
        if let (Some(limit), Some(first)) = (self.limit, self.order.first()) {
            text += &format!(", first {limit} by {}", first.describe(&self.dimensions, &self.measures));
        } else if let Some(limit) = self.limit {
            let end = match self.sort {
                Sort::Largest => "top",
                Sort::Smallest => "bottom",
                Sort::KeysAscending => "first",
                Sort::KeysDescending => "last",
            };
            text += &format!(", {end} {limit}");
        }
        text
    }
}
