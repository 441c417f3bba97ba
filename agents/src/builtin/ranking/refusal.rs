//! Says why nothing is built, and what the data has instead.

use chalkline_spec::{Aggregate, Column, Dataset, Operator, wording};

use super::{Candidate, Ranking};
use crate::builtin::english::cue::Cue;
use crate::builtin::english::words::distinct;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::Grammar;
use crate::builtin::link::{Link, Sense};
use crate::builtin::schema::prominence::Highlights;
use crate::builtin::schema::{Refusal, columns};

const NAMED: usize = 4;

/// The runs of words that a reading leaves out at more than some cost, or only guesses at.
pub fn lost_words<'r>(ranking: &'r Ranking, candidate: &Candidate, cost: f32) -> Vec<&'r str> {
    let grammar = &ranking.grammars[candidate.table];
    let guessed = candidate
        .derivation
        .links
        .iter()
        .map(|id| grammar.link(*id))
        .filter(|link| link.evidence.has(Feature::Wildcard))
        .flat_map(|link| link.span.clone());
    let lost = candidate.derivation.unexplained.iter().filter(|(_, own)| own.score < cost).map(|(index, _)| *index);
    runs(grammar, lost.chain(guessed).collect())
}

fn runs<'r>(grammar: &'r Grammar, mut tokens: Vec<usize>) -> Vec<&'r str> {
    tokens.sort_unstable();
    tokens.chunk_by(|a, b| a + 1 == *b).map(|run| grammar.lattice.typed(run[0]..run[run.len() - 1] + 1)).collect()
}

fn quoted(words: &[&str], conjunction: &str) -> String {
    wording::listed(
        distinct(words).iter().take(NAMED).map(|words| format!("“{}”", wording::clipped(words, 40))),
        conjunction,
    )
}

/// "It has Sales and Profit to measure, by Region or Channel".
pub fn what_it_has(dataset: &Dataset, highlights: &Highlights) -> String {
    let names = |columns: Vec<&Column>, conjunction| {
        wording::listed(columns.iter().take(NAMED).map(|column| &column.name), conjunction)
    };
    let mut keys = highlights.categories.clone();
    keys.truncate(NAMED - 1);
    keys.extend(highlights.time);
    match (names(highlights.amounts.clone(), "and"), names(keys, "or")) {
        (amounts, keys) if amounts.is_empty() && keys.is_empty() => {
            format!("It has {}", names(dataset.columns.iter().collect(), "and"))
        }
        (amounts, keys) if amounts.is_empty() => format!("It has rows to count, by {keys}"),
        (amounts, keys) if keys.is_empty() => format!("It has {amounts} to measure"),
        (amounts, keys) => format!("It has {amounts} to measure, by {keys}"),
    }
}

/// What the words name that can never be done, whatever else they say.
pub fn impossibility(grammar: &Grammar) -> Option<Refusal> {
    let lattice = &grammar.lattice;
    lattice.links.iter().find_map(|link| {
        let typed = lattice.typed(link.span.clone());
        let is_lost = grammar.stakes[link.span.start].cost.has(Feature::SkipUnsupported);
        let is_near = |other: &&Link| other.span.end <= link.span.start && link.span.start - other.span.end < 2;
        let is_average = |other: &Link| matches!(other.sense, Sense::Cue(Cue::Aggregate(Aggregate::Mean | Aggregate::Median)));
        let is_averaged = link.span.end == lattice.tokens.len() && lattice.links.iter().filter(is_near).any(is_average);
        let before = lattice.tokens.get(link.span.start.wrapping_sub(1));
        let is_sum = |other: &Link| {
            other.span.end < link.span.start && matches!(lattice.word(other.span.start), "minus" | "plus" | "+") && typed != "over"
        };
        Some(match &link.sense {
            Sense::Cue(Cue::OtherChart) if is_lost => format!(
                "“{typed}” is not a kind of chart that can be drawn yet. Ask for another, such as bars, a line or a table"
            ),
            Sense::Cue(Cue::OtherCalculation) if is_lost => {
                format!("“{typed}” cannot be worked out yet. Ask for the figures it compares, such as a total by year")
            }
            Sense::Cue(Cue::Operator(Operator::Divide)) if lattice.links.iter().any(is_sum) && !lattice.text.contains('(') => {
                "It is not clear how much is divided. Put brackets round it".to_owned()
            }
            Sense::Cue(Cue::Percentile) if before.is_none_or(|before| before.number().is_none()) => {
                "Say which percentile, from 0 to 100, such as “90th percentile”".to_owned()
            }
            Sense::Column(column) if is_averaged && link.evidence.score > -0.4 && !columns::is_quantity(column) => {
                format!("{} does not hold quantities, so it has no total or average", column.name)
            }
            _ => return None,
        })
    })
}

