use std::time::Duration;

use chalkline_spec::Event;
use chalkline_spec::api::State;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{EventSource, MessageEvent};

use super::session::Session;

const RETRY_AFTER: Duration = Duration::from_millis(750);
/// Entries are shown in batches, so that replaying a long conversation draws it once.
const BATCH_FOR: Duration = Duration::from_millis(20);

type Listener = Closure<dyn Fn(MessageEvent)>;

#[derive(Clone, Copy)]
struct Stream {
    session: Session,
    open: StoredValue<Option<(EventSource, [Listener; 4])>, LocalStorage>,
    batch: StoredValue<Vec<Event>>,
    last_sequence: StoredValue<u64>,
}

/// Keeps the session's state and conversation up to date for as long as the page is open.
pub fn follow_events(session: Session) {
    let stream = Stream {
        session,
        open: StoredValue::new_local(None),
        batch: StoredValue::default(),
        last_sequence: StoredValue::new(0),
    };
    stream.connect();
    // A browser allows six connections to one server, so tabs in the background give theirs up.
    window_event_listener_untyped("visibilitychange", move |_| {
        if document().hidden() { stream.close() } else { stream.connect() }
    });
}

impl Stream {
    fn connect(self) {
        self.close();
        let Ok(source) = EventSource::new(&self.session.client().events_url(self.last_sequence.get_value())) else {
            return self.retry();
        };
        let listen = |name: &str, handle: fn(Self, &MessageEvent)| {
            let listener = Listener::new(move |message| handle(self, &message));
            source.add_event_listener_with_callback(name, listener.as_ref().unchecked_ref()).ok();
            listener
        };
        let listeners = [
            listen("entry", Self::take_entry),
            listen("state", Self::take_state),
            listen("reset", |_, _| drop(location().reload())),
            listen("error", |stream, _| stream.retry()),
        ];
        self.open.set_value(Some((source, listeners)));
    }

    fn close(self) {
        if let Some((source, _)) = &*self.open.read_value() {
            source.close();
        }
    }

    fn retry(self) {
        self.close();
        self.session.connected.set(false);
        let reconnect = async move {
            match self.session.client().state().await {
                // The server came back with other data, or the dashboard has gone. The start page says what to do.
                Ok(state) if state.sequence < self.last_sequence.get_value() => drop(location().reload()),
                Err(error) if error.code == "not_found" => drop(location().reload()),
                Ok(_) => self.connect(),
                Err(_) => self.retry(),
            }
        };
        set_timeout(move || spawn_local(reconnect), RETRY_AFTER);
    }

    fn take_entry(self, message: &MessageEvent) {
        let Some(event) = self.read::<Event>(message) else { return };
        if event.sequence <= self.last_sequence.get_value() {
            return;
        }
        self.last_sequence.set_value(event.sequence);
        if self.batch.read_value().is_empty() {
            set_timeout(move || self.show_batch(), BATCH_FOR);
        }
        self.batch.write_value().push(event);
    }

    fn take_state(self, message: &MessageEvent) {
        let Some(state) = self.read::<State>(message) else { return };
        self.show_batch();
        self.session.state.set(state);
        if !self.session.connected.get_untracked() {
            self.session.connected.set(true);
        }
    }

    fn show_batch(self) {
        let batch = std::mem::take(&mut *self.batch.write_value());
        if !batch.is_empty() {
            self.session.entries.write().extend(batch.into_iter().map(|event| event.entry));
        }
    }

    fn read<T: DeserializeOwned>(self, message: &MessageEvent) -> Option<T> {
        let parsed = serde_json::from_str(&message.data().as_string()?);
        let report = |error: &serde_json::Error| {
            let message = format!("Chalkline sent an update that this page cannot read ({error}). Reload the page.");
            self.session.page_attempt.refusal.set(Some(message));
        };
        parsed.inspect_err(report).ok()
    }
}
