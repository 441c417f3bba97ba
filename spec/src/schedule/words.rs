//! Reads how often, and at what time, from a person's words.

use super::{DAYS, PLACES, QUARTER_STARTS, Schedule};

/// Every month has these days.
const SURE_DAYS: u32 = 28;
/// A bare hour up to this is in the afternoon.
const LAST_SMALL_HOUR: u32 = 5;
const USUAL_CLOCK: &str = "0 8";
const EVERY_DAY: &str = "* * *";

/// As much of a schedule as some words gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    /// The first two fields of cron.
    clock: Option<String>,
    /// The other three.
    days: Option<String>,
}

impl Timing {
    pub const EXAMPLES: &str =
        "Say “every Monday at 8”, “every weekday at 17:30”, “on the 1st of every month” or “every hour”.";

    /// In lower case, without the marks around each.
    pub fn words(text: &str) -> Vec<String> {
        let bare =
            |word: &str| word.trim_matches(|mark| ".,;:!?()\"“”".contains(mark)).to_lowercase().replace('’', "'");
        text.split_whitespace().map(bare).filter(|word| !word.is_empty()).collect()
    }

    /// Whether a word only joins the parts of a schedule.
    pub fn is_filler(word: &str) -> bool {
        "every each on at the of a in and once per o'clock sharp".split(' ').any(|filler| filler == word)
    }

    /// Takes the words that it understands out of `words`. Gives the remedy for a schedule that cannot be kept.
    pub fn take(words: &mut Vec<String>) -> Result<Self, String> {
        let excepted = take_exceptions(words);
        let mut timing = Self::take_all(words)?;
        if !excepted.is_empty() {
            let weekdays =
                timing.days.as_deref().and_then(|days| days.strip_prefix("* * ")).filter(|it| !it.contains(['#', 'L']));
            let weekdays = weekdays.ok_or("Only a daily schedule can leave days out. Name the days that it is for.")?;
            let all = (0..7)
                .filter(|day| (weekdays == "*" || weekdays.contains(&day.to_string())) && !excepted.contains(day));
            timing.days = Some(format!("* * {}", all.map(|day| day.to_string()).collect::<Vec<_>>().join(",")));
        }
        Ok(timing)
    }

    fn take_all(words: &mut Vec<String>) -> Result<Self, String> {
        // In "Monday at 8 and Friday at 5" each time is for one day, which no one schedule can say.
        let mut kinds: Vec<bool> = words
            .iter()
            .filter_map(|word| weekday(word).map(|_| true).or(time(word, true, None).map(|_| false)))
            .collect();
        kinds.dedup();
        if kinds.len() > 3 {
            return Err("One schedule has the same times on each of its days. Ask for each day by itself.".to_owned());
        }
        if let Some(interval) = interval(words)? {
            return Ok(Self { clock: Some(interval), days: Some(days(words)?.unwrap_or(EVERY_DAY.to_owned())) });
        }
        let is_daily = ["morning", "afternoon", "evening", "night"]
            .iter()
            .any(|part| has(words, &["every", part]) || has(words, &["each", part]))
            || has(words, &["nightly"]);
        let clock = clock(words)?;
        Ok(Self { clock, days: days(words)?.or(is_daily.then(|| EVERY_DAY.to_owned())) })
    }

    pub fn says_how_often(&self) -> bool {
        self.days.is_some()
    }

    pub fn says_what_time(&self) -> bool {
        self.clock.is_some()
    }

    /// What it leaves open is as in `earlier`, or else the time is 08:00.
    pub fn cron(&self, earlier: Option<&Schedule>) -> Option<String> {
        let fields: Vec<&str> = earlier.iter().flat_map(|it| it.cron.split_whitespace()).collect();
        let [clock, days] = [fields.get(..2), fields.get(2..)].map(|part| part.map(|part| part.join(" ")));
        let clock = self.clock.clone().or(clock.filter(|clock| !clock.contains('*')));
        Some(format!("{} {}", clock.as_deref().unwrap_or(USUAL_CLOCK), self.days.clone().or(days)?))
    }
}

fn find(words: &[String], phrase: &[&str]) -> Option<usize> {
    words.windows(phrase.len()).position(|run| run == phrase)
}

fn has(words: &[String], phrase: &[&str]) -> bool {
    find(words, phrase).is_some()
}

/// Takes out each of these phrases that is there.
fn take(words: &mut Vec<String>, phrases: &[&str]) -> bool {
    let before = words.len();
    for phrase in phrases.iter().map(|phrase| phrase.split(' ').collect::<Vec<_>>()) {
        if let Some(at) = find(words, &phrase) {
            words.drain(at..at + phrase.len());
        }
    }
    words.len() < before
}

fn count(word: &str) -> Option<u32> {
    let named = ["one", "two", "three", "four", "five", "six"].iter().zip(1..).find(|(name, _)| **name == word);
    named.map(|(_, number)| number).or((word == "other").then_some(2)).or_else(|| word.parse().ok())
}

