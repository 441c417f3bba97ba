use chalkline_charts::{Colours, Scene};
use leptos::html;
use leptos::prelude::*;
use web_sys::Element;

use crate::controls::{redraw, set_stop};

/// What was drawn last, and the mark that it gave the tab stop.
type Drawing = (String, Option<Element>);

/// A scene's SVG, kept up to date in place.
#[component]
pub fn Marks(scene: Memo<Option<Scene>>, scrolls: Memo<bool>) -> impl IntoView {
    let holder = NodeRef::<html::Div>::new();
    Effect::new(move |before: Option<Option<Drawing>>| {
        let holder = holder.get()?;
        // The scene's serialiser escapes all of its text.
        let new = scene.read().as_ref().map(|scene| scene.to_svg(Colours::Variables)).unwrap_or_default();
        // The focus must not stay on a mark that becomes another. Once that has gone, it follows the mark's name.
        let has_focus = holder.contains(document().active_element().as_deref());
        let redrawn = before.flatten().filter(|_| !has_focus).and_then(|(old, stop)| {
            stop.inspect(|stop| set_stop(&holder, ".hit", stop));
            redraw(&holder, &old, &new)
        });
        if redrawn.is_none() {
            holder.set_inner_html(&new);
        }
        Some((new, holder.query_selector(".hit[tabindex='0']").ok().flatten()))
    });
    let height = move || scrolls.get().then(|| Some(format!("{}px", scene.read().as_ref()?.size.height))).flatten();
    view! { <div class="marks" node_ref=holder style:height=height /> }
}
