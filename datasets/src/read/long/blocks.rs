//! Cuts a stream into blocks of whole records.

use std::io::Read;

use memchr::{memchr_iter, memrchr};

use crate::read::format::WholeRecords;

/// The general reader settles some doubts from so many rows, and titles and headers come before them.
const HEAD_LINES: usize = 1200;
/// The longest head, in blocks.
const MOST_HEAD_BLOCKS: usize = 4;

#[derive(Clone, Copy)]
pub struct Sizes {
    /// The fewest bytes that are seen of each end.
    pub end: usize,
    pub block: usize,
    /// How many blocks are read side by side.
    pub at_once: usize,
}

pub struct Block {
    pub bytes: Vec<u8>,
    /// Its first one's number.
    pub line: usize,
    pub lines: usize,
}

pub struct Blocks<R> {
    stream: R,
    whole_records: WholeRecords,
    sizes: Sizes,
    /// What is read and not yet handed on. It always includes the tail.
    ahead: Block,
    has_ended: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(stream: R, whole_records: WholeRecords, sizes: Sizes) -> Self {
        Self { stream, whole_records, sizes, ahead: Block { bytes: Vec::new(), line: 1, lines: 0 }, has_ended: false }
    }

    /// Enough of the first records to learn from.
    pub fn head(mut self) -> Option<String> {
        while memchr_iter(b'\n', &self.ahead.bytes).count() < HEAD_LINES {
            (!self.has_ended && self.ahead.bytes.len() < self.sizes.block * MOST_HEAD_BLOCKS).then_some(())?;
            self.read(self.sizes.end)?;
        }
        let length = self.cut(self.ahead.bytes.len())?;
        self.ahead.bytes.truncate(length);
        String::from_utf8(self.ahead.bytes).ok()
    }

    pub fn wave(&mut self) -> Option<Vec<Block>> {
        (0..self.sizes.at_once).map_while(|_| (!self.has_ended).then(|| self.next())).collect()
    }

    fn next(&mut self) -> Option<Block> {
        self.read(self.sizes.block)?;
        let length = match self.cut(self.ahead.bytes.len().saturating_sub(self.sizes.end)) {
            None if self.has_ended => 0,
            length => length?,
        };
        let bytes = self.ahead.bytes.split_off(length);
        self.ahead.lines = memchr_iter(b'\n', &self.ahead.bytes).count();
        let line = self.ahead.line + self.ahead.lines;
        Some(std::mem::replace(&mut self.ahead, Block { bytes, line, lines: 0 }))
    }

    pub fn is_at_tail(&self) -> bool {
        self.has_ended
    }

    pub fn tail(self) -> Block {
        self.ahead
    }

    fn read(&mut self, bytes: usize) -> Option<()> {
        self.ahead.bytes.reserve_exact(bytes);
        self.has_ended = self.stream.by_ref().take(bytes as u64).read_to_end(&mut self.ahead.bytes).ok()? < bytes;
        Some(())
    }

    /// An inch mark hides where records end. If a line's end is not one, the block is found irregular.
    fn cut(&self, most: usize) -> Option<usize> {
        let bytes = &self.ahead.bytes[..most];
        let told = (self.whole_records)(bytes).filter(|length| length * 2 > most);
        told.or_else(|| Some(memrchr(b'\n', bytes)? + 1))
    }
}
