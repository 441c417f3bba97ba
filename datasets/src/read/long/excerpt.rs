//! What the general reader is shown of a long file.

use memchr::memchr_iter;

use crate::read::unseen::{Amounts, Gap};

/// Some of the file's records, end to end.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// Each with the number of the text's lines that are above it.
    pub gaps: Vec<(usize, Gap)>,
    lines: usize,
}

impl Excerpt {
    pub fn of(text: String) -> Self {
        Self { lines: memchr_iter(b'\n', text.as_bytes()).count(), text, gaps: Vec::new() }
    }

    pub fn show(&mut self, records: &str, lines: usize) {
        self.text.push_str(records);
        self.lines += lines;
    }

    pub fn skip(&mut self, gap: Gap) {
        self.gaps.push((self.lines, gap));
    }

    pub fn append(&mut self, below: Self) {
        self.gaps.extend(below.gaps.into_iter().map(|(above, gap)| (self.lines + above, gap)));
        self.show(&below.text, below.lines);
    }

    pub fn bytes(&self) -> usize {
        let width = self.gaps.first().map_or(0, |(_, gap)| gap.amounts.len());
        self.text.len() + self.gaps.len() * width * size_of::<Amounts>()
    }
}
