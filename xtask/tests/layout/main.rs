//! Every struct of the C ABI has the same size and offsets in Rust as in the header. The .NET tests hold
//! C# to the header in the same way.

use plumbray::ffi::*;
use std::fs;
use std::mem::offset_of;
use std::path::Path;
use std::process::Command;

/// Pairs of a C expression and its value in Rust.
macro_rules! layouts {
    ($($name:ident { $($field:ident),* })*) => {
        [$(
            (concat!("sizeof(", stringify!($name), ")"), size_of::<$name>()),
            $((concat!("offsetof(", stringify!($name), ", ", stringify!($field), ")"), offset_of!($name, $field)),)*
        )*]
    };
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a compiler called cc")]
fn rust_and_c_agree_on_every_struct() {
    let assertions = include!("structs.in")
        .map(|(expression, value)| format!("_Static_assert({expression} == {value}, \"Rust differs\");\n"));
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join("layout.c");
    fs::write(&source, format!("#include <plumbray.h>\n{}", assertions.concat())).unwrap();

    let include = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../include");
    let compiled = Command::new("cc").args(["-fsyntax-only", include]).arg(source).output().unwrap();
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
}
