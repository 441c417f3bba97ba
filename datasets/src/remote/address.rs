//! A database's URL, split into what may be shown and what may not.

use std::fmt;
use std::time::Duration;

use chalkline_spec::wording::listed;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

use super::{DatabaseError, Dialect};

const USUAL_SECONDS: u64 = 60;
const MOST_SECONDS: u64 = 3600;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tls {
    Never,
    IfOffered,
    Always,
}

/// Holds no credentials.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub(crate) dialect: Dialect,
    pub(super) host: String,
    pub(super) port: u16,
    /// What the URL's path names, which may be a catalog.
    pub(super) database: String,
    pub(super) tls: Tls,
    seconds: u64,
    shown: String,
}

/// It has no `Debug` or `Display`, so that it cannot end up in a message.
#[derive(Clone, Serialize, Deserialize)]
pub struct Login {
    pub address: Address,
    pub(super) user: String,
    pub(super) password: Option<String>,
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}

impl Address {
    /// Whether some text is meant as a database's address, and not as a file's.
    pub fn is_one(text: &str) -> bool {
        text.trim().split_once("://").is_some_and(|(scheme, _)| Dialect::of_scheme(&scheme.to_lowercase()).is_some())
    }

    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

/// One of each dialect, to choose from.
pub(super) fn examples() -> String {
    let example = |dialect: Dialect| {
        format!("{}://host:{}/{}", dialect.scheme(), dialect.usual_port(Tls::Never), dialect.path_noun())
    };
    listed(Dialect::all().map(example), "or")
}

impl Login {
    pub(crate) const NAME_PREFIX: &str = "login-";

    /// With the tables that the URL names. `user` and `password` serve where it has none.
    pub fn parse(text: &str, user: &str, password: &str) -> Result<(Self, Vec<String>), DatabaseError> {
        let wrong = |what: &str| DatabaseError::Address(what.to_owned());
        let url = Url::parse(text.trim()).map_err(|error| wrong(&format!("it is not a URL ({error})")))?;
        let dialect = Dialect::of_scheme(url.scheme()).ok_or_else(|| {
            let schemes = Dialect::all().map(|dialect| format!("{}://", dialect.scheme()));
            wrong(&format!("it does not start with {}", listed(schemes, "or")))
        })?;
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let host = url.host_str().ok_or_else(|| wrong("it names no host"))?.to_owned();
        let database = decoded(url.path().trim_matches('/'));
        // A password with an unescaped sign ends up in later parts, which are shown.
        if url.fragment().is_some() || url.path().contains('@') || url.query().is_some_and(|query| query.contains('@'))
        {
            return Err(wrong(
                "it has a #, /, ? or @ out of place; in a password, write these as %23, %2F, %3F and %40",
            ));
        } else if database.is_empty() || database.contains('/') {
            return Err(wrong(&format!("it must name one {} after the host", dialect.path_noun())));
        }
        let given = |own: String, other: &str| {
            Some(if own.is_empty() { other.to_owned() } else { own }).filter(|it| !it.is_empty())
        };
        let user = given(decoded(url.username()), user).ok_or(DatabaseError::NoUser)?;
        let password = given(decoded(url.password().unwrap_or_default()), password);

        let usual_tls = dialect.usual_tls(password.is_some());
        let mut tls = usual_tls;
        let (mut seconds, mut tables, mut kept) = (USUAL_SECONDS, Vec::new(), Vec::new());
        for (key, value) in url.query_pairs() {
            match (&*key, &*value) {
                ("table", _) => tables.push(value.to_string()),
                ("sslmode", "prefer") => {}
                ("sslmode", "require" | "verify-ca" | "verify-full") => tls = Tls::Always,
                ("sslmode", "disable") if usual_tls != Tls::Always => tls = Tls::Never,
                ("sslmode", "disable") => return Err(wrong("this database takes a password only over TLS")),
                ("timeout", _) if let Ok(chosen @ 1..=MOST_SECONDS) = value.parse() => seconds = chosen,
                _ => {
                    return Err(wrong(
                        "its options can be table=NAME, sslmode=require or disable, and timeout=1 to 3600",
                    ));
                }
            }
            kept.extend((key != "table").then(|| format!("{key}={value}")));
        }
        let port = url.port().unwrap_or(dialect.usual_port(tls));
        let options = if kept.is_empty() { String::new() } else { format!("?{}", kept.join("&")) };
        let shown = format!("{}://{host}:{port}{}{options}", url.scheme(), url.path());
        Ok((Self { address: Address { dialect, host, port, database, tls, seconds, shown }, user, password }, tables))
    }

    /// The same for one user of one database, whose tables can therefore be joined.
    pub(crate) fn name(&self) -> String {
        let Address { host, port, database, .. } = &self.address;
        format!(
            "{}{}",
            Self::NAME_PREFIX,
            hex::encode(&Sha256::digest(format!("{:?}", (host, port, database, &self.user)))[..12])
        )
    }
}
