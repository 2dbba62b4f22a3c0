//! The outputs that are handed in for an output-only task.

use std::collections::HashMap;
use std::path::Path;

use super::files::{LinkPolicy, invalid, list_files};
use crate::input::names::{extension_of, folded, shown, text_of};
use crate::model::{InvalidSubmission, Problem, Program, ProgramFile, ProgramKind, TaskType};

/// For one of the jury's solutions, which may also be a program that makes the outputs.
pub fn outputs(path: &Path, problem: &Problem) -> Option<Program> {
    let is_wanted = matches!(problem.task, TaskType::OutputOnly) && path.is_dir();
    is_wanted.then(|| read_outputs(path, LinkPolicy::Anywhere, problem).ok())?
}

/// A file is the output of the case that it is named after, with or without that case's folders.
pub(super) fn read_outputs(
    path: &Path,
    links: LinkPolicy,
    problem: &Problem,
) -> Result<Program, InvalidSubmission> {
    let mut cases: HashMap<String, Vec<&str>> = HashMap::new();
    for case in &problem.cases {
        let tails = case
            .name
            .match_indices('/')
            .map(|it| &case.name[it.0 + 1..]);
        for name in tails.chain([&*case.name]) {
            cases.entry(folded(name)).or_default().push(&case.name);
        }
    }
    let mut found: HashMap<&str, ProgramFile> = HashMap::new();
    for file in list_files(path, links)? {
        let is_input = (file.name.iter()).any(|it| {
            ["in", "input", "inputs"]
                .iter()
                .any(|word| it.eq_ignore_ascii_case(word))
        });
        if is_input || !["out", "ans", "txt", ""].contains(&&*extension_of(&file.name)) {
            continue;
        }
        let stem = folded(&text_of(file.name.with_extension("")));
        // CMS calls the output of case 003 `output_003.txt` or `output3.txt`, and an archive may add a folder.
        let last = stem.rsplit('/').next().unwrap_or_default();
        let number = last.trim_start_matches("output").trim_start_matches('_');
        let padded = format!("{number:0>3}");
        let names = [
            &*stem,
            last,
            number,
            if number.is_empty() { "" } else { &padded },
        ];
        let case = match (
            names
                .iter()
                .find_map(|it| cases.get(*it))
                .map(Vec::as_slice),
            &problem.cases[..],
        ) {
            (Some([case]), _) => *case,
            (Some(several), _) => match several.iter().find(|it| folded(it) == stem) {
                Some(exact) => *exact,
                None => {
                    return Err(invalid(format!(
                        "{} could be the output of {}: put it in its case's folder",
                        shown(&file.name),
                        several.join(" or ")
                    )));
                }
            },
            (None, [only]) if path.is_file() => &*only.name,
            (None, _) => continue,
        };
        let name = shown(&file.name);
        if let Some(other) = found.insert(case, file) {
            return Err(invalid(format!(
                "{} and {name} are both outputs of case {case}: keep one of them",
                shown(&other.name)
            )));
        }
    }
    if found.is_empty() {
        let example = problem.cases.last().map_or("", |case| &case.name);
        return Err(invalid(format!(
            "this task takes outputs, not a program: hand in a folder with files such as {example}.out"
        )));
    }
    let renamed = |(case, file): (&str, ProgramFile)| ProgramFile {
        name: format!("{case}.out").into(),
        ..file
    };
    let mut files: Vec<_> = found.into_iter().map(renamed).collect();
    files.sort_by_key(|file| file.name.clone());
    Ok(Program {
        path: path.to_owned(),
        kind: ProgramKind::Outputs,
        files,
        entry: None,
        may_stand_alone: false,
        data_beside: Vec::new(),
        name: None,
        left_out: Vec::new(),
    })
}
