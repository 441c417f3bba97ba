//! Ranks the readings of some words on every table, and lets the margin decide between building and asking.

pub mod alternatives;
pub mod doubts;
pub mod refusal;

use chalkline_spec::{Derived, Dimension, Widget};

use super::evidence::Feature;
use super::grammar::Grammar;
use super::link::glossary::Glossary;
use super::reading::{self, Derivation, Purpose, Setting};
use super::schema::{Refusal, columns, tables};
use super::widget::creation;
use super::widget::outline::Outline;

const MOST_CANDIDATES: usize = 10;
/// Lowering is the costly step, so only the best readings get it.
const MOST_LOWERED: usize = 80;
/// A reading this far behind the best is no rival.
const REACH: f32 = 12.0;
/// The least confidence at which a reading is built without asking. `evaluation/fit.py` has the same.
const SURE: f32 = 0.7;
/// Beyond these log odds, a lead says nothing more.
const WIDEST_MARGIN: f32 = 4.0;
/// A reading that scores less than this is too poor a fit for its obstacle to be the reason.
const PLAUSIBLE: f32 = -6.5;

/// The data that words are read against.
pub struct Scene<'s, 'a> {
    pub glossaries: &'s [Glossary<'a>],
    /// The reshapings that give their inputs a better shape.
    pub reshapings: &'s [Derived],
    pub shown: Vec<&'s Widget>,
    pub avoids_pies: bool,
}

pub struct Candidate<'a> {
    /// Which of the grammars it is from.
    pub table: usize,
    pub derivation: Derivation<'a>,
    pub outline: Outline,
    /// Each with any doubts about it. A change has none.
    pub widgets: Vec<(Widget, Vec<String>)>,
    /// The same for readings that give the same numbers.
    pub meaning: String,
    /// Against the other candidates.
    pub likelihood: f32,
}

pub struct Ranking<'a> {
    pub grammars: Vec<Grammar<'a>>,
    /// The best first.
    pub candidates: Vec<Candidate<'a>>,
    /// Why the reading that fits the words best cannot be built, if it cannot.
    pub obstacle: Option<Refusal>,
}

impl<'a> Scene<'_, 'a> {
    fn prior(&self, glossary: &Glossary) -> [(Feature, f32); 2] {
        let richness = |Glossary { dataset, highlights, .. }: &Glossary| {
            (columns::own(dataset).iter().any(columns::is_quantity), highlights.time.is_some(), dataset.rows)
        };
        let dataset = glossary.dataset;
        let supersedes = |derived: &Derived| derived.inputs().contains(&&dataset.id);
        let is_stacked = |derived: &&Derived| tables::source_column(derived).is_some() && derived.steps.len() == 1;
        let is_shown = self.shown.iter().any(|widget| widget.query.dataset == dataset.id);
        let superseded = self.reshapings.iter().find(|derived| supersedes(derived)).map_or(0.0, |derived| {
            if is_shown {
                0.3
            } else if is_stacked(&derived) {
                0.6
            } else {
                2.0
            }
        });
        let richer = self.glossaries.iter().filter(|other| richness(other) > richness(glossary)).count();
        [
            (Feature::Superseded, superseded),
            (
                Feature::SmallTable,
                if is_shown {
                    0.0
                } else {
                    f32::from(richer > 0) * 0.5 + 0.1 * richer.min(5) as f32 + 0.3 * f32::from(!self.shown.is_empty())
                },
            ),
        ]
    }

    /// Every reading of the text, the best first.
    pub fn derive(&self, text: &str, setting: Setting) -> (Vec<Grammar<'a>>, Vec<(usize, Derivation<'a>)>) {
        let grammars = Grammar::all(text, self.glossaries);
        let covers: Vec<_> = grammars.iter().map(Grammar::covers).collect();
        let mut all = Vec::new();
        for (table, (grammar, covers)) in grammars.iter().zip(&covers).enumerate() {
            let prior = self.prior(&self.glossaries[table]);
            for mut derivation in covers.iter().flat_map(|cover| reading::readings(grammar, cover, setting)) {
                prior.iter().for_each(|(feature, amount)| derivation.evidence.note(*feature, *amount));
                let guesses = [
                    Feature::Doubt,
                    Feature::ValueDoubt,
                    Feature::Wildcard,
                    Feature::RowsGuessed,
                    Feature::DefaultTotal,
                ];
                let is_plain =
                    derivation.unexplained.is_empty() && !guesses.iter().any(|guess| derivation.evidence.has(*guess));
                derivation.evidence.note(Feature::Plain, is_plain);
                derivation.evidence.note(Feature::Length, (grammar.stakes.len() as f32).ln_1p());
                all.push((table, derivation));
            }
        }
        all.sort_by(|a, b| b.1.evidence.fitted.total_cmp(&a.1.evidence.fitted));
        for (_, derivation) in all.iter_mut().take(4 * MOST_LOWERED).filter(|_| setting.purpose != Purpose::Topic) {
            let is_canonical = [false, true]
                .into_iter()
                .take(self.glossaries.len())
                .any(|names_table| derivation.reading.sentence(names_table) == text);
            derivation.evidence.note(Feature::Canonical, is_canonical);
        }
        all.sort_by(|a, b| b.1.evidence.fitted.total_cmp(&a.1.evidence.fitted));
        (grammars, all)
    }

    pub fn rank(&self, text: &str, setting: Setting) -> Ranking<'a> {
        let (grammars, derivations) = self.derive(text, setting);
        let (mut candidates, mut obstacle): (Vec<Candidate>, Option<(f32, Refusal)>) = (Vec::new(), None);
        let mut tried: Vec<String> = Vec::new();
        for (table, derivation) in derivations {
            let score = derivation.evidence.fitted;
            if tried.len() == MOST_LOWERED
                || candidates.len() == MOST_CANDIDATES
                || candidates.first().is_some_and(|best| score < best.fit() - REACH)
            {
                break;
            }
            let sentence = derivation.reading.sentence(true);
            if tried.contains(&sentence) {
                continue;
            }
            tried.push(sentence);
            let is_sound = derivation.is_sound();
            match self.lower(table, derivation) {
                Ok(new) => {
                    candidates.extend(candidates.iter().all(|other| other.meaning != new.meaning).then_some(new))
                }
                Err(reason) if candidates.is_empty() && is_sound => obstacle = obstacle.or(Some((score, reason))),
                Err(_) => {}
            }
        }
        let top = candidates.first().map_or(0.0, Candidate::fit);
        let total: f32 = candidates.iter().map(|candidate| (candidate.fit() - top).exp()).sum();
        candidates.iter_mut().for_each(|candidate| candidate.likelihood = (candidate.fit() - top).exp() / total);
        let obstacle = obstacle
            .filter(|(score, _)| *score > PLAUSIBLE && candidates.first().is_none_or(|best| *score > best.fit() + 1.5));
        Ranking { grammars, candidates, obstacle: obstacle.map(|(_, reason)| reason) }
    }

    pub fn lower(&self, table: usize, derivation: Derivation<'a>) -> Result<Candidate<'a>, Refusal> {
        let (reading, outline) = (&derivation.reading, derivation.reading.outline()?);
        let (widgets, meaning) = match &reading.change {
            Some(change) => {
                let is_move = self.shown.iter().all(|widget| widget.query.dataset != reading.dataset.id);
                if outline.is_empty() && !(is_move && derivation.unexplained.is_empty()) {
                    return Err(
                        "It does not say what to change. Name a kind of chart, a measure, a grouping or a filter"
                            .to_owned(),
                    );
                }
                let said = Outline { guesses: Vec::new(), states_calculation: false, ..outline.clone() };
                (
                    Vec::new(),
                    format!(
                        "{said:?} {} {}",
                        change.adds,
                        if outline.is_empty() { &*reading.dataset.name } else { "" }
                    ),
                )
            }
            None => {
                let widgets = creation::widgets(reading.dataset, &outline, self.avoids_pies)?;
                let meaning = widgets.iter().map(|(widget, _)| numbers(widget)).collect();
                (widgets, meaning)
            }
        };
        Ok(Candidate { table, derivation, outline, widgets, meaning, likelihood: 0.0 })
    }
}

