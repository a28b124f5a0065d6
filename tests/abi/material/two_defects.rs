//! Solids that touch, some of them uncapped, with two defects that could each be taken for part of a solid.

use glam::{DAffine3, DVec2, DVec3};
use plumbray_kit::models::figures::{Face, band, reversed, ring, shape_of};
use plumbray_kit::models::{Shape, soup};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::Subject;

/// A tube or rod along z.
#[derive(Clone, Copy, Debug)]
struct Layer {
    /// The first is zero for a rod.
    radii: [f64; 2],
    ends: [f64; 2],
    caps: [bool; 2],
}

/// The polygons of one smooth face.
type Side = Vec<Face>;

const WHOLE: [f64; 2] = [0.0, 3.0];

fn tube(radii: &[f64], ends: [f64; 2], is_capped: bool) -> Layer {
    Layer { radii: [radii[0], radii[1]], ends, caps: [is_capped; 2] }
}

fn turned_over(side: &Side) -> Side {
    side.iter().map(reversed).collect()
}

impl Layer {
    fn walls(self, sides: usize) -> Vec<Side> {
        let wall = |radius: f64| band(&ring(sides, radius, self.ends[0]), &ring(sides, radius, self.ends[1]));
        let [bore, outside] = self.radii;
        [wall(outside)].into_iter().chain((bore > 0.0).then(|| turned_over(&wall(bore)))).collect()
    }

    fn caps(self, sides: usize) -> Vec<Side> {
        let cap = |end: usize| {
            let [bore, outside] = self.radii.map(|radius| ring(sides, radius, self.ends[end]));
            let top = if self.radii[0] > 0.0 { band(&outside, &bore) } else { vec![outside] };
            if end == 1 { top } else { turned_over(&top) }
        };
        (0..2).filter(|&end| self.caps[end]).map(cap).collect()
    }
}

/// The caps come first, and their number is returned too.
fn sides_of(layers: &[Layer], sides: usize) -> (Vec<Side>, usize) {
    let mut all = Vec::from_iter(layers.iter().flat_map(|layer| layer.caps(sides)));
    let caps = all.len();
    all.extend(layers.iter().flat_map(|layer| layer.walls(sides)));
    (all, caps)
}

/// With any diagonals, and in any order.
fn meshed(rng: &mut Rng, sides: &[Side]) -> Shape {
    let (mut faces, is_varied) = (sides.concat(), rng.bool());
    for face in faces.iter_mut().filter(|_| is_varied) {
        let first = rng.usize(..face.len());
        face.rotate_left(first);
    }
    let mut triangles = shape_of(&faces).all_corners();
    if rng.bool() {
        rng.shuffle(&mut triangles);
    }
    soup(triangles)
}

/// Asks near the corners of the facets, where the radii are exact.
#[track_caller]
fn assert_has(shape: &Shape, layers: &[Layer]) {
    let subject = Subject::new(shape, DAffine3::IDENTITY, false);
    let middles = layers.iter().map(|layer| layer.radii[0].midpoint(layer.radii[1]));
    for (x, z) in middles.chain([0.01, 1.0]).flat_map(|x| [0.5, 1.4, 2.5].map(|z| (x, z))) {
        let is_in = |Layer { radii, ends, .. }: &Layer| {
            (radii[0]..radii[1]).contains(&x) && (ends[0]..ends[1]).contains(&z)
        };
        assert_eq!(subject.holds([x, 1e-5, z]), layers.iter().any(is_in), "at {x}, {z} in {layers:?}");
    }
}

fn radii(rng: &mut Rng) -> [f64; 4] {
    let mut radii = [rng.pick(&[0.05, 0.15, 0.3]); 4];
    (1..4).for_each(|at| radii[at] = radii[at - 1] + rng.pick(&[0.004, 0.02, 0.05]));
    radii
}

/// Two or three layers, or a pipe in two lengths of lagging.
fn lagged_pipe(rng: &mut Rng) -> Vec<Layer> {
    let radii = radii(rng);
    if rng.bool() {
        return (0..rng.usize(2..=3)).map(|at| tube(&radii[at..], WHOLE, rng.bool())).collect();
    }
    let (gap, is_capped) = (rng.pick(&[0.0, 0.005]), rng.bool());
    let lengths = [[0.0, 1.5 - gap], [1.5, 3.0]].map(|ends| tube(&radii[1..], ends, is_capped));
    lengths.into_iter().chain([tube(&radii, WHOLE, rng.bool())]).collect()
}

fn sleeved_rod(rng: &mut Rng) -> Vec<Layer> {
    let (radii, length) = (radii(rng), rng.pick(&[1.2, 3.0]));
    let rod = Layer { radii: [0.0, radii[0]], ends: WHOLE, caps: [true, rng.bool()] };
    let layers = [rod, tube(&radii, WHOLE, rng.bool()), tube(&radii[1..], [0.0, length], rng.bool())];
    layers[..rng.usize(2..=3)].into()
}

fn assert_bears_a_copy_and_a_flipped_end(rng: &mut Rng, layers: &[Layer]) {
    let (mut sides, caps) = sides_of(layers, rng.pick(&[4, 8, 12, 24]));
    let (doubled, is_reversed, flipped) = (rng.usize(..sides.len()), rng.bool(), rng.usize(..=caps));
    println!("side {doubled} is doubled, reversed: {is_reversed}, and cap {flipped} of {caps} is flipped");
    sides.push(if is_reversed { turned_over(&sides[doubled]) } else { sides[doubled].clone() });
    if flipped < caps {
        sides[flipped] = turned_over(&sides[flipped]);
    }
    assert_has(&meshed(rng, &sides), layers);
}

