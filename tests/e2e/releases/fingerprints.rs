//! Today's fingerprints are stored in users' files, so no later build may compute others.

use super::Release;
use crate::common::{cluster, have};

#[test]
fn fingerprints_never_change() {
    if !have("python3") {
        return;
    }
    let contest = Release::with_courses().contest();
    // No submission falls to this shard, but it names them all.
    let shard = [
        "--shard",
        "99/99",
        "--output",
        "shard.json",
        "--store",
        "store",
    ];
    contest.judge(&[&["grade"], &shard[..]].concat()).expect(0);
    let shard = cluster::json(contest.path("shard.json"));
    let pinned = serde_json::json!({
        "problems": {
            "divisor": "46e825996dd9dd762ea1105a147e2746",
            "double": "64aa69841c016237995d75a311900620",
            "echo": "4e35f4e686a448a1721c91b1734fde5a",
            "halves": "cb87ece232b76977c2a54e48986b8cc7",
            "inferred": "a1f7345f0603318a6c3104acfbab8c32",
            "scored": "b30ce4177b3e2e3ab6d2f4135e925414",
            "size": "a36271eb07fc9eb895196fa3a2ff3621",
            "stats": "2eb8586a98f285e339884234a3969305",
            "sum": "c04f287b4daebbd2c1e77832b0c15e32",
        },
        "submissions": "a56f8b72facb329ae8f7ece38539360e",
    });
    assert_eq!(shard["made_from"], pinned);
}
