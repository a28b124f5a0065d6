//! A file's bytes, a piece at a time, with progress and cancellation.

use crate::error::Result;
use crate::memory;
use crate::work::Work;
use std::io::{Read, Seek, SeekFrom};

/// Small enough to stay in the cache.
pub const PIECE_BYTES: usize = 1 << 16;

// Units of progress. They are few, so that the tree's own count of triangles soon outweighs them.
const ALL_UNITS: usize = 100;
const UNITS_FOR_BYTES: usize = 18;
const UNITS_WHEN_READ: usize = 20;

pub trait Stream: Read + Seek {}
impl<T: Read + Seek> Stream for T {}

pub struct Source<'a> {
    stream: &'a mut dyn Stream,
    pub work: &'a Work<'a>,
    length: u64,
    position: u64,
    units_done: usize,
    piece: Vec<u8>,
}

impl<'a> Source<'a> {
    pub fn new(stream: &'a mut dyn Stream, work: &'a Work<'a>) -> Result<Self> {
        let length = stream.seek(SeekFrom::End(0))?;
        stream.rewind()?;
        work.expect(ALL_UNITS);
        let piece = memory::filled(0, length.min(PIECE_BYTES as u64) as usize)?;
        Ok(Self { stream, work, length, position: 0, units_done: 0, piece })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.position = 0;
        Ok(self.stream.rewind()?)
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
    pub fn then_build<T>(mut self, build: impl FnOnce(&Work) -> Result<T>) -> Result<T> {
        self.reach(UNITS_WHEN_READ)?;
        let built = build(self.work)?;
        self.reach(ALL_UNITS).map(|()| built)
    }

    fn reach(&mut self, units: usize) -> Result<()> {
        let step = units.saturating_sub(self.units_done);
        self.units_done += step;
        self.work.advance(step)
    }
}
