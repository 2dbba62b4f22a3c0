use super::zip_of;
use crate::common::{Contest, Transcript, snapshot};

const START: &str = "start = 2024-12-05T09:00:00";

#[test]
fn brightspace_times_are_used_with_or_without_a_start() {
    let contest = Contest::sum();
    let archive = zip_of(&[
        "1-2 - A00123456_Red Fox_Dec 5, 2024 926 AM_a.c",
        "3-2 - A00123457_Elk_Dec 4, 2024 926 PM_a.c",
        "4-2 - N0123458 - Grey- Owl - a.c",
    ]);
    contest.import(&archive, &[]).expect(0);
    assert_eq!(contest.grade().results().len(), 3);
    contest.write("judge.toml", START);
    assert_eq!(
        contest.read("submissions.csv"),
        "contestant,problem,time,file\n\
         red-fox-1,sum,2024-12-05 09:26,sum.c\nelk-3,sum,2024-12-04 21:26,sum.c\n"
    );
    assert_eq!(contest.grade().of("red-fox-1")["time_ms"], 26.0 * 60e3);
}

#[test]
fn a_late_flag_asks_for_the_time() {
    let mut transcript = Transcript::default();
    let contest = Contest::sum();
    contest.write("judge.toml", START);
    let archive = zip_of(&["fox_LATE_11_901_a.c", "elk_12_902_a.c"]);
    contest
        .import(&archive, &[])
        .expect(0)
        .record(&mut transcript);
    let asked = contest.read("submissions.csv");
    assert_eq!(
        asked,
        "contestant,problem,time,file,handed_in\nfox-11,sum,,sum.c,late\n"
    );
    contest.grade();

    let answered = asked.replace(",,", ",2024-12-06 10:00,");
    contest.write("submissions.csv", &answered);
    assert_eq!(contest.import(&archive, &[]).expect(0).stderr, "");
    assert_eq!(contest.read("submissions.csv"), answered);
    let again = zip_of(&["fox_LATE_11_903_a.py"]);
    contest
        .import(&again, &["--force"])
        .expect(0)
        .record(&mut transcript);
    assert_eq!(contest.read("submissions.csv"), asked.replace(".c", ".py"));
    snapshot!(transcript);
}

#[test]
fn a_worksheets_times_are_merged_with_the_rows_that_are_there() {
    let mut transcript = Transcript::default();
    let contest = Contest::sum();
    contest
        .write("judge.toml", START)
        .submit("bat", "sum.c", "");
    let first = [
        "Fox_1_assignsubmission_file/a.c",
        "Elk_2_assignsubmission_file/a.cpp",
    ];
    contest.import(&zip_of(&first), &[]).expect(0);
    contest.write(
        "submissions.csv",
        "Team;Path;Minutes;Note\r\nbat;sum.c;5;x\r\nFox;sum.c;7;y\r\nelk-2;elk-2/sum.cpp;9;z\r\n",
    );
    contest.write(
        "w.csv",
        "Identifier,Full name,Grade,Last modified (submission)\n\
         Participant 1,Fox,,\"Thursday, 5 December 2024, 11:00 AM\"\n\
         Participant 2,Elk,,\"Thursday, 5 December 2024, 1:05 PM\"\n\
         Participant 3,Owl,,\"Friday, December 6, 2024, 12:00 AM\"\n\
         Participant 4,Ant,,05/12/2024 10:00\n",
    );
    let second = zip_of(&[
        first[0],
        "Elk_2_assignsubmission_file/b.c",
        "Owl_3_assignsubmission_file/a.c",
        "Ant_4_assignsubmission_file/a.c",
    ]);
    let ran = contest.import(&second, &["--force", "--worksheet", "w.csv"]);
    ran.expect(0).record(&mut transcript);
    assert_eq!(
        contest.read("submissions.csv"),
        "Team;Path;Minutes;Note;problem\r\nbat;sum.c;5;x;\r\nFox;sum.c;7;y;\r\n\
         elk-2;sum.c;2024-12-05 13:05;z;sum\r\nowl-3;sum.c;2024-12-06 00:00;;sum\r\n"
    );
    assert_eq!(contest.grade().of("elk-2")["time_ms"], 245.0 * 60e3);
    snapshot!(transcript);
}

#[test]
fn each_moodle_assignment_has_its_own_numbers() {
    let contest = Contest::of_two();
    for (problem, fox, owl) in [("sum", 12, 13), ("task-1", 13, 22)] {
        let names = [("Red Fox", fox), ("Grey Owl", owl)]
            .map(|(name, number)| format!("{name}_{number}_assignsubmission_file/a.c"));
        let archive = zip_of(&names.each_ref().map(String::as_str));
        for _ in 0..2 {
            contest.import(&archive, &["--problem", problem]).expect(0);
        }
    }
    assert_eq!(contest.handed_in().len(), 4);
    assert!(
        contest
            .read("submissions/red-fox-12/task-1.c")
            .starts_with("Red Fox")
    );
    let marks = "contestant,problem,score\nred-fox-12,task-1,70\ngrey-owl-13,task-1,30\n";
    contest.write("adjustments.csv", marks).grade();
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)\n\
        Participant 13,Red Fox,Submitted,,100.00,Yes,-,-\nParticipant 22,Grey Owl,Submitted,,100.00,Yes,-,-\n";
    let report = [
        "report",
        "--format",
        "moodle",
        "--worksheet",
        "w.csv",
        "--problem",
        "task-1",
    ];
    let ran = contest.write("w.csv", sheet).judge(&report).expect(0);
    ran.says(&["Red Fox,Submitted,70", "Grey Owl,Submitted,30"]);
}

#[test]
fn times_that_come_after_the_grading_make_its_marks_pending() {
    let mut transcript = Transcript::default();
    let contest = Contest::sum();
    let archive = zip_of(&["fox_11_901_a.c"]);
    contest.import(&archive, &[]).expect(0);
    contest.grade();
    let path = "fox_LATE_11_901_a.c";
    contest
        .import(&super::zip(&[(path, b"fox_11_901_a.c")]), &[])
        .expect(0);
    (contest.judge(&["report", "--format", "canvas"])).record(&mut transcript);
    snapshot!(transcript);
}

#[test]
fn work_with_no_time_is_pending_once_its_deadline_has_passed() {
    let archive = zip_of(&["Fox_1_assignsubmission_file/a.c"]);
    let imported = |year: u32| {
        let contest = Contest::sum();
        let settings = format!("[defaults]\ndeadline = {year}-12-05T09:00:00Z");
        contest.write("judge.toml", settings);
        contest.import(&archive, &[]).expect(0);
        contest
    };
    assert_eq!(imported(2999).grade().row("fox-1")["pending"], false);
    let contest = imported(2024);
    assert_eq!(contest.grade().row("fox-1")["pending"], true);
    contest.replace("submissions.csv", "unknown", "");
    contest.import(&archive, &[]).expect(0);
    assert_eq!(contest.grade().row("fox-1")["pending"], false);
}
