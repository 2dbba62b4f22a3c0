//! One attempt on a feedback page: its mark, what to fix first, its cases and its source.

use std::collections::HashMap;

use super::case::{self, CaseFeedback};
use crate::model::{Ranking, SubmissionResult, Verdict};
use crate::report::html::detail::Detail;
use crate::report::index::Index;
use crate::report::mark::{self, MarkStep};
use crate::report::{comments, phrases, source};
use crate::text::{count, duration, visible, visible_lines};

pub struct AttemptFeedback {
    /// From 1, in the order of handing in.
    pub number: usize,
    pub facts: String,
    pub time_limit: String,
    pub memory_limit: String,
    pub verdict: Verdict,
    pub mark: String,
    pub steps: Vec<MarkStep>,
    pub notice: &'static str,
    /// Why it was not built.
    pub errors: Vec<Detail>,
    cases: Vec<CaseFeedback>,
    has_unit_tests: bool,
    /// The index of the failed case to fix first.
    first: Option<usize>,
    /// Name and text.
    pub files: Vec<(String, String)>,
    comments: Vec<LineComment>,
}

/// What the teacher wrote about a line of the source.
struct LineComment {
    file: String,
    line: usize,
    text: String,
}

/// Cases that ended alike.
pub struct CaseList<'a> {
    pub verdict: Verdict,
    pub title: String,
    pub cases: Vec<&'a CaseFeedback>,
}

