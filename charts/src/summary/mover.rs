//! The sentence about the one group that accounts for a total's change.

use chalkline_spec::wording::capitalised;
use chalkline_spec::{NumberFormat, Statement, Value};

use super::{Summary, noun, plain, strong};
use crate::headline::{earlier_figure, rounded};

/// Of a smaller change, any group's own ups and downs are a large part.
const LEAST_CHANGE: f64 = 0.1;
/// By how much its share of the change must pass its share of the earlier total.
const LEAST_SURPRISE: f64 = 0.4;

impl<'a> Summary<'a> {
    /// With the place of its grouping, and its key.
    pub(super) fn mover(&self) -> Option<(usize, &'a Value, String)> {
        let measure = self.widget.query.measures.first().filter(|it| it.calculation.is_additive())?;
        let before = earlier_figure(self.table, 0).filter(|before| *before > 0.0)?;
        let change = Some(self.whole(0)? - before).filter(|change| change.abs() >= LEAST_CHANGE * before)?;
        let mut movers = Vec::new();
        for statement in &self.widget.style.summary {
            let Statement::Leader { by, noun, .. } = statement else { continue };
            let earlier = Self::groups(&self.table.compared.as_ref()?.earlier, *by, 0);
            let Some((recent, earlier)) = Self::groups(self.table, *by, 0).zip(earlier) else { continue };
            let of = |all: &[(&Value, f64)], key: &Value| all.iter().find(|it| it.0 == key).map_or(0.0, |it| it.1);
            let gone = earlier.iter().filter(|old| recent.iter().all(|it| it.0 != old.0));
            let keys: Vec<&Value> = recent.iter().chain(gone).map(|it| it.0).collect();
            // Among large moves that offset each other, none accounts for what is left.
            if keys.iter().map(|key| (of(&recent, key) - of(&earlier, key)).abs()).sum::<f64>() > 2.0 * change.abs() {
                continue;
            }
            for key in keys {
                let [from, to] = [&earlier, &recent].map(|all| of(all, key));
                let share = (to - from) / change;
                movers.extend((share <= 1.0).then_some((share - from / before, *by, noun, key, [from, to])));
            }
        }
        let (_, by, thing, key, ends) =
            movers.into_iter().filter(|it| it.0 >= LEAST_SURPRISE).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (name, share) =
            (strong(&self.grouping(by)?.label(key)), NumberFormat::Percent.full((ends[1] - ends[0]) / change));
        let ([from, to], way) = (ends.map(|end| rounded(measure, end)), if change > 0.0 { "rise" } else { "fall" });
        let sentence = format!(
            "one {}, {name}, accounts for {} of the {way} in {}: it went from {from} to {to}.",
            plain(thing),
            strong(&share),
            noun(measure)
        );
        Some((by, key, capitalised(&sentence)))
    }
}
