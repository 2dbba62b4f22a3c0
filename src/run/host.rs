//! What about this machine can fail a correct program.

use std::time::Duration;

use bytesize::ByteSize;

use super::limits::STACK_HEADROOM;
use crate::language::messages;
use crate::model::Problem;
use crate::sandbox::{self, Exit, Limits, RunStats, Ulimits};
pub use crate::store::keys::HostLimits;
use crate::text;

/// Those that can fail a program that keeps to this memory limit, with their exact values.
pub fn limits(memory: ByteSize) -> HostLimits {
    let reservable =
        Some(sandbox::largest_reservation()).filter(|&size| size < memory + STACK_HEADROOM);
    let ulimits = ulimits(Ulimits::current(), memory).into_iter();
    let ulimits = ulimits.map(|limit| (limit.flag, limit.value));
    ulimits
        .chain(reservable.map(|size| ("memory", size.as_u64())))
        .chain((!sandbox::has_fixed_addresses()).then_some(("random addresses", 1)))
        .collect()
}

struct Ulimit {
    flag: &'static str,
    value: u64,
    description: String,
}

fn ulimits(host: Ulimits, memory: ByteSize) -> Vec<Ulimit> {
    let stack = host.stack.filter(|&size| size < memory + STACK_HEADROOM);
    let size = |size: ByteSize| (size.as_u64(), text::size(size));
    let count = |count: u64| (count, count.to_string());
    let time = |time: Duration| (time.as_secs(), text::duration(time));
    let all = [
        ("v", "address space", host.address_space.map(size)),
        ("d", "data", host.data.map(size)),
        ("f", "file size", host.file_size.map(size)),
        ("s", "stack", stack.map(size)),
        ("t", "CPU time", host.cpu.map(time)),
        ("n", "open files", host.open_files.map(count)),
        ("u", "processes and threads", host.tasks.map(count)),
    ];
    let set = all.into_iter().filter_map(|(flag, what, limit)| {
        let (value, shown) = limit?;
        Some(Ulimit {
            flag,
            value,
            description: format!("{what} {shown} (`ulimit -H{flag}`)"),
        })
    });
    set.collect()
}

pub fn warnings(problems: &[&Problem]) -> Vec<String> {
    let all = [
        memory_warning(problems),
        ulimit_warning(problems),
        address_warning(),
    ];
    all.into_iter().flatten().collect()
}

fn address_warning() -> Option<String> {
    (!sandbox::has_fixed_addresses()).then(|| {
        "this machine loads programs at random addresses, so one that uses an uninitialised value \
         may get another verdict each time. In a container, allow `personality(ADDR_NO_RANDOMIZE)`"
            .into()
    })
}

/// Why a failure is not the program's, where its run has [`RunStats::used_tmp`].
pub const USED_TMP: &str = "a program uses /tmp or /dev/shm by name, which this sandbox supports \
    only in part, or a signal handler without SA_RESTART interrupted a call that it held up, \
    so the failure may not be its own. Grade with `--sandbox namespaces`, and with no \
    toolchain, virtual environment or cache in /tmp";

fn memory_warning(problems: &[&Problem]) -> Option<String> {
    let free = sandbox::available_memory()?;
    let problem = problems.iter().find(|it| it.limits.memory > free)?;
    Some(format!(
        "this machine has {free} of memory free, less than the limit of {}, so a program that \
         keeps to that limit may still fail",
        problem.id
    ))
}

fn ulimit_warning(problems: &[&Problem]) -> Option<String> {
    let memory = problems.iter().map(|problem| problem.limits.memory).max()?;
    let limits = ulimits(Ulimits::current(), memory).into_iter();
    let limits = Vec::from_iter(limits.map(|it| it.description));
    (!limits.is_empty()).then(|| {
        format!(
            "this shell has hard limits that can fail a correct program: {}. Grade \
             where they are higher",
            limits.join(", ")
        )
    })
}

/// The hard limits under which an allocation can fail though the program keeps to its own limit,
/// since what is only reserved counts towards them. `None` if there is none.
pub fn allocation_limits() -> Option<String> {
    described(&["v", "d"], ByteSize(0))
}

/// The hard limit on the stack, open files or threads that a failed run seems to have met. `said`
/// is its error.
pub fn exhausted_limit(stats: &RunStats, said: &str, memory: ByteSize) -> Option<String> {
    // A stack that overflows has been touched, so a small program's bad pointer stays its own.
    let is_deep = |stack: ByteSize| stats.memory * 2u64 >= stack;
    let has_overflowed = messages::reports_full_stack(said)
        || (stats.exit == Exit::Signal(libc::SIGSEGV)
            && Ulimits::current().stack.is_some_and(is_deep));
    let met = [
        ("s", has_overflowed),
        ("n", messages::reports_no_descriptor(said)),
        ("u", messages::refused_thread(said).is_some()),
    ];
    let flags = met.iter().filter(|it| it.1).map(|it| it.0);
    described(&Vec::from_iter(flags), memory)
}

