//! Follows "add a note: …". What comes after is the person's own text, and is not read as a request.

use chalkline_spec::{Kind, Measure, Query, Style};

use super::drafter::Drafter;
use crate::builtin::widget::chart::unplaced;

const VERBS: [&str; 4] = ["add", "write", "put", "insert"];
const NOUNS: [&str; 6] = ["note", "text", "text box", "textbox", "comment", "text widget"];
const LEAD_INS: [&str; 6] = [":", " saying ", " that says ", " reading ", " “", " \""];

/// Says whether the message was such a request.
pub fn follow(drafter: &mut Drafter, message: &str) -> bool {
    let split =
        LEAD_INS.iter().filter_map(|lead_in| message.split_once(lead_in)).min_by_key(|(before, _)| before.len());
    let Some((request, text)) = split else { return false };
    let request = request.to_lowercase();
    let words: Vec<&str> = request
        .split_whitespace()
        .filter(|word| !matches!(*word, "please" | "a" | "some" | "markdown" | "saying"))
        .collect();
    let is_asked = matches!(&words[..], [verb, noun @ ..] if VERBS.contains(verb) && NOUNS.contains(&&*noun.join(" ")));
    let in_use = drafter.draft.dashboard.widgets.first().map(|widget| &widget.query.dataset);
    let dataset = in_use.or(drafter.datasets.first().map(|dataset| &dataset.id)).filter(|_| is_asked);
    let text = text.trim().trim_matches(['"', '“', '”']).to_owned();
    let Some(dataset) = dataset.filter(|_| !text.is_empty()) else { return false };
    let query = Query::new(dataset.clone(), Vec::new(), vec![Measure::row_count()]);
    let widget = unplaced(Kind::Text, query, Style { text, ..Style::default() });
    drafter.add(widget, "You asked for it.".to_owned());
    drafter.explain("The note is shown in your own words. No reviewer checks what it says.");
    true
}
