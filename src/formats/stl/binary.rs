//! Reads binary STL: an 80-byte header and a count, then for each triangle a normal, three corners and two
//! spare bytes.

use super::vertex_cache::RecentVertices;
use crate::error::{Error, Result};
use crate::formats::contents::Contents;
use crate::formats::source::{PIECE_BYTES, Padding, Source};
use crate::formats::text::has_binary;
use crate::{limits, memory};
use glam::DVec3;

const HEADER: usize = 84;
const RECORD: usize = 50;
/// Besides padding, so many bytes may follow the triangles, or as many as they take themselves.
const TRAILER: u64 = 4096;
/// The most padding after the triangles of a file whose count is zero. A record starts with a normal of this
/// size, which may be all zeros.
const UNCOUNTED_PADDING: u64 = 12;

fn stated_count(head: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*head.get(..HEADER)?.last_chunk()?) as usize)
}

fn start_of(triangle: usize) -> u64 {
    HEADER as u64 + RECORD as u64 * triangle as u64
}

/// Whether the triangles that `head` counts end exactly where the file does. Short text whose padding starts
/// in the header can do so by chance, and is left out.
pub fn fills(head: &[u8], length: u64, padding: Padding) -> bool {
    padding.start > HEADER as u64 && stated_count(head).is_some_and(|count| start_of(count) == length)
}

pub fn read(source: &mut Source, count: usize) -> Result<Contents> {
    source.take(HEADER)?;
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

/// The number of triangles. Any file that is not text ends up here, so its length has to bear the count out.
pub fn count(head: &[u8], length: u64, padding: Padding) -> Result<usize> {
    let refusal = |byte: u64, cause: String| {
        Error::Format(format!("byte {byte}: neither text nor a whole binary STL file: {cause}"))
    };
    let count = stated_count(head)
        .ok_or_else(|| refusal(length, format!("it ends inside the header of {HEADER} bytes")))?;
    let count = if count == 0 { uncounted(head, length, padding).unwrap_or(0) } else { count };
    let end = start_of(count);
    // A file without triangles is accepted only if it is little more than the header.
    let has_excess = match count {
        0 => padding.start > end || length >= start_of(1),
        _ => padding.start > end + end.max(TRAILER),
    };
    // Small integers make a small count too, and are subnormal when read as floats.
    let has_subnormal =
        |record| corners(record).iter().flat_map(DVec3::to_array).any(|x| (x as f32).is_subnormal());
    let are_integers = || head[HEADER..].as_chunks().0.iter().take(count).all(has_subnormal);
    if length < end || has_excess || (count > 0 && length > end && are_integers()) {
        let cause =
            format!("the header counts {count} triangles, which take {end} bytes, but there are {length}");
        return Err(refusal(length.min(end), cause));
    }
    limits::check_count(count, limits::TRIANGLES, "triangles").map(|()| count)
}

/// The triangle count of a file whose header says zero, as a program that writes to a stream leaves it. Many
/// other formats have zeros there too, so the records have to look like triangles. An array of floats passes
/// in every second record.
fn uncounted(head: &[u8], length: u64, padding: Padding) -> Option<usize> {
    let (records, bytes) = (head[HEADER..].as_chunks().0, length - HEADER as u64);
    // Records without area, such as runs of zeros, tell nothing.
    let triangles = records.iter().filter(|record| looks_like_a_triangle(record)).count();
    let others = records.iter().filter(|record| !has_usual_coordinates(record)).count();
    let are_triangles = triangles > 2 * others;
    let count = usize::try_from(bytes / RECORD as u64).ok()?;
    // More than a little, or anything but padding, may be the start of a triangle that was cut off.
    let is_whole = bytes % RECORD as u64 <= UNCOUNTED_PADDING && padding.start <= start_of(count);
    (are_triangles && is_whole).then_some(count)
}

#[inline(always)]
fn corners(record: &[u8; RECORD]) -> [DVec3; 3] {
    let number = |index: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[index]));
    let corner = |x: usize| DVec3::new(number(x), number(x + 1), number(x + 2));
    [corner(3), corner(6), corner(9)]
}

/// Whether a record is a plausible triangle, and not padding, text or noise.
fn looks_like_a_triangle(record: &[u8; RECORD]) -> bool {
    let [a, b, c] = corners(record);
    (a != b || b != c) && has_binary(record) && has_usual_coordinates(record)
}

fn has_usual_coordinates(record: &[u8; RECORD]) -> bool {
    let is_usual = |value: f64| value == 0.0 || (1e-20..1e12).contains(&value.abs());
    corners(record).iter().flat_map(DVec3::to_array).all(is_usual)
}
