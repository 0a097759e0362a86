"""Whether a reader's chapter is older than the book's, whatever they have written in it."""

import hashlib
import json

from .._chapters.conventions import tags, text
from .._chapters.files import Notebook

#: The key in a notebook's metadata, which Jupyter keeps when it saves.
STAMP = "fairlearnbook"


def edition(chapter: Notebook) -> str:
    """A checksum of the text and code. Stored outputs do not count."""
    return hashlib.sha256(json.dumps(list(map(text, chapter["cells"]))).encode()).hexdigest()[:12]


def stamped(copy: Notebook, chapter: Notebook) -> Notebook:
    return copy | {"metadata": copy["metadata"] | {STAMP: {"edition": edition(chapter)}}}


def is_older(copy: Notebook, chapter: Notebook) -> bool:
    """A copy with no stamp, as the first release made them, is older if it lacks some prose."""
    if stamp := copy["metadata"].get(STAMP):
        return bool(stamp != {"edition": edition(chapter)})
    prose = {text(c) for c in chapter["cells"] if c["cell_type"] == "markdown" and not tags(c)}
    return not prose <= set(map(text, copy["cells"]))
