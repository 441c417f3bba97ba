//! Time zones as people name them.

use chrono_tz::{TZ_VARIANTS, Tz};

use super::terms::is_in;

/// People write the winter's letters all year, so each stands for a place, and follows its clocks.
const REGIONS: [(&str, Tz); 10] = [
    ("india", Tz::Asia__Kolkata),
    ("jst", Tz::Asia__Tokyo),
    ("aest aedt", Tz::Australia__Sydney),
    ("utc gmt z", Tz::UTC),
    ("uk bst british", Tz::Europe__London),
    ("cet cest", Tz::Europe__Berlin),
    ("et est edt eastern", Tz::America__New_York),
    ("ct cst cdt central", Tz::America__Chicago),
    ("mt mst mdt mountain", Tz::America__Denver),
    ("pt pst pdt pacific", Tz::America__Los_Angeles),
];

/// By its IANA name, its city or its usual letters, in any case.
pub fn zone_named(name: &str) -> Option<Tz> {
    let name = name.trim().to_lowercase().replace(' ', "_");
    let by_region = REGIONS.iter().find(|(names, _)| is_in(names, &name)).map(|(_, zone)| *zone);
    let by =
        |part: fn(&str) -> &str| TZ_VARIANTS.into_iter().find(|zone| part(zone.name()).eq_ignore_ascii_case(&name));
    by_region.or_else(|| by(|whole| whole)).or_else(|| by(|whole| whole.rsplit('/').next().unwrap_or(whole)))
}

/// A place is a zone only before "time", since it could also be a value in the data.
pub fn take(words: &mut Vec<String>) -> Option<String> {
    let before_time = words.iter().position(|word| is_in("time timezone", word));
    let places = before_time.into_iter().flat_map(|end| [2, 1].map(|length| end.saturating_sub(length)..end + 1));
    let follows_a_time =
        |at: usize| at > 0 && (words[at - 1].contains(char::is_numeric) || is_in("am pm noon", &words[at - 1]));
    let is_plain = |at: &usize| words[*at].contains('/') || words[*at] == "utc" || follows_a_time(*at);
    let mut spans = places.chain((0..words.len()).filter(is_plain).map(|at| at..at + 1));
    let name =
        |span: &std::ops::Range<usize>| words[span.clone()].join(" ").replace(" timezone", "").replace(" time", "");
    let (span, zone) = spans.find_map(|span| zone_named(&name(&span)).map(|zone| (span, zone)))?;
    words.drain(span);
    Some(zone.name().to_owned())
}
