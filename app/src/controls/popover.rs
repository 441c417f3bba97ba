use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, MouseEvent, Node};

use super::icon::{Glyph, Icon};

/// The panel's width in the style sheet.
const PANEL_PX: f64 = 300.0;

/// A button that opens a panel beneath it, until Escape, or a click or the focus, goes elsewhere.
/// A click on anything of the class `closes` in it closes it too.
#[component]
pub fn Popover(
    #[prop(into)] label: Signal<String>,
    class: &'static str,
    /// Stands in the place of the label, which then only names the button.
    #[prop(optional)]
    glyph: Option<Glyph>,
    children: ChildrenFn,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let root = NodeRef::<html::Div>::new();
    let button = NodeRef::<html::Button>::new();

    let close_if_outside = move |target: Option<EventTarget>| {
        let node = target.and_then(|target| target.dyn_into::<Node>().ok());
        if open.get_untracked() && root.get_untracked().is_some_and(|root| !root.contains(node.as_ref())) {
            open.set(false);
        }
    };
    let listeners = [
        window_event_listener(ev::pointerdown, move |event| close_if_outside(event.target())),
        window_event_listener(ev::focusin, move |event| close_if_outside(event.target())),
        window_event_listener(ev::keydown, move |event| {
            if let Some(button) = button.get_untracked().filter(|_| open.get_untracked() && event.key() == "Escape") {
                open.set(false);
                button.focus().ok();
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    // How far left the panel must move to end within the row that holds the button.
    let shift = move || {
        let root = root.get_untracked()?;
        let room = root.parent_element()?.get_bounding_client_rect().right() - root.get_bounding_client_rect().left();
        Some(format!("{}px", (room - PANEL_PX).min(0.0)))
    };
    let is_done =
        |event: &MouseEvent| event_target::<Element>(event).closest(".closes").is_ok_and(|item| item.is_some());
    // Before the item acts, since it may take the focus, or open a dialog that later gives it back.
    let return_focus =
        move |event: MouseEvent| drop(button.get_untracked().filter(|_| is_done(&event)).map(|button| button.focus()));
    let close_if_done = move |event: MouseEvent| {
        if is_done(&event) {
            open.try_set(false);
        }
    };
    view! {
        <div class=format!("popover {class}") node_ref=root on:click:capture=return_focus on:click=close_if_done>
            <button
                class=if glyph.is_some() { "icon-button" } else { "button" }
                aria-label=move || glyph.map(|_| label.get())
                node_ref=button
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {glyph.is_none().then(|| view! { <span class="clipped">{label}</span> })}
                <Icon glyph=glyph.unwrap_or(Glyph::Chevron) />
            </button>
            {move || open.get().then(|| view! { <div class="popover-panel" style:left=shift()>{children()}</div> })}
        </div>
    }
}
