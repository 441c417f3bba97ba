//! How the rows of a group become one number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Clause, Column, Condition, Dimension, NumberFormat, Relation, RowValue, wording};

/// Anything with a blank operand is blank, and so is a division by zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Calculation {
    /// The number of rows that pass all of `only`.
    Rows {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Condition>,
    },
    /// A summary of the non-blank values in the rows that pass all of `only`.
    ///
    /// Where every column of `of` is looked up, it is summarised at its own grain: each row of the last dataset
    /// that all their paths share counts once in a group, however many of the group's rows lead to it.
    Aggregate {
        function: Aggregate,
        of: RowValue,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Condition>,
    },
    /// A balance. Of the rows that pass `only` and have both a value and a `by`, the sum over those with the latest `by`.
    Last {
        of: RowValue,
        by: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Condition>,
    },
    Number {
        value: f64,
    },
    /// Worked out apart, on the rows of the dataset of this name, then matched on the query's keys.
    ///
    /// Each of the query's dimensions and filters must have a counterpart there: the same looked-up column, or else
    /// a column of the same name and type. Groups that only one of the datasets has are kept.
    Elsewhere {
        dataset: String,
        calculation: Box<Calculation>,
    },
    /// A summary of figures at a finer grain, such as the average of daily totals. `of` is worked out for each
    /// combination of keys in `each` that the group's rows have. Rows with a blank key are left out.
    Across {
        function: Aggregate,
        each: Vec<Dimension>,
        of: Box<Calculation>,
        /// Only the figures that pass all of these are summarised: with `count`, how many customers spent over 10,000.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        keep: Vec<Cutoff>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<Condition>,
    },
    /// A figure at a coarser grain, such as the total of the group's region: `of`, over all the filtered rows that share
    /// the group's keys in the dimensions on the columns `within`.
    Overall {
        of: Box<Calculation>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        within: Vec<String>,
        /// Columns whose filters do not narrow it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ignoring: Vec<String>,
    },
    /// Arithmetic after aggregating, so a ratio is a ratio of totals.
    ///
    /// Where one sum is taken from the same sum under other conditions, as last year's from this year's, a group with
    /// no rows on one side has zero there, provided that some other group has rows on that side.
    Formula {
        operator: Operator,
        left: Box<Calculation>,
        right: Box<Calculation>,
    },
    /// A choice after aggregating: `then` where the test holds, and `otherwise` where it does not or a side is blank.
    /// A result that is left out is blank. Numbers that agree to 12 digits are equal.
    If {
        left: Box<Calculation>,
        is: Relation,
        right: Box<Calculation>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        then: Option<Box<Calculation>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        otherwise: Option<Box<Calculation>>,
    },
}

/// A test on a figure. Numbers that agree to 12 digits are equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cutoff {
    pub is: Relation,
    pub than: f64,
}

