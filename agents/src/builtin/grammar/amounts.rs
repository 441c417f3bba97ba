//! What is measured: counts, summaries and rates.

use chalkline_spec::meaning::Hint;
use chalkline_spec::{Aggregate, Condition, DataType, Dataset, Kind, Operator, Role};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{Item, Operand, Quantity};
use crate::builtin::english::cue::{Cue, End};
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::name_words;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Sense};
use crate::builtin::schema::{columns, formulas, measures};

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
    pub(super) fn terms(&self, at: &At) -> Parses<Quantity<'a>> {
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
                    .map(|(operand, at)| (self.bare(operand, &at), at)),
            );
            // Where the values hardly say whether a column adds up, the words do not either.
            let is_open = |column: Field| {
                let is_guess = columns::is_nature_guessed(&column);
                let is_pay = Hint::of(&column.name) == Hint::Property
                    && columns::is_money(&column)
                    && !columns::is_about_people(dataset);
                columns::is_averaged(&column)
                    && columns::yes(&column).is_none()
                    && (is_pay
                        || is_guess && column.role == Role::Dimension && !columns::is(&column.name, Trait::Graded))
            };
            let is_counted = self.lattice.links.iter().any(|link| {
                matches!(link.sense, Sense::Cue(Cue::Count | Cue::Distribution | Cue::Kind(Kind::Histogram)))
            });
            let totals =
                self.columns(at, |column| columns::is_quantity(&column) && is_open(column) && !is_counted).into_iter();
            found.extend(totals.map(|(column, at)| {
                (Quantity::Summary(Aggregate::Sum, Operand::Column(column)), at.noting(Feature::UnaskedSum, 1.0))
            }));
            found.extend(self.counted(at));
            found.extend(self.summaries(at));
            found.extend(self.first_or_last_date(at));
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
                            || self.lattice.highlights.time.is_some_and(|time| time.profile.distinct == dataset.rows))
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

    /// Prices are averaged, unless they are asked for as takings or spending.
    fn bare(&self, operand: Operand<'a>, at: &At) -> Quantity<'a> {
        let is_flow = |name: &str| {
            let words = name_words(name);
            words.iter().any(|word| {
                matches!(&**word, "revenue" | "sales" | "takings" | "turnover" | "spend" | "spent" | "spending")
            })
        };
        let is_price = operand.column().is_some_and(|column| columns::is_averaged(&column) && !is_flow(&column.name));
        if is_price
            && is_flow(&self.just_said(at))
            && (self.last_span(at).len() == 1 || operand.column().is_some_and(|column| columns::is_money(&column)))
        {
            Quantity::Summary(Aggregate::Sum, operand)
        } else {
            Quantity::Bare(operand)
        }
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

    /// "lowest, average and highest price", "the number and average age".
    pub(super) fn listed_summaries(&self, at: &At) -> Parses<Vec<Quantity<'a>>> {
        let one = |at: &At| -> Parses<Aggregate> {
            let counts = self.past(at, &[Cue::Count]).into_iter().map(|at| (Aggregate::Count, at));
            self.aggregates(at).into_iter().chain(counts).collect()
        };
        let mut lists: Parses<Vec<Aggregate>> = one(at).into_iter().map(|(first, at)| (vec![first], at)).collect();
        let mut found = Vec::new();
        while let Some((functions, at)) = lists.pop() {
            let joined = then(self.past(&at, &[Cue::Comma, Cue::And]), |at| self.maybe(at, &[Cue::And]));
            let more =
                then(joined, one).into_iter().filter(|(next, _)| functions.len() < 5 && !functions.contains(next));
            lists.extend(more.map(|(next, at)| ([&functions[..], &[next]].concat(), at)));
            if functions.len() < 2 || functions.last() == Some(&Aggregate::Count) {
                continue;
            }
            for (operand, at) in then(self.beyond(&at, &[Cue::Of, Cue::Count]), |at| self.operands(at)) {
                let summary = |function: &Aggregate| match function {
                    Aggregate::Count => Quantity::Rows,
                    _ => Quantity::Summary(*function, operand.clone()),
                };
                found.push((
                    functions.iter().map(summary).collect(),
                    at.noting(Feature::Formula, functions.len() as f32),
                ));
            }
        }
        found
    }

    fn summaries(&self, at: &At) -> Parses<Quantity<'a>> {
        let amounts = |at: &At| self.columns(at, |column| columns::is_quantity(&column));
        let mut found = Vec::new();
        for (first, at) in amounts(at) {
            let weights = then(self.past(&at, &[Cue::Weighted]), amounts).into_iter();
            found.extend(weights.map(|(second, at)| (Quantity::Pair(Aggregate::WeightedMean, first, second), at)));
        }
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
                // A date is late or early, and never big.
                let is_size = at.evidence.has(Feature::ExtremeValue);
                let dates = self.columns(&at, |column| {
                    columns::is_time(&column)
                        && !(is_size && column.data_type.is_date())
                        && matches!(function, Aggregate::Min | Aggregate::Max)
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
            // "generic dispensing rate" may pass over one word.
            let further = self
                .stakes
                .get(at.end)
                .filter(|next| next.joints.is_empty() && !next.is_transparent)
                .map(|_| At { end: at.end + 1, ..at.clone() });
            let ends = then(self.past_rows(&at).into_iter().chain(further).collect(), |at| self.past(at, &[Cue::Rate]));
            found.extend(ends.into_iter().map(|at| {
                // "interest rate" is no rate of having one.
                let presence = at.evidence.amount(Feature::Presence);
                (Quantity::Rate(restriction.condition.clone()), at.noting(Feature::Formula, 2.0 - presence.min(2.0)))
            }));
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
            for (base, place) in bases(self.lattice.dataset, column).into_iter().zip(0_u8..) {
                let rate = Quantity::Percent(Quantity::of(column).into(), Quantity::of(base).into());
                let ends = self.past(&at, &[Cue::Rate]).into_iter().filter(|at| self.just_said(at).starts_with("rate"));
                found.extend(
                    ends.map(|at| (rate.clone(), at.noting(Feature::ImpliedBase, 1.0 + 0.1 * f32::from(place)))),
                );
            }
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
}

/// The counts of which a count may be a part, the largest first.
fn bases<'a>(dataset: &'a Dataset, part: Field<'a>) -> Vec<Field<'a>> {
    let is_count = |column: &Field| {
        column.data_type == DataType::Integer
            && column.role == Role::Measure
            && column.adds_up()
            && !columns::is_money(column)
    };
    let size = |column: &Field| column.profile.sum.unwrap_or_default();
    let is_larger = |base: &Field| size(base) > size(&part) && base.profile.max >= part.profile.max;
    let all = columns::own(dataset).iter().map(Field).filter(|_| is_count(&part));
    let mut found: Vec<Field> = all.filter(|base| is_count(base) && is_larger(base)).collect();
    found.sort_by(|a, b| size(b).total_cmp(&size(a)));
    found.truncate(3);
    found
}
