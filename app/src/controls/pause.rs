use std::time::Duration;

use leptos::prelude::*;

const PAUSE: Duration = Duration::from_millis(350);

/// Follows a value once it has stopped changing, so that not every key press becomes a request.
pub fn after_a_pause<T: Clone + PartialEq + Send + Sync + 'static>(source: Memo<T>) -> Memo<T> {
    let settled = RwSignal::new(source.get_untracked());
    Effect::new(move |earlier: Option<Option<TimeoutHandle>>| {
        earlier.flatten().inspect(|timeout| timeout.clear());
        let value = source.get();
        set_timeout_with_handle(move || drop(settled.try_set(value)), PAUSE).ok()
    });
    Memo::new(move |_| settled.get())
}
