//! A query in an outside agent's words.

use std::ops::Bound;

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Catalog, Clause, Column, DataType, Dataset, DatePart, Dimension, Grain, Lag, Measure,
    NumberFormat, Operator, Query, RowValue, Sort, Test, Transform, Value,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::builtin::{self, Look};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Numbers {
    /// Needed only where there are several.
    pub dataset: Option<String>,
    pub measures: Option<Vec<Figure>>,
    pub group_by: Option<Vec<Grouping>>,
    /// Only the rows that pass all of these count.
    pub only: Option<Vec<Condition>>,
    pub sort: Option<Order>,
    /// Keeps the first few groups, as in "top 5".
    pub limit: Option<u32>,
    pub show_as: Option<Showing>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// `usual` summarises a column as its `meaning` says. `rows` counts rows. `rate` is the share of rows whose column `equals` a value. `named` is a dataset's own measure.
    aggregate: Summary,
    column: Option<String>,
    equals: Option<String>,
    /// Another column to multiply by, in each row.
    times: Option<String>,
    /// Another column whose total this is divided by.
    divided_by: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Summary {
    Usual,
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Distinct,
    Rows,
    Rate,
    Named,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grouping {
    column: String,
    /// For dates only.
    period: Option<Period>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Period {
    Day,
    Week,
    Month,
    Quarter,
    Year,
    Weekday,
    MonthOfYear,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    column: String,
    test: Relation,
    /// Dates are written like 2024-03-31.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    values: Vec<serde_json::Value>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Relation {
    Is,
    IsNot,
    AtLeast,
    AtMost,
    Over,
    Under,
    IsBlank,
    IsNotBlank,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Largest,
    Smallest,
    ByKey,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Showing {
    Value,
    Share,
    RunningTotal,
    ChangeOnPreviousPeriod,
    ChangeOnPreviousYear,
}

pub(crate) fn dataset<'a>(catalog: &'a Catalog, name: Option<&str>) -> Result<&'a Dataset, String> {
    let names = || catalog.datasets.iter().map(|dataset| format!("{:?}", dataset.name)).collect::<Vec<_>>().join(", ");
    match (name.filter(|name| !name.is_empty()), &catalog.datasets[..]) {
        (Some(name), _) => {
            catalog.dataset_named(name).ok_or_else(|| format!("There is no dataset {name:?}. Use one of {}.", names()))
        }
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("Name the dataset: one of {}.", names())),
    }
}

pub(crate) fn column<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column, String> {
    dataset.column(name).ok_or_else(|| {
        let mut names: Vec<&str> = dataset.all_columns().map(|column| column.name.as_str()).collect();
        names.sort_by_cached_key(|other| strsim::levenshtein(&other.to_lowercase(), &name.to_lowercase()));
        format!("{:?} has no column {name:?}. The nearest are {:?}.", dataset.name, &names[..names.len().min(3)])
    })
}

impl Numbers {
    /// The query, with its order and its limit, as a table would show it.
    pub fn query(&self, catalog: &Catalog) -> Result<Query, String> {
        let dataset = dataset(catalog, self.dataset.as_deref())?;
        let (query, look) =
            self.over(dataset, Query::new(dataset.id.clone(), Vec::new(), Vec::new()), Look::default())?;
        Ok(builtin::shape(dataset, query, Look { kind: Some(chalkline_spec::Kind::Table), ..look })?.0.query)
    }

    /// What is given here takes the place of that part of `query` and `look`.
    pub(crate) fn over(&self, dataset: &Dataset, mut query: Query, mut look: Look) -> Result<(Query, Look), String> {
        if let Some(figures) = &self.measures {
            query.measures = figures.iter().map(|figure| figure.measure(dataset)).collect::<Result<_, _>>()?;
        }
        if let Some(groupings) = &self.group_by {
            query.dimensions =
                groupings.iter().map(|grouping| grouping.dimension(dataset)).collect::<Result<_, _>>()?;
        }
        if let Some(conditions) = &self.only {
            query.filters = conditions
                .iter()
                .map(|condition| condition.clause(dataset).map(Into::into))
                .collect::<Result<_, _>>()?;
        }
        look.limit = self.limit.or(look.limit).filter(|limit| *limit > 0 && !query.dimensions.is_empty());
        let sort = self.sort.map(|order| match order {
            Order::Largest => Sort::Largest,
            Order::Smallest => Sort::Smallest,
            Order::ByKey => Sort::KeysAscending,
        });
        look.sort = sort.or(look.sort).or(look.limit.map(|_| Sort::Largest)).filter(|_| !query.dimensions.is_empty());
        let change = |against| (false, Some(Transform::Change { against, relative: true }));
        (look.share, look.transform) = match self.show_as {
            None => (look.share, look.transform),
            Some(Showing::Value) => (false, None),
            Some(Showing::Share) => (true, None),
            Some(Showing::RunningTotal) => (false, Some(Transform::RunningTotal)),
            Some(Showing::ChangeOnPreviousPeriod) => change(Lag::PreviousPeriod),
            Some(Showing::ChangeOnPreviousYear) => change(Lag::PreviousYear),
        };
        Ok((query, look))
    }
}

/// Models often write an empty text for what they mean to leave out.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

impl Figure {
    fn measure(&self, dataset: &Dataset) -> Result<Measure, String> {
        let name = given(&self.column).ok_or("Name the column of each measure.");
        let amount = |name: &str| {
            let found = column(dataset, name)?;
            found.data_type.is_number().then_some(found).ok_or_else(|| {
                format!("{:?} does not hold numbers. Count it with `distinct`, or group by it.", found.name)
            })
        };
        let summed = |function| Ok::<_, String>(builtin::literal(dataset, function, amount(name?)?));
        let mut measure = match self.aggregate {
            Summary::Usual => builtin::usual(dataset, amount(name?)?),
            Summary::Sum => summed(Aggregate::Sum)?,
            Summary::Mean => summed(Aggregate::Mean)?,
            Summary::Median => summed(Aggregate::Median)?,
            Summary::Min => summed(Aggregate::Min)?,
            Summary::Max => summed(Aggregate::Max)?,
            Summary::Distinct => builtin::aggregate(dataset, Aggregate::DistinctCount, column(dataset, name?)?),
            Summary::Rows => builtin::rows(dataset),
            Summary::Rate => {
                let (of, equals) = (column(dataset, name?)?, given(&self.equals).ok_or("A rate needs `equals`.")?);
                builtin::rate(dataset, &Clause::one_of(Dimension::of(&of.name), vec![value(of, equals)?]))
            }
            Summary::Named => {
                let (name, all) = (name?, || dataset.measures.iter());
                let unknown = || {
                    format!(
                        "There is no measure {name:?}. The named ones are {:?}.",
                        all().map(|it| &it.name).collect::<Vec<_>>()
                    )
                };
                all().find(|measure| measure.name.eq_ignore_ascii_case(name)).ok_or_else(unknown)?.clone()
            }
        };
        if given(&self.equals).is_some() && !matches!(self.aggregate, Summary::Rate) {
            return Err("`equals` is only for a rate. To count or add up some rows, use `only`.".to_owned());
        }
        if let Some(factor) = given(&self.times).map(amount).transpose()? {
            let (Calculation::Aggregate { of, .. }, None) = (&mut measure.calculation, &measure.named) else {
                return Err("`times` needs the sum, mean, median, min or max of a column.".to_owned());
            };
            *of = RowValue::Formula {
                operator: Operator::Multiply,
                left: Box::new(of.in_each_row().clone()),
                right: Box::new(RowValue::Column(factor.name.clone())),
            };
            measure.name += &format!(" × {}", phrase(&factor.name));
            if matches!(factor.format, NumberFormat::Currency(_)) {
                measure.format = factor.format.clone();
            }
        }
        if let Some(base) = given(&self.divided_by).map(amount).transpose()? {
            let name = capitalised(&format!("{} ÷ {}", measure.name.trim_start_matches("Total "), phrase(&base.name)));
            measure =
                Measure::new(name, measure.calculation.divided_by(base.summary(Aggregate::Sum)), NumberFormat::Plain);
        }
        Ok(measure)
    }
}

impl Grouping {
    fn dimension(&self, dataset: &Dataset) -> Result<Dimension, String> {
        let column = column(dataset, &self.column)?;
        let (by, part) = (
            |grain| Dimension::period(&column.name, grain),
            |part| Dimension::Part { column: column.name.clone(), part },
        );
        Ok(match self.period {
            None => Dimension::usual(column),
            Some(Period::Year) if column.data_type == DataType::Integer => Dimension::of(&column.name),
            Some(_) if !column.data_type.is_date() => {
                return Err(format!("{:?} does not hold dates. Leave out `period`.", column.name));
            }
            Some(Period::Day) => by(Grain::Day),
            Some(Period::Week) => by(Grain::Week),
            Some(Period::Month) => by(Grain::Month),
            Some(Period::Quarter) => by(Grain::Quarter),
            Some(Period::Year) => by(Grain::Year),
            Some(Period::Weekday) => part(DatePart::Weekday),
            Some(Period::MonthOfYear) => part(DatePart::MonthOfYear),
        })
    }
}

impl Condition {
    fn clause(&self, dataset: &Dataset) -> Result<Clause, String> {
        let column = column(dataset, &self.column)?;
        let text = |json: &serde_json::Value| json.as_str().map_or_else(|| json.to_string(), str::to_owned);
        let values: Vec<Value> = self.values.iter().map(|json| value(column, &text(json))).collect::<Result<_, _>>()?;
        let range = |from, to| Test::Range { from, to };
        let test = match (self.test, &values[..]) {
            (Relation::IsBlank, _) => Test::OneOf(vec![Value::Null]),
            (Relation::IsNotBlank, _) => Test::NoneOf(vec![Value::Null]),
            (Relation::Is, [_, ..]) => Test::OneOf(values),
            (Relation::IsNot, [_, ..]) => Test::NoneOf(values),
            (Relation::AtLeast, [end]) => range(Bound::Included(end.clone()), Bound::Unbounded),
            (Relation::Over, [end]) => range(Bound::Excluded(end.clone()), Bound::Unbounded),
            (Relation::AtMost, [end]) => range(Bound::Unbounded, Bound::Included(end.clone())),
            (Relation::Under, [end]) => range(Bound::Unbounded, Bound::Excluded(end.clone())),
            _ => {
                return Err(format!(
                    "The test on {:?} has the wrong number of values. A bound takes one, and `is` at least one.",
                    column.name
                ));
            }
        };
        let field = if column.data_type.is_date() {
            Dimension::period(&column.name, Grain::Day)
        } else {
            Dimension::of(&column.name)
        };
        Ok(Clause { field, test })
    }
}

fn value(column: &Column, text: &str) -> Result<Value, String> {
    let (value, form) = match column.data_type {
        DataType::Text => return Ok(text.into()),
        DataType::Integer | DataType::Float => {
            let fraction = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
            (text.parse().ok().map(Value::Int).or_else(fraction), "a plain number")
        }
        DataType::Date | DataType::DateTime => (text.parse().ok().map(Value::Date), "a date like 2024-03-31"),
        DataType::Boolean => (text.to_lowercase().parse().ok().map(Value::Bool), "true or false"),
    };
    value.ok_or_else(|| format!("{text:?} does not suit {:?}. Write {form}.", column.name))
}