/// What decides a widget's numbers, whatever the order of its parts.
fn numbers(widget: &Widget) -> String {
    let mut query = widget.query.meaning();
    crate::queries::positions::sort_groupings(&mut query, Dimension::describe);
    query.filters.sort_by_key(|filter| filter.describe());
    format!("{:?} {:?} {query:?}", widget.kind, widget.query.sort)
}

impl Derivation<'_> {
    /// Whether it explains every word, and by nothing that is in doubt.
    pub fn is_plain(&self) -> bool {
        self.evidence.has(Feature::Plain)
    }

    /// Whether it leaves out nothing that no likelihood could excuse.
    pub fn is_sound(&self) -> bool {
        let is_lost = |feature| self.evidence.amount(feature) >= 1.0;
        ![
            Feature::Wildcard,
            Feature::SkipNegation,
            Feature::SkipNumber,
            Feature::SkipName,
            Feature::SkipState,
            Feature::SkipUnsupported,
            Feature::SkipCompared,
            Feature::DanglingBy,
            Feature::BrokenLongConcept,
        ]
        .into_iter()
        .any(is_lost)
    }
}

impl Candidate<'_> {
    pub fn fit(&self) -> f32 {
        self.derivation.evidence.fitted
    }
}

impl<'a> Ranking<'a> {
    /// The places of the readings that differ from one only in a column. They count with it, since that guess is shown.
    pub fn siblings(&self, own: &Candidate<'a>) -> Vec<usize> {
        let is_sibling = |place: &usize| self.fork(own, &self.candidates[*place]).is_some_and(|fork| fork.is_fair);
        (0..self.candidates.len()).filter(is_sibling).take(doubts::MOST_OPTIONS - 1).collect()
    }

    /// The log odds of the best reading against the rest.
    fn margin(&self) -> f32 {
        let Some(best) = self.candidates.first() else { return 0.0 };
        let shared: f32 = self.siblings(best).iter().map(|place| self.candidates[*place].likelihood).sum();
        let share = best.likelihood + shared;
        (share / (1.0 - share).max(f32::EPSILON)).ln().min(WIDEST_MARGIN)
    }

    /// The chance that the best reading is what was meant, from its own evidence and its lead over the rest.
    pub fn confidence(&self) -> f32 {
        let Some(best) = self.candidates.first() else { return 0.0 };
        let amounts =
            best.derivation.evidence.totals().chain([(Feature::Baseline, 1.0), (Feature::Margin, self.margin())]);
        1.0 / (1.0 + (-amounts.map(|(feature, amount)| feature.trust() * amount).sum::<f32>()).exp())
    }

    /// The reading to build, if one is a clear winner.
    pub fn winner(&self) -> Option<&Candidate<'a>> {
        let is_clear = self.obstacle.is_none() && self.margin() > 0.0 && self.confidence() >= SURE;
        self.candidates.first().filter(|best| is_clear && best.derivation.is_sound())
    }

    /// The reading as a sentence, with its table if there are several.
    pub fn sentence(&self, candidate: &Candidate) -> String {
        candidate.derivation.reading.sentence(self.grammars.len() > 1)
    }
}
