use chalkline_spec::team::{Account, AccountChange, NewAccount, Rank};
use chalkline_spec::wording::capitalised;
use leptos::prelude::*;

use super::tokens::TokenList;
use crate::controls::{PasswordField, Select, TextField, choices, items};
use crate::parts::Refusal;
use crate::server::{self, TeamCommand};
use crate::state::Attempt;

#[component]
pub fn People() -> impl IntoView {
    let (accounts, attempt) = (LocalResource::new(server::accounts), Attempt::default());
    let (name, password, role) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(Rank::Viewer));
    // Whose password the form sets, in place of adding someone.
    let resetting = RwSignal::new(None::<String>);
    let removing = RwSignal::new(None::<String>);
    let send = move |command: TeamCommand| {
        attempt.start(command.send(), move |()| {
            [name, password].iter().for_each(|field| field.set(String::new()));
            [resetting, removing].iter().for_each(|whose| whose.set(None));
            accounts.refetch();
        });
    };
    let row = move |Account { name, role, allow_sql, email, groups, signs_on }: Account| {
        let (name, [shows_tokens, shows_details]) = (StoredValue::new(name), [(); 2].map(|()| RwSignal::new(false)));
        let facts = [
            email.clone(),
            Some(groups.join(", ")).filter(|it| !it.is_empty()),
            signs_on.then(|| "single sign-on".to_owned()),
        ];
        let [email, groups] = [email.unwrap_or_default(), groups.join(", ")].map(RwSignal::new);
        let set_details = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            let (email, groups) = (Some(email.get_untracked()), Some(items(&groups.read_untracked())));
            send(TeamCommand::ChangeAccount(
                name.get_value(),
                AccountChange { email, groups, ..AccountChange::default() },
            ));
        };
        let option = move |other: Rank| {
            let change = move |_| {
                send(TeamCommand::ChangeAccount(
                    name.get_value(),
                    AccountChange { role: Some(other), ..AccountChange::default() },
                ))
            };
            view! { <button aria-pressed=(other == role).to_string() on:click=change>{capitalised(other.name())}</button> }
        };
        // The box changes only once the server has taken the change.
        let switch_sql = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            let change = AccountChange { allow_sql: Some(!allow_sql), ..AccountChange::default() };
            send(TeamCommand::ChangeAccount(name.get_value(), change));
        };
        view! {
            <li aria-label=name.get_value()>
                <strong>{name.get_value()}</strong>
                <div class="actions">
                    {(role == Rank::Editor).then(|| view! {
                        <label class="setting"><input type="checkbox" prop:checked=allow_sql on:click=switch_sql />"May write SQL"</label>
                    })}
                    <div class="toggle" role="group" aria-label="Role">{Rank::OF_ACCOUNTS.map(option)}</div>
                    <button class="link" aria-expanded=move || shows_tokens.get().to_string() on:click=move |_| shows_tokens.update(|on| *on = !*on)>"Tokens"</button>
                    <button class="link" on:click=move |_| resetting.set(Some(name.get_value()))>"Reset password"</button>
                    <button class="link bad" on:click=move |_| removing.set(Some(name.get_value()))>"Remove"</button>
                </div>
                <p class="details muted">
                    {facts.into_iter().flatten().map(|fact| fact + " · ").collect::<String>()}
                    {if signs_on { "The provider sets their role, address and groups".into_any() } else {
                        view! { <button class="link" aria-expanded=move || shows_details.get().to_string() on:click=move |_| shows_details.update(|on| *on = !*on)>"Email and groups"</button> }.into_any()
                    }}
                </p>
                <Show when=move || shows_details.get()>
                    <form class="form-row details" on:submit=set_details>
                        <TextField label="Email" value=email />
                        <TextField label="Groups" value=groups hint="West, Finance" />
                        <button class="button">"Save"</button>
                    </form>
                </Show>
                <Show when=move || shows_tokens.get()><div class="tokens"><TokenList owner=Some(name.get_value()) revoked=drop /></div></Show>
                <Show when=move || removing.get() == Some(name.get_value())>
                    <div class="notice warn refusal">
                        <p role="alert">"Remove "{name.get_value()}"? Their login and API tokens stop working at once. What they built stays."</p>
                        <button class="button quiet" on:click=move |_| removing.set(None)>"Cancel"</button>
                        <button class="button bad" on:click=move |_| send(TeamCommand::RemoveAccount(name.get_value()))>"Remove for good"</button>
                    </div>
                </Show>
            </li>
        }
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let password = password.get_untracked();
        send(match resetting.get_untracked() {
            Some(name) => {
                TeamCommand::ChangeAccount(name, AccountChange { password: Some(password), ..AccountChange::default() })
            }
            None => {
                TeamCommand::AddAccount(NewAccount { name: name.get_untracked(), role: role.get_untracked(), password })
            }
        });
    };
    let roles = move || choices(Rank::OF_ACCOUNTS.map(|role| (role, capitalised(role.name()))));
    view! {
        <div class="form-fields">
            {move || accounts.get().map(|accounts| match accounts {
                Ok(accounts) => view! { <ul class="versions people">{accounts.into_iter().map(row).collect_view()}</ul> }.into_any(),
                Err(error) => view! { <p class="problem" role="alert">{error.message}</p> }.into_any(),
            })}
            <p class="muted">"Viewers filter and export the dashboards that are open to them. Editors also see the data, and build. Admins also manage people, settings and databases. An editor who may write SQL can read all that a connected database's user can."</p>
            <h3>{move || resetting.get().map_or_else(|| "Add someone".to_owned(), |name| format!("A new password for {name}"))}</h3>
            <form class="form-row" on:submit=submit>
                <Show when=move || resetting.read().is_none()>
                    <TextField label="Name" value=name />
                    <Select label="Role" value=role options=roles() />
                </Show>
                <PasswordField label="Password" value=password is_new=true />
                <button class="button primary" disabled=attempt.running>{move || if resetting.read().is_some() { "Set" } else { "Add" }}</button>
                <Show when=move || resetting.read().is_some()>
                    <button type="button" class="button quiet" on:click=move |_| resetting.set(None)>"Cancel"</button>
                </Show>
            </form>
            <Refusal of=attempt />
        </div>
    }
}
