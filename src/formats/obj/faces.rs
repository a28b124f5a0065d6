//! Faces and their indices. A face may come before its vertices, so it stands as a fan until the file ends.

use crate::error::{Error, Result};
use crate::formats::contents::Contents;
use crate::formats::text::quoted;
use crate::limits;
use crate::measure::Triangulator;
use crate::memory::{MakeRoom, TryPush};
use crate::mesh::{CornerValues, NO_VALUE};
use crate::work::Work;
use std::ops::Range;

/// The indices of a corner, in the file's order.
const KINDS: [&str; 3] = ["vertex", "UV", "normal"];

#[derive(Default)]
pub struct Faces {
    corners: Vec<[u32; 3]>,
    /// The triangles of each face that has more than one.
    fans: Vec<Range<u32>>,
    /// For each kind of index, the highest as written, and the first line that has it.
    highest: [(u32, usize); 3],
}

impl Faces {
    #[inline]
    pub fn add<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        line: usize,
        contents: &mut Contents,
    ) -> Result<()> {
        let counts = counts(contents);
        self.corners.clear();
        for word in words {
            limits::check_count(self.corners.len() + 1, limits::FACE_CORNERS, "corners of one face")?;
            let corner = self.corner(word, counts, line)?;
            let form = |corner: &[u32; 3]| corner.map(|index| index == NO_VALUE);
            if self.corners.first().is_some_and(|first| form(first) != form(&corner)) {
                return Err(Error::Format(format!(
                    "the corner {} has other fields than the first",
                    quoted(word)
                )));
            }
            self.corners.try_push(corner)?;
        }
        let [first, _, _, ..] = self.corners[..] else {
            return Err(Error::Format(format!(
                "a face takes 3 corners or more, but this has {}",
                self.corners.len()
            )));
        };
        let start = contents.triangles.len();
        for (triangle, [b, c]) in (start..).zip(self.corners[1..].array_windows()) {
            let [vertices, uvs, normals] = [0, 1, 2].map(|kind| [first[kind], b[kind], c[kind]]);
            contents.add_triangle(vertices)?;
            add_indices(&mut contents.extras.uvs, triangle, uvs)?;
            add_indices(&mut contents.extras.normals, triangle, normals)?;
        }
        if self.corners.len() > 3 {
            self.fans.try_push(start as u32..contents.triangles.len() as u32)?;
        }
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`, as indices from zero.
    #[inline]
    fn corner(&mut self, word: &str, counts: [usize; 3], line: usize) -> Result<[u32; 3]> {
        let fault = |cause: &str| Error::Format(format!("the corner {} {cause}", quoted(word)));
        let (mut corner, mut rest) = ([NO_VALUE; 3], word);
        for kind in 0..3 {
            let (field, after) =
                rest.split_at(rest.bytes().position(|byte| byte == b'/').unwrap_or(rest.len()));
            match field.parse::<i32>() {
                Ok(index @ 1..) => {
                    corner[kind] = index as u32 - 1;
                    if index as u32 > self.highest[kind].0 {
                        self.highest[kind] = (index as u32, line);
                    }
                }
                Ok(back @ ..0) => {
                    let index = counts[kind].checked_sub(back.unsigned_abs() as usize);
                    corner[kind] = index
                        .ok_or_else(|| fault(&format!("counts back past the first {}", KINDS[kind])))?
                        as u32;
                }
                // Some programs write 0 for no UV or no normal.
                Ok(0) if kind > 0 => {}
                Ok(0) => return Err(fault("uses vertex 0, but they count from 1")),
                Err(_) if kind > 0 && field.is_empty() => {}
                Err(_) => return Err(fault("has an index that is not a whole number, or is too large")),
            }
            let Some(next) = after.get(1..) else { return Ok(corner) };
            rest = next;
        }
        Err(fault("has more than three fields"))
    }

    /// Checks the indices, and cuts anew each face that a fan does not fit.
    pub fn finish(self, contents: &mut Contents, work: &Work) -> Result<()> {
        let counts = counts(contents);
        for (kind, (index, line)) in self.highest.into_iter().enumerate() {
            // Programs that are told to leave UVs or normals out may still write their indices.
            if index as usize > counts[kind] && (kind == 0 || counts[kind] > 0) {
                let (what, count) = (KINDS[kind], counts[kind]);
                return Err(Error::Format(format!("a face uses {what} {index}, but the file has {count}"))
                    .at("line", line));
            }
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
                work.poll()?;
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

fn counts(contents: &Contents) -> [usize; 3] {
    [contents.positions.len(), contents.extras.uvs.values.len(), contents.extras.normals.values.len()]
}

#[inline]
fn add_indices(values: &mut CornerValues, triangle: usize, indices: [u32; 3]) -> Result<()> {
    if indices[0] != NO_VALUE {
        values.corners.make_room(triangle + 1 - values.corners.len())?;
        values.corners.resize(triangle, [NO_VALUE; 3]);
        values.corners.push(indices);
    }
    Ok(())
}

fn ring_of(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|&[_, _, last]| last))
}
