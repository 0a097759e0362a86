"""What a slide may take from the chapters. Each is found by its tag, and comes as HTML."""

import json
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from fairlearnbook._chapters.conventions import Cell, printed, slide_formulas, slide_names
from fairlearnbook._chapters.files import read
from fairlearnbook.exercises.keys import KEYS
from fairlearnbook.exercises.marking import Value
from fairlearnbook.explorers import bundle

from .questions import answer_form
from .slides_maths import as_lines

Part = TypeVar("Part")


class Parts:
    """Its public methods are the functions that a slide can call."""

    def __init__(self, notebooks: Iterable[Path], site: Path) -> None:
        cells = [(path.stem, cell) for path in notebooks for cell in read(path)["cells"]]
        self._formulas = [formula for _, cell in cells for formula in slide_formulas(cell)]
        self._cells = [(name, (stem, cell)) for stem, cell in cells for name in slide_names(cell)]
        self._site = site

    def formula(self, name: str) -> str:
        tex = as_lines(_the_one(self._formulas, name))
        kind = "math lines" if tex.startswith(r"\begin{aligned}") else "math"
        return rf'<div class="{kind}">\[{escape(tex)}\]</div>'

    def printed(self, name: str) -> str:
        text = printed(self._cell(name))
        if not text.strip():
            raise ValueError(f"the cell tagged slide:{name} prints nothing")
        return f"<pre>{escape(text.rstrip())}</pre>"

    def picture(self, name: str, *, caption: bool = False) -> str:
        """Its caption is its alt text."""
        if not (image := re.search(r'<img src="[^"]+" alt="([^"]+)"', self._html(name))):
            raise ValueError(f"the cell tagged slide:{name} shows no picture")
        return f"<figure>{image[0]}></figure>" + caption * f"<p>{image[1]}</p>"

    def table(self, name: str) -> str:
        if not (rows := re.search(r"<thead>.*</tbody>", self._html(name), flags=re.S)):
            raise ValueError(f"the cell tagged slide:{name} shows no table")
        return f"<table>{' '.join(rows[0].split())}</table>"

    def explorer(self, name: str, look: str = "", **menus: str) -> str:
        """The explorer as the static book recorded it.

        ``look`` holds classes of slides.css. ``menus`` gives the option with which a menu starts.
        """
        stem, cell = _the_one(self._cells, name)
        page = (self._site / "notebooks" / f"{stem}.html").read_text(encoding="utf-8")
        found = re.search(
            rf'id="explorer-{cell["id"]}">\s*<script.*?>(.*?)</script>', page, flags=re.S
        )
        if not found:
            raise ValueError(f"the cell tagged slide:{name} shows no explorer")
        state = json.loads(found[1])
        for menu, option in menus.items():
            _start_menu_at(state, menu, option)
        script = f'<script type="application/json">{bundle.literal(state)}</script>'
        return f'<div class="explorer mathjax_ignore {look}">{script}</div>'

    def answer_box(self, exercise: str) -> str:
        return answer_form(exercise, _number(exercise))

    def answer(self, exercise: str) -> str:
        """The numbers that the exercise accepts, to one decimal."""
        return ", ".join(f"{number:g}" for number in np.ravel(_number(exercise).right).round(1))

    def _html(self, name: str) -> str:
        bundles = [output.get("data", {}) for output in self._cell(name).get("outputs", [])]
        return "".join("".join(bundle.get("text/html", "")) for bundle in bundles)

    def _cell(self, name: str) -> Cell:
        return _the_one(self._cells, name)[1]


def _the_one(named: list[tuple[str, Part]], name: str) -> Part:
    if len(found := [part for each, part in named if each == name]) != 1:
        raise ValueError(f"it needs one slide:{name} in the notebooks, and there are {len(found)}")
    return found[0]


def _start_menu_at(state: dict[str, Any], menu: str, option: str) -> None:
    """Change a scene's state, so that it opens with this option and Reset returns to it."""
    if not state["spec"]["scene"]:
        raise ValueError("only an explorer that the browser draws can start with another option")
    controls: dict[str, Any] = {each["name"]: each for each in state["controls"]}
    control = controls.get(menu, {})
    if option not in control.get("labels", []):
        raise ValueError(f"the explorer has no menu {menu!r} with the option {option!r}")
    control["start"] = state["values"][menu] = control["labels"].index(option)


def _number(exercise: str) -> Value:
    if not isinstance(key := KEYS.get(exercise), Value):
        raise ValueError(f"no exercise named {exercise} has a number for its answer")
    return key
