//! Sections, against solids of cubes: the loops must surround just the points that the solid holds.

use glam::{DAffine3, DMat3, DVec3};
use plumbray::*;
use plumbray_kit::models::voxels::{Meshing, Voxels, exact_site, lattice_direction, lattice_point};
use plumbray_kit::models::{self, MAP, Model, cube, cuboid, pierced_plate, soup};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::on_every_tree;
use crate::support::{one_cube, raised, tags};

const SIDES: [SectionSide; 3] = [SectionSide::Both, SectionSide::Above, SectionSide::Below];

#[derive(Debug, PartialEq)]
enum Kind {
    Open,
    Outline,
    Hole,
}

fn kind(line: &Polyline) -> Kind {
    match (line.is_closed, line.is_hole()) {
        (false, _) => Kind::Open,
        (true, false) => Kind::Outline,
        (true, true) => Kind::Hole,
    }
}

fn level(z: f64) -> Plane {
    Plane::new([0.0, 0.0, z], [0.0, 0.0, 1.0])
}

fn cut(target: &Target, plane: Plane, side: SectionSide) -> Vec<Polyline> {
    target.section(&[plane], side, 0.0, &QueryOptions::default()).unwrap()
}

/// The kind, number of points and area of each polyline.
fn summary(section: &[Polyline]) -> Vec<(Kind, usize, f64)> {
    section.iter().map(|line| (kind(line), line.points.len(), line.area)).collect()
}

/// How often one plane's polylines go round a point, having checked that they are sound loops.
fn winding(section: &[Polyline], (index, plane): (usize, &Plane), point: DVec3) -> i32 {
    let (up, mut angle) = (plane.normal.normalize(), 0.0);
    for line in section.iter().filter(|line| line.plane == index) {
        let arms: Vec<_> = line.points.iter().map(|&corner| corner - point).collect();
        let sides = || arms.iter().zip(arms.iter().cycle().skip(1));
        let area = sides().map(|(from, to)| from.cross(*to).dot(up) / 2.0).sum::<f64>();
        assert_eq!(
            kind(line),
            if line.area < 0.0 { Kind::Hole } else { Kind::Outline },
            "{plane:?} {arms:?}"
        );
        assert!(
            (area - line.area).abs() < 1e-9 && arms.iter().all(|arm| arm.dot(up).abs() < 1e-8),
            "{line:?} {arms:?}"
        );
        angle += sides().map(|(from, to)| from.cross(*to).dot(up).atan2(from.dot(*to))).sum::<f64>();
    }
    (angle / std::f64::consts::TAU).round() as i32
}

/// Cuts a solid through points of its lattice. Where rounding has moved the faces, a point in one of them
/// may fall either way.
fn compare(rng: &mut Rng, meshing: Meshing, (axes, origin): (DMat3, DVec3), is_exact: bool) {
    let voxels = Voxels::random(rng);
    let mut world = Model { shapes: vec![voxels.shape(rng, meshing)], ..Model::default() };
    world.place(0, tags(0, 1, 0), DAffine3::from_mat3_translation(axes, origin));
    let local: Vec<_> = (0..8).map(|_| (lattice_point(rng), lattice_direction(rng))).collect();
    let cofactors =
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| axes.col(i).cross(axes.col(j)) * axes.determinant().signum());
    let turn_normal = DMat3::from_cols(cofactors[0], cofactors[1], cofactors[2]);
    let planes: Vec<_> =
        local.iter().map(|&(at, normal)| Plane::new(axes * at + origin, turn_normal * normal)).collect();
    let sections = on_every_tree(rng, &world, |scene, query| {
        SIDES.map(|side| {
            let mut section = scene.section(&planes, side, 0.0, query).unwrap();
            section.iter_mut().for_each(|line| line.instance = 0);
            section
        })
    });
    for (index, &(at, normal)) in local.iter().enumerate() {
        for _ in 0..40 {
            let drawn = rng.point() * 1.7 + 1.5;
            let point = drawn - (drawn - at).project_onto(normal);
            let [above, below] = [1e-9, -1e-9].map(|step| voxels.holds(point + normal * step));
            let is_on_a_face = !voxels.count_around(point, 1e-4).is_multiple_of(8);
            let is_on_a_joint =
                meshing == Meshing::Blocks && (point - point.round()).abs().min_element() < 1e-4;
            for (side, is_inside) in [above || below, above, below].into_iter().enumerate() {
                let turns = winding(&sections[side], (index, &planes[index]), axes * point + origin);
                let is_right = match meshing {
                    _ if !is_exact && (is_on_a_face || is_on_a_joint) => true,
                    // Loops of a mesh with flipped faces may cross where it touches itself.
                    Meshing::SomeFlipped => (turns % 2 != 0) == is_inside,
                    // Two cubes that meet in the plane are both cut.
                    Meshing::Blocks if side == 0 && above && below => turns >= 1,
                    _ => turns == i32::from(is_inside),
                };
                assert!(
                    is_right,
                    "{turns} turns at {point}: {meshing:?}, side {side:?}, plane {at} {normal}"
                );
            }
        }
    }
}

