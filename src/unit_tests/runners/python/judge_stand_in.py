"""Stands in for the submission's modules, so that tests can be listed without a reference."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, FunctionType, ModuleType

from judge_imports import ProgramFirst, importing_file
from judge_job import JOB


class NeedsReference(BaseException):
    """It is no `Exception`, so that the tests do not catch it."""


class Unknown:
    """A value of the submission's. It can be passed around, but nothing can depend on it."""

    uses = 0

    def __init__(self, name: str) -> None:
        Unknown.uses += 1
        vars(self)["_name"] = name

    def _derived(self, *args: object, **options: object) -> Unknown:
        return Unknown(vars(self)["_name"])

    def _refuse(self, *args: object) -> None:
        Unknown.uses += 1
        name = vars(self)["_name"]
        raise NeedsReference(f"they depend on {name}: add a reference, or install its package")

    def __getattr__(self, name: str) -> Unknown:
        # The frameworks ask every object for their own marks.
        if name.startswith(("__", "pytest", "_pytest")):
            raise AttributeError(name)
        return self._derived()

    def __call__(self, *args: object, **options: object) -> Unknown:
        if any(isinstance(it, FunctionType) and it.__name__.startswith("test") for it in args):
            self._refuse()
        return self._derived()

    def __eq__(self, other: object) -> bool:
        if JOB.is_jurys(sys._getframe(1).f_code.co_filename):
            self._refuse()
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()


for operation in "add sub mul truediv floordiv mod pow and or xor matmul".split():  # noqa: SIM905
    setattr(Unknown, f"__{operation}__", Unknown._derived)
    setattr(Unknown, f"__r{operation}__", Unknown._derived)
for operation in "getitem setitem neg enter exit".split():  # noqa: SIM905
    setattr(Unknown, f"__{operation}__", Unknown._derived)
for operation in "bool iter len contains index float lt le gt ge".split():  # noqa: SIM905
    setattr(Unknown, f"__{operation}__", Unknown._refuse)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


class UnknownModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        frame = sys._getframe(1)
        if name == "__all__" and JOB.is_jurys(frame.f_code.co_filename):
            # An import with a star gives whatever names the file may lack.
            taken = {*frame.f_globals, *vars(builtins)}
            return [it for it in set(names_in(frame.f_code)) - taken if not it.startswith("_")]
        if name.startswith("__"):
            raise AttributeError(name)
        return Unknown(f"{self.__name__}.{name}")


class StandIn(ProgramFirst):
    """First on `sys.meta_path`, it supplies the modules that are to be handed in."""

    def missing(self, name: str) -> ModuleSpec:
        return ModuleSpec(name, self, is_package=True)  # type: ignore

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return UnknownModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        Unknown.uses += 1


class LastResort(StandIn):
    """Last on `sys.meta_path`, it supplies whatever else the tests import in vain."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        folders = list(path) if isinstance(path, Sequence) else []
        is_in_program = all(JOB.relative(it) for it in folders)
        return self.missing(name) if is_in_program and JOB.is_jurys(importing_file()) else None
