//! Which rows count, as one flat list.

use std::ops::Bound;

use chalkline_spec::{
    Calendar, Clause, Column, Condition, Dataset, DatePart, Dimension, Grain, Relation, RowValue, Test, Value, formula,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Context;
use super::groupings::Period;
use super::names::{column, dataset, formula_fault, given, text, value};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RowTest {
    column: Option<String>,
    test: Option<Testing>,
    /// Dates are written like 2024-03-31.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    values: Vec<serde_json::Value>,
    /// A column to compare with, in place of `values`.
    other: Option<String>,
    /// Tests a date's weekday, month_of_year or hour, or compares its period with that of `other`.
    period: Option<Period>,
    not: Option<bool>,
    /// Of the conditions with the same label here, one is enough.
    either: Option<String>,
    /// For has_rows and has_no_rows. The next conditions with this dataset say which of its rows count.
    dataset: Option<String>,
    /// In place of `column` and `test`: OR([A] > 2 * [B], AND([C] = "x", NOT(ISBLANK([D])))).
    formula: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Testing {
    Is,
    IsNot,
    AtLeast,
    AtMost,
    Over,
    Under,
    IsBlank,
    IsNotBlank,
    Contains,
    StartsWith,
    EndsWith,
    HasRows,
    HasNoRows,
}

/// Conditions that must all hold.
pub(super) fn all(mut tests: &[RowTest], own: &Dataset, context: &Context) -> Result<Vec<Condition>, String> {
    let catalog = context.catalog;
    let mut groups: Vec<(Option<&str>, Vec<Condition>)> = Vec::new();
    while let [test, rest @ ..] = tests {
        let is_on = |data: &Dataset, test: &RowTest| {
            given(&test.dataset).and_then(|name| catalog.dataset_named(name)).is_some_and(|it| it.id == data.id)
        };
        let (condition, taken) = if test.seeks_rows() {
            let name = given(&test.dataset).filter(|_| test.values.is_empty()).ok_or(
                "has_rows and has_no_rows take a `dataset`, and no values. Narrow its rows with further conditions that name it.",
            )?;
            let other = dataset(catalog, Some(name))?;
            let taken = rest.iter().take_while(|next| is_on(other, next) && !next.seeks_rows()).count();
            let found =
                Condition::HasRows { dataset: other.name.clone(), filters: all(&rest[..taken], other, context)? };
            (if test.test == Some(Testing::HasNoRows) { found.negated() } else { found }, taken)
        } else if let Some(name) = given(&test.dataset).filter(|_| !is_on(own, test)) {
            return Err(format!(
                "A condition on {name:?} must follow its has_rows or has_no_rows. For a column that is looked up, leave out `dataset`."
            ));
        } else if let Some(formula) = given(&test.formula) {
            (test.by_formula(formula, own, context)?, 0)
        } else {
            (test.on_a_column(own, context)?, 0)
        };
        let (label, condition) =
            (given(&test.either), if test.not == Some(true) { condition.negated() } else { condition });
        match groups.iter_mut().find(|(known, _)| label.is_some() && *known == label) {
            Some((_, alternatives)) => alternatives.push(condition),
            None => groups.push((label, vec![condition])),
        }
        tests = &rest[taken..];
    }
    let joined = |(label, alternatives): (Option<&str>, Vec<Condition>)| match (label, alternatives.len()) {
        (Some(label), 1) => Err(format!(
            "Only one condition has `either` {label:?}. Give its alternatives the same label, or leave that out."
        )),
        _ => Ok(any(alternatives)),
    };
    groups.into_iter().map(joined).collect()
}

fn any(alternatives: Vec<Condition>) -> Condition {
    <[Condition; 1]>::try_from(alternatives).map_or_else(Condition::Any, |[only]| only)
}

pub(super) fn every(parts: Vec<Condition>) -> Condition {
    <[Condition; 1]>::try_from(parts).map_or_else(Condition::All, |[only]| only)
}

/// The first day of the period that holds a date.
pub(super) fn start(of: RowValue, grain: Option<Grain>) -> RowValue {
    let Some(grain) = grain else { return of };
    RowValue::Start { of: of.into(), grain, calendar: Calendar::default() }
}

impl RowTest {
    fn seeks_rows(&self) -> bool {
        matches!(self.test, Some(Testing::HasRows | Testing::HasNoRows))
    }

    fn by_formula(&self, text: &str, dataset: &Dataset, context: &Context) -> Result<Condition, String> {
        if given(&self.column).or(given(&self.other)).is_some() || self.test.is_some() || !self.values.is_empty() {
            return Err("A condition has a `formula`, or a `column` and a `test`. Leave one out.".to_owned());
        }
        let parts = formula::conditions(&context.formula(text, dataset), &dataset.id, &context.catalog_with(dataset));
        let parts = parts.map_err(formula_fault)?;
        Ok(every(parts))
    }

    fn on_a_column(&self, dataset: &Dataset, context: &Context) -> Result<Condition, String> {
        let test = self.test.ok_or("Give the `test` of each condition.")?;
        let tested = column(dataset, given(&self.column).ok_or("Name the column of each condition.")?)?;
        if let Some(other) = given(&self.other) {
            return self.against(test, tested, column(dataset, other)?);
        }
        let name = tested.name.clone();
        let part = match self.period.map(Period::grain) {
            None | Some(Ok(Grain::Day)) => None,
            Some(Err(part)) => Some(part),
            Some(Ok(_)) => return Err(format!("Leave out `period`, and bound {name:?} with at_least and at_most.")),
        };
        let field = match part {
            Some(part) => Dimension::Part { column: name, part },
            None if tested.data_type.is_date() => Dimension::period(name, Grain::Day),
            None => Dimension::of(name),
        };
        let clause = |test| Condition::from(Clause { field: field.clone(), test });
        let texts = || self.values.iter().map(text);
        let search = |test: fn(String) -> Test| Ok(any(texts().map(test).map(clause).collect()));
        let key = |text: String| part.map_or_else(|| value(tested, &text), |part| place(part, &text));
        let keys = || {
            texts()
                .flat_map(|text| context.values(dataset, &tested.name, &text))
                .map(key)
                .collect::<Result<Vec<_>, _>>()
        };
        let range = |from, to| Test::Range { from, to };
        Ok(clause(match (test, &self.values[..]) {
            (Testing::IsBlank, _) => Test::OneOf(vec![Value::Null]),
            (Testing::IsNotBlank, _) => Test::NoneOf(vec![Value::Null]),
            (Testing::Is, [_, ..]) => Test::OneOf(keys()?),
            (Testing::IsNot, [_, ..]) => Test::NoneOf(keys()?),
            (Testing::AtLeast, [end]) => range(Bound::Included(key(text(end))?), Bound::Unbounded),
            (Testing::Over, [end]) => range(Bound::Excluded(key(text(end))?), Bound::Unbounded),
            (Testing::AtMost, [end]) => range(Bound::Unbounded, Bound::Included(key(text(end))?)),
            (Testing::Under, [end]) => range(Bound::Unbounded, Bound::Excluded(key(text(end))?)),
            (Testing::Contains, [_, ..]) => return search(Test::Contains),
            (Testing::StartsWith, [_, ..]) => return search(Test::StartsWith),
            (Testing::EndsWith, [_, ..]) => return search(Test::EndsWith),
            _ => {
                return Err(format!(
                    "The test on {:?} has the wrong number of values. A bound takes one, and `is` at least one.",
                    tested.name
                ));
            }
        }))
    }

    fn against(&self, test: Testing, tested: &Column, other: &Column) -> Result<Condition, String> {
        let is = match test {
            _ if !self.values.is_empty() => {
                return Err("A condition has `values` or `other`. Leave one out.".to_owned());
            }
            Testing::Is => Relation::Equal,
            Testing::IsNot => Relation::NotEqual,
            Testing::AtLeast => Relation::AtLeast,
            Testing::AtMost => Relation::AtMost,
            Testing::Over => Relation::Greater,
            Testing::Under => Relation::Less,
            Testing::IsBlank
            | Testing::IsNotBlank
            | Testing::Contains
            | Testing::StartsWith
            | Testing::EndsWith
            | Testing::HasRows
            | Testing::HasNoRows => {
                return Err("`other` goes with is, is_not, over, under, at_least or at_most. Use one.".to_owned());
            }
        };
        let grain = self.period.map(Period::grain).transpose();
        let grain = grain.map_err(|_| "Two dates are compared by day, week, month, quarter or year. Use one.")?;
        let [left, right] = [tested, other].map(|side| start(RowValue::Column(side.name.clone()), grain));
        Ok(Condition::Compare { left, is, right })
    }
}

/// A weekday, a month or an hour, by its name or its number.
fn place(part: DatePart, text: &str) -> Result<Value, String> {
    let is_it =
        |key: &i64| part.name(*key).is_some_and(|name| name.eq_ignore_ascii_case(text) || text.parse() == Ok(*key));
    let example = part.name(1).unwrap_or_default();
    let refusal = || format!("{text:?} is no {}. Write it like {example:?}, or 1 for that.", part.noun());
    (0..24).find(is_it).map(Value::Int).ok_or_else(refusal)
}
