//! A database's URL, split into what may be shown and what may not.

use std::fmt;
use std::path::Path;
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
    /// What the URL's path names, which may be a catalog or a file.
    pub(super) database: String,
    pub(super) tls: Tls,
    seconds: u64,
    shown: String,
    /// Those that only its dialect takes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<(String, String)>,
}

/// It has no `Debug` or `Display`, so that it cannot end up in a message.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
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

    /// The URL of a SQLite file, if it is named like one.
    pub fn of_file(path: &Path) -> Option<String> {
        let whole = std::path::absolute(path).ok().filter(|_| is_sqlite_name(path))?;
        // A path in a URL loses each `..` with the folder before it, which may be a link.
        let folder = whole.parent()?;
        let whole = folder.canonicalize().unwrap_or(folder.to_owned()).join(whole.file_name()?);
        Some(format!("sqlite://{}", Url::from_file_path(whole).ok()?.path()))
    }

    pub fn is_file(&self) -> bool {
        self.dialect.usual_port(self.tls).is_none()
    }

    pub(super) fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().rfind(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }
}

fn is_sqlite_name(path: &Path) -> bool {
    let is_its =
        |ending: &std::ffi::OsStr| ["sqlite", "sqlite3", "db", "db3"].iter().any(|it| ending.eq_ignore_ascii_case(it));
    path.extension().is_some_and(is_its)
}

/// One of each dialect, to choose from.
pub(super) fn examples() -> String {
    let example = |dialect: Dialect| match dialect.usual_port(Tls::Never) {
        Some(port) => format!("{}://host:{port}/{}", dialect.scheme(), dialect.path_noun()),
        None => format!("{}:///path/to/file.db", dialect.scheme()),
    };
    listed(Dialect::all().map(example), "or")
}

impl Login {
    pub(crate) const NAME_PREFIX: &str = "login-";

    /// With the tables that the URL names. `user` and `password` serve where it has none.
    pub fn parse(text: &str, user: &str, password: &str) -> Result<(Self, Vec<String>), DatabaseError> {
        let url = Url::parse(text.trim()).map_err(|error| wrong(&format!("it is not a URL ({error})")))?;
        let dialect = Dialect::of_scheme(url.scheme()).ok_or_else(|| {
            let schemes = Dialect::all().map(|dialect| format!("{}://", dialect.scheme()));
            wrong(&format!("it does not start with {}", listed(schemes, "or")))
        })?;
        if dialect.usual_port(Tls::Never).is_none() {
            return Self::of_file(&url, dialect);
        }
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

        let Options { tls, seconds, tables, own: options, shown } =
            Options::of(&url, dialect, dialect.usual_tls(password.is_some()))?;
        let port = url.port().or(dialect.usual_port(tls)).unwrap_or_default();
        let shown = format!("{}://{host}:{port}{}{shown}", url.scheme(), url.path());
        let address = Address { dialect, host, port, database, tls, seconds, shown, options };
        Ok((Self { address, user, password }, tables))
    }

    fn of_file(url: &Url, dialect: Dialect) -> Result<(Self, Vec<String>), DatabaseError> {
        let path = url.path().trim_start_matches('/');
        if url.host_str().is_some_and(|host| !host.is_empty()) || !url.path().starts_with('/') || path.is_empty() {
            return Err(wrong("a file's whole path must follow three slashes"));
        } else if url.fragment().is_some() {
            return Err(wrong("it has a # out of place; in a file's name, write that as %23"));
        }
        let Options { tls, seconds, tables, own: options, shown } = Options::of(url, dialect, Tls::Never)?;
        let database = if cfg!(windows) { decoded(path) } else { format!("/{}", decoded(path)) };
        let shown = format!("{}:///{path}{shown}", url.scheme());
        let address = Address { dialect, host: String::new(), port: 0, database, tls, seconds, shown, options };
        Ok((Self { address, user: String::new(), password: None }, tables))
    }

    /// The same for one user of one database, whose tables can therefore be joined.
    pub(crate) fn name(&self) -> String {
        let Address { host, port, database, .. } = &self.address;
        // They can choose the role, or the server behind a shared host.
        let options = self.address.option("options").unwrap_or_default();
        let digest = Sha256::digest(format!("{:?}{options}", (host, port, database, &self.user)));
        format!("{}{}", Self::NAME_PREFIX, hex::encode(&digest[..12]))
    }
}

fn wrong(what: &str) -> DatabaseError {
    DatabaseError::Address(what.to_owned())
}

fn decoded(part: &str) -> String {
    percent_decode_str(part).decode_utf8_lossy().into_owned()
}

/// What follows a URL's question mark.
struct Options {
    tls: Tls,
    seconds: u64,
    tables: Vec<String>,
    own: Vec<(String, String)>,
    /// All but the tables.
    shown: String,
}

impl Options {
    fn of(url: &Url, dialect: Dialect, usual_tls: Tls) -> Result<Self, DatabaseError> {
        let (mut tls, mut seconds, mut tables, mut own) = (usual_tls, USUAL_SECONDS, Vec::new(), Vec::new());
        let mut kept = url::form_urlencoded::Serializer::new(String::new());
        for (key, value) in url.query_pairs() {
            // MySQL's own tools write ssl-mode=REQUIRED.
            match (&*key.replace("ssl-mode", "sslmode"), &*value.to_lowercase()) {
                ("table", _) => tables.push(value.to_string()),
                ("sslmode", "prefer" | "preferred") => {}
                ("sslmode", "require" | "verify-ca" | "verify-full" | "required" | "verify_ca" | "verify_identity") => {
                    tls = Tls::Always;
                }
                ("sslmode", "disable" | "disabled") if usual_tls != Tls::Always => tls = Tls::Never,
                ("sslmode", "disable" | "disabled") => {
                    return Err(wrong("this database takes a password only over TLS"));
                }
                ("timeout", _) if let Ok(chosen @ 1..=MOST_SECONDS) = value.parse() => seconds = chosen,
                _ if dialect.takes(&key, &value) => own.push((key.to_string(), value.to_string())),
                _ => {
                    return Err(wrong(
                        "its options can be table=NAME, sslmode=require or disable, and timeout=1 to 3600",
                    ));
                }
            }
            if key != "table" {
                kept.append_pair(&key, &value);
            }
        }
        let shown = Some(kept.finish()).filter(|kept| !kept.is_empty()).map(|kept| format!("?{kept}"));
        Ok(Self { tls, seconds, tables, own, shown: shown.unwrap_or_default() })
    }
}
