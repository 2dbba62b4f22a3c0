//! Runs a problem's checkers and reads their answer, in the Kattis or the testlib protocol.

use std::path::Path;

use super::worker::capture;
use super::{Executable, Fault, Trial, Worker, tool};
use crate::model::{
    Award, CheckerScore, Digest, Mismatch, Protocol, Score, ToolLimits, Verdict, Worth, text,
};
use crate::sandbox::{File, MemoryFile, Outcome, Sandbox};

const MESSAGE_LIMIT: usize = 500;

pub(super) const INPUT: &str = "input";
pub(super) const ANSWER: &str = "answer";
pub(super) const OUTPUT: &str = "output";
pub(super) const FEEDBACK: &str = "feedback/";

/// The programs that decide a problem's verdicts. With none, outputs are compared.
pub struct Jury {
    pub checkers: Vec<Referee>,
    pub interactor: Option<Referee>,
    pub limits: ToolLimits,
}

/// A built checker or interactor.
pub struct Referee {
    pub program: Executable,
    pub protocol: Protocol,
}

impl Jury {
    pub fn is_empty(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none()
    }

    pub fn key(&self) -> Option<Digest> {
        let key = |referee: &Referee| {
            (
                super::run_key(referee.program.key, &referee.program.recipe),
                referee.protocol,
            )
        };
        let checkers: Vec<_> = self.checkers.iter().map(key).collect();
        (!self.is_empty())
            .then(|| Digest::of(&(checkers, self.interactor.as_ref().map(key), self.limits)))
    }
}

pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub mismatch: Option<Mismatch>,
}

impl Ruling {
    pub(super) fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            award: None,
            mismatch: None,
        }
    }

    pub(super) fn accepted() -> Self {
        Self::new(Verdict::Accepted, String::new())
    }
}

impl Worker {
    pub(super) fn check(
        &mut self,
        output: &[u8],
        trial: &Trial,
        jury: &Jury,
    ) -> Result<Ruling, Fault> {
        let mut ruling = Ruling::accepted();
        for checker in &jury.checkers {
            let sandbox = self.jury.ready(Some(&checker.program))?;
            lay_out(sandbox, trial)?;
            let stdin = match checker.protocol {
                Protocol::Kattis => output,
                Protocol::Testlib => sandbox
                    .scratch
                    .add(Path::new(OUTPUT), output)
                    .map(|()| &[][..])?,
            };
            let command = tool::command(
                &checker.program,
                sandbox,
                &arguments(checker.protocol, sandbox, trial),
                jury.limits,
            );
            let (outcome, _) = capture(sandbox, &command, &MemoryFile::holding(stdin)?)?;
            let next = read_ruling(
                "checker",
                checker.protocol,
                &outcome,
                sandbox,
                trial.worth,
                jury.limits,
            )?;
            if next.verdict != Verdict::Accepted {
                return Ok(next);
            }
            ruling = Ruling {
                award: next.award.or(ruling.award),
                ..next
            };
        }
        Ok(ruling)
    }
}

pub(super) fn lay_out(sandbox: &Sandbox, trial: &Trial) -> Result<(), Fault> {
    for (name, data) in [(INPUT, &trial.input), (ANSWER, &trial.expected)] {
        data.with_bytes(|bytes| sandbox.scratch.add(Path::new(name), bytes))??;
    }
    Ok(sandbox.scratch.add_folder(Path::new(FEEDBACK))?)
}

/// Checkers and interactors take the same. Paths are absolute, as `run` scripts change folder.
pub(super) fn arguments(protocol: Protocol, sandbox: &Sandbox, trial: &Trial) -> Vec<String> {
    let names = match protocol {
        Protocol::Kattis => [INPUT, ANSWER, FEEDBACK],
        Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
    };
    let paths = names.map(|name| format!("{}/{name}", sandbox.scratch_path().display()));
    paths
        .into_iter()
        .chain(trial.checker_args.iter().cloned())
        .collect()
}

/// A referee that fails gives a JE ruling, never a WA.
pub(super) fn read_ruling(
    role: &str,
    protocol: Protocol,
    outcome: &Outcome,
    sandbox: &Sandbox,
    worth: Worth,
    limits: ToolLimits,
) -> Result<Ruling, Fault> {
    let stderr = one_line(&outcome.stderr.head);
    let ruling = match (tool::exit_code(outcome, limits), protocol) {
        (Err(cause), _) => Err(cause),
        (Ok(code), Protocol::Kattis) => kattis(
            code,
            &sandbox
                .scratch
                .files(|name, _| name.starts_with(FEEDBACK))?,
            &stderr,
            worth,
        ),
        (Ok(code), Protocol::Testlib) => testlib(code, &stderr, worth),
    };
    Ok(ruling.unwrap_or_else(|cause| {
        let said = if stderr.is_empty() {
            String::new()
        } else {
            format!(": {stderr}")
        };
        Ruling::new(Verdict::JudgeError, format!("the {role} {cause}{said}"))
    }))
}

fn one_line(message: &[u8]) -> String {
    text::clipped(message.trim_ascii(), MESSAGE_LIMIT)
        .split(['\n', '\t'])
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A score as a referee states it.
#[derive(Clone, Copy)]
enum Stated {
    Points(f64),
    Share(f64),
}

fn number(word: &str) -> Result<f64, String> {
    word.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("gave the score \"{word}\", which is no number"))
}

