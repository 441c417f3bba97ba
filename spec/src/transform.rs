//! Windows: what sets a group's figure against those of other groups.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Dimension, Grain, wording};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transform {
    /// Divided by the same calculation over all the rows that pass the query's filters, whatever its limit.
    ShareOfTotal,
    /// Divided by the same calculation over all the filtered rows that share the group's keys in these dimensions.
    ShareWithin { within: Positions },
    /// The sum of an additive calculation over this key and all lower keys of the first dimension, within the other
    /// keys, whatever the sort and limit. It is blank until the first value, and for a blank key.
    RunningTotal,
    /// The difference from an earlier period of the first dimension, within the other keys.
    ///
    /// The earlier value ignores the query's filters on that date column. A partial period is set against the same
    /// days of the earlier one. The change is blank where the data does not cover the earlier days. Where there are
    /// other keys and the calculation adds up, a member with no rows in one of the two periods has zero there.
    Change {
        against: Lag,
        /// Divided by the size of the earlier value.
        relative: bool,
    },
    /// The average of the figures of this period of the first dimension and of those before it, within the other keys.
    ///
    /// Earlier periods ignore the query's filters on that date column, apart from those on weekdays and hours. A period
    /// with no rows has zero if the calculation adds up, and is otherwise passed over.
    Moving {
        /// How many periods, this one included.
        periods: u16,
        /// Their sum, in place of their average.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        summed: bool,
        /// Where the data starts, uses the periods that there are. Otherwise it is blank until there are enough.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        from_start: bool,
    },
    /// A running total that starts again with each year, quarter, month or week. Like `moving`, it reaches back past
    /// the query's filters on the date column.
    ToDate { grain: Grain },
    /// The place from 1 among the groups that share its keys in `within`. Ties share a place, and the next is skipped.
    /// A blank and Other have none.
    Rank {
        #[serde(default, skip_serializing_if = "Positions::is_empty")]
        within: Positions,
        /// The lowest comes first.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        lowest: bool,
    },
    /// The share of the total that this group and all larger ones make up, among those that share its keys in `within`.
    CumulativeShare {
        #[serde(default, skip_serializing_if = "Positions::is_empty")]
        within: Positions,
        /// Takes the groups in the order of their keys, and not from the largest down.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        in_key_order: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lag {
    PreviousPeriod,
    /// 52 weeks for weeks, else the same dates.
    PreviousYear,
}

/// Some of a query's dimensions, by their positions from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<usize>", into = "Vec<usize>")]
pub struct Positions(u32);

impl Positions {
    /// Leaves out any past the first 32.
    pub fn of(positions: impl IntoIterator<Item = usize>) -> Self {
        Self(positions.into_iter().filter(|at| *at < u32::BITS as usize).fold(0, |bits, at| bits | 1 << at))
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, position: usize) -> bool {
        self.iter().any(|own| own == position)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..(u32::BITS - self.0.leading_zeros()) as usize).filter(move |at| self.0 & 1 << at != 0)
    }

    /// Where the same dimensions stand in another list. Those that it lacks are left out.
    pub fn moved(self, from: &[Dimension], to: &[Dimension]) -> Self {
        Self::of(self.iter().filter_map(|at| to.iter().position(|by| Some(by) == from.get(at))))
    }

    /// " in each Region", or nothing.
    pub(crate) fn each(self, dimensions: &[Dimension]) -> String {
        let name = |at: usize| dimensions.get(at).map_or_else(|| "group".to_owned(), Dimension::describe);
        if self.is_empty() {
            String::new()
        } else {
            format!(" in each {}", wording::listed(self.iter().map(name), "and"))
        }
    }
}

impl TryFrom<Vec<usize>> for Positions {
    type Error = &'static str;

    fn try_from(positions: Vec<usize>) -> Result<Self, Self::Error> {
        let fit = positions.iter().all(|at| *at < u32::BITS as usize);
        fit.then(|| Self::of(positions)).ok_or("the position of a dimension is a number from 0 to 31")
    }
}

impl From<Positions> for Vec<usize> {
    fn from(positions: Positions) -> Self {
        positions.iter().collect()
    }
}

impl Transform {
    /// Whether it divides a group's own figure by that of a larger group.
    pub fn is_share(self) -> bool {
        matches!(self, Self::ShareOfTotal | Self::ShareWithin { .. })
    }

    /// Whether its results are percentages, whatever it is of.
    pub fn is_fraction(self) -> bool {
        self.is_share() || matches!(self, Self::Change { relative: true, .. } | Self::CumulativeShare { .. })
    }

    /// Whether its results are in the units of what it is of.
    pub fn keeps_units(self) -> bool {
        !self.is_fraction() && !matches!(self, Self::Rank { .. })
    }

    /// Whether it reads the rows of earlier periods, past the filters on their dates.
    pub fn looks_back(self) -> bool {
        matches!(self, Self::Change { .. } | Self::Moving { .. } | Self::ToDate { .. })
    }

    /// Whether a figure depends on those before it in the first dimension.
    pub fn is_sequence(self) -> bool {
        self.looks_back() || self == Self::RunningTotal
    }

    /// The dimensions that it is worked out within, for those that name any.
    pub fn within(self) -> Option<Positions> {
        let mut copy = self;
        copy.within_mut().copied()
    }

    pub fn within_mut(&mut self) -> Option<&mut Positions> {
        match self {
            Self::ShareWithin { within } | Self::Rank { within, .. } | Self::CumulativeShare { within, .. } => {
                Some(within)
            }
            Self::ShareOfTotal
            | Self::RunningTotal
            | Self::Change { .. }
            | Self::Moving { .. }
            | Self::ToDate { .. } => None,
        }
    }

    /// `of` is the calculation in words, and `dimensions` are the query's.
    pub(crate) fn describe(self, of: &str, dimensions: &[Dimension]) -> String {
        match self {
            Self::ShareOfTotal => format!("{of} as a share of the total"),
            Self::ShareWithin { within } => format!("{of} as a share of the total{}", within.each(dimensions)),
            Self::RunningTotal => format!("running total of the {of}"),
            Self::Change { against, relative } => {
                let earlier = match against {
                    Lag::PreviousPeriod => "period",
                    Lag::PreviousYear => "year",
                };
                format!("{}change in the {of} on the previous {earlier}", if relative { "% " } else { "" })
            }
            Self::Moving { periods, summed, .. } => {
                let result = if summed { "total" } else { "average" };
                format!("{periods}-{} moving {result} of the {of}", period_noun(dimensions))
            }
            Self::ToDate { grain } => format!("{of}, {} to date", grain.noun()),
            Self::Rank { within, lowest } => {
                format!("rank by {} {of}{}", if lowest { "lowest" } else { "highest" }, within.each(dimensions))
            }
            Self::CumulativeShare { within, .. } => format!("cumulative share of the {of}{}", within.each(dimensions)),
        }
    }
}

pub(crate) fn period_noun(dimensions: &[Dimension]) -> &'static str {
    if let Some(Dimension::Period { grain, .. }) = dimensions.first() { grain.noun() } else { "period" }
}
