//! A reviewer's verdict, and the way to overrule it.

use chalkline_spec::api::KeepRequest;
use chalkline_spec::{Kept, Verdict};
use leptos::prelude::*;

use crate::controls::{Glyph, Icon};
use crate::server::Command;
use crate::state::Session;

pub fn verdict_icon(verdict: Verdict) -> impl IntoView {
    let (glyph, tone, word) = match verdict {
        Verdict::Pass => (Glyph::Tick, "good", "Passed"),
        Verdict::Fail => (Glyph::Cross, "bad", "Failed"),
        Verdict::NotChecked => (Glyph::Dash, "warn", "Not checked"),
    };
    view! { <span class=tone role="img" aria-label=word title=word><Icon glyph /></span> }
}

/// Offered only while the widget is as the reviewers saw it.
#[component]
pub fn KeepButton(kept: Kept) -> impl IntoView {
    let (session, kept) = (Session::current(), StoredValue::new(kept));
    let is_current =
        session.watch(move |state| !session.is_audience && state.reviewed.contains(&kept.read_value().widget));
    let keep = move |_| session.send(Command::Keep(KeepRequest { kept: vec![kept.get_value()], restore: Vec::new() }));
    view! {
        <Show when=move || is_current.get()>
            " "
            <button class="link" disabled=move || !session.is_ready() on:click=keep>"Keep it as it is"</button>
        </Show>
    }
}
