//! Checks an output with a problem's checkers.

use std::path::Path;

use super::answer::compare_output;
use super::protocol::{self, CheckerResult, FEEDBACK};
use crate::error::Result;
use crate::input::names::folder_name;
use crate::language::messages::{names_place, system_error};
use crate::language::{is_known, read_crash};
use crate::model::{Checker, Protocol, ToolLimits, Verdict};
use crate::program::interpreter;
use crate::run::{Arg, Collect, Executable, Input, Run, RunOutput, Worker, tool};
use crate::sandbox::File;
use crate::store::TestCase;

const INPUT_FILE: &str = "input";
const ANSWER_FILE: &str = "answer";
/// What a testlib checker reads, and a testlib interactor writes.
pub const OUTPUT_FILE: &str = "output";

/// A checker or an interactor.
pub struct BuiltChecker {
    pub program: Executable,
    pub spec: Checker,
    pub limits: ToolLimits,
    /// What example solutions expect in its messages, to be kept even from beyond their length limit.
    pub expected_messages: Vec<String>,
}

/// What a checker is given besides the output.
#[derive(Clone, Copy)]
pub struct CheckContext<'a> {
    pub case: &'a TestCase,
    pub submission: Option<&'a Executable>,
    /// What the checker left in its feedback folder on the pass before.
    pub feedback: &'a [File],
}

/// Every checker must accept. With none, the output is compared with the answer, in place.
pub fn check_output(
    worker: &mut Worker,
    checkers: &[BuiltChecker],
    context: CheckContext,
    output: &[u8],
) -> Result<CheckerResult> {
    let case = context.case;
    if checkers.is_empty() {
        let sources = context.submission.map_or(&[][..], |it| &it.submitted);
        return compare_output(case, sources, output);
    }
    let mut result = CheckerResult::accepted();
    for checker in checkers {
        let mut run = checker.run(context);
        match checker.spec.protocol {
            Protocol::Kattis => run.stdin = Input::Bytes(output),
            Protocol::Testlib | Protocol::Cms => run
                .files
                .push((Path::new(OUTPUT_FILE), Input::Bytes(output))),
        }
        result = result.then(checker.result("checker", &worker.run(&run)?, case));
        if result.verdict != Verdict::Accepted {
            break;
        }
    }
    Ok(result)
}

/// The files that a case brings, for a working folder.
pub(super) fn case_files(case: &TestCase) -> impl Iterator<Item = (&Path, Input<'_>)> {
    (case.files.iter()).map(|(name, data)| (&**name, Input::Data(data)))
}

impl BuiltChecker {
    /// Its run on a case, still without the submission's output.
    pub fn run<'a>(&'a self, context: CheckContext<'a>) -> Run<'a> {
        let case = context.case;
        let paths = match self.spec.protocol {
            Protocol::Kattis => [INPUT_FILE, ANSWER_FILE, FEEDBACK],
            Protocol::Testlib => [INPUT_FILE, OUTPUT_FILE, ANSWER_FILE],
            Protocol::Cms => [INPUT_FILE, ANSWER_FILE, OUTPUT_FILE],
        };
        let mut run = Run {
            args: [&paths.map(Arg::Path)[..], &Arg::texts(&case.checker_args)].concat(),
            files: vec![
                (Path::new(INPUT_FILE), Input::Data(&case.input)),
                (Path::new(ANSWER_FILE), Input::Data(case.answer())),
                (Path::new(FEEDBACK), Input::EMPTY),
            ],
            collect: match self.spec.protocol {
                Protocol::Kattis => Collect::Folder(Path::new(FEEDBACK)),
                Protocol::Testlib | Protocol::Cms => Collect::Nothing,
            },
            ..tool::run(&self.program, self.limits)
        };
        let input = |it: &'a File| (&*it.name, Input::Bytes(&it.bytes));
        run.files.extend(context.feedback.iter().map(input));
        if self.spec.packaged {
            run.files.extend(case_files(case));
            // A submission must not replace any of the jury's files, nor write the feedback itself.
            let own = self.program.submitted.iter().map(|file| &*file.name);
            let taken: Vec<&Path> = (run.files.iter().map(|it| it.0)).chain(own).collect();
            let is_free = |file: &&File| {
                !(taken.iter()).any(|it| file.name.starts_with(it) || it.starts_with(&file.name))
            };
            let submitted = context
                .submission
                .into_iter()
                .flat_map(Executable::working_files);
            run.files.extend(submitted.filter(is_free).map(input));
        }
        run
    }

    /// Where its runtime's words for a crash are not known, what any of them would say counts.
    fn has_crashed(&self, code: i32, said: &str, has_verdict: bool) -> bool {
        let language = self.program.runtime.language();
        let is_unknown = !language.is_some_and(is_known) && code != 0 && !has_verdict;
        let names = Vec::from_iter(self.program.files.iter().filter_map(|it| it.name.to_str()));
        // Perl's `die` exits with the last system error's number, whatever it prints.
        let script = || interpreter(crate::text::head(&self.program.files.first()?.bytes, 256));
        let runner = language
            .filter(|it| !it.is_native())
            .map(|it| folder_name(it.run[0].as_ref()))
            .or_else(script);
        let is_shell = |it: &String| ["sh", "bash", "dash", "zsh"].contains(&&**it);
        let may_have_died = runner.is_some_and(|it| !is_shell(&it)) && code != 1 && code != 7;
        [language, None]
            .iter()
            .any(|&it| read_crash(it, said).is_some())
            || (is_unknown
                && !said.trim().is_empty()
                && (may_have_died || names_place(said, &names) || system_error(said).is_some()))
    }

    /// A checker that fails gives JE, never WA. `role` names it in that message.
    pub fn result(&self, role: &str, output: &RunOutput, case: &TestCase) -> CheckerResult {
        let stderr = &output.stats.stderr;
        let said = protocol::one_line(&stderr.head);
        let result =
            tool::exit_code(&output.stats, self.limits).and_then(|code| match self.spec.protocol {
                Protocol::Kattis => protocol::kattis(code, &output.files, &said, case.scoring),
                Protocol::Testlib => {
                    let out_of = self.spec.partial_out_of;
                    protocol::testlib(code, stderr, case.scoring, out_of, |said, has_verdict| {
                        self.has_crashed(code, said, has_verdict)
                    })
                }
                Protocol::Cms => protocol::cms(code, &output.stdout, &stderr.head, case.scoring),
            });
        let mut result = result.unwrap_or_else(|cause| {
            let colon = if said.is_empty() { "" } else { ": " };
            let message = format!("the {role} {cause}{colon}{said}");
            CheckerResult::new(Verdict::JudgeError, message)
        });
        let feedback = |name| output.file(format!("{FEEDBACK}{name}")).unwrap_or_default();
        if self.spec.protocol == Protocol::Testlib && !result.message.starts_with("ok ") {
            result.unread_words = protocol::one_line(&output.stdout) + &said;
        }
        if self.spec.packaged || self.spec.protocol == Protocol::Kattis {
            result.team_message = Some(protocol::one_line(feedback("teammessage.txt")));
        }
        for wanted in &self.expected_messages {
            let is_said =
                memchr::memmem::find(feedback("judgemessage.txt"), wanted.as_bytes()).is_some();
            if is_said && !result.message.contains(wanted) {
                result.message += &format!(" {wanted}…");
            }
        }
        result
    }
}
