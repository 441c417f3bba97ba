//! Conditions that set one column against another in the same row.

use chalkline_spec::{Condition, Relation, RowValue};

use super::Grammar;
use super::cursor::{At, Parses, then};
use crate::builtin::english::cue::{Cue, End};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::link::Field;
use crate::builtin::schema::columns;

fn compare(left: Field, is: Relation, right: Field) -> Condition {
    Condition::Compare { left: RowValue::Column(left.name.clone()), is, right: RowValue::Column(right.name.clone()) }
}

fn relation(cue: Cue) -> Option<Relation> {
    match cue {
        Cue::Limit(is) => Some(is),
        Cue::Same => Some(Relation::Equal),
        Cue::Differs => Some(Relation::NotEqual),
        _ => None,
    }
}

/// Whether two names differ in one word, as those of a start and an end do.
fn are_twins(one: Field, other: Field) -> bool {
    let (these, those) = (columns::stems(&one.name), columns::stems(&other.name));
    one.data_type == other.data_type
        && these.len() > 1
        && these.len() == those.len()
        && these.iter().filter(|stem| !those.contains(stem)).count() == 1
}

impl<'a> Grammar<'a> {
    pub(super) fn comparisons(&self, at: &At) -> Parses<Condition> {
        [self.of_named_sides(at), self.of_twins(at), self.with_yardsticks(at), self.around_a_name(at)].concat()
    }

    /// "more hours than budgeted".
    fn around_a_name(&self, at: &At) -> Parses<Condition> {
        let amounts = |at: &At| self.columns(at, |column| columns::is_quantity(&column));
        let mut found = Vec::new();
        for (end, at) in self.cues(at, |cue| if let Cue::Comparative(end) = cue { Some(end) } else { None }) {
            let is = if end == End::High { Relation::Greater } else { Relation::Less };
            for (left, at) in amounts(&at) {
                let rights = then(then(self.past(&at, &[Cue::Than]), |at| self.maybe(at, &[Cue::Is])), amounts);
                found.extend(
                    rights
                        .into_iter()
                        .filter(|(right, _)| *right != left)
                        .map(|(right, at)| (compare(left, is, right), at)),
                );
            }
        }
        found
    }

    fn of_named_sides(&self, at: &At) -> Parses<Condition> {
        let mut found = Vec::new();
        for (left, at) in self.columns(at, |_| true) {
            for (is, at) in then(self.beyond(&at, &[Cue::Is, Cue::Who]), |at| self.cues(at, relation)) {
                let is_ordered = columns::is_quantity(&left) || left.data_type.is_date();
                let fits = |right: Field| {
                    right != left
                        && right.data_type.is_like(left.data_type)
                        && (is_ordered && (right.role == left.role || columns::is_quantity(&right))
                            || matches!(is, Relation::Equal | Relation::NotEqual))
                };
                // "sales over time" and "sales after discount" compare nothing.
                let is_weak = !left.data_type.is_date()
                    && matches!(
                        &*self.just_said(&at),
                        "over" | "after" | "through" | "within" | "since" | "min" | "max"
                    );
                let joints = [Cue::As, Cue::From, Cue::To, Cue::Than, Cue::Is];
                let starts =
                    if self.just_said(&at) == "different" { self.past(&at, &joints) } else { self.maybe(&at, &joints) };
                let rights = then(starts, |at| self.columns(at, fits));
                found.extend(rights.into_iter().map(|(right, at)| {
                    (compare(left, is, right), at.noting(Feature::WeakCue, 2.0 * f32::from(is_weak)))
                }));
            }
        }
        found
    }

    /// "the same station" sets the start against the end.
    fn of_twins(&self, at: &At) -> Parses<Condition> {
        let mut found = Vec::new();
        for (is, at) in self.cues(at, |cue| relation(cue).filter(|_| matches!(cue, Cue::Same | Cue::Differs))) {
            for (left, at) in self.columns(&at, |_| true) {
                let twins = self.lattice.dataset.columns.iter().map(Field).filter(|right| {
                    let (these, those) = (left.profile.distinct, right.profile.distinct);
                    are_twins(left, *right) && left.name < right.name && these.abs_diff(those) <= these.max(those) / 2
                });
                found.extend(twins.map(|right| (compare(left, is, right), at.clone().noting(Feature::Twin, 1.0))));
            }
        }
        found
    }

    /// "after it was due" and "below the list price" name only what was meant to be.
    fn with_yardsticks(&self, at: &At) -> Parses<Condition> {
        let is_yardstick = |column: Field| match column.data_type.is_date() {
            true => columns::is(&column.name, Trait::Planned),
            false => columns::is_quantity(&column) && columns::is(&column.name, Trait::Yardstick),
        };
        let mut found = Vec::new();
        for (is, at) in self.cues(at, |cue| relation(cue).filter(|_| matches!(cue, Cue::Limit(_)))) {
            for (right, at) in then(self.maybe(&at, &[Cue::Is]), |at| self.columns(at, is_yardstick)) {
                let lefts = self.outcomes(right).into_iter().filter(|left| !is_yardstick(*left)).zip(0_u8..2);
                found.extend(lefts.map(|(left, place)| {
                    (compare(left, is, right), at.clone().noting(Feature::ImpliedSide, 1.0 + 0.5 * f32::from(place)))
                }));
            }
        }
        found
    }

    /// The columns that may say what came of a plan, the likeliest first: those whose values lie nearest to it.
    fn outcomes(&self, plan: Field<'a>) -> Vec<Field<'a>> {
        let is_like = |other: &Field| other.data_type.is_like(plan.data_type) && other.role == plan.role;
        let gap = |other: &Field| match columns::days(other).zip(columns::days(&plan)) {
            Some(([first, last], [from, to])) => {
                ((first - from).num_days().abs() + (last - to).num_days().abs()) as f64
            }
            None => {
                (other.profile.max.as_f64().unwrap_or_default() - plan.profile.max.as_f64().unwrap_or_default()).abs()
            }
        };
        // What always comes first is where the plan began.
        let spans = &self.lattice.dataset.meaning.spans;
        let is_start = |other: &Field| spans.contains(&[other.name.clone(), plan.name.clone()]);
        let all = self.lattice.dataset.columns.iter().map(Field);
        let mut found: Vec<Field> = all.filter(|other| *other != plan && is_like(other) && !is_start(other)).collect();
        found.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        found
    }
}
