//! The openings that a service needs in a wall or a slab.

use super::creases::ALONG;
use super::envelope::crossings;
use super::forks::Fork;
use super::mouths::{Mouth, ONE_FACE, leads_through, main_face, mouths};
use super::pair::Pair;
use super::piece::{Piece, forwards};
use super::pieces::with_pieces;
use super::run_direction::straight_run;
use super::run_hint::RunHint;
use super::surface::Surface;
use crate::error::Result;
use crate::exact::Bounds;
use crate::job::Job;
use crate::measure::{
    convex_hull, hull_area, hull_centroid, hulls_meet, least_rectangle, rectangle_along, sides_of,
};
use crate::memory::{self, TryPush};
use crate::query::clash::ElementPair;
use glam::{DMat3, DVec2, DVec3};

/// A face whose normal is at least this upright is level, and has no horizontal to measure a width along.
const LEVEL: f64 = 0.99;
/// Mouths whose normals have at least this product with the face's are on its side of the host.
const ONE_SIDE: f64 = 0.5;
/// An outline is a rectangle if it fills this fraction of one.
const RECTANGULAR: f64 = 0.95;
/// It is a flat oval if it fills this fraction, and is longer for its width than any regular polygon.
const OVAL: f64 = 0.81;
const ELONGATED: f64 = 1.2;

/// A hole, cut square to the host's face, that clears the service.
#[derive(Clone, Debug, PartialEq)]
pub struct Penetration {
    /// The middle of the hole, halfway through its depth.
    pub center: DVec3,
    /// The unit vector out of the face that has the outline.
    pub normal: DVec3,
    /// The unit vector from where the service enters to where it leaves. `-normal` unless it goes through.
    pub axis: DVec3,
    /// The unit vector in the face that `width` is along: level, or in a level face, along the longer side.
    pub width_direction: DVec3,
    pub width: f64,
    pub height: f64,
    pub depth: f64,
    /// The like for a sleeve along `axis`, measured across it.
    pub sleeve_width_direction: DVec3,
    pub sleeve_width: f64,
    pub sleeve_height: f64,
    pub is_through: bool,
    /// A convex polygon on the face, anticlockwise seen from outside.
    pub outline: Vec<DVec3>,
}

/// Which way a profile's width runs.
#[derive(Clone, Copy, PartialEq)]
enum Width {
    AsGiven,
    /// Along the longer side of the least rectangle.
    Longer,
    /// The same, but along the flats of a flat oval.
    LongerOrFlat,
    /// If the outline is a rectangle or a flat oval, along its side that is nearer the given direction.
    Rolled,
}

impl Width {
    /// None if the first of the `axes` serves.
    fn direction(self, hull: &[DVec2], axes: DMat3, pair: &Pair) -> Option<DVec3> {
        let flats = matches!(self, Self::LongerOrFlat | Self::Rolled)
            .then(|| along_flats(hull, pair.flush))
            .flatten();
        let (along, size) =
            (self != Self::AsGiven).then(|| flats.unwrap_or_else(|| least_rectangle(hull)))?;
        if self != Self::Rolled {
            let x = axes * if size.x >= size.y { along } else { along.perp() }.extend(0.0);
            return Some(x * forwards(pair.frame.vector(x)).dot(pair.frame.vector(x)).signum());
        }
        let nearer = if along.x.abs() >= along.y.abs() { along } else { along.perp() };
        let is_rolled = nearer.y.abs() * size.max_element() > pair.flush;
        let least_fill =
            if size.max_element() >= ELONGATED * size.min_element() { OVAL } else { RECTANGULAR };
        (is_rolled && (flats.is_some() || hull_area(hull) >= least_fill * size.element_product()))
            .then(|| axes * (nearer * nearer.x.signum()).extend(0.0))
    }
}

