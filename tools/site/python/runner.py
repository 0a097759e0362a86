"""Runs one cell of a chapter in a reader's browser, after the earlier cells that it needs.

Every run starts with no names. So a result depends only on the code that is on the page, and not on
what was run before, or in which order.
"""

import ast
import io
import json
import linecache
import symtable
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace
from typing import Any

from fairlearnbook.exercises.steps import FalseClaim

MOST = 20_000  # characters that a cell may print
ABSENT = "This page has only numpy and sympy. For anything else, download the notebook."


@dataclass(frozen=True)
class Piece:
    """``given`` is the book's code, and ``code`` the reader's. ``place`` names it in a message."""

    given: str
    code: str
    place: str

    @property
    def changed(self) -> bool:
        return self.code != self.given

    @property
    def file(self) -> str:
        """Python's name for it. Two pieces may have one ``place``."""
        return f"<cell {id(self)}>"


class Screen(io.TextIOBase):
    """Passes on what is printed at once, since the cell may never end."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self.show, self.room = show, MOST

    def write(self, text: str) -> int:
        if self.room > 0:
            self.show(text[: self.room] + "\n… The rest is left out.\n" * (len(text) >= self.room))
        self.room -= len(text)
        return len(text)


def run(program: str, show: Callable[[str], None], tell: Callable[[str], None]) -> str:
    """Run the last of these pieces, given as JSON, and return its error, if any.

    ``show`` takes what it prints, and ``tell`` the place of each changed cell that it rests on.
    """
    *earlier, cell = (Piece(**piece) for piece in json.loads(program))
    cell = replace(cell, place="this cell")
    names: dict[str, Any] = {"__name__": "__main__"}
    sys.stdin = io.StringIO()  # there is nothing to read, and exit() closes it
    try:
        for piece in needed(earlier, cell):
            if piece.changed:
                tell(piece.place)
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                _prepare(piece, names)
        screen = Screen(show)
        with redirect_stdout(screen), redirect_stderr(screen), warnings.catch_warnings():
            _show(cell, names)
    except FalseClaim as claim:
        return str(claim)
    except BaseException as error:  # even exit() ends only the cell
        return _explained(error, {piece.file: piece.place for piece in [*earlier, cell]})
    return ""


def needed(earlier: list[Piece], cell: Piece) -> list[Piece]:
    """Those that set a name which this cell reads, or which one of those reads, in their order."""
    wanted, found = _names(cell.code)[0], []
    for piece in reversed(earlier):
        reads, sets = _names(piece.code)
        if wanted & (sets | _names(piece.given)[1]):
            wanted |= reads
            found.append(piece)
    return found[::-1]


def _names(code: str) -> tuple[set[str], set[str]]:
    """The shared names that the code may read, and those that it may set or change in place."""
    try:
        scopes, tree = [symtable.symtable(code, "", "exec")], ast.parse(code)
    except (SyntaxError, ValueError):  # running it will say so
        return set(), set()
    for scope in scopes:  # it grows as we go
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


def _statements(piece: Piece) -> list[ast.stmt]:
    lines = piece.code.splitlines(keepends=True)
    linecache.cache[piece.file] = (len(piece.code), None, lines, piece.file)
    return ast.parse(piece.code, piece.file).body


def _execute(statements: list[ast.stmt], piece: Piece, names: dict[str, Any]) -> None:
    exec(compile(ast.Module(statements, []), piece.file, "exec"), names)


def _prepare(piece: Piece, names: dict[str, Any]) -> None:
    """An earlier cell is run for its names, so a check that fails there stops nothing."""
    # Where the book's own cell needs pandas, its names stay unset.
    with suppress(*[] if piece.changed else [ModuleNotFoundError]):
        for statement in _statements(piece):
            with suppress(FalseClaim):
                _execute([statement], piece, names)


def _show(piece: Piece, names: dict[str, Any]) -> None:
    """As in a notebook, the value of a last line is shown."""
    match _statements(piece):
        case [*statements, ast.Expr(last)]:
            _execute(statements, piece, names)
            value = eval(compile(ast.Expression(last), piece.file, "eval"), names)
            if value is not None:
                print(repr(value))
        case statements:
            _execute(statements, piece, names)


def _explained(error: BaseException, places: dict[str, str]) -> str:
    """The error, under the last line of the chapter's code that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in places]
    where = [f"In line {f.lineno} of {places[f.filename]}:\n    {f.line}" for f in frames[-1:]]
    *marked, message = traceback.format_exception_only(error)
    if isinstance(error, SyntaxError) and error.filename in places:
        where = [f"In line {error.lineno} of {places[error.filename]}:", *marked[1:]]
    absent = [ABSENT] * isinstance(error, ModuleNotFoundError)
    return "\n".join(line.rstrip() for line in [*where, f"✗ {message}", *absent])
