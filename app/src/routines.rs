//! Deliveries and alerts: the list, their forms and the log. Also how current the data is.

mod alert_form;
mod delivery_form;
mod fields;
mod log;
mod notices;

use chalkline_spec::Routine;
use chalkline_spec::api::{RoutineStatus, SendingStatus};
use chalkline_spec::wording::listed;
use leptos::prelude::*;
pub use notices::{Currency, RoutineNotices};

use crate::clock;
use crate::controls::Dialog;
use crate::parts::Refusal;
use crate::server::{Command, RoutineCommand};
use crate::state::{Attempt, SendPanel, Session};

#[derive(Clone, PartialEq)]
enum Subject {
    NewDelivery,
    NewAlert,
    Old(Box<RoutineStatus>),
}

#[component]
pub fn SendButton() -> impl IntoView {
    let SendPanel(open) = expect_context();
    view! { <button class="button" aria-haspopup="dialog" title="Deliveries and alerts" on:click=move |_| open.set(true)>"Schedule"</button> }
}

#[component]
pub fn SendDialogs() -> impl IntoView {
    let (SendPanel(open), is_editing, subject) =
        (expect_context(), RwSignal::new(false), RwSignal::new(Subject::NewDelivery));
    let edit = Callback::new(move |chosen| {
        subject.set(chosen);
        is_editing.set(true);
    });
    let form = move || match subject.get_untracked() {
        Subject::NewDelivery => view! { <delivery_form::DeliveryForm open=is_editing old=None /> }.into_any(),
        Subject::NewAlert => view! { <alert_form::AlertForm open=is_editing old=None /> }.into_any(),
        Subject::Old(status) => match status.routine {
            Routine::Delivery(it) => {
                view! { <delivery_form::DeliveryForm open=is_editing old=Some((status.id, it)) /> }.into_any()
            }
            Routine::Alert(it) => {
                view! { <alert_form::AlertForm open=is_editing old=Some((status.id, it)) /> }.into_any()
            }
            Routine::Follow { .. } => ().into_any(),
        },
    };
    let title = Signal::derive(move || {
        let title = match &*subject.read() {
            Subject::NewDelivery => "New delivery",
            Subject::NewAlert => "New alert",
            Subject::Old(status) if matches!(status.routine, Routine::Alert(_)) => "Edit the alert",
            Subject::Old(_) => "Edit the delivery",
        };
        title.to_owned()
    });
    view! {
        <Dialog open title="Deliveries and alerts" class="settings"><List edit /></Dialog>
        <Dialog open=is_editing title class="settings">{form()}</Dialog>
    }
}

#[component]
fn List(edit: Callback<Subject>) -> impl IntoView {
    let (session, attempt, changed) = (Session::current(), Attempt::default(), Trigger::new());
    let routines = session.watch(|state| {
        Vec::from_iter(state.routines.iter().filter(|it| !matches!(it.routine, Routine::Follow { .. })).cloned())
    });
    let tested = RwSignal::new(None::<String>);
    let row = move |status: RoutineStatus| {
        let RoutineStatus { id, routine, description, owner, next_at, trouble, raised } = status.clone();
        let (id, is_alert) = (StoredValue::new(id), matches!(routine, Routine::Alert(_)));
        let test = move |_| {
            tested.set(None);
            attempt.start(session.client().send_test(id.get_value()), move |sendings| {
                let (sent, others): (Vec<_>, Vec<_>) =
                    sendings.into_iter().partition(|it| it.status == SendingStatus::Sent);
                tested.try_set(
                    (!sent.is_empty())
                        .then(|| format!("A test went to {}.", listed(sent.iter().map(|it| &it.recipient), "and"))),
                );
                attempt
                    .refusal
                    .try_set(others.first().map(|it| format!("Nothing went to {}. {}", it.recipient, it.detail)));
                changed.notify();
            });
        };
        let end = move |_| {
            attempt.start(session.client().command(Command::Routine(RoutineCommand::End(id.get_value()))), |()| ())
        };
        let quiet = (is_alert && raised.is_none() && trouble.is_none()).then(|| "Not raised".to_owned());
        let facts = [
            next_at.map(|at| format!("Next on {}", clock::moment(at))),
            quiet,
            owner.map(|name| format!("Set up by {name}")),
        ];
        view! {
            <li>
                <div>
                    <strong>{description}</strong>
                    <p class="muted">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</p>
                    {raised.map(|found| view! { <p><span class="badge warn">"Raised"</span>" "{found}</p> })}
                    {trouble.map(|why| view! { <p class="problem">{why}</p> })}
                </div>
                <div class="actions">
                    {routine.channel().is_some().then(|| view! { <button class="link" disabled=attempt.running on:click=test>"Send a test"</button> })}
                    <button class="link" on:click=move |_| edit.run(Subject::Old(Box::new(status.clone())))>"Edit"</button>
                    <button class="link bad" on:click=end>"Remove"</button>
                </div>
            </li>
        }
    };
    view! {
        <div class="form-fields">
            {move || match routines.get() {
                routines if routines.is_empty() => view! {
                    <p>"Nothing is set up yet. You can also ask in words: “email this to ops@example.com every Monday at 8”, or “tell me if” a figure passes some number."</p>
                }
                .into_any(),
                routines => view! { <ul class="versions routines">{routines.into_iter().map(row).collect_view()}</ul> }.into_any(),
            }}
            {move || tested.get().map(|told| view! { <p class="notice" role="status">{told}</p> })}
            <Refusal of=attempt lasts=true />
            <div class="actions">
                <button class="button" on:click=move |_| edit.run(Subject::NewDelivery)>"New delivery"</button>
                <button class="button" on:click=move |_| edit.run(Subject::NewAlert)>"New alert"</button>
            </div>
            <p class="muted">"They run while Chalkline does. A delivery is held, and its owner told, if a check fails."</p>
            <log::Log changed />
        </div>
    }
}
