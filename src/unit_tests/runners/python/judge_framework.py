"""What the runner needs of unittest and of pytest."""

from __future__ import annotations

import sys
import unittest

from judge_job import JOB
from judge_report import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    # Each file with its tests, or with why it cannot be imported.
    Files = Iterable[tuple[str, "list[Test] | Report"]]


class Test:
    def __init__(self, file: str, name: str, function: object, run: Callable[[], Report]) -> None:
        self.selector = name
        # The package `parameterized` numbers the copies of a test, and notes the original.
        original = getattr(getattr(function, "place_as", None), "__name__", None)
        if original:
            name = f"{name.rpartition('.')[0]}.{original}".lstrip(".")
        self.name = f"{file.rpartition('.')[0]}.{name}"
        self.weight = getattr(function, "__weight__", "")
        self.run = run


def by_selector(tests: list[Test]) -> dict[str, Test]:
    """A test's sets are told apart by their order, as a label may show a student's value."""
    found: dict[str, Test] = {}
    counts: dict[str, int] = {}
    for test in tests:
        count = counts[test.selector] = counts.get(test.selector, 0) + 1
        found[f"{test.selector}#{count}"] = test
    return found


def listed_selector(known: dict[str, Test], selector: str) -> str:
    """A `+` marks the last set of a test."""
    name, _, number = selector.rpartition("#")
    return selector if f"{name}#{int(number) + 1}" in known else selector + "+"


def selected(known: dict[str, Test], selector: str) -> Test | None:
    """The last set answers for any more that come from the submission's values."""
    test = known.get(selector.removesuffix("+"))
    name, _, number = selector.removesuffix("+").rpartition("#")
    if test and selector.endswith("+") and f"{name}#{int(number) + 1}" in known:
        runs = [it.run for it in known.values() if it.selector == name][int(number) - 1 :]

        def run() -> Report:
            reports = (it() for it in runs)
            return next((it for it in reports if it.outcome != "passed"), Report("passed"))

        test.run = run
    return test


def set_up() -> None:
    """Comes before any of the tests or the submission is imported."""
    if "gradescope" in JOB.flags:
        name = "gradescope_utils.autograder_utils.files"
        __import__(name)
        # It would look in /autograder/submission.
        sys.modules[name].check_submitted_files.__defaults__ = (JOB.root,)
    if "run_disabled" in JOB.flags:
        vars(unittest)["skip"] = never_skip


def never_skip(reason: object) -> object:
    return reason if callable(reason) else lambda test: test