#[test]
fn a_lagged_pipe_bears_a_doubled_face_and_a_flipped_end() {
    for_seeds(600, |rng| {
        let layers = lagged_pipe(rng);
        assert_bears_a_copy_and_a_flipped_end(rng, &layers);
    });
}

#[test]
fn a_sleeved_rod_bears_a_doubled_face_and_a_flipped_end() {
    for_seeds(600, |rng| {
        let layers = sleeved_rod(rng);
        assert_bears_a_copy_and_a_flipped_end(rng, &layers);
    });
}

#[test]
fn layers_may_all_have_both_sides() {
    for_seeds(300, |rng| {
        let layers = if rng.one_in(4) { sleeved_rod(rng) } else { lagged_pipe(rng) };
        let (mut sides, _) = sides_of(&layers, rng.pick(&[4, 8, 16]));
        sides.extend(sides.iter().map(turned_over).collect::<Vec<_>>());
        assert_has(&meshed(rng, &sides), &layers);
    });
}

#[test]
fn a_conduit_with_both_sides_keeps_the_air_round_its_rod() {
    for_seeds(100, |rng| {
        let radii = radii(rng);
        let layers = [tube(&[0.0, radii[0]], WHOLE, false), tube(&radii[1..], WHOLE, false)];
        let (mut sides, _) = sides_of(&layers, rng.pick(&[4, 16, 24]));
        sides.extend(sides.iter().map(turned_over).collect::<Vec<_>>());
        if rng.bool() {
            sides.extend_from_within(..);
        }
        let subject = Subject::new(&meshed(rng, &sides), DAffine3::IDENTITY, false);
        let places = [0.0, radii[0].midpoint(radii[1]), radii[1].midpoint(radii[2])];
        assert_eq!(places.map(|x| subject.holds([x, 1e-5, 0.5])), [true, false, true]);
    });
}

#[test]
fn mitred_leaves_round_a_room_bear_a_doubled_face_and_a_flipped_one() {
    for_seeds(1000, |rng| {
        let offsets: &[f64] = if rng.bool() { &[0.0, 0.1, 0.3] } else { &[0.0, 0.1, 0.15, 0.35] };
        let corner = |at: usize, offset: f64| {
            let way = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)][at % 4];
            DVec2::from(way) * (DVec2::new(2.0, 1.5) + offset)
        };
        let (mut faces, mut middles) = (Vec::new(), Vec::new());
        for (&[inner, outer], at) in offsets.array_windows().flat_map(|it| (0..4).map(move |at| (it, at))) {
            let plan = [corner(at, outer), corner(at + 1, outer), corner(at + 1, inner), corner(at, inner)];
            let [low, high] = [0.0, 3.0].map(|z| Face::from(plan.map(|at| at.extend(z))));
            faces.extend(band(&low, &high));
            middles.push((plan.iter().sum::<DVec2>() / 4.0).extend(1.3));
        }
        let (doubled, flipped) = (rng.pick(&faces), rng.usize(..faces.len()));
        faces.push(if rng.bool() { reversed(&doubled) } else { doubled });
        faces[flipped].reverse();
        let subject = Subject::new(&meshed(rng, &[faces]), DAffine3::IDENTITY, false);
        assert!(middles.iter().all(|&at| subject.holds(at)) && !subject.holds(DVec3::new(0.1, 0.2, 1.3)));
    });
}

#[test]
fn cracks_and_doubled_triangles_close_no_gap_between_lengths_of_lagging() {
    for_seeds(400, |rng| {
        let (radii, is_capped) = (radii(rng), rng.bool());
        let lengths = [[0.0, 1.495], [1.5, 3.0]].map(|ends| tube(&radii[1..], ends, is_capped));
        let layers = [tube(&radii, WHOLE, false), lengths[0], lengths[1]];
        let mut parts = Vec::from_iter(
            sides_of(&layers, 4).0.concat().into_iter().map(|face| meshed(rng, &[vec![face]])),
        );
        let count = parts.len();
        for is_reversed in [false, true] {
            let corners = parts[rng.usize(..count)].corners(rng.usize(..2));
            parts.push(if is_reversed { soup([corners]).inside_out() } else { soup([corners]) });
        }
        let cracked =
            parts.into_iter().map(|part| part.placed(&DAffine3::from_translation(rng.point() * 2e-5)));
        assert_has(&cracked.reduce(Shape::joined).unwrap(), &layers);
    });
}

#[test]
fn a_face_that_is_flipped_and_doubled_does_not_turn_the_socket_round_it() {
    let pipes = [[0.0, 1.5], [1.5, 3.0]].map(|ends| tube(&[0.05, 0.054], ends, false));
    let layers = [pipes[0], pipes[1], tube(&[0.054, 0.058], [1.35, 1.6], false)];
    for_seeds(100, |rng| {
        let mut faces = sides_of(&layers, 4).0.concat();
        let flipped = rng.usize(..faces.len());
        faces[flipped].reverse();
        faces.push(faces[flipped].clone());
        assert_has(&meshed(rng, &[faces]), &layers);
    });
}

#[test]
fn thin_lengths_of_lagging_stay_apart_from_their_pipe_if_a_face_has_both_sides() {
    let lengths = [[0.0, 1.495], [1.5, 3.0]].map(|ends| tube(&[0.35, 0.354], ends, false));
    let layers = [tube(&[0.3, 0.35], WHOLE, true), lengths[0], lengths[1]];
    for_seeds(100, |rng| {
        let (mut sides, _) = sides_of(&layers, rng.pick(&[12, 24]));
        sides.push(turned_over(&rng.pick(&sides)));
        assert_has(&meshed(rng, &sides), &layers);
    });
}
