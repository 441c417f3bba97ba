//! Reads a long text file block by block, on every core, in memory that does not grow with it.
//!
//! The general reader sees only an [`Excerpt`]: the two ends, and each row that is not regular or has a cell that is
//! written in a new way. Seeing the others too would change no type and no note. A pass guesses which of the odd rows
//! are data. If the general reader then rules otherwise, or types a column anew, the file is passed over again.

mod block;
mod blocks;
mod cells;
mod excerpt;
mod habit;
mod repeats;
mod rulings;

use std::borrow::Cow;
use std::io::Read;

use chalkline_spec::Reading;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use self::blocks::{Blocks, Sizes};
pub use self::excerpt::Excerpt;
use self::rulings::Rulings;
use super::opening::LongFile;
use super::{Part, Sheet, Sink, Table, text, totals};
use crate::ReadFault;

const END_BYTES: usize = 1 << 18;
const BLOCK_BYTES: usize = 4 << 20;
/// One stream feeds no more cores than this.
const MOST_BLOCKS_AT_ONCE: usize = 8;
const MOST_PASSES: usize = 5;
/// A pass stops to learn from so many rows that do not fit.
const MOST_MISFITS: usize = 500;
const MOST_SEEN_BYTES: usize = 32 << 20;
/// For each block that is read at once: its text and its columns, and those of an earlier one on the way to the disk.
const ROOM_FOR_A_BLOCK: u64 = 80_000_000;

/// A format that is a run of records, each ending with a line's end.
pub trait Records: Sized + Sync {
    /// The length of the whole records that these bytes start with, if there is any.
    fn whole(bytes: &[u8]) -> Option<usize>;

    /// What the general reader makes of an excerpt, and what cuts up the file's other records in the same way.
    fn understand(excerpt: &Excerpt, reading: &Reading, notes: Vec<String>) -> Option<(Table, Self)>;

    /// How many cells a record has.
    fn width(&self) -> usize;

    /// Whether a row with these cells that are not empty cannot be a remark, a repeated header or a total.
    fn is_plain<'a>(&self, filled: impl Iterator<Item = &'a str> + Clone) -> bool;

    /// Takes the first record off `rest`, and puts its cells in `cells`. Nothing, if its end cannot be told.
    fn next<'a>(&self, rest: &mut &'a str, cells: &mut Vec<Cow<'a, str>>) -> Option<Record>;
}

pub struct Record {
    pub lines: usize,
    pub form: Form,
}

#[derive(PartialEq)]
pub enum Form {
    Regular,
    /// Its cells are right, but the general reader has something to say of it.
    Notable,
    /// Only the general reader can tell its cells.
    Unknown,
}

/// How a pass ended.
enum Ending {
    /// With the lines of those rows that were handed on, among the ones above the excerpt's last line given.
    Whole { excerpt: Excerpt, taken: Vec<usize>, tail_line: usize },
    /// There is more to learn first.
    Stopped(Excerpt),
    /// After plain ASCII came text in this encoding.
    OtherEncoding(&'static Encoding),
}

pub fn read<R: Records>(file: &LongFile, reading: &Reading, sink: Sink) -> Result<Option<Sheet>, ReadFault> {
    let cores = rayon::current_num_threads().min(MOST_BLOCKS_AT_ONCE);
    let at_once = (file.memory.budget() / 2 / ROOM_FOR_A_BLOCK).clamp(1, cores as u64);
    let _room = file.memory.claim(at_once * ROOM_FOR_A_BLOCK, "reading it")?;
    let sizes = Sizes { end: END_BYTES, block: BLOCK_BYTES, at_once: at_once as usize };
    read_stream::<R>(&|| file.stream().ok(), reading, sizes, sink)
}

type Opener<'a> = &'a dyn Fn() -> Option<Box<dyn Read + 'a>>;

fn read_stream<'a, R: Records>(
    open: Opener<'a>,
    reading: &Reading,
    sizes: Sizes,
    sink: Sink,
) -> Result<Option<Sheet>, ReadFault> {
    let mut failure = None;
    let sheet = passes::<R>(open, reading, sizes, &mut |part| sink(part).map_err(|fault| failure = Some(fault)).ok());
    failure.map_or(Ok(sheet), Err)
}

