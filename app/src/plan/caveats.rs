use chalkline_spec::Choice;
use leptos::prelude::*;

use crate::controls::OtherOptions;
use crate::data::Settle;
use crate::server::Command;
use crate::state::Session;

/// What was taken for granted, and what was left out of a request, under `unmet_heading`.
#[component]
pub fn Caveats(
    unmet_heading: &'static str,
    unmet: Vec<String>,
    assumptions: Vec<String>,
    /// The pending plan's, each of which puts its other options beside its assumption.
    #[prop(optional)]
    choices: Vec<Choice>,
) -> impl IntoView {
    let session = Session::current();
    let switches = |line: &str| {
        let Choice { subject, options, chosen, .. } = choices.iter().find(|choice| choice.assumption == line)?;
        let subject = StoredValue::new(subject.clone());
        let choose = move |option: String| {
            if let Some(pending) = session.pending.get_untracked().filter(|_| session.is_ready()) {
                session.send(Command::Choose(pending.hash, [(subject.get_value(), option)].into()));
            }
        };
        let switch = |option: String| {
            let label = if option == Choice::NONE { "Leave it out".to_owned() } else { format!("Use {option}") };
            view! { " " <button class="link switch" disabled=move || !session.is_ready() on:click=move |_| choose(option.clone())>{label}</button> }
        };
        let (none, mut options): (Vec<String>, Vec<String>) =
            options.iter().filter(|option| *option != chosen).cloned().partition(|option| option == Choice::NONE);
        let others = if options.len() > Choice::IN_VIEW { std::mem::take(&mut options) } else { Vec::new() };
        Some(view! {
            <OtherOptions options=others on_pick=choose />
            {options.into_iter().chain(none).map(switch).collect_view()}
        })
    };
    let settle = |line: String| {
        move || {
            let doubt = session.state.read().doubts.iter().find(|doubt| doubt.message == line).cloned();
            doubt.map(|doubt| view! { <Settle doubt /> })
        }
    };
    let list = |class: &'static str, heading: &'static str, lines: Vec<String>| {
        let items = lines
            .iter()
            .map(|line| view! { <li>{line.clone()}{switches(line)}{settle(line.clone())}</li> })
            .collect_view();
        (!lines.is_empty())
            .then(|| view! { <div class=class><strong>{heading}</strong><ul class="bullets">{items}</ul></div> })
    };
    (list("assumptions", "Assumed", assumptions), list("notice warn", unmet_heading, unmet))
}
