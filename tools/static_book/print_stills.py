"""The explorers for paper. A stored still keeps its task's answer back, but these show it."""

import os
from concurrent.futures import ProcessPoolExecutor

from fairlearnbook._chapters.files import read
from fairlearnbook.explorers import Explorer, bundle
from fairlearnbook.explorers.remote import Remote

from .contents import Entry
from .running import drawings, shown_cells


def finished_stills(entries: list[Entry]) -> dict[tuple[str, str], str]:
    """Each explorer as HTML, by its chapter and its cell. site/web/print.js draws the scenes."""
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return {key: html for stills in pool.map(_stills, entries) for key, html in stills.items()}


def _stills(entry: Entry) -> dict[tuple[str, str], str]:
    return {
        (entry.name, cell): _finished(Remote(drawn))
        for cell, drawn in drawings(shown_cells(read(entry.path)))
        if isinstance(drawn, Explorer) and not hasattr(drawn, "form")  # its curve is whole already
    }


def _finished(remote: Remote) -> str:
    if remote.scene:
        state = f'<script type="application/json">{bundle.literal(remote.state())}</script>'
        return f'<div class="explorer">{state}</div>'
    remote.finish_curves()
    return remote.still().html
