"""An explorer in a notebook: one widget, and after it a still picture for when the kernel is gone.

The widget holds the controls, the picture and the numbers, so they cannot come apart. While it is
on the page it hides the still. When it cannot be loaded, ``web/stored.js`` takes its place.
"""

from typing import TYPE_CHECKING, Any
from uuid import uuid4

import ipywidgets as widgets
from anywidget import AnyWidget
from IPython.display import display, update_display
from traitlets import Dict, Int, List, Unicode, observe

from . import bundle
from .fields import DESCRIBED

if TYPE_CHECKING:
    from .frame import Explorer

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
NO_KERNEL = "(Run the notebook to get this picture's controls.)"


class View(AnyWidget):
    """The traits are those of ``State`` in web/types.d.ts."""

    _esm = Unicode().tag(sync=True)
    _css = Unicode().tag(sync=True)
    spec = Dict().tag(sync=True)
    controls: "List[Any]" = List().tag(sync=True)
    values = Dict().tag(sync=True)
    data = Dict().tag(sync=True)
    backdrop = Dict().tag(sync=True)
    frame = Dict().tag(sync=True)
    problem = Unicode().tag(sync=True)
    rests = Int().tag(sync=True)  # counts the times that the reader has stopped moving
    still = Unicode().tag(sync=True)  # the class of the still picture
    latest_still = Dict().tag(sync=True)

    def __init__(self, explorer: "Explorer", replacing: "View | None" = None) -> None:
        # While it is being made, and while it follows the explorer, the view moves nothing.
        self._explorer, self._following, self._leading = explorer, True, False
        scenes = [f"scenes/{explorer._scene}"] if explorer._scene else []
        code = bundle.script("view", *scenes) + "export default { render };"
        still = replacing.still if replacing else f"flb-still-{uuid4().hex}"
        super().__init__(_esm=code, _css=bundle.style(), still=still, **explorer._state())
        self._following = False
        for control in explorer.controls.values():
            control.observe(self.follow, [name for name in DESCRIBED if control.has_trait(name)])
            control.layout.observe(self.follow, "display")
        if replacing:
            self._update_still()

    def show(self, holder: widgets.Widget | None = None) -> None:
        """Display this view, or a widget that holds it, and then the still."""
        widget = holder or self
        reference = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        display({WIDGET_MIME: reference, "text/plain": NO_KERNEL}, raw=True)
        display(self._still(), raw=True, display_id=self.still)

    def follow(self, _change: object = None) -> None:
        """Send the explorer's state to the browser."""
        if self._explorer._paused:
            return
        self._following = True
        try:
            with self.hold_sync():
                for name, value in self._explorer._state().items():
                    setattr(self, name, value)
        finally:
            self._following = False
        if not self._leading:  # the reader's moves reach the still only when they stop
            self._update_still()

    @observe("values")
    def _lead(self, _change: object) -> None:
        """Pass the reader's move on to the explorer's controls."""
        if self._following:
            return
        self._leading = True
        try:
            self._explorer._move(self.values)
        finally:
            self._leading = False

    @observe("rests")
    def _update_still(self, _change: object = None) -> None:
        if not self.problem:
            still = self._still()
            update_display(still, raw=True, display_id=self.still)
            # A page that was reloaded no longer knows the display_id, so the view saves the still
            # itself. It is a trait because a message is lost if the view is not yet on the page.
            self.latest_still = {"data": still, "values": self.values}

    def _still(self) -> dict[str, str]:
        """The picture, with a script that stands in for this widget if it cannot be loaded."""
        explorer = self._explorer
        picture = explorer._picture._repr_mimebundle_()
        if explorer._scene and not explorer._notice:  # it can be shown in full without a kernel
            state = explorer._state() | {"still": self.still, "_css": self._css}
            code = bundle.script("stored", "alone", f"scenes/{explorer._scene}")
            show = f"(el) => showSaved(el, {bundle.literal(state)})"
        else:
            code = bundle.script("stored")
            show = "null"
        notice = bundle.literal(explorer._notice or NO_KERNEL)
        call = f"standIn(document.currentScript, {notice}, {show});"
        html = f'<div class="{self.still}">{picture["text/html"]}</div>'
        return picture | {"text/html": f"{html}<script>(() => {{{code}{call}}})()</script>"}
