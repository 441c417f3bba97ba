//! The mail server, single sign-on, and the folders that editors may follow.

use chalkline_spec::server_settings::{
    MailSecurity, MailSettings, ServerSettings, ServerSettingsRequest, SignOnSettings,
};
use chalkline_spec::team::Rank;
use leptos::prelude::*;

use crate::controls::{Select, TextField, choices, items};
use crate::parts::{Form, Refusal};
use crate::server::{self, Command};
use crate::state::{Attempt, identity};

const SECURITIES: [(MailSecurity, &str); 3] =
    [(MailSecurity::Starttls, "STARTTLS"), (MailSecurity::Tls, "TLS"), (MailSecurity::None, "None")];
const OTHERS: [(Option<Rank>, &str); 3] =
    [(None, "Is turned away"), (Some(Rank::Viewer), "Is a viewer"), (Some(Rank::Editor), "Is an editor")];

#[component]
pub fn Connections(open: RwSignal<bool>) -> impl IntoView {
    let stored = LocalResource::new(server::server_settings);
    move || {
        stored.get().map(|stored| match stored {
            Ok(stored) => view! { <ServerForm open stored /> }.into_any(),
            Err(error) => view! { <p class="form-fields problem" role="alert">{error.message}</p> }.into_any(),
        })
    }
}

#[component]
fn Secret(label: &'static str, value: RwSignal<String>, is_kept: bool) -> impl IntoView {
    view! { <label class="field">{label}<input type="password" autocomplete="off" placeholder=is_kept.then_some("As it is") bind:value=value /></label> }
}

#[component]
fn ServerForm(open: RwSignal<bool>, stored: ServerSettings) -> impl IntoView {
    let (has_mail, has_sign_on) = (stored.mail.is_some(), stored.sign_on.is_some());
    let (mail, sign_on) = (stored.mail.unwrap_or_default(), stored.sign_on.unwrap_or_default());
    let groups = |role| {
        Vec::from_iter(sign_on.roles.iter().filter(|(_, own)| **own == role).map(|(name, _)| name.as_str())).join(", ")
    };
    let [viewers, editors, admins] = Rank::OF_ACCOUNTS.map(groups).map(RwSignal::new);
    let port = RwSignal::new(mail.port.map(|port| port.to_string()).unwrap_or_default());
    let [host, user, from, contact] = [mail.host, mail.user, mail.from, mail.contact].map(RwSignal::new);
    let [issuer, client, scopes, claim] =
        [sign_on.issuer, sign_on.client_id, sign_on.scopes.join(" "), sign_on.groups_claim].map(RwSignal::new);
    let ([password, secret], folders) =
        ([(); 2].map(|()| RwSignal::new(String::new())), RwSignal::new(stored.folders.join("\n")));
    let (security, others) = (RwSignal::new(mail.security), RwSignal::new(sign_on.others));
    let save = move || {
        let typed = |field: RwSignal<String>| field.read().trim().to_owned();
        let port = Some(typed(port)).filter(|it| !it.is_empty()).map(|it| it.parse()).transpose();
        let port = port.map_err(|_| "A port is a number up to 65535. Leave it empty for the usual one.")?;
        let mail = MailSettings {
            host: typed(host),
            port,
            security: security.get(),
            user: typed(user),
            from: typed(from),
            contact: typed(contact),
        };
        let named = [viewers, editors, admins].into_iter().zip(Rank::OF_ACCOUNTS);
        let roles =
            named.flat_map(|(field, role)| items(&field.read()).into_iter().map(move |group| (group, role))).collect();
        let scopes = items(&scopes.read().replace(' ', ","));
        let sign_on = SignOnSettings {
            issuer: typed(issuer),
            client_id: typed(client),
            scopes,
            groups_claim: typed(claim),
            roles,
            others: others.get(),
        };
        let settings = ServerSettings {
            mail: Some(mail).filter(|it| !it.host.is_empty()),
            sign_on: Some(sign_on).filter(|it| !it.issuer.is_empty()),
            folders: folders.read().lines().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect(),
        };
        let [mail_password, client_secret] =
            [password, secret].map(|field| Some(field.get()).filter(|it| !it.is_empty()));
        Ok(vec![Command::SetServerSettings(Box::new(ServerSettingsRequest { settings, mail_password, client_secret }))])
    };
    let (attempt, tested) = (Attempt::default(), RwSignal::new(None));
    let test = move |_| {
        let to = [contact, from]
            .map(|field| field.get_untracked())
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let to = to.rsplit('<').next().unwrap_or_default().trim_end_matches('>').to_owned();
        tested.set(None);
        match untrack(save) {
            Ok(saving) => {
                let commands = saving.into_iter().chain([Command::TestMail(to.clone())]).collect();
                attempt.start(server::Client::default().commands(commands), move |()| _ = tested.try_set(Some(to)));
            }
            Err(why) => attempt.refusal.set(Some(why)),
        }
    };
    let (is_a_team, callback) =
        (identity().name.is_some(), format!("{}/api/v1/sign-on/callback", location().origin().unwrap_or_default()));
    view! {
        <Form open save>
            <h3>"Mail"</h3>
            <div class="form-row">
                <TextField label="SMTP server" value=host hint="smtp.example.com" />
                <TextField label="Port" value=port hint="The usual one" />
                <Select label="Encryption" value=security options=choices(SECURITIES) />
            </div>
            <div class="split"><TextField label="SMTP user" value=user /><Secret label="SMTP password" value=password is_kept=has_mail /></div>
            <div class="split">
                <TextField label="Send from" value=from hint="charts@example.com" />
                <TextField label=if is_a_team { "Tell, if an owner has no address" } else { "Your own address" } value=contact />
            </div>
            <div class="actions">
                <button type="button" class="button" disabled=attempt.running on:click=test>"Save and send a test"</button>
                <p role="status">{move || tested.get().map(|to| format!("A test went to {to}."))}</p>
            </div>
            <Refusal of=attempt />
            <div class="stack" hidden=!is_a_team>
                <h3>"Folders that editors may follow"</h3>
                <label class="field">"One on each line, with all that is beneath it"<textarea rows="2" placeholder="/data/exports" bind:value=folders /></label>
                <h3>"Single sign-on"</h3>
                <p class="muted">"Register Chalkline with your OpenID Connect provider, with the redirect address "{callback}"."</p>
                <TextField label="Issuer" value=issuer hint="https://login.example.com" />
                <div class="split"><TextField label="Client ID" value=client /><Secret label="Client secret" value=secret is_kept=has_sign_on /></div>
                <div class="split"><TextField label="Scopes" value=scopes /><TextField label="Claim with the groups" value=claim /></div>
                <div class="form-row">
                    <TextField label="Groups of viewers" value=viewers />
                    <TextField label="Groups of editors" value=editors />
                    <TextField label="Groups of admins" value=admins />
                    <Select label="Anyone else" value=others options=choices(OTHERS) />
                </div>
            </div>
        </Form>
    }
}
