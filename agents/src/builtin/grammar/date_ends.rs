//! The first and the last of a column of dates, as figures.

use chalkline_spec::Aggregate;

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::{Operand, Quantity};
use crate::builtin::english::cue::Cue;
use crate::builtin::evidence::Feature;

impl<'a> Grammar<'a> {
    /// "last visit date". Before anything but a date, these two words are no summary.
    pub(super) fn first_or_last_date(&self, at: &At) -> Parses<Quantity<'a>> {
        // Half of "first and last" is no reading.
        let half = |from: usize, words: [&str; 2]| [from, from + 1].map(|index| self.lattice.word(index)) == words;
        if at.end >= 2 && half(at.end - 2, ["first", "and"]) || half(at.end + 1, ["and", "last"]) {
            return Vec::new();
        }
        let dated = |(function, at): (Aggregate, At)| {
            self.dates_summarised(&at).into_iter().map(move |(of, at)| (Quantity::Summary(function, of), at))
        };
        self.first_or_last(at).into_iter().flat_map(dated).collect()
    }

    /// "earliest and latest visit date".
    pub(super) fn both_date_ends(&self, at: &At) -> Parses<Vec<Quantity<'a>>> {
        let end = |at: &At| -> Parses<Aggregate> {
            let is_end = |(function, _): &(Aggregate, At)| matches!(function, Aggregate::Min | Aggregate::Max);
            self.aggregates(at).into_iter().filter(is_end).chain(self.first_or_last(at)).collect()
        };
        let mut found = Vec::new();
        for (one, at) in end(at) {
            for (other, at) in then(self.past(&at, &[Cue::And]), end).into_iter().filter(|(other, _)| *other != one) {
                let both = |(of, at): (Operand<'a>, At)| {
                    (vec![Quantity::Summary(one, of.clone()), Quantity::Summary(other, of)], at)
                };
                found.extend(self.dates_summarised(&at).into_iter().map(both));
            }
        }
        found
    }

    fn first_or_last(&self, at: &At) -> Parses<Aggregate> {
        let firsts = self.past(at, &[Cue::Opening]).into_iter().map(|at| (Aggregate::Min, at));
        let lasts = self.past(at, &[Cue::Closing]).into_iter().filter(|at| self.just_said(at) == "last");
        firsts.chain(lasts.map(|at| (Aggregate::Max, at))).collect()
    }

    /// Only a date that is plainly named, since "the last day" is a period.
    fn dates_summarised(&self, at: &At) -> Parses<Operand<'a>> {
        let is_named = |at: &At| at.links.last().is_some_and(|id| self.link(*id).evidence.score > -0.5);
        let dates = self.columns(at, |column| column.data_type.is_date()).into_iter().filter(|(_, at)| is_named(at));
        dates.map(|(column, at)| (Operand::Column(column), at.noting(Feature::MeasuresLevel, 2.0))).collect()
    }
}