impl AttemptFeedback {
    pub fn new<'a>(number: usize, result: &'a SubmissionResult, index: &Index<'a>) -> Self {
        let listings = source::listings(result, index.grading);
        let cases: Vec<_> = (result.cases.iter())
            .map(|case| CaseFeedback::new(case, result, &listings, index))
            .collect();
        // A public case comes first, because the contestant can run it.
        let failed = cases.iter().enumerate().filter(|(_, it)| it.has_failed());
        // What keeps some unit tests from compiling comes before any of them.
        let first = failed
            .min_by_key(|(_, it)| (!it.is_public, it.verdict != result.verdict))
            .map(|(position, _)| position)
            .filter(|_| result.verdict != Verdict::JudgeError && result.errors.is_empty());
        let has_failed = first.is_some() || result.verdict == Verdict::CompileError;
        let notice = match result.verdict {
            Verdict::JudgeError if !result.errors.is_empty() => "The result is pending.",
            Verdict::JudgeError => {
                "The judge failed, through no fault of yours. The result is pending."
            }
            _ if has_failed && !case::may_quote(result) => {
                "Messages and output are withheld, because this was graded without a sandbox."
            }
            _ if first.is_some_and(|first| !cases[first].is_public) => {
                "The cases that failed are secret, so their data is not shown."
            }
            _ => "",
        };
        let mut facts = vec![visible(&result.path), visible(&result.language)];
        facts.extend(phrases::hand_in_times(result, index));
        facts.extend(phrases::left_out(result));
        let comments = index
            .cell_of(result)
            .into_iter()
            .flat_map(comments::at_lines);
        let comments = comments.filter_map(|step| {
            let (listing, line) = comments::locate(step, &listings)?;
            Some(LineComment {
                file: listing.name.clone(),
                line,
                text: visible_lines(&step.comment),
            })
        });
        Self {
            number,
            facts: facts.join(" · "),
            time_limit: duration(result.time_limit),
            memory_limit: phrases::memory(result.memory_limit),
            verdict: result.verdict,
            mark: match index.grading.rules.ranking {
                Ranking::Points => mark::mark(result, index),
                Ranking::Icpc => String::new(),
            },
            steps: mark::steps(result, index),
            notice,
            errors: case::build_errors(result, &listings),
            cases,
            has_unit_tests: (index.problem(&result.problem)).is_some_and(|it| it.unit_tests),
            first,
            comments: comments.collect(),
            files: source::visible_files(listings),
        }
    }

    pub fn first_to_fix(&self) -> Option<&CaseFeedback> {
        self.first.map(|first| &self.cases[first])
    }

    pub fn is_first_to_fix(&self, case: &CaseFeedback) -> bool {
        self.first_to_fix().is_some_and(|it| it.name == case.name)
    }

    /// Whether the failure to fix first was diagnosed at this line.
    pub fn is_marked(&self, file: &str, line: &usize) -> bool {
        let detail = (self.first_to_fix().map(|case| &case.detail)).or(self.errors.first());
        let place = detail.and_then(|detail| detail.place.as_ref());
        place.is_some_and(|place| place.0 == file && place.1 == *line)
    }

    pub fn comments_at(&self, file: &str, line: &usize) -> Vec<&str> {
        let here = self
            .comments
            .iter()
            .filter(|it| it.file == file && it.line == *line);
        here.map(|it| &*it.text).collect()
    }

    /// What its `errors` mean.
    pub fn errors_heading(&self) -> &'static str {
        match self.verdict {
            Verdict::CompileError | Verdict::JudgeError => self.verdict.meaning(),
            _ => "some of the tests do not compile with your program",
        }
    }

    pub fn shows_points(&self) -> bool {
        self.cases.iter().any(|it| it.points.is_some())
    }

    /// What the verdict of a failed case means for the contestant's next step.
    pub fn advice(&self, case: &CaseFeedback) -> String {
        match case.verdict {
            Verdict::TimeLimit if self.has_unit_tests => format!(
                "The test did not finish within {}. Look for an endless loop, or a method that is \
                 too slow.",
                self.time_limit
            ),
            Verdict::RuntimeError if self.has_unit_tests => {
                "Your code crashed or threw an exception before the test had finished.".into()
            }
            Verdict::WrongAnswer if self.has_unit_tests => {
                "Your code did not do what the test expects.".into()
            }
            Verdict::TimeLimit => format!(
                "Your program did not finish within {}. Look for an endless loop, a wait for more \
                 input, or a method that is too slow for a large input.",
                self.time_limit
            ),
            Verdict::MemoryLimit => format!(
                "Your program needed more than {}. Look for a large array or endless recursion.",
                self.memory_limit
            ),
            Verdict::OutputLimit => {
                "Your program printed too much. Look for an endless loop or debugging output."
                    .into()
            }
            Verdict::RuntimeError => {
                "Your program crashed, or ended with an exit code that means failure.".into()
            }
            _ if case.is_public => "Your program's answer was not accepted.".into(),
            _ => "Your program's answer was not accepted. Try the smallest, the largest and the \
                  most unusual inputs that the problem allows."
                .into(),
        }
    }

    /// Failures first. Those with the same verdict and diagnosis make one list.
    pub fn case_lists<'a>(&'a self) -> Vec<CaseList<'a>> {
        let (mut lists, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
        // Only one failure is run again to find its cause, so those without one join the first.
        let first_causes: HashMap<_, _> = (self.cases.iter().rev())
            .filter_map(|it| Some((it.verdict, it.cause.as_ref()?)))
            .collect();
        for case in &self.cases {
            let cause = (case.cause.as_ref()).or(first_causes.get(&case.verdict).copied());
            let key = (case.verdict, cause);
            let position = *positions.entry(key).or_insert(lists.len());
            lists.resize_with(positions.len(), Vec::new);
            lists[position].push(case);
        }
        lists.sort_by_key(|it| (!it[0].has_failed(), it[0].verdict == Verdict::Accepted));
        let list = |cases: Vec<&'a CaseFeedback>| CaseList {
            verdict: cases[0].verdict,
            title: self.title(&cases),
            cases,
        };
        lists.into_iter().map(list).collect()
    }

    fn title(&self, cases: &[&CaseFeedback]) -> String {
        let share = format!("{} of {}", cases.len(), count(self.cases.len(), "case"));
        let verdict = cases[0].verdict;
        let known = cases
            .iter()
            .find_map(|it| Some((&it.name, it.cause.as_ref()?)));
        let cause = |lead| match known {
            Some((_, cause)) if cases.iter().all(|it| it.cause.is_some()) => {
                format!("{lead} {cause}")
            }
            Some((name, cause)) => format!("{lead} on {name}, {cause}"),
            None => String::new(),
        };
        match verdict {
            Verdict::Accepted => format!("{share} passed"),
            Verdict::Skipped => format!("{share} not run{}", cause(",")),
            Verdict::JudgeError => format!("{share} pending"),
            _ => format!("{share} failed: {}{}", verdict.meaning(), cause(";")),
        }
    }
}
