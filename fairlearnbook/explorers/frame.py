"""The frame that every explorer shares: controls, a task, a figure and its numbers.

An explorer draws in two layers on a figure of its own. ``_backdrop`` holds what a slider leaves
alone, and ``_draw`` adds what moves. The browser is sent those layers, unless the explorer names a
``_scene``: a module of ``web/scenes`` that draws it there, with no kernel.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import ipywidgets as widgets
from matplotlib.artist import Artist

from .._solvers.threads import one_thread
from ..plotting import layers
from ..plotting.labels import keep_apart
from ..plotting.picture import Picture, render
from ..plotting.style import book_style, new_figure
from .fields import describe, read, write
from .view import View


@dataclass(frozen=True)
class Number:
    """A live number. ``form`` is a format specification, and ``unit`` follows the digits.

    A ``secret`` number answers the task, so the reader sees a question mark in its place.
    """

    label: str
    value: float
    form: str = ".3f"
    unit: str = ""
    secret: bool = False

    def __str__(self) -> str:
        return "?" if self.secret else f"{self.value:z{self.form}}{self.unit}"


class Explorer(ABC):
    """Controls over a live picture. It appears when it is the last line of a notebook cell.

    Its attributes follow the reader's moves, and setting a control's ``value`` moves the picture.

    Parameters
    ----------
    **controls : ipywidgets
        The sliders and menus, under their names. Each function of ``explorers`` supplies its own.

    Attributes
    ----------
    controls : dict of ipywidgets
        The sliders and menus, under their names.
    numbers : dict of float
        The values under the picture, under their labels.
    figure : matplotlib Figure
        The picture.
    """

    _task: str
    _alt: str
    _size = (9.4, 3.7)
    _backdrop_controls: tuple[str, ...] = ()  # those that the backdrop depends on
    _scene: str | None = None
    _matrices: Mapping[str, widgets.ValueWidget] = {}  # edited in the browser, beside the controls
    _recorded: ClassVar[Mapping[str, Sequence[float]]] = {}  # a slider's stops on the static site
    _about = ""  # the data that it shows, for the caption of its still picture
    _notice = ""  # if set, this and the still picture are all that is shown without a kernel
    _whole_curve = False  # a curve that answers the task ends where the reader has come to
    _note = ""  # a remark on the present state, shown under the numbers

    def __init__(self, **controls: widgets.ValueWidget) -> None:
        self.controls = controls
        self.numbers: dict[str, float] = {}
        self._fields = {**controls, **self._matrices}
        self._start = self._positions()
        self._widget: View | None = None
        self._paused, self._problem = False, ""
        self._backdrop_for: list[Any] | None = None
        self._moving: list[Artist] = []
        with book_style():
            self.figure = new_figure(*self._size)
        self._for_scene = self._scene_data()
        self._render()
        for field in self._fields.values():
            field.observe(self._refresh, "value")

    @abstractmethod
    def _backdrop(self) -> None:
        """Add a row of panels to the empty figure, set their limits, and draw what stays."""

    @abstractmethod
    def _draw(self) -> list[Number]:
        """Draw what moves, as if for the first time, and return the numbers to show."""

    def _scene_data(self) -> dict[str, Any]:
        """What the scene needs besides the controls' values. It is asked for once."""
        return {}

    def reset(self) -> None:
        """Put every control back where it started."""
        self._move(self._start)
        if self._widget:
            self._widget.send("reset")  # so that it forgets what the reader has found

    def _value(self, name: str) -> Any:
        return self._fields[name].value

    def _positions(self) -> dict[str, Any]:
        return {name: read(field) for name, field in self._fields.items()}

    def _move(self, positions: Mapping[str, Any]) -> None:
        with self._one_redraw():
            for name, position in positions.items():
                write(self._fields[name], position)

    @contextmanager
    def _one_redraw(self) -> Iterator[None]:
        """Change several controls, and draw only at the end."""
        self._paused = True
        try:
            yield
        finally:
            self._paused = False
        self._refresh()

    def _refresh(self, _change: object = None) -> None:
        if self._paused:
            return
        try:
            self._render()
            self._problem = ""
        except Exception as error:
            # Jupyter sends a callback's traceback to a hidden log, so the view says it as well.
            self._backdrop_for, self._problem = None, f"{type(error).__name__}: {error}"
            raise
        finally:
            if self._widget:
                self._widget.follow()

    def _render(self) -> None:
        with book_style(), one_thread():
            for artist in self._moving:
                artist.remove()
            self._moving = []
            settings = [self._value(name) for name in self._backdrop_controls]
            if settings != self._backdrop_for:
                self._render_backdrop()
                self._backdrop_for = settings
            numbers = self._draw()
            for ax in self.figure.axes:
                keep_apart(ax, self._still)
                self._moving += [a for a in ax.get_children() if a not in self._still]
        self.numbers = {number.label: float(number.value) for number in numbers}
        self._caption = tuple((number.label, str(number)) for number in numbers)

    def _render_backdrop(self) -> None:
        self.figure.clear()
        self._backdrop()
        self.figure.set_layout_engine("constrained")
        self.figure.get_layout_engine().execute(self.figure)  # type: ignore[union-attr]
        self.figure.set_layout_engine("none")  # what moves must not shift the panels
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
            ax.apply_aspect()
            keep_apart(ax)
        self._still = {artist for ax in self.figure.axes for artist in ax.get_children()}
        if not self._scene:
            drawn = [layers.layer(self.figure, column) for column in layers.columns(self.figure)]
            self._backdrop_layer = {"svgs": drawn, "boxes": layers.view_boxes(self.figure)}

    def _state(self) -> dict[str, Any]:
        """All that the browser needs to show the explorer as it is now: ``State`` in types.d.ts."""
        values = self._positions()
        controls = [
            describe(name, field, self._start[name]) for name, field in self._fields.items()
        ]
        state = {
            "spec": {"task": self._task, "alt": self._alt, "scene": self._scene},
            "controls": controls,
            "values": values,
            "problem": self._problem,
        }
        if self._scene:
            return state | {"data": self._for_scene}
        if self._problem:
            return state
        moving = sorted(self._moving, key=Artist.get_zorder)
        drawn = [
            layers.layer(self.figure, [artist for artist in moving if artist.axes in column])
            for column in layers.columns(self.figure)
        ]
        frame = {"svgs": drawn, "numbers": self._caption, "note": self._note, "values": values}
        return state | {"backdrop": self._backdrop_layer, "frame": frame}

    @property
    def _picture(self) -> Picture:
        return render(
            self.figure, self._alt, (("about", self._about),) * bool(self._about) + self._caption
        )

    def _ipython_display_(self) -> None:
        view_of(self).show()


def view_of(explorer: Explorer, replacing: View | None = None) -> View:
    """The explorer's one widget, to show alone or as a part of something larger.

    It takes over the still picture of a view that it is ``replacing``.
    """
    if explorer._widget is None:
        explorer._widget = View(explorer, replacing)
    return explorer._widget


def captioned(explorer: Explorer, about: str, notice: str) -> Explorer:
    """Give the still picture a caption, and a notice to show above it when there is no kernel.

    This is for an explorer inside a larger widget, whose other parts are lost with the kernel.
    """
    explorer._about = about
    explorer._notice = notice
    return explorer
