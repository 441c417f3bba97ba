//! Conditions on rows: values, searches, blanks, flags and comparisons, with "or" and "not".

use std::ops::Bound;

use chalkline_spec::{Clause, Condition, Dataset, Dimension, Operator, Test, Value};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{Item, List, Restriction};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary;
use crate::builtin::english::words::distinct;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::schema::{columns, measures};

const LONGEST_LIST: usize = 40;
const SEPARATORS: [Cue; 6] =
    [Cue::Or, Cue::And, Cue::Comma, Cue::Versus, Cue::Operator(Operator::Add), Cue::Operator(Operator::Divide)];

fn on(column: Field, test: Test) -> Condition {
    Clause { field: Dimension::of(&column.name), test }.into()
}

/// A search that the words spell out is there by no chance.
fn deliberate(at: At) -> At {
    let chance = at.evidence.amount(Feature::SearchByChance);
    at.noting(Feature::SearchByChance, -chance)
}

impl<'a> Grammar<'a> {
    pub(super) fn restrictions(&self, at: &At) -> Parses<Restriction> {
        self.remembered(&self.restrictions, at, |at| {
            let mut found = self.simple(at);
            for (first, at) in self.pruned(at.end, found.clone(), 3) {
                let starts = then(self.past(&at, &[Cue::Or]), |at| {
                    self.beyond(at, &[Cue::Who, Cue::With, Cue::Is, Cue::In, Cue::From])
                });
                for (second, at) in then(starts, |at| self.restrictions(at)) {
                    // In "with A or B", both are had.
                    let is_had = [&first, &second].iter().all(|side| side.condition.columns().len() == 1)
                        && (2.2..2.4).contains(&at.evidence.amount(Feature::Presence));
                    let at = at.noting(Feature::Presence, -2.0 * f32::from(is_had));
                    let is_one_list = [&first, &second]
                        .iter()
                        .all(|side| side.condition.clause().is_some_and(|clause| clause.test.listed().is_some()))
                        && first.condition.columns() == second.condition.columns();
                    let rest =
                        if let Condition::Any(parts) = second.condition { parts } else { vec![second.condition] };
                    found.push((
                        Condition::Any([vec![first.condition.clone()], rest].concat()).into(),
                        at.noting(Feature::WeakCue, is_one_list),
                    ));
                }
            }
            // "with A and B left out".
            for (first, at) in self.pruned(at.end, found.clone(), 3) {
                for (second, at) in then(self.past(&at, &[Cue::And]), |at| self.simple(at)) {
                    let both = Condition::All(vec![self.opposite(&first).condition, self.opposite(&second).condition]);
                    let ends = then(self.past_rows(&at), |at| self.past(at, &[Cue::LeftOut]))
                        .into_iter()
                        .filter(|_| first.condition.columns() != second.condition.columns());
                    found.extend(ends.map(|at| (both.clone().into(), at.noting(Feature::Formula, 1.0))));
                }
            }
            for (restriction, at) in found.clone() {
                let closed = then(then(self.past_rows(&at), |at| self.maybe(at, &[Cue::Is])), |at| {
                    self.past(at, &[Cue::LeftOut])
                });
                found.extend(closed.into_iter().map(|at| {
                    (self.opposite(&restriction), at.clone().noting(Feature::WeakCue, self.just_said(&at) == "out"))
                }));
            }
            for at in self.past(at, &[Cue::Not]) {
                for at in then(then(self.beyond(&at, &[Cue::Of, Cue::All]), |at| self.past_rows(at)), |at| {
                    self.beyond(
                        at,
                        &[Cue::Is, Cue::In, Cue::From, Cue::To, Cue::Who, Cue::With, Cue::As, Cue::By, Cue::Which],
                    )
                }) {
                    for (restriction, at) in self.restrictions(&at) {
                        // "excluding A and B" leaves out both.
                        for (more, at) in
                            then(then(self.past(&at, &[Cue::And]), |at| self.past_rows(at)), |at| self.restrictions(at))
                        {
                            let is_apart = more.condition.columns() != restriction.condition.columns()
                                && !self.lattice.links.iter().any(|link| {
                                    link.sense == Sense::Cue(Cue::Not)
                                        && link.span.start > self.last_span(&at).start.saturating_sub(3)
                                });
                            found.extend(is_apart.then(|| {
                                (
                                    Condition::All(vec![
                                        self.opposite(&restriction).condition,
                                        self.opposite(&more).condition,
                                    ])
                                    .into(),
                                    at.noting(Feature::Formula, 1.0),
                                )
                            }));
                        }
                        found.push((self.opposite(&restriction), at));
                    }
                }
            }
            for at in self.past(at, &[Cue::Open]) {
                for (restriction, at) in self.restrictions(&at) {
                    let more = then(self.past(&at, &[Cue::And]), |at| self.restrictions(at));
                    for (more, at) in more {
                        found.extend(self.past(&at, &[Cue::Close]).into_iter().map(|at| {
                            (Condition::All(vec![restriction.condition.clone(), more.condition.clone()]).into(), at)
                        }));
                    }
                }
            }
            found
        })
    }

