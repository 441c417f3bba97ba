//! Dragging across a chart picks the keys beneath.

use chalkline_charts::Scene;
use chalkline_spec::{Clause, Dimension, Kind, Scatter, Sort, Value, Widget};
use leptos::html;
use leptos::prelude::*;
use web_sys::PointerEvent;

use crate::state::{Drawn, Picks};

/// A shorter drag is a click.
const LEAST_PX: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Brush {
    area: NodeRef<html::Div>,
    drawn: Drawn,
    scene: Memo<Option<Scene>>,
    start: StoredValue<Option<f32>>,
    span: RwSignal<Option<[f32; 2]>>,
}

impl Brush {
    pub fn new(area: NodeRef<html::Div>, drawn: Drawn, scene: Memo<Option<Scene>>) -> Self {
        Self { area, drawn, scene, start: StoredValue::new(None), span: RwSignal::default() }
    }

    fn x(self, event: &PointerEvent) -> Option<f32> {
        let bounds = self.area.get_untracked()?.get_bounding_client_rect();
        Some((f64::from(event.client_x()) - bounds.left()).clamp(0.0, bounds.width()) as f32)
    }

    /// A finger scrolls the page.
    pub fn press(self, event: &PointerEvent) {
        let is_upright = self.scene.read_untracked().as_ref().is_some_and(|scene| !scene.is_sideways);
        let can = is_upright
            && self
                .drawn
                .read_untracked()
                .as_ref()
                .is_some_and(|(widget, _)| widget.picks_by().is_some() && keys_run_across(widget));
        let is_brushing = can && event.button() == 0 && event.pointer_type() != "touch";
        self.start.set_value(is_brushing.then(|| self.x(event)).flatten());
    }

    /// Says whether a brush is being drawn.
    pub fn follow(self, event: &PointerEvent) -> bool {
        let Some(start) = self.start.get_value().filter(|_| event.buttons() == 1) else { return false };
        let Some(x) = self.x(event) else { return false };
        let is_drawing = self.span.read_untracked().is_some() || (x - start).abs() >= LEAST_PX;
        if let Some(area) = self.area.get_untracked().filter(|_| is_drawing) {
            // It also keeps the release from being a click on a mark.
            area.set_pointer_capture(event.pointer_id()).ok();
            self.span.set(Some([start.min(x), start.max(x)]));
        }
        is_drawing
    }

    pub fn cancel(self) {
        self.start.set_value(None);
        self.span.set(None);
    }

    pub fn release(self, picks: Picks) {
        let span = self.span.get_untracked();
        self.cancel();
        let (Some([left, right]), Some((widget, _)), Some(scene)) =
            (span, self.drawn.get_untracked(), self.scene.get_untracked())
        else {
            return;
        };
        let beneath =
            scene.hits.iter().filter(|hit| (left..=right).contains(&hit.anchor.0)).filter_map(|hit| hit.keys.first());
        let mut keys: Vec<Value> =
            beneath.map(|(_, key)| key.clone()).filter(|key| !matches!(key, Value::Other(_))).collect();
        keys.sort();
        keys.dedup();
        let (Some(field), Some(first), Some(last)) = (widget.picks_by().cloned(), keys.first(), keys.last()) else {
            return;
        };
        let is_scale = !matches!(field, Dimension::Part { .. })
            && keys.iter().all(|key| key.as_f64().is_some() || key.as_date().is_some());
        let is_stretch = is_scale
            && first != last
            && (widget.query.sort == Sort::KeysAscending
                && widget.query.order.is_empty()
                && !widget.query.keeps_some()
                || widget.kind == Kind::Scatter);
        picks.set_in(
            &widget,
            if is_stretch {
                Clause::between(field, Some(first.clone()), Some(last.clone()))
            } else {
                Clause::one_of(field, keys)
            },
        );
    }

    pub fn band(self) -> impl IntoView {
        move || {
            self.span.get().map(|[left, right]| view! { <div class="brush" style:left=format!("{left}px") style:width=format!("{}px", right - left) /> })
        }
    }
}

fn keys_run_across(widget: &Widget) -> bool {
    let is_plotted = matches!(widget.scatter(), Some(Scatter::Rows | Scatter::Keys));
    (widget.kind.has_value_axis() || is_plotted)
        && !widget.has_panels()
        && widget.query.listed_under(widget.kind).is_none()
}
