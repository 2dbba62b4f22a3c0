//! What a checker's or an interactor's answer means, in the Kattis, testlib or CMS protocol.

use std::path::Path;

use crate::model::{CaseScoring, CheckerPoints, CheckerScore, Mismatch, Score, Verdict};
use crate::sandbox::{Excerpt, File};
use crate::text;

const MESSAGE_LIMIT: usize = 500;
/// Keeps every sum of scores finite.
const MAX_POINTS: f64 = 1e15;
const POINTS_INFO: &str = "points points_info=";
const NO_REASON: &str = "rejected, with no reason given";

pub(super) const FEEDBACK: &str = "feedback/";

pub const NEXT_PASS: &str = "feedback/nextpass.in";

pub struct CheckerResult {
    pub verdict: Verdict,
    pub message: String,
    pub team_message: Option<String>,
    pub award: Option<CheckerPoints>,
    pub mismatch: Option<Mismatch>,
    /// The feedback folder, where the checker has put [`NEXT_PASS`] there.
    pub next_pass: Option<Vec<File>>,
    /// What a testlib checker printed, where nothing but the exit code 0 says that it accepts.
    pub unread_words: String,
}

impl CheckerResult {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            team_message: None,
            award: None,
            mismatch: None,
            next_pass: None,
            unread_words: String::new(),
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, String::new())
    }

    pub fn wrong(message: impl Into<String>) -> Self {
        Self::new(Verdict::WrongAnswer, message.into())
    }

    /// The result once `next` has spoken too. Earlier points stand unless it rejects or gives its own.
    pub fn then(self, next: Self) -> Self {
        let earlier = self.award.filter(|_| next.verdict == Verdict::Accepted);
        Self {
            award: next.award.or(earlier),
            ..next
        }
    }
}

