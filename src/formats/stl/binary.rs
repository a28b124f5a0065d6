//! 80 bytes of anything and a count; then for each triangle a normal, three corners and two spare bytes.

use crate::error::{Error, Result};
use crate::formats::contents::Contents;
use crate::formats::source::{PIECE_BYTES, Source};
use crate::formats::text::{check_coordinate, has_binary};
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
    let (mut positions, mut triangles) = (memory::with_capacity(3 * count)?, memory::with_capacity(count)?);
    while triangles.len() < count {
        let (first, piece) = (triangles.len(), (count - triangles.len()).min(PIECE_BYTES / RECORD));
        let (records, _) = source.take(piece * RECORD)?.as_chunks();
        positions.extend(records.iter().flat_map(corners));
        check(&positions[3 * first..], first)?;
        triangles.extend((first as u32..(first + piece) as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
    }
    if source.take(RECORD)?.first_chunk().is_some_and(looks_like_a_triangle) {
        let end = start_of(count);
        return Err(Error::Format(format!(
            "byte {end}: more triangles follow the {count} that the header counts"
        )));
    }
    Ok(Contents { positions, triangles, ..Contents::default() })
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

/// `corners` are those of the triangles from `first` on.
fn check(corners: &[DVec3], first: usize) -> Result<()> {
    // A sum has no branches, and a NaN stays in it.
    if corners.iter().map(|corner| corner.abs()).sum::<DVec3>().element_sum() <= limits::COORDINATE {
        return Ok(());
    }
    for (index, value) in corners.iter().flat_map(DVec3::to_array).enumerate() {
        check_coordinate(value)
            .map_err(|error| error.within(format_args!("byte {}", start_of(first + index / 9))))?;
    }
    Ok(())
}

/// As opposed to padding, text or noise.
fn looks_like_a_triangle(record: &[u8; RECORD]) -> bool {
    let corners @ [a, b, c] = corners(record);
    let is_usual = |value: f64| value == 0.0 || (1e-20..1e12).contains(&value.abs());
    (a != b || b != c) && has_binary(record) && corners.iter().flat_map(DVec3::to_array).all(is_usual)
}
