//! Streams a transcript one line at a time, through the reader of whichever agent wrote it.

use std::io::{self, BufRead, BufReader, Read};
use std::mem::take;
use std::path::Path;

use memchr::memmem::Finder;
use ruzstd::decoding::StreamingDecoder;
use serde::de::IgnoredAny;
use workdir_core::files::{self, MIB};
use workdir_core::text::without_bom;
use workdir_session::Agent;

use crate::Protocol;
use crate::json::{self, Object};
use crate::{Entry, Reader, Sink, long_strings};

const MAX_LINE: usize = 64 * MIB as usize;
/// A shorter line is quicker to parse whole.
const LONG_LINE: usize = 1536;
const MAX_BUFFER: u64 = 128 * 1024;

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
            Self::Lines => {
                read_lines(BufReader::with_capacity(buffer, file), Some(path), &mut sink)
            }
            Self::Compressed => {
                let frames = Frames { input: Some(BufReader::new(file)), frame: None };
                read_lines(
                    BufReader::with_capacity(MAX_BUFFER as usize, frames),
                    Some(path),
                    &mut sink,
                )
            }
            Self::Database => {
                let mut outcomes = Agent::ALL
                    .iter()
                    .map(|agent| (Protocol::of(*agent).transcripts.read_database)(path, &mut sink));
                outcomes
                    .find_map(Result::transpose)
                    .transpose()
                    .inspect(|_| advance(metadata.len()))
            }
            Self::Unsupported => Ok(None),
        }
    }
}

fn read_lines(input: impl BufRead, path: Option<&Path>, sink: Sink<'_>) -> io::Result<Option<u64>> {
    let mut lines = Lines::default();
    lines.read_all(input, path, sink)?;
    Ok((lines.reader.is_some() || !lines.has_foreign_record).then_some(lines.skipped))
}

#[derive(Default)]
struct Lines {
    reader: Option<Box<dyn Reader>>,
    skipped: u64,
    has_foreign_record: bool,
    call_mark: Option<Finder<'static>>,
    shortened: Vec<u8>,
    /// The last line that added only a time. It is read only if the session then moves or ends.
    put_off: Vec<u8>,
}

impl Lines {
    fn read_all(
        &mut self,
        mut input: impl BufRead,
        path: Option<&Path>,
        sink: Sink<'_>,
    ) -> io::Result<()> {
        // Only a line that runs past the end of the buffer is copied.
        let (mut start, mut length) = (Vec::new(), 0);
        let outcome = loop {
            let chunk = match input.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) => break Err(error),
            };
            let (end, is_last) = (memchr::memchr(b'\n', chunk), chunk.is_empty());
            let part = &chunk[..end.unwrap_or(chunk.len())];
            length += part.len();
            if length <= MAX_LINE && (end.is_none() || !start.is_empty()) {
                start.extend_from_slice(part);
            }
            if end.is_some() || is_last {
                match length <= MAX_LINE {
                    true => self.read(if start.is_empty() { part } else { &start }, path, sink),
                    false => self.skipped += 1,
                }
                length = 0;
                start.clear();
                start.shrink_to(MIB as usize);
            }
            if is_last {
                break Ok(());
            }
            let used = part.len() + usize::from(end.is_some());
            input.consume(used);
        };
        self.catch_up(path, sink);
        self.reader.iter_mut().for_each(|reader| reader.finish(sink));
        outcome
    }

    fn read(&mut self, line: &[u8], path: Option<&Path>, sink: Sink<'_>) {
        let (whole, mut shortened) = (without_bom(line).trim_ascii(), take(&mut self.shortened));
        let mark = self.call_mark.as_ref();
        let short = if mark.is_some() && whole.len() > LONG_LINE {
            long_strings::shorten(whole, &mut shortened);
            &shortened
        } else {
            whole
        };
        let is_callless = mark.is_some_and(|mark| mark.find(short).is_none());
        let line = if is_callless { short } else { whole };
        if !self.reader.as_ref().is_some_and(|reader| reader.stays(line)) {
            self.catch_up(path, sink);
            self.parse(line, path, sink);
        } else if is_callless && serde_json::from_slice::<IgnoredAny>(line).is_ok() {
            line.clone_into(&mut self.put_off);
        } else {
            self.parse(line, path, sink);
        }
        self.shortened = shortened;
    }

    fn catch_up(&mut self, path: Option<&Path>, sink: Sink<'_>) {
        if !self.put_off.is_empty() {
            let line = take(&mut self.put_off);
            self.parse(&line, path, sink);
        }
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
        self.reader.read(buffer).inspect(|&length| (self.advance)(length as u64))
    }
}

/// The contents of one Zstandard frame after another.
struct Frames<R: BufRead> {
    input: Option<R>,
    frame: Option<StreamingDecoder<R, ruzstd::decoding::FrameDecoder>>,
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(frame) = &mut self.frame {
                match frame.read(buffer)? {
                    0 => self.input = self.frame.take().map(StreamingDecoder::into_inner),
                    length => return Ok(length),
                }
            }
            let Some(mut input) = self.input.take() else { return Ok(0) };
            if !input.fill_buf()?.is_empty() {
                self.frame = Some(StreamingDecoder::new(input).map_err(io::Error::other)?);
            }
        }
    }
}
