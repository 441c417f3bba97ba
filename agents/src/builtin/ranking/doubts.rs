//! Says what a reading guessed, and keeps the other options so that the person can choose.

use std::ops::Range;

use chalkline_spec::{Choice, Column, Dataset, wording};

use super::{Candidate, Ranking};
use crate::builtin::english::words::distinct;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::{Item, Quantity};
use crate::builtin::link::{Field, Link, Sense};
use crate::builtin::reading::sentence;
use crate::builtin::schema::columns::{self, TIME};
use crate::builtin::schema::formulas;
use crate::builtin::schema::tables::VALUE;

/// With more rivals than this, the first is too unlikely to go on with.
pub const MOST_OPTIONS: usize = 4;
pub const PASSED_OVER: &str = "Nothing is done about";
/// Scores this near are a tie.
const TIE: f32 = 0.2;
/// A rival that is further behind than this is not worth naming.
const NEAR: f32 = 2.0;

/// The one place in which two readings differ.
pub struct Fork<'a> {
    /// The words in doubt. There are none for the choice of a date.
    pub span: Option<Range<usize>>,
    pub is_value: bool,
    pub taken: Field<'a>,
    pub other: Field<'a>,
    /// Whether the words surely mean one of the two.
    pub is_fair: bool,
}

/// Whether a link is more than its words say.
pub fn is_guess(link: &Link) -> bool {
    let amount = |feature| link.evidence.amount(feature);
    link.evidence.has(Feature::MainAmount)
        || amount(Feature::Doubt) + amount(Feature::ValueDoubt) >= 0.2
        || amount(Feature::Unsaid) + amount(Feature::ValueUnsaid) >= 0.45
}

