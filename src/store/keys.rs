//! Every cache key and fingerprint: the hash of exactly what can change the thing that it names.
//!
//! Structs are taken apart in full, so a new field does not compile until it is hashed here or
//! marked `_`.
//!
//! A cache key holds `RULES_VERSION`, and its form may change freely. A fingerprint is stored in
//! gradings, shard files and `imported.json`, so its form is fixed: the quoted names and their order
//! never change, whatever the code calls things. A new field may go anywhere, if it is empty until
//! somebody uses the new setting.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use bytesize::ByteSize;

use super::encode::{Encode, encode, fields, parts};
use super::{BuildInfo, Data, SideEffects, StoredOutput, TestCase};
use crate::model::{
    CaseScoring, Checker, CheckerScore, Comparison, Content, Diagnosis, Digest, Effects, Framework,
    GeneratorCall, Group, InvalidSubmission, Language, Member, Objective, Problem, ProblemLimits,
    Program, ProgramFile, Protocol, Rejection, RunLimits, SandboxKind, Score, ScoreRule,
    TEST_RUNNER_FOLDER, TaskType, TestList, TimeLimit, TimeMargins, TokenRules, Tolerance,
    ToolLimits, Toolchain, Verdict, VerdictRule,
};
use crate::sandbox::File;

/// Part of every cache key. Raise it with any change that can alter a build or a verdict, so that
/// what an earlier release stored is computed again.
pub const RULES_VERSION: u32 = 3;

/// Names a stored value of type `T`.
pub struct Key<T>(pub(super) Digest, PhantomData<fn() -> T>);

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

/// A source, with all that can change its build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct BuildKey(Digest);

/// A build, with how it is started.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProgramKey(Digest);

/// A program, with the limits and the sandbox that it runs under.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RunKey(pub(super) Digest);

/// A case's content, with all that decides whether an output is right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CaseKey(pub(super) Digest);

/// A problem's task type, with its built checkers and interactor.
#[derive(Debug, Clone, Copy)]
pub struct JuryKey(Digest);

/// The host's `ulimit`s that can fail a program, by flag. Changing them invalidates cached work.
pub type HostLimits = Vec<(&'static str, u64)>;

/// Why a program is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Purpose {
    #[default]
    Verdict,
    /// Its output becomes the answer, so it is kept and not checked.
    Answer,
    /// Only its time matters, so it is stopped at the limit and never repeated.
    Timing,
}

fn hash(kind: &str, fields: Vec<u8>) -> Digest {
    ((kind, RULES_VERSION), Digest::of_bytes(&fields)).digest()
}

fn key<T>(kind: &str, fields: Vec<u8>) -> Key<T> {
    Key(hash(kind, fields), PhantomData)
}

