//! How much one measure by one category tells.

use chalkline_spec::{Calculation, Column, DataType, ENOUGH_ROWS, Measure, Role, Value};

use super::super::outcomes;
use super::super::probe::Probe;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::names::group_noun;
use crate::builtin::schema::prominence::appeal;
use crate::builtin::schema::{columns, measures};
use crate::builtin::widget::chart::BARS;

/// Past this share of the whole in one group, a breakdown only restates the total.
const MOST_IN_ONE: f64 = 0.92;
/// Past this share of a rate's variance, the column is the outcome under another name.
const MOST_EXPLAINED: f64 = 0.7;
/// A ranking of smaller counts is mostly ties.
const LEAST_LEAD: f64 = 6.0;

#[derive(Clone)]
pub struct Trial<'a> {
    pub column: &'a Column,
    pub measure: Measure,
    /// Each key with its value and its number of rows, largest value first.
    pub groups: Vec<(Value, f64, f64)>,
    /// How much it tells, or why it tells nothing.
    pub worth: Result<f64, &'static str>,
    pub least_rows: f64,
    /// Whether some groups have rows, but none that the measure takes.
    pub has_empty_groups: bool,
}

impl<'a> Trial<'a> {
    pub fn judged(mut self, probe: &Probe, is_favoured: bool) -> Self {
        let (column, dataset) = (self.column, probe.dataset);
        let is_personal = columns::is(&column.name, Trait::Personal);
        let is_cryptic = column.data_type != DataType::Text
            || column.profile.common.iter().all(|it| it.value.to_string().len() <= 2);
        let is_in = |name: &str| columns::stems(&column.name).iter().all(|stem| columns::stems(name).contains(stem));
        let is_its_kind = matches!(&columns::stems(&column.name)[..], [thing, kind]
            if Trait::Kind.has(kind) && !outcomes::is_status(column) && columns::stems(&self.measure.name).contains(thing));
        // The file is named for it, it sorts what is measured, or it is what the rows are listed by.
        let is_central = is_in(&dataset.name)
            || is_in(&self.measure.name) && column.profile.distinct > 12
            || is_its_kind
            || dataset.meaning.series.iter().flat_map(|it| &it.members).any(|it| *it == column.name);
        let head = group_noun(dataset, column).rsplit(' ').next().unwrap_or_default().to_owned();
        let usual = [(Trait::Entity, 0.35), (Trait::Cut, 0.2)]
            .into_iter()
            .find(|(it, _)| columns::is(if *it == Trait::Cut { &column.name } else { &head }, *it));
        let promise = appeal(dataset, column) + usual.map_or(0.0, |(_, bonus)| bonus) + 0.5 * f64::from(is_central)
            - 0.5 * f64::from(is_personal)
            - 0.3 * f64::from(is_cryptic);
        let tells = if measures::has_shares(&self.measure) { self.concentration() } else { self.spread() };
        self.worth = if is_favoured { Ok(3.0 + tells.unwrap_or_default()) } else { tells.map(|tells| tells + promise) };
        self
    }

