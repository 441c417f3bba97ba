//! Reads one number as people write it, without allocating.

pub use chalkline_spec::DecimalMark as Mark;

pub const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];
const SYMBOLS: [&str; 24] = [
    "US$", "CA$", "AU$", "NZ$", "HK$", "MX$", "R$", "A$", "C$", "S$", "$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺",
    "₪", "₫", "₱", "₦", "฿",
];
const CODES: [&str; 30] = [
    "USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "NZD", "INR", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF",
    "BRL", "MXN", "ZAR", "SGD", "HKD", "AED", "kr", "kr.", "Rs", "Rs.", "Fr.", "Ft", "zł", "Kč",
];
/// Past this, whole numbers are identifiers, which a float would round.
const MAX_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; 15] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    None,
    Percent,
    Currency(&'static str),
}

#[derive(Clone, Copy)]
pub struct Number {
    /// A percentage is a fraction.
    pub value: f64,
    /// Written with no decimals, and held exactly.
    pub is_whole: bool,
    pub unit: Unit,
    pub is_bracketed: bool,
    /// Too many digits for a quantity, with nothing between them.
    pub is_long: bool,
}

/// The text as a currency's symbol or code, if it is one.
pub fn currency(text: &str) -> Option<&'static str> {
    SYMBOLS.iter().chain(&CODES).copied().find(|known| *known == text)
}

/// With either decimal mark.
pub fn is_number(text: &str) -> bool {
    MARKS.iter().any(|&mark| parse(text, mark).is_some())
}

/// Digits as a program writes them, which any parser reads alike: `-12.5`, but not `012` or an identifier's many.
pub fn is_plain(text: &str) -> bool {
    plain(text).is_some()
}

/// The value of such a number, and whether it has no point.
#[inline(always)]
pub fn plain(text: &str) -> Option<(f64, bool)> {
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let (mut figures, mut point) = (0_u64, None);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => figures = figures.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
            b'.' if point.is_none() => point = Some(at),
            _ => return None,
        }
    }
    let (whole, decimals) = point.map_or((digits.len(), 0), |at| (at, digits.len() - at - 1));
    let has_sound_end = point.is_none() || (1..=40).contains(&decimals);
    (has_sound_end && (1..=MAX_DIGITS).contains(&whole) && (whole == 1 || digits[0] != b'0')).then_some(())?;
    // A float holds 15 digits and these powers of ten exactly, so one division rounds as parsing would.
    let value = if whole + decimals <= 15 {
        let size = if decimals == 0 { figures as i64 as f64 } else { figures as i64 as f64 / POWERS_OF_TEN[decimals] };
        size * if digits.len() < text.len() { -1.0 } else { 1.0 }
    } else {
        text.parse().ok()?
    };
    Some((value + 0.0, point.is_none()))
}

