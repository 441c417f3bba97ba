use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DragEvent, FileList, HtmlInputElement};

use crate::controls::{Glyph, Icon};
use crate::server::Attempt;
use crate::session::Session;

/// The files on their way to the server.
#[derive(Clone, Copy)]
pub struct Uploads {
    session: Session,
    waiting: RwSignal<Vec<String>>,
    pub attempt: Attempt,
}

impl Uploads {
    pub fn new(session: Session) -> Self {
        Self { session, waiting: RwSignal::default(), attempt: Attempt::default() }
    }

    pub fn reading(self) -> Option<String> {
        self.waiting.read().first().map(|name| format!("Reading {name}…"))
    }

    /// One file that cannot be read does not stop the others.
    fn add(self, list: Option<FileList>) {
        let files: Vec<_> = list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect();
        self.attempt.refusal.set(None);
        self.waiting.write().extend(files.iter().map(web_sys::File::name));
        spawn_local(async move {
            for file in files {
                let name = file.name();
                if let Err(error) = self.session.client().upload(file).await {
                    self.report(&name, error.message);
                }
                self.waiting.update(|waiting| {
                    if let Some(position) = waiting.iter().position(|other| *other == name) {
                        waiting.remove(position);
                    }
                });
            }
        });
    }

    fn report(self, name: &str, message: String) {
        let line = if message.contains(name) { message } else { format!("{name}: {message}") };
        self.attempt.refusal.update(|refusal| {
            *refusal = Some(refusal.take().map_or_else(|| line.clone(), |earlier| format!("{earlier}\n{line}")));
        });
    }
}

#[component]
pub fn FilePicker(label: &'static str, class: &'static str) -> impl IntoView {
    let uploads = expect_context::<Uploads>();
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        uploads.add(input.files());
        // Otherwise choosing the same file again, once it is mended, would do nothing.
        input.set_value("");
    };
    view! {
        <label class=class>
            <input class="unseen" type="file" multiple on:change=chosen />
            {label}
        </label>
    }
}

/// Takes files dropped on any part of the page.
#[component]
pub fn DropAnywhere() -> impl IntoView {
    let uploads = expect_context::<Uploads>();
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
            uploads.add(event.data_transfer().and_then(|transfer| transfer.files()));
        }),
    );
    view! {
        <Show when=move || depth.get() != 0>
            <div class="drop-veil"><Icon glyph=Glyph::Upload />"Drop to add the data"</div>
        </Show>
    }
}
