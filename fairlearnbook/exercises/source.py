"""The library's own code in a notebook, to read beside the reader's version."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import fairlearnbook

from ..core import tolerances

#: A listing follows calls into the core, but not into these parts of it.
NOT_MATHEMATICS = ("fairlearnbook.core.checks", "fairlearnbook.core.messages")


@dataclass(frozen=True, repr=False)
class Listing:
    """Folded code, as {heading: code}."""

    folds: dict[str, str]

    def __repr__(self) -> str:
        return "\n".join(f"[{heading}]" for heading in self.folds)

    def _repr_markdown_(self) -> str:
        return "\n\n".join(
            f"<details>\n<summary>{heading}</summary>\n\n```python\n{code}\n```\n\n</details>"
            for heading, code in self.folds.items()
        )


def source_of(*functions: Any) -> Listing:
    """Show the source of the library's functions or classes, folded, as a cell's last line.

    A second fold holds the private helpers that do the mathematics, and their tolerances. The
    docstrings' arguments and examples are left out, since ``help`` shows those.

    Parameters
    ----------
    *functions : function or class
        What to show, such as ``fb.sdr``.

    Returns
    -------
    Listing
        It shows itself in a notebook.
    """
    if not functions or not all(map(_is_ours, functions)):
        raise ValueError(
            "source_of needs functions or classes of this book, with no brackets after their "
            "names, as in source_of(fb.sdr)."
        )
    folds = {f"The source of {f.__qualname__}, in {_file(f)}": _code(f) for f in functions}
    helpers = [f"# In {_file(helper)}\n{_code(helper)}" for helper in _helpers(functions)]
    if parts := helpers + _tolerances("\n".join([*folds.values(), *helpers])):
        folds["The helpers that it calls"] = "\n\n\n".join(parts)
    return Listing(folds)


def _tolerances(code: str) -> list[str]:
    """The definition of each tolerance that this code names, with the comment that explains it."""
    definitions = re.finditer(r"(?:#: .*\n)+(\w+) = .*", inspect.getsource(tolerances))
    return [found[0] for found in definitions if re.search(rf"\b{found[1]}\b", code)]


def _is_ours(thing: Any) -> bool:
    code = inspect.isfunction(thing) or inspect.isclass(thing)
    return code and thing.__module__.startswith("fairlearnbook.")


def _file(thing: Any) -> str:
    return str(thing.__module__).replace(".", "/") + ".py"


def _code(thing: Any) -> str:
    """The source, with each docstring cut off before its first section."""
    source = textwrap.dedent(inspect.getsource(thing))
    lines = source.splitlines()
    definitions = [
        n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef | ast.ClassDef)
    ]
    for node in sorted(definitions, key=lambda node: node.lineno, reverse=True):
        if ast.get_docstring(node):
            where = slice(node.body[0].lineno - 1, node.body[0].end_lineno)
            lines[where] = _introduction(lines[where])
    return "\n".join(lines)


def _introduction(docstring: list[str]) -> list[str]:
    """A docstring's lines, up to an underlined heading or the estimators' shared sections."""
    for i, (line, below) in enumerate(pairwise(docstring)):
        if below.strip().startswith("---") or line.strip() == "{parameters}":
            kept = docstring[: i - 1]  # an empty line comes before a section
            return [f'{kept[0]}"""'] if len(kept) == 1 else [*kept, docstring[-1]]
    return docstring


def _helpers(functions: tuple[Any, ...]) -> list[Any]:
    """What these call, and what that calls. Public names are left to their own chapters."""
    found = list(functions)
    for thing in found:  # it grows as we go
        for used in _used_by(thing):
            if _is_helper(used) and used not in found:
                found.append(used)
    return found[len(functions) :]


def _is_helper(thing: Any) -> bool:
    if not _is_ours(thing) or thing.__name__ in dir(fairlearnbook):
        return False
    return ".core." in thing.__module__ and thing.__module__ not in NOT_MATHEMATICS


def _used_by(thing: Any) -> Iterator[Any]:
    """What the code names, in order: directly, as ``module.name``, or as a table's entries."""
    known = vars(sys.modules[thing.__module__])
    nodes = [
        n for n in ast.walk(ast.parse(_code(thing))) if isinstance(n, ast.Name | ast.Attribute)
    ]
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(node, ast.Name):
            value = known.get(node.id)
            yield from value.values() if isinstance(value, dict) else [value]
        elif isinstance(node.value, ast.Name) and inspect.ismodule(known.get(node.value.id)):
            yield getattr(known[node.value.id], node.attr, None)
