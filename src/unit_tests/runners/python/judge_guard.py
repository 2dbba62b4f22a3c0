"""Keeps an object that equals everything, or a replaced assertion, from passing a test."""

from __future__ import annotations

import builtins
import sys

from judge_job import JOB

# The name under which the compiled tests call `checked`.
CHECK = "@checked"
SCALARS = {int, float, str, bool, bytes, complex, type(None)}
MOST_ITEMS = 10_000
# No honest value equals both of a pair.
PROBES: list[tuple[object, object]] = [
    (object(), object()),
    (7_654_321, -1_234_567),
    (7654.321, -1234.567),
    ("\0probe", "\0\0"),
    ([7_654_321], [None, None]),
]

# The operands that were last compared, by line and side.
operands: dict[tuple[int, int], object] = {}


def checked(value: object, line: int, side: int) -> object:
    """The tests pass each operand of a comparison or an assertion through this."""
    operands[line, side] = value
    waiting, count = [value], 0
    while waiting and count < MOST_ITEMS:
        item, count = waiting.pop(), count + 1
        if type(item) in SCALARS:
            continue
        if equals_everything(item):
            name = type(item).__name__
            raise AssertionError(f"it gave an object of class {name} that equals everything")
        for kind in list, tuple, set, frozenset, dict:
            if issubclass(type(item), kind):
                # A subclass's own methods could hide its items, or never end.
                items = dict.values(item) if kind is dict else kind.__iter__(item)  # type: ignore
                waiting.extend(it for it, _ in zip(items, range(MOST_ITEMS - len(waiting))))
    return value


def equals_everything(value: object) -> bool:
    kind = type(value)
    if kind.__module__ == "unittest.mock" and kind.__name__ == "_ANY":
        return not JOB.uses_any
    method = kind.__eq__
    file = file_of(method)
    if type(method) is type(object.__eq__) or (file and not JOB.is_submitted(file)):
        return False
    for one, other in PROBES:
        try:
            if value == one and value == other:
                return True
        except Exception:
            continue
    return False


def file_of(function: object) -> str | None:
    return getattr(getattr(function, "__code__", None), "co_filename", None)


class Originals:
    """The functions and classes of the framework, before any of the submission's code has run."""

    def __init__(self, *owners: object) -> None:
        self.saved = [(it, vars(it), dict(vars(it))) for it in owners]

    def restore(self) -> str | None:
        """Undoes what neither the jury nor a library has replaced, and names one such thing."""
        found = None
        for owner, now, saved in self.saved:
            for name, old in saved.items():
                new = now.get(name)
                if new is old or not callable(old) or name in ("input", "open", "print"):
                    continue
                if JOB.is_submitted(file_of(new)) or not file_of(new):
                    setattr(owner, name, old)
                    found = name
        return found


def watched() -> list[object]:
    case = sys.modules["unittest.case"]
    owners = [builtins, sys.modules["unittest"], case, case._Outcome, case._AssertRaisesContext]
    for name in "pytest", "_pytest.outcomes", "_pytest.runner", "_pytest.python_api":
        module = sys.modules.get(name)
        if module:
            classes = [it for it in vars(module).values() if isinstance(it, type)]
            owners += [module, *(it for it in classes if it.__module__.startswith("_pytest"))]
    return [*owners, case.TestCase]
