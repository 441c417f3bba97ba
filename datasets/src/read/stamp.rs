//! Rewrites the stamps that particular programs use, in forms that [`super::date`] reads.

pub fn respelt(text: &str) -> Option<String> {
    if !text.is_ascii() {
        return None;
    }
    let outline: String = text
        .chars()
        .map(|c| match c {
            '0'..='9' => '9',
            _ if c.is_alphabetic() => 'a',
            _ => c,
        })
        .collect();
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_half_day = |word: &str| ["am", "pm"].iter().any(|half| half.eq_ignore_ascii_case(word));
    Some(match words[..] {
        // SAS and Stata: 15MAR2024.
        _ if outline == "99aaa9999" => format!("{} {} {}", &text[..2], &text[2..5], &text[5..]),
        // Statistical offices: 2024M03.
        _ if outline == "9999a99" && &text[4..5] == "M" => format!("{}/{}", &text[..4], &text[5..]),
        // Web server logs: 15/Mar/2024:10:00:00 +0100.
        _ if outline.starts_with("99/aaa/9999:99:") => text.replacen(':', " ", 1),
        // Calendars: 20240315T101500Z.
        _ if outline.starts_with("99999999a999999") && &text[8..9] == "T" => {
            let date = [&text[..4], &text[4..6], &text[6..8]].join("-");
            format!("{date} {}", [&text[9..11], &text[11..13], &text[13..]].join(":"))
        }
        // Oracle: 15-MAR-24 10.30.00.000000 AM.
        _ if outline.contains(" 99.99.99") && outline.starts_with("99-aaa-99") => text.replacen('.', ":", 2),
        // Unix: Fri Mar 1 01:30:00 UTC 2024.
        [weekday, month, day, time, ref zone @ .., year] if time.contains(':') && year.len() == 4 && zone.len() < 2 => {
            format!("{weekday} {month} {day} {year} {time} {}", zone.concat())
        }
        [ref date @ .., hour, half] if is_half_day(half) && hour.len() <= 2 => {
            format!("{} {hour}:00 {half}", date.join(" "))
        }
        _ => return None,
    })
}
