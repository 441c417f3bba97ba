//! Every phrase that may start at a token.

use chalkline_spec::{Aggregate, Grain, Relation};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{self, Bar, Item, Quantity};
use crate::builtin::english::cue::{Cue, End, Extra, Window};
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Moment, Sense};
use crate::builtin::schema::columns;

const MOST_KEPT: f64 = 1_500.0;

fn each<'a, T>(parses: Parses<T>, item: impl Fn(T) -> Item<'a>) -> Parses<Item<'a>> {
    parses.into_iter().map(|(value, at)| (item(value), at)).collect()
}

/// Whether a cue says something of the whole request, wherever it stands.
fn floats(cue: Cue) -> bool {
    use Cue::*;
    matches!(
        cue,
        Count
            | Distinct
            | Share
            | Net
            | New
            | Window(_)
            | Growth
            | Difference
            | Against(_)
            | ToDate(_)
            | Cohort
            | Top(_)
            | Worst
            | Most(_)
            | Commonest(_)
            | Extreme(_)
            | Sort
            | Direction(_)
            | Alphabetical
            | Axis(_)
            | Kind(_)
            | ColumnChart
            | Relation
            | Multiples
            | TrendLine
            | Horizontal
            | Vertical
            | Stacked
            | Grouped
            | Distribution
            | Bins
    ) || matches!(cue, Extra(extra) if !matches!(extra, self::Extra::Target | self::Extra::Reference))
}