/// Refuses codes that only look like numbers: `007`, `+441632960123`, `12E3`.
pub fn parse(text: &str, mark: Mark) -> Option<Number> {
    if mark == Mark::Point
        && let Some((value, is_whole)) = plain(text)
    {
        return Some(Number { value, is_whole, unit: Unit::None, is_bracketed: false, is_long: false });
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let first = text.find(is_digit)?;
    let decimal = if mark == Mark::Point { '.' } else { ',' };
    let start = if text[..first].strip_suffix(decimal).is_some_and(|before| !before.ends_with(char::is_alphabetic)) {
        first - 1
    } else {
        first
    };
    let end = text.rfind(is_digit)? + 1;
    let (before, digits, after) = (&text[..start], &text[start..end], &text[end..]);
    // A spreadsheet's mark for text, and the ways of writing "and no cents".
    let before = before.strip_prefix('\'').unwrap_or(before);
    let after = after.strip_prefix(decimal).map_or(after, |rest| rest.trim_start_matches(['-', '–']));
    let (is_negative, is_bracketed, unit) =
        if before.is_empty() && after.is_empty() { (false, false, Unit::None) } else { dress(before, after)? };
    let is_bare = digits.bytes().all(|byte| byte.is_ascii_digit());
    if before == "+" && digits.len() > 8 && !digits.contains(['.', ',']) {
        return None;
    }
    let (size, is_whole) = magnitude(digits, decimal, unit == Unit::Percent)?;
    Some(Number {
        value: if is_negative { 0.0 - size } else { size },
        is_whole: is_whole && size < 9e15,
        unit,
        is_bracketed,
        is_long: is_bare && digits.len() > MAX_DIGITS && unit == Unit::None,
    })
}

/// What stands around the digits: whether it makes them negative, whether by brackets, and their unit.
fn dress(before: &str, after: &str) -> Option<(bool, bool, Unit)> {
    let is_minus = |c: char| matches!(c, '-' | '−' | '–');
    let count = |side: &str, sign: char| side.matches(sign).count();
    let brackets = count(before, '(');
    let minuses = before.matches(is_minus).count() + after.matches(is_minus).count();
    if brackets != count(after, ')') || brackets + minuses + count(before, '+') > 1 {
        return None;
    }
    let opening = before.trim_matches(|c: char| c.is_whitespace() || is_minus(c) || matches!(c, '(' | '+'));
    let closing = after.trim_matches(|c: char| c.is_whitespace() || is_minus(c) || c == ')');
    let unit = match (opening, closing) {
        ("", "") => Unit::None,
        ("", "%") | ("%", "") => Unit::Percent,
        // "CAD-101" is a code, not minus 101 dollars.
        (code, "") if CODES.contains(&code) && before.strip_prefix(code) == Some("-") => return None,
        (sign, "") | ("", sign) => Unit::Currency(currency(sign)?),
        _ => return None,
    };
    Some((brackets + minuses == 1, brackets == 1, unit))
}

fn magnitude(digits: &str, decimal: char, is_percent: bool) -> Option<(f64, bool)> {
    let (mantissa, exponent) = match digits.split_once(['e', 'E']) {
        Some((mantissa, exponent))
            if mantissa.contains(decimal)
                || exponent.starts_with(['+', '-'])
                || (mantissa.len() == 1 && digits.contains('e')) =>
        {
            (mantissa, Some(exponent.parse::<i16>().ok()?))
        }
        Some(_) => return None,
        None => (digits, None),
    };
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
    if has_leading_zero || !is_grouped_well(whole) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // The digits go through the standard parser with a power of ten, which rounds once: 21.5% is exactly 0.215.
    let power = i64::from(exponent.unwrap_or(0)) - fraction.len() as i64 - if is_percent { 2 } else { 0 };
    let sign = if power < 0 { b'-' } else { b'+' };
    let power_digits = [10_000, 1000, 100, 10, 1].map(|place| b'0' + (power.abs() / place % 10) as u8);
    let written = mantissa.bytes().filter(u8::is_ascii_digit).chain([b'e', sign]).chain(power_digits);
    let (mut buffer, mut length) = ([0; 80], 0);
    for byte in written {
        *buffer.get_mut(length)? = byte;
        length += 1;
    }
    let size: f64 = std::str::from_utf8(&buffer[..length]).ok()?.parse().ok()?;
    size.is_finite().then_some((size, fraction.is_empty() && exponent.is_none() && !is_percent))
}

/// Plain digits, or groups of three with one kind of separator. India groups the higher digits in twos.
fn is_grouped_well(whole: &str) -> bool {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
    let in_groups_of = |size: usize| {
        let mut groups = whole.split(separator);
        groups.next().is_some_and(|first| (1..=size).contains(&first.len()))
            && groups.next_back().is_some_and(|last| last.len() == 3)
            && groups.all(|group| group.len() == size)
    };
    matches!(separator, ',' | '.' | ' ' | '\u{202f}' | '\u{2009}' | '\'' | '’')
        && whole.chars().all(|c| c.is_ascii_digit() || c == separator)
        && (in_groups_of(3) || (separator == ',' && in_groups_of(2)))
}
