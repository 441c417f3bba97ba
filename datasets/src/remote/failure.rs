use std::error::Error;

use chalkline_spec::wording::number;

/// These come back in the database's error: when a key has come to repeat, and when a value does not fit its column.
pub const REPEAT_SIGN: &str = "chalkline repeated key";
pub const OTHER_KIND_SIGN: &str = "chalkline other kind of value";

/// Why a database gave no answer. No message holds a password.
#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error("That database address cannot be used: {0}. Write it like {examples}.", examples = super::address::examples())]
    Address(String),
    #[error("The database needs a user. Name one, as in postgres://user@host/database.")]
    NoUser,
    #[error(
        "{address} cannot be reached ({cause}). Check that it is running and the address is right, then try again."
    )]
    Unreachable { address: String, cause: String },
    #[error(
        "{address} has no certificate that this machine trusts ({cause}). Add its authority to the system's, or name that in \
         SSL_CERT_FILE. On a network that you trust, sslmode=disable does without."
    )]
    Untrusted { address: String, cause: String },
    #[error("{address} cannot be read: {cause}. {remedy}.")]
    Unopened { address: String, cause: String, remedy: &'static str },
    #[error("{0} did not accept the user and password. Connect to it again with the right ones.")]
    Denied(String),
    #[error(
        "{address} gave no answer in {seconds} s, so the query was cancelled. Ask for less, or connect with a longer timeout=SECONDS."
    )]
    TooSlow { address: String, seconds: u64 },
    #[error("The database refused the query ({0}). If the table has changed, refresh it in the Data view.")]
    Refused(String),
    #[error(
        "A key of a looked-up table now repeats, so rows would count twice. Remove its duplicates, then refresh it in the Data view."
    )]
    RepeatedKey,
    #[error(
        "A column now holds another kind of value than when it was read, such as a fraction among whole numbers. \
         Correct the value, or refresh the table in the Data view."
    )]
    OtherKind,
    #[error("The database sent something that cannot be read ({0}). Leave those rows out with a view.")]
    Unreadable(String),
    #[error("That would bring back over {} rows from the database. Filter, or group more coarsely.", number(*.0 as u64))]
    TooManyRows(usize),
    #[error("The table changed while it was being read. Try again.")]
    Changed,
    #[error("{0}")]
    Tables(String),
    #[error("“{table}” has {lack}. Choose another table.")]
    Unusable { table: String, lack: String },
    #[error("That SQL cannot be used: {0}. Correct it, as one SELECT that only reads.")]
    Select(String),
    #[error(
        "That SQL cannot be used: it is not one query, or it would write. Correct it, as one SELECT that only reads."
    )]
    NotOneQuery,
    #[error("Nobody is waiting for this answer any more.")]
    Abandoned,
}

impl DatabaseError {
    pub(super) fn unreachable(address: &super::Address, error: &(dyn Error + 'static)) -> Self {
        let innermost = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        let (address, cause) = (address.to_string(), innermost.to_string());
        if cause.contains("certificate") {
            Self::Untrusted { address, cause }
        } else {
            Self::Unreachable { address, cause }
        }
    }

    pub(super) fn refused(message: &str) -> Self {
        if message.contains(REPEAT_SIGN) {
            Self::RepeatedKey
        } else if message.contains(OTHER_KIND_SIGN) {
            Self::OtherKind
        } else {
            Self::Refused(message.to_owned())
        }
    }
}
