//! Follows requests about sections and pages.

use chalkline_spec::{Dashboard, Heading, Kind, Measure, Query, Style, Widget, WidgetId};

use super::drafter::Drafter;
use super::reference;
use crate::builtin::english::message::Message;
use crate::builtin::schema::Refusal;
use crate::builtin::widget::chart::unplaced;
use crate::builtin::widget::grid;

const VERBS: [&str; 7] = ["add", "start", "create", "insert", "make", "put", "move"];
const NAMING: [&str; 5] = ["called", "named", "titled", "headed", "for"];

/// "add a section called Costs above the cost chart", "move the table to a new page called Detail".
pub fn follow(drafter: &mut Drafter, message: &Message) -> Option<Result<(), Refusal>> {
    let (verb, count) = (message.opening(), message.pieces.len());
    let noun = (0..count).find(|index| message.says(*index, &["section", "page", "tab", "heading"]))?;
    let heading = if message.says(noun, &["page", "tab"]) { Heading::Page } else { Heading::Section };
    let lead_in = (verb + 1..noun).find(|index| message.says(*index, &["to", "on", "onto", "into", "in", "under"]));
    let is_small = |range: std::ops::Range<usize>| {
        message
            .part(range)
            .pieces
            .iter()
            .all(|it| it.is_glue() || matches!(&*it.words, "new" | "another" | "second" | "separate" | "own"))
    };
    let is_named_after = message.says(noun + 1, &NAMING)
        || message.text[message.pieces[noun].span.end..].trim_start().starts_with([':', '"', '“']);
    let place = (noun + 1..count).find(|index| message.says(*index, &["above", "before"]));
    let start = lead_in.unwrap_or(verb) + 1;
    let words = match () {
        () if !message.says(verb, &VERBS)
            || start > noun
            || message.says(noun.wrapping_sub(1), &["by", "per", "each"]) =>
        {
            return None;
        }
        () if is_named_after && is_small(start..noun) => {
            message.part(noun + 1 + usize::from(message.says(noun + 1, &NAMING))..place.unwrap_or(count))
        }
        () if place.unwrap_or(count) == noun + 1 => {
            message.part((start..noun).find(|index| !is_small(*index..index + 1)).unwrap_or(noun)..noun)
        }
        () => return None,
    };
    let title = words.typed().trim_matches(['"', '“', '”', '\'', '‘', '’', ':', ' ']);
    let mut attempt = || {
        let moved = lead_in.map(|end| reference::resolve(drafter, &message.part(verb + 1..end))).transpose()?;
        let beneath = place.map(|at| reference::resolve(drafter, &message.from(at + 1))).transpose()?;
        grid::place(&mut drafter.draft.dashboard);
        let is_it = |widget: &&Widget| widget.is_heading() && widget.title.to_lowercase() == title.to_lowercase();
        let id = match drafter.draft.dashboard.widgets.iter().find(is_it) {
            Some(old) => old.id.clone(),
            None => add(drafter, title, heading, &beneath.unwrap_or_default())?,
        };
        for widget in moved.iter().flatten() {
            grid::move_above(&mut drafter.draft.dashboard, widget, |dashboard| end_of(dashboard, &id));
        }
        drafter.explain(&format!("What lies beneath “{title}” belongs to it, as far as the next heading."));
        Ok(())
    };
    Some(attempt())
}

fn add(drafter: &mut Drafter, title: &str, heading: Heading, above: &[WidgetId]) -> Result<WidgetId, Refusal> {
    if title.is_empty() {
        return Err("It needs a name. Say “called” and the name".to_owned());
    }
    let in_use = drafter.draft.dashboard.widgets.first().map(|widget| &widget.query.dataset);
    let dataset =
        in_use.or(drafter.datasets.first().map(|dataset| &dataset.id)).ok_or("No data is loaded. Add a file first")?;
    let (query, style) = (
        Query::new(dataset.clone(), Vec::new(), vec![Measure::row_count()]),
        Style { heading: Some(heading), ..Style::default() },
    );
    let widget = unplaced(Kind::Text, query, style);
    let id = drafter.add(widget, "You asked for it.".to_owned());
    let dashboard = &mut drafter.draft.dashboard;
    dashboard.widget_mut(&id).into_iter().for_each(|widget| widget.title = chalkline_spec::wording::capitalised(title));
    let top = |dashboard: &Dashboard| {
        above.iter().filter_map(|id| Some(dashboard.widget(id)?.layout.y)).min().unwrap_or(dashboard.bottom())
    };
    grid::move_above(dashboard, &id, top);
    Ok(id)
}

/// The first row after what a heading holds. A page holds its sections.
fn end_of(dashboard: &Dashboard, id: &WidgetId) -> u32 {
    let Some(own) = dashboard.widget(id) else { return dashboard.bottom() };
    let ends_it = |other: &&Widget| {
        other.layout.y > own.layout.y && (other.starts_page() || other.is_heading() && !own.starts_page())
    };
    dashboard.widgets.iter().filter(ends_it).map(|other| other.layout.y).min().unwrap_or(dashboard.bottom())
}