    /// Here, or past a word for the rows.
    pub(super) fn past_rows(&self, at: &At) -> Vec<At> {
        let rows = self.pick(at, |sense| (*sense == Sense::Rows).then_some(()));
        [at.clone()].into_iter().chain(rows.into_iter().map(|(_, at)| at)).collect()
    }

    fn simple(&self, at: &At) -> Parses<Restriction> {
        let defined = self.pick(at, |sense| match sense {
            Sense::Defined(place) if let Item::Filter(restriction) = &self.defined[*place] => {
                Some(restriction.condition.clone())
            }
            _ => None,
        });
        let conditions = [
            defined,
            self.ranges(at),
            self.searches(at),
            self.blanks(at),
            self.flags(at),
            self.comparisons(at),
            self.matches(at),
        ];
        self.values(at)
            .into_iter()
            .chain(conditions.into_iter().flatten().map(|(condition, at)| (condition.into(), at)))
            .collect()
    }

    /// Values of one column, with its name on either side if that was given.
    fn values(&self, at: &At) -> Parses<Restriction> {
        let mut found = Vec::new();
        for ((column, restriction), at) in self.lists(at, None) {
            let named = self.columns(&at, |other| other == column);
            found.extend(
                named.into_iter().map(|(_, at)| (restriction.clone(), at.noting(Feature::ValueBesideColumn, 1.0))),
            );
            found.push((restriction, at));
        }
        for (column, at) in self.columns(at, |column| !column.data_type.is_number()) {
            for at in self.beyond(&at, &[Cue::Is, Cue::Of, Cue::In, Cue::To, Cue::From, Cue::As, Cue::By, Cue::With]) {
                let at = at.noting(Feature::ValueBesideColumn, 1.0);
                found.extend(self.lists(&at, Some(column)).into_iter().map(|((_, restriction), at)| (restriction, at)));
                let negated = then(self.past(&at, &[Cue::Not]), |at| self.lists(at, Some(column)));
                found.extend(negated.into_iter().map(|((_, restriction), at)| (self.opposite(&restriction), at)));
            }
        }
        found
    }

