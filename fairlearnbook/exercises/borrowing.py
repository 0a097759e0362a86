"""Whether an answer comes from this package. It catches the easy way out, and is no sandbox."""

import ast
import sys
from collections.abc import Iterable, Iterator
from symtable import SymbolTable, symtable
from types import FrameType
from typing import Any

PACKAGE = __name__.partition(".")[0]


def borrowed_names(cells: Iterable[str]) -> set[str]:
    """The names that hold something from this package after these cells have run, in order.

    That spreads from an import to whatever is computed from it, and ends when a name is set anew.
    """
    borrowed: set[str] = set()
    for statement in _statements(cells):
        read, rebound, changed = names_in(statement)
        if _imports_package(statement) or read & borrowed:
            borrowed |= rebound | changed
        else:
            borrowed -= rebound
    return borrowed


def names_in(statement: ast.stmt) -> tuple[set[str], set[str], set[str]]:
    """The global names that a statement reads, those that it sets, and those it changes in part."""
    table = symtable(ast.unparse(statement), "cell", "exec")
    rebound = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    targets = [
        node
        for node in ([] if isinstance(statement, ast.FunctionDef) else ast.walk(statement))
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)
    ]
    changed = {node.value.id for node in targets if isinstance(node.value, ast.Name)}
    updated = rebound if isinstance(statement, ast.AugAssign) else set()
    return set(_globals_read(table)) | updated, rebound, changed


def _statements(cells: Iterable[str]) -> Iterator[ast.stmt]:
    for cell in cells:
        try:
            symtable(cell, "cell", "exec")  # it finds more faults than parsing does
        except SyntaxError:  # so the cell did not run
            continue
        yield from ast.parse(cell).body


def _globals_read(table: SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or not table.is_optimized()):
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _globals_read(inner)


def _imports_package(statement: ast.stmt) -> bool:
    modules = [node.module or "" for node in ast.walk(statement) if type(node) is ast.ImportFrom]
    for node in ast.walk(statement):
        modules += [alias.name for alias in node.names] if type(node) is ast.Import else []
    return any(map(_is_ours, modules))


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == PACKAGE


def watched(answer: Any) -> tuple[Any, list[str]]:
    """The answer to mark, and a list that gathers the functions of this package that it calls."""
    calls: list[str] = []
    before = sys.getprofile()

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and _is_ours(str(frame.f_globals.get("__name__"))):
            calls.append(frame.f_code.co_name)

    def call(*arguments: Any) -> Any:
        sys.setprofile(note)
        try:
            return answer(*arguments)
        finally:
            sys.setprofile(before)

    return (call if callable(answer) else answer), calls
