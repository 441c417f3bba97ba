use std::time::Duration;

use chalkline_spec::api::Asking;
use chalkline_spec::{Answers, Choice};
use leptos::prelude::*;

use crate::server::{Attempt, Command, Refusal};
use crate::session::Session;

/// The last moment at which what has been ticked is sent, so that it is not lost when the window closes.
const LAST_SECOND: i64 = 1;

/// The master's questions on one card, with the time left to answer them.
#[component]
pub fn Questions(asking: Asking) -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let answers = RwSignal::new(Answers::new());
    let send = move || attempt.start(session.client().command(Command::Reply(answers.get_untracked())), |()| ());
    let seconds_left = move || (asking.closes_at - js_sys::Date::now() as i64).max(0) / 1000;
    let left = RwSignal::new(seconds_left());
    let tick = move || {
        left.set(seconds_left());
        if seconds_left() == LAST_SECOND && !answers.read_untracked().is_empty() {
            send();
        }
    };
    let clock = set_interval_with_handle(tick, Duration::from_secs(1)).ok();
    on_cleanup(move || clock.into_iter().for_each(|clock| clock.clear()));

    let question = move |Choice { subject, question, options, .. }: Choice| {
        let option = |(index, option): (usize, String)| {
            let answer = (subject.clone(), option.clone());
            view! {
                <label class="option">
                    <input type="radio" name=subject.clone() checked=index == 0 on:change=move |_| answers.write().extend([answer.clone()]) />
                    <span class="clipped">{option}</span>
                    {(index == 0).then(|| view! { <span class="badge good">"Recommended"</span> })}
                </label>
            }
        };
        view! { <fieldset><legend>{question}</legend>{options.into_iter().enumerate().map(option).collect_view()}</fieldset> }
    };
    view! {
        <section class="plan-panel questions" aria-label="Questions">
            {asking.choices.into_iter().map(question).collect_view()}
            <Refusal of=attempt />
            <div class="split">
                <button class="button primary" disabled=attempt.running on:click=move |_| send()>"Continue"</button>
                <p class="muted" role="timer">"Goes on by itself in "{left}" s"</p>
            </div>
        </section>
    }
}
