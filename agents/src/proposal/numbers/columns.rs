//! Columns that a query works out in each row.

use chalkline_spec::Calculation;
use chalkline_spec::{Case, Dataset, Grain, Operator, QueryColumn, RowValue, TimeUnit, formula};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Context;
use super::conditions::{self, RowTest, start};
use super::names::{column, columns, formula_fault, given, listed, number};
use super::summaries::{self, Arguments, Summary};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct WorkedOut {
    name: String,
    /// In place of all the rest: arithmetic on [columns], IF, DATEDIFF([From], [To], "hour"), PERIOD([Date], "month") and FIXED(MIN([Date]), [Customer]).
    formula: Option<String>,
    /// The time `from` a date or its column `to` another, in `unit`.
    from: Option<String>,
    to: Option<String>,
    unit: Option<TimeUnit>,
    /// First takes each date to the start of this period, as for months since a first order.
    period: Option<Grain>,
    /// Of `column`, over all rows that pass `only` and share this row's `per` columns, as for a customer's first date.
    aggregate: Option<Summary>,
    column: Option<String>,
    per: Option<Vec<String>>,
    only: Option<Vec<RowTest>>,
    /// Between `column` and `other`, a column or a number.
    operator: Option<Operator>,
    other: Option<String>,
    /// The label of the first that holds, else `otherwise`.
    cases: Option<Vec<Labelled>>,
    otherwise: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Labelled {
    label: String,
    when: Vec<RowTest>,
}

/// Each can use those before it.
pub(super) fn all(wanted: &[WorkedOut], stored: &Dataset, context: &Context) -> Result<Vec<QueryColumn>, String> {
    let mut made = Vec::new();
    let mut dataset = stored.extended(&made);
    for one in wanted {
        let name = one.name.trim().to_owned();
        if name.is_empty() || dataset.column(&name).is_some() {
            return Err(format!("The worked-out column {name:?} needs a name that no other column has. Rename it."));
        }
        let value = one.value(&dataset, context).map_err(|error| format!("In the column {name:?}: {error}"))?;
        made.push(QueryColumn { name, value });
        dataset = stored.extended(&made);
        if dataset.worked.len() < made.len() {
            return Err(format!("With the columns that it uses, {:?} is too long. Use fewer steps.", one.name));
        }
    }
    Ok(made)
}

impl WorkedOut {
    fn value(&self, dataset: &Dataset, context: &Context) -> Result<RowValue, String> {
        let has_ends = given(&self.from).or(given(&self.to)).is_some() || self.unit.is_some();
        let is_summary = self.aggregate.is_some() || !listed(&self.per).is_empty() || !listed(&self.only).is_empty();
        let is_arithmetic = self.operator.is_some() || given(&self.other).is_some();
        let has_cases = !listed(&self.cases).is_empty() || given(&self.otherwise).is_some();
        let cell = |name: &str| Ok::<_, String>(column(dataset, name)?.row_value().in_each_row().clone());
        let own = || cell(given(&self.column).ok_or("Name its `column`.")?);
        if let Some(text) = given(&self.formula) {
            if has_ends || is_summary || is_arithmetic || has_cases || self.period.is_some() {
                return Err("A `formula` stands alone. Leave the rest out.".to_owned());
            }
            let value =
                formula::row_value(&context.formula(text, dataset), &dataset.id, &context.catalog_with(dataset));
            return value.map_err(formula_fault);
        }
        match (has_ends, is_summary, is_arithmetic, has_cases) {
            (true, false, false, false) => {
                let (Some(from), Some(to), Some(unit)) = (given(&self.from), given(&self.to), self.unit) else {
                    return Err("A time between dates needs `from`, `to` and `unit`. Give all three.".to_owned());
                };
                let end = |text: &str| {
                    let date = text.parse().map(RowValue::Date).or_else(|_| cell(text))?;
                    Ok::<_, String>(Box::new(start(date, self.period)))
                };
                Ok(RowValue::Between { from: end(from)?, to: end(to)?, unit })
            }
            (false, true, false, false) => Ok(start(self.figure(dataset, context)?, self.period)),
            (false, false, true, false) if self.period.is_none() => {
                let (operator, other) =
                    self.operator.zip(given(&self.other)).ok_or("Arithmetic needs `operator` and `other`. Give both.")?;
                let right = cell(other).or_else(|error| number(other).map(RowValue::Number).ok_or(error))?;
                Ok(RowValue::Formula { operator, left: own()?.into(), right: right.into() })
            }
            (false, false, false, true) if self.period.is_none() => {
                let cases = listed(&self.cases).iter().map(|case| case.case(dataset, context));
                let otherwise = given(&self.otherwise).map(|label| RowValue::Text(label.to_owned()).into());
                Ok(RowValue::Cases { cases: cases.collect::<Result<_, _>>()?, otherwise })
            }
            (false, false, false, false) if self.period.is_some() => Ok(start(own()?, self.period)),
            _ => Err("Give just one of `formula`, `from` and `to`, `aggregate` and `per`, `operator`, or `cases`. Use another column for each further step.".to_owned()),
        }
    }

    fn figure(&self, dataset: &Dataset, context: &Context) -> Result<RowValue, String> {
        let summary = self.aggregate.ok_or("`per` and `only` need an `aggregate`, such as min. Give one.")?;
        let measure = summary.measure(dataset, Arguments { column: given(&self.column), ..Arguments::default() })?;
        if measure.transform.is_some() {
            return Err(format!(
                "{:?} is set against other groups, which a row does not have. Use a column.",
                measure.name
            ));
        }
        let only = conditions::all(listed(&self.only), dataset, context)?;
        let (each, of) =
            (columns(dataset, listed(&self.per))?, only.iter().fold(measure.calculation, Calculation::only_where));
        // A total's own rows keep their own figure.
        let is_for_each_member =
            each.iter().filter_map(|name| dataset.column(name)).any(|it| it.meaning.totals().is_some());
        let of = if is_for_each_member { of } else { summaries::without_totals(of, dataset, &[]) };
        Ok(RowValue::Per { each, of: of.into() })
    }
}

impl Labelled {
    fn case(&self, dataset: &Dataset, context: &Context) -> Result<Case, String> {
        let when = conditions::every(conditions::all(&self.when, dataset, context)?);
        Ok(Case { when, then: RowValue::Text(self.label.clone()) })
    }
}
