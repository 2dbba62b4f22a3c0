"""Lets tests import the submission, without letting it stand in for an installed module."""

from __future__ import annotations

import _ast
import _imp
import builtins
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

from judge_guard import CHECK, FORGET, Originals, checked, framework, hide_hooks, operands
from judge_job import JOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType, ModuleType


class ProgramFirst:
    """The program's folder is last on the path. It comes first for the modules that the problem
    asks for, and for the submission's own imports."""

    def __init__(self) -> None:
        self.jury_modules = {it.split("/")[0].removesuffix(".py") for it in JOB.jury_files}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if path is not None:
            return None
        is_expected = name in JOB.modules
        if not (is_expected or name in self.jury_modules or JOB.is_submitted(importing_file())):
            return None
        spec = PathFinder.find_spec(name, [JOB.root])
        if spec is None and is_expected:
            return self.missing(name)
        # A folder of data is no package, unless the problem says so.
        is_module = spec is not None and spec.origin is not None
        return spec if is_module or is_expected else None

    def missing(self, name: str) -> ModuleSpec:
        raise ModuleNotFoundError(f"{name}.py was not handed in", name=name)


def importing_file() -> str | None:
    frame: FrameType | None = sys._getframe(2)
    while frame and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    return frame.f_code.co_filename if frame else None


def is_handed_in(module: str) -> bool:
    path = os.path.join(JOB.root, module)
    return os.path.isfile(path + ".py") or os.path.isfile(os.path.join(path, "__init__.py"))


def use_program_folder(finder: ProgramFirst) -> None:
    JOB.modules.update(filter(is_handed_in, JOB.namesakes))
    sys.path[:] = [*(it for it in sys.path if it != JOB.folder), JOB.root]
    sys.meta_path.insert(0, finder)
    for name in [it for it in sys.modules if it.startswith("judge_")]:
        del sys.modules[name]
    sys.argv[1:] = []


def forget_namesakes() -> None:
    """The framework may have loaded a library module with the name of one that is to be tested."""
    for name in JOB.modules:
        if not JOB.is_submitted(getattr(sys.modules.get(name), "__file__", None)):
            sys.modules.pop(name, None)


def use_compiled_tests() -> None:
    """The files of tests are empty. Their code comes from the list."""
    read = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        code = JOB.codes.get(JOB.relative(loader.path))
        if code is None:
            return read(loader, fullname)
        _imp._fix_co_filename(code, loader.path)  # type: ignore
        return code

    SourceFileLoader.get_code = get_code  # type: ignore
    vars(builtins).update({CHECK: checked, FORGET: operands.clear})


def guard_imports() -> None:
    """What importing the submission does to the framework is undone before the tests use it."""
    execute, owners = SourceFileLoader.exec_module, framework()

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        if not JOB.is_submitted(loader.path):
            return execute(loader, module)
        originals = Originals(owners)
        try:
            execute(loader, module)
        finally:
            originals.restore()
            hide_hooks(vars(module))

    SourceFileLoader.exec_module = exec_module  # type: ignore


def libraries() -> set[str]:
    """The modules from outside the program that the tests and the submission name in imports."""
    names = set(JOB.libraries)
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and JOB.is_submitted(file):
            with open(file, "rb") as source:
                waiting = [compile(source.read(), file, "exec", _ast.PyCF_ONLY_AST)]
            for node in waiting:
                if isinstance(node, _ast.Import):
                    names.update(it.name for it in node.names)
                elif isinstance(node, _ast.ImportFrom) and node.module and node.level == 0:
                    names.add(node.module)
                for block in "body", "orelse", "finalbody", "handlers", "cases":
                    waiting += getattr(node, block, [])
    return {it for it in names if not is_in_program(it.partition(".")[0])}


def is_in_program(module: str) -> bool:
    if module in sys.modules:
        paths = getattr(sys.modules[module], "__path__", [])
        return any(map(JOB.relative, [getattr(sys.modules[module], "__file__", None), *paths]))
    return is_handed_in(module) or os.path.isdir(os.path.join(JOB.root, module))


def import_all(names: set[str]) -> None:
    """So no test pays for a library that a function imports."""
    for name in sorted(names - sys.modules.keys()):
        try:
            __import__(name)
        except Exception:
            continue
