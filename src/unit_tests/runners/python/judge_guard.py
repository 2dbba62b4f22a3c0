"""Keeps an object that equals everything, or a replaced assertion, from passing a test."""

from __future__ import annotations

import builtins
import sys

from judge_job import JOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The names under which the compiled tests call `checked` and `operands.clear`.
CHECK, FORGET = "@checked", "@forget"
SCALARS = {int, float, str, bool, bytes, complex, type(None)}
# How many values are looked into for one test, so that the check takes none of its time.
MOST_ITEMS = 10_000
# How many are still looked into for each operand after that.
FEW_ITEMS = 8
HOOKS = ("pytestmark", "setUpModule", "setup_module", "setup_function")
# No honest value equals both of a pair.
PROBES: list[tuple[object, object]] = [
    (object(), object()),
    (7_654_321, -1_234_567),
    (7654.321, -1234.567),
]

# Those of the assertion that is being made, by line and side.
operands: dict[tuple[int, int], object] = {}
room = MOST_ITEMS


def begin_test() -> None:
    global room
    room = MOST_ITEMS
    operands.clear()


def checked(value: object, line: int, side: int) -> object:
    """The tests pass each operand of a comparison or an assertion through this. The line is 0 where
    no message needs the value."""
    global room
    if line:
        operands[line, side] = value
    waiting, room = [] if type(value) in SCALARS else [value], max(room, FEW_ITEMS)
    while waiting and room > 0:
        item, room = waiting.pop(), room - 1
        if type(item) in SCALARS:
            continue
        if equals_everything(item):
            name = type(item).__name__
            raise AssertionError(f"it gave an object of class {name} that equals everything")
        for kind in list, tuple, set, frozenset, dict:
            if issubclass(type(item), kind):
                # A subclass's own methods could hide its items, or never end.
                items = dict.values(item) if kind is dict else kind.__iter__(item)  # type: ignore
                waiting.extend(it for it, _ in zip(items, range(room // 2 - len(waiting))))
    return value


def equals_everything(value: object) -> bool:
    kind = type(value)
    if type(kind.__eq__) is type(object.__eq__):
        return False
    if kind.__module__ == "unittest.mock":
        # Asking one of the jury's mocks would show among its calls.
        is_suspect = not (JOB.uses_any if kind.__name__ == "_ANY" else JOB.uses_mocks)
    else:
        home = getattr(sys.modules.get(kind.__module__), "__file__", None)
        is_suspect = not home or any(map(JOB.is_submitted, [home, file_of(kind.__eq__)]))
    for pair in PROBES if is_suspect else []:
        try:
            # `==` may also build an expression, which is no answer.
            answers = (value == other for other in pair)
            if all((it is value or type(it).__module__ == "builtins") and it for it in answers):
                return True
        except Exception:
            continue
    return False


def file_of(function: object) -> str | None:
    return getattr(getattr(function, "__code__", None), "co_filename", None)


class Originals:
    """What some modules and classes hold, before the submission's code gets to change it."""

    def __init__(self, owners: list[object]) -> None:
        self.saved = [(it, vars(it), dict(vars(it))) for it in owners]

    def restore(self) -> str | None:
        """Undoes what the jury has not replaced itself, and names one such thing."""
        found = None
        for owner, now, saved in self.saved:
            for name, new in list(now.items()):
                old = saved.get(name)
                if new is old or name in ("input", "open", "print") or JOB.is_jurys(file_of(new)):
                    continue
                if callable(old):
                    setattr(owner, name, old)
                    found = name
                elif name not in saved and isinstance(owner, type) and callable(new):
                    delattr(owner, name)
                    found = name
        return found


def framework() -> list[object]:
    case = sys.modules["unittest.case"]
    owners = [builtins, sys.modules["unittest"], case, case._Outcome, case._AssertRaisesContext]
    for name in "pytest", "_pytest.outcomes", "_pytest.runner", "_pytest.python_api":
        module = sys.modules.get(name)
        if module:
            classes = [it for it in vars(module).values() if isinstance(it, type)]
            owners += [module, *(it for it in classes if it.__module__.startswith("_pytest"))]
    return [*owners, case.TestCase]


def hide_hooks(names: dict[str, Any]) -> None:
    """Keeps what a framework would obey out of a file of tests that imports with a star."""

    def is_hook(name: str, value: object) -> bool:
        if name in ("unittest", "pytest"):
            return value is not sys.modules.get(name)
        if name == "TestCase":
            return isinstance(value, type) and sys.modules["unittest"].TestCase in value.__mro__[1:]
        is_fixture = type(value).__name__ == "FixtureFunctionDefinition" or (
            type(value) is type(file_of) and hasattr(value, "_pytestfixturefunction")
        )
        return is_fixture or name in HOOKS or name.startswith("pytest_")

    hooks = {name for name, value in names.items() if is_hook(name, value)}
    if hooks:
        public = names.get("__all__", [it for it in names if not it.startswith("_")])
        names["__all__"] = [it for it in public if it not in hooks]
