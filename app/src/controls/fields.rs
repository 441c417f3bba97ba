//! Labelled inputs, each bound to a signal.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;

/// Values, each with the words for it.
pub type Choices<T> = Vec<(T, String)>;

pub fn choices<T>(pairs: impl IntoIterator<Item = (T, impl ToString)>) -> Choices<T> {
    pairs.into_iter().map(|(value, words)| (value, words.to_string())).collect()
}

/// What is typed with commas between.
pub fn items(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

#[component]
pub fn TextField(label: &'static str, value: RwSignal<String>, #[prop(optional, into)] hint: String) -> impl IntoView {
    view! { <label class="field">{label}<input placeholder=hint bind:value=value /></label> }
}

#[component]
pub fn PasswordField(label: &'static str, value: RwSignal<String>, #[prop(optional)] is_new: bool) -> impl IntoView {
    let purpose = if is_new { "new-password" } else { "current-password" };
    view! { <label class="field">{label}<input type="password" autocomplete=purpose required bind:value=value /></label> }
}

/// A page that is not served over TLS has no clipboard, so the text can also be selected.
#[component]
pub fn CopyField(label: &'static str, text: String) -> impl IntoView {
    let (text, is_copied) = (StoredValue::new(text), RwSignal::new(false));
    let copy = move |_| {
        let written = JsFuture::from(window().navigator().clipboard().write_text(&text.read_value()));
        spawn_local(async move { _ = is_copied.try_set(written.await.is_ok()) });
    };
    view! {
        <div class="form-row">
            <label class="field">
                {label}
                <input readonly value=text.get_value() on:focus={|event| event_target::<HtmlInputElement>(&event).select()} />
            </label>
            {window().is_secure_context().then(|| view! {
                <button class="button" on:click=copy>{move || if is_copied.get() { "Copied" } else { "Copy" }}</button>
            })}
        </div>
    }
}

/// Shows "Choose…" while the value is none of the options.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    value: RwSignal<T>,
    #[prop(into)] options: Signal<Choices<T>>,
) -> impl IntoView {
    let position = Memo::new(move |_| options.read().iter().position(|(option, _)| *option == *value.read()));
    let chosen = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        if let Some((option, _)) = index.and_then(|index| options.read_untracked().get(index).cloned()) {
            value.set(option);
        }
    };
    let option = move |(index, (_, words)): (usize, (T, String))| {
        view! { <option value=index prop:selected=move || position.get() == Some(index)>{words}</option> }
    };
    view! {
        <label class="field">
            {label}
            <select aria-label=label on:change=chosen>
                <option hidden disabled prop:selected=move || position.get().is_none()>"Choose…"</option>
                {move || options.get().into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
}

/// Any number of the options, kept in the order ticked.
#[component]
pub fn Checks<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    values: RwSignal<Vec<T>>,
    #[prop(into)] options: Signal<Choices<T>>,
) -> impl IntoView {
    let check = move |(option, words): (T, String)| {
        let own = option.clone();
        let toggle = move |event| {
            values.write().retain(|value| *value != option);
            values.write().extend(event_target_checked(&event).then(|| option.clone()));
        };
        view! {
            <label>
                <input type="checkbox" prop:checked=move || values.read().contains(&own) on:change=toggle />
                {words}
            </label>
        }
    };
    view! {
        <div class="field" role="group" aria-label=label>
            {label}
            <div class="checks">{move || options.get().into_iter().map(check).collect_view()}</div>
        </div>
    }
}

/// The options of a choice that are not in view, if it has any.
#[component]
pub fn OtherOptions(mut options: Vec<String>, on_pick: impl Fn(String) + 'static) -> impl IntoView {
    options.sort_by_key(|option| option.to_lowercase());
    let listed = options.iter().enumerate().map(|(at, words)| view! { <option value=at>{words.clone()}</option> });
    let (listed, has_any) = (listed.collect_view(), !options.is_empty());
    let chosen = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        index.and_then(|index| options.get(index).cloned()).into_iter().for_each(&on_pick);
    };
    has_any.then(|| {
        view! {
            <select class="other-options" aria-label="Another option" on:change=chosen>
                <option hidden disabled selected>"Another…"</option>
                {listed}
            </select>
        }
    })
}