/// What a compiler is given.
pub struct BuildInputs<'a> {
    pub is_script: bool,
    pub toolchain: Option<&'a Toolchain>,
    /// Each file's name, whether the jury supplied it, and its content.
    pub files: Vec<((&'a Path, bool), Digest)>,
    /// Of the host's files that a prebuilt executable needs.
    pub dependencies: Option<Digest>,
    /// The file to start from, or the names that decide the class.
    pub entry: (Option<&'a Path>, Option<&'a (String, Option<String>)>),
    pub limits: ToolLimits,
    pub host: HostLimits,
}

impl BuildKey {
    pub fn new(inputs: BuildInputs) -> Self {
        let BuildInputs {
            is_script,
            toolchain,
            files,
            dependencies,
            entry,
            limits,
            host,
        } = inputs;
        let toolchain = toolchain.map(|it| (it.digest, language_digests(&it.language).0));
        Self(hash(
            "build",
            parts! { is_script, toolchain, files, dependencies, entry, limits, host },
        ))
    }

    pub fn result(self) -> Key<Result<BuildInfo, Rejection>> {
        key("build result", self.0.encode())
    }

    pub fn files(self) -> Key<Vec<File>> {
        key("build files", self.0.encode())
    }

    /// What building a language's probe leaves in the compiler's cache folder.
    pub fn compiler_cache(self) -> Key<Vec<File>> {
        key("compiler cache", self.0.encode())
    }

    /// `name` is what a binary is told that it is called.
    pub fn program(self, language: Option<&Language>, name: Option<&str>) -> ProgramKey {
        let run = language.map(|it| language_digests(it).1);
        ProgramKey((self.0, (run, name)).digest())
    }
}

/// Of the settings that affect a build, and of those that affect only a run.
fn language_digests(language: &Language) -> (Digest, Digest) {
    let Language {
        id,
        extensions,
        compile,
        run,
        environment,
        installation,
        probe,
        allowance,
        project,
        sanitize,
        variant: _,
        changes: _,
    } = language;
    // The rest of these reaches the key through the toolchain's digest and the run's limits.
    let (needs, readable, cache) = (&installation.needs, &installation.readable, &probe.cache);
    let (memory_allowance, out_of_memory) = (allowance.memory, &allowance.out_of_memory);
    let starts = (
        language.uses("{class}"),
        run.first().filter(|it| it.starts_with('{')),
    );
    let project = (project.as_ref()).map(|it| (it.system.command(), (&it.program, &it.flags)));
    let heap = (compile.iter().chain(environment.values())).any(|word| word.contains("{heap_mib}"));
    let heap = heap.then_some(memory_allowance);
    let build = parts! { id, extensions, compile, needs, cache, readable, environment, starts, heap, project, sanitize };
    let run = parts! { run, memory_allowance, out_of_memory };
    (Digest::of_bytes(&build), Digest::of_bytes(&run))
}

/// Of what its version command prints, and of its programs and libraries.
pub fn toolchain_digest(version: &str, contents: &[Digest]) -> Digest {
    (version, contents).digest()
}

/// Of a large file, by its size and both ends.
pub fn sampled_digest(size: u64, head: Digest, tail: Digest) -> Digest {
    (size, (head, tail)).digest()
}

pub fn folder_digest(files: &[(PathBuf, Digest)]) -> Digest {
    files.digest()
}

/// Of the size and the time of each file that an executable needs, if it is there.
pub fn dependencies_digest(states: &[Option<(u64, Option<Duration>)>]) -> Digest {
    states.digest()
}

/// Names an entry of the start-up cache.
pub fn shared_work(toolchain: &Toolchain, command: &[String], files: &[File]) -> Digest {
    let files = Vec::from_iter(
        files
            .iter()
            .map(|it| (&it.name, Digest::of_bytes(&it.bytes))),
    );
    let (home, environment) = (&toolchain.home, &toolchain.language.environment);
    Digest::of_bytes(&parts! { toolchain.digest, home, environment, command, files })
}

/// Names the folder of the start-up cache that is Cargo's home.
pub fn cargo_home(config: &str, linked: &[PathBuf]) -> Digest {
    Digest::of_bytes(&parts! { config, linked })
}

/// Names what the compiler has made of files that are the same for every submission. It is `None`
/// where they do not compile by themselves.
pub fn precompiled(
    toolchain: &Toolchain,
    command: &[String],
    files: &[File],
) -> Key<Option<Vec<File>>> {
    key(
        "precompiled",
        shared_work(toolchain, command, files).encode(),
    )
}

impl ProgramKey {
    pub fn runs(
        self,
        limits: RunLimits,
        purpose: Purpose,
        sandbox: SandboxKind,
        host: HostLimits,
        // Those that a checker is shown.
        file_names: &[&Path],
    ) -> RunKey {
        let parts = parts! { self, limits, purpose, sandbox, host, file_names };
        RunKey(hash("runs", parts))
    }

    /// The line at fault in a failure, if one was found, and what to install to find more.
    pub fn diagnosis(
        self,
        case: CaseKey,
        limits: RunLimits,
        verdict: Verdict,
        has_valgrind: bool,
    ) -> Key<(Option<Diagnosis>, Vec<String>)> {
        let parts = parts! { self, case.0, limits, verdict.code(), has_valgrind };
        key("diagnosis", parts)
    }

    /// Is stored once this validator has accepted the case's input.
    pub fn accepted_input(
        self,
        protocol: Protocol,
        limits: ToolLimits,
        case: &TestCase,
        args: &[String],
    ) -> Key<()> {
        let parts = parts! { self, protocol, limits, input_digest(case), args, case.subtasks };
        key("valid", parts)
    }

    /// What this generator makes of a command line.
    pub fn generated(
        self,
        call: &GeneratorCall,
        limits: ToolLimits,
        binary: bool,
    ) -> Key<StoredOutput> {
        let GeneratorCall {
            args,
            file,
            program: _,
        } = call;
        key("generated", parts! { self, args, file, limits, binary })
    }

    /// What this program's framework lists.
    pub fn test_list(self, limits: RunLimits, sandbox: SandboxKind) -> Key<TestList> {
        key("test list", parts! { self, limits, sandbox })
    }

    /// The same program with these files emptied.
    pub fn hiding(self, names: &[&Path]) -> Self {
        Self((self.0, names).digest())
    }

    /// What this grader prints, given the results of a group's members.
    pub fn graded(self, args: &[String], results: &str) -> Key<String> {
        key("graded", parts! { self, args, results })
    }
}

impl RunKey {
    pub fn output(self, case: CaseKey) -> Key<StoredOutput> {
        key("output", (self.0, case.0).encode())
    }

    pub fn side_effects(self, case: CaseKey) -> Key<Option<SideEffects>> {
        key("side effects", (self.0, case.0).encode())
    }
}

impl JuryKey {
    /// `messages` are those that example solutions are expected to get.
    pub fn new(
        task: &TaskType,
        programs: &[(ProgramKey, &Checker)],
        limits: ToolLimits,
        messages: &[&str],
    ) -> Self {
        let limits = (!programs.is_empty()).then_some(limits);
        Self(hash("jury", parts! { task, programs, limits, messages }))
    }
}

/// Of all that a program is given on a case.
pub fn input_digest(case: &TestCase) -> Digest {
    case_digests(case).0
}

/// Of what a program is given, and of what its output is checked with.
fn case_digests(case: &TestCase) -> (Digest, Digest) {
    let TestCase {
        input,
        args,
        files,
        answer,
        comparison,
        ignores_prompts,
        checker_args,
        scoring,
        name: _,
        sample: _,
        subtasks: _,
        // It has made the input by the time a key is needed.
        generator: _,
        effects,
        full_feedback: _,
        interaction: _,
        validator_args: _,
    } = case;
    // Points change no run's result, unless they bound a checker's score.
    let CaseScoring {
        accepted,
        rejected: _,
        checker_score,
    } = scoring;
    let bound = (*checker_score == CheckerScore::Bounded).then_some(accepted);
    let given = fields! { "input": input, "args": args, "files": files };
    let checked = fields! {
        "answer": answer, "effects": effects, "comparison": comparison,
        "checker_args": checker_args, "checker_score": checker_score, "bound": bound,
        "ignores_prompts": ignores_prompts,
    };
    (Digest::of_bytes(&given), Digest::of_bytes(&checked))
}

impl CaseKey {
    pub fn new(case: &TestCase, output_limit: ByteSize, jury: JuryKey, purpose: Purpose) -> Self {
        let (given, checked) = case_digests(case);
        let (jury, checked) = (jury.0, (purpose != Purpose::Answer).then_some(checked));
        let effects = case.effects.as_ref().map(|it| (it, case.comparison));
        Self(hash(
            "case",
            parts! { given, jury, checked, effects, output_limit },
        ))
    }

    /// For a task whose result depends on which case it is, not only on its content.
    pub fn named(self, name: &str) -> Self {
        Self((self.0, name).digest())
    }

    /// For a case whose message comes from a run without these files.
    pub fn without(self, files: &[std::path::PathBuf]) -> Self {
        match Vec::from_iter(files.iter().map(|it| &**it)) {
            names if names.is_empty() => self,
            names => Self((self.0, &names[..]).digest()),
        }
    }

    /// Names how a given output was checked on the case: whether it earned anything, or else why not.
    pub fn checked_output(self, output: &Data) -> Key<Result<bool, String>> {
        key("checked output", (self.0, output).encode())
    }
}

/// The content of each of a program's files, as it lies there.
pub fn content_digests(files: &[ProgramFile]) -> io::Result<Vec<Digest>> {
    let digest = |file: &ProgramFile| match &file.content {
        Content::OnDisk(path) => fs::File::open(path).and_then(Digest::of_reader),
        Content::InMemory(bytes) => Ok(Digest::of_bytes(bytes)),
    };
    files.iter().map(digest).collect()
}

/// Of a program's files and of the contest's settings for its language. It depends on no toolchain,
/// folder or release, so it leaves out the judge's own runner of unit tests.
pub fn program_fingerprint(program: &Program) -> io::Result<Digest> {
    let mut files = program.files.clone();
    files.retain(|it| !(it.included && it.name.starts_with(TEST_RUNNER_FOLDER)));
    let entry = (program.entry.as_deref()).filter(|it| !it.starts_with(TEST_RUNNER_FOLDER));
    let settings = program
        .language()
        .map_or(Vec::new(), |it| fields! { "settings": it.changes.settings });
    Ok(fingerprint_with(
        program,
        &files,
        &content_digests(&files)?,
        entry,
        settings,
    ))
}

/// Rules version 2 hashed the language's settings as text, and the runner of unit tests too.
pub fn rules_2_program_fingerprint(
    program: &Program,
    settings: &str,
    contents: &[Digest],
) -> Digest {
    let settings = fields! { "overrides": settings };
    fingerprint_with(
        program,
        &program.files,
        contents,
        program.entry.as_deref(),
        settings,
    )
}

fn fingerprint_with(
    program: &Program,
    files: &[ProgramFile],
    contents: &[Digest],
    entry: Option<&str>,
    settings: Vec<u8>,
) -> Digest {
    let Program {
        path: _,
        kind,
        files: _,
        entry: _,
        left_out: _,
        name: _,
        // It follows from the files.
        may_stand_alone: _,
        data_beside: _,
    } = program;
    let language = fields! { "language": kind.language_id() };
    let files = fields! { "files": files, "contents": contents, "entry": entry };
    Digest::of_bytes(&[language, settings, files].concat())
}

/// Of a problem's files and settings. `jury` has the fingerprints of its `jury_programs`.
pub fn problem_fingerprint(problem: &Problem, cases: &[TestCase], jury: &[Digest]) -> Digest {
    let Problem {
        limits,
        points,
        scoring,
        task,
        checkers,
        objective,
        language_policy,
        // These reach it through `cases`, `jury` and the submissions' own fingerprints.
        cases: _,
        binary: _,
        reference: _,
        test_generators: _,
        grader: _,
        solutions: _,
        id: _,
        title: _,
        dir: _,
        validators: _,
        generator: _,
        opens: _,
        deadline: _,
        rubric: _,
        validator_tests: _,
    } = problem;
    let ProblemLimits {
        time,
        margins,
        memory,
        output,
        source,
        processes,
        read_only: _,
        stated_writing,
        compiler,
        jury: jury_limits,
    } = limits;
    let TimeMargins {
        accepted,
        resolution,
        too_slow: _,
    } = margins;
    let time = match time {
        TimeLimit::Stated(limit) => (limit, None),
        TimeLimit::Inferred => (resolution, Some(accepted)),
    };
    let case = |case: &TestCase| {
        (
            ((case.name.clone(), case.sample), case.scoring),
            case_digests(case),
        )
    };
    let generators: Vec<_> = (cases.iter().enumerate())
        .filter_map(|(index, case)| Some((index, case.generator.as_ref()?)))
        .collect();
    let cases: Vec<_> = cases.iter().map(case).collect();
    Digest::of_bytes(&fields! {
        "cases": cases, "scoring": scoring, "points": points, "task": task, "checkers": checkers,
        "objective": objective, "generators": generators, "jury": jury, "time": time,
        "memory": memory, "output": output, "source": source, "processes": processes,
        "read_only": *stated_writing == Some(false), "may_write": stated_writing.filter(|it| *it),
        "compiler": compiler, "jury_limits": jury_limits,
        "unit_tests": language_policy.test_runner.as_ref().map_or("", |it| &it.settings),
    })
}

/// A problem's fingerprint, with what preparing it found out.
pub fn prepared_fingerprint(problem: Digest, time_limit: Duration, cases: &[TestCase]) -> Digest {
    let answers: Vec<_> = cases.iter().map(TestCase::answer).collect();
    let fields = fields! { "fingerprint": problem, "time_limit": time_limit, "answers": answers };
    // The number is part of the fixed form, and does not follow `RULES_VERSION`.
    (("prepared", 2u32), Digest::of_bytes(&fields)).digest()
}

/// Of a submission's place in the contest and of its program, or of why it has none.
pub fn submission_fingerprint(
    problem: &str,
    path: &str,
    program: Result<Option<Digest>, &InvalidSubmission>,
) -> Digest {
    let (program, invalid) = (program.unwrap_or(None), program.err());
    let fields =
        fields! { "problem": problem, "path": path, "program": program, "invalid": invalid };
    Digest::of_bytes(&fields)
}

/// Of several fingerprints, in this order.
pub fn joint_fingerprint(parts: &[Digest]) -> Digest {
    let quoted: Vec<_> = parts.iter().map(|it| format!("\"{it}\"")).collect();
    Digest::of_bytes(format!("[{}]", quoted.join(",")).as_bytes())
}

/// Of files that were unpacked, for a submission or a problem: their contents, by name.
pub fn import_fingerprint(files: &BTreeMap<String, Digest>) -> Digest {
    let line = |(name, content)| format!("{content} {name}\0");
    Digest::of_bytes(files.iter().map(line).collect::<String>().as_bytes())
}

fn variant(name: &str, value: impl Encode) -> Vec<u8> {
    (name, value).encode()
}

encode! {
    ProgramKey: |key| key.0.encode();
    Data: |data| data.digest.encode();
    Score: |score| score.exact().encode();
    Objective: |objective| (*objective == Objective::Min).encode();
    RunLimits: |RunLimits { time, memory, stated_memory, processes, read_only }|
        parts! { time, memory, stated_memory, processes, read_only };
    ToolLimits: |ToolLimits { time, memory, output }|
        fields! { "time": time, "memory": memory, "output": output };
    CaseScoring: |CaseScoring { accepted, rejected, checker_score }|
        fields! { "accepted": accepted, "rejected": rejected, "checker_score": checker_score };
    GeneratorCall: |GeneratorCall { program, args, file }|
        fields! { "program": program, "args": args, "file": file };
    Tolerance: |Tolerance { absolute, relative }| fields! { "absolute": absolute, "relative": relative };
    TokenRules: |TokenRules { tolerance, ignore_case, exact_integers, ignore_ascii_case, exact_spacing }| fields! {
        "tolerance": tolerance, "ignore_case": ignore_case, "exact_integers": exact_integers,
        "ignore_ascii_case": ignore_ascii_case, "exact_spacing": exact_spacing,
    };
    Group: |Group {
        name, members, stop_at_failure, requires, verdict, accept_if_any, score, ignored, range, scale,
        capped, grader_args,
    }| fields! {
        "name": name, "members": members, "stop_at_failure": stop_at_failure, "requires": requires,
        "verdict": verdict, "accept_if_any": accept_if_any, "score": score, "ignored": ignored,
        "range": range, "scale": scale, "capped": capped, "grader_args": grader_args,
    };
    Checker: |Checker { protocol, packaged, partial_out_of, program: _ }|
        fields! { "protocol": protocol, "packaged": packaged, "partial_out_of": partial_out_of };
    Effects<Data>: |Effects { exit_code, checks_stderr, stderr, files, removed }| fields! {
        "exit_code": exit_code, "checks_stderr": checks_stderr, "stderr": stderr, "files": files,
        "removed": removed,
    };
    ProgramFile: |ProgramFile { name, included, content: _ }| fields! { "name": name, "included": included };
    // The reason may hold a path of this machine.
    InvalidSubmission: |InvalidSubmission { language, contestants_fault, reason: _ }|
        fields! { "language": language, "contestants_fault": contestants_fault };
    SandboxKind: |kind| kind.to_string().encode();
    Purpose: |purpose| match purpose {
        Purpose::Verdict => "verdict",
        Purpose::Answer => "answer",
        Purpose::Timing => "timing",
    }.encode();
    Protocol: |protocol| match protocol {
        Protocol::Kattis => "Kattis",
        Protocol::Testlib => "Testlib",
        Protocol::Cms => "Cms",
    }.encode();
    VerdictRule: |rule| match rule {
        VerdictRule::FirstFailure => "FirstFailure",
        VerdictRule::WorstFailure => "WorstFailure",
        VerdictRule::AlwaysAccept => "AlwaysAccept",
    }.encode();
    Framework: |framework| match framework {
        Framework::Unittest => "Unittest",
        Framework::Pytest => "Pytest",
        Framework::Junit => "Junit",
        Framework::Cargo => "Cargo",
        Framework::Googletest => "Googletest",
        Framework::Catch2 => "Catch2",
        Framework::Jest => "Jest",
        Framework::Command => "Command",
    }.encode();
    TaskType: |task| match task {
        TaskType::Batch => Vec::new(),
        TaskType::Interactive(interactor) => variant("interactive", interactor),
        TaskType::Files { input, output } => variant("files", (input, output)),
        TaskType::MultiPass { passes, interactor } => variant("multi-pass", (passes, interactor)),
        TaskType::Communication { manager, processes, fifos } => variant("communication", (manager, (processes, fifos))),
        TaskType::OutputOnly => variant("output-only", ""),
        TaskType::UnitTests(framework) => variant("unit tests", framework),
    };
    Comparison: |comparison| match comparison {
        Comparison::Exact => Vec::new(),
        Comparison::Bytes => variant("bytes", ""),
        Comparison::Tokens(rules) => variant("tokens", rules),
        Comparison::ExactIgnoringCase => variant("ignoring case", ""),
        Comparison::WordsByLine => variant("words by line", ""),
        Comparison::Numbers(rules) => variant("numbers", rules),
        Comparison::Regex { ignore_case } => variant("regex", ignore_case),
    };
    CheckerScore: |score| match score {
        CheckerScore::OutOf(full) => variant("out of", full),
        CheckerScore::Ignored => "Ignored".encode(),
        CheckerScore::Forbidden => "Forbidden".encode(),
        CheckerScore::Bounded => "Bounded".encode(),
        CheckerScore::Required => "Required".encode(),
        CheckerScore::Relative => "Relative".encode(),
    };
    ScoreRule: |rule| match rule {
        ScoreRule::AllOrNothing(points) => variant("all or nothing", points),
        ScoreRule::Sum => "Sum".encode(),
        ScoreRule::Average => "Average".encode(),
        ScoreRule::Min => "Min".encode(),
        ScoreRule::Max => "Max".encode(),
        ScoreRule::Product => "Product".encode(),
    };
    Member: |member| match member {
        Member::Case(index) => variant("case", index),
        Member::Group(group) => variant("group", group),
    };
}
