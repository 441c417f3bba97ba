//! Bytes → text.

use std::borrow::Cow;

use chalkline_spec::Reading;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::ReadFault;

const SAMPLED_LINES: usize = 2000;
/// Where the detector has little to go on, such as a lone £, it leans to this region's encoding.
const REGION: &[u8] = b"uk";

fn detected(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It is too slow for a whole large file, and learns nothing from ASCII.
    for line in bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.is_ascii()).take(SAMPLED_LINES) {
        detector.feed(line, false);
    }
    detector.guess(Some(REGION), Utf8Detection::Allow)
}

pub fn decode<'a>(bytes: &'a [u8], reading: &Reading, notes: &mut Vec<String>) -> Result<Cow<'a, str>, ReadFault> {
    let encoding = match &reading.encoding {
        Some(label) => {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| ReadFault::Encoding(label.clone()))?
        }
        None => detected(bytes),
    };
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    if encoding != UTF_8 {
        let name = encoding.name();
        notes.push(format!("Read the text as {name}. If any letters look wrong, choose the encoding in the Data view, or save the file as UTF-8."));
    }
    if is_damaged {
        notes.push(format!("Some characters are not valid {}, and are shown as “\u{fffd}”.", encoding.name()));
    }
    Ok(text)
}
