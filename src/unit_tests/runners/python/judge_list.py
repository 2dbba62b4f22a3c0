"""Lists the tests with the reference, or with a stand-in. No submission is present."""

from __future__ import annotations

import marshal
import os
import signal
import sys
from typing import TYPE_CHECKING, Any

from judge_compile import Compiled
from judge_framework import Test, by_selector, listed_selector, set_up
from judge_imports import ProgramFirst, use_program_folder
from judge_job import JOB
from judge_process import files_in, in_copy, refuse_processes, reset_files
from judge_report import Report
from judge_stand_in import LastResort, StandIn, Unknown
from judge_typos import typos

if TYPE_CHECKING:
    from judge_framework import Files

# What a submission's run needs, each after those that it imports.
RUNNER = [
    "job",
    "guard",
    "report",
    "imports",
    "process",
    "state",
    "framework",
    JOB.framework,
    "run",
]
# These are never what a student is to write.
FRAMEWORKS = {"unittest", "pytest", "gradescope_utils", "__future__", *sys.builtin_module_names}

# A test that skips itself does so at once.
TRIAL_SECONDS = 2
# Bits of a trial's exit code.
IS_DISABLED, USES_SUBMISSION = 2, 4
STARTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork")


def loaded_files() -> list[str]:
    files = [getattr(it, "__dict__", {}).get("__file__") for it in list(sys.modules.values())]
    return [it for it in files if isinstance(it, str)]


def trial(test: Test) -> int:
    """Only running a test shows whether the jury has it skip itself."""
    reached = []

    def note(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(args[0], (str, os.PathLike)):
            path = os.path.abspath(args[0])
            if JOB.is_submitted(path):
                reached.append(path)
        elif event in STARTS:
            reached.append(event)

    signal.alarm(TRIAL_SECONDS)
    sys.addaudithook(note)
    uses = Unknown.uses
    report = test.run()
    is_used = bool(reached) or Unknown.uses > uses
    is_jurys_choice = report.is_expected or not is_used or "reference" in JOB.flags
    is_disabled = report.outcome == "skipped" and is_jurys_choice
    return IS_DISABLED * is_disabled + USES_SUBMISSION * is_used


def runner_code(name: str) -> tuple[str, object]:
    path = os.path.join(JOB.folder, f"judge_{name}.py")
    with open(path, "rb") as file:
        return f"judge_{name}", compile(file.read(), f"judge_{name}.py", "exec")


def main() -> None:
    try:
        framework = __import__(f"judge_{JOB.framework}")
        set_up()
    except ImportError as error:
        install = f"{sys.executable} -m pip install {(error.name or '').partition('.')[0]}"
        JOB.emit(
            "M", f"{error}: install it with `{install}`, or set `venv` under [languages.python]"
        )
        return
    has_reference = "reference" in JOB.flags
    if "processes" not in JOB.flags:
        refuse_processes()
    use_program_folder(ProgramFirst() if has_reference else StandIn())
    if not has_reference:
        sys.meta_path.append(LastResort())

    def list_all(files: Files) -> None:
        loaded = list(files)
        uses_submission = Unknown.uses > 0 or any(map(JOB.is_submitted, loaded_files()))
        before = files_in()
        for file, found in loaded:
            if isinstance(found, Report):
                if found.outcome != "skipped":
                    place = found.frames.partition("\n")[0] or file
                    JOB.emit("X", f"{found.message} ({place})")
                JOB.emit("F", file.rpartition(".")[0], file, "", "", 1)
                continue
            known = by_selector(found)
            for selector, test in known.items():
                code = max(in_copy(lambda: trial(test))[0], 0)  # noqa: B023
                reset_files(before)
                uses_submission |= bool(code & USES_SUBMISSION)
                marks = test.weight, int(bool(code & IS_DISABLED))
                JOB.emit("F", test.name, file, listed_selector(known, selector), *marks)
        imported = {JOB.relative(it) for it in loaded_files() if JOB.is_jurys(it)}
        imported.update(file for file, found in loaded if not isinstance(found, Report))
        compiled = Compiled(sorted(it for it in imported if it.endswith(".py")), framework.rewrite)
        tops = {it.partition(".")[0] for it in compiled.imports} - FRAMEWORKS
        own = {it.split("/")[0].removesuffix(".py") for it in JOB.jury_files}
        namesakes = sorted(tops - own) if not (has_reference and uses_submission) else []
        data = {
            "runner": [runner_code(name) for name in RUNNER],
            "codes": compiled.codes,
            "comparisons": compiled.comparisons,
            "typos": set() if has_reference else typos(list(compiled.codes)),
            "is_unproven": not has_reference,
            "uses_any": compiled.uses_any,
            "uses_mocks": compiled.uses_mocks,
            "libraries": sorted(compiled.imports),
            "namesakes": namesakes,
            "needs_namesake": bool(namesakes) and not uses_submission,
        }
        JOB.emit("D", marshal.dumps(data).hex())
        JOB.exit()

    framework.load(None, list_all)
