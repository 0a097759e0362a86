"""A control as the browser knows it: a plain description, and a position that JSON can carry."""

from typing import Any

import ipywidgets as widgets

from .controls import Matrix, option_labels, option_values

#: The traits on which a description depends.
DESCRIBED = ["description", "disabled", "options", "min", "max", "step"]


def describe(name: str, field: widgets.ValueWidget, start: Any) -> dict[str, Any]:
    """``Control`` in web/types.d.ts."""
    common = {"name": name, "label": field.description, "start": start}
    if isinstance(field, Matrix):
        return common | {"kind": "matrix", "most": field.most}
    common |= {"disabled": field.disabled, "hidden": field.layout.display == "none"}
    if isinstance(field, widgets.FloatSlider):
        return common | {"kind": "slider", "min": field.min, "max": field.max, "step": field.step}
    kind = "steps" if isinstance(field, widgets.SelectionSlider) else "menu"
    return common | {"kind": kind, "labels": option_labels(field), "options": option_values(field)}


def read(field: widgets.ValueWidget) -> Any:
    """The index of the chosen option, or else the value."""
    return field.index if field.has_trait("index") else field.value


def write(field: widgets.ValueWidget, position: Any) -> None:
    setattr(field, "index" if field.has_trait("index") else "value", position)
