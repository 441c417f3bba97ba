use std::time::Duration;

use chalkline_spec::api::Asking;
use chalkline_spec::{Answers, Choice};
use leptos::prelude::*;

use crate::controls::OtherOptions;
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

    view! {
        <section class="plan-panel questions" aria-label="Questions">
            {asking.choices.into_iter().map(|choice| view! { <Question choice answers /> }).collect_view()}
            <Refusal of=attempt />
            <div class="split">
                <button class="button primary" disabled=attempt.running on:click=move |_| send()>"Continue"</button>
                <p class="muted" role="timer">"Goes on by itself in "{left}" s"</p>
            </div>
        </section>
    }
}

#[component]
fn Question(choice: Choice, answers: RwSignal<Answers>) -> impl IntoView {
    let Choice { subject, question, mut options, .. } = choice;
    let (subject, usual) = (StoredValue::new(subject), StoredValue::new(options.first().cloned()));
    let none = options.iter().position(|it| it == Choice::NONE).map(|at| options.remove(at));
    let others = options.split_off(options.len().min(Choice::IN_VIEW));
    let pick = move |option: String| answers.write().extend([(subject.get_value(), option)]);
    let picked = Signal::derive(move || answers.read().get(&*subject.read_value()).cloned().or(usual.get_value()));
    let radio = |option: String| {
        let is_recommended = option != Choice::NONE && usual.read_value().as_ref() == Some(&option);
        let option = StoredValue::new(option);
        view! {
            <label class="option">
                <input type="radio" name=subject.get_value() prop:checked=move || picked.get() == Some(option.get_value())
                    on:change=move |_| pick(option.get_value()) />
                <span class="clipped">{option.get_value()}</span>
                {is_recommended.then(|| view! { <span class="badge good">"Recommended"</span> })}
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>{question}</legend>
            {options.into_iter().map(radio).collect_view()}
            <OtherOptions options=others picked on_pick=pick />
            {none.map(radio)}
        </fieldset>
    }
}
