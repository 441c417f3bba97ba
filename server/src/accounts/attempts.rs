//! Limits guessing. It goes by name, because behind a proxy every request comes from one address.

use std::time::{Duration, Instant};

use chalkline_spec::wording::counted;
use dashmap::DashMap;

use crate::ServiceError;

const MOST_ATTEMPTS: u32 = 5;
const WINDOW: Duration = Duration::from_secs(15 * 60);

/// For each name and the hash of its password, when the first wrong one came, and how many there have been. So a new
/// password lifts a lock, whichever process set it.
#[derive(Default)]
pub struct Attempts(DashMap<(String, String), (Instant, u32)>);

impl Attempts {
    /// An attempt counts before it is judged, so that many at once gain nothing.
    pub fn count(&self, name: &str, hash: &str) -> Result<(), ServiceError> {
        self.count_at(name, hash, Instant::now())
    }

    pub fn forgive(&self, name: &str) {
        self.0.retain(|(own, _), _| *own != name.to_lowercase());
    }

    fn count_at(&self, name: &str, hash: &str, now: Instant) -> Result<(), ServiceError> {
        self.0.retain(|_, (first, _)| now < *first + WINDOW);
        let mut entry = self.0.entry((name.to_lowercase(), hash.to_owned())).or_insert((now, 0));
        let (first, count) = &mut *entry;
        if *count == MOST_ATTEMPTS {
            let minutes = (*first + WINDOW - now).as_secs().div_ceil(60).max(1);
            return Err(ServiceError::TooManyAttempts(counted(minutes, "minute")));
        }
        *count += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_locked_after_five_attempts_until_the_window_ends() {
        let (attempts, start) = (Attempts::default(), Instant::now());
        let at = |minutes: u64| start + Duration::from_secs(minutes * 60);
        (0..5).for_each(|minute| attempts.count_at("ann", "", at(minute)).unwrap());
        assert!(attempts.count_at("ANN", "", at(5)).unwrap_err().to_string().contains("in 10 minutes"));
        assert!(attempts.count_at("bo", "", at(5)).is_ok() && attempts.count_at("ann", "", at(15)).is_ok());
    }
}
