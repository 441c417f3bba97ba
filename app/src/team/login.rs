use chalkline_spec::team::LoginRequest;
use leptos::html;
use leptos::prelude::*;

use crate::address;
use crate::controls::PasswordField;
use crate::parts::{Brand, Refusal};
use crate::server::{self, TeamCommand, is_logged_out, set_logged_out};
use crate::state::{Attempt, identity};

pub fn reload((): ()) {
    location().reload().ok();
}

/// The address stays as it is, so the page that was asked for opens afterwards.
#[component]
pub fn Login() -> impl IntoView {
    view! { <main class="dead-end"><LoginForm then=|_| reload(()) /></main> }
}

/// Covers the page once its session has ended. If the same person logs in, they carry on with nothing lost.
#[component]
pub fn LoginAgain() -> impl IntoView {
    let (dialog, own) = (NodeRef::<html::Dialog>::new(), StoredValue::new(identity().name.unwrap_or_default()));
    let show = move || match (dialog.get(), is_logged_out()) {
        (Some(dialog), true) => drop(dialog.show_modal()),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    };
    Effect::new(show);
    let is_work_open = || matches!(document().query_selector(".editor, .dialog[open] form.form"), Ok(Some(_)));
    // With nothing to lose, no data stays in the page.
    Effect::new(move || {
        if is_logged_out() && !is_work_open() {
            reload(())
        }
    });
    let then = move |name: String| {
        if name.trim().to_lowercase() == own.read_value().to_lowercase() { set_logged_out(false) } else { reload(()) }
    };
    view! {
        <dialog class="login-again dead-end" aria-label="Log in" node_ref=dialog on:close=move |_: web_sys::Event| untrack(show)>
            <Show when=is_logged_out><p>"Your session has ended. Log in again to carry on where you were."</p><LoginForm then /></Show>
        </dialog>
    }
}

#[component]
fn LoginForm(then: impl Fn(String) + Copy + 'static) -> impl IntoView {
    let (name, password, attempt) = (RwSignal::new(String::new()), RwSignal::default(), Attempt::default());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let request = LoginRequest { name: name.get_untracked(), password: password.get_untracked() };
        attempt.start(TeamCommand::LogIn(request).send(), move |()| then(name.get_untracked()));
    };
    let site = LocalResource::new(server::site);
    attempt.refusal.set(address::parameter("sign-on").map(|cause| why_turned_away(&cause).to_owned()));
    let then = location().search().ok().filter(|_| address::parameter("sign-on").is_none()).unwrap_or_default();
    let sign_on = format!("/api/v1/sign-on?then={}", js_sys::encode_uri_component(then.trim_start_matches('?')));
    view! {
        <form class="login form-fields" on:submit=submit>
            <Brand />
            <h1>"Log in"</h1>
            <label class="field">"Name"<input autocomplete="username" autocapitalize="none" autofocus required bind:value=name /></label>
            <PasswordField label="Password" value=password />
            <Refusal of=attempt />
            <button class="button primary" disabled=attempt.running>"Log in"</button>
            <Show when=move || site.get().and_then(Result::ok).is_some_and(|site| site.has_sign_on)>
                <a class="button" href=sign_on.clone()>"Use single sign-on"</a>
            </Show>
        </form>
    }
}

fn why_turned_away(cause: &str) -> &'static str {
    match cause {
        "no-role" => "You are in no group that may use Chalkline. Ask an admin to give one of yours a role.",
        "declined" => "The provider did not let you in. Try again, or ask whoever runs it.",
        "expired" => "That took too long, or began in another browser. Try again.",
        _ => "Single sign-on failed. An admin can find the cause in the server's log.",
    }
}
