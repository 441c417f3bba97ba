//! The ways in for data: choosing, dropping and pasting.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ClipboardEvent, DragEvent, Element, File, FileList, HtmlInputElement};

use crate::controls::{Glyph, Icon};
use crate::server::Destination;
use crate::state::Uploads;

const PASTED_FILE: &str = "Pasted table.tsv";

fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect()
}

#[component]
pub fn FilePicker(
    label: &'static str,
    class: &'static str,
    #[prop(default = Destination::New)] destination: Destination,
) -> impl IntoView {
    let uploads = Uploads::current();
    let takes_several = destination == Destination::New;
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        uploads.add(files(input.files()), &destination);
        // Otherwise choosing the same file again, once it is mended, would do nothing.
        input.set_value("");
    };
    view! {
        <label class=class>
            <input class="unseen" type="file" multiple=takes_several on:change=chosen />
            {label}
        </label>
    }
}

/// Takes files dropped, and tables pasted, on any part of the page.
#[component]
pub fn IntakeAnywhere() -> impl IntoView {
    let uploads = Uploads::current();
    // Entering a child fires before leaving its parent, so only a count tells when the drag has left the window.
    let depth = RwSignal::new(0_u32);
    let with_files = |handle: fn(&DragEvent, RwSignal<u32>, Uploads)| {
        move |event: DragEvent| {
            if event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                handle(&event, depth, uploads);
            }
        }
    };
    window_event_listener(ev::dragenter, with_files(|_, depth, _| *depth.write() += 1));
    window_event_listener(ev::dragleave, with_files(|_, depth, _| depth.update(|at| *at = at.saturating_sub(1))));
    window_event_listener(ev::dragover, with_files(|_, _, _| ()));
    window_event_listener(
        ev::drop,
        with_files(|event, depth, uploads| {
            depth.set(0);
            uploads.add(files(event.data_transfer().and_then(|transfer| transfer.files())), &Destination::New);
        }),
    );
    window_event_listener_untyped("paste", move |event| {
        if let Some(file) = event.dyn_ref().and_then(pasted_table) {
            event.prevent_default();
            uploads.add(vec![file], &Destination::New);
        }
    });
    view! {
        <Show when=move || depth.get() != 0>
            <div class="drop-veil"><Icon glyph=Glyph::Upload />"Drop to add the data"</div>
        </Show>
    }
}

/// Several lines are a table. In a box for words, only cells copied from a spreadsheet are.
fn pasted_table(event: &ClipboardEvent) -> Option<File> {
    let text = event.clipboard_data()?.get_data("text/plain").ok()?;
    let target = event.target()?.dyn_into::<Element>().ok();
    let is_within = |selector| target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))));
    let is_row = |line: &&str| if is_within("textarea") { line.trim().contains('\t') } else { !line.trim().is_empty() };
    text.lines().filter(is_row).nth(1).filter(|_| !is_within("input, dialog"))?;
    File::new_with_str_sequence(&js_sys::Array::of1(&JsValue::from_str(&text)), PASTED_FILE).ok()
}
