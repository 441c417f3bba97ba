//! Says how an outside agent's plan reads the request, in the phrases that the built-in planner uses.

use chalkline_spec::wording::{capitalised, listed};
use chalkline_spec::{Dashboard, Dimension, Kind, Phrase, Query, ReadAs, Widget};

use super::{DraftBuilder, widget_as_asked};
use crate::{Brief, BuiltInPlanner, Planner};

/// The widgets whose numbers are not as they were.
pub(super) fn changed<'a>(after: &'a Dashboard, before: &'a Dashboard) -> impl Iterator<Item = &'a Widget> {
    after
        .widgets
        .iter()
        .filter(|new| before.widget(&new.id).is_none_or(|old| (old.kind, &old.query) != (new.kind, &new.query)))
}

impl DraftBuilder<'_> {
    pub(super) async fn read_as(&self) -> Vec<ReadAs> {
        let widgets: Vec<&Widget> = changed(&self.draft.dashboard, self.brief.dashboard).collect();
        let stands = |made: &[_]| made.is_empty() || widgets.iter().any(|widget| made.contains(&widget.id));
        let by_rules = self.readings.iter().filter(|(made, _)| stands(made));
        let mut all: Vec<ReadAs> = by_rules.flat_map(|(_, readings)| readings.clone()).collect();
        let is_own = |widget: &&&Widget| {
            widget.kind != Kind::Text && !self.readings.iter().any(|(made, _)| made.contains(&widget.id))
        };
        let own: Vec<&Widget> = widgets.iter().filter(is_own).copied().collect();
        // An alternative takes the place of the whole message, and would lose the rest of the plan.
        for phrase in
            all.iter_mut().flat_map(|it| &mut it.phrases).filter(|_| !own.is_empty() || self.readings.len() > 1)
        {
            phrase.alternatives.clear();
        }
        for widget in own {
            let asked = widget_as_asked(widget, self.inspector.catalog());
            let is_whole_plan = self.person.is_some() && self.is_only_addition(widget);
            let read_back = if is_whole_plan { self.read_back(widget, &asked.describe()).await } else { None };
            let mut reading = read_back.unwrap_or_else(|| phrases(&asked));
            for phrase in &mut reading.phrases {
                phrase.is_guess = self.matches.guessed().any(|value| phrase.text.contains(value));
            }
            all.push(reading);
        }
        all
    }

    fn is_only_addition(&self, widget: &Widget) -> bool {
        let (before, after) = (self.brief.dashboard, &self.draft.dashboard);
        before.widget(&widget.id).is_none()
            && changed(after, before).count() == 1
            && after.widgets.len() == before.widgets.len() + 1
            && (&after.model, &after.filters) == (&before.model, &before.filters)
    }

    /// The built-in planner's phrases, with their menus, if it makes the same widget from its description.
    async fn read_back(&self, widget: &Widget, description: &str) -> Option<ReadAs> {
        let dashboard = &Dashboard { model: self.draft.dashboard.model.clone(), ..Dashboard::default() };
        for text in [description, &format!("{description}, as a {}", widget.kind.noun())] {
            let brief = Brief { text, dashboard, revising: None, focus: None, ..self.brief.clone() };
            let mut draft = BuiltInPlanner.draft(brief, &self.inspector).await.ok()?;
            if matches!(&draft.dashboard.widgets[..], [only] if only.means_the_same(widget)) {
                return draft.read_as.pop();
            }
        }
        None
    }
}

fn phrases(widget @ Widget { query, .. }: &Widget) -> ReadAs {
    let shown = Query::new(query.dataset.clone(), Vec::new(), query.measures.clone());
    let texts: Vec<String> = if widget.describe() == query.describe() {
        let grouped = Query { dimensions: query.dimensions.clone(), ..shown }.describe();
        let by = query.dimensions.iter().map(|by| format!("by {}", by.describe()));
        let keys = format!(" by {}", listed(query.dimensions.iter().map(Dimension::describe), "and"));
        let measured = grouped.strip_suffix(&keys).unwrap_or(&grouped);
        let kept = Query { filters: Vec::new(), ..query.clone() }.describe();
        let kept = kept.strip_prefix(&grouped).and_then(|rest| rest.strip_prefix(", ")).map(str::to_owned);
        let only = query.filters.iter().map(|condition| format!("where {}", condition.describe()));
        [capitalised(measured)].into_iter().chain(by).chain(only).chain(kept).collect()
    } else {
        vec![widget.caption()]
    };
    ReadAs {
        phrases: texts.into_iter().map(|text| Phrase { text, is_guess: false, alternatives: Vec::new() }).collect(),
    }
}