/// Any fault in the file is left for the general reader to name.
fn passes<'a, R: Records>(
    open: Opener<'a>,
    reading: &Reading,
    sizes: Sizes,
    sink: &mut dyn FnMut(Part) -> Option<()>,
) -> Option<Sheet> {
    // A row is seen by its label only if that is like a total's.
    reading.totals.keys().all(|label| totals::label_among([label.as_str()].into_iter()).is_some()).then_some(())?;
    let mut start = Vec::new();
    open()?.take(sizes.end as u64).read_to_end(&mut start).ok()?;
    let mut encoding = text::encoding(&start[..memchr::memrchr(b'\n', &start)?], reading).ok()?;
    let blocks = |encoding: &'static Encoding| {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding).filter(|it| *it != UTF_8)).utf8_passthru(true).strip_bom(true);
        Some(Blocks::new(decoder.build(open()?), R::whole, sizes))
    };
    let learn = |excerpt: &Excerpt, encoding| Rulings::<R>::of(excerpt, reading, text::note(encoding));
    let mut known = learn(&Excerpt::of(blocks(encoding)?.head()?), encoding)?;
    for _ in 0..MOST_PASSES {
        sink(Part::Start)?;
        match pass(blocks(encoding)?, &known, encoding, sink)? {
            Ending::OtherEncoding(other) if other != encoding && reading.encoding.is_none() => encoding = other,
            Ending::OtherEncoding(_) => return None,
            Ending::Stopped(excerpt) => known = learn(&excerpt, encoding)?,
            Ending::Whole { excerpt, taken, tail_line } => {
                let ruled = learn(&excerpt, encoding).filter(|ruled| ruled.stands_for_all(tail_line))?;
                if ruled.reads_as(&known) && ruled.kept_lines().take_while(|line| *line < tail_line).eq(taken.clone()) {
                    let sheet = ruled.into_sheet();
                    let tail = sheet.columns.iter().map(|it| it.values.slice(taken.len() as i64, usize::MAX).rechunk());
                    sink(Part::Rows(tail.map(Into::into).collect()))?;
                    return Some(sheet);
                }
                known = ruled;
            }
        }
    }
    None
}

fn pass<R: Records>(
    mut blocks: Blocks<impl Read>,
    known: &Rulings<R>,
    encoding: &'static Encoding,
    sink: &mut dyn FnMut(Part) -> Option<()>,
) -> Option<Ending> {
    let (mut excerpt, mut taken, mut misfits, mut is_ascii) = (Excerpt::default(), Vec::new(), 0, true);
    while !blocks.is_at_tail() {
        let wave = blocks.wave()?;
        let reads: Vec<_> = wave.par_iter().map(|block| block::read(block, known, encoding != UTF_8)).collect();
        for (block, read) in wave.iter().zip(reads) {
            let Some(read) = read else { return other_encoding(&block.bytes, is_ascii) };
            (misfits, is_ascii) = (misfits + read.misfits, is_ascii && read.is_ascii);
            excerpt.append(read.excerpt);
            taken.extend(read.taken);
            if misfits > MOST_MISFITS {
                return Some(Ending::Stopped(excerpt));
            }
            (excerpt.bytes() < MOST_SEEN_BYTES).then_some(())?;
            sink(Part::Rows(read.rows))?;
        }
    }
    let tail = blocks.tail();
    let Some(text) = block::text(&tail.bytes, encoding != UTF_8) else { return other_encoding(&tail.bytes, is_ascii) };
    excerpt.append(Excerpt::of(text.to_owned()));
    Some(Ending::Whole { excerpt, taken, tail_line: tail.line })
}

fn other_encoding(block: &[u8], follows_ascii: bool) -> Option<Ending> {
    let encoding = text::encoding(block, &Reading::default()).ok()?;
    (follows_ascii && encoding != UTF_8).then_some(Ending::OtherEncoding(encoding))
}

#[cfg(test)]
mod tests;
