//! `judge grade --watch`.

mod publishing;
mod recording;
mod times;

use jiff::{SignedDuration, Timestamp};

use crate::common::Contest;

const RIGHT: &str = "#!/bin/sh\necho ok\n";
const WRONG: &str = "#!/bin/sh\necho no\n";

fn in_seconds(seconds: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap()
        + SignedDuration::from_secs(seconds)
}

/// The problem `p` under ICPC rules, which began an hour ago.
fn icpc() -> Contest {
    let contest = Contest::expecting_ok("");
    contest.write(
        "judge.toml",
        format!("ranking = 'icpc'\nstart = {}\n", in_seconds(-3600)),
    );
    contest
}
