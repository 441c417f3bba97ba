use std::ops::RangeBounds;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Clause, Dashboard, DatasetId, Dimension, FilterId, Table, Test, Value, Widget, WidgetId};

/// What one viewer has picked. It starts empty, which shows everything, and is never part of the dashboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Selection(pub Vec<Selected>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Selected {
    pub source: Source,
    pub dataset: DatasetId,
    pub clause: Clause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Filter(FilterId),
    /// A click on a mark: it filters the other widgets and highlights in this one.
    Widget(WidgetId),
}

impl Selected {
    /// Whether a filter or a chart of the dashboard picks by this very field.
    pub fn has_control(&self, dashboard: &Dashboard) -> bool {
        let Self { source, dataset, clause } = self;
        match source {
            Source::Filter(id) => dashboard
                .filter(id)
                .is_some_and(|filter| filter.dataset == *dataset && filter.column == clause.field.column()),
            Source::Widget(id) => dashboard.widget(id).is_some_and(|widget| {
                // A drill changes the grain.
                let is_its_field = |first: &Dimension| {
                    let are_periods = [first, &clause.field].iter().all(|by| matches!(by, Dimension::Period { .. }));
                    *first == clause.field || are_periods && first.column() == clause.field.column()
                };
                widget.query.dataset == *dataset && widget.picks_by().is_some_and(is_its_field)
            }),
        }
    }
}

impl Selection {
    /// The clauses that narrow a widget.
    pub fn clauses_for<'a>(&'a self, widget: &'a Widget) -> impl Iterator<Item = &'a Clause> {
        let own = Source::Widget(widget.id.clone());
        self.on(&widget.query.dataset).filter(move |selected| selected.source != own).map(|selected| &selected.clause)
    }

    /// Without what is picked in the widget itself.
    pub(crate) fn made_elsewhere(&self, widget: &Widget) -> Self {
        let own = Source::Widget(widget.id.clone());
        Self(self.0.iter().filter(|selected| selected.source != own).cloned().collect())
    }

    /// The keys of its first dimension that are picked in a widget itself.
    pub fn picked_in(&self, widget: &Widget, table: &Table) -> Vec<Value> {
        let own = Source::Widget(widget.id.clone());
        let is_own = |one: &&Selected| one.source == own && Some(&one.clause.field) == widget.query.dimensions.first();
        match self.0.iter().find(is_own).map(|selected| &selected.clause.test) {
            Some(Test::OneOf(keys)) => keys.clone(),
            Some(Test::Range { from, to }) => {
                let is_inside = |key: &&Value| !key.is_null() && (from.as_ref(), to.as_ref()).contains(*key);
                table.rows.iter().filter_map(|row| row.first()).filter(is_inside).cloned().collect()
            }
            Some(Test::NoneOf(_) | Test::Contains(_) | Test::StartsWith(_) | Test::EndsWith(_)) | None => Vec::new(),
        }
    }

    /// What is picked in one dataset.
    pub fn on<'a>(&'a self, dataset: &'a DatasetId) -> impl Iterator<Item = &'a Selected> {
        self.picks().filter(move |selected| selected.dataset == *dataset)
    }

    /// A list with nothing ticked picks nothing, and so hides nothing.
    pub(crate) fn picks(&self) -> impl Iterator<Item = &Selected> {
        self.0.iter().filter(|selected| !matches!(&selected.clause.test, Test::OneOf(keys) if keys.is_empty()))
    }
}
