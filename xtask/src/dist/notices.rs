//! The licences of other people's code that is linked into the library.

use super::copy;
use super::platform::Platform;
use super::tools::{output, tool};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::path::Path;

pub const FOLDER: &str = "third-party-licenses";

/// Writes a folder for each linked component, holding its own licence files.
pub fn write(platform: &Platform, folder: &Path) -> Result<()> {
    let target = platform.toolchain()?.target;
    let linked = output(
        tool("cargo")
            .args(["tree", "--locked", "--package", "plumbray", "--edges", "normal,no-proc-macro"])
            .args(["--prefix", "none", "--target", target]),
    )?;
    let metadata = ["metadata", "--locked", "--format-version", "1", "--filter-platform", target];
    let metadata: Value = serde_json::from_str(&output(tool("cargo").args(metadata))?)?;

    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let text = |field: &str| package[field].as_str().with_context(|| format!("a package has no {field}"));
        let (name, version) = (text("name")?, text("version")?);
        let is_ours = package["source"].is_null();
        if !is_ours && linked.lines().any(|line| line == format!("{name} v{version}")) {
            let source = Path::new(text("manifest_path")?).with_file_name("");
            copy_licences(&source, &folder.join(format!("{name}-{version}")))?;
        }
    }

    let sysroot = output(tool("rustc").args(["--print", "sysroot"]))?;
    let standard_library = Path::new(sysroot.trim()).join("share/doc/rust/COPYRIGHT-library.html");
    copy(&standard_library, &folder.join("rust-standard-library/COPYRIGHT.html"))?;
    if target.ends_with("windows-gnu") {
        copy_licences(Path::new("/usr/share/doc/mingw-w64-common"), &folder.join("mingw-w64-runtime"))?;
    }
    Ok(())
}

fn copy_licences(source: &Path, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_licence = ["licen", "unlicen", "copy", "notice"].iter().any(|start| name.starts_with(start));
        if is_licence && entry.path().is_file() {
            copy(&entry.path(), &folder.join(entry.file_name()))?;
        }
    }
    ensure!(folder.exists(), "{} has no licence file to pass on", source.display());
    Ok(())
}
