//! The figures of larger groups, such as the total that a share is of.

use std::collections::HashMap;

use chalkline_spec::{Operator, Value};

use super::figure::{alone, combine, work_out};
use super::resolve::{ResolvedMeasure, ResolvedQuery};
use super::scan::Grouping;
use super::summary::{self, Summariser};
use crate::QueryError;

/// The values of each overall figure.
pub struct Overalls(Vec<OverallValues>);

struct OverallValues {
    /// Which of a group's keys it goes by.
    places: Vec<usize>,
    figures: HashMap<Vec<Value>, Value>,
    of_no_rows: Value,
}

impl Overalls {
    pub fn of(summariser: Summariser, resolved: &ResolvedQuery, groupings: &[Grouping]) -> Result<Self, QueryError> {
        let each = resolved.overalls.iter().map(|overall| {
            let kept = groupings.iter().cloned().enumerate().filter(|(_, by)| overall.keys.contains(&by.key));
            let (places, by): (Vec<usize>, Vec<Grouping>) = kept.unzip();
            let groups = summariser.groups(&overall.scans, &by)?.into_iter();
            let figures = groups.map(|(keys, summaries)| (keys, alone(&overall.term, &summaries))).collect();
            Ok(OverallValues {
                places,
                figures,
                of_no_rows: alone(&overall.term, &summary::of_nothing(&overall.scans)),
            })
        });
        each.collect::<Result<_, _>>().map(Self)
    }

    fn value(&self, index: usize, keys: &[Value]) -> Value {
        let OverallValues { places, figures, of_no_rows } = &self.0[index];
        figures.get(&Vec::from_iter(places.iter().map(|place| keys[*place].clone()))).unwrap_or(of_no_rows).clone()
    }

    /// Before its transform.
    pub fn plain(&self, measure: &ResolvedMeasure, keys: &[Value], summaries: &[Vec<Value>]) -> Value {
        work_out(&measure.term, summaries, &|index| self.value(index, keys))
    }

    pub fn total(&self, measure: &ResolvedMeasure, keys: &[Value]) -> Value {
        measure.total.map_or(Value::Null, |index| self.value(index, keys))
    }

    pub fn share(&self, measure: &ResolvedMeasure, keys: &[Value], own: &Value) -> Value {
        combine(Operator::Divide, own, &self.total(measure, keys))
    }
}
