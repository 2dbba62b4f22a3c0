//! The main loop of `grade --watch`. It alone changes the results, and it never waits for a run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::message::{Message, Notice, View};
use super::publish::{Outputs, Publisher};
use super::results::{Judging, Results, UNFINISHED};
use super::worker::Workers;
use super::{attempt, jury};
use crate::error::{Error, Result};
use crate::grade::{Selection, prepare_problems, read_problems};
use crate::judge::{Event, Options, Session};
use crate::lms::{self, ImportRecord};
use crate::model::{Contest, Language, PreviousGrading, SubmissionResult};
use crate::sandbox::Cancel;
use crate::store::{self, StoreError};

const TICK: Duration = Duration::from_millis(100);
/// What is not a verdict waits this long to be published, as a verdict may follow at once.
const DELAY: Duration = Duration::from_millis(300);
/// After a failure of the host, such as a full disk.
const RETRY: Duration = Duration::from_secs(2);
/// Judge errors are tried again after this time, and then after twice as long.
const FIRST_REJUDGING: Duration = Duration::from_secs(15);
/// A folder that takes longer to read is left for later, and its row is pending.
const LONGEST_LOADING: Duration = Duration::from_secs(3);

pub type NewSession<'a> = &'a dyn Fn(&Contest, Vec<&Arc<Language>>) -> Result<Session>;

pub struct Watch<'a> {
    pub root: &'a Path,
    pub options: Options<'static>,
    pub outputs: &'a Outputs,
    pub cancel: &'a Cancel,
    /// For a contest, and the languages that it needs.
    pub new_session: NewSession<'a>,
    pub tell: &'a dyn Fn(Notice),
}

struct Live<'a> {
    watch: &'a Watch<'a>,
    messages: Receiver<Message>,
    sender: Sender<Message>,
    /// `None` while the settings or a problem cannot be read.
    view: Option<View>,
    results: Results,
    publisher: Publisher<'a>,
    previous: Option<PreviousGrading>,
    /// The contestants whose folders are newer than the queue.
    to_enqueue: HashSet<String>,
    /// The verdicts that the next grading is the first to have.
    news: Vec<SubmissionResult>,
    publish_at: Option<Instant>,
    /// Publishing gets at most half of the time.
    rested: Instant,
    published_at: Timestamp,
    /// Those that are not to be repeated.
    warnings: HashSet<String>,
    /// Each with when it was last told.
    errors: HashMap<String, Instant>,
    rejudging: Duration,
    is_ready: bool,
}

/// The caller holds the watch's lock. It ends only when cancelled, or if it cannot begin.
pub fn run(watch: &Watch) -> Result<()> {
    let mut previous = match store::previous_grading(&store::folder(watch.root)) {
        Err(StoreError::DamagedGrading { .. }) => None,
        previous => previous?,
    };
    let (sender, messages) = mpsc::channel();
    if let Err(cause) = attempt::begin(watch.root) {
        _ = sender.send(Message::Error(format!(
            "cannot record attempts yet: {cause}"
        )));
    }
    jury::start(watch.root, sender.clone());
    let mut live = Live {
        watch,
        messages,
        sender,
        view: None,
        results: Results::new(previous.as_mut()),
        publisher: Publisher::new(watch.root, watch.outputs),
        previous,
        to_enqueue: HashSet::new(),
        news: Vec::new(),
        publish_at: None,
        rested: Instant::now(),
        published_at: Timestamp::now(),
        warnings: HashSet::new(),
        errors: HashMap::new(),
        rejudging: FIRST_REJUDGING,
        is_ready: false,
    };
    let ended = live.run();
    live.save(true);
    ended
}

