"""The part of the form that says what to predict, whom to protect, and how."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...core.constraints import CONSTRAINTS
from ...explorers.controls import choice, criterion_menu, look
from ..analysis.report import part
from ..analysis.rows import FEWEST_IN_A_GROUP, SMALL_GROUPS
from ..analysis.run import classes
from ..analysis.wording import FIELDS, METHODS

LISTS = ("protected", "leave_out", "categories", "quantities")
EXAMPLE = {"target": "income", "protected": ("sex",), "leave_out": ("fnlwgt", "race")}
MOST_LINES = 15


class Questions:
    """``changed`` is called after every change of a field."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.menus: dict[str, Any] = {
            "target": choice(FIELDS["target"], []),
            "pos_label": choice(FIELDS["pos_label"], []),
            "criterion": criterion_menu(),
            "random_state": widgets.BoundedIntText(0, max=10**9, **look(FIELDS["random_state"])),
            "method": choice(FIELDS["equalise"], {label: key for key, label in METHODS.items()}),
            "constraint": choice(FIELDS["constraint"], CONSTRAINTS),
            "small_groups": choice(FIELDS["small_groups"], SMALL_GROUPS),
            "fewest": widgets.BoundedIntText(
                FEWEST_IN_A_GROUP, min=1, max=10**9, **look(FIELDS["fewest"])
            ),
            "combine": widgets.Checkbox(**look(FIELDS["combine"])),
        }
        self._lists = {name: _list(FIELDS[name]) for name in LISTS}
        self._chosen = {name: widgets.HTML() for name in LISTS}
        self.fields = self.menus | self._lists
        self._start = {name: field.value for name, field in self.fields.items()}
        self._table = pd.DataFrame()
        self.menus["target"].observe(lambda _: self._offer_classes(), "value")
        for field in self.fields.values():
            field.observe(lambda _: self._follow(), "value")
            field.observe(lambda _: changed(), "value")

    @property
    def lists(self) -> list[widgets.Widget]:
        """Each list, over a line that names what is chosen, which may be scrolled out of sight."""
        size = {"width": "196px", "margin": "4px 4px 0"}
        return [widgets.VBox([self._lists[n], self._chosen[n]], layout=size) for n in LISTS]

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of ``analyse_table``."""
        given = {name: field.value for name, field in self.fields.items()}
        if (method := given.pop("method")) == "paper":
            return given
        del given["constraint"]
        settings = {"equalise": method} if method == "decisions" else None
        return given | {"estimator": "ridge", "settings": settings}

    def offer(self, table: pd.DataFrame) -> None:
        """Offer these columns. A choice stays if its column does."""
        self._table, names = table, tuple(table.columns)
        if names != self.menus["target"].options:
            target = self.menus["target"].value
            self.menus["target"].options = names
            self.menus["target"].value = target if target in names else names[-1]
            for field in self._lists.values():
                kept = tuple(name for name in field.value if name in names)
                field.options, field.rows = names, min(len(names), MOST_LINES)
                field.value = kept
        self._offer_classes()

    def start_again(self, example: pd.DataFrame) -> None:
        self.offer(example)
        for name, value in (self._start | EXAMPLE | {"pos_label": ">50K"}).items():
            self.fields[name].value = value

    def _offer_classes(self) -> None:
        y, menu = self._table.get(self.menus["target"].value), self.menus["pos_label"]
        options = tuple(classes(y)) if y is not None and y.nunique() == 2 else ()
        if options != menu.options:
            menu.options, menu.disabled = options, not options
            menu.index = 1 if options else None

    def _follow(self) -> None:
        self.menus["constraint"].disabled = self.menus["method"].value != "paper"
        for name, line in self._chosen.items():
            chosen = ", ".join(map(repr, self._lists[name].value)) or "none"
            line.value = part("lines", [f"Chosen: {chosen}"])


def _list(label: str) -> widgets.SelectMultiple:
    layout = {"flex_flow": "column", "width": "auto", "align_items": "stretch"}
    style = {"description_width": "max-content"}
    return widgets.SelectMultiple(description=label, layout=layout, style=style)
