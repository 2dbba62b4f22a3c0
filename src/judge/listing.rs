//! Has a framework list a problem's unit tests. It runs with the reference or a stand-in, and never
//! with a submission.

use std::time::Duration;

use super::{Candidate, Session};
use crate::build::{BuildError, Source};
use crate::error::{Error, Result};
use crate::model::{
    Language, Problem, RunLimits, TEST_RUNNER_FOLDER, TestList, TestRunner, TimeLimit,
};
use crate::program::{self, tests_alone};
use crate::run::{Attempt, Collect, Executable, Input, Reservation, Role, Run};
use crate::sandbox::File;
use crate::unit_tests::{Adapter, Listing, Skeleton, adapter};

/// A framework may run all of its tests for the list. It gets at least this long.
const LISTING_TIME: Duration = Duration::from_secs(60);
/// How often a stand-in is compiled before the judge asks for a reference.
const MOST_TRIES: usize = 20;

/// The problem with its tests as cases. `None` if it has its cases already.
pub fn listed<'a>(
    session: &Session,
    problem: &'a Problem,
    warnings: &mut Vec<String>,
) -> Result<Option<&'a Problem>> {
    let Some(runner) =
        (problem.language_policy.test_runner.as_ref()).filter(|it| it.list.is_none())
    else {
        return Ok(None);
    };
    if runner.listed.get().is_none() {
        let (list, mut listed) = (list(session, problem, runner)?, problem.clone());
        warnings.extend((runner.case_rules.add_cases(&mut listed, list)).map_err(Error::Input)?);
        _ = runner.listed.set(Box::new(listed));
    }
    Ok(runner.listed.get().map(|it| &**it))
}

fn list(session: &Session, problem: &Problem, runner: &TestRunner) -> Result<TestList> {
    let (adapter, jury) = (
        adapter(runner.framework),
        problem.language_policy.included_for(&runner.language),
    );
    let skeleton = adapter.skeleton().filter(|_| problem.reference.is_none());
    let empty = skeleton.map_or(Vec::new(), |it| (it.files)(jury, &runner.language));
    let alone = tests_alone(problem, empty).expect("it has unit tests");
    let program = problem.reference.as_ref().unwrap_or(&alone);
    if program.language().is_none_or(|it| *it != runner.language) {
        let (path, id) = (program.path.display(), &runner.language.id);
        return Err(Error::Input(format!(
            "{path}: these tests need a reference in {id}"
        )));
    }
    let source = (Candidate::solution(session, problem, program).source)
        .map_err(|it| it.of_jury(program))?;
    let time = match problem.limits.time {
        TimeLimit::Stated(limit) => limit,
        TimeLimit::Inferred => LISTING_TIME,
    };
    let limits = RunLimits::new(time, &problem.limits, &source.runtime);
    let key = source.program_key().test_list(limits, session.pool.sandbox);
    if let Some(known) = session.store.get(key)? {
        return Ok(known);
    }
    let unlisted = |cause| {
        let dir = problem.dir.join("unit");
        Error::Input(format!(
            "{}: the tests cannot be listed: {cause}",
            dir.display()
        ))
    };
    let built = match skeleton {
        Some(skeleton) => build_skeleton(session, source, skeleton, adapter, &runner.language)
            .map_err(|error| match error.cause() {
                Ok(said) => unlisted(format!(
                    "with no submission they do not compile, so add a reference.\n{said}"
                )),
                Err(error) => error,
            }),
        None => session
            .builder
            .load(source)
            .map_err(|it| it.of_jury(program)),
    };
    let limits = RunLimits {
        time: LISTING_TIME.max(10 * limits.time),
        ..limits
    };
    let run = Run {
        program: &built?,
        role: Role::Submission,
        args: Vec::new(),
        stdin: Input::EMPTY,
        files: Vec::new(),
        read_only: false,
        collect: Collect::Nothing,
        limits: limits.for_sandbox(problem.limits.jury.output, Attempt::Final),
        stated_memory: limits.stated_memory,
    };
    let listing = Listing {
        has_reference: problem.reference.is_some(),
        run_disabled: runner.run_disabled,
        jury,
    };
    let list = (session.pool).with_worker(Reservation::Memory(limits.memory), |worker| {
        adapter.list(worker, &run, &listing)
    });
    let list = list.map_err(|error| match error {
        Error::Input(cause) if problem.reference.is_none() && !cause.contains("reference") => {
            unlisted(format!(
                "{cause}\nIf they need the submission for that, add a reference"
            ))
        }
        Error::Input(cause) => unlisted(cause),
        other => other,
    })?;
    session.store.put(key, &list);
    Ok(list)
}

/// Empties the tests, and then whatever the compiler rejects, until it rejects nothing.
fn build_skeleton(
    session: &Session,
    mut source: Source,
    skeleton: &Skeleton,
    adapter: &dyn Adapter,
    language: &Language,
) -> Result<Executable, BuildError> {
    let change = |source: &Source, edit: &dyn Fn(&File, &crate::language::Outline) -> Vec<u8>| {
        let mut files = source.files.clone();
        let is_tests = |file: &&mut File| {
            !file.name.starts_with(TEST_RUNNER_FOLDER) && !adapter.is_support(&file.name)
        };
        for file in files.iter_mut().filter(is_tests) {
            if let Some(outline) = program::outline(file, language)? {
                file.bytes = edit(file, &outline);
            }
        }
        Ok::<_, BuildError>(source.with_files(files))
    };
    source = change(&source, &|_, outline| skeleton.without_bodies(outline))?;
    for tries in 1.. {
        let rejection = match session.builder.load_unstored(&source) {
            Err(BuildError::Rejected(rejection)) => rejection,
            built => return built,
        };
        let smaller = change(&source, &|file, outline| {
            let errors = rejection.errors.iter().filter_map(|error| {
                let own = (error.frames.iter())
                    .find(|it| file.name.ends_with(it.path.trim_start_matches("./")));
                (own.is_some() || error.frames.is_empty()).then_some((error, own.map(|it| it.line)))
            });
            skeleton.without(outline, &Vec::from_iter(errors))
        })?;
        if smaller.key == source.key || tries == MOST_TRIES {
            return Err(BuildError::Rejected(rejection));
        }
        source = smaller;
    }
    unreachable!("the tries are counted")
}