/// The direction of a flat oval's longest side, and its size along and across that. None unless the outline is elongated
/// and mirrors itself in that direction. With few facets, the least rectangle may lie along another side.
fn along_flats(hull: &[DVec2], flush: f64) -> Option<(DVec2, DVec2)> {
    let sides = sides_of(hull).map(|[from, to]| to - from);
    let along = sides.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
    let [min, max] = rectangle_along(hull, along);
    let mirrored = |at: &DVec2| at + along.perp() * (min.y + max.y - 2.0 * along.perp_dot(*at));
    let size = max - min;
    (size.x >= ELONGATED * size.y && hull.iter().all(|at| hulls_meet(hull, &[mirrored(at)], 4.0 * flush)))
        .then_some((along, size))
}

/// A piece as it is seen along a direction.
struct Profile {
    /// The directions of the width, the height and the view, in the pair's frame.
    axes: DMat3,
    bounds: Bounds,
    hull: Vec<DVec2>,
}

impl Profile {
    fn new(
        points: impl Iterator<Item = DVec3> + Clone,
        mut axes: DMat3,
        width: Width,
        pair: &Pair,
    ) -> Result<Self> {
        let mut flat =
            memory::collect(points.clone().map(|point| axes.transpose_mul_vec3(point).truncate()))?;
        let mut hull = Vec::new();
        convex_hull(&mut flat, pair.flush, &mut hull)?;
        if let Some(x) = width.direction(&hull, axes, pair) {
            let turned = DMat3::from_cols(x, axes.z_axis.cross(x), axes.z_axis);
            hull.iter_mut().for_each(|at| *at = turned.transpose_mul_vec3(axes * at.extend(0.0)).truncate());
            axes = turned;
        }
        Ok(Self { axes, bounds: Bounds::around(points.map(|point| axes.transpose_mul_vec3(point))), hull })
    }

    fn holds(&self, piece: &Piece, margin: f64) -> bool {
        let points = piece.points.iter().map(|&point| self.axes.transpose_mul_vec3(point));
        self.bounds.grown(margin).contains(&Bounds::around(points))
    }
}

/// The service is the first element that was named, and the host the second. The largest opening comes first.
pub fn penetrations(elements: &ElementPair, job: &Job) -> Result<Vec<Penetration>> {
    let host = usize::from(elements.is_forward);
    // A tray's rails or a ladder's rungs shape its envelope, however far they are from the host.
    with_pieces(elements, Some(1 - host), job, |pair, pieces| {
        let surface = Surface::of((pair, 1 - host), false, job)?;
        let ((crossings, hint), mut found) = (crossings(pieces, &surface, job)?, Vec::new());
        let mut service = Service { surface, hint, fork: None };
        for piece in &crossings {
            if let Some((penetration, profile)) = opening_for(piece, &mut service, job)? {
                found.try_push((penetration, profile, piece))?;
            }
        }
        job.sort_by(&mut found, |(a, ..), (b, ..)| (b.width * b.height).total_cmp(&(a.width * a.height)))?;
        // A pipe in its jacket, or a cable in its tray, needs no opening of its own.
        let (mut penetrations, mut profiles) = (Vec::new(), Vec::<Profile>::new());
        for (penetration, profile, piece) in found {
            job.poll()?;
            if !profiles.iter().any(|larger| larger.holds(piece, 2.0 * pair.flush)) {
                penetrations.try_push(penetration)?;
                profiles.try_push(profile)?;
            }
        }
        Ok(penetrations)
    })
}

/// What is known of the way that a service runs.
struct Service<'a> {
    surface: Surface<'a>,
    hint: RunHint,
    /// Found once a piece needs it.
    fork: Option<Fork<'a>>,
}

