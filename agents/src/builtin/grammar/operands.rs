//! A number in each row: a column, or arithmetic on columns.

use chalkline_spec::{Operator, Role};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{Item, Operand, Quantity};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Sense};
use crate::builtin::schema::{columns, formulas};

impl<'a> Grammar<'a> {
    pub(super) fn operators(&self, at: &At) -> Parses<Operator> {
        let weaken = |(operator, at): (Operator, At)| {
            let is_weak = matches!(&*self.just_said(&at), "over" | "after" | "x");
            (operator, at.noting(Feature::WeakCue, 0.8 * f32::from(is_weak)).noting(Feature::Formula, 1.0))
        };
        self.cues(at, |cue| if let Cue::Operator(operator) = cue { Some(operator) } else { None })
            .into_iter()
            .map(weaken)
            .collect()
    }

    fn atoms(&self, at: &At) -> Parses<Operand<'a>> {
        let dataset = self.lattice.dataset;
        let ranked = &self.lattice.highlights.amounts;
        let mut found = self.pick(at, |sense| match sense {
            Sense::Revenue { is_net } => Some(Operand::Revenue { is_net: *is_net }),
            Sense::Defined(place)
                if let Item::Measure(quantity) = &self.defined[*place]
                    && let Quantity::Bare(operand) = quantity.plain() =>
            {
                Some(operand.clone())
            }
            _ => None,
        });
        // Numbers that only happen to run on like a key are amounts when someone treats them so.
        let is_amount = |column: Field| {
            columns::is_quantity(&column)
                || column.data_type.is_number()
                    && column.role == Role::Identifier
                    && !columns::is(&column.name, Trait::Key)
                    && columns::keyed_table(dataset, &column).is_none()
        };
        for (column, at) in self.columns(at, is_amount) {
            let place = ranked.iter().position(|other| Field(other) == column).unwrap_or(4).min(4);
            let at = at.noting(Feature::Obscurity, place as f32 / 4.0).noting(
                Feature::MeasuresLevel,
                f32::from(column.role != Role::Measure) + 4.0 * f32::from(columns::yes(&column).is_some()),
            );
            found.push((
                Operand::Column(column),
                at.noting(Feature::LookedUpMeasure, columns::hops(dataset, &column) > 0),
            ));
        }
        for (inner, at) in then(self.past(at, &[Cue::Open]), |at| self.operands(at)) {
            found.extend(
                self.past(&at, &[Cue::Close])
                    .into_iter()
                    .filter(|_| inner.column().is_none())
                    .map(|at| (inner.clone(), at)),
            );
        }
        // "2% of the price", "12 times the rent".
        for (part, at) in self.numbers(at) {
            let joint = if part.is_percent { Cue::Of } else { Cue::Operator(Operator::Multiply) };
            let factor = part.value / if part.is_percent { 100.0 } else { 1.0 };
            let at = at.noting(Feature::WeakCue, !part.is_percent);
            let wholes = then(self.past(&at, &[joint]), |at| self.columns(at, |column| columns::is_quantity(&column)));
            found.extend(wholes.into_iter().map(|(whole, at)| {
                (
                    Operand::Formula(Operand::Column(whole).into(), Operator::Multiply, Operand::Number(factor).into()),
                    at,
                )
            }));
        }
        // "have they got heavier?"
        let graded = self.pick(at, |sense| {
            if let Sense::Graded { column, is_superlative: false, .. } = sense {
                Some(Operand::Column(*column))
            } else {
                None
            }
        });
        found.extend(graded.into_iter().map(|(operand, at)| (operand, at.noting(Feature::WeakCue, 0.5))));
        found.extend(self.durations(at));
        found
    }

    pub(super) fn operands(&self, at: &At) -> Parses<Operand<'a>> {
        self.remembered(&self.operands, at, |start| {
            let mut found = self.atoms(start);
            let mut last = self.pruned(start.end, found.clone(), 4);
            for _ in 0..5 {
                last = self.pruned(start.end, last.iter().flat_map(|(left, at)| self.extended(left, at)).collect(), 4);
                found.extend(last.clone());
            }
            found
        })
    }

    /// An operand with one more step of arithmetic in each row.
    fn extended(&self, left: &Operand<'a>, at: &At) -> Parses<Operand<'a>> {
        let is_sum = matches!(left, Operand::Formula(_, Operator::Add | Operator::Subtract, _))
            && self.lattice.word(at.end - 1) != ")";
        let is_money = |side: &Operand| side.columns().iter().all(|column| columns::is_money(column));
        let mut found = Vec::new();
        // "sales less labour and parts" takes off both, and "hours excluding overtime hours" the second.
        let goes_on = matches!(left, Operand::Formula(_, Operator::Subtract, _)) && is_sum;
        let implied = self
            .past(at, &[if goes_on { Cue::And } else { Cue::Not }])
            .into_iter()
            .filter(|at| goes_on || self.just_said(at).starts_with("excl"));
        let implied = implied.map(|at| (Operator::Subtract, at.noting(Feature::Formula, 1.0)));
        for (operator, at) in then(self.maybe(at, &[Cue::Comma]), |at| self.operators(at)).into_iter().chain(implied) {
            let is_product = matches!(operator, Operator::Multiply | Operator::Divide);
            if is_sum && is_product {
                continue;
            }
            let is_over = self.just_said(&at) == "over";
            let products = if is_product {
                Vec::new()
            } else {
                self.operands(&at)
                    .into_iter()
                    .filter(|(right, _)| matches!(right, Operand::Formula(_, Operator::Multiply, _)))
                    .collect()
            };
            found.extend(
                products
                    .into_iter()
                    .map(|(right, at)| (Operand::Formula(left.clone().into(), operator, right.into()), at)),
            );
            let numbers =
                self.numbers(&at).into_iter().filter(|(number, _)| is_product && !is_over && number.value != 0.0).map(
                    |(number, at)| (Operand::Number(number.value / if number.is_percent { 100.0 } else { 1.0 }), at),
                );
            for (right, at) in self.atoms(&at).into_iter().chain(numbers).filter(|(right, _)| right != left) {
                let percent = self.past(&at, &[Cue::Share]);
                let rate = right.column().filter(|by| {
                    operator == Operator::Subtract
                        && left.adds_up()
                        && !columns::is_money(by)
                            | columns::is(&by.name, Trait::Slight)
                            | !percent.is_empty()
                            | (by.profile.max.as_f64() <= Some(1.0))
                        && formulas::fraction(by, !percent.is_empty()).is_some()
                });
                match rate {
                    Some(by) => found.extend(
                        percent.into_iter().chain([at]).map(|at| (Operand::Discounted(left.clone().into(), by), at)),
                    ),
                    // Totals are divided, unless a summary of each row's quotient is asked for.
                    None => found.push((
                        Operand::Formula(left.clone().into(), operator, right.clone().into()),
                        at.noting(Feature::WeakCue, operator == Operator::Divide && !right.columns().is_empty())
                            .noting(Feature::MixedUnits, !is_product && is_money(left) != is_money(&right)),
                    )),
                }
            }
            // "times (1 - discount)".
            let ones = then(self.past(&at, &[Cue::Open]), |at| self.numbers(at))
                .into_iter()
                .filter(|(one, _)| one.value == 1.0 && operator == Operator::Multiply);
            for (by, at) in
                then(ones.flat_map(|(_, at)| self.maybe(&at, &[Cue::Operator(Operator::Subtract)])).collect(), |at| {
                    self.columns(at, |by| formulas::fraction(&by, true).is_some())
                })
            {
                found.extend(
                    self.past(&at, &[Cue::Close])
                        .into_iter()
                        .map(|at| (Operand::Discounted(left.clone().into(), by), at)),
                );
            }
        }
        found
    }
}
