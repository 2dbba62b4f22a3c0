//! The settings files of a kit. Comments are dropped with the rest, since they may tell too much.

use std::path::Path;

use toml::{Table, Value, toml};

use crate::error::{Error, Result};
use crate::input::toml_file::TomlFile;
use crate::model::{Checker, Comparison, Framework, Problem, TaskType, TimeLimit};
use crate::store::TestCase;

/// Those that are about marks or about the jury's own programs, and not about running a program.
const JURY_KEYS: [&str; 10] = [
    "groups",
    "solutions",
    "validator",
    "points",
    "scoring",
    "rubric",
    "opens",
    "deadline",
    "late",
    "reveal_tests",
];

pub fn of_contest(root: &Path) -> Result<Table> {
    let mut keys = read(root, "judge.toml")?;
    keys.retain(|key, _| ["title", "defaults", "compiler", "languages"].contains(&key));
    if let Some(Value::Table(defaults)) = keys.get_mut("defaults") {
        defaults.retain(|key, _| !JURY_KEYS.contains(&key));
    }
    Ok(keys)
}

pub fn is_native(problem: &Problem) -> bool {
    problem.dir.join("problem.toml").exists() || !crate::formats::is_problem(&problem.dir)
}

pub fn of_problem(problem: &Problem, cases: &[&TestCase]) -> Result<Table> {
    if !is_native(problem) {
        return translated(problem, cases);
    }
    let mut keys = read(&problem.dir, "problem.toml")?;
    keys.retain(|key, _| !JURY_KEYS.contains(&key));
    // The cases are written as they were read, and must not be changed a second time.
    keys.insert("binary".into(), true.into());
    keys.insert("reveal_tests".into(), true.into());
    for (table, key) in [
        ("checker", "program"),
        ("interactor", "program"),
        ("unit_tests", "points"),
        ("unit_tests", "public"),
    ] {
        if let Some(Value::Table(table)) = keys.get_mut(table) {
            table.remove(key);
        }
    }
    // A command may report its tests only with a solution, and the kit has none.
    if let (TaskType::UnitTests(Framework::Command), Some(Value::Table(own))) =
        (&problem.task, keys.get_mut("unit_tests"))
    {
        let names = cases.iter().map(|it| (it.name.to_string(), Value::from(1)));
        own.insert("points".into(), Table::from_iter(names).into());
    }
    Ok(keys)
}

/// The same problem in the judge's own format, as far as that can say it.
fn translated(problem: &Problem, cases: &[&TestCase]) -> Result<Table> {
    let id = &problem.id;
    let refuse = |what: &str| Err(Error::Input(format!("{id}: a kit cannot hold {what}")));
    let TimeLimit::Stated(time) = problem.limits.time else {
        return refuse("a problem without a time limit: write its seconds to .timelimit");
    };
    let has_flags = cases.iter().any(|it| !it.checker_args.is_empty());
    if problem.checkers.len() > 1 || (has_flags && !problem.compares()) {
        return refuse("several checkers, or a checker's flags");
    }
    let (title, seconds) = (problem.title.clone(), time.as_secs_f64());
    let mebibytes = problem.limits.memory.as_mib();
    let mut keys =
        toml! { title = title time_limit = seconds memory_limit = mebibytes binary = true };
    let protocol = |it: &Checker| {
        let name = format!("{:?}", it.protocol).to_lowercase();
        Value::from(toml! { protocol = name })
    };
    let mut add = |key: &str, value: Value| keys.insert(key.into(), value);
    if let Some(checker) = problem.checkers.first() {
        add("checker", protocol(checker));
    }
    match &problem.task {
        TaskType::Batch | TaskType::UnitTests(_) => None,
        TaskType::OutputOnly => add("type", "output-only".into()),
        TaskType::Interactive(interactor) => add("interactor", protocol(interactor)),
        TaskType::MultiPass { passes, interactor } => {
            interactor
                .as_ref()
                .and_then(|it| add("interactor", protocol(it)));
            add("passes", (*passes).into())
        }
        &TaskType::Communication {
            processes, fifos, ..
        } => add(
            "manager",
            toml! { processes = processes fifos = fifos }.into(),
        ),
        TaskType::Files { input, output } => {
            let names = [("input", input), ("output", output)].into_iter();
            let names =
                names.filter_map(|(key, name)| Some((key.into(), name.as_ref()?.to_str()?.into())));
            add("io", Table::from_iter(names).into())
        }
    };
    if problem.compares() {
        let mut compare = toml! { mode = "tokens" };
        if let Comparison::Tokens(rules) = cases[0].comparison {
            compare.insert("ignore_case".into(), rules.ignore_ascii_case.into());
            let bounds = rules
                .tolerance
                .iter()
                .flat_map(|it| [it.absolute, it.relative]);
            if let Some(bound) = bounds.flatten().reduce(f64::max) {
                compare.extend(toml! { mode = "float" tolerance = (bound.min(0.5)) });
            }
        }
        add("compare", compare.into());
    }
    Ok(keys)
}

fn read(dir: &Path, name: &str) -> Result<Table> {
    let table = TomlFile::read(dir, name).and_then(|file| file.parse());
    table.map_err(|error| Error::Input(error.to_string()))
}
