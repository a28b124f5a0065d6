//! Cross-sections of a service.

use super::pair::Pair;
use super::segments::Segments;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{Facet, convex_hull, hull_area, hull_centroid, hulls_meet, least_rectangle};
use crate::memory::{self, TryPush};
use glam::{DMat2, DMat3, DVec2, DVec3};

/// A face that leaves a run by more than this slope is not one of its sides.
const SIDE: f64 = 1.0 / 64.0;

/// The planes square to one direction. Its methods take and give coordinates along `axes`, with the run as z.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub pair: &'a Pair<'a>,
    pub service: usize,
    /// Orthonormal, in the pair's frame.
    pub axes: DMat3,
    /// Further faces that cuts take in, in the pair's frame.
    pub caps: &'a [[DVec3; 3]],
}

/// One connected part of a cut through the service, with all that lies within its outline.
pub struct Section {
    pub z: f64,
    /// Convex, so it takes in a duct's bore and the inside of a tray. Empty if nothing was cut.
    pub outline: Vec<DVec2>,
    /// The faces that it cuts, and that go on towards rising z.
    pub faces: Vec<[DVec3; 3]>,
}

impl Section {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.outline.iter().map(|corner| corner.extend(0.0)))
    }

    /// The diagonal of its box.
    pub fn size(&self) -> f64 {
        self.bounds().size().length()
    }

    /// The length and the width of its least rectangle.
    pub fn sides(&self) -> DVec2 {
        let size = least_rectangle(&self.outline).1;
        DVec2::new(size.max_element(), size.min_element())
    }

    pub fn area(&self) -> f64 {
        hull_area(&self.outline)
    }

    /// Whether it fills its least rectangle, but for a `gap` at the sides.
    pub fn is_rectangular(&self, gap: f64) -> bool {
        self.area() > (self.sides() - gap).element_product()
    }

    /// A z between the cut and the next vertex of its faces. None if it has no faces.
    pub fn clear_of_vertices(&self, flush: f64) -> Option<f64> {
        self.vertices_ahead(flush).map(|at| at.z).reduce(f64::min).map(|next| next.midpoint(self.z + flush))
    }

    /// The corners of its faces that are beyond the cut.
    pub fn vertices_ahead(&self, flush: f64) -> impl Iterator<Item = DVec3> {
        self.faces.iter().flatten().copied().filter(move |at| at.z - self.z > flush)
    }

    /// Whether the other is not empty, and the two have the same box to within `slack`.
    pub fn is_like(&self, other: &Self, slack: f64) -> bool {
        let (own, others) = (self.bounds(), other.bounds());
        !other.outline.is_empty() && own.grown(slack).contains(&others) && others.grown(slack).contains(&own)
    }
}

/// A face as it is seen along the run, anticlockwise, and twice its area there.
pub fn projected(face: [DVec3; 3]) -> ([DVec2; 3], f64) {
    let [a, b, c] = face.map(DVec3::truncate);
    let doubled = (b - a).perp_dot(c - a);
    (if doubled < 0.0 { [a, c, b] } else { [a, b, c] }, doubled.abs())
}

