//! Reads what follows the "if" of an alert.

use chalkline_spec::{Grain, Side, Timing};

use super::terms::{grain_named, is_in};
use crate::builtin::tokenise;

/// A daily file may come a little later than it did the day before.
const USUAL_STALE_HOURS: u32 = 48;
const ABOVE: &str =
    "pass passes exceed exceeds above over top tops beyond higher greater bigger larger more surpass surpasses >";
const BELOW: &str = "below under less lower fewer smaller beneath <";
const REACHING: &str = "reach reaches hit hits cross crosses past to";
const RISING: &str = "rise rises risen increase increases grow grows jump jumps up climb climbs spike spikes";
const FALLING: &str = "fall falls fallen drop drops dropped decline declines decrease decreases down dip dips shrink shrinks sink sinks slip slips";
const MOVING: &str = "change changes move moves swing swings";
const LINKING: &str = "is are go goes get gets ever than by at least most has have become becomes stay stays run runs";
const AGAINST: &str =
    "on over vs versus against from since compared to with the last previous prior before a in period";
const REMEDY: &str =
    "Say “if … passes 100”, “if … falls below 5%”, “if … drops by 10% on last month” or “if the data is 2 days old”.";

#[derive(Debug, PartialEq)]
pub enum Condition {
    Threshold { figure: String, side: Side, amount: Amount, or_equal: bool },
    Change { figure: String, side: Option<Side>, by: f64, grain: Option<Grain> },
    Stale { words: Vec<String>, hours: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    /// A percentage is a fraction.
    pub value: f64,
    pub is_percentage: bool,
}

impl Amount {
    /// The one that starts `words`, and how many of them it takes.
    pub fn starting(words: &[String]) -> Option<(Self, usize)> {
        let (word, next) = (words.first()?, words.get(1).map_or("", String::as_str));
        let digits = word.replace(['$', '€', '£', '¥', '%'], "");
        let (sign, digits) = digits.strip_prefix(['-', '−']).map_or((1.0, &*digits), |rest| (-1.0, rest));
        let [token] = &tokenise(digits)[..] else { return None };
        let units = [("percent % points point pts pp", 0.01), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];
        let unit = units.into_iter().find(|(names, _)| is_in(names, next)).map(|(_, scale)| scale);
        let is_percentage = word.ends_with('%') || unit == Some(0.01);
        let number = sign * token.number()?;
        let value = if is_percentage { number / 100.0 } else { number * unit.unwrap_or(1.0) };
        Some((Self { value, is_percentage }, 1 + usize::from(unit.is_some())))
    }
}

impl Condition {
    /// Gives the remedy for words that are none.
    pub fn read(words: &[String]) -> Result<Self, String> {
        if let Some(stale) = stale(words) {
            return Ok(stale);
        }
        let plain = words
            .join(" ")
            .replace("up or down", "moves")
            .replace("down or up", "moves")
            .replace("rise or fall", "move");
        let plain = plain.replace("rises or falls", "moves").replace(" turns ", " is ").replace(" turn ", " is ");
        let signs = [(" negative", " below 0"), (" positive", " above 0")];
        let plain = signs
            .iter()
            .find_map(|(sign, level)| Some(format!("{}{level}", plain.strip_suffix(sign)?)))
            .unwrap_or(plain);
        let words = &Timing::words(&plain)[..];
        let is_relating = |word: &String| {
            [ABOVE, BELOW, REACHING, RISING, FALLING, MOVING, LINKING].iter().any(|list| is_in(list, word))
        };
        let found = (1..words.len()).rev().filter(|at| is_relating(&words[at - 1]));
        let found: Vec<_> = found.filter_map(|at| Some((at, Amount::starting(&words[at..])?))).collect();
        let &(at, (amount, length)) = found.first().ok_or(format!("It names no number to watch for. {REMEDY}"))?;
        let start = at - words[..at].iter().rev().take_while(|word| is_relating(word)).count();
        let (relation, mut after) = (&words[start..at], words[at + length..].to_vec());
        let says = |list: &str| relation.iter().any(|word| is_in(list, word));
        let is_either = |word: &String| is_in("or and", word);
        if start == 0 || words[..start].iter().any(|word| is_in("not never doesn't don't isn't aren't", word)) {
            return Err(format!("It does not say plainly what to watch. {REMEDY}"));
        } else if found.iter().skip(1).any(|(earlier, _)| words[*earlier..start].iter().any(is_either)) {
            return Err("An alert watches one figure for one thing. Ask for each by itself.".to_owned());
        }
        let either = |up: &str, down: &str| says(down).then_some(Side::Below).or(says(up).then_some(Side::Above));
        let motion = either(RISING, FALLING);
        let is_a_level = !says("by")
            && (says("above below under beneath beyond past to") || motion == Some(Side::Above) && says("over"));
        let figure = |after: Vec<String>| [&words[..start], &after].concat().join(" ");
        if (motion.is_some() || says(MOVING)) && !is_a_level {
            if !amount.is_percentage || says("less fewer under") {
                return Err("A change is watched for being over some percentage. Say “by 10%”.".to_owned());
            }
            let grain = take_grain(&mut after);
            return Ok(Self::Change { figure: figure(after), side: motion, by: amount.value.abs(), grain });
        }
        let stated = either(ABOVE, BELOW);
        let side = stated.or(either("least", "most")).or(motion).or(says(REACHING).then_some(Side::Above));
        let side = side.ok_or(format!("It does not say above or below. {REMEDY}"))?;
        let or_equal = stated.is_none() && !says("past cross crosses");
        Ok(Self::Threshold { figure: figure(after), side, amount, or_equal })
    }
}

/// "On last month", "week over week", "YoY".
fn take_grain(words: &mut Vec<String>) -> Option<Grain> {
    let letters = [
        ("dod", Grain::Day),
        ("wow", Grain::Week),
        ("mom", Grain::Month),
        ("qoq", Grain::Quarter),
        ("yoy", Grain::Year),
    ];
    let named = |word: &str| {
        let by_letters = letters.iter().find(|(name, _)| *name == word).map(|(_, grain)| *grain);
        by_letters.or((word == "yesterday").then_some(Grain::Day)).or_else(|| grain_named(word.split('-').next()?))
    };
    let grain = words.iter().find_map(|word| named(word));
    let start =
        words.len() - words.iter().rev().take_while(|word| named(word).is_some() || is_in(AGAINST, word)).count();
    words.truncate(start);
    grain
}

fn stale(words: &[String]) -> Option<Condition> {
    let says = |list: &str| words.iter().any(|word| is_in(list, word));
    let is_of_data = says("data file files source dataset dashboard it this feed table");
    let has_stopped = says("not hasn't haven't isn't doesn't no stops stopped")
        && (says("updated refreshed updating refreshing update refresh")
            || is_of_data && says("changed change new arrived arriving"));
    let is_old = is_of_data && (says("old older") || says("out") && says("date"));
    if !(has_stopped || is_old || words.last()? == "stale" || is_of_data && says("stale outdated")) {
        return None;
    }
    let length = |pair: &[String]| {
        let hours = [("hour hours", 1.0), ("day days", 24.0), ("week weeks", 168.0)]
            .into_iter()
            .find(|(names, _)| is_in(names, &pair[1]))?
            .1;
        Some((Amount::starting(&pair[..1]).map_or(1.0, |(amount, _)| amount.value) * hours).ceil() as u32)
    };
    Some(Condition::Stale {
        words: words.to_vec(),
        hours: words.windows(2).find_map(length).unwrap_or(USUAL_STALE_HOURS),
    })
}