pub(super) fn one_line(message: &[u8]) -> String {
    text::clipped(message.trim_ascii(), MESSAGE_LIMIT)
        .split(['\n', '\t'])
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A score as a checker states it.
#[derive(Clone, Copy)]
enum Stated {
    Points(f64),
    Fraction(f64),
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
    scoring: CaseScoring,
) -> Result<CheckerResult, String> {
    let file = |name: &str| {
        let path = Path::new(FEEDBACK).join(name);
        let is_it = |it: &&File| it.name.as_os_str() == path;
        Some(one_line(&feedback.iter().find(is_it)?.bytes))
    };
    let verdict = match code {
        43 if file("nextpass.in").is_some() => {
            return Err("wrote nextpass.in for an output that it rejected".into());
        }
        42 if file("nextpass.in").is_some() => {
            return Ok(CheckerResult {
                next_pass: Some(feedback.to_vec()),
                ..CheckerResult::accepted()
            });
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
        _ if scoring.checker_score == CheckerScore::Ignored => None,
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        (Some(points), None) => Some(Stated::Points(number(&points)?)),
        (None, Some(fraction)) => Some(Stated::Fraction(number(&fraction)?)),
        (None, None) => None,
    };
    let messages: Vec<String> = ["judgemessage.txt", "teammessage.txt"]
        .into_iter()
        .filter_map(file)
        .filter(|message| !message.is_empty())
        .collect();
    let message = match verdict {
        Verdict::WrongAnswer if messages.is_empty() && stderr.is_empty() => NO_REASON.to_owned(),
        Verdict::WrongAnswer if messages.is_empty() => stderr.to_owned(),
        _ => messages.join(" "),
    };
    let award = match (verdict, scoring.checker_score) {
        (Verdict::Accepted, _) => checker_points(stated, scoring)?,
        // Legacy validators often write a score of 0 as they reject.
        (_, CheckerScore::OutOf(_) | CheckerScore::Relative | CheckerScore::Required) => None,
        _ if stated.is_some() => return Err("gave a score to an output that it rejected".into()),
        _ => None,
    };
    Ok(CheckerResult {
        award,
        ..CheckerResult::new(verdict, message)
    })
}

/// Runtimes die with the very exit codes that testlib uses for a wrong answer, or with 0 where only
/// a thread died. `has_crashed` is given what was said before the verdict, and whether one follows.
pub(super) fn testlib(
    code: i32,
    stderr: &Excerpt,
    scoring: CaseScoring,
    partial_out_of: Option<u32>,
    has_crashed: impl Fn(&str, bool) -> bool,
) -> Result<CheckerResult, String> {
    let text = stderr.text();
    // Debug lines may come before the verdict line, and the contestant's own words after it.
    let is_verdict = |line: &&str| is_verdict_line(line.trim(), code);
    let before: String = text
        .split_inclusive('\n')
        .take_while(|it| !is_verdict(it))
        .collect();
    let line = text.lines().find(is_verdict).map(str::trim);
    if has_crashed(&before, line.is_some()) {
        return Err(format!("crashed with exit code {code}"));
    }
    let said = one_line(&stderr.head);
    let message = match line {
        Some(line) if !said.contains(line) && !line.starts_with(said.trim_end_matches('…')) => {
            one_line(line.as_bytes())
        }
        _ => said,
    };
    // `_pc(n)` exits with n, which collides with the other codes, so its words are looked at first.
    let stated = match (line.and_then(partial_score), code) {
        (Some(part), _) => {
            let whole = partial_out_of.map_or(100.0, f64::from);
            Some(Stated::Fraction(number(part)? / whole))
        }
        (None, 0) => None,
        (None, 1 | 2 | 4 | 8) if message.is_empty() => return Ok(CheckerResult::wrong(NO_REASON)),
        (None, 1 | 2 | 4 | 8) => return Ok(CheckerResult::wrong(message)),
        // `quitpi` gives a text for the contest system to read, and no number.
        (None, 7) if line.is_some_and(|line| line.starts_with(POINTS_INFO)) => {
            let info = line.and_then(|line| line[POINTS_INFO.len()..].split_whitespace().next());
            info.and_then(|info| number(info).ok()).map(Stated::Points)
        }
        (None, 7) => {
            let missing = "ended with exit code 7, but printed no line `points X`";
            Some(Stated::Points(number(
                line.and_then(points).ok_or(missing)?,
            )?))
        }
        (None, 3) => return Err("reported a fault in the problem".into()),
        (None, _) => {
            return Err(format!(
                "ended with exit code {code}, which the testlib protocol does not have"
            ));
        }
    };
    let award = checker_points(stated, scoring)?;
    let verdict = match award {
        Some(CheckerPoints::Fraction(0.0)) => Verdict::WrongAnswer,
        Some(CheckerPoints::Points(points)) if points == Score::ZERO => Verdict::WrongAnswer,
        _ => Verdict::Accepted,
    };
    Ok(CheckerResult {
        award,
        ..CheckerResult::new(verdict, message)
    })
}

/// The first line of standard output is a score, where 1 is full marks, and that of standard error the message.
pub(super) fn cms(
    code: i32,
    stdout: &[u8],
    stderr: &[u8],
    scoring: CaseScoring,
) -> Result<CheckerResult, String> {
    if code != 0 {
        return Err(format!(
            "ended with exit code {code}, where the CMS protocol has only 0"
        ));
    }
    let first_line =
        |text: &[u8]| one_line(text.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let score = number(&first_line(stdout))?;
    let said = first_line(stderr);
    let message = match said.strip_prefix("translate:").map(str::trim) {
        Some("success") => "output is correct".into(),
        Some("partial") => "output is partially correct".into(),
        Some("wrong") => "output is not correct".into(),
        _ if said.is_empty() && score <= 0.0 => NO_REASON.into(),
        _ => said,
    };
    if score <= 0.0 {
        return Ok(CheckerResult::wrong(message));
    }
    let stated = match scoring.checker_score {
        CheckerScore::OutOf(_) | CheckerScore::Relative => Stated::Points(score),
        _ => Stated::Fraction(score),
    };
    let award = match scoring.checker_score {
        // CMS's own tasks may reward an output that is better than the jury's.
        CheckerScore::Bounded if score <= MAX_POINTS => Some(CheckerPoints::Fraction(score)),
        _ => checker_points(Some(stated), scoring)?,
    };
    Ok(CheckerResult {
        award,
        ..CheckerResult::new(Verdict::Accepted, message)
    })
}

fn partial_score(line: &str) -> Option<&str> {
    Some(line.strip_prefix("partially correct (")?.split_once(')')?.0)
}

fn points(line: &str) -> Option<&str> {
    let word = line.strip_prefix("points ")?.split_whitespace().next()?;
    word.parse::<f64>().is_ok().then_some(word)
}

/// Whether testlib would print this line as it ends with this code.
fn is_verdict_line(line: &str, code: i32) -> bool {
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    partial_score(line).is_some()
        || match code {
            0 => line == "ok" || starts(&["ok "]),
            3 => starts(&["FAIL"]),
            7 => points(line).is_some() || starts(&[POINTS_INFO]),
            _ => starts(&["wrong answer", "wrong output format", "unexpected eof"]),
        }
}

fn checker_points(
    stated: Option<Stated>,
    scoring: CaseScoring,
) -> Result<Option<CheckerPoints>, String> {
    let fraction = match (scoring.checker_score, stated) {
        (CheckerScore::Required, Some(Stated::Points(points))) if points.abs() > MAX_POINTS => {
            return Err(format!(
                "gave {points:e} points; the most is {MAX_POINTS:e}"
            ));
        }
        (CheckerScore::Required, Some(Stated::Points(points))) => {
            return Ok(Some(CheckerPoints::Points(Score::new(points))));
        }
        (CheckerScore::Relative, Some(Stated::Points(raw)))
            if (0.0..=MAX_POINTS).contains(&raw) =>
        {
            return Ok(Some(CheckerPoints::Raw(raw)));
        }
        (CheckerScore::Relative, _) => {
            return Err(format!(
                "accepted without a score from 0 to {MAX_POINTS:e}, which [relative] needs"
            ));
        }
        (CheckerScore::Required, _) => return Err("accepted without writing score.txt".into()),
        (CheckerScore::Ignored, _) | (_, None) => return Ok(None),
        (CheckerScore::Forbidden, _) => return Err("gave a score on a case that takes none".into()),
        (_, Some(Stated::Fraction(fraction))) => fraction,
        (CheckerScore::OutOf(full), Some(Stated::Points(points))) => {
            if !(0.0..=full).contains(&points) {
                return Err(format!(
                    "gave {points} points, outside 0 to full_score = {full}"
                ));
            }
            points / full
        }
        (CheckerScore::Bounded, Some(Stated::Points(points))) => {
            let (score, most) = (Score::new(points), scoring.accepted);
            return match (Score::ZERO..=most).contains(&score) {
                true => Ok(Some(CheckerPoints::Points(score))),
                false => Err(format!("gave {points} points on a case worth {most}")),
            };
        }
    };
    if (0.0..=1.0).contains(&fraction) {
        Ok(Some(CheckerPoints::Fraction(fraction)))
    } else {
        Err(format!("gave {fraction} times the case's points"))
    }
}

#[cfg(test)]
mod tests;
