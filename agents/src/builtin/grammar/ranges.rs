//! Conditions on numbers: "over 5", "price between 1 and 5", "longer than an hour".

use std::ops::Bound;

use chalkline_spec::{
    Aggregate, Calculation, Clause, Column, Condition, Dimension, NumberFormat, Operator, Relation, Role, RowValue,
    Test, TimeUnit, Value,
};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{Bar, Bounds, Operand};
use crate::builtin::english::cue::{Cue, End};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Number, Sense};
use crate::builtin::schema::columns;
use crate::builtin::schema::units::{self, Scale};

/// How many columns a number with no column beside it is tried on.
const IMPLIED: usize = 5;

impl<'a> Grammar<'a> {
    fn amounts(&self, at: &At) -> Parses<Bar> {
        let mut found = Vec::new();
        for (number, at) in self.numbers(at) {
            let units = self.pick(&at, |sense| if let Sense::Unit(scale) = sense { Some(*scale) } else { None });
            found.extend(units.into_iter().map(|(scale, at)| (Bar::Number(number, Some(scale)), at)));
            let times = self
                .past(&at, &[Cue::Operator(Operator::Multiply)])
                .into_iter()
                .filter(|at| self.just_said(at) == "times");
            found.extend(times.map(|at| (Bar::Number(number, None), at)));
            found.push((Bar::Number(number, None), at));
        }
        found
    }

    /// "over 5", "between 1 and 5", "1 to 5", "5 or more", "above average".
    pub(super) fn bounds(&self, at: &At) -> Parses<Bounds> {
        let mut found = Vec::new();
        for (is, at) in self.cues(at, |cue| if let Cue::Limit(is) = cue { Some(is) } else { None }) {
            let is_for_dates = matches!(
                &*self.just_said(&at),
                "since" | "before" | "after" | "until" | "till" | "through" | "starting"
            );
            found.extend(
                self.amounts(&at)
                    .into_iter()
                    .map(|(bar, at)| (vec![(is, bar)], at.noting(Feature::WeakCue, 2.0 * f32::from(is_for_dates)))),
            );
            found.extend(
                self.past(&at, &[Cue::Aggregate(Aggregate::Mean)])
                    .into_iter()
                    .filter(|_| !is_for_dates)
                    .map(|at| (vec![(is, Bar::Average)], at)),
            );
        }
        for start in self.maybe(at, &[Cue::Between, Cue::From]) {
            let is_between = self.just_said(&start) == "between";
            for (low, at) in self.amounts(&start) {
                let joints: &[Cue] = if is_between { &[Cue::And, Cue::To] } else { &[Cue::To] };
                for (high, at) in then(self.past(&at, joints), |at| self.amounts(at)) {
                    // In "5 to 10 minutes", the unit belongs to both.
                    let (Bar::Number(first, own), Bar::Number(last, unit)) = (&low, &high) else { continue };
                    let low = Bar::Number(Number { is_percent: last.is_percent, ..*first }, own.or(*unit));
                    found.push((vec![(Relation::AtLeast, low), (Relation::AtMost, high)], at));
                }
                for (end, at) in self.cues(&at, |cue| if let Cue::Onward(end) = cue { Some(end) } else { None }) {
                    let is = if end == End::High { Relation::AtLeast } else { Relation::AtMost };
                    let units =
                        self.pick(&at, |sense| if let Sense::Unit(scale) = sense { Some(*scale) } else { None });
                    if let Bar::Number(number, None) = low {
                        found.extend(
                            units.into_iter().map(|(scale, at)| (vec![(is, Bar::Number(number, Some(scale)))], at)),
                        );
                    }
                    found.extend((self.just_said(&at) != "on").then(|| (vec![(is, low.clone())], at)));
                }
            }
        }
        found
    }

