//! Streams a transcript one line at a time, through the reader of whichever agent wrote it.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Mutex;

use memchr::{memchr, memrchr};
use workdir_core::files::{self, MIB};
use workdir_core::text::is_utf16;
use workdir_json::{self as json, Object};
use workdir_session::Agent;

use crate::Protocol;
use crate::transcript::read_line;
use crate::{Entry, Reader, Sink};

const MAX_LINE: usize = 64 * MIB as usize;
/// Of longer lines only one is held at a time, however many threads are reading.
const HUGE_LINE: usize = 4 * MIB as usize;
static HUGE_LINE_TURN: Mutex<()> = Mutex::new(());
const MAX_BUFFER: u64 = MIB;
const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

/// The kinds of file that agents keep sessions in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TranscriptFile {
    /// JSON lines.
    Lines,
    /// JSON lines, compressed with Zstandard.
    Compressed,
    /// An SQLite database.
    Database,
    /// A session in a format that is not read.
    Unsupported,
}

impl TranscriptFile {
    /// The kind that a file's name shows, or `None` if it is no transcript.
    pub fn named(name: &str) -> Option<Self> {
        let is_session = name.starts_with("session-") || name.starts_with("rollout-");
        Some(match name.rsplit_once('.')?.1 {
            "jsonl" => Self::Lines,
            "zst" if name.ends_with(".jsonl.zst") => Self::Compressed,
            "db" if name.starts_with("opencode") => Self::Database,
            "gz" | "bz2" | "xz" if name.contains(".jsonl.") => Self::Unsupported,
            "json" if is_session => Self::Unsupported,
            _ => return None,
        })
    }

    /// The kind of a file that is known to be a transcript, though its name does not show it.
    pub fn by_content(path: &Path) -> Self {
        let mut start = [0; SQLITE_HEADER.len()];
        let is_read =
            files::open(path).is_ok_and(|(mut file, _)| file.read_exact(&mut start).is_ok());
        if is_read && start == *SQLITE_HEADER { Self::Database } else { Self::Lines }
    }

    /// Passes each entry to `sink`, and tells `advance` of the bytes read. Returns how many lines
    /// were skipped, or `None` if the file is in a format that is not read. An entry may be left out
    /// if it only shows the session at the same place, at a time between those of two others.
    pub fn read(
        self,
        path: &Path,
        advance: &dyn Fn(u64),
        mut sink: impl FnMut(Entry<'_>),
    ) -> io::Result<Option<u64>> {
        let (file, metadata) = files::open(path)?;
        // A file that is still being written is read as far as it went when it was opened.
        let file = file.take(metadata.len());
        let buffer = match self {
            // When a piece proves to be damaged, what was decoded from it is lost too.
            Self::Compressed => zstd::zstd_safe::DCtx::in_size(),
            _ => metadata.len().clamp(1, MAX_BUFFER) as usize,
        };
        let file = Counted { reader: BufReader::with_capacity(buffer, file), advance };
        match self {
            Self::Compressed if metadata.len() > 0 => {
                let text = zstd::Decoder::with_buffer(file)?;
                let input = BufReader::with_capacity(MAX_BUFFER as usize, text);
                read_lines(input, path, &mut sink)
            }
            Self::Lines | Self::Compressed => read_lines(file, path, &mut sink),
            Self::Database => {
                let mut damaged = None;
                for &agent in Agent::ALL {
                    damaged = (Protocol::of(agent).transcripts.read_database)(path, &mut sink)?;
                    if damaged.is_some() {
                        break;
                    }
                }
                advance(metadata.len());
                Ok(damaged)
            }
            Self::Unsupported => Ok(None),
        }
    }
}

fn read_lines(mut input: impl BufRead, path: &Path, sink: Sink<'_>) -> io::Result<Option<u64>> {
    if is_utf16(input.fill_buf()?) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "it is UTF-16; save it as UTF-8"));
    }
    let mut lines = Lines::default();
    let outcome = lines.read_all(input, path, sink);
    if let Some(reader) = &mut lines.reader {
        reader.finish(sink);
    }
    outcome?;
    Ok((lines.reader.is_some() || !lines.has_foreign_record).then_some(lines.skipped))
}

#[derive(Default)]
struct Lines {
    reader: Option<Box<dyn Reader>>,
    skipped: u64,
    has_foreign_record: bool,
}

impl Lines {
    fn read_all(&mut self, mut input: impl BufRead, path: &Path, sink: Sink<'_>) -> io::Result<()> {
        loop {
            let buffer = input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(());
            }
            if let Some(reader) = &mut self.reader
                && let Some(end) = memrchr(b'\n', buffer)
            {
                self.skipped += reader.read_lines(&buffer[..end], sink);
                input.consume(end + 1);
            } else if let Some(end) = memchr(b'\n', buffer) {
                self.read(&buffer[..end], path, sink);
                input.consume(end + 1);
            } else {
                self.gather_and_read(&mut input, path, sink)?;
            }
        }
    }

    /// Reads a line that goes on past the end of the buffer.
    fn gather_and_read(
        &mut self,
        input: &mut impl BufRead,
        path: &Path,
        sink: Sink<'_>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        input.take(HUGE_LINE as u64).read_until(b'\n', &mut line)?;
        let is_huge = line.len() == HUGE_LINE && !line.ends_with(b"\n");
        let _turn = is_huge.then(|| HUGE_LINE_TURN.lock());
        if is_huge {
            let rest = MAX_LINE + 1 - HUGE_LINE;
            line.reserve_exact(rest);
            input.take(rest as u64).read_until(b'\n', &mut line)?;
        }
        if json::is_over(MAX_LINE, line.strip_suffix(b"\n").unwrap_or(&line)) {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            self.skipped += 1;
        } else {
            self.read(&line, path, sink);
        }
        // It must be gone before another thread has its turn.
        drop(line);
        Ok(())
    }

    fn read(&mut self, line: &[u8], path: &Path, sink: Sink<'_>) {
        self.skipped += read_line(line, |record| self.read_record(record, path, sink));
    }

    fn read_record(&mut self, record: &Object<'_>, path: &Path, sink: Sink<'_>) {
        if self.reader.is_none() {
            // Claude's records have the fewest marks of their own, so it is asked last.
            self.reader = Agent::ALL
                .iter()
                .rev()
                .find_map(|agent| (Protocol::of(*agent).transcripts.open)(record, path));
        }
        if self.reader.is_none() && self.skipped > 0 {
            self.reader = Agent::ALL
                .iter()
                .find_map(|agent| (Protocol::of(*agent).transcripts.open_headless)(record, path));
        }
        match &mut self.reader {
            Some(reader) => reader.read(record, sink),
            None => self.has_foreign_record = true,
        }
    }
}

/// Tells `advance` of each piece that is read. It wraps the buffer and not the file, because only a
/// bare file can fill a buffer that has not been zeroed.
struct Counted<'a, R> {
    reader: BufReader<R>,
    advance: &'a dyn Fn(u64),
}

impl<R: Read> BufRead for Counted<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.reader.buffer().is_empty() {
            (self.advance)(self.reader.fill_buf()?.len() as u64);
        }
        Ok(self.reader.buffer())
    }

    fn consume(&mut self, length: usize) {
        self.reader.consume(length);
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
