//! Runs a submission against an interactor.
//!
//! The judge keeps all four pipe ends, and passes an end of file on only once it knows how the
//! writer ended. So a crash that a rejection causes can never seem to come before that rejection.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;

use super::checker::{self, Jury, Referee, Ruling};
use super::trial::{self, Judged};
use super::{Allowance, Attempt, Executable, Fault, Trial, Worker, ending, tool};
use crate::model::Verdict;
use crate::sandbox::{Exit, Stop};

/// An interactor that tells the submission "wrong" and then exits is racing it. If the submission
/// fails first, the interactor gets this long to reject without having seen an end of file.
const GRACE: Duration = Duration::from_millis(100);

fn pipe() -> Result<(PipeReader, PipeWriter), Fault> {
    let (reader, writer) =
        io::pipe().map_err(|cause| Fault::Judge(format!("cannot make a pipe: {cause}")))?;
    // Where the host allows no pipe this large, the usual size serves.
    _ = rustix::pipe::fcntl_setpipe_size(&writer, 1 << 20);
    Ok((reader, writer))
}

impl Worker {
    pub(super) fn interact(
        &mut self,
        program: &Executable,
        trial: &Trial,
        jury: &Jury,
        interactor: &Referee,
        allowance: &Allowance,
        attempt: Attempt,
    ) -> Result<Judged, Fault> {
        let player = trial::set_up(
            trial::slot_for(program, &mut self.strict, &mut self.scripted),
            program,
            trial,
        )?;
        let referee = self.jury.ready(Some(&interactor.program))?;
        checker::lay_out(referee, trial)?;

        let mut limits = allowance.limits(trial.output_limit(), attempt);
        if attempt == Attempt::Alone {
            limits.wall += jury.limits.time;
        }
        let play = program.command(player, &trial.args, allowance.stated_memory, limits);
        let mut preside = tool::command(
            &interactor.program,
            referee,
            &checker::arguments(interactor.protocol, referee, trial),
            jury.limits,
        );
        // It waits as long as the submission may take; after that it has its own time.
        preside.limits.wall += limits.wall + limits.patience;

        let ((from_player, to_referee), (mut from_referee, to_player)) = (pipe()?, pipe()?);
        referee.start(&preside, from_player.as_fd(), to_player.as_fd())?;
        player.start(&play, from_referee.as_fd(), to_referee.as_fd())?;
        let read_ruling = |outcome: &_, referee: &_| {
            checker::read_ruling(
                "interactor",
                interactor.protocol,
                outcome,
                referee,
                trial.worth,
                jury.limits,
            )
        };

        let (played, presided, ruling, rejected_first);
        if referee.ends_before(player)? {
            presided = referee.wait()?;
            ruling = read_ruling(&presided, referee)?;
            rejected_first = ruling.verdict != Verdict::Accepted;
            if rejected_first {
                player.stop()?;
            }
            drop(to_player);
            played = player.wait();
        } else {
            played = player.wait();
            let crashed = played
                .as_ref()
                .is_ok_and(|played| played.stopped.is_none() && played.exit != Exit::Code(0));
            rejected_first = crashed && referee.ends_within(GRACE)?;
            drop((to_referee, to_player));
            // Reading on keeps the interactor from blocking on, or dying of, an unread pipe.
            presided = std::thread::scope(|scope| {
                scope.spawn(|| io::copy(&mut from_referee, &mut io::sink()));
                if !referee.ends_within(jury.limits.time + Duration::from_secs(1))? {
                    referee.stop()?;
                }
                referee.wait()
            })
            .map(|mut presided| {
                presided.stopped = presided.stopped.map(|stop| {
                    if stop == Stop::Requested {
                        Stop::Wall
                    } else {
                        stop
                    }
                });
                presided
            })?;
            ruling = read_ruling(&presided, referee)?;
        }
        let played = match played {
            Ok(played) => played,
            Err(error) => return trial::unstartable(error, program),
        };

        let decided = ruling.verdict == Verdict::JudgeError
            || (rejected_first && ruling.verdict == Verdict::WrongAnswer);
        let failure = ending::failure(
            &played,
            ByteSize(0),
            limits.output,
            allowance,
            &program.recipe,
        )
        .filter(|_| !decided);
        let referee_was_slow =
            played.stopped == Some(Stop::Wall) && presided.cpu + presided.waited > played.wall / 10;
        let doubt = ending::doubt(&played, allowance)
            .or_else(|| referee_was_slow.then(|| "was kept waiting by the interactor".to_owned()))
            .filter(|_| !decided);
        let ruling = match failure {
            Some((verdict, message)) if played.stopped == Some(Stop::Wall) => Ruling::new(
                verdict,
                message + "; is its output flushed after each line?",
            ),
            Some((verdict, message)) => Ruling::new(verdict, message),
            None if ruling.verdict == Verdict::Accepted && !jury.checkers.is_empty() => {
                let record = referee
                    .scratch
                    .files(|name, _| name == Path::new(checker::OUTPUT))?
                    .pop();
                self.check(
                    &record.map(|file| file.bytes).unwrap_or_default(),
                    trial,
                    jury,
                )?
            }
            None => ruling,
        };
        Ok(Judged {
            result: trial::case_result(ruling, &played, &[]),
            doubt,
            output: None,
        })
    }
}
