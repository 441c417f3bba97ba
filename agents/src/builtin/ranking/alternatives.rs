//! The other ways to read some words: offers where none is built, and a menu for each phrase of one that is.

use chalkline_spec::wording::{self, capitalised};
use chalkline_spec::{
    Aggregate, Alternative, Clause, Condition, DatePart, Dimension, Grain, Phrase, ReadAs, Synonym, Test,
};

use super::doubts::is_guess;
use super::{Candidate, Ranking, Scene, refusal};
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Grouping, Operand, Quantity};
use crate::builtin::link::stakes::names_table;
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::reading::sentence::{Part, Slot};
use crate::builtin::reading::{Derivation, Purpose, Reading, Setting};
use crate::builtin::schema::{columns, prominence};

const MOST_OFFERS: usize = 3;
const MOST_TRIED: usize = 6;
/// A reading that scores less than this is not worth offering.
const FAR_FETCHED: f32 = -18.0;
const LONGEST_MENU: usize = 9;
const OTHER_COLUMNS: usize = 4;

fn plain(sentence: &str) -> String {
    sentence.replace(['[', ']'], "").replace("only where ", "where ")
}

impl<'a> Ranking<'a> {
    /// Each has been read back, and builds as it is.
    pub fn offers(&self, scene: &Scene<'_, 'a>, setting: Setting) -> Vec<Alternative> {
        let offer = |candidate: &Candidate<'a>| {
            let reading = &candidate.derivation.reading;
            let setting = Setting {
                purpose: if reading.change.is_some() { Purpose::Change } else { Purpose::Request },
                ..setting
            };
            let builds = |ask: &String| {
                scene.rank(ask, setting).winner().is_some_and(|winner| winner.meaning == candidate.meaning)
            };
            let ask = [false, true]
                .into_iter()
                .take(self.grammars.len())
                .map(|names_table| reading.sentence(names_table))
                .find(builds)?;
            let lattice = &self.grammars[candidate.table].lattice;
            let guessed = self.links(candidate).find(|link| link.evidence.has(Feature::Wildcard));
            let rivalled = || {
                self.links(candidate).find(|link| {
                    self.candidates.iter().any(|other| {
                        self.fork(candidate, other).is_some_and(|fork| fork.span.as_ref() == Some(&link.span))
                    })
                })
            };
            let lost = refusal::lost_words(self, candidate, -2.0);
            let label = match guessed.and_then(|link| Some((lattice.typed(link.span.clone()), link.column()?))) {
                Some((typed, column))
                    if lost.len() == 1 && guessed.is_some_and(|link| matches!(link.sense, Sense::Column(_))) =>
                {
                    format!("Take “{typed}” as {}", column.name)
                }
                _ if lost.is_empty() || guessed.is_some() => capitalised(&plain(&ask)),
                _ => format!("{}, without “{}”", capitalised(&plain(&ask)), wording::clipped(&lost.join(" … "), 40)),
            };
            let teaches = guessed.or_else(rivalled).and_then(|link| self.synonym(candidate, link, link.column()?));
            Some(Alternative { label, ask, teaches })
        };
        let likely = self.candidates.iter().filter(|candidate| candidate.fit() > FAR_FETCHED);
        let mut likely: Vec<&Candidate> = likely.collect();
        // Someone who said "by" wants some grouping.
        likely.sort_by_key(|candidate| candidate.derivation.evidence.amount(Feature::DanglingBy) >= 1.0);
        likely.into_iter().take(MOST_TRIED).filter_map(offer).take(MOST_OFFERS).collect()
    }

    /// What taking a link's words for a column would teach. Nothing, if they are a name in full, or the
    /// word for a table's rows, which must go on counting those.
    fn synonym(&self, candidate: &Candidate<'a>, link: &Link<'a>, column: Field<'a>) -> Option<Synonym> {
        let lattice = &self.grammars[candidate.table].lattice;
        let is_open =
            matches!(link.sense, Sense::Column(_)) && (is_guess(link) || link.evidence.has(Feature::Wildcard));
        let (dataset, name) = columns::origin(lattice.dataset, column.0);
        let names_rows = !columns::is_quantity(&column)
            && self.grammars.iter().any(|grammar| names_table(&grammar.lattice, link.span.end - 1));
        (is_open && !names_rows).then(|| Synonym {
            words: lattice.typed(link.span.clone()).to_lowercase(),
            dataset: dataset.clone(),
            column: name.to_owned(),
        })
    }

    pub fn read_as(&self, best: &Candidate<'a>, scene: &Scene<'_, 'a>) -> ReadAs {
        let reading = &best.derivation.reading;
        let parts = reading.parts();
        let phrase = |(place, part): (usize, &Part)| {
            let names = columns_in(reading, part.slot);
            let link = self.links(best).find(|link| link.column().is_some_and(|column| names.contains(&&*column.name)));
            let rivals = self.candidates[1..]
                .iter()
                .filter(|other| other.table == best.table && other.derivation.is_sound())
                .map(|other| other.derivation.reading.clone());
            let rivals: Vec<Reading> = rivals
                .filter(|other| {
                    other.parts().len() == parts.len()
                        && other
                            .parts()
                            .iter()
                            .zip(&parts)
                            .enumerate()
                            .all(|(at, (a, b))| (a.text == b.text) != (at == place))
                })
                .collect();
            let has_rival = self.candidates[1..].iter().any(|other| {
                other.likelihood > 0.1
                    && rivals.iter().any(|rival| rival.sentence(false) == other.derivation.reading.sentence(false))
            });
            let is_dated = reading.time.is_some_and(|time| {
                names.contains(&&*time.name)
                    && columns::which_time(reading.dataset, &time)
                        .is_some_and(|stated| reading.guesses.contains(&stated))
            });
            let is_default = part.slot == Slot::Measure(0) && best.derivation.evidence.has(Feature::DefaultTotal);
            let mut alternatives: Vec<Alternative> = Vec::new();
            for other in rivals.into_iter().chain(variations(reading, part.slot)) {
                let own = other.parts();
                let label = if own.len() < parts.len() {
                    "Leave this out".to_owned()
                } else {
                    own.get(place).map(|own| capitalised(&plain(&own.text))).unwrap_or_default()
                };
                let is_new = own.get(place).is_none_or(|own| own.text != part.text)
                    && alternatives.iter().all(|earlier| earlier.label != label);
                let derivation = Derivation { reading: other.clone(), ..best.derivation.clone() };
                if is_new
                    && alternatives.len() < LONGEST_MENU
                    && scene.lower(best.table, derivation).is_ok_and(|lowered| lowered.meaning != best.meaning)
                {
                    let swapped = columns_in(&other, part.slot)
                        .into_iter()
                        .find(|name| !names.contains(name))
                        .and_then(|name| reading.dataset.column(name));
                    let teaches = link.zip(swapped).and_then(|(link, column)| self.synonym(best, link, Field(column)));
                    alternatives.push(Alternative { label, ask: other.sentence(self.grammars.len() > 1), teaches });
                }
            }
            let text = match (part.slot, best.outline.measures.first()) {
                (Slot::Measure(at), _)
                    if let (Some(column), Some(measure)) =
                        (reading.measures[at].bare_column(), best.outline.measures.get(at))
                        && !reading.is_plot
                        && measure.calculation.columns() == [&column.name]
                        && measure.calculation.row_value().is_some() =>
                {
                    measure.calculation.describe()
                }
                _ => plain(&part.text),
            };
            Phrase {
                text: if place == 0 { capitalised(&text) } else { text },
                is_guess: has_rival
                    || is_dated
                    || is_default
                    || link.is_some_and(|link| link.evidence.amount(Feature::Doubt) >= 0.45),
                alternatives,
            }
        };
        ReadAs { phrases: parts.iter().enumerate().map(phrase).collect() }
    }
}

