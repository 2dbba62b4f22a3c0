//! What is handed in, what is known of it, and the grading that this makes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::message::{Judged, Loaded, View};
use super::queue::{Entry, Priority, Queue};
use super::worker::{Job, Stage};
use crate::grade::{Baseline, Fingerprints, PartialGrading, assemble};
use crate::judge::{Judgement, Options, PreparedProblem, Session, time_limit};
use crate::model::{
    Digest, Grading, Language, PreviousGrading, Ranking, Submission, SubmissionResult, Verdict,
};
use crate::score::StopPolicy;
use crate::store::keys;

pub const UNFINISHED: &str = "the watch has not judged everything yet";

/// A submission's problem and path.
pub type Place = (String, String);

#[derive(Default)]
pub struct Results {
    folders: BTreeMap<String, Loaded>,
    judged: HashMap<Place, Judged>,
    /// By contestant: what this session has judged or queued, with what it is made from.
    wanted: HashMap<String, HashMap<Place, Digest>>,
}

/// What a session judges with.
pub struct Judging<'a> {
    pub session: &'a Session,
    pub problems: &'a [PreparedProblem<'a>],
    pub options: Options<'static>,
}

fn place(submission: &Submission) -> Place {
    (submission.problem.clone(), submission.path.clone())
}

impl Results {
    /// The results of the last grading are shown until they have been made again.
    pub fn new(previous: Option<&mut PreviousGrading>) -> Self {
        let mut judged = HashMap::new();
        if let Some(previous) = previous {
            let sources = std::mem::take(&mut previous.sources);
            for result in std::mem::take(&mut previous.results) {
                let sources = result
                    .source_digest
                    .and_then(|it| sources.get(&it).cloned());
                let known = Judged {
                    sources: sources.unwrap_or_default(),
                    result,
                    runs: Default::default(),
                    is_early: false,
                    warnings: Vec::new(),
                };
                judged.insert(
                    (known.result.problem.clone(), known.result.path.clone()),
                    known,
                );
            }
        }
        Self {
            judged,
            ..Self::default()
        }
    }

    /// Returns whether a report would change.
    pub fn set_folder(&mut self, loaded: Loaded) -> bool {
        let times = |it: &Loaded| {
            let all = it.folder.submissions.iter();
            Vec::from_iter(all.map(|it| {
                (
                    it.time,
                    it.submitted_at,
                    it.flagged_late,
                    it.unrecorded,
                    it.offset_unknown_on,
                    it.date_only,
                )
            }))
        };
        let is_same = self
            .folders
            .get(&loaded.folder.contestant)
            .is_some_and(|old| {
                let (was, is) = (&old.folder, &loaded.folder);
                Arc::ptr_eq(&old.setup, &loaded.setup)
                    && (&old.fingerprints, times(old)) == (&loaded.fingerprints, times(&loaded))
                    && (&was.not_judged, &was.warnings, &was.before_start)
                        == (&is.not_judged, &is.warnings, &is.before_start)
            });
        self.folders
            .insert(loaded.folder.contestant.clone(), loaded);
        !is_same
    }

    pub fn is_loaded(&self, contestant: &str, view: &View) -> bool {
        (self.folders.get(contestant)).is_some_and(|it| Arc::ptr_eq(&it.setup, &view.setup))
    }

    pub fn contestants(&self) -> Vec<String> {
        self.folders.keys().cloned().collect()
    }

    pub fn languages_of(&self, contestant: &str) -> impl Iterator<Item = &Arc<Language>> {
        let submissions = self
            .folders
            .get(contestant)
            .into_iter()
            .flat_map(|it| &it.folder.submissions);
        submissions.filter_map(|it| it.program.as_ref().ok()?.language())
    }

    /// A toolchain may have changed between sessions, so each looks everything up again.
    pub fn begin_session(&mut self) {
        self.wanted.clear();
    }

    /// Whether the host may do better next time.
    pub fn has_judge_error(&self) -> bool {
        let is_hosts =
            |it: &SubmissionResult| it.verdict == Verdict::JudgeError && it.errors.is_empty();
        let mut places = self.wanted.values().flat_map(HashMap::keys);
        places.any(|place| {
            self.judged
                .get(place)
                .is_some_and(|it| is_hosts(&it.result))
        })
    }

