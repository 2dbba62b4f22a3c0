"""Finds and runs tests with unittest."""

from __future__ import annotations

import importlib
import os
import sys
import unittest

from judge_framework import Test
from judge_imports import forget_namesakes
from judge_job import JOB
from judge_report import Report, describe, describe_import, expected_failure, not_found

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from judge_framework import Files


class Result(unittest.TestResult):
    def __init__(self) -> None:
        super().__init__()
        self.has_passed = False
        self.problems: list[Report] = []

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.has_passed = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.problems.append(describe(err[1]))

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.problems.append(describe(err[1], is_assertion=True))

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.problems.append(describe(err[1]).labelled(subtest.id().removeprefix(test.id())))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.problems.append(Report("skipped", reason))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.problems.append(expected_failure())

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.problems.append(expected_failure())


def flatten(test: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(test, unittest.TestSuite):
        for child in test:
            yield from flatten(child)
    else:
        yield test


def holds_tests(file: str) -> bool:
    name = os.path.basename(file)
    return name.endswith(".py") and (name.startswith("test") or name.endswith("_test.py"))


def as_test(file: str, name: str, case: unittest.TestCase) -> Test:
    function = getattr(case, case._testMethodName, None)

    def run() -> Report:
        result = Result()
        unittest.TestSuite([case]).run(result)
        outcome = Report("passed") if result.has_passed else not_found()
        return next(iter(result.problems), outcome).scored_by(function)

    return Test(file, name, function, run)


def tests_in(file: str) -> list[Test]:
    sys.path.append(os.path.dirname(os.path.join(JOB.root, file)))
    forget_namesakes()
    module = importlib.import_module(file[:-3].replace("/", "."))
    # An import with a star may bring in the submission's own tests, and its way to load them.
    hook = getattr(vars(module).get("load_tests"), "__code__", None)
    if hook is None or not JOB.is_jurys(hook.co_filename):
        vars(module).pop("load_tests", None)
    loader = unittest.TestLoader()
    suite = loader.loadTestsFromModule(module)
    if loader.errors:
        raise ImportError(loader.errors[0])
    tests = []
    for case in flatten(suite):
        home = type(case).__module__
        path = getattr(sys.modules.get(home), "__file__", None)
        is_others = JOB.relative(path) != file and holds_tests(JOB.relative(path))
        if not JOB.is_submitted(path) and not is_others:
            tests.append(as_test(file, case.id().removeprefix(home + "."), case))
    return tests


def load(files: list[str] | None, use: Callable[[Files], None]) -> None:
    """With no files it finds them."""

    def each() -> Files:
        for file in files or sorted(filter(holds_tests, JOB.jury_files)):
            JOB.emit("L", file)
            found: list[Test] | Report
            try:
                found = tests_in(file)
            except unittest.SkipTest as skip:
                found = Report("skipped", str(skip))
            except BaseException as error:
                found = describe_import(error)
            yield file, found

    use(each())


def rewrite(tree: Any, source: bytes, path: str) -> None:
    """unittest leaves assertions as they are."""
