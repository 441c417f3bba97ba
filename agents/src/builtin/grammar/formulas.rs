//! Arithmetic between totals: "cost per click", "tips as a percent of fares".

use chalkline_spec::{Aggregate, Condition, Operator};

use super::cursor::{At, Parses, then};
use super::tree::{Operand, Quantity};
use super::{Grammar, names_things};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::schema::columns;

impl<'a> Grammar<'a> {
    /// A side of a formula, which may have a condition of its own: "revenue" where that is a value, "online sales".
    fn sides(&self, at: &At) -> Parses<Quantity<'a>> {
        let mut found = self.terms(at);
        let scoped = |quantity: &Quantity<'a>, condition: &Condition, at: At| {
            (Quantity::Only(quantity.clone().into(), condition.clone()), at.noting(Feature::ScopedMeasure, 1.0))
        };
        for (quantity, at) in self.pruned(at.end, found.clone(), 3) {
            found.extend(
                then(self.maybe(&at, &[Cue::In, Cue::From]), |at| self.restrictions(at))
                    .into_iter()
                    .map(|(only, at)| scoped(&quantity, &only.condition, at)),
            );
        }
        for (only, at) in self.pruned(at.end, self.restrictions(at), 3) {
            found.extend(self.terms(&at).into_iter().map(|(quantity, at)| scoped(&quantity, &only.condition, at)));
            let is_money =
                self.just_said(&at).split(' ').any(|word| columns::is(word, Trait::Money) || word == "income");
            let amount = self
                .lattice
                .highlights
                .amounts
                .first()
                .filter(|_| is_money)
                .map(|column| Quantity::of(Field(self.lattice.highlights.main_amount.unwrap_or(column))));
            found.push(scoped(
                &amount.unwrap_or(Quantity::Rows),
                &only.condition,
                at.noting(Feature::ScopedMeasure, 1.0),
            ));
        }
        self.pruned(at.end, found, 5)
    }

    pub(super) fn quantities(&self, start: &At) -> Parses<Quantity<'a>> {
        let mut found = self.terms(start);
        let ratio = |left: &Quantity<'a>, right: Quantity<'a>| {
            Quantity::Formula(left.clone().into(), Operator::Divide, right.into())
        };
        let percent = |left: &Quantity<'a>, right: Quantity<'a>| Quantity::Percent(left.clone().into(), right.into());
        let is_joined = |link: &Link| {
            link.span.start > start.end
                && matches!(link.sense, Sense::Cue(Cue::Operator(_) | Cue::Per | Cue::OutOf | Cue::Share | Cue::Ratio))
        };
        for (left, at) in if self.lattice.links.iter().any(is_joined) { self.sides(start) } else { Vec::new() } {
            let rights = |at: &At| -> Parses<Quantity<'a>> {
                self.sides(at).into_iter().filter(|(right, _)| *right != left).collect()
            };
            for (operator, at) in self.operators(&at) {
                let is_over = self.just_said(&at) == "over";
                let numbers = self
                    .numbers(&at)
                    .into_iter()
                    .filter(|_| !is_over)
                    .map(|(number, at)| (Quantity::Number(number.value), at));
                for (right, at) in rights(&at).into_iter().chain(numbers) {
                    let is_in_rows =
                        matches!((&left, &right), (Quantity::Bare(_), Quantity::Bare(_) | Quantity::Number(_)))
                            && (operator != Operator::Divide || matches!(right, Quantity::Number(_)));
                    let is_sound = match operator {
                        Operator::Multiply => matches!(right, Quantity::Number(_)),
                        Operator::Add | Operator::Subtract => left.is_count() == right.is_count() && !left.is_count(),
                        Operator::Divide => true,
                    };
                    // Nothing says whether "a minus b divided by c" divides b or the difference.
                    let is_unclear = operator == Operator::Divide
                        && matches!(&left, Quantity::Bare(Operand::Formula(_, Operator::Add | Operator::Subtract, _)))
                        && self.lattice.word(start.end) != "(";
                    if !is_in_rows && is_sound {
                        found.push((
                            Quantity::Formula(left.clone().into(), operator, right.into()),
                            at.noting(Feature::WeakCue, 9.0 * f32::from(is_unclear)),
                        ));
                    }
                }
            }
            let is_total = !matches!(left.plain(), Quantity::Summary(function, _) if *function != Aggregate::Sum);
            for (right, at) in then(self.past(&at, &[Cue::Per]), rights).into_iter().filter(|_| is_total) {
                let feature = match right.plain() {
                    Quantity::Things(column)
                        if names_things(*column) && left.operand().is_none_or(Operand::adds_up) =>
                    {
                        Feature::RatioPerThing
                    }
                    Quantity::Things(_) => Feature::RatioPerCategory,
                    Quantity::Only(inner, _)
                        if **inner == Quantity::Rows
                            && !self.just_said(&at).contains(' ')
                            && at.evidence.has(Feature::ValueDoubt) =>
                    {
                        Feature::RatioPerCategory
                    }
                    Quantity::Rows if left.is_count() => continue,
                    Quantity::Rows if at.evidence.has(Feature::RowsGuessed) => Feature::RatioPerCategory,
                    Quantity::Bare(Operand::Between { .. }) => Feature::RatioPerCategory,
                    Quantity::Bare(Operand::Column(column)) if columns::is_level(column) && !column.adds_up() => {
                        Feature::RatioPerCategory
                    }
                    _ => Feature::Formula,
                };
                found.push((ratio(&left, right), at.noting(feature, 1.0)));
            }
            let shares = then(then(self.past(&at, &[Cue::As]), |at| self.past(at, &[Cue::Share])), |at| {
                self.past(at, &[Cue::Of])
            });
            for (right, at) in
                then(then([shares, self.past(&at, &[Cue::OutOf])].concat(), |at| self.maybe(at, &[Cue::All])), rights)
            {
                found.push((percent(&left, right), at.noting(Feature::Formula, 2.0)));
            }
            for (right, at) in then(self.past(&at, &[Cue::To]), rights) {
                found.extend(self.past(&at, &[Cue::Ratio]).into_iter().map(|at| (ratio(&left, right.clone()), at)));
            }
        }
        for (left, at) in
            then(then(self.past(start, &[Cue::Ratio]), |at| self.past(at, &[Cue::Of, Cue::Between])), |at| {
                self.sides(at)
            })
        {
            let rights = then(self.past(&at, &[Cue::To, Cue::And, Cue::Versus]), |at| self.sides(at));
            found.extend(
                rights
                    .into_iter()
                    .filter(|(right, _)| *right != left)
                    .map(|(right, at)| (ratio(&left, right), at.noting(Feature::Formula, 2.0))),
            );
        }
        found
    }
}
