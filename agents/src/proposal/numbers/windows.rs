//! How one measure is set against other groups.

use chalkline_spec::{Dataset, Dimension, Grain, Lag, Transform};
use schemars::JsonSchema;
use serde::Deserialize;

use super::groupings;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Showing {
    Value,
    Share,
    RunningTotal,
    ChangeOnPreviousPeriod,
    ChangeOnPreviousYear,
    DifferenceOnPreviousPeriod,
    DifferenceOnPreviousYear,
    MovingAverage,
    MovingTotal,
    YearToDate,
    QuarterToDate,
    MonthToDate,
    Rank,
    RankLowestFirst,
    CumulativeShare,
    RunningShare,
    Overall,
}

/// A transform whose groupings still go by their names.
#[derive(Clone)]
pub(super) struct Window {
    pub transform: Transform,
    within: Vec<String>,
}

impl Showing {
    pub fn window(self, within: &[String], periods: Option<u16>, from_start: bool) -> Result<Option<Window>, String> {
        let all = Default::default();
        let change = |against, relative| Some(Transform::Change { against, relative });
        let moving = |summed| {
            let periods = periods.ok_or("A moving figure needs `periods`: how many it covers.")?;
            Ok::<_, String>(Some(Transform::Moving { periods, summed, from_start }))
        };
        let transform = match self {
            Self::Value | Self::Overall => None,
            Self::Share if within.is_empty() => Some(Transform::ShareOfTotal),
            Self::Share => Some(Transform::ShareWithin { within: all }),
            Self::RunningTotal => Some(Transform::RunningTotal),
            Self::ChangeOnPreviousPeriod => change(Lag::PreviousPeriod, true),
            Self::ChangeOnPreviousYear => change(Lag::PreviousYear, true),
            Self::DifferenceOnPreviousPeriod => change(Lag::PreviousPeriod, false),
            Self::DifferenceOnPreviousYear => change(Lag::PreviousYear, false),
            Self::MovingAverage => moving(false)?,
            Self::MovingTotal => moving(true)?,
            Self::YearToDate => Some(Transform::ToDate { grain: Grain::Year }),
            Self::QuarterToDate => Some(Transform::ToDate { grain: Grain::Quarter }),
            Self::MonthToDate => Some(Transform::ToDate { grain: Grain::Month }),
            Self::Rank => Some(Transform::Rank { within: all, lowest: false }),
            Self::RankLowestFirst => Some(Transform::Rank { within: all, lowest: true }),
            Self::CumulativeShare => Some(Transform::CumulativeShare { within: all, in_key_order: false }),
            Self::RunningShare => Some(Transform::CumulativeShare { within: all, in_key_order: true }),
        };
        if (periods.is_some() || from_start) && !matches!(transform, Some(Transform::Moving { .. })) {
            return Err("`periods` is only for a moving_average or a moving_total, as is `from_start`. Leave it out."
                .to_owned());
        }
        if !within.is_empty() && self != Self::Overall && transform.and_then(Transform::within).is_none() {
            return Err("`within` is only for a `show_as` that is a share, a rank or overall. Leave it out.".to_owned());
        }
        Ok(transform.map(|transform| Window { transform, within: within.to_vec() }))
    }
}

impl Window {
    pub fn among(&self, dimensions: &[Dimension], dataset: &Dataset) -> Result<Transform, String> {
        let mut transform = self.transform;
        if let Some(within) = transform.within_mut() {
            *within = groupings::positions(&self.within, dimensions, dataset)?;
        }
        Ok(transform)
    }
}
