"""Imports the tests and the submission once, and runs each test in a copy of the process."""

from __future__ import annotations

import _thread
import gc
import resource
import sys
import time

from judge_framework import Test, by_selector, set_up
from judge_guard import Originals, watched
from judge_imports import (
    ProgramFirst,
    import_libraries,
    is_handed_in,
    use_compiled_tests,
    use_program_folder,
)
from judge_job import JOB
from judge_process import files_in, flush, in_copy, refuse_processes, reset_files
from judge_report import Report, describe, not_found

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge_framework import Files

now, process_time = time.monotonic, time.process_time
# macOS counts a process's memory in bytes.
MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


def run_test(index: int, test: Test, assertions: Originals) -> int:
    try:
        report = test.run()
    except BaseException as error:
        report = describe(error)
    replaced = assertions.restore()
    if replaced:
        report = Report("failed", f"it replaces {replaced}, which is part of the test framework")
    flush()
    report.emit(index)
    return 0


def run_alone(index: int, test: Test, assertions: Originals) -> bool:
    """Says whether this process is as it was before."""
    JOB.emit("T", index)
    started = now()
    # A copy would lack the threads that an import has started.
    can_copy = _thread._count() == 0
    if can_copy:
        code, usage = in_copy(lambda: run_test(index, test, assertions))
        cpu = usage.ru_utime + usage.ru_stime
    else:
        before = process_time()
        code = run_test(index, test, assertions)
        cpu, usage = process_time() - before, resource.getrusage(resource.RUSAGE_SELF)
    JOB.emit("E", index, code, cpu, now() - started, usage.ru_maxrss * MEMORY_UNIT)
    return can_copy


def main() -> None:
    wanted: dict[str, list[tuple[int, str]]] = {}
    for index, (file, selector) in enumerate(JOB.tests):
        wanted.setdefault(file, []).append((index, selector))
    if "processes" not in JOB.flags:
        refuse_processes()
    framework = __import__(f"judge_{JOB.framework}")
    set_up()
    use_compiled_tests()
    everything, assertions = Originals(*watched()), Originals(watched()[-1])
    use_program_folder(ProgramFirst())

    def run_all(files: Files) -> None:
        tests: list[tuple[int, Test]] = []
        for file, found in files:
            known = {} if isinstance(found, Report) else by_selector(found)
            for index, selector in wanted[file]:
                if selector in known:
                    tests.append((index, known[selector]))
                else:
                    (found if isinstance(found, Report) else not_found()).emit(index)
        JOB.emit("L", "*")
        import_libraries()
        everything.restore()
        if hasattr(gc, "freeze"):
            # Otherwise a collection in a copy would write to, and so copy, every page.
            gc.freeze()
        before = files_in()
        for index, test in sorted(tests, key=lambda it: it[0]):
            if not (run_alone(index, test, assertions) and reset_files(before)):
                break
        JOB.exit()

    if JOB.needs_namesake and not any(map(is_handed_in, JOB.namesakes)):
        names = " or ".join(f"{it}.py" for it in JOB.namesakes)
        report = Report("error", f"{names} was not handed in, so Python's own would be tested")
        run_all((file, report) for file in wanted)
    framework.load(list(wanted), run_all)
