//! Whether the session has ended while the page was open.

use leptos::prelude::*;

thread_local! {
    static IS_LOGGED_OUT: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

pub fn is_logged_out() -> bool {
    IS_LOGGED_OUT.with(Get::get)
}

pub fn set_logged_out(is_logged_out: bool) {
    IS_LOGGED_OUT.with(|flag| flag.maybe_update(|was| std::mem::replace(was, is_logged_out) != is_logged_out));
}
