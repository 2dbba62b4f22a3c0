//! Writes a grading where the watch was asked to: the report, the feedback pages and the store.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::model::{Contestant, Grading, PreviousGrading, Standing};
use crate::report::{self, Format, Freeze};
use crate::store::{self, Lock};

#[derive(Default)]
pub struct Outputs {
    pub report: Option<(PathBuf, Format)>,
    pub is_public: bool,
    /// A folder for each contestant's page.
    pub feedback: Option<PathBuf>,
}

pub struct Publisher<'a> {
    root: &'a Path,
    outputs: &'a Outputs,
    /// The last grading, until it is in the store.
    unsaved: Option<Grading>,
    next_save: Instant,
    /// What each contestant's page shows of them, and of their row, which is without its rank.
    pages: HashMap<String, (Option<Contestant>, Standing)>,
}

impl<'a> Publisher<'a> {
    pub fn new(root: &'a Path, outputs: &'a Outputs) -> Self {
        Self {
            root,
            outputs,
            unsaved: None,
            next_save: Instant::now(),
            pages: HashMap::new(),
        }
    }

    /// The page of this contestant, or everyone's, is written again with the next grading.
    pub fn outdate(&mut self, contestant: Option<&str>) {
        match contestant {
            Some(id) => _ = self.pages.remove(id),
            None => self.pages.clear(),
        }
    }

    /// Returns what could not be written, and why.
    pub fn write(&mut self, grading: &Grading) -> Vec<String> {
        let cannot = |path: &Path, cause| format!("cannot write {}: {cause}", path.display());
        let mut errors = Vec::new();
        if let Some((path, format)) = &self.outputs.report {
            let public = (self.outputs.is_public).then(|| report::public(grading, Freeze::Keep));
            let shown = public.as_ref().unwrap_or(grading);
            let written =
                store::write_atomically(path, |out| report::render_live(shown, *format, out));
            errors.extend(written.err().map(|it| cannot(path, it)));
        }
        if let Some(folder) = &self.outputs.feedback {
            errors.extend(
                self.write_pages(grading, folder)
                    .err()
                    .map(|it| cannot(folder, it)),
            );
        }
        errors
    }

    fn write_pages(&mut self, grading: &Grading, folder: &Path) -> io::Result<()> {
        let contestants: HashMap<_, _> =
            grading.contestants.iter().map(|it| (&it.id, it)).collect();
        let shown = |row: &Standing| {
            (
                contestants.get(&row.contestant).copied().cloned(),
                Standing {
                    rank: 0,
                    ..row.clone()
                },
            )
        };
        let rows = grading.standings.iter().map(shown);
        let changed =
            Vec::from_iter(rows.filter(|it| self.pages.get(&it.1.contestant) != Some(it)));
        let ids: HashSet<&str> = changed.iter().map(|it| &*it.1.contestant).collect();
        std::fs::create_dir_all(folder)?;
        for page in report::live_feedback_pages(grading, |id| ids.contains(id)) {
            let (name, page) = page?;
            store::write_atomically(&folder.join(name), |out| out.write_all(page.as_bytes()))?;
        }
        self.pages
            .extend(changed.into_iter().map(|it| (it.1.contestant.clone(), it)));
        Ok(())
    }

    /// Takes the grading for [`Self::save`], and returns what the next is compared with.
    pub fn keep(&mut self, grading: Grading) -> PreviousGrading {
        let previous = PreviousGrading {
            graded_at: grading.graded_at,
            changes: grading.changes.clone(),
            earlier_changes: grading.earlier_changes.clone(),
            standings: grading.standings.clone(),
            ..PreviousGrading::default()
        };
        self.unsaved = Some(grading);
        previous
    }

    /// Makes it the contest's last grading, unless another command holds the lock. That file is
    /// large, so writing it gets a small share of the time, but for the `last` call.
    pub fn save(&mut self, last: bool) -> Result<(), store::StoreError> {
        const SHARE: u32 = 10;
        let (started, folder) = (Instant::now(), store::folder(self.root));
        let Some(grading) = self
            .unsaved
            .as_ref()
            .filter(|_| last || started >= self.next_save)
        else {
            return Ok(());
        };
        self.next_save = started + Duration::from_secs(1);
        if let Some(_lock) = Lock::try_take(&folder)? {
            store::save_grading(&folder, grading)?;
            (self.unsaved, self.next_save) = (None, started + SHARE * started.elapsed());
        }
        Ok(())
    }
}
