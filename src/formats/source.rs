//! Reads a file's bytes a piece at a time, with progress and cancellation.

use crate::error::Result;
use crate::job::Job;
use crate::memory;
use std::io::{Read, Seek, SeekFrom};

/// Small enough to stay in the cache.
pub const PIECE_BYTES: usize = 1 << 16;

// Units of progress. They are few, so that the tree's own count of triangles soon outweighs them.
const ALL_UNITS: usize = 100;
const UNITS_FOR_BYTES: usize = 18;
const UNITS_WHEN_READ: usize = 20;

/// Whatever follows a file's last visible ASCII character: white space, NUL, Ctrl-Z, 0xFF and the like.
#[derive(Clone, Copy)]
pub struct Padding {
    pub start: u64,
    pub has_line_end: bool,
}

pub trait Stream: Read + Seek {}
impl<T: Read + Seek> Stream for T {}

pub struct Source<'a> {
    stream: &'a mut dyn Stream,
    pub job: &'a Job<'a>,
    length: u64,
    position: u64,
    units_done: usize,
    piece: Vec<u8>,
}

impl<'a> Source<'a> {
    pub fn new(stream: &'a mut dyn Stream, job: &'a Job<'a>) -> Result<Self> {
        let length = stream.seek(SeekFrom::End(0))?;
        stream.rewind()?;
        job.expect(ALL_UNITS);
        let piece = memory::filled(0, length.min(PIECE_BYTES as u64) as usize)?;
        Ok(Self { stream, job, length, position: 0, units_done: 0, piece })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.position = 0;
        Ok(self.stream.rewind()?)
    }

    /// Reads back from the end of the file, then rewinds.
    pub fn find_padding(&mut self) -> Result<Padding> {
        let mut padding = Padding { start: self.length, has_line_end: false };
        while padding.start > 0 {
            self.job.poll()?;
            let piece = &mut self.piece[..padding.start.min(PIECE_BYTES as u64) as usize];
            self.stream.seek(SeekFrom::Start(padding.start - piece.len() as u64))?;
            self.stream.read_exact(piece)?;
            let kept = piece.iter().rposition(u8::is_ascii_graphic).map_or(0, |last| last + 1);
            padding.start -= (piece.len() - kept) as u64;
            padding.has_line_end |= memchr::memchr2(b'\n', b'\r', &piece[kept..]).is_some();
            if kept > 0 {
                break;
            }
        }
        self.rewind().map(|()| padding)
    }

    /// Leaves out all but the first `length` bytes, and rewinds.
    pub fn truncate(&mut self, length: u64) -> Result<()> {
        self.length = self.length.min(length);
        self.rewind()
    }

    /// The next `count` bytes, up to `PIECE_BYTES`. There are fewer only at the end.
    pub fn take(&mut self, count: usize) -> Result<&[u8]> {
        self.reach((self.position as f64 / self.length as f64 * UNITS_FOR_BYTES as f64) as usize)?;
        let piece = &mut self.piece[..(self.length - self.position).min(count as u64) as usize];
        self.stream.read_exact(piece)?;
        self.position += piece.len() as u64;
        Ok(piece)
    }

    /// Reports that the file is read, and leaves the rest of the progress to `build`.
    pub fn then_build<T>(mut self, build: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        self.reach(UNITS_WHEN_READ)?;
        let built = build(self.job)?;
        self.reach(ALL_UNITS).map(|()| built)
    }

    fn reach(&mut self, units: usize) -> Result<()> {
        let step = units.saturating_sub(self.units_done);
        self.units_done += step;
        self.job.advance(step)
    }
}
