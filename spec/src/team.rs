//! Who may do what: accounts, API tokens and share links.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DashboardId;

/// Starts the id under which a link shares a dashboard.
pub const LINK_PREFIX: &str = "link-";

/// Each may do all that the one before may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    /// The holder of a link, who can look at one dashboard and filter it. No account has this role.
    Guest,
    /// Looks at, filters and exports the dashboards that are open to them.
    Viewer,
    /// Sees the data and the conversations, and builds.
    Editor,
    /// Also manages accounts, settings and database connections.
    Admin,
}

impl Rank {
    pub const OF_ACCOUNTS: [Self; 3] = [Self::Viewer, Self::Editor, Self::Admin];

    pub fn name(self) -> &'static str {
        match self {
            Self::Guest => "guest",
            Self::Viewer => "viewer",
            Self::Editor => "editor",
            Self::Admin => "admin",
        }
    }

    /// An account's, by its name.
    pub fn named(name: &str) -> Option<Self> {
        Self::OF_ACCOUNTS.into_iter().find(|role| role.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    /// Absent for a guest, and where there is no login.
    pub name: Option<String>,
    pub role: Rank,
    /// As on their account.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_sql: bool,
}

impl Identity {
    pub const GUEST: Self = Self { name: None, role: Rank::Guest, allow_sql: false };
    /// Whoever sits at a machine that serves only itself.
    pub const OWNER: Self = Self { name: None, role: Rank::Admin, allow_sql: false };

    /// Whether they see only what a dashboard draws.
    pub fn is_audience(&self) -> bool {
        self.role < Rank::Editor
    }

    pub fn may_write_sql(&self) -> bool {
        self.role == Rank::Admin || (self.role == Rank::Editor && self.allow_sql)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    pub name: String,
    pub role: Rank,
    /// Whether an admin has let this editor make datasets from their own `SELECT`. An admin always may.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_sql: bool,
    /// What is sent to it is held to this account's access.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// Whether single sign-on made it, and so sets its role, address and groups at each login.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub signs_on: bool,
}

impl Account {
    /// Its email or, failing that, a name that is one.
    pub fn address(&self) -> Option<String> {
        self.email.clone().or(self.name.contains('@').then(|| self.name.clone()))
    }
}

// The types that hold a secret have no `Debug`, which would print it.

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct LoginRequest {
    pub name: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct NewAccount {
    pub name: String,
    pub role: Rank,
    pub password: String,
}

/// What is left out stays as it is.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AccountChange {
    pub role: Option<Rank>,
    pub password: Option<String>,
    /// Lets an editor make datasets from their own `SELECT`. Another role ends it.
    pub allow_sql: Option<bool>,
    /// An empty one removes it.
    pub email: Option<String>,
    pub groups: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PasswordRequest {
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Token {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct NewToken {
    pub id: String,
    /// To send as `Authorization: Bearer`. No route gives it again.
    pub secret: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    /// Takes the place of the dashboard's id, in the app's address and in routes, and needs no login.
    pub link: Option<DashboardId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Address {
    /// The only origin whose pages are answered, if the server was given one.
    pub origin: Option<String>,
    /// Whether single sign-on is set up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_sign_on: bool,
}