fn columns_in<'r>(reading: &'r Reading, slot: Slot) -> Vec<&'r str> {
    match slot {
        Slot::Measure(at) => reading.measures.get(at).map(Quantity::columns),
        Slot::Grouping(at) => {
            reading.groupings.get(at).map(|by| by.column().into_iter().map(|column| &*column.0.name).collect())
        }
        Slot::Condition(at) => reading.conditions.get(at).map(Condition::columns),
        Slot::Other => None,
    }
    .unwrap_or_default()
}

/// The reading with something else of the same type in one place.
fn variations<'a>(reading: &Reading<'a>, slot: Slot) -> Vec<Reading<'a>> {
    let dataset = reading.dataset;
    let with = |change: &dyn Fn(&mut Reading<'a>)| {
        let mut other = reading.clone();
        change(&mut other);
        other
    };
    let dates = || dataset.columns.iter().filter(|column| column.data_type.is_date()).take(OTHER_COLUMNS).map(Field);
    match slot {
        Slot::Measure(at) => {
            let own = &reading.measures[at];
            let functions = [Aggregate::Sum, Aggregate::Mean, Aggregate::Median]
                .into_iter()
                .filter(|_| !reading.is_plot)
                .filter_map(|function| own.plain().summarised(function));
            let like = |column| {
                if let Quantity::Summary(function, _) = own {
                    Quantity::Summary(*function, Operand::Column(Field(column)))
                } else {
                    Quantity::of(Field(column))
                }
            };
            let others = prominence::ranked(dataset)
                .into_iter()
                .take(OTHER_COLUMNS)
                .map(like)
                .chain((!reading.is_plot).then_some(Quantity::Rows));
            functions.chain(others).map(|quantity| with(&|other| other.measures[at] = quantity.clone())).collect()
        }
        Slot::Grouping(at) => {
            let others: Vec<Grouping> = match reading.groupings[at].clone() {
                Grouping::Period(column, grain) => dates()
                    .map(|date| Grouping::Period(Some(date), grain))
                    .chain(Grain::ALL.map(|grain| Grouping::Period(column, Some(grain))))
                    .collect(),
                Grouping::Part(column, part) => dates()
                    .map(|date| Grouping::Part(Some(date), part))
                    .chain([DatePart::Weekday, DatePart::MonthOfYear].map(|part| Grouping::Part(column, part)))
                    .collect(),
                _ => prominence::categories(dataset)
                    .into_iter()
                    .take(LONGEST_MENU)
                    .map(|column| Grouping::Column(Field(column)))
                    .collect(),
            };
            others
                .into_iter()
                .filter(|by| !reading.groupings.contains(by))
                .map(|by| with(&|other| other.groupings[at] = by.clone()))
                .collect()
        }
        Slot::Condition(at) => {
            let others: Vec<Clause> = match reading.conditions[at].clause() {
                Some(Clause { field: field @ (Dimension::Period { .. } | Dimension::Part { .. }), test }) => {
                    dates().map(|date| Clause { field: field.clone().on(&date.name), test: test.clone() }).collect()
                }
                Some(Clause { field, test: Test::OneOf(_) }) => {
                    let common = dataset.column(field.column()).into_iter().flat_map(|column| &column.profile.common);
                    common
                        .take(OTHER_COLUMNS + 1)
                        .map(|common| Clause::one_of(field.clone(), vec![common.value.clone()]))
                        .collect()
                }
                _ => Vec::new(),
            };
            let others = others.into_iter().map(|clause| with(&|other| other.conditions[at] = clause.clone().into()));
            [with(&|other| _ = other.conditions.remove(at))].into_iter().chain(others).collect()
        }
        Slot::Other => Vec::new(),
    }
}
