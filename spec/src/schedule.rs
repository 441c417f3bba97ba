//! When something recurs.

mod words;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::words::Timing;
use crate::wording::listed;

const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const PLACES: [&str; 4] = ["first", "second", "third", "fourth"];
const QUARTER_STARTS: &str = "1,4,7,10";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    /// Minute, hour, day of the month, month and weekday, as cron has them: `0 8 * * 1` is Monday at 08:00.
    pub cron: String,
    /// The time zone by its IANA name, such as `Europe/London`.
    pub zone: String,
}

impl Schedule {
    /// From words such as "every Monday at 8", or from the five fields of cron. Gives the remedy for any others.
    pub fn read(text: &str, zone: &str) -> Result<Self, String> {
        let mut words = Timing::words(text);
        let fields: Vec<&str> = text.split_whitespace().collect();
        if fields.len() == 5 && fields[..2].iter().all(|field| !field.contains(char::is_alphabetic)) {
            return Ok(Self { cron: fields.join(" "), zone: zone.to_owned() });
        }
        let timing = Timing::take(&mut words)?;
        words.retain(|word| !Timing::is_filler(word));
        match (words.first(), timing.cron(None)) {
            (None, Some(cron)) => Ok(Self { cron, zone: zone.to_owned() }),
            (Some(word), _) => Err(format!("“{word}” is no part of a schedule. {}", Timing::EXAMPLES)),
            (None, None) => Err(format!("That does not say how often. {}", Timing::EXAMPLES)),
        }
    }

    /// "every Monday at 08:00 (Europe/London)".
    pub fn describe(&self) -> String {
        match self.in_words() {
            Some(words) if self.cron.contains("* * * *") => words,
            Some(words) => format!("{words} ({})", self.zone),
            None => format!("on the schedule {} ({})", self.cron, self.zone),
        }
    }

    /// What [`Self::read`] takes for it.
    pub fn text(&self) -> String {
        self.in_words().unwrap_or_else(|| self.cron.clone())
    }

    fn in_words(&self) -> Option<String> {
        let [minute, hour, day, month, weekday] = self.cron.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let days = days_in_words(day, month, weekday)?;
        let often = match (minute, hour) {
            ("*", "*") => "every minute".to_owned(),
            (_, "*") if let Some(step) = minute.strip_prefix("*/") => format!("every {step} minutes"),
            ("0", "*") => "every hour".to_owned(),
            ("0", _) if let Some(step) = hour.strip_prefix("*/") => format!("every {step} hours"),
            _ => {
                let minute: u8 = minute.parse().ok()?;
                let time = |hour: &str| Some(format!("{:02}:{minute:02}", hour.parse::<u8>().ok()?));
                return Some(format!(
                    "{days} at {}",
                    listed(hour.split(',').map(time).collect::<Option<Vec<_>>>()?, "and")
                ));
            }
        };
        Some(if [day, month, weekday] == ["*"; 3] { often } else { format!("{often}, {days}") })
    }
}

fn days_in_words(day: &str, month: &str, weekday: &str) -> Option<String> {
    let name = |number: &str| DAYS.get(number.parse::<usize>().ok()?).copied();
    let cycle = match month {
        "*" => "month",
        QUARTER_STARTS => "quarter",
        _ => return None,
    };
    Some(match (day, weekday) {
        ("*", _) if let Some((weekday, place)) = weekday.split_once('#') => {
            let place = PLACES.get(place.parse::<usize>().ok()?.checked_sub(1)?)?;
            format!("on the {place} {} of every {cycle}", name(weekday)?)
        }
        _ if month != "*" && day.parse::<u8>().is_err() => return None,
        ("*", "*") => "every day".to_owned(),
        ("*", "1,2,3,4,5" | "1-5") => "every weekday".to_owned(),
        ("*", _) if let Some(weekday) = weekday.strip_suffix('L') => {
            format!("on the last {} of every month", name(weekday)?)
        }
        ("*", _) => format!("every {}", listed(weekday.split(',').map(name).collect::<Option<Vec<_>>>()?, "and")),
        ("L", "*") => "on the last day of every month".to_owned(),
        (_, "*") => format!("on day {} of every {cycle}", day.parse::<u8>().ok()?),
        _ => return None,
    })
}
