//! The scoreboard for a spreadsheet: one row a contestant, numbers as numbers.

use std::collections::HashSet;
use std::io::{self, Write};

use super::cell::rejections;
use super::index::Index;
use super::{phrases, steps};
use crate::model::{ProblemStanding, Ranking, Rules, Score, Standing, Verdict};
use crate::text::{formula_safe, visible};

pub fn write(index: &Index, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    // These columns come last, and only where needed, so that the others keep their places.
    let cells = index.grading.standings.iter().flat_map(|row| &row.problems);
    let adjusted: HashSet<_> = cells
        .filter(|it| !it.steps.is_empty())
        .map(|it| &it.problem)
        .collect();
    let problems = || index.grading.problems.iter().map(|it| &it.id);
    let more = problems().filter(|id| adjusted.contains(id));
    let more = more.flat_map(|id| ["tests", "steps"].map(|it| inert(&format!("{id} {it}"))));
    let is_icpc = index.grading.rules.ranking == Ranking::Icpc;
    let penalised = || index.grading.problems.iter().filter(|_| is_icpc);
    let more = more.chain(penalised().map(|it| inert(&format!("{} rejections", it.id))));
    table.write_record(headings(index).into_iter().chain(more))?;
    for standing in &index.grading.standings {
        let more = problems()
            .zip(index.cells(standing))
            .filter(|it| adjusted.contains(it.0));
        let more = more.flat_map(|(_, cell)| {
            cell.map(|it| tests_and_steps(it, &index.grading.rules))
                .unwrap_or_default()
        });
        // Only the rejections before a solution cost minutes.
        let more = more.chain(
            penalised()
                .zip(index.cells(standing))
                .map(|(problem, cell)| {
                    let solved = cell.filter(|it| it.solved);
                    blank_or(solved.map(|it| rejections(standing, it, problem, index)))
                }),
        );
        table.write_record(row(standing, index).into_iter().chain(more))?;
    }
    let table = table.into_inner().map_err(|error| error.into_error())?;
    // Without this mark, Excel reads UTF-8 in the machine's legacy encoding.
    if !table.is_ascii() {
        out.write_all("\u{feff}".as_bytes())?;
    }
    out.write_all(&table)
}

/// Text that no spreadsheet takes for a formula, even one that splits the line at semicolons.
pub fn inert(text: &str) -> String {
    let defuse = |part: &str| {
        let unquoted = part.trim_start_matches('"');
        let is_formula = formula_safe(unquoted) != unquoted;
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    let parts: Vec<_> = visible(text).split(';').map(defuse).collect();
    parts.join(";")
}

fn headings(index: &Index) -> Vec<String> {
    let (totals, each): (&[_], &[_]) = match index.grading.rules.ranking {
        Ranking::Points => (&["total", "solved"], &["verdict", "score"]),
        Ranking::Icpc => (&["solved", "penalty"], &["verdict", "attempts", "minute"]),
    };
    let fixed = ["rank", "contestant", "name"].iter().chain(totals);
    let mut headings: Vec<_> = fixed.map(|heading| heading.to_string()).collect();
    for problem in &index.grading.problems {
        headings.extend(each.iter().map(|it| inert(&format!("{} {it}", problem.id))));
    }
    headings.extend(["pending".into(), "sandbox".into()]);
    headings
}

fn row(standing: &Standing, index: &Index) -> Vec<String> {
    let ranking = index.grading.rules.ranking;
    let mut row = vec![
        standing.rank.to_string(),
        inert(&standing.contestant),
        inert(index.given_name(&standing.contestant)),
    ];
    let solved = standing.solved.to_string();
    let awaits_rubric = standing.pending && standing.problems.iter().any(|it| it.awaits_rubric());
    row.extend(match ranking {
        _ if phrases::all_pending(standing) => Default::default(),
        // A total without some of its marks could be taken for the final one.
        _ if awaits_rubric => Default::default(),
        Ranking::Points => [standing.score.points().to_string(), solved],
        Ranking::Icpc => [solved, blank_or(standing.penalty_minutes)],
    });
    row.extend(
        index
            .cells(standing)
            .flat_map(|it| cell(it, standing, ranking)),
    );
    row.push(if standing.pending { "yes" } else { "no" }.into());
    row.push(index.grading.sandbox.to_string());
    row
}

fn cell(cell: Option<&ProblemStanding>, row: &Standing, ranking: Ranking) -> Vec<String> {
    let verdict = blank_or(
        cell.map(|cell| cell.verdict)
            .filter(|&it| it != Verdict::Skipped),
    );
    match ranking {
        Ranking::Points => {
            let graded = cell.filter(|cell| !row.ungraded.contains(&cell.problem));
            let score = graded.and_then(|cell| cell.score);
            vec![verdict, blank_or(score.map(Score::points))]
        }
        Ranking::Icpc => {
            let minute = cell.and_then(|cell| cell.minute.filter(|_| cell.solved));
            let attempts = cell.map(|cell| cell.attempts);
            vec![verdict, blank_or(attempts), blank_or(minute)]
        }
    }
}

fn tests_and_steps(cell: &ProblemStanding, rules: &Rules) -> [String; 2] {
    let steps = (!cell.steps.is_empty()).then(|| inert(&steps::line(cell, rules)));
    [
        blank_or(cell.tests_score().map(Score::points)),
        blank_or(steps),
    ]
}

fn blank_or(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::inert;
    use crate::report::Format;
    use crate::report::fixture::*;

    #[test]
    fn a_judge_error_leaves_its_score_blank() {
        snapshot!(rendered(&small(), Format::Csv));
    }

    #[test]
    fn icpc_rows_have_attempts_and_minutes() {
        snapshot!(rendered(&icpc(), Format::Csv));
    }

    #[test]
    fn the_penalty_follows_from_the_minute_and_the_rejections() {
        use crate::model::Verdict::{Accepted, CompileError, WrongAnswer};
        let mut grading = timed_icpc(&[
            ("ada", 60, CompileError),
            ("ada", 120, WrongAnswer),
            ("ada", 180, Accepted),
            ("bo", 60, WrongAnswer),
        ]);
        let table = "rank,contestant,name,solved,penalty,p verdict,p attempts,p minute,pending,\
            sandbox,p rejections\n\
            1,ada,ada,1,23,AC,3,3,no,namespaces,1\n\
            2,bo,bo,0,0,WA,1,,no,namespaces,\n";
        assert_eq!(rendered(&grading, Format::Csv), table);
        // An earlier release did not store them.
        grading.standings[0].problems[0].rejections = None;
        assert_eq!(rendered(&grading, Format::Csv), table);
    }

    #[test]
    fn no_cell_is_a_formula() {
        let table = rendered(&hostile(), Format::Csv);
        let table = table.strip_prefix('\u{feff}').unwrap();
        let mut reader = csv::ReaderBuilder::new();
        let rows = reader.has_headers(false).from_reader(table.as_bytes());
        let rows: Vec<_> = rows.into_records().map(Result::unwrap).collect();
        let cells: Vec<_> = rows.iter().flatten().collect();
        assert_eq!(rows.len(), 1 + HOSTILE_NAMES.len());
        for name in ["'=1+1", "a,\"b\"", "<b>x", "'=a score"] {
            assert!(cells.contains(&name), "{name}");
        }
        assert!(!cells.iter().any(|cell| cell.starts_with('=')));
        assert_eq!(inert(" -1;@a;b\t=2"), r"' -1;'@a;b\t=2");
    }
}
