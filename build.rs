//! How the shared library is linked, and whether the tests have their outside data.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=PLUMBRAY_SHARED");
    println!("cargo::rustc-check-cfg=cfg(shared_data)");
    if Path::new(&env::var_os("PLUMBRAY_SHARED").unwrap_or("../shared".into())).join("scenes").is_dir() {
        println!("cargo::rustc-cfg=shared_data");
    }
    let link_argument = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // nodelete: the host's threads may run our thread-local destructors after it has called dlclose.
        // The soname is the file's own name, so that a program runs straight from the build folder.
        Ok("linux") => "-Wl,-z,nodelete,-soname,libplumbray.so",
        Ok("macos") => "-Wl,-install_name,@rpath/libplumbray.dylib",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib={link_argument}");
}
