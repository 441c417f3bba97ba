//! A draft that an outside agent builds up. A step passes the gate before it is kept, or changes nothing.

use chalkline_spec::{Dashboard, DefinitionKey, Operation, ReadAs, Sharing, WidgetId, apply};

use super::values::Matches;
use super::{Control, Proposal, Veil};
use crate::builtin::{self, Drafter};
use crate::drafts::gate;
use crate::{Brief, BuiltInPlanner, Draft, Inspector, Planner};

#[derive(Clone)]
pub(crate) struct DraftBuilder<'a> {
    pub brief: Brief<'a>,
    pub draft: Draft,
    /// On the data as the draft's model makes it. It reports nothing.
    pub inspector: Inspector,
    pub veil: Veil,
    pub matches: Matches,
    /// Who can say what a guessed value means. A program has none: it sees the values, and must spell them.
    pub(super) person: Option<Inspector>,
    /// The built-in planner's readings, with the widgets that it made from them.
    pub(super) readings: Vec<(Vec<WidgetId>, Vec<ReadAs>)>,
}

impl<'a> DraftBuilder<'a> {
    pub fn new(brief: Brief<'a>, inspector: &Inspector) -> Self {
        Self {
            draft: Draft { dashboard: brief.dashboard.clone(), ..Draft::default() },
            brief,
            inspector: inspector.quiet(),
            veil: Veil::default(),
            matches: Matches::default(),
            person: None,
            readings: Vec::new(),
        }
    }

    pub fn for_a_model(brief: Brief<'a>, inspector: &Inspector, sharing: Sharing) -> Self {
        let veil = Veil::over(brief.dashboard, inspector.catalog(), brief.messages(), sharing);
        Self { veil, person: Some(inspector.clone()), ..Self::new(brief, inspector) }
    }

