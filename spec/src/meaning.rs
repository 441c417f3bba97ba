//! The semantic model: what a table's rows are, and how each of its numbers adds up.
//!
//! ```text
//! rows → Evidence ─┬→ decide → RowMeaning, ColumnMeaning → summaries, and the words for them
//! names, corrections ─┘
//! ```

mod decide;
mod hint;
pub mod places;
mod summary;
mod telling;
pub mod units;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::decide::{ColumnEvidence, Evidence, decide};
pub use self::hint::Hint;
use crate::{Pick, Value};

/// A fact, how sure it is, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Known<T> {
    pub fact: T,
    pub certainty: Certainty,
    /// A sentence. It may quote cells.
    pub evidence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// The values suggest it, and do not settle it.
    Mixed,
    /// Nothing speaks for or against it.
    Guessed,
    Named,
    /// The values show it.
    Shown,
    /// A person said so.
    Chosen,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RowMeaning {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain: Option<Known<RowGrain>>,
    /// Present if the same things are listed date after date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Series>,
    /// A finer column, then a coarser one that it decides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hierarchies: Vec<[String; 2]>,
    /// A start, then an end that is never before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<[String; 2]>,
    /// What comes in, then what goes out. No row has both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short_periods: Option<Known<ShortPeriods>>,
}

/// What one row is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RowGrain {
    /// The fewest columns that tell the rows apart. There may be none.
    pub key: Vec<String>,
    /// In the singular: "order".
    pub noun: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Series {
    pub time: String,
    /// The columns that say whose value a row is. A single series has none.
    #[serde(default)]
    pub members: Vec<String>,
    /// Whether some members that are still there have not been listed on the last date.
    #[serde(default)]
    pub is_ragged: bool,
}

/// Rows that stand for a period, and cover only some of its days.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShortPeriods {
    pub time: String,
    pub dates: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ColumnMeaning {
    /// For quantities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nature: Option<Known<Nature>>,
    /// What it may be instead. It changes no calculation, and marks the widgets that it would change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival: Option<Known<Nature>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<Known<Units>>,
    /// For a looked-up quantity: whether it counts in every row that looks it up, and not once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every_row: Option<Known<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub totals: Option<Known<Totals>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<Known<List>>,
    /// From each rarer spelling of a category to its commonest.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub spellings: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Verdicts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// How a quantity adds up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Nature {
    /// Adds up everywhere.
    Flow,
    /// Adds up across members, and never across dates.
    Level {
        time: String,
        /// Where members are not all listed on the same dates: whose own last values to add up.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        members: Vec<String>,
    },
    /// Each row holds everything so far, so a member's last value stands for all its rows.
    RunningTotal {
        time: String,
        #[serde(default)]
        members: Vec<String>,
        /// Which row is the last, where a member has several on one date.
        #[serde(default)]
        pick: Pick,
        /// Whether it starts again each year.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        restarts: bool,
    },
    /// Repeated on each row of a parent, and counted once for each.
    Parent { key: String },
    /// `factor` × `part` ÷ `whole`. Without a part it is an average weighted by `whole`.
    Ratio {
        #[serde(default)]
        part: Option<String>,
        whole: String,
        #[serde(default = "one")]
        factor: f64,
        #[serde(default)]
        form: Quotient,
    },
    /// A rate, a score or a reading. It has an average and no total.
    Rate,
    /// What one of a thing costs. It is averaged unless a total is asked for.
    Price,
    /// Describes its row, as a length or a salary does. It is averaged unless a total is asked for.
    Property,
}

/// A nature without the columns that it names.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AddingUp {
    Flow,
    Level,
    RunningTotal,
    Parent,
    Ratio,
    Rate,
    Price,
    Property,
}

/// What a ratio makes of `part` ÷ `whole`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quotient {
    #[default]
    Plain,
    /// 1 less it, as a margin is of cost and revenue.
    Remainder,
    /// It less 1, as a growth or a variance is.
    Excess,
}

impl Quotient {
    pub fn of(self, quotient: f64) -> f64 {
        match self {
            Self::Plain => quotient,
            Self::Remainder => 1.0 - quotient,
            Self::Excess => quotient - 1.0,
        }
    }
}

fn one() -> f64 {
    1.0
}

/// Another column says what each number is in, or what it measures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Units {
    pub by: String,
    pub kind: UnitKind,
    /// The columns that decide `by`, so that grouping by one of them mixes nothing.
    #[serde(default)]
    pub decided_by: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum UnitKind {
    Currency,
    /// Different things are measured, or in units that do not convert.
    Indicator,
    /// For each spelling of a unit, how many of `unit` it makes.
    Convertible {
        unit: String,
        factors: BTreeMap<String, f64>,
    },
    /// Money in and money out, both written without a sign. Each label has 1 or −1.
    Sides {
        signs: BTreeMap<String, f64>,
    },
}

