mod questions;
mod suggestions;

use chalkline_spec::{Entry, Mode};
use leptos::html;
use leptos::prelude::*;
use questions::Questions;
use suggestions::Suggestions;

use crate::controls::{Glyph, Icon, on_enter};
use crate::conversation::Progress;
use crate::parts::Refusal;
use crate::plan::PlanPanel;
use crate::server::Command;
use crate::state::{Draft, Session, Waiting};

/// The message box, with a pass's progress above it and the pending plan's panel below.
#[component]
pub fn Composer(waiting: Waiting) -> impl IntoView {
    let session = Session::current();
    let (message, feedback) = (Draft::new(session, "message"), Draft::new(session, "feedback"));
    let mode = session.watch(|state| state.mode);
    let (send_or_hold, text_box) = (waiting.sender(message), NodeRef::<html::Textarea>::new());
    let send = move || {
        if !untrack(|| message.is_blank()) {
            send_or_hold();
            // Words that wait stay in the box, and the next ones must not run on from them.
            text_box.get_untracked().filter(|_| waiting.words.read_untracked().is_some()).inspect(|it| it.select());
        }
    };
    let (meant, is_blank) = (session.mode_meant, Memo::new(move |_| message.is_blank()));
    Effect::new(move |was: Option<(Mode, bool)>| {
        let (mode, is_blank) = (mode.get(), is_blank.get());
        let is_switched = was.is_some_and(|(before, _)| before != mode);
        if (is_switched && (mode == Mode::Plan || is_blank)) || (is_blank && was.is_some_and(|(_, blank)| !blank)) {
            meant.set(mode);
        }
        (mode, is_blank)
    });

    // Feedback that was never sent outlives its panel in the message box.
    Effect::new(move || {
        if session.pending.read().is_none() && !feedback.attempt.running.get() && !untrack(|| feedback.is_blank()) {
            let unsent = std::mem::take(&mut *feedback.text.write());
            message.text.update(|text| *text = format!("{text}\n{unsent}").trim().to_owned());
        }
    });

    let asking = session.watch(|state| state.asking.clone());
    let suggestions = Suggestions::new(session, message.text);
    let key_down = move |event| {
        if !suggestions.take_key(&event) {
            on_enter(send)(event);
        }
    };
    let selected = Memo::new(move |_| Some(session.shown.read().widget(&session.selected.get()?)?.title.clone()));
    // A widget that has gone is not selected, even if another comes to have its id.
    Effect::new(move || {
        if selected.read().is_none() && session.selected.read_untracked().is_some() {
            session.selected.set(None);
        }
    });
    let selection_chip = move |title: String| {
        view! {
            <button class="button chip" title="Deselect" on:click=move |_| session.selected.set(None)>
                <span class="clipped">"This: "{title}</span>
                <Icon glyph=Glyph::Cross />
            </button>
        }
    };

    let came_by_command = Memo::new(move |_| {
        let entries = session.entries.read();
        let mut since_the_switch = entries.iter().rev().take_while(|entry| !matches!(entry, Entry::ModeChanged { .. }));
        mode.get() == Mode::Plan
            && since_the_switch.any(|entry| matches!(entry, Entry::Message { text } if text.starts_with("/plan")))
    });
    let mode_button = move |target: Mode, name: &'static str| {
        let switch = move |_| {
            meant.set(target);
            message
                .attempt
                .sharing_its_refusal(session.page_attempt.running)
                .start(session.client().command(Command::SetMode(target)), |()| ())
        };
        view! { <button aria-pressed=move || (mode.get() == target).to_string() on:click=switch>{name}</button> }
    };
    view! {
        <div class="composer">
            <Progress />
            <Show when=move || came_by_command.get()>
                <div class="notice warn refusal" role="status">
                    <p>"You are in Plan mode."</p>
                    <button class="link" on:click=move |_| session.send(Command::SetMode(Mode::Act))>"Leave Plan mode"</button>
                </div>
            </Show>
            {move || asking.get().map(|asking| view! { <Questions asking /> })}
            <Refusal of=message.attempt />
            <Show when=move || waiting.words.read().is_some()>
                <p class="notice" role="status">"This is sent as soon as your data has been read."</p>
            </Show>
            <Show when=move || waiting.is_dropped.get() && !is_blank.get()>
                <p class="notice warn" role="status">"This has not been sent. Press Enter when it is ready."</p>
            </Show>
            <div class="message-box">
                {suggestions.list()}
                {move || selected.get().map(selection_chip)}
                <textarea
                    id="message"
                    node_ref=text_box
                    aria-label="Message"
                    aria-keyshortcuts="/"
                    rows="1"
                    placeholder="Describe a dashboard or a change, or ask a question…"
                    bind:value=message.text
                    aria-autocomplete="list"
                    aria-controls="suggestions"
                    aria-activedescendant=move || suggestions.current_id()
                    on:input=move |_| suggestions.is_typing.set(true)
                    on:blur=move |_| suggestions.is_typing.set(false)
                    on:keydown=key_down
                />
                <div class="message-tools">
                    <div class="toggle" role="group" aria-label="Mode">
                        {mode_button(Mode::Plan, "Plan")}
                        {mode_button(Mode::Act, "Act")}
                    </div>
                    <crate::settings::ModelInUse />
                    <Show when=move || mode.get() == Mode::Plan>
                        <span class="badge warn">"Planning"</span>
                    </Show>
                    <Show when=move || !session.idle.get()>
                        <button class="button stop" on:click=move |_| session.send(Command::Stop)>
                            <Icon glyph=Glyph::Stop />
                            "Stop"
                        </button>
                    </Show>
                    <button
                        class="button primary send"
                        aria-label="Send"
                        disabled=move || message.is_blank()
                        on:click=move |_| send()
                    >
                        <Icon glyph=Glyph::Send />
                    </button>
                </div>
                <Show when=move || mode.get() == Mode::Act && meant.get() == Mode::Plan && !is_blank.get()>
                    <p class="lock" role="status">"Act was switched on while you typed. This is still planned first, unless you press Act."</p>
                </Show>
                <Show when=move || mode.get() == Mode::Plan>
                    <p class="lock usual"><Icon glyph=Glyph::Lock />"Changes are locked until you approve a plan."</p>
                </Show>
            </div>
            {move || session.pending.get().map(|pending| view! { <PlanPanel pending feedback /> })}
        </div>
    }
}
