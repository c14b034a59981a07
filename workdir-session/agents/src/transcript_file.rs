//! Streams a transcript one line at a time, through the reader of whichever agent wrote it.

use std::io::{self, BufRead, BufReader, Read};
use std::mem::take;
use std::path::Path;
use std::sync::Mutex;

use memchr::memmem::Finder;
use workdir_core::files::{self, MIB};
use workdir_core::text::{is_utf16, without_bom};
use workdir_session::Agent;

use crate::Protocol;
use crate::json::{self, Object};
use crate::{Entry, Reader, Sink, long_strings};

const MAX_LINE: usize = 64 * MIB as usize;
/// Of longer lines only one is held at a time, however many threads are reading.
const HUGE_LINE: usize = 4 * MIB as usize;
static HUGE_LINE_TURN: Mutex<()> = Mutex::new(());
/// A shorter line is quicker to parse whole.
const LONG_LINE: usize = 1536;
const MAX_BUFFER: u64 = 128 * 1024;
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
    /// were skipped, or `None` if the file is in a format that is not read.
    pub fn read(
        self,
        path: &Path,
        advance: &dyn Fn(u64),
        mut sink: impl FnMut(Entry<'_>),
    ) -> io::Result<Option<u64>> {
        let (file, metadata) = files::open(path)?;
        // A file that is still being written is read as far as it went when it was opened.
        let file = Counted { reader: file.take(metadata.len()), advance };
        let buffer = metadata.len().clamp(1, MAX_BUFFER) as usize;
        match self {
            Self::Compressed if metadata.len() > 0 => {
                let input =
                    BufReader::with_capacity(MAX_BUFFER as usize, zstd::Decoder::new(file)?);
                read_lines(input, Some(path), &mut sink)
            }
            Self::Lines | Self::Compressed => {
                read_lines(BufReader::with_capacity(buffer, file), Some(path), &mut sink)
            }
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

fn read_lines(
    mut input: impl BufRead,
    path: Option<&Path>,
    sink: Sink<'_>,
) -> io::Result<Option<u64>> {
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
    call_mark: Option<Finder<'static>>,
    shortened: Vec<u8>,
}

impl Lines {
    fn read_all(
        &mut self,
        mut input: impl BufRead,
        path: Option<&Path>,
        sink: Sink<'_>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        while input.by_ref().take(HUGE_LINE as u64).read_until(b'\n', &mut line)? > 0 {
            let is_huge = line.len() == HUGE_LINE && !line.ends_with(b"\n");
            let _turn = is_huge.then(|| HUGE_LINE_TURN.lock());
            if is_huge {
                let rest = MAX_LINE + 1 - HUGE_LINE;
                line.reserve_exact(rest);
                input.by_ref().take(rest as u64).read_until(b'\n', &mut line)?;
            }
            if json::is_over(MAX_LINE, line.strip_suffix(b"\n").unwrap_or(&line)) {
                if !line.ends_with(b"\n") {
                    input.skip_until(b'\n')?;
                }
                self.skipped += 1;
            } else {
                self.read(without_bom(&line).trim_ascii(), path, sink);
            }
            line.clear();
            line.shrink_to(MIB as usize);
            self.shortened.clear();
            self.shortened.shrink_to(MIB as usize);
        }
        Ok(())
    }

    /// Parses a line, without its long strings if it holds no call.
    fn read(&mut self, whole: &[u8], path: Option<&Path>, sink: Sink<'_>) {
        let mut shortened = take(&mut self.shortened);
        let mut line = whole;
        if let Some(mark) = &self.call_mark
            && whole.len() > LONG_LINE
        {
            long_strings::shorten(whole, &mut shortened);
            if mark.find(&shortened).is_none() {
                line = &shortened;
            }
        }
        self.parse(line, path, sink);
        self.shortened = shortened;
    }

    fn parse(&mut self, line: &[u8], path: Option<&Path>, sink: Sink<'_>) {
        let text = json::lossy(line);
        let Ok(record) = Object::parse(&text) else {
            self.skipped += u64::from(!text.is_empty());
            return;
        };
        if self.reader.is_none() {
            // Claude's records have the fewest marks of their own, so it is asked last.
            self.reader = Agent::ALL
                .iter()
                .rev()
                .find_map(|agent| (Protocol::of(*agent).transcripts.open)(&record, path));
            self.call_mark =
                self.reader.as_ref().and_then(|reader| reader.call_mark()).map(Finder::new);
        }
        match &mut self.reader {
            Some(reader) => reader.read(&record, sink),
            None => self.has_foreign_record = true,
        }
    }
}

struct Counted<'a, R> {
    reader: R,
    advance: &'a dyn Fn(u64),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        (self.advance)(length as u64);
        Ok(length)
    }
}
