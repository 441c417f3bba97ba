//! Keeps the keyboard's place on a page that is drawn anew beneath it.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, FocusOptions, HtmlElement, MutationObserver, MutationObserverInit};

const STOPS: &str = "a[href], button:enabled, input:enabled, select:enabled, textarea:enabled, [tabindex='0']";

/// Without scrolling. An SVG element has the same method as an HTML one.
pub fn focus(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.unchecked_ref::<HtmlElement>().focus_with_options(&options).ok();
}

pub fn all_within(parent: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = parent.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|place| found.item(place)?.dyn_into().ok()).collect()
}

pub fn is_typing() -> bool {
    document()
        .active_element()
        .is_some_and(|focus| focus.matches("input, textarea, select, dialog *, .editor *") == Ok(true))
}

/// Whenever what has the focus leaves the page, gives it to what has come in its place, or else to the nearest control.
pub fn keep_focus() {
    // The focused element, then each one around it.
    let lineage = StoredValue::new_local(Vec::<Element>::new());
    window_event_listener(ev::pointerdown, move |_| lineage.write_value().clear());
    let note = move |own| lineage.set_value(std::iter::successors(own, |it: &Element| it.parent_element()).collect());
    window_event_listener(ev::focusin, move |event| {
        let own = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        note(own.filter(|own| own.matches(":focus-visible") == Ok(true)));
    });
    // A key can be pressed on what the pointer focused. It is captured, since its own handler may redraw that.
    let pressed = Closure::<dyn Fn()>::new(move || note(document().active_element()));
    window().add_event_listener_with_callback_and_bool("keydown", pressed.into_js_value().unchecked_ref(), true).ok();
    let changed = Closure::<dyn Fn()>::new(move || {
        if lineage.read_value().first().is_some_and(|own| !own.is_connected()) {
            let lost = std::mem::take(&mut *lineage.write_value());
            if document().active_element() == document().body().map(Into::into) {
                refocus(&lost);
            }
        }
    });
    let options = MutationObserverInit::new();
    options.set_child_list(true);
    options.set_subtree(true);
    if let (Ok(observer), Some(body)) =
        (MutationObserver::new(changed.into_js_value().unchecked_ref()), document().body())
    {
        observer.observe_with_options(&body, &options).ok();
    }
}

fn refocus(lineage: &[Element]) {
    let name = |element: &Element| element.get_attribute("aria-label").or_else(|| element.text_content());
    for around in lineage.iter().filter(|element| element.is_connected()) {
        let mut stops = all_within(around, &format!("{STOPS}, [tabindex='-1'][role='button']"));
        stops.sort_by_key(|stop| (name(stop) != name(&lineage[0]), stop.matches(STOPS) != Ok(true)));
        // One that is hidden does not take it.
        if stops.iter().inspect(|stop| focus(stop)).any(|stop| document().active_element().as_ref() == Some(stop)) {
            return;
        }
    }
}