    fn lists(&self, at: &At, column: Option<Field<'a>>) -> Parses<(Field<'a>, Restriction)> {
        let one = |at: &At, wanted: Option<Field<'a>>| {
            self.pick(at, |sense| match sense {
                Sense::Values(column, values) if wanted.is_none_or(|wanted| wanted == *column) => {
                    Some((*column, values.clone()))
                }
                _ => None,
            })
        };
        let mut found: Parses<(Field, Vec<Value>, List)> =
            one(at, column).into_iter().map(|((column, values), at)| ((column, values, List::Or), at)).collect();
        let mut next = 0;
        while let Some(((column, values, list), at)) = found.get(next).cloned().filter(|_| next < LONGEST_LIST) {
            let named = self.columns(&at, |other| other == column).into_iter().map(|(_, at)| at);
            for (cue, at) in then(named.chain([at.clone()]).collect(), |at| {
                self.cues(at, |cue| SEPARATORS.contains(&cue).then_some(cue))
            }) {
                let list = list.max(if cue == Cue::Versus {
                    List::Versus
                } else if cue == Cue::And {
                    List::And
                } else {
                    List::Or
                });
                let more = then(self.maybe(&at, &[Cue::And, Cue::Or, Cue::In, Cue::From]), |at| one(at, Some(column)));
                // The first value has already paid for choosing the column.
                let paid = columns::hops(self.lattice.dataset, &column) as f32;
                found.extend(more.into_iter().map(|((_, more), at)| {
                    (
                        (column, distinct([&values[..], &more].concat()), list),
                        at.noting(Feature::Hops, -paid)
                            .noting(Feature::Value, -1.0)
                            .noting(Feature::ValueRarity, -(column.profile.distinct.max(1) as f32).log10() / 2.0),
                    )
                }));
            }
            next += 1;
        }
        found
            .into_iter()
            .map(|((column, values, list), at)| {
                ((column, Restriction { condition: on(column, Test::OneOf(values)), list }), at)
            })
            .collect()
    }

    /// "“x” in the name", "name contains x", "starts with x", or only a word that some values hold.
    fn searches(&self, at: &At) -> Parses<Condition> {
        let texts = |at: &At| {
            self.pick(
                at,
                |sense| if let Sense::Text(column, text) = sense { Some((*column, text.clone())) } else { None },
            )
        };
        let cued = |at: &At| -> Parses<(Field<'a>, Test)> {
            let cues =
                self.cues(at, |cue| matches!(cue, Cue::Contains | Cue::StartsWith | Cue::EndsWith).then_some(cue));
            let test = |cue, text| match cue {
                Cue::StartsWith => Test::StartsWith(text),
                Cue::EndsWith => Test::EndsWith(text),
                _ => Test::Contains(text),
            };
            cues.into_iter()
                .flat_map(|(cue, at)| {
                    then(self.maybe(&at, &[Cue::Contains]), texts)
                        .into_iter()
                        .map(move |((column, text), at)| ((column, test(cue, text)), at))
                })
                .collect()
        };
        let mut found: Parses<Condition> = cued(at)
            .into_iter()
            .map(|((column, test), at)| (on(column, test), deliberate(at).noting(Feature::Search, 0.2)))
            .collect();
        for (named, at) in self.columns(at, |column| !column.data_type.is_number()) {
            let tests = then(self.maybe(&at, &[Cue::Who, Cue::Is]), cued)
                .into_iter()
                .filter(|((column, _), _)| *column == named);
            found.extend(tests.map(|((column, test), at)| {
                (on(column, test), deliberate(at).noting(Feature::ValueBesideColumn, 1.0))
            }));
        }
        for ((column, text), at) in texts(at) {
            let condition = on(column, Test::Contains(text));
            for at in self.past(&at, &[Cue::In]).into_iter().filter(|at| self.just_said(at) != "for") {
                found.extend(
                    self.columns(&at, |other| other == column)
                        .into_iter()
                        .map(|(_, at)| (condition.clone(), deliberate(at).noting(Feature::ValueBesideColumn, 1.0))),
                );
                if matches!(
                    self.lattice.word(at.end + usize::from(self.lattice.word(at.end) == "the")),
                    "it" | "them" | "name" | "title"
                ) {
                    found.push((condition.clone(), deliberate(at).noting(Feature::Search, -0.2)));
                }
            }
            let named = self.columns(&at, |other| other == column);
            found.extend(named.into_iter().map(|(_, at)| {
                (condition.clone(), at.noting(Feature::Search, 1.0).noting(Feature::ValueBesideColumn, 1.0))
            }));
            found.push((condition, at.noting(Feature::Search, 1.0)));
        }
        found
    }

    /// "no region", "region is blank", "with children", "shipped".
    fn blanks(&self, at: &At) -> Parses<Condition> {
        let is_tally = |column: Field| columns::is_quantity(&column) && column.profile.min.as_f64() == Some(0.0);
        let can_lack = |column: Field| {
            columns::yes(&column).is_none()
                && (column.profile.nulls > 0 || is_tally(column) || columns::hops(self.lattice.dataset, &column) > 0)
        };
        let blank = |column| on(column, Test::OneOf(vec![Value::Null]));
        let present = |column| match is_tally(column) {
            true => on(column, Test::Range { from: Bound::Excluded(Value::Int(0)), to: Bound::Unbounded }),
            false => on(column, Test::NoneOf(vec![Value::Null])),
        };
        let mut found = Vec::new();
        for at in self.past(at, &[Cue::Without]) {
            let is_about_blanks = !matches!(&*self.just_said(&at), "no" | "without" | "zero" | "w/o" | "free of");
            for (column, at) in self.columns(&at, |column| column.profile.nulls == 0) {
                let no = measures::says_yes(&column).map(|yes| opposite(self.lattice.dataset, &yes.into()));
                found.extend(no.map(|no| (no, at.noting(Feature::FlagAsCondition, 1.0))));
            }
            for (column, at) in self.columns(&at, |column| columns::yes(&column).is_none()) {
                let is_zero = is_tally(column) && !is_about_blanks;
                let keys = [Value::Int(0)]
                    .into_iter()
                    .filter(|_| is_zero)
                    .chain([Value::Null].into_iter().filter(|_| !is_zero || column.profile.nulls > 0));
                found
                    .push((on(column, Test::OneOf(keys.collect())), at.noting(Feature::OutOfRange, !can_lack(column))));
            }
        }
        for (column, at) in self.columns(at, |_| true) {
            for at in self.maybe(&at, &[Cue::Is]) {
                found.extend(self.past(&at, &[Cue::Blank]).into_iter().map(|at| {
                    (blank(column), at.noting(Feature::OutOfRange, 2.0 * f32::from(column.profile.nulls == 0)))
                }));
                let filled = then(self.past(&at, &[Cue::Not]), |at| self.past(at, &[Cue::Blank]));
                found.extend(filled.into_iter().map(|at| (measures::not_blank(&column.name).into(), at)));
            }
            if column.profile.nulls > 0 && columns::yes(&column).is_none() || is_tally(column) && can_lack(column) {
                let span = self.last_span(&at);
                let before = (0..span.start)
                    .rev()
                    .find(|index| !matches!(self.lattice.word(*index), "a" | "an" | "any" | "some"));
                let is_had = before.is_some_and(|index| {
                    self.stakes[index].joints.contains(&Cue::With)
                        || matches!(self.lattice.word(index), "use" | "used" | "using")
                });
                let says_date = span.clone().any(|index| matches!(self.lattice.word(index), "date" | "dates"));
                let is_participle = self.lattice.word(span.end - 1).ends_with("ed");
                let (feature, amount) = match () {
                    () if is_had => (Feature::Presence, 0.3),
                    () if column.data_type.is_date() && !says_date => (Feature::DateAsEvent, 1.0),
                    () => (Feature::Presence, if is_participle { 1.0 } else { 2.0 }),
                };
                found.push((present(column), at.noting(feature, amount)));
            }
        }
        found
    }

    /// A column of yes and no that describes the rows: "returned orders", "active is no".
    fn flags(&self, at: &At) -> Parses<Condition> {
        let mut found = Vec::new();
        for (column, at) in self.columns(at, |column| columns::yes(&column).is_some()) {
            let Some(yes) = measures::says_yes(&column).map(Condition::from) else { continue };
            for (cue, at) in then(self.maybe(&at, &[Cue::Is]), |at| {
                self.cues(at, |cue| matches!(cue, Cue::Yes | Cue::No).then_some(cue))
            }) {
                found.push((
                    if cue == Cue::Yes { yes.clone() } else { opposite(self.lattice.dataset, &yes) },
                    at.noting(Feature::ValueBesideColumn, 1.0),
                ));
            }
            let is_by_chance = at.links.last().is_some_and(|id| self.is_flag_by_chance(self.link(*id)));
            found.push((yes, at.noting(Feature::FlagAsCondition, 1.0).noting(Feature::FlagByChance, is_by_chance)));
        }
        found
    }

    /// Whether words that only come near a flag's name have a plainer sense: "sold" is not Warranty sold.
    fn is_flag_by_chance(&self, link: &Link) -> bool {
        let amount = |feature| link.evidence.amount(feature);
        let is_partial =
            amount(Feature::Unsaid) - amount(Feature::SaidElsewhere) >= 0.4 || amount(Feature::Doubt) >= 0.45;
        let rows = self.lattice.links.iter().find(|other| other.span == link.span && other.sense == Sense::Rows);
        let is_common = self.lattice.class(link.span.start).is_some()
            || amount(Feature::Doubt) >= 0.45
            || rows.is_some_and(|rows| !rows.evidence.has(Feature::RowsGuessed));
        let is_dated =
            vocabulary::cues(self.lattice.word(link.span.end)).iter().any(|cue| matches!(cue, Cue::Period(_)));
        // "expire in May" is about a date, where there is one of that name.
        let links = &self.lattice.links;
        let is_timed =
            links.iter().any(|next| matches!(next.sense, Sense::Moment(_)) && next.span.start == link.span.end + 1)
                && links.iter().any(|other| {
                    other.span == link.span && other.column().is_some_and(|column| column.data_type.is_date())
                });
        is_partial && is_common && link.span.len() == 1 || is_dated || is_timed
    }

    /// "with orders", "without any order".
    fn matches(&self, at: &At) -> Parses<Condition> {
        let tables =
            self.pick(at, |sense| if let Sense::Referrer(table) = sense { Some(table.0.name.clone()) } else { None });
        tables
            .into_iter()
            .map(|(dataset, at)| {
                (Condition::HasRows { dataset, filters: Vec::new() }, at.noting(Feature::Presence, 1.0))
            })
            .collect()
    }

    fn opposite(&self, restriction: &Restriction) -> Restriction {
        opposite(self.lattice.dataset, &restriction.condition).into()
    }
}

