//! What a checker's or an interactor's answer means, in the Kattis or the testlib protocol.

use std::path::Path;

use crate::model::{Award, CheckerScore, Mismatch, Score, Verdict, Worth, text};
use crate::sandbox::File;

const MESSAGE_LIMIT: usize = 500;

pub(super) const FEEDBACK: &str = "feedback/";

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

pub(super) fn one_line(message: &[u8]) -> String {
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

pub(super) fn kattis(
    code: i32,
    feedback: &[File],
    stderr: &str,
    worth: Worth,
) -> Result<Ruling, String> {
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
                "ended with exit code {code}, where the Kattis protocol has 42 (accepted) and 43 \
                 (wrong)"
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

pub(super) fn testlib(code: i32, stderr: &str, worth: Worth) -> Result<Ruling, String> {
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
