//! What rows may be grouped by: a column, a period, bins, or whether they pass a test.

use chalkline_spec::{Condition, DataType, DatePart, Grain, Role};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::Grouping;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::{self, Trait};
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Sense};
use crate::builtin::schema::columns;

/// Whole numbers with no more values than this are grouped by as they are, and not in bins.
const FEW_NUMBERS: u64 = 24;

impl<'a> Grammar<'a> {
    /// "month", "weekday of the due date".
    pub(super) fn periods(&self, at: &At) -> Parses<Grouping<'a>> {
        let mut found = Vec::new();
        let on = |cue, column| match cue {
            Cue::Period(grain) | Cue::Every(grain) => Some(Grouping::Period(column, Some(grain))),
            Cue::Part(part) => Some(Grouping::Part(column, part)),
            Cue::OverTime => Some(Grouping::Period(column, None)),
            _ => None,
        };
        // "expiry month".
        for (column, named) in self.columns(at, |column| column.data_type.is_date()) {
            let periods =
                self.cues(&named, |cue| on(cue, Some(column)).filter(|_| matches!(cue, Cue::Period(_) | Cue::Part(_))));
            let is_next = |at: &At| self.last_span(at).start == named.end && !self.just_said(at).starts_with("date");
            let is_noun = !self.just_said(&named).ends_with('s');
            found.extend(
                periods.into_iter().filter(|(_, at)| is_noun && is_next(at) && !self.just_said(at).ends_with('s')),
            );
        }
        for (cue, at) in self.cues(at, |cue| on(cue, None).map(|_| cue)) {
            let said = self.just_said(&at);
            if said.starts_with("date") && cue != Cue::OverTime {
                continue;
            }
            let is_weak = matches!(&*said, "time" | "period" | "date" | "dates" | "hours");
            let named = then(self.past(&at, &[Cue::Of]), |at| self.columns(at, |column| columns::is_time(&column)));
            found.extend(named.into_iter().filter_map(|(column, at)| Some((on(cue, Some(column))?, at))));
            found.extend(
                on(cue, None).map(|grouping| (grouping, at.noting(Feature::WeakCue, 0.6 * f32::from(is_weak)))),
            );
        }
        found
    }

    pub(super) fn groupings(&self, at: &At) -> Parses<Grouping<'a>> {
        let dataset = self.lattice.dataset;
        let has_date = self.lattice.highlights.time.is_some_and(|time| time.data_type.is_date());
        let mut found = self.periods(at);
        // "by number of rooms".
        let counted = then(self.past(at, &[Cue::Count]), |at| self.columns(at, |column| columns::is_quantity(&column)));
        for (column, at) in self.columns(at, |_| true).into_iter().chain(counted) {
            let Field(own) = column;
            let at = at.noting(Feature::ByConstant, own.profile.distinct < 2 && dataset.rows > 3);
            if own.data_type.is_date() {
                found.push((Grouping::Period(Some(column), None), at.noting(Feature::ByRawDate, 1.0)));
            } else if columns::is_quantity(own) && columns::yes(own).is_none() {
                let is_few =
                    columns::is_level(own) || own.data_type == DataType::Integer && own.profile.distinct <= FEW_NUMBERS;
                for (width, at) in
                    then(then(self.maybe(&at, &[Cue::In]), |at| self.past(at, &[Cue::BinWidth])), |at| self.numbers(at))
                        .into_iter()
                        .filter(|(width, _)| width.value > 0.0)
                {
                    found.push((Grouping::Bins(column, Some(width.value)), at));
                }
                let is_banded = columns::is(&own.name, Trait::Banded);
                found.push(match is_few {
                    true => (
                        Grouping::Column(column),
                        at.noting(
                            Feature::ByLevel,
                            f32::from(own.role == Role::Measure)
                                + f32::from(own.adds_up() && own.hint(&dataset.name).is_flow()),
                        ),
                    ),
                    false => (
                        Grouping::Bins(column, None),
                        at.noting(Feature::ByQuantity, if is_banded { 0.3 } else { 1.0 }),
                    ),
                });
            } else {
                let said = self.just_said(&at);
                let is_cycle = has_date
                    && own.profile.distinct <= 53
                    && vocabulary::cues(&said).iter().any(|cue| {
                        matches!(cue, Cue::Period(Grain::Month | Grain::Week | Grain::Quarter | Grain::Day))
                    });
                let is_key = columns::is(&own.name, Trait::Key) && !columns::is(&said, Trait::Key);
                let is_unique =
                    dataset.rows > 60 && columns::hops(dataset, own) == 0 && columns::is_nearly_unique(dataset, own);
                found.push((
                    Grouping::Column(column),
                    at.noting(Feature::ByCycle, is_cycle)
                        .noting(Feature::ByKey, is_key)
                        .noting(Feature::ByUnique, is_unique),
                ));
            }
        }
        if let Some(label) = columns::name_of_rows(dataset) {
            let rows = self.pick(at, |sense| (*sense == Sense::Rows).then_some(Grouping::Column(Field(label))));
            found.extend(rows.into_iter().map(|(grouping, at)| {
                (grouping, at.noting(Feature::ByUnique, if dataset.rows > 60 { 3.0 } else { 1.0 }))
            }));
        }
        for at in self.past(at, &[Cue::Whether]) {
            let conditions = then(self.past_rows(&at), |at| {
                then(self.beyond(at, &[Cue::Is, Cue::With]), |at| self.restrictions(at))
            })
            .into_iter()
            .map(|(restriction, at)| (restriction.condition, at));
            found.extend(
                conditions
                    .chain(self.bracketed(&at))
                    .map(|(condition, at)| (self.whether(condition), at.noting(Feature::ByWhether, 0.5))),
            );
        }
        // "returned vs not returned".
        for (first, at) in self.restrictions(at) {
            for at in self.past(&at, &[Cue::Versus]) {
                let rest = self.restrictions(&at).into_iter().filter(|(second, _)| {
                    second.condition.columns() == first.condition.columns()
                        && second.condition != first.condition
                        && second.condition.clause().is_none_or(|clause| {
                            clause.test.listed().is_none()
                                || dataset
                                    .column(clause.field.column())
                                    .is_some_and(|column| column.profile.distinct == 2)
                        })
                });
                let ends = rest.map(|(_, at)| at).chain(self.past(&at, &[Cue::Not]));
                found
                    .extend(ends.map(|at| (self.whether(first.condition.clone()), at.noting(Feature::ByWhether, 0.3))));
                // Where there are only two sorts, the other side needs no name: "in network vs out".
                if let own @ Grouping::Column(_) = self.whether(first.condition.clone()) {
                    let is_word = |index: &usize| self.stakes.get(*index).is_some_and(|stake| stake.joints.is_empty());
                    let end = (at.end..at.end + 3).take_while(is_word).last().map_or(at.end, |last| last + 1);
                    found.push((own, At { end, ..at }.noting(Feature::OpenVersus, 1.0)));
                }
            }
        }
        found.retain(|(grouping, _)| match grouping {
            Grouping::Part(Some(column), DatePart::Hour) => column.data_type == DataType::DateTime,
            _ => true,
        });
        found
    }

    /// A column of two values is its own answer.
    fn whether(&self, condition: Condition) -> Grouping<'a> {
        let column = condition
            .clause()
            .filter(|clause| clause.test.text().is_none())
            .and_then(|clause| self.lattice.dataset.column(clause.field.column()));
        column
            .filter(|column| columns::groups(column) == 2)
            .map_or(Grouping::Whether(condition), |column| Grouping::Column(Field(column)))
    }
}
