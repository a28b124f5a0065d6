//! The C and C++ code in the README and under docs/ compiles, runs, and prints what its comments say.
//!
//! A block with a `main` is a program. The other C++ blocks of a page run one after another in a `main` of
//! ours, if the first includes the wrapper. `prints: TEXT` in a comment is a line of the output.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::native::{output, program, scratch};

fn pages() -> impl Iterator<Item = PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [checkout.to_owned(), checkout.join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

fn as_one_program(blocks: &[&str]) -> String {
    let (mut includes, mut body) = (String::new(), String::new());
    for block in blocks {
        for line in block.split_inclusive('\n') {
            *(if line.starts_with("#include") { &mut includes } else { &mut body }) += line;
        }
        // A scope for each block lets it use earlier names, or declare them afresh.
        body += "{ using namespace plumbray;\n";
    }
    format!("{includes}int main() {{\n{body}{}}}\n", "}".repeat(blocks.len()))
}

fn programs(page: &str, language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    let blocks = page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap());
    let (whole, pieces): (Vec<_>, Vec<_>) = blocks.partition(|block| block.contains("int main("));
    let carried_on = pieces.first().is_some_and(|block| block.contains("plumbray.hpp"));
    whole.into_iter().map(String::from).chain(carried_on.then(|| as_one_program(&pieces))).collect()
}

#[test]
fn the_code_on_every_page_runs() {
    let mut lines_checked = 0;
    for page in pages() {
        let (name, text) = (page.file_stem().unwrap().display(), fs::read_to_string(&page).unwrap());
        for (language, standard) in [("c", "c99"), ("cpp", "c++17")] {
            for (number, code) in programs(&text, language).into_iter().enumerate() {
                let source = scratch(&format!("{name}-{number}.{language}"));
                fs::write(&source, &code).unwrap();
                let printed = output(&mut Command::new(program(source.to_str().unwrap(), standard)));
                let promised = code.lines().filter_map(|line| line.split_once(" prints: "));
                let promised: Vec<_> = promised.map(|(_, text)| text.trim_end_matches(" */")).collect();
                if !promised.is_empty() {
                    assert_eq!(printed.lines().collect::<Vec<_>>(), promised, "{}", page.display());
                }
                lines_checked += promised.len();
            }
        }
    }
    assert!(lines_checked > 5, "the pages were misread");
}
