//! The queue of files on their way to the server.

use chalkline_spec::{DatasetId, Repeats};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use crate::server::{Attempt, Destination, Refusal};
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct Uploads {
    session: Session,
    /// The first is being sent or read.
    queue: RwSignal<Vec<(File, Destination)>, LocalStorage>,
    sent: RwSignal<f64>,
    attempt: Attempt,
    /// Appends that were refused for their repeated rows, and wait for the person's choice.
    held: RwSignal<Vec<Held>, LocalStorage>,
}

#[derive(Clone)]
struct Held {
    file: File,
    dataset: DatasetId,
    message: String,
    has_changed_rows: bool,
}

impl Uploads {
    pub fn new(session: Session) -> Self {
        let (queue, held) = (RwSignal::new_local(Vec::new()), RwSignal::new_local(Vec::new()));
        let attempt = Attempt::default();
        Effect::watch(move || session.messages.track(), move |(), _, _| attempt.refusal.set(None), false);
        Self { session, queue, sent: RwSignal::default(), attempt, held }
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// One file that cannot be read does not stop the others.
    pub fn add(self, files: Vec<File>, destination: &Destination) {
        let is_running = !self.queue.read_untracked().is_empty();
        self.queue.write().extend(files.into_iter().map(|file| (file, destination.clone())));
        if !is_running {
            self.attempt.refusal.set(None);
            spawn_local(self.run());
        }
    }

    async fn run(self) {
        while let Some((file, destination)) = self.queue.with_untracked(|queue| queue.first().cloned()) {
            self.sent.set(0.0);
            let outcome = self.session.client().upload(&file, &destination, move |sent| self.sent.set(sent)).await;
            match (outcome, destination) {
                (Ok(()), _) => {}
                (Err(error), Destination::Append(dataset, _)) if error.code == "repeated_rows" => {
                    self.held.write().push(Held {
                        file,
                        dataset,
                        message: error.message,
                        has_changed_rows: error.changed_rows.is_some(),
                    });
                }
                (Err(error), _) => self.report(&file.name(), error.message),
            }
            self.queue.write().remove(0);
        }
    }

    fn report(self, name: &str, message: String) {
        let line = if message.contains(name) { message } else { format!("{name}: {message}") };
        self.attempt.refusal.update(|refusal| {
            *refusal = Some(refusal.take().map_or_else(|| line.clone(), |earlier| format!("{earlier}\n{line}")));
        });
    }
}

/// How far the files have come, and what stopped any of them.
#[component]
pub fn UploadNotices() -> impl IntoView {
    let uploads = Uploads::current();
    let status = move || {
        let queue = uploads.queue.read();
        let ((file, _), later) = queue.split_first()?;
        let verb = if uploads.sent.get() < 1.0 { "Sending" } else { "Reading" };
        let more = if later.is_empty() { String::new() } else { format!(" ({} more to come)", later.len()) };
        Some(format!("{verb} {}…{more}", file.name()))
    };
    let question = move |(index, Held { message, has_changed_rows, .. }): (usize, Held)| {
        let answer = move |repeats: Option<Repeats>| {
            let Held { file, dataset, .. } = uploads.held.write().remove(index);
            if let Some(repeats) = repeats {
                uploads.add(vec![file], &Destination::Append(dataset, repeats));
            }
        };
        view! {
            <div class="notice warn question">
                <p role="alert">{message}</p>
                <div class="actions">
                    {has_changed_rows.then(|| view! {
                        <button class="button primary" on:click=move |_| answer(Some(Repeats::Update))>"Keep the newer rows"</button>
                    })}
                    <button class="button" on:click=move |_| answer(Some(Repeats::Skip))>"Add only the new rows"</button>
                    <button class="button" on:click=move |_| answer(Some(Repeats::Keep))>"Add them all"</button>
                    <button class="button quiet" on:click=move |_| answer(None)>"Cancel"</button>
                </div>
            </div>
        }
    };
    view! {
        <Show when=move || !uploads.queue.read().is_empty()>
            <div class="notice refusal">
                <p class="working" role="status">{status}</p>
                <progress aria-label="Sent" value=uploads.sent />
            </div>
        </Show>
        // Another file's arrival does not mend this one.
        <Refusal of=uploads.attempt lasts=true />
        {move || uploads.held.get().into_iter().enumerate().map(question).collect_view()}
    }
}
