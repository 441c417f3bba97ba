//! Finds the widgets that a change is for, and applies it.

use chalkline_spec::{Ask, Dataset, Kind, Need, Widget, WidgetId, wording};

use super::drafter::Drafter;
use super::reference;
use crate::builtin::english::cue::Cue;
use crate::builtin::english::message::Message;
use crate::builtin::schema::Refusal;
use crate::builtin::widget::amend::Amendment;
use crate::builtin::widget::outline::{Look, Outline};
use crate::builtin::widget::{chart, moving};

/// The widgets that hold what is going out.
pub fn concerned(drafter: &Drafter, message: &Message, amendment: &Amendment) -> Result<Vec<WidgetId>, Refusal> {
    let (new, old) = (amendment.incoming, amendment.outgoing);
    let mut found: Vec<&Widget> =
        drafter.draft.dashboard.widgets.iter().filter(|widget| amendment.concerns(widget)).collect();
    // In "margin by category, not profit", the part that stays says which chart is meant.
    let shares_rest = |widget: &&Widget| match old.measures.is_empty() {
        true => new
            .measures
            .iter()
            .all(|measure| widget.query.measures.first().is_some_and(|own| own.calculation == measure.calculation)),
        false => new.groupings.iter().all(|grouping| widget.query.dimensions.contains(grouping)),
    };
    let is_whole = !new.measures.is_empty() && !new.groupings.is_empty();
    if found.iter().any(shares_rest) {
        found.retain(shares_rest);
    } else if is_whole {
        found.retain(|widget| !matches!(widget.kind, Kind::Kpi | Kind::Table));
    }
    let found: Vec<WidgetId> = found.into_iter().map(|widget| widget.id.clone()).collect();
    if found.is_empty() {
        return Err("No chart shows that, so there is nothing to replace. Ask for the new chart alone".to_owned());
    }
    let is_everywhere = is_for_all(message);
    let is_focused = drafter.focus.as_ref().is_some_and(|focus| found.contains(focus));
    let targets = if is_everywhere || !(is_whole || is_focused || message.has(Cue::It)) {
        found
    } else {
        reference::the_one(drafter, found)?
    };
    Ok(targets)
}

/// The widgets that a change is for when it names none.
pub fn implied(
    drafter: &Drafter,
    message: &Message,
    dataset: &Dataset,
    outline: &Outline,
) -> Result<Vec<WidgetId>, Refusal> {
    let those = |test: &dyn Fn(&Widget) -> bool| -> Vec<WidgetId> {
        drafter.draft.dashboard.widgets.iter().filter(|widget| test(widget)).map(|widget| widget.id.clone()).collect()
    };
    let only_narrows = !outline.filters.is_empty()
        && outline.groupings.is_empty()
        && outline.measures.is_empty()
        && outline.look == Look::default();
    let is_everywhere = is_for_all(message) || message.has(Cue::Dashboard);
    if only_narrows && (is_everywhere || drafter.focus.is_none()) {
        return Ok(those(&|widget| widget.query.dataset == dataset.id));
    }
    let is_time = |dimension| chart::is_time(dataset, dimension);
    let likely = match () {
        () if outline.groupings.iter().any(is_time) => {
            those(&|widget| widget.query.dimensions.iter().any(|by| chart::is_time(dataset, by)))
        }
        () if outline.look.limit.is_some() && drafter.focus.is_none() => those(&|Widget { query, .. }| {
            query.limit.is_some() || query.top.is_some() || query.among.iter().any(|among| among.top.is_some())
        }),
        () if drafter.focus.is_none() => those(&|widget| widget.kind != Kind::Kpi),
        () => Vec::new(),
    };
    if is_everywhere && !likely.is_empty() {
        return Ok(likely);
    }
    reference::the_one(drafter, if likely.is_empty() { those(&|_| true) } else { likely })
}

fn is_for_all(message: &Message) -> bool {
    let is_all = |index: usize| {
        message.says(index, &["everything", "everywhere", "every chart", "each chart"])
            || message.says(index, &["all"])
                && message
                    .from(index + 1)
                    .pieces
                    .iter()
                    .take(3)
                    .all(|piece| piece.is_chart_noun() || piece.is_glue() || piece.is_joint())
    };
    (0..message.pieces.len()).any(is_all)
}

pub fn apply(drafter: &mut Drafter, targets: &[WidgetId], amendment: &Amendment, words: &str) -> Result<(), Refusal> {
    let (dataset, incoming) = (amendment.dataset, amendment.incoming);
    let mut changed = Vec::new();
    for id in targets {
        let Some(old) = drafter.draft.dashboard.widget(id).cloned() else { continue };
        if old.kind == Kind::Text {
            drafter.assume([format!("“{}” is a text box, so it stays as it is. Its menu has an editor.", old.title)]);
            continue;
        }
        let (new, doubts) = amendment.apply(&moving::moved(drafter.datasets, &old, dataset)?)?;
        let is_twin = |other: &&Widget| other.id != *id && other.kind == new.kind && other.query == new.query;
        if let Some(twin) = drafter.draft.dashboard.widgets.iter().find(is_twin).filter(|_| targets.len() > 1) {
            drafter.assume([format!("“{}” stays as it is, because “{}” is already there.", old.title, twin.title)]);
            continue;
        }
        drafter.assume(doubts);
        drafter.asks.insert(id.clone(), ask(words, incoming, &new));
        drafter.change(&old, new, format!("You asked: “{words}”."));
        changed.push(format!("“{}”", old.title));
    }
    if !changed.is_empty() {
        let changed = wording::listed(changed, "and");
        drafter.explain(&format!("“{words}” applies to {changed}."));
        if targets.len() > 1 {
            drafter.assume([format!("“{words}” is applied to {changed}.")]);
        }
    }
    drafter.focus = targets.first().filter(|_| targets.len() == 1).cloned();
    Ok(())
}

pub fn ask(words: &str, outline: &Outline, widget: &Widget) -> Ask {
    // A histogram of categories is drawn as bars, and the plan says so.
    let kind = outline.look.kind.filter(|kind| *kind != Kind::Histogram || widget.kind == Kind::Histogram);
    Ask { words: words.to_owned(), need: Need::Widget { columns: outline.columns(), kind } }
}
