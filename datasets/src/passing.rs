//! Keeps a vast file that is read or written once from filling the system's cache.
//!
//! Left there, it pushes out the tables that people are looking at, and each of its pages has to be found anew.

use std::fs::File;
use std::io::{self, Read, Write};

/// So much of each file's start stays, which spares all but vast files a second trip to the disk.
const CACHED_BYTES: u64 = 1 << 30;
const LET_GO_EVERY: u64 = 32 << 20;

/// A file that is gone through from its start.
pub struct Passing {
    file: File,
    reached: u64,
}

impl From<File> for Passing {
    fn from(file: File) -> Self {
        Self { file, reached: 0 }
    }
}

impl Passing {
    /// For bytes that were read by other means, too.
    pub fn pass(&mut self, bytes: usize) {
        let before = self.reached;
        self.reached += bytes as u64;
        if self.reached > CACHED_BYTES && self.reached / LET_GO_EVERY > before / LET_GO_EVERY {
            self.let_go();
        }
    }

    /// Pages that are not yet on the disk are sent there, and go the next time. It is only advice, and may be refused.
    #[cfg(target_os = "linux")]
    fn let_go(&self) {
        let length = std::num::NonZero::new(self.reached - CACHED_BYTES);
        let _ = rustix::fs::fadvise(&self.file, CACHED_BYTES, length, rustix::fs::Advice::DontNeed);
    }

    #[cfg(not(target_os = "linux"))]
    fn let_go(&self) {}
}

impl Read for Passing {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.file.read(room).inspect(|bytes| self.pass(*bytes))
    }
}

impl Write for Passing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|bytes| self.pass(*bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