/// For a schedule that comes round within the day.
fn interval(words: &mut Vec<String>) -> Result<Option<String>, String> {
    let uneven = "A schedule can be daily, on days of the week, monthly or quarterly, and cannot skip any. Choose one.";
    if take(words, &["fortnightly", "fortnight", "biweekly", "bi-weekly"]) {
        return Err(uneven.to_owned());
    } else if take(words, &["hourly", "every hour", "each hour", "once an hour"]) {
        return Ok(Some("0 *".to_owned()));
    } else if take(words, &["every half hour", "every half an hour"]) {
        return Ok(Some("*/30 *".to_owned()));
    } else if take(words, &["every minute"]) {
        return Ok(Some("* *".to_owned()));
    }
    let Some(at) = words.windows(3).position(|run| run[0] == "every" && count(&run[1]).is_some()) else {
        return Ok(None);
    };
    let (step, unit) = (count(&words[at + 1]).unwrap_or_default(), words[at + 2].trim_end_matches('s'));
    let clock = match unit {
        "minute" | "min" if (1..60).contains(&step) && 60 % step == 0 => format!("*/{step} *"),
        "hour" if (1..24).contains(&step) && 24 % step == 0 => format!("0 */{step}"),
        "minute" | "min" | "hour" => {
            return Err(
                "Minutes must divide an hour, and hours a day. Say “every 15 minutes” or “every 6 hours”.".to_owned()
            );
        }
        _ => return Err(uneven.to_owned()),
    };
    words.drain(at..at + 3);
    Ok(Some(clock))
}

fn clock(words: &mut Vec<String>) -> Result<Option<String>, String> {
    let parts = [("morning", 8), ("afternoon", 14), ("evening", 18), ("night", 22), ("nightly", 22)];
    let part = parts.into_iter().find(|(name, _)| take(words, &[name, &format!("{name}s")])).map(|(_, hour)| hour);
    let (mut times, mut at, mut follows_a_time) = (Vec::new(), 0, false);
    while at < words.len() {
        let before = at.checked_sub(1).map(|before| words[before].as_str());
        let is_expected = before == Some("at") || follows_a_time && before == Some("and");
        let next = words.get(at + 1).map(|next| next.replace('.', "")).filter(|next| next == "am" || next == "pm");
        match time(&format!("{}{}", words[at], next.as_deref().unwrap_or_default()), is_expected, part) {
            Some(time) => {
                times.push(time?);
                words.drain(at..=at + usize::from(next.is_some()));
                follows_a_time = true;
            }
            None => (follows_a_time, at) = (follows_a_time && words[at] == "and", at + 1),
        }
    }
    let Some(&(_, minute)) = times.first() else { return Ok(part.map(|hour| format!("0 {hour}"))) };
    if times.iter().any(|(_, other)| *other != minute) {
        return Err("Times in one schedule are the same minutes past the hour. Make a second for the other.".to_owned());
    }
    times.sort_unstable();
    times.dedup();
    Ok(Some(format!("{minute} {}", times.iter().map(|(hour, _)| hour.to_string()).collect::<Vec<_>>().join(","))))
}

/// The hour and the minute. A bare number is a time only where one `is_expected`. `part` is an hour in the part of the
/// day that was named.
fn time(word: &str, is_expected: bool, part: Option<u32>) -> Option<Result<(u32, u32), String>> {
    match word {
        "noon" | "midday" => return Some(Ok((12, 0))),
        "midnight" => return Some(Ok((0, 0))),
        _ => {}
    }
    let word = word.replace(".m", "m");
    let half = [("am", 0), ("pm", 12)].into_iter().find_map(|(mark, add)| Some((word.strip_suffix(mark)?, add)));
    let digits = half.map_or(&*word, |(digits, _)| digits);
    let (hours, minutes) = digits.split_once([':', '.']).unwrap_or((digits, "0"));
    let (hour, minute): (u32, u32) = (hours.parse().ok()?, minutes.parse().ok()?);
    if !is_expected && half.is_none() && !digits.contains(':') {
        return None;
    }
    let is_late = match part {
        _ if hours.starts_with('0') || hour >= 12 => false,
        Some(22) => hour > LAST_SMALL_HOUR,
        Some(part) => part > 12,
        None => hour <= LAST_SMALL_HOUR,
    };
    let hour = match half {
        Some((_, add)) if hour <= 12 => hour % 12 + add,
        Some(_) | None => hour + 12 * u32::from(is_late),
    };
    Some(if hour < 24 && minute < 60 {
        Ok((hour, minute))
    } else {
        Err(format!("“{word}” is no time of day. Say “at 8:30”."))
    })
}

