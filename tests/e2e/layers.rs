//! Holds the source to the structure that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;
use walkdir::WalkDir;

/// From the top. A folder may import only from later rows.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["watch"],
    &["cluster", "lms"],
    &["grade", "verify", "kit", "similar"],
    &["stress"],
    &["judge", "report"],
    &["diagnose"],
    &["build", "check", "score", "contest"],
    &["formats"],
    &["program"],
    &["unit_tests"],
    &["run"],
    &["language"],
    &["store", "input"],
    &["sandbox"],
    &["model", "text", "error"],
];

/// Each file's text without its tests and comments, by module path, such as `run::pool`.
fn modules() -> BTreeMap<String, String> {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let files = WalkDir::new(root)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let module = |path: std::path::PathBuf| {
        let name = path
            .strip_prefix(root)
            .ok()?
            .to_str()?
            .strip_suffix(".rs")?;
        let is_test = name.contains("/tests") || name.ends_with("fixture");
        if is_test || ["lib", "main"].contains(&name) {
            return None;
        }
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code: Vec<&str> = code
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        Some((
            name.trim_end_matches("/mod").replace('/', "::"),
            code.join("\n"),
        ))
    };
    files.filter_map(module).collect()
}

/// The full paths that a `use` tree names: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn flatten(tree: &str) -> Vec<String> {
    let Some((prefix, list)) = tree.split_once('{') else {
        let path = tree.split(" as ").next().unwrap().trim();
        return Vec::from_iter((!path.is_empty()).then(|| path.to_owned()));
    };
    let mut depth = 0;
    let at_top_comma = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let items = list
        .trim_end()
        .strip_suffix('}')
        .unwrap()
        .split(at_top_comma);
    items
        .flat_map(flatten)
        .map(|item| format!("{}{item}", prefix.trim()))
        .collect()
}

/// The paths that a module imports or spells out, each from the crate's root.
fn imports(module: &str, code: &str) -> Vec<String> {
    let pattern =
        Regex::new(r"\buse (\w+::[^;]*);|\b((?:crate|super)(?:::[a-zA-Z_0-9]+)+)").unwrap();
    let trees = pattern
        .captures_iter(code)
        .flat_map(|found| flatten(found.get(1).or(found.get(2)).unwrap().as_str()));
    let absolute = |path: String| {
        let mut parts: Vec<&str> = module.split("::").collect();
        for part in path.split("::") {
            match part {
                "crate" => parts.clear(),
                "super" => _ = parts.pop(),
                "self" => {}
                name => parts.push(name),
            }
        }
        parts.join("::")
    };
    trees.map(absolute).collect()
}

/// For each module, those that define what it imports. A re-export is followed, and is no import.
fn graph(modules: &BTreeMap<String, String>) -> BTreeMap<&str, BTreeSet<&str>> {
    let (reexport, item) = (
        Regex::new(r"(?m)^pub(\(\w+\))? use [^;]*;").unwrap(),
        Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type|fn|const|static) (\w+)")
            .unwrap(),
    );
    let mut defined = BTreeMap::new();
    for (module, code) in modules {
        for found in item.captures_iter(code) {
            defined.insert(format!("{module}::{}", &found[1]), module.as_str());
        }
    }
    let resolve = |path: &str| {
        let mut prefixes = path
            .match_indices("::")
            .map(|it| &path[..it.0])
            .chain([path])
            .collect::<Vec<_>>()
            .into_iter();
        let (module, _) = prefixes
            .rfind(|it| modules.contains_key(*it))
            .and_then(|it| modules.get_key_value(it))?;
        let Some(name) = path[module.len()..].split("::").nth(1) else {
            return Some(module.as_str());
        };
        let own = defined.get(&format!("{module}::{name}"));
        let beneath = || {
            defined.iter().find(|it| {
                it.0.starts_with(&format!("{module}::")) && it.0.ends_with(&format!("::{name}"))
            })
        };
        own.or_else(|| beneath().map(|it| it.1)).copied()
    };
    let edges = |(module, code): (&String, &String)| {
        let paths = imports(module, &reexport.replace_all(code, ""));
        paths
            .iter()
            .filter_map(|path| resolve(path))
            .filter(|it| it != module)
            .collect()
    };
    modules
        .iter()
        .map(|entry| (entry.0.as_str(), edges(entry)))
        .collect()
}

/// The modules that are on a cycle, or between two.
fn cyclic<'a>(
    mut graph: BTreeMap<&'a str, BTreeSet<&'a str>>,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    loop {
        let imported: BTreeSet<&str> = graph.values().flatten().copied().collect();
        let kept: BTreeSet<&str> = (graph.iter())
            .filter(|it| !it.1.is_empty() && imported.contains(it.0))
            .map(|it| *it.0)
            .collect();
        if kept.len() == graph.len() {
            return graph;
        }
        graph.retain(|module, edges| {
            edges.retain(|it| kept.contains(it));
            kept.contains(module)
        });
    }
}

