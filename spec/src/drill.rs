//! Looks closer at a widget: into one of its periods, or at the rows behind one of its marks.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;

use crate::{Clause, Dimension, Grain, Table, Test, Transform, Value, Widget, WidgetId};

/// For each widget, the first day of each period that a viewer has gone into, the widest first.
pub type Drills = BTreeMap<WidgetId, Vec<NaiveDate>>;

impl Widget {
    /// The grain that one of its periods opens into. A ranking, a threshold or a window would mean something else
    /// there, so it has none.
    pub fn finer_grain(&self) -> Option<Grain> {
        let Dimension::Period { grain, .. } = self.query.dimensions.first()? else { return None };
        let mut transforms = self.query.measures.iter().filter_map(|measure| measure.transform);
        let is_whole = self.query.limit.is_none() && !self.query.keeps_some() && self.query.among.is_empty();
        let is_plain = is_whole && !self.query.is_tied_to_its_period() && transforms.all(Transform::is_share);
        match grain {
            Grain::Year | Grain::Quarter => is_plain.then_some(Grain::Month),
            Grain::Month | Grain::Week => is_plain.then_some(Grain::Day),
            Grain::Day => None,
        }
    }

    /// The widget within the last period of the path that it can go into.
    pub fn drilled(&self, path: &[NaiveDate]) -> Self {
        let mut inner = self.clone();
        for day in path {
            let (Some(finer), Some(Dimension::Period { column, grain, calendar })) =
                (inner.finer_grain(), inner.query.dimensions.first().cloned())
            else {
                break;
            };
            let start = Value::Date(calendar.start(grain, *day));
            let outer =
                std::mem::replace(&mut inner.query.dimensions[0], Dimension::Period { column, grain: finer, calendar });
            let title = self.title.replacen(
                &format!("by {}", self.query.dimensions[0].noun()),
                &format!("by {}", finer.noun()),
                1,
            );
            inner.title = format!("{title}, {}", outer.label(&start));
            inner.query.filters =
                [self.query.filters.clone(), vec![Clause::one_of(outer, vec![start]).into()]].concat();
            // A target for a year is none for its months.
            inner.style.references.clear();
        }
        inner
    }

    /// What picks out the rows of one mark. `keys` are its own, each with the place of its dimension.
    pub fn behind(&self, keys: &[(usize, Value)], table: &Table) -> Vec<Clause> {
        let clause = |(place, key): &(usize, Value)| {
            let field = self.query.dimensions.get(*place)?.clone();
            if !matches!(key, Value::Other(_)) {
                return Some(Clause::one_of(field, vec![key.clone()]));
            }
            let named: BTreeSet<&Value> =
                table.rows.iter().filter_map(|row| row.get(*place)).filter(|one| *one != key).collect();
            Some(Clause { field, test: Test::NoneOf(named.into_iter().cloned().collect()) })
        };
        keys.iter().filter_map(clause).collect()
    }
}
