use chalkline_spec::team::{NewToken, Token};
use leptos::prelude::*;

use crate::controls::{CopyField, TextField};
use crate::parts::Refusal;
use crate::server::{self, TeamCommand};
use crate::state::Attempt;

/// One's own, with a way to make another.
#[component]
pub fn Tokens() -> impl IntoView {
    let (changed, attempt) = (Trigger::new(), Attempt::default());
    let (name, made) = (RwSignal::new(String::new()), RwSignal::new(None::<NewToken>));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        attempt.start(server::add_token(name.get_untracked()), move |token| {
            made.set(Some(token));
            name.set(String::new());
            changed.notify();
        });
    };
    view! {
        <div class="form-fields">
            <p class="muted">"A program that sends a token as “Authorization: Bearer” acts as you, on the API and over MCP."</p>
            <TokenList owner=None changed revoked=move |id| drop(made.write().take_if(|made| made.id == id)) />
            {move || made.get().map(|token| view! { <CopyField label="Your new token. It is not shown again" text=token.secret /> })}
            <form class="form-row" on:submit=submit>
                <TextField label="What it is for" value=name hint="Monthly import" />
                <button class="button primary" disabled=attempt.running>"Make a token"</button>
            </form>
            <Refusal of=attempt />
        </div>
    }
}

#[component]
pub fn TokenList(
    /// Someone else's, for an admin.
    owner: Option<String>,
    #[prop(optional)] changed: Trigger,
    revoked: impl Fn(String) + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let (owner, attempt) = (StoredValue::new(owner), Attempt::default());
    let tokens = LocalResource::new(move || {
        changed.track();
        server::tokens(owner.get_value())
    });
    let row = move |Token { id, name }: Token| {
        let revoke = move |_| {
            revoked(id.clone());
            attempt.start(TeamCommand::RevokeToken(owner.get_value(), id.clone()).send(), move |()| tokens.refetch());
        };
        let label = format!("Revoke {name}");
        view! { <li><strong class="clipped">{name}</strong><button class="link bad" aria-label=label on:click=revoke>"Revoke"</button></li> }
    };
    view! {
        {move || tokens.get().map(|tokens| match tokens {
            Ok(tokens) if tokens.is_empty() => view! { <p class="muted">"No tokens."</p> }.into_any(),
            Ok(tokens) => view! { <ul class="versions">{tokens.into_iter().map(row).collect_view()}</ul> }.into_any(),
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        })}
        <Refusal of=attempt />
    }
}