fn kattis(code: i32, feedback: &[File], stderr: &str, worth: Worth) -> Result<Ruling, String> {
    let file = |name: &str| {
        feedback
            .iter()
            .find(|file| file.name == Path::new(FEEDBACK).join(name))
            .map(|file| one_line(&file.bytes))
    };
    let verdict = match code {
        _ if file("nextpass.in").is_some() => {
            return Err("asked for another pass, and multi-pass problems are not supported".into());
        }
        42 => Verdict::Accepted,
        43 => Verdict::WrongAnswer,
        _ => {
            return Err(format!(
                "ended with exit code {code}, where the Kattis protocol has 42 (accepted) and 43 (wrong)"
            ));
        }
    };
    let stated = match (file("score.txt"), file("score_multiplier.txt")) {
        _ if worth.checker_score == CheckerScore::Ignored => None,
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(points), None) => Some(Stated::Points(number(&points)?)),
        (None, Some(share)) => Some(Stated::Share(number(&share)?)),
        (None, None) => None,
    };
    let messages: Vec<String> = ["judgemessage.txt", "teammessage.txt"]
        .into_iter()
        .filter_map(file)
        .filter(|message| !message.is_empty())
        .collect();
    let message = match verdict {
        Verdict::WrongAnswer if messages.is_empty() && stderr.is_empty() => {
            "rejected, with no reason given".to_owned()
        }
        Verdict::WrongAnswer if messages.is_empty() => stderr.to_owned(),
        _ => messages.join(" "),
    };
    let award = match (verdict, worth.checker_score) {
        (Verdict::Accepted, _) => award(stated, worth)?,
        (_, CheckerScore::OutOf(_)) => None,
        _ if stated.is_some() => return Err("gave a score to an output that it rejected".into()),
        _ => None,
    };
    Ok(Ruling {
        award,
        ..Ruling::new(verdict, message)
    })
}

fn testlib(code: i32, stderr: &str, worth: Worth) -> Result<Ruling, String> {
    // `_pc(n)` exits with n, which collides with the other codes, so its words are looked at first.
    let percentage = stderr
        .strip_prefix("partially correct (")
        .and_then(|rest| rest.split_once(')'));
    let stated = match (percentage, code) {
        (Some((percent, _)), _) => Some(Stated::Share(number(percent)? / 100.0)),
        (None, 0) => None,
        (None, 1 | 2 | 4 | 8) if is_crash_report(stderr) => {
            return Err(format!("crashed with exit code {code}"));
        }
        (None, 1 | 2 | 4 | 8) if stderr.is_empty() => {
            return Ok(Ruling::new(
                Verdict::WrongAnswer,
                "rejected, with no reason given".into(),
            ));
        }
        (None, 1 | 2 | 4 | 8) => return Ok(Ruling::new(Verdict::WrongAnswer, stderr.to_owned())),
        (None, 7) => Some(Stated::Points(number(
            stderr
                .strip_prefix("points")
                .unwrap_or(stderr)
                .split_whitespace()
                .next()
                .unwrap_or_default(),
        )?)),
        (None, 3) => return Err("reported a fault in the problem".into()),
        (None, _) => {
            return Err(format!(
                "ended with exit code {code}, which the testlib protocol does not have"
            ));
        }
    };
    let award = award(stated, worth)?;
    let verdict = if award == Some(Award::Share(0.0)) {
        Verdict::WrongAnswer
    } else {
        Verdict::Accepted
    };
    Ok(Ruling {
        award,
        ..Ruling::new(verdict, stderr.to_owned())
    })
}

/// Python, Java and Go die with the very exit codes that testlib uses for a wrong answer.
fn is_crash_report(stderr: &str) -> bool {
    let is_ruling = ["wrong answer", "wrong output format", "unexpected eof"]
        .iter()
        .any(|start| stderr.starts_with(start));
    let marks = [
        "Traceback (most recent call last)",
        "Exception in thread \"",
        "goroutine 1 [",
        "(node:internal/",
    ];
    !is_ruling && marks.iter().any(|mark| stderr.contains(mark))
}

fn award(stated: Option<Stated>, worth: Worth) -> Result<Option<Award>, String> {
    let share = match (worth.checker_score, stated) {
        (CheckerScore::Required, Some(Stated::Points(points))) => {
            return Ok(Some(Award::Points(Score::new(points))));
        }
        (CheckerScore::Required, _) => return Err("accepted without writing score.txt".into()),
        (CheckerScore::Ignored, _) | (_, None) => return Ok(None),
        (CheckerScore::Forbidden, _) => return Err("gave a score on a case that takes none".into()),
        (_, Some(Stated::Share(share))) => share,
        (CheckerScore::OutOf(full), Some(Stated::Points(points)))
            if (0.0..=full).contains(&points) =>
        {
            points / full
        }
        (CheckerScore::OutOf(full), Some(Stated::Points(points))) => {
            return Err(format!(
                "gave {points} points, outside 0 to full_score = {full}"
            ));
        }
        (CheckerScore::Bounded, Some(Stated::Points(points))) => {
            let in_range = (Score::ZERO..=worth.accepted).contains(&Score::new(points));
            return if in_range {
                Ok(Some(Award::Points(Score::new(points))))
            } else {
                Err(format!(
                    "gave {points} points on a case worth {}",
                    worth.accepted
                ))
            };
        }
    };
    if (0.0..=1.0).contains(&share) {
        Ok(Some(Award::Share(share)))
    } else {
        Err(format!("gave {share} times the case's points"))
    }
}
