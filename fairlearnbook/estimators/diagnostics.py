"""``FairnessWarning``, and the one way to give it."""

import inspect
import warnings


class FairnessWarning(UserWarning):
    """The fit succeeded, but it may be less fair or less useful than its settings suggest."""


def warn(*messages: str) -> None:
    """Give a ``FairnessWarning`` for each, at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("fairlearnbook."):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, FairnessWarning, stacklevel=level)