    /// Says what is wrong with each part that it did not keep.
    pub async fn follow(&mut self, proposal: &Proposal) -> Vec<String> {
        let Proposal { use_draft, define, widgets, filters, controls, page, remove, not_done, mends_unmet: _ } =
            proposal;
        let mut errors = Vec::new();
        if *use_draft == Some(true) {
            match self.draft_by_rules(self.brief.text).await {
                Ok(Draft { unmet, offers, .. }) => (errors, self.draft.offers) = (unmet, offers),
                Err(error) => errors.push(error),
            }
        }
        // Last, since a widget that is changed here may be what still needs one.
        let (undefined, removed): (Vec<&String>, Vec<&String>) =
            remove.iter().filter(|id| !id.is_empty()).partition(|id| self.is_definition(id));
        for id in removed {
            errors.extend(self.remove(id).await.err());
        }
        if let Some(definitions) = define {
            errors.extend(self.define(definitions).await.err());
        }
        for (step, number) in widgets.iter().zip(1..) {
            errors.extend(self.set_widget(step).await.err().map(|error| format!("Widget {number}: {error}")));
        }
        for control in filters.iter().map(|column| Control::on(column)).chain(controls.iter().cloned()) {
            errors.extend(self.add_filter(&control).await.err());
        }
        if let Some(page) = page {
            errors.extend(self.set_page(page).await.err());
        }
        for id in undefined {
            errors.extend(self.remove(id).await.err());
        }
        for part in not_done {
            match self.check_words(part) {
                Ok(()) => self.draft.unmet.push(part.clone()),
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    /// With how it was read, and what its values were taken for.
    pub async fn finish(mut self) -> Draft {
        self.draft.read_as = self.read_as().await;
        self.tell_of_values();
        let changed: Vec<_> = super::reading::changed(&self.draft.dashboard, self.brief.dashboard).cloned().collect();
        for widget in changed.iter().filter(|_| !self.veil.is_lifted()) {
            let finding = self.vain_search(&widget.query).await;
            self.draft.unmet.extend(finding.ok().flatten());
        }
        self.draft
    }

    fn next_brief<'b>(&'b self, text: &'b str) -> Brief<'b> {
        let dashboard = &self.draft.dashboard;
        Brief { text, dashboard, ids: self.brief.ids.and_after(dashboard), ..self.brief.clone() }
    }

    /// For the changes that the built-in planner knows how to make.
    pub(super) fn drafter(&self) -> Drafter<'_> {
        Drafter::new(&self.next_brief(self.brief.text), self.inspector.datasets(), Vec::new())
    }

    pub(super) async fn keep(&mut self, later: Draft) -> Result<(), String> {
        let admitted = gate::admit(later, &self.draft.dashboard, &self.inspector).await;
        let later = admitted.map_err(|error| self.told(&error.0))?;
        if let Some(why) = later.unmet.first() {
            return Err(self.told(why));
        }
        self.inspector = self.inspector.under(&later.dashboard.model).await;
        self.veil.cover(&later.dashboard, self.inspector.catalog());
        self.draft = std::mem::take(&mut self.draft).followed_by(later);
        let Draft { asks, dashboard, .. } = &mut self.draft;
        asks.retain(|ask| ask.need.is_met_by(dashboard));
        Ok(())
    }

    pub(super) async fn keep_dashboard(&mut self, dashboard: Dashboard) -> Result<(), String> {
        self.keep(Draft { dashboard, ..Draft::default() }).await
    }

    /// Chalkline's words about the data, as far as the agent may hear them.
    pub fn told(&self, text: &str) -> String {
        self.veil.without_cells(text, self.inspector.catalog())
    }

    /// Has the built-in planner follow some words. Gives back its `unmet` parts and its `offers` for them.
    pub async fn draft_by_rules(&mut self, text: &str) -> Result<Draft, String> {
        let drafted = BuiltInPlanner.draft(self.next_brief(text), &self.inspector).await;
        let mut later = drafted.map_err(|error| self.told(&error.0))?;
        // Its guesses stay as assumptions. Changing one would mean asking the model all over again.
        later.choices.clear();
        let (unmet, offers) = (std::mem::take(&mut later.unmet), std::mem::take(&mut later.offers));
        let mut readings = std::mem::take(&mut later.read_as);
        // An alternative is sent in place of the person's whole message.
        for phrase in readings.iter_mut().flat_map(|it| &mut it.phrases).filter(|_| text != self.brief.text) {
            phrase.alternatives.clear();
        }
        let made = super::reading::changed(&later.dashboard, &self.draft.dashboard).map(|it| it.id.clone()).collect();
        self.keep(later).await?;
        self.readings.push((made, readings));
        Ok(Draft { unmet, offers, ..Draft::default() })
    }

    /// By its own id, or by the id or the position of the step that builds it.
    pub(super) fn widget_id(&self, name: &str) -> Result<WidgetId, String> {
        let steps = self.brief.revising.iter().flat_map(|plan| plan.numbered());
        let planned: Vec<WidgetId> = steps
            .filter(|(position, step)| position == name || step.id.0 == name)
            .flat_map(|(_, step)| step.widgets())
            .collect();
        let id = if let [only] = &planned[..] { only.clone() } else { name.into() };
        let known = || self.draft.dashboard.widgets.iter().map(|widget| &widget.id.0).collect::<Vec<_>>();
        self.draft
            .dashboard
            .widget(&id)
            .map(|_| id.clone())
            .ok_or_else(|| format!("{name:?} names no single widget. The widgets are {:?}.", known()))
    }

    fn is_definition(&self, id: &str) -> bool {
        self.draft.dashboard.model.get(&id.into()).is_some()
    }

    pub async fn remove(&mut self, name: &str) -> Result<(), String> {
        if self.is_definition(name) {
            let removal = Operation::Undefine { key: DefinitionKey::from(name) };
            return self.remodel(apply(&self.draft.dashboard, &removal).map_err(|error| error.to_string())?).await;
        }
        let mut dashboard: Dashboard = self.draft.dashboard.clone();
        dashboard.filters.retain(|filter| filter.id.0 != name);
        if dashboard == self.draft.dashboard {
            builtin::remove_from_grid(&mut dashboard, &self.widget_id(name)?);
        }
        self.keep_dashboard(dashboard).await
    }
}
