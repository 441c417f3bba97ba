//! Makes each pick, drill and Present a step that Back and Forward retrace.

use std::time::Duration;

use chalkline_spec::api::Viewpoint;
use leptos::ev;
use leptos::prelude::*;

use super::picks::Picks;
use super::session::Session;
use crate::address;

/// The longest that a step waits for its numbers.
const PATIENCE: Duration = Duration::from_millis(350);

/// A new address keeps the browser busy for as long as new numbers do, so it waits until they are painted.
#[derive(Clone, Copy, Default)]
pub struct Trail {
    unwritten: StoredValue<Option<String>>,
}

impl Trail {
    pub fn follow(session: Session, picks: Picks) -> Self {
        let trail = Self::default();
        let here = Memo::new(move |_| {
            let viewpoint = Viewpoint { plan: None, ..picks.viewpoint.get() };
            (
                address::showing(&session.state.read_untracked().id, &viewpoint, session.presenting.get()),
                session.presenting.get(),
            )
        });
        // What an address asks for may no longer fit. It is then corrected in place, or Back could never pass it.
        let is_arriving = StoredValue::new(true);
        let arrive = move || {
            is_arriving.set_value(true);
            let settle = move || {
                is_arriving.set_value(false);
                address::replace(&here.read_untracked().0);
            };
            set_timeout(settle, Duration::ZERO);
        };
        arrive();
        window_event_listener(ev::popstate, move |_| {
            arrive();
            trail.unwritten.set_value(None);
            picks.restore(address::viewpoint().unwrap_or_default());
            session.presenting.set(address::is_presenting());
        });
        Effect::watch(
            move || here.get(),
            move |(address, is_presenting), before, _| {
                if is_arriving.get_value() {
                    return;
                }
                trail.write();
                trail.unwritten.set_value(Some(address.clone()));
                if before.is_some_and(|(_, was)| was != is_presenting) {
                    trail.write();
                }
                set_timeout(move || trail.write(), PATIENCE);
            },
            false,
        );
        trail
    }

    /// The first frame is still being put on the screen when the second begins.
    pub fn after_painting(self) {
        let after_frame = move || set_timeout(move || self.write(), Duration::ZERO);
        request_animation_frame(move || request_animation_frame(after_frame));
    }

    fn write(self) {
        self.unwritten.try_update_value(Option::take).flatten().inspect(|address| address::push(address));
    }
}
