//! Agreement, stability and locality, on figures that are spoiled at random.

use glam::{DAffine3, DVec3};
use plumbray_kit::models::defects::{WIDEST_CRACK, spoiled};
use plumbray_kit::models::figures::{Convex, Figure};
use plumbray_kit::random::{Draw, Rng, for_seeds};

use super::{Subject, to_the_map, turns_round};

/// Points this near a face may fall either way.
const MARGIN: f64 = 20.0 * WIDEST_CRACK;

/// Inside tests, spans and sections all give the figure's material, near the origin.
fn check(rng: &mut Rng, subject: &Subject, figure: &Figure) {
    for _ in 0..6 {
        let piece = rng.pick(&figure.solids).0;
        let corner = |rng: &mut Rng| rng.pick(&piece.0.concat()).clamp(DVec3::splat(-4.0), DVec3::splat(4.0));
        let centre = corner(rng).lerp(corner(rng), rng.f64()) + rng.point() * 0.1;
        let (up, start) = (rng.point().normalize(), rng.point());
        let along = start.reject_from(up).normalize();
        let (spans, section) = (subject.spans(centre - along * 1e5, along), subject.section(centre, up));
        let length: f64 = spans.iter().map(|[entry, exit]| exit - entry).sum();
        let aside = [up, -up, up.cross(along), along.cross(up), DVec3::ZERO]
            .map(|way| figure.length_along(centre + way * MARGIN, along));
        let (least, most) =
            aside.iter().fold((f64::MAX, 0f64), |(least, most), &it| (least.min(it), most.max(it)));
        assert!(least - MARGIN <= length && length <= most + MARGIN, "{spans:?}, but {aside:?} is inside");
        assert!(section.iter().all(|line| line.is_closed), "{:?}", section);
        for _ in 0..12 {
            let t = rng.between(-1.0, 1.0) * rng.pick(&[0.2, 1.0]);
            let point = centre + along * t;
            if !figure.is_near(point, MARGIN) {
                let is_covered = spans.iter().any(|&[entry, exit]| (entry..exit).contains(&(t + 1e5)));
                let answers = [
                    subject.holds(point).into(),
                    is_covered.into(),
                    turns_round(&section, up, point, |_| true),
                ];
                assert_eq!(
                    answers,
                    [i32::from(figure.holds(point)); 3],
                    "at {point}, with shells {:?}",
                    subject.counts()
                );
            }
        }
    }
}

fn any_motion(rng: &mut Rng) -> DAffine3 {
    let turn = DAffine3::from_mat3(rng.rotation() * rng.pick(&[1.0, 1.0, -1.0]));
    rng.pick(&[
        DAffine3::IDENTITY,
        to_the_map(),
        DAffine3::from_scale(DVec3::splat(304.8)),
        DAffine3::from_scale(DVec3::splat(1e-3)),
    ]) * turn
}

#[test]
fn no_mixture_of_defects_changes_the_material() {
    for_seeds(600, |rng| {
        let figure = Figure::random(rng).moved(DAffine3::from_mat3(rng.rotation()));
        let subject = Subject::new(&spoiled(rng, &figure), any_motion(rng), rng.bool());
        check(rng, &subject, &figure);
    });
}

#[test]
fn a_defect_in_one_shell_leaves_the_others_alone() {
    for_seeds(150, |rng| {
        let figures =
            [-2.2, 0.0, 2.2].map(|x| Figure::random(rng).moved(DAffine3::from_translation(DVec3::X * x)));
        let shape = figures.iter().map(|figure| spoiled(rng, figure)).reduce(|a, b| a.joined(b)).unwrap();
        let subject = Subject::new(&shape, any_motion(rng), rng.bool());
        check(rng, &subject, &figures.into_iter().reduce(Figure::joined).unwrap());
    });
}

#[test]
fn distant_triangles_change_nothing() {
    for_seeds(100, |rng| {
        let (figure, far) = (Figure::random(rng), rng.pick(&[3e5, 1e7]));
        let other = Figure::of([Convex::cuboid([far; 3], [1.5 * far; 3])]).uncapped(rng.usize(..=3));
        let subject = Subject::new(&spoiled(rng, &figure).joined(other.shape()), DAffine3::IDENTITY, false);
        let point = rng.point();
        assert!(figure.is_near(point, MARGIN) || subject.holds(point) == figure.holds(point));
        let spans = subject.spans(point - DVec3::X * 2.0, DVec3::X + rng.point() * 1e-9);
        let length: f64 = spans.iter().map(|[entry, exit]| exit - entry).sum();
        assert!((length - figure.length_along(point, DVec3::X + 1e-9)).abs() < 10.0 * MARGIN, "{spans:?}");
    });
}

#[test]
fn length_changes_nothing() {
    for_seeds(150, |rng| {
        let ends = [-0.5, rng.pick(&[10.0, 300.0])];
        let choices = [
            Figure::of([Convex::prism(12, 0.1, ends)]).uncapped(rng.usize(..=2)),
            Figure::tube(8, [0.4, 0.42], ends),
            // Two leaves of a wall, with a narrow gap between them.
            Figure::of([-0.1, 0.002].map(|x| Convex::cuboid([x, -0.5, ends[0]], [x + 0.1, 0.5, ends[1]]))),
        ];
        let figure = rng.pick(&choices);
        let subject = Subject::new(&spoiled(rng, &figure), any_motion(rng), rng.bool());
        check(rng, &subject, &figure);
    });
}
