"""Finds and runs tests with pytest."""

from __future__ import annotations

import glob
import io
import os
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from judge_framework import Test
from judge_imports import forget_namesakes
from judge_job import JOB
from judge_report import Report, describe, describe_import, expected_failure, not_found

if TYPE_CHECKING:
    from judge_framework import Files

CONFIG_FILES = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]


def file_of(node: Any) -> str:
    return str(node.nodeid).partition("::")[0]


def skip_of(report: Any) -> Report:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
    return Report("skipped", str(reason).removeprefix("Skipped: "))


class Plugin:
    def __init__(self, files: list[str] | None, use: Callable[[Files], None]) -> None:
        self.files, self.use = files, use
        # In the order of their sources, whatever another plugin makes of it.
        self.items: list[pytest.Item] = []
        self.unloaded: dict[str, Report] = {}
        self.problems: list[Report] = []
        self.has_passed = self.has_failed = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        forget_namesakes()
        JOB.emit("L", "*")
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            report = describe_import(error.__cause__ or error)
            self.use((file, report) for file in self.files or ["conftest.py"])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, None]:
        # The plugin xdist would start processes of its own.
        vars(config.option).update(numprocesses=0, dist="no")
        if not self.files:
            paths = [os.path.join(JOB.root, it) for it in config.getini("testpaths")]
            config.args = [it for path in paths for it in sorted(glob.glob(path))] or config.args
        yield

    def pytest_collection(self) -> None:
        forget_namesakes()
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return None if collection_path.is_dir() or JOB.is_jurys(str(collection_path)) else True

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.File):
            JOB.emit("L", file_of(collector))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            # pytest lets SystemExit and KeyboardInterrupt end the session.
            self.unloaded[file_of(collector)] = describe(outcome.excinfo[1])
            outcome.force_result(pytest.CollectReport(collector.nodeid, "passed", None, []))
        elif outcome.get_result().skipped:
            self.unloaded[file_of(collector)] = skip_of(outcome.get_result())

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        # `from module import *` brings in the submission's own tests too.
        if not JOB.is_submitted(os.fspath(item.reportinfo()[0])):
            self.items.append(item)
        if "run_disabled" in JOB.flags:
            for node in item.listchain():
                node.own_markers[:] = [it for it in node.own_markers if it.name != "skip"]

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo is None:
            return
        error = call.excinfo.value
        if isinstance(node, pytest.Item):
            report = describe(error, isinstance(error, pytest.fail.Exception))
            is_unset = call.when == "setup" and JOB.is_unproven and not report.frames
            if is_unset and isinstance(error, pytest.FixtureLookupError):
                report = Report("broken", f"there is no fixture called {error.argname}")
            self.problems.append(report)
        else:
            is_wrapped = isinstance(error, pytest.Collector.CollectError)
            cause = error.__cause__ if is_wrapped else None
            self.unloaded[file_of(node)] = describe_import(cause or error)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "wasxfail"):
            self.problems.append(expected_failure())
        elif report.skipped:
            self.problems.append(skip_of(report))
        self.has_failed = self.has_failed or report.failed
        self.has_passed = self.has_passed or (report.passed and report.when == "call")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        selected = set(session.items)
        found: dict[str, list[Test]] = {}
        for item in self.items:
            if item in selected:
                found.setdefault(file_of(item), []).append(self.as_test(item))
        for folder, report in self.unloaded.items():
            # A `conftest.py` in a folder fails every file in it.
            for file in self.files or [folder]:
                if Path(folder) in Path(file).parents or file == folder:
                    found[file] = report  # type: ignore
        self.use((file, found.get(file, [])) for file in self.files or list(found))

    def as_test(self, item: pytest.Item) -> Test:
        name, bracket, parameters = item.nodeid.partition("::")[2].partition("[")
        function = getattr(item, "function", None)

        def run() -> Report:
            self.problems, self.has_passed, self.has_failed = [], False, False
            # Drawing a traceback takes longer than most tests, and nobody sees it.
            vars(item).update(dict.fromkeys(["repr_failure", "_repr_failure_py"], no_traceback))
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            if self.problems:
                return self.problems[0].labelled(bracket + parameters).scored_by(function)
            if self.has_failed:
                return Report("failed", "pytest reports a failure")
            return (Report("passed") if self.has_passed else not_found()).scored_by(function)

        return Test(file_of(item), name.replace("::", "."), function, run)


def no_traceback(*args: object, **options: object) -> str:
    return ""


def load(files: list[str] | None, use: Callable[[Files], None]) -> None:
    """With no files it finds them."""
    config = next((it for it in CONFIG_FILES if it in JOB.jury_files), os.devnull)
    args = [
        *["-c", os.path.join(JOB.root, config)],
        *[f"--rootdir={JOB.root}", f"--confcutdir={JOB.root}"],
        # The tests' assertions were rewritten when they were compiled.
        *["--assert=plain", "--import-mode=append", "--capture=no", "--tb=no"],
        # With `randomly`, a mark would depend on the clock.
        *["-p", "no:cacheprovider", "-p", "no:randomly"],
        *[os.path.join(JOB.root, file) for file in files or [""]],
    ]
    # pytest's own lines go here, and what the tests print does not.
    sys.stdout = sys.stderr = printed = io.StringIO()
    status = pytest.main(args, plugins=[Plugin(files, use)])
    said = printed.getvalue()[-1000:]
    report = Report("error", f"pytest ended with status {int(status)} before any test: {said}")
    use((file, report) for file in files or [config])


def rewrite(tree: Any, source: bytes, path: str) -> None:
    rewrite_asserts(tree, source, path)
