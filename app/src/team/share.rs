use chalkline_spec::team::Share;
use leptos::prelude::*;

use super::identity;
use crate::address;
use crate::controls::{CopyField, Dialog};
use crate::server::{Attempt, Refusal};
use crate::session::Session;

#[component]
pub fn ShareButton() -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class="button" aria-haspopup="dialog" on:click=move |_| open.set(true)>"Share"</button>
        <Dialog open title="Share this dashboard"><Link /></Dialog>
    }
}

#[component]
fn Link() -> impl IntoView {
    let (session, attempt) = (Session::current(), Attempt::default());
    let share = LocalResource::new(move || session.client().link());
    let set = move |is_shared| attempt.start(session.client().set_shared(is_shared), move |()| share.refetch());
    let controls = move || {
        share.get().map(|share| match share {
            Ok(Share { link: Some(link) }) => view! {
                <CopyField label="Link" text=location().origin().unwrap_or_default() + &address::of(&link) />
                <div class="actions"><button class="button bad" on:click=move |_| set(false)>"Revoke the link"</button></div>
            }
            .into_any(),
            Ok(Share { link: None }) => {
                view! { <div class="actions"><button class="button primary" on:click=move |_| set(true)>"Make a link"</button></div> }.into_any()
            }
            Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
        })
    };
    view! {
        <div class="form-fields">
            <p>"Anyone with the link sees this dashboard live, with no login, and can filter it. They cannot see other columns, source rows or the conversation."</p>
            <p class="muted">"Filters can narrow a figure down to very few rows. Remove any that would give too much away."</p>
            {identity().name.is_none().then(|| view! {
                <p class="notice warn">"This Chalkline answers only on this machine. For others to open a link, serve it for a team; or send them an export."</p>
            })}
            {controls}
            <Refusal of=attempt />
        </div>
    }
}
