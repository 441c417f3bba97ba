//! Remembers a column's cells by their text, so that one which comes again is not read again.

use polars::prelude::{IdxCa, IdxSize, PlHashMap};

const BLANK: IdxSize = IdxSize::MAX;

#[derive(Default)]
pub struct Repeats {
    short: PlHashMap<(u64, u64), IdxSize>,
    long: PlHashMap<Box<str>, IdxSize>,
    /// How many of the texts have a value.
    values: IdxSize,
    codes: Vec<IdxSize>,
}

impl Repeats {
    pub fn new(height: usize) -> Self {
        Self { codes: Vec::with_capacity(height), ..Self::default() }
    }

    /// Adds a row, if its text has come before.
    #[inline(always)]
    pub fn push_known(&mut self, text: &str) -> bool {
        let code = match packed(text.as_bytes()) {
            Some(short) => self.short.get(&short),
            None => self.long.get(text),
        };
        let Some(code) = code else { return false };
        self.codes.push(*code);
        true
    }

    /// Adds a row whose text is blank, or has the next value.
    pub fn push_new(&mut self, text: &str, is_blank: bool) {
        let code = if is_blank { BLANK } else { self.values };
        self.values += IdxSize::from(!is_blank);
        self.codes.push(code);
        match packed(text.as_bytes()) {
            Some(short) => self.short.insert(short, code),
            None => self.long.insert(text.into(), code),
        };
    }

    pub fn into_codes(self) -> IdxCa {
        if (self.short.len() + self.long.len()) as IdxSize == self.values {
            return IdxCa::from_vec("".into(), self.codes);
        }
        self.codes.into_iter().map(|code| (code != BLANK).then_some(code)).collect()
    }
}

/// Two numbers that no other text has, from its length and from its two ends, which meet or overlap.
#[inline(always)]
fn packed(text: &[u8]) -> Option<(u64, u64)> {
    let length = text.len();
    let (first, last) = if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
        // The first byte of the last eight is among the first eight, and makes way for the length.
        (length < 16).then(|| (u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> 8))?
    } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
        (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
    } else if let Some((first, last)) = text.first().zip(text.last()) {
        (u64::from(*first) << 8 | u64::from(text[length / 2]), u64::from(*last))
    } else {
        (0, 0)
    };
    Some((first, last << 8 | length as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_in_one_byte_or_in_length_are_told_apart() {
        let mut texts = Vec::new();
        for length in 0..20 {
            texts.push("a".repeat(length));
            texts.push("\0".repeat(length + 1));
            texts.extend((0..length).map(|at| format!("{}b{}", "a".repeat(at), "a".repeat(length - at - 1))));
        }
        let mut repeats = Repeats::new(0);
        for text in &texts {
            assert!(!repeats.push_known(text), "{text:?}");
            repeats.push_new(text, text.is_empty());
        }
        assert!(texts.iter().all(|text| repeats.push_known(text)));
        let once = [None].into_iter().chain((0..texts.len() as IdxSize - 1).map(Some));
        assert!(repeats.into_codes().iter().eq(once.clone().chain(once)));
    }
}
