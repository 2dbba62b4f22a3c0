//! The file that Canvas's gradebook imports (`lib/gradebook_importer.rb`).

use std::collections::HashMap;

use super::gradebook::{Grade, GradeFile, Gradebook, listing};
use super::record::Identity;
use crate::model::Score;
use crate::report::csv::inert;
use crate::text::{name_key, visible};

/// Canvas drops a column whose heading contains one of these, in this letter case.
const TOTALS: [&str; 8] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

/// `points` is what the assignment is worth in Canvas, which takes a grade as it is written.
pub fn canvas(book: Gradebook, points: Option<f64>) -> Result<GradeFile, String> {
    let scale = points.map_or(Ok(1.0), |points| book.scale(points))?;
    let row = |cells: [&str; 4], grade: Score| {
        let [student, id, sis_user_id, sis_login_id] = cells.map(inert);
        let grade = grade.times(scale).to_string();
        vec![student, id, sis_user_id, sis_login_id, String::new(), grade]
    };
    // Canvas knows these columns by their places.
    let header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
    let mut rows = vec![Vec::from(header.map(String::from))];
    let heading = heading(book.title, &header);
    rows[0].push(inert(&heading));
    rows.extend((book.points).map(|points| row(["Points Possible", "", "", ""], points)));

    let may_have_groups = book.grades.iter().any(|it| is_not_on_class_list(&it.who));
    let mut namesakes = HashMap::<_, usize>::new();
    for grade in &book.grades {
        *namesakes.entry(grade.who.name).or_default() += 1;
    }
    let (mut anonymous, mut absent, mut without_id) = (Vec::new(), Vec::new(), Vec::new());
    for grade in &book.grades {
        // A blank cell would clear the grade that is there, so a pending one gets no row.
        let (who, Some(score)) = (grade.who, grade.score) else {
            continue;
        };
        // Canvas falls back on the first student with the name, who may be the wrong one.
        let unique_name = match namesakes[who.name] {
            1 => who.name,
            _ => who.id,
        };
        let cells = match who.lms_id {
            Some(id) if id.starts_with("anon_") => {
                anonymous.push(who.id);
                continue;
            }
            // Canvas gives one member's grade to the whole group, and that must not be a 0.
            _ if may_have_groups && !who.handed_in && score == Score::ZERO => {
                absent.push(who.id);
                continue;
            }
            // Canvas reads the leading digits of anything in `ID` as a user's number.
            Some(id) if id.parse::<u64>().is_ok() => [who.name, id, "", ""],
            Some(id) => [unique_name, "", id, ""],
            None => {
                without_id.push(who.id);
                [unique_name, "", "", who.id]
            }
        };
        rows.push(row(cells, score));
    }

    let out_of = (book.points).map_or("raw scores".into(), |points| format!("out of {points}"));
    let unscaled = format!(
        "the grades are {out_of}, and Canvas does not scale them: give the assignment's points \
         with --points"
    );
    let renamed = format!(
        "Canvas would ignore a column called `{}`, so it is called `{}`: when Canvas asks, choose \
         the assignment that it is for",
        visible(book.title),
        visible(&heading)
    );
    let is_above = |it: &&Grade| {
        it.score
            .zip(book.points)
            .is_some_and(|(score, most)| score > most)
    };
    let more = [
        (heading != book.title).then_some(renamed),
        listing(
            "above the maximum, which Canvas takes as extra credit; points by hand raise the \
             maximum only if they are in a [rubric]",
            book.grades.iter().filter(is_above).map(|it| it.who.id),
        ),
        points.is_none().then_some(unscaled),
        listing(
            "left out, since Canvas takes no grades by anonymous id",
            anonymous,
        ),
        listing(
            "left out, since they have no submission but may be in the download as a group or \
             under another name",
            absent,
        ),
        listing(
            "no lms_id in contestants.csv, so Canvas must match by login or name",
            without_id,
        ),
    ];
    let mut warnings = book.warnings;
    warnings.extend(more.into_iter().flatten());
    Ok(GradeFile { rows, warnings })
}

/// The title, in a form that Canvas takes for an assignment's. It finds a column by the first
/// heading that is the same, so a title must not repeat one of the `others` either.
fn heading(title: &str, others: &[&str]) -> String {
    if others.contains(&title) || ["Integration ID", "Root Account"].contains(&title) {
        return format!("{title} grade");
    }
    let in_lower_case = |title: String, words: &&str| {
        let (first, second) = words.split_at(words.find(' ').unwrap_or(0));
        title.replace(words, &(first.to_owned() + &second.to_lowercase()))
    };
    TOTALS.iter().fold(title.to_owned(), in_lower_case)
}

/// Canvas writes Red Fox as `foxred`, so a listed person's two names have the same letters.
fn is_not_on_class_list(who: &Identity) -> bool {
    let letters = |name: &str| {
        let mut letters: Vec<char> = name_key(name).chars().collect();
        letters.sort_unstable();
        letters
    };
    (who.download_name).is_some_and(|name| name == who.name || letters(name) != letters(who.name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::{ImportRecord, Platform};
    use crate::model::Grading;
    use crate::report::fixture;

    fn file(grading: &Grading, only: Option<usize>, points: Option<f64>) -> (String, Vec<String>) {
        let record = ImportRecord::default();
        let only = only.map(|at| &grading.problems[at]);
        let book = Gradebook::new(grading, only, &record, Platform::Canvas);
        let file = canvas(book, points).unwrap();
        (String::from_utf8(file.to_csv()).unwrap(), file.warnings)
    }

    #[test]
    fn scales_totals_and_leaves_out_a_judge_error() {
        let mut grading = fixture::small();
        grading.contestants[0].lms_id = Some("17".into());
        grading.contestants[0].name = "=1+1, \"x\"".into();
        grading.contestants[1].lms_id = Some("3xK".into());
        let (text, warnings) = file(&grading, None, Some(10.0));
        assert_eq!(
            text,
            "Student,ID,SIS User ID,SIS Login ID,Section,Spring round\n\
             Points Possible,,,,,10\n\
             \"'=1+1, \"\"x\"\"\",17,,,,10\n\
             greedy,,3xK,,,2.5\n"
        );
        assert!(matches!(&warnings[..], [only] if only.ends_with(": unlucky")));
    }

    #[test]
    fn one_problem_stands_alone_and_anonymous_ids_stay_out() {
        let mut grading = fixture::small();
        grading.contestants[0].lms_id = Some("anon_3xK9a".into());
        let (text, warnings) = file(&grading, Some(0), None);
        let grades: Vec<_> = text
            .lines()
            .filter_map(|it| it.rsplit(',').next())
            .collect();
        assert_eq!(grades, ["MAX", "100", "50", "0"]);
        assert!(warnings[0].contains("out of 100") && warnings[0].ends_with("--points"));
        assert!(warnings[1].ends_with("anonymous id: exact"));
    }

    #[test]
    fn a_shared_name_and_a_score_cut_short_are_not_written() {
        let mut grading = fixture::small();
        grading.contestants[1].name = "exact".into();
        let (text, _) = file(&grading, None, None);
        assert!(text.ends_with("\ngreedy,,,greedy,,50\n"));
        grading.results[2].cut_short = true;
        assert!(!file(&grading, None, None).0.contains("greedy"));
    }
}