/// A column of figures that was read as text, where the words measure it.
pub fn figures_as_text(grammar: &Grammar) -> Option<Refusal> {
    let lattice = &grammar.lattice;
    lattice.links.iter().find_map(|link| {
        let Sense::Column(column) = link.sense else { return None };
        let before = (0..link.span.start).rev().find(|index| lattice.word(*index) != "the");
        let is_led = before.is_some_and(|index| {
            grammar.stakes[index].joints.iter().any(|cue| cue.groups() || matches!(cue, Cue::Who | Cue::With))
                || matches!(lattice.word(index), "no" | "different" | "distinct" | "missing" | "many")
        });
        let is_spread = lattice.links.iter().any(|other| other.sense == Sense::Cue(Cue::Distribution));
        (link.evidence.score > -0.9
            && !link.evidence.has(Feature::Wildcard)
            && lattice.dataset.has_figures_as_text(&column)
            && !is_led
            && !is_spread)
            .then(|| columns::read_as_text(&column))
    })
}

impl Ranking<'_> {
    pub fn refusal(&self) -> Refusal {
        let table = self.candidates.first().map_or_else(|| self.best_table(), |best| best.table);
        let Some(grammar) = self.grammars.get(table) else { return "no data is loaded. Add a file first".to_owned() };
        if let Some(reason) = figures_as_text(grammar).or_else(|| impossibility(grammar)).or(self.obstacle.clone()) {
            return reason;
        }
        let (lattice, dataset) = (&grammar.lattice, grammar.lattice.dataset);
        let is_unfit =
            self.candidates.first().is_some_and(|best| best.derivation.evidence.has(Feature::BrokenLongConcept));
        if let Some((term, concept)) = lattice.concepts.iter().max_by_key(|(term, _)| term.len()).filter(|_| is_unfit) {
            return format!(
                "“{}” is {}, and it is not clear which columns those are. Name them. {}",
                lattice.typed(term.clone()),
                concept.meanings[0],
                what_it_has(dataset, &lattice.highlights)
            );
        }
        let is_linked = |grammar: &Grammar, index: usize| {
            grammar.lattice.links.iter().any(|link| {
                link.span.contains(&index) && link.evidence.score > -2.0 && !matches!(link.sense, Sense::Text(..))
            })
        };
        let costly = (0..lattice.tokens.len()).filter(|index| {
            grammar.stakes[*index].cost.score < -2.0
                || grammar.stakes[*index].cost.score < 0.0
                    && *index > 0
                    && grammar.stakes[index - 1].joints.iter().any(|cue| cue.groups())
        });
        let strange: Vec<usize> = costly.filter(|index| !is_linked(grammar, *index)).collect();
        let elsewhere = strange
            .iter()
            .find_map(|index| Some((index, self.grammars.iter().find(|other| is_linked(other, *index))?)));
        if let Some((index, other)) = elsewhere {
            let (word, there) = (lattice.typed(*index..index + 1), &other.lattice.dataset.name);
            return format!(
                "“{word}” is in {there}, not in {}, and no relationship leads from one to the other. Relate them in the Data view",
                dataset.name
            );
        }
        if !strange.is_empty() {
            return format!(
                "No column or value in {} matches {}. {}",
                dataset.name,
                quoted(&runs(grammar, strange), "or"),
                what_it_has(dataset, &lattice.highlights)
            );
        }
        match self.candidates.first().map(|best| lost_words(self, best, -2.0)) {
            Some(lost) if lost.is_empty() => {
                "It can be read in more than one way, so nothing is built yet. Choose a reading, or put it another way"
                    .to_owned()
            }
            Some(lost) => {
                format!("It is not clear what {} applies to. Put it beside a column's name", quoted(&lost, "and"))
            }
            None => format!(
                "It names nothing in {} to measure or group by. {}",
                dataset.name,
                what_it_has(dataset, &lattice.highlights)
            ),
        }
    }

    fn best_table(&self) -> usize {
        let known = |grammar: &Grammar| {
            (0..grammar.stakes.len()).filter(|index| !grammar.lattice.touches[*index].is_empty()).count()
        };
        (0..self.grammars.len())
            .rev()
            .max_by_key(|table| (known(&self.grammars[*table]), self.grammars[*table].lattice.dataset.rows))
            .unwrap_or(0)
    }
}
