"""Says what came of a test."""

from __future__ import annotations

import os

from judge_guard import SCALARS, operands
from judge_job import JOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

LONGEST_MESSAGE = 4000
LONGEST_VALUE = 200
MOST_FRAMES = 50


class Report:
    def __init__(self, outcome: str, message: str = "", frames: str = "") -> None:
        self.outcome = outcome
        self.message = message
        self.frames = frames
        self.score = ""
        # The jury has marked the test as one that fails.
        self.is_expected = False

    def labelled(self, label: str) -> Report:
        self.message = f"{label} {self.message}".strip()
        return self

    def scored_by(self, function: object) -> Report:
        """Gradescope's `@partial_credit` leaves the score on the test's function."""
        score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", None)
        if isinstance(score, (int, float)) and weight:
            self.score = str(score / weight)
        return self

    def emit(self, index: int) -> None:
        JOB.emit("R", index, self.outcome, self.message[:LONGEST_MESSAGE], self.frames, self.score)


def not_found() -> Report:
    return Report("error", "the framework does not find this test with the submission")


def expected_failure() -> Report:
    report = Report("skipped", "it is marked as an expected failure")
    report.is_expected = True
    return report


def describe(error: BaseException, is_assertion: bool = False) -> Report:
    stack: list[tuple[str, int, FrameType]] = []
    traceback = error.__traceback__
    while traceback:
        file = JOB.relative(traceback.tb_frame.f_code.co_filename)
        if file:
            stack.append((file, traceback.tb_lineno, traceback.tb_frame))
        traceback = traceback.tb_next
    stack.reverse()
    frames = "\n".join(f"{file}:{line}" for file, line, _ in stack[:MOST_FRAMES])
    name, text = type(error).__name__, str(error).replace(JOB.root + os.sep, "")
    if is_assertion or isinstance(error, AssertionError):
        return Report("failed", compared(*stack[0], text) if stack else text or name, frames)
    if type(error) in (NameError, AttributeError) and stack:
        place = stack[0][:2]
        if any(it[:2] == place and f"'{it[2]}'" in text for it in JOB.typos):
            return Report("broken", f"{name}: {text}", frames)
    if isinstance(error, SystemExit):
        return Report("error", "it called exit() before the test had finished", frames)
    if isinstance(error, EOFError) and text == "EOF when reading a line":
        text = "it calls input(), and a test types nothing"
    return Report("error", f"{name}: {text}" if text else name, frames)


def describe_import(error: BaseException) -> Report:
    """A syntax error is shown to its author, so it is taken from the file and not from `error`."""
    if isinstance(error, SyntaxError) and error.filename and JOB.is_submitted(error.filename):
        try:
            with open(error.filename, "rb") as file:
                compile(file.read(), error.filename, "exec", dont_inherit=True)
        except SyntaxError as real:
            place = f"{JOB.relative(error.filename)}:{real.lineno}"
            return Report("uncompiled", f"{type(real).__name__}: {real.msg}", place)
        except (OSError, ValueError):
            pass
    return describe(error)


def compared(file: str, line: int, frame: FrameType, text: str) -> str:
    """Names the call, and says which of the two values was expected."""
    if (file, line) not in JOB.comparisons:
        return text or "an assertion failed"
    lines, sources, expected, names, has_message = JOB.comparisons[file, line]
    lines = [it for it in lines if (it, 0) in operands and (it, 1) in operands]
    if not lines:
        return text
    values = [shown(operands[lines[0], side]) for side in (0, 1)]
    known = [(it, frame.f_locals[it]) for it in names if it in frame.f_locals]
    given = [f"{it} = {shown(value)}" for it, value in known if is_data(value)]
    where = f" with {', '.join(given)}" if given else ""
    if expected is None:
        said = f"{sources[0]}{where} gave {values[0]}, but {sources[1]} gave {values[1]}"
    else:
        call, got = sources[1 - expected], values[1 - expected]
        said = f"{call}{where}: expected {values[expected]}, but got {got}"
    tells_more = has_message or values[0] == values[1] or any(it.endswith("…") for it in values)
    return f"{said}\n{text}" if tells_more else said


def is_data(value: object) -> bool:
    return type(value) in SCALARS or type(value) in (list, tuple, dict, set)


def shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception:
        text = f"an object of class {type(value).__name__}"
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"
