//! Today's build against what each release stored and printed, as recorded in `tests/fixtures/`.

mod fingerprints;
mod interface;
mod stored;

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Contest, Report, cluster};

/// A folder of `tests/fixtures/`.
struct Release(PathBuf);

impl Release {
    fn all() -> Vec<Self> {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let folders = fs::read_dir(fixtures).unwrap().map(|it| it.unwrap().path());
        let releases: Vec<_> = folders.filter(|path| path.is_dir()).map(Self).collect();
        assert!(!releases.is_empty());
        releases
    }

    /// The first release that had `attempts/`, `imported.json`, deadlines and unit tests.
    fn with_courses() -> Self {
        let found = Self::all().into_iter().find(|it| it.0.ends_with("2146922"));
        found.unwrap()
    }

    fn path(&self, relative: &str) -> String {
        format!("{}/{relative}", self.0.display())
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// The name, without `.txt`, and the text of each file in a folder.
    fn texts(&self, folder: &str) -> Vec<(String, String)> {
        let text = |name: String| {
            let text = self.read(&format!("{folder}/{name}"));
            (name.replace(".txt", ""), text)
        };
        cluster::names(self.path(folder))
            .into_iter()
            .map(text)
            .collect()
    }

    /// A copy of the contest, with its `.judge/`.
    fn contest(&self) -> Contest {
        let contest = Contest::new();
        contest.copy_from(&self.0.join("contest"));
        // The changelog's step for a time that is within an hour of another late day.
        let times = contest.read("submissions.csv");
        contest.write(
            "submissions.csv",
            times.replace("03-15 13:00", "03-15 13:00+01:00"),
        );
        contest
    }

    fn grading(&self) -> Report {
        Report(cluster::json(self.path("reports/json")))
    }
}
