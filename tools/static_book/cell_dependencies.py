"""Which earlier cells a cell depends on, according to the global names that each reads and sets.

This module also runs in the reader's browser, so it imports only the standard library.
"""

import ast
import symtable
from collections.abc import Sequence


def dependencies(code: str, earlier: Sequence[tuple[str, str]]) -> list[int]:
    """The indices, in increasing order, of the earlier cells that must run before ``code``.

    These cells set a name that ``code`` reads, directly or through another such cell. Each earlier
    cell is a pair of the book's code and its current code. A name that the book's code sets still
    counts, so that a syntax error in the current code is reported instead of a missing name.
    """
    wanted, _ = _global_names(code)
    indices = []
    for index, (given, current) in reversed(list(enumerate(earlier))):
        reads, sets = _global_names(current)
        _, given_sets = _global_names(given)
        if wanted & (sets | given_sets):
            wanted |= reads
            indices.append(index)
    return indices[::-1]


def _global_names(code: str) -> tuple[set[str], set[str]]:
    """The global names that the code may read, and those that it may set or change in place."""
    try:
        scopes = [symtable.symtable(code, "", "exec")]
        tree = ast.parse(code)
    except (SyntaxError, ValueError):  # running the code will report this
        return set(), set()
    for scope in scopes:  # the list grows to include the nested scopes
        scopes += scope.get_children()
    shared = [symbol for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()]
    sets = {s.get_name() for s in shared if s.is_assigned() or s.is_imported()}
    reads = {symbol.get_name() for symbol in shared if symbol.is_referenced()}
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(ast.Name(name)):
                reads.add(name)
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                sets.add(name)
    return reads, sets
