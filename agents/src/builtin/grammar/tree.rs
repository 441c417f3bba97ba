//! The types of phrases. They prune: only a number can be averaged, and only a date has a month.

use chalkline_spec::{
    Aggregate, Condition, DataType, Dataset, DatePart, Grain, Measure, Operator, Relation, RowValue, TimeUnit,
};

use crate::builtin::english::cue::{Cue, Window};
use crate::builtin::link::{Days, Field, Moment, Number, Table};
use crate::builtin::schema::units::{self, Scale};
use crate::builtin::schema::{Refusal, formulas};

/// A number in each row.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand<'a> {
    Column(Field<'a>),
    Number(f64),
    Revenue {
        is_net: bool,
    },
    Formula(Box<Self>, Operator, Box<Self>),
    /// Less a column that holds a fraction of it, or a percentage.
    Discounted(Box<Self>, Field<'a>),
    Between {
        from: Field<'a>,
        to: Field<'a>,
        unit: Option<TimeUnit>,
    },
}

/// A number for each group of rows.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity<'a> {
    Rows,
    /// How many of the things that a column names.
    Things(Field<'a>),
    /// How many different values it has.
    Different(Field<'a>),
    /// How many periods have rows.
    Periods(Grouping<'a>),
    /// Summarised as the semantic model says.
    Bare(Operand<'a>),
    Summary(Aggregate, Operand<'a>),
    Pair(Aggregate, Field<'a>, Field<'a>),
    Closing(Field<'a>),
    Net(Option<Field<'a>>),
    Named(&'a Measure),
    Foreign(Table<'a>, Field<'a>),
    Number(f64),
    Formula(Box<Self>, Operator, Box<Self>),
    /// The first as a percentage of the second.
    Percent(Box<Self>, Box<Self>),
    Only(Box<Self>, Condition),
    /// The part of it that is in the rows which pass.
    Share(Box<Self>, Condition),
    /// The share of rows that pass, among those that have ended one way or the other.
    Rate(Condition),
    /// A summary of one figure for each key.
    Across(Aggregate, Box<Self>, Grouping<'a>),
    /// Under the heading that a trade or the person gives it.
    Called(String, Box<Self>),
}

/// A date that is not named is chosen once the whole text is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Grouping<'a> {
    Column(Field<'a>),
    Bins(Field<'a>, Option<f64>),
    Period(Option<Field<'a>>, Option<Grain>),
    Part(Option<Field<'a>>, DatePart),
    /// The rows that pass, and the rest.
    Whether(Condition),
}

/// Which rows count.
#[derive(Clone, Debug, PartialEq)]
pub struct Restriction {
    pub condition: Condition,
    pub list: List,
}

/// How several values were joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Or,
    And,
    Versus,
}

#[derive(Clone, Debug, PartialEq)]
pub struct When<'a> {
    pub column: Option<Field<'a>>,
    /// A row may lie in any of them.
    pub stretches: Vec<Stretch>,
    pub list: List,
    pub is_negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stretch {
    At(Moment),
    Range(Moment, Moment),
    Beyond(Relation, Moment),
    /// The period that holds the latest day, or one so many before it.
    Back(Grain, u32),
    /// So many periods up to the latest day.
    Past(Grain, u32),
    ToDate(Grain),
}

/// What a number is compared with.
#[derive(Clone, Debug, PartialEq)]
pub enum Bar {
    Number(Number, Option<Scale>),
    Average,
}

/// All of them must hold.
pub type Bounds = Vec<(Relation, Bar)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Item<'a> {
    Measure(Quantity<'a>),
    Group(Grouping<'a>),
    Filter(Restriction),
    When(When<'a>),
    /// On each group's figure.
    Test(Bounds),
    /// How many to keep.
    Limit(u32),
    Unit(Scale),
    /// Says which date is meant.
    Dated(Field<'a>),
    /// A cue that needs no neighbour.
    Cue(Cue),
    /// Over so many periods.
    Moving(Window, u16, Option<Grain>),
    /// A cue with its number: a target, or the width or count of bins.
    Setting(Cue, Number),
    NoBlanks,
    /// Rows that are said not to be left out, or another remark that changes nothing.
    Remark,
    /// What a change takes away.
    Outgoing(Box<Self>),
}

impl<'a> Operand<'a> {
    pub fn column(&self) -> Option<Field<'a>> {
        if let Self::Column(column) = self { Some(*column) } else { None }
    }

    pub fn columns(&self) -> Vec<Field<'a>> {
        match self {
            Self::Column(column) => vec![*column],
            Self::Number(_) | Self::Revenue { .. } => Vec::new(),
            Self::Formula(left, _, right) => [left.columns(), right.columns()].concat(),
            Self::Discounted(value, by) => [value.columns(), vec![*by]].concat(),
            Self::Between { from, to, .. } => vec![*from, *to],
        }
    }

    /// Whether its sum is its usual summary.
    pub fn adds_up(&self) -> bool {
        match self {
            Self::Column(column) => column.adds_up(),
            Self::Revenue { .. } => true,
            Self::Number(_) | Self::Between { .. } => false,
            Self::Formula(left, Operator::Multiply, right) => {
                left.adds_up() || right.adds_up() || right.column().is_some()
            }
            Self::Formula(left, Operator::Divide, right) => left.adds_up() && right.columns().is_empty(),
            Self::Formula(left, Operator::Add | Operator::Subtract, right) => left.adds_up() || right.adds_up(),
            Self::Discounted(value, _) => value.adds_up(),
        }
    }

    /// `unit` is for a time between dates that names none.
    pub fn value(&self, dataset: &Dataset, unit: Option<TimeUnit>) -> Result<RowValue, Refusal> {
        let cell = |column: &Field| RowValue::Column(column.name.clone());
        Ok(match self {
            Self::Column(column) => cell(column),
            Self::Number(number) => RowValue::Number(*number),
            Self::Revenue { is_net } => {
                let revenue =
                    formulas::revenue(dataset, *is_net).and_then(|measure| measure.calculation.row_value().cloned());
                revenue.ok_or("No column holds the revenue. Name the one to add up")?
            }
            Self::Formula(left, operator, right) => {
                // A blank part of a sum is nothing, and does not lose the rest.
                let part = |side: &Self| match (operator, side.column()) {
                    (Operator::Add, Some(column)) if column.profile.nulls > 0 => {
                        Ok(RowValue::OrZero(column.name.clone()))
                    }
                    _ => side.value(dataset, unit),
                };
                formulas::formula(part(left)?, *operator, part(right)?)
            }
            Self::Discounted(value, by) => formulas::reduced(value.value(dataset, unit)?, by, true)?,
            Self::Between { from, to, unit: own } => {
                // A date has no time of day to set a moment against.
                let end = |end: &Field| match end.data_type == DataType::DateTime && from.data_type != to.data_type {
                    true => RowValue::Start { of: cell(end).into(), grain: Grain::Day, calendar: Default::default() },
                    false => cell(end),
                };
                let unit = unit.or(*own).unwrap_or_else(|| units::usual_between(from, to));
                RowValue::Between { from: end(from).into(), to: end(to).into(), unit }
            }
        })
    }
}

impl<'a> Quantity<'a> {
    pub fn of(column: Field<'a>) -> Self {
        Self::Bare(Operand::Column(column))
    }

    /// Without its heading.
    pub fn plain(&self) -> &Self {
        if let Self::Called(_, inner) = self { inner.plain() } else { self }
    }

    pub fn is_count(&self) -> bool {
        matches!(self.plain(), Self::Rows | Self::Things(_) | Self::Different(_) | Self::Periods(_))
    }

    pub fn operand(&self) -> Option<&Operand<'a>> {
        if let Self::Bare(operand) | Self::Summary(_, operand) = self.plain() { Some(operand) } else { None }
    }

    pub fn bare_column(&self) -> Option<Field<'a>> {
        if let Self::Bare(operand) = self { operand.column() } else { None }
    }

    /// The names of the columns that it reads.
    pub fn columns(&self) -> Vec<&str> {
        let name = |column: Field<'a>| -> &'a str { &column.0.name };
        match self {
            Self::Rows | Self::Number(_) | Self::Foreign(..) => Vec::new(),
            Self::Things(column) | Self::Different(column) | Self::Closing(column) => vec![name(*column)],
            Self::Periods(grouping) => grouping.column().into_iter().map(name).collect(),
            Self::Bare(operand) | Self::Summary(_, operand) => operand.columns().into_iter().map(name).collect(),
            Self::Pair(_, first, second) => vec![name(*first), name(*second)],
            Self::Net(column) => column.iter().copied().map(name).collect(),
            Self::Named(measure) => measure.calculation.columns(),
            Self::Formula(left, _, right) | Self::Percent(left, right) => [left.columns(), right.columns()].concat(),
            Self::Only(inner, condition) | Self::Share(inner, condition) => {
                [inner.columns(), condition.columns()].concat()
            }
            Self::Rate(condition) => condition.columns(),
            Self::Across(_, inner, each) => inner.columns().into_iter().chain(each.column().map(name)).collect(),
            Self::Called(_, inner) => inner.columns(),
        }
    }

    /// The same, with another summary of what it takes from each row.
    pub fn summarised(&self, function: Aggregate) -> Option<Self> {
        match self {
            Self::Called(name, inner) => Some(Self::Called(name.clone(), inner.summarised(function)?.into())),
            Self::Only(inner, condition) => Some(Self::Only(inner.summarised(function)?.into(), condition.clone())),
            _ => Some(Self::Summary(function, self.operand()?.clone())),
        }
    }
}

impl<'a> Grouping<'a> {
    pub fn column(&self) -> Option<Field<'a>> {
        match self {
            Self::Column(column) | Self::Bins(column, _) => Some(*column),
            Self::Period(column, _) | Self::Part(column, _) => *column,
            Self::Whether(_) => None,
        }
    }

    pub fn is_dated(&self) -> bool {
        matches!(self, Self::Period(..) | Self::Part(..))
    }
}

impl From<Condition> for Restriction {
    fn from(condition: Condition) -> Self {
        Self { condition, list: List::Or }
    }
}

impl From<Days> for Stretch {
    fn from(days: Days) -> Self {
        Self::At(Moment::Days(days))
    }
}