    /// Queues what a contestant has newly handed in, and drops what they no longer have.
    pub fn enqueue(&mut self, contestant: &str, judging: &Judging, queue: &mut Queue<Job>) {
        let loaded = &self.folders[contestant];
        let is_icpc = loaded.setup.contest.rules.ranking == Ranking::Icpc;
        let before = self.wanted.remove(contestant).unwrap_or_default();
        let mut wanted = HashMap::new();
        for (submission, &(own, program)) in
            loaded.folder.submissions.iter().zip(&loaded.fingerprints)
        {
            let problem = judging
                .problems
                .iter()
                .find(|it| it.problem.id == submission.problem);
            let is_held = loaded.has_failed && submission.unrecorded && submission.program.is_ok();
            let Some(problem) = problem.filter(|_| !is_held) else {
                continue;
            };
            let (place, made_from) = (
                place(submission),
                keys::joint_fingerprint(&[own, problem.fingerprint]),
            );
            if before.get(&place) != Some(&made_from) {
                let known = self.judged.get(&place).map(|it| &it.result);
                let is_known = known.is_some_and(|it| {
                    it.made_from == made_from && it.verdict != Verdict::JudgeError
                });
                let stops_early = is_icpc
                    && !is_known
                    && judging.options.stop == StopPolicy::ByGroup
                    && problem.problem.scoring.is_decided_by_first_failure();
                queue.push(Entry {
                    contestant: contestant.to_owned(),
                    program,
                    priority: if is_known {
                        Priority::Background
                    } else {
                        Priority::Normal
                    },
                    job: Job {
                        submission: submission.clone(),
                        made_from,
                        stage: if stops_early {
                            Stage::Verdict
                        } else {
                            Stage::Cases
                        },
                        executed: 0,
                    },
                });
            }
            wanted.insert(place, made_from);
        }
        queue.retain(|it| {
            it.contestant != contestant
                || wanted.get(&place(&it.job.submission)) == Some(&it.job.made_from)
        });
        for gone in before.keys().filter(|it| !wanted.contains_key(it)) {
            self.judged.remove(gone);
        }
        self.wanted.insert(contestant.to_owned(), wanted);
    }

    /// `None` if no report changes; else whether the verdict is news.
    pub fn add(&mut self, judged: Judged, ranking: Ranking) -> Option<bool> {
        let result = &judged.result;
        let place = (result.problem.clone(), result.path.clone());
        if self.wanted.get(&result.contestant)?.get(&place) != Some(&result.made_from) {
            return None;
        }
        let shown = |it: &SubmissionResult| {
            (
                it.verdict,
                it.source_digest,
                it.score.filter(|_| ranking == Ranking::Points),
            )
        };
        let old = self.judged.get(&place).map(|it| &it.result);
        let is_news = old.is_none_or(|it| shown(it) != shown(result));
        let is_same = old == Some(result) && judged.warnings.is_empty();
        self.judged.insert(place, judged);
        (!is_same).then_some(is_news)
    }

    /// Also says whether every submission has its final result.
    pub fn grading(
        &self,
        view: &View,
        judging: &Judging,
        previous: Option<PreviousGrading>,
    ) -> (Grading, bool) {
        let folders = self
            .folders
            .values()
            .filter(|it| view.lists.folders.contains_key(&it.folder.contestant));
        let contest = view.lists.complete(
            view.setup.contest.clone(),
            folders.clone().map(|it| it.folder.clone()).collect(),
        );
        let mut fingerprints = Fingerprints::new(judging.problems, &[]);
        let (mut judgements, mut warnings, mut is_complete) = (Vec::new(), HashSet::new(), true);
        for loaded in folders {
            let wanted = self.wanted.get(&loaded.folder.contestant);
            is_complete &= self.is_loaded(&loaded.folder.contestant, view);
            for (submission, (own, _)) in loaded.folder.submissions.iter().zip(&loaded.fingerprints)
            {
                fingerprints
                    .submissions
                    .insert((&submission.problem, &submission.path), *own);
                let place = place(submission);
                let (judged, wanted) = (
                    self.judged.get(&place),
                    wanted.and_then(|it| it.get(&place)),
                );
                is_complete &= wanted.is_some()
                    && wanted
                        == judged
                            .filter(|it| !it.is_early)
                            .map(|it| &it.result.made_from);
                if let Some(judged) = judged {
                    warnings.extend(&judged.warnings);
                    judgements.push(Judgement {
                        result: judged.result.clone(),
                        runs: judged.runs,
                        sources: judged.sources.clone(),
                        outputs: Vec::new(),
                    });
                }
            }
        }
        let mut graded = PartialGrading::new(judging.session, judging.problems, judgements);
        let submissions = Vec::from_iter(&contest.submissions);
        let too_tight =
            |it| time_limit::too_tight(judging.session, it, &submissions, &graded.results);
        let too_tight = Vec::from_iter(judging.problems.iter().filter_map(too_tight));
        graded
            .warnings
            .extend(too_tight.into_iter().chain(warnings.into_iter().cloned()));
        let mut grading = assemble(&contest, graded, Baseline::known(previous, fingerprints));
        for row in &mut grading.standings {
            let is_unread = view.lists.folders.contains_key(&row.contestant)
                && !self.is_loaded(&row.contestant, view);
            row.pending |= is_unread;
        }
        if !is_complete {
            // Some of the others would only advise to run `judge grade`.
            grading.warnings = [contest.warnings, vec![UNFINISHED.into()]].concat();
        }
        (grading, is_complete)
    }
}
