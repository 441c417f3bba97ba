//! What some words say about one widget, in the terms of a query.

use std::collections::BTreeMap;

use chalkline_spec::{
    Aggregate, Among, Catalog, Condition, Dataset, Dimension, Figure, Having, Kind, Measure, Order, Orientation,
    Positions, Query, QueryColumn, Relation, Rolling, Sort, Sorted, Threshold, Top, Transform,
};

use super::extras::Extras;
use crate::builtin::english::words::distinct;
use crate::builtin::schema::units::Scale;
use crate::builtin::schema::{Refusal, measures};

/// All that was said, and nothing that was not: a new chart fills the gaps, and a change keeps them as they were.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub measures: Vec<Measure>,
    /// Whether a measure came with its calculation, and not as a bare column.
    pub states_calculation: bool,
    /// An aggregate with no column, as in "use the median".
    pub aggregate: Option<Aggregate>,
    /// Likewise a unit.
    pub unit: Option<Scale>,
    pub columns: Vec<QueryColumn>,
    pub groupings: Vec<Dimension>,
    pub filters: Vec<Condition>,
    pub skips_blanks: bool,
    pub tests: Vec<GroupTest>,
    pub among: Vec<Among>,
    /// The grouping, how many to keep for each of its keys, and whether the lowest lead.
    pub top_within: Option<(Dimension, u32, bool)>,
    pub share_within: Option<Dimension>,
    /// Shown next to the first measure.
    pub beside: Option<Transform>,
    /// Present for cohorts, with the column of their members if that was named.
    pub cohorts: Option<Option<String>>,
    pub counterparts: BTreeMap<String, BTreeMap<String, String>>,
    pub look: Look,
    pub guesses: Vec<String>,
    pub rolling: Vec<Rolling>,
}

/// With no measure it is on the first, and with no number it is against the groups' average.
#[derive(Clone, Debug)]
pub struct GroupTest {
    pub of: Option<Measure>,
    pub is: Relation,
    pub than: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub kind: Option<Kind>,
    pub orientation: Option<Orientation>,
    pub stacked: Option<bool>,
    pub sort: Option<Sort>,
    pub limit: Option<u32>,
    pub share: bool,
    pub multiples: bool,
    pub trend_line: bool,
    /// For a pie: whether it has no hole.
    pub solid: Option<bool>,
    pub extras: Extras,
    /// A running total, a moving figure or a change, along the first grouping.
    pub transform: Option<Transform>,
}

impl Outline {
    /// Every column of its own dataset that it names.
    pub fn columns(&self) -> Vec<String> {
        let measured =
            self.measures.iter().flat_map(|measure| measure.calculation.parts()).flat_map(|part| part.columns());
        let keys = self.groupings.iter().map(Dimension::column).chain(self.filters.iter().flat_map(Condition::columns));
        distinct(
            measured.chain(keys).filter(|name| self.columns.iter().all(|own| own.name != *name)).map(str::to_owned),
        )
    }

    pub fn is_empty(&self) -> bool {
        let selects =
            !self.tests.is_empty() || self.top_within.is_some() || self.share_within.is_some() || self.beside.is_some();
        self.measures.is_empty()
            && self.groupings.is_empty()
            && self.filters.is_empty()
            && self.look == Look::default()
            && self.aggregate.is_none()
            && self.unit.is_none()
            && !self.skips_blanks
            && !selects
    }

    /// Adds whatever depends on the query's final groupings and measures.
    pub fn finish(&self, dataset: &Dataset, query: &mut Query) -> Result<(), Refusal> {
        query.columns = distinct(query.columns.iter().chain(&self.columns).cloned());
        let measured = query.measures.iter().flat_map(|measure| measure.calculation.conditions());
        let clauses: Vec<&Condition> = query.filters.iter().chain(measured).flat_map(Condition::leaves).collect();
        let is_used = |rolling: &&Rolling| clauses.iter().any(|clause| **clause == rolling.clause);
        query.rolling = distinct(query.rolling.iter().chain(&self.rolling).filter(is_used).cloned());
        query.among.extend(self.among.iter().cloned());
        query.counterparts.extend(self.counterparts.clone());
        if self.skips_blanks {
            let has_blanks = |name: &&str| dataset.column(name).is_some_and(|column| column.profile.nulls > 0);
            let clauses = query.dimensions.iter().map(Dimension::column).filter(has_blanks).map(measures::not_blank);
            query.filters = distinct(query.filters.iter().cloned().chain(clauses.map(Into::into)));
        }
        let Some(first) = query.measures.first().cloned() else { return Ok(()) };
        let dimensions = query.dimensions.clone();
        let within = |by: &Dimension| {
            let place =
                dimensions.iter().position(|own| own.describe() == by.describe()).filter(|_| dimensions.len() > 1);
            place
                .map(|place| Positions::of([place]))
                .ok_or_else(|| format!("That needs a second grouping besides {}. Add “by” and a column", by.noun()))
        };
        let extended = dataset.extended(&query.columns);
        let transformed = |transform| {
            Measure { transform: Some(transform), ..first.clone() }.headed(&dimensions, &extended, &Catalog::default())
        };
        for test in &self.tests {
            let of = Figure::Hidden(test.of.clone().unwrap_or(first.clone()).into());
            let average = || query.average(&of, Positions::default()).map(Threshold::Measure);
            let than = test.than.map(Threshold::Number).or_else(average).filter(|_| !dimensions.is_empty());
            query.having.retain(|old| old.of != of || old.is != test.is);
            query.having.push(Having {
                of,
                is: test.is,
                than: than.ok_or("A test on groups needs something to group by. Add “by” and a column")?,
            });
        }
        if let Some((by, keep, lowest)) = &self.top_within {
            query.top = Some(Top { keep: *keep, within: within(by)?, lowest: *lowest });
        }
        if let Some(by) = &self.share_within {
            if !measures::has_shares(&first) {
                return Err(format!(
                    "{} has no shares, because it does not add up. Ask for a share of a total",
                    first.name
                ));
            }
            query.measures[0] = Measure {
                name: format!("Share of {} in each {}", measures::noun(&first), by.key_noun()),
                ..transformed(Transform::ShareWithin { within: within(by)? })
            };
        }
        query.measures.extend(self.beside.map(transformed));
        if self.look.limit.is_some() && dimensions.len() > 1 && query.top.is_none() && self.groupings.len() > 1 {
            query.order = vec![Order {
                by: Sorted::Measure(Figure::Hidden(first.into())),
                descending: self.look.sort != Some(Sort::Smallest),
            }];
        }
        Ok(())
    }
}
