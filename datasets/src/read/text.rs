//! Bytes → text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

const SAMPLED_LINES: usize = 2000;
/// Where the detector has little to go on, such as a lone £, it leans to this region's encoding.
const REGION: &[u8] = b"uk";

pub fn decode<'a>(bytes: &'a [u8], notes: &mut Vec<String>) -> Cow<'a, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It is too slow for a whole large file, and learns nothing from ASCII.
    for line in bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.is_ascii()).take(SAMPLED_LINES) {
        detector.feed(line, false);
    }
    let (text, encoding, is_damaged) = detector.guess(Some(REGION), Utf8Detection::Allow).decode(bytes);
    if encoding != UTF_8 {
        let name = encoding.name();
        notes.push(format!("Read the text as {name}. If any letters look wrong, save the file as UTF-8."));
    }
    if is_damaged {
        notes.push(format!("Some characters are not valid {}, and are shown as “\u{fffd}”.", encoding.name()));
    }
    text
}
