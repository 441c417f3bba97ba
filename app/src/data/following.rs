//! Having a dataset follow a file, a folder, a URL or its table.

use chalkline_spec::api::RoutineStatus;
use chalkline_spec::{Dataset, DatasetId, Feed, Repeats, Routine};
use leptos::prelude::*;

use crate::clock;
use crate::controls::{Dialog, Select, TextField, choices};
use crate::parts::{Form, ScheduleChoice};
use crate::server::{Command, RoutineCommand};
use crate::state::Session;

const REPEATS: [(Repeats, &str); 4] = [
    (Repeats::Refuse, "Stop, and tell me"),
    (Repeats::Update, "Keep the later file's"),
    (Repeats::Skip, "Keep the earlier file's"),
    (Repeats::Keep, "Keep them all"),
];

pub fn following(session: Session, id: DatasetId) -> Memo<Option<(RoutineStatus, Feed)>> {
    session.watch(move |state| {
        state.routines.iter().find_map(|status| match &status.routine {
            Routine::Follow { dataset, feed } if *dataset == id => Some((status.clone(), feed.clone())),
            Routine::Follow { .. } | Routine::Delivery(_) | Routine::Alert(_) => None,
        })
    })
}

/// For data that is not here yet.
#[component]
pub fn FollowButton(class: &'static str) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class=class on:click=move |_| open.set(true)>"Follow a file or URL"</button>
        <Dialog open title="Follow a file, a folder or a URL"><FeedForm open dataset=None old=None /></Dialog>
    }
}

#[component]
pub fn KeepCurrent(dataset: Memo<Dataset>, followed: Memo<Option<(RoutineStatus, Feed)>>) -> impl IntoView {
    let (session, open) = (Session::current(), RwSignal::new(false));
    let refresh = move |_| {
        followed
            .get_untracked()
            .into_iter()
            .for_each(|(it, _)| session.send(Command::Routine(RoutineCommand::Refresh(it.id, false))));
    };
    let title = Signal::derive(move || format!("Keep “{}” current", dataset.read().name));
    view! {
        <Show when=move || followed.read().is_some() && !dataset.read().live>
            <button class="button" disabled=move || !session.is_ready() on:click=refresh>"Refresh"</button>
        </Show>
        <button class="button" on:click=move |_| open.set(true)>{move || if followed.read().is_some() { "Source" } else { "Keep current" }}</button>
        <Dialog open title><FeedForm open dataset=Some(dataset.get_untracked()) old=followed.get_untracked().map(|(_, feed)| feed) /></Dialog>
    }
}

#[component]
pub fn Source(followed: Memo<Option<(RoutineStatus, Feed)>>) -> impl IntoView {
    let session = Session::current();
    move || {
        followed.get().map(|(status, feed)| {
            let next = status.next_at.map(|at| format!(" Next on {}.", clock::moment(at))).unwrap_or_default();
            let stop = move |_| session.send(Command::Routine(RoutineCommand::End(status.id.clone())));
            view! {
                <p class="dataset-origin muted">{format!("It is refreshed {}.{next} ", feed.describe())}<button class="link" on:click=stop>"Stop following"</button></p>
            }
        })
    }
}

#[component]
fn FeedForm(open: RwSignal<bool>, dataset: Option<Dataset>, old: Option<Feed>) -> impl IntoView {
    let (is_a_table, old) = (dataset.as_ref().is_some_and(|dataset| dataset.live), old.unwrap_or_default());
    let (place, repeats, is_timed) =
        (RwSignal::new(old.place), RwSignal::new(old.repeats), RwSignal::new(old.schedule.is_some()));
    let when = ScheduleChoice::new(old.schedule.as_ref(), "every day at 06:00");
    let is_on_disk = Memo::new(move |_| !is_a_table && !place.read().trim().starts_with("http"));
    let save = move || {
        let schedule = is_timed.get().then(|| when.schedule()).transpose()?;
        let feed = Feed { place: place.read().trim().trim_matches('"').to_owned(), schedule, repeats: repeats.get() };
        match &dataset {
            _ if feed.place.is_empty() && !is_a_table => Err("Say where the data is.".to_owned()),
            Some(dataset) => {
                Ok(vec![Command::set_routine(None, Routine::Follow { dataset: dataset.id.clone(), feed })])
            }
            None => Ok(vec![Command::Routine(RoutineCommand::Follow(feed))]),
        }
    };
    let times = Signal::derive(move || {
        choices([(false, if is_on_disk.get() { "Whenever it changes" } else { "Every hour" }), (true, "On a schedule")])
    });
    let advice = match is_a_table {
        true => "Widgets always read the table live. A refresh moves the period on, and runs the reviewers.",
        false => {
            "A path on the machine that runs Chalkline, or a URL such as a published Google Sheet's. The files of a folder or a pattern are stacked, in the order of their names."
        }
    };
    view! {
        <Form open save action="Follow">
            {(!is_a_table).then(|| view! { <TextField label="Path or URL" value=place hint="/data/exports/sales-*.csv" /> })}
            <p class="muted">{advice}</p>
            <Select label="Refresh" value=is_timed options=times />
            <Show when=move || is_timed.get()>{when.fields()}</Show>
            <Show when=move || is_on_disk.get()><Select label="Rows in more than one file" value=repeats options=choices(REPEATS) /></Show>
        </Form>
    }
}
