use super::{WorksheetOptions, moodle};
use crate::lms::gradebook::GradeFile;
use crate::lms::record::ContestantRecord;
use crate::lms::{Gradebook, ImportRecord, Platform};
use crate::report::fixture;

const HEADER: &str = "Identifier|Full name|Email address|Status|Grade|Maximum Grade|\
                      Grade can be changed|Last modified (grade)";
const COMMENTED: &str = "Identifier|Grade|Maximum Grade|Last modified (grade)|Feedback comments";

/// `exact` has 200 of 200 points, `greedy` 50, and `unlucky` a judge error. `names` are their
/// names in the download, where there was one.
fn fill_as(
    names: &[&str],
    lms_ids: [Option<&str>; 3],
    lines: &[&str],
    overwrite: bool,
) -> Result<GradeFile, String> {
    let (mut grading, mut record) = (fixture::small(), ImportRecord::default());
    for (contestant, id) in grading.contestants.iter_mut().zip(lms_ids) {
        contestant.lms_id = id.map(String::from);
    }
    for (contestant, &name) in grading.contestants.iter_mut().zip(names) {
        contestant.name = name.into();
        let imported = ContestantRecord {
            platform: Some(Platform::Moodle),
            name: name.into(),
            lms_id: contestant.lms_id.clone(),
            ..ContestantRecord::default()
        };
        record.contestants.insert(contestant.id.clone(), imported);
    }
    let cells = |line: &&str| line.split('|').map(String::from).collect();
    let book = Gradebook::new(&grading, None, &record, Platform::Moodle);
    let options = WorksheetOptions {
        points: None,
        overwrite,
        comment: true,
    };
    moodle(book, lines.iter().map(cells).collect(), options)
}

fn fill(lms_ids: [Option<&str>; 3], lines: &[&str]) -> Result<GradeFile, String> {
    fill_as(&[], lms_ids, lines, false)
}

/// The grades that the rows get, joined by commas, under English and under German headers. A row
/// holds the participant's number and the cells under `columns`.
fn grades(names: &[&str], ids: [Option<&str>; 3], columns: &str, rows: &[&str]) -> String {
    let width = columns.split('|').count();
    let english = format!("Identifier|{columns}|Grade|Maximum Grade|Grade can be changed");
    let german = format!(
        "ID|{}Bewertung|Bestwertung|Änderbar",
        "Spalte|".repeat(width)
    );
    let [english, german] = [english, german].map(|header| {
        let rows = rows.iter().map(|row| format!("Participant {row}||8|Yes"));
        let lines: Vec<_> = [header].into_iter().chain(rows).collect();
        let lines: Vec<_> = lines.iter().map(String::as_str).collect();
        column(&fill_as(names, ids, &lines, false).unwrap(), width + 1).join(",")
    });
    assert_eq!(english, german);
    english
}

fn column(upload: &GradeFile, column: usize) -> Vec<&str> {
    upload.rows[1..].iter().map(|row| &*row[column]).collect()
}

const IDS: [Option<&str>; 3] = [Some("1"), Some("2"), Some("3")];

#[test]
fn scales_by_id_and_says_who_is_left() {
    let lines = [
        HEADER,
        "Participant 2|exact||Submitted||10.00|Yes|-",
        "Participant 3|unlucky||Submitted|4.00|10.00|Yes|-",
        "Participant 9|exact||No submission|7.00|10.00|Yes|-",
    ];
    let upload = fill(IDS, &lines).unwrap();
    assert_eq!(column(&upload, 4), ["2.5", "4.00", "7.00"]);
    assert_eq!(
        upload.warnings,
        [
            "no grade, because of a judge error, an ungraded submission, a missing time, a rubric that is not filled in or --fail-fast: unlucky",
            "no row in the worksheet, so their grade is not in the file: exact",
            "no contestant, so left as it was: Participant 9",
        ]
    );
}

