//! A first request that is made while its data is still on its way in.

use chalkline_spec::Entry;
use chalkline_spec::api::EarlyPlan;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::draft::Draft;
use super::session::Session;
use super::uploads::Uploads;

#[derive(Clone, Copy)]
pub struct Waiting {
    session: Session,
    uploads: Uploads,
    /// They stay in the message box until they are sent.
    pub words: RwSignal<Option<String>>,
    /// Whether words that were waiting are now in the box for good, and the person may not know.
    pub is_dropped: RwSignal<bool>,
    /// With the file's name. It is on show until the request is answered.
    pub plan: RwSignal<Option<(String, EarlyPlan)>>,
}

impl Waiting {
    pub fn new(session: Session, uploads: Uploads) -> Self {
        let waiting = Self {
            session,
            uploads,
            words: RwSignal::default(),
            is_dropped: RwSignal::default(),
            plan: RwSignal::default(),
        };
        let last_answer = Memo::new(move |_| session.entries.read().iter().rposition(is_an_answer));
        Effect::watch(move || last_answer.track(), move |(), _, _| waiting.plan.set(None), false);
        waiting
    }

    /// Gives what sends `message`: at once, or else when the dashboard's first files have been read.
    pub fn sender(self, message: Draft) -> impl Fn() + Copy {
        let Self { session, uploads, words, is_dropped, plan } = self;
        let send = move || message.send(session, |request| session.message(request));
        Effect::new(move || {
            let Some(waiting) = words.get() else { return };
            // Half-typed words are not sent, and nor are any that were meant for a file that is not there.
            if *message.text.read() != waiting || uploads.attempt.refusal.read().is_some() {
                words.set(None);
                is_dropped.set(true);
                plan.set(None);
            } else if uploads.queue.read().is_empty() {
                words.set(None);
                untrack(send);
            }
        });
        Effect::new(move || _ = message.attempt.refusal.read().is_some().then(|| plan.set(None)));
        move || {
            is_dropped.set(false);
            let is_early = uploads.are_the_first.get_untracked() && !uploads.queue.read_untracked().is_empty();
            if is_early { self.hold(message) } else { send() }
        }
    }

    fn hold(self, message: Draft) {
        let words = message.text.get_untracked();
        message.attempt.refusal.set(None);
        self.uploads.attempt.refusal.set(None);
        self.words.set(Some(words.clone()));
        // A plan of one file among several would mislead, and a short file is soon there whole.
        let queue = self.uploads.queue.get_untracked();
        let ([(file, _)], true) = (&queue[..], self.session.datasets.read_untracked().is_empty()) else { return };
        if file.size() <= EarlyPlan::MOST_BYTES as f64 {
            return;
        }
        let file = file.clone();
        spawn_local(async move {
            let plan = self.session.client().early_plan(&file, &words).await.ok().flatten();
            if self.words.try_get_untracked() == Some(Some(words)) {
                self.plan.set(plan.map(|plan| (file.name(), plan)));
            }
        });
    }
}

fn is_an_answer(entry: &Entry) -> bool {
    matches!(
        entry,
        Entry::PlanReady { .. }
            | Entry::PassStarted { .. }
            | Entry::Finished(_)
            | Entry::Reply { .. }
            | Entry::Answer(_)
    )
}
