use chalkline_spec::api::TextRequest;
use leptos::prelude::*;

use super::attempt::Attempt;
use super::identity::identity;
use super::session::Session;
use crate::controls::kept_in_tab;
use crate::server::Command;

/// Words in a box. They leave it only once the server has taken them, and not on a reload.
#[derive(Clone, Copy)]
pub struct Draft {
    pub text: RwSignal<String>,
    pub attempt: Attempt,
}

impl Draft {
    pub fn new(session: Session, purpose: &str) -> Self {
        let key = format!("{purpose}/{}/{}", session.state.read_untracked().id, identity().name.unwrap_or_default());
        Self { text: kept_in_tab(key), attempt: Attempt::default() }
    }

    pub fn is_blank(self) -> bool {
        self.text.read().trim().is_empty()
    }

    pub fn send(self, session: Session, command: impl FnOnce(TextRequest) -> Command) {
        if self.attempt.running.get_untracked() {
            return;
        }
        let sent = self.text.get_untracked();
        let request = TextRequest { widget: session.selected.get_untracked(), ..sent.trim().into() };
        self.attempt.start(session.client().command(command(request)), move |()| {
            session.selected.set(None);
            session.page_attempt.refusal.set(None);
            *session.messages.write() += 1;
            // Whatever was typed while the request was on its way stays.
            self.text.update(|text| *text = text.strip_prefix(&sent).unwrap_or(text).to_owned());
        });
    }
}