/// Values of a category whose rows total other rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub members: Vec<String>,
    /// The one that totals everything.
    pub whole: Option<String>,
    /// Other columns that name the same members, such as their codes.
    #[serde(default)]
    pub twins: Vec<String>,
}

/// Several answers in a cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct List {
    pub separator: String,
    pub answers: Vec<String>,
}

/// A flag, or a status with final values. Any other value is still open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdicts {
    pub yes: Value,
    pub no: Value,
    pub is_flag: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Country,
    State,
    Latitude,
    Longitude,
}

impl<T> Known<T> {
    pub fn new(fact: T, certainty: Certainty, evidence: impl Into<String>) -> Self {
        Self { fact, certainty, evidence: evidence.into() }
    }

    pub fn shown(fact: T, evidence: impl Into<String>) -> Self {
        Self::new(fact, Certainty::Shown, evidence)
    }

    pub fn chosen(fact: T) -> Self {
        Self::new(fact, Certainty::Chosen, "You said so.")
    }

    /// The fact, unless the evidence for it is mixed.
    pub fn settled(&self) -> Option<&T> {
        (self.certainty != Certainty::Mixed).then_some(&self.fact)
    }
}

impl Series {
    pub fn level(&self) -> Nature {
        Nature::Level {
            time: self.time.clone(),
            members: if self.is_ragged { self.members.clone() } else { Vec::new() },
        }
    }

    pub fn running_total(&self, restarts: bool) -> Nature {
        Nature::RunningTotal { time: self.time.clone(), members: self.members.clone(), pick: Pick::Lowest, restarts }
    }
}

impl RowMeaning {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn noun(&self) -> Option<&str> {
        self.grain.as_ref()?.fact.noun.as_deref()
    }

    pub fn key(&self) -> &[String] {
        self.grain.as_ref().map_or(&[], |grain| &grain.fact.key)
    }
}

impl ColumnMeaning {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn nature(&self) -> Option<&Nature> {
        self.nature.as_ref().map(|nature| &nature.fact)
    }

    pub fn units(&self) -> Option<&Units> {
        self.units.as_ref()?.settled()
    }

    pub fn totals(&self) -> Option<&Totals> {
        self.totals.as_ref()?.settled().filter(|totals| !totals.members.is_empty())
    }

    pub fn list(&self) -> Option<&List> {
        self.list.as_ref()?.settled().filter(|list| !list.separator.is_empty())
    }

    /// Whether a person has said how it adds up.
    pub fn is_chosen(&self) -> bool {
        self.nature.as_ref().is_some_and(|nature| nature.certainty == Certainty::Chosen)
    }

    /// The facts that change a calculation, where a person has chosen them.
    pub fn choices(&self) -> (Option<&Nature>, Option<&Units>, Option<&Totals>) {
        fn chosen<T>(known: &Option<Known<T>>) -> Option<&T> {
            known.as_ref().filter(|known| known.certainty == Certainty::Chosen).map(|known| &known.fact)
        }
        (chosen(&self.nature), chosen(&self.units), chosen(&self.totals))
    }

    /// As a table that looks the column up sees it. `named` gives that table's name for each of the column's neighbours.
    pub fn looked_up(&self, named: impl Fn(&String) -> String) -> Self {
        let mut meaning = Self { totals: None, list: None, rival: None, ..self.clone() };
        let units = meaning.units.iter_mut().map(|units| &mut units.fact);
        let units = units.flat_map(|units| units.decided_by.iter_mut().chain([&mut units.by]));
        for name in meaning.nature.iter_mut().flat_map(|nature| nature.fact.columns_mut()).chain(units) {
            *name = named(name);
        }
        meaning
    }
}

impl Nature {
    /// The other columns that it names.
    pub fn columns_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Level { time, members } | Self::RunningTotal { time, members, .. } => {
                members.iter_mut().chain([time]).collect()
            }
            Self::Parent { key } => vec![key],
            Self::Ratio { part, whole, .. } => part.iter_mut().chain([whole]).collect(),
            Self::Flow | Self::Rate | Self::Price | Self::Property => Vec::new(),
        }
    }

    /// The dates that it must not be added across.
    pub fn time(&self) -> Option<&str> {
        match self {
            Self::Level { time, .. } | Self::RunningTotal { time, .. } => Some(time),
            Self::Flow | Self::Parent { .. } | Self::Ratio { .. } | Self::Rate | Self::Price | Self::Property => None,
        }
    }

    /// Whether its usual summary is an average of some kind.
    pub fn is_averaged(&self) -> bool {
        matches!(self, Self::Ratio { .. } | Self::Rate | Self::Price | Self::Property)
    }
}
