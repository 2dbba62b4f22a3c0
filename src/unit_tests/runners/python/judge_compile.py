"""Compiles the jury's modules once, with a check of each value that they compare."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable
from types import CodeType
from typing import Any

from judge_guard import CHECK, FORGET
from judge_job import JOB

EQUALITY = re.compile(r"assert(?!Not)\w*Equals?|assertIs")
EXPECTED = re.compile(r"expect|want|approx", re.IGNORECASE)


def method_of(node: ast.AST) -> str:
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return node.func.attr if is_method else ""  # type: ignore


def forget_operands(tree: ast.AST, lines: set[int]) -> None:
    """A value kept for a message must not outlive its assertion: a test may count on that."""
    for node in ast.walk(tree):
        for block in [getattr(node, it, None) for it in ("body", "orelse", "finalbody")]:
            for index, it in reversed(list(enumerate(block))) if isinstance(block, list) else []:
                if isinstance(it, (ast.Assert, ast.Expr)) and it.lineno in lines:
                    call = ast.Expr(ast.Call(ast.Name(FORGET, ast.Load()), [], []))
                    ast.fix_missing_locations(ast.copy_location(call, it))
                    block.insert(index + 1, call)  # type: ignore


class Checks(ast.NodeTransformer):
    def __init__(self, lines: set[int]) -> None:
        self.lines = lines

    def checked(self, operands: list[ast.expr], line: int) -> list[ast.expr]:
        def call(operand: ast.expr, side: int) -> ast.expr:
            args = [operand, ast.Constant(line if line in self.lines else 0), ast.Constant(side)]
            made = ast.Call(ast.Name(CHECK, ast.Load()), args, [])
            for node in made, made.func, *args[1:]:
                ast.copy_location(node, operand)
            return made

        is_plain = [not isinstance(it, ast.Starred) for it in operands]
        return [call(it, side) if is_plain[side] else it for side, it in enumerate(operands)]

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        # pytest's rewriting adds these, to tell a variable from a function.
        if method_of(node.comparators[0]) == "locals":
            return node
        node.left, *node.comparators = self.checked([node.left, *node.comparators], node.lineno)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if method_of(node).startswith("assert"):
            node.args = self.checked(node.args, node.lineno)
        return node


def sides_of(node: ast.AST) -> tuple[list[ast.expr], bool]:
    """The two values that a statement asserts to be equal, and whether it has a message."""
    if isinstance(node, ast.Assert) and isinstance(node.test, ast.Compare):
        if [type(it) for it in node.test.ops] in ([ast.Eq], [ast.Is]):
            return [node.test.left, *node.test.comparators], node.msg is not None
    elif isinstance(node, ast.Call) and EQUALITY.fullmatch(method_of(node)):
        return node.args[:2], len(node.args) > 2 or bool(node.keywords)
    return [], False


def likeness_to_expected(node: ast.expr) -> int:
    called = node.func if isinstance(node, ast.Call) else node
    if isinstance(called, (ast.Name, ast.Attribute)) and EXPECTED.search(ast.unparse(called)):
        return 3
    kinds = {type(it) for it in ast.walk(node)}
    return 0 if ast.Call in kinds else 1 if ast.Name in kinds else 2


def last_value(node: ast.expr, function: ast.AST) -> ast.expr:
    """What a variable was last set to above, where that is a call."""
    values = [
        it.value
        for it in ast.walk(function)
        if isinstance(it, ast.Assign)
        and isinstance(node, ast.Name)
        and [ast.unparse(target) for target in it.targets] == [node.id]
        and it.lineno <= node.lineno
    ]
    is_result = len(values) == 1 and isinstance(values[0], ast.Call)
    return values[0] if is_result and likeness_to_expected(node) < 3 else node


def comparisons_in(tree: ast.AST) -> dict[int, Any]:
    """By line, what `judge_report.compared` says of an assertion that fails."""
    found = {}
    for function in ast.walk(tree):
        is_function = isinstance(function, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        for node in ast.walk(function) if is_function else []:
            sides, has_message = sides_of(node)
            if len(sides) != 2 or not isinstance(node, (ast.Assert, ast.Call)):
                continue
            sides = [last_value(it, function) for it in sides]
            left, right = map(likeness_to_expected, sides)
            expected = None if left == right else int(right > left)
            call = sides[0 if expected is None else 1 - expected]
            names = [it.id for it in ast.walk(call) if isinstance(it, ast.Name) and it is not call]
            lines = list(range(node.lineno, (node.end_lineno or node.lineno) + 1))
            sources = [ast.unparse(it) for it in sides]
            entry = (lines, sources, expected, list(dict.fromkeys(names)), has_message)
            found.update(dict.fromkeys(lines, entry))
    return found


def imports_in(tree: ast.AST) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(it.name for it in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            names.add(node.module)
    return names


class Compiled:
    def __init__(self, files: list[str], rewrite: Callable[[ast.AST, bytes, str], None]) -> None:
        self.codes: dict[str, CodeType] = {}
        self.comparisons: dict[tuple[str, int], Any] = {}
        self.imports: set[str] = set()
        self.uses_any = self.uses_mocks = False
        for file in files:
            with open(os.path.join(os.path.dirname(JOB.folder), file), "rb") as opened:
                source = opened.read()
            tree = ast.parse(source, file)
            comparisons = comparisons_in(tree)
            self.comparisons.update({(file, at): it for at, it in comparisons.items()})
            self.uses_mocks |= b"mock" in source.lower()
            self.imports |= imports_in(tree)
            self.uses_any |= any(
                "ANY" in (getattr(it, "id", ""), getattr(it, "attr", "")) for it in ast.walk(tree)
            )
            forget_operands(tree, set(comparisons))
            rewrite(tree, source, file)
            tree = Checks(set(comparisons)).visit(tree)
            self.codes[file] = compile(tree, file, "exec", dont_inherit=True)
