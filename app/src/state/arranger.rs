//! Moves and resizes widgets, by pointer or by keyboard. The grid shows the outcome before anything is saved.

use chalkline_spec::{GRID_COLUMNS, GRID_GAP_PX, GRID_ROW_PX, Layout, Operation, Placement, WidgetId};
use leptos::html;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, PointerEvent};

use super::session::Session;

/// How far one key press looks for a place that differs.
const MOST_STEPS: i32 = 24;
/// A widget that fills its row and is dragged this many columns aside is meant to share another.
const SIDEWAYS: i32 = 2;

#[derive(Clone, PartialEq)]
struct Trial {
    id: WidgetId,
    placements: Vec<Placement>,
    is_sent: bool,
}

#[derive(Clone, Copy)]
pub struct Arranger {
    session: Session,
    pub grid: NodeRef<html::Div>,
    trial: RwSignal<Option<Trial>>,
    /// Where the pointer went down, in cells from the grid's top left.
    grasp: RwSignal<Option<[f64; 2]>>,
}

impl Arranger {
    pub fn new(session: Session) -> Self {
        let trial = RwSignal::new(None);
        // A trial stays on show until the dashboard has caught up with it, or it is refused.
        Effect::watch(move || session.shown.track(), move |(), _, _| trial.set(None), false);
        Effect::new(move || {
            if session.page_attempt.refusal.read().is_some() {
                trial.set(None)
            }
        });
        Self { session, grid: NodeRef::new(), trial, grasp: RwSignal::default() }
    }

    pub fn place(self, id: &WidgetId) -> Option<Layout> {
        let tried = self
            .trial
            .read()
            .iter()
            .flat_map(|trial| &trial.placements)
            .find(|place| place.id == *id)
            .map(|place| place.layout);
        tried.or_else(|| Some(self.session.shown.read().widget(id)?.layout))
    }

    /// While one is dragged. A grid that shrank would scroll the page beneath the pointer.
    pub fn least_height(self) -> Option<String> {
        self.grasp.get()?;
        Some(format!("{}px", self.grid.get_untracked()?.get_bounding_client_rect().height()))
    }

    pub fn holds(self, id: &WidgetId) -> bool {
        self.trial.read().as_ref().is_some_and(|trial| trial.id == *id && !trial.is_sent)
    }

    /// For those who cannot see the grid.
    pub fn announcement(self) -> Option<String> {
        let Layout { x, y, w, h } = self.place(&self.trial.get().filter(|trial| !trial.is_sent)?.id)?;
        Some(format!(
            "Column {}, row {}, {w} wide and {h} high. Enter keeps it, and Escape puts it back.",
            x + 1,
            y + 1
        ))
    }

    fn attempt(self, id: &WidgetId, from: Layout, [across, down]: [i32; 2], resizes: bool) {
        let wanted = if resizes {
            let w = from.w.saturating_add_signed(across).min(GRID_COLUMNS - from.x);
            Layout { w, h: from.h.saturating_add_signed(down), ..from }
        } else {
            Layout {
                x: from.x.saturating_add_signed(across).min(GRID_COLUMNS - from.w),
                y: from.y.saturating_add_signed(down),
                ..from
            }
        };
        self.show(id, self.session.shown.read_untracked().rearranged(id, wanted));
    }

    fn show(self, id: &WidgetId, placements: Vec<Placement>) {
        let trial = Some(Trial { id: id.clone(), placements, is_sent: false });
        if *self.trial.read_untracked() != trial {
            self.trial.set(trial);
        }
    }

    pub fn keep(self) {
        match self.trial.try_get_untracked().flatten().filter(|trial| !trial.is_sent) {
            Some(trial) if trial.placements.is_empty() => self.trial.set(None),
            Some(trial) => {
                self.session.edit(vec![Operation::Arrange { placements: trial.placements.clone() }]);
                self.trial.set(Some(Trial { is_sent: true, ..trial }));
            }
            None => {}
        }
    }

    fn point(self, event: &PointerEvent) -> Option<[f64; 2]> {
        let grid = self.grid.get_untracked()?.get_bounding_client_rect();
        let cell =
            [(grid.width() + f64::from(GRID_GAP_PX)) / f64::from(GRID_COLUMNS), f64::from(GRID_ROW_PX + GRID_GAP_PX)];
        Some([
            (f64::from(event.client_x()) - grid.left()) / cell[0],
            (f64::from(event.client_y()) - grid.top()) / cell[1],
        ])
    }

    pub fn take_hold(self, event: &PointerEvent) {
        self.grasp.set(self.point(event));
    }

    pub fn release(self) {
        self.grasp.set(None);
        self.keep();
    }

    pub fn cancel(self) {
        self.grasp.set(None);
        self.trial.set(None);
    }

    pub fn drag(self, id: &WidgetId, event: &PointerEvent, resizes: bool) {
        let from = self.session.shown.read_untracked().widget(id).map(|widget| widget.layout);
        if let (Some(from), Some(start), Some(now)) = (from, self.grasp.get_untracked(), self.point(event)) {
            let [across, down] = [0, 1].map(|axis| (now[axis] - start[axis]).round() as i32);
            if from.w == GRID_COLUMNS && !resizes && across.abs() >= SIDEWAYS {
                let (column, y) = (now[0] as u32, from.y.saturating_add_signed(down));
                self.show(id, self.session.shown.read_untracked().put_beside(id, column, y));
            } else {
                self.attempt(id, from, [across, down], resizes);
            }
        }
    }

    pub fn key(self, id: &WidgetId, event: &KeyboardEvent, resizes: bool) {
        let step = match event.key().as_str() {
            "ArrowLeft" => [-1, 0],
            "ArrowRight" => [1, 0],
            "ArrowUp" => [0, -1],
            "ArrowDown" => [0, 1],
            "Enter" | " " => return self.keep(),
            "Escape" => return self.trial.set(None),
            _ => return,
        };
        event.prevent_default();
        let Some(from) = untrack(|| self.place(id)) else { return };
        for count in 1..=MOST_STEPS {
            self.attempt(id, from, step.map(|cells| cells * count), resizes || event.shift_key());
            if untrack(|| self.place(id)) != Some(from) {
                break;
            }
        }
    }
}
