//! What the grade files of all platforms share: one grade for each contestant.

use std::collections::{HashMap, HashSet};

use super::platform::Platform;
use super::record::{Identity, ImportRecord};
use crate::model::{Grading, ProblemSummary, Rules, Score, Standing, SubmissionResult};
use crate::report::steps;
use crate::text::visible;

/// The grades for one assignment, which is the contest or one of its problems.
pub struct Gradebook<'a> {
    pub title: &'a str,
    /// `None` where a score has no upper bound.
    pub points: Option<Score>,
    pub grades: Vec<Grade<'a>>,
    /// A line for each mark that has steps after the tests.
    pub adjusted: Vec<String>,
    pub warnings: Vec<String>,
}

pub struct Grade<'a> {
    pub who: Identity<'a>,
    /// `None` while it is pending.
    pub score: Option<Score>,
    /// One line for each problem, fit to show to the contestant.
    pub summary: Vec<String>,
}

/// A table to upload, and what the teacher should know first.
#[derive(Debug)]
pub struct GradeFile {
    pub rows: Vec<Vec<String>>,
    pub warnings: Vec<String>,
}

/// The results, keyed by problem and path.
type ResultIndex<'a> = HashMap<(&'a str, &'a str), &'a SubmissionResult>;

impl<'a> Gradebook<'a> {
    pub fn new(
        grading: &'a Grading,
        only: Option<&'a ProblemSummary>,
        record: &'a ImportRecord,
        platform: Platform,
    ) -> Self {
        let problems = only.map_or_else(|| Vec::from_iter(grading.open_problems()), |it| vec![it]);
        let counts = |problem: &str| problems.iter().any(|it| it.id == problem);
        let rows = grading.standings.iter().map(|row| (&row.contestant, row));
        let rows: HashMap<_, _> = rows.collect();
        let results = grading.results.iter();
        let results: ResultIndex = results.map(|it| ((&*it.problem, &*it.path), it)).collect();
        // `--fail-fast` skips cases, so the score may be too low.
        let cut_short = grading.results.iter().filter(|it| {
            let own = grading.rules.adjustments_of(&it.contestant, &it.problem);
            it.cut_short && counts(&it.problem) && !own.iter().any(|it| it.replaces_mark())
        });
        let cut_short: HashSet<_> = cut_short.map(|it| &it.contestant).collect();

        let (mut grades, mut foreign) = (Vec::new(), Vec::new());
        for contestant in &grading.contestants {
            let row = rows.get(&contestant.id).copied();
            let mut cells = row.iter().flat_map(|row| &row.problems);
            let handed_in = cells.any(|it| counts(&it.problem) && it.is_marked());
            let who = record.identity(contestant, platform, only.map(|it| &*it.id), handed_in);
            if who.is_foreign {
                foreign.push(who.id);
            }
            let row = row.filter(|row| !cut_short.contains(&row.contestant));
            let line = |problem| Some(summary(row?, problem, &results, &grading.rules));
            grades.push(Grade {
                who,
                score: row.and_then(|row| score(row, only)),
                summary: problems.iter().copied().filter_map(line).collect(),
            });
        }

        let cells = grading.standings.iter().flat_map(|row| &row.problems);
        let attempted: HashSet<_> = cells.map(|cell| &cell.problem).collect();
        let unattempted = problems.iter().filter(|it| !attempted.contains(&it.id));
        let pending = grades.iter().filter(|grade| grade.score.is_none());
        let warnings = [
            listing(
                "counted in the grade although nobody handed it in (see --problem)",
                unattempted.map(|problem| &problem.id),
            ),
            listing(
                "no grade, because of a judge error, an ungraded submission, a missing time, a rubric that is not filled in or --fail-fast",
                pending.map(|grade| grade.who.id),
            ),
            listing(
                &format!("their lms_id is not from {platform}, so it is not used"),
                foreign,
            ),
        ];
        // Neither platform's file of grades has a place for how a mark was reached.
        let mut adjusted = Vec::new();
        for row in &grading.standings {
            for cell in row.problems.iter().filter(|it| counts(&it.problem)) {
                let name = visible(format!("{}, {}", row.contestant, cell.problem));
                adjusted.extend(
                    (!cell.steps.is_empty())
                        .then(|| format!("{name}: {}", steps::line(cell, &grading.rules))),
                );
            }
        }
        Self {
            adjusted,
            title: only.map_or(&grading.title, |problem| &problem.title),
            points: problems.iter().map(|problem| problem.maximum()).sum(),
            warnings: warnings.into_iter().flatten().collect(),
            grades,
        }
    }

    /// What a score is multiplied by, for an assignment that is worth `maximum`.
    pub fn scale(&self, maximum: f64) -> Result<f64, String> {
        let points = self.points.filter(|&points| points > Score::ZERO);
        let points = points.ok_or("the scores have no maximum to scale to the assignment's")?;
        Ok(maximum / points.points())
    }
}

fn score(row: &Standing, only: Option<&ProblemSummary>) -> Option<Score> {
    let Some(problem) = only else {
        return (!row.pending && row.ungraded.is_empty()).then_some(row.score);
    };
    match row.problems.iter().find(|cell| cell.problem == problem.id) {
        _ if row.ungraded.contains(&problem.id) => None,
        Some(cell) => cell.score.filter(|_| cell.pending == 0),
        None => Some(Score::ZERO),
    }
}

/// It holds no message, since a message can quote a secret case.
fn summary(
    row: &Standing,
    problem: &ProblemSummary,
    results: &ResultIndex,
    rules: &Rules,
) -> String {
    let title = visible(&problem.title);
    let Some(cell) = row.problems.iter().find(|cell| cell.problem == problem.id) else {
        return format!("{title}: nothing was handed in");
    };
    let outcome = match &*cell.path {
        "" => "nothing was handed in",
        _ => cell.verdict.meaning(),
    };
    let mut parts = vec![format!("{title}: {outcome}")];
    let score = cell.score.zip(problem.maximum());
    parts.extend(score.map(|(score, points)| format!("{score} of {points} points")));
    let result = results.get(&(&*cell.problem, &*cell.path));
    let cases = result.map_or(&[][..], |result| &result.cases);
    let failed = cases.iter().filter(|it| it.verdict.is_failure()).count();
    parts.extend((failed > 0).then(|| format!("{failed} of {} cases failed", cases.len())));
    let steps = (!cell.steps.is_empty()).then(|| format!(" ({})", steps::line(cell, rules)));
    parts.join(", ") + &steps.unwrap_or_default()
}

/// A warning that names every one of `names`, if there are any.
pub fn listing(what: &str, names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Option<String> {
    let names: Vec<String> = names.into_iter().map(visible).collect();
    (!names.is_empty()).then(|| format!("{what}: {}", names.join(", ")))
}

impl GradeFile {
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.rows {
            writer.write_record(row).expect("rows are of one width");
        }
        writer.into_inner().expect("memory takes every write")
    }
}
