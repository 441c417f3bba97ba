//! Logging in, one's own account, the team's accounts, and share links.

mod login;
mod people;
mod share;
mod tokens;

use chalkline_spec::team::{Identity, PasswordRequest, Rank};
use leptos::prelude::*;
pub use login::{Login, LoginAgain};
pub use share::ShareButton;

use self::login::reload;
use crate::controls::{Dialog, PasswordField, Popover};
use crate::parts::Refusal;
use crate::server::TeamCommand;
use crate::state::{Attempt, identity};

/// Nothing, where there is no login.
#[component]
pub fn AccountMenu(attempt: Attempt) -> impl IntoView {
    let Identity { name, role, .. } = identity();
    let [people, tokens, password] = [(); 3].map(|()| RwSignal::new(false));
    name.map(|name| {
        view! {
            <Popover class="quiet account" label=name>
                <p class="muted">{format!("Your role is {}.", role.name())}</p>
                {(role == Rank::Admin).then(|| view! { <button class="option closes" on:click=move |_| people.set(true)>"People"</button> })}
                <button class="option closes" on:click=move |_| tokens.set(true)>"API tokens"</button>
                <button class="option closes" on:click=move |_| password.set(true)>"Change password"</button>
                <div class="popover-foot">
                    <button class="option" on:click=move |_| attempt.start(TeamCommand::LogOut.send(), reload)>"Log out"</button>
                </div>
            </Popover>
            <Dialog open=people title="People" class="settings"><people::People /></Dialog>
            <Dialog open=tokens title="API tokens"><tokens::Tokens /></Dialog>
            <Dialog open=password title="Change password"><OwnPassword /></Dialog>
        }
    })
}

#[component]
fn OwnPassword() -> impl IntoView {
    let (old, new, attempt) = (RwSignal::default(), RwSignal::default(), Attempt::default());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let request = PasswordRequest { old: old.get_untracked(), new: new.get_untracked() };
        attempt.start(TeamCommand::SetPassword(request).send(), reload);
    };
    view! {
        <form class="form-fields" on:submit=submit>
            <PasswordField label="Current password" value=old />
            <PasswordField label="New password" value=new is_new=true />
            <p class="muted">"At least 10 characters. You will then log in again, on every device."</p>
            <Refusal of=attempt />
            <div class="actions"><button class="button primary" disabled=attempt.running>"Change password"</button></div>
        </form>
    }
}