fn opposite(dataset: &Dataset, condition: &Condition) -> Condition {
    let flip = |bound: &Bound<Value>| match bound.clone() {
        Bound::Included(key) => Bound::Excluded(key),
        Bound::Excluded(key) => Bound::Included(key),
        Bound::Unbounded => Bound::Unbounded,
    };
    let clause = match condition {
        Condition::Clause(clause) => clause,
        Condition::Compare { left, is, right } => {
            return Condition::Compare { left: left.clone(), is: is.opposite(), right: right.clone() };
        }
        _ => return condition.clone().negated(),
    };
    let column = dataset.column(clause.field.column());
    let answers = column.filter(|column| columns::yes(column).is_some() && column.profile.distinct == 2);
    let test = match (&clause.test, answers) {
        // Someone who gave no answer did not say no.
        (Test::OneOf(keys), Some(column)) if !keys.contains(&Value::Null) => Test::OneOf(
            [&column.profile.min, &column.profile.max]
                .into_iter()
                .filter(|value| !keys.contains(value))
                .cloned()
                .collect(),
        ),
        (Test::OneOf(keys), _) => Test::NoneOf(keys.clone()),
        (Test::NoneOf(keys), _) => Test::OneOf(keys.clone()),
        (Test::Range { from, to }, _) if *from == Bound::Unbounded || *to == Bound::Unbounded => {
            Test::Range { from: flip(to), to: flip(from) }
        }
        (Test::Range { .. } | Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_), _) => {
            return condition.clone().negated();
        }
    };
    Clause { field: clause.field.clone(), test }.into()
}