impl<'a> Grammar<'a> {
    /// Most phrases are one item. An adjective such as "oldest" is two.
    pub(super) fn phrases(&self, start: usize) -> Parses<Vec<Item<'a>>> {
        let at = &At::token(start);
        let mut found: Parses<Vec<Item>> = Vec::new();
        for sort in self.items(at) {
            found.extend(
                self.pruned(start, self.starting(start, sort), 8).into_iter().map(|(item, at)| (vec![item], at)),
            );
        }
        for at in self.past(at, &[Cue::InsteadOf]) {
            let is_weak = self.just_said(&at).ends_with("not");
            let outgoing = then(self.maybe(&at, &[Cue::By, Cue::As]), |at| self.items(at).concat()).into_iter().filter(
                |(item, _)| {
                    !is_weak || matches!(item, Item::Measure(_) | Item::Group(_) | Item::Cue(_) | Item::Unit(_))
                },
            );
            let outgoing = outgoing
                .map(|(item, at)| (vec![Item::Outgoing(item.into())], at.noting(Feature::WeakCue, is_weak)))
                .collect();
            found.extend(self.pruned(start, outgoing, 4));
        }
        let graded = self.pick(at, |sense| {
            if let Sense::Graded { column, end, is_superlative: true } = sense { Some((*column, *end)) } else { None }
        });
        for ((column, end), at) in graded {
            found.push((vec![Item::Cue(Cue::Extreme(end))], at.clone().noting(Feature::WeakCue, 0.7)));
            let extreme = if end == End::High { Aggregate::Max } else { Aggregate::Min };
            found.push((vec![Item::Cue(Cue::Extreme(end)), Item::Measure(Quantity::of(column))], at.clone()));
            found.push((
                vec![Item::Measure(Quantity::Summary(extreme, tree::Operand::Column(column)))],
                at.noting(Feature::ExtremeValue, 1.0),
            ));
        }
        let summaries = self.pruned(start, [self.listed_summaries(at), self.both_date_ends(at)].concat(), 4);
        found.extend(summaries.into_iter().map(|(all, at)| (all.into_iter().map(Item::Measure).collect(), at)));
        let is_far_fetched = |at: &At| {
            at.evidence.has(Feature::Wildcard)
                && [Feature::Presence, Feature::FlagAsCondition, Feature::FlagAsRate, Feature::DateAsEvent]
                    .iter()
                    .any(|feature| at.evidence.has(*feature))
        };
        found.retain(|(_, at)| !is_far_fetched(at));
        self.starting(start, found).into_iter().map(|(items, at)| (items, at.noting(Feature::Phrase, 1.0))).collect()
    }

    /// Those that do not start with idle words.
    fn starting<T>(&self, start: usize, mut parses: Parses<T>) -> Parses<T> {
        parses.retain(|(_, at)| at.links.first().is_some_and(|id| self.link(*id).span.start == start));
        parses
    }

    fn items(&self, at: &At) -> Vec<Parses<Item<'a>>> {
        let units = self.pick(at, |sense| if let Sense::Unit(scale) = sense { Some(Item::Unit(*scale)) } else { None });
        let dates = self
            .columns(at, |column| column.data_type.is_date())
            .into_iter()
            .filter(|(_, at)| self.just_said(at) != "days");
        vec![
            each(self.quantities(at), Item::Measure),
            each(self.groupings(at), Item::Group),
            each(self.restrictions(at), Item::Filter),
            each(self.whens(at), Item::When),
            each(dates.collect(), Item::Dated),
            each(self.aggregates(at), |function| Item::Cue(Cue::Aggregate(function))),
            self.cues(at, |cue| floats(cue).then_some(Item::Cue(cue))),
            [units, self.tests(at), self.settings(at), self.remarks(at)].concat(),
        ]
    }

    /// Tests on groups, and how many groups to keep.
    fn tests(&self, at: &At) -> Parses<Item<'a>> {
        let bounds = |at: &At| {
            let exact =
                then(self.past(at, &[Cue::Only, Cue::Is, Cue::With]), |at| self.numbers(at)).into_iter().filter(
                    |(_, end)| !matches!(self.lattice.word(self.last_span(end).start - 1), "to" | "is" | "are" | "the"),
                );
            let exact = exact.map(|(number, at)| {
                (vec![(Relation::Equal, Bar::Number(number, None))], at.noting(Feature::WeakCue, 1.0))
            });
            self.bounds(at)
                .into_iter()
                .chain(exact)
                .map(|(bounds, at)| (bounds, at.noting(Feature::GroupTest, 1.0)))
                .collect::<Vec<_>>()
        };
        let mut found = each(bounds(at), Item::Test);
        for at in self.past(at, &[Cue::Not]) {
            let named = self
                .columns(&at, |column| !columns::is_quantity(&column))
                .into_iter()
                .map(|(_, at)| at)
                .chain([at.clone()]);
            for (bounds, at) in
                then(then(named.collect(), |at| self.beyond(at, &[Cue::With, Cue::Who, Cue::Is, Cue::Keeping])), bounds)
            {
                found.extend(if let [(is, bar)] = &bounds[..] {
                    Some((Item::Test(vec![(is.opposite(), bar.clone())]), at))
                } else {
                    None
                });
            }
        }
        let counts = self.numbers(at).into_iter().filter(|(count, _)| {
            count.value.fract() == 0.0
                && (1.0..=MOST_KEPT).contains(&count.value)
                && !count.is_percent
                && !count.is_money
        });
        let counts = counts.filter(|(_, at)| !matches!(&*self.just_said(at), "once" | "twice" | "a" | "an"));
        found.extend(counts.map(|(count, at)| (Item::Limit(count.value as u32), at)));
        found
    }

    /// Cues that come with a number or a period.
    fn settings(&self, at: &At) -> Parses<Item<'a>> {
        let moving = |at: &At| {
            self.cues(at, |cue| {
                if let Cue::Window(window @ (Window::MovingMean | Window::MovingSum)) = cue {
                    Some(window)
                } else {
                    None
                }
            })
        };
        let period = |at: &At| self.cues(at, |cue| if let Cue::Period(grain) = cue { Some(grain) } else { None });
        let lengths = |at: &At| -> Parses<(u16, Grain)> {
            let counts = self
                .numbers(at)
                .into_iter()
                .filter(|(count, _)| count.value.fract() == 0.0 && (2.0..400.0).contains(&count.value));
            counts
                .flat_map(|(count, at)| {
                    period(&at).into_iter().map(move |(grain, at)| ((count.value as u16, grain), at))
                })
                .collect()
        };
        let mut found = Vec::new();
        for ((count, grain), at) in lengths(at) {
            found.extend(moving(&at).into_iter().map(|(window, at)| (Item::Moving(window, count, Some(grain)), at)));
        }
        for (window, at) in moving(at) {
            for ((count, grain), at) in then(self.maybe(&at, &[Cue::By, Cue::Of, Cue::Open]), lengths) {
                let sums =
                    self.past(&at, &[Cue::Aggregate(Aggregate::Sum)]).into_iter().map(|at| (Window::MovingSum, at));
                let means = self.past(&at, &[Cue::Aggregate(Aggregate::Mean)]).into_iter().map(|at| (window, at));
                found.extend(
                    sums.chain(means)
                        .chain([(window, at.clone())])
                        .map(|(window, at)| (Item::Moving(window, count, Some(grain)), at)),
                );
            }
        }
        for (cue, at) in self.cues(at, |cue| {
            matches!(cue, Cue::Extra(Extra::Target | Extra::Reference) | Cue::BinWidth | Cue::Bins).then_some(cue)
        }) {
            let numbers = then(self.maybe(&at, &[Cue::Of, Cue::Is]), |at| self.numbers(at));
            found.extend(
                numbers
                    .into_iter()
                    .filter(|(number, _)| matches!(cue, Cue::Extra(_)) || number.value > 0.0)
                    .map(|(number, at)| (Item::Setting(cue, number), at)),
            );
        }
        for (number, at) in self.numbers(at).into_iter().filter(|(number, _)| number.value > 0.0) {
            found.extend(
                self.cues(&at, |cue| matches!(cue, Cue::Bins | Cue::BinWidth).then_some(Item::Setting(cue, number))),
            );
        }
        // "on the previous month" says what a change is measured against.
        for at in then(self.past(at, &[Cue::Versus, Cue::Than, Cue::From, Cue::In, Cue::By]), |at| {
            self.past(at, &[Cue::Last])
        }) {
            let is_vague = !matches!(&*self.just_said(&at), "previous" | "prior" | "preceding");
            found.extend(
                period(&at)
                    .into_iter()
                    .map(|(grain, at)| (Item::Cue(Cue::Against(grain)), at.noting(Feature::WeakCue, is_vague))),
            );
            found.extend(self.past(&at, &[Cue::OverTime]).into_iter().map(|at| (Item::Remark, at)));
        }
        found
    }

    fn remarks(&self, at: &At) -> Parses<Item<'a>> {
        let blanks = then(self.past(at, &[Cue::Not]), |at| self.past(at, &[Cue::Blank]));
        let mut found: Parses<Item> = blanks.into_iter().map(|at| (Item::NoBlanks, at)).collect();
        let about = |at: &At| -> Vec<At> {
            let nouns = self
                .pick(at, |sense| matches!(sense, Sense::Column(_) | Sense::Rows).then_some(()))
                .into_iter()
                .map(|(_, at)| at);
            let mut ends: Vec<At> = self.restrictions(at).into_iter().map(|(_, at)| at).chain(nouns).collect();
            // What is not left out need not be something that the data has.
            let word = (at.end..at.end + 2).find(|index| {
                self.stakes.get(*index).is_some_and(|stake| !stake.is_transparent && stake.joints.is_empty())
            });
            ends.extend(word.map(|index| At { end: index + 1, ..at.clone() }));
            ends
        };
        for at in self.past(at, &[Cue::CountedIn]) {
            let is_verb = self.just_said(&at) == "included";
            found.extend(
                about(&at)
                    .into_iter()
                    .map(|at| (Item::Remark, at.noting(Feature::WeakCue, if is_verb { 3.0 } else { 0.3 }))),
            );
        }
        let closed = then(about(at), |at| self.past(at, &[Cue::CountedIn]))
            .into_iter()
            .filter(|at| matches!(&*self.just_said(at), "included" | "counted too"));
        found.extend(closed.map(|at| (Item::Remark, at.noting(Feature::WeakCue, 0.3))));
        // Every week starts on a Monday already.
        let weeks =
            then(self.past(at, &[Cue::Period(Grain::Week)]), |at| self.past(at, &[Cue::Limit(Relation::AtLeast)]));
        let mondays = then(then(weeks, |at| self.maybe(at, &[Cue::In])), |at| {
            self.pick(at, |sense| (*sense == Sense::Moment(Moment::Weekday(1))).then_some(()))
        });
        found.extend(mondays.into_iter().map(|(_, at)| (Item::Remark, at)));
        // To have at least one is to have any.
        let ones = then(self.past(at, &[Cue::Limit(Relation::AtLeast)]), |at| self.numbers(at));
        found.extend(
            ones.into_iter()
                .filter(|(one, _)| one.value == 1.0 && !one.is_money && !one.is_percent)
                .map(|(_, at)| (Item::Remark, at.noting(Feature::WeakCue, 0.5))),
        );
        // "any status" narrows nothing.
        if self.lattice.word(at.end.wrapping_sub(1)) == "any" && self.lattice.opens_clause(at.end - 1) {
            found.extend(
                self.columns(at, |column| !columns::is_quantity(&column)).into_iter().map(|(_, at)| (Item::Remark, at)),
            );
        }
        // The number in "all five regions" only counts them.
        for (count, at) in then(self.past(at, &[Cue::All]), |at| self.numbers(at)) {
            let is_true =
                self.lattice.dataset.columns.iter().any(|column| column.profile.distinct as f64 == count.value);
            found.extend(is_true.then_some((Item::Remark, at)));
        }
        found
    }
}
