//! How the shared library is linked.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let link_argument = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // nodelete: the host's threads may run our thread-local destructors after it has called dlclose.
        // The soname is the file's own name, so that a program runs straight from the build folder.
        Ok("linux") => "-Wl,-z,nodelete,-soname,libplumbray.so",
        Ok("macos") => "-Wl,-install_name,@rpath/libplumbray.dylib",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib={link_argument}");
}
