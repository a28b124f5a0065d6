//! The C++ wrapper's own tests, and the example plugin in its host.

use std::process::Command;

use crate::support::native::{compiler, output, program, scratch, with_library};

#[test]
fn the_wrapper_passes_its_tests() {
    let printed = output(&mut Command::new(program("tests/cpp/main.cpp", "c++17")));
    assert!(printed.ends_with(" passed, 0 failed\n") && !printed.starts_with('0'), "{printed}");
}

#[test]
fn the_example_plugin_is_loaded_used_and_unloaded() {
    let (plugin, host) = (scratch("headroom.so"), scratch("plugin-host"));
    let as_module = ["-shared", "-fPIC", "-fvisibility=hidden", "examples/plugin/plugin.cpp", "-o"];
    output(with_library(compiler("c++17").arg("-fno-gnu-unique").args(as_module).arg(&plugin)));
    output(compiler("c++17").args(["examples/plugin/host.cpp", "-ldl", "-o"]).arg(&host));
    let printed = output(Command::new(host).arg(plugin));
    // The reason for a refusal is the library's own text.
    let steps = printed.lines().map(|line| line.find("refused: ").map_or(line, |at| &line[..at + 7]));
    assert!(steps.eq(include_str!("../cpp/plugin_output.txt").lines()), "{printed}");
}