impl<'a> Ranking<'a> {
    pub fn links<'r>(&'r self, candidate: &'r Candidate<'a>) -> impl Iterator<Item = &'r Link<'a>> + Clone {
        candidate.derivation.links.iter().map(|id| self.grammars[candidate.table].link(*id))
    }

    pub fn fork(&self, best: &Candidate<'a>, other: &Candidate<'a>) -> Option<Fork<'a>> {
        let (own, rival) = (&best.derivation.reading, &other.derivation.reading);
        if best.table != other.table || !other.derivation.is_sound() {
            return None;
        }
        let is_swap = |taken: Field, other: Field| {
            let bare = |text: String| text.replace(['[', ']'], "");
            bare(own.sentence(false)).replace(&taken.name, &other.name) == bare(rival.sentence(false))
        };
        let mut pairs = self.links(best).flat_map(|link| self.links(other).map(move |twin| (link, twin)));
        let linked = pairs.find_map(|(link, twin)| {
            let (taken, other) = link
                .column()
                .zip(twin.column())
                .filter(|(taken, other)| link.span == twin.span && taken != other && is_swap(*taken, *other))?;
            let is_fair = link.evidence.amount(Feature::Doubt) < 0.2 && link.evidence.amount(Feature::ValueDoubt) < 0.2;
            Some(Fork {
                span: Some(link.span.clone()),
                is_value: !matches!(link.sense, Sense::Column(_) | Sense::Graded { .. }),
                taken,
                other,
                is_fair,
            })
        });
        let dated = own.time.zip(rival.time).filter(|(taken, other)| taken != other && is_swap(*taken, *other));
        linked.or(dated.map(|(taken, other)| Fork { span: None, is_value: false, taken, other, is_fair: true }))
    }

    /// The assumptions behind a reading, and the choices among them.
    pub fn doubts(&self, best: &Candidate<'a>) -> (Vec<String>, Vec<Choice>) {
        let (grammar, reading) = (&self.grammars[best.table], &best.derivation.reading);
        // What the person chose wins by far, and they may still choose again.
        let was_chosen = |fork: &Fork| {
            let is_chosen = |link: &Link| link.evidence.has(Feature::Chosen);
            fork.is_fair && self.links(best).any(|link| fork.span.as_ref() == Some(&link.span) && is_chosen(link))
        };
        let forks =
            self.candidates.iter().filter_map(|other| Some((self.fork(best, other)?, best.fit() - other.fit())));
        let forks: Vec<(Fork, f32)> = forks.filter(|(fork, gap)| *gap < NEAR || was_chosen(fork)).collect();
        let (mut assumptions, mut choices) = (Vec::new(), Vec::new());
        for link in self.links(best) {
            let typed = grammar.lattice.typed(link.span.clone());
            let own: Vec<&(Fork, f32)> = forks
                .iter()
                .filter(|(fork, _)| fork.span.as_ref() == Some(&link.span))
                .take(MOST_OPTIONS - 1)
                .collect();
            let Some((first, gap)) = own.first() else {
                assumptions.extend(self.guess(best, link, typed));
                continue;
            };
            let (chosen, others) =
                (first.taken.name.clone(), distinct(own.iter().map(|(fork, _)| fork.other.name.clone())));
            let (subject, question, assumption) = match (first.is_value, wording::listed(&others, "or")) {
                (true, others) => (
                    format!("{VALUE}{}", typed.to_lowercase()),
                    format!("Which column should “{typed}” be found in?"),
                    format!("“{typed}” is taken from {chosen}, not from {others}."),
                ),
                (false, others) => (
                    typed.to_lowercase(),
                    format!("Which column does “{typed}” mean?"),
                    format!("“{typed}” is read as {chosen}, not {others}."),
                ),
            };
            assumptions.push(assumption.clone());
            choices.push(Choice {
                subject,
                question,
                options: [vec![chosen.clone()], others].concat(),
                chosen,
                assumption,
                is_close: *gap < TIE,
            });
        }
        if let Some((time, assumption)) = reading
            .time
            .and_then(|time| Some((time, columns::which_time(reading.dataset, &time)?)))
            .filter(|(_, stated)| reading.guesses.contains(stated))
        {
            choices.push(time_choice(reading.dataset, &time, assumption));
        }
        if best.derivation.evidence.has(Feature::DefaultTotal) {
            assumptions.extend(
                best.outline
                    .measures
                    .first()
                    .map(|measure| format!("No measure was named, so this shows the {}.", measure.describe())),
            );
        }
        for feature in [
            Feature::ImpliedColumn,
            Feature::ImpliedSide,
            Feature::ImpliedDuration,
            Feature::Twin,
            Feature::DateAsEvent,
            Feature::Presence,
        ] {
            if best.derivation.evidence.amount(feature) >= 0.5 {
                assumptions.push(format!("It is read as “{}”.", reading.sentence(false)));
                break;
            }
        }
        let passed_over: Vec<String> =
            super::refusal::lost_words(self, best, -2.0).iter().map(|words| format!("“{words}”")).collect();
        assumptions.extend(
            (!passed_over.is_empty()).then(|| format!("{PASSED_OVER} {}.", wording::listed(passed_over, "or"))),
        );
        (assumptions, choices)
    }

    fn guess(&self, best: &Candidate<'a>, link: &Link<'a>, typed: &str) -> Option<String> {
        let dataset = best.derivation.reading.dataset;
        let meaning = match &link.sense {
            Sense::Column(column) if is_guess(link) => column.name.clone(),
            Sense::Graded { column, .. } => format!("being about {}", column.name),
            Sense::Values(column, values) if is_guess(link) => {
                format!("{} in {}", wording::listed(values.iter().take(6), "or"), column.name)
            }
            Sense::Revenue { is_net } => format!("the {}", formulas::revenue(dataset, *is_net)?.describe()),
            Sense::Measure(measure) if is_guess(link) => measure.name.clone(),
            Sense::Rows if link.evidence.has(Feature::RowsGuessed) || link.evidence.has(Feature::RowsLikely) => {
                format!("the rows of {}", dataset.name)
            }
            Sense::Defined(place) => match self.grammars[best.table].definition(*place) {
                Item::Measure(Quantity::Rows) => return None,
                Item::Measure(quantity) => sentence::quantity(quantity, dataset).replace(['[', ']'], ""),
                Item::Filter(restriction) => restriction.condition.describe(),
                _ => return None,
            },
            _ => return None,
        };
        Some(format!("“{typed}” is read as {meaning}."))
    }
}

pub fn time_choice(dataset: &Dataset, time: &Column, assumption: String) -> Choice {
    let others = dataset.columns.iter().filter(|other| other.data_type.is_date() && other.name != time.name);
    let options = [time].into_iter().chain(others).take(MOST_OPTIONS).map(|option| option.name.clone()).collect();
    Choice {
        subject: TIME.to_owned(),
        question: "Which date should time follow?".to_owned(),
        options,
        chosen: time.name.clone(),
        assumption,
        is_close: false,
    }
}
