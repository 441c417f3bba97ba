//! What is measured: columns, durations, counts, rates and arithmetic on them.

use chalkline_spec::{Aggregate, Condition, Operator, Role, TimeUnit};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{Item, Operand, Quantity};
use crate::builtin::english::cue::{Cue, End};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Sense};
use crate::builtin::schema::units::Scale;
use crate::builtin::schema::{columns, formulas, measures, prominence};

/// With more values than this, a column names things and no categories.
const MANY: u64 = 30;

pub fn is_countable(column: Field) -> bool {
    !columns::is_quantity(&column) && !column.data_type.is_date() && columns::yes(&column).is_none()
}

/// Whether its values are things such as customers, of which there are many.
pub fn names_things(column: Field) -> bool {
    column.profile.distinct > MANY
}

impl<'a> Grammar<'a> {
    fn operators(&self, at: &At) -> Parses<Operator> {
        let weaken = |(operator, at): (Operator, At)| {
            let is_weak = matches!(&*self.just_said(&at), "over" | "after" | "x");
            (operator, at.noting(Feature::WeakCue, 0.8 * f32::from(is_weak)).noting(Feature::Formula, 1.0))
        };
        self.cues(at, |cue| if let Cue::Operator(operator) = cue { Some(operator) } else { None })
            .into_iter()
            .map(weaken)
            .collect()
    }

    /// Each pair of dates of which the second is never the earlier.
    pub(super) fn spans(&self) -> Vec<[Field<'a>; 2]> {
        let dataset = self.lattice.dataset;
        let pair = |[from, to]: &[String; 2]| Some([Field(dataset.column(from)?), Field(dataset.column(to)?)]);
        let shown: Vec<[Field; 2]> = dataset.meaning.spans.iter().filter_map(pair).collect();
        let main = columns::main_time(dataset).filter(|main| main.data_type.is_date()).map(Field);
        let others = columns::own(dataset).iter().map(Field).filter(|to| to.data_type.is_date() && Some(*to) != main);
        let from_main = others.filter_map(|to| Some([main?, to])).filter(|[from, to]| {
            to.profile.max >= from.profile.max && !shown.contains(&[*from, *to]) && !shown.contains(&[*to, *from])
        });
        let mut all: Vec<[Field; 2]> = shown.iter().copied().chain(from_main).collect();
        all.sort_by_key(|[from, _]| Some(*from) != main);
        all
    }

