"""What the judge asks for, and the records that answer it. `records.rs` describes both."""

from __future__ import annotations

import os
import sys

# `typing` would take a tenth of the time that it takes to start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


class Job:
    def read(self, records: list[list[str]], data: dict[str, Any]) -> None:
        def fields(kind: str) -> list[list[str]]:
            return [record[1:] for record in records if record[0] == kind]

        def values(kind: str) -> list[str]:
            return [it[0] for it in fields(kind)]

        self.folder = os.path.dirname(os.path.abspath(sys.argv[0]))
        self.flags = values("flag")
        # In the working folder's copy of the program, a file can be written beside a module.
        self.root = os.getcwd() if "copied" in self.flags else os.path.dirname(self.folder)
        self.framework = values("framework")[0]
        self.jury_files = set(values("jury"))
        # The top-level modules that the submission is meant to supply.
        self.modules = set(values("module"))
        self.tests = fields("T")
        self.codes: dict[str, CodeType] = data.get("codes", {})
        self.comparisons: dict[tuple[str, int], Any] = data.get("comparisons", {})
        # The installed modules that the tests import, where the submission's may be meant.
        self.namesakes: list[str] = data.get("namesakes", [])
        # All that the tests import.
        self.libraries: list[str] = data.get("libraries", [])
        self.needs_namesake: bool = data.get("needs_namesake", False)
        # No reference has shown that the tests can be passed.
        self.is_unproven: bool = data.get("is_unproven", False)
        self.typos: set[tuple[str, int, str]] = data.get("typos", set())
        self.uses_any: bool = data.get("uses_any", True)
        self.uses_mocks: bool = data.get("uses_mocks", True)
        self._marker = values("J")[0]
        # A test may close, replace or mock the usual ways out.
        self._output, self._write, self._exit = os.dup(1), os.write, os._exit
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(1, 2)

    def emit(self, kind: str, *fields: object) -> None:
        texts = [str(it).replace("\x1f", " ").replace("\x1e", " ") for it in fields]
        record = self._marker + "\x1f".join([kind, *texts]) + "\x1e"
        rest = record.encode("utf-8", "backslashreplace")
        while rest:
            rest = rest[self._write(self._output, rest) :]

    def exit(self, code: int = 0) -> None:
        """Threads and exit handlers that the submission left behind are no part of a test."""
        self._exit(code)

    def relative(self, path: str | None) -> str:
        """Empty for the runner, and for whatever lies outside the program."""
        path = path or ""
        is_inside = path.startswith(self.root + os.sep) and not path.startswith(self.folder)
        return os.path.normpath(path[len(self.root) + 1 :]) if is_inside else ""

    def is_jurys(self, path: str | None) -> bool:
        return self.relative(path) in self.jury_files

    def is_submitted(self, path: str | None) -> bool:
        return bool(self.relative(path)) and not self.is_jurys(path)


JOB = Job()
