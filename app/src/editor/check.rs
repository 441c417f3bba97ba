//! The tests that the form can put to one column, and the condition that each stands for.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use chalkline_spec::{
    Clause, Column, Condition, DataType, Dataset, DatePart, Dimension, Grain, Relation, RowValue, Test, Value,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Check {
    OneOf,
    NoneOf,
    Between,
    Outside,
    Beyond(Relation),
    Text(Place, bool),
    Part(DatePart),
    Blank,
    NotBlank,
    AgainstColumn,
}

/// Where a text is looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Anywhere,
    Start,
    End,
}

impl Check {
    /// With the column that it tests. None where the form has no fields for it.
    pub fn of<'a>(condition: &Condition, dataset: &'a Dataset) -> Option<(Self, &'a Column)> {
        let (inner, holds) = if let Condition::Not(inner) = condition { (&**inner, false) } else { (condition, true) };
        if let (Condition::Compare { left: RowValue::Column(left), right: RowValue::Column(_), .. }, true) =
            (inner, holds)
        {
            return Some((Self::AgainstColumn, dataset.column(left)?));
        }
        let Clause { field, test } = inner.clause()?;
        let column = dataset.column(field.column())?;
        let is_plain = matches!(field, Dimension::Column { .. });
        let is_by_day = matches!(field, Dimension::Period { grain: Grain::Day, .. });
        let is_end = |end: &Value| {
            end.as_f64().is_some() && is_plain || matches!(end, Value::Date(_)) && (is_plain || is_by_day)
        };
        let check = match (test, holds) {
            (Test::OneOf(keys), true)
                if let Dimension::Part { part, .. } = field
                    && !keys.contains(&Value::Null) =>
            {
                Self::Part(*part)
            }
            (Test::OneOf(keys), true) if *keys == [Value::Null] => Self::Blank,
            (Test::NoneOf(keys), true) if *keys == [Value::Null] => Self::NotBlank,
            (Test::OneOf(_), true) if is_plain => Self::OneOf,
            (Test::NoneOf(_), true) if is_plain => Self::NoneOf,
            (Test::Contains(_), _) => Self::Text(Place::Anywhere, holds),
            (Test::StartsWith(_), _) => Self::Text(Place::Start, holds),
            (Test::EndsWith(_), _) => Self::Text(Place::End, holds),
            (Test::Range { from, to }, _) if ends(test).iter().all(is_end) => match (from, to, holds) {
                (Included(_), Included(_), true) => Self::Between,
                (Included(_), Included(_), false) => Self::Outside,
                (Included(_), Unbounded, true) => Self::Beyond(Relation::AtLeast),
                (Excluded(_), Unbounded, true) => Self::Beyond(Relation::Greater),
                (Unbounded, Included(_), true) => Self::Beyond(Relation::AtMost),
                (Unbounded, Excluded(_), true) => Self::Beyond(Relation::Less),
                _ => return None,
            },
            _ => return None,
        };
        Some((check, column))
    }

    pub fn offered(column: &Column, dataset: &Dataset) -> Vec<Self> {
        let (data_type, mut checks) = (column.data_type, Vec::new());
        let is_listed = dataset.worked(&column.name).is_none() || data_type == DataType::Text;
        if is_listed && !data_type.is_date() {
            checks.extend([Self::OneOf, Self::NoneOf]);
        }
        if data_type.is_number() || data_type.is_date() {
            checks.extend([Self::Between, Self::Outside]);
            checks.extend([Relation::Greater, Relation::AtLeast, Relation::Less, Relation::AtMost].map(Self::Beyond));
        }
        if data_type == DataType::Text {
            let places = [Place::Anywhere, Place::Start, Place::End];
            checks.extend(places.into_iter().flat_map(|place| [true, false].map(|holds| Self::Text(place, holds))));
        }
        checks.extend(parts(column).into_iter().map(Self::Part));
        checks.extend([Self::Blank, Self::NotBlank]);
        checks.extend(comparable(column, dataset).next().map(|_| Self::AgainstColumn));
        checks
    }

    pub fn words(self, column: &Column) -> String {
        match self {
            Self::Beyond(is) if column.data_type.is_date() => return format!("is {}", is.words_for_dates()),
            Self::Beyond(is) => return format!("is {}", is.words()),
            Self::Part(part) => return format!("by {}", part.noun()),
            Self::OneOf => "is one of",
            Self::NoneOf => "is none of",
            Self::Between => "is between",
            Self::Outside => "is not between",
            Self::Text(Place::Anywhere, true) => "contains",
            Self::Text(Place::Anywhere, false) => "does not contain",
            Self::Text(Place::Start, true) => "starts with",
            Self::Text(Place::Start, false) => "does not start with",
            Self::Text(Place::End, true) => "ends with",
            Self::Text(Place::End, false) => "does not end with",
            Self::Blank => "is blank",
            Self::NotBlank => "is not blank",
            Self::AgainstColumn => "against another column",
        }
        .to_owned()
    }

    /// It takes over what it can of the test `old`: its values, its ends or its text.
    pub fn condition(self, column: &Column, dataset: &Dataset, old: Option<&Test>) -> Condition {
        let (name, is_date) = (&column.name, column.data_type.is_date());
        let on = |field: Dimension, test: Test| Condition::Clause(Clause { field, test });
        let keys = match old {
            Some(Test::OneOf(keys) | Test::NoneOf(keys)) if !is_date && *keys != [Value::Null] => keys.clone(),
            _ => Vec::new(),
        };
        let range = |from: fn(Value) -> Bound<Value>, to: fn(Value) -> Bound<Value>| {
            let usual = |end: &Value| match end.as_date() {
                day if is_date => Value::Date(day.unwrap_or_default()),
                _ => Value::Float(end.as_f64().unwrap_or_default()),
            };
            let given = old.map(ends).unwrap_or_default();
            let low = given.first().cloned().unwrap_or_else(|| usual(&column.profile.min));
            let high = given.last().cloned().unwrap_or_else(|| usual(&column.profile.max));
            let field = if is_date { Dimension::period(name, Grain::Day) } else { Dimension::of(name) };
            on(field, Test::Range { from: from(low), to: to(high) })
        };
        match self {
            Self::OneOf => on(Dimension::of(name), Test::OneOf(keys)),
            Self::NoneOf => on(Dimension::of(name), Test::NoneOf(keys)),
            Self::Between => range(Included, Included),
            Self::Outside => range(Included, Included).negated(),
            Self::Beyond(Relation::Greater) => range(Excluded, |_| Unbounded),
            Self::Beyond(Relation::Less) => range(|_| Unbounded, Excluded),
            Self::Beyond(Relation::AtMost) => range(|_| Unbounded, Included),
            Self::Beyond(Relation::AtLeast | Relation::Equal | Relation::NotEqual) => range(Included, |_| Unbounded),
            Self::Text(place, holds) => {
                let text = old.and_then(Test::text).unwrap_or_default().to_owned();
                let test = match place {
                    Place::Anywhere => on(Dimension::of(name), Test::Contains(text)),
                    Place::Start => on(Dimension::of(name), Test::StartsWith(text)),
                    Place::End => on(Dimension::of(name), Test::EndsWith(text)),
                };
                if holds { test } else { test.negated() }
            }
            Self::Part(part) => on(Dimension::Part { column: name.clone(), part }, Test::OneOf(Vec::new())),
            Self::Blank => on(Dimension::of(name), Test::OneOf(vec![Value::Null])),
            Self::NotBlank => Condition::not_blank(name),
            Self::AgainstColumn => {
                let [left, right] = [column, comparable(column, dataset).next().unwrap_or(column)]
                    .map(|side| RowValue::Column(side.name.clone()));
                let is = if is_date || column.data_type.is_number() { Relation::Greater } else { Relation::Equal };
                Condition::Compare { left, is, right }
            }
        }
    }
}

fn ends(test: &Test) -> Vec<Value> {
    let Test::Range { from, to } = test else { return Vec::new() };
    let value =
        |end: &Bound<Value>| if let Included(value) | Excluded(value) = end { Some(value.clone()) } else { None };
    [from, to].into_iter().filter_map(value).collect()
}

/// The repeating parts of a column's dates.
pub fn parts(column: &Column) -> Vec<DatePart> {
    let parts = [DatePart::Weekday, DatePart::MonthOfYear].into_iter().filter(|_| column.data_type.is_date());
    parts.chain((column.data_type == DataType::DateTime).then_some(DatePart::Hour)).collect()
}

pub fn comparable<'a>(column: &'a Column, dataset: &'a Dataset) -> impl Iterator<Item = &'a Column> {
    dataset.all_columns().filter(|other| other.name != column.name && other.data_type.is_like(column.data_type))
}
