//! STL and OBJ files. A file is read in small pieces, so only the mesh takes memory.

mod contents;
mod obj;
mod source;
mod stl;
mod text;

use crate::error::{Error, Result};
use crate::mesh::Shape;
use crate::tree::Settings;
use crate::work::Work;
use contents::Contents;
use source::Source;
use std::fs::{self, File};
use std::io::{self, Cursor};

/// The format is told from this many bytes.
const HEAD_BYTES: usize = 4096;

pub fn load_file(path: &str, settings: Settings, work: &Work) -> Result<Shape> {
    let open = || match fs::metadata(path)?.is_file() {
        true => File::open(path),
        // Opening a pipe or a device could wait for ever.
        false => Err(io::Error::other("it is not a regular file")),
    };
    let loaded =
        open().map_err(Error::from).and_then(|mut file| load(Source::new(&mut file, work)?, settings));
    loaded.map_err(|error| error.within(path))
}

pub fn load_bytes(bytes: &[u8], settings: Settings, work: &Work) -> Result<Shape> {
    load(Source::new(&mut Cursor::new(bytes), work)?, settings)
}

fn load(mut source: Source, settings: Settings) -> Result<Shape> {
    let contents = read(&mut source)?;
    source.then_build(|work| contents.into_shape(settings, work))
}

fn read(source: &mut Source) -> Result<Contents> {
    let length = source.length();
    let head = source.take(HEAD_BYTES)?;
    // The header of a binary STL file is free text, and often starts with "solid".
    let fits_binary = stl::binary::fills(head, length);
    let head = text::decoded(head).to_ascii_lowercase();
    source.rewind()?;
    // Some programs pad a text file's name or its end with zeros.
    if fits_binary || (text::has_binary(head.as_bytes()) && !head.contains("endloop")) {
        stl::binary::read(source)
    } else if head.trim_start().starts_with("solid") {
        stl::ascii::read(source)
    } else {
        obj::read(source)
    }
}
