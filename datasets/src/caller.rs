//! Whoever waits for a piece of blocking work.

use tokio::runtime::Handle;
use tokio::sync::watch;

/// By default there is nobody.
#[derive(Clone, Default)]
pub struct Caller(Option<(watch::Receiver<()>, Handle)>);

impl Caller {
    /// The present task, which is taken to have left once it drops the other half.
    pub fn here() -> (Self, impl Send) {
        let (waiting, watching) = watch::channel(());
        (Self(Some((watching, Handle::current()))), waiting)
    }

    pub fn has_left(&self) -> bool {
        self.0.as_ref().is_none_or(|(watching, _)| watching.has_changed().is_err())
    }

    pub async fn left(&self) {
        if let Some((watching, _)) = &self.0 {
            // Nothing is ever sent, so this ends when the sender goes.
            let _ = watching.clone().changed().await;
        }
    }

    /// Runs network work on the caller's runtime.
    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.0.as_ref().filter(|_| !self.has_left()).map(|(_, runtime)| runtime.block_on(work))
    }
}
