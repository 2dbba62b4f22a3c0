//! Replays a seeded contest with stalled uploads, links, kills and lost events. The final board must
//! be that of a plain grading of the same programs, listed with their times in `submissions.csv`.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use jiff::{SignedDuration, Timestamp};

use crate::common::{Contest, wait_until};

const TEAMS: usize = 6;
const PROBLEMS: [&str; 2] = ["left", "right"];
const STEPS: usize = 70;
/// The kernel stamps files by a clock that ticks less often.
const TICK: SignedDuration = SignedDuration::from_millis(20);

struct HandIn {
    team: String,
    problem: &'static str,
    text: String,
    /// It became whole between these times.
    between: (Timestamp, Timestamp),
}

fn empty_contest(start: Timestamp) -> Contest {
    let contest = Contest::new();
    contest.write("judge.toml", format!("ranking = 'icpc'\nstart = {start}"));
    for problem in PROBLEMS {
        contest.problem(
            problem,
            "time_limit = 0.3",
            &[("1", "1", "ok\n"), ("2", "2", "ok\n")],
        );
    }
    for team in 0..TEAMS {
        contest.submit(&format!("t{team}"), ".keep", "");
    }
    contest
}

/// The folder in which a hand-in was recorded.
fn recorded(contest: &Contest, hand_in: &HandIn) -> Option<String> {
    let is_it = |folder: &String| {
        fs::read_to_string(contest.path(folder).join(hand_in.problem))
            .is_ok_and(|it| it == hand_in.text)
    };
    contest.attempts(&hand_in.team).into_iter().find(is_it)
}

fn finish(stalled: (File, HandIn)) -> HandIn {
    let ((mut file, hand_in), before) = (stalled, Timestamp::now());
    file.write_all(&hand_in.text.as_bytes()[15..]).unwrap();
    drop(file);
    HandIn {
        between: (before, Timestamp::now()),
        ..hand_in
    }
}

fn replay(seed: u64) {
    let (mut random, start) = (fastrand::Rng::with_seed(seed), in_whole_seconds(-3590));
    let contest = empty_contest(start);
    contest.write("elsewhere/deep/.keep", "");
    let mut watch = Some(contest.watch(&[]));
    let (mut hand_ins, mut stalled) = (Vec::<HandIn>::new(), Vec::<(File, HandIn)>::new());
    for step in 0..STEPS {
        let (team, problem) = (
            format!("t{}", random.usize(..TEAMS)),
            PROBLEMS[random.usize(..2)],
        );
        let is_own = |it: &HandIn| it.team == team && it.problem == problem;
        if let Some(index) = stalled.iter().position(|it| is_own(&it.1)) {
            hand_ins.push(finish(stalled.remove(index)));
            continue;
        }
        // Nothing can record a version that is replaced before a scan.
        if let Some(last) = hand_ins.iter().rfind(|it| is_own(it)) {
            watch.get_or_insert_with(|| contest.watch(&[]));
            wait_until("it is recorded", || recorded(&contest, last).is_some());
        }
        let bodies = [
            "echo ok",
            "echo no",
            "echo no",
            "exit 1",
            "i=0; while [ $i -lt 50000000 ]; do i=$((i+1)); done",
        ];
        let text = format!(
            "#!/bin/sh\n# Step {step}.\n{}\n",
            random.choice(bodies).unwrap()
        );
        let dir = contest.path(format!("submissions/{team}"));
        let (path, hidden, before) = (
            dir.join(problem),
            dir.join(format!(".{step}")),
            Timestamp::now(),
        );
        let mut hand_in = HandIn {
            team,
            problem,
            text,
            between: (before, before),
        };
        match random.usize(..10) {
            0 | 1 => {
                _ = fs::remove_file(&path);
                let mut file = File::create(&path).unwrap();
                file.write_all(&hand_in.text.as_bytes()[..15]).unwrap();
                stalled.push((file, hand_in));
                continue;
            }
            2 => {
                symlink(
                    contest.path("submissions"),
                    dir.join(format!("link{step}.d")),
                )
                .unwrap();
                fs::write(&hidden, &hand_in.text).unwrap();
                symlink(&hidden, dir.join(".link")).unwrap();
                fs::rename(dir.join(".link"), &path).unwrap();
            }
            // A write through a hard link in another folder has no event in this one.
            3 | 4 if path.is_file() && !path.is_symlink() => {
                let other = contest.path(format!("elsewhere/deep/{step}"));
                fs::hard_link(&path, &other).unwrap();
                fs::write(other, &hand_in.text).unwrap();
            }
            5 => {
                fs::write(&hidden, &hand_in.text).unwrap();
                fs::rename(&hidden, &path).unwrap();
            }
            _ => fs::write(&path, &hand_in.text).unwrap(),
        }
        hand_in.between.1 = Timestamp::now();
        hand_ins.push(hand_in);
        if random.usize(..8) == 0 {
            std::thread::sleep(std::time::Duration::from_millis(random.u64(..600)));
            watch = None;
        }
    }
    hand_ins.extend(stalled.into_iter().map(finish));
    let watch = watch.unwrap_or_else(|| contest.watch(&[]));
    let board = watch.board("all is judged", |board| {
        let results = board.results().iter();
        results
            .filter(|it| it["cut_short"].is_null() && it["time_ms"].is_number())
            .count()
            >= hand_ins.len()
    });

    let (plain, mut rows) = (
        empty_contest(start),
        "contestant,problem,file,time\n".to_owned(),
    );
    for (number, hand_in) in hand_ins.iter().enumerate() {
        let HandIn {
            team,
            problem,
            text,
            between,
        } = hand_in;
        let path = format!("{}/{problem}", recorded(&contest, hand_in).unwrap());
        let result = board
            .results()
            .iter()
            .find(|it| it["path"] == path)
            .unwrap();
        let at: Timestamp = result["submitted_at"].as_str().unwrap().parse().unwrap();
        assert!(
            between.0 - TICK <= at && at <= between.1 + TICK,
            "{path} came at {between:?}"
        );
        plain.submit(team, &format!("{number}/{problem}"), text);
        rows += &format!("{team},{problem},{number}/{problem},{at}\n");
    }
    assert_eq!(board.results().len(), hand_ins.len());
    let without_paths = |mut outcome: serde_json::Value| {
        for result in outcome[0].as_array_mut().unwrap() {
            result[0].take();
        }
        for row in outcome[1].as_array_mut().unwrap() {
            row["problems"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|it| _ = it["path"].take());
        }
        outcome
    };
    let expected = plain.write("submissions.csv", rows).grade();
    assert_eq!(
        without_paths(board.outcome()),
        without_paths(expected.outcome())
    );
    drop(watch);
    assert_eq!(contest.grade().outcome(), board.outcome());
}

fn in_whole_seconds(from_now: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second() + from_now).unwrap()
}

#[test]
fn a_replayed_contest_ends_as_a_plain_grading_does() {
    (1..=2).for_each(replay);
}
