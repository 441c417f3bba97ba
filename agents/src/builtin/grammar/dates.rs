//! Stretches of time: "in March", "from 2021 to 2023", "the last 3 months", "Q1 vs Q2".

use chalkline_spec::{DatePart, Grain, Relation};
use chrono::Datelike;

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{List, Stretch, When};
use crate::builtin::english::cue::{Cue, End};
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Days, Moment, Sense};
use crate::builtin::schema::columns;

const LONGEST_LIST: usize = 24;

impl<'a> Grammar<'a> {
    pub(super) fn whens(&self, at: &At) -> Parses<When<'a>> {
        let mut found = self.listed_stretches(at);
        for at in self.past(at, &[Cue::Not]) {
            let negated = then(self.maybe(&at, &[Cue::In]), |at| self.listed_stretches(at));
            found.extend(negated.into_iter().map(|(when, at)| (When { is_negated: true, ..when }, at)));
        }
        for (column, at) in self.columns(at, |column| columns::is_time(&column)) {
            for at in self.beyond(&at, &[Cue::Is, Cue::In, Cue::Of]) {
                let negated = then(then(self.past(&at, &[Cue::Not]), |at| self.maybe(at, &[Cue::In])), |at| {
                    self.listed_stretches(at)
                });
                let negated = negated.into_iter().map(|(when, at)| (When { is_negated: true, ..when }, at));
                found.extend(
                    self.listed_stretches(&at)
                        .into_iter()
                        .chain(negated)
                        .map(|(when, at)| (When { column: Some(column), ..when }, at)),
                );
            }
        }
        found
    }

    fn listed_stretches(&self, at: &At) -> Parses<When<'a>> {
        let one =
            |(stretch, at)| (When { column: None, stretches: vec![stretch], list: List::Or, is_negated: false }, at);
        let mut found: Parses<When> = self.stretches(at).into_iter().map(one).collect();
        let mut next = 0;
        while let Some((when, at)) = found.get(next).cloned().filter(|_| next < LONGEST_LIST) {
            for (cue, at) in self.cues(&at, |cue| {
                matches!(cue, Cue::And | Cue::Or | Cue::Comma | Cue::Versus | Cue::Than).then_some(cue)
            }) {
                let list = when.list.max(match cue {
                    Cue::Versus | Cue::Than => List::Versus,
                    Cue::And => List::And,
                    _ => List::Or,
                });
                let more = then(self.maybe(&at, &[Cue::And, Cue::Or, Cue::In]), |at| self.stretches(at));
                // "after March and before June" is one stretch, and no list.
                let is_open = |stretch: &Stretch| matches!(stretch, Stretch::Beyond(..));
                let more = more
                    .into_iter()
                    .filter(|(stretch, _)| cue == Cue::Or || !is_open(stretch) && !when.stretches.iter().any(is_open));
                found.extend(more.map(|(stretch, at)| {
                    (When { stretches: [&when.stretches[..], &[stretch]].concat(), list, ..when.clone() }, at)
                }));
            }
            next += 1;
        }
        found
    }

    fn moments(&self, at: &At) -> Parses<Moment> {
        // "the year 2020", "the start of 2020".
        let moments =
            |at: &At| self.pick(at, |sense| if let Sense::Moment(moment) = sense { Some(*moment) } else { None });
        let mut found = moments(at);
        for (grain, named) in self.cues(at, |cue| if let Cue::Period(grain) = cue { Some(grain) } else { None }) {
            // In "each month of 2024", the month is not the year.
            let fits = |moment: &Moment| !matches!(moment, Moment::Days(days) if days.grain > Some(grain) && grain != Grain::Day);
            let starts = self.maybe(&named.noting(Feature::WeakCue, 0.2), &[Cue::Of]);
            found.extend(then(starts, moments).into_iter().filter(|(moment, _)| fits(moment)));
        }
        for (_, named) in self.columns(at, |column| columns::is_time(&column) && !column.data_type.is_date()) {
            found.extend(then(self.maybe(&named, &[Cue::Of]), moments));
        }
        found
    }

    fn stretches(&self, at: &At) -> Parses<Stretch> {
        let mut found = self.relative(at);
        let limits = self.cues(at, |cue| if let Cue::Limit(is) = cue { Some(is) } else { None });
        for (is, at) in limits {
            // These say "in".
            let is_within = matches!(&*self.just_said(&at), "over" | "within" | "inside" | "under");
            let is_doubtful = self.just_said(&at) == "through";
            found.extend(self.moments(&at).into_iter().filter(|_| !is_within).map(|(moment, at)| {
                (Stretch::Beyond(is, moment), at.noting(Feature::WeakCue, 1.5 * f32::from(is_doubtful)))
            }));
        }
        for start in self.maybe(at, &[Cue::Between, Cue::From]) {
            let is_between = self.just_said(&start) == "between";
            let joints: &[Cue] = if is_between { &[Cue::And, Cue::To] } else { &[Cue::To] };

            // "1 to 15 May".
            for (day, at) in self.numbers(&start).into_iter().filter(|(day, _)| (1.0..=31.0).contains(&day.value)) {
                for (last, at) in then(self.past(&at, joints), |at| self.moments(at)) {
                    let month = match last {
                        Moment::Day(month, _) => month,
                        Moment::Days(Days { first: Some(date), grain: Some(Grain::Day), .. }) => date.month(),
                        _ => continue,
                    };
                    found.push((Stretch::Range(Moment::Day(month, day.value as u32), last), at));
                }
            }
            for (first, at) in self.moments(&start) {
                let mut ends = self.past(&at, joints);
                ends.extend(self.lattice.gap(at.end).contains(['-', '–']).then(|| at.clone()));
                found.extend(
                    then(ends.clone(), |at| self.moments(at))
                        .into_iter()
                        .map(|(last, at)| (Stretch::Range(first, last), at)),
                );
                if let Moment::Day(month, _) = first {
                    let days = then(ends, |at| self.numbers(at))
                        .into_iter()
                        .filter(|(day, _)| (1.0..=31.0).contains(&day.value));
                    found.extend(
                        days.map(|(day, at)| (Stretch::Range(first, Moment::Day(month, day.value as u32)), at)),
                    );
                }
                for (end, at) in self.cues(&at, |cue| if let Cue::Onward(end) = cue { Some(end) } else { None }) {
                    let is_preposition = self.just_said(&at) == "on"
                        && self.lattice.tokens.get(at.end).is_some_and(|next| next.is_word());
                    let is = if end == End::High { Relation::AtLeast } else { Relation::AtMost };
                    found.extend(
                        (!is_preposition).then(|| (Stretch::Beyond(is, first), at.noting(Feature::Formula, 1.0))),
                    );
                }
                found.extend((!is_between).then_some((Stretch::At(first), at)));
            }
        }
        found.extend(
            self.cues(at, |cue| match cue {
                Cue::WorkingDays => Some(Stretch::Range(Moment::Weekday(1), Moment::Weekday(5))),
                Cue::Weekend => Some(Stretch::Range(Moment::Weekday(6), Moment::Weekday(7))),
                _ => None,
            })
            .into_iter()
            .map(|(stretch, at)| {
                let is_part = self.lattice.links.iter().any(|link| {
                    link.span == self.last_span(&at) && link.sense == Sense::Cue(Cue::Part(DatePart::Weekday))
                });
                let is_asked = matches!(
                    self.lattice.word(self.last_span(&at).start.wrapping_sub(1)),
                    "which" | "what" | "the" | "each" | "by"
                );
                (stretch, at.noting(Feature::WeakCue, f32::from(is_part) * if is_asked { 2.5 } else { 0.7 }))
            }),
        );
        found
    }

    fn relative(&self, at: &At) -> Parses<Stretch> {
        let period = |at: &At| self.cues(at, |cue| if let Cue::Period(grain) = cue { Some(grain) } else { None });
        let mut found = self.cues(at, |cue| match cue {
            Cue::Today => Some(Stretch::Back(Grain::Day, 0)),
            Cue::Yesterday => Some(Stretch::Back(Grain::Day, 1)),
            Cue::ToDate(grain) => Some(Stretch::ToDate(grain)),
            _ => None,
        });
        for at in self.past(at, &[Cue::This]) {
            found.extend(period(&at).into_iter().map(|(grain, at)| (Stretch::Back(grain, 0), at)));
        }
        for at in self.past(at, &[Cue::Last]) {
            let stretch = |grain| match &*self.just_said(&at) {
                "past" | "trailing" => Stretch::Past(grain, 1),
                "latest" | "most recent" => Stretch::Back(grain, 0),
                _ => Stretch::Back(grain, 1),
            };
            found.extend(period(&at).into_iter().map(|(grain, at)| (stretch(grain), at)));
            for (count, at) in self
                .numbers(&at)
                .into_iter()
                .filter(|(count, _)| count.value.fract() == 0.0 && (1.0..1e4).contains(&count.value))
            {
                found.extend(period(&at).into_iter().map(|(grain, at)| (Stretch::Past(grain, count.value as u32), at)));
            }
        }
        found
    }
}
