//! What an admin connects the whole server to: mail, single sign-on and folders. None of these types holds a secret,
//! but for the request that sets one.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::team::Rank;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ServerSettings {
    pub mail: Option<MailSettings>,
    pub sign_on: Option<SignOnSettings>,
    /// The folders on the server in which editors may follow files, with all that is beneath them.
    pub folders: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MailSettings {
    pub host: String,
    /// Without it, the usual one for its `security`.
    pub port: Option<u16>,
    pub security: MailSecurity,
    /// Empty where the server asks for no login.
    pub user: String,
    /// Such as `Chalkline <charts@example.com>`.
    pub from: String,
    /// Stands for the address of anyone who has none, as where there is no login.
    pub contact: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MailSecurity {
    #[default]
    Starttls,
    Tls,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SignOnSettings {
    /// The provider's address, under which it has `/.well-known/openid-configuration`.
    pub issuer: String,
    pub client_id: String,
    /// Asked for beside `openid`.
    pub scopes: Vec<String>,
    /// The claim that lists a person's groups.
    pub groups_claim: String,
    /// By group. A person has the highest role of theirs.
    pub roles: BTreeMap<String, Rank>,
    /// For those in none of these groups. Without it they are turned away.
    pub others: Option<Rank>,
}

impl Default for SignOnSettings {
    fn default() -> Self {
        let (issuer, client_id, roles, others) = Default::default();
        let scopes = ["profile", "email"].map(str::to_owned).to_vec();
        Self { issuer, client_id, scopes, groups_claim: "groups".to_owned(), roles, others }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerSettingsRequest {
    pub settings: ServerSettings,
    /// Left out, the stored one stays, and serves only the same host and user.
    #[serde(default)]
    pub mail_password: Option<String>,
    /// Left out, the stored one stays, and serves only the same issuer and client.
    #[serde(default)]
    pub client_secret: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MailTest {
    pub to: String,
}
