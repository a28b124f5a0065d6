//! Builds C and C++ programs against the header and the real shared library, and runs them.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A compiler for `standard`, such as `c99` or `c++11`, run from the checkout with warnings as errors.
pub fn compiler(standard: &str) -> Command {
    let triple = format!("{}-unknown-linux-gnu", env::consts::ARCH);
    let mut build = cc::Build::new();
    build.target(&triple).host(&triple).opt_level(0).cargo_metadata(false).emit_rerun_if_env_changed(false);
    build
        .cpp(standard.contains("++"))
        .include("include")
        .warnings(true)
        .extra_warnings(true)
        .warnings_into_errors(true);
    let mut command = build.get_compiler().to_command();
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args([&format!("-std={standard}"), "-pedantic"]);
    command
}

/// A place for a file that a test makes.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The shared library that Cargo built beside this test.
pub fn library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("libplumbray.so")
}

pub fn with_library(compiler: &mut Command) -> &mut Command {
    let library = library();
    compiler.arg(&library).arg(format!("-Wl,-rpath,{}", library.parent().unwrap().display())).arg("-lm")
}

/// Links `source`, a path in the checkout, to the shared library.
pub fn program(source: &str, standard: &str) -> PathBuf {
    let program = scratch(&format!("{source}.{standard}").replace('/', "-"));
    output(with_library(compiler(standard).arg(source).arg("-o").arg(&program)));
    program
}

/// What a command prints. It must succeed, and print no error or warning.
pub fn output(command: &mut Command) -> String {
    // Cargo's search path could lead to an older copy of the library.
    let output = command.env_remove("LD_LIBRARY_PATH").output().unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success() && errors.is_empty(),
        "{command:?}: {}\n{printed}{errors}",
        output.status
    );
    printed.into_owned()
}
