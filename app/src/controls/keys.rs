use leptos::prelude::event_target;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

use super::focus::all_within;

const PAGE: usize = 10;
/// Safari ends a composition before the Enter that confirms it, and marks that key press only by this code.
const COMPOSING_KEY_CODE: u32 = 229;

/// A key handler that runs `action` on Enter. Shift+Enter, and the Enter that picks a character in an input method,
/// are left to the text box.
pub fn on_enter(action: impl Fn()) -> impl Fn(KeyboardEvent) {
    move |event| {
        let composing = event.is_composing() || event.key_code() == COMPOSING_KEY_CODE;
        if event.key() == "Enter" && !event.shift_key() && !composing {
            event.prevent_default();
            action();
        }
    }
}

/// Items within `parent` that share one tab stop. The arrow keys move among them.
pub fn step_among(parent: &Element, items: &str, event: &KeyboardEvent) -> Option<()> {
    let (items, own) = (all_within(parent, items), event_target::<Element>(event));
    let target = arrow_target(event, items.iter().position(|item| *item == own)?, items.len())?;
    items[target].unchecked_ref::<HtmlElement>().focus().ok()
}

/// Makes the one of those items that has just been focused their tab stop.
pub fn move_stop(parent: &Element, items: &str, event: &Event) {
    let own = event_target::<Element>(event);
    if own.matches(items) == Ok(true) {
        set_stop(parent, items, &own);
    }
}

pub fn set_stop(parent: &Element, items: &str, own: &Element) {
    for stop in all_within(parent, &format!("{items}[tabindex='0']")) {
        stop.set_attribute("tabindex", "-1").ok();
    }
    own.set_attribute("tabindex", "0").ok();
}

fn arrow_target(event: &KeyboardEvent, from: usize, count: usize) -> Option<usize> {
    let last = count.checked_sub(1)?;
    let target = match event.key().as_str() {
        "ArrowRight" | "ArrowDown" => last.min(from + 1),
        "ArrowLeft" | "ArrowUp" => from.saturating_sub(1),
        "PageDown" => last.min(from + PAGE),
        "PageUp" => from.saturating_sub(PAGE),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    event.prevent_default();
    Some(target)
}