    fn durations(&self, at: &At) -> Parses<Operand<'a>> {
        let dates = |at: &At| self.columns(at, |column| column.data_type.is_date());
        let units = |at: &At| {
            self.pick(at, |sense| if let Sense::Unit(Scale::Time(unit)) = sense { Some(Some(*unit)) } else { None })
        };
        let long = |at: &At| -> Parses<Option<TimeUnit>> {
            self.past(at, &[Cue::HowLong]).into_iter().map(|at| (None, at)).collect()
        };
        let starts_of = |to: Field<'a>| {
            self.spans()
                .into_iter()
                .filter(move |span| span[1] == to)
                .take(2)
                .zip([1.0_f32, 2.0])
                .map(|([from, _], doubt)| (from, doubt))
        };
        let mut found = Vec::new();
        for (unit, at) in [units(at), long(at)].concat() {
            let is_cue_only = unit.is_none();
            for at in self.maybe(&at, &[Cue::Is, Cue::Who, Cue::In]) {
                for (from, at) in then(self.past(&at, &[Cue::From, Cue::Between]), dates) {
                    let ends =
                        then(self.past(&at, &[Cue::To, Cue::And]), dates).into_iter().filter(|(to, _)| *to != from);
                    found.extend(
                        ends.map(|(to, at)| (Operand::Between { from, to, unit }, at.noting(Feature::Formula, 2.0))),
                    );
                }
                for (to, at) in then(then(self.past_rows(&at), |at| self.past(at, &[Cue::To])), dates) {
                    found.extend(starts_of(to).map(|(from, doubt)| {
                        (Operand::Between { from, to, unit }, at.clone().noting(Feature::ImpliedDuration, 0.5 * doubt))
                    }));
                }
            }
            // "days after the order".
            for (from, at) in then(self.past(&at, &[Cue::Limit(chalkline_spec::Relation::Greater), Cue::From]), dates) {
                let ends = self.lattice.dataset.columns.iter().map(Field).filter(|to| {
                    to.data_type.is_date()
                        && *to != from
                        && (self.spans().contains(&[from, *to])
                            || self.lattice.touches.iter().flatten().any(|(other, _)| other == to))
                });
                found.extend(
                    ends.take(4).map(|to| {
                        (Operand::Between { from, to, unit }, at.clone().noting(Feature::ImpliedDuration, 0.8))
                    }),
                );
            }
            for ([from, to], place) in self.spans().into_iter().take(6).zip(0_u8..) {
                let is_asked = self.lattice.word(self.last_span(&at).start.wrapping_sub(1)) == "many";
                if !is_cue_only && !self.just_said(&at).ends_with('s') {
                    continue;
                }
                let doubt = if is_cue_only && self.just_said(&at) != "time" || is_asked { 1.2 } else { 2.0 }
                    + 0.2 * f32::from(place);
                found.push((Operand::Between { from, to, unit }, at.clone().noting(Feature::ImpliedDuration, doubt)));
            }
        }
        for (date, at) in dates(at) {
            // "resolution time", "delivery days".
            let is_named_so = self.just_said(&at).ends_with(" time").then(|| (None, at.clone()));
            for (unit, at) in units(&at)
                .into_iter()
                .filter(|(_, at)| self.just_said(at).ends_with('s'))
                .chain(long(&at))
                .chain(is_named_so)
            {
                found.extend(starts_of(date).map(|(from, doubt)| {
                    (
                        Operand::Between { from, to: date, unit },
                        at.clone().noting(Feature::ImpliedDuration, 0.7 * doubt),
                    )
                }));
            }
            let earlier = then(self.past(&at, &[Cue::Operator(Operator::Subtract)]), dates)
                .into_iter()
                .filter(|(from, _)| *from != date);
            found.extend(
                earlier
                    .filter(|(_, end)| (at.end..end.end).all(|index| self.lattice.word(index) != "after"))
                    .map(|(from, at)| (Operand::Between { from, to: date, unit: None }, at)),
            );
            // "order to delivery time".
            for (to, at) in then(self.past(&at, &[Cue::To]), dates).into_iter().filter(|(to, _)| *to != date) {
                found.extend(
                    [units(&at), long(&at)]
                        .concat()
                        .into_iter()
                        .map(|(unit, at)| (Operand::Between { from: date, to, unit }, at)),
                );
            }
        }
        found
    }

    fn atoms(&self, at: &At) -> Parses<Operand<'a>> {
        let dataset = self.lattice.dataset;
        let ranked = prominence::ranked(dataset);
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
        };
        for (column, at) in self.columns(at, is_amount) {
            let place = ranked.iter().position(|other| Field(other) == column).unwrap_or(4).min(4);
            let at = at.noting(Feature::Obscurity, place as f32 / 4.0).noting(
                Feature::MeasuresLevel,
                f32::from(column.role != Role::Measure)
                    + 4.0 * f32::from(column.role == Role::Identifier || columns::yes(&column).is_some()),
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
        // "2% of the price".
        for (part, at) in self.numbers(at).into_iter().filter(|(part, _)| part.is_percent) {
            let wholes =
                then(self.past(&at, &[Cue::Of]), |at| self.columns(at, |column| columns::is_quantity(&column)));
            found.extend(wholes.into_iter().map(|(whole, at)| {
                (
                    Operand::Formula(
                        Operand::Column(whole).into(),
                        Operator::Multiply,
                        Operand::Number(part.value / 100.0).into(),
                    ),
                    at,
                )
            }));
        }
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
        let mut found = Vec::new();
        for (operator, at) in then(self.maybe(at, &[Cue::Comma]), |at| self.operators(at)) {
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
                        at.noting(Feature::WeakCue, operator == Operator::Divide && !right.columns().is_empty()),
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

    /// The rows, or the things that a column names.
    fn counted(&self, at: &At) -> Parses<Quantity<'a>> {
        let dataset = self.lattice.dataset;
        let mut found = self.pick(at, |sense| (*sense == Sense::Rows).then_some(Quantity::Rows));
        for (column, at) in self.columns(at, is_countable) {
            let is_category =
                column.role != Role::Identifier && columns::entity(&column).is_none() && !names_things(column);
            let is_rows = measures::how_many(dataset, &column).calculation.columns().is_empty();
            found.push((
                Quantity::Things(column),
                at.noting(Feature::CountsThings, !is_rows).noting(Feature::CountsCategories, is_category),
            ));
        }
        found
    }

    /// A quantity with no arithmetic between totals, unless that is in brackets.
    fn terms(&self, at: &At) -> Parses<Quantity<'a>> {
        self.remembered(&self.terms, at, |at| {
            let dataset = self.lattice.dataset;
            let mut found = self.pick(at, |sense| match sense {
                Sense::Measure(measure) => Some(Quantity::Named(measure)),
                Sense::Foreign(table, column) => Some(Quantity::Foreign(*table, *column)),
                Sense::Defined(place) if let Item::Measure(quantity) = &self.defined[*place] => Some(quantity.clone()),
                _ => None,
            });
            let is_defined = |at: &At| at.links.len() == 1 && matches!(self.link(at.links[0]).sense, Sense::Defined(_));
            found.extend(
                self.operands(at)
                    .into_iter()
                    .filter(|(_, at)| !is_defined(at))
                    .map(|(operand, at)| (Quantity::Bare(operand), at)),
            );
            found.extend(self.counted(at));
            found.extend(self.summaries(at));
            found.extend(self.rates(at));
            for at in self.past(at, &[Cue::Count]) {
                found.extend(then(self.maybe(&at, &[Cue::Of]), |at| self.counted(at)));
                let different = then(self.past(&at, &[Cue::Distinct]), |at| self.columns(at, |_| true));
                found.extend(different.into_iter().map(|(column, at)| {
                    let is_odd =
                        !is_countable(column) && at.links.last().is_some_and(|id| self.link(*id).evidence.score < -0.2);
                    (
                        Quantity::Different(column),
                        at.noting(Feature::CountsThings, 1.0).noting(Feature::CountOfAmount, 3.0 * f32::from(is_odd)),
                    )
                }));
                let periods = then(self.maybe(&at, &[Cue::Distinct]), |at| self.periods(at))
                    .into_iter()
                    .filter(|(_, at)| self.just_said(at).ends_with('s') || at.links.len() > 3);
                found.extend(
                    periods.map(|(period, at)| (Quantity::Periods(period), at.noting(Feature::CountsCategories, 3.0))),
                );
            }
            for at in self.past(at, &[Cue::Closing]) {
                let is_level = |column: Field| {
                    columns::is_quantity(&column)
                        && measures::last(dataset, &column).is_some()
                        && (!columns::is_averaged(&column)
                            || columns::main_time(dataset).is_some_and(|time| time.profile.distinct == dataset.rows))
                };
                found.extend(
                    self.columns(&at, is_level).into_iter().map(|(column, at)| (Quantity::Closing(column), at)),
                );
            }
            found.extend(then(self.past(at, &[Cue::Net]), |at| self.nets(at)));
            for (inner, at) in then(self.past(at, &[Cue::Open]), |at| self.quantities(at)) {
                let is_compound = matches!(
                    inner,
                    Quantity::Formula(..) | Quantity::Percent(..) | Quantity::Share(..) | Quantity::Rate(_)
                );
                found.extend(
                    self.past(&at, &[Cue::Close]).into_iter().filter(|_| is_compound).map(|at| (inner.clone(), at)),
                );
                for (restriction, at) in then(self.past(&at, &[Cue::Who]), |at| self.restrictions(at)) {
                    found.extend(
                        self.past(&at, &[Cue::Close])
                            .into_iter()
                            .map(|at| (Quantity::Only(inner.clone().into(), restriction.condition.clone()), at)),
                    );
                }
            }
            found
        })
    }

    fn nets(&self, at: &At) -> Parses<Quantity<'a>> {
        let dataset = self.lattice.dataset;
        let amounts = |at: &At| self.columns(at, |column| columns::is_quantity(&column));
        let is_flow = |index: &usize| {
            matches!(self.lattice.word(*index), "cash" | "flow" | "flows" | "movement" | "change" | "position")
        };
        let mut found: Parses<Quantity> = amounts(at)
            .into_iter()
            .filter(|(column, _)| formulas::net(dataset, Some(column)).is_some())
            .map(|(column, at)| (Quantity::Net(Some(column)), at))
            .collect();
        let end = (at.end..).take_while(is_flow).last().map_or(at.end, |last| last + 1);
        found.extend(formulas::net(dataset, None).map(|_| (Quantity::Net(None), At { end, ..at.clone() })));
        for (first, at) in then(self.past(at, &[Cue::Of]), amounts) {
            for (second, at) in then(self.past(&at, &[Cue::And]), amounts) {
                let gap =
                    Operand::Formula(Operand::Column(first).into(), Operator::Subtract, Operand::Column(second).into());
                found.push((
                    if formulas::difference_of_sides(dataset, &first, &second).is_some() {
                        Quantity::Net(None)
                    } else {
                        Quantity::Bare(gap)
                    },
                    at,
                ));
            }
        }
        found
    }

    /// The aggregates that stand here.
    pub(super) fn aggregates(&self, at: &At) -> Parses<Aggregate> {
        let mut found = self.cues(at, |cue| match cue {
            Cue::Aggregate(function) => Some(function),
            Cue::Quartile(end) => Some(Aggregate::Percentile(if end == End::High { 75 } else { 25 })),
            _ => None,
        });
        let extremes = self.cues(at, |cue| {
            if let Cue::Extreme(end) = cue {
                Some(if end == End::High { Aggregate::Max } else { Aggregate::Min })
            } else {
                None
            }
        });
        let mosts = self.cues(at, |cue| match cue {
            Cue::Most(End::High) | Cue::Worst => Some(Aggregate::Max),
            Cue::Most(End::Low) => Some(Aggregate::Min),
            _ => None,
        });
        found.extend(mosts.into_iter().map(|(function, at)| (function, at.noting(Feature::ExtremeValue, 4.0))));
        found.extend(extremes.into_iter().map(|(function, at)| (function, at.noting(Feature::ExtremeValue, 1.0))));
        for (rank, at) in self
            .numbers(at)
            .into_iter()
            .filter(|(rank, _)| rank.value.fract() == 0.0 && (0.0..=100.0).contains(&rank.value))
        {
            found.extend(
                self.past(&at, &[Cue::Percentile]).into_iter().map(|at| (Aggregate::Percentile(rank.value as u8), at)),
            );
        }
        found
    }

    fn summaries(&self, at: &At) -> Parses<Quantity<'a>> {
        let amounts = |at: &At| self.columns(at, |column| columns::is_quantity(&column));
        let mut found = Vec::new();
        for (function, at) in self.aggregates(at) {
            for at in self.maybe(&at, &[Cue::Of, Cue::Between]) {
                for (first, at) in
                    amounts(&at).into_iter().filter(|_| matches!(function, Aggregate::Correlation | Aggregate::Mean))
                {
                    let (joint, function) = if function == Aggregate::Mean {
                        (Cue::Weighted, Aggregate::WeightedMean)
                    } else {
                        (Cue::And, function)
                    };
                    found.extend(
                        then(self.past(&at, &[joint]), amounts)
                            .into_iter()
                            .map(|(second, at)| (Quantity::Pair(function, first, second), at)),
                    );
                }
                if function == Aggregate::Correlation {
                    continue;
                }
                let is_defined =
                    |at: &At| at.links.last().is_some_and(|id| matches!(self.link(*id).sense, Sense::Defined(_)));
                found.extend(
                    self.operands(&at)
                        .into_iter()
                        .filter(|(_, at)| !is_defined(at))
                        .map(|(operand, at)| (Quantity::Summary(function, operand), at)),
                );
                let dates = self.columns(&at, |column| {
                    columns::is_time(&column) && matches!(function, Aggregate::Min | Aggregate::Max)
                });
                found.extend(dates.into_iter().map(|(column, at)| {
                    (Quantity::Summary(function, Operand::Column(column)), at.noting(Feature::MeasuresLevel, 2.0))
                }));
                for (inner, at) in then(self.past(&at, &[Cue::Open]), |at| self.quantities(at)) {
                    for (each, at) in then(self.past(&at, &[Cue::Per]), |at| self.groupings(at)) {
                        found.extend(
                            self.past(&at, &[Cue::Close])
                                .into_iter()
                                .map(|at| (Quantity::Across(function, inner.clone().into(), each.clone()), at)),
                        );
                    }
                }
            }
        }
        found
    }

    /// "churn rate", "rate of cancelled", "share of sales where (…)".
    fn rates(&self, at: &At) -> Parses<Quantity<'a>> {
        let mut found = Vec::new();
        for (restriction, at) in self.restrictions(at) {
            let ends = then(self.past_rows(&at), |at| self.past(at, &[Cue::Rate]));
            found.extend(
                ends.into_iter()
                    .map(|at| (Quantity::Rate(restriction.condition.clone()), at.noting(Feature::Formula, 2.0))),
            );
        }
        for at in then(self.past(at, &[Cue::Rate]), |at| self.past(at, &[Cue::Of, Cue::To])) {
            found.extend(
                self.restrictions(&at).into_iter().map(|(restriction, at)| (Quantity::Rate(restriction.condition), at)),
            );
            found.extend(self.bracketed(&at).into_iter().map(|(condition, at)| (Quantity::Rate(condition), at)));
        }
        for (column, at) in self.columns(at, |_| true) {
            let said = self.just_said(&at);
            let is_abstract = !["s", "ed", "ing"].iter().any(|end| said.ends_with(end));
            found.extend(
                measures::says_yes(&column)
                    .filter(|_| is_abstract)
                    .map(|yes| (Quantity::Rate(yes.into()), at.clone().noting(Feature::FlagAsRate, 1.0))),
            );
            // "discount rate", where the column is one already.
            if columns::is_quantity(&column)
                && columns::yes(&column).is_none()
                && formulas::fraction(&column, !column.adds_up()).is_some()
            {
                found.extend(self.past(&at, &[Cue::Rate, Cue::Share]).into_iter().map(|at| (Quantity::of(column), at)));
            }
        }
        for (whole, at) in then(then(self.past(at, &[Cue::Share]), |at| self.past(at, &[Cue::Of])), |at| self.terms(at))
        {
            let parts = then(self.past(&at, &[Cue::Who]), |at| self.bracketed(at));
            found.extend(parts.into_iter().map(|(part, at)| (Quantity::Share(whole.clone().into(), part), at)));
        }
        found
    }

    pub(super) fn bracketed(&self, at: &At) -> Parses<Condition> {
        let inner = then(self.past(at, &[Cue::Open]), |at| self.restrictions(at));
        inner
            .into_iter()
            .flat_map(|(restriction, at)| {
                self.past(&at, &[Cue::Close]).into_iter().map(move |at| (restriction.condition.clone(), at))
            })
            .collect()
    }

    /// A side of a formula, which may have a condition of its own: "revenue" where that is a value, "online sales".
    fn sides(&self, at: &At) -> Parses<Quantity<'a>> {
        let dataset = self.lattice.dataset;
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
            let amount = prominence::ranked(dataset)
                .first()
                .filter(|_| is_money)
                .map(|column| Quantity::of(Field(prominence::main_amount(dataset).unwrap_or(column))));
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
        let is_joined = |link: &crate::builtin::link::Link| {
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
                    Quantity::Rows if left.is_count() => continue,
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
