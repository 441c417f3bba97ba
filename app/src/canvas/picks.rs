use chalkline_spec::{Clause, Dashboard, DatasetId, Dimension, Selected, Selection, Source, Test, Value};
use leptos::prelude::*;

use crate::session::Session;

/// What this viewer has picked in filters and charts.
#[derive(Clone, Copy)]
pub struct Picks {
    made: RwSignal<Vec<Selected>>,
    /// Only the picks whose control is still on show, so that nothing filters unseen.
    pub selection: Memo<Selection>,
}

impl Picks {
    pub fn new(session: Session) -> Self {
        let made = RwSignal::<Vec<Selected>>::default();
        let selection = Memo::new(move |_| {
            let shown = session.shown.read();
            Selection(made.read().iter().filter(|selected| has_control(&shown, selected)).cloned().collect())
        });
        // Forgotten for good, or an undo would bring a filter back with its control.
        Effect::new(move || {
            let kept = selection.get().0;
            if kept.len() != made.read_untracked().len() {
                made.set(kept);
            }
        });
        Self { made, selection }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn clause(self, source: &Source) -> Option<Clause> {
        let selection = self.selection.read();
        selection.0.iter().find(|selected| selected.source == *source).map(|selected| selected.clause.clone())
    }

    pub fn keys(self, source: &Source) -> Vec<Value> {
        match self.clause(source).map(|clause| clause.test) {
            Some(Test::OneOf(keys)) => keys,
            Some(Test::NoneOf(_) | Test::Range { .. }) | None => Vec::new(),
        }
    }

    pub fn set(self, selected: Selected) {
        self.clear(&selected.source);
        self.made.write().push(selected);
    }

    pub fn clear(self, source: &Source) {
        self.made.write().retain(|selected| selected.source != *source);
    }

    pub fn clear_all(self) {
        self.made.write().clear();
    }

    /// Picks a key or lets it go. Unless `adding`, it takes the place of the source's other keys.
    pub fn toggle(self, source: Source, dataset: DatasetId, field: Dimension, key: Value, adding: bool) {
        let mut keys = untrack(|| self.keys(&source));
        if keys.contains(&key) && (adding || keys.len() == 1) {
            keys.retain(|other| *other != key);
        } else {
            keys.retain(|_| adding);
            keys.push(key);
            keys.sort();
        }
        if keys.is_empty() {
            self.clear(&source);
        } else {
            self.set(Selected { source, dataset, clause: Clause::one_of(field, keys) });
        }
    }
}

fn has_control(dashboard: &Dashboard, Selected { source, dataset, clause }: &Selected) -> bool {
    match source {
        Source::Filter(id) => dashboard
            .filter(id)
            .is_some_and(|filter| filter.dataset == *dataset && filter.column == clause.field.column()),
        Source::Widget(id) => dashboard.widget(id).is_some_and(|widget| {
            widget.query.dataset == *dataset && widget.query.dimensions.first() == Some(&clause.field)
        }),
    }
}
