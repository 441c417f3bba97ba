//! Carries a statement to its database from a blocking thread, and calls it off when time is up or nobody waits.

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;

use super::{Address, DatabaseError, Dialect, Login};
use crate::caller::Caller;

/// Each cell as the database writes it.
pub type Texts = Vec<Vec<Option<String>>>;

/// Each column's name, which is empty if it has none, and its declared type.
pub type Declared = Vec<[String; 2]>;

/// Ends, with the reason, when the statement is to be cancelled.
pub type Stop<'a> = BoxFuture<'a, DatabaseError>;

/// Speaks one vendor's protocol, and keeps its connections.
#[async_trait]
pub trait Driver: Send + Sync {
    async fn ask(&self, login: &Login, sql: &str, stop: Stop<'_>) -> Result<Texts, DatabaseError>;

    /// The columns of a person's own query. The database itself must show that the text is one whole statement, so that
    /// it leaves no bracket, quote or comment open and closes none of ours, and that it can stand in [`subquery`].
    /// A semicolon at its end gives [`DatabaseError::NotOneQuery`].
    ///
    /// [`subquery`]: super::sql::subquery
    async fn describe(&self, login: &Login, query: &str, stop: Stop<'_>) -> Result<Declared, DatabaseError>;
}

#[derive(Clone)]
pub struct Line {
    pub caller: Caller,
    /// One for each dialect, in their order.
    drivers: Arc<[Box<dyn Driver>]>,
}

impl Default for Line {
    fn default() -> Self {
        Self { caller: Caller::default(), drivers: Dialect::all().map(|dialect| dialect.driver()).collect() }
    }
}

impl Line {
    pub(super) fn ask(&self, login: &Login, sql: &str) -> Result<Texts, DatabaseError> {
        self.wait(self.drivers[login.address.dialect.0].ask(login, sql, self.stop(&login.address)))
    }

    pub(super) fn describe(&self, login: &Login, query: &str) -> Result<Declared, DatabaseError> {
        self.wait(self.drivers[login.address.dialect.0].describe(login, query, self.stop(&login.address)))
    }

    fn wait<T>(&self, answer: impl Future<Output = Result<T, DatabaseError>>) -> Result<T, DatabaseError> {
        self.caller.block_on(answer).unwrap_or(Err(DatabaseError::Abandoned))
    }

    fn stop<'a>(&'a self, address: &'a Address) -> Stop<'a> {
        Box::pin(async {
            tokio::select! {
                () = self.caller.left() => DatabaseError::Abandoned,
                () = tokio::time::sleep(address.patience()) => {
                    DatabaseError::TooSlow { address: address.to_string(), seconds: address.patience().as_secs() }
                }
            }
        })
    }
}

/// Chooses the TLS provider that polars already links. Call it before making any TLS client.
#[expect(deprecated, reason = "ring lacks only post-quantum key exchange, and the other provider needs CMake")]
pub fn install_tls() {
    // It fails only if one is installed already.
    rustls::crypto::ring::default_provider().install_default().ok();
}
