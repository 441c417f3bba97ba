use std::time::Duration;

use chalkline_spec::api::Asking;
use chalkline_spec::{Answers, Choice};
use leptos::prelude::*;

use crate::controls::OtherOptions;
use crate::parts::Refusal;
use crate::server::Command;
use crate::state::{Attempt, Session};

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
    let (question, takes_several) = (choice.question.clone(), choice.takes_several());
    let mut options: Vec<String> = choice.options.iter().filter(|it| *it != Choice::NONE).cloned().collect();
    let others = options.split_off(options.len().min(Choice::IN_VIEW));
    let (in_view, choice) = (RwSignal::new(options), StoredValue::new(choice));
    let taken =
        RwSignal::new(Vec::from_iter(choice.read_value().options.first().filter(|it| *it != Choice::NONE).cloned()));
    let take = move |option: String, is_taken: bool| {
        taken.update(|taken| {
            taken.retain(|it| takes_several && *it != option);
            taken.extend(is_taken.then_some(option));
        });
        let choice = choice.read_value();
        answers.write().insert(choice.subject.clone(), choice.answer_of(&taken.read_untracked()));
    };
    let bring_in = move |option: String| {
        in_view.update(|shown| shown.extend(Some(option.clone()).filter(|it| !shown.contains(it))));
        take(option, true);
    };
    let line = move |option: String| {
        let is_recommended = !takes_several && choice.read_value().options.first() == Some(&option);
        let option = StoredValue::new(option);
        view! {
            <label class="option">
                <input type=if takes_several { "checkbox" } else { "radio" } name=choice.read_value().subject.clone()
                    prop:checked=move || taken.read().contains(&option.read_value())
                    on:change=move |event| take(option.get_value(), event_target_checked(&event)) />
                <span class="clipped">{option.get_value()}</span>
                {is_recommended.then(|| view! { <span class="badge good">"Recommended"</span> })}
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>{question}</legend>
            <For each=move || in_view.get() key=String::clone children=line />
            <OtherOptions options=others on_pick=bring_in />
            {takes_several.then(|| view! { <p class="muted">"With none ticked, this part is left out."</p> })}
        </fieldset>
    }
}
