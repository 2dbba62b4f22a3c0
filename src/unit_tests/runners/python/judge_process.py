"""Runs a test in a copy of this process, and then puts the working folder back as it was."""

from __future__ import annotations

import _posixsubprocess
import errno
import os
import signal
import sys

from judge_job import JOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from resource import struct_rusage

fork, wait = os.fork, os.wait4
SCRATCH = os.getcwd()


def refuse_processes() -> None:
    """The sandbox allows the runner's copy, and would end a run that had a third process. A library
    that can do without one expects an error instead."""

    def refuse(*args: object, **options: object) -> None:
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    names = ["fork", "forkpty", "posix_spawn", "posix_spawnp", "system", "fork_exec", "_fork_exec"]
    for module in os, _posixsubprocess, sys.modules.get("subprocess"):
        for name in names:
            if hasattr(module, name):
                setattr(module, name, refuse)


def flush() -> None:
    for stream in sys.__stdout__, sys.__stderr__:
        try:
            if stream:
                stream.flush()
        except (OSError, ValueError):
            continue


def in_copy(work: Callable[[], int]) -> tuple[int, struct_rusage]:
    """Returns the copy's exit code, or minus its signal. `work` gives the code."""
    flush()
    may_have_children = "processes" in JOB.flags
    # A copy gets a new seed, where the tests may have set one.
    random = sys.modules.get("random")
    state = random.getstate() if random and hasattr(random, "getstate") else None
    child = fork()
    if child == 0:
        code = 1
        try:
            if may_have_children:
                os.setpgid(0, 0)
            if random and state:
                random.setstate(state)
            code = work()
        finally:
            JOB.exit(code)
    if may_have_children:
        # Until the copy is reaped, its id cannot be another's.
        os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        try:  # noqa: SIM105
            os.killpg(child, signal.SIGKILL)
        except OSError:
            pass
    _, status, usage = wait(child, 0)
    return os.waitstatus_to_exitcode(status), usage


def files_in(folder: str = SCRATCH) -> dict[str, tuple[int, int] | None]:
    """A folder has `None`, and comes before what it holds."""
    files: dict[str, tuple[int, int] | None] = {}
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            files.update({entry.path: None, **files_in(entry.path)})
        else:
            found = entry.stat(follow_symlinks=False)
            files[entry.path] = (found.st_mtime_ns, found.st_size)
    return files


def reset_files(before: dict[str, tuple[int, int] | None]) -> bool:
    """False if a test has done more than add files, so that the next needs a new sandbox."""
    try:
        now = files_in()
        for path in reversed(list(now)):
            if path not in before:
                (os.unlink if now.pop(path) else os.rmdir)(path)
    except (OSError, RecursionError):
        return False
    return now == before
