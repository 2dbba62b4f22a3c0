"""Finds the names in the jury's modules that no submission could give a meaning."""

from __future__ import annotations

import ast
import builtins
import os
import unittest

from judge_job import JOB

# With these, a module can get names that its source does not show.
DYNAMIC = {"exec", "globals", "locals", "vars", "setattr", "builtins", "__builtins__", "__dict__"}


def words_of(node: ast.AST) -> list[str]:
    values = [value for _, value in ast.iter_fields(node)]
    values += getattr(node, "names", [])
    return [it.partition(".")[0] for it in values if isinstance(it, str)]


def is_use(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load) or isinstance(node, ast.Constant)


def typos(files: list[str]) -> set[tuple[str, int, str]]:
    """Each with its file and line. No submission is present, so none can add to them."""
    nodes: dict[str, list[ast.AST]] = {}
    for file in files:
        with open(os.path.join(os.path.dirname(JOB.folder), file), "rb") as opened:
            nodes[file] = list(ast.walk(ast.parse(opened.read(), file)))
    every = [it for own in nodes.values() for it in own]
    code = [it for it in every if not isinstance(it, ast.Constant)]
    if any(DYNAMIC.intersection(words_of(it)) for it in code):
        return set()
    members = {word for it in every if not is_use(it) for word in words_of(it)}
    members.update(dir(unittest.TestCase))
    found: set[tuple[str, int, str]] = set()
    for file, own in nodes.items():
        bound = {word for it in own if not is_use(it) for word in words_of(it)}
        bound.update(dir(builtins), ["__file__", "__class__", "__path__"])
        for node in own:
            # An import with a star may be meant to bring any name.
            if isinstance(node, ast.Name) and node.id not in bound and "*" not in bound:
                found.add((file, node.lineno, node.id))
            elif isinstance(node, ast.FunctionDef) and node.name.startswith(("test", "setUp")):
                found.update((file, *it) for it in own_members(node) if it[1] not in members)
    return found


def own_members(test: ast.FunctionDef) -> list[tuple[int, str]]:
    """A class inside a test has another `self`, which may inherit from the submission."""
    nodes = list(ast.walk(test))
    if any(isinstance(it, ast.ClassDef) for it in nodes):
        return []
    uses = [it for it in nodes if isinstance(it, ast.Attribute)]
    return [(it.lineno, it.attr) for it in uses if getattr(it.value, "id", "") == "self"]
