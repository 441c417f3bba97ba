//! A map's outlines are fetched when the first map is shown.

use chalkline_charts::atlas;
use gloo_net::http::Request;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy, PartialEq)]
pub enum Outlines {
    Unasked,
    OnTheirWay,
    Here,
    Failed,
}

thread_local! {
    static STATE: ArcRwSignal<Outlines> = ArcRwSignal::new(Outlines::Unasked);
}

/// Whatever calls this runs again when they come.
pub fn wanted() -> Outlines {
    let state = STATE.with(Clone::clone);
    if state.get() == Outlines::Unasked {
        *state.write_untracked() = Outlines::OnTheirWay;
        let state = state.clone();
        spawn_local(async move {
            let text = async {
                Request::get("/assets/outlines.txt").send().await.ok().filter(|it| it.ok())?.text().await.ok()
            }
            .await;
            state.set(text.map(|text| atlas::provide(&text)).map_or(Outlines::Failed, |()| Outlines::Here));
        });
    }
    state.get_untracked()
}
