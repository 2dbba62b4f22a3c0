"""Tells whether a test has left the tests and the submission exactly as it found them.

A copy of the process costs more than most tests, so one copy goes on while that holds. It must be
certain: whatever cannot be compared, such as a generator or a library with state, means a new copy.
"""

from __future__ import annotations

import gc
import sys
from operator import is_
from types import FunctionType, ModuleType

from judge_guard import SCALARS
from judge_job import JOB

MOST_OBJECTS = 20_000
# Py_TPFLAGS_HEAPTYPE. Other types cannot be changed.
MADE_AT_RUN_TIME = 1 << 9

# Using these changes nothing but their own attributes, which are compared.
STATELESS = """
    __future__ _pytest abc bisect builtins cmath collections contextlib copy dataclasses datetime
    enum fractions functools gradescope_utils heapq io itertools json math numbers operator pytest
    re statistics string sys textwrap time typing unittest
""".split()  # noqa: SIM905

# Types written in C, by name. The first never change. The garbage collector sees into the second.
CONSTANT = """
    NotImplementedType Pattern GenericAlias UnionType TypeVar _abc_data _tuplegetter code date
    datetime ellipsis getset_descriptor member_descriptor method_descriptor range timedelta
    wrapper_descriptor
""".split()  # noqa: SIM905
TRANSPARENT = """
    builtin_function_or_method cell classmethod defaultdict deque dict frozenset list mappingproxy
    method object partial property set staticmethod tuple
""".split()  # noqa: SIM905
# What unittest notes on a class of tests while it runs them.
NOTES = ["tearDown_exceptions", "_classSetupFailed"]
C_METHODS = (type(object.__init__), type(str.join), type(len))


def is_transparent(kind: type) -> bool:
    def is_in_c(base: type) -> bool:
        own = [it for it in vars(base).values() if isinstance(it, C_METHODS)]
        return any(getattr(it, "__objclass__", getattr(it, "__self__", 0)) is base for it in own)

    return all(
        it in SCALARS or it.__name__ in TRANSPARENT or not is_in_c(it) for it in kind.__mro__
    )


def own_modules(names: list[str]) -> list[ModuleType]:
    modules = [sys.modules[it] for it in names]
    return [it for it in modules if JOB.relative(getattr(it, "__dict__", {}).get("__file__"))]


def reachable(modules: list[ModuleType]) -> list[object] | None:
    """All that these modules hold and that can change. `None` if some of it cannot be compared."""
    # Tests may also load a file by its path, so all that is not a library's is looked into.
    libraries = {id(getattr(it, "__dict__", 0)) for it in sys.modules.values() if it not in modules}
    names = sys.modules.keys() - {it.__name__ for it in modules}
    found: dict[int, object] = {}
    kinds: set[type] = set()
    waiting: list[object] = [vars(it) for it in modules]
    while waiting:
        item = waiting.pop()
        kind = type(item)
        if kind in SCALARS or id(item) in found:
            continue
        if kind.__name__ in CONSTANT and kind.__module__ in names:
            continue
        if id(item) in libraries:
            found[id(item)] = item
        elif isinstance(item, ModuleType):
            if id(vars(item)) in libraries and item.__name__.split(".")[0] not in STATELESS:
                return None
            waiting.append(vars(item))
        elif isinstance(item, type):
            home = sys.modules[item.__module__] if item.__module__ in names else None
            is_librarys = getattr(home, "__dict__", {}).get(item.__name__) is item
            if item.__flags__ & MADE_AT_RUN_TIME and not is_librarys:
                found[id(item)] = item
                waiting += gc.get_referents(item)
        elif isinstance(item, FunctionType):
            found[id(item)] = item
            waiting += [item.__defaults__, item.__kwdefaults__, item.__closure__, vars(item)]
            waiting += [] if id(item.__globals__) in libraries else [item.__globals__]
        elif len(found) < MOST_OBJECTS and (kind in kinds or is_transparent(kind)):
            found[id(item)] = item
            kinds.add(kind)
            waiting += gc.get_referents(item)
        else:
            return None
    return list(found.values())


class State:
    def __init__(self, imports: set[str]) -> None:
        """`imports` are the libraries that the tests and the submission name."""
        self.objects: list[object] | None = None
        if sys.implementation.name == "cpython" and all(
            it.split(".")[0] in STATELESS for it in imports
        ):
            self.objects = reachable(own_modules(list(sys.modules)))
        if self.objects is not None:
            libraries = [vars(sys.modules[it]) for it in imports if it in sys.modules]
            self.objects += [*libraries, vars(sys), sys.path, sys.argv]
            classes = [it for it in self.objects if isinstance(it, type)]
            self.notes = [(it, name) for it in classes for name in NOTES if name not in vars(it)]
            self.dicts = [it for it in self.objects if isinstance(it, dict)]
            self.saved = self.contents()
        self.modules = dict(sys.modules)
        self.depth = sys.getrecursionlimit()

    def contents(self) -> list[object]:
        # The garbage collector leaves out keys that are text, and where one container ends.
        sizes = [len(it) for it in self.objects or [] if isinstance(it, (list, dict, set))]
        keys = [key for it in self.dicts for key in dict.keys(it)]
        return [sizes, *gc.get_referents(*self.objects or []), *keys]

    def is_unchanged(self) -> bool:
        if self.objects is None or self.depth != sys.getrecursionlimit():
            return False
        if sys.modules != self.modules:
            is_changed = not self.modules.items() <= sys.modules.items()
            if is_changed or own_modules(list(sys.modules.keys() - self.modules.keys())):
                return False
            self.modules = dict(sys.modules)
        for owner, name in self.notes:
            if name in vars(owner):
                delattr(owner, name)
        now, saved = self.contents(), self.saved
        return len(now) == len(saved) and now[0] == saved[0] and all(map(is_, now[1:], saved[1:]))
