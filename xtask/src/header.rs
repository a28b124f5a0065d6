//! The C header, generated from the public items of `src/ffi`.

use crate::root;
use anyhow::{Error, Result};
use std::fs;

pub const PATH: &str = "include/plumbray.h";

pub fn write() -> Result<()> {
    fs::create_dir_all(root().join("include"))?;
    Ok(fs::write(root().join(PATH), generate()?)?)
}

/// The functions that the committed header declares.
pub fn functions() -> Result<Vec<String>> {
    let text = fs::read_to_string(root().join(PATH))?;
    let declarations = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let names = declarations.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    Ok(names.filter(|name| name.starts_with("plumb_")).map(String::from).collect())
}

fn generate() -> Result<String> {
    let config = cbindgen::Config::from_file(root().join("cbindgen.toml")).map_err(Error::msg)?;
    // Starting at the module rather than the crate keeps the other layers' constants out.
    let source = root().join("src/ffi/mod.rs");
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(source).generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_header_is_current() -> Result<()> {
        let committed = fs::read_to_string(root().join(PATH))?;
        assert!(committed.lines().eq(generate()?.lines()), "{PATH} is stale: run `cargo xtask header`");
        Ok(())
    }

    #[test]
    fn the_cpp_wrapper_uses_every_function() -> Result<()> {
        let mut wrapper = String::new();
        for entry in fs::read_dir(root().join("include/plumbray"))? {
            wrapper += &fs::read_to_string(entry?.path())?;
        }
        let code = wrapper.lines().filter_map(|line| line.split("//").next());
        let words: Vec<&str> =
            code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        let mut missing = functions()?;
        assert!(missing.iter().any(|name| name == "plumb_last_error"), "the header was misread: {missing:?}");
        missing.retain(|name| !words.contains(&name.as_str()));
        assert!(missing.is_empty(), "include/plumbray/ does not wrap {missing:?}");
        Ok(())
    }

    #[test]
    fn every_macro_has_the_prefix() -> Result<()> {
        for line in generate()?.lines().filter(|line| line.starts_with("#define")) {
            assert!(line.starts_with("#define PLUMB"), "make this `pub(crate)` or rename it: {line}");
        }
        Ok(())
    }
}
