"""Explorers for a page with no kernel. Those that Python draws have every state stored in files."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from fairlearnbook.explorers import Explorer, bundle


def explorer_html(explorer: Explorer, folder: Path, url: str) -> str:
    """The explorer for docs/site/web/site.js, over its picture. ``url`` must lead to ``folder``."""
    picture, state = explorer._picture._repr_mimebundle_()["text/html"], explorer._state()
    if not explorer._scene:
        state = record(explorer, folder) | {"recording": url}
    given = f'<script type="application/json">{bundle.literal(state | {"rests": 0})}</script>'
    return f'<div class="explorer mathjax_ignore">{given}{picture}</div>'


def record(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """Store the states as recorded.js reads them. Return the first, with each slider as steps."""
    state = explorer._state()
    stops = {control["name"]: _stops(explorer, control) for control in state["controls"]}
    start = {name: stops[name].index(value) for name, value in state["values"].items()}
    controls = [
        control | {"start": start[control["name"]]} | _as_steps(control, stops[control["name"]])
        for control in state["controls"]
    ]
    backdrops: list[dict[str, Any]] = []
    folder.mkdir(parents=True)
    for name, states in _sweeps(explorer, stops):
        backdrop = states[0]["backdrop"]
        if backdrop not in backdrops:
            _write(folder / f"backdrop-{len(backdrops)}", backdrop)
            backdrops.append(backdrop)
        frames = [each["frame"] for each in states]
        _write(
            folder / name, {"backdrop": f"backdrop-{backdrops.index(backdrop)}", "frames": frames}
        )
    explorer.reset()
    frame = state["frame"] | {"values": start}
    return state | {"controls": controls, "values": start, "frame": frame}


def _stops(explorer: Explorer, control: dict[str, Any]) -> list[float]:
    """The positions of a control that are recorded."""
    if control["kind"] != "slider":
        return list(range(len(control["labels"])))
    every = np.arange(control["min"], control["max"] + control["step"] / 2, control["step"])
    return list(explorer._recorded.get(control["name"], every.round(9).tolist()))


def _as_steps(control: dict[str, Any], stops: list[float]) -> dict[str, Any]:
    if control["kind"] != "slider":
        return {}
    labels = [f"{stop:g}".replace("-", "−") for stop in stops]
    return {"kind": "steps", "labels": labels, "options": stops}


def _sweeps(
    explorer: Explorer, stops: dict[str, list[float]]
) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """For each setting of the other controls, a name and the states along the first control."""
    first, *others = stops
    slow_first = sorted(others, key=lambda name: name not in explorer._backdrop_controls)
    for setting in product(*(range(len(stops[name])) for name in slow_first)):
        fixed, states = dict(zip(slow_first, setting, strict=True)), []
        for index in range(len(stops[first])):
            indices = fixed | {first: index}
            explorer._move({name: stops[name][i] for name, i in indices.items()})
            state = explorer._state()
            states.append(state | {"frame": state["frame"] | {"values": indices}})
        yield "-".join(["at", *(str(fixed[name]) for name in others)]), states


def _write(stem: Path, content: Any) -> None:
    script = f"document.currentScript.hand({bundle.literal(content)});\n"
    stem.with_suffix(".js").write_text(script, encoding="utf-8")