impl Service<'_> {
    /// The direction of a straight run or leg that goes in at one of the `mouths` and out at another, against the face's
    /// `normal`. Where the host takes only part of it, the middles of the mouths are not in line with it.
    fn axis(
        &mut self,
        piece: &Piece,
        (mouths, normal): (&[Mouth], DVec3),
        job: &Job,
    ) -> Result<Option<DVec3>> {
        let Surface { pair, service, ref folds, .. } = self.surface;
        let straight = straight_run((piece, mouths, normal), (&self.hint, folds), (pair, service), job)?;
        let mut along = straight.map(|it| it.along);
        if !straight.is_some_and(|it| it.is_certain) {
            let fork = match &mut self.fork {
                Some(known) => known,
                unknown => unknown.insert(Fork::of(&self.surface, job)?),
            };
            along = fork.direction((piece, normal), along, job)?;
        }
        Ok(along.filter(|&it| leads_through(mouths, it)).map(|along| {
            let ahead = pair.frame.vector(along);
            let sense = Some(-along.dot(normal)).filter(|it| it.abs() > ALONG);
            along * sense.unwrap_or(forwards(ahead).dot(ahead)).signum()
        }))
    }
}

/// None for a piece that is buried.
fn opening_for(piece: &Piece, service: &mut Service, job: &Job) -> Result<Option<(Penetration, Profile)>> {
    let (pair, host) = (service.surface.pair, 1 - service.surface.service);
    let mouths = mouths(piece, (pair, host), job)?;
    let Some(normal) = main_face(&mouths, (pair, host), job)? else { return Ok(None) };
    let up = pair.frame.axes.transpose_mul_vec3(DVec3::Z);
    let is_level = |normal: DVec3| normal.dot(up).abs() >= LEVEL;
    let seen_along = |view: DVec3, [upright, level]: [Width; 2]| {
        let x = if is_level(view) { view.any_orthonormal_vector() } else { up.cross(view).normalize() };
        let axes = DMat3::from_cols(x, view.cross(x), view);
        let width = if is_level(normal) || is_level(view) { level } else { upright };
        Profile::new(piece.points.iter().copied(), axes, width, pair)
    };
    let face = seen_along(normal, [Width::AsGiven, Width::Longer])?;
    let middle_on = |side: DVec3| -> Result<Option<DVec3>> {
        // A mitred end, or the side of a skew hole, stands in only for a face that the piece does not reach.
        let least = if mouths.iter().any(|it| it.normal.dot(side) >= ONE_FACE) { ONE_FACE } else { ONE_SIDE };
        let points = mouths.iter().filter(|it| it.normal.dot(side) >= least).map(|it| it.point);
        let Profile { bounds, hull, .. } = Profile::new(points, face.axes, Width::AsGiven, pair)?;
        Ok((!hull.is_empty()).then(|| face.axes * hull_centroid(&hull).extend(bounds.centre().z)))
    };
    let run = middle_on(normal)?.zip(middle_on(-normal)?).map(|(entry, exit)| exit - entry);
    let axis = match run {
        Some(run) => service
            .axis(piece, (&mouths, normal), job)?
            .unwrap_or(if -run.dot(normal) > 2.0 * pair.flush { run.normalize() } else { -normal }),
        None => -normal,
    };
    let sleeve = seen_along(-axis, [Width::Rolled, Width::LongerOrFlat])?;

    let (point, vector) =
        (|at: DVec3| pair.frame.point(face.axes * at) + 0.0, |it: DVec3| pair.frame.vector(it) + 0.0);
    let (size, sleeve_size) = (face.bounds.size(), sleeve.bounds.size());
    let penetration = Penetration {
        center: point(face.bounds.centre()),
        normal: vector(normal),
        axis: vector(axis),
        width_direction: vector(face.axes.x_axis),
        width: size.x,
        height: size.y,
        depth: size.z,
        sleeve_width_direction: vector(sleeve.axes.x_axis),
        sleeve_width: sleeve_size.x,
        sleeve_height: sleeve_size.y,
        is_through: run.is_some(),
        outline: memory::collect(face.hull.iter().map(|corner| point(corner.extend(face.bounds.max.z))))?,
    };
    Ok(Some((penetration, face)))
}