#[test]
fn needs_no_english() {
    let lines = [
        "ID|Vollständiger Name|Matrikelnummer|Status|Bewertung|Bestwertung|Änderbar|Geändert",
        "Teilnehmer/in1|a|5|Abgegeben|30,00|30,00|Ja|-",
        "Teilnehmer/in2|b|5|Abgegeben||30,00|Ja|-",
    ];
    assert_eq!(column(&fill(IDS, &lines).unwrap(), 4), ["30,00", "7.5"]);
}

#[test]
fn english_columns_may_be_moved_or_deleted() {
    let moved = ["Grade|Note|Maximum Grade|Identifier", "||10|Participant 2"];
    assert_eq!(column(&fill(IDS, &moved).unwrap(), 0), ["2.5"]);
    let upload = fill(IDS, &["Identifier|Grade", "Participant 2|"]).unwrap();
    assert_eq!(column(&upload, 1), ["50"]);
    assert!(upload.warnings[1].ends_with("grades are out of 200"));
}

#[test]
fn a_groups_id_is_not_taken_for_a_participants() {
    let lines = [
        "ID|Name|Status|Gruppe|Bewertung|Bestwertung|Änderbar",
        "Teilnehmer/in1|a|Abgegeben|Greedy||8|Ja",
        "Teilnehmer/in2|b|Keine Abgabe|Other||8|Ja",
        "Teilnehmer/in7|c|Abgegeben|Greedy||8|Ja",
    ];
    assert_eq!(column(&fill(IDS, &lines).unwrap(), 4), ["2", "", "2"]);
}

#[test]
fn a_name_serves_only_where_it_is_unique() {
    let lines = [
        HEADER,
        "Participant 1|Exact||Submitted||100|Yes|-",
        "Participant 2|Greedy||Submitted||100|Yes|-",
        "Participant 3|Greedy||Submitted||100|Yes|-",
    ];
    let upload = fill([None; 3], &lines).unwrap();
    assert_eq!(column(&upload, 4), ["100", "", ""]);
}

