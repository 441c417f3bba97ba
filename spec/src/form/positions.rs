//! Changes to a form's groupings and measures. Whatever refers to them follows, or goes with them.

use std::mem::take;

use super::Form;
use crate::{
    Catalog, Dataset, Dimension, Figure, Having, Measure, Order, Positions, Query, Sort, Sorted, Threshold, Top,
    Transform,
};

/// Where what stood at a position stands now.
type Moves<'a> = &'a dyn Fn(usize) -> Option<usize>;

fn without(gone: usize) -> impl Fn(usize) -> Option<usize> {
    move |at| (at != gone).then(|| at - usize::from(at > gone))
}

impl Form {
    pub fn set_grouping(&mut self, at: usize, new: Dimension, dataset: &Dataset) {
        let before = self.query.clone();
        let Some(old) = self.query.dimensions.get_mut(at) else { return };
        *old = new;
        self.regrouped(&before, &Some, dataset);
    }

    pub fn add_grouping(&mut self, dataset: &Dataset) {
        let before = self.query.clone();
        self.push_grouping(dataset);
        self.regrouped(&before, &Some, dataset);
    }

    pub fn remove_grouping(&mut self, at: usize, dataset: &Dataset) {
        let before = self.query.clone();
        if at < before.dimensions.len() {
            self.query.dimensions.remove(at);
            self.regrouped(&before, &without(at), dataset);
        }
    }

    /// Puts another measure in the place of one. A format that was chosen stays, unless it was for other units.
    pub fn set_measure(&mut self, at: usize, mut new: Measure) {
        let before = self.query.clone();
        let Some(old) = self.query.measures.get_mut(at) else { return };
        let units = |it: &Measure| it.transform.filter(|it| !it.keeps_units()).map(Transform::is_fraction);
        if old.format_chosen && new.named.is_none() && units(old) == units(&new) {
            (new.format, new.format_chosen) = (old.format.clone(), true);
        }
        *old = new;
        self.move_figures(&before, &Some, &Some);
    }

    /// [`Self::set_measure`], under the name and in the format that fit it, and without a transform that does not.
    pub fn work_out_measure(&mut self, at: usize, mut new: Measure, dataset: &Dataset, catalog: &Catalog) {
        new.transform = new.transform.filter(|transform| self.fits(*transform, &new.calculation));
        self.set_measure(at, new.headed(&self.query.dimensions, dataset, catalog));
        self.style.references.clear();
    }

    pub fn remove_measure(&mut self, at: usize) {
        let before = self.query.clone();
        if at < before.measures.len() {
            self.query.measures.remove(at);
            self.move_figures(&before, &Some, &without(at));
            // They are in the first measure's units.
            self.style.references.retain(|_| at > 0);
        }
    }

    /// What was set for the old groups may not hold for the new.
    fn regrouped(&mut self, before: &Query, keys: Moves, dataset: &Dataset) {
        self.follow(before, keys, &Some, dataset);
        self.follow_period(before, dataset);
        self.reorder(dataset);
        self.style.references.clear();
        self.query.limit =
            self.query.limit.filter(|_| self.query.dimensions.len() == 1 && self.query.sort == Sort::Largest);
    }

    /// Mends the measures, tests and order that were set for the groupings and measures of `before`.
    pub(super) fn follow(&mut self, before: &Query, keys: Moves, measures: Moves, dataset: &Dataset) {
        let catalog = Catalog::default();
        let followed = |old: &Measure| {
            let mut new = self.moved(old, before, keys);
            new.transform = new.transform.filter(|transform| self.fits(*transform, &new.calculation));
            let [was, is] = [(old, before), (&new, &self.query)]
                .map(|(measure, query)| measure.headed(&query.dimensions, dataset, &catalog));
            let is_in_its_units = old.transform.is_none_or(Transform::keeps_units) || was.format == is.format;
            match () {
                () if was.name == is.name => Measure { transform: is.transform, ..new },
                () if is_in_its_units => Measure { name: is.name, ..new },
                () => is,
            }
        };
        self.query.measures = self.query.measures.iter().map(followed).collect();
        self.move_figures(before, keys, measures);
        let top = self.query.top.filter(|_| !self.query.dimensions.is_empty());
        self.query.top = top.map(|top| Top { within: self.moved_within(top.within, keys), ..top });
    }

    fn move_figures(&mut self, before: &Query, keys: Moves, measures: Moves) {
        let (having, order) = (take(&mut self.query.having), take(&mut self.query.order));
        if self.query.dimensions.is_empty() && !before.dimensions.is_empty() {
            return;
        }
        let figure = |old: &Figure| match old {
            Figure::Shown(at) => measures(*at).filter(|at| *at < self.query.measures.len()).map(Figure::Shown),
            Figure::Hidden(_) if before.dimensions == self.query.dimensions => Some(old.clone()),
            Figure::Hidden(hidden) => Some(self.moved(hidden, before, keys))
                .filter(|new| new.transform.is_none_or(|transform| self.fits(transform, &new.calculation)))
                .map(|new| Figure::Hidden(new.into())),
        };
        let test = |old: &Having| {
            let of = figure(&old.of)?;
            let than = match (before.averaged_within(old), &old.than) {
                (Some(within), _) => Threshold::Measure(self.query.average(&of, self.moved_within(within, keys))?),
                (None, Threshold::Measure(other)) => Threshold::Measure(figure(other)?),
                (None, fixed @ (Threshold::Number(_) | Threshold::Date(_))) => fixed.clone(),
            };
            Some(Having { of, is: old.is, than })
        };
        let sorted = |old: &Order| {
            let by = match &old.by {
                Sorted::Key(at) => Sorted::Key(keys(*at).filter(|at| *at < self.query.dimensions.len())?),
                Sorted::Measure(by) => Sorted::Measure(figure(by)?),
            };
            Some(Order { by, ..*old })
        };
        let (having, order) = (having.iter().filter_map(test).collect(), order.iter().filter_map(sorted).collect());
        (self.query.having, self.query.order) = (having, order);
    }

    /// Within all of the groupings each group would stand alone, so that becomes within none.
    fn moved_within(&self, within: Positions, keys: Moves) -> Positions {
        let kept = Positions::of(within.iter().filter_map(keys));
        if kept.iter().count() < self.query.dimensions.len() { kept } else { Positions::default() }
    }

    fn moved(&self, measure: &Measure, before: &Query, keys: Moves) -> Measure {
        let mut new = measure.clone();
        if let Some(within) = new.transform.as_mut().and_then(Transform::within_mut) {
            *within = self.moved_within(*within, keys);
        }
        if matches!(new.transform, Some(Transform::ShareWithin { within }) if within.is_empty()) {
            new.transform = Some(Transform::ShareOfTotal);
        }
        new.calculation.move_within(&|column| {
            let at = before.dimensions.iter().position(|by| by.column().to_lowercase() == column.to_lowercase())?;
            Some(self.query.dimensions.get(keys(at)?)?.column().to_owned())
        });
        new
    }
}
