//! Carries a statement to its database from a blocking thread, and calls it off when time is up or nobody waits.

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;

use super::{DatabaseError, Dialect, Login};
use crate::caller::Caller;

/// Each cell as the database writes it.
pub type Texts = Vec<Vec<Option<String>>>;

/// Ends, with the reason, when the statement is to be cancelled.
pub type Stop<'a> = BoxFuture<'a, DatabaseError>;

/// Speaks one vendor's protocol, and keeps its connections.
#[async_trait]
pub trait Driver: Send + Sync {
    async fn ask(&self, login: &Login, sql: &str, stop: Stop<'_>) -> Result<Texts, DatabaseError>;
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
        let (address, patience) = (&login.address, login.address.patience());
        let answer = self.caller.block_on(async {
            let stop = Box::pin(async {
                tokio::select! {
                    () = self.caller.left() => DatabaseError::Abandoned,
                    () = tokio::time::sleep(patience) => {
                        DatabaseError::TooSlow { address: address.to_string(), seconds: patience.as_secs() }
                    }
                }
            });
            self.drivers[address.dialect.0].ask(login, sql, stop).await
        });
        answer.unwrap_or(Err(DatabaseError::Abandoned))
    }
}

/// Chooses the TLS provider that polars already links. Call it before making any TLS client.
#[expect(deprecated, reason = "ring lacks only post-quantum key exchange, and the other provider needs CMake")]
pub fn install_tls() {
    // It fails only if one is installed already.
    rustls::crypto::ring::default_provider().install_default().ok();
}