#[test]
fn planes_through_vertices_edges_and_faces_cut_exactly() {
    let meshings =
        [Meshing::Closed, Meshing::InsideOut, Meshing::SomeFlipped, Meshing::Blocks, Meshing::TJunctions];
    for_seeds(40, |rng| {
        let (meshing, site) = (rng.pick(&meshings), exact_site(rng));
        compare(rng, meshing, site, true);
    });
}

#[test]
fn turned_and_cracked_solids_give_closed_loops_at_map_coordinates() {
    for_seeds(30, |rng| {
        let meshing = rng.pick(&[Meshing::Closed, Meshing::Blocks, Meshing::TJunctions, Meshing::Cracked]);
        let site = (rng.rotation(), rng.pick(&[DVec3::ZERO, MAP]));
        compare(rng, meshing, site, false);
    });
}

#[test]
fn a_cut_at_floor_level_shows_the_side_asked_for() {
    let (mesh, scene, _) = one_cube();
    let wall = scene.add(&mesh, tags(0, 2, 5), &raised(1.0)).unwrap();
    let elements =
        |side| cut(&scene, level(1.0), side).iter().map(|line| line.element.element).collect::<Vec<_>>();
    assert_eq!(SIDES.map(elements), [vec![1, 2], vec![2], vec![1]]);
    let section = cut(&scene, level(1.25), SectionSide::Both);
    assert_eq!(summary(&section), [(Kind::Outline, 4, 1.0)]);
    assert_eq!((section[0].instance, section[0].category), (wall, 5));
    assert!(
        section[0].points.iter().all(|point| point.z == 1.25 && point.x % 1.0 == 0.0 && point.y % 1.0 == 0.0)
    );
    let ignored = [Element::new(0, 2)];
    let others = QueryOptions { ignore_each: Unaligned::slice(&ignored), ..QueryOptions::default() };
    assert_eq!(scene.section(&[level(1.25)], SectionSide::Both, 0.0, &others).unwrap(), []);
}

#[test]
fn a_hole_follows_its_outline_and_runs_the_other_way_however_faces_are_turned() {
    let whole = pierced_plate([0.0, 0.0, 4.0, 3.0], [1.0, 1.0, 3.0, 2.0], 0.0, 1.0);
    for_seeds(20, |rng| {
        let mut plate = whole.clone();
        let share = rng.pick(&[0.0, 0.5, 1.0]);
        plate.triangles.iter_mut().filter(|_| rng.f64() < share).for_each(|triangle| triangle.reverse());
        let section = cut(&plate.mesh(), level(rng.pick(&[0.0, 0.5, 1.0])), SectionSide::Both);
        assert_eq!(summary(&section), [(Kind::Outline, 4, 12.0), (Kind::Hole, 4, -2.0)]);
    });
}

#[test]
fn touching_a_corner_or_an_edge_cuts_nothing() {
    for (side, normal) in
        SIDES.into_iter().flat_map(|side| [[1.0; 3], [1.0, 1.0, 0.0]].map(|normal| (side, normal)))
    {
        assert_eq!(cut(&cube().mesh(), Plane::new([1.0; 3], normal), side), []);
    }
}

