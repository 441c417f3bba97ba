//! Limits guessing, apart for each place that guesses come from, so that a stranger's lock out only the stranger.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use chalkline_spec::wording::counted;
use dashmap::DashMap;

use crate::ServiceError;

const MOST_ATTEMPTS: u32 = 5;
/// From all addresses together. Past it only a browser that has logged in before is heard.
const MOST_FROM_ANYWHERE: u32 = 100;
const WINDOW: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Whence {
    Address(Option<IpAddr>),
    /// A browser or a session that has shown the password before.
    Known(String),
}

impl Whence {
    /// One subscriber has a whole /64 of IPv6.
    pub fn address(address: Option<IpAddr>) -> Self {
        Self::Address(address.map(|address| match address.to_canonical() {
            IpAddr::V6(long) => IpAddr::V6((long.to_bits() >> 64 << 64).into()),
            short @ IpAddr::V4(_) => short,
        }))
    }
}

/// For each name, the hash of its password and a place: when the first wrong one came, and how many there have been. So
/// a new password lifts a lock, whichever process set it.
#[derive(Default)]
pub struct Attempts(DashMap<(String, String, Whence), (Instant, u32)>);

impl Attempts {
    /// An attempt counts before it is judged, so that many at once gain nothing.
    pub(crate) fn count(&self, name: &str, hash: &str, whence: &Whence) -> Result<(), ServiceError> {
        self.count_at(name, hash, whence, Instant::now())
    }

    pub(crate) fn forgive(&self, name: &str, whence: &Whence) {
        self.0.retain(|(own, _, place), _| (own, place) != (&name.to_lowercase(), whence));
    }

    fn count_at(&self, name: &str, hash: &str, whence: &Whence, now: Instant) -> Result<(), ServiceError> {
        self.0.retain(|_, (first, _)| now < *first + WINDOW);
        let refusal = |first: Instant| {
            let minutes = (first + WINDOW - now).as_secs().div_ceil(60).max(1);
            Err(ServiceError::TooManyAttempts(counted(minutes, "minute")))
        };
        let key = (name.to_lowercase(), hash.to_owned(), whence.clone());
        let is_rival = |other: &(String, String, Whence)| {
            (&other.0, &other.1) == (&key.0, &key.1)
                && matches!((&other.2, whence), (Whence::Address(_), Whence::Address(_)))
        };
        let rivals: Vec<(Instant, u32)> = self.0.iter().filter(|it| is_rival(it.key())).map(|it| *it.value()).collect();
        if rivals.iter().map(|(_, count)| count).sum::<u32>() >= MOST_FROM_ANYWHERE {
            return refusal(rivals.iter().map(|(first, _)| *first).min().unwrap_or(now));
        }
        let mut entry = self.0.entry(key).or_insert((now, 0));
        let (first, count) = &mut *entry;
        if *count == MOST_ATTEMPTS {
            return refusal(*first);
        }
        *count += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(address: &str) -> Whence {
        Whence::address(address.parse().ok())
    }

    #[test]
    fn a_name_is_locked_for_one_place_after_five_attempts_until_the_window_ends() {
        let (attempts, start, here) = (Attempts::default(), Instant::now(), from("2001:db8::1"));
        let attempt = |name, whence: &Whence, minutes: u64| {
            attempts.count_at(name, "", whence, start + Duration::from_secs(minutes * 60))
        };
        (0..5).for_each(|minute| attempt("ann", &here, minute).unwrap());
        assert!(attempt("ANN", &from("2001:db8::2"), 5).unwrap_err().to_string().contains("in 10 minutes"));
        assert!(attempt("ann", &from("2001:db8:0:1::1"), 5).is_ok());
        assert!(attempt("bo", &here, 5).is_ok() && attempt("ann", &here, 15).is_ok());
    }

    #[test]
    fn guesses_from_many_addresses_stop_all_but_a_known_browser() {
        let attempts = Attempts::default();
        let heard = (0..200).filter(|last| attempts.count("ann", "", &from(&format!("192.0.2.{last}"))).is_ok());
        assert_eq!(heard.count(), 100);
        assert!(attempts.count("ann", "", &Whence::Known("laptop".to_owned())).is_ok());
    }
}