impl<'a> Run<'a> {
    pub fn towards(along: DVec3, (pair, service): (&'a Pair, usize)) -> Self {
        let (x, y) = along.any_orthonormal_pair();
        Self { pair, service, axes: DMat3::from_cols(x, y, along), caps: &[] }
    }

    /// Turned to the direction that best fits those `faces` that are nearly along it or are square to it, by least squares.
    /// Rounding tilts the smallest most, so each is weighted by its area: the sides decide in a long run, and the ends in a stub.
    pub fn along_faces(&self, faces: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let (mut spread, mut lean) = (DMat2::ZERO, DVec2::ZERO);
        for face @ [a, b, c] in faces {
            let area = (b - a).cross(c - a);
            let across = area.truncate();
            if area.z.abs() < SIDE * area.length() {
                spread += DMat2::from_cols(across * area.x, across * area.y);
                lean -= across * area.z;
            } else if Bounds::around(face).size().z <= self.pair.flush {
                spread += DMat2::IDENTITY * (area.z * area.z);
                lean += across * area.z;
            }
        }
        // Parallel faces leave the direction free in their plane.
        let trace = spread.x_axis.x + spread.y_axis.y;
        if spread.determinant() <= 1e-9 * trace * trace {
            return *self;
        }
        let along = self.axes * (spread.inverse() * lean).extend(1.0).normalize();
        Self { caps: self.caps, ..Self::towards(along, (self.pair, self.service)) }
    }

    /// With z negated, and x and y as they were.
    pub fn reversed(&self) -> Self {
        Self { axes: DMat3 { z_axis: -self.axes.z_axis, ..self.axes }, ..*self }
    }

    pub fn local(&self, point: DVec3) -> DVec3 {
        self.axes.transpose_mul_vec3(point)
    }

    pub fn local_faces(&self, facets: &[Facet]) -> impl Iterator<Item = [DVec3; 3]> {
        facets.iter().map(|it| it.corners.map(|at| self.local(at)))
    }

    /// Visits a side's faces that meet a box, and others nearby.
    pub fn faces(
        &self,
        side: usize,
        within: &Bounds,
        job: &Job,
        mut visit: impl FnMut([DVec3; 3]) -> Result<()>,
    ) -> Result<()> {
        let corners = within.corners().map(|corner| self.axes * corner);
        self.pair
            .faces(side, (&corners, self.pair.flush), job, |face, _| visit(face.map(|at| self.local(at))))
    }

    /// The part of the cut at `z` that meets a convex polygon.
    pub fn section(&self, z: f64, seed: &[DVec2], job: &Job) -> Result<Section> {
        let reach = Bounds::around(seed.iter().map(|at| at.extend(0.0))).size().length();
        self.section_until((z, seed), reach, |_| false, job)
    }

    /// All of the cut that is a `share` of the way through a box.
    pub fn section_across(&self, &Bounds { min, max }: &Bounds, share: f64, job: &Job) -> Result<Section> {
        let all = [min, min.with_x(max.x), max, max.with_x(min.x)].map(DVec3::truncate);
        self.section(min.lerp(max, share).z, &all, job)
    }

    /// Looks within `reach` of the seed, and then farther. It gives up, with nothing, on a section that is too long.
    pub fn section_until(
        &self,
        (z, seed): (f64, &[DVec2]),
        reach: f64,
        is_too_long: impl Fn(f64) -> bool,
        job: &Job,
    ) -> Result<Section> {
        let flush = self.pair.flush;
        let mut window = Bounds::around(seed.iter().map(|at| at.extend(0.0))).grown(reach + flush);
        loop {
            let mut faces = Vec::new();
            let plane = Bounds { min: window.min.with_z(z), max: window.max.with_z(z + flush) };
            let mut take = |face| if self.goes_on(&face, z) { faces.try_push(face) } else { Ok(()) };
            self.faces(self.service, &plane, job, &mut take)?;
            self.caps.iter().try_for_each(|cap| take(cap.map(|at| self.local(at))))?;
            let section = self.connected((z, seed), &faces, job)?.0;
            let bounds = section.bounds();
            if section.outline.is_empty() || window.contains(&bounds) {
                return Ok(section);
            } else if is_too_long(bounds.size().max_element()) {
                return Ok(Section { z, outline: Vec::new(), faces: Vec::new() });
            }
            window = window.union(bounds.grown(bounds.size().length()));
        }
    }

    /// Whether a face reaches `z`, and goes on beyond it.
    pub fn goes_on(&self, face: &[DVec3; 3], z: f64) -> bool {
        let Bounds { min, max } = Bounds::around(*face);
        min.z - z <= self.pair.flush && max.z - z > self.pair.flush
    }

    /// Takes the faces whose cuts meet the seed, then those that touch these, then those within their hull, and so on.
    /// Also gives whether each was taken.
    pub fn connected(
        &self,
        (z, seed): (f64, &[DVec2]),
        faces: &[[DVec3; 3]],
        job: &Job,
    ) -> Result<(Section, Vec<bool>)> {
        let (gap, chords) = (self.pair.flush, job.collect(faces.iter().map(|face| self.chord(face, z)))?);
        let index =
            Segments::new(job.collect(chords.iter().map(|it| it.map(|end| end.extend(0.0))))?, gap, job)?;
        let mut section = Section { z, outline: Vec::new(), faces: Vec::new() };
        let (mut is_taken, mut waiting) = (memory::filled(false, faces.len())?, Vec::new());
        loop {
            let (count, hull) =
                (section.faces.len(), if section.faces.is_empty() { seed } else { &section.outline });
            for (at, chord) in chords.iter().enumerate() {
                job.poll_at(64 * at)?;
                if !is_taken[at] && hulls_meet(hull, chord, gap) {
                    is_taken[at] = true;
                    waiting.try_push(at)?;
                }
            }
            while let Some(own) = waiting.pop() {
                section.faces.try_push(faces[own])?;
                index.near(own, job, |other| {
                    if !is_taken[other] && hulls_meet(&chords[own], &chords[other], gap) {
                        is_taken[other] = true;
                        waiting.try_push(other)?;
                    }
                    Ok(())
                })?;
            }
            if section.faces.len() == count {
                return Ok((section, is_taken));
            }
            section.outline = self.outline_of(&section.faces, z)?;
        }
    }

    /// The hull of the cuts through some faces, which all reach `z`.
    pub fn outline_of(&self, faces: &[[DVec3; 3]], z: f64) -> Result<Vec<DVec2>> {
        let (mut ends, mut outline) =
            (memory::collect(faces.iter().flat_map(|it| self.chord(it, z)))?, Vec::new());
        convex_hull(&mut ends, self.pair.noise, &mut outline).map(|()| outline)
    }

    /// The cut through a face that reaches `z` and does not lie in that plane.
    pub fn chord(&self, face: &[DVec3; 3], z: f64) -> [DVec2; 2] {
        let heights = face.map(|at| at.z - z).map(|it| if it.abs() > self.pair.flush { it } else { 0.0 });
        let mut ends = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| {
            let (start, end) = (heights[from], heights[to]);
            let crosses = start.min(end) < 0.0 && start.max(end) > 0.0;
            let crossing = || face[from].lerp(face[to], start / (start - end));
            if start == 0.0 { Some(face[from]) } else { crosses.then(crossing) }
        });
        let first = ends.next().unwrap_or(face[0]);
        [first, ends.next().unwrap_or(first)].map(DVec3::truncate)
    }

    /// Whether there is material in the middle of the outline. Such a cut need not be convex, as at a valve or a tee.
    pub fn is_solid(&self, section: &Section, job: &Job) -> Result<bool> {
        if section.outline.is_empty() {
            return Ok(false);
        }
        // The cut may lie on an end of the service.
        let middle = hull_centroid(&section.outline).extend(section.z + 2.0 * self.pair.flush);
        self.pair.surrounds(self.service, self.axes * middle, job)
    }
}
