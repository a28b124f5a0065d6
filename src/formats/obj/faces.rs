//! Parses OBJ faces. A face may come before its vertices, so it is stored as a fan, and triangulated properly
//! once the file ends.

use super::values::{Words, check_line_end};
use crate::error::{Error, Result};
use crate::formats::contents::Contents;
use crate::formats::text::quoted;
use crate::job::Job;
use crate::limits;
use crate::measure::Triangulator;
use crate::memory::{MakeRoom, TryPush};
use crate::mesh::{CornerValues, NO_VALUE};
use std::ops::Range;

#[derive(Default)]
pub struct Faces {
    /// The vertex, UV and normal of each corner of the latest face.
    corners: Vec<[u32; 3]>,
    /// The triangles of each face that has more than one.
    fans: Vec<Range<u32>>,
    /// The highest vertex number, from 1, and the first line that has it.
    highest: (u32, usize),
}

impl Faces {
    #[inline]
    pub fn add(&mut self, mut words: Words, line: usize, contents: &mut Contents) -> Result<()> {
        let Contents { positions, extras, .. } = &*contents;
        let counts = [positions.len(), extras.uvs.values.len(), extras.normals.values.len()];
        let (mut highest, mut without_vertex, mut has_uvs, mut has_normals) = (0, None, false, false);
        self.corners.clear();
        while let Some(word) = words.next() {
            limits::check_count(self.corners.len() + 1, limits::FACE_CORNERS, "corners of one face")?;
            let corner @ [vertex, uv, normal] = corner(word, &words, counts)?;
            match vertex {
                NO_VALUE => without_vertex = without_vertex.or(Some(word)),
                _ => highest = highest.max(vertex + 1),
            }
            has_uvs |= uv != NO_VALUE;
            has_normals |= normal != NO_VALUE;
            self.corners.try_push(corner)?;
        }
        // Like a line, a face of under three corners has no surface.
        let [first, _, _, ..] = self.corners[..] else { return Ok(()) };
        match without_vertex {
            Some(word) if word.starts_with('-') => {
                return Err(corner_error(word, "counts back past the first vertex"));
            }
            Some(word) => return Err(corner_error(word, "uses vertex 0, but they count from 1")),
            None if highest > self.highest.0 => self.highest = (highest, line),
            None => {}
        }
        let start = contents.triangles.len();
        for (triangle, [b, c]) in (start..).zip(self.corners[1..].array_windows()) {
            let [vertices, uvs, normals] = [0, 1, 2].map(|kind| [first[kind], b[kind], c[kind]]);
            contents.add_triangle(vertices)?;
            // All of a fan's triangles get indices, or none, since `finish` may triangulate the face again.
            if has_uvs {
                add_indices(&mut contents.extras.uvs, triangle, uvs)?;
            }
            if has_normals {
                add_indices(&mut contents.extras.normals, triangle, normals)?;
            }
        }
        if self.corners.len() > 3 {
            self.fans.try_push(start as u32..contents.triangles.len() as u32)?;
        }
        Ok(())
    }

    /// Checks the vertex indices, and triangulates again each face for which a fan is wrong.
    pub fn finish(self, contents: &mut Contents, job: &Job) -> Result<()> {
        let ((index, line), count) = (self.highest, contents.positions.len());
        if index as usize > count {
            return Err(Error::Format(format!("a face uses vertex {index}, but the file has {count}"))
                .at("line", line));
        }
        let Contents { positions, triangles, extras, .. } = contents;
        for values in
            [&mut extras.uvs, &mut extras.normals].into_iter().filter(|values| values.values.is_empty())
        {
            values.corners.clear();
        }
        let (mut cutter, mut ring, mut points) = (Triangulator::default(), Vec::new(), Vec::new());
        for (step, fan) in self.fans.into_iter().enumerate() {
            let fan = fan.start as usize..fan.end as usize;
            if step % 256 == 0 || fan.len() > 16 {
                job.poll()?;
            }
            points.clear();
            points.make_room(fan.len() + 2)?;
            points.extend(ring_of(&triangles[fan.clone()]).map(|vertex| positions[vertex as usize]));
            let Some(cut) = cutter.cut(&points)? else { continue };
            for indices in [&mut *triangles, &mut extras.uvs.corners, &mut extras.normals.corners] {
                let Some(fan) = indices.get_mut(fan.clone()) else { continue };
                ring.clear();
                ring.make_room(fan.len() + 2)?;
                ring.extend(ring_of(fan));
                for (triangle, corners) in fan.iter_mut().zip(cut) {
                    *triangle = corners.map(|corner| ring[corner as usize]);
                }
            }
        }
        Ok(())
    }
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn` as indices from zero, with `NO_VALUE` for one that refers to
/// nothing.
#[inline]
fn corner(word: &str, later_words: &Words, counts: [usize; 3]) -> Result<[u32; 3]> {
    let (mut corner, mut rest) = ([NO_VALUE; 3], word);
    for kind in 0..3 {
        let (field, after) = rest.split_at(rest.bytes().position(|byte| byte == b'/').unwrap_or(rest.len()));
        match field.parse::<i32>() {
            Ok(index @ 1..) => corner[kind] = index as u32 - 1,
            Ok(0) => {}
            Ok(back) => {
                let index = counts[kind].checked_sub(back.unsigned_abs() as usize);
                corner[kind] = index.map_or(NO_VALUE, |index| index as u32);
            }
            Err(_) if kind == 0 => {
                return Err(corner_error(word, "has an index that is not a whole number, or is too large"));
            }
            Err(_) if field.is_empty() => {}
            Err(_) => check_line_end(field, later_words.clone())?,
        }
        let Some(next) = after.get(1..) else { return Ok(corner) };
        rest = next;
    }
    Err(corner_error(word, "has more than three fields"))
}

#[cold]
fn corner_error(corner: &str, cause: &str) -> Error {
    Error::Format(format!("the corner {} {cause}", quoted(corner)))
}

#[inline(always)]
fn add_indices(values: &mut CornerValues, triangle: usize, indices: [u32; 3]) -> Result<()> {
    values.corners.make_room(triangle + 1 - values.corners.len())?;
    values.corners.resize(triangle, [NO_VALUE; 3]);
    values.corners.push(indices);
    Ok(())
}

fn ring_of(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|&[_, _, last]| last))
}
