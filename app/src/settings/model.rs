//! Choosing a language model, and seeing what it was sent.

use chalkline_spec::api::{LlmRequest, Sent};
use chalkline_spec::{LlmSettings, Provider, Reasoning, Settings, Sharing, seconds_in};
use leptos::prelude::*;

use crate::controls::{Dialog, Disclosure, Select, TextField, choices};
use crate::parts::Refusal;
use crate::server::{Client, Command};
use crate::state::{Attempt, Session};

const SHARING: [(Sharing, &str); 3] = [
    (Sharing::Names, "Column names only"),
    (Sharing::Statistics, "Names and statistics"),
    (Sharing::Samples, "Names, statistics and sample values"),
];
const REASONING: [(Reasoning, &str); 4] =
    [(Reasoning::Usual, "Usual"), (Reasoning::Low, "Low"), (Reasoning::Medium, "Medium"), (Reasoning::High, "High")];

#[component]
pub fn ModelFields(
    settings: RwSignal<Settings>,
    key: RwSignal<String>,
    /// What keeps these fields from being saved.
    fault: RwSignal<Option<String>>,
    by_flags: Option<LlmSettings>,
) -> impl IntoView {
    if let Some(llm) = by_flags {
        let words = format!("{} through {}, as set on the command line.", llm.model, llm.provider.name());
        return view! { <h3>"Planner"</h3><p>{words}</p> }.into_any();
    }
    let stored = settings.get_untracked().llm;
    let provider = RwSignal::new(stored.as_ref().map(|llm| llm.provider));
    let old = stored.unwrap_or_default();
    let [url, model, acting, reviewing, timeout] =
        [old.url, old.model, old.acting_model, old.reviewing_model, old.timeout_seconds.to_string()].map(RwSignal::new);
    let (sharing, reasoning, constrained) =
        (RwSignal::new(old.sharing), RwSignal::new(old.reasoning), RwSignal::new(old.constrained));
    let built_in_first = RwSignal::new(old.built_in_first);
    let llm = Memo::new(move |_| {
        let [url, model, acting_model, reviewing_model] =
            [url, model, acting, reviewing].map(|text| text.read().trim().to_owned());
        let timeout_seconds = seconds_in(&timeout.read()).unwrap_or(old.timeout_seconds);
        let (reasoning, sharing, constrained) = (reasoning.get(), sharing.get(), constrained.get());
        Some(LlmSettings {
            provider: provider.get()?,
            url,
            model,
            acting_model,
            reviewing_model,
            reasoning,
            sharing,
            constrained,
            built_in_first: built_in_first.get(),
            timeout_seconds,
        })
    });
    let (attempt, has_answered) = (Attempt::default(), RwSignal::new(false));
    Effect::new(move || {
        key.track();
        settings.write().llm = llm.get();
        let is_unread = provider.read().is_some() && seconds_in(&timeout.read()).is_none();
        fault.set(is_unread.then(|| {
            format!("“{}” is no time to wait. Type seconds, such as 90, or “2 minutes”.", timeout.read().trim())
        }));
        has_answered.set(false);
    });
    let test = move |_| {
        let Some(llm) = llm.get_untracked() else { return };
        if let Some(fault) = fault.get_untracked() {
            return attempt.refusal.set(Some(fault));
        }
        has_answered.set(false);
        attempt.start(
            Client::default().command(Command::TestLlm(LlmRequest { llm, key: key.get_untracked() })),
            move |()| has_answered.try_set(true).map_or((), drop),
        );
    };
    let named = |provider: Provider| {
        (
            Some(provider),
            if provider == Provider::OpenAi { "OpenAI, or a compatible endpoint" } else { provider.name() },
        )
    };
    let planners =
        choices([(None, "Built in: nothing leaves this machine")].into_iter().chain(Provider::ALL.map(named)));
    view! {
        <Select label="Planner" value=provider options=planners />
        <Show when=move || provider.read().is_some()>
            <div class="split">
                <TextField label="Model" value=model />
                <label class="field">"Key"<input type="password" autocomplete="off" placeholder="The stored one, or the environment's" bind:value=key /></label>
            </div>
            <div class="split">
                <TextField label="Address" value=url hint="The provider's own" />
                <Select label="It may see" value=sharing options=choices(SHARING) />
            </div>
            <div class="split">
                <TextField label="For Act mode" value=acting hint="The same model" />
                <TextField label="As a reviewer" value=reviewing hint="None" />
                <Select label="Reasoning" value=reasoning options=choices(REASONING) />
                <TextField label="Seconds to wait" value=timeout />
            </div>
            <label class="setting"><input type="checkbox" bind:checked=constrained />"It is a small model that calls tools badly"</label>
            <label class="setting"><input type="checkbox" bind:checked=built_in_first />"Let the built-in planner answer what it reads clearly, at no cost"</label>
            <div class="actions">
                <button type="button" class="button" disabled=attempt.running on:click=test>"Test connection"</button>
                <p role="status" class:good=has_answered class:muted=move || !has_answered.get()>
                    {move || match () {
                        () if has_answered.get() => "The model answered. It took a whole trial request, on invented data.",
                        () if attempt.running.get() => "Trying a request on invented data…",
                        () => "Your messages and the dashboard's definition are always sent.",
                    }}
                </p>
            </div>
            <Refusal of=attempt />
        </Show>
    }
    .into_any()
}

#[component]
pub fn StoredKey() -> impl IntoView {
    let (attempt, is_removed) = (Attempt::default(), RwSignal::new(false));
    let remove = move |_| {
        attempt.start(Client::default().command(Command::RemoveLlmKey), move |()| _ = is_removed.try_set(true))
    };
    view! {
        <div class="actions">
            <p class="muted" role="status">{move || if is_removed.get() { "The stored key is removed." } else { "A model's key is stored." }}</p>
            <Show when=move || !is_removed.get()><button type="button" class="link bad" on:click=remove>"Remove the key"</button></Show>
        </div>
        <Refusal of=attempt />
    }
}

/// Names the model beside the message box, and opens what it was sent.
#[component]
pub fn ModelInUse() -> impl IntoView {
    let (session, open) = (Session::current(), RwSignal::new(false));
    let model =
        session.watch(|state| state.llm_by_flags.as_ref().or(state.settings.llm.as_ref()).map(|llm| llm.model.clone()));
    let request = |(at, Sent { model, url, text }): (usize, Sent)| {
        view! { <Disclosure summary=move || format!("{}. To {model} at {url}", at + 1)><pre class="sent">{text.clone()}</pre></Disclosure> }
    };
    let list = move || {
        let sent = LocalResource::new(move || session.client().sent());
        move || {
            sent.get().map(|sent| match sent {
                Ok(sent) if sent.is_empty() => {
                    view! { <p>"Nothing has been sent for this dashboard since Chalkline started."</p> }.into_any()
                }
                Ok(sent) => sent.into_iter().enumerate().map(request).collect_view().into_any(),
                Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
            })
        }
    };
    view! {
        {move || model.get().map(|model| view! { <button class="model-in-use clipped" title="See what was sent" on:click=move |_| open.set(true)>{model}</button> })}
        <Dialog open title="What was sent" class="wide"><div class="form-fields" tabindex="0">{list()}</div></Dialog>
    }
}
