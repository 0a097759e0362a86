"""Arrows, arcs and wedges in a plane, on axes where angles are true."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from ..core.checks import Array
from .style import GREY, INK, Look

ARROW_LAYER = 4


def unit(angle: ArrayLike) -> Array:
    """The unit vector at this angle, in radians; or one in each row."""
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def stage(ax: Axes, x: tuple[float, float], y: tuple[float, float], title: str = "") -> Axes:
    """Bare axes with the same scale in both directions."""
    ax.set(xlim=x, ylim=y, aspect="equal", title=title)
    ax.set_axis_off()
    return ax


def path(ax: Axes, points: Any, **look: Any) -> None:
    """A line through the rows of ``points``."""
    x, y = np.asarray(points).T
    ax.add_artist(Line2D(x, y, **Look(color=GREY, linestyle="-", linewidth=1.2) | look))


def dots(ax: Axes, points: Any, size: float, **look: Any) -> None:
    """Dots as one path of round strokes. A browser draws that far sooner than so many markers."""
    strokes = np.asarray(points)[:, None] + np.array([(0, 0), (1e-3, 0), (np.nan, np.nan)])
    path(ax, strokes.reshape(-1, 2), linewidth=size, solid_capstyle="round", snap=False, **look)


def patch(ax: Axes, corners: ArrayLike, **look: Any) -> None:
    ax.add_artist(Polygon(np.asarray(corners), **Look(linewidth=0) | look))


def label(ax: Axes, at: ArrayLike, text: str, color: str = INK, **look: Any) -> None:
    x, y = np.asarray(at, dtype=float)
    ax.text(x, y, text, **Look(color=color, ha="center", va="center", size=13) | look)


def arrow(
    ax: Axes,
    tip: ArrayLike,
    look: Look,
    text: str = "",
    *,
    tail: ArrayLike = (0, 0),
    gid: str | None = None,
    beyond: float = 0.07,
    nudge: ArrayLike = (0, 0),
) -> None:
    """An arrow, named just past its tip. ``beyond`` and ``nudge`` are shares of the axes' span."""
    start, end = np.asarray(tail, dtype=float), np.asarray(tip, dtype=float)
    span = min(np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim()))
    length = float(np.linalg.norm(end - start))
    along = (end - start) / length if length > 1e-12 else np.zeros(2)
    head, across = min(0.05 * span, 0.6 * length), np.array([-along[1], along[0]])
    base = end - head * along
    path(ax, [start, base], **look, linewidth=2.4, gid=gid, zorder=ARROW_LAYER)
    corners = [end, base + 0.4 * head * across, base - 0.4 * head * across]
    patch(ax, corners, color=look["color"], zorder=ARROW_LAYER)
    if text:
        at = end + span * (beyond * along + np.asarray(nudge))
        label(ax, at, text, look["color"], zorder=ARROW_LAYER + 1)


def arc(
    ax: Axes, start: float, stop: float, radius: float, color: str = INK, text: str = ""
) -> None:
    """An arc about the origin between two angles, named just outside its middle."""
    path(ax, radius * unit(np.linspace(start, stop, 24)), color=color, linewidth=1.5)
    if text:
        label(ax, (radius + 0.09) * unit((start + stop) / 2), text, color)


def degrees(angle: float) -> str:
    return f"{np.degrees(angle):z.1f}°"
