//! Cuts a file into blocks of whole records, and a block into fields.

use std::borrow::Cow;
use std::io::Read;

use memchr::{memchr, memchr_iter, memrchr_iter};

use crate::ReadFault;
use crate::read::delimited;

pub struct Blocks<R> {
    pub file: R,
    /// The start of the next record.
    pub carried: Vec<u8>,
}

impl<R: Read> Blocks<R> {
    /// Whole records of about this size, or none at the end. A block that holds no end of a record is handed on as it
    /// is, and found irregular.
    pub fn next(&mut self, bytes: usize) -> Result<Vec<u8>, ReadFault> {
        let mut block = std::mem::take(&mut self.carried);
        block.reserve(bytes);
        if self.file.by_ref().take(bytes as u64).read_to_end(&mut block).map_err(ReadFault::Unopened)? < bytes {
            block.truncate(block.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1));
            block.extend((!block.is_empty()).then_some(b'\n'));
        } else if let length @ 1.. = whole_records(&block) {
            self.carried = block.split_off(length);
        }
        Ok(block)
    }
}

/// The length up to the last line end that is outside quotation marks.
pub fn whole_records(bytes: &[u8]) -> usize {
    let (mut quotes, mut counted_to) = (memchr_iter(b'"', bytes).count(), bytes.len());
    let is_outside = |&end: &usize| {
        quotes -= memchr_iter(b'"', &bytes[end..counted_to]).count();
        counted_to = end;
        quotes % 2 == 0
    };
    memrchr_iter(b'\n', bytes).find(is_outside).map_or(0, |end| end + 1)
}

pub struct Records<'a> {
    pub rest: &'a str,
    pub separator: u8,
}

impl<'a> Records<'a> {
    /// Nothing, unless the record has `width` fields and orthodox quotation marks. The `csv` crate would forgive
    /// others without saying so, and those are for the general reader to judge.
    pub fn next(&mut self, fields: &mut Vec<Cow<'a, str>>, width: usize) -> Option<()> {
        fields.clear();
        let (text, bytes, mut start) = (self.rest, self.rest.as_bytes(), 0);
        loop {
            let end = if *bytes.get(start)? == b'"' {
                let (field, length) = self.quoted(&text[start + 1..], width)?;
                fields.push(field);
                start + 1 + length
            } else {
                let is_stop = |byte: &u8| *byte == self.separator || matches!(byte, b'\n' | b'\r' | b'"');
                let end = start + bytes[start..].iter().position(is_stop)?;
                fields.push(Cow::Borrowed(&text[start..end]));
                end
            };
            start = match bytes[end..] {
                [next, ..] if next == self.separator => end + 1,
                [b'\n', ..] | [b'\r', b'\n', ..] => {
                    self.rest = &text[end + 1 + usize::from(bytes[end] == b'\r')..];
                    return (fields.len() == width).then_some(());
                }
                _ => return None,
            };
        }
    }

    /// The field that `text` starts inside, and the length to just past its closing mark.
    fn quoted(&self, text: &'a str, width: usize) -> Option<(Cow<'a, str>, usize)> {
        let (mut end, mut has_doubled) = (memchr(b'"', text.as_bytes())?, false);
        while text[end + 1..].starts_with('"') {
            end += 2 + memchr(b'"', &text.as_bytes()[end + 2..])?;
            has_doubled = true;
        }
        let inner = Some(&text[..end]).filter(|inner| !delimited::swallowed_rows(inner, self.separator, width))?;
        Some((if has_doubled { inner.replace("\"\"", "\"").into() } else { inner.into() }, end + 1))
    }
}