#[test]
fn refuses_what_it_cannot_fill() {
    for (row, cause) in [
        ("Participant 1|a||Submitted||Fail\nPass|Yes|-", "on a scale"),
        ("Participant 8|a||Submitted||10|Yes|-", "no row matches"),
        ("1|a||Submitted||10|Yes|-", "identifiers"),
    ] {
        let error = fill(IDS, &[HEADER, row]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn only_the_header_and_the_identifier_are_trimmed() {
    let lines = [" Identifier | Note | Grade ", " Participant 1 | =A1 | "];
    let file = fill(IDS, &lines).unwrap();
    assert_eq!(
        file.rows,
        [
            ["Identifier", "Note", "Grade"],
            ["Participant 1", " =A1 ", "200"]
        ]
    );
}

#[test]
fn a_marker_or_a_username_is_no_group() {
    let names = ["Red Fox", "Grey Owl"];
    let marked = [
        "1|Red Fox|Done|Grey Owl",
        "2|Grey Owl|Done|Red Fox",
        "4|Elk|-|Red Fox",
    ];
    let columns = "Full name|Status|Marker";
    assert_eq!(grades(&names, IDS, columns, &marked), "8,2,");
    let by_name = ["7|greedy|Done|", "8|Elk|Done|exact"];
    assert_eq!(grades(&[], [None; 3], columns, &by_name), "2,");
    let columns = "Full name|Username|Status";
    let logins = ["1|Red Fox|red.fox|Done", "2|Grey Owl|go17|Done"];
    assert_eq!(grades(&names, IDS, columns, &logins), "8,2");
}

#[test]
fn every_member_gets_the_groups_grade() {
    let columns = "Full name|Status|Group|Marker";
    let rows = [
        "1|A|Done|Team_2|M",
        "2|B|Done|Team 1.2|M",
        "3|C|Done|Team 1.2|M",
        "4|D|-|Team 12|M",
    ];
    let names = ["Team 1.2", "Team 2"];
    assert_eq!(grades(&names, IDS, columns, &rows), "2,8,8,");
    // Older Moodle has a folder for each member, and a teacher may download only some.
    let rows = [
        "1|Red Fox|Done|A-1|M",
        "2|Elk|Done|B|M",
        "5|Owl|Done|B|M",
        "6|Bat|-|C|M",
    ];
    let names = ["A-1-Red Fox", "B-Elk"];
    assert_eq!(grades(&names, IDS, columns, &rows), "8,2,2,");
    let blind = ["1|Done|A", "2|Done|A", "5|Done|A"];
    let names = ["A-Participant", "A-Participant"];
    assert_eq!(grades(&names, IDS, "Status|Group", &blind), "8,2,");
}

#[test]
fn a_number_under_another_name_gets_no_grade() {
    let rows = ["1|Fox, Red|Done", "2|Elk|Done"];
    let names = ["Red Fox", "Team B"];
    assert_eq!(grades(&names, IDS, "Full name|Status", &rows), "8,");
    let lines = [
        HEADER,
        "Participant 1|Fox||||8|Yes|-",
        "Participant 2|Elk||||8|Yes|-",
    ];
    let file = fill_as(&["Fox", "Team B"], IDS, &lines, false).unwrap();
    let names_it = |it: &String| it.contains("another name") && it.ends_with(": greedy");
    assert!(file.warnings.iter().any(names_it));
    let blind = ["Participant", "Participant"];
    assert_eq!(grades(&blind, IDS, "Status", &["1|Done", "2|Done"]), "8,2");
}

#[test]
fn what_a_person_wrote_stays() {
    let ours = "Automatic grade: 2 of 8 [MAX: wrong answer, 50 of 100 points, 1 of 2 cases failed; \
                SUM: compile error, 0 of 100 points]";
    let (earlier, extended) = (
        "Automatic grade: 1 of 8 [x]",
        "Automatic grade: 1 of 8 [x] [Hi]",
    );
    // The grade and comment before, whether to overwrite, and the two after.
    for (before, overwrite, after) in [
        (["", ""], false, ["2", ours]),
        (["", "- well done"], false, ["2", "- well done"]),
        (["0.00", ""], false, ["0.00", ""]),
        (["2,00", ""], false, ["2,00", ours]),
        (["1.00", earlier], false, ["2", ours]),
        (["5.00", earlier], false, ["5.00", earlier]),
        (["1.00", extended], false, ["1.00", extended]),
        (["5.00", "=good"], true, ["2", "=good"]),
    ] {
        let row = format!("Participant 2|{}|8|-|{}", before[0], before[1]);
        let file = fill_as(&[], IDS, &[COMMENTED, &row], overwrite).unwrap();
        assert_eq!([&file.rows[1][1], &file.rows[1][4]], after);
        let is_named = file.warnings.concat().contains("and the judge gives 2");
        assert_eq!(is_named, overwrite || !after[0].starts_with('2'), "{row}");
    }
}

#[test]
fn the_comment_column_is_found_in_any_language() {
    let header = "ID|Name|Status|Bewertung|Bestwertung|Änderbar|Abgabe|Text|Bewertet|Kommentar";
    let row = "Teilnehmer/in1|a|Abgegeben||8,00|Ja|Montag, 2. März 2026, 23:59|Hallo|-|";
    let file = fill(IDS, &[header, row]).unwrap();
    assert!(file.rows[1][9].starts_with("Automatic grade: 8 of 8 [MAX: accepted"));
    assert_eq!(file.rows[1][7], "Hallo");
}

#[test]
fn a_refusal_points_at_the_stray_cell() {
    let first = "Participant 1|exact||Submitted||10.00|Yes|-";
    for (second, stray) in [
        ("Total|||||20.00||", "Total"),
        ("Participant 2|greedy||Submitted||#N/A|Yes|-", "#N/A"),
    ] {
        let refusal = fill(IDS, &[HEADER, first, second]).err().unwrap();
        let place = format!("row 2 below the header has `{stray}`");
        assert!(refusal.contains(&place), "{refusal}");
    }
}
