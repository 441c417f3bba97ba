//! A measure, built outwards: a summary, its rows, a finer grain, another dataset, a coarser grain, other measures.

use std::collections::BTreeMap;

use chalkline_spec::wording::{capitalised, phrase};
use chalkline_spec::{
    Aggregate, Calculation, Condition, Dataset, Dimension, Measure, NamedMeasure, NumberFormat, Operator, RowValue,
    Transform, formula,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Context;
use super::conditions::{self, RowTest};
use super::groupings::{self, Grouping};
use super::keeping::Bar;
use super::names::{amount, column, columns, dataset, format, formula_fault, given, listed};
use super::summaries::{self, Arguments, Summary};
use super::windows::{Showing, Window};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Figure {
    /// `usual` summarises a column as its `meaning` says. `rows` counts rows. `rate` is the share of rows whose column `equals` a value. `named` is a dataset's own measure.
    aggregate: Option<Summary>,
    /// In place of `aggregate`. Joins with + - * / any of SUM([A] * [B]), AVERAGE, MEDIAN, MIN, MAX, COUNT, COUNTDISTINCT, COUNTROWS(), PERCENTILE([A], 90%), LAST([A], [Date]), OVERALL(SUM([A]), [Group]), AVERAGE(EACH(SUM([A]), [Key])) and [named measures]. A summary's last argument may be a condition: COUNTROWS([C] = "x").
    formula: Option<String>,
    column: Option<String>,
    equals: Option<String>,
    /// The second column of a correlation, or the weight.
    with: Option<String>,
    percentile: Option<u8>,
    /// Another column to multiply by, in each row.
    times: Option<String>,
    /// Like `divided_by`, and before it.
    plus: Option<String>,
    /// Like `divided_by`, and before it.
    minus: Option<String>,
    /// Another column whose total this is divided by, or an earlier measure's `name`.
    divided_by: Option<String>,
    /// Conditions for this measure alone.
    only: Option<Vec<RowTest>>,
    /// Works it out for each of these finer groups, and `then` summarises those figures.
    per: Option<Vec<Grouping>>,
    then: Option<Again>,
    /// Tests on the figure of each `per`.
    keep: Option<Vec<Bar>>,
    /// Shows this measure set against the other groups, in place of its value. share: of the total, or of `within`. change_on_…: a fraction of the earlier period; difference_on_…: in its own units. …_to_date and running_total: the sum so far. moving_…: over `periods`. rank: 1 is the largest. cumulative_share runs from the largest group, running_share in order of keys. overall: the figure of all the groups together.
    show_as: Option<Showing>,
    /// Groupings within which a share, a rank or overall is taken.
    within: Option<Vec<String>>,
    /// Columns whose filters do not narrow overall.
    ignoring: Option<Vec<String>>,
    /// Of a moving figure.
    periods: Option<u16>,
    /// Averages fewer periods at the start.
    from_start: Option<bool>,
    /// Works it out on another dataset, matched on the groupings.
    dataset: Option<String>,
    /// That dataset's names for grouped or filtered columns, where they differ.
    counterparts: Option<Vec<Counterpart>>,
    /// For referring to it. It is not shown.
    name: Option<String>,
    /// Shown, in place of the usual one.
    heading: Option<String>,
    /// plain, percent (of a fraction), currency:$, unit:kg or duration:hour.
    format: Option<String>,
    /// If it is only referred to.
    hidden: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Again {
    Mean,
    Median,
    Sum,
    Min,
    Max,
    Count,
    StandardDeviation,
    Percentile,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Counterpart {
    column: String,
    there: String,
}

/// A query's measures, shown or not, before they are set among any groupings.
pub(super) struct Measures<'a> {
    /// With the query's own columns.
    pub dataset: &'a Dataset,
    context: &'a Context<'a>,
    filters: &'a [Condition],
    all: Vec<Stated>,
    pub counterparts: BTreeMap<String, BTreeMap<String, String>>,
}

struct Stated {
    name: Option<String>,
    is_hidden: bool,
    measure: Measure,
    window: Option<Window>,
    heading: Option<String>,
    format: Option<NumberFormat>,
}

impl<'a> Measures<'a> {
    pub fn new(dataset: &'a Dataset, context: &'a Context<'a>, filters: &'a [Condition]) -> Self {
        Self { dataset, context, filters, all: Vec::new(), counterparts: BTreeMap::new() }
    }

    /// Takes in those that a widget has already.
    pub fn keep(&mut self, measures: &[Measure]) {
        let stated = |measure: &Measure| Stated {
            name: None,
            is_hidden: false,
            measure: measure.clone(),
            window: None,
            heading: None,
            format: None,
        };
        self.all.extend(measures.iter().map(stated));
    }

    pub fn add(&mut self, figure: &Figure) -> Result<(), String> {
        let name = given(&figure.name).map(str::to_owned);
        if let Some(name) = name.as_deref().filter(|name| self.named(name).is_some()) {
            return Err(format!("Two measures have the name {name:?}. Give each its own."));
        }
        let showing = figure.show_as.unwrap_or(Showing::Value);
        let periods = figure.periods.filter(|periods| *periods > 0);
        let window = showing.window(listed(&figure.within), periods, figure.from_start == Some(true))?;
        let measure = figure.measure(self)?;
        if window.is_some() {
            untransformed(&measure)?;
        }
        for Counterpart { column: own, there } in listed(&figure.counterparts) {
            let other = figure.elsewhere(self)?.ok_or("`counterparts` is for a measure with another `dataset`.")?;
            let pairs = self.counterparts.entry(other.name.clone()).or_default();
            pairs.insert(column(self.dataset, own)?.name.clone(), column(other, there)?.name.clone());
        }
        let (heading, format) = (figure.heading().map(str::to_owned), given(&figure.format).map(format).transpose()?);
        self.all.push(Stated { name, is_hidden: figure.hidden == Some(true), measure, window, heading, format });
        Ok(())
    }

    pub fn run_over_time(&self) -> bool {
        let transform = |it: &Stated| it.window.as_ref().map(|window| window.transform).or(it.measure.transform);
        self.all.iter().filter_map(transform).any(Transform::is_sequence)
    }

    pub fn shown(&self, dimensions: &[Dimension]) -> Result<Vec<Measure>, String> {
        self.all.iter().filter(|it| !it.is_hidden).map(|it| self.placed(it, dimensions)).collect()
    }

    /// By its `name`, its heading or its column. With no name, it is the first that is shown.
    pub fn find(&self, name: Option<&str>, dimensions: &[Dimension]) -> Result<Measure, String> {
        let Some(name) = name else {
            let first = self.all.iter().find(|it| !it.is_hidden).ok_or("Name something to measure or count.")?;
            return self.placed(first, dimensions);
        };
        let only = |test: &dyn Fn(&Measure) -> bool| {
            let mut found = self.all.iter().filter(|it| test(&it.measure));
            found.next().filter(|_| found.next().is_none())
        };
        let is_of_it = |it: &Measure| it.calculation.columns().first().is_some_and(|own| is_same(own, name));
        let headed = || self.all.iter().find(|it| it.heading.as_ref().is_some_and(|own| is_same(own, name)));
        let found = self
            .named(name)
            .or_else(headed)
            .or_else(|| only(&|it| is_same(&it.name, name)))
            .or_else(|| only(&is_of_it));
        let names = || self.all.iter().map(|it| it.name.as_ref().unwrap_or(&it.measure.name)).collect::<Vec<_>>();
        let refusal =
            || format!("{name:?} names no single measure. Give one that `name`, or use one of {:?}.", names());
        self.placed(found.ok_or_else(refusal)?, dimensions)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.named(name).is_some()
    }

    fn named(&self, name: &str) -> Option<&Stated> {
        self.all.iter().find(|it| it.name.as_ref().is_some_and(|own| is_same(own, name)))
    }

    fn placed(&self, stated: &Stated, dimensions: &[Dimension]) -> Result<Measure, String> {
        let mut measure = stated.measure.clone();
        if let Some(window) = &stated.window {
            measure.transform = Some(window.among(dimensions, self.dataset)?);
            measure = measure.headed(dimensions, self.dataset, self.context.catalog);
        }
        measure.name = stated.heading.clone().unwrap_or(measure.name);
        if let Some(format) = &stated.format {
            (measure.format, measure.format_chosen) = (format.clone(), true);
        }
        // Last of all, since a heading must not quote the cells that are totals.
        if measure.named.is_none() {
            self.leave_out_totals(&mut measure.calculation);
        }
        Ok(measure)
    }

    fn leave_out_totals(&self, calculation: &mut Calculation) {
        if let Calculation::Elsewhere { dataset, calculation: of } = calculation
            && let Some(other) = self.context.catalog.dataset_named(dataset)
        {
            let is_new = |it: &Calculation| !it.clauses().into_iter().any(|it| other.only_leaves_out_totals(it));
            if is_new(of) {
                **of = summaries::without_totals((**of).clone(), other, self.filters);
            }
        } else if let Calculation::Overall { of, .. } = calculation {
            self.leave_out_totals(of);
        } else {
            calculation.operands_mut().into_iter().for_each(|operand| self.leave_out_totals(operand));
        }
    }

    /// Puts a calculation around a measure. A named measure would change back, so the result no longer follows it.
    fn wrapped(&self, measure: Measure, wrap: impl FnOnce(Calculation) -> Calculation) -> Result<Measure, String> {
        let whole = Measure::new("", wrap(untransformed(&measure)?), NumberFormat::Plain);
        Ok(whole.headed(&[], self.dataset, self.context.catalog))
    }
}

fn is_same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

fn untransformed(measure: &Measure) -> Result<Calculation, String> {
    let refusal =
        || format!("{:?} is already set against other groups. Use it as it is, or start from a column.", measure.name);
    measure.transform.is_none().then(|| measure.calculation.clone()).ok_or_else(refusal)
}

impl Figure {
    pub fn heading(&self) -> Option<&str> {
        given(&self.heading)
    }

    fn elsewhere<'a>(&self, earlier: &Measures<'a>) -> Result<Option<&'a Dataset>, String> {
        let other = given(&self.dataset).map(|name| dataset(earlier.context.catalog, Some(name))).transpose()?;
        Ok(other.filter(|other| other.id != earlier.dataset.id))
    }

    fn operands(&self) -> impl Iterator<Item = (Operator, &str)> {
        let all =
            [(Operator::Add, &self.plus), (Operator::Subtract, &self.minus), (Operator::Divide, &self.divided_by)];
        all.into_iter().filter_map(|(operator, name)| Some((operator, given(name)?)))
    }

    fn measure(&self, earlier: &Measures) -> Result<Measure, String> {
        let other = self.elsewhere(earlier)?;
        let source = other.unwrap_or(earlier.dataset);
        // Whatever follows an earlier measure has to be worked out after it.
        let of_columns = self.operands().take_while(|(_, name)| !earlier.has_name(name)).count();
        let mut measure = match given(&self.formula) {
            Some(text) => self.by_formula(text, source, earlier.context)?,
            None => self.summary(source, earlier.context)?,
        };
        for (operator, name) in self.operands().take(of_columns) {
            measure = with_total(measure, operator, name, source)?;
        }
        let only = conditions::all(listed(&self.only), source, earlier.context)?;
        if let Some(function) = self.again()? {
            let each = groupings::dimensions(listed(&self.per), source)?;
            let keep = listed(&self.keep).iter().map(Bar::cutoff).collect::<Result<_, _>>()?;
            measure =
                earlier.wrapped(measure, |of| Calculation::Across { function, each, of: of.into(), keep, only })?;
        } else if !only.is_empty() {
            let calculation = only.iter().fold(measure.calculation, Calculation::only_where);
            let name = format!("{} where {}", measure.name, Condition::describe_all(&only));
            measure = Measure { name, calculation, named: None, ..measure };
        }
        if let Some(other) = other {
            let (dataset, calculation) = (other.name.clone(), untransformed(&measure)?.into());
            let name = format!("{} in {dataset}", measure.name);
            measure = Measure::new(name, Calculation::Elsewhere { dataset, calculation }, measure.format);
        }
        let ignoring = columns(earlier.dataset, listed(&self.ignoring))?;
        if self.show_as == Some(Showing::Overall) {
            let within = columns(earlier.dataset, listed(&self.within))?;
            measure = earlier.wrapped(measure, |of| Calculation::Overall { of: of.into(), within, ignoring })?;
        } else if !ignoring.is_empty() {
            return Err("`ignoring` is only for `show_as` overall. Leave it out.".to_owned());
        }
        for (operator, name) in self.operands().skip(of_columns) {
            let right = earlier.named(name).filter(|it| it.window.is_none()).ok_or_else(|| {
                format!("{name:?} must be the `name` of an earlier measure whose `show_as` is value or overall. Add one, as `hidden`.")
            })?;
            let right = untransformed(&right.measure)?;
            measure = earlier.wrapped(measure, |left| left.combined(operator, right))?;
        }
        Ok(measure)
    }

    fn by_formula(&self, text: &str, dataset: &Dataset, context: &Context) -> Result<Measure, String> {
        if self.aggregate.is_some()
            || [&self.column, &self.equals, &self.with, &self.times].into_iter().any(|it| given(it).is_some())
        {
            return Err("A measure has a `formula`, or an `aggregate` of a `column`. Leave one out.".to_owned());
        }
        let (name, formula, format) = (String::new(), context.formula(text, dataset), NumberFormat::Plain);
        let named = NamedMeasure { dataset: dataset.id.clone(), name, formula, format };
        let compiled = formula::measure(&named, context.model, Some(&context.catalog_with(dataset)));
        let measure = compiled.map_err(formula_fault)?;
        Ok(Measure { named: None, ..measure }.headed(&[], dataset, context.catalog))
    }

    fn summary(&self, dataset: &Dataset, context: &Context) -> Result<Measure, String> {
        let aggregate = self.aggregate.ok_or("Give each measure an `aggregate` or a `formula`.")?;
        let (column, with) = (given(&self.column), given(&self.with));
        let equals = given(&self.equals).map(|text| context.value(dataset, column.unwrap_or_default(), text));
        let equals = equals.as_deref();
        let takes_percentile = aggregate == Summary::Percentile || self.then == Some(Again::Percentile);
        if self.percentile.is_some_and(|rank| rank > 0) && !takes_percentile {
            return Err(
                "`percentile` needs the `aggregate` or the `then` percentile. Set one, or leave it out.".to_owned()
            );
        }
        let mut measure =
            aggregate.measure(dataset, Arguments { column, equals, with, percentile: self.percentile })?;
        let Some(factor) = given(&self.times).map(|name| amount(dataset, name)).transpose()? else {
            return Ok(measure);
        };
        let (Calculation::Aggregate { of, .. }, None, None) = (&mut measure.calculation, &measure.named, with) else {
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
        Ok(measure)
    }

    /// How the figures of the finer groups are summarised, if there are any.
    fn again(&self) -> Result<Option<Aggregate>, String> {
        Ok(Some(match (listed(&self.per).is_empty(), self.then) {
            (true, None) if listed(&self.keep).is_empty() => return Ok(None),
            (true, _) => {
                return Err("`then` and `keep` need `per`. To test the groups that are shown, use `having`.".to_owned());
            }
            (false, None) => {
                return Err("`per` needs `then`: how to summarise its figures, such as mean or count.".to_owned());
            }
            (false, Some(Again::Mean)) => Aggregate::Mean,
            (false, Some(Again::Median)) => Aggregate::Median,
            (false, Some(Again::Sum)) => Aggregate::Sum,
            (false, Some(Again::Min)) => Aggregate::Min,
            (false, Some(Again::Max)) => Aggregate::Max,
            (false, Some(Again::Count)) => Aggregate::Count,
            (false, Some(Again::StandardDeviation)) => Aggregate::StandardDeviation,
            (false, Some(Again::Percentile)) => summaries::ranked(self.percentile)?,
        }))
    }
}

/// Sets a measure against another column's total over the same rows.
fn with_total(measure: Measure, operator: Operator, name: &str, dataset: &Dataset) -> Result<Measure, String> {
    let other = amount(dataset, name)?;
    let (own, noun) = (measure.name.trim_start_matches("Total "), phrase(&other.name));
    let (name, format, total) = match operator {
        Operator::Add => (format!("{own} + {noun}"), measure.format.clone(), other.total()),
        Operator::Subtract => (format!("{own} − {noun}"), measure.format.clone(), other.total()),
        Operator::Multiply | Operator::Divide => {
            let own = if own.contains(['+', '−']) { format!("({own})") } else { own.to_owned() };
            (format!("{own} ÷ {noun}"), NumberFormat::Plain, other.summary(Aggregate::Sum))
        }
    };
    Ok(Measure::new(capitalised(&name), measure.calculation.combined(operator, total), format))
}
