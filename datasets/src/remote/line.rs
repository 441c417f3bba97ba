//! Carries a statement to its database from a blocking thread, and calls it off when time is up or nobody waits.

use std::sync::Arc;

use super::{DatabaseError, Dialect, Login, postgres, trino};
use crate::caller::Caller;

/// Each cell as the database writes it.
pub type Texts = Vec<Vec<Option<String>>>;

#[derive(Clone, Default)]
pub struct Line {
    pub caller: Caller,
    postgres: Arc<postgres::Pool>,
    trino: Arc<trino::Web>,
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
            match address.dialect {
                Dialect::Postgres => self.postgres.ask(login, sql, stop).await,
                Dialect::Trino => self.trino.ask(login, sql, stop).await,
            }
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
