//! No files or folders of one folder of `src/` import each other in a cycle. A `mod.rs` counts as a sibling of
//! its children, and a re-exported name as an import from the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The segments of a path. A module's start at the crate root.
type Segments = Vec<String>;

/// For each module, the paths that its file names.
type Modules = BTreeMap<Segments, Vec<Segments>>;

type Graph = BTreeMap<Segments, BTreeSet<Segments>>;

fn read_folder(folder: &Path, module: &[String], modules: &mut Modules) {
    for entry in fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = if name == "mod" || name == "lib" { module.to_vec() } else { [module, &[name]].concat() };
        if file.is_dir() {
            read_folder(&file, &own, modules);
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            modules.insert(own, paths_in(&fs::read_to_string(file).unwrap()));
        }
    }
}

/// Every path of two or more segments outside comments, with `a::{b, c}` expanded.
fn paths_in(source: &str) -> Vec<Segments> {
    let code = source.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join(" ");
    // The paths in a macro are its caller's imports, and those in a visibility are no imports at all.
    let code = code.replace("$crate", "caller").replace("pub(in crate", "pub(in scope");
    let (mut paths, mut path, mut prefixes) = (Vec::new(), Segments::new(), Vec::<Segments>::new());
    for token in code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let (word, end) = token.split_at(token.char_indices().last().unwrap().0);
        path.extend((!word.is_empty()).then(|| word.to_owned()));
        match end {
            ":" => continue,
            "{" if word.is_empty() => prefixes.push(path.clone()),
            "{" => prefixes.push(Vec::new()),
            _ if path.len() > 1 && (!word.is_empty() || end == "*") => paths.push(path),
            _ => {}
        }
        prefixes.pop_if(|_| end == "}");
        path = prefixes.last().cloned().unwrap_or_default();
    }
    paths
}

/// The module that defines what `path` names in `from`. None if the path does not start at one of our modules.
fn resolve(modules: &Modules, from: &[String], path: &[String]) -> Option<Segments> {
    let mut module = from.to_vec();
    for (at, name) in path.iter().enumerate() {
        let child = [&module[..], &path[at..=at]].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            "self" => {}
            _ if modules.contains_key(&child) => module = child,
            _ if at == 0 => return None,
            _ if module == from => break,
            _ => {
                let mut imports = modules[&module].iter().filter(|import| import.last() == Some(name));
                return imports.find_map(|import| resolve(modules, &module, import)).or(Some(module));
            }
        }
    }
    Some(module)
}

/// Links the two siblings that each import runs between.
fn sibling_graph(modules: &Modules) -> Graph {
    let mut graph = Graph::new();
    for (from, paths) in modules {
        for to in paths.iter().filter_map(|path| resolve(modules, from, path)).filter(|to| to != from) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            // A `mod.rs` gets a name of its own, apart from its folder's.
            let sibling = |module: &[String]| {
                [&module[..shared], &[module.get(shared).map_or("mod", String::as_str).to_owned()]].concat()
            };
            graph.entry(sibling(from)).or_default().insert(sibling(&to));
        }
    }
    graph
}

/// The shortest cycle through `start`, among the nodes that sort after it, so that each is reported once.
fn cycle_from(graph: &Graph, start: &Segments) -> Option<String> {
    let (mut trails, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(trail) = trails.pop_front() {
        for next in graph.get(trail[trail.len() - 1]).into_iter().flatten() {
            let longer = [&trail[..], &[next]].concat();
            if next == start {
                return Some(longer.iter().map(|node| node.join("/")).collect::<Vec<_>>().join(" -> "));
            } else if next > start && seen.insert(next) {
                trails.push_back(longer);
            }
        }
    }
    None
}

#[test]
fn siblings_import_each_other_one_way() {
    let mut modules = Modules::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../src"), &[], &mut modules);
    let graph = sibling_graph(&modules);
    assert!(!graph.is_empty(), "no imports were found");

    let cycles: Vec<_> = graph.keys().filter_map(|start| cycle_from(&graph, start)).collect();
    assert!(cycles.is_empty(), "import cycles in src/:\n{}", cycles.join("\n"));
}
