use chalkline_spec::Mode;
use leptos::prelude::*;

use crate::controls::{Glyph, Icon, on_enter};
use crate::conversation::Progress;
use crate::plan::PlanPanel;
use crate::server::{Attempt, Command, Refusal};
use crate::session::Session;

/// Words in a box. They leave it only once the server has taken them.
#[derive(Clone, Copy, Default)]
pub struct Draft {
    pub text: RwSignal<String>,
    pub attempt: Attempt,
}

impl Draft {
    pub fn is_blank(self) -> bool {
        self.text.read().trim().is_empty()
    }

    pub fn send(self, session: Session, command: impl FnOnce(String) -> Command) {
        if self.attempt.running.get_untracked() {
            return;
        }
        let sent = self.text.get_untracked();
        self.attempt.start(session.client().command(command(sent.trim().to_owned())), move |()| {
            // Whatever was typed while the request was on its way stays.
            self.text.update(|text| *text = text.strip_prefix(&sent).unwrap_or(text).to_owned());
        });
    }
}

/// The message box, with a pass's progress above it and the pending plan's panel below.
#[component]
pub fn Composer() -> impl IntoView {
    let session = Session::current();
    let (message, feedback) = (Draft::default(), Draft::default());
    let mode = session.watch(|state| state.mode);
    let send = move || {
        if !untrack(|| message.is_blank()) {
            message.send(session, Command::Message);
        }
    };

    // Feedback that was never sent outlives its panel in the message box.
    Effect::new(move || {
        if session.pending.read().is_none() && !feedback.attempt.running.get() && !untrack(|| feedback.is_blank()) {
            let unsent = std::mem::take(&mut *feedback.text.write());
            message.text.update(|text| *text = format!("{text}\n{unsent}").trim().to_owned());
        }
    });

    let mode_button = move |target: Mode, name: &'static str| {
        let switch = move |_| {
            Attempt { running: session.page_attempt.running, ..message.attempt }
                .start(session.client().command(Command::SetMode(target)), |()| ())
        };
        view! { <button aria-pressed=move || (mode.get() == target).to_string() on:click=switch>{name}</button> }
    };
    view! {
        <div class="composer">
            <Progress />
            <Refusal of=message.attempt />
            <div class="message-box">
                <textarea
                    aria-label="Message"
                    rows="1"
                    placeholder="Describe a dashboard, or ask for a change…"
                    bind:value=message.text
                    on:keydown=on_enter(send)
                />
                <div class="message-tools">
                    <div class="toggle" role="group" aria-label="Mode">
                        {mode_button(Mode::Plan, "Plan")}
                        {mode_button(Mode::Act, "Act")}
                    </div>
                    <Show when=move || mode.get() == Mode::Plan>
                        <span class="badge warn">"Planning"</span>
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
                <Show when=move || mode.get() == Mode::Plan>
                    <p class="lock"><Icon glyph=Glyph::Lock />"Changes are locked until you approve a plan."</p>
                </Show>
            </div>
            {move || session.pending.get().map(|pending| view! { <PlanPanel pending feedback /> })}
        </div>
    }
}
