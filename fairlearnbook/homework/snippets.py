"""Taking an exercise's code apart: its checks, and the lines of the first cell that it needs."""

import ast
import builtins

from ..exercises.borrowing import names_in


def split_checks(code: str) -> tuple[str, list[tuple[ast.expr, ast.expr]]]:
    """The code without ``check`` and its import, and each call's key and answer."""
    lines, checks = code.splitlines(), []
    for statement in reversed(ast.parse(code).body):
        match statement:
            case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [key, answer])):
                checks.append((key, answer))
            case ast.ImportFrom("fairlearnbook.exercises"):
                pass
            case _:
                continue
        del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip(), checks[::-1]


def without_magics(code: str) -> str:
    return "\n".join(line for line in code.splitlines() if not line.startswith(("%", "!")))


def names_set(code: str) -> set[str]:
    return {name for statement in ast.parse(code).body for name in names_in(statement)[1]}


def names_needed(code: str) -> set[str]:
    """The names that this code reads and never sets."""
    read = {name for statement in ast.parse(code).body for name in names_in(statement)[0]}
    return read - names_set(code) - set(vars(builtins))


def needed_lines(first_cell: str, needed: set[str]) -> str:
    """Those statements of a notebook's first cell that lead to these names."""
    needed, modules, kept = set(needed), _imported(first_cell), []
    for statement in reversed(ast.parse(first_cell).body):
        read, rebound, changed = names_in(statement)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            used = [a for a in statement.names if (a.asname or a.name.split(".")[0]) in needed]
            statement.names = used or statement.names
        if (rebound | changed | (_called_on(statement) - modules)) & needed:
            kept.append(ast.unparse(statement))
            needed |= read
    return "\n".join(reversed(kept))


def _called_on(statement: ast.stmt) -> set[str]:
    """The name that a statement such as model.fit(X, y) may change."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
    return set()


def _imported(code: str) -> set[str]:
    imports = [s for s in ast.parse(code).body if isinstance(s, ast.Import | ast.ImportFrom)]
    return {name for statement in imports for name in names_in(statement)[1]}
