//! The names of well-known places.

fn entries(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| line.split("; ")).filter_map(|entry| entry.split_once(' '))
}

/// Each country or territory's three-letter code, and the names that it goes by.
pub fn countries() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    entries(include_str!("../../places/countries.txt")).map(|(code, names)| (code, names.split('/')))
}

/// Each US state's name and its two letters.
pub fn states() -> impl Iterator<Item = (&'static str, &'static str)> {
    entries(include_str!("../../places/states.txt")).map(|(code, name)| (name, code))
}
