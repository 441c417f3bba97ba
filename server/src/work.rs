//! A dashboard with its review marks: what an undo puts back.

use chalkline_agents::{Ending, guess_holds, lineage};
use chalkline_spec::{
    Catalog, Dashboard, DatasetId, Definition, Guess, Kept, Layout, Mark, Operation, Plan, Query, Review, Widget,
    WidgetId,
};
use serde::{Deserialize, Serialize};

use crate::stock::digest;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Work {
    pub dashboard: Dashboard,
    pub review: Option<Review>,
    /// One for each widget that the review saw. It matches only that very widget on those very rows.
    marks: Vec<String>,
    pub kept: Vec<Kept>,
    pub focus: Option<WidgetId>,
    /// Each with its widget's query as that was built.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guesses: Vec<(Guess, Query)>,
}

impl Work {
    /// Of a plan that has just run.
    pub fn note_guesses(&mut self, plan: &Plan) {
        let kept = self.guesses_on(&self.dashboard, Some(plan));
        let with_query = |guess: Guess| Some((guess.clone(), self.dashboard.widget(&guess.widget)?.query.clone()));
        self.guesses = kept.into_iter().filter_map(with_query).collect();
    }

    /// Those that bear on `shown`, which is the dashboard as it is built or as `plan` leaves it.
    pub fn guesses_on(&self, shown: &Dashboard, plan: Option<&Plan>) -> Vec<Guess> {
        let planned = plan.map_or(&[][..], |plan| &plan.guesses);
        // A new widget may have the id of one that is gone.
        let is_added = |id: &WidgetId| {
            let mut operations = plan.into_iter().flat_map(Plan::operations);
            operations.any(|operation| matches!(operation, Operation::AddWidget { widget } if widget.id == *id))
        };
        let holds = |(guess, then): &&(Guess, Query)| {
            let is_same = shown.widget(&guess.widget).is_some_and(|now| guess_holds(guess, then, &now.query));
            is_same && !is_added(&guess.widget) && !planned.contains(guess)
        };
        self.guesses.iter().filter(holds).map(|(guess, _)| guess).chain(planned).cloned().collect()
    }

    pub fn note_review(&mut self, ending: &Ending, catalog: &Catalog) {
        if let Some((review, widgets)) = &ending.review {
            self.marks = widgets.iter().map(|widget| mark(widget, catalog)).collect();
            self.review = Some(review.clone());
        }
    }

    pub fn still_reviewed(&self, catalog: &Catalog) -> Vec<WidgetId> {
        let is_as_seen = |widget: &&Widget| self.marks.contains(&mark(widget, catalog));
        self.dashboard.widgets.iter().filter(is_as_seen).map(|widget| widget.id.clone()).collect()
    }

    /// Those of [`Self::still_reviewed`] that passed every check.
    pub fn still_checked(&self, catalog: &Catalog) -> Vec<WidgetId> {
        let is_clear = |id: &WidgetId| self.review.as_ref().is_some_and(|review| review.mark(id) == Mark::Checked);
        self.still_reviewed(catalog).into_iter().filter(is_clear).collect()
    }

    /// Removes every widget, filter and definition that draws on a dataset.
    pub fn erase(&mut self, dataset: &DatasetId, catalog: &Catalog) {
        let Dashboard { widgets, filters, model, .. } = &mut self.dashboard;
        let before = model.clone();
        let is_apart = |read: Vec<DatasetId>| !lineage(read, &before).contains(dataset);
        widgets.retain(|widget| is_apart(catalog.datasets_read(&widget.query)));
        self.guesses.retain(|(_, query)| is_apart(catalog.datasets_read(query)));
        filters.retain(|filter| {
            let origin = catalog.dataset(&filter.dataset).and_then(|held| held.origin(&filter.column));
            is_apart([&filter.dataset].into_iter().chain(origin.map(|(id, _)| id)).cloned().collect())
        });
        model.0.retain(|definition| {
            let other = if let Definition::Relationship { relationship, .. } = definition {
                Some(&relationship.to)
            } else {
                None
            };
            is_apart(definition.dataset().into_iter().chain(other).cloned().collect())
        });
    }

    /// A choice was about the widget as it was. One that an undo has just brought back comes with its widget.
    pub fn forget_outdated_choices(&mut self, before: &Self) {
        let is_unchanged = |id: &WidgetId| {
            let both = self.dashboard.widget(id).zip(before.dashboard.widget(id));
            both.is_some_and(|(now, then)| now.means_the_same(then) && now.title == then.title)
        };
        self.kept.retain(|kept| !before.kept.contains(kept) || is_unchanged(&kept.widget));
    }
}

fn mark(widget: &Widget, catalog: &Catalog) -> String {
    let anywhere = Widget { layout: Layout { x: 0, y: 0, ..widget.layout }, ..widget.clone() };
    let own = catalog.dataset(&widget.query.dataset);
    let read = catalog.datasets_read(&widget.query);
    let rows: Vec<_> = read
        .iter()
        .map(|id| (catalog.dataset(id).map(|dataset| &dataset.version), own.and_then(|own| own.path_to(id))))
        .collect();
    let columns = own.into_iter().flat_map(|own| own.all_columns());
    let choices: Vec<_> =
        columns.map(|column| column.meaning.choices()).filter(|it| *it != (None, None, None)).collect();
    // Marks from before there were such choices still hold.
    if choices.is_empty() { digest(&(anywhere, rows)) } else { digest(&(anywhere, rows, choices)) }
}
