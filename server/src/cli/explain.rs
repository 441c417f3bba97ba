//! What `plan --explain` prints: the links of a request's words, and its best readings with their scores.

use chalkline_agents::{ExplainedReading, Explanation};
use chalkline_spec::{Table, Widget};
use serde_json::{Value as Json, json};

use super::arguments::ExplainArguments;
use super::json::cell;
use super::text::printable;
use super::{Output, open};

const READINGS_SHOWN: usize = 5;

pub(super) async fn run(arguments: ExplainArguments) -> anyhow::Result<Output> {
    let (workflow, mut all) = (open(&arguments.input).await?, Vec::new());
    for request in &arguments.ask {
        all.push(workflow.explain(request).await?);
    }
    Ok(Output::complete(match arguments.input.json {
        true => format!("{}\n", json!({"requests": all.iter().map(|parts| json(parts)).collect::<Json>()})),
        false => all.iter().map(|parts| text(parts)).collect(),
    }))
}

pub(super) fn text(explanations: &[Explanation]) -> String {
    let mut lines = Vec::new();
    for Explanation { words, links, readings, confidence, is_clear } in explanations {
        lines.push(format!("“{words}”\n\nLinks"));
        for rivals in links.chunk_by(|a, b| a.words == b.words) {
            let senses: Vec<String> =
                rivals.iter().map(|link| format!("{} ({:.1})", link.sense, link.score + 0.0)).collect();
            lines.push(format!("  {}: {}", rivals[0].words, senses.join("; ")));
        }
        lines.push("\nReadings".to_owned());
        for reading in readings.iter().take(READINGS_SHOWN) {
            let features: Vec<String> =
                reading.features.iter().map(|(name, amount)| format!("{name} {amount:.1}")).collect();
            lines.push(format!("  {:6.1} {:4.0}%  {}", reading.score, reading.likelihood * 100.0, reading.sentence));
            lines.push(format!("{:16}{}", "", features.join(", ")));
            lines.extend(
                (!reading.left_out.is_empty()).then(|| format!("{:16}Leaves out: {}", "", reading.left_out.join(", "))),
            );
        }
        let decision = if *is_clear { "it is built" } else { "nothing is built" };
        lines.push(format!("\nConfidence in the first is {:.0}%, and {decision}.\n\n", confidence * 100.0));
    }
    lines.iter().flat_map(|line| line.split('\n')).map(printable).collect::<Vec<_>>().join("\n")
}

pub(super) fn json(explanations: &[Explanation]) -> Json {
    let explanation = |Explanation { words, links, readings, confidence, is_clear }: &Explanation| {
        let links: Vec<Json> =
            links.iter().map(|link| json!({"words": link.words, "sense": link.sense, "score": link.score})).collect();
        let readings: Json = readings.iter().map(reading).collect();
        json!({"words": words, "links": links, "readings": readings, "confidence": confidence, "is_clear": is_clear})
    };
    explanations.iter().map(explanation).collect()
}

fn reading(reading: &ExplainedReading) -> Json {
    let widget = |(widget, table): &(Widget, Table)| {
        let row = |row: &Vec<_>| {
            row.iter().enumerate().map(|(place, value)| cell(&widget.query, place, value)).collect::<Json>()
        };
        json!({"kind": widget.kind, "fields": widget.fields(), "rows": table.rows.iter().map(row).collect::<Json>()})
    };
    json!({
        "sentence": reading.sentence,
        "score": reading.score,
        "likelihood": reading.likelihood,
        "is_sound": reading.is_sound,
        "siblings": reading.siblings,
        "features": reading.features,
        "left_out": reading.left_out,
        "widgets": reading.widgets.iter().map(widget).collect::<Json>(),
    })
}
