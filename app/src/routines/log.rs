use chalkline_spec::api::{Sending, SendingStatus};
use leptos::prelude::*;

use crate::clock;
use crate::parts::Refusal;
use crate::server::{Command, RoutineCommand};
use crate::state::{Attempt, Session};

const ROWS_AT_A_TIME: usize = 20;

/// What was sent, held or lost, newest first.
#[component]
pub fn Log(changed: Trigger) -> impl IntoView {
    let (session, attempt, most) = (Session::current(), Attempt::default(), RwSignal::new(ROWS_AT_A_TIME));
    let sendings = LocalResource::new(move || {
        changed.track();
        session.state.track();
        session.client().sendings()
    });
    let row = move |Sending { id, subject, recipient, at, status, attempts, detail, .. }: Sending,
                    is_made_good: bool| {
        let again = move |_| {
            attempt.start(session.client().command(Command::Routine(RoutineCommand::SendAgain(id))), move |()| {
                changed.notify()
            })
        };
        let tone = match status {
            SendingStatus::Sent => "badge good",
            SendingStatus::Waiting | SendingStatus::Sending => "badge",
            SendingStatus::Held | SendingStatus::InDoubt => "badge warn",
            SendingStatus::Failed => "badge bad",
        };
        let attempts = if attempts > 1 { format!(" · {attempts} attempts") } else { String::new() };
        view! {
            <li>
                <div>
                    <p><span class=tone>{status.name()}</span>" "{subject}</p>
                    <p class="muted">{format!("To {recipient} · {}{attempts}", clock::moment(at))}</p>
                    {(!detail.is_empty()).then(|| view! { <p class="muted">{detail}</p> })}
                </div>
                {(status.is_amiss() && !is_made_good).then(|| view! {
                    <div class="actions"><button class="link" disabled=attempt.running on:click=again>"Send again"</button></div>
                })}
            </li>
        }
    };
    move || {
        sendings.get().map(|sendings| match sendings {
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
            Ok(sendings) if sendings.is_empty() => ().into_any(),
            Ok(sendings) => {
                let is_like = |a: &Sending, b: &Sending| (&a.routine, &a.recipient, &a.subject) == (&b.routine, &b.recipient, &b.subject);
                let rows = sendings.iter().take(most.get()).enumerate().map(|(at, it)| row(it.clone(), sendings[..at].iter().any(|later| is_like(later, it))));
                view! {
                    <h3>"Log"</h3>
                    <Refusal of=attempt />
                    <ul class="versions routines" aria-label="Log">{rows.collect_view()}</ul>
                    {(sendings.len() > most.get()).then(|| view! {
                        <div class="actions"><button class="link" on:click=move |_| *most.write() += ROWS_AT_A_TIME>"Show earlier ones"</button></div>
                    })}
                }
                .into_any()
            }
        })
    }
}
