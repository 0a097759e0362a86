"""All that the site, the slides and the benchmarks may ask of an explorer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..plotting.picture import Picture
from .frame import Explorer


@dataclass(frozen=True)
class Remote:
    """It works an explorer as a page does, with no widget and no kernel."""

    explorer: Explorer

    @property
    def scene(self) -> str | None:
        """The module of ``web/scenes`` that draws it in the browser, or None if Python draws it."""
        return self.explorer._scene

    @property
    def slow_controls(self) -> tuple[str, ...]:
        """Those that make it draw its backdrop again."""
        return self.explorer._backdrop_controls

    def state(self) -> dict[str, Any]:
        """``State`` in web/types.d.ts."""
        return self.explorer._state() | {"rests": 0}

    def still(self) -> Picture:
        return self.explorer._picture

    def finish_curves(self) -> None:
        """Draw the rest of any curve that Python draws only as far as the reader has come."""
        self.explorer._whole_curve, self.explorer._backdrop_for = True, None
        self.explorer._refresh()

    def move(self, positions: Mapping[str, Any]) -> None:
        self.explorer._move(positions)

    def stops(self, control: Mapping[str, Any]) -> Sequence[float]:
        """The positions at which to record one of the state's controls."""
        if control["kind"] != "slider":
            return range(len(control["labels"]))
        every = np.arange(control["min"], control["max"] + control["step"] / 2, control["step"])
        return self.explorer._recorded.get(control["name"], every.round(9).tolist())

    def draw_afresh(self, figure: Figure) -> None:
        """Draw all of it on this figure, and stop following the controls. It is for comparison."""
        self.explorer._paused, self.explorer.figure = True, figure
        figure.set_size_inches(*self.explorer._size)
        self.explorer._backdrop()
        self.explorer._draw()