fn described(flags: &[&str], memory: ByteSize) -> Option<String> {
    let all = ulimits(Ulimits::current(), memory).into_iter();
    let set = all.filter(|it| flags.contains(&it.flag));
    Some(Vec::from_iter(set.map(|it| it.description)).join(", ")).filter(|it| !it.is_empty())
}

/// Whether those limits are so high that only an error which says so can be theirs.
pub fn is_address_space_ample() -> bool {
    const AMPLE: ByteSize = ByteSize::gib(32);
    let host = Ulimits::current();
    [host.address_space, host.data]
        .into_iter()
        .flatten()
        .all(|it| it >= AMPLE)
}

pub const HARD_LIMIT: &str = "a hard limit of the judge's host may have caused a failure";

/// How a failed write is worded. A compiler reports the signal that killed its child, many runtimes
/// ignore SIGXFSZ, and Go and Node have their own texts for an errno.
pub const FILE_TOO_LARGE: [&str; 3] = [
    "File size limit exceeded",
    "File too large",
    ": file too large",
];

/// Names the hard limit that stopped a run before its own limit could. `written` has the sizes of
/// its output files.
pub(super) fn stopped_by_ulimit(
    host: Ulimits,
    stats: &RunStats,
    mut written: impl Iterator<Item = ByteSize>,
    limits: &Limits,
) -> Option<String> {
    /// The kernel checks CPU time by its tick, which can differ a little from the exact figure.
    const TICK_ERROR: f64 = 0.9;
    let failed = stats.killed.is_none() && stats.exit != Exit::Code(0);
    // A program may ignore a failed write, but the kernel cuts the file at exactly the limit.
    let mut was_cut = |hard: ByteSize| {
        written.any(|size| size == hard)
            || stats.exit == Exit::Signal(libc::SIGXFSZ)
            || (failed && FILE_TOO_LARGE.iter().any(|words| stats.stderr.holds(words)))
    };
    let out_of_time =
        |hard: Duration| failed && hard < limits.cpu && stats.cpu >= hard.mul_f64(TICK_ERROR);
    let flag = match (host.file_size, host.cpu) {
        (Some(hard), _) if hard < limits.file_size && was_cut(hard) => "f",
        (_, Some(hard)) if out_of_time(hard) => "t",
        _ => return None,
    };
    let mut all = ulimits(host, limits.memory).into_iter();
    let limit = all.find(|it| it.flag == flag)?.description;
    Some(format!(
        "this shell's hard limit stopped a program: {limit}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::RunLimits;
    use crate::run::Attempt;
    use crate::sandbox::Excerpt;

    #[test]
    fn a_hard_limit_is_blamed_only_where_it_is_below_the_runs_own() {
        let memory = ByteSize::mib(64);
        let limits = RunLimits {
            time: Duration::from_secs(3),
            memory,
            stated_memory: memory,
            processes: None,
            read_only: false,
        };
        let limits = limits.for_sandbox(ByteSize::mib(8), Attempt::Final);
        let [killed, too_large] = [libc::SIGKILL, libc::SIGXFSZ].map(Exit::Signal);
        // The host's seconds and MiB; the run's exit, CPU time and output; the flag that is blamed.
        let table = [
            (2, 99, killed, 1995, 0, Some("-Ht")),
            (2, 99, killed, 500, 0, None),
            (2, 99, Exit::Code(0), 1995, 0, None),
            (9, 99, killed, 8999, 0, None),
            (9, 1, too_large, 1, 0, Some("-Hf")),
            (9, 1, Exit::Code(1), 1, 0, None),
            (9, 99, too_large, 1, 0, None),
            (9, 1, Exit::Code(0), 1, 1 << 20, Some("-Hf")),
            (9, 1, Exit::Code(0), 1, (1 << 20) - 1, None),
        ];
        for row @ (seconds, mib, exit, cpu, written, blamed) in table {
            let host = Ulimits {
                cpu: Some(Duration::from_secs(seconds)),
                file_size: Some(ByteSize::mib(mib)),
                ..Ulimits::default()
            };
            let cpu = Duration::from_millis(cpu);
            let stats = RunStats {
                exit,
                killed: None,
                cpu,
                wall: cpu,
                runqueue_wait: Duration::ZERO,
                memory,
                stderr: Excerpt::default(),
                used_tmp: false,
            };
            let written = std::iter::once(ByteSize(written));
            let message = stopped_by_ulimit(host, &stats, written, &limits);
            let flag = message
                .as_deref()
                .and_then(|it| it.strip_suffix("`)")?.rsplit(' ').next());
            assert_eq!(flag, blamed, "{row:?}");
        }
    }
}