/// Of no values, the two counts are 0 and the rest are blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    Sum,
    Mean,
    Median,
    /// From 0 to 100, interpolated between neighbours as a spreadsheet's PERCENTILE.INC is.
    Percentile(u8),
    Min,
    Max,
    Count,
    DistinctCount,
    /// Of a sample, as a spreadsheet's STDEV.S is. Blank for fewer than two values.
    StandardDeviation,
    /// Pearson's, of a `pair`. Blank where either value never varies.
    Correlation,
    /// Of a `pair`: the value, then its weight.
    WeightedMean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Calculation {
    pub fn rows() -> Self {
        Self::Rows { only: Vec::new() }
    }

    pub fn of(function: Aggregate, column: impl Into<String>) -> Self {
        Self::Aggregate { function, of: RowValue::Column(column.into()), only: Vec::new() }
    }

    /// A correlation or a weighted mean.
    pub fn of_pair(function: Aggregate, columns: [&Column; 2]) -> Self {
        let [first, second] = columns.map(|column| Box::new(column.row_value().in_each_row().clone()));
        Self::Aggregate { function, of: RowValue::Pair(first, second), only: Vec::new() }
    }

    /// How many keys of this grouping have rows.
    pub fn count_of(each: &Dimension) -> Self {
        let (each, of) = (vec![each.clone()], Self::rows().into());
        Self::Across { function: Aggregate::Count, each, of, keep: Vec::new(), only: Vec::new() }
    }

    pub fn divided_by(self, divisor: Self) -> Self {
        self.combined(Operator::Divide, divisor)
    }

    pub fn combined(self, operator: Operator, right: Self) -> Self {
        Self::Formula { operator, left: Box::new(self), right: Box::new(right) }
    }

    /// The figures that it joins by arithmetic, or compares and chooses between.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Formula { left, right, .. } => vec![left, right],
            Self::If { left, right, then, otherwise, .. } => {
                [left, right].into_iter().chain(then).chain(otherwise).map(|it| &**it).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Formula { left, right, .. } => vec![left, right],
            Self::If { left, right, then, otherwise, .. } => {
                [left, right].into_iter().chain(then).chain(otherwise).map(|it| &mut **it).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The same calculation over just the rows that pass `clause`.
    pub fn only(self, clause: &Clause) -> Self {
        self.only_where(&clause.clone().into())
    }

    pub fn only_where(mut self, condition: &Condition) -> Self {
        self.change_conditions(&mut |only| only.push(condition.clone()));
        self
    }

    /// Visits each list of conditions that decides which of a group's rows it takes.
    pub fn change_conditions(&mut self, change: &mut impl FnMut(&mut Vec<Condition>)) {
        match self {
            Self::Rows { only }
            | Self::Aggregate { only, .. }
            | Self::Last { only, .. }
            | Self::Across { only, .. } => change(only),
            Self::Number { .. } => {}
            Self::Elsewhere { calculation: of, .. } | Self::Overall { of, .. } => of.change_conditions(change),
            Self::Formula { .. } | Self::If { .. } => {
                self.operands_mut().into_iter().for_each(|it| it.change_conditions(change))
            }
        }
    }

    /// Itself and every calculation that it is made of, each before its own parts.
    pub fn all(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Rows { .. } | Self::Aggregate { .. } | Self::Last { .. } | Self::Number { .. } => Vec::new(),
            Self::Elsewhere { calculation: of, .. } | Self::Across { of, .. } | Self::Overall { of, .. } => of.all(),
            Self::Formula { .. } | Self::If { .. } => self.operands().into_iter().flat_map(Self::all).collect(),
        };
        [vec![self], inner].concat()
    }

    /// Whether it takes a sum from the same sum under other conditions.
    pub fn is_change_between_sums(&self) -> bool {
        let Self::Formula { operator: Operator::Subtract, left, right } = self else { return false };
        let [first, second] = [left, right].map(|side| {
            let mut bare = (**side).clone();
            bare.change_conditions(&mut Vec::clear);
            bare
        });
        let has_conditions = !left.conditions().is_empty() && !right.conditions().is_empty();
        first == second && has_conditions && first.is_additive() && first.other_datasets().is_empty()
    }

    /// The columns that it must be grouped by, because an overall figure is within them.
    pub fn within(&self) -> Vec<&str> {
        let lists = self
            .all()
            .into_iter()
            .filter_map(|it| if let Self::Overall { within, .. } = it { Some(within) } else { None });
        lists.flatten().map(String::as_str).collect()
    }

    /// Gives each column of a `within` its new name, or drops it.
    pub(crate) fn move_within(&mut self, column: &dyn Fn(&str) -> Option<String>) {
        if let Self::Overall { within, .. } = self {
            *within = within.iter().filter_map(|name| column(name)).collect();
        } else {
            self.operands_mut().into_iter().for_each(|operand| operand.move_within(column));
        }
    }

    /// Whether the values of separate groups add up to the value of the whole, so they can be stacked or sliced.
    pub fn is_additive(&self) -> bool {
        match self {
            Self::Rows { .. } => true,
            Self::Aggregate { function, .. } => matches!(function, Aggregate::Sum | Aggregate::Count),
            Self::Last { .. } | Self::Number { .. } | Self::Across { .. } | Self::Overall { .. } | Self::If { .. } => {
                false
            }
            Self::Elsewhere { calculation, .. } => calculation.is_additive(),
            Self::Formula { operator, left, right } => {
                let is_number = |side: &Self| matches!(side, Self::Number { .. });
                match operator {
                    Operator::Add | Operator::Subtract => left.is_additive() && right.is_additive(),
                    Operator::Multiply if is_number(left) => right.is_additive(),
                    Operator::Multiply | Operator::Divide => left.is_additive() && is_number(right),
                }
            }
        }
    }

    /// The names of the datasets on which parts of it are worked out apart.
    pub fn other_datasets(&self) -> Vec<&str> {
        let all = self.all().into_iter();
        all.filter_map(|part| if let Self::Elsewhere { dataset, .. } = part { Some(&**dataset) } else { None })
            .collect()
    }

    /// The parts that summarise its own dataset's rows, in order.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Rows { .. } | Self::Aggregate { .. } | Self::Last { .. } => vec![self],
            Self::Number { .. } | Self::Elsewhere { .. } => Vec::new(),
            Self::Across { of, .. } | Self::Overall { of, .. } => of.parts(),
            Self::Formula { .. } | Self::If { .. } => self.operands().into_iter().flat_map(Self::parts).collect(),
        }
    }

    /// Visits each of [`Self::parts`].
    pub fn change_parts(&mut self, change: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Rows { .. } | Self::Aggregate { .. } | Self::Last { .. } => change(self),
            Self::Number { .. } | Self::Elsewhere { .. } => {}
            Self::Across { of, .. } | Self::Overall { of, .. } => of.change_parts(change),
            Self::Formula { .. } | Self::If { .. } => {
                self.operands_mut().into_iter().for_each(|it| it.change_parts(change))
            }
        }
    }

    /// What it takes from each row, if it is one summary.
    pub fn row_value(&self) -> Option<&RowValue> {
        if let Self::Aggregate { of, .. } | Self::Last { of, .. } = self { Some(of) } else { None }
    }

    /// Those of each of its parts.
    pub fn conditions(&self) -> Vec<&Condition> {
        match self {
            Self::Rows { only } | Self::Aggregate { only, .. } | Self::Last { only, .. } => only.iter().collect(),
            Self::Number { .. } | Self::Elsewhere { .. } => Vec::new(),
            Self::Across { of, only, .. } => only.iter().chain(of.conditions()).collect(),
            Self::Overall { of, .. } => of.conditions(),
            Self::Formula { .. } | Self::If { .. } => self.operands().into_iter().flat_map(Self::conditions).collect(),
        }
    }

    /// Those of its conditions that are one clause.
    pub fn clauses(&self) -> Vec<&Clause> {
        self.conditions().into_iter().filter_map(Condition::clause).collect()
    }

    /// Every column that it summarises or tests, in order, with repeats.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Rows { only } => only.iter().flat_map(Condition::columns).collect(),
            Self::Number { .. } => Vec::new(),
            Self::Elsewhere { calculation: of, .. } | Self::Overall { of, .. } => of.columns(),
            Self::Aggregate { of, only, .. } | Self::Last { of, only, .. } => {
                of.columns().into_iter().chain(only.iter().flat_map(Condition::columns)).collect()
            }
            Self::Across { of, only, .. } => {
                of.columns().into_iter().chain(only.iter().flat_map(Condition::columns)).collect()
            }
            Self::Formula { .. } | Self::If { .. } => self.operands().into_iter().flat_map(Self::columns).collect(),
        }
    }

    /// The columns that only say how to take the values of those.
    pub fn guides(&self) -> Vec<&str> {
        match self {
            Self::Rows { .. } | Self::Number { .. } => Vec::new(),
            Self::Aggregate { of, .. } => of.guides(),
            Self::Last { of, by, .. } => [of.guides(), vec![by]].concat(),
            Self::Elsewhere { calculation: of, .. } | Self::Overall { of, .. } => of.guides(),
            Self::Across { each, of, .. } => each.iter().map(Dimension::column).chain(of.guides()).collect(),
            Self::Formula { .. } | Self::If { .. } => self.operands().into_iter().flat_map(Self::guides).collect(),
        }
    }

    pub fn describe(&self) -> String {
        let condition = Condition::scope;
        let operand = |side: &Self| {
            let is_compound = matches!(side, Self::Formula { .. } | Self::If { .. });
            if is_compound { format!("({})", side.describe()) } else { side.describe() }
        };
        match self {
            Self::Rows { only } => format!("count of rows{}", condition(only)),
            Self::Last { of, by, only } if of.column() == Some(by) => {
                format!("highest {}{}", of.describe(), condition(only))
            }
            Self::Last { of: RowValue::Once { of, keys, .. }, by, only } if !keys.is_empty() => {
                format!(
                    "{} at the last {by} of each {}{}",
                    of.describe(),
                    wording::listed(keys, "and"),
                    condition(only)
                )
            }
            Self::Last { of, by, only } => format!("{} at the last {by}{}", of.describe(), condition(only)),
            Self::Number { value } => value.to_string(),
            Self::Elsewhere { dataset, calculation } => format!("{} in {dataset}", operand(calculation)),
            Self::Aggregate { function: Aggregate::WeightedMean, of: RowValue::Pair(value, weight), only } => {
                format!("average of {} weighted by {}{}", value.describe(), weight.describe(), condition(only))
            }
            Self::Across { function, each, of, keep, only } => {
                let is_by_period = matches!(each[..], [Dimension::Period { .. }]);
                let each = wording::listed(each.iter().map(Dimension::describe), "and");
                let tests = keep.iter().map(|it| format!("{} {}", it.is.words(), NumberFormat::Plain.exact(it.than)));
                let (tests, of) = (wording::listed(tests, "and"), operand(of));
                let whole = match (function, keep.is_empty()) {
                    (Aggregate::Count, false) => format!("count of {each} values whose {of} is {tests}"),
                    (_, false) => {
                        format!("{} the {of} for each {each} where that is {tests}", function.describe_across())
                    }
                    (Aggregate::Mean, true) if is_by_period => format!("average of the {of} for each {each} with rows"),
                    (_, true) => format!("{} the {of} for each {each}", function.describe_across()),
                };
                if only.is_empty() { whole } else { format!("{whole}, in the rows{}", condition(only)) }
            }
            Self::Overall { of, within, .. } if within.is_empty() => format!("overall {}", operand(of)),
            Self::Overall { of, within, .. } => {
                format!("{} in the whole {}", operand(of), wording::listed(within, "and"))
            }
            Self::Aggregate { function, of, only } => {
                format!("{} {}{}", function.describe(), of.describe(), condition(only))
            }
            Self::Formula { operator, left, right } => {
                format!("{} {} {}", operand(left), operator.symbol(), operand(right))
            }
            Self::If { left, is, right, then, otherwise } => {
                let test = match (left == right, is) {
                    (true, Relation::Equal) => "not blank".to_owned(),
                    _ => format!("{} {}", is.words(), operand(right)),
                };
                let [then, rest] =
                    [then, otherwise].map(|it| it.as_deref().map_or_else(|| "blank".to_owned(), operand));
                format!("{then} if {} is {test}, otherwise {rest}", operand(left))
            }
        }
    }
}

impl Aggregate {
    /// Whether it summarises a pair of values from each row.
    pub fn takes_pair(self) -> bool {
        matches!(self, Self::Correlation | Self::WeightedMean)
    }

    pub fn is_count(self) -> bool {
        matches!(self, Self::Count | Self::DistinctCount)
    }

    /// Whether a value that is there twice changes it.
    pub fn minds_repeats(self) -> bool {
        !matches!(self, Self::Min | Self::Max | Self::DistinctCount)
    }

    fn describe_across(self) -> String {
        let words = self.describe();
        if words.ends_with(" of") { words } else { words + " of" }
    }

    fn describe(self) -> String {
        match self {
            Self::Percentile(rank) => return format!("percentile {rank} of"),
            Self::Sum => "sum of",
            Self::Mean => "average of",
            Self::Median => "median of",
            Self::Min => "lowest",
            Self::Max => "highest",
            Self::Count => "count of",
            Self::DistinctCount => "count of different",
            Self::StandardDeviation => "standard deviation of",
            Self::Correlation => "correlation of",
            Self::WeightedMean => "weighted average of",
        }
        .to_owned()
    }
}

impl Operator {
    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '−',
            Self::Multiply => '×',
            Self::Divide => '÷',
        }
    }
}