impl Live<'_> {
    fn run(&mut self) -> Result<()> {
        let (mut last, mut has_had_session) = (None, false);
        loop {
            self.wait_until(Duration::MAX, |it| it.view.is_some())?;
            if last.as_ref().is_none_or(|it| !self.has_setup_of(it)) {
                self.wait_for_folders()?;
            }
            let Some(view) = self.view.clone() else {
                continue;
            };
            last = Some(view.clone());
            let session = self.new_session(&view);
            if let (Err(Error::Host(cause)), false) = (&session, has_had_session) {
                return Err(Error::Host(cause.clone()));
            }
            has_had_session |= session.is_ok();
            match session.and_then(|it| self.judge(&it, &view)) {
                _ if self.watch.cancel.is_cancelled() => return Err(Error::Cancelled),
                Ok(()) => {}
                // The next edit may fix it, and what arrives meanwhile is still recorded.
                Err(Error::Input(cause)) => {
                    self.error(cause);
                    self.say_ready();
                    self.wait_until(self.rejudging, |it| !it.has_setup_of(&view))?;
                    self.rejudging *= 2;
                }
                Err(error) => {
                    self.error(error.to_string());
                    self.wait_until(RETRY, |_| false)?;
                }
            }
        }
    }

    /// So that the first board of a session is whole. It waits only while folders keep coming.
    fn wait_for_folders(&mut self) -> Result<()> {
        let unread = |live: &Self| {
            let view = live.view.iter();
            let ids = view.flat_map(|view| view.lists.folders.keys().map(move |id| (id, view)));
            ids.filter(|(id, view)| !live.results.is_loaded(id, view))
                .count()
        };
        let mut left = usize::MAX;
        while (1..left).contains(&unread(self)) {
            left = unread(self);
            self.wait_until(LONGEST_LOADING, |it| unread(it) < left)?;
        }
        Ok(())
    }

    fn has_setup_of(&self, view: &View) -> bool {
        self.view
            .as_ref()
            .is_some_and(|it| Arc::ptr_eq(&it.setup, &view.setup))
    }

    fn new_session(&self, view: &View) -> Result<Session> {
        let contest = &view.setup.contest;
        let mut languages = Selection::of(contest, &Default::default()).languages();
        let contestants = self.results.contestants();
        let loaded = contestants
            .iter()
            .filter(|it| self.results.is_loaded(it, view));
        languages.extend(loaded.flat_map(|it| self.results.languages_of(it)));
        let languages = BTreeMap::from_iter(languages.into_iter().map(|it| (it.name(), it)));
        (self.watch.new_session)(contest, languages.into_values().collect())
    }

    /// Judges until the problems change, or a submission needs a toolchain that the sandbox lacks.
    fn judge(&mut self, session: &Session, view: &View) -> Result<()> {
        let mut problems = read_problems(&Vec::from_iter(&view.setup.contest.problems))?;
        let observe = |event| self.show(event);
        session.run(observe, || prepare_problems(session, &mut problems))?;
        let (problems, options) = (&problems[..], self.watch.options);
        let workers = Workers::new(session, problems, options);
        self.results.begin_session();
        self.to_enqueue.extend(self.results.contestants());
        self.publisher.outdate(None);
        self.publish_within(DELAY);
        thread::scope(|scope| {
            for _ in 0..session.pool.threads.current_num_threads() {
                let (workers, sender) = (&workers, self.sender.clone());
                scope.spawn(move || {
                    workers
                        .work(&sender)
                        .map_err(|it| sender.send(Message::Failed(it)).is_ok())
                });
            }
            let ended = self.follow(
                &Judging {
                    session,
                    problems,
                    options,
                },
                &workers,
                view,
            );
            workers.close();
            ended
        })?;
        session.store.commit()
    }

    fn follow(&mut self, judging: &Judging, workers: &Workers, first: &View) -> Result<()> {
        let (session, started) = (judging.session, Instant::now());
        let mut is_worth_rejudging = false;
        while self.has_setup_of(first) {
            for id in Vec::from_iter(self.to_enqueue.drain()) {
                let is_found =
                    |it: &Arc<Language>| session.builder.toolchains.0.contains_key(&it.name());
                if !self.results.is_loaded(&id, first) {
                } else if self.results.languages_of(&id).all(is_found) {
                    workers.with_queue(|queue| self.results.enqueue(&id, judging, queue));
                } else {
                    return Ok(());
                }
            }
            self.say_ready();
            session.store.commit()?;
            let warnings = [
                session.store.take_warnings(),
                session.builder.take_warnings(),
            ];
            warnings
                .into_iter()
                .flatten()
                .for_each(|it| self.show(Event::Warning(it)));
            if has_passed_milestone(&first.setup.contest, self.published_at) {
                self.publisher.outdate(None);
                self.publish_within(Duration::ZERO);
            }
            if self
                .publish_at
                .is_some_and(|it| it.max(self.rested) <= Instant::now())
            {
                is_worth_rejudging = self.publish(judging) && self.results.has_judge_error();
            }
            self.save(false);
            if is_worth_rejudging && self.publish_at.is_none() && started.elapsed() > self.rejudging
            {
                self.rejudging *= 2;
                return Ok(());
            }
            let due = self.publish_at.map(|it| {
                it.max(self.rested)
                    .saturating_duration_since(Instant::now())
            });
            if let Some(error) = self.receive(due.map_or(TICK, |it| it.min(TICK)))? {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Takes in the messages while nothing is judged.
    fn wait_until(&mut self, longest: Duration, is_over: impl Fn(&Self) -> bool) -> Result<()> {
        let started = Instant::now();
        // A worker of the last session may have left its failure here.
        self.receive(Duration::ZERO)?;
        while !is_over(self) && started.elapsed() < longest {
            self.receive(TICK)?;
            self.save(false);
        }
        Ok(())
    }

    /// Returns the failure of a worker, if there was one.
    fn receive(&mut self, timeout: Duration) -> Result<Option<Error>> {
        let first = self.messages.recv_timeout(timeout).ok();
        let mut failure = None;
        for message in Vec::from_iter(first.into_iter().chain(self.messages.try_iter())) {
            match message {
                Message::View(view) => {
                    if !self.has_setup_of(&view) {
                        self.rejudging = FIRST_REJUDGING;
                        self.errors.clear();
                    }
                    self.view = Some(view);
                    self.publish_within(DELAY);
                }
                Message::Broken(cause) => {
                    self.view = None;
                    (self.watch.tell)(Notice::Error(&cause));
                    self.say_ready();
                }
                Message::Error(cause) => self.error(cause),
                Message::Loaded(loaded) => {
                    let id = loaded.folder.contestant.clone();
                    if self.results.set_folder(*loaded) {
                        self.publisher.outdate(Some(&id));
                        self.publish_within(DELAY);
                    }
                    self.to_enqueue.insert(id);
                }
                Message::Judged(judged) => {
                    let ranking = self.view.as_ref().map(|it| it.setup.contest.rules.ranking);
                    let (result, is_early) = (judged.result.clone(), judged.is_early);
                    if let Some(is_news) = self.results.add(*judged, ranking.unwrap_or_default()) {
                        self.publisher.outdate(Some(&result.contestant));
                        self.publish_within(if is_early { DELAY } else { Duration::ZERO });
                        self.news.extend(is_news.then_some(result));
                    }
                }
                Message::Failed(error) => failure = Some(error),
            }
        }
        match self.watch.cancel.is_cancelled() {
            true => Err(Error::Cancelled),
            false => Ok(failure),
        }
    }

    fn publish_within(&mut self, delay: Duration) {
        let at = Instant::now() + delay;
        self.publish_at = Some(self.publish_at.map_or(at, |it| it.min(at)));
    }

    /// Returns whether every submission has its final result.
    fn publish(&mut self, judging: &Judging) -> bool {
        let (Some(view), started) = (self.view.clone(), Instant::now()) else {
            return false;
        };
        if lms::import::is_unfinished(self.watch.root) {
            self.error("nothing is published until `judge import` has finished".into());
            self.publish_at = Some(started + RETRY);
            return false;
        }
        let (mut grading, is_complete) = self.results.grading(&view, judging, self.previous.take());
        match ImportRecord::read(self.watch.root) {
            Ok(record) => lms::mark_pending(&mut grading, &record),
            Err(error) => self.error(error.to_string()),
        }
        (self.publish_at, self.published_at) = (None, grading.graded_at);
        self.previous = Some(self.publisher.keep(grading.clone()));
        self.save(false);
        for error in self.publisher.write(&grading) {
            self.error(error);
            self.publish_within(RETRY);
        }
        let tell = self.watch.tell;
        let new = (grading.warnings.iter())
            .filter(|it| *it != UNFINISHED && self.warnings.insert(it.to_string()));
        new.for_each(|it| tell(Notice::Warning(it)));
        self.warnings
            .retain(|it| !is_complete || grading.warnings.contains(it));
        if is_complete || !self.news.is_empty() {
            tell(Notice::Published(&grading));
        }
        self.news
            .drain(..)
            .for_each(|it| tell(Notice::Verdict(&it, grading.rules.ranking)));
        self.rested = Instant::now() + started.elapsed();
        is_complete
    }

    fn save(&mut self, last: bool) {
        if let Err(error) = self.publisher.save(last) {
            self.error(error.to_string());
        }
    }

    fn say_ready(&mut self) {
        if !std::mem::replace(&mut self.is_ready, true) {
            (self.watch.tell)(Notice::Ready);
        }
    }

    fn show(&mut self, event: Event) {
        if let Event::Warning(warning) = event
            && self
                .errors
                .insert(warning.clone(), Instant::now())
                .is_none()
        {
            (self.watch.tell)(Notice::Warning(&warning));
        }
    }

    /// One that comes again and again is told once a minute.
    fn error(&mut self, cause: String) {
        if (self.errors.get(&cause)).is_none_or(|it| it.elapsed().as_secs() >= 60) {
            (self.watch.tell)(Notice::Error(&cause));
            self.errors.insert(cause, Instant::now());
        }
    }
}

/// The pages show a problem that has opened, and say that the contest is frozen or over, even if
/// nothing was handed in since.
fn has_passed_milestone(contest: &Contest, published_at: Timestamp) -> bool {
    let rules = &contest.rules;
    let times = [rules.freeze, rules.duration].into_iter().flatten();
    let times = times.filter_map(|it| rules.start?.checked_add(it).ok());
    let mut times = times.chain(contest.problems.iter().filter_map(|it| it.opens));
    times.any(|it| published_at < it && it <= Timestamp::now())
}
