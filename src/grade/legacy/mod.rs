//! Recognises the results of rules versions 1 and 2, whose fingerprints had other forms.
//!
//! Nothing else in their files shows that an answer, a checker or a compiler flag has been edited
//! since, so without this they would all be pending or pass unchecked. No later version needs a place
//! here. The settings are read from the files, so that today's types are free to change.

mod reading;
mod rules_1;
mod unit_tests;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use toml::{Table, Value};

use super::Fingerprints;
use crate::input::toml_file::TomlFile;
use crate::judge::PreparedProblem;
use crate::language::canonical_id;
use crate::model::{
    Contest, InvalidSubmission, Problem, ProblemSummary, Program, ProgramKind, Submission,
};
use crate::store::keys;

/// `None` for a version that has today's fingerprints. `problems` are not prepared yet.
///
/// The first has the submissions as they are read today, the second as they were read then. A result
/// with either was made from the same files.
pub fn legacy_fingerprints<'a>(
    rules: u32,
    today: &Contest,
    problems: &[PreparedProblem],
    stored: &[&ProblemSummary],
    submissions: &[&'a Submission],
) -> Option<[Fingerprints<'a>; 2]> {
    let root = &today.root;
    if rules > 2 {
        return None;
    }
    let read = |dir: &Path, name| TomlFile::read(dir, name).ok()?.parse::<Table>().ok();
    let contest = read(root, "judge.toml")?;
    let with_tests = |it: &PreparedProblem| {
        let summary = stored
            .iter()
            .find(|old| old.id == it.problem.id && !old.unit_tests)?;
        unit_tests::problem(it.problem, summary)
    };
    let with_tests = Vec::from_iter(problems.iter().filter_map(with_tests));
    let with_tests = Vec::from_iter(with_tests.iter().flat_map(PreparedProblem::read));
    let problems = Vec::from_iter(problems.iter().map(|it| {
        let old = with_tests
            .iter()
            .find(|old| old.problem.id == it.problem.id);
        old.unwrap_or(it)
    }));
    let mut settings = HashMap::new();
    for PreparedProblem { problem, .. } in &problems {
        let own = read(&problem.dir, "problem.toml")?;
        settings.insert(
            &*problem.id,
            Settings {
                problem,
                contest: &contest,
                own,
            },
        );
    }
    let built_in = rules_1::languages();
    let program = |settings: &Settings, program: &Program, is_solution| {
        let id = program.kind.language_id();
        let of_problem = settings.of_problem(id, is_solution);
        // A lone source was given the extension of its variant.
        let mut program = program.clone();
        if let (ProgramKind::Source(language), [file]) = (&program.kind, &mut program.files[..])
            && let (Some(_), Some(extension)) = (&language.variant, language.extensions.first())
        {
            file.name.set_extension(extension);
            program.entry = program.entry.and(file.name.to_str().map(str::to_owned));
        }
        let program = &program;
        if rules == 2 {
            let text = language_table(&contest, id).map(Value::to_string);
            let (text, contents) = (
                text.unwrap_or_default() + &of_problem,
                unit_tests::contents(program).ok()?,
            );
            Some(keys::rules_2_program_fingerprint(program, &text, &contents))
        } else if of_problem.is_empty() {
            rules_1::program(program, &built_in, &contest, root)
        } else {
            None
        }
    };
    let problem = |prepared: &PreparedProblem| {
        let problem = &reading::problem(prepared.problem, &contest);
        let jury = problem.jury_programs().map(|it| {
            let is_solution = problem
                .reference
                .as_ref()
                .is_some_and(|own| std::ptr::eq(own, it));
            let built = (rules == 1).then(|| rules_1::as_it_was_built(it, problem));
            program(
                &settings[&*problem.id],
                built.as_ref().unwrap_or(it),
                is_solution,
            )
        });
        // Prompts were a setting of Python alone.
        let mut cases = prepared.cases.clone();
        cases.iter_mut().for_each(|it| it.ignores_prompts = false);
        let fingerprint = jury.collect::<Option<Vec<_>>>().map(|jury| match rules {
            2 => keys::problem_fingerprint(problem, &cases, &jury),
            _ => rules_1::problem(problem, &prepared.cases, &jury),
        });
        (problem.id.clone(), fingerprint.unwrap_or_default())
    };
    let submission = |it: &Submission, own: &Result<Program, InvalidSubmission>| {
        let own = own
            .as_ref()
            .map(|own| program(&settings[&*it.problem], own, true));
        match rules {
            2 => keys::submission_fingerprint(&it.problem, &it.path, own),
            _ => rules_1::submission(it, own),
        }
    };
    let problems: BTreeMap<_, _> = problems.into_iter().map(problem).collect();
    Some([
        Fingerprints::with(problems.clone(), submissions, |it| {
            submission(it, &it.program)
        }),
        Fingerprints::with(problems, submissions, |it| {
            let problem = settings[&*it.problem].problem;
            submission(it, &reading::program(it, problem, today, &contest))
        }),
    ])
}

/// `judge.toml`, and a problem's `problem.toml`.
struct Settings<'a> {
    problem: &'a Problem,
    contest: &'a Table,
    own: Table,
}

impl Settings<'_> {
    /// What the problem changes about a language, in the words of rules version 2.
    fn of_problem(&self, id: &str, is_solution: bool) -> String {
        let mut text = language_table(&self.own, id).map_or(String::new(), Value::to_string);
        // Packages and unit tests have no such folder, and take none of these settings.
        if !is_solution || !self.problem.dir.join("tests").is_dir() {
            return text;
        }
        let get = |table: &str, key: &str| {
            let own = self.own.get(table).and_then(|it| it.get(key));
            own.or_else(|| self.contest.get("defaults")?.get(table)?.get(key))
        };
        let is_on = |table, key| get(table, key).and_then(Value::as_bool) == Some(true);
        let [system, program] = ["system", "program"].map(|it| get("build", it)?.as_str());
        if let (Some(system @ "make"), "c" | "cpp") | (Some(system @ "cargo"), "rust") =
            (system, id)
        {
            let program = program.map_or(&*self.problem.id, |it| it.trim_start_matches("./"));
            text += &format!("\n{system} = {program:?}");
        }
        match id {
            "c" | "cpp" if is_on("build", "sanitize") => text + "\nsanitize = true",
            "python" if is_on("compare", "ignore_prompts") => text + "\nignore_prompts = true",
            _ => text,
        }
    }
}

fn language_table<'a>(file: &'a Table, id: &str) -> Option<&'a Value> {
    let mut tables = file.get("languages")?.as_table()?.iter();
    Some(tables.find(|it| canonical_id(it.0) == id)?.1)
}
