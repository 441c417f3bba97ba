use chalkline_spec::WidgetId;
use leptos::html;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use crate::controls::{Glyph, Icon};
use crate::state::{Arranger, Session};

/// The button by which a widget is moved or, if it `resizes`, sized.
#[component]
pub fn Handle(id: WidgetId, title: Memo<String>, #[prop(optional)] resizes: bool) -> impl IntoView {
    let (session, arranger, id) = (Session::current(), expect_context::<Arranger>(), StoredValue::new(id));
    let (button, was_keyed) = (NodeRef::<html::Button>::new(), StoredValue::new(false));
    // The cards are kept in reading order, and one that is moved in the page loses the focus.
    Effect::new(move || {
        session.shown.track();
        if std::mem::take(&mut *was_keyed.write_value()) {
            request_animation_frame(move || drop(button.try_get_untracked().flatten().map(|button| button.focus())));
        }
    });
    let press = move |event: PointerEvent| {
        event_target::<Element>(&event).set_pointer_capture(event.pointer_id()).ok();
        arranger.take_hold(&event);
    };
    let key = move |event: KeyboardEvent| {
        was_keyed.set_value(event.key() == "Enter" && untrack(|| arranger.holds(&id.read_value())));
        arranger.key(&id.get_value(), &event, resizes);
    };
    let verb = if resizes { "Resize" } else { "Move" };
    view! {
        <button
            class=if resizes { "handle corner" } else { "handle icon-button" }
            node_ref=button
            aria-label=move || format!("{verb} {}", title.read())
            title=format!("{verb}: drag, or use the arrow keys and Enter")
            on:pointerdown=press
            on:pointermove=move |event| arranger.drag(&id.get_value(), &event, resizes)
            on:pointerup=move |_| arranger.release()
            on:pointercancel=move |_| arranger.cancel()
            on:keydown=key
            on:blur=move |_| arranger.keep()
        >
            {(!resizes).then(|| view! { <Icon glyph=Glyph::Grip /> })}
        </button>
    }
}
