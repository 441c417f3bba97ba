//! The routes of sessions, accounts, tokens and links.

use chalkline_spec::api::NameRequest;
use chalkline_spec::team::{
    Account, AccountChange, Address, Identity, LoginRequest, NewAccount, NewToken, PasswordRequest, Share, Token,
};
use gloo_net::http::Request;
use js_sys::encode_uri_component;

use super::Client;
use super::client::{Answer, fetch, send};

const ACCOUNTS: &str = "/api/v1/accounts";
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

impl Client {
    pub async fn link(self) -> Answer<Share> {
        fetch(Request::get(&format!("{}/link", self.base)).build()).await
    }

    pub async fn set_shared(self, is_shared: bool) -> Answer<()> {
        let route = format!("{}/link", self.base);
        send(if is_shared { Request::put(&route) } else { Request::delete(&route) }.build()).await.map(drop)
    }
}
