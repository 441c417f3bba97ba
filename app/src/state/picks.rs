use chalkline_spec::api::{PrepareRequest, Viewpoint};
use chalkline_spec::{
    Clause, Dashboard, Dimension, Drills, Period, Selected, Selection, Source, Table, Value, Widget, WidgetId,
};
use chrono::NaiveDate;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::session::Session;
use crate::address;

/// What this viewer has picked in filters and charts. The page's address holds a copy.
#[derive(Clone, Copy)]
pub struct Picks {
    made: RwSignal<Vec<Selected>>,
    pub drills: RwSignal<Drills>,
    /// In place of the dashboard's own.
    pub period: RwSignal<Option<Period>>,
    /// Only the picks whose control is still on show, so that nothing filters unseen.
    pub selection: Memo<Selection>,
    pub viewpoint: Memo<Viewpoint>,
    /// The marks that were clicked last, as what picks out their rows.
    pub marked: RwSignal<Option<(WidgetId, Vec<Clause>)>>,
}

impl Picks {
    pub fn new(session: Session) -> Self {
        let linked = address::viewpoint().ok();
        let is_whole =
            |linked: &Viewpoint| linked.selection.0.iter().all(|one| one.has_control(&session.shown.read_untracked()));
        if !linked.as_ref().is_some_and(is_whole) {
            let warning = "This link has filters that no longer fit the dashboard, and they are left out. Check the filters below.";
            session.page_attempt.refusal.set(Some(warning.to_owned()));
        }
        let Viewpoint { selection, drills, period, .. } = linked.unwrap_or_default();
        let (made, drills, period) = (RwSignal::new(selection.0), RwSignal::new(drills), RwSignal::new(period));
        // A period that was just set for everyone must not stay hidden behind this viewer's.
        let own_period = Memo::new(move |_| session.shown.read().period_filter().and_then(|filter| filter.period));
        Effect::watch(move || own_period.get(), move |_, _, _| period.set(None), false);
        let selection = Memo::new(move |_| {
            let shown = session.shown.read();
            Selection(made.read().iter().filter(|selected| selected.has_control(&shown)).cloned().collect())
        });
        // Forgotten for good, or an undo would bring a filter back with its control.
        Effect::new(move |before: Option<Dashboard>| {
            let (kept, shown) = (selection.get().0, session.shown.get());
            if kept.len() != made.read_untracked().len() {
                made.set(kept);
            }
            let periods = |dashboard: &Dashboard, id: &WidgetId| {
                dashboard.widget(id).map(|widget| (widget.finer_grain(), widget.query.dimensions.first().cloned()))
            };
            drills.write().retain(|id, _| {
                let now = periods(&shown, id);
                matches!(now, Some((Some(_), _))) && before.as_ref().is_none_or(|before| periods(before, id) == now)
            });
            shown
        });
        let viewpoint = Memo::new(move |_| Viewpoint {
            plan: session.pending.read().as_ref().map(|pending| pending.hash.clone()),
            selection: selection.get(),
            drills: drills.get(),
            period: period.get(),
        });
        Self { made, drills, period, selection, viewpoint, marked: RwSignal::default() }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn restore(self, Viewpoint { selection, drills, period, .. }: Viewpoint) {
        self.made.set(selection.0);
        self.drills.set(drills);
        self.period.set(period);
        self.marked.set(None);
    }

    /// What picks out the rows of the marks that were clicked last in a widget, or else of those that are picked in it.
    pub fn mark_in(self, widget: &Widget) -> Option<Vec<Clause>> {
        let clicked = self.marked.get().filter(|(id, _)| *id == widget.id).map(|(_, clauses)| clauses);
        let picked =
            || self.clause(&Source::Widget(widget.id.clone())).filter(|it| Some(&it.field) == widget.picks_by());
        clicked.or_else(|| Some(vec![picked()?]))
    }

    /// Lets the server get ready while the pointer is still on its way.
    pub fn expect(self, session: Session, source: Source) {
        let request = PrepareRequest { source, viewpoint: self.viewpoint.get_untracked() };
        // If this fails the pick is only slower.
        spawn_local(async move { drop(session.client().prepare(request).await) });
    }

    pub fn clause(self, source: &Source) -> Option<Clause> {
        let selection = self.selection.read();
        selection.0.iter().find(|selected| selected.source == *source).map(|selected| selected.clause.clone())
    }

    pub fn set(self, selected: Selected) {
        self.clear(&selected.source);
        self.made.write().push(selected);
    }

    pub fn clear(self, source: &Source) {
        self.made.write().retain(|selected| selected.source != *source);
        self.marked.set(None);
    }

    pub fn clear_all(self) {
        self.made.write().clear();
        self.drills.write().clear();
        self.period.set(None);
        self.marked.set(None);
    }

    /// Filters the other widgets by a clause on this one's first dimension.
    pub fn set_in(self, widget: &Widget, clause: Clause) {
        self.set(Selected {
            source: Source::Widget(widget.id.clone()),
            dataset: widget.query.dataset.clone(),
            clause: clause.clone(),
        });
        self.marked.set(Some((widget.id.clone(), vec![clause])));
    }

    /// A click on a mark, which has these keys. It filters by the first, unless that is Other, a single point or of
    /// a column that only this widget has.
    pub fn click(self, (widget, table): &(Widget, Table), keys: &[(usize, Value)], filters: bool, adding: bool) {
        let source = Source::Widget(widget.id.clone());
        let mut behind = widget.behind(keys, table);
        if let Some((field, (_, key))) = widget.picks_by().zip(keys.first()).filter(|_| filters) {
            match self.toggled(widget, field, key, adding) {
                Some(selected) => self.set(selected),
                None => self.clear(&source),
            }
            let Some(picked) = untrack(|| self.clause(&source)) else { return };
            if adding {
                behind = vec![picked];
            }
        }
        self.marked.set(Some((widget.id.clone(), behind)));
    }

    /// What a click that filters by this key would lead to.
    pub fn after_click(self, widget: &Widget, key: &Value, adding: bool) -> Option<Viewpoint> {
        let (mut viewpoint, source) = (self.viewpoint.get_untracked(), Source::Widget(widget.id.clone()));
        viewpoint.selection.0.retain(|selected| selected.source != source);
        viewpoint.selection.0.extend(self.toggled(widget, widget.picks_by()?, key, adding));
        Some(viewpoint)
    }

    pub fn drill_down(self, id: &WidgetId, start: NaiveDate) {
        self.drills.write().entry(id.clone()).or_default().push(start);
        self.marked.set(None);
    }

    pub fn drill_up(self, id: &WidgetId) {
        self.drills.update(|drills| {
            drills.get_mut(id).and_then(Vec::pop);
            drills.retain(|_, path| !path.is_empty());
        });
        self.clear(&Source::Widget(id.clone()));
    }

    /// The keys that are picked in a widget once this one is picked or let go. Unless `adding`, it replaces the others.
    fn toggled(self, widget: &Widget, field: &Dimension, key: &Value, adding: bool) -> Option<Selected> {
        let source = Source::Widget(widget.id.clone());
        let clause = untrack(|| self.clause(&source)).filter(|clause| clause.field == *field);
        let mut keys = clause.and_then(|clause| clause.test.listed().map(<[_]>::to_vec)).unwrap_or_default();
        if keys.contains(key) && (adding || keys.len() == 1) {
            keys.retain(|other| other != key);
        } else {
            keys.retain(|_| adding);
            keys.push(key.clone());
            keys.sort();
        }
        let dataset = widget.query.dataset.clone();
        (!keys.is_empty()).then(|| Selected { source, dataset, clause: Clause::one_of(field.clone(), keys) })
    }
}