    /// A test of a number in each row.
    pub(super) fn ranges(&self, at: &At) -> Parses<Condition> {
        let mut found = Vec::new();
        let mut push = |operand: &Operand<'a>, bounds: &Bounds, at: At| {
            let is_how_often = |id: &usize| {
                matches!(self.lattice.word(self.link(*id).span.start), "times" | "once" | "twice")
                    && !matches!(self.link(*id).sense, Sense::Column(_))
            };
            let counts = at.links.iter().any(is_how_often) && operand.column().is_some();
            found.extend(self.tested(operand, bounds, at.noting(Feature::NumberOfThings, counts)));
        };
        let is_number = |column: Field| column.data_type.is_number();
        let named = |at: &At| -> Parses<Operand<'a>> {
            let worked = self.operands(at).into_iter().filter(|(operand, _)| operand.column().is_none());
            self.columns(at, is_number)
                .into_iter()
                .map(|(column, at)| (Operand::Column(column), at))
                .chain(worked)
                .collect()
        };
        for (operand, at) in named(at) {
            for (bounds, at) in
                then(self.beyond(&at, &[Cue::Is, Cue::Of, Cue::With, Cue::In, Cue::Who]), |at| self.bounds(at))
            {
                // "over 5 and under 9".
                for (more, at) in then(self.past(&at, &[Cue::And]), |at| self.bounds(at)) {
                    push(&operand, &[bounds.clone(), more].concat(), at);
                }
                for at in self.restated(&operand, at) {
                    push(&operand, &bounds, at);
                }
            }
        }
        for (bounds, at) in self.bounds(at) {
            for (operand, at) in then(self.maybe(&at, &[Cue::Of, Cue::In]), named) {
                push(&operand, &bounds, at);
            }
            // "over 20 calls" counts them.
            let is_bare =
                matches!(bounds.last(), Some((_, Bar::Number(number, None))) if !number.is_money && !number.is_percent);
            let counts = is_bare
                && (at.end..at.end + 2)
                    .take_while(|index| *index < self.stakes.len() && !self.lattice.is_function_word(*index))
                    .any(|index| self.lattice.is_plural(index));
            for (operand, doubt) in self.implied(&bounds) {
                push(
                    &operand,
                    &bounds,
                    at.clone().noting(Feature::ImpliedColumn, 1.0 + doubt).noting(Feature::NumberOfThings, counts),
                );
            }
        }
        let sign = |at: &At| {
            self.cues(at, |cue| {
                if let Cue::Sign(end) = cue {
                    Some(if end == End::High { Relation::Greater } else { Relation::Less })
                } else {
                    None
                }
            })
        };
        let zero = |is| vec![(is, Bar::Number(Number { value: 0.0, is_percent: false, is_money: false }, None))];
        for (is, at) in sign(at) {
            named(&at).into_iter().for_each(|(operand, at)| push(&operand, &zero(is), at));
        }
        for (operand, at) in named(at) {
            then(self.past(&at, &[Cue::Is]), sign).into_iter().for_each(|(is, at)| push(&operand, &zero(is), at));
        }
        // "2 stars or worse".
        for (number, at) in self.numbers(at) {
            for (operand, at) in named(&at) {
                let ends = self.cues(&at, |cue| {
                    if let Cue::Onward(end) = cue {
                        Some(if end == End::High { Relation::AtLeast } else { Relation::AtMost })
                    } else {
                        None
                    }
                });
                ends.into_iter()
                    .filter(|(_, at)| self.just_said(at).contains(' '))
                    .for_each(|(is, at)| push(&operand, &vec![(is, Bar::Number(number, None))], at));
            }
        }
        let graded = self.pick(at, |sense| {
            if let Sense::Graded { column, end, is_superlative: false } = sense { Some((*column, *end)) } else { None }
        });
        for ((column, end), at) in graded {
            let is = if end == End::High { Relation::Greater } else { Relation::Less };
            for at in self.past(&at, &[Cue::Than]) {
                let averages =
                    self.past(&at, &[Cue::Aggregate(Aggregate::Mean)]).into_iter().map(|at| (Bar::Average, at));
                for (bar, at) in self.amounts(&at).into_iter().chain(averages) {
                    push(&Operand::Column(column), &vec![(is, bar)], at);
                }
            }
        }
        found.extend(self.equalities(at));
        found
    }

    /// "above the average price" may name its column again.
    fn restated(&self, operand: &Operand<'a>, at: At) -> Vec<At> {
        let again = self.columns(&at, |column| operand.column() == Some(column));
        again.into_iter().map(|(_, at)| at).chain([at]).collect()
    }

    /// "level is 3", "tier 1 or 2", "4 cylinders".
    fn equalities(&self, at: &At) -> Parses<Condition> {
        let mut found = Vec::new();
        let mut push = |column: Field, numbers: &[Number], at: At, is_stated: bool| {
            let keys: Vec<Value> = numbers.iter().map(|number| key(stored(column, *number))).collect();
            let is_held = |key: &Value| column.profile.common.iter().any(|common| common.value == *key);
            let is_key = columns::is_level(&column) && keys.iter().all(is_held)
                || column.role != Role::Measure && numbers.iter().all(|number| columns::spans(&column, number.value));
            if is_stated || is_key {
                let at = at.noting(Feature::WeakCue, 0.5 * f32::from(!is_stated)).noting(
                    Feature::OutOfRange,
                    !numbers.iter().any(|number| columns::spans(&column, stored(column, *number))),
                );
                found.push((Clause::one_of(Dimension::of(&column.name), keys).into(), at));
            }
        };
        for (column, named) in self.columns(at, |column| column.data_type.is_number()) {
            for start in self.beyond(&named, &[Cue::Is, Cue::Of]) {
                self.listed_numbers(&start)
                    .into_iter()
                    .for_each(|(numbers, at)| push(column, &numbers, at, start.end > named.end));
            }
        }
        for (numbers, at) in self.listed_numbers(at) {
            self.columns(&at, |column| columns::is_level(&column))
                .into_iter()
                .for_each(|(column, at)| push(column, &numbers, at, false));
        }
        found
    }

    fn listed_numbers(&self, at: &At) -> Parses<Vec<Number>> {
        let mut found: Parses<Vec<Number>> =
            self.numbers(at).into_iter().map(|(number, at)| (vec![number], at)).collect();
        let mut next = 0;
        while let Some((numbers, at)) = found.get(next).cloned().filter(|_| next < 12) {
            let more = then(self.past(&at, &[Cue::Or, Cue::And, Cue::Comma]), |at| self.numbers(at));
            found.extend(more.into_iter().map(|(number, at)| ([&numbers[..], &[number]].concat(), at)));
            next += 1;
        }
        found
    }

    /// What a number with no column beside it may be about, by its unit and its size.
    fn implied(&self, bounds: &Bounds) -> Vec<(Operand<'a>, f32)> {
        let dataset = self.lattice.dataset;
        let Some((_, Bar::Number(number, unit))) = bounds.first() else { return Vec::new() };
        let (ranked, main) = (&self.lattice.highlights.amounts, self.lattice.highlights.main_amount.map(Field));
        let doubt = |column: &'a Column| {
            let field = Field(column);
            let is_touched = self.lattice.touches.iter().flatten().any(|(other, _)| *other == field);
            let is_age = columns::stems(&column.name).first().is_some_and(|first| first == "age");
            let fit = match (unit, units::scale_of(column)) {
                (Some(unit), Some((own, _))) => unit.in_terms_of(own).map(|_| f32::from(*unit != own) / 4.0)?,
                (Some(Scale::Time(TimeUnit::Year)), None) if is_age => 0.0,
                (Some(Scale::Time(_)), None)
                    if columns::is(&column.name, Trait::Duration)
                        || columns::is(&column.name, Trait::Banded)
                        || column.name.to_lowercase().contains("time") =>
                {
                    0.3
                }
                (Some(_), None) => return None,
                (None, _)
                    if number.is_money && !columns::is_money(column)
                        || !columns::spans(column, stored(field, *number)) =>
                {
                    return None;
                }
                (None, _) if is_age => -0.5,
                (None, _) if number.is_money => 0.0,
                (None, _) => 0.6,
            };
            let place = if is_age || main == Some(field) {
                0
            } else {
                1 + ranked.iter().position(|other| Field(other) == field).unwrap_or(ranked.len())
            };
            Some((
                Operand::Column(field),
                fit + 0.15 * place.min(4) as f32 + 0.3 * columns::hops(dataset, column) as f32
                    - 0.5 * f32::from(is_touched),
            ))
        };
        let mut found: Vec<(Operand, f32)> =
            dataset.columns.iter().filter(|column| columns::is_quantity(column)).filter_map(doubt).collect();
        if let Some(Scale::Time(unit)) = unit {
            found.extend(
                self.spans()
                    .into_iter()
                    .take(2)
                    .map(|[from, to]| (Operand::Between { from, to, unit: Some(*unit) }, 0.4)),
            );
        }
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found.truncate(IMPLIED);
        found
    }

    fn tested(&self, operand: &Operand<'a>, bounds: &Bounds, mut at: At) -> Option<(Condition, At)> {
        let mut tests = Vec::new();
        let (mut from, mut to) = (Bound::Unbounded, Bound::Unbounded);
        for (is, bar) in bounds {
            let (column, number, unit) = match (operand.column(), bar) {
                (Some(column), Bar::Number(number, unit)) => (column, *number, *unit),
                (_, Bar::Number(number, unit)) => {
                    let unit = if let Some(Scale::Time(unit)) = unit { Some(*unit) } else { None };
                    let left = operand.value(self.lattice.dataset, unit).ok()?;
                    tests.push(Condition::Compare {
                        left,
                        is: *is,
                        right: RowValue::Number(number.value / if number.is_percent { 100.0 } else { 1.0 }),
                    });
                    continue;
                }
                (_, Bar::Average) => {
                    let left = operand.value(self.lattice.dataset, None).ok()?;
                    let mean = Calculation::Aggregate { function: Aggregate::Mean, of: left.clone(), only: Vec::new() };
                    tests.push(Condition::Compare {
                        left,
                        is: *is,
                        right: RowValue::Per { each: Vec::new(), of: mean.into() },
                    });
                    continue;
                }
            };
            let factor = match unit.map(|unit| (unit, units::assumed_scale(&column, unit))) {
                Some((unit, (own, size))) => unit.in_terms_of(own)? / size,
                None => 1.0,
            };
            let value = stored(column, number) * factor;
            at = at.noting(Feature::OutOfRange, f32::from(!columns::spans(&column, value)) / bounds.len() as f32);
            let says_key = at.links.iter().any(|id| {
                matches!(self.link(*id).sense, Sense::Column(_))
                    && self.link(*id).evidence.amount(Feature::Unsaid) < 0.05
            });
            at = at.noting(
                Feature::RangeOfKeys,
                if column.role == Role::Identifier { 1.5 - f32::from(says_key) } else { 0.0 },
            );
            at = at.noting(Feature::WeakCue, number.is_money && !columns::is_money(&column));
            match is {
                Relation::Greater => from = Bound::Excluded(key(value)),
                Relation::AtLeast => from = Bound::Included(key(value)),
                Relation::Less => to = Bound::Excluded(key(value)),
                Relation::AtMost => to = Bound::Included(key(value)),
                Relation::Equal | Relation::NotEqual => return None,
            }
        }
        if let Some(column) = operand.column().filter(|_| (&from, &to) != (&Bound::Unbounded, &Bound::Unbounded)) {
            tests.push(Clause { field: Dimension::of(&column.name), test: Test::Range { from, to } }.into());
        }
        Some((if tests.len() == 1 { tests.remove(0) } else { Condition::All(tests) }, at))
    }
}

/// A percentage is a fraction if the column holds fractions.
fn stored(column: Field, number: Number) -> f64 {
    let holds_fractions =
        column.format == NumberFormat::Percent || column.profile.max.as_f64().is_some_and(|max| max <= 1.0);
    if number.is_percent && holds_fractions { number.value / 100.0 } else { number.value }
}

fn key(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { Value::Int(number as i64) } else { Value::Float(number) }
}
