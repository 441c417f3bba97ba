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

/// By its byte-order mark, else as a person chose, else as it seems.
pub fn encoding(bytes: &[u8], reading: &Reading) -> Result<&'static Encoding, ReadFault> {
    let unmarked = match &reading.encoding {
        Some(label) => {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| ReadFault::Encoding(label.clone()))?
        }
        None => detected(bytes),
    };
    Ok(Encoding::for_bom(bytes).map_or(unmarked, |(marked, _)| marked))
}

pub fn note(encoding: &'static Encoding) -> Option<String> {
    (encoding != UTF_8).then(|| {
        let name = encoding.name();
        format!("Read the text as {name}. If any letters look wrong, choose the encoding in the Data view, or save the file as UTF-8.")
    })
}

pub fn decode<'a>(bytes: &'a [u8], reading: &Reading, notes: &mut Vec<String>) -> Result<Cow<'a, str>, ReadFault> {
    let (text, encoding, is_damaged) = encoding(bytes, reading)?.decode(bytes);
    notes.extend(note(encoding));
    if is_damaged {
        notes.push(format!("Some characters are not valid {}, and are shown as “\u{fffd}”.", encoding.name()));
    }
    Ok(text)
}
