//! What compiled hosts rely on, as one fact a line. A release may add facts, but not lose one.

use crate::{header, root};
use anyhow::Result;
use std::fs;

const PATH: &str = "tests/abi-baseline.txt";

pub fn write() -> Result<()> {
    Ok(fs::write(
        root().join(PATH),
        facts(&fs::read_to_string(root().join(header::PATH))?).join("\n") + "\n",
    )?)
}

/// Constants, types and functions, and each field with its place. Only a struct that starts with its size
/// may gain fields, so the others have their count stated.
fn facts(header: &str) -> Vec<String> {
    let (mut facts, mut statement) = (Vec::new(), String::new());
    let mut open_struct: Option<(&str, Vec<&str>)> = None;
    for line in header.lines().map(str::trim).skip_while(|line| !line.starts_with("#include")) {
        if let Some(constant) = line.strip_prefix("#define ") {
            facts.push(constant.into());
        } else if let Some(name) =
            line.strip_prefix("typedef struct ").and_then(|rest| rest.strip_suffix(" {"))
        {
            open_struct = Some((name, Vec::new()));
        } else if let Some((name, fields)) = open_struct.take_if(|_| line.starts_with('}')) {
            facts.extend(
                fields.iter().enumerate().map(|(place, field)| format!("{name} field {place}: {field}")),
            );
            if fields[0] != "uint32_t struct_size;" {
                facts.push(format!("{name} has {} fields", fields.len()));
            }
        } else if !line.starts_with(char::is_alphabetic) || line.starts_with("extern") {
            continue;
        } else if let Some((_, fields)) = &mut open_struct {
            fields.push(line);
        } else if line.ends_with(';') {
            facts.push(std::mem::take(&mut statement) + line);
        } else {
            statement = statement + line + " ";
        }
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lost<'a>(baseline: impl IntoIterator<Item = &'a str>, header: &str) -> Vec<&'a str> {
        let kept = facts(header);
        baseline.into_iter().filter(|fact| !kept.iter().any(|kept| kept == fact)).collect()
    }

    #[test]
    fn the_header_keeps_to_the_baseline() -> Result<()> {
        let [baseline, header] = [PATH, header::PATH].map(|path| fs::read_to_string(root().join(path)));
        let (baseline, header) = (baseline?, header?);
        let lost = lost(baseline.lines(), &header);
        assert!(
            lost.is_empty(),
            "this breaks compiled hosts; if it is meant to, run `cargo xtask abi`: {lost:#?}"
        );
        Ok(())
    }

    #[test]
    fn a_break_is_noticed_and_an_addition_is_not() -> Result<()> {
        let header = fs::read_to_string(root().join(header::PATH))?;
        let baseline = facts(&header);
        let edits = [
            ("#define PLUMB_CULL_BACK 1", "#define PLUMB_CULL_BACK 3", true),
            ("  double t_min;", "  float t_min;", true),
            ("  uint32_t tree;", "  uint32_t added;\n  uint32_t tree;", true),
            ("} plumb_ray;", "  double added;\n} plumb_ray;", true),
            ("typedef uint64_t plumb_instance;", "typedef uint32_t plumb_instance;", true),
            ("uint32_t side,", "uint8_t side,", true),
            ("uint32_t plumb_version(void);", "", true),
            ("} plumb_info;", "  double added;\n} plumb_info;", false),
            (
                "uint32_t plumb_version(void);",
                "uint32_t plumb_version(void);\nvoid plumb_added(void);",
                false,
            ),
            ("/// Placed meshes.", "/// Other words.", false),
        ];
        for (old, new, is_a_break) in edits {
            assert!(header.contains(old), "{old}");
            let lost = lost(baseline.iter().map(String::as_str), &header.replace(old, new));
            assert_eq!(!lost.is_empty(), is_a_break, "{new}: {lost:?}");
        }
        Ok(())
    }
}
