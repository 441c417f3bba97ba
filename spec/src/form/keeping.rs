//! Keeping some of the groups: those above the average of the groups around them, or the leaders in each.

use crate::{Aggregate, Calculation, Dimension, Figure, Having, Kind, Measure, Positions, Query, Threshold};

impl Query {
    /// For bars of the groups that it keeps in two dimensions: the place of the one that they are listed under.
    pub fn listed_under(&self, kind: Kind) -> Option<usize> {
        let (Kind::Bar, [first, _]) = (kind, self.dimensions.as_slice()) else { return None };
        let averaged = self.having.iter().filter_map(|test| self.averaged_within(test));
        let within = self.top.map(|top| top.within).into_iter().chain(averaged).flat_map(Positions::iter).next();
        let has_categories = matches!(first, Dimension::Column { .. });
        within.filter(|at| *at < 2).or((self.keeps_some() && has_categories && self.cohorts().is_none()).then_some(0))
    }

    /// The average of a measure over the groups that share a group's keys `within`, where that has a meaning.
    pub fn average(&self, of: &Figure, within: Positions) -> Option<Figure> {
        let measure = of.measure(&self.measures).filter(|measure| measure.transform.is_none())?;
        let (mut outer, mut each) = (Vec::<String>::new(), Vec::<Dimension>::new());
        for (at, by) in self.dimensions.iter().enumerate() {
            if within.contains(at) { outer.push(by.column().to_owned()) } else { each.push(by.clone()) }
        }
        // `within` goes by columns, so it cannot tell two groupings of one column apart.
        if each.is_empty() || each.iter().any(|by| outer.iter().any(|column| column == by.column())) {
            return None;
        }
        let (of, keep, only) = (measure.calculation.clone().into(), Vec::new(), Vec::new());
        let across = Calculation::Across { function: Aggregate::Mean, each, of, keep, only };
        let overall = Calculation::Overall { of: across.into(), within: outer, ignoring: Vec::new() };
        Some(Figure::Hidden(Measure::new("Average", overall, measure.format.clone()).into()))
    }

    /// Which [`Self::average`] a test is against, if it is against one.
    pub fn averaged_within(&self, test: &Having) -> Option<Positions> {
        let Threshold::Measure(Figure::Hidden(than)) = &test.than else { return None };
        let is_it = |within: &Positions| matches!(self.average(&test.of, *within), Some(Figure::Hidden(it)) if it.calculation == than.calculation);
        [Positions::default()].into_iter().chain((0..self.dimensions.len()).map(|at| Positions::of([at]))).find(is_it)
    }
}
