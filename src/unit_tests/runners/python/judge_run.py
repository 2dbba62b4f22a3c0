"""Imports the tests and the submission once, and runs each test in a fresh copy of the process."""

from __future__ import annotations

import _thread
import gc
import mmap
import resource
import sys
import time

from judge_framework import Test, by_selector, selected, set_up
from judge_guard import Originals, begin_test
from judge_imports import (
    ProgramFirst,
    guard_imports,
    import_all,
    is_handed_in,
    libraries,
    use_compiled_tests,
    use_program_folder,
)
from judge_job import JOB
from judge_process import files_in, flush, in_copy, refuse_processes, reset_files
from judge_report import Report, describe, not_found
from judge_state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge_framework import Files

now, process_time = time.monotonic, time.process_time
# macOS counts a process's memory in bytes.
MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024
# A copy that has grown by more would report this test's memory for the next one too.
MOST_GROWTH = 8 << 20


class Progress:
    """Memory that a copy shares with this process: which test it is at, and since when."""

    def __init__(self) -> None:
        self.values = memoryview(mmap.mmap(-1, 32)).cast("d")

    def begin(self, index: int) -> None:
        self.values[1], self.values[2], self.values[3] = 1, process_time(), now()
        JOB.emit("T", index)

    def end(self, index: int, code: int, cpu: float, memory: int) -> None:
        _, _, cpu_before, started = self.values
        JOB.emit("E", index, code, max(cpu - cpu_before, 0), now() - started, memory * MEMORY_UNIT)
        self.values[0], self.values[1] = self.position() + 1, 0

    def position(self) -> int:
        return int(self.values[0])

    def is_in_test(self) -> bool:
        return self.values[1] != 0


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def run_tests(tests: list[tuple[int, Test]], imports: set[str]) -> None:
    assertions = Originals([sys.modules["unittest.case"].TestCase])
    progress, state, files = Progress(), State(imports), files_in()

    def run_while_fresh() -> int:
        memory = peak_memory()
        for index, test in tests[progress.position() :]:
            progress.begin(index)
            begin_test()
            try:
                report = test.run()
            except BaseException as error:
                report = describe(error)
            replaced = assertions.restore()
            if replaced:
                report = Report("failed", f"it replaces {replaced}, which is part of the framework")
            flush()
            report.emit(index)
            progress.end(index, 0, process_time(), peak_memory())
            has_grown = (peak_memory() - memory) * MEMORY_UNIT > MOST_GROWTH
            if has_grown or not (can_copy and state.is_unchanged() and reset_files(files)):
                break
        return 0

    # A copy would lack the threads that an import has started.
    can_copy = _thread._count() == 0
    if not can_copy:
        run_while_fresh()
    while can_copy and progress.position() < len(tests):
        before = progress.position()
        code, usage = in_copy(run_while_fresh)
        if progress.is_in_test():
            index = tests[progress.position()][0]
            progress.end(index, code, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
        if progress.position() == before or not reset_files(files):
            break


def main() -> None:
    wanted: dict[str, list[tuple[int, str]]] = {}
    for index, (file, selector) in enumerate(JOB.tests):
        wanted.setdefault(file, []).append((index, selector))
    if "processes" not in JOB.flags:
        refuse_processes()
    framework = __import__(f"judge_{JOB.framework}")
    set_up()
    use_compiled_tests()
    guard_imports()
    use_program_folder(ProgramFirst())

    def run_all(files: Files) -> None:
        tests: list[tuple[int, Test]] = []
        for file, found in files:
            known = {} if isinstance(found, Report) else by_selector(found)
            for index, selector in wanted[file]:
                test = selected(known, selector)
                if test:
                    tests.append((index, test))
                else:
                    (found if isinstance(found, Report) else not_found()).emit(index)
        JOB.emit("L", "*")
        imports = libraries()
        import_all(imports)
        if hasattr(gc, "freeze"):
            # Otherwise a collection in a copy would write to, and so copy, every page.
            gc.freeze()
        run_tests(sorted(tests, key=lambda it: it[0]), imports)
        JOB.exit()

    if JOB.needs_namesake and not any(map(is_handed_in, JOB.namesakes)):
        names = " or ".join(f"{it}.py" for it in JOB.namesakes)
        report = Report("error", f"{names} was not handed in, so Python's own would be tested")
        run_all((file, report) for file in wanted)
    framework.load(list(wanted), run_all)