#[test]
fn layers_of_one_mesh_keep_their_own_outlines() {
    let wall = cuboid([0.0; 3], [4.0, 1.0, 3.0]).joined(cuboid([0.0, 1.0, 0.0], [4.0, 1.5, 3.0]));
    let wanted = [(Kind::Outline, 4, 4.0), (Kind::Outline, 4, 2.0)];
    assert_eq!(summary(&cut(&wall.mesh(), level(1.0), SectionSide::Both)), wanted);
}

#[test]
fn sheets_give_open_lines_unless_the_host_bridges_them() {
    let sheet = soup([[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.5, 0.0, 1.0]]]).mesh();
    for z in [0.0, 0.5, 0.9999] {
        assert_eq!(summary(&cut(&sheet, level(z), SectionSide::Both)), [(Kind::Open, 2, 0.0)]);
    }
    assert_eq!(
        summary(&cut(&sheet, Plane::new([0.0; 3], [0.0, 1.0, 0.0]), SectionSide::Both)),
        [(Kind::Outline, 3, 0.5)]
    );

    // Two folded sheets that would make a tube, were they not 0.25 apart.
    let pane = |[a, b]: [[f64; 2]; 2]| {
        let [a, b, c, d] = [[a[0], a[1], 0.0], [b[0], b[1], 0.0], [b[0], b[1], 1.0], [a[0], a[1], 1.0]];
        [[a, b, c], [a, c, d]]
    };
    let folds = [
        [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 1.0]],
        [[1.25, 1.0], [2.0, 1.0], [2.0, 0.0], [1.25, 0.0]],
    ];
    let ajar = soup(folds.iter().flat_map(|fold| fold.array_windows().copied().flat_map(pane)));
    let with_gap = |gap| {
        summary(
            &ajar.mesh().section(&[level(0.5)], SectionSide::Both, gap, &QueryOptions::default()).unwrap(),
        )
    };
    assert!(with_gap(0.0).into_iter().map(|line| line.0).eq([Kind::Open, Kind::Open]));
    assert_eq!(with_gap(0.3), [(Kind::Outline, 4, 2.0)]);
}

/// Cavalieri's principle holds each element's areas to its volume, which its triangles give directly.
#[test]
fn the_cuts_of_a_building_add_up_to_its_volume() {
    let model = models::building();
    let scene = model.build(&BuildOptions::default()).unwrap();
    for (placed, instance) in model.instances.iter().zip(&scene.instances).step_by(37) {
        let shape = &model.shapes[placed.shape];
        if !scene.meshes[placed.shape].info().unwrap().is_closed {
            continue;
        }
        let mut heights: Vec<_> = shape.positions.iter().map(|&at| placed.place(at).z).collect();
        heights.sort_by(f64::total_cmp);
        heights.dedup();
        // Between two heights the area is quadratic, so two Gauss points integrate it.
        let nodes = heights.windows(2).flat_map(|pair| {
            let half = (pair[1] - pair[0]) / 2.0;
            [-1.0, 1.0].map(|sign| (level(pair[0] + half + sign * half / 3f64.sqrt()), half))
        });
        let (planes, weights): (Vec<_>, Vec<_>) = nodes.unzip();
        let only = [Element::new(placed.tags.model, placed.tags.element)];
        let filter = Filter::default().only_elements(&only);
        let section = scene.scene.section(
            &planes,
            SectionSide::Both,
            0.0,
            &QueryOptions { filter: Some(&filter), ..QueryOptions::default() },
        );
        let own = section.unwrap().into_iter().filter(|line| line.instance == *instance);
        let got: f64 = own.map(|line| line.area * weights[line.plane]).sum();
        let corners = (0..shape.triangles.len()).map(|triangle| shape.corners(triangle));
        let volume = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>()
            * placed.transform.matrix3.determinant().abs();
        assert!((got - volume).abs() < 1e-6 * volume + 1e-8, "{got} is not {volume} for {placed:?}");
    }
}
