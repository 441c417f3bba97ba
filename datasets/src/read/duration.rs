//! Lengths of time, in hours. 9:30 is also a time of day, so something must show that a column holds lengths.

use chalkline_spec::wording;

/// The first cells settle it, so that a long file reads alike in parts and whole.
const SAMPLED_CELLS: usize = 1000;
const LENGTH_WORDS: &str = "duration elapsed hours hrs spent worked length wait waiting talk hold runtime downtime \
    uptime overtime lap minutes mins dauer stunden durée duración";
const CLOCK_WORDS: &str = "arrival arrive arrived departure depart departed start started end ended open opening close closing at clock offset";
const HOUR_WORDS: &str = "h hh hours hrs worked overtime stunden";
const MINUTE_WORDS: &str = "ss min mins minutes lap";
const UNITS: [(&str, f64); 4] = [
    ("d day days", 86_400.0),
    ("h hr hrs hour hours", 3600.0),
    ("m min mins minute minutes", 60.0),
    ("s sec secs second seconds", 1.0),
];

/// What the two parts of 12:30 are.
#[derive(Clone, Copy, PartialEq)]
pub enum Pair {
    HoursMinutes,
    MinutesSeconds,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Pair,
    Triple,
    /// "90 min", with its unit in seconds.
    OneUnit(f64),
    Compound,
    Iso,
}

/// What the file says of a column, besides its cells.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub name: &'a str,
    /// By a cell format such as [h]:mm, or by a person's choice of a number type.
    pub is_declared: bool,
    /// OpenDocument writes times of day as ISO lengths.
    pub is_workbook: bool,
}

pub fn hours(text: &str, pair: Pair) -> Option<f64> {
    let (seconds, form) = parse(text)?;
    Some(seconds / if form == Form::Pair && pair == Pair::MinutesSeconds { 3600.0 * 60.0 } else { 3600.0 })
}

/// In seconds, with a pair taken as hours and minutes.
fn parse(text: &str) -> Option<(f64, Form)> {
    let size = text.strip_prefix('-').unwrap_or(text);
    if size.len() > 40 || !size.starts_with(|c: char| c.is_ascii_digit() || c == 'P') {
        return None;
    }
    let (seconds, form) = if let Some(iso) = size.strip_prefix('P') {
        // Before the T, an M is months, which have no one length.
        let (days, time) = iso.split_once('T').unwrap_or((iso, ""));
        (days.is_empty() || days.ends_with('D') && !days.contains('M')).then_some(())?;
        (with_units(&format!("{days}{time}"))?.0, if time.is_empty() { Form::OneUnit(UNITS[0].1) } else { Form::Iso })
    } else if !size.contains(':') {
        with_units(size)?
    } else if let Some((days, time)) = size.rsplit_once(' ') {
        // "2 days, 3:00:00". Python's negative ones count the time forwards.
        (size == text && days.contains("day")).then_some(())?;
        (with_units(days)?.0 + on_a_clock(time)?.0, Form::Compound)
    } else {
        on_a_clock(size)?
    };
    Some((if size == text { seconds } else { 0.0 - seconds }, form))
}

fn on_a_clock(text: &str) -> Option<(f64, Form)> {
    let sixtieths = |part: &str| {
        let is_padded = matches!(part.as_bytes(), [b'0'..=b'5', b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9', b'.', ..]);
        part.parse::<f64>().ok().filter(|size| is_padded && *size < 60.0)
    };
    let (hours, rest) = text.split_once(':')?;
    let hours = f64::from(hours.parse::<u32>().ok()?) * 3600.0;
    Some(match rest.split_once(':') {
        Some((minutes, seconds)) => (hours + sixtieths(minutes)? * 60.0 + sixtieths(seconds)?, Form::Triple),
        None => (hours + sixtieths(rest)? * 60.0, Form::Pair),
    })
}

/// "1h 30m", "2 hours, 5 minutes". Each unit is smaller than the last.
fn with_units(text: &str) -> Option<(f64, Form)> {
    let (mut rest, mut seconds, mut last, mut form) = (text, 0.0, f64::MAX, None);
    while !rest.is_empty() {
        let (figure, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (word, after) = after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let is_named = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(word));
        last = UNITS.into_iter().find(|(names, size)| is_named(names) && *size < last)?.1;
        seconds += figure.parse::<f64>().ok()? * last;
        form = Some(form.map_or(Form::OneUnit(last), |_| Form::Compound));
        rest = after.trim_start_matches([' ', ',']);
    }
    Some((seconds, form?))
}

/// How to read its pairs, if the column holds lengths of time.
pub fn of_column<'a>(texts: impl Iterator<Item = &'a str>, hints: Hints) -> Option<Pair> {
    let cells: Vec<(f64, Form)> = texts.take(SAMPLED_CELLS).map(parse).collect::<Option<_>>()?;
    let words: Vec<String> = wording::name_parts(hints.name).iter().map(|word| word.to_lowercase()).collect();
    let says = |list: &str| list.split_whitespace().any(|listed| words.iter().any(|word| word == listed));
    let sizes = |form: Form| cells.iter().filter(move |cell| cell.1 == form).map(|cell| cell.0);
    let has = |form: Form| sizes(form).next().is_some();
    let is_in = |unit: usize| has(Form::OneUnit(UNITS[unit].1));

    let is_spelt = has(Form::Compound) || (has(Form::Iso) && !hints.is_workbook) || (is_in(1) && is_in(2));
    // Days alone are not better off as hours, and an m alone may be metres.
    let is_named = says(LENGTH_WORDS) && (has(Form::Pair) || has(Form::Triple) || has(Form::Iso) || is_in(1));
    let outlasts_a_day = [Form::Pair, Form::Triple, Form::Iso].into_iter().flat_map(sizes).any(|size| size > 86_400.0);
    // Little happens just after midnight, and a log of it would be in order.
    let is_brief = cells.len() >= 5
        && sizes(Form::Triple).filter(|size| *size < 3600.0).count() * 2 > cells.len()
        && !sizes(Form::Triple).is_sorted()
        && !sizes(Form::Triple).rev().is_sorted();
    // Timetables run on past 24:00.
    let is_shown = (is_named || outlasts_a_day || is_brief) && (!says(CLOCK_WORDS) || says("duration elapsed"));
    if cells.is_empty() || !(is_spelt || is_shown || hints.is_declared) {
        return None;
    }
    let are_round = |form: Form, step: f64| sizes(form).all(|size| size % step == 0.0);
    Some(match () {
        () if !has(Form::Pair) => Pair::HoursMinutes,
        // Players drop the hours where there are none.
        () if has(Form::Triple) && !are_round(Form::Triple, 60.0) => Pair::MinutesSeconds,
        () if says(HOUR_WORDS) => Pair::HoursMinutes,
        () if says(MINUTE_WORDS) => Pair::MinutesSeconds,
        () if hints.is_declared || are_round(Form::Pair, 300.0) => Pair::HoursMinutes,
        () => Pair::Unknown,
    })
}
