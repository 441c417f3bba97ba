mod model;
mod server;

use chalkline_spec::api::{Edited, LlmRequest, LlmStatus};
use chalkline_spec::{Permission, Reviewer, Settings, WriteKind, wording};
use leptos::prelude::*;

pub use self::model::ModelInUse;
use crate::controls::{Dialog, Glyph, Icon};
use crate::parts::Form;
use crate::server::Command;

#[component]
pub fn SettingsButton() -> impl IntoView {
    let open = RwSignal::new(false);
    let contents = move || {
        let stored = LocalResource::new(crate::server::settings);
        let own = move || {
            stored.get().map(|stored| match stored {
                Ok((seen, status)) => view! { <SettingsForm open seen status /> }.into_any(),
                Err(error) => view! { <p class="form-fields problem" role="alert">{error.message}</p> }.into_any(),
            })
        };
        // A page that has been opened stays, with whatever was typed in it.
        let (is_second, was_second) = (RwSignal::new(false), RwSignal::new(false));
        let tab = move |(second, name): (bool, &'static str)| {
            let show = move |_| {
                is_second.set(second);
                was_second.set(true);
            };
            view! { <button aria-current=move || (is_second.get() == second).then_some("true") on:click=show>{name}</button> }
        };
        view! {
            <nav class="tabs" aria-label="Kinds of setting">{[(false, "Agent"), (true, "Mail and access")].map(tab)}</nav>
            <div class="tab-page" hidden=is_second>{own}</div>
            <div class="tab-page" hidden=move || !is_second.get()><Show when=move || was_second.get()><server::Connections open /></Show></div>
        }
    };
    view! {
        <button class="button quiet" aria-haspopup="dialog" on:click=move |_| open.set(true)>
            <Icon glyph=Glyph::Sliders />
            "Settings"
        </button>
        <Dialog open title="Settings" class="settings">{contents()}</Dialog>
    }
}

#[component]
fn SettingsForm(open: RwSignal<bool>, seen: Settings, status: LlmStatus) -> impl IntoView {
    let settings: RwSignal<Settings> = RwSignal::new(seen.clone());
    let reviewer = move |reviewer: Reviewer| {
        let switch = move |event| {
            let off = &mut settings.write().reviewers_off;
            off.retain(|other| *other != reviewer);
            off.extend((!event_target_checked(&event)).then_some(reviewer));
        };
        view! {
            <label class="setting">
                <input type="checkbox" prop:checked=move || !settings.read().reviewers_off.contains(&reviewer) on:change=switch />
                <strong>{reviewer.title()}</strong>
                <span class="muted">{reviewer.remit()}</span>
            </label>
        }
    };
    let permission = move |kind: WriteKind| {
        let option = move |(permission, word): (Permission, &'static str)| {
            let pressed = move || (settings.read().permission(kind) == permission).to_string();
            let choose = move |_| settings.write().permissions.extend([(kind, permission)]);
            view! { <button type="button" aria-pressed=pressed on:click=choose>{word}</button> }
        };
        let (name, options) = (
            wording::capitalised(kind.name()),
            [(Permission::Allow, "Allow"), (Permission::Ask, "Ask"), (Permission::Deny, "Deny")],
        );
        view! {
            <div class="permission">
                <span>{name.clone()}</span>
                <div class="toggle" role="group" aria-label=name>{options.into_iter().filter(|(it, _)| kind.can_be(*it)).map(option).collect_view()}</div>
            </div>
        }
    };
    let (key, fault) = (RwSignal::new(String::new()), RwSignal::new(None));
    let save = move || {
        fault.get().map_or(Ok(()), Err)?;
        let llm = settings.get().llm;
        if llm.as_ref().is_some_and(|llm| llm.model.trim().is_empty()) {
            return Err("Name the model, or choose the built-in planner.".to_owned());
        }
        let new_key =
            llm.filter(|_| !key.read().is_empty()).map(|llm| Command::SetLlmKey(LlmRequest { llm, key: key.get() }));
        let edited = Edited { seen: seen.clone(), wanted: settings.get() };
        Ok([Command::EditSettings(Box::new(edited))].into_iter().chain(new_key).collect())
    };
    view! {
        <Form open save>
            <model::ModelFields settings key fault by_flags=status.by_flags />
            {status.has_stored_key.then(|| view! { <model::StoredKey /> })}
            <h3>"Reviewers"</h3>
            <div>{Reviewer::ALL.map(reviewer)}</div>
            <h3>"What the agent may do in Act mode"</h3>
            <div>{WriteKind::ALL.map(permission)}</div>
            <p class="muted">"A plan that you approve does not ask again. What you deny is blocked even in a plan."</p>
            <label class="setting">
                <input
                    type="checkbox"
                    prop:checked=move || settings.read().private_addresses
                    on:change=move |event| settings.write().private_addresses = event_target_checked(&event)
                />
                "Fetch from private addresses, such as this machine or its network"
            </label>
        </Form>
    }
}
