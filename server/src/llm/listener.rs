//! Follows a reply as it comes: shows it, and notices silence and a model that is stuck.

use std::time::Duration;

use chalkline_agents::Reply;
use tokio::time::{Instant, timeout};

use super::failure::Failure;
use crate::session::Session;

/// A reply is stopped once its last letters have come this many times.
const MOST_REPEATS: usize = 12;
const REPEATED_BYTES: usize = 80;
const STUCK: &str = "(Stopped, because it kept repeating itself.)";
const SHOWN_EVERY: Duration = Duration::from_millis(150);

pub(super) struct Listener<'a> {
    session: Option<&'a Session>,
    patience: Duration,
    written: String,
    shown_at: Option<Instant>,
}

impl<'a> Listener<'a> {
    pub fn new(session: Option<&'a Session>, patience: Duration) -> Self {
        Self { session, patience, written: String::new(), shown_at: None }
    }

    pub async fn wait_for<T>(&self, next: impl Future<Output = T>) -> Result<T, Failure> {
        timeout(self.patience, next).await.map_err(|_| Failure::Silent(self.patience))
    }

    pub fn hear(&mut self, words: &str) {
        self.written += words;
        let is_due = !self.written.is_empty() && self.shown_at.is_none_or(|then| then.elapsed() >= SHOWN_EVERY);
        if let Some(session) = self.session.filter(|_| is_due) {
            session.show_live(&self.written);
            self.shown_at = Some(Instant::now());
        }
    }

    pub fn hear_call(&mut self, tool: &str) {
        let call = format!("\n→ {tool}");
        if !self.written.ends_with(&call) {
            self.hear(&call);
        }
    }

    /// What stands for the reply of a model that repeats itself. Its tokens would take minutes to run out.
    pub fn if_stuck(&self) -> Option<Reply> {
        let ending = self.written.get(self.written.len().checked_sub(REPEATED_BYTES)?..)?;
        let is_stuck = self.written.matches(ending).count() >= MOST_REPEATS;
        is_stuck.then(|| Reply { text: STUCK.to_owned(), ..Reply::default() })
    }
}
