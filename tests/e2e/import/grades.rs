use super::{zip, zip_of};
use crate::common::{Contest, SUM, Transcript, snapshot};

/// Graded, with a right program from the first sender and a half-right one from the second.
pub fn graded(names: [&str; 2]) -> Contest {
    let contest = Contest::of_two();
    let half = SUM.replace("a + b", "a < 0 ? 1 : a + b");
    let archive = zip(&[(names[0], SUM.as_bytes()), (names[1], half.as_bytes())]);
    contest.import(&archive, &["--problem", "sum"]).expect(0);
    contest.grade();
    contest
}

#[test]
fn a_moodle_worksheet_is_filled_in() {
    let mut transcript = Transcript::default();
    let contest = graded([
        "Red Fox_11_assignsubmission_file/a.c",
        "Red Fox_12_assignsubmission_file/a.c",
    ]);
    let worksheet = |[first, second]: [&str; 2], text: &str| {
        format!(
            "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Online text,Last modified (grade)\n\
             Participant 12,Red Fox,Submitted,{second},15.00,Yes,{text},-\n\
             Participant 13,Elk,No submission,,15.00,Yes,,-\n\
             Participant 11,Red Fox,Submitted,{first},15.00,Yes,\"a\nb\",-\n"
        )
    };
    contest.write("w.csv", format!("\u{feff}{}", worksheet(["", ""], "=1+1")));
    let moodle = ["report", "--format", "moodle", "--worksheet", "w.csv"];

    let ran = contest.judge(&[&moodle[..], &["--problem", "sum"]].concat());
    let ran = ran.expect(0).record_stderr(&mut transcript);
    assert_eq!(ran.stdout, worksheet(["15", "7.5"], "=1+1"));

    let ran = contest.judge(&[&moodle[..], &["--output", "grades.csv"]].concat());
    ran.expect(0).record_stderr(&mut transcript);
    assert_eq!(
        contest.read("grades.csv"),
        worksheet(["7.5", "3.75"], "=1+1")
    );

    contest
        .judge(&moodle[..3])
        .expect(2)
        .record_stderr(&mut transcript);
    contest.judge(&["report", "--worksheet", "w.csv"]).expect(2);
    snapshot!(transcript);
}

#[test]
fn canvas_gets_a_grade_for_each_user_id() {
    let contest = graded(["foxred_11_1_a.c", "foxred_LATE_12_2_a.c"]);
    contest
        .write("problems/sum/problem.toml", "title = \"Sum (77)\"")
        .grade();
    let ran = contest.judge(&["report", "--format", "canvas", "--problem", "SUM"]);
    assert_eq!(
        ran.expect(0).stdout,
        "Student,ID,SIS User ID,SIS Login ID,Section,Sum (77)\n\
         Points Possible,,,,,100\nfoxred,11,,,,100\nfoxred,12,,,,50\n"
    );
}

const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n";
const MOODLE: [&str; 5] = ["report", "--format", "moodle", "--worksheet", "w.csv"];

/// The cells of one column, below the header.
fn column(csv: &str, column: usize) -> Vec<&str> {
    let rows = csv.lines().skip(1);
    rows.map(|row| row.split(',').nth(column).unwrap())
        .collect()
}

#[test]
fn an_unknown_mark_is_never_a_zero() {
    let mut transcript = Transcript::default();
    let contest = Contest::sum();
    contest.write("contestants.csv", "id,name\nbat,Bat\nhen,Hen\n");
    let archive = zip(&[
        ("Fox_1_assignsubmission_file/a.c", SUM.as_bytes()),
        ("Elk_2_assignsubmission_file/a.pdf", b""),
        ("Owl_3_assignsubmission_file_a.zip", b"PK"),
        ("Ant_4_assignsubmission_onlinetext/onlinetext.html", b""),
    ]);
    contest.import(&archive, &[]).expect(0);
    contest.grade();
    let rows = [
        "Fox,Submitted",
        "Elk,Submitted",
        "Owl,Submitted",
        "Ant,Submitted",
        "Bat,Submitted for grading",
        "Hen,No submission",
    ];
    let rows = (1..)
        .zip(rows)
        .map(|(id, row)| format!("Participant {id},{row},,10,-\n"));
    contest.write("w.csv", WORKSHEET.to_owned() + &rows.collect::<String>());
    let ran = contest.judge(&MOODLE).expect(0);
    assert_eq!(column(&ran.stdout, 3), ["10", "", "", "", "", "0"]);
    ran.record(&mut transcript);
    contest.judge(&["report", "--feedback", "pages"]).expect(0);
    assert!(
        !contest
            .read("pages/elk-2.html")
            .contains("Nothing was handed in")
    );
    assert!(
        contest
            .read("pages/hen.html")
            .contains("Nothing was handed in")
    );

    // The teacher's copy settles one mark, and a new import unsettles another until it is graded.
    contest.submit("elk-2", "sum.c", SUM).grade();
    let again = zip_of(&["Fox_1_assignsubmission_file/a.c"]);
    contest.import(&again, &["--force"]).expect(0);
    contest.judge(&MOODLE).expect(2).record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn a_grade_given_by_hand_is_replaced_only_by_force() {
    let mut transcript = Transcript::default();
    let contest = graded([
        "Fox_1_assignsubmission_file/a.c",
        "Elk_2_assignsubmission_file/a.c",
    ]);
    contest.write(
        "w.csv",
        format!("{WORKSHEET}Participant 1,Fox,Submitted,3.00,10,-\n"),
    );
    let ran = contest.judge(&MOODLE).expect(0).record(&mut transcript);
    assert_eq!(column(&ran.stdout, 3), ["3.00"]);
    let ran = contest.judge(&[&MOODLE[..], &["--force"]].concat());
    assert_eq!(column(&ran.expect(0).stdout, 3), ["5"]);
    // Moodle's participant numbers would mean other people in Canvas.
    let ran = contest.judge(&["report", "--format", "canvas"]).expect(0);
    assert_eq!(column(&ran.record(&mut transcript).stdout, 1), ["", "", ""]);
    snapshot!(transcript);
}

#[test]
fn canvas_grades_are_scaled_and_no_group_member_gets_a_zero() {
    let mut transcript = Transcript::default();
    let contest = graded(["team_1_501_9001_a.c", "lab_1_502_9002_a.c"]);
    let roster = contest.read("contestants.csv") + "elk,Big Elk,503\n";
    contest.write("contestants.csv", roster).grade();
    let canvas = ["report", "--format", "canvas", "--problem", "sum"];
    contest.judge(&canvas).expect(0).record(&mut transcript);
    let ran = contest.judge(&[&canvas[..], &["--points", "7"]].concat());
    let ran = ran.expect(0).record(&mut transcript);
    assert_eq!(column(&ran.stdout, 1), ["", "502", "501"]);
    assert_eq!(column(&ran.stdout, 5), ["7", "3.5", "7"]);
    contest
        .judge(&[&canvas[..], &["--points", "0"]].concat())
        .expect(2);
    contest.judge(&["report", "--points", "7"]).expect(2);
    snapshot!(transcript);
}
