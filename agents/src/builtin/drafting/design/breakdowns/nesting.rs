//! Whether one category lies within another.

use chalkline_spec::{Column, Dimension, Measure, Query};

use super::Breakdowns;
use super::trial::Trial;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::schema::columns;
use crate::builtin::widget::chart::BARS;

/// With no more pairs of keys than this for each of its own, a category lies within the other.
const MOST_PAIRS: f64 = 1.45;

impl<'a> Breakdowns<'a> {
    /// The coarser cut that its groups lie within, but for the largest, which is then several places of one name.
    pub(super) async fn pooled_across(&self, trial: &Trial<'a>) -> Option<&'a Column> {
        let is_cut = |it: &Trial| it.measure == trial.measure && columns::is(&it.column.name, Trait::Cut);
        let (largest, ..) = trial.groups.first().filter(|_| is_cut(trial) && trial.groups.len() > 7)?;
        for parent in self.trials.iter().filter(|it| is_cut(it) && (3..trial.groups.len()).contains(&it.groups.len())) {
            let both = [trial, parent].map(|it| Dimension::of(&it.column.name)).to_vec();
            let pairs = self.probe.tables.query(&self.probe.query(both, vec![Measure::row_count()])).await.ok()?.rows;
            if pairs.len() as f64 <= MOST_PAIRS * trial.groups.len() as f64
                && pairs.iter().filter(|pair| pair[0] == *largest).count() > 1
            {
                return Some(parent.column);
            }
        }
        None
    }

    /// Whether one category all but decides the other, as a city does its country.
    pub(super) async fn is_nested(&self, one: &Column, other: &Column, measure: &Measure) -> bool {
        let size = |column: &Column| {
            self.trials.iter().find(|it| it.column == column && it.measure == *measure).map_or(0, |it| it.groups.len())
        };
        let (fewer, more) = (size(one).min(size(other)), size(one).max(size(other)));
        // Products beside their few categories say something new.
        let named = &self.things;
        if one == other
            || more > 4 * fewer
            || named.contains(&one) != named.contains(&other) && more > 2 * BARS as usize
            || self.probe.dataset.rows <= 30
        {
            return one == other;
        }
        let mut both = self.in_period(
            self.probe.query(vec![Dimension::of(&one.name), Dimension::of(&other.name)], vec![Measure::row_count()]),
        );
        both.filters.extend(
            measure.calculation.conditions().into_iter().filter(|_| measure.calculation.parts().len() == 1).cloned(),
        );
        self.probe
            .tables
            .query(&Query { limit: Some(1), ..both })
            .await
            .is_ok_and(|pairs| pairs.groups as f64 <= more as f64 * MOST_PAIRS)
    }
}
