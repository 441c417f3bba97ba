//! The widget that a dialog looks into.

use chalkline_spec::{Clause, WidgetId};
use chrono::NaiveDate;
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Method,
    Table,
    Rows,
}

#[derive(Clone, Copy)]
pub struct Inspection {
    pub is_open: RwSignal<bool>,
    pub view: RwSignal<View>,
    /// A widget, and what narrows its rows to a mark.
    pub subject: RwSignal<Option<(WidgetId, Vec<Clause>)>>,
}

impl Inspection {
    pub fn new() -> Self {
        Self { is_open: RwSignal::new(false), view: RwSignal::new(View::Method), subject: RwSignal::default() }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn open(self, id: WidgetId, view: View, mark: Vec<Clause>) {
        self.subject.set(Some((id, mark)));
        self.view.set(view);
        self.is_open.set(true);
    }
}

/// "Why did it change?", of a widget or of its period that starts on a day.
#[derive(Clone, Copy)]
pub struct Asking {
    pub is_open: RwSignal<bool>,
    pub subject: RwSignal<Option<(WidgetId, Option<NaiveDate>)>>,
}

impl Asking {
    pub fn new() -> Self {
        Self { is_open: RwSignal::new(false), subject: RwSignal::default() }
    }

    pub fn open(self, id: WidgetId, day: Option<NaiveDate>) {
        self.subject.set(Some((id, day)));
        self.is_open.set(true);
    }
}