fn weekday(word: &str) -> Option<usize> {
    let word = word.strip_suffix('s').filter(|rest| rest.ends_with("day")).unwrap_or(word);
    DAYS.iter().position(|day| word.len() >= 3 && day.to_lowercase().starts_with(word))
}

fn weekdays(words: &mut Vec<String>) -> Vec<usize> {
    let mut found = Vec::new();
    if take(words, &["weekday", "weekdays", "workday", "workdays", "working day", "working days", "business day"]) {
        found.extend(1..=5);
    }
    if take(words, &["weekend", "weekends"]) {
        found.extend([0, 6]);
    }
    let span = |first: &str, last: &str| {
        let (first, last) = weekday(first).zip(weekday(last))?;
        Some((first..=first + (last + 7 - first) % 7).map(|day| day % 7))
    };
    let is_link = |word: &str| ["to", "through", "until", "-", "–"].contains(&word);
    while let Some(at) = words.windows(3).position(|run| is_link(&run[1]) && span(&run[0], &run[2]).is_some()) {
        found.extend(span(&words[at], &words[at + 2]).into_iter().flatten());
        words.drain(at..at + 3);
    }
    words.retain(|word| {
        let (first, last) = word.split_once(['-', '–']).unwrap_or((word, word));
        span(first, last).map(|days| found.extend(days)).is_none()
    });
    found.sort_unstable();
    found.dedup();
    found
}

/// "Except weekends", "but not on Fridays".
fn take_exceptions(words: &mut Vec<String>) -> Vec<usize> {
    let Some(at) = words.iter().position(|word| ["except", "excluding", "not"].contains(&&**word)) else {
        return Vec::new();
    };
    let is_of_days = |word: &&String| {
        weekday(word).is_some() || word.starts_with("weekend") || ["on", "at", "the", "and", "or"].contains(&&***word)
    };
    let mut length = words[at + 1..].iter().take_while(is_of_days).count();
    length -= words[at + 1..=at + length].iter().rev().take_while(|word| Timing::is_filler(word)).count();
    let excepted = weekdays(&mut words[at + 1..=at + length].to_vec());
    if !excepted.is_empty() {
        words.drain(at - usize::from(at > 0 && words[at - 1] == "but")..=at + length);
    }
    excepted
}

/// 1 for "first" or "1st", and 0 for "last".
fn place(words: &mut Vec<String>) -> Option<u32> {
    let of = |word: &str| match word {
        "last" | "end" => Some(0),
        "start" | "beginning" => Some(1),
        _ if let Some((_, place)) = PLACES.iter().zip(1..).find(|(name, _)| **name == word) => Some(place),
        _ => ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse().ok()),
    };
    let numbered = words.windows(2).position(|run| run[0] == "day" && run[1].parse::<u32>().is_ok());
    if let Some(at) = numbered {
        return words.remove(at + 1).parse().ok();
    }
    // "Last month's figures" names no day.
    let names_a_day = |at: &usize| {
        words.get(at + 1).is_none_or(|next| !["month", "quarter", "week"].iter().any(|it| next.starts_with(it)))
    };
    let at = (0..words.len()).filter(names_a_day).find(|at| of(&words[*at]).is_some())?;
    of(&words.remove(at))
}

fn days(words: &mut Vec<String>) -> Result<Option<String>, String> {
    let mut cycle = |noun: &str, adverb: &str| {
        let phrases = ["every", "each", "a", "the", "per"].map(|before| format!("{before} {noun}"));
        take(words, &phrases.iter().map(String::as_str).chain([adverb]).collect::<Vec<_>>())
    };
    let (is_quarterly, is_monthly, is_weekly) =
        (cycle("quarter", "quarterly"), cycle("month", "monthly"), cycle("week", "weekly"));
    let is_daily = cycle("day", "daily") | take(words, &["everyday"]);
    let weekdays = weekdays(words);
    let listed = weekdays.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    if !is_quarterly && !is_monthly {
        return Ok(match () {
            () if !weekdays.is_empty() => Some(format!("* * {listed}")),
            () if is_weekly => Some("* * 1".to_owned()),
            () => is_daily.then(|| EVERY_DAY.to_owned()),
        });
    }
    let (place, months) = (place(words).unwrap_or(1), if is_quarterly { QUARTER_STARTS } else { "*" });
    take(words, &["day"]);
    Ok(Some(match (place, weekdays.len()) {
        (0, 0) if is_quarterly => "L 3,6,9,12 *".to_owned(),
        (0, 0) => "L * *".to_owned(),
        (1..=SURE_DAYS, 0) => format!("{place} {months} *"),
        (_, 0) => return Err(format!("Not every month has a day {place}. Say “the last day of every month”.")),
        (0, 1) if !is_quarterly => format!("* * {listed}L"),
        (1..=4, 1) => format!("* {months} {listed}#{place}"),
        _ => return Err("Name one day, as in “the first Monday of every month”.".to_owned()),
    }))
}
