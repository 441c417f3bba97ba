//! When a schedule comes round. Every time is in milliseconds since 1970.

use chalkline_agents::zone_named;
use chalkline_spec::Schedule;
use chrono::{DateTime, TimeZone};
use chrono_tz::Tz;
use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};

use crate::ServiceError;

const MOST_COUNTED: usize = 1000;

pub(crate) struct Clock {
    cron: Cron,
    zone: Tz,
}

/// The latest time that has come.
pub(crate) struct Due {
    pub at: i64,
    /// How many came before it, and were not dealt with.
    pub missed: usize,
}

pub(crate) fn own_zone() -> String {
    iana_time_zone::get_timezone().ok().and_then(|name| zone_named(&name)).unwrap_or(Tz::UTC).name().to_owned()
}

/// "4 Jan 2027 08:00 GMT".
pub(crate) fn moment(at: i64, zone: &str) -> String {
    let zone = zone_named(zone).unwrap_or(Tz::UTC);
    zone.timestamp_millis_opt(at).single().map(|at| at.format("%-d %b %Y %H:%M %Z").to_string()).unwrap_or_default()
}

impl Clock {
    pub fn of(Schedule { cron, zone }: &Schedule) -> Result<Self, ServiceError> {
        let zone = zone_named(zone).ok_or_else(|| {
            ServiceError::Invalid(format!("“{zone}” is no time zone. Give one such as Europe/London or UTC."))
        })?;
        // A time of day that summer time skips or repeats then comes once, also where several are listed.
        let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard);
        let cron = parser.seconds(Seconds::Disallowed).year(Year::Disallowed).build().parse(cron).map_err(|error| {
            ServiceError::Invalid(format!(
                "“{cron}” is no schedule: {error} Give cron's five fields, such as 0 8 * * 1."
            ))
        })?;
        Ok(Self { cron, zone })
    }

    pub fn zone(&self) -> &'static str {
        self.zone.name()
    }

    fn at(&self, at: i64) -> Option<DateTime<Tz>> {
        self.zone.timestamp_opt(at.div_euclid(1000), 0).single()
    }

    pub fn next(&self, after: i64) -> Option<i64> {
        Some(self.cron.find_next_occurrence(&self.at(after)?, false).ok()?.timestamp_millis())
    }

    pub fn due(&self, after: i64, now: i64) -> Option<Due> {
        let come = std::iter::successors(self.next(after), |at| self.next(*at)).take_while(|at| *at <= now);
        let (missed, at) = come.take(MOST_COUNTED + 1).enumerate().last()?;
        let latest = || Some(self.cron.find_previous_occurrence(&self.at(now)?, true).ok()?.timestamp_millis());
        Some(Due { at: if missed == MOST_COUNTED { latest()? } else { at }, missed })
    }
}
