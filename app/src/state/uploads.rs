//! The queue of files on their way to the server.

use chalkline_spec::DatasetId;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::attempt::Attempt;
use super::session::Session;
use crate::server::Destination;

#[derive(Clone, Copy)]
pub struct Uploads {
    session: Session,
    /// The first is being sent or read.
    pub queue: RwSignal<Vec<(File, Destination)>, LocalStorage>,
    /// Whether the dashboard had no data when the queue began.
    pub are_the_first: RwSignal<bool>,
    pub sent: RwSignal<f64>,
    pub attempt: Attempt,
    /// Appends that were refused for their repeated rows, and wait for the person's choice.
    pub held: RwSignal<Vec<Held>, LocalStorage>,
}

#[derive(Clone)]
pub struct Held {
    pub file: File,
    pub dataset: DatasetId,
    pub message: String,
    pub has_changed_rows: bool,
}

impl Uploads {
    pub fn new(session: Session) -> Self {
        let (queue, held) = (RwSignal::new_local(Vec::new()), RwSignal::new_local(Vec::new()));
        let attempt = Attempt::default();
        Effect::watch(move || session.messages.track(), move |(), _, _| attempt.refusal.set(None), false);
        Self { session, queue, are_the_first: RwSignal::default(), sent: RwSignal::default(), attempt, held }
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// One file that cannot be read does not stop the others.
    pub fn add(self, files: Vec<File>, destination: &Destination) {
        let is_running = !self.queue.read_untracked().is_empty();
        self.queue.write().extend(files.into_iter().map(|file| (file, destination.clone())));
        if !is_running {
            self.are_the_first
                .set(*destination == Destination::New && self.session.datasets.read_untracked().is_empty());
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
