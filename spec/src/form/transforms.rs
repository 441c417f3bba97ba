//! The ways of showing a measure that fit a form's kind and groupings.

use super::Form;
use crate::wording::capitalised;
use crate::{Aggregate, Calculation, Dimension, Grain, Lag, Positions, Transform};

impl Form {
    /// Each with its words, and with the settings that it starts with.
    pub fn transforms(&self, of: &Calculation) -> Vec<(Transform, String)> {
        let (dimensions, all) = (&self.query.dimensions, Positions::default());
        let grain = self.leading_grain();
        let period = grain.map_or("period", Grain::noun);
        let mut offered = vec![(Transform::ShareOfTotal, "Share of the total".to_owned())];
        offered.extend(dimensions.iter().enumerate().map(|(at, by)| {
            (Transform::ShareWithin { within: Positions::of([at]) }, format!("Share within each {}", by.key_noun()))
        }));
        offered.push((Transform::RunningTotal, "Running total".to_owned()));
        let lags = [(Lag::PreviousPeriod, period), (Lag::PreviousYear, "year")];
        for (against, earlier) in lags.into_iter().take(if grain == Some(Grain::Year) { 1 } else { 2 }) {
            offered.extend([(false, "Change"), (true, "% change")].map(|(relative, words)| {
                (Transform::Change { against, relative }, format!("{words} on the {earlier} before"))
            }));
        }
        let periods = match grain {
            Some(Grain::Day) => 7,
            Some(Grain::Week | Grain::Quarter) => 4,
            Some(Grain::Month | Grain::Year) | None => 3,
        };
        offered.extend(
            [(false, "Moving average"), (true, "Moving total")]
                .map(|(summed, words)| (Transform::Moving { periods, summed, from_start: false }, words.to_owned())),
        );
        offered.extend(
            [Grain::Year, Grain::Quarter, Grain::Month]
                .map(|grain| (Transform::ToDate { grain }, format!("{} to date", capitalised(grain.noun())))),
        );
        offered.push((Transform::Rank { within: all, lowest: false }, "Rank".to_owned()));
        let in_key_order = !matches!(dimensions.as_slice(), [Dimension::Column { .. }] | [_, _, ..]);
        offered.push((Transform::CumulativeShare { within: all, in_key_order }, "Cumulative share".to_owned()));
        offered.retain(|(transform, _)| self.fits(*transform, of));
        offered
    }

    fn leading_grain(&self) -> Option<Grain> {
        if let Some(Dimension::Period { grain, .. }) = self.query.dimensions.first() { Some(*grain) } else { None }
    }

    pub(super) fn fits(&self, transform: Transform, of: &Calculation) -> bool {
        let (groupings, grain, adds_up) = (self.query.dimensions.len(), self.leading_grain(), of.is_additive());
        let is_part = adds_up
            || matches!(
                of,
                Calculation::Aggregate { function: Aggregate::DistinctCount, .. } | Calculation::Last { .. }
            );
        (self.kind.traits().takes)(transform)
            && match transform {
                Transform::ShareOfTotal => is_part && (groupings > 0 || !self.query.among.is_empty()),
                Transform::ShareWithin { within } => is_part && groupings > 1 && !within.is_empty(),
                Transform::RunningTotal | Transform::CumulativeShare { .. } => adds_up && groupings > 0,
                Transform::Change { .. } => grain.is_some(),
                Transform::Moving { summed, .. } => grain.is_some() && (adds_up || !summed),
                // A week can lie in two months, quarters or years.
                Transform::ToDate { grain: span } => {
                    adds_up && grain.is_some_and(|grain| grain < span && grain != Grain::Week)
                }
                Transform::Rank { .. } => groupings > 0,
            }
    }
}
