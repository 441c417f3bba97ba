//! A draft that an outside agent builds up. A step passes the gate before it is kept, or changes nothing.

use chalkline_spec::{Ask, Dashboard, Kind, Need, Query, RowValue, Widget, WidgetId};

use super::numbers::{column, dataset};
use super::{Proposal, WidgetStep};
use crate::builtin::{self, Bench, Look};
use crate::contents::Contents;
use crate::{Brief, BuiltInPlanner, Draft, Inspector, Planner, gate};

pub(crate) struct Workbench<'a> {
    pub brief: Brief<'a>,
    pub draft: Draft,
    /// On the data as the draft's model makes it. It reports nothing.
    pub inspector: Inspector,
}

impl<'a> Workbench<'a> {
    pub fn new(brief: Brief<'a>, inspector: &Inspector) -> Self {
        Self {
            draft: Draft { dashboard: brief.dashboard.clone(), ..Draft::default() },
            brief,
            inspector: inspector.quiet(),
        }
    }

    /// Says what is wrong with each part that it did not keep.
    pub async fn follow(&mut self, proposal: &Proposal) -> Vec<String> {
        let mut errors = Vec::new();
        if proposal.use_draft {
            errors.extend(self.draft_by_rules(self.brief.text).await.unwrap_or_else(|error| vec![error]));
        }
        for id in proposal.remove.iter().filter(|id| !id.is_empty()) {
            errors.extend(self.remove(id).await.err());
        }
        for (step, number) in proposal.widgets.iter().zip(1..) {
            errors.extend(self.set_widget(step).await.err().map(|error| format!("Widget {number}: {error}")));
        }
        for name in &proposal.filters {
            errors.extend(self.add_filter(None, name).await.err());
        }
        for part in &proposal.not_done {
            match self.check_words(part) {
                Ok(()) => self.draft.unmet.push(part.clone()),
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    fn next_brief<'b>(&'b self, text: &'b str) -> Brief<'b> {
        let dashboard = &self.draft.dashboard;
        Brief { text, dashboard, ids: self.brief.ids.and_after(dashboard), ..self.brief.clone() }
    }

    async fn keep(&mut self, later: Draft) -> Result<(), String> {
        let later = gate::admit(later, &self.draft.dashboard, &self.inspector).await.map_err(|error| error.0)?;
        if let Some(why) = later.unmet.first() {
            return Err(why.clone());
        }
        self.inspector = self.inspector.under(&later.dashboard.model).await;
        self.draft = std::mem::take(&mut self.draft).followed_by(later);
        let Draft { asks, dashboard, .. } = &mut self.draft;
        asks.retain(|ask| ask.need.is_met_by(dashboard));
        Ok(())
    }

    /// Has the built-in planner follow some words. Returns the parts that it could not.
    pub async fn draft_by_rules(&mut self, text: &str) -> Result<Vec<String>, String> {
        let mut later = BuiltInPlanner.draft(self.next_brief(text), &self.inspector).await.map_err(|error| error.0)?;
        // Its guesses stay as assumptions. Changing one would mean asking the model all over again.
        later.choices.clear();
        let unmet = std::mem::take(&mut later.unmet);
        self.keep(later).await.map(|()| unmet)
    }

    /// By its own id, or by the id or the position of the step that builds it.
    fn widget_id(&self, name: &str) -> Result<WidgetId, String> {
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

    pub async fn set_widget(&mut self, step: &WidgetStep) -> Result<WidgetId, String> {
        step.numbers.check_arguments()?;
        step.title.iter().chain(&step.reason).try_for_each(|text| self.check_words(text))?;
        let id = step.step.as_deref().filter(|name| !name.is_empty()).map(|name| self.widget_id(name)).transpose()?;
        let old = id.and_then(|id| self.draft.dashboard.widget(&id).cloned());
        let catalog = self.inspector.catalog();
        let own =
            old.as_ref().filter(|_| step.numbers.dataset.is_none()).and_then(|old| catalog.dataset(&old.query.dataset));
        let data = own.map_or_else(|| dataset(catalog, step.numbers.dataset.as_deref()), Ok)?;
        if step.kind == Some(Kind::Text) || old.as_ref().is_some_and(|old| old.kind == Kind::Text) {
            return Err("A text box holds a person's own words. They can add or edit one by hand.".to_owned());
        }
        let look = Look { kind: step.kind, stacked: step.stacked, ..Look::default() };
        let (mut new, doubts) =
            step.numbers.widget(catalog, data, old.as_ref().filter(|old| old.query.dataset == data.id), look)?;
        self.check_columns(&new.query, old.as_ref())?;
        if let Some(old) = old.as_ref().filter(|old| old.means_the_same(&new) && step.stacked.is_none()) {
            new.style = old.style.clone();
        }
        let twin = self.draft.dashboard.widgets.iter().find(|other| {
            old.is_none()
                && other.query.order == new.query.order
                && other.means_the_same(&Widget { comparison: other.comparison.clone(), ..new.clone() })
        });
        if let Some(twin) = twin {
            return Ok(twin.id.clone());
        }

        let brief = self.next_brief(self.brief.text);
        let mut bench = Bench::new(&brief, &catalog.datasets, Vec::new());
        let reason = step.reason.clone().unwrap_or_else(|| "It was proposed for your request.".to_owned());
        let need = Need::Widget { columns: new.fields().into_iter().map(str::to_owned).collect(), kind: None };
        let id = match &old {
            Some(old) => {
                bench.change(old, new, reason);
                old.id.clone()
            }
            None => bench.add(new, reason),
        };
        if let Some((widget, title)) =
            bench.draft.dashboard.widget_mut(&id).zip(step.title.as_ref().filter(|title| !title.trim().is_empty()))
        {
            widget.title.clone_from(title);
        }
        bench.assume(doubts);
        bench.draft.asks.push(Ask { words: self.brief.text.to_owned(), need });
        let later = bench.finish();
        self.keep(later).await.map(|()| id)
    }

    pub async fn add_filter(&mut self, dataset_name: Option<&str>, name: &str) -> Result<(), String> {
        let catalog = self.inspector.catalog();
        let holder = catalog.datasets.iter().find(|dataset| dataset_name.is_none() && dataset.column(name).is_some());
        let data = holder.map_or_else(|| dataset(catalog, dataset_name), Ok)?;
        let brief = self.next_brief(self.brief.text);
        let mut bench = Bench::new(&brief, &catalog.datasets, Vec::new());
        bench.add_filter(data, column(data, name)?);
        let later = bench.finish();
        self.keep(later).await
    }

    pub async fn remove(&mut self, name: &str) -> Result<(), String> {
        let mut dashboard: Dashboard = self.draft.dashboard.clone();
        dashboard.filters.retain(|filter| filter.id.0 != name);
        if dashboard == self.draft.dashboard {
            builtin::remove_from_grid(&mut dashboard, &self.widget_id(name)?);
        }
        self.keep(Draft { dashboard, ..Draft::default() }).await
    }

    /// The names and labels of worked-out columns are shown, so their only figures may be those of their conditions.
    fn check_columns(&self, query: &Query, old: Option<&Widget>) -> Result<(), String> {
        if old.is_some_and(|old| old.query.columns == query.columns) {
            return Ok(());
        }
        let contents = Contents::of(query);
        let tests = contents.conditions.iter().map(|(_, condition)| condition.describe());
        let constants = contents.values.iter().filter(|(_, it)| matches!(it, RowValue::Number(_) | RowValue::Date(_)));
        let defined = tests.chain(constants.map(|(_, value)| value.describe())).collect::<Vec<_>>().join(" ");
        let labels = contents.values.iter().filter_map(|(_, it)| it.text());
        query
            .columns
            .iter()
            .map(|it| it.name.as_str())
            .chain(labels)
            .try_for_each(|text| self.check_figures(text, &defined))
    }

    /// Refuses words that hold a figure of their author's own. One from the request, a name or a widget's definition may be repeated.
    pub fn check_words(&self, text: &str) -> Result<(), String> {
        self.check_figures(text, "")
    }

    fn check_figures(&self, text: &str, defined: &str) -> Result<(), String> {
        let figures = |text: &str| -> Vec<String> {
            let runs = text.split(|letter: char| !letter.is_numeric() && letter != '.' && letter != ',');
            runs.map(|run| run.trim_matches(['.', ',']).replace(',', "")).filter(|run| !run.is_empty()).collect()
        };
        let earlier = self.brief.revising.iter().flat_map(|plan| plan.feedback.iter().chain([&plan.request])).cloned();
        let names = self
            .inspector
            .datasets()
            .iter()
            .flat_map(|dataset| dataset.all_columns().map(|column| &column.name).chain([&dataset.name]))
            .cloned();
        let sources = earlier
            .chain(names)
            .chain(self.draft.dashboard.widgets.iter().map(Widget::describe))
            .chain([self.brief.text, defined].map(str::to_owned));
        let known: Vec<String> = sources.flat_map(|source| figures(&source)).collect();
        match figures(text).into_iter().find(|figure| !known.contains(figure)) {
            Some(figure) => Err(format!(
                "Leave the figure {figure} out of your words. Only Chalkline states numbers, from queries that it has checked."
            )),
            None => Ok(()),
        }
    }
}
