//! 80 bytes of anything and a count; then for each triangle a normal, three corners and two spare bytes.

use super::RecentVertices;
use crate::error::{Error, Result};
use crate::formats::contents::Contents;
use crate::formats::source::{PIECE_BYTES, Source};
use crate::formats::text::has_binary;
use crate::{limits, memory};
use glam::DVec3;

const HEADER: usize = 84;
const RECORD: usize = 50;
/// So many bytes may follow the triangles, or as many as they take themselves.
const TRAILER: u64 = 4096;

fn stated_count(head: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*head.get(..HEADER)?.last_chunk()?) as usize)
}

fn start_of(triangle: usize) -> u64 {
    HEADER as u64 + RECORD as u64 * triangle as u64
}

/// Whether the triangles that `head` counts end exactly where the file does.
pub fn fills(head: &[u8], length: u64) -> bool {
    stated_count(head).is_some_and(|count| start_of(count) == length)
}

pub fn read(source: &mut Source) -> Result<Contents> {
    let count = checked_count(source)?;
    let mut contents = Contents { triangles: memory::with_capacity(count)?, ..Contents::default() };
    let mut recent = RecentVertices::new()?;
    while contents.triangles.len() < count {
        let piece = (count - contents.triangles.len()).min(PIECE_BYTES / RECORD);
        add(source.take(piece * RECORD)?.as_chunks().0, &mut recent, &mut contents)
            .map_err(|error| error.within(format_args!("byte {}", start_of(contents.triangles.len()))))?;
    }
    if source.take(RECORD)?.first_chunk().is_some_and(looks_like_a_triangle) {
        let end = start_of(count);
        return Err(Error::Format(format!(
            "byte {end}: more triangles follow the {count} that the header counts"
        )));
    }
    Ok(contents)
}

fn add(records: &[[u8; RECORD]], recent: &mut RecentVertices, contents: &mut Contents) -> Result<()> {
    for record in records {
        let [a, b, c] = corners(record);
        let vertices =
            [recent.vertex(a, contents)?, recent.vertex(b, contents)?, recent.vertex(c, contents)?];
        contents.triangles.push(vertices);
    }
    Ok(())
}

/// Any file that is not text ends up here, so its length has to bear the count out.
fn checked_count(source: &mut Source) -> Result<usize> {
    let length = source.length();
    let refusal = |byte: u64, cause: String| {
        Error::Format(format!("byte {byte}: neither text nor a whole binary STL file: {cause}"))
    };
    let count = stated_count(source.take(HEADER)?)
        .ok_or_else(|| refusal(length, format!("it ends inside the header of {HEADER} bytes")))?;
    let end = start_of(count);
    let most_spare = if count == 0 { RECORD as u64 - 1 } else { end.max(TRAILER) };
    if !(end..=end + most_spare).contains(&length) {
        let cause =
            format!("the header counts {count} triangles, which take {end} bytes, but there are {length}");
        return Err(refusal(length.min(end), cause));
    }
    limits::check_count(count, limits::TRIANGLES, "triangles").map(|()| count)
}

#[inline(always)]
fn corners(record: &[u8; RECORD]) -> [DVec3; 3] {
    let number = |index: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[index]));
    let corner = |x: usize| DVec3::new(number(x), number(x + 1), number(x + 2));
    [corner(3), corner(6), corner(9)]
}

/// As opposed to padding, text or noise.
fn looks_like_a_triangle(record: &[u8; RECORD]) -> bool {
    let corners @ [a, b, c] = corners(record);
    let is_usual = |value: f64| value == 0.0 || (1e-20..1e12).contains(&value.abs());
    (a != b || b != c) && has_binary(record) && corners.iter().flat_map(DVec3::to_array).all(is_usual)
}
