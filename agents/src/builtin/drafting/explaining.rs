//! Shows how some words are read: their links, and the best readings with their scores.

use std::collections::BTreeMap;

use chalkline_spec::{Dashboard, Table, Widget, wording};
use chrono::NaiveDate;

use super::drafter::Drafter;
use super::{MOST_WORDS_IN_A_PART, parts, values};
use crate::builtin::english::message::Message;
use crate::builtin::english::words::tokenise;
use crate::builtin::evidence::Feature;
use crate::builtin::grammar::tree::Item;
use crate::builtin::link::Sense;
use crate::builtin::link::glossary::Glossary;
use crate::builtin::reading::{Purpose, Setting, sentence};
use crate::builtin::schema::tables::Tables;
use crate::{Brief, Ids, Inspector, PortError};

/// One part of a message, read as a request for a new widget.
pub struct Explanation {
    pub words: String,
    /// To the table of the best reading.
    pub links: Vec<ExplainedLink>,
    pub readings: Vec<ExplainedReading>,
    /// The chance that the first is what was meant.
    pub confidence: f32,
    /// Whether it is built without asking.
    pub is_clear: bool,
}

pub struct ExplainedLink {
    pub words: String,
    pub sense: String,
    pub score: f32,
}

pub struct ExplainedReading {
    pub sentence: String,
    pub score: f32,
    pub likelihood: f32,
    /// Whether it could be built without asking, were it likely enough.
    pub is_sound: bool,
    /// The places of the readings that differ from it only in a guess that would be shown.
    pub siblings: Vec<usize>,
    pub features: BTreeMap<String, f32>,
    pub left_out: Vec<String>,
    /// Each with its result. One that does not run is left out.
    pub widgets: Vec<(Widget, Table)>,
}

pub async fn explain(
    text: &str,
    dashboard: &Dashboard,
    inspector: &Inspector,
    today: NaiveDate,
) -> Result<Vec<Explanation>, PortError> {
    let (blank, answers) = (Dashboard { model: dashboard.model.clone(), ..Dashboard::default() }, Default::default());
    let brief = Brief {
        text,
        dashboard: &blank,
        revising: None,
        focus: None,
        today,
        ids: Ids::default(),
        answers: &answers,
        scope: &[],
    };
    let tables = Tables::open(&inspector.quiet(), &blank, &answers).await;
    let (drafter, mut explanations) = (Drafter::new(&brief, tables.datasets(), tables.reshapings()), Vec::new());
    let glossaries = values::glossaries(&brief, &tables).await?;
    for part in
        parts::split(&Message::new(text)).into_iter().filter(|part| tokenise(part.text).len() <= MOST_WORDS_IN_A_PART)
    {
        let (mut explanation, widgets) = explained(part.text, &drafter, &glossaries);
        for (reading, widgets) in explanation.readings.iter_mut().zip(widgets) {
            for widget in widgets {
                reading.widgets.extend(tables.query(&widget.query).await.ok().map(|table| (widget, table)));
            }
        }
        explanations.push(explanation);
    }
    Ok(explanations)
}

fn explained<'a>(words: &str, drafter: &Drafter<'a>, glossaries: &[Glossary<'a>]) -> (Explanation, Vec<Vec<Widget>>) {
    let ranking = drafter
        .scene(glossaries)
        .rank(words, Setting { purpose: Purpose::Request, widget: None, today: drafter.today });
    let mut links = Vec::new();
    if let Some(grammar) = ranking.grammars.get(ranking.candidates.first().map_or(0, |best| best.table)) {
        let mut all: Vec<_> = grammar.lattice.links.iter().collect();
        all.sort_by(|a, b| {
            (a.span.start, a.span.end)
                .cmp(&(b.span.start, b.span.end))
                .then(b.evidence.score.total_cmp(&a.evidence.score))
        });
        for link in all {
            let dataset = grammar.lattice.dataset;
            let sense = match &link.sense {
                Sense::Column(column) => format!(
                    "column {}{}",
                    column.name,
                    if link.evidence.has(Feature::Wildcard) { ", by a guess" } else { "" }
                ),
                Sense::Values(column, values) => {
                    format!("{} in {}", wording::listed(values, "or"), column.name)
                }
                Sense::Text(column, _) => format!("text within {}", column.name),
                Sense::Number(number) => format!("number {}", number.value),
                Sense::Measure(measure) => format!("measure {}", measure.name),
                Sense::Defined(place) => match grammar.definition(*place) {
                    Item::Measure(quantity) => sentence::quantity(quantity, dataset),
                    Item::Filter(restriction) => sentence::condition(&restriction.condition, dataset),
                    other => format!("{other:?}"),
                },
                other => format!("{other:?}").to_lowercase(),
            };
            links.push(ExplainedLink {
                words: grammar.lattice.typed(link.span.clone()).to_owned(),
                sense,
                score: link.evidence.score,
            });
        }
    }
    let readings = ranking.candidates.iter().map(|candidate| ExplainedReading {
        sentence: ranking.sentence(candidate),
        score: candidate.fit(),
        likelihood: candidate.likelihood,
        is_sound: candidate.derivation.is_sound(),
        siblings: ranking.siblings(candidate),
        features: candidate
            .derivation
            .evidence
            .totals()
            .map(|(feature, amount)| (format!("{feature:?}"), amount))
            .collect(),
        left_out: candidate
            .derivation
            .unexplained
            .iter()
            .map(|(index, _)| ranking.grammars[candidate.table].lattice.word(*index).to_owned())
            .collect(),
        widgets: Vec::new(),
    });
    let widgets =
        ranking.candidates.iter().map(|candidate| candidate.widgets.iter().map(|(widget, _)| widget.clone()).collect());
    (
        Explanation {
            words: words.to_owned(),
            links,
            readings: readings.collect(),
            confidence: ranking.confidence(),
            is_clear: ranking.winner().is_some(),
        },
        widgets.collect(),
    )
}
