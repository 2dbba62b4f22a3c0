//! `solutions/<expected>/`.

use crate::program::{jury_solution, outputs, with_included};
use toml::Spanned;

use crate::formats::problem_toml::ProblemKeys;
use crate::input::files::paths_in;
use crate::input::names::{extension_of, folder_name, shown, suggestion};
use crate::input::toml_file::TomlFile;
use crate::input::{LoadError, Warn};
use crate::language::{is_build_product, is_header};
use crate::model::Verdict::{self, *};
use crate::model::{Expectation, Languages, Problem, Solution};

const PARTIAL: &str = "partially_accepted";

/// For each folder, the verdicts of which some case must get one.
#[rustfmt::skip]
const FOLDERS: [(&str, &[Verdict]); 9] = [
    ("accepted", &[]),
    (PARTIAL, &[]),
    ("wrong_answer", &[WrongAnswer]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RuntimeError, MemoryLimit]),
    ("memory_limit_exceeded", &[MemoryLimit]),
    ("output_limit_exceeded", &[OutputLimit]),
    ("compile_error", &[CompileError]),
    ("rejected", &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]),
];

pub fn solutions(
    problem: &Problem,
    keys: &ProblemKeys,
    file: &TomlFile,
    languages: &Languages,
    warn: Warn,
) -> Result<Vec<Solution>, LoadError> {
    let mut folders = Vec::new();
    for folder in paths_in(&problem.dir.join("solutions"))? {
        let name = folder_name(&folder);
        let known = FOLDERS
            .iter()
            .position(|(known, _)| name.eq_ignore_ascii_case(known));
        match known {
            Some(rank) if folder.is_dir() => folders.push((rank, name, folder)),
            _ if extension_of(&folder) == "md" => {}
            _ => warn(format!(
                "solutions/{} is not a folder named after a verdict; {}",
                shown(&name),
                suggestion(&name, FOLDERS.map(|(known, _)| known))
            )),
        }
    }
    folders.sort();
    let mut solutions = Vec::new();
    for (rank, name, folder) in folders {
        let (required, is_partial) = (FOLDERS[rank].1, FOLDERS[rank].0 == PARTIAL);
        for path in paths_in(&folder)? {
            if is_build_product(&path) || is_header(&path) || extension_of(&path) == "md" {
                continue;
            }
            solutions.push(Solution {
                name: format!("{name}/{}", folder_name(&path)),
                program: outputs(&path, problem)
                    .map_or_else(|| jury_solution(&path, problem, languages), Ok)
                    .map(|program| with_included(program, &problem.id, &problem.language_policy)),
                expectations: vec![if is_partial {
                    partial()
                } else {
                    expectation(required)
                }],
                must_be_in_time: required.is_empty() && !is_partial,
                must_be_too_slow: required == [TimeLimit],
            });
        }
    }
    for (name, own) in &keys.solutions {
        let names: Vec<String> = solutions.iter().map(|it| it.name.clone()).collect();
        let Some(solution) = solutions.iter_mut().find(|it| it.name == *name.get_ref()) else {
            let advice = suggestion(name.get_ref(), names.iter().map(String::as_str));
            return Err(file.error(name, format!("there is no solutions/{name}; {advice}")));
        };
        let mut groups = problem.scoring.names();
        // Unit tests are not listed yet, so only the stated groups are known.
        groups.extend(
            keys.groups
                .keys()
                .map(|it| it.get_ref().as_str())
                .filter(|_| problem.cases.is_empty()),
        );
        if let Some(unknown) = own
            .groups
            .iter()
            .find(|it| !groups.contains(&it.get_ref().as_str()))
        {
            let advice = suggestion(unknown.get_ref(), groups);
            return Err(file.error(unknown, format!("unknown group `{unknown}`; {advice}")));
        }
        solution.expectations.push(Expectation {
            passed_groups: Some(own.groups.iter().map(Spanned::to_string).collect()),
            ..Expectation::default()
        });
    }
    Ok(solutions)
}

fn partial() -> Expectation {
    Expectation {
        short_of_full_score: true,
        ..Expectation::default()
    }
}

fn expectation(required: &[Verdict]) -> Expectation {
    // What does not compile has no cases to speak of.
    if required == [CompileError] {
        return Expectation {
            overall: required.to_vec(),
            ..Expectation::default()
        };
    }
    Expectation {
        permitted: [&[Accepted], required].concat(),
        required: required.to_vec(),
        ..Expectation::default()
    }
}