/// The same imports, where a folder counts as one module to whatever lies beside it.
fn between_siblings<'a>(
    graph: &BTreeMap<&'a str, BTreeSet<&'a str>>,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut siblings: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (&module, imports) in graph {
        for &imported in imports {
            let parts = module.split("::").zip(imported.split("::"));
            let depth = parts.take_while(|(own, other)| own == other).count();
            let [from, to] = [module, imported].map(|path| {
                let end = path.match_indices("::").nth(depth);
                &path[..end.map_or(path.len(), |it| it.0)]
            });
            // A folder's own `mod.rs` is no sibling of its files.
            if from.matches("::").count() == to.matches("::").count() {
                siblings.entry(from).or_default().insert(to);
            }
        }
    }
    siblings
}

#[test]
fn a_cycle_through_two_files_of_a_folder_is_found() {
    let graph = [("a::b::c", ["a::d"].into()), ("a::d", ["a::b::e"].into())].into();
    assert!(
        cyclic(between_siblings(&graph))
            .into_keys()
            .eq(["a::b", "a::d"])
    );
    assert_eq!(cyclic(graph), BTreeMap::new());
}

#[test]
fn a_cycle_through_a_reexport_is_found() {
    let modules = [
        ("a", "pub use b::B;\npub use c::C;"),
        ("a::b", "use super::{C, d::{self, f}};\npub struct B;"),
        ("a::c", "pub struct C(crate::a::B);"),
        ("a::d", "pub fn f() {}"),
    ];
    let modules = modules
        .map(|(name, code)| (name.to_owned(), code.to_owned()))
        .into();
    assert_eq!(graph(&modules)["a::b"], ["a::c", "a::d"].into());
    assert!(cyclic(graph(&modules)).into_keys().eq(["a::b", "a::c"]));
}

#[test]
fn imports_run_one_way_and_never_in_a_circle() {
    let modules = modules();
    let graph = graph(&modules);
    let folder = |module: &str| module.split("::").next().unwrap().to_owned();
    let layer = |module| {
        let row = LAYERS
            .iter()
            .position(|row| row.contains(&&*folder(module)));
        row.unwrap_or_else(|| panic!("{module} has no layer"))
    };
    for (module, imports) in &graph {
        for imported in imports {
            let is_allowed = folder(imported) == folder(module) || layer(imported) > layer(module);
            assert!(is_allowed, "{module} imports {imported}");
        }
    }
    assert_eq!(cyclic(between_siblings(&graph)), BTreeMap::new());
    assert_eq!(cyclic(graph), BTreeMap::new());
}

/// The ids and extensions in the built-in tables, and those of headers and archives of classes.
fn names_of_languages() -> BTreeSet<String> {
    let mut names = BTreeSet::from(["h", "hpp", "jar"].map(String::from));
    for entry in WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/language")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|it| it == "toml") {
            let tables: toml::Table = fs::read_to_string(path).unwrap().parse().unwrap();
            let languages = tables.get("languages").and_then(|it| it.as_table());
            for (id, keys) in languages.into_iter().flatten() {
                let extensions = keys["extensions"].as_array().unwrap().iter();
                names.extend(extensions.map(|it| it.as_str().unwrap().to_owned()));
                names.insert(id.clone());
            }
        }
    }
    names
}

#[test]
fn only_the_language_folder_knows_a_language_or_parses_a_source() {
    let names = names_of_languages();
    assert!(names.contains("python") && names.contains("hs"));
    let names = Vec::from_iter(names.iter().map(|it| regex::escape(it))).join("|");
    // An id or an extension by itself, or a comparison of a language's id with any text.
    let forbidden = format!(r#""\.?(?:{names})"|language(?:\.id|_id\(\)) *[=!]= *"|tree_sitter"#);
    let forbidden = Regex::new(&forbidden).unwrap();
    let mut found = Vec::new();
    for (module, code) in modules() {
        // The fingerprints of old releases are fixed for good, and so are the names in /etc.
        let may_name = ["language", "grade::legacy", "sandbox::linux::readable"];
        if !may_name.iter().any(|it| module.starts_with(it)) {
            // An hour is `h` too, and C is also a calling convention.
            let is_other = |line: &str| line.contains("3600") || line.contains("extern ");
            let lines = code
                .lines()
                .filter(|it| forbidden.is_match(it) && !is_other(it));
            found.extend(lines.map(|it| format!("{module}: {}", it.trim())));
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn no_type_has_methods_in_more_than_three_files() {
    let block = Regex::new(r"(?m)^impl(?:<.*?>)? (\w+)(?:<.*>)? \{").unwrap();
    let mut files: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, code) in modules() {
        for found in block.captures_iter(&code) {
            files
                .entry(found[1].to_owned())
                .or_default()
                .insert(module.clone());
        }
    }
    assert!(files.contains_key("Session"));
    files.retain(|_, files| files.len() > 3);
    assert_eq!(files, BTreeMap::new());
}
