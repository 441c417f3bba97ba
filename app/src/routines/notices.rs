//! What nobody should read the figures without knowing.

use std::time::Duration;

use chalkline_spec::Routine;
use chalkline_spec::api::{Freshness, RoutineStatus};
use leptos::prelude::*;

use crate::clock;
use crate::server::{Command, RoutineCommand};
use crate::state::{SendPanel, Session};

/// A page can stay on a wall for days.
fn ticking() -> RwSignal<i64> {
    let now = RwSignal::new(clock::now());
    let timer = set_interval_with_handle(move || now.set(clock::now()), Duration::from_secs(30)).ok();
    on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
    now
}

/// The age of the oldest followed data.
#[component]
pub fn Currency() -> impl IntoView {
    let (read_at, now) =
        (Session::current().watch(|state| state.freshness.iter().map(|it| it.read_at).min()), ticking());
    move || {
        read_at
            .get()
            .map(|at| view! { <span title=clock::moment(at)>" · Updated "{move || clock::age(at, now.get())}</span> })
    }
}

#[component]
pub fn RoutineNotices() -> impl IntoView {
    let (session, SendPanel(open), now) = (Session::current(), expect_context(), ticking());
    let (freshness, routines) =
        (session.watch(|state| state.freshness.clone()), session.watch(|state| state.routines.clone()));
    let stale = move |Freshness { dataset, name, read_at, failure, can_force }: Freshness| {
        let why = failure?;
        let is_its = |status: &&RoutineStatus| matches!(&status.routine, Routine::Follow { dataset: own, .. } if *own == dataset);
        let id = routines.read().iter().find(is_its).map(|status| status.id.clone());
        let button = |(words, force): (&'static str, bool)| {
            let id = id.clone()?;
            let refresh = move |_| session.send(Command::Routine(RoutineCommand::Refresh(id.clone(), force)));
            Some(
                view! { <button class="button" disabled=move || !session.is_ready() on:click=refresh>{words}</button> },
            )
        };
        let told = move || {
            format!(
                "“{name}” could not be refreshed, so this is its data of {} ({}). {why}",
                clock::moment(read_at),
                clock::age(read_at, now.get())
            )
        };
        Some(view! {
            <div class="notice warn refusal">
                <p role="status">{told}</p>
                <div class="actions">{button(("Try again", false))}{can_force.then(|| button(("Take it anyway", true)))}</div>
            </div>
        })
    };
    let amiss = move |RoutineStatus { routine, description, trouble, raised, .. }: RoutineStatus| {
        let told = match (routine, trouble, raised) {
            (Routine::Follow { .. }, ..) | (_, None, None) => return None,
            (_, Some(why), _) => format!("This needs you: {description}. {why}"),
            (_, None, Some(found)) => format!("An alert is raised. {found}"),
        };
        Some(view! {
            <div class="notice warn refusal">
                <p role="status">{told}</p>
                <button class="link" on:click=move |_| open.set(true)>"Open"</button>
            </div>
        })
    };
    view! {
        <div class="troubles">
            {move || freshness.get().into_iter().filter_map(stale).collect_view()}
            {move || routines.get().into_iter().filter(|_| !session.presenting.get()).filter_map(amiss).collect_view()}
        </div>
    }
}
