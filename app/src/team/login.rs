use chalkline_spec::team::LoginRequest;
use leptos::prelude::*;

use super::reload;
use crate::controls::PasswordField;
use crate::header::Brand;
use crate::server::{Attempt, Refusal, TeamCommand};

/// The address stays as it is, so the page that was asked for opens afterwards.
#[component]
pub fn Login() -> impl IntoView {
    let (name, password, attempt) = (RwSignal::new(String::new()), RwSignal::default(), Attempt::default());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let request = LoginRequest { name: name.get_untracked(), password: password.get_untracked() };
        attempt.start(TeamCommand::LogIn(request).send(), reload);
    };
    view! {
        <main class="dead-end">
            <form class="login form-fields" on:submit=submit>
                <Brand />
                <h1>"Log in"</h1>
                <label class="field">"Name"<input autocomplete="username" autocapitalize="none" autofocus required bind:value=name /></label>
                <PasswordField label="Password" value=password />
                <Refusal of=attempt />
                <button class="button primary" disabled=attempt.running>"Log in"</button>
            </form>
        </main>
    }
}
