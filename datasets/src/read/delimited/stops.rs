//! Finds where fields end. Most are too short for `memchr` to pay, so the ends in 64 bytes are found at once.

use wide::u8x16;

const WINDOW: usize = u64::BITS as usize;

pub struct Stops<'a> {
    bytes: &'a [u8],
    separator: u8,
    /// Where the window starts.
    start: usize,
    /// A bit for each separator and line end in it.
    stops: u64,
    /// Whether all the windows so far were.
    pub is_ascii: bool,
}

impl<'a> Stops<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], separator: u8) -> Self {
        let mut stops = Self { bytes, separator, start: 0, stops: 0, is_ascii: true };
        stops.look_at(0);
        stops
    }

    /// The place of the first from `at` on. It is never asked about an earlier place than before.
    #[inline(always)]
    pub fn next_from(&mut self, mut at: usize) -> Option<usize> {
        loop {
            if at - self.start >= WINDOW {
                (at < self.bytes.len()).then(|| self.look_at(at))?;
            }
            if let ahead @ 1.. = self.stops >> (at - self.start) {
                return Some(at + ahead.trailing_zeros() as usize);
            }
            at = self.start + WINDOW;
        }
    }

    #[inline(always)]
    fn look_at(&mut self, start: usize) {
        let rest = &self.bytes[start..];
        let window: [u8; WINDOW] = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        (self.start, self.stops) = (start, 0);
        for (sixteen, shift) in window.as_chunks().0.iter().zip([0, 16, 32, 48]) {
            let sixteen = u8x16::from_array(*sixteen);
            let are = |byte: u8| sixteen.simd_eq(u8x16::splat(byte));
            self.stops |= u64::from((are(self.separator) | are(b'\n') | are(b'\r')).to_bitmask()) << shift;
            self.is_ascii &= sixteen.to_bitmask() == 0;
        }
    }
}

/// With a byte that UTF-8 never has.
#[cold]
fn padded(bytes: &[u8]) -> [u8; WINDOW] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(u8::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..300 {
            let rarity = random.usize(4..200);
            let letter = |_| *[";", "\n", "\r", "é"].get(random.usize(..rarity)).unwrap_or(&"x");
            let text: String = (0..rarity * 2).map(letter).collect();
            let (bytes, mut at) = (text.as_bytes(), 0);
            let mut stops = Stops::new(bytes, b';');
            while let Some(stop) = (at..bytes.len()).find(|at| b";\n\r".contains(&bytes[*at])) {
                assert_eq!(stops.next_from(at), Some(stop));
                assert!(bytes[at..stop].is_ascii() || !stops.is_ascii);
                at = stop + 1 + random.usize(..3) * 40;
            }
            assert_eq!(stops.next_from(at), None);
        }
    }
}
