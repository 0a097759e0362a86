"""Choosing a sheet's items, and writing it into an nbgrader course folder."""

import re
import secrets
import shutil
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from .._copies.notebooks import Refusal, as_bytes, create, source_folder
from . import chapters
from .alone import standing_alone, with_notation
from .items import Item, chapter_of
from .problems import POSERS, problem
from .sheet import points, sheet, worked_solutions

CONFIG = Path(__file__).with_name("nbgrader_config.txt")


def set_homework(
    folder: Path, name: str, choices: list[str], variant: str | None, own: Path | None
) -> None:
    """Write the sheet and its worked solutions. No file that is there is touched."""
    if not re.fullmatch(r"[^\W_][\w-]*", name):
        raise Refusal(f"The name {name!r} may hold only letters, digits, - and _, as hw1 does.")
    source, answers = folder / "source" / name, folder / "solutions" / f"{name}.ipynb"
    for path in (source, answers):
        if path.exists():
            raise Refusal(f"{path} is there already. Move it away, or choose another --name.")
    wanted = _parsed(choices)
    if variant is not None and not wanted.keys() & POSERS.keys():
        wanted |= {k: None for k in POSERS if chapter_of(k) in map(chapter_of, wanted)}
    variant = secrets.token_hex(4) if variant is None else variant
    items = [_worth(item, wanted[item.label]) for item in gather(list(wanted), variant, own)]
    files = {
        source / f"{name}.ipynb": as_bytes(sheet(name, items, variant)),
        answers: as_bytes(worked_solutions(name, items)),
        folder / "nbgrader_config.py": CONFIG.read_bytes(),
    }
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        create(path, content)

    print(*map(_line, items), sep="\n")
    print(f"{points(sum(item.points for item in items))} in all.")
    if wanted.keys() & POSERS.keys():
        print(f"The variant is {variant}. Keep it from the class.")
    print(f"Wrote {source / name}.ipynb, and its worked solutions in {answers}.")
    if find_spec("nbgrader") is None:
        print('Marking needs nbgrader. Install it with: python -m pip install "nbgrader>=0.9.5"')
    nbgrader = "nbgrader" if shutil.which("nbgrader") else f"{sys.executable} -m nbgrader"
    print(f"Next, in {folder}, run: {nbgrader} generate_assignment {name}")


def list_items(own: Path | None) -> None:
    labels = [*chapters.exercises_at(own or source_folder()), *([] if own else POSERS)]
    order = list(dict.fromkeys(map(chapter_of, labels)))
    labels.sort(key=lambda label: order.index(chapter_of(label)))
    print(*map(_line, gather(labels, "", own)), sep="\n")


def gather(labels: list[str], variant: str, own: Path | None = None) -> list[Item]:
    """The items with these labels. A teacher's exercise takes the place of one with its label."""
    book = chapters.exercises_at(source_folder())
    exercises = book | (chapters.exercises_at(own) if own else {})

    def item(label: str) -> Item:
        if label in POSERS:
            return problem(label, variant)
        if label not in exercises:
            near = [k for k in (*exercises, *POSERS) if chapter_of(k) == chapter_of(label)]
            advice = f"That chapter has {' '.join(near)}." if near else "See --list."
            raise Refusal(f"There is no exercise {label}. {advice}")
        found = chapters.as_item(exercises[label])
        is_the_books = label in book and found.statement == book[label].statement
        return standing_alone(found) if is_the_books else found

    return [with_notation(item(label)) for label in labels]


def _parsed(choices: list[str]) -> dict[str, float | None]:
    """Each label, as the book writes it, with the points that were asked for it."""
    wanted: dict[str, float | None] = {}
    for choice in " ".join(choices).replace(",", " ").split():
        found = re.fullmatch(r"0*([^.:]+)\.(\w+)(?::(\d*\.?\d+))?", choice)
        if not found or float(found[3] or 1) == 0:
            raise Refusal(f"{choice!r} is no exercise. Write 3.4, or 3.4:5 to give it 5 points.")
        label = f"{found[1].upper()}.{found[2].lower()}"
        if label in wanted:
            raise Refusal(f"Exercise {label} is named twice.")
        wanted[label] = float(found[3]) if found[3] else None
    if not wanted:
        raise Refusal("Name at least one exercise.")
    return wanted


def _worth(item: Item, total: float | None) -> Item:
    if total is None:
        return item
    parts = tuple(replace(part, points=part.points * total / item.points) for part in item.parts)
    return replace(item, parts=parts, written_points=item.written_points * total / item.points)


def _line(item: Item) -> str:
    marker = "marked by you" if item.written_points else "marks itself"
    return f"{item.label:>6}  {points(item.points):<10} {marker:<14} {item.title}"
