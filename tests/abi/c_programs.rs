//! The header as compilers see it, and C programs linked to the real shared library.

use std::process::Command;

use crate::support::native::{compiler, output, program};

fn run(source: &str) -> String {
    output(&mut Command::new(program(source, "c99")))
}

#[test]
fn the_header_compiles_cleanly_as_c99_and_cpp11() {
    for (standard, language) in [("c99", "c"), ("c++11", "c++")] {
        assert_eq!(
            output(compiler(standard).args(["-fsyntax-only", "-x", language, "include/plumbray.h"])),
            ""
        );
    }
}

#[test]
fn the_first_ray_example() {
    assert_eq!(run("examples/first_ray.c"), "hit triangle 0 at t = 2.5, z = 0.5\n");
}

#[test]
fn the_live_scene_example() {
    let expected = "\
        looking down:          element 102 at z = 6\n\
        with roofs hidden:     element 101 at z = 3\n\
        after moving the roof: element 101 at z = 3\n\
        in the snapshot:       element 102 at z = 6\n\
        after a deletion:      nothing\n";
    assert_eq!(run("examples/live_scene.c"), expected);
}

#[test]
fn a_c_host_calls_every_function() {
    assert_eq!(run("tests/c/every_function.c"), "passed\n");
}

#[test]
fn a_c_host_asks_about_points() {
    assert_eq!(run("tests/c/points.c"), "passed\n");
}

#[test]
fn a_c_host_selects_picks_and_cuts() {
    assert_eq!(run("tests/c/regions.c"), "passed\n");
}
