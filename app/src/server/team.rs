//! The routes of sessions, accounts, tokens and links.

use chalkline_spec::DashboardId;
use chalkline_spec::access::{Access, Grantee, LinkTerms, SharedLink};
use chalkline_spec::api::NameRequest;
use chalkline_spec::server_settings::ServerSettings;
use chalkline_spec::team::{
    Account, AccountChange, Address, Identity, LoginRequest, NewAccount, NewToken, PasswordRequest, Token,
};
use gloo_net::http::Request;
use js_sys::encode_uri_component;

use super::client::Client;
use super::http::{Answer, fetch, send};

const ACCOUNTS: &str = "/api/v1/accounts";
pub(super) const SERVER_SETTINGS: &str = "/api/v1/server-settings";
const TOKENS: &str = "/api/v1/tokens";

pub enum TeamCommand {
    LogIn(LoginRequest),
    LogOut,
    SetPassword(PasswordRequest),
    /// One's own, unless an account is named.
    RevokeToken(Option<String>, String),
    AddAccount(NewAccount),
    ChangeAccount(String, AccountChange),
    RemoveAccount(String),
}

impl TeamCommand {
    pub async fn send(self) -> Answer<()> {
        let request = match self {
            Self::LogIn(request) => Request::post("/api/v1/login").json(&request),
            Self::LogOut => Request::post("/api/v1/logout").build(),
            Self::SetPassword(request) => Request::put("/api/v1/password").json(&request),
            Self::RevokeToken(owner, id) => Request::delete(&format!("{}/{id}", tokens_of(owner))).build(),
            Self::AddAccount(new) => Request::post(ACCOUNTS).json(&new),
            Self::ChangeAccount(name, change) => Request::put(&account(&name)).json(&change),
            Self::RemoveAccount(name) => Request::delete(&account(&name)).build(),
        };
        send(request).await.map(drop)
    }
}

pub async fn identity() -> Answer<Identity> {
    fetch(Request::get("/api/v1/identity").build()).await
}

pub async fn accounts() -> Answer<Vec<Account>> {
    fetch(Request::get(ACCOUNTS).build()).await
}

pub async fn site() -> Answer<Address> {
    fetch(Request::get("/api/v1/site").build()).await
}

pub async fn tokens(owner: Option<String>) -> Answer<Vec<Token>> {
    fetch(Request::get(&tokens_of(owner)).build()).await
}

fn account(name: &str) -> String {
    format!("{ACCOUNTS}/{}", encode_uri_component(name))
}

fn tokens_of(owner: Option<String>) -> String {
    owner.map_or_else(|| TOKENS.to_owned(), |name| account(&name) + "/tokens")
}

pub async fn add_token(name: String) -> Answer<NewToken> {
    fetch(Request::post(TOKENS).json(&NameRequest { name })).await
}

pub async fn grantees() -> Answer<Vec<Grantee>> {
    fetch(Request::get("/api/v1/grantees").build()).await
}

pub async fn server_settings() -> Answer<ServerSettings> {
    fetch(Request::get(SERVER_SETTINGS).build()).await
}

impl Client {
    pub async fn access(self) -> Answer<Access> {
        fetch(Request::get(&format!("{}/access", self.base)).build()).await
    }

    pub async fn set_access(self, access: Access) -> Answer<()> {
        send(Request::put(&format!("{}/access", self.base)).json(&access)).await.map(drop)
    }

    pub async fn links(self) -> Answer<Vec<SharedLink>> {
        fetch(Request::get(&format!("{}/links", self.base)).build()).await
    }

    pub async fn add_link(self, terms: LinkTerms) -> Answer<()> {
        send(Request::post(&format!("{}/links", self.base)).json(&terms)).await.map(drop)
    }

    pub async fn revoke_link(self, link: DashboardId) -> Answer<()> {
        send(Request::delete(&format!("{}/links/{link}", self.base)).build()).await.map(drop)
    }
}
