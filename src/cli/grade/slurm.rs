//! `judge grade --slurm`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::Arguments;
use crate::cli::{Failure, Status, context, publish, terminal};
use crate::cluster::slurm::{Array, Event, Folder, Slurm, Tally};
use crate::cluster::{self, Partition};
use crate::error::Error;
use crate::grade::{Baseline, PartialGrading, Selection, read_problems};
use crate::model::{Contest, Scope};
use crate::store;

const USUAL_SHARDS: usize = 16;
const BAR_STEPS: u64 = 1000;

/// What Ctrl-C has to undo.
struct RunningJobs {
    slurm: Slurm,
    folder: OnceLock<Folder>,
    bar: ProgressBar,
    /// Taken by whichever of the command and the interruption gets to end the process.
    ending: Mutex<()>,
}

pub fn run(contest: &Contest, scope: &Scope, arguments: &Arguments) -> Result<Status, Failure> {
    let selection = Selection::of(contest, scope);
    let mut problems = read_problems(&Vec::from_iter(&contest.problems))?;
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {msg}");
    let jobs = Arc::new(RunningJobs {
        slurm: Slurm::new(&arguments.sbatch_args)?,
        folder: OnceLock::new(),
        bar: ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid")),
        ending: Mutex::default(),
    });
    cancel_on_interrupt(jobs.clone());
    let _lock = context::lock(&contest.root)?;
    let baseline = Baseline::new(
        contest,
        &problems,
        publish::previous(contest, &selection)?,
        None,
    );
    problems.retain(|it| scope.has_problem(&it.problem.id));
    let partition = Partition::new(&problems, &selection.submissions, None);
    drop(problems);
    let store = store::folder(&contest.root);
    let folder = Folder::create(&store)
        .map_err(|cause| Failure::host(format!("cannot write to {}: {cause}", store.display())))?;
    let folder = jobs.folder.get_or_init(|| folder);

    let usual = selection.submissions.len().clamp(1, USUAL_SHARDS) as u16;
    let array = Array {
        slurm: &jobs.slurm,
        folder,
        count: arguments.shards.unwrap_or(usual),
        jobs: arguments.running.jobs,
        command: shard_command(contest, scope, arguments)?,
    };
    let graded = gather(array, &partition, &jobs);
    drop(jobs.ending.lock());
    jobs.bar.finish_and_clear();
    let graded = graded.map_err(|mut failure| {
        jobs.cancel_jobs();
        if !folder.remove_if_unused() {
            let path = folder.path().display();
            failure.message += &format!("\nThe shards' logs and results are in {path}");
        }
        failure
    })?;
    let status = publish::print(&publish::save(contest, graded, baseline)?, arguments.json)?;
    folder.remove();
    Ok(status)
}

fn gather(
    mut array: Array,
    partition: &Partition,
    jobs: &RunningJobs,
) -> Result<PartialGrading, Failure> {
    let mut shown = None;
    let mut show = |event| jobs.show(event, &mut shown);
    let every = 1..=array.count;
    let paths: Vec<PathBuf> = every.clone().map(|it| array.folder.results(it)).collect();
    array.run(&every.collect(), &mut show)?;
    let mut files = cluster::file::read_all(&paths)?;
    cluster::scope_of(&files)?;
    if files
        .iter()
        .any(|file| file.shard.made_from != partition.fingerprint)
    {
        return Err(Failure::bad_input(
            "the contest changed while it was being graded, or the nodes see other files: grade again",
        ));
    }
    let regrade = cluster::regrade_for_limits(partition, &files)?;
    if !regrade.shards.is_empty() {
        drop(files);
        show(Event::Note(
            "the nodes inferred different time limits; grading again where one was shorter".into(),
        ));
        array
            .command
            .extend(regrade.options.into_iter().map(OsString::from));
        array.run(&regrade.shards, &mut show)?;
        files = cluster::file::read_all(&paths)?;
    }
    Ok(cluster::merge(partition, files)?)
}

fn shard_command(
    contest: &Contest,
    scope: &Scope,
    arguments: &Arguments,
) -> Result<Vec<OsString>, Failure> {
    let judge = std::env::current_exe()
        .map_err(|cause| Failure::host(format!("cannot find the judge's own file: {cause}")))?;
    let mut command: Vec<OsString> = vec![
        judge.into(),
        "-C".into(),
        contest.root.clone().into(),
        "grade".into(),
    ];
    let sandbox = clap::ValueEnum::to_possible_value(&arguments.running.sandbox);
    let options = (sandbox
        .iter()
        .map(|it| format!("--sandbox={}", it.get_name())))
    .chain(scope.problems.iter().map(|id| format!("--problem={id}")))
    .chain(
        scope
            .contestants
            .iter()
            .map(|id| format!("--contestant={id}")),
    )
    .chain(arguments.fail_fast.then(|| "--fail-fast".into()))
    .chain(arguments.diagnose.then(|| "--diagnose".into()))
    .chain(arguments.fresh.then(|| "--fresh".into()));
    command.extend(options.map(OsString::from));
    if let Some(folder) = &arguments.store {
        let folder = std::path::absolute(folder).map_err(Failure::bad_input)?;
        command.extend(["--store".into(), folder.into()]);
    }
    Ok(command)
}

/// Takes the place of the usual handler, which would not wait for a slow `sbatch` or `scancel`.
fn cancel_on_interrupt(jobs: Arc<RunningJobs>) {
    _ = crate::sandbox::on_termination(move || {
        let _ending = jobs.ending.lock();
        jobs.bar.finish_and_clear();
        jobs.cancel_jobs();
        jobs.folder.get().inspect(|folder| folder.remove());
        terminal::error(&Error::Cancelled.to_string());
        std::process::exit(Status::Interrupted as i32);
    });
}

impl RunningJobs {
    fn cancel_jobs(&self) {
        if let Err(error) = self.slurm.cancel() {
            terminal::warning(&error.to_string());
        }
    }

    /// Off a terminal, a line for each change takes the bar's place.
    fn show(&self, event: Event, shown: &mut Option<Tally>) {
        // Jobs that Ctrl-C has cancelled are not to be reported as lost.
        let _not_ending = self.ending.lock();
        match event {
            Event::Note(note) => self.bar.suspend(|| terminal::note(&note)),
            Event::Warning(warning) => self.bar.suspend(|| terminal::warning(&warning)),
            Event::Progress { tally, fraction } => {
                let line = tally.to_string();
                if self.bar.is_hidden() && shown.as_ref() != Some(&tally) {
                    terminal::note(&line);
                }
                *shown = Some(tally);
                self.bar.set_message(line);
                self.bar.set_position((fraction * BAR_STEPS as f64) as u64);
            }
        }
    }
}
