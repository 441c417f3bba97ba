//! Places, told by their values.

use std::collections::HashSet;
use std::sync::LazyLock;

use chalkline_spec::DataType;
use chalkline_spec::meaning::Place;
use chalkline_spec::meaning::places::{countries, states};
use chalkline_spec::wording::name_parts;

use super::sample::Sample;
use crate::reshaping::essence;

const MOST_PLACES: usize = 400;
const GROUP_WORDS: &str = "world africa asia europe america americas oceania caribbean pacific income union area \
    countries states economies oecd ida ibrd dividend excluding excl fragile asean eu eu27 eu28 g7 g20 brics opec \
    total baltics east";

static COUNTRIES: LazyLock<HashSet<String>> =
    LazyLock::new(|| countries().flat_map(|(code, names)| names.map(essence).chain([code.to_owned()])).collect());

/// By its three capitals, its name, or its name before a comma or a bracket: "Egypt, Arab Rep.".
pub fn is_country(text: &str) -> bool {
    let short = text.split([',', '(']).next().unwrap_or(text);
    COUNTRIES.contains(text) || [text, short].iter().any(|name| COUNTRIES.contains(&essence(&name.replace('&', "and"))))
}

/// Whether something that is no country is named as groups of them are.
pub fn is_group(text: &str) -> bool {
    name_parts(text).iter().any(|word| GROUP_WORDS.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word)))
}

pub fn place(sample: &Sample, position: usize) -> Option<Place> {
    if sample.column(position).data_type == DataType::Float {
        return coordinate(sample, position);
    }
    let texts = sample.cells[position].texts().map(|(text, _)| text);
    let count = Some(texts.clone().count()).filter(|count| (3..=MOST_PLACES).contains(count))?;
    let is_state = |text: &&str| states().any(|(name, code)| name.eq_ignore_ascii_case(text) || code == *text);
    let are_most = |matching: usize| matching * 10 >= count * 7;
    match () {
        () if are_most(texts.clone().filter(|text| is_country(text)).count()) => Some(Place::Country),
        () => are_most(texts.filter(is_state).count()).then_some(Place::State),
    }
}

/// Neighbouring columns of finely written degrees. Names settle it where they can, since so little else does.
fn coordinate(sample: &Sample, position: usize) -> Option<Place> {
    let within = |at: usize, limit: f64| {
        sample.cells.get(at).is_some_and(|cells| cells.filled().all(|degrees| degrees.abs() <= limit))
    };
    let is_named = |list: [&str; 3]| {
        name_parts(sample.name(position)).iter().any(|word| list.iter().any(|it| it.eq_ignore_ascii_case(word)))
    };
    let is_fine = |at: usize| {
        let cells = sample
            .cells
            .get(at)
            .filter(|_| sample.column(at).data_type == DataType::Float && sample.hint(at).is_silent());
        cells.is_some_and(|cells| {
            (4e-7..1e-4).contains(&cells.rounding()) && cells.filled().any(|degrees| degrees.abs() > 1.0)
        })
    };
    let is_pair =
        |first: usize| is_fine(first) && is_fine(first + 1) && within(first, 90.0) && within(first + 1, 180.0);
    if is_named(["lat", "latitude", "latitud"]) && within(position, 90.0) || is_pair(position) {
        Some(Place::Latitude)
    } else {
        let is_second = position.checked_sub(1).is_some_and(is_pair);
        (is_named(["lon", "lng", "longitude"]) && within(position, 180.0) || is_second).then_some(Place::Longitude)
    }
}