    /// For a total: how far its shares are from equal.
    fn concentration(&self) -> Result<f64, &'static str> {
        let whole: f64 = self.groups.iter().map(|group| group.1.abs()).sum();
        let shares = || self.groups.iter().map(|(key, value, _)| (key, value.abs() / whole));
        let blank: f64 = shares().filter(|(key, _)| says_nothing(key)).map(|(_, share)| share).sum();
        let rows = |of: fn(&Value) -> bool| self.groups.iter().filter(|it| of(&it.0)).map(|it| it.2).sum::<f64>();
        let is_unfilled = blank > 0.25 || rows(says_nothing) > 0.15 * rows(|_| true);
        let uneven = self.unevenness();
        let leading: f64 = shares().take(BARS as usize).map(|(_, share)| share).sum();
        match () {
            () if self.dominant().is_some()
                && self.groups.iter().filter(|group| group.1 > 0.0).count() > 4
                && blank == 0.0 =>
            {
                Ok(-0.8)
            }
            () if self.groups.len() < 2 || whole == 0.0 || self.dominant().is_some() => {
                Err("nearly all of it is in one group")
            }
            () if is_unfilled && self.groups.len() <= 50 => Err("it is too often blank"),
            () if self.groups.len() > 2 * BARS as usize
                && columns::is_ordered(self.column)
                && self.column.role != Role::Identifier =>
            {
                Err("it has too many steps")
            }
            () if self.groups.len() > 2 * BARS as usize
                && self.groups.iter().all(|it| it.1 == it.2 && it.2 < LEAST_LEAD) =>
            {
                Err("none of its groups has more than a few rows")
            }
            () if uneven < 0.005 && self.groups.iter().all(|group| group.2 > 1.0) => Err("its groups are all alike"),
            // Groups that lose money are the finding.
            () => Ok(uneven.min(0.25)
                + 0.25
                    * self.groups.iter().filter(|group| group.1 < 0.0 && self.groups.len() <= 20).take(4).count()
                        as f64
                - 0.3 * f64::from(self.is_flat())
                - 0.5 * f64::from(blank > 0.03)
                - 0.4 * f64::from(leading < 0.3)
                - 0.15 * f64::from(self.groups.len() == 2)
                - 0.5 * f64::from(shares().any(|(_, share)| share > 0.8))),
        }
    }

    /// The share of a total that would have to move for all its groups to be equal.
    fn unevenness(&self) -> f64 {
        let (whole, equal) =
            (self.groups.iter().map(|group| group.1.abs()).sum::<f64>(), 1.0 / self.groups.len() as f64);
        self.groups.iter().map(|group| (group.1.abs() / whole - equal).abs()).sum::<f64>() / 2.0
    }

    pub fn is_flat(&self) -> bool {
        measures::has_shares(&self.measure) && self.unevenness() < 0.06
    }

    /// The one group that dwarfs the rest.
    pub fn dominant(&self) -> Option<&Value> {
        let whole: f64 = self.groups.iter().map(|group| group.1.abs()).sum();
        self.groups.first().filter(|first| first.1 > MOST_IN_ONE * whole).map(|first| &first.0)
    }

    pub fn sizeable(&self) -> impl Iterator<Item = &(Value, f64, f64)> + Clone {
        self.groups.iter().filter(|group| group.2 >= self.least_rows)
    }

    /// For a rate or an average: how far its groups differ, beyond what chance would give.
    fn spread(&self) -> Result<f64, &'static str> {
        let (rows, count) = (self.sizeable().map(|group| group.2).sum::<f64>(), self.sizeable().count());
        let mean = self.sizeable().map(|group| group.1 * group.2).sum::<f64>() / rows;
        let variance = self.sizeable().map(|group| (group.1 - mean).powi(2) * group.2).sum::<f64>() / rows;
        let all: f64 = self.groups.iter().map(|group| group.2).sum();
        // A short list is taken to be whole.
        let is_half_hidden = self.groups.len() <= 8 && count * 2 <= self.groups.len();
        if !(2..=BARS as usize + 2).contains(&count) || rows < 0.7 * all || is_half_hidden {
            return Err("its groups are too many or too small");
        }
        let of_rows = self.measure.calculation.parts().iter().all(|part| matches!(part, Calculation::Rows { .. }));
        // The scatter of single rows is known for a share of rows. For the rest this is a usual one.
        let within = if of_rows { mean * (1.0 - mean) } else { (0.6 * mean).powi(2) };
        let (explained, freedom) = (variance / within, count as f64 - 1.0);
        // A large group in which it never happens, or always does, is one in which it cannot go otherwise.
        let is_fixed = |group: &&(Value, f64, f64)| group.1 == 0.0 || group.1 == 1.0;
        let is_decided = self.sizeable().all(|group| is_fixed(&group))
            || self.sizeable().filter(is_fixed).any(|group| (group.1 - mean).abs() * group.2 >= ENOUGH_ROWS);
        let has_blank = self.sizeable().any(|group| says_nothing(&group.0));
        match () {
            () if of_rows && (explained > MOST_EXPLAINED || is_decided) || outcomes::is_status(self.column) => {
                Err("it only restates the outcome")
            }
            () if self.least_rows > 1.0 && explained * rows < freedom + 2.5 * (2.0 * freedom).sqrt()
                || variance == 0.0
                || self.least_rows == 1.0 && variance.sqrt() < 0.02 * mean.abs()
                || !of_rows && self.least_rows > 1.0 && explained < 0.02 =>
            {
                Err("its groups differ no more than chance would have them")
            }
            () => Ok(0.2 + 2.0 * (explained - freedom / rows).max(0.0).sqrt().min(0.4)
                - 0.5 * f64::from(has_blank)
                - 0.1 * f64::from(count == 2)),
        }
    }

    pub fn finding(&self) -> String {
        let mut named = self.groups.iter().filter(|(key, _, rows)| {
            !key.is_null() && (*rows >= self.least_rows || measures::has_shares(&self.measure))
        });
        let told =
            |(key, value, _): &(Value, f64, f64)| format!("{} for {key}", self.measure.format.rounded(*value, false));
        match (named.next(), named.next_back()) {
            (Some(high), Some(low)) => format!("{} runs from {} to {}.", self.measure.name, told(low), told(high)),
            (Some(only), None) => format!("{} is {}.", self.measure.name, told(only)),
            (None, _) => format!("{} has no values here.", self.measure.name),
        }
    }
}

fn says_nothing(key: &Value) -> bool {
    let text = key.to_string().to_lowercase();
    key.is_null()
        || !text.contains(char::is_alphanumeric)
        || ["n/a", "unknown", "undefined"].iter().any(|it| text.starts_with(it))
}
