//! The time between two dates: "days from order to delivery", "resolution time".

use chalkline_spec::{Operator, Relation, TimeUnit};

use super::Grammar;
use super::cursor::{At, Parses, then};
use super::tree::Operand;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::evidence::Feature;
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::schema::columns;
use crate::builtin::schema::units::Scale;

impl<'a> Grammar<'a> {
    /// Each pair of dates of which the second is never the earlier.
    pub(super) fn spans(&self) -> Vec<[Field<'a>; 2]> {
        let dataset = self.lattice.dataset;
        let pair = |[from, to]: &[String; 2]| Some([Field(dataset.column(from)?), Field(dataset.column(to)?)]);
        let shown: Vec<[Field; 2]> = dataset.meaning.spans.iter().filter_map(pair).collect();
        let main = self.lattice.highlights.time.filter(|main| main.data_type.is_date()).map(Field);
        let others = columns::own(dataset).iter().map(Field).filter(|to| to.data_type.is_date() && Some(*to) != main);
        let from_main = others.filter_map(|to| Some([main?, to])).filter(|[from, to]| {
            to.profile.max >= from.profile.max && !shown.contains(&[*from, *to]) && !shown.contains(&[*to, *from])
        });
        let mut all: Vec<[Field; 2]> = shown.iter().copied().chain(from_main).collect();
        let is_named = |end: &Field| {
            (0..self.stakes.len())
                .filter(|index| !self.lattice.is_period_word(*index))
                .any(|index| self.lattice.touches[index].iter().any(|(other, _)| other == end))
        };
        all.sort_by_cached_key(|[from, to]| {
            (
                u8::from(!is_named(from)) + u8::from(!is_named(to)),
                columns::is(&to.name, Trait::Planned),
                Some(*from) != main,
            )
        });
        all
    }

    pub(super) fn durations(&self, at: &At) -> Parses<Operand<'a>> {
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
                    found.extend(ends.map(|(to, at)| {
                        let says = |cue| at.links.iter().any(|id| self.link(*id).sense == Sense::Cue(cue));
                        let is_back =
                            self.lattice.dataset.meaning.spans.contains(&[to.name.clone(), from.name.clone()]);
                        let [from, to] = if is_back && says(Cue::Between) { [to, from] } else { [from, to] };
                        let is_doubtful = is_back && !says(Cue::Between);
                        (
                            Operand::Between { from, to, unit },
                            at.noting(Feature::Formula, 2.0).noting(Feature::OutOfRange, is_doubtful),
                        )
                    }));
                }
                for (to, at) in then(then(self.past_rows(&at), |at| self.past(at, &[Cue::To])), dates) {
                    found.extend(starts_of(to).map(|(from, doubt)| {
                        (Operand::Between { from, to, unit }, at.clone().noting(Feature::ImpliedDuration, 0.5 * doubt))
                    }));
                }
            }
            // "days after the order".
            for (from, at) in then(self.past(&at, &[Cue::Limit(Relation::Greater), Cue::From]), dates) {
                let ends = self.lattice.dataset.columns.iter().map(Field).filter(|to| {
                    to.data_type.is_date()
                        && *to != from
                        && !self.spans().contains(&[*to, from])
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
                // "days in transit, shipped to delivered".
                let is_timed = |link: &Link| link.span.end <= at.end && link.is_duration();
                if self.lattice.links.iter().any(is_timed) && !self.spans().contains(&[to, date]) {
                    found.push((Operand::Between { from: date, to, unit: None }, at.noting(Feature::Formula, 1.0)));
                }
            }
        }
        found
    }
}
